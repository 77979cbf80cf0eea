//! Carrying out a move: bodies, jumps, pits and hazards on the way (Pericle, "Movement", "Jumping").

use bevy_ecs::prelude::*;

use super::{
    checks::Check,
    content::{Effect, Hazard, Score},
    grapple, health,
    magic::{fields, lasting},
    scene::Scene,
    scores::note,
    state::{Field, Flying, Prone, Readied},
    stride::{Gait, Stride},
};
use crate::{
    battle::{Flow, Foresight, Id, Narrator, Out, Position, Table, Tone},
    grid::{Cell, Grid, Pose},
    map::Footing,
};

/// A move that has been checked.
pub struct Journey {
    id: Id,
    gait: Gait,
    legs: Vec<Leg>,
    end: Pose,
    pub hexes: i32,
    /// A foe threatens the hex where it ends.
    pub is_stopped: bool,
    joins_pile: bool,
}

struct Leg {
    to: Pose,
    /// The hexes jumped over, and whether each has something in it to fall on.
    hurdles: Vec<(Cell, bool)>,
    may_trip: bool,
}

impl Journey {
    pub fn plan(world: &mut World, id: Id, gait: Gait, poses: &[Pose]) -> Flow<Self> {
        let scene = Scene::of(world);
        let stride = Stride::new(&scene, id, gait)?;
        let steps = stride.check(poses)?;
        let mover = stride.mover;
        let end = *poses.last().unwrap_or(&mover.pose);
        let joins_pile = gait == Gait::Walk && !steps.is_empty() && !mover.size.is_large() && stride.mark(end.at).pile;
        let mut from = mover.pose;
        let mut legs = Vec::with_capacity(steps.len());
        for step in &steps {
            let hurdles = Stride::hurdles(from.at, step.to.at)
                .filter(|_| !mover.size.is_large() && !stride.is_gated(from.at, step.to.at))
                .unwrap_or_default();
            let old = mover.size.cells(from);
            let is_cluttered =
                mover.size.cells(step.to).iter().any(|cell| !old.contains(cell) && stride.is_cluttered(*cell));
            let may_trip = stride.can_trip() && is_cluttered && !(joins_pile && step.to.at == end.at);
            legs.push(Leg {
                to: step.to,
                hurdles: hurdles.iter().map(|&cell| (cell, stride.is_cluttered(cell))).collect(),
                may_trip,
            });
            from = step.to;
        }
        let is_stopped = gait != Gait::Fly
            && !steps.is_empty()
            && mover.size.cells(end).iter().any(|&cell| stride.is_threatened(cell));
        let journey =
            Self { id, gait, legs, end, hexes: steps.iter().map(|step| step.cost).sum(), is_stopped, joins_pile };
        let (budget, is_pivot) = (stride.budget, stride.is_pivot);
        drop(stride);
        world.foresee(|world, forecast| {
            forecast.needs = match journey.hexes {
                0 => "Stay here".into(),
                _ if is_pivot => "Pivot one hex".into(),
                hexes => format!("{hexes} of {budget} {}", if budget == 1 { "hex" } else { "hexes" }),
            };
            forecast.warnings.extend(journey.warnings(world));
        });
        Ok(journey)
    }

    fn warnings(&self, world: &World) -> Vec<String> {
        let scene = Scene::of(world);
        let Ok(there) = scene.piece(self.id).map(|mover| mover.posed(self.end)) else { return Vec::new() };
        let foes: Vec<_> = scene
            .foes(&there)
            .filter(|foe| self.is_stopped && scene.threatens(foe, &there))
            .map(|foe| world.name(foe.id))
            .collect();
        let any = |test: &dyn Fn(&Leg) -> bool| self.legs.iter().any(test);
        let crosses = |test: fn(Hazard) -> bool| {
            let is_there = |leg: &Leg| fields::known_hazards(world, self.id, &there.size.cells(leg.to)).any(test);
            !matches!(self.gait, Gait::Fly | Gait::Land) && any(&is_there)
        };
        [
            (!foes.is_empty()).then(|| format!("Stops here, Embattled by {}.", foes.join(" and "))),
            any(&|leg| leg.may_trip).then(|| "Steps over something: Athletics +2, or fall.".into()),
            any(&|leg| !leg.hurdles.is_empty()).then(|| "Jumps: Athletics, or fall short.".into()),
            crosses(|it| matches!(it, Hazard::Flux { .. })).then(|| "Goes through flux, which burns.".into()),
            crosses(|it| matches!(it, Hazard::Grease { .. }))
                .then(|| "Crosses grease: a check for each hex, or fall.".into()),
            crosses(|it| it == Hazard::Trap).then(|| "A trap will stop it.".into()),
            self.joins_pile.then(|| "Joins the Grapple pile, prone.".into()),
        ]
        .into_iter()
        .flatten()
        .collect()
    }

