//! Wounds, Exhaustion, unconsciousness and death.

use bevy_ecs::prelude::*;

use super::{
    grapple,
    scores::{combatant, note},
    spells,
    state::*,
    travel,
};
use crate::battle::{Event, Id, Narrator, Out, Table, Tone};

/// In Adventure Mode a hero dies at this many hit points.
const DEATH: i32 = -5;

fn plus(count: u16, more: i32) -> u16 {
    (i32::from(count) + more).clamp(0, u16::MAX.into()) as u16
}

pub fn wound(world: &mut World, id: Id, amount: i32, by: Option<Id>) {
    world.hurt(id, by, amount);
    if let Some((grudges, by)) = world.edit::<Grudges>(id).zip(by) {
        let so_far = grudges.damage.entry(by).or_default();
        *so_far = plus(*so_far, amount);
    }
    if let Some(harm) = world.edit::<Harm>(id) {
        harm.wounds = plus(harm.wounds, amount);
    }
    succumb(world, id);
}

pub fn exhaust(world: &mut World, id: Id, amount: u8) {
    if let Some(harm) = world.edit::<Harm>(id).filter(|_| amount > 0) {
        harm.exhaustion = plus(harm.exhaustion, amount.into());
        world.hurt(id, None, amount.into());
        succumb(world, id);
    }
}

/// Healing removes wounds only. A hero who wakes stays prone, and cannot act until next turn.
pub fn heal(world: &mut World, id: Id, amount: i32) {
    let Some(harm) = world.edit::<Harm>(id) else { return };
    let amount = amount.clamp(0, harm.wounds.into());
    harm.wounds = plus(harm.wounds, -amount);
    world.emit(|_| Event::Healed { figure: id, amount });
    if combatant(world, id).is_ok_and(|figure| figure.is::<Unconscious>() && figure.hp() > 0) {
        world.strip::<(Unconscious, Out)>(id);
        note(world, id, |doings| doings.acted = true);
        world.say(Tone::Plain, |world| format!("{} comes round.", world.name(id)));
    }
}

/// Takes away all that it has left, as a fall into a pit does.
pub fn lose(world: &mut World, id: Id) {
    let hp = combatant(world, id).map_or(0, |figure| figure.hp());
    wound(world, id, hp - DEATH, None);
}

fn succumb(world: &mut World, id: Id) {
    let Ok(figure) = combatant(world, id) else { return };
    let hp = figure.hp();
    let survives = figure.is::<Hero>() && (hp > DEATH || figure.is::<Saga>());
    if hp > 0 || figure.is::<Dead>() || (survives && figure.is::<Unconscious>()) {
        return;
    }
    if figure.is::<Summoned>() {
        return vanish(world, id);
    }
    world.put(id, Out);
    travel::knock_prone(world, id);
    world.strip::<(Defending, Embattled, Delayed, Stunned, Pinned, Unconscious)>(id);
    grapple::leave_pile(world, id);
    world.call(id, if survives { "Unconscious" } else { "Slain" });
    world.say(Tone::Grave, |world| {
        format!("{} {}.", world.name(id), if survives { "falls unconscious" } else { "dies" })
    });
    if survives {
        world.put(id, Unconscious);
        world.moment("unconscious");
    } else {
        world.put(id, Dead);
        world.strip::<(Bleeding, Poisoned)>(id);
        spells::end_all(world, |spell| spell.caster == id || spell.on == id);
    }
}

/// A summoned creature leaves no body.
pub fn vanish(world: &mut World, id: Id) {
    world.call(id, "Gone");
    world.say(Tone::Plain, |world| format!("{} fades away.", world.name(id)));
    grapple::leave_pile(world, id);
    world.destroy(id);
    spells::end_all(world, |spell| spell.caster == id || spell.on == id);
}
