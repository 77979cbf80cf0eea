//! Bleeding, poison and pins: what lingers from one slot to the next.

use bevy_ecs::prelude::*;

use super::{
    charms,
    checks::Check,
    content::{Effect, PoisonEffect, Score},
    damage::{Toll, roll_damage},
    health,
    protection::Cause,
    scores::combatant,
    state::{Bleeding, Chilled, Dead, Element, Hooked, Pinned, Poisoned},
};
use crate::battle::{Dice, Flow, Id, Narrator, Table, Tone};

pub const BLEED_TURNS: u8 = 5;

/// Follows a wound that got through. A second dose adds nothing.
pub fn envenom(world: &mut World, by: Id, victim: Id) {
    let poison =
        combatant(world, by).ok().and_then(|figure| figure.stats.poison.filter(|_| figure.has_effect(Effect::Envenom)));
    let can_take = combatant(world, victim).is_ok_and(|victim| !victim.is::<Poisoned>() && !victim.is::<Dead>());
    if let Some(poison) = poison.filter(|_| can_take) {
        world.put(victim, Poisoned { poison, by, ad: 0 });
        world.call(victim, "Poisoned");
        world.say(Tone::Blow, |world| format!("{} is poisoned.", world.name(victim)));
    }
}

/// At the start of a figure's slot: its own poison, and the bleeds and pins that it caused.
pub fn tick(world: &mut World, id: Id) -> Flow {
    save_against_poison(world, id)?;
    // What a vanished figure caused runs on its victim's clock.
    let is_due = |world: &World, victim: Id, by: Id| by == id || (victim == id && world.piece(by).is_none());
    let bleeds = world.all::<Bleeding>().filter(|(victim, bleed)| is_due(world, *victim, bleed.by));
    for (victim, bleed) in bleeds.map(|(victim, bleed)| (victim, *bleed)).collect::<Vec<_>>() {
        match bleed.ticks {
            _ if world.piece(victim).is_none() => continue,
            0 | 1 => world.strip::<Bleeding>(victim),
            ticks => world.put(victim, Bleeding { ticks: ticks - 1, ..bleed }),
        }
        let amount =
            roll_damage(world, id, victim, "Bleeding", Dice::one(4, 0), &Toll::on(world, victim, Cause::Blow)?)?;
        world.say(Tone::Blow, |world| format!("{} bleeds for {amount}.", world.name(victim)));
        health::wound(world, victim, amount, Some(bleed.by));
    }
    let is_over = |world: &World, victim, (by, since)| is_due(world, victim, by) && since < world.round();
    wear_off(world, "pinned", is_over, |pin: &Pinned| (pin.by, pin.since));
    wear_off(world, "chilled", is_over, |chill: &Chilled| (chill.by, chill.since));
    wear_off(world, "hooked", is_over, |hook: &Hooked| (hook.by, hook.since));
    Ok(())
}

/// `clock` gives who caused a condition, and in which round.
fn wear_off<C: Component>(
    world: &mut World,
    word: &str,
    is_over: impl Fn(&World, Id, (Id, u32)) -> bool,
    clock: fn(&C) -> (Id, u32),
) {
    for victim in
        world.all::<C>().filter(|(id, it)| is_over(world, *id, clock(it))).map(|(id, _)| id).collect::<Vec<_>>()
    {
        world.strip::<C>(victim);
        charms::refresh(world, victim);
        world.say(Tone::Quiet, |world| format!("{} is no longer {word}.", world.name(victim)));
    }
}

/// Follows Arcane damage.
pub fn chill(world: &mut World, by: Id, victim: Id, element: Option<Element>) {
    if element == Some(Element::Ice) && combatant(world, victim).is_ok_and(|figure| figure.is_conscious()) {
        world.put(victim, Chilled { by, since: world.round() });
        world.call(victim, "Chilled");
    }
}

pub fn save_against_poison(world: &mut World, id: Id) -> Flow {
    let Some(&poisoned) = world.of::<Poisoned>(id) else { return Ok(()) };
    if Check::of(world, id, "Poison save", Score::Might, poisoned.poison.save.into())?.roll(world)?.passed {
        world.strip::<Poisoned>(id);
        world.say(Tone::Plain, |world| format!("{} shakes off the poison.", world.name(id)));
        return Ok(());
    }
    match poisoned.poison.effect {
        PoisonEffect::Damage(dice) => {
            let amount = roll_damage(world, id, id, "Poison", dice, &Toll::on(world, id, Cause::Blow)?)?;
            world.say(Tone::Blow, |world| format!("Poison burns {} for {amount}.", world.name(id)));
            health::wound(world, id, amount, Some(poisoned.by));
        }
        PoisonEffect::Ad(penalty) => {
            let ad = poisoned.ad.saturating_add(penalty);
            world.put(id, Poisoned { ad, ..poisoned });
            world.say(Tone::Blow, |world| format!("Poison weakens {}: {ad:+} to attack and cast.", world.name(id)));
        }
    }
    Ok(())
}
