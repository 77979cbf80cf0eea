//! The squares that a figure fills, and how far it is from another.

use bevy_ecs::prelude::*;

use crate::{
    battle::{Id, Position, Table},
    grid::{Cell, Size},
    rules::terhia::state::Vitals,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Block {
    /// Its top left square.
    pub at: Cell,
    pub width: i32,
    pub depth: i32,
    pub feet: i32,
}

impl Block {
    pub fn new(at: Cell, size: Size, feet: i32) -> Self {
        let (width, depth) = size.extent();
        Self { at, width, depth, feet }
    }

    pub fn spot(at: Cell, feet: i32) -> Self {
        Self { at, width: 1, depth: 1, feet }
    }

    pub fn of(world: &World, id: Id) -> Option<Self> {
        let piece = world.piece(id)?;
        Some(Self::new(piece.get::<Position>()?.0, *piece.get()?, piece.get::<Vitals>()?.feet.into()))
    }

    pub fn moved_to(self, at: Cell) -> Self {
        Self { at, ..self }
    }

    pub fn grown(self, by: i32) -> Self {
        Self { at: self.at - Cell::new(by, by), width: self.width + 2 * by, depth: self.depth + 2 * by, ..self }
    }

    pub fn cells(self) -> impl Iterator<Item = Cell> + Clone {
        (0..self.depth).flat_map(move |y| (0..self.width).map(move |x| self.at + Cell::new(x, y)))
    }

    fn last(self) -> Cell {
        self.at + Cell::new(self.width - 1, self.depth - 1)
    }

    pub fn contains(self, cell: Cell) -> bool {
        self.nearest(cell) == cell
    }

    pub fn touches(self, cells: &[Cell]) -> bool {
        cells.iter().any(|&cell| self.contains(cell))
    }

    /// Its square that is nearest to another.
    pub fn nearest(self, to: Cell) -> Cell {
        Cell::new(to.x.max(self.at.x).min(self.last().x), to.y.max(self.at.y).min(self.last().y))
    }

    pub fn middle(self) -> Cell {
        self.at + Cell::new((self.width - 1) / 2, (self.depth - 1) / 2)
    }

    /// Twice its true centre.
    pub fn centre(self) -> Cell {
        self.at + self.last()
    }

    /// Squares between the nearest two of theirs, on the flat.
    pub fn span(self, other: Self) -> i32 {
        let (ours, theirs) = (self.last(), other.last());
        (other.at.x - ours.x).max(self.at.x - theirs.x).max(other.at.y - ours.y).max(self.at.y - theirs.y).max(0)
    }

    /// The same, with height. A figure is as tall as it is wide, and a Mob as tall as one of its members.
    pub fn gap(self, other: Self) -> i32 {
        let head = |block: Self| block.feet + if block.width == block.depth { block.width - 1 } else { 0 };
        self.span(other).max(other.feet - head(self)).max(self.feet - head(other))
    }

    /// For each axis: whether a square is before, within or past it.
    pub fn signs(self, cell: Cell) -> Cell {
        let offset = cell - self.nearest(cell);
        Cell::new(offset.x.signum(), offset.y.signum())
    }
}
