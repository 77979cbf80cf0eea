//! Ground, auras and whole-map effects: making them, entering them, and their ending.

use bevy_ecs::prelude::*;

use super::{
    aim, asking,
    board::{Block, Board, shapes},
    content::{Effect, Effects, Grade, Ground, Knack, Lasting, Moment, Tests, Trait, Traits},
    doing::{Doing, Ids, Span},
    effects,
    fighter::{Vessel, fighter, fighters},
    judge::Eyes,
    state::{Extent, Zone, change},
    statuses, triggers,
};
use crate::{
    battle::{Flow, Foresight, Id, Narrator, Table, Tone},
    files::Name,
    grid::Cell,
};

/// Past this many, a new one is not made.
const MOST_ZONES: usize = 400;

pub fn make(
    world: &mut World,
    doing: &Doing,
    (extent, art): (Extent, Option<Name>),
    lasting: Lasting,
    whom: &Tests,
    traits: &Traits,
) {
    let (board, has) = (Board::of(world), |ground: fn(&Ground) -> bool| {
        traits.iter().any(|it| matches!(it, Trait::Ground(own) if ground(own)))
    });
    let skips_figures = has(|it| matches!(it, Ground::Wall(_))) && !has(|it| *it == Ground::Lifts);
    let is_like = |zone: &&Zone| {
        zone.term.lasting == Lasting::Fight && lasting == Lasting::Fight && (&zone.traits, &zone.whom) == (traits, whom)
    };
    let mut cells = doing.area.clone();
    if extent == Extent::Cells {
        let like: Vec<&Zone> = world.all::<Zone>().map(|(_, zone)| zone).filter(is_like).collect();
        cells.retain(|&cell| {
            let is_taken = skips_figures && !aim::caught(world, &[cell]).is_empty();
            (!board.square(cell).is_solid || has(|it| *it == Ground::Sealed))
                && !is_taken
                && like.iter().all(|zone| !zone.cells.contains(&cell))
        });
    }
    drop(board);
    if (extent == Extent::Cells && cells.is_empty()) || world.with::<Zone>().count() >= MOST_ZONES {
        return;
    }
    let from = Block::of(world, doing.user()).map_or(doing.at + doing.at, Block::centre);
    let heading = doing.heading.unwrap_or_else(|| shapes::direction(doing.at + doing.at - from));
    let term = statuses::term_for(world, lasting, doing.user(), doing.user());
    let zone = Zone {
        origin: doing.origin,
        extent,
        cells,
        art,
        term,
        whom: whom.clone(),
        traits: traits.clone(),
        heading,
        bosses: Vec::new(),
    };
    // An aura or a field that is laid again is the same one.
    let is_same = |(_, other): &(Id, &Zone)| {
        extent != Extent::Cells && (other.origin, other.extent, &other.traits) == (zone.origin, extent, traits)
    };
    let earlier = world.all::<Zone>().find(is_same).map(|(id, _)| id);
    match earlier {
        Some(id) => world.put(id, zone),
        None => drop(world.create(zone)),
    }
}

pub fn later(world: &mut World, doing: &Doing, art: Name, effects: &Effects) {
    let traits = [Trait::On(Moment::Ends, Tests::default(), effects.clone())];
    make(world, doing, (Extent::Cells, Some(art)), Lasting::Round, &Tests::default(), &traits.into());
}

/// Runs a zone's own triggers, on everyone in it that it works on.
fn fire(world: &mut World, id: Id, zone: &Zone, moment: Moment) -> Flow {
    for found in zone.traits.iter() {
        let Trait::On(own, tests, effects) = found else { continue };
        if *own == moment {
            let mut doing =
                Doing { is_area: true, depth: 1, ..Doing::triggered(world, &zone.holder(id), zone.origin.by) };
            doing.act.span = Span::Area;
            let (eyes, mut targets) = (Eyes::doing(world, &doing), aim::caught(world, &zone.cells));
            targets.retain(|&mut it| eyes.pass(&zone.whom, Some(it)) && eyes.pass(tests, Some(it)));
            effects::run(world, &mut doing, &targets, effects)?;
        }
    }
    Ok(())
}

