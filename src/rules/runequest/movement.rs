//! One strike rank of movement, and the blows that it invites.

use bevy_ecs::prelude::*;

use super::{
    action::Action,
    acts,
    checks::tell,
    combat::{Attack, Manner, allowance, grapple, impale},
    content::Rule,
    fighter::{Fighter, fighter},
    items::TASK,
    permit, routes,
    scene::{Ids, Scene, heading},
    state::*,
    timing,
};
use crate::{
    battle::{Aim, Asking, Event, Flow, Id, Narrator, Offer, OpenDoors, Position, Prompt, Table, Tone, Worth},
    grid::{Cell, Pose, Size},
    map::Walker,
};

pub const PASSING_BLOW: &str = "Strike a foe who leaves or runs past";

/// Puts a figure at the end of a path, with no questions asked.
pub fn shift(world: &mut World, id: Id, path: Vec<Pose>) {
    if let Some(&end) = path.last() {
        world.put(id, (Position(end.at), end.facing));
        world.moved(id, path);
        grapple::part_company(world);
    }
}

pub fn face(world: &mut World, id: Id, cell: Cell) {
    let pose = world.pose(id);
    if let Some(facing) = heading(world.map().grid, pose.at, cell).filter(|&facing| facing != pose.facing) {
        world.put(id, facing);
        world.emit(|_| Event::Moved { figure: id, path: vec![Pose { facing, ..pose }] });
    }
}

/// One who comes round with another standing over it crawls to the nearest free cell.
pub fn make_room(world: &mut World, id: Id) {
    let (pose, scene) = (world.pose(id), Scene::of(world));
    if scene.occupant(pose.at, id).is_some() {
        let free =
            scene.map.grid.within(pose.at, 6).filter(|&at| scene.is_walkable(at) && scene.occupant(at, id).is_none());
        let nearest = free.min_by_key(|&at| (!scene.sees(pose.at, at), scene.distance(pose.at, at)));
        drop(scene);
        shift(world, id, nearest.map(|at| Pose { at, ..pose }).into_iter().collect());
    }
}

pub fn open_doors(world: &mut World, id: Id) -> Flow {
    let mut doors: Vec<_> = Scene::bare(world).doors(world.pose(id).at, false).map(|(_, door)| door).collect();
    doors.sort_unstable();
    doors.dedup();
    change(world, Id::TABLE, |open: &mut OpenDoors| open.0.extend(doors));
    tell(world, Tone::Plain, id, format_args!("opens the door"));
    Ok(())
}

/// The foes whose front a step takes it out of.
pub fn left_behind(figure: &Fighter, scene: &Scene, from: Cell, to: Cell) -> Ids {
    let mut foes = scene.engagers(figure, from);
    if !foes.is_empty() {
        let still = scene.engagers(figure, to);
        foes.retain(|foe| !still.contains(foe));
    }
    foes
}

/// Nobody on foot gets clear of a rider.
pub fn is_clear_of(figure: &Fighter, foe: &Fighter) -> bool {
    figure.doings.is_clear && (figure.mount().is_some() || foe.mount().is_none())
}

/// Where its next act would have it go from here.
fn way(figure: &Fighter, scene: &Scene, act: &Act) -> Vec<Cell> {
    let Aim::Route(poses) = &act.aim else {
        let quarry = timing::quarry(figure, scene, act);
        return quarry.map_or_else(Vec::new, |(target, reach)| routes::toward(figure, scene, target.pose.at, reach));
    };
    let rest = poses.iter().rposition(|pose| pose.at == figure.pose.at).map_or(&poses[..], |here| &poses[here..]);
    let path = routes::cells(figure.pose.at, rest);
    let mut steps = [figure.pose.at].into_iter().chain(path.iter().copied()).zip(&path).take(figure.pace() as usize);
    match path.last() {
        Some(&end) if steps.any(|(from, &to)| routes::cost(figure, scene, from, to).is_none()) => {
            routes::toward(figure, scene, end, 0)
        }
        _ => path,
    }
}

fn has_door_ahead(figure: &Fighter, scene: &Scene, act: &Act) -> bool {
    let mut doors = scene.doors(figure.pose.at, false).peekable();
    let Some((target, _)) = doors.peek().and_then(|_| timing::quarry(figure, scene, act)) else { return false };
    let field = scene.map.distances_to(target.pose.at, Walker::Sliding(Size::One));
    doors.any(|(beyond, _)| field.from(beyond) < field.from(figure.pose.at))
}

