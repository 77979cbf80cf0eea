//! The ways that a figure could go, and what it would risk on them.

use super::{
    action::Action,
    content::Rule,
    fighter::{Fighter, fighter},
    movement,
    permit::{Verdict, need},
    scene::{Scene, heading},
    state::Timing,
    timing::LAST_RANK,
    track,
};
use crate::{
    battle::{Aim, Id, Pace, Route, Threat, refuse},
    grid::{Cell, Pose, Search, Size, Step},
    map::Walker,
};

/// In half cells: how far it looks for a way round a crowd.
const DETOUR: i32 = 14;
const LONGEST_APPROACH: usize = 120;

pub fn cells(from: Cell, poses: &[Pose]) -> Vec<Cell> {
    let mut cells: Vec<Cell> = poses.iter().map(|pose| pose.at).skip_while(|&at| at == from).collect();
    cells.dedup();
    cells
}

/// In half cells, if the cell is free and the ground allows it.
pub fn cost(figure: &Fighter, scene: &Scene, from: Cell, to: Cell) -> Option<i32> {
    scene.step_cost(from, to).filter(|_| scene.distance(from, to) == 1 && scene.occupant(to, figure.id).is_none())
}

/// Whether a foe that it has not meant to leave would engage it in a cell.
pub fn is_halted(figure: &Fighter, scene: &Scene, action: Action, at: Cell, leaving: &[Id]) -> bool {
    action != Action::RunPast && scene.engagers(figure, at).iter().any(|foe| !leaving.contains(foe))
}

fn budget(figure: &Fighter, timing: Timing) -> i32 {
    figure.pace() * (LAST_RANK + 1 - timing.step(figure)).max(0)
}

/// Leaves as much of a path as it could walk this round, and gives what that costs.
pub fn cut_short(figure: &Fighter, scene: &Scene, timing: Timing, action: Action, path: &mut Vec<Cell>) -> i32 {
    let (most, mut from, mut spent, mut length) = (budget(figure, timing), figure.pose.at, 0, 0);
    for &to in path.iter() {
        let Some(cost) = scene.step_cost(from, to).filter(|cost| spent + cost <= most) else { break };
        (from, spent, length) = (to, spent + cost, length + 1);
        if is_halted(figure, scene, action, to, &figure.doings.leaving) {
            break;
        }
    }
    path.truncate(length);
    spent
}

/// The figure as it will be after what it has stated so far, and the half cells that it then has left.
fn outset<'w>(figure: &Fighter<'w>, scene: &Scene) -> (Fighter<'w>, i32) {
    let (mut there, mut timing) = (*figure, figure.doings.timing);
    for planned in track::plan(figure, scene) {
        there.pose.at = planned.path.last().copied().unwrap_or(there.pose.at);
        timing = planned.timing.after(figure, planned.act.action, planned.rank);
    }
    (there, budget(figure, timing))
}

/// What a path costs, if all of it can be walked.
fn total(figure: &Fighter, scene: &Scene, action: Action, path: &[Cell]) -> Option<i32> {
    let (leaving, from) =
        (scene.engagers(figure, figure.pose.at), [figure.pose.at].into_iter().chain(path.iter().copied()));
    let is_cut = path.iter().rev().skip(1).any(|&at| is_halted(figure, scene, action, at, &leaving));
    from.zip(path).map(|(from, &to)| cost(figure, scene, from, to)).sum::<Option<i32>>().filter(|_| !is_cut)
}

pub fn check(figure: &Fighter, scene: &Scene, action: Action, aim: &Aim) -> Verdict {
    let Aim::Route(poses) = aim else { return refuse("A move needs a route.") };
    let (there, most) = outset(figure, scene);
    let path = cells(there.pose.at, poses);
    let Some(&end) = path.last() else { return refuse("A move goes at least one cell.") };
    need(poses.len() <= 4 * LONGEST_APPROACH, "That route is too long.")?;
    match total(&there, scene, action, &path) {
        Some(cost) if cost <= most => Ok(()),
        _ => refuse(objection(figure, scene, end)),
    }
}

/// Why a move cannot end on a cell.
pub fn objection(figure: &Fighter, scene: &Scene, cell: Cell) -> String {
    let (there, most) = outset(figure, scene);
    match scene.map.tile(cell) {
        Some(tile) if !scene.is_walkable(cell) => format!("{}: nobody can stand there.", tile.name()),
        _ if scene.occupant(cell, figure.id).is_some() => "Someone is there already.".into(),
        _ if scene.doors(there.pose.at, false).any(|(beyond, _)| beyond == cell) => "A shut door is in the way.".into(),
        _ if 2 * scene.distance(there.pose.at, cell) > most => {
            format!("Too far: it has time for {} cells this round.", most / 2)
        }
        _ => "There is no way there this round. Rough ground costs double, and a foe's front ends a move.".into(),
    }
}

fn search(figure: &Fighter, scene: &Scene, from: Cell, most: i32, ends: impl Fn(Cell) -> bool) -> Search {
    let grid = scene.map.grid;
    Search::new(Pose { at: from, ..Pose::default() }, most, |Step { to: from, .. }, steps| {
        let step = |at: Cell| {
            let cost = cost(figure, scene, from.at, at)?;
            // Of two ways as long, the one with fewer diagonals looks the straighter.
            let is_askew = !grid.is_hex() && at.x != from.at.x && at.y != from.at.y;
            Some((is_askew, Step { to: Pose { at, ..from }, cost, risk: 0, ends: ends(at) }))
        };
        let mut found: smallvec::SmallVec<[_; 8]> = grid.neighbours(from.at).filter_map(step).collect();
        found.sort_by_key(|(is_askew, _)| *is_askew);
        steps.extend(found.into_iter().map(|(_, step)| step));
    })
}

