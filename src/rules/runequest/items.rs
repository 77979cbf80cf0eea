//! What is in the hands: readying it, dropping it, denting it and picking it up.

use bevy_ecs::prelude::*;
use serde::{Deserialize, Serialize};

use super::{
    action::Action,
    checks::{Lower, tell},
    combat::impale,
    content::{Class, Rule, Weapon},
    fighter::{Fighter, fighter},
    scene::Scene,
    state::*,
};
use crate::{
    battle::{Flow, Id, Position, Refusal, Table, Tone, refuse},
    files::Name,
    grid::Cell,
};

/// The ranks that one small task takes.
pub const TASK: i32 = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Grip {
    /// What is in the way goes on the ground.
    Dropping,
    Sheathing,
    OffHand,
}

/// The hand that a weapon would go into.
pub fn hand_for(figure: &Fighter, weapon: &Weapon, grip: Grip) -> Result<usize, Refusal> {
    let prefers_left = weapon.class == Class::Shield || grip == Grip::OffHand;
    match () {
        () if figure.is_broken(weapon) => refuse("It is broken."),
        () if weapon.needs_both_hands() && !(figure.has_hand(0) && figure.has_hand(1) && !prefers_left) => {
            refuse("That takes two good arms.")
        }
        () if !prefers_left && figure.has_hand(0) => Ok(0),
        () if figure.has_hand(1) => Ok(1),
        () => refuse("It has no arm for that."),
    }
}

/// The hands that must be emptied for it.
fn in_the_way(figure: &Fighter, weapon: &Weapon, hand: usize) -> Vec<usize> {
    let takes_both = weapon.needs_both_hands() || figure.in_hand(0).is_some_and(Weapon::needs_both_hands);
    (0..2).filter(|&other| (other == hand || takes_both) && figure.kit.hands[other].is_some()).collect()
}

pub fn may_ready(figure: &Fighter, name: Name, grip: Grip) -> Result<(), Refusal> {
    match figure.content.weapons.get(name).filter(|_| figure.kit.pack.iter().any(|item| item.name == name)) {
        _ if !figure.allows(Rule::Prepare) => refuse("Weapons cannot be changed."),
        Some(weapon) => hand_for(figure, weapon, grip).map(drop),
        None => refuse("It is not carrying one."),
    }
}

pub fn ranks_to_ready(figure: &Fighter, name: Name, grip: Grip) -> i32 {
    let Some(weapon) = figure.content.weapons.get(name) else { return TASK };
    let stowed = hand_for(figure, weapon, grip).map_or(0, |hand| in_the_way(figure, weapon, hand).len() as i32);
    // A shield comes off the back, and a bow needs its arrow too.
    let tasks = if matches!(weapon.class, Class::Shield | Class::Projectile) { 2 } else { 1 };
    TASK * (tasks + if grip == Grip::Sheathing { stowed } else { 0 })
}

pub fn ready(world: &mut World, id: Id, name: Name, grip: Grip) -> Flow {
    let figure = fighter(world, id)?;
    may_ready(&figure, name, grip)?;
    let Some(weapon) = figure.content.weapons.get(name) else { return Ok(()) };
    let (hand, at) = (hand_for(&figure, weapon, grip)?, figure.pose.at);
    for other in in_the_way(&figure, weapon, hand) {
        match grip {
            Grip::Sheathing => change(world, id, |kit: &mut Kit| kit.pack.extend(kit.hands[other].take())),
            _ => let_fall(world, id, other, at, 0),
        }
    }
    impale::shed(world, id);
    take_out(world, id, name, hand);
    tell(world, Tone::Plain, id, format_args!("readies the {}", Lower(name)));
    Ok(())
}

/// What it will hold once it has drawn or picked up all that it has said, so that it can go on to state an attack.
pub fn once_ready(figure: &Fighter) -> Option<Kit> {
    let mut foreseen: Option<Kit> = None;
    for act in figure.doings.acts.iter().filter(|act| act.done.is_none()) {
        let (Action::Ready(name, _) | Action::PickUp(name)) = act.action else { continue };
        let then = Fighter { kit: foreseen.as_ref().unwrap_or(figure.kit), ..*figure };
        let (item, grip) = match act.action {
            Action::Ready(_, grip) => (then.kit.pack.iter().find(|item| item.name == name).copied(), Some(grip)),
            _ => (may_pick_up(&then, name).ok().map(|(_, item)| item), None),
        };
        let Some((item, weapon)) = item.zip(figure.content.weapons.get(name)) else { continue };
        let Ok(hand) = hand_for(&then, weapon, grip.unwrap_or(Grip::Dropping)) else { continue };
        let (mut kit, emptied) = (then.kit.clone(), in_the_way(&then, weapon, hand));
        if grip.is_some() || emptied.is_empty() {
            emptied.into_iter().for_each(|other| kit.hands[other] = None);
            kit.hands[hand] = Some(item);
            foreseen = Some(kit);
        }
    }
    foreseen
}

