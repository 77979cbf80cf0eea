//! Giving a figure a status, and taking it away.

use bevy_ecs::prelude::*;

use super::{
    checks::tell,
    content::Stat,
    fighter::fighter,
    state::{State, Status, Vitals, change},
};
use crate::battle::{Figure, Id, Side, Table, Tone};

/// Where a berserker's fatigue is left.
const SPENT_FURY: i32 = -100;

/// It takes the place of any like it. Doses of poison, and palsied or treated locations, stand side by side.
pub fn give(world: &mut World, id: Id, status: Status) {
    let is_same = |other: &Status| {
        other.state == status.state
            && status.state != State::Poisoned
            && (!matches!(status.state, State::Palsy | State::Treated) || other.on == status.on)
    };
    change(world, id, |vitals: &mut Vitals| {
        vitals.statuses.retain(|other| !is_same(other));
        vitals.statuses.push(status);
    });
}

pub fn edit(world: &mut World, id: Id, state: State, edit: impl FnMut(&mut Status)) {
    change(world, id, |vitals: &mut Vitals| vitals.statuses.iter_mut().filter(|it| it.state == state).for_each(edit));
}

pub fn clear(world: &mut World, id: Id, state: State) {
    remove(world, id, |status| status.state == state);
}

/// Uses up one of a number of lost attacks, parries or Dodges.
pub fn pay(world: &mut World, id: Id, state: State) {
    edit(world, id, state, |status| status.power -= 1);
    remove(world, id, |status| status.state == state && status.power <= 0);
}

/// Whoever calls this takes stock afterward, if a status that bears on the figure's plight may have gone.
pub fn remove(world: &mut World, id: Id, is_over: impl Fn(&Status) -> bool) {
    let Some(vitals) = world.edit::<Vitals>(id) else { return };
    for status in vitals.statuses.extract_if(.., |status| is_over(status)).collect::<Vec<_>>() {
        let Ok(figure) = fighter(world, id) else { return };
        let (pow, fatigue, is_alive) = (figure.stat(Stat::Pow), figure.fatigue(), !figure.is(State::Dead));
        match status.state {
            State::Berserk => change(world, id, |vitals: &mut Vitals| vitals.tired += fatigue - SPENT_FURY),
            State::Commanded => change(world, id, |figure: &mut Figure| figure.side = Side(status.count as u8)),
            State::Absorption => {
                change(world, id, |vitals: &mut Vitals| vitals.magic_points = vitals.magic_points.min(pow))
            }
            State::Tapping => change(world, id, |vitals: &mut Vitals| match status.power {
                1.. => vitals.magic_points = vitals.magic_points.min(status.count),
                _ => vitals.tired = vitals.tired.max(status.count),
            }),
            _ => {}
        }
        if let Some(magic) = status
            .magic
            .filter(|_| is_alive && status.state != State::Speedart && !world.has::<crate::battle::Outcome>(Id::TABLE))
        {
            tell(world, Tone::Quiet, id, format_args!("is no longer under {}", magic.spell));
        }
    }
}
