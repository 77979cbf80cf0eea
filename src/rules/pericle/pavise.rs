//! Setting up a pavise as cover (Pericle, "Shields").

use bevy_ecs::prelude::*;

use super::{
    items,
    scene::Scene,
    scores::{Combatant, combatant},
    state::{Dropped, Planted},
};
use crate::{
    battle::{Flow, Id, Narrator, Position, Refusal, Table, Tone, refuse},
    files::Name,
    grid::{Cell, Grid},
};

pub fn held(figure: &Combatant) -> Option<Name> {
    figure.shield().filter(|shield| shield.stands).map(|shield| shield.name)
}

pub fn permit(figure: &Combatant) -> Result<Name, Refusal> {
    match held(figure) {
        None => refuse("It holds no shield that can stand by itself."),
        Some(_) if figure.doings().moved > Some(0) => refuse("That takes a whole turn, and it has moved."),
        Some(name) => Ok(name),
    }
}

/// The empty hexes beside it.
pub fn sites(world: &World, id: Id) -> Vec<Cell> {
    let (scene, from) = (Scene::of(world), world.pose(id).at);
    Grid::Hex.neighbours(from).filter(|&cell| scene.is_empty(cell, Id::TABLE) && !scene.is_walled(from, cell)).collect()
}

pub fn plant(world: &mut World, id: Id, at: Cell) -> Flow {
    let name = permit(&combatant(world, id)?)?;
    if !sites(world, id).contains(&at) {
        return refuse("It goes in an empty hex beside its bearer.");
    }
    if let Some(shield) = items::use_up(world, id, name) {
        world.create((Dropped(shield), Position(at), Planted));
        world.say(Tone::Plain, |world| format!("{} sets up the {name}.", world.name(id)));
    }
    Ok(())
}
