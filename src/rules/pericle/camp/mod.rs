//! Between fights: what the story does to the party, and what its heroes do for themselves.

mod advice;
mod errands;
mod pages;
mod rest;
mod spells;
mod story;
#[cfg(test)]
mod tests;

use bevy_ecs::prelude::*;

pub use advice::advise;
pub use errands::{Errand, permit, run};
pub use story::{Story, tell};

use super::{
    Pericle,
    action::Action,
    career,
    content::Content,
    hero::Character,
    scores::combatant,
    state::{Camp, Dead, HEROES, Respite, Saga, Unconscious},
};
use crate::{
    battle::{Camping, Deed, Id, Joining, Library, Out, Page, Refusal, Switch, Table, Telling, Turn, refuse},
    files::{Place, Problem, Source},
};

/// A house value: the gold that a newcomer brings for each XP of the party's.
const GOLD_TO_AN_XP: u32 = 3;

pub fn respite(world: &World) -> Option<Respite> {
    world.of::<Camp>(Id::TABLE).map(|camp| camp.0)
}

pub fn turn(world: &World) -> Turn {
    let figures = career::heroes(world);
    Turn { side: HEROES, figures, instruction: "The party is between fights.", pass: "Stay", wasteful: false }
}

fn living(world: &World) -> Vec<Id> {
    career::heroes(world).into_iter().filter(|&id| !world.has::<Dead>(id)).collect()
}

fn conscious(world: &World) -> Vec<Id> {
    career::heroes(world).into_iter().filter(|&id| !world.has::<Out>(id)).collect()
}

/// Changes a hero in a way that cannot be refused.
fn change(world: &mut World, id: Id, change: impl FnOnce(&mut Character, &Content)) {
    if let Ok(mut hero) = career::character(world, id) {
        change(&mut hero, world.resource());
        career::rewrite(world, id, hero);
    }
}

/// One of a hero's reasons, as a sentence.
fn refusal(cause: String) -> Refusal {
    Refusal(crate::files::sentence(&cause).into())
}

impl Camping for Pericle {
    fn ready_made(&self, library: &mut Library) -> Result<Vec<Source>, Problem> {
        let content = Content::read(library, None)?;
        Ok(Character::ready_made(&content).map(|hero| Source::new(hero.name.as_str(), &hero.to_text())).collect())
    }

    fn party_switches(&self) -> &'static [Switch] {
        &super::SWITCHES[..4]
    }

    fn camp_option(&self, camp: Option<Place>) -> Result<String, Problem> {
        let respite = camp.map(Place::parse).transpose()?.unwrap_or(Respite::Road);
        Ok(ron::to_string::<Respite>(&respite).unwrap_or_default())
    }

    fn story_deed(&self, world: &World, place: Place) -> Result<Telling, Problem> {
        let story: Story = place.parse()?;
        place.blame(story.telling(world.resource()))
    }

    fn arrival(&self) -> Deed {
        Deed::of(&Action::Story(Story::Arrive))
    }

    fn departure(&self) -> Deed {
        Deed::of(&Action::Story(Story::Depart))
    }

    fn warning(&self, world: &World) -> Option<String> {
        let is_doomed = |&id: &Id| world.has::<Unconscious>(id) && !world.has::<Saga>(id);
        let doomed: Vec<_> = world.figures().filter(is_doomed).map(|id| world.name(id)).collect();
        (!doomed.is_empty())
            .then(|| format!("{} will die unless brought round before you go on.", doomed.join(" and ")))
    }

    fn means(&self, world: &World, figure: Id) -> String {
        career::character(world, figure).map_or_else(
            |_| String::new(),
            |hero| {
                let (xp, karma) = (hero.xp(world.resource()).total(), hero.karma + u8::from(hero.inspired));
                format!("{xp} XP · {} gold · {karma} Karma", hero.gold)
            },
        )
    }

    fn pages(&self, world: &World, figure: Id) -> Vec<Page> {
        combatant(world, figure).ok().and_then(|figure| pages::of(&figure).ok()).unwrap_or_default()
    }

    fn may_recruit(&self, world: &World) -> Result<(), Refusal> {
        match respite(world).is_some_and(Respite::is_recovery) || conscious(world).is_empty() {
            true => Ok(()),
            false => refuse("A new hero can join at the party's next Recovery."),
        }
    }

    fn recruit(&self, world: &World, newcomer: &Source, joining: Joining) -> Result<String, Problem> {
        let mut hero = Character::read(newcomer, world.resource())?;
        let refused = |cause: &dyn std::fmt::Display| Problem::new(&newcomer.name, cause);
        if hero.dead {
            return Err(refused(&format!("{} is dead", hero.name)));
        }
        if let Joining::Beside(id) | Joining::InPlaceOf(id) | Joining::Inheriting(id) = joining {
            let peer = career::character(world, id).map_err(|refusal| refused(&refusal))?;
            let behind = peer.earned_xp.saturating_sub(hero.earned_xp);
            (hero.earned_xp, hero.gold) =
                (hero.earned_xp + behind, hero.gold.saturating_add(GOLD_TO_AN_XP * u32::from(behind)));
            if joining == Joining::Inheriting(id) {
                hero.inherit(&peer);
            }
        }
        hero.seasoned = true;
        Ok(hero.to_text())
    }
}
