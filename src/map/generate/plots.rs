//! Rectangles of cells, and a map divided into them.

use std::collections::{BTreeSet, HashMap};

use super::chance::{CELL, Chance};
use crate::grid::Point;

/// A column and a row.
pub(super) type Spot = (i32, i32);

/// All four sides are part of it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Plot {
    pub left: i32,
    pub top: i32,
    pub right: i32,
    pub bottom: i32,
}

impl Plot {
    pub fn new((left, right): (i32, i32), (top, bottom): (i32, i32)) -> Self {
        Self { left, top, right, bottom }
    }

    pub fn width(self) -> i32 {
        self.right - self.left + 1
    }

    pub fn height(self) -> i32 {
        self.bottom - self.top + 1
    }

    pub fn shorter_side(self) -> i32 {
        self.width().min(self.height())
    }

    pub fn middle(self) -> Spot {
        ((self.left + self.right) / 2, (self.top + self.bottom) / 2)
    }

    pub fn centre(self) -> Point {
        Point { x: (self.left + self.right) * CELL / 2, y: (self.top + self.bottom) * CELL / 2 }
    }

    /// Of an oval that spans `percent` of it.
    pub fn radii(self, percent: i32) -> (i32, i32) {
        (self.width() * CELL * percent / 200, self.height() * CELL * percent / 200)
    }

    /// The middles of its shorter sides.
    pub fn ends(self) -> [Spot; 2] {
        let (column, row) = self.middle();
        if self.height() > self.width() {
            [(column, self.top), (column, self.bottom)]
        } else {
            [(self.left, row), (self.right, row)]
        }
    }

    pub fn corners(self) -> [Spot; 4] {
        [(self.left, self.top), (self.right, self.top), (self.left, self.bottom), (self.right, self.bottom)]
    }

    pub fn shrunk(self, by: i32) -> Self {
        Self::new((self.left + by, self.right - by), (self.top + by, self.bottom - by))
    }

    /// With columns for rows, so that one piece of code serves both directions.
    pub fn flipped_if(self, is_so: bool) -> Self {
        if is_so { Self::new((self.top, self.bottom), (self.left, self.right)) } else { self }
    }

    pub fn has(self, (column, row): Spot) -> bool {
        (self.left..=self.right).contains(&column) && (self.top..=self.bottom).contains(&row)
    }

    pub fn spots(self) -> impl Iterator<Item = Spot> {
        (self.top..=self.bottom).flat_map(move |row| (self.left..=self.right).map(move |column| (column, row)))
    }

    pub fn rim(self) -> impl Iterator<Item = Spot> {
        self.spots().filter(move |&spot| !self.shrunk(1).has(spot))
    }

    /// Two evenly spaced rows along its longer sides.
    pub fn colonnade(self) -> impl Iterator<Item = Spot> {
        let is_tall = self.height() > self.width();
        let Self { left, top, right, bottom } = self.flipped_if(is_tall);
        let gap = if (right - left) % 6 == 3 { 3 } else { 2 };
        // Counted from both ends, and never two side by side in the middle.
        let stands =
            move |along: &i32| (along - left).min(right - along) % gap == 0 && (left + right - 2 * along).abs() != 1;
        let pair = move |along| [top, bottom].map(|side| if is_tall { (side, along) } else { (along, side) });
        (left..=right).filter(stands).flat_map(pair)
    }

    /// A random part of it, with up to `most` cut from each dimension, but no side made shorter than `shortest`.
    pub fn trimmed(self, most: i32, shortest: i32, chance: &mut Chance) -> Self {
        let mut trim = |first: i32, last: i32| {
            let cut = chance.between(0, most.min(last - first + 1 - shortest));
            let before = chance.between(0, cut);
            (first + before, last - cut + before)
        };
        Self::new(trim(self.left, self.right), trim(self.top, self.bottom))
    }

    /// Cut in two again and again, while both halves can be `shortest` across. They come in a random order.
    pub fn divided(self, shortest: i32, chance: &mut Chance) -> Vec<Self> {
        let (mut whole, mut plots) = (vec![self], Vec::new());
        while let Some(plot) = whole.pop() {
            let is_tall = plot.height() > plot.width();
            let long = plot.flipped_if(is_tall);
            if long.width() < 2 * shortest {
                plots.push(plot);
                continue;
            }
            let cut = chance.between(long.left + shortest, long.right + 1 - shortest);
            whole.extend(
                [Self { right: cut - 1, ..long }, Self { left: cut, ..long }].map(|half| half.flipped_if(is_tall)),
            );
        }
        chance.shuffle(&mut plots);
        plots
    }
}

/// Offers `join` pairs of neighbouring plots until all are linked, and then `loops` percent of the other pairs.
/// It answers whether it could join them.
pub(super) fn link(plots: &[Plot], loops: i32, chance: &mut Chance, mut join: impl FnMut(usize, usize) -> bool) {
    let mut pairs = neighbours(plots);
    chance.shuffle(&mut pairs);
    let mut leaders: Vec<usize> = (0..plots.len()).collect();
    let mut spare = Vec::new();
    for (a, b) in pairs {
        let [ours, theirs] = [a, b].map(|mut plot| {
            while leaders[plot] != plot {
                leaders[plot] = leaders[leaders[plot]];
                plot = leaders[plot];
            }
            plot
        });
        if ours == theirs {
            spare.push((a, b));
        } else if join(a, b) {
            leaders[ours] = theirs;
        }
    }
    let wanted = (spare.len() * loops as usize).div_ceil(100);
    spare.into_iter().filter(|&(a, b)| join(a, b)).take(wanted).for_each(drop);
}

fn neighbours(plots: &[Plot]) -> Vec<(usize, usize)> {
    let rims = plots.iter().enumerate().flat_map(|(index, plot)| plot.rim().map(move |spot| (spot, index)));
    let owners: HashMap<Spot, usize> = rims.collect();
    let mut pairs = BTreeSet::new();
    for (index, plot) in plots.iter().enumerate() {
        let beyond = plot.rim().flat_map(|(column, row)| [(column + 1, row), (column, row + 1)]);
        pairs.extend(
            beyond.filter_map(|spot| owners.get(&spot)).filter(|&&next| next != index).map(|&next| (index, next)),
        );
    }
    pairs.into_iter().collect()
}
