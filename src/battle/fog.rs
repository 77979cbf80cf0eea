//! What each side can see, and what the party remembers.

use std::{
    borrow::Cow,
    sync::{Mutex, PoisonError},
};

use bevy_ecs::prelude::*;
use serde::{Deserialize, Serialize};

use super::{Figure, Id, Out, Position, Side, Table};
use crate::{
    grid::{Cell, Cells, pairs},
    map::{CellSet, Cover, Map, WallId},
};

/// How far anyone sees with no light, and how far a carried light shines, in cells.
const NIGHT_SIGHT: i32 = 2;
const TORCH_RANGE: i32 = 6;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Weather {
    /// Everyone sees everything.
    #[default]
    Clear,
    Fog,
    /// Fog, in which only what is lit can be seen.
    Dark,
}

/// The game master's say over some ground.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Decree {
    Reveal,
    Cover,
    /// Leave it to the party's sight again.
    Release,
}

/// On the table, once fog has been switched on.
#[derive(Component, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Fog {
    weather: Weather,
    /// An entity of its own, so that history stores it only when it changes.
    chart: Id,
    /// The figures and things that the party cannot see.
    unseen: Vec<Id>,
    /// Where each side last saw a foe.
    leads: Vec<(Side, Cell)>,
}

#[derive(Component, Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Chart {
    pub in_sight: CellSet,
    pub explored: CellSet,
    revealed: CellSet,
    covered: CellSet,
    /// The doors that were open when the party last saw them.
    pub(super) open_doors: Vec<WallId>,
}

/// It carries a light.
#[derive(Component, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Torch;

/// What the map's own lights reach, kept until a door moves or a wall falls.
#[derive(Resource, Default)]
pub(super) struct Lamps(Mutex<Option<(Gaps, CellSet)>>);

/// The doors that are open, and the cells that have been broken down.
type Gaps = (Vec<WallId>, Vec<Cell>);

fn fog(world: &World) -> Option<&Fog> {
    world.of::<Fog>(Id::TABLE).filter(|fog| fog.weather != Weather::Clear)
}

pub(super) fn weather(world: &World) -> Weather {
    fog(world).map_or(Weather::Clear, |fog| fog.weather)
}

pub(super) fn chart(world: &World) -> Option<&Chart> {
    world.of(fog(world)?.chart)
}

pub(super) fn unseen_by_party(world: &World) -> &[Id] {
    fog(world).map_or(&[], |fog| &fog.unseen)
}

pub(super) fn lead(world: &World, side: Side) -> Option<Cell> {
    fog(world)?.leads.iter().find(|(whose, _)| *whose == side).map(|(_, cell)| *cell)
}

pub(super) fn set_weather(world: &mut World, weather: Weather) {
    let fog = world.of::<Fog>(Id::TABLE).cloned().unwrap_or_else(|| Fog {
        weather,
        chart: world.create(Chart::default()),
        unseen: Vec::new(),
        leads: Vec::new(),
    });
    world.put(Id::TABLE, Fog { weather, ..fog });
}

/// False if there is no fog.
pub(super) fn decree(world: &mut World, cells: &[Cell], decree: Decree) -> bool {
    let indices: Vec<usize> = cells.iter().filter_map(|&cell| world.map().index(cell)).collect();
    let Some(chart) = fog(world).map(|fog| fog.chart).and_then(|id| world.edit::<Chart>(id)) else { return false };
    for index in indices {
        chart.revealed.set(index, decree == Decree::Reveal);
        chart.covered.set(index, decree == Decree::Cover);
        if decree == Decree::Cover {
            chart.explored.set(index, false);
        }
    }
    true
}

struct Eyes<'a> {
    world: &'a World,
    map: Cow<'a, Map>,
    /// Those who are up, with their sides and cells.
    figures: Vec<(Id, Side, Cells)>,
    /// None by day.
    lit: Option<CellSet>,
}

impl<'a> Eyes<'a> {
    fn of(world: &'a World) -> Self {
        let up = world.all::<Figure>().filter(|(id, _)| !world.has::<Out>(*id));
        let figures = up.map(|(id, figure)| (id, figure.side, world.size(id).cells(world.pose(id)))).collect();
        let razed = world.stage().rules.razed(world);
        let map = world.map().without(&razed);
        let lit = (weather(world) == Weather::Dark).then(|| {
            let (gaps, vision) = ((world.open_doors().to_vec(), razed), map.vision(world.open_doors()));
            let mut lamps = world.resource::<Lamps>().0.lock().unwrap_or_else(PoisonError::into_inner);
            let kept = lamps.take().filter(|(known, _)| *known == gaps);
            let mut lit = lamps.insert(kept.unwrap_or_else(|| (gaps, vision.lit()))).1.clone();
            lit.extend(world.all::<Torch>().flat_map(|(id, _)| vision.from(world.pose(id).at, Some(TORCH_RANGE))));
            lit
        });
        Self { world, map, figures, lit }
    }

