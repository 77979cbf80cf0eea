//! A bout: fists only, until one is nearly down or twenty rounds are up.

use bevy_ecs::prelude::*;

use super::{
    health,
    scores::{change, fighter, fighters, options},
    state::{Beaten, Bout, Wounds},
};
use crate::battle::{Flow, Id, Narrator, Out, Side, Table, Tone, decide};

const ROUNDS: u32 = 20;
const LEAST_HP: i32 = 5;

pub fn count_out(world: &mut World, id: Id) -> Flow {
    if options(world).boxing.is_some() && !world.has::<Out>(id) && fighter(world, id)?.hp() < LEAST_HP {
        world.put(id, Beaten);
        world.say(Tone::Grave, |world| format!("{} is under {LEAST_HP} HP, and is counted out.", world.name(id)));
        health::leave_the_fight(world, id);
        let mut standing = fighters(world).filter(|boxer| boxer.is_up()).map(|boxer| boxer.side());
        let winner = standing.next().filter(|&side| !world.stage().is_endless && standing.all(|other| other == side));
        drop(standing);
        if winner.is_some() {
            decide(
                world,
                winner,
                format!("{} was counted out with {} HP left.", world.name(id), fighter(world, id)?.hp()),
            );
        }
    }
    Ok(())
}

/// At the last bell, the side that has lost fewest hit points wins.
pub fn ring_the_bell(world: &mut World) {
    if world.round() < ROUNDS || options(world).boxing.is_none() {
        return;
    }
    let lost = |side: Side| -> i32 {
        let team = fighters(world).filter(|boxer| boxer.side() == side);
        team.map(|boxer| boxer.wounds.fresh).sum()
    };
    let mut cards: Vec<_> =
        fighters(world).filter(|boxer| boxer.is_up()).map(|boxer| (lost(boxer.side()), boxer.side().0)).collect();
    cards.sort_unstable();
    cards.dedup();
    if let [(least, side), (next, _), ..] = cards[..] {
        let why = format!("After {ROUNDS} rounds the hit points lost are {least} against {next}.");
        decide(world, (least < next).then_some(Side(side)), why);
    }
}

pub fn forget_soft_damage(world: &mut World) -> Flow {
    if options(world).boxing != Some(Bout::Soft) {
        return Ok(());
    }
    for id in world.figures().collect::<Vec<_>>() {
        change(world, id, |wounds: &mut Wounds| {
            *wounds = Wounds { lost: (wounds.lost + wounds.deferred - wounds.fresh).max(0), fresh: 0, deferred: 0 }
        });
        if world.has::<Out>(id) && fighter(world, id)?.hp() > 0 {
            health::wake(world, id)?;
        }
    }
    world.say(Tone::Plain, |_| "The bruises are soon forgotten.".into());
    Ok(())
}
