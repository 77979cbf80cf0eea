//! The few spells that can be cast between fights.

use bevy_ecs::prelude::*;

use super::super::{
    career,
    content::{Limit, Mark, SpellEffect},
    disciplines::minions,
    magic::{casting, limits, repertoire},
    scores::combatant,
    state::{Bond, Career, Dead, Minion, Prone, Respite},
};
use crate::{
    battle::{Flow, Glimpse, Id, Out, Refusal, Table, refuse},
    files::Name,
};

pub fn permit(world: &World, id: Id, name: Name) -> Result<(), Refusal> {
    let figure = combatant(world, id)?;
    match repertoire::spells(&figure).find(|spell| spell.name == name) {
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

/// Whether it can make a zombie of a foe that fell in the last fight.
pub fn may_raise(world: &World, id: Id, name: Name, corpse: Name) -> Result<(), Refusal> {
    permit(world, id, name)?;
    let content = combatant(world, id)?.content;
    let is_at_hand = world.of::<Career>(id).is_some_and(|career| career.hero.corpses.contains(&corpse));
    let spell = content.spells.get(name).filter(|spell| spell.raises().is_some());
    let Some((spell, creature)) = spell.zip(content.creatures.get(corpse)).filter(|_| is_at_hand) else {
        return refuse("There is no such body to raise.");
    };
    match spell.only.iter().find(|it| matches!(**it, Limit::MightUnder(most) if creature.mt.unwrap_or(0) >= most)) {
        Some(Limit::MightUnder(most)) => refuse(format!("It works only below Might {most}.")),
        _ if minions::of(world, id, Bond::Undeath).is_some() => refuse("It can keep only one zombie."),
        _ => Ok(()),
    }
}

pub fn raise(world: &mut World, id: Id, name: Name, corpse: Name) -> Flow {
    let Some(body) = career::bring_beside(world, id, corpse) else { return refuse("There is no room for it.") };
    world.put(body, (Dead, Out, Prone));
    casting::at_leisure(world, id, name, body)?;
    if !world.has::<Minion>(body) {
        world.destroy(body);
        return Ok(());
    }
    world.strip::<Prone>(body);
    for hero in career::heroes(world) {
        world.edit::<Career>(hero).into_iter().for_each(|career| career.hero.corpses.retain(|&it| it != corpse));
    }
    Ok(())
}
