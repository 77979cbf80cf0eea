//! Cells, facing, footprints, paths and lines of sight, on hexes and squares.

mod footprint;
mod lines;
mod search;

use std::{
    fmt,
    ops::{Add, Sub},
};

use bevy_ecs::component::Component;
use hexx::{Hex, HexOrientation, OffsetHexMode};
use serde::{Deserialize, Serialize};

pub(crate) use footprint::{Cells, Size};
pub(crate) use lines::{Point, Segment, SightLines, Touch};
pub(crate) use search::{Search, Step};

/// A cell, or the offset between two. On hexes these are axial coordinates.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(from = "(i16, i16)", into = "(i32, i32)")]
pub(crate) struct Cell {
    pub x: i32,
    pub y: i32,
}

impl Cell {
    pub const fn new(x: i32, y: i32) -> Self {
        Self { x, y }
    }

    fn hex(self) -> Hex {
        Hex::new(self.x, self.y)
    }

    /// Steps to `other` on hexes.
    #[inline]
    pub fn hexes_to(self, other: Self) -> i32 {
        self.hex().distance_to(other.hex())
    }

    /// This hex offset, turned clockwise from north to `facing`.
    pub fn turned(self, facing: Facing) -> Self {
        let hex = self.hex().rotate_cw(u32::from(facing.0));
        Self::new(hex.x, hex.y)
    }
}

impl From<(i16, i16)> for Cell {
    fn from((x, y): (i16, i16)) -> Self {
        Self::new(x.into(), y.into())
    }
}

impl From<Cell> for (i32, i32) {
    fn from(cell: Cell) -> Self {
        (cell.x, cell.y)
    }
}

impl Add for Cell {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y)
    }
}

impl Sub for Cell {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.y - other.y)
    }
}

/// One of the grid's directions, counted clockwise from north.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct Facing(pub u8);

/// A direction as files write it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
pub(crate) enum Compass {
    N,
    NE,
    E,
    SE,
    S,
    SW,
    W,
    NW,
}

impl fmt::Display for Compass {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        const WORDS: [&str; 8] =
            ["north", "north-east", "east", "south-east", "south", "south-west", "west", "north-west"];
        f.write_str(WORDS[*self as usize])
    }
}

/// Where a figure's anchor cell is, and which way it looks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(from = "(i16, i16, u8)", into = "(i32, i32, u8)")]
pub(crate) struct Pose {
    pub at: Cell,
    pub facing: Facing,
}

impl Pose {
    pub fn new(at: Cell, facing: Facing) -> Self {
        Self { at, facing }
    }
}

impl From<(i16, i16, u8)> for Pose {
    fn from((x, y, facing): (i16, i16, u8)) -> Self {
        Self::new((x, y).into(), Facing(facing))
    }
}

impl From<Pose> for (i32, i32, u8) {
    fn from(pose: Pose) -> Self {
        (pose.at.x, pose.at.y, pose.facing.0)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) enum Grid {
    /// Flat-topped, with odd columns half a cell lower.
    Hex,
    /// With odd rows half a cell to the right. Its cells have the same coordinates and neighbours as flat
    /// hexes, turned a twelfth of a circle anticlockwise, so facing 0 is north-west.
    PointedHex,
    Square,
}

const fn cells<const N: usize>(pairs: [(i32, i32); N]) -> [Cell; N] {
    let mut cells = [Cell::new(0, 0); N];
    let mut index = 0;
    while index < N {
        cells[index] = Cell::new(pairs[index].0, pairs[index].1);
        index += 1;
    }
    cells
}

pub(crate) const HEX_STEPS: [Cell; 6] = cells([(0, -1), (1, -1), (1, 0), (0, 1), (-1, 1), (-1, 0)]);
const SQUARE_STEPS: [Cell; 8] = cells([(0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1)]);

impl Grid {
    pub fn word(self) -> &'static str {
        match self {
            Self::Hex | Self::PointedHex => "hex",
            Self::Square => "square",
        }
    }

    pub fn is_hex(self) -> bool {
        self != Self::Square
    }

