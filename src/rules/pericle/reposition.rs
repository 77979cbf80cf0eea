//! The third phase: heroes turn, enemies turn, and heroes may turn once more.

use std::cmp::Reverse;

use bevy_ecs::prelude::*;
use smallvec::SmallVec;

use super::{
    action,
    facing::Sector,
    facing::length_squared,
    scene::{Piece, Scene, refresh_embattlement},
    scores::{Combatant, agenda, combatant, combatants, note, tick_off},
    state::*,
    stride::{Gait, Stride},
    travel::{self, Journey},
};
use crate::{
    battle::{Flow, Id, Narrator, Player, Progress, Refusal, RulesBuilder, Side, Stance, Table, Turn, refuse},
    grid::{Cell, Facing, Grid, Pose},
};

const ORDER: [Side; 3] = [HEROES, ENEMIES, HEROES];

pub fn plugin(rules: &mut RulesBuilder) {
    rules.phase("Repositioning").system(call_next_team);
}

pub fn may_turn(figure: &Combatant) -> Result<(), Refusal> {
    if figure.is::<Prone>() {
        refuse("A prone figure has no facing.")
    } else if figure.is::<Surprised>() {
        refuse("It is Surprised, and cannot turn.")
    } else if figure.is_helpless() {
        refuse("It is in no state to turn.")
    } else if figure.doings().turned {
        refuse("A large figure gets one free turn.")
    } else {
        Ok(())
    }
}

fn call_next_team(world: &mut World) -> Flow<Progress> {
    for (step, &side) in ORDER.iter().enumerate().skip(agenda(world).repositionings.into()) {
        tick_off(world, |agenda| agenda.repositionings += 1);
        for id in
            turners(world, side).filter(|figure| figure.doings().faced).map(|figure| figure.id).collect::<Vec<_>>()
        {
            super::scores::note(world, id, |doings| doings.faced = false);
        }
        // The computer's facings never depend on the heroes', so against it they need only the last word.
        if step == 0 && world.player(ENEMIES) == Player::Computer {
            continue;
        }
        if world.player(side) == Player::Computer || !with_a_choice(world, side).is_empty() {
            world.put(Id::TABLE, Awaited { side, to: Task::Reposition });
            if world.player(side) == Player::Person {
                world.moment("reposition");
            }
            return Ok(Progress::Stepped);
        }
    }
    Ok(Progress::Idle)
}

fn turners(world: &World, side: Side) -> impl Iterator<Item = Combatant<'_>> {
    combatants(world).filter(move |figure| figure.side() == side && may_turn(figure).is_ok())
}

/// Those who could bring a foe into reach by turning, or the nearest foe into the arc of a missile.
fn with_a_choice(world: &World, side: Side) -> Vec<Id> {
    let scene = Scene::of(world);
    let has_choice = |figure: &Combatant| {
        let Ok(piece) = scene.piece(figure.id) else { return false };
        let poses = poses(&scene, piece);
        let could_face = |foe: &Piece| {
            !scene.threatens(piece, foe) && poses.iter().any(|&pose| scene.threatens(&piece.posed(pose), foe))
        };
        let has_missile =
            !figure.ran() && (!figure.stats.spells.is_empty() || figure.weapons().any(|weapon| weapon.class.shoots()));
        let is_looking_away = || nearest_foe(&scene, piece).is_some_and(|cell| piece.sector(cell) != Sector::Front);
        scene.foes(piece).any(could_face) || (has_missile && is_looking_away())
    };
    turners(world, side).filter(|figure| !figure.doings().faced).filter(has_choice).map(|figure| figure.id).collect()
}

pub fn turn(world: &World, side: Side) -> Turn {
    let figures = match world.player(side) {
        Player::Person => with_a_choice(world, side),
        Player::Computer => Vec::new(),
    };
    let instruction =
        "Click a hex to face that way. It can only attack foes in front, and those elsewhere hit it more easily.";
    Turn { side, figures, instruction, pass: "Done turning", wasteful: false }
}

/// Every pose that a figure could turn to.
fn poses(scene: &Scene, piece: &Piece) -> SmallVec<[Pose; 12]> {
    if !piece.size.is_large() {
        return Grid::Hex.facings().map(|facing| Pose { facing, ..piece.pose }).collect();
    }
    let Ok(stride) = Stride::new(scene, piece.id, Gait::Wheel) else { return SmallVec::new() };
    stride.search(&[]).0.reached().map(|(_, step)| step.to).filter(|&pose| stride.may_end(pose).is_ok()).collect()
}

fn nearest_foe(scene: &Scene, piece: &Piece) -> Option<Cell> {
    let nearest = scene.foes(piece).min_by_key(|foe| piece.gap(foe))?;
    Some(nearest.nearest_cell(piece.pose.at))
}

