//! Being pushed, pulled, slid and dropped (§6.4).

use bevy_ecs::prelude::*;

use super::{
    asking,
    board::{Block, Board, shapes},
    content::{Condition, Denial, Kind, Knack, Lasting, Moment, Stat, Tag},
    doing::{Act, Doing},
    fighter::{Fighter, fighter},
    harm::{self, Packet},
    movement, statuses, tactics, triggers, zones,
};
use crate::{
    battle::{Dice, Flow, Id, Narrator, Out, Reply, Table, Tone},
    files::Name,
    grid::{Cell, Grid},
};

const MOST_COLLISION_DICE: i32 = 3;
const MOST_FALLING_DICE: i32 = 20;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Shove {
    Push,
    /// It stops short of anything in the way, unhurt.
    Repel,
    Pull,
}

enum Bump {
    Ground,
    Figure(Id),
}

fn occupant(world: &World, id: Id, from: Block, to: Block) -> Option<Id> {
    let is_there = |other: Block| other.span(to) == 0 && other.span(from) > 0;
    world
        .figures()
        .find(|&other| other != id && Block::of(world, other).is_some_and(is_there) && !world.has::<Out>(other))
}

fn next(board: &Board, mover: &Fighter, from: Block, step: Cell) -> Result<Block, Bump> {
    let to = from.moved_to(from.at + step);
    let feet = board.floor(to) + i32::from(mover.vitals.aloft);
    match occupant(mover.world, mover.id, from, to) {
        _ if !board.has_room(to) || !board.is_passage(from, step) || feet > from.feet => Err(Bump::Ground),
        Some(other) => Err(Bump::Figure(other)),
        None => Ok(Block { feet, ..to }),
    }
}

/// How far it can be moved against its will, after anything that it does about it.
fn yield_to(world: &mut World, doing: &Doing, id: Id, squares: i32) -> Flow<i32> {
    let Some(mover) = fighter(world, id).ok().filter(|mover| !mover.is_dead() && squares > 0) else { return Ok(0) };
    let is_willing = mover.side == world.side(doing.user()) && doing.act.blow.is_none();
    let squares = if is_willing { squares } else { mover.limited(Stat::Pushed, squares) };
    let is_firm = !is_willing && (mover.is_denied(Denial::Push) || (squares == 1 && mover.can(Knack::Steadfast)));
    let is_firm = is_firm || mover.is_mob() || mover.is_tagged(Tag::GrandBeast);
    drop(mover);
    if is_firm
        || (!is_willing
            && triggers::tell(world, doing.happening(Moment::Pushing, id, Some(doing.user())))?.is_cancelled)
    {
        world.say(Tone::Quiet, |world| format!("{} does not budge.", world.name(id)));
        return Ok(0);
    }
    Ok(squares)
}

/// The way that leads from the source to the target.
fn away(world: &World, doing: &Doing, target: Block) -> Cell {
    // A boon that pushes does so from whoever bears it.
    let bearer = Block::of(world, doing.bearer)
        .filter(|it| matches!(doing.vessel, super::fighter::Vessel::Status(_)) && it.span(target) > 0);
    let user = bearer.or_else(|| Block::of(world, doing.user())).unwrap_or(target);
    let point = match doing.vessel {
        super::fighter::Vessel::Zone(_) => {
            let offset = |cell: Cell| cell + cell - target.centre();
            doing.area.iter().copied().min_by_key(|&cell| offset(cell).x.abs() + offset(cell).y.abs())
        }
        _ => Some(doing.at),
    };
    let source =
        point.filter(|&point| doing.is_placed && !target.contains(point)).map_or(user, |point| Block::spot(point, 0));
    doing.heading.unwrap_or_else(|| shapes::direction(target.centre() - source.centre()))
}

pub fn shove(world: &mut World, doing: &Doing, id: Id, squares: i32, how: Shove) -> Flow {
    let squares = yield_to(world, doing, id, squares)?;
    let (Some(target), user) = (Block::of(world, id), Block::of(world, doing.user())) else { return Ok(()) };
    let outward = away(world, doing, target);
    let way = |at: Block| match user.filter(|_| how == Shove::Pull) {
        Some(user) => (at.span(user) > 1).then(|| shapes::direction(user.centre() - at.centre())),
        None => Some(outward).filter(|&step| step != Cell::default()),
    };
    drive(world, doing, id, squares, way, how != Shove::Repel)
}

fn drive(
    world: &mut World,
    doing: &Doing,
    id: Id,
    squares: i32,
    way: impl Fn(Block) -> Option<Cell>,
    collides: bool,
) -> Flow {
    let mut entered = Vec::new();
    for left in (1..=squares).rev() {
        let Some(mover) = fighter(world, id).ok().filter(|mover| !mover.is_dead()) else { break };
        let Some(step) = way(mover.block) else { break };
        let (from, to, is_aloft) =
            (mover.block, next(&Board::of(world), &mover, mover.block, step), mover.vitals.aloft > 0);
        drop(mover);
        let to = match to {
            Ok(to) => to,
            Err(bump) if collides => return collide(world, doing, id, bump, left),
            Err(_) => break,
        };
        if left == squares {
            world.say(Tone::Plain, |world| format!("{} is moved.", world.name(id)));
        }
        movement::put(world, id, to);
        movement::show(world, id, &[to.at]);
        zones::enter(world, doing, id, from, &mut entered)?;
        if from.feet - to.feet >= 2 && !is_aloft {
            return fall(world, doing, id, from.feet - to.feet);
        }
    }
    Ok(())
}

