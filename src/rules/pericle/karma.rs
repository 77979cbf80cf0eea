//! Karma re-rolls (Pericle, "Karma and Ardence").

use bevy_ecs::prelude::*;

use super::state::{Dead, ENEMIES, HEROES, Karma};
use crate::battle::{Asking, Flow, Id, Narrator, Offer, Prompt, Side, Table, Tone, Worth};

pub const KARMA: &str = "Karma";

/// How a set of dice fell.
pub struct Stakes {
    /// The side that would like them rolled again.
    pub against: Option<Side>,
    pub matters: bool,
}

fn holders(world: &World, side: Side) -> impl Iterator<Item = (Id, &Karma)> {
    world.all::<Karma>().filter(move |&(id, karma)| karma.0 > 0 && world.side(id) == side && !world.has::<Dead>(id))
}

/// Rolls one set of dice and lets a side with Karma have it rolled again, once and for good.
pub fn with_karma<T>(
    world: &mut World,
    what: &str,
    roll: impl Fn(&mut World) -> Flow<T>,
    stakes: impl Fn(&T) -> Stakes,
) -> Flow<T> {
    let first = roll(world)?;
    let stakes = stakes(&first);
    for side in [HEROES, ENEMIES] {
        let Some((payer, &Karma(left))) =
            holders(world, side).max_by_key(|&(id, karma)| (karma.0, std::cmp::Reverse(id)))
        else {
            continue;
        };
        let worth = match stakes.against == Some(side) {
            true if stakes.matters => Worth::Matters,
            true => Worth::Possible,
            false => Worth::Pointless,
        };
        if worth > Worth::Pointless {
            world.moment("karma");
        }
        let prompt = |world: &World| {
            let in_all: u32 = holders(world, side).map(|(_, karma)| u32::from(karma.0)).sum();
            Prompt::new(
                format!("Spend Karma to roll the {} again?", what.to_lowercase()),
                ["Let it stand".into(), format!("Re-roll ({in_all} Karma left)")],
            )
        };
        if world.offer(side, Offer { kind: KARMA, worth, replies: 2, best: 1 }, prompt)? == 1 {
            world.put(payer, Karma(left - 1));
            world.call(payer, KARMA);
            world.say(Tone::Plain, |world| {
                format!("{} spends Karma, and the {} is rolled again.", world.name(payer), what.to_lowercase())
            });
            return roll(world);
        }
    }
    Ok(first)
}
