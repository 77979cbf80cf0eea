//! What follows by itself once a deed is done: flyers come down, figures grow, and nobody shares a square.

use bevy_ecs::prelude::*;
use smallvec::SmallVec;

use super::{
    board::{Block, Board},
    content::{Build, Grade, Ground, Knack, Stat, Trait},
    doing::Ids,
    fighter::fighter,
    forced, health, movement,
    scores::STAGE_TWO,
    state::{Boss, Nature, Ruins, Sheet, Statuses, Summoned, Vitals, Zone, change},
    zones,
};
use crate::{
    battle::{Figure, Flow, Foresight, Id, Out, Position, Table},
    grid::{Cell, Size},
};

const LIFTED: u8 = 2;
/// How far a figure is moved, at most, to find it room.
const NUDGE: i32 = 8;

pub fn all(world: &mut World) -> Flow {
    if world.is_foreseeing() {
        return Ok(());
    }
    // A zone that only hurts or hinders lifts nobody.
    let stirs = |it: &Trait| {
        !matches!(
            it,
            Trait::On(..) | Trait::Sees(..) | Trait::Ground(Ground::Difficult | Ground::Burning | Ground::Smoke)
        )
    };
    let is_restless =
        world.all::<Zone>().any(|(_, zone)| zone.traits.iter().any(stirs)) || world.has::<Ruins>(Id::TABLE);
    let map = world.map();
    // Most figures have nothing that could lift or grow them.
    let might_change = |(id, piece): (Id, EntityRef)| {
        let (profile, statuses) = (&piece.get::<Sheet>()?.0, &piece.get::<Statuses>()?.0);
        let (vitals, at) = (piece.get::<Vitals>()?, piece.get::<Position>()?.0);
        let is_odd = vitals.aloft > 0
            || i32::from(vitals.feet) != map.height(at)
            || piece.get::<Size>() != Some(&profile.size())
            || (!piece.contains::<Out>() && vitals.wounds + STAGE_TWO >= profile.plain_number(Stat::Vigor))
            || !profile.innate.is_empty();
        (is_restless || is_odd || statuses.iter().any(|it| !matches!(it.nature, Nature::Named(_)))).then_some(id)
    };
    for id in world.pieces().filter_map(might_change).collect::<Ids>() {
        body(world, id)?;
        // Losing a bonus to Vigor is not a wound, and so fells nobody.
        if let Some(vigor) = fighter(world, id)
            .ok()
            .filter(|it| it.is_up())
            .and_then(|it| Some(it.vigor()).filter(|&vigor| vigor <= 0 && !it.can(Knack::Unfeeling)))
        {
            change(world, id, |vitals: &mut Vitals| vitals.wounds += vigor - 1);
        }
    }
    part(world);
    if world.with::<Boss>().next().is_some() {
        zones::try_bosses(world)?;
    }
    dismiss_the_masterless(world)
}

pub fn body(world: &mut World, id: Id) -> Flow {
    let Ok(figure) = fighter(world, id) else { return Ok(()) };
    let aloft = match () {
        () if figure.is_up() && figure.can(Knack::Floats) => LIFTED,
        () if figure.is_flying() => figure.vitals.aloft.max(1),
        () => 0,
    };
    let size = if figure.profile.build == Build::Medium && figure.can(Knack::Large) {
        Build::Large.size()
    } else {
        figure.profile.size()
    };
    let (board, block) = (Board::of(world), Block::new(figure.block.at, size, 0));
    let floor = if aloft > 0 { board.floor(block).max(board.map.height(block.at)) } else { board.floor(block) };
    let (feet, from, is_resized) = (floor + i32::from(aloft), figure.block.feet, size != world.size(id));
    let doing = (from - feet >= 2 && aloft == 0 && !figure.is_dead()).then(|| figure.plain_doing("Falling"));
    drop((board, figure));
    if is_resized {
        world.put(id, size);
    }
    change(world, id, |vitals: &mut Vitals| (vitals.feet, vitals.aloft) = (feet.clamp(-128, 127) as i8, aloft));
    doing.map_or(Ok(()), |doing| forced::fall(world, &doing, id, from - feet))
}

/// The nearest place where a footprint fits and nobody stands.
pub fn room_near(world: &World, block: Block, near: Block, ignored: Option<Id>) -> Option<Block> {
    let board = Board::of(world);
    let up = world.figures().filter(|&id| Some(id) != ignored && !world.has::<Out>(id));
    let taken: SmallVec<[Block; 12]> = up.filter_map(|id| Block::of(world, id)).collect();
    let landed = |at: Cell| Block { feet: board.floor(block.moved_to(at)), ..block.moved_to(at) };
    (1..=NUDGE).find_map(|radius| {
        let fits = |to: &Block| {
            to.span(near) <= radius && board.has_room(*to) && taken.iter().all(|other| other.span(*to) > 0)
        };
        let places = near.grown(radius + block.width - 1).cells().map(landed).filter(fits);
        places.min_by_key(|to| {
            let offset = to.centre() - near.centre();
            (!board.is_open_between(near, *to), (to.feet - near.feet).abs() > 1, offset.x.abs() + offset.y.abs())
        })
    })
}

/// One that was stopped on its way past an ally, or has grown, or has got up under another, steps aside.
pub fn part(world: &mut World) {
    let placed = |(id, piece): (Id, EntityRef)| {
        let is_mob = piece.get::<Sheet>()?.0.grade == Grade::Mob;
        Some((id, Block::of(world, id).filter(|_| !piece.contains::<Out>())?, is_mob, piece.get::<Figure>()?.side))
    };
    let standing: SmallVec<[_; 12]> = world.pieces().filter_map(placed).collect();
    for (nth, &(id, block, is_mob, side)) in standing.iter().enumerate() {
        let clashes = |&(other, theirs, other_is_mob, other_side): &(Id, Block, bool, _)| {
            theirs.span(block) == 0
                && (is_mob == other_is_mob || side == other_side)
                && Block::of(world, other) == Some(theirs)
        };
        let is_stuck = standing[..nth].iter().any(clashes) || (block.width > 1 && !Board::of(world).has_room(block));
        if let Some(to) = is_stuck.then(|| room_near(world, block, block, Some(id))).flatten() {
            let aloft = world.of::<Vitals>(id).map_or(0, |vitals| vitals.aloft.into());
            movement::put(world, id, Block { feet: to.feet + aloft, ..to });
            movement::show(world, id, &[to.at]);
        }
    }
}

/// Summons do not fight on for a side that has nobody else left standing.
fn dismiss_the_masterless(world: &mut World) -> Flow {
    let is_led =
        |side| world.figures().any(|id| world.side(id) == side && !world.has::<Out>(id) && !world.has::<Summoned>(id));
    let strays: Ids = world.with::<Summoned>().filter(|&id| !world.has::<Out>(id) && !is_led(world.side(id))).collect();
    strays.into_iter().try_for_each(|id| health::flee(world, id, "has nobody left to follow"))
}
