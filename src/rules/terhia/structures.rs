//! Doors, barricades, walls and bridges: working, forcing and breaking them (§6.4).

use bevy_ecs::prelude::*;

use super::{
    asking,
    board::{Block, Board, shapes},
    checks::{self, Check},
    content::{Amount, Attribute, Ground, Kind, Knack, Material, Moment, Rulebook},
    doing::Doing,
    fighter::{Fighter, fighter},
    state::{Ruins, Structure, Zone},
    triggers, zones,
};
use crate::{
    battle::{Checking, Flow, Foresight, Id, Narrator, OpenDoors, Refusal, Table, Tone, refuse},
    grid::{Cell, Grid},
    map::{Footing, WallId, WallKind},
};

const SEALED: u8 = 26;
const BRIDGE: &str = "Bridge";

#[derive(Clone, Copy)]
pub struct Found {
    pub structure: Structure,
    pub material: Material,
    pub name: &'static str,
}

fn of_square(board: &Board, cell: Cell) -> Option<Found> {
    let (world, structure) = (board.world, Structure::Square(cell));
    let terrain = &world.resource::<Rulebook>().0.tables.terrain;
    let conjured = world.all::<Zone>().filter(|(_, zone)| zone.cells.contains(&cell)).find_map(|(_, zone)| {
        let vigor = zone
            .grounds()
            .find_map(|it| if let Ground::Wall(vigor) | Ground::Tower(vigor) = it { Some(vigor) } else { None })?;
        Some(Found {
            structure,
            material: Material { vigor, threshold: 0, forced: None },
            name: zone.origin.name.as_str(),
        })
    });
    let name = board.map.tile(cell).filter(|_| !board.is_razed(cell)).map(|tile| tile.name());
    let is_over_a_gap = || {
        Grid::Square.neighbours(cell).any(|next| matches!(board.map.footing(next), Some(Footing::Pit | Footing::Water)))
    };
    conjured.or_else(|| {
        match terrain.materials.iter().find(|(names, _)| name.is_some_and(|name| names.contains(&name))) {
            Some((_, material)) => Some(Found { structure, material: *material, name: name?.as_str() }),
            None => (terrain.spans.contains(&name?) && is_over_a_gap()).then_some(Found {
                structure,
                material: terrain.bridge,
                name: BRIDGE,
            }),
        }
    })
}

/// The thin wall or door on the side of a square that faces the user.
fn edge(board: &Board, user: Block, cell: Cell) -> Option<(WallId, WallKind)> {
    let is_nearer = |&&(next, _): &&(Cell, WallId)| {
        (next.x == cell.x || next.y == cell.y) && user.span(Block::spot(next, 0)) < user.span(Block::spot(cell, 0))
    };
    let walls =
        board.map.crossings(cell).iter().filter(is_nearer).filter_map(|&(_, id)| Some((id, board.map.wall(id)?.kind)));
    walls.filter(|(_, kind)| *kind != WallKind::Doorway).max_by_key(|(_, kind)| kind.is_door())
}

pub fn at(board: &Board, user: Block, cell: Cell) -> Option<Found> {
    let terrain = &board.world.resource::<Rulebook>().0.tables.terrain;
    let shut = edge(board, user, cell).filter(|(id, _)| board.map.is_shut(*id, board.open)).map(|(id, kind)| {
        let (material, name) = if kind.is_door() { (terrain.door, "Door") } else { (terrain.thin_wall, "Wall") };
        let forced = if is_sealed(board, id, cell) { Some(SEALED) } else { material.forced };
        Found { structure: Structure::Wall(id), material: Material { forced, ..material }, name }
    });
    shut.or_else(|| of_square(board, cell))
}

fn is_sealed(board: &Board, door: WallId, cell: Cell) -> bool {
    let sides = board.map.crossings(cell).iter().filter(|(_, id)| *id == door).map(|(next, _)| *next);
    sides.chain([cell]).any(|cell| board.square(cell).is_sealed)
}

pub fn is_breakable(board: &Board, cell: Cell) -> bool {
    of_square(board, cell).is_some()
}

fn door_to_work(board: &Board, user: Block, cell: Cell) -> Result<WallId, Refusal> {
    let is_broken = |id| {
        board.world.of::<Ruins>(Id::TABLE).is_some_and(|ruins| ruins.harm.contains(&(Structure::Wall(id), i32::MAX)))
    };
    match edge(board, user, cell) {
        Some((id, kind)) if kind.is_door() && is_sealed(board, id, cell) => refuse("That door is held fast."),
        Some((id, WallKind::LockedDoor)) if board.map.is_shut(id, board.open) => refuse("That door is locked."),
        Some((id, kind)) if kind.is_door() && !is_broken(id) => Ok(id),
        _ => refuse("There is no door there."),
    }
}

