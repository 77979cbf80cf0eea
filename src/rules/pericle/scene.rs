//! Who stands where, and whom each threatens (Pericle, "Embattled Condition").

use std::{
    cell::OnceCell,
    sync::{Mutex, PoisonError},
};

use bevy_ecs::{prelude::*, query::ROQueryItem};

use super::{
    content::Reach,
    cover::Cover,
    facing::Sector,
    facing::{gap, reach_cells, sector},
    state::{Alert, Embattled, Flying, Gates, Grappled, Paralysed, Planted, Prone},
};
use crate::{
    battle::{Figure, Id, Narrator, Out, Position, Refusal, Side, Stance, Table, refuse},
    grid::{Cell, Cells, Facing, Grid, Pose, Size},
    map::{Map, WallId},
};

#[derive(Clone)]
pub struct Piece {
    pub id: Id,
    pub side: Side,
    pub size: Size,
    pub pose: Pose,
    pub cells: Cells,
    pub stance: Stance,
    pub pile: Option<Id>,
    pub reach: Reach,
    /// It has no side or rear.
    pub is_alert: bool,
    pub is_paralysed: bool,
    /// As it was last worked out.
    pub was_embattled: bool,
}

type Parts = (
    &'static Figure,
    &'static Position,
    &'static Facing,
    &'static Size,
    &'static Reach,
    Option<&'static Grappled>,
    (Has<Prone>, Has<Flying>, Has<Out>),
    (Has<Alert>, Has<Paralysed>, Has<Embattled>),
);

/// Scenes are made so often that finding their components by type each time would be a sixth of a fight's work.
#[derive(Resource)]
pub struct Survey(Mutex<QueryState<Parts>>);

impl FromWorld for Survey {
    fn from_world(world: &mut World) -> Self {
        Self(Mutex::new(world.query()))
    }
}

pub fn stance(entity: EntityRef) -> Stance {
    stance_from(entity.contains::<Prone>(), entity.contains::<Flying>(), entity.contains::<Out>())
}

fn stance_from(is_prone: bool, is_flying: bool, is_out: bool) -> Stance {
    match (is_prone, is_flying) {
        (true, _) if is_out => Stance::Out,
        (true, _) => Stance::Prone,
        (_, true) => Stance::Flying,
        _ => Stance::Standing,
    }
}

impl Piece {
    #[inline]
    fn read(
        id: Id,
        (figure, at, &facing, &size, &reach, pile, (is_prone, is_flying, is_out), marks): ROQueryItem<Parts>,
    ) -> Self {
        let (pose, stance) = (Pose::new(at.0, facing), stance_from(is_prone, is_flying, is_out));
        let pile = pile.filter(|_| stance == Stance::Prone).map(|pile| pile.0);
        let ((is_alert, is_paralysed, was_embattled), side, cells) = (marks, figure.side, size.cells(pose));
        Self { id, side, size, pose, cells, stance, pile, reach, is_alert, is_paralysed, was_embattled }
    }

    /// The same figure somewhere else.
    #[inline]
    pub fn posed(&self, pose: Pose) -> Self {
        Self { pose, cells: self.size.cells(pose), ..*self }
    }

    pub fn is_standing(&self) -> bool {
        self.stance == Stance::Standing
    }

    pub fn is_flying(&self) -> bool {
        self.stance == Stance::Flying
    }

    pub fn is_down(&self) -> bool {
        self.stance <= Stance::Prone
    }

    #[inline]
    pub fn gap(&self, other: &Self) -> i32 {
        if other.size.is_large() { gap(&self.cells, &other.cells) } else { self.gap_to(other.pose.at) }
    }

    #[inline]
    fn gap_to(&self, cell: Cell) -> i32 {
        if self.size.is_large() { gap(&self.cells, &[cell]) } else { self.pose.at.hexes_to(cell) }
    }

    pub fn sector(&self, cell: Cell) -> Sector {
        if self.is_alert { Sector::Front } else { sector(self.size, self.pose, cell) }
    }

    pub fn nearest_cell(&self, to: Cell) -> Cell {
        if !self.size.is_large() {
            return self.pose.at;
        }
        self.cells.iter().copied().min_by_key(|cell| cell.hexes_to(to)).unwrap_or(self.pose.at)
    }
}

/// The board at one moment, gathered once for the many questions that a decision asks of it.
pub struct Scene<'w> {
    pub world: &'w World,
    pub map: &'w Map,
    pub open_doors: &'w [WallId],
    pub pieces: Vec<Piece>,
    gates: OnceCell<Vec<[Cell; 2]>>,
    pavises: OnceCell<Vec<Cell>>,
}

impl<'w> Scene<'w> {
    pub fn of(world: &'w World) -> Self {
        let mut pieces = Vec::with_capacity(16);
        let mut survey = world.resource::<Survey>().0.lock().unwrap_or_else(PoisonError::into_inner);
        let parts = survey.query(world);
        for (id, entity) in world.pieces() {
            if let Ok(parts) = parts.get(entity.id()) {
                pieces.push(Piece::read(id, parts));
            }
        }
        Self {
            world,
            map: world.map(),
            open_doors: world.open_doors(),
            pieces,
            gates: OnceCell::new(),
            pavises: OnceCell::new(),
        }
    }

