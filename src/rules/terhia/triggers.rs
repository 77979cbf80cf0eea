//! A moment: first the triggers of the figure that it happens to, and then whoever else is watching.

use bevy_ecs::prelude::*;
use smallvec::SmallVec;

use super::{
    ability,
    content::{self, Effects, Entry, Moment, Slot, Trait, Who},
    doing::{Doing, Happening, Ids, Occasion},
    effects,
    fighter::{Fighter, Holder, Vessel, fighter},
    judge::Eyes,
    state::{Nature, Sheet, Statuses, Zone},
    tactics, turn,
};
use crate::{
    battle::{Asking, Flow, Foresight, Id, Offer, Out, Prompt, Table, Worth},
    files::Name,
};

const DEEPEST: u8 = 12;

struct Due {
    doing: Doing,
    target: Id,
    effects: Effects,
}

type Dues = SmallVec<[Due; 0]>;

fn due(world: &World, holder: &Holder, bearer: Id, target: Id, effects: &Effects) -> Due {
    Due { doing: Doing::triggered(world, holder, bearer), target, effects: effects.clone() }
}

pub fn raise(world: &mut World, event: &mut Happening) -> Flow {
    // Odds assume that nothing intervenes.
    if event.depth > DEEPEST || world.is_foreseeing() {
        return Ok(());
    }
    own(world, event, |_| true)?;
    for watcher in watchers(world, event) {
        watch(world, watcher, event)?;
    }
    let mut dues = Dues::new();
    for (id, zone) in world.all::<Zone>() {
        for found in zone.traits.iter() {
            let holder = zone.holder(id);
            if let Trait::Sees(moment, tests, effects) = found
                && *moment == event.moment
                && Eyes::watching(world, &holder, Occasion::of(event, Some(event.subject)))
                    .pass(tests, Some(event.subject))
            {
                dues.push(due(world, &holder, zone.origin.by, event.subject, effects));
            }
        }
    }
    fire(world, dues, event)
}

pub fn tell(world: &mut World, mut event: Happening) -> Flow<Happening> {
    raise(world, &mut event).map(|()| event)
}

/// The subject's own triggers, from whichever of its vessels are picked.
pub fn own(world: &mut World, event: &mut Happening, is_picked: impl Fn(Vessel) -> bool) -> Flow {
    let Ok(subject) = fighter(world, event.subject) else { return Ok(()) };
    let (it, mut dues) = (event.other.unwrap_or(subject.id), Dues::new());
    let on = Occasion::of(event, Some(it));
    subject.scan(
        on,
        &|found| matches!(found, Trait::On(moment, ..) if *moment == event.moment),
        &mut |found, holder| {
            if let Trait::On(_, tests, effects) = found
                && is_picked(holder.vessel)
                && Eyes::of(&subject, holder, on).pass(tests, Some(it))
            {
                dues.push(due(world, holder, subject.id, it, effects));
            }
        },
    );
    drop(subject);
    fire(world, dues, event)
}

fn fire(world: &mut World, dues: Dues, event: &mut Happening) -> Flow {
    for Due { mut doing, target, effects } in dues {
        let is_gone = match doing.vessel {
            Vessel::Nothing => false,
            Vessel::Status(key) => {
                !world.of::<Statuses>(doing.bearer).is_some_and(|all| all.0.iter().any(|it| it.key() == key))
            }
            Vessel::Zone(id) => !world.has::<Zone>(id),
        };
        if !is_gone {
            join_in(world, &mut doing, event);
            effects::run(world, &mut doing, &[target], &effects)?;
            *event = doing.event.unwrap_or(*event);
        }
    }
    Ok(())
}

/// Makes a use of an entry part of a moment.
fn join_in(world: &World, doing: &mut Doing, event: &Happening) {
    let is_interruption = !super::state::is_turn_of(world, doing.user());
    doing.act.chain =
        event.act.map_or(0, |act| act.chain) + u8::from(is_interruption || doing.act.via == content::Via::Reaction);
    (doing.event, doing.depth) = (Some(*event), event.depth + 1);
}

/// The subject first, and then the rest by Initiative.
fn watchers(world: &World, event: &Happening) -> Ids {
    let might = |found: &Trait| {
        matches!(found, Trait::Can(_) | Trait::When(..))
            || matches!(found, Trait::Sees(moment, ..) if *moment == event.moment)
    };
    let is_watching = |(id, piece): (Id, EntityRef)| {
        let has_trait = |nature: &Nature| matches!(nature, Nature::Boon(traits) | Nature::Hex(traits) | Nature::Mark(traits) if traits.iter().any(might));
        let watches = piece.get::<Sheet>()?.0.watches.iter().any(|(moment, _)| *moment == event.moment)
            || piece.get::<Statuses>()?.0.iter().any(|status| has_trait(&status.nature));
        (watches && !piece.contains::<Out>()).then_some(id)
    };
    let mut watchers: Ids = world.pieces().filter_map(is_watching).collect();
    if watchers.len() > 1 {
        watchers.sort_by_cached_key(|&id| (id != event.subject, turn::place(world, id)));
    }
    watchers
}

