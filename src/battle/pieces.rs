//! The state that every ruleset shares: figures, the clock, doors and who plays each side.

use std::sync::Arc;

use bevy_ecs::prelude::*;
use serde::{Deserialize, Serialize};

use super::{
    Flow, Id, Narrator, Outcome, RulesBuilder, Scenario, StandingOrder, Table, Tone, dice::Streams, goal::Held, refuse,
    state,
};
use crate::{
    files::Name,
    grid::{Cell, Facing, Size},
    map::WallId,
};

pub(super) fn plugin(rules: &mut RulesBuilder) {
    rules
        .state::<NextId>("next_id")
        .state::<Clock>("clock")
        .state::<Seats>("seats")
        .state::<OpenDoors>("open_doors")
        .state::<Streams>("dice_streams")
        .state::<Held>("held_ground")
        .state::<Outcome>("outcome")
        .state::<super::reserves::Reserve>("reserve")
        .state::<super::reserves::Lurking>("lurking")
        .state::<super::fog::Fog>("fog")
        .state::<super::fog::Chart>("chart")
        .state::<super::fog::Torch>("torch")
        .state::<super::templates::Templates>("templates")
        .state::<super::Verdict>("verdict")
        .state::<super::Glimpse>("glimpse")
        .state::<Figure>("figure")
        .state::<Standee>("standee")
        .state::<Position>("position")
        .state::<Facing>("facing")
        .state::<Size>("size")
        .state::<Out>("out");
}

/// The encounter being played. It never changes, so it is no part of the state.
#[derive(Resource)]
pub(crate) struct Stage(pub Arc<Scenario>);

#[derive(Component, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct NextId(pub u32);

#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Clock {
    pub round: u32,
    /// Its place among the ruleset's phases.
    pub phase: usize,
}

#[derive(Component, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct OpenDoors(pub Vec<WallId>);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct Side(pub u8);

impl Side {
    /// The side whose view the players have.
    pub const PARTY: Self = Self(0);

    pub fn index(self) -> usize {
        self.0.into()
    }
}

#[derive(Component, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) struct Figure {
    pub name: Name,
    pub side: Side,
}

#[derive(Component, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) struct Position(pub Cell);

/// The body that an encounter has a figure drawn with.
#[derive(Component, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) struct Standee(pub Name);

/// Dead or senseless: it no longer counts toward any goal.
#[derive(Component, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Out;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Player {
    Person,
    #[default]
    Computer,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Seat {
    pub player: Player,
    orders: Vec<(Name, StandingOrder)>,
}

impl Seat {
    pub fn order(&self, offer: &str) -> StandingOrder {
        self.orders
            .iter()
            .find(|(name, _)| name.as_str().eq_ignore_ascii_case(offer))
            .map(|(_, order)| *order)
            .unwrap_or_default()
    }
}

#[derive(Component, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Seats(Vec<Seat>);

impl Seats {
    pub fn get(&self, side: Side) -> Option<&Seat> {
        self.0.get(side.index())
    }
}

/// Figures take ids from 1, in the encounter's order.
pub(super) fn set_up(world: &mut World, scenario: &Scenario) {
    let player = |side: &super::SideSetup| if scenario.rules.is_free() { Player::Person } else { side.player };
    let seats = scenario.sides.iter().map(|side| Seat { player: player(side), orders: Vec::new() });
    state::spawn(world, Id::TABLE);
    world.put(
        Id::TABLE,
        (
            Clock { round: 1, phase: 0 },
            Seats(seats.collect()),
            OpenDoors(scenario.map.doors_open_at_first()),
            Streams::default(),
        ),
    );
    for figure in &scenario.figures {
        let id = world.create((
            Figure { name: figure.name, side: figure.side },
            Position(figure.pose.at),
            figure.pose.facing,
            Size::One,
        ));
        figure.standee.into_iter().for_each(|body| world.put(id, Standee(body)));
    }
}

fn seat_of(world: &mut World, side: Side) -> Flow<&mut Seat> {
    let seat = world.edit::<Seats>(Id::TABLE).and_then(|seats| seats.0.get_mut(side.index()));
    seat.map_or_else(|| refuse("There is no such side."), Ok)
}

pub(super) fn seat(world: &mut World, side: Side, player: Player) -> Flow {
    if world.stage().rules.is_free() {
        return refuse("With no rules, the computer has nothing to play by.");
    }
    seat_of(world, side)?.player = player;
    let who = if player == Player::Person { "A person" } else { "The computer" };
    world.say(Tone::Quiet, |world| format!("{who} now plays the {}.", world.side_name(side)));
    Ok(())
}

pub(super) fn order(world: &mut World, side: Side, offer: Name, order: StandingOrder) -> Flow {
    let orders = &mut seat_of(world, side)?.orders;
    orders.retain(|(name, _)| *name != offer);
    orders.push((offer, order));
    Ok(())
}
