//! Going somewhere of one's own will, a square at a time (§6.1, §6.4).

use bevy_ecs::prelude::*;

use super::{
    asking,
    board::{Block, Board},
    checks::Check,
    content::{Attribute, Condition, Denial, Knack, Moment},
    doing::{Doing, Happening},
    fighter::{Fighter, fighter, fighters},
    forced,
    state::{Budget, Vitals, change},
    statuses,
    stride::{Footfall, Stride},
    structures, summons, tactics, triggers, zones,
};
use crate::{
    battle::{Flow, Foresight, Id, Narrator, Pace, Position, Refusal, Route, Table, Tone, refuse},
    files::{Name, counted},
    grid::{Cell, Pose},
};

const HARD_CLIMB: i32 = 13;
const SHORTEST_CHARGE: usize = 3;
const HIGHEST_FLIGHT: u8 = 6;

impl Fighter<'_> {
    /// The squares that it can still go this turn.
    pub fn movement(&self) -> i32 {
        let budget = self.budget();
        i32::from(budget.steps) + if budget.moves > 0 { i32::from(budget.moves) * self.speed() } else { 0 }
    }

    /// That, or why it cannot move.
    pub fn check_move(&self) -> Result<i32, Refusal> {
        match self.movement() {
            0 if self.budget().moves > 0 => refuse("It has no Speed."),
            0 => refuse("Its Move is spent. What was left of it is lost with an Action."),
            squares => self.may_move().map(|()| squares),
        }
    }

    pub fn plain_doing(&self, name: &str) -> Doing {
        Doing::triggered(self.world, &self.own(Name::new(name)), self.id)
    }
}

fn spend(world: &mut World, id: Id, squares: i32) {
    let speed = fighter(world, id).map_or(0, |walker| walker.speed());
    change(world, id, |budget: &mut Budget| {
        let mut left = i32::from(budget.steps) - squares;
        while left < 0 && budget.moves > 0 {
            (budget.moves, left) = (budget.moves - 1, left + speed);
        }
        budget.steps = left.clamp(0, 255) as u8;
    });
}

/// For an ability that is the turn's Move. A leap is only part of it.
pub fn begin_move(world: &mut World, id: Id, leap: Option<Cell>) {
    match leap.zip(Block::of(world, id)) {
        Some((to, from)) => spend(world, id, from.span(from.moved_to(to)).max(1)),
        None => {
            change(world, id, |budget: &mut Budget| (budget.moves, budget.steps) = (budget.moves.saturating_sub(1), 0))
        }
    }
}

pub fn perform(world: &mut World, id: Id, route: &[Cell]) -> Flow {
    let walker = fighter(world, id)?;
    let stride = Stride::new(&walker, None);
    let footfalls = stride.check(route, walker.check_move()?)?;
    let (mut doing, cost, left) =
        (walker.plain_doing("Move"), footfalls.iter().map(|it| it.cost).sum::<i32>(), walker.movement());
    drop((stride, walker));
    world.foresee(|_, forecast| forecast.notes.push(format!("{cost} of its {left} squares.")));
    summons::command(world, id)?;
    spend(world, id, cost);
    walk(world, &mut doing, id, route, false).map(drop)
}

pub fn stand(world: &mut World, id: Id) -> Flow {
    let cost = check_stand(&fighter(world, id)?)?;
    summons::command(world, id)?;
    spend(world, id, cost);
    statuses::clear(world, id, Condition::Prone)
}

pub fn check_stand(figure: &Fighter) -> Result<i32, Refusal> {
    match (figure.status(Condition::Prone), figure.speed() / 2) {
        (None, _) => refuse("It is not Prone."),
        (_, cost) if figure.check_move()? < cost => refuse("Standing takes half its Speed."),
        (_, cost) => Ok(cost),
    }
}

