//! Between fights: what a fight leaves behind, and a party that lasts (§10, §13).

mod errands;
mod pages;
mod story;
#[cfg(test)]
mod tests;

use bevy_ecs::prelude::*;
pub use errands::{Errand, advise, run};
pub use pages::choices;
pub use story::{Story, tell};

use super::{
    Terhia,
    action::Action,
    content::{self, Condition, Content, Lasting, Tag},
    doing::Ids,
    fighter::{Fighter, fighter},
    health,
    hero::{Character, PROOFS_TO_A_LEVEL, Proof},
    marks,
    setup::{self, Recruit},
    state::{Dead, Downed, Feats, Hero, Respite, Sheet, Stock, Summoned, options},
    statuses, sustain,
};
use crate::{
    battle::{
        Camping, Deed, Flow, Id, Joining, Keepsake, Library, Narrator, Out, Outcome, Page, Refusal, Side, Switch,
        Table, Telling, Tone, Turn, refuse,
    },
    files::{Place, Problem, Source, counted},
};

/// After a fight of its own, a party can do all that it could in a town.
fn respite(world: &World) -> Respite {
    options(world).camp.unwrap_or(Respite::Town)
}

fn members(world: &World) -> Ids {
    world.with::<Hero>().filter(|&id| world.side(id) == Side::PARTY).collect()
}

fn living(world: &World) -> Ids {
    members(world).into_iter().filter(|&id| !world.has::<Dead>(id)).collect()
}

/// Its file, brought up to date with what has happened to it.
pub fn character(figure: &Fighter) -> Result<Character, Refusal> {
    let Some(hero) = figure.get::<Hero>() else { return refuse("Only a hero can.") };
    let (mut hero, world) = (Character::clone(&hero.character), figure.world);
    let is_lost_companion = |(id, summoned): (Id, &Summoned)| {
        summoned.owner == figure.id
            && summoned.entry.key() == "companion"
            && world.of::<Dead>(id).is_some_and(|dead| !dead.has_fled)
            && world.of::<Sheet>(id).is_some_and(|sheet| sheet.0.tags.contains(&Tag::Companion))
    };
    let stock = figure
        .get::<Stock>()
        .filter(|stock| **stock != hero.prepared(figure.content) && hero.prepares(figure.content).contains(&true));
    let career = &mut hero.career;
    (career.marks, career.wounds) = (figure.vitals.marks, (figure.full_vigor() - figure.vigor().max(0)).max(0) as u16);
    (career.spent, career.poisoned) =
        (figure.vitals.spent.clamp(0, 99) as u8, figure.stacks(Condition::Poisoned) as u8);
    (career.somas, career.stock) = (figure.somas().map(|soma| soma.origin.entry).collect(), stock.cloned());
    career.is_bereft |= world.all::<Summoned>().any(is_lost_companion);
    career.is_dead = figure.is_dead() || career.marks >= marks::THE_END;
    Ok(hero)
}

pub fn keepsake(figure: &Fighter) -> Option<Keepsake> {
    let (file, hero) = (figure.get::<Hero>()?.file?, character(figure).ok()?);
    Some(Keepsake { file, text: hero.to_text(), is_dead: hero.career.is_dead })
}

/// Changes a hero, and works out its numbers again.
fn rewrite(world: &mut World, id: Id, change: impl FnOnce(&mut Character, &Content)) -> Flow {
    let (content, figure) = (content::of(world), fighter(world, id)?);
    let (mut hero, file) = (character(&figure)?, figure.get::<Hero>().and_then(|hero| hero.file));
    drop(figure);
    change(&mut hero, &content);
    world.strip::<(Out, Downed)>(id);
    Recruit::of_hero(hero, file, &content, options(world)).map_err(|cause| Refusal(cause.into()))?.embody(world, id);
    super::state::change(world, id, |downed: &mut Downed| downed.is_stable = true);
    // It may have got up under another.
    super::settle::part(world);
    Ok(())
}

/// The tally stops at five while the next level is a rank whose gate is shut.
fn prove(hero: &mut Character, proofs: u8) {
    let is_barred = hero.level.is_multiple_of(4) && !hero.career.has_gate;
    hero.career.proofs = hero.career.proofs.saturating_add(proofs).min(if is_barred { PROOFS_TO_A_LEVEL } else { 99 });
}

fn award(world: &mut World, proofs: u8, why: &str, also: impl Fn(&mut Character)) -> Flow {
    world.say(Tone::Grave, |_| format!("{}: {why}.", counted(proofs, "Proof")));
    living(world).into_iter().try_for_each(|id| {
        rewrite(world, id, |hero, _| {
            also(hero);
            prove(hero, proofs);
        })
    })
}

fn close_contract(world: &mut World) -> Flow {
    award(world, 1, "the contract is closed", |hero| hero.career.proved.clear())
}