/// It looks where it is going, and at the end toward the nearest foe.
pub fn posed(figure: &Fighter, scene: &Scene, path: &[Cell]) -> Vec<Pose> {
    let (grid, from) = (scene.map.grid, [figure.pose.at].into_iter().chain(path.iter().copied()));
    let mut poses: Vec<Pose> =
        from.zip(path).map(|(from, &at)| Pose::new(at, grid.direction(from, at).unwrap_or_default())).collect();
    if let Some(last) = poses.last_mut() {
        let foe = scene.nearest_foe(figure.side, last.at);
        last.facing = foe.and_then(|foe| heading(grid, last.at, foe.pose.at)).unwrap_or(last.facing);
    }
    poses
}

pub fn all(figure: &Fighter, scene: &Scene, action: Action, via: &[Pose]) -> Vec<Route> {
    let (there, most) = outset(figure, scene);
    let (first, leaving) = (cells(there.pose.at, via), scene.engagers(&there, there.pose.at));
    let Some(spent) = total(&there, scene, action, &first) else { return Vec::new() };
    let (start, ends) =
        (first.last().copied().unwrap_or(there.pose.at), |at| is_halted(&there, scene, action, at, &leaving));
    let search = search(&there, scene, start, if first.is_empty() || !ends(start) { most - spent } else { 0 }, ends);
    let route = |(index, step): (usize, Step)| {
        let path: Vec<Cell> = first.iter().copied().chain(search.path(index).iter().map(|pose| pose.at)).collect();
        let pace = match spent + step.cost {
            _ if !scene.engagers(&there, step.to.at).is_empty() => Pace::Stopped,
            cost if 2 * cost <= most => Pace::Short,
            _ => Pace::Full,
        };
        let is_risky = !dangers(&there, scene, &path, action).is_empty();
        Route { poses: posed(&there, scene, &path), cost: (spent + step.cost) / 2, pace, is_risky }
    };
    search.reached().filter(|(_, step)| step.to.at != there.pose.at).map(route).collect()
}

/// The way to within reach of a cell, or as near as it can get.
pub fn toward(figure: &Fighter, scene: &Scene, goal: Cell, reach: i32) -> Vec<Cell> {
    let (grid, field) = (scene.map.grid, scene.map.distances_to(goal, Walker::Sliding(Size::One)));
    let (mut at, mut path) = (figure.pose.at, Vec::new());
    let askew = |cell: Cell| if grid.is_hex() { 0 } else { (cell.x - goal.x).abs() + (cell.y - goal.y).abs() };
    while !scene.reaches(at, goal, reach) && path.len() < LONGEST_APPROACH {
        let nearer = grid.neighbours(at).filter(|&to| field.from(to) < field.from(at));
        let open = nearer.filter_map(|to| Some(((cost(figure, scene, at, to)?, askew(to)), to)));
        let Some((_, to)) = open.min_by_key(|(worth, _)| *worth) else { break };
        path.push(to);
        at = to;
    }
    // What blocks the way a long way off will have moved by then.
    if scene.reaches(at, goal, reach) || 2 * path.len() as i32 > DETOUR {
        return path;
    }
    let search = search(figure, scene, figure.pose.at, DETOUR, |_| false);
    let left = |at: Cell| if scene.reaches(at, goal, reach) { 0 } else { field.from(at) };
    let best = search.reached().min_by_key(|(_, step)| (left(step.to.at), step.cost));
    best.map_or(path, |(index, _)| search.path(index).iter().map(|pose| pose.at).collect())
}

/// Each cell of a path at which a foe could strike at it, and in what way.
pub fn dangers(figure: &Fighter, scene: &Scene, path: &[Cell], action: Action) -> Vec<(Cell, String)> {
    let (mut found, mut met, leaving) = (Vec::new(), Vec::new(), scene.engagers(figure, figure.pose.at));
    for (from, &to) in [figure.pose.at].into_iter().chain(path.iter().copied()).zip(path) {
        for foe in
            movement::left_behind(figure, scene, from, to).into_iter().filter_map(|foe| fighter(figure.world, foe).ok())
        {
            let warning = match leaving.contains(&foe.id) {
                _ if met.contains(&foe.id) => continue,
                true if movement::is_clear_of(figure, &foe) => continue,
                true => "can strike at its back as it leaves. Disengage for a round first.",
                false if action == Action::RunPast && figure.allows(Rule::Opportunity) => "can strike as it runs past.",
                false => continue,
            };
            met.push(foe.id);
            found.push((from, format!("{} {warning}", foe.name())));
        }
    }
    found
}

pub fn threat(figure: &Fighter, scene: &Scene) -> Threat {
    const SHOWN: i32 = 30;
    let area = |radius: i32| scene.map.area(&[figure.pose.at], radius.min(SHOWN), scene.open_doors);
    let range = figure.held().filter(|it| it.is_missile()).map(|it| i32::from(it.range.0)).max();
    let (reach, rank) = figure.main_weapon().map_or((1, 0), |it| (i32::from(it.reach), i32::from(it.rank)));
    let run = figure.pace() * (LAST_RANK - figure.dex_rank() - rank).max(0) / 2;
    Threat { now: area(range.unwrap_or(reach)), after_moving: area(run + reach) }
}
