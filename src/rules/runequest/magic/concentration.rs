//! Keeping one's mind on a spell.

use bevy_ecs::prelude::*;

use super::{
    super::{
        action::Action,
        checks::{Check, tell},
        content::{self, School, Spell, Stat},
        fighter::{Fighter, fighter},
        health,
        items::TASK,
        scene::Scene,
        state::*,
        statuses, timing,
    },
    spirits,
};
use crate::battle::{Flow, Id, Table, Tone};

/// The spell that it has begun and not finished.
pub fn in_progress<'w>(figure: &Fighter<'w>) -> Option<&'w Spell> {
    let act = figure.pending().filter(|act| act.is_carried || count(figure.world).rank > 0)?;
    let Action::Spell(name, ..) = act.action else { return None };
    figure.content.spells.get(name).filter(|_| timing::quarry(figure, &Scene::bare(figure.world), act).is_none())
}

/// One that it began in an earlier round.
pub fn carried<'w>(figure: &Fighter<'w>) -> Option<&'w Spell> {
    in_progress(figure).filter(|_| figure.pending().is_some_and(|act| act.is_carried))
}

/// It can neither parry nor dodge.
pub fn is_absorbed(figure: &Fighter) -> bool {
    in_progress(figure).is_some_and(|spell| spell.school != School::Spirit) || figure.is_concentrating()
}

fn concentrates(world: &mut World, id: Id) -> Flow<bool> {
    Check::characteristic(&fighter(world, id)?, Stat::Int, 3, "concentration").passes(world)
}

fn lose(world: &mut World, id: Id, spell: School, how: &str) -> Flow {
    let rank = count(world).rank;
    change(world, id, |doings: &mut Doings| {
        if let Some(nth) = doings.acts.iter().position(|act| act.done.is_none()) {
            doings.acts.remove(nth);
        }
        (doings.timing.floor, doings.timing.delay, doings.was_active) = (0, rank + TASK, doings.was_active || rank > 0);
    });
    tell(world, Tone::Plain, id, format_args!("{how} the spell"));
    health::drain(world, id, (spell == School::Sorcery).into())
}

/// As a round begins, or as it alters its intent.
pub fn abort(world: &mut World, id: Id) -> Flow {
    in_progress(&fighter(world, id)?)
        .map(|spell| spell.school)
        .map_or(Ok(()), |school| lose(world, id, school, "aborts"))
}

/// After it has been hurt.
pub fn test_concentration(world: &mut World, id: Id) -> Flow {
    let figure = fighter(world, id)?;
    let casting = in_progress(&figure).map(|spell| spell.school);
    if (casting.is_none() && !figure.is_concentrating()) || concentrates(world, id)? {
        return Ok(());
    }
    drop_active_spells(world, id)?;
    casting.map_or(Ok(()), |school| lose(world, id, school, "loses"))
}

/// Spirit combat may stop a new spell, and a new spell may end one that it is keeping up.
pub fn can_begin(world: &mut World, id: Id) -> Flow<bool> {
    if spirits::is_beset(&fighter(world, id)?) && !concentrates(world, id)? {
        tell(world, Tone::Plain, id, format_args!("cannot keep its mind on the spell"));
        return Ok(false);
    } else if fighter(world, id)?.is_concentrating() && !concentrates(world, id)? {
        drop_active_spells(world, id)?;
    }
    Ok(true)
}

pub fn drop_active_spells(world: &mut World, id: Id) -> Flow {
    if fighter(world, id)?.is_concentrating() {
        let content = content::of(world);
        let is_kept_up =
            |magic: Magic| magic.caster == id && content.spells.get(magic.spell).is_some_and(|spell| spell.is_active);
        for other in world.figures().collect::<Vec<_>>() {
            statuses::remove(world, other, |status| status.magic.is_some_and(is_kept_up));
        }
    }
    Ok(())
}
