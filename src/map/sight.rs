//! Sight, cover and areas, on any grid.

use super::{Footing, Map, WallId};
use crate::grid::{Cell, SightLines, Touch};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Cover {
    #[default]
    None,
    Partial,
    Complete,
}

/// What lies on the three lines between two cells.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Obstruction {
    pub solid: Touch,
    /// It can be seen and shot over.
    pub low: Touch,
}

impl Obstruction {
    /// Anything on a side line is some cover, and it is complete when all three lines meet something solid.
    pub fn cover(self) -> Cover {
        match self.blocked() {
            _ if self.solid.left && self.solid.right && self.solid.centre() => Cover::Complete,
            [false, false] => Cover::None,
            _ => Cover::Partial,
        }
    }

    /// Whether the left and right lines meet anything.
    pub fn blocked(self) -> [bool; 2] {
        let any = self.solid.and(self.low);
        [any.left, any.right]
    }
}

impl Map {
    /// Terrain, props, walls and shut doors. Figures are the caller's to add.
    pub fn obstruction(&self, from: Cell, to: Cell, open: &[WallId]) -> Obstruction {
        let (lines, mut found) = (SightLines::new(self.grid, from, to), Obstruction::default());
        if !self.walls.is_empty() && self.grid.distance(from, to) == 1 && self.barrier(from, to, open).is_some() {
            return Obstruction { solid: Touch::ALL, ..found };
        }
        for &(cell, footing) in self.obstacles_between(from, to).iter().filter(|(cell, _)| lines.is_near(*cell)) {
            let touch = if footing == Footing::Solid { &mut found.solid } else { &mut found.low };
            *touch = touch.and(lines.touch(cell));
        }
        if !self.walls.is_empty() {
            let drawn = self.grid.lines_between(from, to);
            let shut = self.walls().filter(|(id, wall)| wall.line.is_near(drawn[1]) && self.is_shut(*id, open));
            found.solid = shut.fold(found.solid, |touch, (_, wall)| touch.and(Touch::of_wall(drawn, wall.line)));
        }
        found
    }

    /// The cells within `radius` of a footprint that can be seen from it.
    pub fn area(&self, from: &[Cell], radius: i32, open: &[WallId]) -> Vec<Cell> {
        let in_sight = |&from: &Cell| {
            self.grid.within(from, radius).filter(move |&cell| {
                self.footing(cell).is_some_and(|footing| footing != Footing::Solid)
                    && self.obstruction(from, cell, open).cover() != Cover::Complete
            })
        };
        let mut cells: Vec<Cell> = from.iter().flat_map(in_sight).collect();
        cells.sort_unstable();
        cells.dedup();
        cells
    }

    /// Every obstacle that could be on a line between two cells, and some that are not.
    fn obstacles_between(&self, from: Cell, to: Cell) -> &[(Cell, Footing)] {
        let before = |column: i32| self.obstacles.partition_point(|(cell, _)| cell.x < column);
        &self.obstacles[before(from.x.min(to.x) - 1)..before(from.x.max(to.x) + 2)]
    }
}
