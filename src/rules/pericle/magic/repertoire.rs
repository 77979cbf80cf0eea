//! The spells that a figure can cast: those that it knows, holds a scroll of, or has delved for.

use bevy_ecs::prelude::*;

use super::super::{
    asking::pick,
    content::{Delivery, Effect, Item, School, Score, Spell, SpellEffect},
    scores::{Combatant, combatant, effects},
    state::*,
};
use crate::{
    battle::{Flow, Id, Narrator, Refusal, Table, Tone, refuse},
    files::{Name, Named},
};

/// A paralysed caster's spells must be this far below its Knowledge.
const PARALYSED_MARGIN: i32 = 2;

#[derive(Clone, Copy, PartialEq)]
pub enum Source {
    Known,
    Scroll(Name),
    /// With what that adds to its cost.
    Delved(u8),
}

/// What it knows, what it has delved for, and what it holds a scroll of.
pub fn spells<'w>(figure: &Combatant<'w>) -> impl Iterator<Item = &'w Spell> + 'w {
    let scrolls =
        figure.held().filter_map(|item| if let Item::Scroll(scroll) = item { Some(scroll.spell) } else { None });
    let content = figure.content;
    figure
        .stats
        .spells
        .iter()
        .copied()
        .chain(scrolls)
        .chain(figure.declared().delved)
        .filter_map(|name| content.spells.get(name))
}

pub fn is_delvable(spell: &Spell, by: &Spell) -> bool {
    spell.delivery != Delivery::Own && by.delves() >= Some(spell.kn)
}

pub(super) fn source<'w>(figure: &Combatant<'w>, name: Name) -> Result<(&'w Spell, Source), Refusal> {
    let scroll =
        || figure.held().find(|item| matches!(item, Item::Scroll(scroll) if scroll.spell == name)).map(Named::name);
    let delving = |spell| {
        let known = figure.stats.spells.iter().filter_map(|&name| figure.content.spells.get(name));
        known.filter(|by| is_delvable(spell, by)).map(|by| by.cost).min()
    };
    match figure.content.spells.get(name) {
        Some(spell) if figure.stats.spells.contains(&name) => Ok((spell, Source::Known)),
        Some(spell) if let Some(scroll) = scroll() => Ok((spell, Source::Scroll(scroll))),
        Some(spell) if let Some(cost) = delving(spell) => Ok((spell, Source::Delved(cost))),
        _ => refuse("It does not know that spell."),
    }
}

/// Whether its state lets it cast a spell at all, however it has moved.
pub(super) fn is_able(figure: &Combatant, name: Name) -> Result<(), Refusal> {
    let (spell, source) = source(figure, name)?;
    let margin = figure.attribute(Score::Knowledge) - i32::from(spell.kn);
    let suits_a_guise = || match source {
        Source::Scroll(_) => figure.has_effect(Effect::KeepsItems),
        _ => effects!(figure, Effect::CastsMorphed(least) => i32::from(least)).any(|least| margin >= least),
    };
    if spell.does(&SpellEffect::Augur) {
        refuse("That spell is for between fights.")
    } else if figure.stats.is_morphed && (spell.school == School::Shapeshifting || !suits_a_guise()) {
        refuse("It cannot cast that while in a guise.")
    } else if figure.has_charm(Effect::Paralysed) && margin < PARALYSED_MARGIN {
        refuse("Paralysed, it can cast only spells that are 2 or more below its Knowledge.")
    } else {
        Ok(())
    }
}

pub fn permit(figure: &Combatant, name: Name) -> Result<(), Refusal> {
    is_able(figure, name)?;
    if figure.ran() && !figure.has_effect(Effect::CastsRunning) {
        refuse("It ran this turn, so it cannot cast.")
    } else if figure.doings().cast_moving && !figure.has_effect(Effect::CastTwice) {
        refuse("It has cast a spell in this turn's Movement.")
    } else {
        Ok(())
    }
}

/// Whether casting this would leave it its Action.
pub fn is_recast(figure: &Combatant, name: Name) -> bool {
    let is_last = |last: &LastSpell| last.spell == name && last.round + 1 == figure.world.round();
    figure.get().is_some_and(is_last)
        && !figure.doings().recast
        && figure.content.spells.get(name).is_some_and(|spell| figure.has_effect(Effect::Recast(spell.school)))
}

/// Picks a spell for a Delve Secrets to cast. That takes no time, and costs nothing until it is cast.
pub fn delve(world: &mut World, id: Id, name: Name) -> Flow {
    let figure = combatant(world, id)?;
    let (by, declared) = (source(&figure, name)?.0, figure.declared());
    let unknown =
        figure.content.spells.iter().filter(|it| is_delvable(it, by) && !figure.stats.spells.contains(&it.name));
    let mut names: Vec<Name> = unknown.map(|spell| spell.name).collect();
    names.sort_unstable();
    let text = |world: &World| format!("Which spell does {} delve for?", world.name(id));
    let Some(delved) = pick(world, id, "delve", &names, |name| name.to_string(), text)? else {
        return refuse("There is nothing to delve for.");
    };
    world.put(id, Declared { delved: Some(delved), ..declared });
    world.say(Tone::Quiet, |world| format!("{} delves for {delved}.", world.name(id)));
    Ok(())
}
