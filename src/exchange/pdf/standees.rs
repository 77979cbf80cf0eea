//! Paper figures. Each is a strip of tab, back, front and tab, which folds in the middle and stands on its tabs.

use std::f32::consts::TAU;

use rayon::prelude::*;
use resvg::tiny_skia::{PremultipliedColorU8, Transform};

use super::{
    INCH,
    document::{Document, Image, Sheet},
    layout::{MARGIN, room},
    margins::{GREY, HAIR, foot, write},
};
use crate::{
    art::{
        self, ROW_HEIGHT,
        print::{
            BLACK, Colour, Drawing, Pen, Shape, WHITE,
            lettering::{Align, Text, wrap},
        },
    },
    battle::{Look, Side},
    draft::{Draft, Standee},
    exchange::Exporting,
    grid::{Grid, Size},
};

const DPI: f32 = 300.0;
/// Pixels to a unit of a figure's canvas.
const SHARPEST: f32 = 6.0;
const GAP: f32 = 3.0;
/// As on screen.
const SIDE_COLOURS: [Colour; 4] = [[52, 122, 214, 255], [200, 58, 44, 255], [70, 160, 84, 255], [156, 88, 196, 255]];
const ADVICE: &str = "Cut on the solid lines. Fold back to back on the middle dashes and glue. Fold the named tabs outward to make a base.";

/// What all the figures of one look and size share.
struct Pattern {
    image: Image,
    /// The image's width and height.
    figure: [f32; 2],
    /// Width and depth. Each tab is half of it.
    base: [f32; 2],
    /// From the middle fold to a tab.
    height: f32,
    /// 1, unless it would not fit on a sheet.
    reduction: f32,
}

/// A figure, and where the middle of its strip lies.
struct Strip {
    figure: Standee,
    pattern: usize,
    at: [f32; 2],
}

pub struct Standees<'a> {
    draft: &'a Draft,
    how: &'a Exporting,
    patterns: Vec<Pattern>,
    sheets: Vec<Vec<Strip>>,
}

/// Its base's width and depth in cells, and how large its picture is beside the art of the map.
fn build(grid: Grid, size: Size) -> ([f32; 2], f32) {
    match size {
        Size::One if grid.is_hex() => ([0.87, 0.8], 0.9),
        Size::One => ([1.0; 2], 0.9),
        Size::Triangle => ([1.7, 1.5], 1.6),
        Size::Diamond => ([1.7, 2.2], 1.9),
        Size::TwoByTwo => ([2.0; 2], 1.6),
        Size::ThreeByThree => ([3.0; 2], 2.3),
        Size::FourByThree => ([4.0, 3.0], 2.6),
        Size::FourByFour => ([4.0; 2], 3.0),
    }
}

impl Pattern {
    fn new(look: &Look, size: Size, grid: Grid, how: &Exporting) -> Result<Self, String> {
        let (cell, (base, bulk)) = (how.cell_mm as f32, build(grid, size));
        let (base, padding) = (base.map(|cells| cells * cell), cell * 0.03);
        // Millimetres to a unit of the canvas.
        let unit = cell / ROW_HEIGHT * bulk * f32::from(look.height.max(10)) / 100.0;
        let sharpness = (unit * DPI / INCH).clamp(0.5, SHARPEST);
        let mut art =
            art::standee(look, sharpness).and_then(|art| art::trimmed(&art)).ok_or("a figure cannot be drawn")?;
        if how.is_low_ink {
            // A picture of the user's may have no dark outlines to keep.
            let lighten =
                if art::own_standee(look.body).is_some_and(|own| own.is_ok()) { pale_grey } else { line_work };
            art.pixels_mut().iter_mut().for_each(|pixel| *pixel = lighten(*pixel));
        }
        let pixel = (unit / sharpness).min((base[0] - 2.0 * padding) / art.width() as f32);
        let figure = [art.width(), art.height()].map(|side| side as f32 * pixel);
        let (height, [across, down]) = (figure[1].max(cell * 0.7) + 3.0 * padding, room(how.paper.upright()));
        let reduction = (across / base[0]).min(down / (2.0 * height + base[1])).min(1.0);
        Ok(Self { image: Image::on_white(&art)?, figure, base, height, reduction })
    }

