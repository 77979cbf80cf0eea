//! Moving: freely in the open, and a cell a round inside a foe's bands.

use bevy_ecs::prelude::*;

use super::{
    content::{Band, Effect},
    gifts, grapple,
    scene::{Piece, Scene},
    scores::{Fighter, change, fighter},
    state::{Doings, Held, Intent, Regrouping, Stunned},
};
use crate::{
    battle::{
        Flow, Foresight, Id, Narrator, OpenDoors, Out, Pace, Position, Refusal, Route, Table, Threat, Tone, refuse,
    },
    grid::{Cell, Pose, Search, Step},
    map::{WallId, WallKind},
};

/// How one figure may move just now.
pub struct Stride<'a> {
    scene: &'a Scene<'a>,
    piece: &'a Piece,
    cells: i32,
    /// A rider's Regroup, which no band stops and which gifts nothing.
    is_free: bool,
    is_engaged: bool,
}

pub fn is_regrouping(world: &World, figure: &Fighter) -> bool {
    figure.get::<Regrouping>().is_some_and(|regrouping| regrouping.0 == world.round())
}

impl<'a> Stride<'a> {
    pub fn new(world: &World, scene: &'a Scene<'a>, figure: &Fighter) -> Result<Self, Refusal> {
        let (piece, is_free) = (scene.piece(figure.id)?, is_regrouping(world, figure));
        let is_engaged = !is_free && scene.is_engaged(piece);
        if figure.is::<Held>() {
            return refuse("It is Held, and cannot move.");
        }
        if is_engaged && !figure.content.allows(Effect::CrossBand) {
            return refuse("It cannot cross a band.");
        }
        let cells = if is_engaged { 1 } else { figure.movement().total().clamp(1, 30) };
        Ok(Self { scene, piece, cells, is_free, is_engaged })
    }

    /// Friends can be passed through, but not stopped on.
    fn can_step(&self, from: Cell, to: Cell) -> bool {
        self.scene.can_slide(&self.piece.at(from), to)
            && self.scene.in_the_way(&self.piece.at(to)).all(|other| other.side == self.piece.side)
    }

    fn can_stop(&self, at: Cell) -> bool {
        self.scene.in_the_way(&self.piece.at(at)).next().is_none()
    }

    fn must_stop(&self, at: Cell) -> bool {
        !self.is_free && self.scene.is_engaged(&self.piece.at(at))
    }

    /// As much of a path as can be walked now.
    fn walkable<'p>(&self, path: &'p [Cell]) -> &'p [Cell] {
        let (mut from, mut length) = (self.piece.pose.at, 0);
        for (index, &to) in path.iter().enumerate().take(self.cells as usize) {
            if !self.can_step(from, to) {
                break;
            }
            length = if self.can_stop(to) { index + 1 } else { length };
            if self.must_stop(to) {
                break;
            }
            from = to;
        }
        &path[..length]
    }

    pub fn check(&self, path: &[Cell]) -> Result<(), Refusal> {
        match path.last() {
            None => refuse("A move goes at least one cell."),
            Some(&end) if self.walkable(path).len() < path.len() => refuse(self.objection(end)),
            Some(_) => Ok(()),
        }
    }

    /// Why a move cannot end on a cell.
    pub fn objection(&self, cell: Cell) -> String {
        let (map, distance) = (self.scene.map, self.scene.map.grid.distance(self.piece.pose.at, cell));
        match map.tile(cell) {
            Some(tile) if !tile.footing().is_walkable() => format!("{}: nobody can stand there.", tile.name()),
            _ if !self.can_stop(cell) => "Someone is there already.".into(),
            _ if doors(self.scene, self.piece).iter().any(|(beyond, _)| *beyond == cell) => "A shut door is in the way. Choose Open door below.".into(),
            _ if self.is_engaged && distance > 1 => "Within 3 cells of a foe, a move is one cell.".into(),
            _ if distance > self.cells => format!("Too far: it moves {} cells.", self.cells),
            _ => "There is no way there this round: walls, shut doors and solid corners bar it, or a foe's bands end the move first.".into(),
        }
    }

    /// Each place that it can get to after `via`, with the way there.
    pub fn paths(&self, via: &[Cell]) -> Vec<Vec<Cell>> {
        let start = via.last().copied().unwrap_or(self.piece.pose.at);
        if !via.is_empty() && self.must_stop(start) {
            return vec![via.to_vec()];
        }
        let grid = self.scene.map.grid;
        let search =
            Search::new(self.piece.at(start).pose, self.cells - via.len() as i32, |Step { to: from, .. }, steps| {
                // On squares a straight step is tried before a diagonal, so that paths do not zigzag.
                let mut ways: smallvec::SmallVec<[Cell; 8]> = grid.neighbours(from.at).collect();
                ways.sort_by_key(|to| (to.x != from.at.x) && (to.y != from.at.y));
                let open = ways.into_iter().filter(|&to| self.can_step(from.at, to));
                steps.extend(open.map(|at| Step {
                    to: Pose { at, ..from },
                    cost: 1,
                    risk: 0,
                    ends: self.must_stop(at),
                }));
            });
        let ends = search.reached().filter(|(_, step)| step.to.at != self.piece.pose.at && self.can_stop(step.to.at));
        ends.map(|(index, _)| via.iter().copied().chain(search.path(index).iter().map(|pose| pose.at)).collect())
            .collect()
    }

    /// Who could strike at the last step of a path.
    fn watchers(&self, world: &World, path: &[Cell]) -> Vec<Id> {
        let from = path.len().checked_sub(2).map_or(self.piece.pose.at, |index| path[index]);
        let step = path.last().filter(|_| !self.is_free).map(|&to| [self.piece.at(from), self.piece.at(to)]);
        step.iter().flat_map(|step| gifts::chances(world, self.scene, step)).map(|chance| chance.by).collect()
    }
}

