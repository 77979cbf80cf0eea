//! What a campaign's story gives a party, and asks of it.

use bevy_ecs::prelude::*;
use serde::{Deserialize, Serialize};

use super::{award, close_contract, living, rewrite};
use crate::{
    battle::{Deed, Flow, Id, Narrator, Out, Table, Telling, Tone, Verdict, refuse},
    rules::terhia::{
        action::Action,
        asking,
        checks::Check,
        content::{Attribute, HIGHEST_LEVEL, Piece, Rank, Via},
        fighter::fighter,
        hero::{MOST_RELICS, Relic},
        state::options,
    },
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub enum Story {
    Proofs(u8),
    CloseContract,
    /// Other work, not played out, brings everyone to this level.
    Seasons(u8),
    Seals(u16),
    /// Every piece of gear, of this tier.
    Kit(Rank),
    Relic(Relic),
    Check {
        attribute: Attribute,
        difficulty: u8,
        /// The Rank Bonus is added.
        #[serde(default)]
        trained: bool,
    },
    Arrive,
    Depart,
}

impl Story {
    pub(super) fn telling(self) -> Result<Telling, String> {
        let plain = Telling {
            deed: Deed::of(&Action::Story(self.clone())),
            words: String::new(),
            icon: "dice",
            is_personal: false,
            can_fail: false,
        };
        match self {
            Self::Arrive | Self::Depart => Err("that happens in every scene by itself".into()),
            Self::Seasons(level) if !(1..=HIGHEST_LEVEL).contains(&level) => {
                Err(format!("a level is from 1 to {HIGHEST_LEVEL}"))
            }
            Self::Relic(relic)
                if relic.seat.is_some()
                    || relic.rank < relic.power.least_rank()
                    || (relic.sinks && relic.rank < Rank::Master) =>
            {
                Err("a relic is found unseated, and of a rank that can do what it does".into())
            }
            Self::Check { attribute, difficulty, .. } => Ok(Telling {
                words: format!("{attribute} against {difficulty}"),
                is_personal: true,
                can_fail: true,
                ..plain
            }),
            _ => Ok(plain),
        }
    }
}

pub fn tell(world: &mut World, id: Id, story: &Story) -> Flow {
    if options(world).camp.is_none() {
        return refuse("That happens between fights.");
    }
    let (everyone, say) = (living(world), |world: &mut World, text: String| world.say(Tone::Plain, |_| text));
    match *story {
        Story::Proofs(proofs) => award(world, proofs, "the party has earned it", |_| {})?,
        Story::CloseContract => close_contract(world)?,
        Story::Seasons(level) => {
            say(world, format!("The seasons turn, and every hero is at least level {level}."));
            for id in everyone {
                rewrite(world, id, |hero, _| {
                    let was = hero.rank();
                    hero.level = hero.level.max(level);
                    if hero.rank() > was {
                        (hero.career.has_gate, hero.career.may_retrain, hero.career.proofs) = (false, true, 0);
                    }
                })?;
            }
        }
        Story::Seals(seals) => {
            say(world, format!("Each hero is paid {seals} seals."));
            for id in everyone {
                rewrite(world, id, |hero, content| {
                    hero.identity.seals = Some(hero.identity.coin(content).0.saturating_add(seals.into()))
                })?;
            }
        }
        Story::Kit(tier) => {
            say(world, format!("Each hero has a full kit of {tier} gear."));
            for id in everyone {
                rewrite(world, id, |hero, _| {
                    hero.outfit(Piece::ALL.into_iter().map(|piece| hero.tier(piece)).fold(tier, Rank::max))
                })?;
            }
        }
        Story::Relic(relic) => {
            let has_room = |&id: &Id| {
                world
                    .of::<crate::rules::terhia::state::Hero>(id)
                    .is_some_and(|hero| hero.character.relics.len() < MOST_RELICS)
            };
            let takers: Vec<_> = everyone.into_iter().filter(has_room).map(Some).collect();
            let text = |world: &World| {
                format!("Who takes {}?\n{}", relic.name, relic.describe(&crate::rules::terhia::content::of(world)))
            };
            if let Some(taker) = asking::pick_figure(world, id, (&takers, 0), text)? {
                say(world, format!("{} takes {}.", world.name(taker), relic.name));
                rewrite(world, taker, |hero, _| hero.relics.push(relic))?;
            }
        }
        Story::Check { attribute, difficulty, trained } => {
            if world.has::<Out>(id) && everyone.iter().any(|&other| !world.has::<Out>(other)) {
                return refuse("It is in no state to try.");
            }
            let roller = fighter(world, id)?;
            let (check, mut doing) =
                (Check::best(&roller, &[attribute], difficulty.into(), trained), roller.plain_doing("Check"));
            drop(roller);
            doing.act.via = Via::Ability;
            let passed = check.roll(world, &doing, attribute.word())?;
            world.put(Id::TABLE, Verdict(passed));
        }
        Story::Arrive | Story::Depart => {}
    }
    Ok(())
}