pub fn check_soar(figure: &Fighter, by: i8) -> Result<u8, Refusal> {
    figure.check_move()?;
    match figure.vitals.aloft.saturating_add_signed(by.signum()) {
        _ if !figure.is_flying() => refuse("It is not flying."),
        aloft @ 1..=HIGHEST_FLIGHT => Ok(aloft),
        _ => refuse(format!("It flies from 1 to {HIGHEST_FLIGHT} squares up.")),
    }
}

pub fn soar(world: &mut World, id: Id, by: i8) -> Flow {
    let aloft = check_soar(&fighter(world, id)?, by)?;
    summons::command(world, id)?;
    spend(world, id, 1);
    change(world, id, |vitals: &mut Vitals| {
        (vitals.feet, vitals.aloft) = (vitals.feet.saturating_add(by.signum()), aloft)
    });
    world.say(Tone::Quiet, |world| format!("{} flies {aloft} up.", world.name(id)));
    Ok(())
}

pub fn put(world: &mut World, id: Id, to: Block) {
    change(world, id, |position: &mut Position| position.0 = to.at);
    change(world, id, |vitals: &mut Vitals| vitals.feet = to.feet.clamp(-128, 127) as i8);
}

pub fn show(world: &mut World, id: Id, way: &[Cell]) {
    if !way.is_empty() {
        world.moved(id, way.iter().map(|&at| Pose { at, ..Pose::default() }).collect());
    }
}

fn warn(world: &mut World, id: Id, doing: &Doing, footfalls: &[Footfall]) {
    world.foresee(|world, forecast| {
        let Ok(walker) = fighter(world, id) else { return };
        let (stride, mut punishers) = (Stride::new(&walker, Some(doing)), Vec::new());
        for (from, footfall) in [stride.start].into_iter().chain(footfalls.iter().map(|it| it.to)).zip(footfalls) {
            forecast
                .perils
                .extend(footfall.provokes.then_some(from.at).or(footfall.is_hazard.then_some(footfall.to.at)));
            stride
                .threateners(from)
                .filter(|_| footfall.provokes)
                .for_each(|foe| super::state::note(&mut punishers, foe));
            forecast
                .warnings
                .extend((footfall.climb > 0).then(|| format!("A hard climb: Frame against {HARD_CLIMB}.")));
            forecast
                .warnings
                .extend((footfall.drop > 0).then(|| format!("A drop: {}d6, and Prone.", footfall.drop / 2)));
        }
        forecast.warnings.extend(punishers.iter().map(|&foe| format!("{} can Punish it on the way.", world.name(foe))));
        forecast.warnings.extend(footfalls.iter().any(|it| it.is_hazard).then(|| "The way crosses a hazard.".into()));
        let beside = footfalls.last().map_or(0, |last| stride.threateners(last.to).count());
        forecast.notes.extend((beside > 0).then(|| format!("It ends in the reach of {}.", counted(beside, "foe"))));
    });
}