pub fn take_step(world: &mut World, id: Id) -> Flow {
    let (figure, scene, rank) = (fighter(world, id)?, Scene::of(world), count(world).rank);
    let Some(act) = figure.pending().cloned() else { return Ok(()) };
    let is_halted = |at| routes::is_halted(&figure, &scene, act.action, at, &figure.doings.leaving);
    let is_free = !figure.doings.is_stopped && permit::may_move(&figure).is_ok() && !is_halted(figure.pose.at);
    if is_free && has_door_ahead(&figure, &scene, &act) {
        drop(scene);
        change(world, id, |doings: &mut Doings| (doings.timing.floor, doings.was_active) = (rank + TASK, true));
        return open_doors(world, id);
    }
    let way = if is_free { way(&figure, &scene, &act) } else { Vec::new() };
    let (mut left, mut from, mut walked, mut watchers) =
        (figure.pace() + figure.doings.spare, figure.pose.at, Vec::new(), Ids::new());
    let mut stops = way.is_empty() && (act.action.is_move() || !is_free);
    let mut is_mid_step = false;
    for &to in &way {
        let Some(cost) = routes::cost(&figure, &scene, from, to) else { break };
        if cost > left {
            is_mid_step = true;
            break;
        }
        watchers = left_behind(&figure, &scene, from, to);
        watchers.retain(|foe| !figure.doings.passed.contains(foe));
        if !watchers.is_empty() {
            break;
        }
        walked.push(to);
        (left, from, stops) = (left - cost, to, is_halted(to));
        if stops {
            break;
        }
    }
    let mut poses = routes::posed(&figure, &scene, &walked);
    let end = if let Aim::Route(route) = &act.aim { route.last().filter(|end| end.at == from) } else { None };
    poses.last_mut().zip(end).into_iter().for_each(|(last, end)| *last = *end);
    let (is_there, is_first, pace) =
        (end.is_some(), figure.doings.first_step == 0 && !walked.is_empty(), figure.pace());
    let is_cut = !watchers.is_empty();
    drop(scene);
    change(world, id, |doings: &mut Doings| {
        doings.passed.extend(&watchers);
        doings.is_stopped |= stops && !is_there;
        // A rank that a blow breaks into goes on afterward, with what is left of it.
        doings.spare = if is_cut { left - pace } else { left * i32::from(is_mid_step) };
        match () {
            () if is_cut => {}
            () if way.is_empty() => doings.timing.floor = doings.timing.floor.max(if stops { 0 } else { rank + 1 }),
            () => (doings.timing.stepped, doings.ranks_moved) = (rank, doings.ranks_moved + 1),
        }
        if is_first {
            (doings.first_step, doings.was_active) = (rank, true);
        }
    });
    shift(world, id, poses);
    if act.action.is_move() && (stops || is_there) {
        acts::finish(world, id, false)?;
        if !is_there {
            tell(world, Tone::Quiet, id, format_args!("is stopped short"));
        }
    }
    if is_first {
        tell(world, Tone::Quiet, id, format_args!("sets off on strike rank {rank}"));
        impale::jolt(world, id)?;
    }
    watchers.into_iter().try_for_each(|foe| strike_in_passing(world, foe, id))
}

fn strike_in_passing(world: &mut World, by: Id, target: Id) -> Flow {
    let (foe, mover) = (fighter(world, by)?, fighter(world, target)?);
    let manner = match mover.doings.leaving.contains(&by) {
        true if is_clear_of(&mover, &foe) => return Ok(()),
        true => Manner::Parting,
        false if foe.allows(Rule::Opportunity) && foe.doings.timing.stepped == 0 => Manner::Opportunity,
        false => return Ok(()),
    };
    let stated = foe.pending().map(|act| act.action).filter(|action| action.is_melee());
    let Some(name) = stated.and_then(Action::weapon).or(foe.main_weapon().map(|weapon| weapon.name)) else {
        return Ok(());
    };
    let is_unspent = !foe.is(State::LostAttacks)
        && match stated {
            Some(Action::Split(_)) => !foe.doings.uses.contains(&Use::Attack(name)),
            Some(_) => true,
            None => allowance::may_state(&foe, Action::Strike(name)).is_ok(),
        };
    let is_in_reach =
        |weapon: &&super::content::Weapon| Scene::bare(world).reaches(foe.pose.at, mover.pose.at, weapon.reach.into());
    let weapon =
        permit::wielded(&foe, name).ok().filter(is_in_reach).filter(|_| is_unspent && foe.has_wits() && !mover.is_out);
    let Some(weapon) = weapon.map(|weapon| foe.gripped(weapon)) else { return Ok(()) };
    let attack = Attack { by, target, weapon, manner };
    let offer = Offer { kind: PASSING_BLOW, worth: Worth::Matters, replies: 2, best: 1 };
    let reply = world.offer(foe.side, offer, |world| {
        let how = if manner == Manner::Parting { "turns its back on" } else { "runs past" };
        let text = format!("{} {how} {}. A blow now uses this round's attack.", world.name(target), world.name(by));
        Prompt::new(text, ["Let it go".into(), format!("Strike ({}%)", attack.percent(world))]).put_to(by)
    })?;
    if reply == 0 {
        return Ok(());
    }
    if stated.is_some() {
        acts::finish(world, by, true)?;
        // The blow is at its whole chance, so it takes both halves of a split.
        change(world, by, |doings: &mut Doings| {
            doings.acts.retain(|act| act.done.is_some() || !matches!(act.action, Action::Split(it) if it == name))
        });
    }
    allowance::spend_attack(world, by, stated.unwrap_or(Action::Strike(name)))?;
    attack.resolve(world)
}
