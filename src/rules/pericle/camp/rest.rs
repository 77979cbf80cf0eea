//! Rest and Recovery, and what becomes of the fallen (Pericle, "At the End of Combat" and "Death & Unconsciousness").

use bevy_ecs::prelude::*;

use super::{
    super::{
        career,
        checks::{self, Check},
        content::{Content, Effect, Score},
        health,
        magic::lasting,
        scores::{combatant, effects},
        state::*,
    },
    change, conscious, living,
};
use crate::battle::{Flow, Id, Narrator, Roller, Table, Tone};

pub fn arrive(world: &mut World) -> Flow {
    revive_sagas(world);
    match super::respite(world) {
        Some(Respite::Rest) => rest(world)?,
        Some(Respite::Recovery { nights }) => recover(world, nights.into())?,
        Some(Respite::ExtendedRecovery) => recover(world, u16::MAX.into())?,
        Some(Respite::Road) | None => {}
    }
    for id in living(world) {
        change(world, id, |hero, _| (hero.old_wounds, hero.spent_ammunition) = (hero.wounds, 0));
    }
    Ok(())
}

/// Whoever has not been brought round by now dies.
pub fn depart(world: &mut World) {
    revive_sagas(world);
    for id in career::heroes(world) {
        world.edit::<Career>(id).into_iter().for_each(|career| career.hero.corpses.clear());
    }
    for id in world.all::<Unconscious>().map(|(id, _)| id).collect::<Vec<_>>() {
        world.say(Tone::Grave, |world| format!("{} could not be brought round.", world.name(id)));
        health::lose(world, id);
    }
}

fn revive_sagas(world: &mut World) {
    for id in living(world)
        .into_iter()
        .filter(|&id| world.has::<Unconscious>(id) && world.has::<Saga>(id))
        .collect::<Vec<_>>()
    {
        health::revive(world, id, 1 - combatant(world, id).map_or(0, |figure| figure.hp()));
    }
}

/// Heroes and their animals.
fn company(world: &World) -> Vec<Id> {
    world
        .figures()
        .filter(|&id| {
            world.side(id) == HEROES && !world.has::<Dead>(id) && combatant(world, id).is_ok_and(|it| !it.is_zombie())
        })
        .collect()
}

fn shed_exhaustion(world: &mut World, id: Id, most: i32) -> i32 {
    let Some(harm) = world.edit::<Harm>(id) else { return 0 };
    let shed = most.min(harm.exhaustion.into());
    harm.exhaustion -= shed as u16;
    health::reconsider(world, id);
    shed
}

fn mend(world: &mut World, id: Id, most: i32) -> i32 {
    let healed = most.min(world.of::<Harm>(id).map_or(0, |harm| harm.wounds.into())).max(0);
    health::heal(world, id, healed);
    healed
}

fn report(world: &mut World, id: Id, healed: i32, shed: i32) {
    let parts =
        [(healed > 0).then(|| format!("heals {healed}")), (shed > 0).then(|| format!("sheds {shed} Exhaustion"))];
    let parts: Vec<_> = parts.into_iter().flatten().collect();
    if !parts.is_empty() {
        world.say(Tone::Plain, |world| format!("{} {}.", world.name(id), parts.join(" and ")));
    }
}

fn rest(world: &mut World) -> Flow {
    world.say(Tone::Plain, |_| "The party Rests.".into());
    let skill = |id| combatant(world, id).map_or(0, |it| effects!(it, Effect::Heals(by) => i32::from(by)).sum());
    let tending = conscious(world).into_iter().map(skill).max().unwrap_or(0);
    for id in company(world) {
        let figure = combatant(world, id)?;
        let old = figure.get::<Career>().map_or(0, |career| career.hero.old_wounds);
        let fresh = figure.get::<Harm>().map_or(0, |harm| harm.wounds.saturating_sub(old));
        let calm =
            1 + effects!(figure, Effect::Meditates(more) if figure.is_conscious() => i32::from(more)).sum::<i32>();
        let (healed, shed) = (mend(world, id, tending.min(fresh.into())), shed_exhaustion(world, id, calm));
        report(world, id, healed, shed);
        reclaim(world, id)?;
    }
    Ok(())
}

/// Each arrow is whole on a success icon.
fn reclaim(world: &mut World, id: Id) -> Flow {
    let Some(&Quiver { left, spent: spent @ 1.. }) = world.of(id) else { return Ok(()) };
    let mut whole = 0;
    for _ in 0..spent {
        whole += u16::from(checks::shows_an_icon(world, Roller::Figure(id), "Is the arrow whole?")?);
    }
    world.put(id, Quiver { left: left.saturating_add(whole), spent: 0 });
    world.say(Tone::Plain, |world| format!("{} gets back {whole} of {spent} shots.", world.name(id)));
    Ok(())
}

fn recover(world: &mut World, nights: i32) -> Flow {
    world.say(Tone::Plain, |_| "The party Recovers, and the shop is open.".into());
    for id in company(world) {
        let nightly = 1 + effects!(combatant(world, id)?, Effect::Mends(more) => i32::from(more)).sum::<i32>();
        let (healed, shed) = (mend(world, id, nights.saturating_mul(nightly)), shed_exhaustion(world, id, i32::MAX));
        report(world, id, healed, shed);
        reclaim(world, id)?;
        lasting::end_potions(world, id);
        let order = world.of::<Career>(id).and_then(|career| career.hero.ordered);
        change(world, id, |hero, content| {
            (hero.had_today, hero.sundered) = (Vec::new(), 0);
            if let Some(suit) = order.filter(|&suit| hero.gain(content, suit).is_ok()) {
                (hero.tailored, hero.ordered) = (Some(suit), None);
                hero.equip_if_free(content, suit);
            }
        });
        order
            .into_iter()
            .for_each(|suit| world.say(Tone::Plain, |world| format!("{}'s tailored {suit} is ready.", world.name(id))));
    }
    conscious(world).into_iter().try_for_each(|id| ply_crafts(world, id))
}

/// Alchemy, Herbalism and Bardic Arts.
fn ply_crafts(world: &mut World, id: Id) -> Flow {
    let is_inspired = world.of::<Career>(id).is_some_and(|career| career.hero.inspired);
    let is_craft =
        |effect: &Effect| matches!(effect, Effect::Brews(_)) || (*effect == Effect::Inspired && !is_inspired);
    for (craft, effect) in combatant(world, id)?.effects().filter(|(_, effect)| is_craft(effect)).collect::<Vec<_>>() {
        if !Check::of(world, id, craft, Score::Knowledge, 0)?.roll(world)?.passed {
            world.say(Tone::Plain, |world| format!("{}'s {craft} comes to nothing.", world.name(id)));
            continue;
        }
        let mut gained = "Inspiration";
        change(world, id, |hero, content: &Content| match effect {
            Effect::Brews(potion) => {
                gained = hero.gain(content, potion).map_or("nothing, for want of room", |()| potion.as_str())
            }
            _ => hero.inspired = true,
        });
        world.say(Tone::Plain, |world| format!("{}'s {craft} gives: {gained}.", world.name(id)));
    }
    Ok(())
}
