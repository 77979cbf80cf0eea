//! Each figure's rank in the Action Order, and what lets it act sooner or makes it act later.

use bevy_ecs::prelude::*;

use super::{
    action::Action,
    attack::{self, Manner},
    content::{Arms, Effect, School, Spell, Weapon},
    disciplines::{flurry, minions},
    magic::repertoire,
    scene::Scene,
    scores::{Combatant, effects},
    state::{Element, Readied},
};
use crate::battle::{Id, Table};

/// Ranks beyond any Base AD.
pub const FIRST: i32 = 1000;
pub const LAST: i32 = -1000;

/// How much sooner than usual the figure could do this.
pub fn head_start(figure: &Combatant, action: &Action) -> i32 {
    match (action, action.attack()) {
        (Action::Cast(name), _) => figure.content.spells.get(*name).map_or(0, |spell| of_spell(figure, spell)),
        (_, Some((name, manner))) => attack::weapon_named(figure, name).map_or(0, |it| of_weapon(figure, &it, manner)),
        _ => 0,
    }
}

fn of_spell(figure: &Combatant, spell: &Spell) -> i32 {
    let is_airy = spell.school == School::Arcane && figure.element() == Some(Element::Air);
    if is_airy || figure.has_effect(Effect::FirstCasting(spell.school)) { FIRST } else { 0 }
}

fn of_weapon(figure: &Combatant, weapon: &Weapon, manner: Manner) -> i32 {
    let sooner = |(_, effect)| match effect {
        Effect::SoonerWith { class, by } if weapon.is(class) => by.into(),
        Effect::FirstWith(class) if weapon.is(class) => FIRST,
        Effect::Readied if manner == Manner::Strike && !newly_threatened(figure).is_empty() => FIRST,
        _ => 0,
    };
    figure.effects().map(sooner).sum::<i32>().min(FIRST)
}

/// Its usual rank, and the highest at which there is anything that it could do.
pub fn ranks(figure: &Combatant) -> (i32, i32) {
    let doings = figure.doings();
    if doings.is_new || minions::is_inert(figure) {
        return (LAST - 1, LAST - 1);
    }
    let (base_ad, first) = (figure.base_ad().total(), FIRST + i32::from(doings.race));
    let (mut usual, mut has_head_start) = (base_ad, false);
    for (_, effect) in figure.effects() {
        match effect {
            Effect::Marksman if aims_slowly(figure) => return (LAST, LAST),
            Effect::First => usual = first,
            Effect::Deft(later) if usual < FIRST - 1 && strikes_deftly(figure) => usual += i32::from(later),
            Effect::SoonerWith { .. }
            | Effect::FirstWith(_)
            | Effect::FirstCasting(_)
            | Effect::Bending
            | Effect::Readied => has_head_start = !doings.waived,
            _ => {}
        }
    }
    if !has_head_start {
        return (usual, usual);
    }
    let attacks = figure.weapons().flat_map(|weapon| [Manner::Shoot, Manner::Strike].map(|manner| (weapon, manner)));
    let attacks = attacks.filter(|(weapon, manner)| attack::permit(figure, weapon, *manner).is_ok());
    let spells = repertoire::spells(figure).filter(|spell| repertoire::permit(figure, spell.name).is_ok());
    let starts =
        attacks.map(|(it, manner)| of_weapon(figure, &it, manner)).chain(spells.map(|it| of_spell(figure, it)));
    match starts.max().unwrap_or(0) {
        FIRST.. => (usual, first),
        0 => (usual, usual),
        sooner => (usual, usual.max(base_ad + sooner)),
    }
}

fn aims_slowly(figure: &Combatant) -> bool {
    let is_aimed =
        |weapon: Weapon| flurry::is_aimed(figure, &weapon) && attack::permit(figure, &weapon, Manner::Shoot).is_ok();
    figure.weapons().any(is_aimed) && effects!(figure, Effect::QuickMarksman(_) => ()).next().is_none()
}

fn strikes_deftly(figure: &Combatant) -> bool {
    !figure.declared().attacks_once && figure.weapons().next().is_some_and(|weapon| Arms::Small.include(&weapon))
}

pub fn threatened_by(world: &World, id: Id) -> Vec<Id> {
    let scene = Scene::of(world);
    let Ok(piece) = scene.piece(id) else { return Vec::new() };
    scene.foes(piece).filter(|foe| scene.threatens(piece, foe)).map(|foe| foe.id).collect()
}

/// Those at whom it has a Readied Strike.
pub fn newly_threatened(figure: &Combatant) -> Vec<Id> {
    let Some(Readied(before)) = figure.get() else { return Vec::new() };
    threatened_by(figure.world, figure.id).into_iter().filter(|foe| !before.contains(foe)).collect()
}

/// As a turn begins, nobody is new to a Readied Strike.
pub fn ready_anew(world: &mut World) {
    for id in world.all::<Readied>().map(|(id, _)| id).collect::<Vec<_>>() {
        world.put(id, Readied(threatened_by(world, id)));
    }
}
