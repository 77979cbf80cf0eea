//! The steps that pick weapons and armor.

use bevy_egui::egui::Ui;

use super::{
    super::super::{
        Frame,
        lists::{self, Deal, Line},
    },
    Builder,
};
use crate::{
    files::{Name, sentence},
    rules::pericle::{Character, Content, Goods, Item, describe_goods},
};

/// The hero with one more thing, in use if there is room for it.
fn taking(hero: &Character, content: &Content, name: Name) -> Result<Character, String> {
    let mut after = hero.clone();
    if let Some(suit) = after.armor.filter(|_| content.armor.get(name).is_some() && !hero.seasoned) {
        after.lose(suit)?;
    }
    after.gain(content, name)?;
    after.equip_if_free(content, name);
    let fault = after.arms_fault(content).filter(|_| !hero.house_rule && hero.arms_fault(content).is_none());
    fault.map_or(Ok(after), Err)
}

impl Builder {
    fn on_offer(&mut self, ui: &mut Ui, frame: &mut Frame, title: &str, is_wanted: impl Fn(Goods) -> bool) {
        let (hero, content) = (&mut self.desk.character, &self.desk.content);
        let mut wares: Vec<_> =
            content.all_goods().filter(|&goods| goods.price().is_some() && is_wanted(goods)).collect();
        let might = |goods: Goods| if let Goods::Item(Item::Weapon(weapon)) = goods { Some(weapon.mt) } else { None };
        wares.sort_by_key(|&goods| {
            std::cmp::Reverse(
                might(goods).map(|mt| (i32::from(mt) <= hero.mt.into(), -(i32::from(mt) - i32::from(hero.mt)).abs())),
            )
        });
        wares.retain(|&goods| self.filter.admits(&[goods.name().as_str(), &describe_goods(goods)]));
        if !wares.is_empty() {
            lists::heading(ui, title);
        }
        for goods in wares {
            let (name, about) = (goods.name(), describe_goods(goods));
            let after = taking(hero, content, name).map_err(|cause| sentence(&cause));
            let (is_in_use, is_packed) =
                (hero.holds.contains(&name) || hero.armor == Some(name), hero.carries.contains(&name));
            let place = match hero.count(name) {
                0 => None,
                1 => Some(
                    if !is_in_use {
                        "in the pack"
                    } else if hero.armor == Some(name) {
                        "worn"
                    } else {
                        "in hand"
                    }
                    .to_owned(),
                ),
                count => Some(format!("has {count}")),
            };
            let note =
                might(goods).map(|mt| format!("Might {mt}")).into_iter().chain(place).collect::<Vec<_>>().join(" · ");
            let is_suit = matches!(goods, Goods::Armor(_));
            let deals = [
                ("Use", is_packed),
                ("Pack", is_in_use && !is_suit),
                ("Remove", hero.count(name) > 0),
                ("Take", hero.count(name) == 0 || might(goods).is_some()),
            ];
            let labels: Vec<_> = deals.into_iter().filter(|(_, is_shown)| *is_shown).map(|(label, _)| label).collect();
            let deal = |&label: &&'static str| Deal {
                label,
                refusal: after.as_ref().err().map(String::as_str).filter(|_| label == "Take"),
            };
            let line = Line {
                name: name.as_str(),
                note: &note,
                about: &about,
                is_chosen: hero.count(name) > 0,
                deals: labels.iter().map(deal).collect(),
            };
            let done = match line.show(ui, frame.textures).map(|index| labels[index]) {
                Some("Use") => hero.equip(content, name),
                Some("Pack") => hero.stow(content, name),
                Some("Remove") => hero.lose(name).map(drop),
                Some(_) => after.map(|after| *hero = after),
                None => Ok(()),
            };
            *frame.trouble = done.err().map(|cause| sentence(&cause)).or(frame.trouble.take());
        }
    }

    pub(super) fn weapons(&mut self, ui: &mut Ui, frame: &mut Frame) {
        for (title, shoots) in [("Melee and mage weapons", false), ("Ranged weapons", true)] {
            self.on_offer(ui, frame, title, |goods| {
                matches!(goods, Goods::Item(Item::Weapon(weapon)) if weapon.class.shoots() == shoots && !weapon.burns)
            });
        }
    }

    pub(super) fn armor(&mut self, ui: &mut Ui, frame: &mut Frame) {
        self.on_offer(ui, frame, "Shields", |goods| matches!(goods, Goods::Item(Item::Shield(_))));
        self.on_offer(ui, frame, "Armor", |goods| matches!(goods, Goods::Armor(_)));
    }
}
