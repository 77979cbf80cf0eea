//! A heavy blow drives its target back, into whatever is there.

use bevy_ecs::prelude::*;

use super::{
    super::{
        checks::{Chart, Check, locate, tell, throw},
        content::{Force, Rule, Special, Stat},
        fighter::fighter,
        hazards, health, movement,
        scene::{Scene, heading},
        state::State,
    },
    blow::Blow,
};
use crate::{
    battle::{Flow, Id, Narrator, Table, Tone},
    grid::{Facing, Pose},
    map::Footing,
};

fn metres(damage: i32) -> i32 {
    (damage.max(0) + 4) / 5
}

/// `damage` is as it was rolled, before any parry or armor.
pub fn knock(world: &mut World, blow: &Blow, damage: i32) -> Flow {
    let (by, target) = (fighter(world, blow.by)?, fighter(world, blow.target)?);
    let way = heading(world.map().grid, by.pose.at, target.pose.at).filter(|_| blow.weapon.special != Special::Plain);
    let is_special = blow.force >= Force::Special && by.allows(Rule::SpecialKnockback);
    let Some(way) = way.filter(|_| is_special || by.allows(Rule::Knockback)) else { return Ok(()) };
    let mut siz = if is_special { 0 } else { target.stat(Stat::Siz) };
    let mount = target.mount().map(|mount| i32::from(mount.siz)).filter(|_| damage > siz);
    if let Some((mount, ride)) = mount.zip(Check::skill_for(&target, Rule::Ride)) {
        match ride.passes(world)? {
            true => siz += mount,
            false => health::fall_down(world, blow.target)?,
        }
    }
    match metres(damage - siz) {
        0 => Ok(()),
        cells => drive(world, blow.target, way, cells, blow.by),
    }
}

fn drive(world: &mut World, id: Id, way: Facing, cells: i32, by: Id) -> Flow {
    let (scene, start) = (Scene::of(world), world.pose(id));
    let (tables, mut at, mut path) = (&fighter(world, id)?.content.tables, start.at, Vec::new());
    let (mut drop_of, mut struck, mut is_stopped) = (None, None, false);
    while (path.len() as i32) < cells && drop_of.is_none() {
        let to = scene.map.grid.step(at, way);
        let (footing, rise) = (scene.footing(to), scene.map.height(to) - scene.map.height(at));
        struck = scene.occupant(to, id).filter(|_| !scene.is_walled(at, to)).map(|other| other.id);
        is_stopped =
            struck.is_some() || scene.is_walled(at, to) || rise > 1 || footing.is_none_or(|it| it >= Footing::Low);
        if is_stopped {
            break;
        }
        drop_of = match footing {
            Some(Footing::Pit) => Some(tables.pit_depth.into()),
            Some(Footing::Water) => Some(0),
            _ => (rise < -1).then(|| -rise * i32::from(tables.metres_to_a_height)),
        };
        at = to;
        path.push(Pose { at, ..start });
    }
    drop(scene);
    let gone = path.len() as i32;
    movement::shift(world, id, path);
    world.moment("knockback");
    if gone > 0 {
        tell(
            world,
            Tone::Plain,
            id,
            format_args!("is knocked back {gone} {}", if gone == 1 { "cell" } else { "cells" }),
        );
    }
    if is_stopped {
        let part = locate(world, by, id, Chart::Melee)?;
        let damage = throw(world, by, hazards::impact(cells - gone, 0), "the collision")?;
        hazards::bruise(world, id, &part, damage, "the collision", Some(by))?;
    }
    match drop_of {
        Some(0) => tell(world, Tone::Blow, id, format_args!("goes into the water")),
        Some(metres) => hazards::fall(world, id, metres)?,
        None => keep_its_feet(world, id)?,
    }
    struck.map_or(Ok(()), |other| keep_its_feet(world, other))
}

fn keep_its_feet(world: &mut World, id: Id) -> Flow {
    let figure = fighter(world, id)?;
    let is_safe = figure.is(State::Prone) || figure.is_spirit() || figure.mount().is_some();
    if is_safe || Check::characteristic(&figure, Stat::Dex, 5, "keeping its feet").passes(world)? {
        Ok(())
    } else {
        health::fall_down(world, id)
    }
}