/// Follows a route for as long as nothing stops it, and gives the squares that it went.
pub fn walk(world: &mut World, doing: &mut Doing, id: Id, route: &[Cell], is_leap: bool) -> Flow<Vec<Cell>> {
    let walker = fighter(world, id)?;
    let stride = Stride::new(&walker, Some(doing));
    let (mut footfalls, mut at) = (Vec::new(), walker.block);
    for &cell in route {
        let Ok(footfall) = stride.footfall(at, cell, is_leap) else { break };
        at = footfall.to;
        footfalls.push(footfall);
    }
    let is_watched: Vec<bool> =
        footfalls.iter().map(|it| stride.threateners(it.to).next().is_some() || it.risk() > 0).collect();
    let charged = stride
        .foe_beside(at)
        .filter(|_| footfalls.len() >= SHORTEST_CHARGE && stride.foe_beside(stride.start).is_none());
    let (mut at, start, bulldozes) = (walker.block, walker.block, walker.can(Knack::Bulldozes));
    drop((stride, walker));
    warn(world, id, doing, &footfalls);
    let (mut gone, mut shown, mut entered) = (Vec::new(), 0, Vec::new());
    let mut is_stopped =
        charged.is_some() && triggers::tell(world, doing.happening(Moment::Charges, id, charged))?.is_stopped;
    for (footfall, is_watched) in footfalls.into_iter().zip(is_watched) {
        is_stopped |= !is_stopped
            && footfall.provokes
            && triggers::tell(world, doing.happening(Moment::Leaves, id, None))?.is_stopped;
        let is_able = |walker: Fighter| walker.is_up() && walker.block.at == at.at && !walker.is_denied(Denial::Move);
        if is_stopped || !fighter(world, id).is_ok_and(is_able) || (footfall.climb > 0 && !climb(world, doing, id)?) {
            break;
        }
        if bulldozes {
            footfall.to.cells().for_each(|cell| structures::raze_square(world, cell));
        }
        put(world, id, footfall.to);
        change(world, id, |budget: &mut Budget| {
            budget.moved = budget.moved.saturating_add(at.span(footfall.to).clamp(1, footfall.cost.max(1)) as u8)
        });
        gone.push(footfall.to.at);
        if is_watched {
            show(world, id, &gone[std::mem::replace(&mut shown, gone.len())..]);
        }
        if footfall.drop > 0 {
            forced::fall(world, doing, id, footfall.drop)?;
        }
        is_stopped = zones::enter(world, doing, id, at, &mut entered)? || footfall.drop > 0;
        is_stopped |=
            triggers::tell(world, Happening { from: Some(at.at), ..doing.happening(Moment::Steps, id, None) })?
                .is_stopped;
        at = footfall.to;
    }
    if world.pose(id).at == at.at {
        show(world, id, &gone[shown..]);
    }
    if !gone.is_empty() {
        drag(world, doing, id, start, &gone)?;
        triggers::tell(world, doing.happening(Moment::Stops, id, None))?;
    }
    Ok(gone)
}

/// Whoever it held at arm's length can be brought along, to the last square that it left (§8.2).
fn drag(world: &mut World, doing: &Doing, id: Id, start: Block, gone: &[Cell]) -> Flow {
    let is_held = |it: &Fighter| {
        it.block.gap(start) <= 1
            && it.block.width == 1
            && it.status(Condition::Grabbed).is_some_and(|hold| hold.origin.by == id && hold.escape.is_none())
    };
    let Some((held, from)) = fighters(world).find(is_held).map(|it| (it.id, it.block)) else { return Ok(()) };
    let trail: Vec<Cell> = [start.at].into_iter().chain(gone.iter().copied()).take(gone.len()).collect();
    let Some(to) = trail.last().map(|&cell| Board::of(world).spot(cell)) else { return Ok(()) };
    let is_free = fighters(world).all(|it| !it.is_up() || it.block.gap(to) > 0);
    if !is_free || !Board::of(world).has_room(to) {
        return Ok(());
    }
    let text = |world: &World| format!("Whom does {} bring along?", world.name(id));
    if asking::pick_figure(world, id, (&[None, Some(held)], 0), text)?.is_some() {
        put(world, held, to);
        show(world, held, &trail);
        zones::enter(world, doing, held, from, &mut Vec::new())?;
    }
    Ok(())
}

fn climb(world: &mut World, doing: &Doing, id: Id) -> Flow<bool> {
    let check = Check::best(&fighter(world, id)?, &[Attribute::Frame], HARD_CLIMB, false);
    check.roll(world, &Doing { depth: 1, ..doing.clone() }, "A hard climb")
}

/// The user moves until the target is in reach or, if that is an ally, beside it.
pub fn approach(world: &mut World, doing: &mut Doing, target: Id, squares: i32) -> Flow {
    let (user, goal) = (fighter(world, doing.user())?, fighter(world, target)?);
    let reach = if goal.side == user.side { 1 } else { user.threat() };
    let stride = Stride::new(&user, Some(doing));
    let way =
        stride.way_to(goal.block, reach, squares).unwrap_or_else(|| stride.way_toward(goal.block, reach, squares));
    let id = user.id;
    drop((stride, user, goal));
    walk(world, doing, id, &way, false).map(drop)
}