    /// The offsets of a cell's neighbours, by facing.
    pub fn steps(self) -> &'static [Cell] {
        match self {
            Self::Hex | Self::PointedHex => &HEX_STEPS,
            Self::Square => &SQUARE_STEPS,
        }
    }

    pub fn facings(self) -> impl Iterator<Item = Facing> {
        (0..self.steps().len() as u8).map(Facing)
    }

    /// `facing` after so many clockwise turns.
    pub fn turn(self, facing: Facing, turns: i32) -> Facing {
        Facing((i32::from(facing.0) + turns).rem_euclid(self.steps().len() as i32) as u8)
    }

    pub fn step(self, from: Cell, facing: Facing) -> Cell {
        from + self.steps()[usize::from(facing.0) % self.steps().len()]
    }

    pub fn neighbours(self, cell: Cell) -> impl Iterator<Item = Cell> {
        self.steps().iter().map(move |&step| cell + step)
    }

    /// The direction from a cell to its neighbour.
    pub fn direction(self, from: Cell, to: Cell) -> Option<Facing> {
        self.steps().iter().position(|&step| step == to - from).map(|index| Facing(index as u8))
    }

    /// The directions nearest to the line from one cell to another: two if it runs midway between them.
    pub fn headings(self, from: Cell, to: Cell) -> impl Iterator<Item = Facing> {
        // The signed square of the cosine, times a number that is the same for every direction.
        let nearness = move |facing: Facing| {
            let step = self.steps()[usize::from(facing.0)];
            let dot = i64::from(self.dot(step, to - from));
            dot * dot.abs() * 4 / i64::from(self.dot(step, step))
        };
        let best = self.facings().map(nearness).max().filter(|_| from != to);
        self.facings().filter(move |&facing| Some(nearness(facing)) == best)
    }

    pub fn distance(self, from: Cell, to: Cell) -> i32 {
        match self {
            Self::Hex | Self::PointedHex => from.hexes_to(to),
            Self::Square => (from.x - to.x).abs().max((from.y - to.y).abs()),
        }
    }

    /// Every cell up to `radius` steps from `centre`.
    pub fn within(self, centre: Cell, radius: i32) -> impl Iterator<Item = Cell> {
        (-radius..=radius)
            .flat_map(move |x| (-radius..=radius).map(move |y| centre + Cell::new(x, y)))
            .filter(move |&cell| self.distance(centre, cell) <= radius)
    }

    pub fn compass(self) -> &'static [Compass] {
        use Compass::*;
        match self {
            Self::Hex => &[N, NE, SE, S, SW, NW],
            Self::PointedHex => &[NW, NE, E, SE, SW, W],
            Self::Square => &[N, NE, E, SE, S, SW, W, NW],
        }
    }

    /// The direction from a cell to its neighbour, in words.
    pub fn bearing(self, from: Cell, to: Cell) -> String {
        self.direction(from, to)
            .map_or_else(String::new, |facing| format!("To the {}", self.compass()[usize::from(facing.0)]))
    }

    pub fn facing(self, compass: Compass) -> Result<Facing, String> {
        let index = self.compass().iter().position(|&point| point == compass);
        index.map(|index| Facing(index as u8)).ok_or_else(|| match self {
            Self::PointedHex => format!("a pointed hex has no side to the {compass}; use NE, E, SE, SW, W or NW"),
            _ => format!("a flat-topped hex has no side to the {compass}; use N, NE, SE, S, SW or NW"),
        })
    }

    fn orientation(self) -> Option<HexOrientation> {
        match self {
            Self::Hex => Some(HexOrientation::Flat),
            Self::PointedHex => Some(HexOrientation::Pointy),
            Self::Square => None,
        }
    }

    pub fn cell(self, column: i32, row: i32) -> Cell {
        self.orientation().map_or(Cell::new(column, row), |orientation| {
            let hex = Hex::from_offset_coordinates([column, row], OffsetHexMode::Odd, orientation);
            Cell::new(hex.x, hex.y)
        })
    }

    #[inline]
    pub fn column_and_row(self, cell: Cell) -> (i32, i32) {
        match self {
            Self::Hex => (cell.x, cell.y + (cell.x >> 1)),
            Self::PointedHex => (cell.x + (cell.y >> 1), cell.y),
            Self::Square => (cell.x, cell.y),
        }
    }

    /// The steps between the nearest cells of two footprints.
    pub fn gap(self, from: &[Cell], to: &[Cell]) -> i32 {
        pairs(from, to).map(|(from, to)| self.distance(from, to)).min().unwrap_or(0)
    }

    /// The cells of a straight walk, one for each step, without the first.
    pub fn line(self, from: Cell, to: Cell) -> impl Iterator<Item = Cell> {
        let (steps, span) = (self.distance(from, to), to - from);
        (1..=steps).scan(from, move |at, nth| {
            // How far a cell is from the true point, in fractions of `steps`.
            let stray = |cell: &Cell| {
                let offset =
                    Cell::new((cell.x - from.x) * steps - span.x * nth, (cell.y - from.y) * steps - span.y * nth);
                self.dot(offset, offset)
            };
            *at = self.neighbours(*at).filter(|&cell| self.distance(cell, to) == steps - nth).min_by_key(stray)?;
            Some(*at)
        })
    }

    /// Twice the true dot product of two offsets.
    fn dot(self, a: Cell, b: Cell) -> i32 {
        2 * (a.x * b.x + a.y * b.y) + if self.is_hex() { a.x * b.y + a.y * b.x } else { 0 }
    }
}

/// Each cell of one footprint with each of another.
pub(crate) fn pairs<'a>(from: &'a [Cell], to: &'a [Cell]) -> impl Iterator<Item = (Cell, Cell)> + Clone {
    from.iter().flat_map(move |&from| to.iter().map(move |&to| (from, to)))
}

#[cfg(test)]
mod tests;