    fn of_side(&self, side: Side) -> impl Iterator<Item = &Cells> {
        self.figures.iter().filter(move |(_, theirs, _)| *theirs == side).map(|(.., cells)| cells)
    }

    /// By the lines that the rules use, so that whoever can be shot at can be seen.
    fn see(&self, side: Side, cells: &[Cell]) -> bool {
        let map = &self.map;
        let is_seen = |(from, to): (Cell, Cell)| {
            let is_lit = self.lit.as_ref().is_none_or(|lit| map.index(to).is_some_and(|index| lit.has(index)));
            (is_lit || map.grid.distance(from, to) <= NIGHT_SIGHT)
                && map.obstruction(from, to, self.world.open_doors()).cover() != Cover::Complete
        };
        self.of_side(side).any(|eye| pairs(eye, cells).any(is_seen))
    }

    fn ground_in_sight(&self) -> CellSet {
        let (vision, mut seen) = (self.map.vision(self.world.open_doors()), CellSet::default());
        for eye in self.of_side(Side::PARTY).filter_map(|cells| cells.first()) {
            let is_lit = |index: &usize| self.lit.as_ref().is_none_or(|lit| lit.has(*index));
            seen.extend(vision.from(*eye, None).into_iter().filter(is_lit));
            seen.extend(self.lit.iter().flat_map(|_| vision.from(*eye, Some(NIGHT_SIGHT))));
        }
        seen
    }
}

/// The figures that a side cannot see.
pub(super) fn unseen_by(world: &World, side: Side) -> Vec<Id> {
    if side == Side::PARTY {
        return unseen_by_party(world).iter().copied().filter(|&id| world.has::<Figure>(id)).collect();
    }
    let eyes = Eyes::of(world);
    eyes.figures.iter().filter(|(_, theirs, cells)| *theirs != side && !eyes.see(side, cells)).map(|it| it.0).collect()
}

/// Looks again, after anything may have moved.
pub(super) fn update(world: &mut World) {
    let Some((mut fog, mut chart)) = fog(world).cloned().zip(chart(world).cloned()) else { return };
    let (eyes, map) = (Eyes::of(world), world.map());
    let indices = |cells: &Cells| cells.iter().filter_map(|&cell| map.index(cell)).collect::<Vec<_>>();
    let mut in_sight = eyes.ground_in_sight();
    in_sight.extend(chart.revealed.iter());
    chart.covered.iter().for_each(|index| in_sight.set(index, false));
    fog.unseen.clear();
    for (id, _) in world.all::<Position>() {
        let cells = world.size(id).cells(world.pose(id));
        let is_in = |set: &CellSet| indices(&cells).into_iter().any(|index| set.has(index));
        let is_seen = match world.of::<Figure>(id) {
            Some(figure) if figure.side == Side::PARTY => true,
            Some(_) if !world.has::<Out>(id) => {
                is_in(&chart.revealed) || (!is_in(&chart.covered) && eyes.see(Side::PARTY, &cells))
            }
            _ => is_in(&in_sight),
        };
        if is_seen { in_sight.extend(indices(&cells)) } else { fog.unseen.push(id) }
    }
    for side in (0..world.stage().sides.len() as u8).map(Side) {
        if let Some((.., cells)) =
            eyes.figures.iter().find(|(_, theirs, cells)| *theirs != side && eyes.see(side, cells))
        {
            fog.leads.retain(|(whose, _)| *whose != side);
            fog.leads.extend(cells.first().map(|&cell| (side, cell)));
        }
    }
    fog.leads.sort_by_key(|(side, _)| side.0);
    let beside = map.tiles().enumerate().filter(|(index, _)| in_sight.has(*index));
    for &(_, door) in beside.flat_map(|(_, (cell, _))| map.crossings(cell)) {
        chart.open_doors.retain(|&known| known != door);
        chart.open_doors.extend(world.open_doors().contains(&door).then_some(door));
    }
    chart.open_doors.sort_unstable();
    chart.explored.extend(in_sight.iter());
    world.put(fog.chart, Chart { in_sight, ..chart });
    world.put(Id::TABLE, fog);
}
