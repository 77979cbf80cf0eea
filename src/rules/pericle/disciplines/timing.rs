//! What some figures may do in the Movement phase other than move.

use super::super::{
    action::Action,
    content::{Draw, Effect},
    scores::{Combatant, effects},
    state::{Bond, Minion},
};
use crate::battle::Table;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Timing {
    InsteadOfMoving,
    BesidesMoving,
}

pub fn quick_draw(figure: &Combatant) -> Option<Draw> {
    effects!(figure, Effect::QuickDraw(draw) => draw).max()
}

/// None for what this figure cannot do in Movement.
pub fn in_movement(figure: &Combatant, action: &Action) -> Option<Timing> {
    use Timing::*;
    let doings = figure.doings();
    let with = |effect, timing| figure.has_effect(effect).then_some(timing);
    match action {
        Action::Taunt if doings.taunted => with(Effect::TauntMany, BesidesMoving).or(Some(InsteadOfMoving)),
        Action::Berserk | Action::Taunt | Action::Revert | Action::Blink => Some(InsteadOfMoving),
        Action::Direct(Bond::Friendship) => with(Effect::CommandMoving, InsteadOfMoving),
        Action::Direct(_) => Some(InsteadOfMoving),
        Action::Tumble | Action::Rework(_) => Some(BesidesMoving),
        Action::Stand if doings.moved.is_none() => {
            with(Effect::SpringUp, BesidesMoving).or(with(Effect::KipUp, InsteadOfMoving))
        }
        Action::Ready(_) if !doings.quick_drew => Some(match quick_draw(figure)? {
            Draw::Freely | Draw::AndSheathe => BesidesMoving,
            Draw::WithACheck if doings.moved.is_some() => BesidesMoving,
            Draw::WithACheck | Draw::InsteadOfMoving => InsteadOfMoving,
        }),
        Action::Cast(name) if !doings.cast_moving => {
            let school = figure.content.spells.get(*name)?.school;
            with(Effect::CastMoving(school), BesidesMoving)
                .or(with(Effect::CastInsteadOfMoving(school), InsteadOfMoving))
        }
        _ => None,
    }
}

/// Whether its Movement phase may be worth having even when it cannot move.
pub fn has_options(figure: &Combatant) -> bool {
    use Effect::*;
    let is_option = |(_, effect)| {
        matches!(
            effect,
            Berserk(_) | Taunt | Tumble | KipUp | QuickDraw(_) | Blinks | CastInsteadOfMoving(_) | Rework(_)
        )
    };
    figure.stats.is_morphed
        || figure.effects().any(is_option)
        || figure.world.all::<Minion>().any(|(_, minion)| minion.master == figure.id)
}
