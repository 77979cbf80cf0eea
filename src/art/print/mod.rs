//! A map away from the screen: its ground as pixels, and all else as a drawing that suits pixels or paper.

mod drawing;
mod glow;
mod ground;
pub(crate) mod lettering;
mod outlines;
mod overlay;

use resvg::tiny_skia::Pixmap;

pub(crate) use drawing::{BLACK, Colour, Drawing, Pen, Shape, WHITE};
pub(crate) use ground::Ground;
pub(crate) use overlay::{Style, masonry, overlay};

use super::{CELL_WIDTH, ROW_HEIGHT, place, spacing};
use crate::{
    grid::{Cell, Grid},
    map::{Map, Tile},
};

/// Top left and bottom right, on the plane of `place`.
pub(crate) type Window = [[f32; 2]; 2];

/// As on screen.
const INK: Colour = [30, 22, 17, 255];

/// The bare ground, with no grid, walls or labels: picture, terrain and props. `window` is the top left and bottom
/// right on the plane of `place`, and it fills exactly `size` pixels.
pub(crate) fn ground(map: &Map, window: Window, size: (u32, u32)) -> Result<Pixmap, String> {
    Ground::new(map, window, size)?.part((0, 0), size)
}

/// The least that holds every cell.
pub(crate) fn extent(map: &Map) -> Window {
    let half = match map.grid {
        Grid::Hex => [CELL_WIDTH, ROW_HEIGHT],
        Grid::PointedHex => [ROW_HEIGHT, CELL_WIDTH],
        Grid::Square => [ROW_HEIGHT; 2],
    }
    .map(|side| side / 2.0);
    let stagger = |grid, lines: i32| if map.grid == grid && lines > 1 { ROW_HEIGHT / 2.0 } else { 0.0 };
    let [across, down] = spacing(map.grid);
    let right = (map.columns - 1) as f32 * across + half[0] + stagger(Grid::PointedHex, map.rows);
    let bottom = (map.rows - 1) as f32 * down + half[1] + stagger(Grid::Hex, map.columns);
    [half.map(|side| -side), [right, bottom]]
}

/// What a printed map lacks, a sentence each.
pub(crate) fn left_out(map: &Map, is_low_ink: bool) -> Vec<String> {
    let remarks = [
        (is_low_ink && map.picture.is_some(), "Low ink leaves out the map's picture."),
        (
            !map.labels.iter().all(|label| lettering::can_write(&label.text)),
            "Some letters in the labels are in none of this computer's fonts, and are drawn as boxes.",
        ),
        (
            map.labels.iter().any(|label| label.text.chars().nth(overlay::LONGEST_LABEL).is_some()),
            "The longest labels are cut short.",
        ),
    ];
    remarks.into_iter().filter(|(is_so, _)| *is_so).map(|(_, remark)| remark.into()).collect()
}

/// The cells whose art may reach into a window, row by row.
fn cells_in(map: &Map, [least, most]: Window) -> impl Iterator<Item = (Cell, &Tile)> {
    let span = move |axis: usize, count: i32| {
        let step = spacing(map.grid)[axis];
        ((least[axis] / step - 2.0).ceil() as i32).max(0)..=((most[axis] / step + 2.0) as i32).min(count - 1)
    };
    span(1, map.rows)
        .flat_map(move |row| span(0, map.columns).map(move |column| map.grid.cell(column, row)))
        .filter_map(|cell| Some((cell, map.tile(cell)?)))
}

fn corners(grid: Grid, cell: Cell) -> impl Iterator<Item = [f32; 2]> {
    grid.corners(cell).map(move |corner| place(grid, corner))
}

/// A cell's sides, clockwise, each with the cell beyond it.
fn sides(grid: Grid, cell: Cell) -> impl Iterator<Item = ([[f32; 2]; 2], Cell)> {
    grid.facings().filter_map(move |facing| {
        let edge = grid.edge(cell, facing)?;
        Some(([place(grid, edge.0), place(grid, edge.1)], grid.step(cell, facing)))
    })
}

/// Whether the box round two points comes within `reach` of a window.
fn is_near([least, most]: Window, [from, to]: [[f32; 2]; 2], reach: f32) -> bool {
    (0..2).all(|axis| from[axis].min(to[axis]) - reach <= most[axis] && least[axis] <= from[axis].max(to[axis]) + reach)
}
