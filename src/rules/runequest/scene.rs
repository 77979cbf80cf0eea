//! Who stands where: facing, reach, engagement and what can be stepped on.

use bevy_ecs::prelude::*;
use smallvec::SmallVec;

use super::{
    fighter::{Fighter, fighters},
    state::Ruins,
};
use crate::{
    battle::{Id, Side, Table},
    grid::{Cell, Facing, Grid, Pose},
    map::{Cover, Footing, Map, WallId, WallKind},
};

pub type Ids = SmallVec<[Id; 4]>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Arc {
    Front,
    Flank,
    Rear,
}

pub fn arc(grid: Grid, pose: Pose, cell: Cell) -> Arc {
    let all = grid.steps().len() as u8;
    let turns =
        |way: Facing| ((way.0 + all - pose.facing.0 % all) % all).min((pose.facing.0 % all + all - way.0) % all);
    match grid.headings(pose.at, cell).map(turns).min().unwrap_or(0) {
        0 | 1 => Arc::Front,
        2 => Arc::Flank,
        _ => Arc::Rear,
    }
}

/// The way to look from one cell at another, clockwise where two are as good.
pub fn heading(grid: Grid, from: Cell, to: Cell) -> Option<Facing> {
    grid.headings(from, to).reduce(|one, other| if grid.turn(one, 1) == other { other } else { one })
}

#[derive(Clone, Copy)]
pub struct Piece {
    pub id: Id,
    pub side: Side,
    pub pose: Pose,
    /// How far it engages, or 0.
    pub reach: i32,
    pub is_spirit: bool,
}

impl Piece {
    fn of(figure: Fighter) -> Self {
        let is_ready = figure.is_standing() && figure.has_wits() && !figure.is_spirit();
        let longest = || figure.held().filter(|it| !it.is_missile()).map(|weapon| i32::from(weapon.reach)).max();
        let reach = if is_ready { longest().unwrap_or(1) } else { 0 };
        Self { id: figure.id, side: figure.side, pose: figure.pose, reach, is_spirit: figure.is_spirit() }
    }
}

pub struct Scene<'w> {
    pub map: &'w Map,
    pub open_doors: &'w [WallId],
    razed: &'w [Cell],
    /// Those who are still in the fight.
    pub pieces: SmallVec<[Piece; 12]>,
}

impl<'w> Scene<'w> {
    pub fn of(world: &'w World) -> Self {
        Self { pieces: fighters(world).filter(|it| !it.is_out).map(Piece::of).collect(), ..Self::bare(world) }
    }

    /// The ground alone.
    pub fn bare(world: &'w World) -> Self {
        let razed = world.of::<Ruins>(Id::TABLE).map_or(&[][..], |ruins| &ruins.razed);
        Self { map: world.map(), open_doors: world.open_doors(), razed, pieces: SmallVec::new() }
    }

    pub fn distance(&self, from: Cell, to: Cell) -> i32 {
        self.map.grid.distance(from, to)
    }

    pub fn foes(&self, side: Side) -> impl Iterator<Item = &Piece> + use<'_, 'w> {
        self.pieces.iter().filter(move |piece| piece.side != side)
    }

    pub fn nearest_foe(&self, side: Side, at: Cell) -> Option<&Piece> {
        self.foes(side).min_by_key(|foe| (foe.is_spirit, self.distance(at, foe.pose.at)))
    }

    pub fn occupant(&self, cell: Cell, but: Id) -> Option<&Piece> {
        self.pieces.iter().find(|piece| piece.pose.at == cell && piece.id != but)
    }

    /// What has been smashed is only something to stumble over.
    pub fn footing(&self, cell: Cell) -> Option<Footing> {
        if self.razed.contains(&cell) { Some(Footing::Cluttered) } else { self.map.footing(cell) }
    }

    pub fn is_walkable(&self, cell: Cell) -> bool {
        self.footing(cell).is_some_and(Footing::is_walkable)
    }