/// It spends its Move going toward another, whether it likes it or not.
pub fn come(world: &mut World, id: Id, to: Id) -> Flow {
    let walker = fighter(world, id)?;
    let (Some(goal), Ok(squares)) = (Block::of(world, to).filter(|_| walker.is_up()), walker.check_move()) else {
        return Ok(());
    };
    let (way, mut doing) =
        (Stride::new(&walker, None).way_toward(goal, walker.threat(), squares), walker.plain_doing("Move"));
    drop(walker);
    if !way.is_empty() {
        begin_move(world, id, None);
    }
    walk(world, &mut doing, id, &way, false).map(drop)
}

/// A move of up to so many squares, to wherever its player clicks. Gives how far it went.
pub fn wander(world: &mut World, doing: &Doing, id: Id, squares: i32, is_shift: bool) -> Flow<i32> {
    let Some(walker) = fighter(world, id).ok().filter(|walker| walker.is_up() && !walker.is_denied(Denial::Move))
    else {
        return Ok(0);
    };
    let mut own = Doing { depth: doing.depth + 1, act: doing.act, ..walker.plain_doing("Move") };
    own.with.extend(is_shift.then(|| [super::content::Trait::Knack(Knack::Unprovoking)].into()));
    let stride = Stride::new(&walker, Some(&own));
    let search = stride.search(walker.block.at, squares);
    let (ways, ends): (Vec<usize>, Vec<Cell>) = search
        .reached()
        .skip(1)
        .filter(|(_, step)| stride.can_stop(stride.landed(step.to.at)))
        .map(|(way, step)| (way, step.to.at))
        .unzip();
    let advice = tactics::best_footing(&walker, doing, &ends);
    drop((stride, walker));
    let text =
        |world: &World| format!("{}: {} may move up to {squares}. Click where.", doing.origin.name, world.name(id));
    let Some(picked) = asking::pick_square(world, id, (&ends, advice), "Stay", text)? else { return Ok(0) };
    let way: Vec<Cell> = search.path(ways[picked]).iter().map(|pose| pose.at).collect();
    Ok(walk(world, &mut own, id, &way, false)?.len() as i32)
}

pub fn routes(walker: &Fighter, doing: Option<&Doing>, budget: i32, via: &[Pose]) -> Vec<Route> {
    let (stride, so_far) = (Stride::new(walker, doing), via.iter().map(|pose| pose.at).collect::<Vec<_>>());
    let Ok(before) = (if via.is_empty() { Ok(Vec::new()) } else { stride.check(&so_far, budget) }) else {
        return Vec::new();
    };
    let (spent, risk) = before.iter().fold((0, 0), |(cost, risk), it| (cost + it.cost, risk + it.risk()));
    let search = stride.search(so_far.last().copied().unwrap_or(walker.block.at), budget - spent);
    let mut ends: Vec<_> =
        search.reached().skip(1).filter(|(_, step)| stride.can_stop(stride.landed(step.to.at))).collect();
    ends.sort_by_key(|(_, step)| (step.cost, step.risk));
    let route = |(index, step): (usize, crate::grid::Step)| Route {
        poses: via.iter().copied().chain(search.path(index)).collect(),
        cost: spent + step.cost,
        pace: if stride.threateners(stride.landed(step.to.at)).next().is_some() { Pace::Stopped } else { Pace::Full },
        is_risky: risk + step.risk > 0,
    };
    ends.into_iter().map(route).collect()
}

pub fn objection(walker: &Fighter, cell: Cell) -> String {
    let stride = Stride::new(walker, None);
    match walker.check_move() {
        Err(refusal) => refusal.to_string(),
        Ok(_) if !stride.can_stop(stride.landed(cell)) => "There is no room there.".into(),
        Ok(_)
            if walker.block.span(Block::spot(cell, 0)) == 1
                && let Err(why) = stride.footfall(walker.block, cell, false) =>
        {
            why.into()
        }
        Ok(squares) => format!("There is no way there in {squares} squares."),
    }
}
