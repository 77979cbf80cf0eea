//! Who stands where: bands, lines of attack and cover.

use bevy_ecs::prelude::*;
use smallvec::SmallVec;

use super::content::{Band, Reach, Weapon};
use crate::{
    battle::{Figure, Id, Out, Position, Refusal, Side, Table, refuse},
    grid::{Cell, Cells, Facing, Pose, SightLines, Size, pairs},
    map::{Cover, Map, Obstruction, WallId},
};

#[derive(Clone, Debug)]
pub struct Piece {
    pub id: Id,
    pub side: Side,
    pub size: Size,
    pub pose: Pose,
    pub cells: Cells,
    pub is_up: bool,
}

impl Piece {
    /// Epic has no facing, so a footprint only ever slides.
    pub fn at(&self, at: Cell) -> Self {
        let pose = Pose { at, ..self.pose };
        Self { pose, cells: self.size.cells(pose), ..*self }
    }
}

/// An attack that the board allows, between the best pair of the two figures' cells.
#[derive(Clone, Copy, Debug)]
pub struct Line {
    pub from: Cell,
    pub to: Cell,
    pub gap: i32,
    pub cover: Cover,
}

pub struct Scene<'a> {
    pub map: &'a Map,
    pub open_doors: &'a [WallId],
    pub pieces: SmallVec<[Piece; 4]>,
}

impl<'a> Scene<'a> {
    pub fn of(world: &'a World) -> Self {
        let piece = |(id, entity): (Id, EntityRef)| {
            let (side, size) = (entity.get::<Figure>()?.side, *entity.get::<Size>()?);
            let pose = Pose::new(entity.get::<Position>()?.0, Facing(0));
            Some(Piece { id, side, size, pose, cells: size.cells(pose), is_up: !entity.contains::<Out>() })
        };
        Self { map: world.map(), open_doors: world.open_doors(), pieces: world.pieces().filter_map(piece).collect() }
    }

    pub fn piece(&self, id: Id) -> Result<&Piece, Refusal> {
        self.pieces.iter().find(|piece| piece.id == id).map_or_else(|| refuse("There is no such figure."), Ok)
    }

    /// Those who are conscious.
    pub fn foes(&self, of: &Piece) -> impl Iterator<Item = &Piece> + use<'_> {
        let side = of.side;
        self.pieces.iter().filter(move |other| other.is_up && other.side != side)
    }

    pub fn gap(&self, from: &Piece, to: &Piece) -> i32 {
        self.map.grid.gap(&from.cells, &to.cells)
    }

    /// Whoever else stands on any of its cells.
    pub fn in_the_way(&self, piece: &Piece) -> impl Iterator<Item = &Piece> {
        let overlaps = |other: &Piece| other.cells.iter().any(|cell| piece.cells.contains(cell));
        self.pieces.iter().filter(move |other| other.is_up && other.id != piece.id && overlaps(other))
    }

    /// Whether the ground lets it take one step.
    pub fn can_slide(&self, piece: &Piece, to: Cell) -> bool {
        self.map.grid.distance(piece.pose.at, to) == 1
            && self.map.can_slide(&piece.cells, to - piece.pose.at, |id| self.map.is_shut(id, self.open_doors))
    }

    pub fn sees(&self, from: &Piece, to: &Piece) -> bool {
        pairs(&from.cells, &to.cells)
            .any(|(from, to)| self.map.obstruction(from, to, self.open_doors).cover() != Cover::Complete)
    }

    /// The foes within so many cells that no wall hides.
    pub fn foes_within(&self, piece: &Piece, cells: i32) -> impl Iterator<Item = &Piece> {
        self.foes(piece).filter(move |foe| self.gap(piece, foe) <= cells && self.sees(piece, foe))
    }

    /// Whether it is in any band of a foe, where it moves one cell a round.
    pub fn is_engaged(&self, piece: &Piece) -> bool {
        self.foes_within(piece, Band::Long.cells()).next().is_some()
    }

    /// The map's, with everyone who stands between.
    pub fn obstruction(&self, from: Cell, to: Cell, ends: [Id; 2]) -> Obstruction {
        let (mut found, lines) =
            (self.map.obstruction(from, to, self.open_doors), SightLines::new(self.map.grid, from, to));
        // Neighbours on a diagonal reach each other between those who stand beside them.
        if self.map.grid.distance(from, to) > 1 {
            let between = self.pieces.iter().filter(|piece| piece.is_up && !ends.contains(&piece.id));
            found.solid =
                between.flat_map(|piece| &piece.cells).fold(found.solid, |touch, &cell| touch.and(lines.touch(cell)));
        }
        found
    }

    pub fn line_up(&self, by: &Piece, target: &Piece, weapon: &Weapon) -> Result<Line, Refusal> {
        let gap = self.gap(by, target);
        if gap > weapon.range() {
            return refuse(match weapon.reach {
                Reach::Close => "Out of reach: this works only at Close, on the next cell.",
                Reach::Medium => "Out of reach: this weapon reaches 2 cells. Hold attack strikes a foe as it steps in.",
                Reach::Long => "Out of reach: this weapon reaches 3 cells. Hold attack strikes a foe as it steps in.",
                Reach::Thrown(_) | Reach::Shot(_) => "Out of range.",
            });
        }
        if !weapon.is_melee() && self.foes_within(by, Band::Close.cells()).next().is_some() {
            return refuse("Nobody can shoot or throw with a foe at Close.");
        }
        let line = |(from, to): (Cell, Cell)| {
            let found = self.obstruction(from, to, [by.id, target.id]);
            let is_open = match weapon.is_melee() {
                true => self.map.grid.distance(from, to) <= weapon.range() && !found.solid.centre(),
                false => found.cover() != Cover::Complete,
            };
            is_open.then(|| Line { from, to, gap, cover: found.cover() })
        };
        let lines = pairs(&by.cells, &target.cells).filter_map(line);
        let best = lines.min_by_key(|line| (line.cover, self.map.grid.distance(line.from, line.to)));
        best.map_or_else(|| refuse("A wall or a figure is in the way."), Ok)
    }

    /// For whatever takes a hand laid on the other.
    pub fn touch(&self, by: &Piece, other: &Piece) -> Result<(), Refusal> {
        if by.id == other.id || (self.gap(by, other) <= Band::Close.cells() && self.sees(by, other)) {
            Ok(())
        } else {
            refuse("That works only at Close, on the next cell.")
        }
    }
}
