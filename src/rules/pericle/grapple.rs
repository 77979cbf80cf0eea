//! Tackles, piles and escapes (Pericle, "Grappling").

use bevy_ecs::prelude::*;

use super::{
    aim::{self, Mode},
    attack,
    checks::{Contender, Defenses, Opposed},
    content::{Effect, Reach},
    scores::{combatant, tick_off},
    state::{Defending, Flying, Grappled, Prone},
    stride::Gait,
    travel::{self, Journey},
};
use crate::{
    battle::{Flow, Foresight, Id, Narrator, Out, Table, Tone, refuse},
    grid::Pose,
};

/// The conscious foes in a figure's pile.
pub fn holders(world: &World, id: Id) -> Vec<Id> {
    let (pile, side) = (world.of::<Grappled>(id), world.side(id));
    world
        .all::<Grappled>()
        .filter(|&(other, theirs)| Some(theirs) == pile && world.side(other) != side)
        .map(|(other, _)| other)
        .collect()
}

fn contender(world: &World, id: Id, is_avoiding: bool) -> Flow<Contender> {
    let figure = combatant(world, id)?;
    let mut score = figure.grapple();
    figure.bonuses(&mut score, |effect| match effect {
        Effect::AvoidGrapple(more) if is_avoiding => Some(more),
        _ => None,
    });
    Ok(Contender { id, score: score.total(), fortune: figure.has_effect(Effect::GrappleFortune) })
}

/// Tackles a foe in front, or joins its pile with no check; then attacks, if it has the means.
pub fn tackle(world: &mut World, by: Id, target: Id) -> Flow {
    let line = aim::line_up(world, by, target, Mode::Melee(Reach::Adjacent), true)?;
    if world.has::<Out>(target) || world.has::<Flying>(target) || travel::is_clinging(world, target) {
        return refuse("That one cannot be grappled.");
    }
    world.foresee(|_, forecast| forecast.effect = "Both go down in a pile, and the grappler gets a free attack".into());
    attack::launch(world, &line);
    if !world.has::<Grappled>(target) {
        let is_defending = world.has::<Defending>(target);
        let defenses = is_defending.then_some((target, "Defending")).into_iter().collect();
        let (aggressor, defender) = (contender(world, by, false)?, contender(world, target, true)?);
        let rolled =
            Opposed { what: "Grapple check", aggressor, defender, heroes_roll_ties: true, defenses }.roll(world)?;
        world.verdict(rolled.passed)?;
        if !rolled.passed {
            world.call(target, "Slips free");
            world.say(Tone::Plain, |world| format!("{} fails to grapple {}.", world.name(by), world.name(target)));
            return if is_defending { attack::bash_back(world, target, by, &rolled) } else { Ok(()) };
        }
    }
    world.verdict(true)?;
    world.say(Tone::Blow, |world| {
        format!("{} grapples {}, and they go down in a pile.", world.name(by), world.name(target))
    });
    // Named afresh, since a pile can outlast the figure that it began with.
    let pile = world.of::<Grappled>(target).cloned().unwrap_or_else(|| Grappled(fresh_id(world)));
    for id in [by, target] {
        world.put(id, (Prone, pile.clone()));
    }
    world.call(target, "Grappled");
    world.moment("grapple");
    // The smaller goes into the larger's hex, with any pile that it is in. Two large ones stay put.
    let (movers, cell): (Vec<Id>, _) = match (world.size(by).is_large(), world.size(target).is_large()) {
        (false, _) => (vec![by], line.to),
        (true, false) => (
            world
                .all::<Grappled>()
                .filter(|&(id, theirs)| *theirs == pile && !world.size(id).is_large())
                .map(|(id, _)| id)
                .collect(),
            line.from,
        ),
        (true, true) => (Vec::new(), line.to),
    };
    for id in movers {
        travel::enter(world, id, Pose { at: cell, ..world.pose(id) }, false)?;
    }
    let weapon = combatant(world, by).ok().and_then(|figure| {
        figure.weapons().find(|weapon| weapon.suits_a_pile() && !weapon.sweeps && figure.can_wield(weapon).is_ok())
    });
    weapon.map_or(Ok(()), |weapon| attack::follow_up(world, by, target, &weapon))
}

fn fresh_id(world: &mut World) -> Id {
    let id = world.create(());
    world.destroy(id);
    id
}

/// Ending a move on a pile joins it, with no check and no attack.
pub fn join_pile_here(world: &mut World, id: Id) {
    let at = world.pose(id).at;
    let pile = world.all::<Grappled>().find(|&(other, _)| world.size(other).cells(world.pose(other)).contains(&at));
    if let Some(pile) = pile.map(|(_, pile)| pile.clone()) {
        world.put(id, (Prone, pile));
        world.say(Tone::Plain, |world| format!("{} dives into the pile.", world.name(id)));
    }
}

pub fn escape(world: &mut World, id: Id, route: &[Pose]) -> Flow {
    let journey = Journey::plan(world, id, Gait::Escape, route)?;
    let foes = holders(world, id).into_iter().map(|foe| contender(world, foe, false)).collect::<Flow<Vec<_>>>()?;
    let Some(&defender) = foes.iter().rev().max_by_key(|foe| foe.score) else { return refuse("Nobody is holding it.") };
    let defenses: Defenses =
        foes.iter().filter(|foe| foe.id != defender.id).map(|foe| (foe.id, "also holding on")).collect();
    let aggressor = contender(world, id, false)?;
    tick_off(world, |agenda| agenda.blow_struck = true);
    let passed = Opposed { what: "Escape", aggressor, defender, heroes_roll_ties: true, defenses }.roll(world)?.passed;
    world.verdict(passed)?;
    world.say(Tone::Plain, |world| {
        format!("{} {}.", world.name(id), if passed { "wriggles out of the pile" } else { "struggles, but is held" })
    });
    if passed {
        leave_pile(world, id);
        journey.travel(world)?;
    }
    Ok(())
}

/// A pile ends when one team has nobody conscious left in it. The rest stay prone.
pub fn leave_pile(world: &mut World, id: Id) {
    if !world.has::<Grappled>(id) {
        return;
    }
    world.strip::<Grappled>(id);
    let freed: Vec<Id> =
        world.all::<Grappled>().map(|(id, _)| id).filter(|&id| holders(world, id).is_empty()).collect();
    for id in freed {
        world.strip::<Grappled>(id);
    }
}
