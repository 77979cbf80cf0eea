//! Hexes of Arcane Flux.

use bevy_ecs::prelude::*;

use super::{
    super::{
        afflictions,
        content::Hazard,
        health,
        protection::Cause,
        scores::{combatant, combatants},
        state::{Dead, Element, Field, FluxAbsorbed, Flying, Ongoing},
    },
    fields, lasting,
};
use crate::{
    battle::{Id, Narrator, Table, Tone},
    grid::Cell,
};

#[derive(Clone, Copy)]
pub struct Flux {
    entering: u8,
    staying: u8,
    pub ad: i8,
    caster: Id,
    element: Option<Element>,
}

/// The worst flux on any of these hexes that would harm the figure. Overlaps do not add.
fn at(world: &World, figure: Id, cells: &[Cell]) -> Option<Flux> {
    let flux = |(field, caster): (&Field, Id)| match field.hazard {
        Hazard::Flux { entering, staying, ad } if fields::touches(world, field, caster, figure) => {
            Some(Flux { entering, staying, ad, caster, element: field.element })
        }
        _ => None,
    };
    fields::over(world, cells).filter_map(flux).min_by_key(|flux| std::cmp::Reverse(flux.staying))
}

/// The flux that a figure is standing or lying in.
pub fn under(world: &World, figure: Id) -> Option<Flux> {
    at(world, figure, &world.size(figure).cells(world.pose(figure))).filter(|_| !world.has::<Flying>(figure))
}

pub fn enter(world: &mut World, figure: Id, cells: &[Cell]) {
    if let Some(flux) = at(world, figure, cells) {
        burn(world, figure, flux.entering.into(), flux.caster, flux.element);
    }
}

/// Burns those who have stayed in flux since the turn began: a caster's at its slot, or with none, all that is of air.
pub fn tick(world: &mut World, caster: Option<Id>) {
    let is_due = |element: Option<Element>, whose: Id| caster == (element != Some(Element::Air)).then_some(whose);
    let is_anyones =
        |(id, field): (Id, &Field)| world.of::<Ongoing>(id).is_some_and(|it| is_due(field.element, it.caster));
    if !world.all::<Field>().any(is_anyones) {
        return;
    }
    let stayers =
        combatants(world).filter(|it| !it.doings().shifted).filter_map(|it| Some((it.id, under(world, it.id)?)));
    for (id, flux) in stayers.filter(|(_, flux)| is_due(flux.element, flux.caster)).collect::<Vec<_>>() {
        burn(world, id, flux.staying.into(), flux.caster, flux.element);
    }
}

/// Armor, without the shield, is a pool that soaks up flux once in a fight.
pub fn burn(world: &mut World, id: Id, heat: i32, caster: Id, element: Option<Element>) {
    let Some(figure) = combatant(world, id).ok().filter(|figure| !figure.is::<Dead>()) else { return };
    let (pool, used) = (figure.protection().total(), figure.get::<FluxAbsorbed>().map_or(0, |used| i32::from(used.0)));
    let soaked = (pool - used).clamp(0, heat);
    let amount = (heat - soaked - figure.soak(Cause::Arcane).total()).max(0);
    world.put(id, FluxAbsorbed((used + soaked) as u16));
    world.detail(|_| {
        let left = (pool - used - soaked).max(0);
        format!("{heat} flux, less {soaked} soaked up by armor, which has {left} left to give (Arcane Flux)")
    });
    world.say(Tone::Blow, |world| match amount {
        0 => format!("{}'s armor soaks up the flux.", world.name(id)),
        _ => format!("Flux burns {} for {amount}.", world.name(id)),
    });
    if !lasting::disturb(world, id) {
        health::wound(world, id, amount, Some(caster));
        afflictions::chill(world, caster, id, element.filter(|_| amount > 0));
    }
}
