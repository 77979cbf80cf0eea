//! Pericle's part in the game master's rulings.

use bevy_ecs::prelude::*;

use super::{
    Pericle, action,
    afflictions::BLEED_TURNS,
    charms::mark,
    checks,
    content::Content,
    grapple, health,
    magic::lasting,
    order, roster,
    scores::{Combatant, combatant, note},
    setup,
    state::*,
    travel,
};
use crate::{
    battle::{Checking, Condition, Die, Flow, Id, Out, Precedence, Recruit, Referee, Refusal, Table, refuse},
    files::Name,
};

const CONDITIONS: [Condition; 8] = [
    Condition { name: "Prone", icon: "prone" },
    Condition { name: "Stunned", icon: "stun" },
    Condition { name: "Pinned", icon: "pin" },
    Condition { name: "Bleeding", icon: "bleed" },
    Condition { name: "Poisoned", icon: "poison" },
    Condition { name: "Defending", icon: "defend" },
    Condition { name: "Blurred", icon: "blur" },
    Condition { name: "Lucky", icon: "karma" },
];

/// Has the order of Actions read afresh.
fn recall(world: &mut World) {
    if action::task(world) == Some(Task::Act) {
        order::close_slot(world);
    }
}

/// A slot that is open stays so, unless it was this figure's and can no longer be.
fn recall_if_unable(world: &mut World, id: Id) {
    let is_awaited = world.of::<Awaited>(Id::TABLE).is_some_and(|awaited| awaited.side == world.side(id));
    let is_able = |figure: &Combatant| is_awaited && order::can_act(figure) && !figure.is::<Defending>();
    if combatant(world, id).ok().is_none_or(|figure| figure.doings().is_up && !is_able(&figure)) {
        recall(world);
    }
}

/// Takes back a Movement that is still to be made.
fn ground(world: &mut World, id: Id) {
    if action::task(world) == Some(Task::Move)
        && world.of::<Awaited>(Id::TABLE).is_some_and(|it| it.side == world.side(id))
    {
        note(world, id, |doings| (doings.moved, doings.may_overrun) = (doings.moved.or(Some(0)), false));
    }
}

impl Referee for Pericle {
    fn conditions(&self) -> &'static [Condition] {
        &CONDITIONS
    }

    fn set_condition(&self, world: &mut World, id: Id, name: &str, is_on: bool) -> Flow {
        if world.has::<Out>(id) {
            return refuse("It is out of the fight. Give it hit points first.");
        }
        let since = world.round();
        match name {
            "Prone" if is_on => travel::knock_prone(world, id),
            "Prone" => {
                grapple::leave_pile(world, id);
                world.strip::<Prone>(id);
            }
            "Stunned" => mark(world, id, is_on, Stunned { action: true, movement: true }),
            "Pinned" => mark(world, id, is_on, Pinned { by: id, since }),
            "Bleeding" => mark(world, id, is_on, Bleeding { by: id, ticks: BLEED_TURNS }),
            "Poisoned" => {
                let known = world.resource::<Content>().creatures.iter().find_map(|creature| creature.poison);
                let poison = known.ok_or(Refusal("No creature here has a poison.".into()))?;
                mark(world, id, is_on, Poisoned { poison, by: id, ad: 0 });
            }
            "Defending" => mark(world, id, is_on, Defending),
            "Blurred" => mark(world, id, is_on, Blurred),
            _ => mark(world, id, is_on, Lucky),
        }
        if is_on && matches!(name, "Stunned" | "Pinned") {
            ground(world, id);
        }
        recall_if_unable(world, id);
        Ok(())
    }

    fn change_health(&self, world: &mut World, id: Id, change: i32) -> Flow {
        if change < 0 {
            health::wound(world, id, -change, None);
        } else {
            health::revive(world, id, change);
        }
        if world.has::<Out>(id) {
            ground(world, id);
        }
        recall_if_unable(world, id);
        order::close_if_void(world);
        Ok(())
    }

    fn reorder(&self, world: &mut World, id: Id, precedence: Precedence) -> Flow {
        if combatant(world, id)?.doings().acted || world.has::<Out>(id) {
            return refuse("It has no Action left this turn.");
        }
        let rank = precedence.among(world.all::<Doings>().map(|(_, doings)| doings.precedence));
        note(world, id, |doings| doings.precedence = rank);
        world.strip::<Delayed>(id);
        if !world.is_interrupted() {
            recall(world);
        }
        Ok(())
    }

    fn recruits(&self, world: &World) -> Vec<Recruit> {
        roster::of(world.resource())
    }

    fn enlist(&self, world: &mut World, id: Id, is: Name) -> Flow {
        let creature =
            world.resource::<Content>().creatures.find(is).cloned().map_err(|cause| Refusal(cause.into()))?;
        setup::embody(world, id, &creature);
        Ok(())
    }

    fn displace(&self, world: &mut World, id: Id, is_its_move: bool) {
        grapple::leave_pile(world, id);
        match action::task(world) {
            Some(Task::Move) if is_its_move => {
                note(world, id, |doings| (doings.moved, doings.shifted, doings.may_overrun) = (Some(1), true, false));
            }
            Some(Task::Act) if is_its_move && world.of::<Doings>(id).is_some_and(|doings| doings.is_up) => {
                order::spend_action(world, id);
            }
            _ if world.has::<Out>(id) => ground(world, id),
            _ => recall_if_unable(world, id),
        }
    }

    fn dismiss(&self, world: &mut World, id: Id) {
        grapple::leave_pile(world, id);
        if world.of::<Doings>(id).is_some_and(|doings| doings.is_up) {
            recall(world);
        }
        lasting::end_all(world, id);
    }

    fn own_dice(&self) -> &'static [Die] {
        &checks::DICE
    }
}
