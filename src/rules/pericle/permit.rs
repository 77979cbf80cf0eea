//! When each thing that a figure can be told to do is allowed, whatever it is aimed at.

use bevy_ecs::prelude::*;

use super::{
    action::Action,
    attack::{self, Manner},
    content::Effect,
    disciplines::{
        footwork, minions, shove,
        timing::{self, Timing},
    },
    items,
    magic::{lasting, repertoire},
    movement, order, pavise, precedence, reposition,
    scores::{Combatant, agenda, combatant},
    state::*,
    travel::{self},
};
use crate::battle::{Id, Refusal, Table, refuse};

/// Whether a figure may do this now, whatever it is aimed at.
pub fn permit(world: &World, id: Id, action: &Action) -> Result<(), Refusal> {
    let figure = combatant(world, id)?;
    match action {
        Action::Camp(errand) => return super::camp::permit(world, id, *errand).map(drop),
        Action::Saga(_) if figure.is::<Hero>() && !figure.is::<Dead>() => return Ok(()),
        Action::Saga(_) => return refuse("Only a living hero has a mode."),
        _ if !figure.is_conscious() => return refuse("It is out of the fight."),
        Action::Cancel(_) => return Ok(()),
        Action::Declare(declaration) => return declaration.permit(&figure),
        Action::Wait if figure.doings().is_up => return Ok(()),
        _ if figure.is::<Surprised>() => return refuse("It is Surprised, and can do nothing this turn."),
        _ => {}
    }
    permit_state(&figure, action)?;
    permit_now(world, &figure, action)?;
    permit_means(world, &figure, action)
}

pub fn can_use_gear(figure: &Combatant) -> bool {
    !figure.stats.is_morphed || figure.has_effect(Effect::KeepsItems)
}

/// What spells and servitude forbid.
fn permit_state(figure: &Combatant, action: &Action) -> Result<(), Refusal> {
    let is_footwork = || action.gait().is_some() || *action == Action::Face;
    match action {
        Action::FaceFoes | Action::Wait | Action::Delay => Ok(()),
        _ if figure.has_charm(Effect::Asleep) => refuse("It is asleep."),
        _ if minions::is_inert(figure) => refuse("It does nothing until its master tells it to."),
        Action::Cast(_) | Action::Delve(_) if !figure.stats.is_image && !figure.doings().is_new => Ok(()),
        _ if figure.has_charm(Effect::Paralysed) => refuse("It is paralysed."),
        _ if figure.stats.is_image && !is_footwork() => refuse("An image can only move."),
        _ if figure.doings().is_new && action.attack().is_none() => refuse("Just summoned, it can only attack."),
        Action::Ready(_) | Action::Use(_) | Action::PickUp(_) | Action::Drop(_) | Action::Reload | Action::Light
            if !can_use_gear(figure) =>
        {
            refuse("It cannot use gear while in a guise.")
        }
        _ => Ok(()),
    }
}

fn permit_now(world: &World, figure: &Combatant, action: &Action) -> Result<(), Refusal> {
    let doings = figure.doings();
    let awaited =
        world.of::<Awaited>(Id::TABLE).filter(|awaited| awaited.side == figure.side()).map(|awaited| awaited.to);
    match (awaited, action) {
        (Some(_), Action::Drop(_) | Action::Delve(_)) => Ok(()),
        (Some(Task::Move), Action::Attune(_)) if doings.moved.is_none() => Ok(()),
        (_, Action::Attune(_)) => refuse("Runestones are chosen in Movement, before moving."),
        (Some(Task::Move), _) if let Some(timing) = timing::in_movement(figure, action) => match timing {
            _ if !order::can_act(figure) => refuse("It is stunned."),
            Timing::InsteadOfMoving if doings.moved.is_some() || doings.sprang => {
                refuse("That is done in place of moving, and its Movement is over.")
            }
            _ => Ok(()),
        },
        _ if action.is_only_for_movement() => refuse("That is done in the Movement phase."),
        (Some(_), Action::Defend) if order::can_act(figure) && !order::can_defend(figure) => {
            refuse("It has been taunted, and cannot Defend.")
        }
        (Some(Task::Move | Task::Reposition), Action::Defend) if order::can_act(figure) => Ok(()),
        (Some(Task::Move | Task::Reposition), Action::Defend) => {
            refuse("It is stunned, and has no Action to Defend with.")
        }
        (Some(Task::Move), Action::Face) if figure.get::<Stunned>().is_none() || doings.moved.is_none() => {
            reposition::may_turn(figure)
        }
        (Some(Task::Move), Action::Overrun) if doings.may_overrun => Ok(()),
        (_, Action::Overrun) => refuse("It can Overrun only in its Movement, once it is Embattled."),
        (Some(Task::Move), _) if action.is_move() && doings.moved.is_none() => Ok(()),
        (Some(Task::Move), _) if action.is_move() => {
            movement::rooted(world, figure).and(refuse("Its Movement is over for this turn."))
        }
        (Some(Task::Reposition), Action::Face) => reposition::may_turn(figure),
        (Some(Task::Reposition), Action::FaceFoes) => Ok(()),
        (_, Action::Face | Action::FaceFoes) => refuse("It can turn at the end of a move, or in Repositioning."),
        (Some(Task::Reposition), _) if action.is_move() => refuse("Movement is over: figures can only turn now."),
        (Some(Task::Move | Task::Reposition), _) => {
            refuse("That is an Action, and Actions come after both sides have moved.")
        }
        _ if doings.acted || figure.is::<Defending>() => refuse("It has had its Action this turn."),
        _ if !order::can_act(figure) => refuse("It is stunned."),
        _ if !doings.is_up && !figure.is::<Delayed>() => refuse("It is not its turn."),
        (_, Action::Defend | Action::Delay | Action::Wait) => Ok(()),
        _ if doings.is_early && precedence::head_start(figure, action) <= 0 => {
            refuse("Only its quick shot, blow or spell comes this early. Delay, and it gets its usual slot.")
        }
        _ => Ok(()),
    }
}