/// `is_worked` says that it is to be opened or shut, and not broken.
pub fn check_target(user: &Fighter, board: &Board, cell: Cell, range: i32, is_worked: bool) -> Result<(), Refusal> {
    let is_open = |side: Cell| {
        !board.square(side).is_solid && (user.block.contains(side) || board.sees(user.block, board.spot(side)))
    };
    match () {
        () if user.block.span(Block::spot(cell, 0)) > range => refuse(format!("This reaches {range}.")),
        () if !is_worked && at(board, user.block, cell).is_none() => refuse("Nothing there can be broken."),
        () if is_worked => door_to_work(board, user.block, cell).map(drop),
        () if !Grid::Square.neighbours(cell).any(is_open) => refuse("That is out of sight."),
        () => Ok(()),
    }
}

fn found(world: &World, doing: &Doing) -> Option<Found> {
    at(&Board::of(world), Block::of(world, doing.user())?, doing.at)
}

pub fn vigor_left(world: &World, found: Found) -> i32 {
    let harm = world.of::<Ruins>(Id::TABLE).and_then(|ruins| ruins.harm.iter().find(|it| it.0 == found.structure));
    i32::from(found.material.vigor).saturating_sub(harm.map_or(0, |it| it.1))
}

fn record(world: &mut World, change: impl FnOnce(&mut Ruins)) {
    let mut ruins = world.of::<Ruins>(Id::TABLE).cloned().unwrap_or_default();
    change(&mut ruins);
    world.put(Id::TABLE, ruins);
}

fn set_door(world: &mut World, door: WallId, is_open: bool) {
    let others = world.open_doors().iter().copied().filter(|&other| other != door);
    world.put(Id::TABLE, OpenDoors(others.chain(is_open.then_some(door)).collect()));
}

fn raze(world: &mut World, Found { structure, name, .. }: Found) {
    record(world, |ruins| ruins.harm.retain(|it| it.0 != structure));
    match structure {
        Structure::Wall(id) => {
            set_door(world, id, true);
            record(world, |ruins| ruins.harm.push((structure, i32::MAX)));
        }
        Structure::Square(cell) if Board::of(world).square(cell).is_wall => {
            zones::sweep(world, &[cell], |zone| {
                zone.grounds().any(|it| matches!(it, Ground::Wall(_) | Ground::Tower(_)))
            });
        }
        Structure::Square(cell) => record(world, |ruins| ruins.razed.push(cell)),
    }
    world.say(Tone::Blow, |_| format!("The {} gives way.", name.to_lowercase()));
}

/// For one who walks through walls.
pub fn raze_square(world: &mut World, cell: Cell) {
    let found = of_square(&Board::of(world), cell).filter(|found| found.name != BRIDGE);
    found.into_iter().for_each(|found| raze(world, found));
}

pub fn work(world: &mut World, doing: &Doing) -> Flow {
    let Some(Ok(door)) = Block::of(world, doing.user()).map(|user| door_to_work(&Board::of(world), user, doing.at))
    else {
        return Ok(());
    };
    let opens = !world.open_doors().contains(&door);
    set_door(world, door, opens);
    world.say(Tone::Plain, |_| format!("The door {}.", if opens { "opens" } else { "shuts" }));
    Ok(())
}

pub fn force(world: &mut World, doing: &Doing) -> Flow {
    let Some(found) = found(world, doing) else { return Ok(()) };
    let gives = match found.material.forced {
        None => return refuse("That is too strong to force. It can be smashed."),
        Some(0) => true,
        Some(difficulty) => {
            let check = Check::best(&fighter(world, doing.user())?, &[Attribute::Frame], difficulty.into(), true);
            check.roll(world, doing, doing.origin.name.as_str())?
        }
    };
    gives.then(|| raze(world, found));
    Ok(())
}

/// So many squares along its face fall, which are then the area. With 0, every structure in the area does.
pub fn collapse(world: &mut World, doing: &mut Doing, length: u8) {
    let Some(user) = Block::of(world, doing.user()) else { return };
    let board = Board::of(world);
    if length > 0 {
        let rows = [Cell::new(1, 0), Cell::new(0, 1)].map(|along| {
            let row =
                (0..i32::from(length)).map(|nth| doing.at + shapes::scaled(along, nth - (i32::from(length) - 1) / 2));
            row.filter(|&cell| at(&board, user, cell).is_some()).collect::<Vec<_>>()
        });
        doing.area = rows.into_iter().max_by_key(Vec::len).unwrap_or_default();
    }
    let falling: Vec<Found> = doing.area.iter().filter_map(|&cell| at(&board, user, cell)).collect();
    drop(board);
    falling.into_iter().for_each(|found| raze(world, found));
}