pub fn remove(world: &mut World, is_ended: impl Fn(&Zone) -> bool) -> Flow {
    let ended: Vec<(Id, Zone)> =
        world.all::<Zone>().filter(|(_, zone)| is_ended(zone)).map(|(id, zone)| (id, zone.clone())).collect();
    for (id, zone) in ended {
        world.destroy(id);
        fire(world, id, &zone, Moment::Ends)?;
    }
    Ok(())
}

pub fn end_auras(world: &mut World, maker: Id) {
    let is_its = |(_, zone): &(Id, &Zone)| {
        zone.origin.by == maker && (zone.extent != Extent::Cells || zone.term.lasting != Lasting::Fight)
    };
    world.all::<Zone>().filter(is_its).map(|(id, _)| id).collect::<Ids>().into_iter().for_each(|id| world.destroy(id));
}

fn made_by(world: &World, maker: Id) -> Ids {
    world.all::<Zone>().filter(|(_, zone)| zone.origin.by == maker).map(|(id, _)| id).collect()
}

/// As their maker's turn starts.
pub fn pulse(world: &mut World, maker: Id) -> Flow {
    remove(world, |zone| zone.origin.by == maker && zone.term.lasting == Lasting::Round && !zone.term.is_fresh)?;
    for id in made_by(world, maker) {
        if let Some(zone) = world.of::<Zone>(id).cloned() {
            fire(world, id, &zone, Moment::Pulses)?;
        }
    }
    Ok(())
}

/// As their maker's turn ends.
pub fn count_down(world: &mut World, maker: Id) -> Flow {
    for id in made_by(world, maker) {
        change(world, id, |zone: &mut Zone| {
            zone.term.count_down();
            zone.term.is_fresh = false;
        });
    }
    remove(world, |zone| matches!(zone.term.lasting, Lasting::Turn | Lasting::Rounds(0) | Lasting::MyRounds(0)))
}

/// Fires the zones that a figure has just come into, each kind once in a movement. Says whether one stopped it.
pub fn enter(world: &mut World, doing: &Doing, id: Id, from: Block, entered: &mut Vec<Name>) -> Flow<bool> {
    if world.with::<Zone>().next().is_none() || world.is_foreseeing() {
        return Ok(false);
    }
    let mover = fighter(world, id)?;
    let is_flown_over = |zone: &Zone| {
        mover.vitals.aloft > 0
            && zone.extent == Extent::Cells
            && zone.traits.iter().any(|it| matches!(it, Trait::Ground(_) | Trait::Knack(Knack::Concealed)))
    };
    // One square of a hazard leads into the next, but an aura is entered only from outside.
    let is_new = |zone: &Zone| match zone.extent {
        Extent::Cells => zone.cells.iter().any(|&cell| mover.block.contains(cell) && !from.contains(cell)),
        _ => !zone.covers(world, from),
    };
    let zones: Vec<(Id, Name)> = mover
        .zones()
        .filter(|(_, zone)| !entered.contains(&zone.origin.name) && is_new(zone) && !is_flown_over(zone))
        .map(|(id, zone)| (id, zone.origin.name))
        .collect();
    drop(mover);
    let mut event = doing.happening(Moment::Enters, id, None);
    for (zone, name) in zones {
        if !entered.contains(&name) && event.depth < 8 && !try_boss(world, id, zone)? {
            entered.push(name);
            triggers::own(world, &mut event, |vessel| vessel == Vessel::Zone(zone))?;
        }
    }
    Ok(event.is_stopped)
}

/// A Boss checks once against each hostile Battlefield zone. Says whether it has just got free of this one.
fn try_boss(world: &mut World, id: Id, zone_id: Id) -> Flow<bool> {
    let (Ok(boss), Some(zone)) = (fighter(world, id), world.of::<Zone>(zone_id)) else { return Ok(false) };
    let is_battlefield = || {
        boss.content.entries.get(zone.origin.entry).is_some_and(|entry| entry.battlefield)
            && zone.grounds().count() < zone.traits.len()
    };
    let is_due = boss.profile.grade == Grade::Boss
        && boss.is_up()
        && zone.bosses.iter().all(|it| it.0 != id)
        && is_battlefield();
    let Some(maker) = fighter(world, zone.origin.by).ok().filter(|maker| is_due && maker.side != boss.side) else {
        return Ok(false);
    };
    let check = statuses::ward_check(&boss, 10 + i32::from(maker.profile.key) + maker.profile.rank.bonus());
    let (doing, what) = (boss.plain_doing("Shake off"), format!("Shake off {}", zone.origin.name));
    drop((boss, maker));
    let is_free = check.roll(world, &doing, &what)?;
    change(world, zone_id, |zone: &mut Zone| zone.bosses.push((id, is_free)));
    Ok(is_free)
}

