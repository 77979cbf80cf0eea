//! Where a grid lies on a picture.

use super::super::regrid::checked_size;
use crate::{
    art,
    grid::{Grid, Point},
    map::LONGEST_SIDE,
};

/// The centres of two distant cells of a grid that is drawn on a picture.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Marks {
    /// As fractions of the picture's width and height.
    pub at: [(f64, f64); 2],
    /// How many columns and rows apart they are. With 0 for either, that axis stretches as the other does.
    pub apart: (f64, f64),
}

/// All in the picture's pixels, across and then down.
#[derive(Clone, Copy)]
pub struct Fit {
    grid: Grid,
    picture: [f64; 2],
    /// From one column's centre to the next, and one row's.
    pub step: [f64; 2],
    /// The centre of the top left cell.
    first: [f64; 2],
}

/// Steps for a cell that is 1 across the flats.
fn unit(grid: Grid) -> [f64; 2] {
    let narrow = 0.75_f64.sqrt();
    art::spacing(grid).map(|step| if step < art::ROW_HEIGHT { narrow } else { 1.0 })
}

/// The axis along which every other line of cells is moved by half a cell.
fn staggered(grid: Grid) -> Option<usize> {
    match grid {
        Grid::Hex => Some(1),
        Grid::PointedHex => Some(0),
        Grid::Square => None,
    }
}

impl Fit {
    /// With the top left cell touching the picture's top and left.
    fn from_corner(grid: Grid, picture: [f64; 2], step: [f64; 2]) -> Self {
        let is_pointed = |axis| staggered(grid) == Some(1 - axis);
        let first = [0, 1].map(|axis| step[axis] * if is_pointed(axis) { 2.0 / 3.0 } else { 0.5 });
        Self { grid, picture, step, first }
    }

    fn of_cell(grid: Grid, picture: [f64; 2], flats: f64) -> Self {
        Self::from_corner(grid, picture, unit(grid).map(|step| step * flats))
    }

    pub fn of_columns(grid: Grid, picture: [f64; 2], columns: f64) -> Result<Self, String> {
        if !(1.0..=LONGEST_SIDE as f64).contains(&columns) {
            return Err(format!("a picture is 1 to {LONGEST_SIDE} cells across"));
        }
        // The last column's points, or the moved rows, stick out.
        let overhang = match grid {
            Grid::Hex => 1.0 / 3.0,
            Grid::PointedHex => 0.5,
            Grid::Square => 0.0,
        };
        Ok(Self::of_cell(grid, picture, picture[0] / (columns + overhang) / unit(grid)[0]))
    }

    pub fn of_marks(grid: Grid, picture: [f64; 2], marks: Marks) -> Result<Self, String> {
        let at = marks.at.map(|(x, y)| [x, y]);
        if !at.as_flattened().iter().all(|fraction| (0.0..=1.0).contains(fraction)) {
            return Err("both marks must be on the picture".into());
        }
        let [one, other] = at.map(|at| [at[0] * picture[0], at[1] * picture[1]]);
        let span = [0, 1].map(|axis| (other[axis] - one[axis]).abs());
        let mut apart = [marks.apart.0.abs(), marks.apart.1.abs()];
        if apart == [0.0; 2] || !apart.iter().all(|count| count.is_finite()) {
            return Err("say how many columns or rows apart the marks are".into());
        }
        if (0..2).any(|axis| apart[axis] > 0.0 && span[axis] < 1.0) {
            return Err("the marks are too close together for so many columns and rows".into());
        }
        let like_other =
            |axis: usize, apart: [f64; 2]| span[1 - axis] / apart[1 - axis] * unit(grid)[axis] / unit(grid)[1 - axis];
        // Hexes an odd number of lines apart are half a cell out of step, which people leave out of their count.
        if let Some(axis) = staggered(grid)
            && apart[1 - axis] % 2.0 == 1.0
            && apart[axis] > 0.0
            && apart[axis].fract() == 0.0
        {
            apart[axis] += 0.5_f64.copysign(span[axis] / like_other(axis, apart) - apart[axis]);
        }
        let step =
            [0, 1].map(|axis| if apart[axis] > 0.0 { span[axis] / apart[axis] } else { like_other(axis, apart) });
        let before = |axis: usize, at: f64, slack: f64| (at / step[axis] + slack).floor();
        let mut first = [0, 1].map(|axis| one[axis] - before(axis, one[axis], EDGE) * step[axis]);
        if let Some(axis) = staggered(grid) {
            let moved = before(1 - axis, one[1 - axis], EDGE) % 2.0;
            let level = one[axis] - moved * step[axis] / 2.0;
            first[axis] = level - before(axis, level, STAGGERED_EDGE) * step[axis];
        }
        Ok(Self { grid, picture, step, first })
    }

