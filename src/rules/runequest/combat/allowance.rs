//! The two actions of a round, from among attack, parry and Dodge.

use bevy_ecs::prelude::*;
use smallvec::SmallVec;

use super::{
    super::{
        action::Action,
        content::Rule,
        fighter::{Fighter, fighter},
        permit::{Verdict, need},
        state::{Doings, Use, change},
    },
    grapple,
};
use crate::battle::{Flow, Id};

type Uses = SmallVec<[Use; 4]>;

/// The action that something takes, if it is not the rest of a split attack or of a round's shooting.
fn taken_by(figure: &Fighter, action: Action, so_far: &[Use]) -> Option<Use> {
    let grip =
        || grapple::grip(figure).filter(|_| matches!(action, Action::Immobilize | Action::Throw)).map(|it| it.name);
    let attack = Use::Attack(action.weapon().or_else(grip)?);
    (!((action.is_shot() || matches!(action, Action::Split(_))) && so_far.contains(&attack))).then_some(attack)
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

pub fn spend_attack(world: &mut World, id: Id, action: Action) -> Flow {
    let figure = fighter(world, id)?;
    let attack = taken_by(&figure, action, &figure.doings.uses);
    change(world, id, |doings: &mut Doings| doings.uses.extend(attack));
    Ok(())
}