    fn strip(&self) -> [f32; 2] {
        [self.base[0], 2.0 * self.height + self.base[1]].map(|side| side * self.reduction)
    }
}

/// Dark outlines stay, and colours fade almost to white.
fn line_work(pixel: PremultipliedColorU8) -> PremultipliedColorU8 {
    let light = pixel.red().max(pixel.green()).max(pixel.blue()).saturating_add(u8::MAX - pixel.alpha());
    let grey = light.saturating_sub(28).saturating_mul(5).min((light / 6).saturating_add(222));
    PremultipliedColorU8::from_rgba(grey, grey, grey, u8::MAX).unwrap_or(pixel)
}

/// Half as dark, with no colour.
fn pale_grey(pixel: PremultipliedColorU8) -> PremultipliedColorU8 {
    let light = (3 * u16::from(pixel.red()) + 6 * u16::from(pixel.green()) + u16::from(pixel.blue())) / 10;
    let grey = u8::MAX - pixel.alpha().saturating_sub(light as u8) / 2;
    PremultipliedColorU8::from_rgba(grey, grey, grey, u8::MAX).unwrap_or(pixel)
}

impl<'a> Standees<'a> {
    pub fn new(draft: &'a Draft, how: &'a Exporting) -> Result<Self, String> {
        let figures = if draft.setup.figures.is_empty() { Vec::new() } else { draft.standees() };
        let (mut kinds, mut strips) = (Vec::new(), Vec::new());
        for figure in figures {
            let kind = (figure.look, figure.size);
            let pattern = kinds.iter().position(|other| *other == kind).unwrap_or(kinds.len());
            kinds.extend((pattern == kinds.len()).then_some(kind));
            strips.push(Strip { figure, pattern, at: [0.0; 2] });
        }
        let patterns = kinds.par_iter().map(|(look, size)| Pattern::new(look, *size, draft.map.grid, how));
        let patterns: Vec<Pattern> = patterns.collect::<Result<_, _>>()?;
        // In shelves, tallest first.
        strips.sort_by(|a, b| patterns[b.pattern].strip()[1].total_cmp(&patterns[a.pattern].strip()[1]));
        let (mut sheets, [across, down]) = (Vec::<Vec<Strip>>::new(), room(how.paper.upright()));
        let (mut x, mut y, mut shelf) = (f32::INFINITY, f32::INFINITY, 0.0);
        for strip in strips {
            let [width, height] = patterns[strip.pattern].strip();
            if x + width > across {
                (x, y, shelf) = (0.0, y + shelf + GAP, height);
                if y + height > down {
                    y = 0.0;
                    sheets.push(Vec::new());
                }
            }
            let at = [MARGIN + x + width / 2.0, MARGIN + y + shelf / 2.0];
            if let Some(sheet) = sheets.last_mut() {
                sheet.push(Strip { at, ..strip });
            }
            x += width + GAP;
        }
        Ok(Self { draft, how, patterns, sheets })
    }

    pub fn sheets(&self) -> usize {
        self.sheets.len()
    }

