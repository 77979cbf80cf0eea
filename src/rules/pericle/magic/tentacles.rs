//! The Tentacles of Gaia, which grapple whoever is among them and crush whom they hold.

use bevy_ecs::prelude::*;

use super::{
    super::{
        checks::{Check, Contender, Guard, Opposed},
        content::{Class, Hazard, Weapon},
        crits::{self, Crit},
        damage::{Toll, roll_crit, roll_damage},
        grapple::{self, Part},
        health,
        protection::Cause,
        scores::combatant,
        state::*,
        travel,
    },
    fields, lasting,
};
use crate::{
    battle::{Dice, Flow, Id, Narrator, Out, Roller, Sum, Table, Tone},
    files::Name,
};

const NAME: &str = "The tentacles";

/// Their side of a Grapple check. The caster rolls for them.
pub fn contender(world: &World, field: Id) -> Option<Contender> {
    let Hazard::Tentacles { grapple, .. } = world.of::<Field>(field)?.hazard else { return None };
    Some(Contender { id: world.of::<Ongoing>(field)?.caster, name: NAME, score: grapple.into(), fortune: true })
}

pub fn writhe(world: &mut World, id: Id) -> Flow {
    let (Some(field), Some(aggressor)) = (world.of::<Field>(id), contender(world, id)) else { return Ok(()) };
    let Hazard::Tentacles { ad, damage, .. } = field.hazard else { return Ok(()) };
    for victim in fields::victims(world, field, aggressor.id) {
        match world.of::<Entangled>(victim) {
            _ if world.piece(id).is_none() || world.piece(victim).is_none() || world.has::<Out>(victim) => {}
            Some(Entangled(by)) if *by == id => crush(world, aggressor.id, victim, ad, damage)?,
            Some(_) => {}
            None => seize(world, id, aggressor, victim)?,
        }
    }
    Ok(())
}

fn seize(world: &mut World, field: Id, aggressor: Contender, victim: Id) -> Flow {
    if combatant(world, victim)?.stats.is_image {
        health::vanish(world, victim);
        return Ok(());
    }
    let defender = grapple::contender(world, victim, Part::Avoiding)?;
    let defenses = world.has::<Defending>(victim).then_some((victim, "Defending")).into_iter().collect();
    let is_held =
        Opposed { what: "Grapple check", aggressor, defender, heroes_roll_ties: true, defenses }.roll(world)?.passed;
    world.say(Tone::Blow, |world| {
        format!("{NAME} {} {}.", if is_held { "drag down" } else { "fail to catch" }, world.name(victim))
    });
    if is_held {
        travel::knock_prone(world, victim);
        world.put(victim, Entangled(field));
    }
    Ok(())
}

fn crush(world: &mut World, caster: Id, victim: Id, ad: i8, dice: Dice) -> Flow {
    let defenses = world.has::<Defending>(victim).then_some((victim, "Defending")).into_iter().collect();
    let check = Check::new(Roller::Figure(caster), "Tentacles' attack", Sum::of(ad, NAME, "Spells"));
    let rolled = Check { target: Some(victim), defenses, crits_hurt: true, ..check }.roll(world)?;
    if !rolled.passed {
        world.say(Tone::Plain, |world| format!("{NAME} hold {}, but do no harm.", world.name(victim)));
        return Ok(());
    }
    let limb = Weapon::plain(Name::new(NAME), dice, Class::Other);
    let crit = if rolled.is_crit { roll_crit(world, caster, victim, &limb)? } else { Crit::default() };
    let protection = combatant(world, victim)?.protection().plus(rolled.count(Guard::Torch), "Torch", "Defense Die");
    let mut toll = Toll { protection, ..Toll::on(world, victim, Cause::Spell)? };
    toll.doublings.extend(crit.doubles.then_some(Toll::TWO_STARS));
    let amount = if crit.spares { 0 } else { roll_damage(world, caster, victim, "Crushing", dice, &toll)? };
    world.say(Tone::Blow, |world| format!("{NAME} crush {} for {amount}.", world.name(victim)));
    lasting::disturb(world, victim);
    health::wound(world, victim, amount, Some(caster));
    if crit.has_effect { crits::inflict(world, caster, victim, &limb) } else { Ok(()) }
}
