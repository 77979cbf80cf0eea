//! Stun Checks, shoves and being driven back a band.

use bevy_ecs::prelude::*;

use super::{
    grapple,
    matrix::d6,
    movement,
    scene::Scene,
    scores::{change, fighter, options},
    state::{Doings, Intent, Pinned, Praying, Shoved, Stunned},
};
use crate::battle::{Flow, Id, Narrator, Table, Tone};

pub fn check(world: &mut World, id: Id, by: Id) -> Flow {
    let roll = d6(world, id, "Stun Check", |roll| match roll {
        5.. => ("Shrugs it off", true),
        3.. => ("Stunned", false),
        _ => ("Stunned and driven back", false),
    })?;
    if fighter(world, id)?.hp() <= 0 {
        return Ok(());
    }
    if roll >= 5 {
        world.say(Tone::Quiet, |world| format!("{} passes a Stun Check.", world.name(id)));
        return Ok(());
    }
    stun(world, id, (3 - roll).max(0), false)?;
    if roll <= 2 && options(world).push_back { push(world, id, by) } else { Ok(()) }
}

/// The round of a figure's next action: this one if that is unspent.
pub fn next_action(world: &World, id: Id) -> u32 {
    world.round() + u32::from(world.of::<Doings>(id).is_some_and(|doings| doings.is_spent))
}

/// It loses its next action. Stuns do not add.
pub fn stun(world: &mut World, id: Id, penalty: i32, is_recoil: bool) -> Flow {
    let until = next_action(world, id);
    suffer(world, id, Stunned { penalty, until, is_recoil });
    world.say(Tone::Blow, |world| {
        let when = if until > world.round() { "next round's" } else { "this round's" };
        let defense = if penalty > 0 { format!(", and defends at -{penalty}") } else { String::new() };
        format!("{} is Stunned: it loses {when} action{defense}.", world.name(id))
    });
    world.moment("stunned");
    Ok(())
}

fn suffer(world: &mut World, id: Id, new: Stunned) {
    let worse = world.of::<Stunned>(id).map_or(new, |old| Stunned {
        penalty: old.penalty.max(new.penalty),
        until: old.until.max(new.until),
        is_recoil: old.is_recoil && new.is_recoil,
    });
    world.put(id, worse);
    // A wound loses a prayer by itself, and says so as the round ends.
    if world.has::<Praying>(id) && world.of::<Doings>(id).is_some_and(|doings| !doings.was_hurt) {
        world.strip::<Praying>(id);
        world.say(Tone::Plain, |world| format!("{} is interrupted, and the prayer is lost.", world.name(id)));
    }
    change(world, id, |doings: &mut Doings| {
        if !doings.is_spent {
            (doings.intent, doings.is_spent) = (Intent::Lost, doings.has_had_slot);
        }
    });
    world.call(id, "Stunned");
    grapple::free_from(world, id, "breaks free");
}

/// After a Shield Bash or a Body Slam.
pub fn shove(world: &mut World, id: Id, by: Id) -> Flow {
    let roll =
        d6(world, id, "Keeping its feet", |roll| if roll > 3 { ("Stands firm", true) } else { ("Shoved", false) })?;
    if roll <= 3 && fighter(world, id)?.hp() > 0 {
        suffer(world, id, Stunned { penalty: 0, until: world.round(), is_recoil: false });
        world.put(id, Shoved(by));
        world.say(Tone::Blow, |world| format!("{} reels, and does nothing more this round.", world.name(id)));
    }
    Ok(())
}

/// One cell straight away from the attacker, or nothing if that is blocked.
pub fn push(world: &mut World, id: Id, by: Id) -> Flow {
    let scene = Scene::of(world);
    let (piece, pusher, grid) = (scene.piece(id)?, scene.piece(by)?, scene.map.grid);
    let nearest = crate::grid::pairs(&pusher.cells, &piece.cells).min_by_key(|&(from, to)| grid.distance(from, to));
    let to = nearest.and_then(|(from, to)| grid.line(piece.pose.at, piece.pose.at + (to - from)).next());
    let is_open = |&to: &_| scene.can_slide(piece, to) && scene.in_the_way(&piece.at(to)).next().is_none();
    let to = to.filter(is_open).filter(|_| piece.is_up && !world.has::<Pinned>(id));
    drop(scene);
    if let Some(to) = to {
        movement::shift(world, id, &[to]);
        world.say(Tone::Plain, |world| format!("{} is driven back a band.", world.name(id)));
    }
    Ok(())
}
