//! Magic that stops other magic, or harm.

use bevy_ecs::prelude::*;

use super::{
    super::{
        checks::{Check, tell},
        content::SpellEffect,
        fighter::{Fighter, fighter},
        health,
        state::State,
        statuses,
    },
    Casting,
};
use crate::battle::{Flow, Id, Narrator, Table, Tone};

pub fn is_warded(figure: &Fighter) -> bool {
    [State::Absorption, State::Countermagic, State::Shield, State::SpellResistance]
        .into_iter()
        .any(|state| figure.is(state))
}

/// What Damage Resistance lets by of harm that no weapon does: all of it, or none.
pub fn resist_damage(world: &mut World, id: Id, damage: i32) -> Flow<i32> {
    let resistance = fighter(world, id)?.power(State::DamageResistance);
    if damage <= 0
        || resistance == 0
        || Check::resisted(id, "damage against Damage Resistance", damage, resistance).passes(world)?
    {
        return Ok(damage);
    }
    tell(world, Tone::Quiet, id, format_args!("'s Damage Resistance holds"));
    Ok(0)
}

pub fn let_through(world: &mut World, casting: &Casting, id: Id) -> Flow<bool> {
    let (target, spell, strength) = (fighter(world, id)?, casting.spell, casting.strength());
    let is_on_a_thing = matches!(spell.gives(), Some(State::Bladesharp | State::Speedart | State::TrueWeapon))
        || spell.has(SpellEffect::Repair)
        || spell.has(SpellEffect::Story);
    let is_its_rival = |status: &&super::Status| {
        status.magic.is_some_and(|it| it.spell == spell.name || Some(it.spell) == spell.clashes)
    };
    if is_on_a_thing
        || spell.has(SpellEffect::Neutralize)
        || target.vitals.statuses.iter().any(|it| is_its_rival(&it) && !spell.is_hostile)
    {
        return Ok(true);
    }
    if world.side(casting.caster) != target.side && strength <= 2 * target.power(State::Absorption) {
        tell(world, Tone::Plain, id, format_args!("absorbs the spell, and gains {strength} MP"));
        return health::drain(world, id, -strength).map(|()| false);
    }
    let (shield, counter, resistance) =
        (2 * target.power(State::Shield), target.power(State::Countermagic), target.power(State::SpellResistance));
    let is_blocked = strength <= shield + counter + i32::from(shield == 0 && counter > 0);
    if counter > 0 && strength >= shield + counter - 1 {
        statuses::clear(world, id, State::Countermagic);
    }
    let is_resisted = !is_blocked
        && resistance > 0
        && !Check::resisted(casting.caster, "the spell against Spell Resistance", strength, resistance)
            .passes(world)?;
    if is_blocked || is_resisted {
        let ward = if is_resisted {
            "Spell Resistance"
        } else if shield > 0 {
            "Shield"
        } else {
            "Countermagic"
        };
        tell(world, Tone::Plain, id, format_args!("'s {ward} stops the spell"));
        world.call(id, "Warded");
    }
    Ok(!is_blocked && !is_resisted)
}
