//! From a shape and a click to the squares covered and the figures caught (§6.2).

use bevy_ecs::prelude::*;

use super::{
    asking,
    board::{Block, Board, shapes},
    content::{Attribute, Denial, Effects, Entry, Knack, Shape, Slot, Stat, Tag, Test},
    doing::{Doing, Ids, Span},
    fighter::{Fighter, fighter, fighters},
    judge::Eyes,
    state::{Dead, Stock},
    stride::Stride,
    structures, tactics,
};
use crate::{
    battle::{Aim, Flow, Id, Refusal, Table, refuse},
    grid::Cell,
};

/// A question offers no more squares than those this near.
const FARTHEST_ASKED: i32 = 24;

#[derive(Default)]
pub struct Aimed {
    pub targets: Ids,
}

/// What a shape is pointed at.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Pointer {
    Nothing,
    Figure,
    Square,
    Route,
}

pub fn is_leap(entry: &Entry) -> bool {
    entry.slot == Slot::Move && matches!(entry.aim, Shape::Landing(_))
}

pub fn pointer(user: &Fighter, shape: &Shape) -> Pointer {
    match shape {
        Shape::Me | Shape::Around(_) => Pointer::Nothing,
        Shape::Cleave if user.profile.weapon.range.is_none() => Pointer::Nothing,
        Shape::Foe(_) | Shape::Ally(_) | Shape::Friend(_) | Shape::One(..) | Shape::Weapon | Shape::Lunge(_) => {
            Pointer::Figure
        }
        Shape::Route(_) => Pointer::Route,
        _ => Pointer::Square,
    }
}

/// How far from the user it can be pointed.
pub fn range(user: &Fighter, doing: &Doing, shape: &Shape) -> i32 {
    let on = doing.on(None);
    let plain = match *shape {
        Shape::Me | Shape::Around(_) => 0,
        Shape::Foe(range)
        | Shape::Ally(range)
        | Shape::Friend(range)
        | Shape::One(range, _)
        | Shape::Thing(range, _) => range.into(),
        Shape::Spot(range) | Shape::Burst(_, range) | Shape::Wall(_, range) | Shape::Drawn(_, range) => range.into(),
        Shape::Cone(length) | Shape::Line(length) | Shape::Swath(length) => return length.into(),
        Shape::Weapon | Shape::Cleave | Shape::HalfCircle => user.weapon_range(on),
        Shape::Lunge(amount) => return user.weapon_range(on) + doing.flat(user.world, amount, None),
        Shape::Front => return 1,
        Shape::Route(amount) => return doing.flat(user.world, amount, None),
        Shape::Run => return user.speed(),
        Shape::Landing(0) => {
            let running = (user.profile.modifier(Attribute::Frame).min(6) + 2).max(1);
            return user.limited(Stat::Leap, if user.budget().moved > 0 { running } else { (running / 2).max(1) });
        }
        Shape::Landing(squares) => return squares.into(),
    };
    if plain > 2 && user.has_knack(Knack::FarReaching, on) { 2 * plain } else { plain }
}

/// Whether a place is within range and in sight: directly, through a gate, or by a familiar's eyes.
fn reaches(user: &Fighter, doing: &Doing, to: Block, range: i32) -> Result<(), Refusal> {
    let (gap, board, on) = (user.block.gap(to), Board::of(user.world), doing.on(None));
    if gap <= range && (board.sees(user.block, to) || user.has_knack(Knack::NeedsNoSight, on)) {
        return Ok(());
    }
    let by_gate = |(near, far): (Cell, Cell)| {
        let (near, far) = (board.spot(near), board.spot(far));
        user.block.gap(near) + far.gap(to) <= range && board.sees(user.block, near) && board.sees(far, to)
    };
    let is_device = || {
        user.get::<Stock>().is_some_and(|stock| stock.primed.contains(&doing.act.entry))
            && user.has_knack(Knack::Relays, on)
    };
    let is_eye = |other: Fighter| {
        other.owner() == Some(user.id) && other.is_tagged(Tag::Familiar) && other.is_up() && board.sees(other.block, to)
    };
    match () {
        () if board.gates().any(by_gate) || (is_device() && fighters(user.world).any(is_eye)) => Ok(()),
        () if gap > range => refuse(format!("That is {gap} squares away, and this reaches {range}.")),
        () if board.is_open_between(user.block, to) => refuse("Smoke hides it."),
        () => refuse("It is behind full cover."),
    }
}