/// One that `is_sapped` loses half of what the damage leaves.
fn batter(world: &mut World, by: Id, found: Found, damage: i32, is_sapped: bool) {
    let dealt = if damage < found.material.threshold.into() { 0 } else { damage };
    let left = (vigor_left(world, found) - dealt) / (1 + i32::from(is_sapped));
    world.say(Tone::Blow, |world| {
        format!(
            "{} deals {dealt} to the {}, which has {} left.",
            world.name(by),
            found.name.to_lowercase(),
            left.max(0)
        )
    });
    record(world, |ruins| {
        ruins.harm.retain(|it| it.0 != found.structure);
        ruins.harm.push((found.structure, i32::from(found.material.vigor) - left));
    });
    (left <= 0).then(|| raze(world, found));
}

/// An area's damage meets whatever stands in it with a face to its origin. `rolled` is what its figures took, if any did.
pub fn blast(world: &mut World, doing: &Doing, damage: Amount, rolled: Option<i32>) -> Flow {
    let Some(user) = Block::of(world, doing.user()).filter(|_| !matches!(doing.act.kind, Kind::Toxin | Kind::Necrotic))
    else {
        return Ok(());
    };
    let board = Board::of(world);
    let origin = if doing.is_placed { board.spot(doing.at) } else { user };
    let is_open = |side: Cell| !board.square(side).is_solid && board.is_open_between(origin, board.spot(side));
    let is_faced = |cell: Cell| {
        Grid::Square
            .neighbours(cell)
            .any(|side| origin.span(board.spot(side)) < origin.span(board.spot(cell)) && is_open(side))
    };
    let standing =
        doing.area.iter().filter_map(|&cell| at(&board, origin, cell).filter(|it| it.name != BRIDGE && is_faced(cell)));
    let mut struck: Vec<Found> = Vec::new();
    for found in standing {
        struck.extend(struck.iter().all(|it| it.structure != found.structure).then_some(found));
    }
    drop(board);
    if !struck.is_empty() {
        let damage = rolled.map_or_else(|| asking::roll(world, doing, damage, None), Ok)?;
        let yielding = struck.into_iter().filter(|found| damage >= found.material.threshold.into());
        yielding.for_each(|found| batter(world, doing.user(), found, damage, false));
    }
    Ok(())
}

/// One Strike. Of the things that multiply it, only the best counts.
pub fn smash(world: &mut World, doing: &mut Doing, times: u8) -> Flow {
    let Some(found) = found(world, doing) else { return Ok(()) };
    doing.act.is_weapon = true;
    let (user, id) = (fighter(world, doing.user())?, doing.user());
    let (on, weapon, guard) =
        (doing.on(None), user.profile.weapon, i32::from(user.content.tables.terrain.structure_guard));
    let (bonus, (crit_from, rate), damage) =
        (user.total_on(super::content::Stat::Attack, on), user.crits(on), user.strike_damage(&weapon, 0, false));
    let is_weakened = weapon.crushes || user.can(Knack::Breaker) || Board::of(world).square(doing.at).is_trench;
    let (times, saps, left) =
        (i32::from(times).max(1 + i32::from(is_weakened)), user.can(Knack::Saps), vigor_left(world, found));
    drop(user);
    let tweak = world.begin_check();
    let (bonus, caption) = (
        bonus + i32::from(tweak.modifier),
        format!("{} against the {}'s Guard {guard}", doing.origin.name, found.name.to_lowercase()),
    );
    let hits = |face: i32| face == 20 || (face > 1 && face + bonus >= guard);
    world.foresee(|_, forecast| {
        forecast.needs = format!("{bonus:+} against Guard {guard}");
        forecast.notes.push(format!(
            "{}: {left} Vigor, and a threshold of {}. Damage ×{times}.",
            found.name, found.material.threshold
        ));
    });
    let [face, _] =
        checks::d20s(world, id, 1, &|face| hits(face).into(), &|world| format!("{}: {caption}", world.name(id)))?;
    let is_hit = tweak.result.unwrap_or(hits(face));
    world.verdict(is_hit)?;
    checks::show(
        world,
        id,
        &[face],
        |_| caption,
        || format!("{}: a {}", face + bonus, if is_hit { "hit" } else { "miss" }),
        is_hit,
    );
    let (is_crit, mut dealt) = (is_hit && face >= crit_from, 0);
    for nth in (0..if is_crit { rate } else { 1 }).filter(|_| is_hit) {
        dealt += times
            * (asking::roll(world, doing, damage, None)? - if nth > 0 { doing.flat(world, damage, None) } else { 0 });
    }
    batter(world, id, found, dealt, is_crit && saps);
    triggers::tell(world, doing.happening(Moment::HasAttacked, id, None)).map(drop)
}
