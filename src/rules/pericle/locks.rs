//! Picking a lock, with or without the optional rule (Pericle, "Lockpicking").

use bevy_ecs::prelude::*;

use super::{
    charms,
    checks::{Check, Rolled},
    content::{Effect, Feat, Score},
    scores::{Combatant, combatant},
    state::{Lockpicks, Stats},
};
use crate::battle::{Flow, Foresight, Id, Narrator, Refusal, Table, Tone, refuse};

pub fn may_pick(figure: &Combatant) -> Result<(), Refusal> {
    match figure.world.has::<Lockpicks>(Id::TABLE) && !figure.has_effect(Effect::PicksLocks) {
        true => refuse("That door is locked, and it has no lockpick."),
        false => Ok(()),
    }
}

/// True if the lock gives.
pub fn pick(world: &mut World, id: Id) -> Flow<bool> {
    may_pick(&combatant(world, id)?)?;
    let check = Check::of_feat(world, id, "Lockpicking", Score::Scoundrel, 0, Some(Feat::Locks))?;
    check.foresee(world);
    let rolled = check.roll(world)?;
    world.verdict(rolled.passed)?;
    world.say(Tone::Plain, |world| {
        format!("{} {} the lock.", world.name(id), if rolled.passed { "picks" } else { "cannot pick" })
    });
    wear_pick(world, id, &rolled);
    Ok(rolled.passed)
}

/// The failure face breaks it.
pub fn wear_pick(world: &mut World, id: Id, rolled: &Rolled) {
    let Ok(figure) = combatant(world, id) else { return };
    let is_pick =
        |&name: &_| figure.content.sundries.get(name).is_some_and(|it| it.effects.contains(&Effect::PicksLocks));
    let broken = figure
        .stats
        .sundries
        .iter()
        .position(is_pick)
        .filter(|_| rolled.is_fumble && world.has::<Lockpicks>(Id::TABLE));
    if let Some((stats, index)) = world.edit::<Stats>(id).zip(broken) {
        stats.sundries.remove(index);
        charms::refresh(world, id);
        world.say(Tone::Blow, |world| format!("{}'s lockpick snaps.", world.name(id)));
    }
}