pub fn cells(poses: &[Pose]) -> Vec<Cell> {
    poses.iter().map(|pose| pose.at).collect()
}

pub fn poses(path: &[Cell]) -> Vec<Pose> {
    path.iter().map(|&at| Pose { at, ..Pose::default() }).collect()
}

pub fn routes(world: &World, id: Id, via: &[Pose]) -> Result<Vec<Route>, Refusal> {
    let scene = Scene::of(world);
    let stride = Stride::new(world, &scene, &fighter(world, id)?)?;
    let route = |path: Vec<Cell>| {
        let is_stopped = !stride.is_engaged && path.last().is_some_and(|&end| stride.must_stop(end));
        Route {
            cost: path.len() as i32,
            pace: if is_stopped {
                Pace::Stopped
            } else if stride.is_engaged {
                Pace::Short
            } else {
                Pace::Full
            },
            is_risky: !stride.watchers(world, &path).is_empty(),
            poses: poses(&path),
        }
    };
    Ok(stride.paths(&cells(via)).into_iter().map(route).collect())
}

pub fn threat(world: &World, id: Id) -> Result<Threat, Refusal> {
    let (scene, figure) = (Scene::of(world), fighter(world, id)?);
    let (piece, range) = (scene.piece(id)?, figure.main_weapon().map_or(0, |weapon| weapon.range()));
    let now = scene.map.area(&piece.cells, range.min(30), scene.open_doors);
    // Moving takes the action, so only a charge strikes further off.
    let run = figure.mount().filter(|_| !is_regrouping(world, &figure) && !scene.is_engaged(piece));
    let after_moving =
        run.map(|mount| scene.map.area(&piece.cells, i32::from(mount.movement) + range.min(3), scene.open_doors));
    Ok(Threat { now, after_moving: after_moving.unwrap_or_default() })
}

/// Where a figure has said that it will move to.
pub fn destination(doings: &Doings) -> Option<Cell> {
    match &doings.intent {
        Intent::Declared(_, crate::battle::Aim::Route(poses)) if !doings.is_spent => poses.last().map(|pose| pose.at),
        _ => None,
    }
}