    pub fn piece(&self, id: Id) -> Result<&Piece, Refusal> {
        self.pieces.iter().find(|piece| piece.id == id).map_or_else(|| refuse("That figure is gone."), Ok)
    }

    /// Its conscious foes.
    pub fn foes(&self, of: &Piece) -> impl Iterator<Item = &Piece> + use<'_, 'w> {
        let side = of.side;
        self.pieces.iter().filter(move |piece| piece.side != side && piece.stance != Stance::Out)
    }

    /// Its conscious allies.
    pub fn allies(&self, of: &Piece) -> impl Iterator<Item = &Piece> + use<'_, 'w> {
        let (side, id) = (of.side, of.id);
        self.pieces.iter().filter(move |piece| piece.side == side && piece.id != id && piece.stance != Stance::Out)
    }

    pub fn gates(&self) -> &[[Cell; 2]] {
        self.gates.get_or_init(|| self.world.of::<Gates>(Id::TABLE).cloned().unwrap_or_default().0)
    }

    pub fn pavises(&self) -> &[Cell] {
        self.pavises.get_or_init(|| self.world.with::<Planted>().map(|id| self.world.pose(id).at).collect())
    }

    pub fn is_walled(&self, from: Cell, to: Cell) -> bool {
        self.map.barrier(from, to, self.open_doors).is_some()
    }

    /// Ground to stand on with no conscious figure on it, `but` aside.
    pub fn is_empty(&self, cell: Cell, but: Id) -> bool {
        let is_in_the_way = |piece: &Piece| piece.id != but && matches!(piece.stance, Stance::Standing | Stance::Prone);
        self.map.is_walkable(cell)
            && !self.pavises().contains(&cell)
            && !self.pieces.iter().any(|piece| piece.cells.contains(&cell) && is_in_the_way(piece))
    }

    /// Whether a blow from `by` could get to a hex that is within its reach.
    fn is_open_to(&self, by: &Piece, cell: Cell, target: Id) -> bool {
        self.melee_sight(by.nearest_cell(cell), cell, [by.id, target], false).cover != Cover::Complete
    }

    /// The hexes that it threatens. `mover` is left out of the cover.
    pub fn threatened_cells<'a>(&'a self, by: &'a Piece, mover: Id) -> impl Iterator<Item = Cell> + 'a {
        let all_round = by.is_alert.then(|| {
            Grid::Hex.within(by.pose.at, 5).filter(|&cell| by.reach.distances().contains(&gap(&by.cells, &[cell])))
        });
        reach_cells(by.size, by.reach, by.pose)
            .chain(all_round.into_iter().flatten())
            .filter(move |&cell| by.is_standing() && !by.is_paralysed && self.is_open_to(by, cell, mover))
    }

    /// Whether `by` could strike `target` if it stood in a hex.
    #[inline]
    pub fn threatens_hex(&self, by: &Piece, cell: Cell, target: Id) -> bool {
        by.reach.distances().contains(&by.gap_to(cell))
            && by.is_standing()
            && !by.is_paralysed
            && by.sector(cell) == Sector::Front
            && self.is_open_to(by, cell, target)
    }

    /// Threat is one-way: whether `by` could strike `target` where they are.
    pub fn threatens(&self, by: &Piece, target: &Piece) -> bool {
        !target.is_flying() && target.cells.iter().any(|&cell| self.threatens_hex(by, cell, target.id))
    }

    /// The foes that threaten it, and those that it must keep at bay with Reach.
    pub fn embattlers<'a>(&'a self, piece: &'a Piece) -> impl Iterator<Item = &'a Piece> + 'a {
        let keeps_at_bay = move |foe: &Piece| {
            piece.reach != Reach::Adjacent && foe.is_standing() && piece.gap(foe) > 1 && self.threatens(piece, foe)
        };
        let near = self.foes(piece).filter(move |foe| piece.gap(foe) <= *piece.reach.max(foe.reach).distances().end());
        near.filter(move |foe| piece.stance != Stance::Out && (self.threatens(foe, piece) || keeps_at_bay(foe)))
    }

    pub fn is_embattled(&self, piece: &Piece) -> bool {
        self.embattlers(piece).next().is_some()
    }
}

/// Brings `Embattled` up to date, after anything that may have moved, turned or felled someone.
pub fn refresh_embattlement(world: &mut World) {
    let scene = Scene::of(world);
    let changed = scene.pieces.iter().filter(|piece| scene.is_embattled(piece) != piece.was_embattled);
    for (id, is_embattled) in changed.map(|piece| (piece.id, !piece.was_embattled)).collect::<Vec<_>>() {
        if is_embattled {
            world.put(id, Embattled);
            world.moment("embattled");
        } else {
            world.strip::<Embattled>(id);
        }
    }
}
