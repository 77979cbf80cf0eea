//! What a sheet has besides its subject: a title, a ruler, and the marks that join it to its neighbours.

use resvg::tiny_skia::Transform;

use super::{
    INCH,
    layout::{Layout, MARGIN, OVERLAP, label},
};
use crate::{
    art::print::{
        BLACK, Colour, Drawing, Pen, Shape, WHITE, Window,
        lettering::{Align, Text},
    },
    exchange::Exporting,
    grid::Grid,
};

pub const GREY: Colour = [90, 90, 90, 255];
pub const HAIR: f32 = 0.15;
const OVERVIEW: [f32; 2] = [42.0, 17.0];
/// Where the words beside the ruler start.
const NOTES: f32 = MARGIN + 113.0;

/// No wider than `room`.
pub fn write(drawing: &mut Drawing, words: &str, at: [f32; 2], size: f32, room: f32, align: Align) {
    let text = Text::new(words);
    drawing.draw(&text.at(at, text.fit(size, room), align), Pen::Fill, BLACK);
}

/// The foot of every sheet. `room` is for the heading and the advice under it.
pub fn foot(drawing: &mut Drawing, [_, height]: [f32; 2], heading: &str, advice: &str, room: f32) {
    write(drawing, heading, [MARGIN, height - 23.5], 4.0, room, Align::Left);
    write(drawing, advice, [MARGIN, height - 19.3], 2.5, room, Align::Left);
    ruler(drawing, height - 12.0);
    write(drawing, "Print at 100%", [NOTES, height - 13.8], 3.4, 28.0, Align::Left);
    write(drawing, "not “fit to page”", [NOTES, height - 10.0], 2.5, 28.0, Align::Left);
}

/// Millimetres above the line, and inches below it.
fn ruler(drawing: &mut Drawing, y: f32) {
    let mut ticks = Shape::default();
    ticks.line([[MARGIN, y], [MARGIN + 4.0 * INCH, y]]);
    let mut scale = |count: u32, step: f32, major: u32, way: f32, number: &dyn Fn(u32) -> String| {
        for tick in 0..=count {
            let (x, is_major) = (MARGIN + tick as f32 * step, tick.is_multiple_of(major));
            let length = 0.9 + 0.6 * f32::from(u8::from(is_major) + u8::from(tick.is_multiple_of(major / 2)));
            ticks.line([[x, y], [x, y + way * length]]);
            if is_major {
                write(drawing, &number(tick), [x, y + way * 3.5], 2.1, 10.0, Align::Middle);
            }
        }
    };
    scale(100, 1.0, 10, -1.0, &|tick| if tick == 100 { "100 mm".into() } else { tick.to_string() });
    scale(32, INCH / 8.0, 8, 1.0, &|tick| if tick == 32 { "4 in".into() } else { (tick / 8).to_string() });
    drawing.draw(&ticks, Pen::Line(HAIR), BLACK);
}

pub fn of_map(layout: &Layout, index: usize, title: &str, grid: Grid, how: &Exporting) -> Drawing {
    let (mut drawing, place, [width, height]) = (Drawing::default(), layout.place(index), layout.paper);
    let (millimetres, flats) =
        ((how.cell_mm * 100.0).round() / 100.0, if grid.is_hex() { " across the flats" } else { "" });
    let scale = format!("A {} is {millimetres} mm{flats}.", grid.word());
    if layout.count() == 1 {
        foot(&mut drawing, layout.paper, title, &scale, width - 2.0 * MARGIN);
        return drawing;
    }
    let heading = format!("{}  ·  {title}  ·  sheet {} of {}", label(place), index + 1, layout.count());
    let advice = format!("{scale} To join two sheets, cut one through its ringed marks and lay it on the other's.");
    foot(&mut drawing, layout.paper, &heading, &advice, width - 2.0 * MARGIN - OVERVIEW[0] - 3.0);
    overview(&mut drawing, layout, index, [width - MARGIN, height - 8.0]);
    for (axis, end) in [(0, 0), (0, 1), (1, 0), (1, 1)] {
        let mut neighbour = place;
        neighbour[axis] = (place[axis] + 2 * end).wrapping_sub(1);
        if neighbour[axis] < layout.sheets[axis] {
            join(&mut drawing, layout.frame(), axis, end, &label(neighbour));
        }
    }
    drawing
}

/// Marks down the middle of the overlap at one end of an axis, which fall on the neighbour's own.
fn join(drawing: &mut Drawing, frame: Window, axis: usize, end: usize, neighbour: &str) {
    let point = |out: f32, along: f32| if axis == 0 { [out, along] } else { [along, out] };
    let (edge, outward) = (frame[end][axis], [-1.0, 1.0][end]);
    let (seam, [first, last]) = (edge - outward * OVERLAP / 2.0, frame.map(|corner| corner[1 - axis]));
    let mut marks = Shape::default();
    for along in [0.15, 0.85].map(|fraction| first + (last - first) * fraction) {
        marks.circle(point(seam, along), 1.5);
        marks.line([point(seam - 2.5, along), point(seam + 2.5, along)]);
        marks.line([point(seam, along - 2.5), point(seam, along + 2.5)]);
    }
    marks.line([point(seam, first - 4.0), point(seam, first - 0.8)]);
    marks.line([point(seam, last + 0.8), point(seam, last + 4.0)]);
    drawing.draw(&marks, Pen::Line(0.8), WHITE);
    drawing.draw(&marks, Pen::Line(0.25), BLACK);
    // Along the edge, with its arrow toward the neighbour.
    let words = Text::new(&format!("{} joins {neighbour}", ["▲", "▼"][end])).at([0.0; 2], 3.0, Align::Middle);
    let [x, y] = point(edge + outward * 2.6, (first + last) / 2.0);
    let onto = Transform::from_translate(x, y).pre_rotate([-90.0, 0.0][axis]);
    drawing.draw(Shape::default().add(&words, onto), Pen::Fill, GREY);
}

/// Every sheet in small, with this one dark.
fn overview(drawing: &mut Drawing, layout: &Layout, this: usize, bottom_right: [f32; 2]) {
    let size = [0, 1].map(|axis| (OVERVIEW[axis] / layout.sheets[axis] as f32).min([8.0, 6.0][axis]));
    for index in 0..layout.count() {
        let place = layout.place(index);
        let [from, middle, to] = [0.0, 0.5, 1.0].map(|part| {
            [0, 1].map(|axis| bottom_right[axis] - ((layout.sheets[axis] - place[axis]) as f32 - part) * size[axis])
        });
        let (fill, ink) = if index == this { (GREY, WHITE) } else { (WHITE, GREY) };
        drawing.outlined(Shape::default().rectangle([from, to]), fill, HAIR, GREY);
        if size[0] >= 3.5 && size[1] >= 2.2 {
            let text = Text::new(&label(place));
            drawing.draw(&text.at(middle, text.fit(size[1] * 0.6, size[0] * 0.75), Align::Middle), Pen::Fill, ink);
        }
    }
}
