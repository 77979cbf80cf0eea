//! Attacks that are made out of turn: a Readied Action, and those that an ally's ability grants (§5).

use bevy_ecs::prelude::*;

use super::{
    ability::{self, Price, Takes},
    aim::{self, Pointer},
    asking,
    content::{self, Effect, Entry, Lasting, Moment, Slot, Test, Trait, Via},
    doing::Doing,
    fighter::{Fighter, fighter},
    signature,
    state::Nature,
    statuses::{self, Stacking},
    tactics,
};
use crate::{
    battle::{Aim, Flow, Id, Reply, Table},
    files::Name,
};

#[derive(Clone, Copy)]
enum Cue {
    Reach,
    Range,
    Sight,
    Attack,
}

impl Cue {
    const ALL: [Self; 4] = [Self::Range, Self::Reach, Self::Sight, Self::Attack];

    fn words(self) -> &'static str {
        ["A foe comes into reach", "A foe comes into range", "A foe moves in sight", "A foe attacks"][self as usize]
    }

    /// One that is out of range when it comes does not set it off, so range and sight need no test of their own.
    fn trigger(self, entry: Name) -> Trait {
        let (moment, test) = match self {
            Self::Reach => (Moment::Steps, Test::InReach),
            Self::Range | Self::Sight => (Moment::Steps, Test::Seen),
            Self::Attack => (Moment::HasAttacked, Test::Seen),
        };
        Trait::Sees(moment, [Test::Foe, test].into(), [Effect::Loose(entry)].into())
    }
}

/// Its Actions that are aimed at a foe or at a foe's square.
fn attacks<'w>(user: &Fighter<'w>) -> Vec<&'w Entry> {
    let mut attacks = user.repertoire();
    attacks.retain(|entry| entry.slot == Slot::Action && entry.is_attack() && entry.partners.is_empty());
    attacks.retain(|entry| {
        matches!(aim::pointer(user, entry.shape(0)), Pointer::Figure | Pointer::Square) || user.is_mob()
    });
    attacks
}

pub fn ready(world: &mut World, doing: &mut Doing) -> Flow {
    let id = doing.user();
    let names: Vec<Name> = attacks(&fighter(world, id)?).iter().map(|entry| entry.name).collect();
    let Some(entry) = signature::pick_name(world, id, &names, |world| format!("What does {} Ready?", world.name(id)))?
    else {
        return Ok(());
    };
    let cue = asking::pick(
        world,
        id,
        "cue",
        (&Cue::ALL, 0),
        |_, cue| Reply::new(cue.words()),
        |_| format!("What sets {entry} off?"),
    )?;
    let traits = cue.map(|cue| cue.trigger(entry)).into_iter().collect();
    statuses::lay(world, doing, id, Nature::Mark(traits), Lasting::Round, (0, Stacking::Higher))
}

/// A use that is aimed and priced, with `takes` in place of its own slot.
fn line_up(
    user: &Fighter,
    entry: &Entry,
    target: Id,
    takes: Takes,
    cause: &Doing,
) -> Option<(Doing, Price, aim::Aimed)> {
    let mut doing = Doing::of(user, entry, 0);
    (doing.depth, doing.act.chain) = (cause.depth + 1, cause.act.chain.max(1));
    signature::prepare(user, entry, &mut doing).ok()?;
    let aimed = aim::resolve(user, &mut doing, entry.shape(0), &Aim::Figure(target)).ok()?;
    let is_fit = super::judge::Eyes::doing(user.world, &doing).pass(&entry.needs, Some(target));
    Some((doing.clone(), ability::cost(user, entry, &doing, takes).ok().filter(|_| is_fit)?, aimed))
}

pub fn loose(world: &mut World, cause: &Doing, target: Option<Id>, name: Name) -> Flow {
    let (content, user) = (content::of(world), fighter(world, cause.user())?);
    let (Some(entry), Some(target), Ok(takes)) = (content.entries.get(name), target, user.may_react()) else {
        return Ok(());
    };
    let Some((mut doing, price, aimed)) = line_up(&user, entry, target, takes, cause).filter(|_| cause.act.chain <= 1)
    else {
        return Ok(());
    };
    drop(user);
    doing.act.via = Via::Readied;
    signature::shed(world, cause.user(), cause.origin.name)?;
    ability::carry_out(world, &mut doing, entry, price, &aimed.targets)
}

/// One weapon attack, or one Core that costs no Strain: on whoever is Named if that is a foe, or else on any.
pub fn free_attack(world: &mut World, cause: &Doing, id: Id, takes_reaction: bool) -> Flow {
    let content = content::of(world);
    let Some(user) = fighter(world, id).ok().filter(|user| user.is_up()) else { return Ok(()) };
    let Ok(takes) = (if takes_reaction { user.may_react() } else { Ok(Takes::Nothing) }) else { return Ok(()) };
    let named = cause.origin.named.filter(|&named| world.side(named) != user.side);
    let foes = world.figures().filter(|&foe| {
        world.side(foe) != user.side && !world.has::<crate::battle::Out>(foe) && named.is_none_or(|named| named == foe)
    });
    let foes: Vec<Id> = foes.collect();
    let is_core = |entry: &&Entry| entry.sort == content::Sort::Core && entry.strain == 0 && !entry.strikes();
    let plain = content.entries.get(Name::new(if user.is_mob() { "Swarm" } else { "One Strike" }));
    let entries = attacks(&user)
        .into_iter()
        .filter(is_core)
        .filter_map(|entry| content.entries.get(entry.name))
        .rev()
        .take(2)
        .chain(plain);
    let options: Vec<_> = entries
        .flat_map(|entry| foes.iter().map(move |&foe| (entry, foe)))
        .filter_map(|(entry, foe)| Some((entry, foe, line_up(&user, entry, foe, takes, cause)?)))
        .collect();
    let worth = |(entry, _, (doing, _, aimed)): &(&Entry, Id, (Doing, Price, aim::Aimed))| {
        tactics::worth_of(&user, doing, &aimed.targets, &entry.effects)
    };
    let advice = if options.iter().any(|it| worth(it) > 0) { asking::best(&options, worth) } else { options.len() };
    drop(user);
    let label = |world: &World, index: usize| match options.get(index) {
        Some((entry, foe, _)) => Reply::new(format!("{} on {}", entry.name, world.name(*foe))).at(world.pose(*foe).at),
        None => Reply::new("No attack"),
    };
    let places: Vec<usize> = (0..=options.len()).collect();
    let picked = asking::pick(world, id, "free attack", (&places, advice), label, |world| {
        format!("{}: {} may attack.", cause.origin.name, world.name(id))
    })?;
    let Some((entry, _, (mut doing, price, aimed))) = picked.and_then(|index| options.into_iter().nth(index)) else {
        return Ok(());
    };
    ability::carry_out(world, &mut doing, entry, price, &aimed.targets)
}
