//! Moving a figure by push or spell. It ignores Embattlement, but meets whatever is where it lands.

use bevy_ecs::prelude::*;

use super::{
    asking::pick_way,
    checks::Check,
    content::Score,
    damage::{Toll, roll_damage},
    grapple, health,
    protection::Cause,
    reposition,
    scene::{Piece, Scene},
    state::{Flying, Prone},
    travel,
};
use crate::{
    battle::{Dice, Flow, Id, Narrator, Out, Refusal, Table, Tone, refuse},
    grid::{Cell, Grid, Pose},
    map::Footing,
};

/// What a one-hex figure would find in a hex beside it.
#[derive(Clone, Copy, PartialEq)]
pub enum Landing {
    Ground,
    Drop,
    Pit,
    /// By this figure, or by the map.
    Blocked(Option<Id>),
}

impl Scene<'_> {
    pub fn landing(&self, piece: &Piece, to: Cell) -> Landing {
        let from = piece.pose.at;
        let is_in_the_way = |other: &&Piece| {
            other.cells.contains(&to) && if piece.is_flying() { other.is_flying() } else { other.is_standing() }
        };
        match self.map.footing(to) {
            None | Some(Footing::Solid) => Landing::Blocked(None),
            _ if self.is_walled(from, to) => Landing::Blocked(None),
            _ if let Some(other) = self.pieces.iter().find(is_in_the_way) => Landing::Blocked(Some(other.id)),
            _ if piece.is_flying() => Landing::Ground,
            Some(Footing::Pit) => Landing::Pit,
            Some(Footing::Low | Footing::Water) => Landing::Blocked(None),
            _ if !self.map.is_ledge(from, to) => Landing::Ground,
            _ if self.map.height(to) < self.map.height(from) => Landing::Drop,
            _ => Landing::Blocked(None),
        }
    }

    /// Whether a figure could appear with its anchor on a hex, once `leaving` has gone.
    pub fn has_room(&self, piece: &Piece, at: Cell, leaving: Id) -> Result<(), Refusal> {
        let is_rival = |other: &&Piece| {
            ![piece.id, leaving].contains(&other.id)
                && if piece.is_flying() { other.is_flying() } else { other.is_standing() }
        };
        let is_free = |cell: &Cell| {
            let is_open = self
                .map
                .footing(*cell)
                .is_some_and(|it| it.is_walkable() || (piece.is_flying() && it != Footing::Solid));
            is_open && !self.pieces.iter().filter(is_rival).any(|other| other.cells.contains(cell))
        };
        if piece.size.cells(Pose { at, ..piece.pose }).iter().all(is_free) {
            Ok(())
        } else {
            refuse("There is no room there.")
        }
    }
}

/// Puts a figure in a hex. False if it can go no further.
pub fn send(world: &mut World, id: Id, at: Cell, landing: Landing) -> Flow<bool> {
    grapple::leave_pile(world, id);
    let is_going = travel::enter(world, id, Pose { at, ..world.pose(id) }, false)?;
    match landing {
        _ if world.piece(id).is_none() => Ok(false),
        Landing::Pit => {
            world.say(Tone::Grave, |world| format!("{} plunges into the pit.", world.name(id)));
            health::lose(world, id);
            Ok(false)
        }
        Landing::Drop => fall(world, id, Dice::one(6, 0)).map(|()| false),
        _ if travel::is_on_clutter(world, id) => Ok(travel::keep_footing(world, id)? && is_going),
        _ => Ok(is_going),
    }
}

pub fn fall(world: &mut World, id: Id, dice: Dice) -> Flow {
    travel::knock_prone(world, id);
    let amount = roll_damage(world, id, id, "The fall", dice, &Toll::on(world, id, Cause::Blow)?)?;
    world.say(Tone::Blow, |world| format!("{} falls, for {amount}.", world.name(id)));
    health::wound(world, id, amount, None);
    Ok(())
}

/// Each keeps its facing.
pub fn swap(world: &mut World, one: Id, other: Id) -> Flow {
    let places = [(one, other), (other, one)].map(|(id, to)| (id, world.pose(id), world.pose(to).at));
    world.say(Tone::Plain, |world| format!("{} and {} change places.", world.name(one), world.name(other)));
    for (id, pose, at) in places {
        grapple::leave_pile(world, id);
        travel::place(world, id, vec![Pose { at, ..pose }]);
    }
    for (id, from, _) in places {
        if travel::meet(world, id, &[from.at])? && travel::is_on_clutter(world, id) {
            travel::keep_footing(world, id)?;
        }
    }
    Ok(())
}

pub fn teleport(world: &mut World, id: Id, at: Cell) -> Flow {
    world.say(Tone::Plain, |world| format!("{} vanishes, and appears elsewhere.", world.name(id)));
    send(world, id, at, Landing::Ground)?;
    let scene = Scene::of(world);
    let Some(piece) = scene.piece(id).ok().filter(|piece| !piece.is_down() && !piece.size.is_large()) else {
        return Ok(());
    };
    let best = reposition::best_facing(&scene, piece);
    let ways: Vec<Cell> = (0..6).map(|turns| Grid::Hex.step(at, Grid::Hex.turn(best, turns))).collect();
    let toward = pick_way(world, id, "facing", at, &ways, "Which way does it face?")?;
    travel::place(world, id, vec![Pose::new(at, toward.and_then(|to| Grid::Hex.direction(at, to)).unwrap_or(best))]);
    Ok(())
}

/// Up to so many hexes in a straight line of the caster's choice.
pub fn hurl(world: &mut World, caster: Id, id: Id, hexes: i32) -> Flow {
    let (start, source) = (world.pose(id).at, world.pose(caster).at);
    let mut ways: Vec<Cell> = Grid::Hex.neighbours(start).collect();
    ways.sort_by_key(|&cell| -super::facing::length_squared(cell - source));
    let Some(first) = pick_way(world, caster, "hurl", start, &ways, "Which way is it hurled?")? else { return Ok(()) };
    for moved in 0..hexes {
        let scene = Scene::of(world);
        let piece = scene.piece(id)?;
        let to = piece.pose.at + (first - start);
        match scene.landing(piece, to) {
            Landing::Blocked(other) => return collide(world, id, other, moved),
            landing if !send(world, id, to, landing)? => break,
            _ => {}
        }
    }
    Ok(())
}

fn collide(world: &mut World, id: Id, other: Option<Id>, moved: i32) -> Flow {
    world.say(Tone::Blow, |world| {
        format!("{} slams into {}.", world.name(id), other.map_or("something", |it| world.name(it)))
    });
    for id in [Some(id), other.filter(|&other| !world.size(other).is_large())].into_iter().flatten() {
        let is_up = !world.has::<Prone>(id) && !world.has::<Out>(id) && !world.has::<Flying>(id);
        if is_up && !Check::of(world, id, "Footing", Score::Athletics, -moved)?.roll(world)?.passed {
            world.say(Tone::Plain, |world| format!("{} is knocked down.", world.name(id)));
            travel::knock_prone(world, id);
        }
    }
    Ok(())
}
