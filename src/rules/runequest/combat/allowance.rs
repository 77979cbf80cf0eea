//! The two actions of a round, from among attack, parry and Dodge.

use bevy_ecs::prelude::*;
use smallvec::SmallVec;

use super::{
    super::{
        action::Action,
        content::Rule,
        fighter::{Fighter, fighter, fighters},
        permit::{Verdict, need},
        state::{Doings, Kit, Use, change},
    },
    grapple, impale,
};
use crate::{
    battle::{Flow, Id, Table},
    files::Name,
};

type Uses = SmallVec<[Use; 4]>;

/// The action that something takes, if it is not the rest of a split attack or of a round's shooting.
fn taken_by(figure: &Fighter, action: Action, so_far: &[Use]) -> Option<Use> {
    let attack = Use::Attack(match action {
        Action::Immobilize | Action::Throw => grapple::grip(figure)?.name,
        Action::Extract => {
            let mut stuck = fighters(figure.world).filter_map(|it| impale::stuck_in(figure, &it).ok());
            stuck.find(|(_, is_own)| *is_own)?.0.item.name
        }
        _ => action.weapon()?,
    });
    let has_struck = |name| figure.doings.acts.iter().any(|act| act.action == Action::Strike(name));
    let goes_on = (action.is_shot() || matches!(action, Action::Split(_))) && !action.weapon().is_some_and(has_struck);
    (!(goes_on && so_far.contains(&attack))).then_some(attack)
}

/// What it has used, and what its stated attacks will.
pub fn committed(figure: &Fighter) -> Uses {
    let mut uses = Uses::from_slice(&figure.doings.uses);
    for act in figure.doings.acts.iter().filter(|act| act.done.is_none()) {
        uses.extend(taken_by(figure, act.action, &uses));
    }
    uses
}

pub fn check(figure: &Fighter, uses: &[Use]) -> Verdict {
    let &[first, second] = uses else { return need(uses.len() < 2, "It has only two actions in a round.") };
    match (first, second) {
        (Use::Dodge, Use::Dodge) => need(false, "It dodges only once in a round."),
        (Use::Dodge, Use::Parry(_)) | (Use::Parry(_), Use::Dodge) => {
            need(figure.allows(Rule::DodgeAndParry), "It cannot do both.")
        }
        (Use::Dodge, _) | (_, Use::Dodge) => Ok(()),
        (Use::Attack(one), Use::Attack(other)) | (Use::Parry(one), Use::Parry(other)) => {
            need(figure.allows(Rule::TwoWeapons), "It cannot use two weapons.")?;
            need(
                one != other || figure.means().iter().filter(|it| it.name == one).count() > 1,
                "That weapon has been used.",
            )
        }
        (Use::Attack(one), Use::Parry(other)) | (Use::Parry(one), Use::Attack(other)) if one == other => {
            let is_lone =
                figure.held().all(|it| it.name == one && (!it.needs_both_hands() || figure.allows(Rule::TwoHanded)));
            need(is_lone || figure.means().iter().filter(|it| it.name == one).count() > 1, "That weapon has been used.")
        }
        _ => Ok(()),
    }
}

pub fn may_state(figure: &Fighter, action: Action) -> Verdict {
    let mut uses = committed(figure);
    let Some(attack) = taken_by(figure, action, &uses) else { return Ok(()) };
    uses.push(attack);
    check(figure, &uses)
}

/// Once its roll is made, and unless the other half of a split is still to come.
pub fn spend_hand(world: &mut World, id: Id, weapon: Name) {
    if world.of::<Kit>(id).is_some_and(|kit| kit.hands[0].is_some_and(|item| item.name == weapon)) {
        change(world, id, |doings: &mut Doings| doings.is_right_spent = true);
    }
}

pub fn spend_attack(world: &mut World, id: Id, action: Action) -> Flow {
    let figure = fighter(world, id)?;
    let attack = taken_by(&figure, action, &figure.doings.uses);
    change(world, id, |doings: &mut Doings| doings.uses.extend(attack));
    Ok(())
}
