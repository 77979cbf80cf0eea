//! Grappling: holds, throws and pins.

use bevy_ecs::prelude::*;

use super::{
    attack::{muscle, roll_to_hit},
    content::{Effect, Stat},
    damage::{Harm, Impact},
    matrix::{Check, d6},
    scene::Scene,
    scores::{Fighter, fighter},
    state::{Grappled, Held, Pinned},
    stun,
};
use crate::battle::{Dice, Event, Flow, Foresight, Id, Narrator, Out, Refusal, Table, Tone, refuse};

pub fn may_grapple(scene: &Scene, by: &Fighter, target: &Fighter) -> Result<(), Refusal> {
    if target.kit.mount.is_some() {
        return refuse("A rider cannot be grappled.");
    }
    if target.is::<Pinned>() {
        return refuse("It is pinned already.");
    }
    scene.touch(scene.piece(by.id)?, scene.piece(target.id)?)
}

/// Whoever it has pinned.
pub fn victim(world: &World, holder: Id) -> Option<Id> {
    world.all::<Pinned>().find(|(_, pin)| pin.0 == holder).map(|(id, _)| id)
}

pub fn grapple(world: &mut World, id: Id, target: Id) -> Flow {
    let (by, other) = (fighter(world, id)?, fighter(world, target)?);
    let (skill, difficulty) =
        (by.striving(by.skill_for(Effect::Grapple)), other.hampered(other.skill_for(Effect::Grapple)));
    let edge = other.bonus(Stat::Strength) - by.bonus(Stat::Strength);
    let can_pin = by.content.allows(Effect::Pin);
    world.foresee(|_, forecast| {
        forecast.effect = format!("It rolls 1d6{edge:+}: 6 is free, 4-5 Held, 2-3 Thrown, 1 Pinned.");
    });
    world.emit(|world| Event::Struck { figure: id, at: world.pose(target).at, missile: None });
    if roll_to_hit(world, &Check { by: id, what: "Grapple", skill, difficulty, against: Some(target) }, target)?
        .is_none()
    {
        return Ok(());
    }
    free_from(world, target, "is freed by the struggle");
    if world.has::<Grappled>(target) {
        world.say(Tone::Plain, |world| {
            format!("{} lays hold of {}, but the first grapple stands.", world.name(id), world.name(target))
        });
        return Ok(());
    }
    let result = |roll: i32| if matches!(roll, 1 | 6) { roll } else { (roll + edge).clamp(1, 6) };
    let result = result(d6(world, target, "Grapple Check", |roll| match result(roll) {
        6 => ("Breaks free", true),
        4.. => ("Held", false),
        2.. => ("Thrown", false),
        _ => ("Pinned", false),
    })?);
    world.detail(|_| format!("With {edge:+} for Strength, unless it was a 1 or a 6: result {result}."));
    let tell = |world: &mut World, what: &str| {
        world.say(Tone::Plain, |world| format!("{} grapples {}{what}.", world.name(id), world.name(target)));
    };
    if result == 6 {
        tell(world, ", who breaks free");
        return Ok(());
    }
    world.put(target, Grappled);
    world.moment("grapple");
    match result {
        4.. => {
            world.put(target, Held { by: id, penalty: 6 - result, until: stun::next_action(world, target) });
            world.call(target, "Held");
            tell(world, ", who is Held");
        }
        1 if can_pin => {
            world.put(target, Pinned(id));
            world.strip::<Held>(target);
            world.call(target, "Pinned");
            tell(world, ", who is Pinned");
        }
        _ => {
            tell(world, ", who is Thrown");
            stun::stun(world, target, 1, false)?;
        }
    }
    if result <= 2 { wrench(world, id, target, "Grapple")?.deal(world, 0) } else { Ok(()) }
}

fn wrench(world: &World, id: Id, target: Id, what: &'static str) -> Result<Harm, Refusal> {
    let by = fighter(world, id)?;
    let skill = by.content.with(Effect::Grapple);
    Ok(Harm { by: id, target, what, skill, dice: Dice::of(1, 6), extra: muscle(&by), least: 0, impact: Impact::Wrench })
}

pub fn choke(world: &mut World, id: Id) -> Flow {
    let Some(target) = victim(world, id) else { return Ok(()) };
    let harm = wrench(world, id, target, "Choke")?;
    world.foresee(|world, forecast| forecast.effect = harm.describe(world));
    world.verdict(true)?;
    world.emit(|world| Event::Struck { figure: id, at: world.pose(target).at, missile: None });
    harm.deal(world, 0)
}

/// Ends the pin that `holder` has on anyone.
pub fn free_from(world: &mut World, holder: Id, how: &str) {
    if let Some(id) = victim(world, holder) {
        world.strip::<Pinned>(id);
        world.say(Tone::Plain, |world| format!("{} {how}.", world.name(id)));
    }
}

/// Ends every hold whose holder has fallen or is no longer at Close.
pub fn part(world: &mut World) {
    let holds =
        world.all::<Pinned>().map(|(id, pin)| (id, pin.0)).chain(world.all::<Held>().map(|(id, held)| (id, held.by)));
    let cells = |id| world.size(id).cells(world.pose(id));
    let is_broken = |&(id, by): &(Id, Id)| world.has::<Out>(by) || world.map().grid.gap(&cells(id), &cells(by)) > 1;
    for (id, _) in holds.filter(is_broken).collect::<Vec<_>>() {
        world.strip::<(Pinned, Held)>(id);
        world.say(Tone::Plain, |world| format!("{} is free.", world.name(id)));
    }
}
