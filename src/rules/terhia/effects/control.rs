//! The effects that choose what is done, and to whom.

use bevy_ecs::prelude::*;

use super::{acting, run};
use crate::{
    battle::{Flow, Id, Out, Reply, Table},
    files::Name,
    grid::Cell,
    rules::terhia::{
        aim, asking,
        board::Block,
        content::{self, Effect, Effects, Key, Kind, Per},
        doing::{Doing, Ids, Span},
        fighter::fighter,
        judge::Eyes,
        state::{Memory, Sheet, change},
        tactics, triggers,
    },
};

/// Runs something with the doing changed, and keeps from it only what outlasts an effect.
fn within(
    world: &mut World,
    doing: &mut Doing,
    alter: impl FnOnce(&mut Doing),
    then: impl FnOnce(&mut World, &mut Doing) -> Flow,
) -> Flow {
    let mut inner = doing.clone();
    alter(&mut inner);
    let flow = then(world, &mut inner);
    (doing.event, doing.aided, doing.has_gained, doing.has_hit) =
        (inner.event, inner.aided, inner.has_gained, inner.has_hit);
    doing.extra_dice = inner.extra_dice;
    flow
}

/// The one who was the target is Named while they run.
fn retarget(world: &mut World, doing: &mut Doing, (old, new): (&[Id], &[Id]), effects: &[Effect]) -> Flow {
    let named = std::mem::replace(&mut doing.origin.named, old.first().copied());
    let flow = run(world, doing, new, effects);
    doing.origin.named = named;
    flow
}

fn over(
    world: &mut World,
    doing: &mut Doing,
    (area, at): (Vec<Cell>, Option<Cell>),
    (old, spared): (&[Id], &[Id]),
    effects: &[Effect],
) -> Flow {
    let mut targets = aim::caught(world, &area);
    targets.retain(|id| !spared.contains(id));
    let alter = |inner: &mut Doing| {
        (inner.is_area, inner.act.span, inner.act.blow, inner.shape) = (true, Span::Area, None, None);
        if let Some(at) = at {
            (inner.area, inner.at, inner.is_placed) = (area, at, true);
        }
    };
    within(world, doing, alter, |world, inner| retarget(world, inner, (old, &targets), effects))
}

pub fn by_key<'e>(world: &World, doing: &Doing, key: Key, lists: &'e [Effects]) -> &'e [Effect] {
    let index = match key {
        Key::Form => Some(doing.origin.form.into()),
        Key::Element => Kind::ELEMENTS.iter().position(|&kind| kind == doing.origin.element),
        Key::Rank => doing.reckoner(world).map(|user| user.profile.rank as usize),
    };
    index.and_then(|index| lists.get(index)).map_or(&[], |list| list)
}

/// Up to `most` of some figures. The user may stop after the first.
fn pick(world: &mut World, doing: &Doing, mut open: Ids, most: u8, effects: &[Effect]) -> Flow<Ids> {
    let (mut picked, id) = (Ids::new(), doing.user());
    if open.len() <= most.into() {
        return Ok(open);
    }
    while picked.len() < most.into() {
        let options: Vec<Option<Id>> =
            open.iter().copied().map(Some).chain((!picked.is_empty()).then_some(None)).collect();
        let advice = tactics::best_target(world, doing, &open, effects);
        let text = |world: &World| {
            format!(
                "{}: {} picks {}.",
                doing.origin.name,
                world.name(id),
                if picked.is_empty() { "a target" } else { "another" }
            )
        };
        let Some(next) = asking::pick_figure(world, id, (&options, advice), text)? else { break };
        open.retain(|other| *other != next);
        picked.push(next);
    }
    Ok(picked)
}

/// One more foe for its weapon, with the last one first.
fn again(world: &mut World, doing: &mut Doing, targets: &[Id], effects: &[Effect]) -> Flow<Option<Id>> {
    let Some(user) = fighter(world, doing.user()).ok().filter(|user| user.is_up()) else { return Ok(None) };
    let mut open = aim::in_weapon_range(&user, doing);
    drop(user);
    open.sort_by_key(|id| !targets.contains(id));
    let picked = pick(world, doing, open, 1, effects)?;
    let alter = |inner: &mut Doing| (inner.is_area, inner.is_placed) = (false, false);
    within(
        world,
        doing,
        alter,
        |world, inner| if picked.is_empty() { Ok(()) } else { run(world, inner, &picked, effects) },
    )?;
    Ok(picked.first().copied())
}

