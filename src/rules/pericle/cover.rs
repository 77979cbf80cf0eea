//! The two lines (Pericle, "Cover & Line of Sight").

use smallvec::SmallVec;

use super::scene::{Piece, Scene};
use crate::{
    battle::Id,
    grid::{Cell, SightLines, Touch},
    map::WallKind,
};

pub(super) use crate::map::Cover;

#[derive(Clone, Debug, Default)]
pub struct Sight {
    pub cover: Cover,
    /// Whether the left and right lines meet anything.
    pub blocked: [bool; 2],
    /// The standing figures on either line.
    pub figures: SmallVec<[Id; 2]>,
}

impl Scene<'_> {
    /// `ends` are the two figures that give no cover. To or from the air, only walls do.
    pub fn sight(&self, from: Cell, to: Cell, ends: [Id; 2], is_aerial: bool) -> Sight {
        self.sight_past(from, to, ends, is_aerial, self.pavises())
    }

    /// A pavise is no help against a blow.
    pub fn melee_sight(&self, from: Cell, to: Cell, ends: [Id; 2], is_aerial: bool) -> Sight {
        self.sight_past(from, to, ends, is_aerial, &[])
    }

    fn sight_past(&self, from: Cell, to: Cell, ends: [Id; 2], is_aerial: bool, pavises: &[Cell]) -> Sight {
        if from.hexes_to(to) <= 1 {
            return self.sight_across_edge(from, to);
        }
        let lines = SightLines::new(self.map.grid, from, to);
        let mut found = self.map.obstruction(from, to, self.open_doors);
        found.low = pavises.iter().fold(found.low, |touch, &cell| touch.and(lines.touch(cell)));
        if is_aerial {
            found.low = Touch::default();
        }
        let mut figures = SmallVec::new();
        let is_near = |piece: &&Piece| piece.size.is_large() || lines.is_near(piece.pose.at);
        let near = self.pieces.iter().filter(is_near);
        for piece in near.filter(|piece| !is_aerial && piece.is_standing() && !ends.contains(&piece.id)) {
            let touch = piece.cells.iter().fold(Touch::default(), |touch, &cell| touch.and(lines.touch(cell)));
            if touch.either_side() {
                figures.push(piece.id);
            }
            found.solid = found.solid.and(touch);
        }
        Sight { cover: found.cover(), blocked: found.blocked(), figures }
    }

    fn sight_across_edge(&self, from: Cell, to: Cell) -> Sight {
        let crossings = self.map.crossings(from).iter().filter(|(next, _)| *next == to);
        let cover = crossings.map(|&(_, id)| match self.map.wall(id).map(|wall| wall.kind) {
            Some(WallKind::Wall) => Cover::Complete,
            _ if self.map.is_shut(id, self.open_doors) => Cover::Complete,
            _ => Cover::Partial,
        });
        let cover = cover.max().unwrap_or_default();
        Sight { cover, blocked: [cover == Cover::Complete; 2], figures: SmallVec::new() }
    }
}
