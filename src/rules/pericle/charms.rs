//! Keeping a figure's stat block in step with its spells, its rage, its runestones and what it holds.

use bevy_ecs::prelude::*;

use super::{
    content::{Effect, Socket, SpellEffect},
    precedence,
    scores::{Combatant, combatant},
    state::*,
};
use crate::{
    battle::{Id, Table},
    files::Name,
};

pub fn mark<C: Component>(world: &mut World, id: Id, is_on: bool, component: C) {
    if is_on { world.put(id, component) } else { world.strip::<C>(id) }
}

pub fn refresh(world: &mut World, id: Id) {
    let Ok(figure) = combatant(world, id) else { return };
    let (mut charms, mut lent) = (Vec::new(), 0_u16);
    for (_, ongoing) in world.all::<Ongoing>().filter(|(_, ongoing)| ongoing.on == id) {
        let effects = figure.content.spells.get(ongoing.spell).into_iter().flat_map(|spell| &spell.effects);
        let granted = effects.filter_map(|it| if let SpellEffect::Grant(effect) = it { Some(*effect) } else { None });
        charms.extend(granted.chain(ongoing.chosen).map(|effect| (ongoing.spell, effect.times(ongoing.power))));
        lent = lent.saturating_add(ongoing.lent);
    }
    charms.extend(figure.is::<Berserk>().then(|| (Name::new("Berserk"), Effect::Movement(1))));
    let learnt = figure.learning();
    if let Some(stats) = world.edit::<Stats>(id) {
        (stats.charms, stats.learnt) = (charms, learnt);
    }
    if let Some(harm) = world.edit::<Harm>(id) {
        harm.lent = harm.lent.min(lent);
    }
    // A spell that raises Knowledge can bring runestones to life, so they are read second.
    let Ok(figure) = combatant(world, id) else { return };
    let runes: Vec<_> = figure.runes(figure.stats.armor_stones, Socket::InArmor).chain(trinkets(&figure)).collect();
    let [is_paralysed, is_alert, is_readied] =
        [Effect::Paralysed, Effect::Alert, Effect::Readied].map(|effect| figure.has_effect(effect));
    let (reach, was_readied) = (figure.reach(), figure.is::<Readied>());
    if let Some(stats) = world.edit::<Stats>(id) {
        stats.charms.extend(runes);
    }
    world.put(id, reach);
    mark(world, id, is_paralysed, Paralysed);
    mark(world, id, is_alert, Alert);
    if is_readied != was_readied {
        mark(world, id, is_readied, Readied(precedence::threatened_by(world, id)));
    }
}

/// What it gets from the things that it wears, and from the tools in its pack.
fn trinkets<'w>(figure: &Combatant<'w>) -> impl Iterator<Item = (Name, Effect)> {
    let sundries = |names: &'w [Name]| names.iter().filter_map(|&name| figure.content.sundries.get(name));
    let all =
        sundries(&figure.stats.worn).chain(sundries(&figure.stats.sundries).filter(|sundry| sundry.slot.is_none()));
    let working = all.filter(|sundry| {
        let is_smothered = sundry.magic && matches!(figure.magic_load(), (load, most) if load > most);
        !is_smothered && (!sundry.only_outside || figure.world.has::<Camp>(Id::TABLE))
    });
    working.flat_map(|sundry| sundry.effects.iter().map(|&effect| (sundry.name, effect)))
}
