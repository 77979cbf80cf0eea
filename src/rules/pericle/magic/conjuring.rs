//! Spells that bring a figure to the caster's side: summons, images, zombies and control.

use bevy_ecs::prelude::*;

use super::{
    super::{
        asking::pick,
        charms,
        content::{Content, Creature, Effect, Mind, SpellEffect},
        disciplines::minions,
        health, reposition,
        scene::Scene,
        scores::combatant,
        setup,
        state::*,
        travel,
    },
    casting::Casting,
    lasting,
};
use crate::{
    battle::{Figure, Flow, Id, Narrator, Out, Position, Table, Tone},
    files::Name,
    grid::Cell,
};

/// It threatens at once, but first moves and acts next turn.
fn spent() -> Doings {
    Doings { moved: Some(0), shifted: true, slot_open: true, acted: true, ..Doings::default() }
}

/// Puts a creature on the board, on another figure's side.
pub fn bring_on(world: &mut World, kind: Name, friend: Id, at: Cell) -> Id {
    let creature = world.resource::<Content>().creatures.get(kind).cloned().unwrap_or_default();
    let name = kind.first_free(|name| world.all::<Figure>().any(|(_, figure)| figure.name == name));
    let id = world.create((Figure { name, side: world.side(friend) }, Position(at), world.pose(friend).facing));
    setup::embody(world, id, &Creature { hero: None, flying: None, ..creature });
    id
}

pub fn conjure(world: &mut World, casting: &Casting, at: Cell) -> Flow {
    let (caster, spell) = (casting.caster, &casting.spell);
    let kind = pick(world, caster, "creature", spell.conjures(), |name| name.to_string(), |_| "What appears?".into())?;
    let Some(kind) = kind else { return Ok(()) };
    let is_image = spell.effects.iter().any(|effect| matches!(effect, SpellEffect::Image(_)));
    let is_eager = !is_image && combatant(world, caster)?.has_effect(Effect::EagerSummons);
    let id = bring_on(world, kind, caster, at);
    world.put(id, Summoned);
    world.put(id, Doings { acted: !is_eager, is_new: is_eager, ..spent() });
    if let Some(stats) = world.edit::<Stats>(id) {
        stats.is_image = is_image;
    }
    if let Some(pose) = reposition::best_pose(&Scene::of(world), id).filter(|_| !world.size(id).is_large()) {
        world.put(id, pose.facing);
    }
    if spell.does(&SpellEffect::Wilful) {
        world.put(id, Minion { master: caster, bond: Bond::Pact, quarry: None });
    }
    world.create(casting.ongoing(world, id));
    travel::meet(world, id, &[]).map(drop)
}

/// Another caster's summons is dropped as soon as it is lost.
pub fn control(world: &mut World, casting: &Casting, on: Id) {
    if world.has::<Summoned>(on) {
        return health::vanish(world, on);
    }
    lasting::end_those(world, |ongoing, spell| ongoing.on == on && spell.does(&SpellEffect::Control));
    if world.side(on) != world.side(casting.caster) {
        world.put(on, Controlled(world.side(on)));
        minions::change_side(world, on, world.side(casting.caster));
        world.create(casting.ongoing(world, on));
        world.say(Tone::Grave, |world| format!("{} now obeys {}.", world.name(on), world.name(casting.caster)));
    }
}

pub fn release(world: &mut World, id: Id) {
    if let Some(&Controlled(side)) = world.of(id) {
        world.strip::<Controlled>(id);
        minions::change_side(world, id, side);
        world.say(Tone::Plain, |world| format!("{} is its own master again.", world.name(id)));
    }
}

pub fn raise(world: &mut World, casting: &Casting, id: Id, deft_up_to: Option<i8>) -> Flow {
    animate(world, casting.ongoing(world, id), deft_up_to)?;
    world.put(id, spent());
    world.say(Tone::Grave, |world| format!("{} stirs, a zombie.", world.name(id)));
    Ok(())
}

/// Makes a zombie of whatever a spell is on.
pub fn animate(world: &mut World, spell: Ongoing, deft_up_to: Option<i8>) -> Flow {
    let id = spell.on;
    let corpse = combatant(world, id)?;
    let (old, hp) = (corpse.stats.clone(), corpse.full_hp().total().clamp(1, u16::MAX.into()) as u16);
    let stats = Stats {
        mind: Mind::Mindless,
        dx: old.dx.saturating_sub((Some(old.mt) > deft_up_to).into()),
        kn: 0,
        hp,
        movement: old.movement.saturating_sub(2),
        abilities: Vec::new(),
        spells: Vec::new(),
        skills: Default::default(),
        tactics: None,
        ..old
    };
    world.strip::<(Dead, Out, Hero, Saga, Karma, Declared, Grudges)>(id);
    world.put(id, (stats, Harm::default(), Grudges::default()));
    world.put(id, Minion { master: spell.caster, bond: Bond::Undeath, quarry: None });
    minions::change_side(world, id, world.side(spell.caster));
    world.create(spell);
    charms::refresh(world, id);
    Ok(())
}
