//! Taking a beast's shape, and coming back from it.

use bevy_ecs::prelude::*;

use super::{
    super::{
        charms,
        content::{Effect, SpellEffect},
        scene::Scene,
        scores::{Combatant, combatant},
        setup,
        state::*,
    },
    casting::Casting,
    lasting,
};
use crate::{
    battle::{Flow, Id, Narrator, Refusal, Table, Tone, refuse},
    files::Name,
    grid::{Facing, Grid, Pose, Size},
};

/// The facing nearest to its own at which the beast would fit.
pub fn room(figure: &Combatant, form: Name) -> Result<Facing, Refusal> {
    let size = figure.content.creatures.get(form).and_then(|beast| beast.size).unwrap_or_default();
    let (scene, pose) = (Scene::of(figure.world), figure.world.pose(figure.id));
    let is_grounded = !figure.is::<Flying>() && !figure.is::<Grappled>();
    let fits = |&facing: &Facing| {
        let cells = size.cells(Pose { facing, ..pose });
        let is_whole = cells.iter().all(|&a| cells.iter().all(|&b| a.hexes_to(b) != 1 || !scene.is_walled(a, b)));
        size == Size::One || (is_grounded && is_whole && cells.iter().all(|&cell| scene.is_empty(cell, figure.id)))
    };
    let mut facings = [0, 1, -1, 2, -2, 3].into_iter().map(|turns| Grid::Hex.turn(pose.facing, turns));
    match figure.world.size(figure.id).is_large() {
        true => refuse("Only a caster of one hex can take a guise."),
        false => facings.find(fits).map_or_else(|| refuse("There is no room here for so large a beast."), Ok),
    }
}

pub fn assume(world: &mut World, casting: &Casting, form: Name) -> Flow {
    let figure = combatant(world, casting.caster)?;
    let (id, own, facing) = (figure.id, figure.stats.clone(), room(&figure, form)?);
    let creature = figure.content.creatures.get(form).cloned().unwrap_or_default();
    let beast = setup::stats(&creature, figure.content);
    let lent = beast.hp;
    let stats = Stats {
        mt: own.mt.saturating_add(beast.mt),
        kind: own.kind,
        mind: own.mind,
        kn: own.kn,
        hp: own.hp,
        abilities: own.abilities.clone(),
        masteries: own.masteries.clone(),
        spells: own.spells.clone(),
        skills: own.skills.clone(),
        worn: if figure.has_effect(Effect::KeepsItems) { own.worn.clone() } else { Vec::new() },
        is_morphed: true,
        ..beast
    };
    world.put(id, (TrueForm { stats: own, size: world.size(id) }, stats, creature.size.unwrap_or_default(), facing));
    lasting::lend(world, Ongoing { lent, ..casting.ongoing(world, id) });
    Ok(())
}

/// As an Action, or in place of moving.
pub fn revert(world: &mut World, id: Id) {
    lasting::end_those(world, |ongoing, spell| {
        ongoing.on == id && spell.effects.iter().any(|it| matches!(it, SpellEffect::Guise(_)))
    });
}

pub fn shed(world: &mut World, id: Id) {
    if let Some(TrueForm { stats, size }) = world.of(id).cloned() {
        world.strip::<TrueForm>(id);
        world.put(id, (stats, size));
        charms::refresh(world, id);
        world.say(Tone::Plain, |world| format!("{} has its own shape again.", world.name(id)));
    }
}
