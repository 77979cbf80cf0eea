//! First Aid and the Heal prayer.

use bevy_ecs::prelude::*;

use super::{
    content::Effect,
    health,
    matrix::{Check, d6},
    scores::{Fighter, change, fighter, fighters},
    skills,
    state::{Bandaged, Dead, Tended, Today},
};
use crate::battle::{Flow, Foresight, Id, Narrator, Refusal, Table, Tone, refuse};

/// Up to this many are healed one by one, by the laying on of hands.
const BY_HAND: usize = 3;

fn is_patient(healer: &Fighter, patient: &Fighter) -> Result<(), Refusal> {
    match () {
        () if patient.side() != healer.side() => refuse("That is a foe."),
        () if patient.is::<Dead>() => refuse("Nothing heals the dead."),
        () if patient.wounds.lost + patient.wounds.deferred == 0 => refuse("It is unhurt."),
        () => Ok(()),
    }
}

pub fn may_aid(healer: &Fighter, patient: &Fighter) -> Result<(), Refusal> {
    is_patient(healer, patient)?;
    match () {
        () if !healer.content.allows(Effect::FirstAid) => refuse("It cannot give First Aid."),
        () if patient.is::<Bandaged>() => refuse("First Aid helps once a fight."),
        () if patient.wounds.fresh <= 0 => refuse("First Aid helps only with this fight's wounds."),
        () if patient.get::<Tended>().is_some_and(|tended| tended.0.contains(&healer.id)) => {
            refuse("This healer has tried already.")
        }
        () => Ok(()),
    }
}

pub fn first_aid(world: &mut World, id: Id, patient: Id, is_in_a_fight: bool) -> Flow {
    let (healer, most) = (fighter(world, id)?, fighter(world, patient)?.wounds.fresh);
    let (difficulty, why) = if is_in_a_fight { (3, "In a fight") } else { (1, "At leisure") };
    let check = Check::plain(id, "First Aid", healer.striving(healer.skill_for(Effect::FirstAid)), difficulty, why);
    world.foresee(|_, forecast| forecast.effect = format!("Restores 1 to {} HP, once a fight.", most.min(6)));
    if !is_in_a_fight {
        change(world, patient, |tended: &mut Tended| tended.0.push(id));
    }
    if !check.attempt(world)? {
        world.say(Tone::Plain, |world| format!("{}'s First Aid does {} no good.", world.name(id), world.name(patient)));
        return Ok(());
    }
    let amount = d6(world, id, "First Aid", |_| ("Hit points restored", true))?.min(most);
    world.put(patient, Bandaged);
    mend(world, id, patient, amount, Effect::FirstAid)
}

fn mend(world: &mut World, healer: Id, patient: Id, amount: i32, means: Effect) -> Flow {
    let healed = health::restore(world, patient, amount)?;
    let how = if means == Effect::Heal { "Heal" } else { "First Aid" };
    world.say(Tone::Plain, |world| {
        format!("{} restores {healed} HP to {} ({how}).", world.name(healer), world.name(patient))
    });
    skills::earn_check_for(world, healer, means);
    health::take_stock(world, patient)
}

/// One who is named, or else the worst hurt, as many as its scope allows.
pub fn flock(world: &World, healer: &Fighter, named: Option<Id>) -> Result<Vec<Id>, Refusal> {
    let Some(tier) = healer.content.tables.tier(healer.level(Effect::Heal)) else {
        return refuse("It does not know that prayer.");
    };
    if healer.content.with(Effect::Heal).is_some_and(|name| skills::has_used_today(healer, name)) {
        return refuse("A healer prays for one group a day.");
    }
    let may_heal = |patient: &Fighter| {
        is_patient(healer, patient)?;
        match () {
            () if tier.heal.0 <= 1 && patient.id != healer.id => {
                refuse("Below level 4, Heal works only on the healer.")
            }
            () if patient.get::<Today>().is_some_and(|today| today.was_prayed_over) => {
                refuse("It has been prayed over today.")
            }
            () => Ok(()),
        }
    };
    if let Some(id) = named {
        return may_heal(&fighter(world, id)?).map(|()| vec![id]);
    }
    let mut hurt: Vec<_> =
        fighters(world).filter(|patient| may_heal(patient).is_ok()).map(|patient| (patient.hp(), patient.id)).collect();
    hurt.sort_unstable();
    let mut flock: Vec<Id> = hurt.into_iter().take(tier.heal.0.into()).map(|(_, id)| id).collect();
    flock.sort_unstable();
    if flock.is_empty() { refuse("Nobody is hurt whom it can pray over today.") } else { Ok(flock) }
}

pub fn heal(world: &mut World, id: Id, named: Option<Id>) -> Flow {
    let healer = fighter(world, id)?;
    let (flock, level, entry) =
        (flock(world, &healer, named)?, i32::from(healer.level(Effect::Heal)), healer.content.with(Effect::Heal));
    // It prays at the lowest tier that covers the group. The first covers only the healer.
    let tiers = healer.content.tables.tiers.iter().skip((flock != [id]).into());
    let difficulty =
        tiers.map(|tier| tier.heal).find(|(scope, _)| usize::from(*scope) >= flock.len()).map_or(10, |row| row.1);
    let check = Check::plain(id, "Heal", healer.skill_for(Effect::Heal), difficulty.into(), "Size of the group");
    world.foresee(|world, forecast| {
        let names: Vec<_> = flock.iter().map(|&id| world.name(id)).collect();
        forecast.effect = format!("{} to {} HP for {}. Once a day.", level + 1, level + 6, names.join(", "));
    });
    change(world, id, |today: &mut Today| today.used.extend(entry));
    let groups: Vec<&[Id]> = flock.chunks(if flock.len() <= BY_HAND { 1 } else { flock.len() }).collect();
    let mut heard = Vec::new();
    for group in groups {
        group.iter().for_each(|&patient| change(world, patient, |today: &mut Today| today.was_prayed_over = true));
        let is_heard = check.attempt(world)?;
        world.say(Tone::Plain, |world| {
            let whom = if let [one] = group { world.name(*one) } else { "the wounded" };
            format!("{}'s prayer for {whom} {}.", world.name(id), if is_heard { "is heard" } else { "goes unanswered" })
        });
        heard.extend(is_heard.then_some(group));
    }
    for group in heard {
        let amount = d6(world, id, "Heal", |_| ("Added to the healer's level", true))? + level;
        group.iter().try_for_each(|&patient| mend(world, id, patient, amount, Effect::Heal))?;
    }
    Ok(())
}