fn limit(world: &mut World, doing: &Doing, whom: Option<Id>, most: u8) -> bool {
    let (id, name) = (if world.has::<Memory>(doing.user()) { doing.user() } else { doing.bearer }, doing.origin.name);
    let has_room = world.of::<Memory>(id).is_some_and(|memory| memory.count(name, whom) < most);
    if has_room {
        change(world, id, |memory: &mut Memory| memory.tally(name, whom, Per::Round));
    }
    has_room
}

fn borrow(world: &mut World, doing: &mut Doing, targets: &[Id], name: Name, is_aimed: bool) -> Flow {
    let content = content::of(world);
    let Some(entry) = content.entries.get(name) else { return Ok(()) };
    let alter = |inner: &mut Doing| {
        (inner.origin.entry, inner.origin.name, inner.origin.element) =
            (name, name, entry.element.unwrap_or(inner.origin.element));
        inner.with.extend((!entry.with.is_empty()).then(|| entry.with.clone()));
        if inner.act.via == content::Via::Trigger {
            inner.act.entry = name;
        }
    };
    within(world, doing, alter, |world, inner| match is_aimed {
        true => aim::ask(world, inner, &entry.aim, &entry.effects)?
            .map_or(Ok(()), |aimed| run(world, inner, &aimed.targets, &entry.effects)),
        false => run(world, inner, targets, &entry.effects),
    })
}

/// One roll and one lot of damage leap from foe to foe until they miss.
fn arc(world: &mut World, doing: &mut Doing, targets: &[Id], (leaps, within): (u8, u8), effects: &[Effect]) -> Flow {
    let (mut struck, mut next): (Ids, Ids) = (Ids::new(), targets.into());
    doing.kept_damage = Some(None);
    while let Some(&last) = next.first() {
        run(world, doing, &[last], effects)?;
        struck.push(last);
        let from = Block::of(world, last);
        let is_near = |&id: &Id| from.zip(Block::of(world, id)).is_some_and(|(from, to)| from.gap(to) <= within.into());
        let open = world
            .figures()
            .filter(|id| !struck.contains(id) && !world.has::<Out>(*id) && world.side(*id) != world.side(doing.user()))
            .filter(is_near);
        let open: Ids = open.filter(|_| doing.has_hit && struck.len() <= leaps.into()).collect();
        next = pick(world, doing, open, 1, effects)?;
    }
    (doing.kept_roll, doing.kept_damage) = (None, None);
    Ok(())
}