/// The enemies' order of preference, which also serves as a suggestion to a player.
fn best_of(scene: &Scene, piece: &Piece, poses: &[Pose]) -> Pose {
    let reach = *piece.reach.distances().end();
    let near: SmallVec<[&Piece; 6]> =
        scene.foes(piece).filter(|foe| piece.gap(foe) <= reach + i32::from(piece.size.is_large())).collect();
    let grudges = scene.world.of::<Grudges>(piece.id).filter(|_| !near.is_empty());
    let nearest = nearest_foe(scene, piece);
    let askew = |pose: Pose| {
        let ahead = if piece.size.is_large() { Cell::new(1, -2) } else { Cell::new(0, -1) }.turned(pose.facing);
        nearest.map_or(0, |cell| length_squared(cell - pose.at - ahead))
    };
    let turning = |pose: Pose| {
        let clockwise = Grid::Hex.turn(pose.facing, -i32::from(piece.pose.facing.0)).0;
        (clockwise.min(6 - clockwise), clockwise)
    };
    if near.is_empty() {
        return poses.iter().copied().min_by_key(|&pose| (askew(pose), turning(pose))).unwrap_or(piece.pose);
    }
    let merit = |&pose: &Pose| {
        // A figure about to stand or land is judged as if it had.
        let me = Piece { stance: Stance::Standing, ..piece.posed(pose) };
        let faced: SmallVec<[&Piece; 6]> = near.iter().copied().filter(|foe| scene.threatens(&me, foe)).collect();
        let standing = || faced.iter().filter(|foe| foe.is_standing());
        let faces = |id: Option<Id>| faced.iter().any(|foe| Some(foe.id) == id);
        let damage =
            standing().map(|foe| grudges.and_then(|grudges| grudges.damage.get(&foe.id)).copied().unwrap_or(0)).max();
        let behind =
            near.iter().filter(|foe| me.gap(foe) == 1 && me.sector(foe.nearest_cell(pose.at)) == Sector::Rear).count();
        let askew = if faced.is_empty() { askew(pose) } else { 0 };
        (
            (standing().count(), damage, faces(grudges.and_then(|grudges| grudges.latest_hitter)), !faced.is_empty()),
            (Reverse(behind), faces(grudges.and_then(|grudges| grudges.last_target)), Reverse(askew)),
            Reverse(turning(pose)),
        )
    };
    poses.iter().rev().copied().max_by_key(merit).unwrap_or(piece.pose)
}

pub fn best_facing(scene: &Scene, piece: &Piece) -> Facing {
    best_of(scene, piece, &poses(scene, piece)).facing
}

pub fn best_pose(scene: &Scene, id: Id) -> Option<Pose> {
    scene.piece(id).ok().map(|piece| best_of(scene, piece, &poses(scene, piece)))
}

/// Turns a figure. A large one may be given just the facing, and shifts as it must to take it.
pub fn face(world: &mut World, id: Id, route: &[Pose]) -> Flow {
    let (&[to], from) = (route, world.pose(id)) else { return refuse("Choose one way to face.") };
    if !world.size(id).is_large() {
        if to.at != from.at {
            return refuse("Turning does not leave the hex.");
        }
        travel::place(world, id, vec![to]);
    } else if action::task(world) == Some(Task::Move) {
        return refuse(
            "A large figure turns as part of its move: point at a hex and use Shift+wheel. It also gets a turn in Repositioning.",
        );
    } else if to != from {
        let scene = Scene::of(world);
        let legal = poses(&scene, scene.piece(id)?);
        let to = if to.at == from.at && !legal.contains(&to) {
            legal.into_iter().find(|pose| pose.facing == to.facing).unwrap_or(to)
        } else {
            to
        };
        Journey::plan(world, id, Gait::Wheel, &[to])?.travel(world)?;
        note(world, id, |doings| doings.turned = true);
    }
    Ok(())
}

/// Turns each of a side's figures, or only those given, to its best facing.
pub fn face_foes(world: &mut World, side: Side, only: &[Id]) -> Flow {
    let ids: Vec<Id> =
        turners(world, side).map(|figure| figure.id).filter(|id| only.is_empty() || only.contains(id)).collect();
    let (large, small): (Vec<Id>, Vec<Id>) = ids.into_iter().partition(|&id| world.size(id).is_large());
    let scene = Scene::of(world);
    for (id, pose) in small.into_iter().filter_map(|id| Some((id, best_pose(&scene, id)?))).collect::<Vec<_>>() {
        face(world, id, &[pose])?;
    }
    for id in large {
        if let Some(pose) = best_pose(&Scene::of(world), id).filter(|_| combatant(world, id).is_ok()) {
            face(world, id, &[pose])?;
        }
    }
    refresh_embattlement(world);
    Ok(())
}
