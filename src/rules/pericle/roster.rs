//! Heroes and foes, as the editor offers them.

use super::{
    content::{Content, Creature, Item},
    setup::hit_points,
};
use crate::{
    battle::{Dial, Look, Recruit},
    files::Named,
};

pub fn dressed(creature: &Creature, content: &Content) -> Option<Look> {
    let held = creature.holds.iter().flatten().filter_map(|&name| content.items.get(name));
    let art =
        |is_shield: bool| held.clone().filter(|item| matches!(item, Item::Shield(_)) == is_shield).find_map(Item::art);
    let armor = creature.armor.and_then(|name| content.armor.get(name)).map(|armor| armor.art);
    Some(Look { armor, main_hand: art(false), off_hand: art(true), ..creature.look? })
}

pub fn of(content: &Content) -> Vec<Recruit> {
    let recruit = |creature: &Creature| {
        Some(Recruit {
            name: creature.name(),
            about: creature.about.clone().unwrap_or_default(),
            is_hero: creature.hero == Some(true),
            look: dressed(creature, content)?,
            size: creature.size.unwrap_or_default(),
            dials: vec![
                Dial::number("hp", "Hit points", hit_points(creature), 1..=999),
                Dial::number("mt", "Might", creature.mt.unwrap_or(0), 0..=30),
                Dial::number("dx", "Dexterity", creature.dx.unwrap_or(0), -5..=12),
                Dial::number("kn", "Knowledge", creature.kn.unwrap_or(0), -5..=12),
                Dial::number("movement", "Base Move", creature.movement.unwrap_or(5), 0..=30),
                Dial::number("hide", "Natural armor", creature.hide.unwrap_or(0), 0..=20),
                Dial::pick("armor", "Armor", creature.armor, content.armor.iter().map(Named::name)),
                Dial::pick("tactics", "Tactics", creature.tactics, content.tactics.iter().map(Named::name)),
            ],
        })
    };
    content.creatures.iter().filter(|creature| creature.conjured != Some(true)).filter_map(recruit).collect()
}