fn mishap(world: &mut World, doing: &Doing, name: &str, dice: i32, victims: &[Id]) -> Flow {
    let mut cause = Doing { act: Act { blow: None, span: Default::default(), ..doing.act }, ..doing.clone() };
    cause.origin.name = Name::new(name);
    let roller = doing.reckoner(world).map_or(victims[0], |it| it.id);
    let (rolled, faces) = asking::throw(world, roller, Dice::of(dice as u8, 6), name)?;
    asking::show(world, roller, &faces, |_| format!("{dice}d6 for {name}"), rolled);
    victims.iter().try_for_each(|&id| harm::deal(world, &cause, id, Packet::of(Kind::Physical, rolled)))
}

fn collide(world: &mut World, doing: &Doing, id: Id, bump: Bump, lost: i32) -> Flow {
    let victims = if let Bump::Figure(other) = bump { vec![id, other] } else { vec![id] };
    mishap(world, doing, "the collision", lost.min(MOST_COLLISION_DICE), &victims)
}

pub fn fall(world: &mut World, doing: &Doing, id: Id, squares: i32) -> Flow {
    if squares < 2 || triggers::tell(world, doing.happening(Moment::Falls, id, None))?.is_cancelled {
        return Ok(());
    }
    mishap(world, doing, "the fall", (squares / 2).min(MOST_FALLING_DICE), &[id])?;
    statuses::give(world, &mut doing.clone(), id, Condition::Prone, Lasting::Fight)
}

/// Up to so many squares, along whichever of `steps` the user picks.
fn steer(world: &mut World, doing: &Doing, id: Id, squares: i32, steps: &[Cell], must: bool) -> Flow {
    let squares = yield_to(world, doing, id, squares)?;
    let Some(mover) = fighter(world, id).ok().filter(|_| squares > 0) else { return Ok(()) };
    let (board, mut ends, mut ways) = (Board::of(world), Vec::new(), Vec::new());
    for &step in steps {
        let mut at = mover.block;
        for length in 1..=squares {
            let Ok(to) = next(&board, &mover, at, step) else { break };
            ends.push(to.at);
            ways.push((step, length));
            if std::mem::replace(&mut at, to).feet - to.feet >= 2 {
                break;
            }
        }
    }
    let advice = tactics::best_footing(&mover, doing, &ends);
    drop((board, mover));
    let text = |world: &World| format!("{}: move {} where?", doing.origin.name, world.name(id));
    let picked = if must {
        let (places, reply) = (Vec::from_iter(0..ends.len()), |_: &World, nth: usize| {
            Reply::new(["This side", "That side"][nth % 2]).at(ends[nth])
        });
        asking::pick(world, doing.user(), "square", (&places, advice.unwrap_or(0)), reply, text)?
    } else {
        asking::pick_square(world, doing.user(), (&ends, advice), "Leave it", text)?
    };
    picked.map_or(Ok(()), |index| drive(world, doing, id, ways[index].1, |_| Some(ways[index].0), false))
}

pub fn slide(world: &mut World, doing: &Doing, id: Id, squares: i32) -> Flow {
    steer(world, doing, id, squares, Grid::Square.steps(), false)
}

/// One square off the line of the user's move, or of its aim.
pub fn aside(world: &mut World, doing: &Doing, id: Id) -> Flow {
    let Some(target) = Block::of(world, id) else { return Ok(()) };
    let along = match doing.area[..] {
        [first, .., last] => shapes::direction(last - first),
        _ => away(world, doing, target),
    };
    let side = shapes::across(along);
    steer(world, doing, id, 1, &[side, shapes::scaled(side, -1)], true)
}

pub fn place(world: &mut World, doing: &Doing, id: Id, within: i32) -> Flow {
    if yield_to(world, doing, id, 2)? == 0 {
        return Ok(());
    }
    let (user, mover, board) = (fighter(world, doing.user())?, fighter(world, id)?, Board::of(world));
    let landed = |at: Cell| Block { feet: board.floor(mover.block.moved_to(at)), ..mover.block.moved_to(at) };
    let is_free = |&at: &Cell| {
        let to = landed(at);
        at != mover.block.at
            && to.span(user.block) <= within
            && board.has_room(to)
            && occupant(world, id, mover.block, to).is_none()
            && board.is_open_between(user.block, to)
    };
    let ends: Vec<Cell> = user.block.grown(within + mover.block.width - 1).cells().filter(is_free).collect();
    let (advice, from, blocks) = (
        tactics::best_footing(&mover, doing, &ends),
        mover.block,
        ends.iter().map(|&at| landed(at)).collect::<Vec<_>>(),
    );
    drop((board, user, mover));
    let text = |world: &World| format!("{}: put {} where?", doing.origin.name, world.name(id));
    let Some(index) = asking::pick_square(world, doing.user(), (&ends, advice), "Leave it", text)? else {
        return Ok(());
    };
    set_down(world, doing, id, blocks[index])?;
    fall(world, doing, id, from.feet - blocks[index].feet)
}

pub fn set_down(world: &mut World, doing: &Doing, id: Id, to: Block) -> Flow {
    let Some(from) = Block::of(world, id) else { return Ok(()) };
    movement::put(world, id, to);
    movement::show(world, id, &[to.at]);
    zones::enter(world, doing, id, from, &mut Vec::new()).map(drop)
}

pub fn swap(world: &mut World, doing: &Doing, id: Id) -> Flow {
    let (Some(ours), Some(theirs)) = (Block::of(world, doing.user()), Block::of(world, id)) else { return Ok(()) };
    if ours.width == theirs.width {
        set_down(world, doing, doing.user(), theirs)?;
        set_down(world, doing, id, ours)?;
    }
    Ok(())
}