pub fn try_bosses(world: &mut World) -> Flow {
    let bosses = fighters(world).filter(|it| it.profile.grade == Grade::Boss);
    let caught: Vec<(Id, Id)> =
        bosses.flat_map(|boss| boss.zones().map(|(zone, _)| (boss.id, zone)).collect::<Vec<_>>()).collect();
    caught.into_iter().try_for_each(|(boss, zone)| try_boss(world, boss, zone).map(drop))
}

/// Takes the squares of an area out of the zones that are drawn with these pictures.
pub fn sweep(world: &mut World, area: &[Cell], is_swept: impl Fn(&Zone) -> bool) {
    let swept: Ids = world
        .all::<Zone>()
        .filter(|(_, zone)| is_swept(zone) && zone.cells.iter().any(|cell| area.contains(cell)))
        .map(|(id, _)| id)
        .collect();
    for id in swept {
        change(world, id, |zone: &mut Zone| zone.cells.retain(|cell| !area.contains(cell)));
        let Some((name, is_gone)) = world.of::<Zone>(id).map(|zone| (zone.origin.name, zone.cells.is_empty())) else {
            continue;
        };
        if is_gone {
            world.destroy(id);
            world.say(Tone::Quiet, |_| format!("{name} is gone."));
        }
    }
}

/// The zone that `doing` is of moves by an offset.
pub fn shift(world: &mut World, doing: &mut Doing, by: Cell) {
    let Vessel::Zone(id) = doing.vessel else { return };
    change(world, id, |zone: &mut Zone| {
        zone.cells.iter_mut().for_each(|cell| *cell = *cell + by);
        doing.area.clone_from(&zone.cells);
    });
    doing.at = doing.at + by;
}

pub fn steer(world: &mut World, doing: &mut Doing, squares: u8) -> Flow {
    let (Some(user), from) = (Block::of(world, doing.user()), doing.at) else { return Ok(()) };
    let is_clear = |&to: &Cell| {
        to != from && world.map().index(to).is_some() && doing.area.iter().all(|&cell| !user.contains(cell + to - from))
    };
    let ends: Vec<Cell> = Block::spot(from, 0).grown(squares.into()).cells().filter(is_clear).collect();
    let text = |_: &World| format!("Move the middle of {} where?", doing.origin.name);
    if let Some(index) = asking::pick_square(world, doing.user(), (&ends, None), "Leave it", text)? {
        shift(world, doing, ends[index] - from);
    }
    Ok(())
}

/// A moving Wall goes on, and meets everything that it passes over once.
pub fn advance(world: &mut World, doing: &mut Doing, squares: u8, effects: &[Effect]) -> Flow {
    let Some(heading) =
        (if let Vessel::Zone(id) = doing.vessel { world.of::<Zone>(id).map(|zone| zone.heading) } else { None })
    else {
        return Ok(());
    };
    // Half steps, so that a diagonal Wall leaves no gaps.
    let steps = (1..=i32::from(squares)).flat_map(|nth| {
        [shapes::scaled(heading, nth), shapes::scaled(heading, nth) - Cell::new(heading.x * heading.y.abs(), 0)]
    });
    let mut swept: Vec<Cell> = steps
        .flat_map(|step| doing.area.iter().map(move |&cell| cell + step))
        .filter(|&cell| world.map().index(cell).is_some())
        .collect();
    swept.sort_unstable();
    swept.dedup();
    shift(world, doing, shapes::scaled(heading, squares.into()));
    let caught = aim::caught(world, &swept);
    effects::run(world, &mut Doing { area: swept, heading: Some(heading), ..doing.clone() }, &caught, effects)
}