/// Everyone alive in some squares.
pub fn caught(world: &World, cells: &[Cell]) -> Ids {
    world
        .figures()
        .filter(|&id| Block::of(world, id).is_some_and(|block| block.touches(cells)) && !world.has::<Dead>(id))
        .collect()
}

/// Whether one figure may attack another at all.
pub fn may_attack(user: &Fighter, doing: &Doing, target: &Fighter) -> Result<(), Refusal> {
    let barred = user
        .bar(Denial::Attack, doing.on(Some(target.id)))
        .or_else(|| target.bar(Denial::Attacked, doing.on(Some(user.id))));
    barred.map_or(Ok(()), |why| refuse(format!("{why}: it cannot attack {}.", target.name())))
}

fn at_figure(user: &Fighter, doing: &mut Doing, shape: &Shape, id: Id) -> Result<Aimed, Refusal> {
    let target = fighter(user.world, id)?;
    let tests: &[Test] = match shape {
        Shape::Ally(_) => &[Test::Ally],
        Shape::Friend(_) => &[Test::Friend],
        Shape::One(_, tests) | Shape::Thing(_, tests) => tests,
        _ if user.can(Knack::Compelled) => &[],
        _ => &[Test::Foe],
    };
    if let Some(test) = Eyes::doing(user.world, doing).failure(tests, Some(id)) {
        return refuse(format!("It needs {}.", test.need()));
    }
    if target.is_dead() && !tests.iter().any(Test::wants_the_fallen) {
        return refuse(format!("{} is out of the fight.", target.name()));
    }
    let range = range(user, doing, shape);
    match *shape {
        Shape::Lunge(amount) => {
            let (squares, reach) = (doing.flat(user.world, amount, None), user.weapon_range(doing.on(None)));
            if reaches(user, doing, target.block, reach).is_err() {
                user.may_move()?;
                Stride::new(user, Some(doing))
                    .way_to(target.block, reach, squares)
                    .ok_or(Refusal("It cannot get within reach of that.".into()))?;
            }
        }
        _ => reaches(user, doing, target.block, range)?,
    }
    if target.side != user.side {
        may_attack(user, doing, &target)?;
    }
    doing.at = target.block.nearest(user.block.middle());
    (doing.area, doing.act.span) = (vec![doing.at], if range <= 1 { Span::Melee } else { Span::Ranged });
    Ok(Aimed { targets: Ids::from_slice(&[id]) })
}

/// The squares that a shape covers when it is pointed at `at`.
pub fn squares(user: &Fighter, doing: &Doing, shape: &Shape, at: Cell) -> Vec<Cell> {
    let (wider, from) = (i32::from(doing.widening), user.block.nearest(at));
    let round = |radius: i32| {
        user.block.grown(radius).cells().filter(|&cell| !user.block.contains(cell) || user.block.width == 1).collect()
    };
    let mut cells = match *shape {
        Shape::Burst(radius, _) => Block::spot(at, 0).grown(i32::from(radius) + wider).cells().collect(),
        Shape::Cleave if user.profile.weapon.range.is_some() => Block::spot(at, 0).grown(1).cells().collect(),
        Shape::Cleave => round(user.threat()),
        Shape::Around(radius) => round(i32::from(radius) + wider),
        Shape::Cone(length) => shapes::cone(from, at, i32::from(length) + wider),
        Shape::Line(length) => shapes::line(from, at, i32::from(length) + wider),
        Shape::Swath(length) => shapes::doubled(shapes::line(from, at, i32::from(length) + wider), at - from),
        Shape::Wall(length, _) => shapes::wall(user.block, at, i32::from(length) + wider),
        Shape::HalfCircle => shapes::half_circle(user.block, at, user.threat()),
        Shape::Front => shapes::front(user.block, at),
        _ => vec![at],
    };
    cells.retain(|&cell| user.world.map().index(cell).is_some());
    cells
}

