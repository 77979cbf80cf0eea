//! The two lines (Pericle, "Cover & Line of Sight").

use smallvec::SmallVec;

use super::scene::Scene;
use crate::{
    battle::Id,
    grid::{Cell, Grid, SightLines, Touch},
    map::{Footing, WallKind},
};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Cover {
    #[default]
    None,
    Partial,
    Complete,
}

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
        if from.hexes_to(to) <= 1 {
            return self.sight_across_edge(from, to);
        }
        let lines = SightLines::new(from, to);
        let (mut solid, mut low) = (Touch::default(), Touch::default());
        for &(cell, footing) in self.map.obstacles_between(from, to) {
            match footing {
                Footing::Solid => solid = solid.and(lines.touch(cell)),
                _ if !is_aerial => low = low.and(lines.touch(cell)),
                _ => {}
            }
        }
        if self.map.walls().next().is_some() {
            let drawn = Grid::Hex.lines_between(from, to);
            let shut = self.map.walls().filter(|(id, _)| self.map.is_shut(*id, self.open_doors));
            solid = shut.fold(solid, |touch, (_, wall)| touch.and(Touch::of_wall(drawn, wall.line)));
        }
        let mut figures = SmallVec::new();
        for piece in self.pieces.iter().filter(|piece| !is_aerial && piece.is_standing() && !ends.contains(&piece.id)) {
            let touch = piece.cells.iter().fold(Touch::default(), |touch, &cell| touch.and(lines.touch(cell)));
            figures.extend(touch.either_side().then_some(piece.id));
            solid = solid.and(touch);
        }
        let any = solid.and(low);
        let cover = match any.either_side() {
            true if solid.left && solid.right && solid.centre() => Cover::Complete,
            true => Cover::Partial,
            false => Cover::None,
        };
        Sight { cover, blocked: [any.left, any.right], figures }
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
