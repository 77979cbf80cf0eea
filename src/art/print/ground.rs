//! Picture, terrain, ledges and props. The art is made ready once, and then any part can be painted.

use std::collections::HashMap;

use rayon::prelude::*;
use resvg::tiny_skia::{BlendMode, FilterQuality, Paint, Pattern, Pixmap, Rect, SpreadMode, Transform};

use super::{Drawing, INK, Pen, Shape, Window, cells_in, corners, glow, is_near, sides};
use crate::{
    art::{self, FIGURE_CANVAS, MOST_PIXELS, PROP_FOOT, TILE_SPAN, centre, place, variant},
    files::Name,
    grid::Cell,
    map::{Footing, Map, Picture, Tile},
};

/// Art is enlarged from this, so that every terrain and prop together stays small.
const WIDEST_TILE: f32 = 1024.0;
const MOST_PICTURE_PIXELS: f64 = 100e6;

/// Pixels, and what they cover.
pub(super) struct Layer(pub Pixmap, pub Window);

pub(crate) struct Ground<'a> {
    map: &'a Map,
    window: Window,
    /// Pixels to a unit of the plane.
    scale: [f32; 2],
    picture: Option<Layer>,
    glow: Option<Layer>,
    terrains: HashMap<(Name, u32), Pixmap>,
    props: HashMap<Name, Pixmap>,
}

impl<'a> Ground<'a> {
    /// `window` fills `size` pixels, which may be more than can be held at once.
    pub fn new(map: &'a Map, window: Window, size: (u32, u32)) -> Result<Self, String> {
        let scale = [0, 1].map(|axis| [size.0, size.1][axis] as f32 / (window[1][axis] - window[0][axis]));
        if !scale.iter().all(|scale| scale.is_finite() && *scale > 0.0) {
            return Err("there is nothing to draw at this size".into());
        }
        let picture = map.picture.as_ref().map(|picture| read_picture(map, picture, scale)).transpose()?;
        let (mut terrains, mut props) = (HashMap::new(), HashMap::new());
        for (cell, tile) in cells_in(map, window) {
            terrains.extend((!tile.terrain.clear).then(|| ((tile.terrain.name, variant(cell)), tile.terrain)));
            props.extend(tile.prop.map(|prop| (prop.name, format!("props/{}", prop.name.key()))));
        }
        let pixels = (TILE_SPAN * scale[0].max(scale[1])).ceil().clamp(2.0, WIDEST_TILE);
        let terrains = terrains
            .into_par_iter()
            .filter_map(|(key, terrain)| Some((key, art::tile(map.grid, &terrain, key.1, pixels as u32)?)))
            .collect();
        let props = props.into_par_iter().filter_map(|(key, art)| Some((key, art::picture(&art, pixels)?))).collect();
        Ok(Self { map, window, scale, picture, glow: None, terrains, props })
    }

    /// With the glow of its lights.
    pub fn lit(self) -> Self {
        Self { glow: glow::layer(self.map, self.window), ..self }
    }

    /// What so many pixels show, from a top left one.
    pub fn shown(&self, from: (u32, u32), size: (u32, u32)) -> Window {
        [[from.0, from.1], [from.0 + size.0, from.1 + size.1]]
            .map(|pixel| [0, 1].map(|axis| self.window[0][axis] + pixel[axis] as f32 / self.scale[axis]))
    }

    /// Clear wherever there is no art.
    pub fn part(&self, from: (u32, u32), size: (u32, u32)) -> Result<Pixmap, String> {
        let pixmap = (u64::from(size.0) * u64::from(size.1) <= MOST_PIXELS).then(|| Pixmap::new(size.0, size.1));
        let mut pixmap = pixmap.flatten().ok_or_else(|| {
            format!("this is {} by {} pixels, and the limit is {} megapixels", size.0, size.1, MOST_PIXELS / 1_000_000)
        })?;
        let (grid, shown) = (self.map.grid, self.shown(from, size));
        let onto = Transform::from_scale(self.scale[0], self.scale[1]).pre_translate(-shown[0][0], -shown[0][1]);
        let canvas = |cell, anchor: [f32; 2], size: [f32; 2]| {
            let middle = centre(grid, cell);
            [[0.0; 2], size].map(|corner| [0, 1].map(|axis| middle[axis] - anchor[axis] + corner[axis]))
        };
        if let Some(Layer(art, covers)) = &self.picture {
            stamp(&mut pixmap, onto, art, *covers, BlendMode::SourceOver);
        }
        let is_shown = |(cell, _): &(Cell, _)| is_near(shown, [centre(grid, *cell); 2], PROP_FOOT[1]);
        let mut cells: Vec<(Cell, &Tile)> = cells_in(self.map, shown).filter(is_shown).collect();
        backing(self.map, &cells).paint(&mut pixmap, onto);
        cells.sort_by_key(|(_, tile)| tile.terrain.layer);
        for &(cell, tile) in &cells {
            if let Some(art) = self.terrains.get(&(tile.terrain.name, variant(cell))) {
                stamp(
                    &mut pixmap,
                    onto,
                    art,
                    canvas(cell, [TILE_SPAN / 2.0; 2], [TILE_SPAN; 2]),
                    BlendMode::SourceOver,
                );
            }
        }
        ledges(self.map, &cells).paint(&mut pixmap, onto);
        cells.retain(|(_, tile)| tile.prop.is_some());
        cells.sort_by_key(|&(cell, _)| (grid.centre(cell).y, grid.centre(cell).x));
        for (cell, art) in cells.iter().filter_map(|(cell, tile)| Some((*cell, self.props.get(&tile.prop?.name)?))) {
            stamp(&mut pixmap, onto, art, canvas(cell, PROP_FOOT, FIGURE_CANVAS), BlendMode::SourceOver);
        }
        if let Some(Layer(art, covers)) = &self.glow {
            stamp(&mut pixmap, onto, art, *covers, BlendMode::SourceAtop);
        }
        Ok(pixmap)
    }
}