    pub fn names(&self) -> impl Iterator<Item = &'static str> {
        self.sheets.iter().flatten().flat_map(|strip| [strip.figure.name.as_str(), self.side_name(strip.figure.side)])
    }

    pub fn are_any_reduced(&self) -> bool {
        self.patterns.iter().any(|pattern| pattern.reduction < 1.0)
    }

    fn side_name(&self, side: Side) -> &'static str {
        self.draft.setup.sides.get(side.index()).map_or("", |side| side.name.as_str())
    }

    pub fn add_to(&self, document: &mut Document) -> Result<(), String> {
        let images: Vec<_> = self.patterns.iter().map(|pattern| document.image(&pattern.image)).collect();
        let paper = self.how.paper.upright();
        for (index, strips) in self.sheets.iter().enumerate() {
            let mut sheet = Sheet::new(paper);
            for Strip { figure, pattern, at } in strips {
                let (image, pattern) = (images[*pattern], &self.patterns[*pattern]);
                let onto = Transform::from_translate(at[0], at[1]).pre_scale(pattern.reduction, pattern.reduction);
                let ([width, height], feet) = (pattern.figure, pattern.height - self.how.cell_mm as f32 * 0.02);
                let covers = [[-width / 2.0, feet - height], [width / 2.0, feet]];
                // The back is the front's reflection in the fold, but its words must still read.
                sheet.image(image, covers, onto);
                sheet.image(image, covers, onto.pre_scale(1.0, -1.0));
                let tab = self.tab(figure, pattern);
                sheet.draw(&tab, onto);
                sheet.draw(&tab, onto.pre_scale(-1.0, -1.0));
                sheet.draw(&cuts_and_folds(pattern), onto);
            }
            let heading = format!("{}  ·  standees {} of {}", self.draft.setup.name, index + 1, self.sheets());
            let mut drawing = Drawing::default();
            foot(&mut drawing, paper, &heading, ADVICE, room(paper)[0]);
            sheet.draw(&drawing, Transform::identity());
            document.add(sheet)?;
        }
        Ok(())
    }

    /// The front one: a name, over the side's mark and name.
    fn tab(&self, figure: &Standee, pattern: &Pattern) -> Drawing {
        let (mut drawing, width, depth) = (Drawing::default(), pattern.base[0] * 0.92, pattern.base[1] / 2.0);
        let (name, size) = (figure.name.as_str(), depth.min(width * 0.55) * 0.3);
        let lines = wrap(name, (name.chars().count() * 2 / 3).max(15));
        let leading = (size * 1.1).min(depth * 0.48 / lines.len() as f32);
        for (index, line) in lines.iter().enumerate() {
            let y = pattern.height + depth * 0.29 + (index as f32 - (lines.len() - 1) as f32 / 2.0) * leading;
            write(&mut drawing, line, [0.0, y], leading / 1.1, width, Align::Middle);
        }
        let (side, radius, y) = (Text::new(self.side_name(figure.side)), size * 0.62, pattern.height + depth * 0.75);
        let small = side.fit(size * 0.7, width - radius * 2.6);
        let left = -(side.width * small + radius * 2.6) / 2.0;
        self.side_mark(&mut drawing, figure.side, [left + radius, y], radius);
        drawing.draw(&side.at([-left, y], small, Align::Right), Pen::Fill, GREY);
        drawing
    }

    /// Sides differ in shape and number as well as in colour.
    fn side_mark(&self, drawing: &mut Drawing, side: Side, [x, y]: [f32; 2], radius: f32) {
        // How many corners, how far the first is turned from the top, and how far out they are.
        let (count, turned, out) = [(32, 0.0, 1.0), (4, 0.0, 1.15), (4, 0.125, 1.2), (3, 0.0, 1.3)][side.index() % 4];
        let corners = (0..count).map(|corner| {
            let (across, up) = ((corner as f32 / count as f32 + turned) * TAU).sin_cos();
            [x + across * radius * out, y - up * radius * out]
        });
        let colour = SIDE_COLOURS[side.index() % SIDE_COLOURS.len()];
        let (fill, ink) = if self.how.is_low_ink { (WHITE, BLACK) } else { (colour, WHITE) };
        drawing.outlined(Shape::default().polygon(corners), fill, HAIR, BLACK);
        let number = Text::new(&(side.index() + 1).to_string());
        drawing.draw(&number.at([x, y], radius * 1.3, Align::Middle), Pen::Fill, ink);
    }
}

fn cuts_and_folds(pattern: &Pattern) -> Drawing {
    let (mut drawing, mut folds) = (Drawing::default(), Shape::default());
    let (x, end) = (pattern.base[0] / 2.0, pattern.height + pattern.base[1] / 2.0);
    for y in [-pattern.height, 0.0, pattern.height] {
        folds.line([[-x, y], [x, y]]);
    }
    drawing.draw(&folds, Pen::Dashes { width: HAIR, dash: 1.0 }, GREY);
    drawing.draw(Shape::default().rectangle([[-x, -end], [x, end]]), Pen::Line(0.2), BLACK);
    drawing
}