    /// Makes the move, as far as the dice allow.
    pub fn travel(&self, world: &mut World) -> Flow {
        let id = self.id;
        let is_airborne = matches!(self.gait, Gait::Fly | Gait::Land);
        let has_fields = world.all::<Field>().next().is_some();
        let is_trapped = has_fields && !self.legs.is_empty() && fields::trap_limit(world, id).is_some();
        if is_trapped && !fields::tear_loose(world, id)? {
            return Ok(());
        }
        if is_airborne {
            world.put(id, Flying);
        }
        let mut path = Vec::new();
        let mut arrived = true;
        for leg in &self.legs {
            let is_hazardous = has_fields
                && !is_airborne
                && fields::hazards(world, id, &world.size(id).cells(leg.to)).next().is_some();
            if !leg.may_trip && leg.hurdles.is_empty() && !is_hazardous {
                path.push(leg.to);
                continue;
            }
            place(world, id, std::mem::take(&mut path));
            arrived = leap(world, id, leg)? && enter(world, id, leg.to, leg.may_trip)?;
            if !arrived {
                break;
            }
        }
        if self.legs.iter().any(|leg| leg.may_trip || !leg.hurdles.is_empty()) {
            world.verdict(arrived)?;
        }
        if !arrived {
            return Ok(());
        }
        path.pop();
        path.push(self.end);
        place(world, id, path);
        if self.gait == Gait::Land {
            world.strip::<Flying>(id);
            if meet(world, id, &[])? && is_on_clutter(world, id) {
                keep_footing(world, id)?;
            }
        }
        if self.joins_pile {
            grapple::join_pile_here(world, id);
        }
        Ok(())
    }
}

/// Moves a figure along a path with no questions asked.
pub fn place(world: &mut World, id: Id, path: Vec<Pose>) {
    let before = world.pose(id);
    let Some(&end) = path.last().filter(|&&end| end != before || path.len() > 1) else { return };
    world.put(id, (Position(end.at), end.facing));
    let size = world.size(id);
    if path.iter().any(|&pose| size.cells(pose).iter().any(|cell| !size.cells(before).contains(cell))) {
        note(world, id, |doings| doings.shifted = true);
        if world.has::<Readied>(id) {
            lasting::end_granting(world, id, |effect| effect == Effect::Readied);
        }
    }
    world.moved(id, path);
}

/// Comes into a hex, by choice or not, and meets what is there. False if it cannot go on.
pub fn enter(world: &mut World, id: Id, to: Pose, may_trip: bool) -> Flow<bool> {
    let old = world.size(id).cells(world.pose(id));
    place(world, id, vec![to]);
    Ok(meet(world, id, &old)? && (!may_trip || keep_footing(world, id)?))
}

/// Meets the spells that are where it has come to from `old`. False if it cannot go on.
pub fn meet(world: &mut World, id: Id, old: &[Cell]) -> Flow<bool> {
    Ok(world.piece(id).is_some()
        && fields::enter(world, id, old)?
        && world.piece(id).is_some()
        && !world.has::<Out>(id))
}

pub fn is_on_clutter(world: &World, id: Id) -> bool {
    let scene = Scene::of(world);
    let is_cluttered = |cell: &Cell| {
        scene.map.footing(*cell) == Some(Footing::Cluttered)
            || scene.pieces.iter().any(|other| other.is_down() && other.cells.contains(cell))
    };
    scene.piece(id).is_ok_and(|piece| piece.is_standing() && piece.cells.iter().any(is_cluttered))
}

pub fn keep_footing(world: &mut World, id: Id) -> Flow<bool> {
    let passed = Check::of(world, id, "Footing", Score::Athletics, 2)?.roll(world)?.passed;
    world.say(if passed { Tone::Quiet } else { Tone::Plain }, |world| {
        format!("{} {}.", world.name(id), if passed { "steps over what lies there" } else { "trips and falls" })
    });
    if !passed {
        knock_prone(world, id);
    }
    Ok(passed)
}

/// False if the jumper fell short.
fn leap(world: &mut World, id: Id, leg: &Leg) -> Flow<bool> {
    for (&(cell, is_cluttered), difficulty) in leg.hurdles.iter().zip([0, -2]) {
        if Check::of_feat(world, id, "Jump", Score::Athletics, difficulty, Some(super::content::Feat::Jumping))?
            .roll(world)?
            .passed
        {
            continue;
        }
        world.say(Tone::Plain, |world| format!("{} jumps and falls short.", world.name(id)));
        let is_still_up = enter(world, id, Pose::new(cell, leg.to.facing), false)?;
        if world.map().footing(cell) == Some(Footing::Pit) {
            grab_the_edge(world, id)?;
        } else if is_still_up && is_cluttered {
            knock_prone(world, id);
        }
        return Ok(false);
    }
    if !leg.hurdles.is_empty() {
        world.say(Tone::Plain, |world| format!("{} clears the jump.", world.name(id)));
    }
    Ok(true)
}

fn grab_the_edge(world: &mut World, id: Id) -> Flow {
    if Check::of(world, id, "Grab for the edge", Score::Athletics, 0)?.dire().roll(world)?.passed {
        world.say(Tone::Plain, |world| format!("{} catches the edge and hangs there.", world.name(id)));
        world.put(id, Prone);
        note(world, id, |doings| doings.caught_edge = true);
    } else {
        world.say(Tone::Grave, |world| format!("{} plunges into the pit.", world.name(id)));
        health::lose(world, id);
    }
    Ok(())
}

pub fn is_clinging(world: &World, id: Id) -> bool {
    world.has::<Prone>(id) && world.map().footing(world.pose(id).at) == Some(Footing::Pit)
}

/// A flyer comes down on the nearest ground that will take it.
pub fn knock_prone(world: &mut World, id: Id) {
    if world.has::<Flying>(id) {
        let (pose, size, map) = (world.pose(id), world.size(id), world.map());
        let fits = |&at: &Cell| size.cells(Pose { at, ..pose }).iter().all(|&cell| map.is_walkable(cell));
        let ground = (0..8).find_map(|radius| Grid::Hex.within(pose.at, radius).find(fits));
        world.strip::<Flying>(id);
        place(world, id, vec![Pose { at: ground.unwrap_or(pose.at), ..pose }]);
    }
    if !world.has::<Prone>(id) && !world.has::<Out>(id) {
        world.call(id, "Prone");
        world.moment("prone");
    }
    world.put(id, Prone);
}