/// From the pack into an empty hand.
pub fn take_out(world: &mut World, id: Id, name: Name, hand: usize) {
    change(world, id, |kit: &mut Kit| {
        kit.hands[hand] = kit.pack.iter().position(|item| item.name == name).map(|nth| kit.pack.remove(nth));
    });
}

/// Into a hand if one is free for it, and otherwise into the pack.
pub fn receive(world: &mut World, id: Id, item: Item) -> Flow {
    let figure = fighter(world, id)?;
    let hand = figure.content.weapons.get(item.name).and_then(|weapon| {
        hand_for(&figure, weapon, Grip::Dropping).ok().filter(|&hand| in_the_way(&figure, weapon, hand).is_empty())
    });
    change(world, id, |kit: &mut Kit| match hand {
        Some(hand) => kit.hands[hand] = Some(item),
        None => kit.pack.push(item),
    });
    Ok(())
}

pub fn hand_of(figure: &Fighter, name: Name) -> Option<usize> {
    figure.kit.hands.iter().position(|item| item.is_some_and(|item| item.name == name))
}

/// Takes a weapon out of the hand that holds it.
pub fn release(world: &mut World, id: Id, name: Name) -> Option<Item> {
    let hand = hand_of(&fighter(world, id).ok()?, name)?;
    world.edit::<Kit>(id)?.hands[hand].take()
}

pub fn lay(world: &mut World, item: Item, owner: Id, at: Cell, rounds: u32) {
    world.create((Lying { item, owner, from: world.round() + rounds }, Position(at)));
}

/// It cannot be picked up for so many rounds.
pub fn let_fall(world: &mut World, id: Id, hand: usize, at: Cell, rounds: u32) {
    if let Some(item) = world.edit::<Kit>(id).and_then(|kit| kit.hands[hand].take()) {
        lay(world, item, id, at, rounds);
        tell(world, Tone::Quiet, id, format_args!("drops the {}", Lower(item.name)));
        impale::shed(world, id);
    }
}

/// An arm has become useless. A shield is strapped on, and stays.
pub fn lose_grip(world: &mut World, id: Id, limb: Name) -> Flow {
    let figure = fighter(world, id)?;
    let Some(hand) = figure.body.hands.iter().position(|&hand| hand == limb) else { return Ok(()) };
    let hand = if figure.in_hand(0).is_some_and(Weapon::needs_both_hands) { 0 } else { hand };
    if figure.in_hand(hand).is_some_and(|weapon| weapon.class != Class::Shield) {
        let_fall(world, id, hand, figure.pose.at, 0);
    }
    Ok(())
}

/// Takes armor points from a weapon that it holds.
pub fn dent(world: &mut World, id: Id, weapon: &Weapon, points: i32) -> Flow {
    let figure = fighter(world, id)?;
    let Some(hand) = hand_of(&figure, weapon.name).filter(|_| points > 0) else { return Ok(()) };
    let left = (figure.weapon_armor(weapon) - points).max(0);
    change(world, id, |kit: &mut Kit| {
        kit.hands[hand].iter_mut().for_each(|item| item.dents = (weapon.armor - left as u8).max(1));
        // The pieces are kept, for a Repair.
        kit.pack.extend(kit.hands[hand].take_if(|_| left == 0));
    });
    match left {
        0 => tell(world, Tone::Blow, id, format_args!("'s {} breaks", Lower(weapon.name))),
        _ => tell(world, Tone::Quiet, id, format_args!("'s {} is down to {left} AP", Lower(weapon.name))),
    }
    impale::shed(world, id);
    Ok(())
}

/// What lies within a figure's reach, its own first.
pub fn at_hand(figure: &Fighter) -> Vec<(Id, Lying)> {
    let (world, scene) = (figure.world, Scene::bare(figure.world));
    let is_near = |(id, _): &(Id, &Lying)| scene.reaches(figure.pose.at, world.pose(*id).at, 1);
    let mut things: Vec<_> = world.all::<Lying>().filter(is_near).map(|(id, lying)| (id, *lying)).collect();
    things.sort_by_key(|(_, lying)| (lying.owner != figure.id, lying.from));
    things
}

pub fn may_pick_up(figure: &Fighter, name: Name) -> Result<(Id, Item), Refusal> {
    match at_hand(figure).into_iter().find(|(_, lying)| lying.item.name == name) {
        _ if !figure.has_hand(0) && !figure.has_hand(1) => refuse("It has no arm for that."),
        None => refuse("There is none within reach."),
        Some((_, lying)) if lying.from > figure.world.round() => {
            refuse(format!("It cannot be got back before round {}.", lying.from))
        }
        Some((id, lying)) => Ok((id, lying.item)),
    }
}

pub fn pick_up(world: &mut World, id: Id, name: Name) -> Flow {
    let (thing, item) = may_pick_up(&fighter(world, id)?, name)?;
    world.destroy(thing);
    tell(world, Tone::Plain, id, format_args!("picks up the {}", Lower(name)));
    receive(world, id, item)
}
