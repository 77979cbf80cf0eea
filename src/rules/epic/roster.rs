//! Characters and foes, as the editor offers them.

use super::{Character, Content};
use crate::{
    battle::{Dial, Recruit, Usual},
    files::Named,
    grid::Grid,
};

pub fn of(content: &Content, grid: Grid) -> Vec<Recruit> {
    let recruit = |figure: &Character| {
        let fighting = content
            .learnable()
            .filter(|entry| figure.level(entry.name) > 0 || !(entry.is_for_the_road() || entry.story.is_some()));
        let levels = fighting.map(|entry| (entry.name, figure.level(entry.name).into())).collect();
        Recruit {
            name: figure.name,
            about: figure.about.clone(),
            is_hero: content.ready_made.contains(&figure.name),
            look: figure.standee(content),
            size: figure.build.on(grid),
            dials: vec![
                Dial::number("hp", "Hit points", figure.full_hp(), 1..=999),
                Dial::number("strength", "Strength", figure.strength, 1..=40),
                Dial::number("agility", "Agility", figure.agility, 1..=40),
                Dial::number("intuition", "Intuition", figure.intuition, 1..=40),
                Dial::pick("holds", "In hand", figure.holds, content.weapons.iter().map(Named::name)),
                Dial::pick("armor", "Armor", figure.armor, content.armor.iter().map(Named::name)),
                Dial::pick("mount", "Mount", figure.mount, content.mounts.iter().map(Named::name)),
                Dial::pick("tactics", "Tactics", Some(figure.tactics), content.tactics.iter().map(Named::name)),
                Dial { field: "skills", label: "Skills", usual: Usual::Levels(levels, 0..=15) },
            ],
        }
    };
    content.figures.iter().map(recruit).collect()
}