/// A move is not tried for a forecast, since what it meets depends on the initiative.
pub fn preview(world: &mut World, id: Id, path: &[Cell]) {
    world.foresee(|world, forecast| {
        let scene = Scene::of(world);
        let (Ok(stride), Some(&end)) =
            (fighter(world, id).and_then(|figure| Stride::new(world, &scene, &figure)), path.last())
        else {
            return;
        };
        forecast.effect = format!("{} of {} cells. It takes the round's action.", path.len(), stride.cells);
        let there = stride.piece.at(end);
        for foe in scene.foes_within(&there, Band::Long.cells()) {
            let band = Band::at(scene.gap(&there, foe)).map_or("", Band::word);
            forecast.notes.push(format!("At {band} from {}", world.name(foe.id)));
        }
        let watchers = stride.watchers(world, path).into_iter();
        forecast.warnings.extend(watchers.map(|by| format!("{} can strike at this step.", world.name(by))));
        let rivals = world.all::<Doings>().filter(|(other, doings)| *other != id && destination(doings) == Some(end));
        forecast.warnings.extend(rivals.map(|(other, _)| format!("{} is heading there too.", world.name(other))));
    });
}

pub fn walk(world: &mut World, id: Id, path: &[Cell]) -> Flow {
    let scene = Scene::of(world);
    let stride = Stride::new(world, &scene, &fighter(world, id)?)?;
    let (walked, is_free) = (stride.walkable(path), stride.is_free);
    drop(scene);
    if walked.is_empty() {
        return refuse("The way is blocked.");
    }
    world.say(Tone::Quiet, |world| match (walked.len(), is_free) {
        (_, true) => format!("{} regroups.", world.name(id)),
        (1, _) => format!("{} steps a cell.", world.name(id)),
        (cells, _) => format!(
            "{} moves {cells} cells{}.",
            world.name(id),
            if cells < path.len() { ", and stops short" } else { "" }
        ),
    });
    if is_free {
        shift(world, id, walked);
        return Ok(());
    }
    travel(world, id, walked, true)?;
    if Scene::of(world).piece(id).is_ok_and(|piece| Scene::of(world).is_engaged(piece)) {
        world.moment("bands");
    }
    Ok(())
}

/// Goes along a path, under whatever attacks its steps gift. False if one of those stops it.
pub fn travel(world: &mut World, id: Id, path: &[Cell], is_whole_action: bool) -> Flow<bool> {
    let (mut from, mut shown) = (world.pose(id).at, 0);
    for (index, &to) in path.iter().enumerate() {
        let [before, after] = gifts::claim(world, id, from, to)?;
        for (attacks, reached) in [(before, index), (after, index + 1)] {
            if is_whole_action && reached == path.len() {
                change(world, id, |doings: &mut Doings| doings.is_spent = true);
            }
            if attacks.is_empty() {
                continue;
            }
            shift(world, id, &path[std::mem::replace(&mut shown, reached)..reached]);
            let stood = world.pose(id).at;
            gifts::strike(world, id, &attacks)?;
            if world.pose(id).at != stood || world.has::<Stunned>(id) || world.has::<Out>(id) {
                return Ok(false);
            }
        }
        from = to;
    }
    shift(world, id, &path[shown..]);
    Ok(true)
}

/// Puts a figure at the end of a path, with no questions asked.
pub fn shift(world: &mut World, id: Id, path: &[Cell]) {
    if let Some(&end) = path.last() {
        world.put(id, Position(end));
        world.moved(id, poses(path));
        grapple::part(world);
    }
}

/// The shut doors that it could open, each with the cell beyond.
pub fn doors(scene: &Scene, piece: &Piece) -> Vec<(Cell, WallId)> {
    let is_openable = |id: WallId| {
        scene.map.is_shut(id, scene.open_doors) && scene.map.wall(id).is_some_and(|wall| wall.kind == WallKind::Door)
    };
    piece.cells.iter().flat_map(|&cell| scene.map.crossings(cell)).copied().filter(|&(_, id)| is_openable(id)).collect()
}

pub fn open_doors(world: &mut World, id: Id) -> Flow {
    let scene = Scene::of(world);
    let mut doors: Vec<_> = doors(&scene, scene.piece(id)?).into_iter().map(|(_, door)| door).collect();
    drop(scene);
    doors.sort_unstable();
    doors.dedup();
    change(world, Id::TABLE, |open: &mut OpenDoors| open.0.extend(doors));
    world.say(Tone::Plain, |world| format!("{} opens the door.", world.name(id)));
    Ok(())
}
