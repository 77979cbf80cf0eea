//! The few spells that can be cast between fights.

use bevy_ecs::prelude::*;

use super::super::{
    content::{Mark, SpellEffect},
    magic::{casting, limits},
    scores::combatant,
    state::Respite,
};
use crate::{
    battle::{Flow, Glimpse, Id, Refusal, Table, refuse},
    files::Name,
};

pub fn permit(world: &World, id: Id, name: Name) -> Result<(), Refusal> {
    let figure = combatant(world, id)?;
    match figure.content.spells.get(name).filter(|_| figure.stats.spells.contains(&name)) {
        None => refuse("It does not know that spell."),
        Some(spell) if !spell.outside => refuse("That spell can be cast only in a fight."),
        Some(spell) if spell.does(&SpellEffect::Augur) && world.has::<Glimpse>(Id::TABLE) => {
            refuse("The party has seen what lies ahead.")
        }
        Some(spell) if spell.does(&SpellEffect::Revive) && super::respite(world) != Some(Respite::Rest) => {
            refuse("The dead can be called back only at the Rest after a fight.")
        }
        Some(_) => Ok(()),
    }
}

pub fn cast(world: &mut World, id: Id, name: Name, target: Id) -> Flow {
    let Some(spell) = combatant(world, id)?.content.spells.get(name) else { return refuse("There is no such spell.") };
    let target =
        if spell.mark() == Mark::Figure { limits::aim_at(world, id, spell, target).map(|_| target)? } else { id };
    casting::at_leisure(world, id, name, target)
}