fn at_square(user: &Fighter, doing: &mut Doing, shape: &Shape, at: Cell) -> Result<Aimed, Refusal> {
    let (world, board, range) = (user.world, Board::of(user.world), range(user, doing, shape));
    doing.at = at;
    match shape {
        Shape::Thing(_, tests) => {
            if let Some(&id) = caught(world, &[at]).iter().find(|&&id| Eyes::doing(world, doing).pass(tests, Some(id)))
            {
                return at_figure(user, doing, shape, id);
            }
            let is_worked =
                user.content.entries.get(doing.act.entry).is_some_and(|entry| entry.works_doors(doing.origin.form));
            structures::check_target(user, &board, at, range, is_worked)?;
            (doing.area, doing.is_placed) = (vec![at], true);
            return Ok(Aimed::default());
        }
        Shape::Run | Shape::Landing(_) => {
            let stride = Stride::new(user, Some(doing));
            let way = if *shape == Shape::Run { stride.run_to(at, range) } else { stride.leap_to(at, range) };
            doing.route = way?;
            doing.area.clone_from(&doing.route);
            return Ok(Aimed { targets: Ids::from_slice(&[user.id]) });
        }
        Shape::Cone(_) | Shape::Line(_) | Shape::Swath(_) | Shape::HalfCircle | Shape::Front
            if user.block.contains(at) =>
        {
            return refuse("Point it away from the user.");
        }
        Shape::Spot(_) | Shape::Burst(..) | Shape::Wall(..) | Shape::Drawn(..) | Shape::Cleave
            if pointer(user, shape) == Pointer::Square =>
        {
            let is_taken =
                matches!(shape, Shape::Spot(_)) && (board.square(at).is_obstacle || !caught(world, &[at]).is_empty());
            if board.square(at).is_solid || is_taken {
                return refuse("There is no room there.");
            }
            reaches(user, doing, board.spot(at), range)?;
            doing.is_placed = true;
        }
        _ => {}
    }
    (doing.area, doing.is_area, doing.shape) = (squares(user, doing, shape, at), true, Some(shape.clone()));
    doing.act.span = Span::Area;
    if user.block.touches(&doing.area) && user.has_knack(Knack::Exterior, doing.on(None)) {
        return refuse("It must be placed clear of its caster.");
    }
    let mut targets = caught(world, &doing.area);
    targets.retain(|&mut id| doing.is_placed || id != user.id);
    if *shape == Shape::Cleave {
        let is_open = |id: Id| {
            Block::of(world, id).is_some_and(|block| {
                doing.is_placed || (board.is_open_between(user.block, block) && block.gap(user.block) <= range)
            })
        };
        targets.retain(|&mut id| world.side(id) != user.side && !world.has::<crate::battle::Out>(id) && is_open(id));
        if targets.len() < 2 {
            return refuse("A Cleave needs at least two foes. Against one, Strike.");
        }
    }
    Ok(Aimed { targets })
}

pub fn resolve(user: &Fighter, doing: &mut Doing, shape: &Shape, aim: &Aim) -> Result<Aimed, Refusal> {
    // A Join is aimed from the partner that it lists first.
    let leader = doing
        .partners
        .map(|[first, _]| first)
        .filter(|&first| first != user.id)
        .map(|first| fighter(user.world, first))
        .transpose()?;
    let user = leader.as_ref().unwrap_or(user);
    match (pointer(user, shape), aim) {
        (Pointer::Nothing, _) if *shape == Shape::Me => Ok(Aimed { targets: Ids::from_slice(&[user.id]) }),
        (Pointer::Nothing, _) => at_square(user, doing, shape, user.block.middle()),
        (Pointer::Figure, &Aim::Figure(id)) => at_figure(user, doing, shape, id),
        (Pointer::Square, &Aim::Cell(at)) => at_square(user, doing, shape, at),
        (Pointer::Square, &Aim::Figure(id)) => {
            at_square(user, doing, shape, fighter(user.world, id)?.block.nearest(user.block.middle()))
        }
        (Pointer::Route, Aim::Route(poses)) => {
            user.may_move()?;
            let route: Vec<Cell> = poses.iter().map(|pose| pose.at).collect();
            Stride::new(user, Some(doing)).check(&route, range(user, doing, shape))?;
            doing.route = route;
            Ok(Aimed { targets: Ids::from_slice(&[user.id]) })
        }
        (Pointer::Figure, _) => refuse("Pick a figure."),
        _ => refuse("Pick a square."),
    }
}

