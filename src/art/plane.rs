//! Where things lie on the flat picture of a map, with y growing downward. Art is drawn to these units.

use crate::{
    grid::{Cell, Grid, Point},
    map::Map,
};

/// A hex from corner to corner.
pub(crate) const CELL_WIDTH: f32 = 128.0;
pub(crate) const ROW_HEIGHT: f32 = CELL_WIDTH * 0.866_025_4;

/// From one column's centre to the next, and one row's.
pub(crate) fn spacing(grid: Grid) -> [f32; 2] {
    match grid {
        Grid::Hex => [CELL_WIDTH * 0.75, ROW_HEIGHT],
        Grid::PointedHex => [ROW_HEIGHT, CELL_WIDTH * 0.75],
        Grid::Square => [ROW_HEIGHT; 2],
    }
}

pub(crate) fn place(grid: Grid, point: Point) -> [f32; 2] {
    let cells = |value: i32| value as f32 / Point::PER_CELL as f32;
    [cells(point.x) * spacing(grid)[0], cells(point.y) * spacing(grid)[1]]
}

/// The reverse of `place`.
pub(crate) fn point_at(grid: Grid, [x, y]: [f32; 2]) -> Point {
    let fixed = |value: f32, step: f32| (value / step * Point::PER_CELL as f32).round().clamp(-6e6, 6e6) as i32;
    Point { x: fixed(x, spacing(grid)[0]), y: fixed(y, spacing(grid)[1]) }
}

pub(crate) fn centre(grid: Grid, cell: Cell) -> [f32; 2] {
    place(grid, grid.centre(cell))
}

pub(crate) fn cell_at(grid: Grid, [x, y]: [f32; 2]) -> Cell {
    let index = |value: f32| value.round().clamp(-1e4, 1e4) as i32;
    let near = grid.cell(index(x / spacing(grid)[0]), index(y / spacing(grid)[1]));
    let distance = |cell: &Cell| {
        let [across, down] = centre(grid, *cell);
        (across - x).hypot(down - y)
    };
    grid.within(near, 1).min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap_or(near)
}

/// Top left and bottom right, with headroom for whatever stands on the top row.
pub(crate) fn bounds(map: &Map) -> [[f32; 2]; 2] {
    let [across, down] = spacing(map.grid);
    let stagger = |grid| if map.grid == grid { ROW_HEIGHT / 2.0 } else { 0.0 };
    let right = (map.columns - 1) as f32 * across + CELL_WIDTH / 2.0 + stagger(Grid::PointedHex);
    let bottom = (map.rows - 1) as f32 * down + CELL_WIDTH / 2.0 + stagger(Grid::Hex);
    [[-CELL_WIDTH / 2.0, -ROW_HEIGHT], [right, bottom]]
}
