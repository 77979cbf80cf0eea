//! Curses on persons: prepared before the fight, invoked in it, resisted and broken.

use bevy_ecs::prelude::*;

use super::{
    character::Affliction,
    content::{Content, Effect, tier},
    matrix::Check,
    scores::{Fighter, change, fighter, fighters},
    skills,
    state::{Cursed, Dead, PreparedCurse, Today},
};
use crate::battle::{
    Asking, Event, Flow, Foresight, Id, Missile, Narrator, Prompt, Proposing, Refusal, Reply, Side, Table, Tone, refuse,
};

/// The level of the curse that falls on a caster who fails.
const BACKLASH: u8 = 4;

/// Each caster that the encounter has not given its victims picks them, once it has seen any.
/// The computer picks the sturdiest.
pub fn prepare(world: &mut World) -> Flow {
    let persons = |caster: &Fighter| caster.content.tables.curse(caster.level(Effect::Curse)).map(|row| row.persons);
    let unprepared = fighters(world).filter(|caster| caster.is_up() && !caster.is::<PreparedCurse>());
    let casters: Vec<_> = unprepared.filter_map(|caster| Some((caster.id, caster.side(), persons(&caster)?))).collect();
    for (id, side, persons) in casters {
        let mut foes: Vec<_> =
            fighters(world).filter(|foe| foe.is_up() && foe.side() != side).map(|foe| (-foe.hp(), foe.id)).collect();
        foes.retain(|&(_, foe)| side != Side::PARTY || !world.is_secret(foe));
        if foes.is_empty() {
            continue;
        }
        foes.sort_unstable();
        let mut victims = Vec::new();
        while victims.len() < persons.into() && !foes.is_empty() {
            let pick = world.choose(side, "curse victim", foes.len(), 0, |world| {
                let text = format!(
                    "Whom has {} prepared a curse against? It does nothing unless it is spoken.",
                    world.name(id)
                );
                Prompt::of(text, foes.iter().map(|&(_, foe)| Reply::naming(world, foe))).put_to(id)
            })?;
            victims.push(foes.remove(pick).1);
        }
        world.put(id, PreparedCurse(victims));
    }
    Ok(())
}

pub fn victims(world: &World, caster: &Fighter) -> Result<Vec<Id>, Refusal> {
    let prepared =
        caster.get::<PreparedCurse>().filter(|_| caster.content.tables.curse(caster.level(Effect::Curse)).is_some());
    let Some(PreparedCurse(victims)) = prepared else { return refuse("It has no curse prepared.") };
    let living: Vec<Id> =
        victims.iter().copied().filter(|&id| fighter(world, id).is_ok_and(|victim| !victim.is::<Dead>())).collect();
    if living.is_empty() {
        refuse("Whoever it prepared its curse against is dead, or is not here.")
    } else {
        Ok(living)
    }
}

/// The best prayer against the curser's level, for one who is in the curser's tier or above.
fn contest(by: &Fighter, level: u8, effect: Effect) -> Option<Check> {
    let prayer = by.best_prayer().filter(|&prayer| tier(by.sheet.level(prayer)) >= tier(level))?;
    Some(Check::plain(by.id, by.content.with(effect)?.as_str(), by.skill(prayer), level.into(), "The curser's level"))
}

pub fn invoke(world: &mut World, id: Id) -> Flow {
    let caster = fighter(world, id)?;
    let (victims, level) = (victims(world, &caster)?, caster.level(Effect::Curse));
    let Some(row) = caster.content.tables.curse(level) else { return Ok(()) };
    let check = Check::plain(
        id,
        "Curse",
        caster.striving(caster.skill_for(Effect::Curse)),
        row.difficulty.into(),
        "Difficulty",
    );
    world.foresee(|world, forecast| {
        let names: Vec<_> = victims.iter().map(|&id| world.name(id)).collect();
        forecast.effect = format!("{}: -{} to damage, and to every skill but weapons.", names.join(", "), row.penalty);
        forecast.area = victims.iter().flat_map(|&id| world.size(id).cells(world.pose(id))).collect();
        let contests = victims.iter().filter_map(|&id| contest(&fighter(world, id).ok()?, level, Effect::ResistCurse));
        forecast
            .notes
            .extend(contests.map(|check| format!("{} resists on {}", world.name(check.by), check.target(world))));
        forecast.warnings.push("If it fails, the caster is cursed.".into());
    });
    world.strip::<PreparedCurse>(id);
    if !check.attempt(world)? {
        backlash(world, id);
        return Ok(());
    }
    world.say(Tone::Plain, |world| format!("{} speaks the curse.", world.name(id)));
    skills::earn_check_for(world, id, Effect::Curse);
    for victim in victims {
        world.emit(|world| Event::Struck { figure: id, at: world.pose(victim).at, missile: Some(Missile::Bolt) });
        let resistance = contest(&fighter(world, victim)?, level, Effect::ResistCurse);
        if resistance.map(|check| check.attempt(world)).transpose()? == Some(true) {
            world.say(Tone::Plain, |world| format!("{} resists it.", world.name(victim)));
        } else {
            afflict(world, victim, level, Some(id));
        }
    }
    Ok(())
}

pub fn backlash(world: &mut World, id: Id) {
    world.say(Tone::Plain, |world| format!("The curse collapses on {}.", world.name(id)));
    afflict(world, id, BACKLASH, None);
}

/// A weaker curse does not displace a stronger.
fn afflict(world: &mut World, id: Id, level: u8, by: Option<Id>) {
    let Some(row) = world.resource::<Content>().tables.curse(level) else { return };
    if world.of::<Cursed>(id).is_none_or(|old| old.curse.level <= level) {
        world.put(id, Cursed { curse: Affliction { level, days: row.days }, by });
        world.call(id, "Cursed");
        world
            .say(Tone::Grave, |world| format!("{} is cursed: -{} for {} days.", world.name(id), row.penalty, row.days));
        world.moment("cursed");
    }
}

pub fn laid_by(world: &World, caster: Id) -> Vec<Id> {
    world.all::<Cursed>().filter(|(_, cursed)| cursed.by == Some(caster)).map(|(id, _)| id).collect()
}

/// When the caster dies, or relents.
pub fn lift_all(world: &mut World, caster: Id) {
    laid_by(world, caster).into_iter().for_each(|id| lift(world, id));
}

pub fn lift(world: &mut World, id: Id) {
    world.strip::<Cursed>(id);
    world.say(Tone::Grave, |world| format!("The curse on {} is gone.", world.name(id)));
}

pub fn breaking(by: &Fighter, victim: &Fighter) -> Result<Check, Refusal> {
    let Some(cursed) = victim.get::<Cursed>() else { return refuse("It is not cursed.") };
    if by.content.with(Effect::BreakCurse).is_some_and(|name| skills::has_used_today(by, name)) {
        return refuse("It has tried to break a curse today.");
    }
    contest(by, cursed.curse.level, Effect::BreakCurse)
        .map_or_else(|| refuse("That takes a prayer of the curser's tier or higher."), Ok)
}

pub fn try_to_break(world: &mut World, id: Id, victim: Id) -> Flow {
    let by = fighter(world, id)?;
    let (check, entry) = (breaking(&by, &fighter(world, victim)?)?, by.content.with(Effect::BreakCurse));
    change(world, id, |today: &mut Today| today.used.extend(entry));
    if check.attempt(world)? {
        lift(world, victim);
    } else {
        world.say(Tone::Plain, |world| format!("The curse on {} holds.", world.name(victim)));
    }
    Ok(())
}
