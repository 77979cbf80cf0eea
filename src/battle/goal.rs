//! What each side is fighting for. Whatever its goal, a side with nobody left has lost.

use bevy_ecs::prelude::*;
use serde::{Deserialize, Serialize};

use super::{Figure, Id, Narrator, Out, Side, Table, Tone, reserves::Reserve};
use crate::grid::Cell;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Goal {
    Rout,
    Defeat(Id),
    Survive {
        rounds: u32,
    },
    /// Have this many figures on the cells at once.
    Reach {
        cells: Vec<Cell>,
        figures: usize,
    },
    /// End this many rounds with someone on the cells and no foe on them.
    Hold {
        cells: Vec<Cell>,
        rounds: u32,
    },
}

impl Goal {
    pub fn cells(&self) -> &[Cell] {
        match self {
            Self::Reach { cells, .. } | Self::Hold { cells, .. } => cells,
            _ => &[],
        }
    }
}

#[derive(Component, Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Outcome {
    /// None for a draw.
    pub winner: Option<Side>,
    pub why: String,
}

/// A side for each round that it held its ground.
#[derive(Component, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Held(Vec<Side>);

fn goals(world: &World) -> impl Iterator<Item = (Side, &Goal)> {
    (0..).map(Side).zip(world.stage().sides.iter().map(|side| &side.goal))
}

fn standing(world: &World) -> impl Iterator<Item = (Id, Side)> {
    let out = world.component_id::<Out>();
    let up = world.pieces().filter(move |(_, piece)| !out.is_some_and(|out| piece.contains_id(out)));
    up.filter_map(|(id, piece)| Some((id, piece.get::<Figure>()?.side)))
}

/// Only the encounter's own figures take ground, not those that they call up.
fn on_cells<'a>(world: &'a World, cells: &'a [Cell]) -> impl Iterator<Item = Side> {
    let is_there = |id: Id| world.size(id).cells(world.pose(id)).iter().any(|cell| cells.contains(cell));
    standing(world)
        .filter(move |&(id, _)| id.0 as usize <= world.stage().figures.len() && is_there(id))
        .map(|(_, side)| side)
}

fn rounds_held(world: &World, side: Side) -> u32 {
    world.of::<Held>(Id::TABLE).map_or(0, |held| held.0.iter().filter(|&&holder| holder == side).count() as u32)
}

pub(super) fn progress(world: &World, side: Side) -> Option<String> {
    match &world.stage().sides.get(side.index())?.goal {
        Goal::Rout | Goal::Defeat(_) => None,
        Goal::Survive { rounds } => Some(format!("round {} of {rounds}", world.round())),
        Goal::Reach { cells, figures } => {
            Some(format!("{} of {figures} there", on_cells(world, cells).filter(|&there| there == side).count()))
        }
        Goal::Hold { rounds, .. } => Some(format!("held {} of {rounds}", rounds_held(world, side))),
    }
}

/// After every command: the goals that can be met at any moment.
pub(super) fn judge(world: &mut World) {
    if world.stage().is_endless || world.has::<Outcome>(Id::TABLE) {
        return;
    }
    let mut sides = standing(world).map(|(_, side)| side);
    let first = sides.next();
    let is_alone = |side: Side| Some(side) == first;
    let is_routed = sides.all(is_alone) && world.all::<Reserve>().all(|(_, reserve)| is_alone(reserve.side));
    drop(sides);
    if is_routed {
        let why = if first.is_some() { "Nobody is left to oppose them." } else { "Nobody is left standing." };
        return decide(world, first, why.into());
    }
    let met = goals(world).find_map(|(side, goal)| match goal {
        Goal::Defeat(id) if world.has::<Out>(*id) => Some((side, format!("{} has fallen.", world.name(*id)))),
        Goal::Defeat(id) if world.piece(*id).is_none() => Some((side, "Their quarry is gone.".into())),
        Goal::Reach { cells, figures } if on_cells(world, cells).filter(|&there| there == side).count() >= *figures => {
            Some((side, "They reached the marked ground.".into()))
        }
        _ => None,
    });
    if let Some((side, why)) = met {
        decide(world, Some(side), why);
    }
}

/// The goals that are counted in rounds.
pub(super) fn end_round(world: &mut World) {
    let holds = |side: Side, cells: &[Cell]| {
        on_cells(world, cells).next().is_some() && on_cells(world, cells).all(|there| there == side)
    };
    let holders: Vec<Side> = goals(world)
        .filter(|(side, goal)| matches!(goal, Goal::Hold { cells, .. } if holds(*side, cells)))
        .map(|(side, _)| side)
        .collect();
    for side in holders {
        let mut held = world.of::<Held>(Id::TABLE).cloned().unwrap_or_default();
        held.0.push(side);
        world.put(Id::TABLE, held);
        world.say(Tone::Plain, |world| format!("The {} hold the marked ground.", world.side_name(side)));
    }
    let met = goals(world).find_map(|(side, goal)| match goal {
        Goal::Survive { rounds } if world.round() >= *rounds => {
            Some((side, format!("They held out for {rounds} rounds.")))
        }
        Goal::Hold { rounds, .. } if rounds_held(world, side) >= *rounds => {
            Some((side, format!("They held the marked ground for {rounds} rounds.")))
        }
        _ => None,
    });
    if let Some((side, why)) = met {
        decide(world, Some(side), why);
    }
}

/// Ends the fight. A ruleset calls this for endings of its own.
pub(crate) fn decide(world: &mut World, winner: Option<Side>, why: String) {
    if world.has::<Outcome>(Id::TABLE) {
        return;
    }
    world.say(Tone::Grave, |world| match winner {
        Some(side) => format!("The {} win. {why}", world.side_name(side)),
        None => format!("A draw. {why}"),
    });
    world.put(Id::TABLE, Outcome { winner, why });
}
