//! Breaking down doors and furniture.

use bevy_ecs::prelude::*;

use super::{
    super::{
        checks::{Check, tell},
        content::Force,
        fighter::{Fighter, fighter},
        movement, permit,
        scene::Scene,
        state::{Ruins, change},
    },
    attack::proficiency,
    blow::Blow,
};
use crate::{
    battle::{Event, Flow, Id, Narrator, OpenDoors, Tone},
    files::Name,
    grid::Cell,
    map::Footing,
};

/// The cells of low furniture, and those beyond shut doors.
pub fn within_reach(figure: &Fighter, scene: &Scene) -> Vec<Cell> {
    let at = figure.pose.at;
    let is_furniture = |&cell: &Cell| {
        let is_prop = scene.map.tile(cell).is_some_and(|tile| tile.terrain.footing.is_walkable());
        is_prop && scene.footing(cell) == Some(Footing::Low) && !scene.is_walled(at, cell)
    };
    scene.doors(at, true).map(|(beyond, _)| beyond).chain(scene.map.grid.neighbours(at).filter(is_furniture)).collect()
}

pub fn smash(world: &mut World, id: Id, name: Name, cell: Cell) -> Flow {
    let figure = fighter(world, id)?;
    let (weapon, tables) = (permit::wielded(&figure, name)?, &figure.content.tables);
    let door = Scene::bare(world).doors(figure.pose.at, true).find(|(beyond, _)| *beyond == cell).map(|(_, door)| door);
    let (what, toughness) = if door.is_some() { ("door", tables.door) } else { ("obstacle", tables.furniture) };
    let chance = proficiency(&figure, weapon).plus(tables.situations.helpless, "It cannot move", "Attack Modifiers");
    let (check, blow) = (Check::plain(id, name.as_str(), chance), Blow::stray(&figure, id, weapon, Force::Rolled));
    movement::face(world, id, cell);
    world.emit(|_| Event::Struck { figure: id, at: cell, missile: None });
    let damage = if check.decide(world)?.grade.succeeds() {
        (blow.roll_damage(world)? - i32::from(toughness.armor)).max(0)
    } else {
        0
    };
    let mut left = i32::from(toughness.hit_points);
    change(world, Id::TABLE, |ruins: &mut Ruins| {
        ruins.harm.push((cell, damage));
        left -= ruins.harm.iter().filter(|(at, _)| *at == cell).map(|(_, harm)| harm).sum::<i32>();
        ruins.harm.retain(|&(at, harm)| harm > 0 && (left > 0 || at != cell));
        ruins.razed.extend((left <= 0 && door.is_none()).then_some(cell));
    });
    if left > 0 {
        tell(world, Tone::Plain, id, format_args!("does {damage} to the {what}, which has {left} HP left"));
    } else {
        change(world, Id::TABLE, |open: &mut OpenDoors| open.0.extend(door));
        tell(world, Tone::Blow, id, format_args!("smashes the {what}"));
    }
    Ok(())
}
