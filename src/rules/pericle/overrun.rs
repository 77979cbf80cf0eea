//! A large creature's extra slide, through whoever is in the way (Pericle, "Overrun").

use bevy_ecs::prelude::*;

use super::{
    checks::Check,
    content::{Effect, Score},
    damage::{Toll, roll_damage},
    grapple, health,
    magic::lasting,
    protection::Cause,
    scene::{Piece, Scene},
    scores::{Combatant, combatant},
    state::{Dead, Paralysed, Pinned, Prone},
    travel,
};
use crate::{
    battle::{Dice, Event, Flow, Foresight, Id, Narrator, Refusal, Table, Tone, refuse},
    grid::{Cell, Facing, Grid, Pose},
};

pub fn damage(figure: &Combatant) -> Option<Dice> {
    figure.effects().find_map(|(_, effect)| {
        if let Effect::Overrun(usual) = effect { Some(figure.stats.overrun.unwrap_or(usual)) } else { None }
    })
}

/// Everyone on the ground but the dead, who are only bodies.
fn occupants<'s>(scene: &'s Scene, cell: Cell) -> impl Iterator<Item = &'s Piece> {
    scene
        .pieces
        .iter()
        .filter(move |piece| piece.cells.contains(&cell) && !piece.is_flying() && !scene.world.has::<Dead>(piece.id))
}

/// The slide's direction and those it would overrun, if it is allowed.
pub fn victims(scene: &Scene, id: Id, to: Pose) -> Result<(Facing, Vec<Id>), Refusal> {
    let mover = scene.piece(id)?;
    let Some(direction) = Grid::Hex.direction(mover.pose.at, to.at).filter(|_| to.facing == mover.pose.facing) else {
        return refuse("An Overrun is one hex straight, without turning.");
    };
    let mut victims = Vec::new();
    for (&from, cell) in mover.cells.iter().zip(mover.size.cells(to)).filter(|(_, cell)| !mover.cells.contains(cell)) {
        if !scene.map.is_walkable(cell) || scene.is_walled(from, cell) || scene.map.is_ledge(from, cell) {
            return refuse("There is no room that way.");
        }
        for piece in occupants(scene, cell) {
            if piece.side == mover.side || piece.size.is_large() {
                return refuse("It can only overrun foes of one hex.");
            }
            victims.push(piece.id);
        }
    }
    Ok((direction, victims))
}

/// Works out who is pushed where, furthest first, before anyone moves.
struct Retreat {
    direction: Facing,
    /// Hexes that the overrunner and those already pushed will be in.
    taken: Vec<Cell>,
    pushes: Vec<(Id, Cell)>,
}

impl Retreat {
    /// False if there is no room.
    fn push(&mut self, world: &mut World, id: Id) -> Flow<bool> {
        let scene = Scene::of(world);
        let from = world.pose(id).at;
        let ways = [0, 1, -1].map(|turn| Grid::Hex.step(from, Grid::Hex.turn(self.direction, turn)));
        let is_open = |cell: &Cell| {
            scene.map.is_walkable(*cell)
                && !scene.is_walled(from, *cell)
                && !scene.map.is_ledge(from, *cell)
                && !self.taken.contains(cell)
        };
        let staying = |cell| {
            occupants(&scene, cell)
                .filter(|piece| self.pushes.iter().all(|(pushed, _)| *pushed != piece.id))
                .collect::<Vec<_>>()
        };
        let ways: Vec<_> = ways.iter().filter(|cell| is_open(cell)).map(|&cell| (cell, staying(cell))).collect();
        let mut empty: Vec<Cell> = ways.iter().filter(|(_, there)| there.is_empty()).map(|(cell, _)| *cell).collect();
        let crowded = ways.iter().filter(|(_, there)| there.iter().all(|piece| !piece.size.is_large()));
        let crowded: Vec<(Cell, Vec<Id>)> =
            crowded.map(|(cell, there)| (*cell, there.iter().map(|piece| piece.id).collect())).collect();
        if empty.is_empty() {
            for (cell, ids) in crowded {
                let mut is_cleared = true;
                for other in ids {
                    is_cleared &= self.pushes.iter().any(|(pushed, _)| *pushed == other) || self.push(world, other)?;
                }
                empty.extend(is_cleared.then_some(cell));
            }
            empty.retain(|cell| !self.taken.contains(cell));
        }
        if empty.first() == Some(&Grid::Hex.step(from, self.direction)) {
            empty.truncate(1);
        }
        let text = format!("{} is overrun. Which way?", world.name(id));
        let Some(cell) = super::asking::pick_way(world, id, "retreat", from, &empty, &text)? else { return Ok(false) };
        self.taken.push(cell);
        self.pushes.push((id, cell));
        Ok(true)
    }
}

pub fn overrun(world: &mut World, id: Id, to: Pose) -> Flow {
    let (direction, victims) = victims(&Scene::of(world), id, to)?;
    let dice = damage(&combatant(world, id)?).unwrap_or_default();
    world.foresee(|world, forecast| {
        forecast.needs = "Overrun one hex".into();
        forecast.notes.extend(victims.iter().map(|&victim| format!("Drives back {}", world.name(victim))));
    });
    let mut retreat = Retreat { direction, taken: world.size(id).cells(to).to_vec(), pushes: Vec::new() };
    let mut has_room = true;
    for &victim in &victims {
        has_room &= retreat.pushes.iter().any(|(pushed, _)| *pushed == victim) || retreat.push(world, victim)?;
    }
    world.call(id, "Overrun");
    if !has_room {
        world.emit(|_| Event::Struck { figure: id, at: to.at, missile: None });
        world.say(Tone::Blow, |world| format!("{} overruns, and there is nowhere to retreat.", world.name(id)));
        return victims.into_iter().try_for_each(|victim| trample(world, id, victim, dice));
    }
    world.say(Tone::Plain, |world| format!("{} overruns.", world.name(id)));
    for &(victim, at) in &retreat.pushes {
        grapple::leave_pile(world, victim);
        travel::enter(world, victim, Pose { at, ..world.pose(victim) }, false)?;
    }
    travel::enter(world, id, to, false)?;
    for (victim, _) in retreat.pushes {
        if world.piece(victim).is_none() {
            continue;
        } else if world.has::<Prone>(victim) || world.has::<Pinned>(victim) || world.has::<Paralysed>(victim) {
            trample(world, id, victim, dice)?;
        } else if !Check::of(world, victim, "Retreat", Score::Athletics, 0)?.roll(world)?.passed {
            world.say(Tone::Plain, |world| format!("{} is driven back and falls.", world.name(victim)));
            travel::knock_prone(world, victim);
        } else {
            world.say(Tone::Plain, |world| format!("{} is driven back.", world.name(victim)));
            if travel::is_on_clutter(world, victim) {
                travel::keep_footing(world, victim)?;
            }
        }
    }
    Ok(())
}

/// Armor counts, and shields do not.
fn trample(world: &mut World, by: Id, victim: Id, dice: Dice) -> Flow {
    if world.piece(victim).is_none() {
        return Ok(());
    }
    let toll = Toll { protection: combatant(world, victim)?.protection(), ..Toll::on(world, victim, Cause::Blow)? };
    let amount = roll_damage(world, by, victim, "Trampling", dice, &toll)?;
    world.say(Tone::Blow, |world| format!("{} tramples {} for {amount}.", world.name(by), world.name(victim)));
    travel::knock_prone(world, victim);
    lasting::disturb(world, victim);
    health::wound(world, victim, amount, Some(by));
    Ok(())
}
