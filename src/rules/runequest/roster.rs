//! Adventurers and foes, as the editor offers them.

use super::{Character, Content, content::Stat};
use crate::{
    battle::{Dial, Recruit, Usual},
    files::Named,
    grid::Size,
};

pub fn of(content: &Content) -> Vec<Recruit> {
    let recruit = |figure: &Character| {
        let stats = Stat::ALL.into_iter().filter(|&stat| stat != Stat::App);
        let mut dials: Vec<_> =
            stats.map(|stat| Dial::number(stat.field(), stat.word(), figure.original(stat), 1..=60)).collect();
        dials.push(Dial::number("hide", "Natural armor", figure.hide, 0..=20));
        dials.push(Dial::pick("armor", "Armor", figure.armor, content.armor.iter().map(Named::name)));
        dials.push(Dial::pick("mount", "Mount", figure.mount, content.mounts.iter().map(Named::name)));
        if !figure.chances.is_empty() {
            let chances = figure.chances.iter().map(|(&skill, &chance)| (skill, chance.into())).collect();
            dials.push(Dial { field: "chances", label: "Skills", usual: Usual::Levels(chances, 0..=200) });
        }
        let is_hero = content.ready_made.contains(&figure.name);
        Recruit {
            name: figure.name,
            about: figure.about.clone(),
            is_hero,
            look: figure.standee(content),
            size: Size::One,
            dials,
        }
    };
    content.figures.iter().map(recruit).collect()
}
