//! Tackles, piles and escapes (Pericle, "Grappling").

use bevy_ecs::prelude::*;

use super::{
    aim::{self, Mode},
    attack,
    checks::{Check, Contender, Defenses, Opposed},
    content::{Effect, Reach, Score},
    health,
    magic::tentacles,
    scores::{combatant, tick_off},
    state::{Defending, Entangled, Flying, Grappled, Prone},
    stride::Gait,
    travel::{self, Journey},
};
use crate::{
    battle::{Flow, Foresight, Id, Narrator, Out, Roller, Table, Tone, refuse},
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

#[derive(Clone, Copy, PartialEq)]
pub enum Part {
    Holding,
    Avoiding,
    Escaping,
}

pub fn contender(world: &World, id: Id, part: Part) -> Flow<Contender> {
    let figure = combatant(world, id)?;
    let mut score = figure.grapple();
    figure.bonuses(&mut score, |effect| match (effect, part) {
        (Effect::AvoidGrapple(more), Part::Avoiding) | (Effect::EscapeGrapple(more), Part::Escaping) => Some(more),
        (Effect::AthleticGrapple, Part::Avoiding | Part::Escaping) => {
            figure.stats.skills.get(&Score::Athletics).copied()
        }
        _ => None,
    });
    Ok(Contender { fortune: figure.has_effect(Effect::GrappleFortune), ..Contender::new(world, id, score.total()) })
}

/// The aggressor's result, if a spell settles it with no roll.
fn foregone(world: &World, aggressor: Id, defender: Id) -> Option<bool> {
    let wins =
        |id, over| combatant(world, id).is_ok_and(|it| it.has_charm(Effect::Slippery)) && !world.size(over).is_large();
    Some(wins(aggressor, defender)).filter(|&aggressor_wins| aggressor_wins != wins(defender, aggressor))
}

/// There is nothing to get hold of, so it pops or the grappler falls.
fn tackle_image(world: &mut World, by: Id, image: Id) -> Flow {
    let check = Check::new(Roller::Figure(by), "Grapple", combatant(world, by)?.base_roll());
    check.foresee(world);
    let passed = check.roll(world)?.passed;
    world.verdict(passed)?;
    world.say(Tone::Plain, |world| {
        format!("{} dives at {}, which is only an image.", world.name(by), world.name(image))
    });
    if passed {
        health::vanish(world, image)
    } else {
        travel::knock_prone(world, by)
    }
    Ok(())
}

/// Tackles a foe in front, or joins its pile with no check; then attacks, if it has the means.
pub fn tackle(world: &mut World, by: Id, target: Id) -> Flow {
    let line = aim::line_up(world, by, target, Mode::Melee(Reach::Adjacent), true)?;
    if world.has::<Out>(target) || world.has::<Flying>(target) || travel::is_clinging(world, target) {
        return refuse("That one cannot be grappled.");
    }
    world.foresee(|_, forecast| forecast.effect = "Both go down in a pile, and the grappler gets a free attack".into());
    attack::launch(world, &line);
    let foregone = foregone(world, by, target);
    if combatant(world, target)?.stats.is_image {
        return tackle_image(world, by, target);
    } else if foregone == Some(false) && !world.has::<Grappled>(target) {
        world.verdict(false)?;
        world.say(Tone::Plain, |world| format!("{} slides out of {}'s grasp.", world.name(target), world.name(by)));
        return Ok(());
    } else if foregone.is_none() && !world.has::<Grappled>(target) {
        let is_defending = world.has::<Defending>(target);
        let defenses = is_defending.then_some((target, "Defending")).into_iter().collect();
        let (aggressor, defender) = (contender(world, by, Part::Holding)?, contender(world, target, Part::Avoiding)?);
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
    let holders = holders(world, id);
    let tentacles = world.of::<Entangled>(id).and_then(|by| tentacles::contender(world, by.0));
    let is_sure = tentacles.is_none() && holders.iter().all(|&foe| foregone(world, id, foe) == Some(true));
    let mut foes = holders
        .into_iter()
        .map(|foe| contender(world, foe, Part::Holding))
        .chain(tentacles.map(Ok))
        .collect::<Flow<Vec<_>>>()?;
    let Some(strongest) = (0..foes.len()).rev().max_by_key(|&nth| foes[nth].score) else {
        return refuse("Nobody is holding it.");
    };
    let (aggressor, defender) = (contender(world, id, Part::Escaping)?, foes.remove(strongest));
    let defenses: Defenses = foes.iter().map(|foe| (foe.id, "also holding on")).collect();
    tick_off(world, |agenda| agenda.blow_struck = true);
    let passed = is_sure
        || Opposed { what: "Escape", aggressor, defender, heroes_roll_ties: true, defenses }.roll(world)?.passed;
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
    world.strip::<Entangled>(id);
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