/// Whatever lasted only for the fight ends, the fallen are seen to, and the winners count their Proofs.
pub fn conclude(world: &mut World) -> Flow {
    super::effects::refuel(world);
    let has_won = world.of::<Outcome>(Id::TABLE).is_some_and(|outcome| outcome.winner == Some(Side::PARTY));
    for id in members(world) {
        sustain::end(world, id)?;
        let somas: Vec<_> = fighter(world, id)?.somas().map(|soma| soma.key()).collect();
        statuses::remove(world, id, |it| {
            it.condition() != Some(Condition::Poisoned)
                && !(it.term.lasting == Lasting::Fight && somas.contains(&it.key()))
        })?;
        health::stabilize(world, id);
    }
    // Only heroes from files have anything to keep.
    let Some(first) = living(world)
        .into_iter()
        .find_map(|id| world.of::<Hero>(id).filter(|hero| has_won && hero.file.is_some()))
        .cloned()
    else {
        return Ok(());
    };
    let feats = world.of::<Feats>(Id::TABLE).copied().unwrap_or_default();
    let earned = [
        (Proof::CrossReading, u8::from(feats.cross_reading), "two schools Read one Boss"),
        (Proof::Join, u8::from(feats.join), "a Join landed against a Boss"),
        (Proof::Boss, 2 * u8::from(feats.structure.is_some()), "a Boss fell through its structure"),
        (Proof::Boss, u8::from(feats.attrition && feats.structure.is_none()), "a Boss was worn down"),
    ];
    for (proof, count, why) in
        earned.into_iter().filter(|(proof, count, _)| *count > 0 && !first.character.career.proved.contains(proof))
    {
        award(world, count, why, |hero| {
            hero.career.proved.push(proof);
            hero.career.has_gate |= proof == Proof::Boss && feats.structure >= Some(hero.rank());
        })?;
    }
    if options(world).unfinished { Ok(()) } else { close_contract(world) }
}

pub fn turn(world: &World) -> Option<Turn> {
    let is_ours = options(world).camp.is_some() || world.of::<Outcome>(Id::TABLE)?.winner == Some(Side::PARTY);
    let figures: Vec<Id> =
        members(world).into_iter().filter(|&id| options(world).camp.is_some() || !world.has::<Out>(id)).collect();
    let instruction = "The fight is over. The party can heal, take a Breather or Rest.";
    (is_ours && !figures.is_empty()).then_some(Turn {
        side: Side::PARTY,
        figures,
        instruction,
        pass: "Stay",
        wasteful: false,
    })
}

impl Camping for Terhia {
    fn ready_made(&self, library: &mut Library) -> Result<Vec<Source>, Problem> {
        let content = Content::read(library, None)?;
        let heroes = content.heroes.iter().filter_map(|hero| setup::ready_made(&content, hero.name, 1));
        Ok(heroes.map(|hero| Source::new(hero.name.as_str(), &hero.to_text())).collect())
    }

    fn party_switches(&self) -> &'static [Switch] {
        &[]
    }

    fn camp_option(&self, camp: Option<Place>) -> Result<String, Problem> {
        Ok(format!("{:?}", camp.map(Place::parse).transpose()?.unwrap_or(Respite::Road)))
    }

    fn story_deed(&self, _: &World, place: Place) -> Result<Telling, Problem> {
        place.blame(place.parse::<Story>()?.telling())
    }

    fn arrival(&self) -> Deed {
        Deed::of(&Action::Story(Story::Arrive))
    }

    fn departure(&self) -> Deed {
        Deed::of(&Action::Story(Story::Depart))
    }

    fn warning(&self, world: &World) -> Option<String> {
        let downed: Vec<_> =
            living(world).into_iter().filter(|&id| world.has::<Downed>(id)).map(|id| world.name(id)).collect();
        (!downed.is_empty())
            .then(|| format!("{} will still be Downed. A Breather would see to that.", downed.join(" and ")))
    }

    fn means(&self, world: &World, figure: Id) -> String {
        let hero = world.of::<Hero>(figure).map(|hero| &hero.character);
        hero.map(|hero| format!("Level {} · Proofs {}", hero.level, hero.career.proofs)).unwrap_or_default()
    }

    fn pages(&self, world: &World, figure: Id) -> Vec<Page> {
        fighter(world, figure).ok().and_then(|figure| pages::of(&figure).ok()).unwrap_or_default()
    }

    fn may_recruit(&self, world: &World) -> Result<(), Refusal> {
        if respite(world) == Respite::Town || living(world).is_empty() {
            Ok(())
        } else {
            refuse("A new hero can join in the next town.")
        }
    }

    /// A newcomer enters at the party's level, with its tally.
    fn recruit(&self, world: &World, newcomer: &Source, joining: Joining) -> Result<String, Problem> {
        let content = content::of(world);
        let mut hero = Character::read(newcomer, &content)?;
        if hero.career.is_dead {
            return Err(Problem::new(&newcomer.name, format!("{} is dead, or has come to its End", hero.name)));
        }
        if let Joining::Beside(id) | Joining::InPlaceOf(id) | Joining::Inheriting(id) = joining {
            let peers = living(world).into_iter().chain([id]).filter_map(|id| world.of::<Hero>(id));
            let Some(peer) = peers.map(|it| &it.character).max_by_key(|it| it.level) else { return Ok(hero.to_text()) };
            hero = if hero.level > peer.level {
                hero.at_level(peer.level, &content)
            } else {
                Character { level: peer.level, ..hero }
            };
            (hero.career.proofs, hero.career.has_gate) = (peer.career.proofs, peer.career.has_gate);
            if let Some(heir) = world.of::<Hero>(id).filter(|_| joining == Joining::Inheriting(id)) {
                hero.outfit(heir.character.tier(content::Piece::Chest));
                hero.relics
                    .extend(heir.character.relics.iter().map(|relic| super::hero::Relic { seat: None, ..*relic }));
            }
        }
        Ok(hero.to_text())
    }
}
