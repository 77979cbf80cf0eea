//! Ambushes and reinforcements. Until it enters, a figure is only stored text, so no rule can meet it.

use bevy_ecs::prelude::*;
use serde::{Deserialize, Serialize};

use super::{Battle, Figure, Flow, Id, Narrator, Out, Position, Refusal, Side, Stored, Table, Tone, state};
use crate::{
    grid::{Cell, Pose, Size},
    map::{Cover, Walker},
};

/// An ambush is sprung by a foe that it can see this near.
const SPRUNG_WITHIN: i32 = 4;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Entrance {
    #[default]
    AtOnce,
    Ambush,
    Round(u32),
}

#[derive(Component, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Reserve {
    pub side: Side,
    size: Size,
    components: String,
}

impl Battle {
    pub(super) fn hold_back_reserves(&mut self) {
        let late = (1..).map(Id).zip(&self.scenario.figures).filter(|(_, figure)| figure.entrance != Entrance::AtOnce);
        let late: Vec<_> = late.map(|(id, figure)| (id, figure.side)).collect();
        if late.is_empty() {
            return;
        }
        let stored = self.registry.store(&self.world, &Stored::new());
        for (id, side) in late {
            let reserve = Reserve { side, size: self.world.size(id), components: stored[&id].to_string() };
            self.world.destroy(id);
            state::spawn(&mut self.world, id);
            self.world.put(id, reserve);
        }
        self.scenario.rules.figures_changed(&mut self.world);
    }

    /// As a round begins. A side with nobody left on the board sends in all that it has.
    pub(super) fn bring_in_reserves(&mut self) -> Flow {
        let world = &self.world;
        let standing = || world.all::<Figure>().filter(|(id, _)| !world.has::<Out>(*id));
        let is_due = |&(id, reserve): &(Id, &Reserve)| {
            let Some(placement) = self.scenario.figures.get((id.0 as usize).wrapping_sub(1)) else { return false };
            let at = placement.pose.at;
            let is_prey = |cell: Cell| {
                world.map().grid.distance(at, cell) <= SPRUNG_WITHIN
                    && world.map().obstruction(at, cell, world.open_doors()).cover() != Cover::Complete
            };
            standing().all(|(_, figure)| figure.side != reserve.side)
                || match placement.entrance {
                    Entrance::Round(round) => world.round() >= round,
                    _ => standing().any(|(foe, figure)| figure.side != reserve.side && is_prey(world.pose(foe).at)),
                }
        };
        let due: Vec<_> = world.all::<Reserve>().filter(is_due).map(|(id, reserve)| (id, reserve.clone())).collect();
        for (id, reserve) in due {
            let placement = self.scenario.figures[id.0 as usize - 1];
            // With no room at all, it tries again next round.
            let Some(at) = room_near(&self.world, placement.pose, reserve.size) else { continue };
            self.registry.revive(&mut self.world, id, &reserve.components).map_err(|cause| Refusal(cause.into()))?;
            self.world.strip::<Reserve>(id);
            self.world.put(id, Position(at));
            self.scenario.rules.figures_changed(&mut self.world);
            let how = if placement.entrance == Entrance::Ambush { "springs from hiding" } else { "joins the fight" };
            self.world.say(Tone::Grave, |world| format!("{} {how}.", world.name(id)));
        }
        Ok(())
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
    let fits =
        |at: Cell| map.check_footprint(crate::files::Name::new(""), &size.cells(Pose { at, facing }), false).is_ok();
    let walk = map.distances_to(pose.at, Walker::Sliding(Size::One));
    map.grid
        .within(pose.at, 6)
        .filter(|&at| walk.reaches(at) && is_free(at) && fits(at))
        .min_by_key(|&at| walk.from(at))
}
