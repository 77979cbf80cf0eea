//! Hexes of Arcane Flux.

use bevy_ecs::prelude::*;

use super::{
    health,
    scores::{combatant, combatants},
    state::{Dead, Flux, FluxAbsorbed, Flying, Ongoing},
};
use crate::{
    battle::{Id, Narrator, Table, Tone},
    grid::Cell,
};

/// The flux on any of these hexes that would harm the figure, and its caster. Overlaps do not add.
pub fn at(world: &World, figure: Id, cells: &[Cell]) -> Option<(Flux, Id)> {
    world.all::<Flux>().find_map(|(id, &flux)| {
        let caster = world.of::<Ongoing>(id)?.caster;
        (caster != figure && cells.contains(&world.pose(id).at)).then_some((flux, caster))
    })
}

/// The flux that a figure is standing or lying in.
pub fn under(world: &World, figure: Id) -> Option<(Flux, Id)> {
    at(world, figure, &world.size(figure).cells(world.pose(figure))).filter(|_| !world.has::<Flying>(figure))
}

/// Burns a figure that has just come from the hexes `old`.
pub fn enter(world: &mut World, figure: Id, old: &[Cell]) {
    let mut new = world.size(figure).cells(world.pose(figure));
    new.retain(|cell| !old.contains(cell));
    if let Some((flux, caster)) = at(world, figure, &new) {
        burn(world, figure, flux.entering, caster);
    }
}

/// Burns whoever is in a hex as flux appears there.
pub fn kindle(world: &mut World, caster: Id, cell: Cell, flux: Flux) {
    let is_there =
        |&id: &Id| id != caster && !world.has::<Flying>(id) && world.size(id).cells(world.pose(id)).contains(&cell);
    for id in world.figures().filter(is_there).collect::<Vec<_>>() {
        burn(world, id, flux.entering, caster);
    }
}

/// At the caster's slot, burns those who have stayed in its flux since the turn began.
pub fn tick(world: &mut World, caster: Id) {
    if !world.all::<Ongoing>().any(|(id, spell)| spell.caster == caster && spell.on == id) {
        return;
    }
    let stayers = combatants(world)
        .filter(|figure| !figure.doings().shifted)
        .filter_map(|figure| Some((figure.id, under(world, figure.id)?)));
    for (id, (flux, _)) in stayers.filter(|(_, (_, whose))| *whose == caster).collect::<Vec<_>>() {
        burn(world, id, flux.staying, caster);
    }
}

/// Armor, without the shield, is a pool that soaks up flux once in a fight.
fn burn(world: &mut World, id: Id, heat: u8, caster: Id) {
    let Some(figure) = combatant(world, id).ok().filter(|figure| !figure.is::<Dead>()) else { return };
    let (pool, used) = (figure.protection().total(), figure.get::<FluxAbsorbed>().map_or(0, |used| i32::from(used.0)));
    let soaked = (pool - used).clamp(0, heat.into());
    let amount = i32::from(heat) - soaked;
    world.put(id, FluxAbsorbed((used + soaked) as u16));
    world.detail(|_| {
        format!(
            "{heat} flux, less {soaked} soaked up by armor, which has {} left to give (Arcane Flux)",
            (pool - used - soaked).max(0)
        )
    });
    world.say(Tone::Blow, |world| match amount {
        0 => format!("{}'s armor soaks up the flux.", world.name(id)),
        _ => format!("Flux burns {} for {amount}.", world.name(id)),
    });
    health::wound(world, id, amount, Some(caster));
}