/// Every square that a shape can be pointed at.
pub fn sites(user: &Fighter, doing: &Doing, shape: &Shape) -> Vec<Cell> {
    let from = doing.partners.and_then(|[first, _]| Block::of(user.world, first)).unwrap_or(user.block);
    let near = from
        .grown(range(user, doing, shape).clamp(1, FARTHEST_ASKED))
        .cells()
        .filter(|&cell| user.world.map().index(cell).is_some());
    let mut scratch = doing.clone();
    near.filter(|&cell| resolve(user, &mut scratch, shape, &Aim::Cell(cell)).is_ok()).collect()
}

/// Has the user aim something in the middle of an ability. None if it cannot be, or is let go.
pub fn ask(world: &mut World, doing: &mut Doing, shape: &Shape, effects: &Effects) -> Flow<Option<Aimed>> {
    let (id, name) = (doing.user(), doing.origin.name);
    let Ok(user) = fighter(world, id) else { return Ok(None) };
    (doing.is_area, doing.is_placed, doing.shape) = (false, false, None);
    let (pointer, advice) = (pointer(&user, shape), tactics::best_aim(&user, doing, shape, effects));
    let text = |world: &World| format!("{}: aim {name}.", world.name(id));
    let aim = match pointer {
        Pointer::Nothing | Pointer::Route => Some(Aim::Nothing),
        Pointer::Figure => {
            let is_legal = |&other: &Id| resolve(&user, &mut doing.clone(), shape, &Aim::Figure(other)).is_ok();
            let options: Vec<_> = world.figures().filter(is_legal).map(Some).chain([None]).collect();
            let advice = options.iter().position(|option| option.map(Aim::Figure) == advice).unwrap_or(0);
            drop(user);
            asking::pick_figure(world, id, (&options, advice), text)?.map(Aim::Figure)
        }
        // The computer needs no list of every square.
        Pointer::Square if world.player(user.side) == crate::battle::Player::Computer => advice,
        Pointer::Square => {
            let sites = sites(&user, doing, shape);
            let advice = sites.iter().position(|&cell| Some(Aim::Cell(cell)) == advice);
            drop(user);
            asking::pick_square(world, id, (&sites, advice), "Let it go", text)?.map(|index| Aim::Cell(sites[index]))
        }
    };
    Ok(aim.zip(fighter(world, id).ok()).and_then(|(aim, user)| resolve(&user, doing, shape, &aim).ok()))
}

/// A Wall that is drawn goes on from its first square, one click at a time.
pub fn draw(world: &mut World, doing: &mut Doing) -> Flow {
    let Some(Shape::Drawn(length, range)) = doing.shape.take_if(|shape| matches!(shape, Shape::Drawn(..))) else {
        return Ok(());
    };
    while let Some(&last) = doing.area.last().filter(|_| doing.area.len() < length.into()) {
        let (user, board) = (fighter(world, doing.user())?, Board::of(world));
        let is_free = |&cell: &Cell| {
            !doing.area.contains(&cell)
                && !board.square(cell).is_solid
                && user.block.span(board.spot(cell)) <= range.into()
        };
        let next: Vec<Cell> = Block::spot(last, 0).grown(1).cells().filter(is_free).collect();
        let text =
            |_: &World| format!("{} has {} of {length} squares. Click the next.", doing.origin.name, doing.area.len());
        drop((user, board));
        let Some(index) = asking::pick_square(world, doing.user(), (&next, None), "That is enough", text)? else {
            break;
        };
        doing.area.push(next[index]);
    }
    Ok(())
}

/// The foes that its weapon could attack from here.
pub fn in_weapon_range(user: &Fighter, doing: &Doing) -> Ids {
    let (world, range, mut scratch) = (user.world, user.weapon_range(doing.on(None)), doing.clone());
    let is_near = |&id: &Id| {
        world.side(id) != user.side && Block::of(world, id).is_some_and(|block| block.gap(user.block) <= 2 * range)
    };
    let near = world.figures().filter(is_near).filter(|&id| !world.has::<crate::battle::Out>(id));
    near.filter(|&id| at_figure(user, &mut scratch, &Shape::Weapon, id).is_ok()).collect()
}
