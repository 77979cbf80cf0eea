//! Where Tiled's cells lie in its pixels, and where ours lie over them.

use super::{Pixels, element::Element, notes::excerpt};
use crate::{
    art,
    files::Problem,
    grid::{Cell, Grid, Point},
};

pub const LARGEST_TILE: i32 = 1 << 16;

#[derive(Clone, Copy)]
pub struct Layout {
    pub grid: Grid,
    /// The box round a cell.
    pub tile: [i32; 2],
    /// Of a hex, along the staggered axis.
    pub side: i32,
    /// The even columns or rows are the shifted ones.
    is_even: bool,
}

impl Layout {
    pub fn read(map: &Element) -> Result<Self, Problem> {
        let refuse =
            |what: &str| Err(map.problem(format!("{what}: only orthogonal and hexagonal maps can be imported")));
        let grid = match map.get("orientation").unwrap_or_default() {
            "orthogonal" => Grid::Square,
            "hexagonal" if map.get("staggeraxis") == Some("x") => Grid::Hex,
            "hexagonal" => Grid::PointedHex,
            "staggered" => return refuse("this map is staggered isometric"),
            name @ ("isometric" | "oblique") => return refuse(&format!("this map is {name}")),
            other => return refuse(&format!("the orientation {} is unknown", excerpt(other))),
        };
        let length = |name| map.whole(name, 1 + i32::from(grid.is_hex())..=LARGEST_TILE);
        let mut tile = [length("tilewidth")?, length("tileheight")?];
        let mut side = 0;
        if let Some(axis) = staggered_axis(grid) {
            side = map.whole("hexsidelength", 0..=LARGEST_TILE)?;
            // Tiled keeps both halves of a hex whole.
            tile[axis] = (tile[axis] - side) / 2 * 2 + side;
            tile[1 - axis] &= !1;
        }
        Ok(Self { grid, tile, side, is_even: map.get("staggerindex") == Some("even") })
    }

    /// As nearly regular as even numbers allow, and so many pixels across the flats.
    pub fn regular(grid: Grid, pixels: u32) -> Self {
        let (mut tile, mut side) = ([pixels as i32; 2], 0);
        if let Some(axis) = staggered_axis(grid) {
            tile[1 - axis] += tile[1 - axis] & 1;
            let true_side = f64::from(tile[1 - axis]) / 3f64.sqrt();
            side = 2 * (true_side / 2.0).round() as i32;
            tile[axis] = 2 * (true_side * 1.5).round() as i32 - side;
        }
        Self { grid, tile, side, is_even: false }
    }

    /// From one column to the next, and one row.
    pub fn step(self) -> Pixels {
        let is_staggered = |axis| staggered_axis(self.grid) == Some(axis);
        [0, 1].map(|axis| if is_staggered(axis) { (self.tile[axis] + self.side) / 2 } else { self.tile[axis] }.into())
    }

    fn is_shifted(self, at: [i32; 2]) -> bool {
        staggered_axis(self.grid).is_some_and(|axis| (at[axis] & 1 == 0) == self.is_even)
    }

    pub fn centre(self, at: [i32; 2]) -> Pixels {
        let (step, shift) = (self.step(), if self.is_shifted(at) { 0.5 } else { 0.0 });
        let shift = if self.grid == Grid::Hex { [0.0, shift] } else { [shift, 0.0] };
        [0, 1].map(|axis| (f64::from(at[axis]) + shift[axis]) * step[axis] + f64::from(self.tile[axis]) / 2.0)
    }
}

fn staggered_axis(grid: Grid) -> Option<usize> {
    match grid {
        Grid::Hex => Some(0),
        Grid::PointedHex => Some(1),
        Grid::Square => None,
    }
}

/// Our columns and rows, laid over as many of Tiled's.
#[derive(Clone, Copy)]
pub struct Frame {
    pub layout: Layout,
    /// Tiled's top left cell.
    first: [i32; 2],
    pub size: [i32; 2],
    /// The centre of our top left cell.
    origin: Pixels,
}

impl Frame {
    pub fn new(layout: Layout, first: [i32; 2], size: [i32; 2]) -> Self {
        Self { layout, first, size, origin: layout.centre(first) }
    }

    /// Our first column or row is never a shifted one. Where Tiled's is, every other cell along one edge falls
    /// outside our grid. This gives up the edge that has fewer tiles.
    pub fn sparing(self, tiles: impl Iterator<Item = [i32; 2]>) -> Self {
        let layout = self.layout;
        let Some(axis) = staggered_axis(layout.grid).filter(|_| layout.is_shifted(self.first)) else { return self };
        let (along, mut origin) = (1 - axis, self.origin);
        let near_less_far = |at: [i32; 2]| match layout.is_shifted(at) {
            false => i64::from(at[along] == self.first[along]),
            true => -i64::from(at[along] == self.first[along] + self.size[along] - 1),
        };
        if tiles.map(near_less_far).sum::<i64>() > 0 {
            origin[along] -= layout.step()[along];
        }
        Self { origin, ..self }
    }

    /// Tiled's cells, row by row.
    pub fn cells(self) -> impl Iterator<Item = [i32; 2]> {
        let ([left, top], [columns, rows]) = (self.first, self.size);
        (top..top + rows).flat_map(move |row| (left..left + columns).map(move |column| [column, row]))
    }

    /// The top left and bottom right of Tiled's cells.
    pub fn bounds(self) -> [Pixels; 2] {
        let edge = |axis: usize, sign: f64| {
            let last = self.first[axis] + self.size[axis] - 1;
            let ends = [0, 1].map(|nth| {
                let mut at = self.first.map(|first| first + nth.min(self.size[1 - axis] - 1));
                at[axis] = if sign < 0.0 { self.first[axis] } else { last };
                self.layout.centre(at)[axis] * sign
            });
            (ends[0].max(ends[1]) + f64::from(self.layout.tile[axis]) / 2.0) * sign
        };
        [-1.0, 1.0].map(|sign| [0, 1].map(|axis| edge(axis, sign)))
    }

    /// In columns and rows from the centre of our top left cell.
    pub fn in_cells(self, pixels: Pixels) -> [f64; 2] {
        let step = self.layout.step();
        [(pixels[0] - self.origin[0]) / step[0], (pixels[1] - self.origin[1]) / step[1]]
    }

    pub fn point(self, pixels: Pixels) -> Option<Point> {
        let [x, y] = self.in_cells(pixels);
        Point::from_cells(x, y)
    }

    pub fn pixels(self, point: Point) -> Pixels {
        let ((x, y), step) = (point.in_cells(), self.layout.step());
        [self.origin[0] + x * step[0], self.origin[1] + y * step[1]]
    }

    /// Our cell at a place, on the map or off it.
    pub fn cell(self, pixels: Pixels) -> Option<Cell> {
        let (grid, point) = (self.layout.grid, self.point(pixels)?);
        let near = grid.cell(point.x.div_euclid(Point::PER_CELL), point.y.div_euclid(Point::PER_CELL));
        // Nearly every place that is asked about is a centre.
        Some(if grid.centre(near) == point { near } else { art::cell_at(grid, art::place(grid, point)) })
    }
}
