//! The deeds that a figure can be told to do.

use bevy_ecs::prelude::*;
use serde::{Deserialize, Serialize};

use super::{
    ability, aim, camp,
    content::{Entry, Kind},
    effects,
    fighter::{Fighter, fighter},
    movement, readings, settle, signature,
    state::{Budget, Elements, Stage, Sustaining, Turns, change, is_turn_of},
    sustain, turn,
};
use crate::{
    battle::{Aim, Flow, Id, Narrator, Refusal, Table, Tone, refuse},
    files::Name,
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Action {
    Move,
    Stand,
    /// A square up, or down.
    Soar(i8),
    Use(Name),
    /// An entry, and one of its forms.
    Form(Name, Name),
    Exploit,
    /// The element of its next spells.
    Attune(Kind),
    Shed(Name),
    Drop,
    End,
    Camp(camp::Errand),
    Story(camp::Story),
}

impl Action {
    pub fn of(entry: &Entry, form: u8) -> Self {
        entry.forms.get(usize::from(form)).map_or(Self::Use(entry.name), |(form, _)| Self::Form(entry.name, *form))
    }

    /// The entry that it uses, and the place of its form.
    pub fn entry<'w>(&self, user: &Fighter<'w>) -> Option<(&'w Entry, u8)> {
        let (Self::Use(name) | Self::Form(name, _)) = *self else { return None };
        let entry = user.content.entries.get(name)?;
        Some((
            entry,
            if let Self::Form(_, form) = self { entry.forms.iter().position(|(own, _)| own == form)? as u8 } else { 0 },
        ))
    }
}

pub fn check_timing(figure: &Fighter) -> Result<(), Refusal> {
    let is_acting = figure.world.of::<Turns>(Id::TABLE).is_some_and(|turns| turns.stage != Stage::Between)
        && is_turn_of(figure.world, figure.id);
    match () {
        () if !figure.is_up() => refuse("It is out of the fight."),
        () if !is_acting && !ability::is_peace(figure.world) => refuse("It is not its turn."),
        () => super::summons::toll(figure).map(drop),
    }
}

pub fn could_attack(figure: &Fighter) -> bool {
    let is_caster = figure.profile.art.is_some() && !figure.profile.is_martial();
    figure.may_act(true).is_ok()
        && (is_caster || !aim::in_weapon_range(figure, &figure.plain_doing("Strike")).is_empty())
}

pub fn perform(world: &mut World, id: Id, action: &Action, aim: &Aim) -> Flow {
    effects::refuel(world);
    let figure = fighter(world, id)?;
    if !matches!(action, Action::Camp(_) | Action::Story(_) | Action::End) {
        check_timing(&figure)?;
    }
    let (used, is_peace) = (action.entry(&figure).map(|(entry, form)| (entry.name, form)), ability::is_peace(world));
    let has_soma = matches!(action, Action::Shed(name) if figure.somas().any(|soma| soma.origin.name == *name));
    drop(figure);
    match (action, aim) {
        (Action::Camp(errand), _) => return camp::run(world, id, errand),
        (Action::Story(story), _) => return camp::tell(world, id, story),
        _ if let Some((name, form)) = used => ability::perform(world, id, name, form, aim)?,
        _ if is_peace => return refuse("That is for a fight."),
        (Action::Move, Aim::Route(poses)) => {
            movement::perform(world, id, &poses.iter().map(|pose| pose.at).collect::<Vec<_>>())?
        }
        (Action::Stand, _) => movement::stand(world, id)?,
        (&Action::Soar(by), _) => movement::soar(world, id, by)?,
        (Action::Exploit, _) => readings::exploit(world, id)?,
        (&Action::Attune(element), _) if world.has::<Elements>(id) && Kind::ELEMENTS.contains(&element) => {
            change(world, id, |elements: &mut Elements| elements.chosen = element);
            world.say(Tone::Quiet, |world| format!("{} turns to {element}.", world.name(id)));
        }
        (&Action::Shed(soma), _) if has_soma => signature::shed(world, id, soma)?,
        (Action::Drop, _) if world.has::<Sustaining>(id) => sustain::end(world, id)?,
        (Action::End, _) if is_turn_of(world, id) => turn::pass(world)?,
        _ => return refuse("It cannot do that."),
    }
    change(world, id, |budget: &mut Budget| budget.deeds = budget.deeds.saturating_add(1));
    settle::all(world)?;
    // One that has fallen in its own turn is not waited for.
    let active = world.of::<Turns>(Id::TABLE).and_then(|turns| turns.active);
    if active.is_some_and(|active| world.has::<crate::battle::Out>(active)) {
        change(world, Id::TABLE, |turns: &mut Turns| turns.stage = Stage::Summons);
    }
    Ok(())
}