fn permit_means(world: &World, figure: &Combatant, action: &Action) -> Result<(), Refusal> {
    let unless = |is_barred: bool, why: &'static str| if is_barred { refuse(why) } else { Ok(()) };
    const NOT_LEARNT: &str = "It has not learnt that.";
    let learnt = |effect| unless(!figure.has_effect(effect), NOT_LEARNT);
    let unhurried = || unless(figure.ran(), "It ran this turn. That needs a move of one hex or none.");
    let unheld = || unless(figure.is::<Grappled>() || figure.is::<Entangled>(), "It cannot do that while Grappled.");
    let (is_prone, is_flying) = (figure.is::<Prone>(), figure.is::<Flying>());
    if let Some((name, manner)) = action.attack() {
        return attack::permit(figure, &attack::weapon_named(figure, name)?, manner);
    }
    match action {
        Action::Move => movement::rooted(world, figure).and(unless(is_flying, "It is in the air: it can fly or land.")),
        Action::Fly | Action::Land => unless(figure.flight().is_none(), "It cannot fly.")
            .and(movement::rooted(world, figure))
            .and(unless(is_prone, "It must stand before it can fly."))
            .and(unless(figure.is::<Embattled>(), "It cannot take off while Embattled: it must Withdraw first.")),
        Action::Withdraw => movement::rooted(world, figure)
            .and(unless(is_prone, "It is prone: standing up lets it step away."))
            .and(unless(!figure.is::<Embattled>(), "It is not Embattled, so it can simply Move."))
            .and(unhurried()),
        Action::Stand => unless(!is_prone, "It is not prone.")
            .and(unheld())
            .and(unhurried())
            .and(unless(travel::is_clinging(world, figure.id), "It must climb up first.")),
        Action::Climb => unless(!travel::is_clinging(world, figure.id), "It is not hanging from anything.")
            .and(unless(figure.doings().caught_edge, "It has only just caught the edge, and can climb next turn.")),
        Action::Escape => unless(!figure.is::<Grappled>() && !figure.is::<Entangled>(), "It is not Grappled."),
        Action::Grapple => unheld()
            .and(unless(is_prone || is_flying, "It must be on its feet to Grapple."))
            .and(unless(figure.is::<Pinned>(), "It is Pinned, and cannot Grapple.")),
        Action::Cast(name) => repertoire::permit(figure, *name),
        Action::Hook => match shove::hooker(figure) {
            Some((weapon, _)) => attack::permit(figure, &weapon, Manner::Strike),
            None => refuse("It has nothing to hook with."),
        },
        Action::Shove => learnt(Effect::Shove).and(unless(is_prone || is_flying, "It must be on its feet to shove.")),
        Action::Befriend => unless(!figure.effects().any(|(_, it)| matches!(it, Effect::Befriend(_))), NOT_LEARNT)
            .and(unless(minions::of(world, figure.id, Bond::Friendship).is_some(), "It has an animal already.")),
        Action::Wake => unheld(),
        Action::Revert => unless(!figure.stats.is_morphed, "It is in its own shape."),
        Action::Direct(bond) => minions::may_direct(figure, *bond),
        Action::Berserk => unless(footwork::rage_cost(figure).is_none(), NOT_LEARNT),
        Action::Taunt => learnt(Effect::Taunt),
        Action::Tumble => footwork::may_tumble(figure).and(movement::rooted(world, figure)),
        Action::Blink => learnt(Effect::Blinks),
        Action::Rework(name) => lasting::may_rework(figure, *name),
        Action::Defend => unless(
            agenda(world).blow_struck && !figure.is::<Grappled>(),
            "Defend must be declared before the turn's first attack.",
        ),
        Action::Ready(wanted) => items::Change::plan(figure, wanted).map(drop),
        Action::PickUp(_) => unhurried()
            .and(unheld())
            .and(unless(is_flying, "It is in the air."))
            .and(unless(figure.kit.held.len() > 1, "It has no hand free.")),
        Action::Use(name) => items::holds(figure, *name).and(unhurried()).and(unheld()),
        Action::Reload => unless(!figure.kit.held.iter().any(|item| item.unloaded), "It has nothing to load.")
            .and(unhurried())
            .and(unheld())
            .and(unless(figure.is::<Embattled>(), "It cannot load while Embattled.")),
        Action::Light => {
            unless(items::unlit(figure).is_none(), "It holds nothing to light.").and(unhurried()).and(unheld())
        }
        Action::Plant => pavise::permit(figure).and(unheld()).and(unless(is_flying, "It is in the air.")),
        Action::Door => unhurried().and(unheld()),
        Action::Drop(name) => items::holds(figure, *name),
        _ => Ok(()),
    }
}
