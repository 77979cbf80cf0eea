//! Spirit combat: magic points against magic points, until one side has none.

use bevy_ecs::prelude::*;

use super::super::{
    checks::{Check, earn_pow_check, tell, throw},
    content::Rule,
    fighter::{Fighter, fighter},
    health, movement,
    permit::{Verdict, need},
    state::*,
    statuses,
};
use crate::battle::{Dice, Event, Flow, Id, Narrator, Table, Tone};

/// One who is so far ahead can ignore the other, or leave it.
const OVERWHELMING: i32 = 10;

/// Whom a spirit is in combat with, if it cannot break off.
pub fn locked_with(spirit: &Fighter) -> Option<Id> {
    let victim = fighter(spirit.world, spirit.status(State::Haunting)?.other?).ok()?;
    let is_over = victim.is_out
        || victim.side == spirit.side
        || spirit.vitals.magic_points >= victim.vitals.magic_points + OVERWHELMING;
    (!is_over).then_some(victim.id)
}

pub fn is_beset(figure: &Fighter) -> bool {
    let haunts = |vitals: &Vitals| {
        vitals.magic_points + OVERWHELMING > figure.vitals.magic_points
            && vitals.statuses.iter().any(|it| it.state == State::Haunting && it.other == Some(figure.id))
    };
    let spirit = figure.status(State::Haunted).and_then(|status| status.other);
    spirit.and_then(|spirit| figure.world.of::<Vitals>(spirit)).is_some_and(haunts)
}

pub fn may_haunt(spirit: &Fighter, victim: &Fighter) -> Verdict {
    need(victim.side != spirit.side, "That is a friend.")?;
    need(!victim.is(State::Dead) && victim.vitals.magic_points > 0, "It has no magic points left.")?;
    need(spirit.is(State::Visible) || victim.is_spirit(), "It must first spend a round becoming visible.")
}

pub fn manifest(world: &mut World, id: Id) {
    statuses::give(world, id, Status::new(State::Visible));
    tell(world, Tone::Grave, id, format_args!("shimmers into sight"));
}

pub fn contend(world: &mut World, id: Id, victim: Id) -> Flow {
    let (spirit, target) = (fighter(world, id)?, fighter(world, victim)?);
    let (ours, theirs, at) = (spirit.vitals.magic_points, target.vitals.magic_points, target.pose.at);
    let attack = Check::contest(&spirit, "spirit combat", (ours, theirs), victim);
    let answer = Check::contest(&target, "spirit combat", (theirs, ours), id);
    movement::face(world, id, at);
    world.emit(|_| Event::Struck { figure: id, at, missile: None });
    world.moment("spirit");
    for (one, state, other) in [(id, State::Haunting, victim), (victim, State::Haunted, id)] {
        statuses::give(world, one, Status { other: Some(other), ..Status::new(state).until(world.round() + 1) });
    }
    let wins = [attack.decide(world)?.grade.succeeds(), answer.passes(world)?];
    if wins[1] {
        earn_pow_check(world, victim, theirs, ours);
    } else if !wins[0] {
        tell(world, Tone::Plain, id, format_args!("struggles with {}, and neither gives way", world.name(victim)));
    }
    for (_, (winner, loser)) in wins.into_iter().zip([(id, victim), (victim, id)]).filter(|(wins, _)| *wins) {
        let loss = throw(world, winner, Dice::of(1, 3), "magic points lost")?;
        tell(world, Tone::Blow, loser, format_args!("loses {loss} MP to {}", world.name(winner)));
        world.call(loser, &format!("-{loss} MP"));
        health::drain(world, loser, loss)?;
    }
    let (spirit, target) = (fighter(world, id)?, fighter(world, victim)?);
    if target.vitals.magic_points == 0 && !target.is_spirit() && !spirit.is_out && spirit.allows(Rule::Possession) {
        statuses::give(world, victim, Status::new(State::Possessed));
        tell(
            world,
            Tone::Ruling,
            victim,
            format_args!("lies open to possession, and the game master says what comes of it"),
        );
    }
    super::test_concentration(world, victim)
}