fn watch(world: &mut World, id: Id, event: &mut Happening) -> Flow {
    let Ok(watcher) = fighter(world, id) else { return Ok(()) };
    let watched = watcher.profile.watches.iter().filter(|(moment, _)| *moment == event.moment);
    let mut reactions: SmallVec<[Name; 4]> = watched.filter_map(|(_, name)| *name).collect();
    let (on, mut dues) = (Occasion::of(event, Some(event.subject)), Dues::new());
    let wants = |found: &Trait| {
        matches!(found, Trait::Can(_)) || matches!(found, Trait::Sees(moment, ..) if *moment == event.moment)
    };
    watcher.scan(on, &wants, &mut |found, holder| match (found, holder.vessel) {
        (Trait::Can(name), Vessel::Status(_)) if !reactions.contains(name) => reactions.push(*name),
        (Trait::Sees(_, tests, effects), Vessel::Status(_) | Vessel::Nothing)
            if Eyes::of(&watcher, holder, on).pass(tests, on.it) =>
        {
            dues.push(due(world, holder, id, event.subject, effects));
        }
        _ => {}
    });
    drop(watcher);
    fire(world, dues, event)?;
    let content = content::of(world);
    for entry in reactions.into_iter().filter_map(|name| content.entries.get(name)) {
        if !event.is_cancelled && !event.is_stopped {
            offer(world, id, entry, event)?;
        }
    }
    Ok(())
}

fn is_called_for(watcher: &Fighter, entry: &Entry, event: &Happening) -> bool {
    let eyes = Eyes::of(watcher, &watcher.own(entry.name), Occasion::of(event, Some(event.subject)));
    watcher.is_up()
        && entry.on.iter().any(|(moment, tests)| *moment == event.moment && eyes.pass(tests, Some(event.subject)))
        // A Reaction's attack draws no further attack.
        && !(event.act.is_some_and(|act| act.chain > 0) && entry.slot == Slot::Reaction && entry.strikes())
        && !entry.effects.is_empty()
}

fn offer(world: &mut World, id: Id, entry: &Entry, event: &mut Happening) -> Flow {
    let Some(watcher) = fighter(world, id).ok().filter(|watcher| is_called_for(watcher, entry, event)) else {
        return Ok(());
    };
    let mut doing = Doing::of(&watcher, entry, 0);
    join_in(world, &mut doing, event);
    let Ok(price) = ability::price(&watcher, entry, &doing) else { return Ok(()) };
    let worth = match tactics::is_worth_it(&watcher, entry, &doing, price) {
        _ if price.overdraws => Worth::Possible,
        true => Worth::Matters,
        false => Worth::Possible,
    };
    let (side, cost) = (watcher.side, price.words(&watcher, entry));
    drop(watcher);
    let prompt = |world: &World| {
        let (name, payer) = (world.name(id), fighter(world, id).ok().filter(|_| entry.strain > 0));
        let left = payer.map_or_else(String::new, |it| format!(" {name} has {} Strain.", it.strain()));
        let about = fighter(world, id).map(|it| it.explain(entry)).unwrap_or_default();
        let text = format!("{} {name} can use {}.\n{about}{left}", cause(world, &doing, event), entry.name);
        Prompt::new(text, ["No".to_owned(), format!("{} ({cost})", entry.name)]).put_to(id)
    };
    if world.offer(side, Offer { kind: entry.name.as_str(), worth, replies: 2, best: 1 }, prompt)? == 1 {
        ability::carry_out(world, &mut doing, entry, price, &[event.subject])?;
        *event = doing.event.unwrap_or(*event);
    }
    Ok(())
}

/// What has happened, in a line.
fn cause(world: &World, doing: &Doing, event: &Happening) -> String {
    let name = |who| Eyes::doing(world, doing).who(who, None).map_or("something", |id| world.name(id));
    let (subject, other) = (name(Who::Subject), name(Who::Other));
    match event.moment {
        Moment::Attacked => format!("{other} attacks {subject}."),
        Moment::Landing | Moment::IsHit => format!("{other} hits {subject}."),
        Moment::Wounded => format!("{other} hits {subject} for {}.", event.amount),
        Moment::Missed => format!("{other} misses {subject}."),
        Moment::Hits => format!("{subject} hits {other}."),
        Moment::Drops => format!("{subject} is about to be Downed."),
        Moment::Begins => format!("{subject} begins {}.", event.act.map_or("something", |act| act.entry.as_str())),
        Moment::Hexing => format!("{subject} is about to be {}.", event.condition.map_or("hexed", |it| it.word())),
        Moment::Pushing => format!("{subject} is about to be moved."),
        Moment::Falls => format!("{subject} is falling."),
        Moment::Charges => format!("{subject} charges {other}."),
        Moment::Leaves => format!("{subject} is leaving a threatened square."),
        _ => format!("{subject} has moved."),
    }
}
