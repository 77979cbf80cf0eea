//! Ambushes and reinforcements. Until it enters, a figure is only stored text, so no rule can meet it.

use bevy_ecs::prelude::*;
use serde::{Deserialize, Serialize};

use super::{Battle, Figure, FigureView, Flow, Id, Narrator, Out, Position, Refusal, Side, Table, Tone, refuse, state};
use crate::{
    files::Name,
    grid::{Cell, Pose, Size},
    map::{Cover, Walker},
};

/// An ambush is sprung by a foe that it can see this near as a round begins, or that stops this close.
const SPRUNG_WITHIN: i32 = 4;
const STUMBLED_ON_WITHIN: i32 = 1;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Entrance {
    #[default]
    AtOnce,
    Ambush,
    Round(u32),
}

#[derive(Component, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Reserve {
    pub name: Name,
    pub side: Side,
    pub pose: Pose,
    size: Size,
    entrance: Entrance,
    components: String,
}

/// On the table once anyone has hidden, to spare other fights the search.
#[derive(Component, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Lurking;

impl Battle {
    pub(super) fn hold_back_reserves(&mut self) {
        let late = (1..).map(Id).zip(&self.scenario.figures).filter(|(_, figure)| figure.entrance != Entrance::AtOnce);
        let late: Vec<_> = late.map(|(id, figure)| (id, figure.entrance)).collect();
        if !late.is_empty() {
            self.hold_back(&late);
        }
    }

    pub(super) fn hold_back(&mut self, late: &[(Id, Entrance)]) {
        let (stored, world) = (self.registry.store(&self.world), &mut self.world);
        for &(id, entrance) in late {
            let Some((&Figure { name, side }, text)) = world.of(id).zip(stored.get(&id)) else { continue };
            let (pose, size) = (world.pose(id), world.size(id));
            world.destroy(id);
            state::spawn(world, id);
            world.put(id, Reserve { name, side, pose, size, entrance, components: text.to_string() });
        }
        world.put(Id::TABLE, Lurking);
        self.scenario.rules.figures_changed(world);
    }

    /// As a round begins, a side with nobody left on the board sends in all that it has.
    pub(super) fn bring_in_reserves(&mut self, is_new_round: bool) -> Flow {
        let world = &self.world;
        if !world.has::<Lurking>(Id::TABLE) || self.rules().is_free() {
            return Ok(());
        }
        let standing = || world.all::<Figure>().filter(|(id, _)| !world.has::<Out>(*id));
        let is_due = |(_, reserve): &(Id, &Reserve)| {
            let (at, within) = (reserve.pose.at, if is_new_round { SPRUNG_WITHIN } else { STUMBLED_ON_WITHIN });
            let is_prey = |cell: Cell| {
                world.map().grid.distance(at, cell) <= within
                    && world.map().obstruction(at, cell, world.open_doors()).cover() != Cover::Complete
            };
            (is_new_round && standing().all(|(_, figure)| figure.side != reserve.side))
                || match reserve.entrance {
                    Entrance::Round(round) => is_new_round && world.round() >= round,
                    _ => standing().any(|(foe, figure)| figure.side != reserve.side && is_prey(world.pose(foe).at)),
                }
        };
        for id in world.all::<Reserve>().filter(is_due).map(|(id, _)| id).collect::<Vec<_>>() {
            // With no room at all, it tries again later.
            self.bring_in(id)?;
        }
        Ok(())
    }

    /// False if there is no room.
    pub(super) fn bring_in(&mut self, id: Id) -> Flow<bool> {
        let Some(reserve) = self.world.of::<Reserve>(id).cloned() else { return refuse("That one is not hidden.") };
        let Some(at) = room_near(&self.world, reserve.pose, reserve.size) else { return Ok(false) };
        self.revive(id, &reserve, at)?;
        self.scenario.rules.figures_changed(&mut self.world);
        let how = if reserve.entrance == Entrance::Ambush { "springs from hiding" } else { "joins the fight" };
        self.world.say(Tone::Grave, |world| format!("{} {how}.", world.name(id)));
        Ok(true)
    }

    fn revive(&mut self, id: Id, reserve: &Reserve, at: Cell) -> Result<(), Refusal> {
        self.registry.revive(&mut self.world, id, &reserve.components).map_err(|cause| Refusal(cause.into()))?;
        self.world.strip::<Reserve>(id);
        self.world.put(id, (Position(at), reserve.pose.facing));
        Ok(())
    }

    /// Those who wait off the board, as they will look, for the game master's eyes.
    pub fn reserves(&self) -> Vec<(FigureView, Entrance)> {
        if self.world.all::<Reserve>().next().is_none() {
            return Vec::new();
        }
        let mut scratch = Self::with_everyone(self.scenario.clone());
        scratch.restore(&self.checkpoint());
        let reserves = self.world.all::<Reserve>();
        let revived: Vec<_> =
            reserves.filter(|(id, reserve)| scratch.revive(*id, reserve, reserve.pose.at).is_ok()).collect();
        let view = scratch.view();
        revived.into_iter().filter_map(|(id, reserve)| Some((view.figure(id)?.clone(), reserve.entrance))).collect()
    }
}

/// Its own place, or else the nearest that is free.
fn room_near(world: &World, pose: Pose, size: Size) -> Option<Cell> {
    let (map, facing) = (world.map(), pose.facing);
    let standing = world.figures().filter(|&id| !world.has::<Out>(id));
    let taken: Vec<Cell> = standing.flat_map(|id| world.size(id).cells(world.pose(id))).collect();
    let is_free = |at: Cell| size.cells(Pose { at, facing }).iter().all(|cell| !taken.contains(cell));
    if is_free(pose.at) {
        return Some(pose.at);
    }
    let fits = |at: Cell| map.check_footprint(Name::new(""), &size.cells(Pose { at, facing }), false).is_ok();
    let walk = map.distances_to(pose.at, Walker::Sliding(Size::One));
    map.grid
        .within(pose.at, 6)
        .filter(|&at| walk.reaches(at) && is_free(at) && fits(at))
        .min_by_key(|&at| walk.from(at))
}