/// No larger than `scale` can show.
fn read_picture(map: &Map, picture: &Picture, scale: [f32; 2]) -> Result<Layer, String> {
    let unusable = |cause: &str| format!("the picture {} cannot be used: {cause}", picture.file);
    let bytes = picture.bytes.as_ref().map_err(|problem| unusable(&problem.cause))?;
    let covers = picture.corners.map(|corner| place(map.grid, corner));
    let sides = <[u32; 2]>::from(art::dimensions(bytes).map_err(|cause| unusable(&cause))?).map(f64::from);
    let [across, down] = [0, 1].map(|axis| f64::from((covers[1][axis] - covers[0][axis]) * scale[axis]) / sides[axis]);
    // A slight reduction is smoother if it is left to the painting.
    let wanted = if across.max(down) > 0.5 { 1.0 } else { across.max(down) };
    let fraction = wanted.min((MOST_PICTURE_PIXELS / (sides[0] * sides[1])).sqrt());
    let longest = (sides[0].max(sides[1]) * fraction).round().max(1.0) as u32;
    Ok(Layer(art::decode(bytes, longest).map_err(|cause| unusable(&cause))?, covers))
}

/// Stretches `art` over a part of the plane.
fn stamp(pixmap: &mut Pixmap, onto: Transform, art: &Pixmap, covers: Window, blend_mode: BlendMode) {
    let [[left, top], [right, bottom]] = covers.map(|[x, y]| [x * onto.sx + onto.tx, y * onto.sy + onto.ty]);
    let (across, down) = ((right - left) / art.width() as f32, (bottom - top) / art.height() as f32);
    let fit = Transform::from_row(across, 0.0, 0.0, down, left, top);
    let shader = Pattern::new(art.as_ref(), SpreadMode::Pad, FilterQuality::Bilinear, 1.0, fit);
    let [left, right] = [left, right].map(|x| x.round().clamp(0.0, pixmap.width() as f32));
    let [top, bottom] = [top, bottom].map(|y| y.round().clamp(0.0, pixmap.height() as f32));
    if let Some(rect) = Rect::from_ltrb(left, top, right, bottom).filter(|_| left < right && top < bottom) {
        let paint = Paint { shader, blend_mode, anti_alias: false, ..Paint::default() };
        pixmap.fill_rect(rect, &paint, Transform::identity(), None);
    }
}

/// Small tiles leave seams, which must not be see-through.
fn backing(map: &Map, cells: &[(Cell, &Tile)]) -> Drawing {
    let (mut drawing, mut shape) = (Drawing::default(), Shape::default());
    for (cell, _) in cells.iter().filter(|(_, tile)| !tile.terrain.clear) {
        shape.polygon(corners(map.grid, *cell));
    }
    drawing.draw(&shape, Pen::Fill, [70, 70, 50, 255]);
    drawing
}

/// How high a cell looks. A picture shows its own pits and rocks.
fn level(tile: &Tile) -> i32 {
    let built = match tile.terrain.footing {
        _ if tile.terrain.clear => 0,
        Footing::Solid => 2,
        Footing::Pit => -2,
        _ => 0,
    };
    i32::from(tile.height) + built
}

/// A dark face under every edge that drops toward the viewer, and a line along the rest.
fn ledges(map: &Map, cells: &[(Cell, &Tile)]) -> Drawing {
    let [mut high, mut low, mut shaded, mut lit, mut brinks] = [(); 5].map(|()| Shape::default());
    for &(cell, tile) in cells {
        if tile.height != 0 {
            if tile.height > 0 { &mut high } else { &mut low }.polygon(corners(map.grid, cell));
        }
        for ([from, to], beyond) in sides(map.grid, cell) {
            let drop = map.tile(beyond).map_or(0, |beyond| level(tile) - level(beyond));
            if drop > 0 {
                brinks.line([from, to]);
            }
            if drop > 0 && to[0] < from[0] {
                let foot = |[x, y]: [f32; 2]| [x, y + 11.0 * drop.min(2) as f32];
                if from[1] < to[1] { &mut shaded } else { &mut lit }.polygon([to, from, foot(from), foot(to)]);
            }
        }
    }
    let mut drawing = Drawing::default();
    drawing.draw(&high, Pen::Fill, [255, 255, 255, 26]);
    drawing.draw(&low, Pen::Fill, [0, 0, 0, 50]);
    drawing.outlined(&shaded, [48, 41, 40, 255], 1.2, INK);
    drawing.outlined(&lit, [72, 62, 56, 255], 1.2, INK);
    drawing.draw(&brinks, Pen::Line(3.5), INK);
    drawing
}