    /// From a size in the file's name, or else a usual size of cell. Also gives what it went by.
    pub fn guess(grid: Grid, picture: [f64; 2], name: &str) -> (Self, String) {
        let steps = |cells: [f64; 2]| [0, 1].map(|axis| picture[axis] / cells[axis]);
        let is_likely = |cells: &[f64; 2]| {
            let [across, down] = steps(*cells);
            checked_size(*cells).is_ok() && across >= 8.0 && (0.9..1.1).contains(&(across / down))
        };
        let mut named = sizes_in(name).into_iter().flat_map(|[a, b]| [[a, b], [b, a]]);
        if let Some(cells) = named.find(is_likely) {
            let step = [0, 1].map(|axis| steps(cells)[axis] * unit(grid)[axis]);
            return (Self::from_corner(grid, picture, step), "the size in the file's name".into());
        }
        let divides = |flats: &f64| picture.iter().all(|side| side % flats == 0.0);
        let usual = [100, 70].into_iter().chain(71..100).map(f64::from).find(divides);
        let flats = usual.unwrap_or_else(|| picture[0] / (picture[0] / 85.0).round().max(1.0));
        let least = |axis: usize| picture[axis] / unit(grid)[axis] / (LONGEST_SIDE - 1) as f64;
        let flats = flats.max(least(0)).max(least(1));
        (Self::of_cell(grid, picture, flats), format!("{flats:.0} pixels to a cell"))
    }

    /// Columns and rows: as far as the cells' centres are on the picture.
    pub fn size(&self) -> Result<[i32; 2], String> {
        checked_size([0, 1].map(|axis| {
            let slack = if staggered(self.grid) == Some(axis) { STAGGERED_EDGE } else { EDGE };
            let count = ((self.picture[axis] - self.first[axis]) / self.step[axis] - slack).ceil();
            if count < 1.0 { 1.0 } else { count }
        }))
    }

    /// Where the picture's top left and bottom right are on the map.
    pub fn corners(&self) -> Result<[Point; 2], String> {
        let point = |at: [f64; 2]| {
            let [x, y] = [0, 1].map(|axis| (at[axis] - self.first[axis]) / self.step[axis]);
            Point::from_cells(x, y)
        };
        let corners = point([0.0; 2]).zip(point(self.picture)).filter(|(from, to)| from.x < to.x && from.y < to.y);
        corners.map(Into::into).ok_or_else(|| "the picture is far smaller than one such cell".into())
    }
}

/// In cells: a centre this near the picture's edge counts as right on it.
const EDGE: f64 = 0.02;
/// Halfway between the centres of moved and unmoved lines, so that no slip of a mark adds or drops a row.
const STAGGERED_EDGE: f64 = 0.25;

/// Each pair of numbers like "30x20".
fn sizes_in(name: &str) -> Vec<[f64; 2]> {
    let parts: Vec<&str> = name.split(['x', 'X', '×']).map(str::trim).collect();
    let is_other = |c: char| !c.is_ascii_digit();
    let size = |pair: &[&str]| {
        Some([pair[0].rsplit(is_other).next()?.parse().ok()?, pair[1].split(is_other).next()?.parse().ok()?])
    };
    parts.windows(2).filter_map(size).collect()
}