pub fn apply(world: &mut World, doing: &mut Doing, targets: &[Id], effect: &Effect) -> Flow {
    let (eyes, first) = (Eyes::doing(world, doing), targets.first().copied());
    match effect {
        Effect::If(tests, then, otherwise) => {
            let effects = if eyes.pass(tests, first) { then } else { otherwise };
            run(world, doing, targets, effects)
        }
        Effect::First(cases) => {
            let found = cases.iter().find(|(tests, _)| eyes.pass(tests, first));
            found.map_or(Ok(()), |(_, effects)| run(world, doing, targets, effects))
        }
        Effect::By(key, lists) => {
            let effects = by_key(world, doing, *key, lists);
            run(world, doing, targets, effects)
        }
        // What follows a hit is not asked about once its target has fallen.
        Effect::Choose(_) if doing.act.blow.is_some_and(|blow| world.has::<Out>(blow.target)) => Ok(()),
        Effect::Choose(modes) => {
            let (places, advice): (Vec<usize>, _) =
                ((0..modes.len()).collect(), tactics::best_mode(world, doing, targets, modes));
            let text = |world: &World| {
                format!(
                    "{}{}:",
                    doing.origin.name,
                    first
                        .filter(|&id| id != doing.user())
                        .map_or_else(String::new, |id| format!(" on {}", world.name(id)))
                )
            };
            let picked = asking::pick(
                world,
                doing.user(),
                "mode",
                (&places, advice),
                |_, index| Reply::new(modes[index].0.as_str()),
                text,
            )?;
            picked.map_or(Ok(()), |index| run(world, doing, targets, &modes[index].1))
        }
        Effect::Only(tests, effects) => {
            let passing: Ids = targets.iter().copied().filter(|&id| eyes.pass(tests, Some(id))).collect();
            let spared = std::mem::replace(&mut doing.spares_allies, true);
            let flow = if passing.is_empty() { Ok(()) } else { run(world, doing, &passing, effects) };
            doing.spares_allies = spared;
            flow
        }
        Effect::Each(effects) => targets.iter().try_for_each(|&id| run(world, doing, &[id], effects)),
        Effect::To(who, effects) => {
            eyes.who(*who, first).map_or(Ok(()), |id| retarget(world, doing, (targets, &[id]), effects))
        }
        Effect::All(tests, effects) | Effect::Pick(_, tests, effects) => {
            // The tests may ask who the target was.
            let named =
                Doing { origin: crate::rules::terhia::state::Origin { named: first, ..doing.origin }, ..doing.clone() };
            let mut found = Eyes::doing(world, &named).everyone(tests);
            if let Effect::Pick(most, ..) = effect {
                found = pick(world, &named, found, *most, effects)?;
            }
            if found.is_empty() { Ok(()) } else { retarget(world, doing, (targets, &found), effects) }
        }
        Effect::Again(effects) => again(world, doing, targets, effects).map(drop),
        Effect::Chain(amount, effects) => {
            let mut last = first;
            for _ in 0..doing.flat(world, *amount, first) {
                last =
                    if last.is_some_and(|id| world.has::<Out>(id)) { again(world, doing, &[], effects)? } else { None };
            }
            Ok(())
        }
        Effect::Around(radius, effects) => {
            let Some(block) = first.and_then(|id| Block::of(world, id)) else { return Ok(()) };
            over(
                world,
                doing,
                (block.grown((*radius).into()).cells().collect(), Some(block.middle())),
                (targets, &targets[..1]),
                effects,
            )
        }
        Effect::Burst(radius, effects) => {
            let area = Block::spot(doing.at, 0)
                .grown((*radius).into())
                .cells()
                .filter(|&cell| world.map().index(cell).is_some())
                .collect();
            over(world, doing, (area, Some(doing.at)), (targets, &[]), effects)
        }
        Effect::Along(reach, effects) => {
            let near =
                doing.area.iter().flat_map(|&cell| Block::spot(cell, 0).grown((*reach).into()).cells()).collect();
            let mover = if doing.route.is_empty() && doing.is_placed { Id::TABLE } else { doing.user() };
            over(world, doing, (near, None), (targets, &[mover]), effects)
        }
        Effect::Aim(shape, effects) => within(
            world,
            doing,
            |inner| inner.act.blow = None,
            |world, inner| {
                aim::ask(world, inner, shape, effects)?
                    .map_or(Ok(()), |aimed| retarget(world, inner, (targets, &aimed.targets), effects))
            },
        ),
        Effect::With(traits, effects) => within(
            world,
            doing,
            |inner| inner.with.push(traits.clone()),
            |world, inner| run(world, inner, targets, effects),
        ),
        Effect::As(name, effects) => {
            within(world, doing, |inner| inner.origin.name = *name, |world, inner| run(world, inner, targets, effects))
        }
        Effect::Double(effects) => {
            within(world, doing, |inner| inner.is_doubled = true, |world, inner| run(world, inner, targets, effects))
        }
        Effect::Deliver(effects) => within(
            world,
            doing,
            |inner| inner.act.via = content::Via::Dose,
            |world, inner| {
                run(world, inner, targets, effects)?;
                triggers::tell(world, inner.happening(content::Moment::Delivers, inner.user(), first)).map(drop)
            },
        ),
        Effect::Do(name) => borrow(world, doing, targets, *name, false),
        Effect::Cast(name) => borrow(world, doing, targets, *name, true),
        Effect::Partner(class, effects) => {
            let is_it = |&id: &Id| world.of::<Sheet>(id).is_some_and(|sheet| sheet.0.class == Some(*class));
            let Some(id) = doing.partners.and_then(|pair| pair.into_iter().find(is_it)) else { return Ok(()) };
            within(
                world,
                doing,
                |inner| (inner.origin.by, inner.bearer) = (id, id),
                |world, inner| run(world, inner, targets, effects),
            )
        }
        Effect::Limit(most, effects) => {
            if limit(world, doing, None, *most) {
                run(world, doing, targets, effects)
            } else {
                Ok(())
            }
        }
        Effect::OnceEach(effects) => targets.iter().try_for_each(|&id| {
            if limit(world, doing, Some(id), 1) { run(world, doing, &[id], effects) } else { Ok(()) }
        }),
        Effect::Arc(leaps, squares, effects) => arc(world, doing, targets, (*leaps, *squares), effects),
        _ => acting::apply(world, doing, targets, effect),
    }
}