    pub fn is_ablaze(&self, cell: Cell) -> bool {
        self.map.tile(cell).and_then(|tile| tile.prop).is_some_and(|prop| prop.light > 0 && prop.footing.is_walkable())
    }

    pub fn is_walled(&self, from: Cell, to: Cell) -> bool {
        self.map.barrier(from, to, self.open_doors).is_some() || self.map.cuts_corner(from, to)
    }

    /// In half cells, if the ground allows the step.
    pub fn step_cost(&self, from: Cell, to: Cell) -> Option<i32> {
        let footing = self.footing(to).filter(|footing| footing.is_walkable())?;
        (!self.is_walled(from, to) && !self.map.is_ledge(from, to)).then_some(if footing == Footing::Open {
            2
        } else {
            4
        })
    }

    /// The shut doors beside a cell, each with the cell beyond.
    pub fn doors(&self, at: Cell, even_locked: bool) -> impl Iterator<Item = (Cell, WallId)> + use<'_, 'w> {
        self.map.crossings(at).iter().copied().filter(move |&(_, id)| {
            let kind = self.map.wall(id).map(|wall| wall.kind);
            self.map.is_shut(id, self.open_doors)
                && (kind == Some(WallKind::Door) || (even_locked && kind == Some(WallKind::LockedDoor)))
        })
    }

    pub fn reaches(&self, from: Cell, to: Cell, reach: i32) -> bool {
        match self.distance(from, to) {
            distance if distance > reach => false,
            0 => true,
            1 => !self.is_walled(from, to),
            _ => !self.map.obstruction(from, to, self.open_doors).solid.centre(),
        }
    }

    pub fn sees(&self, from: Cell, to: Cell) -> bool {
        from == to || self.map.obstruction(from, to, self.open_doors).cover() != Cover::Complete
    }

    /// Whether something low beside the target hides its legs and belly.
    pub fn is_covered(&self, from: Cell, target: Cell) -> bool {
        let is_low = |way| self.footing(self.map.grid.step(target, way)) == Some(Footing::Low);
        self.distance(from, target) > 1 && self.map.grid.headings(target, from).any(is_low)
    }

    pub fn engages(&self, by: &Piece, cell: Cell) -> bool {
        by.reach > 0 && self.reaches(by.pose.at, cell, by.reach) && arc(self.map.grid, by.pose, cell) == Arc::Front
    }

    /// The foes that would have a figure engaged in a cell. Nothing holds a spirit.
    pub fn engagers(&self, figure: &Fighter, cell: Cell) -> Ids {
        self.foes(figure.side).filter(|foe| !figure.is_spirit() && self.engages(foe, cell)).map(|foe| foe.id).collect()
    }

    /// A figure, and all who are joined to it by `is_joined`, at one remove or several.
    pub fn cluster(&self, first: Id, but: Id, is_joined: impl Fn(&Piece, &Piece) -> bool) -> Ids {
        let mut found: SmallVec<[&Piece; 4]> = self.pieces.iter().filter(|piece| piece.id == first).collect();
        let is_new = |found: &[&Piece], piece: &Piece| {
            piece.id != but
                && !piece.is_spirit
                && found.iter().all(|known| known.id != piece.id)
                && found.iter().any(|known| is_joined(known, piece))
        };
        while let Some(piece) = self.pieces.iter().find(|piece| is_new(&found, piece)) {
            found.push(piece);
        }
        [first].into_iter().chain(found.iter().skip(1).map(|piece| piece.id)).collect()
    }

    /// All who are in the same melee as a figure.
    pub fn melee(&self, target: Id, but: Id) -> Ids {
        self.cluster(target, but, |a, b| a.side != b.side && (self.engages(a, b.pose.at) || self.engages(b, a.pose.at)))
    }

    /// A figure, and those of its side who are packed round it.
    pub fn mass(&self, target: Id, but: Id) -> Ids {
        self.cluster(target, but, |a, b| a.side == b.side && self.distance(a.pose.at, b.pose.at) <= 1)
    }
}
