//! Vigor lost and regained, being Downed, and death (§7.2, §10.3).

use bevy_ecs::prelude::*;

use super::{
    bosses,
    content::{Condition, Denial, Grade, Knack, Moment},
    doing::{Doing, Happening},
    fighter::fighter,
    state::{Dead, Downed, Memory, Pools, Vitals, change, turn_count},
    statuses, sustain, triggers,
};
use crate::battle::{Event, Flow, Id, Narrator, Out, Table, Tone};

pub const FULL_CLOCK: u8 = 3;

/// Takes the event's amount off its subject's Vigor.
pub fn wound(world: &mut World, event: Happening) -> Flow {
    let Some(target) = fighter(world, event.subject).ok().filter(|target| !target.is_dead() && event.amount > 0) else {
        return Ok(());
    };
    let (id, vigor, is_up) = (target.id, target.vigor(), target.is_up());
    let is_felling = is_up && event.amount >= vigor && !target.can(Knack::Unfeeling);
    let is_undying = is_felling && target.can(Knack::Undying);
    drop(target);
    if !is_up {
        world.hurt(id, event.other, event.amount);
        change(world, id, |downed: &mut Downed| downed.is_stable = false);
        return tick_clock(world, id, event.other);
    }
    let is_spared =
        is_undying || (is_felling && triggers::tell(world, Happening { moment: Moment::Drops, ..event })?.is_cancelled);
    let lost = if is_felling { vigor - i32::from(is_spared) } else { event.amount };
    change(world, id, |vitals: &mut Vitals| vitals.wounds += lost);
    world.hurt(id, event.other, if is_spared { lost } else { event.amount });
    if is_felling && !is_spared {
        return fell(world, event, FULL_CLOCK);
    }
    bosses::take_stock(world, id)?;
    triggers::tell(world, Happening { moment: Moment::Hurt, ..event }).map(drop)
}

/// A hero is Downed, and anything else dies. The event's other party did it.
pub fn fell(world: &mut World, event: Happening, clock: u8) -> Flow {
    let Some(target) = fighter(world, event.subject).ok().filter(|target| target.is_up()) else { return Ok(()) };
    let (id, is_hero, full) = (target.id, target.profile.grade == Grade::Hero, target.full_vigor());
    drop(target);
    change(world, id, |vitals: &mut Vitals| vitals.wounds = full);
    if is_hero {
        world.put(id, (Out, Downed { clock, is_stable: false }));
        world.say(Tone::Grave, |world| format!("{} is Downed. The Death Clock is at {clock}.", world.name(id)));
        world.moment("downed");
        sustain::end(world, id)?;
        statuses::lose_grip(world, id)?;
        statuses::remove(world, id, |status| status.is_boon())?;
        statuses::lay_plain(world, id, Condition::Prone);
    } else {
        die(world, event)?;
    }
    let Some(killer) = event.other.filter(|&killer| killer != id) else { return Ok(()) };
    change(world, killer, |memory: &mut Memory| memory.has_killed = true);
    triggers::tell(world, Happening { moment: Moment::Kills, subject: killer, other: Some(id), ..event }).map(drop)
}

pub fn die(world: &mut World, event: Happening) -> Flow {
    let id = event.subject;
    if world.has::<Dead>(id) || world.piece(id).is_none() {
        return Ok(());
    }
    let word = fighter(world, id).map_or("dies", |it| match it.get::<Pools>() {
        Some(pools) if pools.is_undone => "comes apart, its key limb gone",
        _ if it.is_mob() => "is broken",
        _ => "dies",
    });
    world.say(Tone::Grave, |world| format!("{} {word}.", world.name(id)));
    depart(world, id, Dead { turn: turn_count(world), killer: event.other, has_fled: false })?;
    triggers::tell(world, Happening { moment: Moment::Dies, ..event }).map(drop)
}

/// It leaves the fight alive.
pub fn flee(world: &mut World, id: Id, how: &str) -> Flow {
    if !world.has::<Out>(id) {
        world.say(Tone::Grave, |world| format!("{} {how}.", world.name(id)));
        depart(world, id, Dead { turn: turn_count(world), killer: None, has_fled: true })?;
    }
    Ok(())
}

fn depart(world: &mut World, id: Id, dead: Dead) -> Flow {
    world.put(id, (Out, dead));
    world.strip::<Downed>(id);
    bosses::fall(world, id);
    sustain::end(world, id)?;
    statuses::lose_grip(world, id)?;
    super::zones::end_auras(world, id);
    super::summons::orphan(world, id)?;
    statuses::remove(world, id, |_| true)
}

pub fn tick_clock(world: &mut World, id: Id, by: Option<Id>) -> Flow {
    let Some(downed) = world.edit::<Downed>(id).filter(|downed| !downed.is_stable) else { return Ok(()) };
    downed.clock = downed.clock.saturating_sub(1);
    match downed.clock {
        0 => die(world, Happening::new(Moment::Dies, id, by)),
        clock => {
            world.say(Tone::Grave, |world| format!("{}'s Death Clock is at {clock}.", world.name(id)));
            Ok(())
        }
    }
}

pub fn stabilize(world: &mut World, id: Id) {
    if let Some(downed) = world.edit::<Downed>(id).filter(|downed| !downed.is_stable) {
        downed.is_stable = true;
        world.say(Tone::Plain, |world| format!("{} is stable.", world.name(id)));
    }
}

pub fn heal(world: &mut World, doing: &mut Doing, id: Id, amount: i32) -> Flow {
    let Some(target) = fighter(world, id).ok().filter(|target| !target.is_dead() && amount > 0) else { return Ok(()) };
    if let Some(why) = target.bar(Denial::Healing, Default::default()) {
        drop(target);
        world.say(Tone::Plain, |world| format!("{why}: {} regains nothing.", world.name(id)));
        return Ok(());
    }
    drop(target);
    restore(world, id, amount);
    doing.aid(id);
    triggers::tell(world, doing.happening(Moment::Healed, id, None)).map(drop)
}

/// Brings it up, even from death.
pub fn restore(world: &mut World, id: Id, amount: i32) {
    let Ok(target) = fighter(world, id) else { return };
    let (was_up, missing) = (target.is_up(), target.full_vigor() - target.vigor());
    let gained = amount.min(missing);
    drop(target);
    change(world, id, |vitals: &mut Vitals| vitals.wounds = missing - gained);
    if gained > 0 {
        world.emit(|_| Event::Healed { figure: id, amount: gained });
        world.say(Tone::Plain, |world| {
            format!("{} {} {gained} Vigor.", world.name(id), if was_up { "regains" } else { "is up again with" })
        });
    }
    if !was_up && gained > 0 {
        world.strip::<(Out, Downed, Dead)>(id);
        statuses::lay_plain(world, id, Condition::Prone);
    }
}

/// To a percentage of its Vigor.
pub fn raise(world: &mut World, doing: &mut Doing, id: Id, percent: u8) -> Flow {
    let Ok(target) = fighter(world, id) else { return Ok(()) };
    let (amount, is_dead) =
        ((target.full_vigor() * i32::from(percent) / 100).max(1) - target.vigor(), target.is_dead());
    drop(target);
    if is_dead {
        restore(world, id, amount);
        doing.aid(id);
    }
    heal(world, doing, id, if is_dead { 0 } else { amount })
}
