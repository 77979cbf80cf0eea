//! The mounted charge, and the round of Regroup after it.

use bevy_ecs::prelude::*;

use super::{
    attack::Attack,
    content::{Effect, Weapon},
    movement,
    scene::{Line, Piece, Scene},
    scores::{Fighter, fighter},
    state::{Held, Regrouping},
};
use crate::{
    battle::{Flow, Foresight, Id, Narrator, Refusal, Table, Tone, refuse},
    grid::{Cell, pairs},
    map::Footing,
};

/// The weapon that it would charge with, if it could charge from `piece` at all.
pub fn may_charge<'a>(scene: &Scene, rider: &Fighter<'a>, piece: &Piece) -> Result<&'a Weapon, Refusal> {
    if rider.mount().is_none() || !rider.content.allows(Effect::Charge) || rider.is::<Held>() {
        return refuse("Only a rider can charge.");
    }
    if scene.is_engaged(piece) {
        return refuse("A charge cannot start within 3 cells of a foe.");
    }
    let weapon = rider.in_hand().filter(|weapon| weapon.suits_a_charge());
    weapon.map_or_else(|| refuse("A charge needs a spear, or a one-handed weapon of Medium reach."), Ok)
}

/// The straight run that ends in the weapon's best band, and the attack from its end.
pub fn course(scene: &Scene, rider: &Fighter, start: &Piece, target: &Piece) -> Result<(Vec<Cell>, Line), Refusal> {
    let (weapon, grid) = (may_charge(scene, rider, start)?, scene.map.grid);
    let run = scene.gap(start, target) - weapon.range();
    if run < rider.content.tables.charge_run_up.into() {
        return refuse(format!(
            "Too near: a charge needs a straight run of {} cells.",
            rider.content.tables.charge_run_up
        ));
    }
    if run > rider.movement().total() {
        return refuse("Too far to charge.");
    }
    let nearest = pairs(&start.cells, &target.cells).min_by_key(|&(from, to)| grid.distance(from, to));
    let path: Vec<Cell> = nearest.into_iter().flat_map(|(from, to)| grid.line(from, to)).take(run as usize).collect();
    let mut piece = start.clone();
    for &to in &path {
        if !scene.can_slide(&piece, to)
            || scene.map.footing(to) != Some(Footing::Open)
            || scene.in_the_way(&piece.at(to)).next().is_some()
        {
            return refuse("A charge needs a straight run over open ground, and something is in the way.");
        }
        piece = piece.at(to);
    }
    Ok((path, scene.line_up(&piece, target, weapon)?))
}

pub fn charge(world: &mut World, id: Id, target: Id) -> Flow {
    let (scene, rider) = (Scene::of(world), fighter(world, id)?);
    let weapon = *may_charge(&scene, &rider, scene.piece(id)?)?;
    let (path, line) = course(&scene, &rider, scene.piece(id)?, scene.piece(target)?)?;
    let must_regroup = rider.content.allows(Effect::Regroup);
    drop(scene);
    let attack = Attack { by: id, target, weapon, line, is_charge: true };
    if world.is_foreseeing() {
        world.foresee(|_, forecast| {
            forecast.area.clone_from(&path);
            forecast.warnings.push("Next round it can only Regroup.".into());
        });
        return attack.resolve(world);
    }
    if must_regroup {
        world.put(id, Regrouping(world.round() + 1));
    }
    world.say(Tone::Plain, |world| format!("{} charges {}.", world.name(id), world.name(target)));
    world.moment("charge");
    if movement::travel(world, id, &path, false)? { attack.resolve(world) } else { Ok(()) }
}
