//! The step that picks weapons, armor and a mount.

use bevy_egui::egui::{self, Ui};

use super::{Builder, changed, widgets};
use crate::{
    client::{
        Frame,
        lists::{self, Deal, Line},
    },
    files::Name,
    rules::runequest::{Character, Class, Content, Special, Stat, Weapon},
};

const MOST_THINGS: usize = 12;
const QUIVER: u8 = 20;
const SHELVES: [(&str, &[Class]); 4] = [
    ("Shields", &[Class::Shield]),
    ("One-handed weapons", &[Class::OneHanded]),
    ("Two-handed weapons", &[Class::TwoHanded]),
    ("Missile weapons", &[Class::Projectile, Class::Thrown]),
];

pub fn inventory(hero: &Character) -> String {
    let list = |names: &[Name]| match names {
        [] => "nothing".into(),
        _ => names.iter().map(|name| name.as_str()).collect::<Vec<_>>().join(", "),
    };
    format!("Holds {}. Carries {}.", list(&hero.holds), list(&hero.carries))
}

fn has_any(hero: &Character, content: &Content, is_wanted: impl Fn(&Weapon) -> bool) -> bool {
    hero.holds.iter().chain(&hero.carries).filter_map(|&name| content.weapons.get(name)).any(is_wanted)
}

fn take_out(names: &mut Vec<Name>, name: Name) -> Option<Name> {
    names.iter().position(|&it| it == name).map(|index| names.remove(index))
}

fn has_room(hero: &Character, content: &Content) -> bool {
    hero.holds.len() <= 2 && hero.check_hands(content).is_ok()
}

/// Puts away whatever is in the way. A shield goes on the left arm.
fn hold(hero: &mut Character, content: &Content, name: Name) {
    let is_shield = |name: &Name| content.weapons.get(*name).is_some_and(|it| it.class == Class::Shield);
    hero.holds.push(name);
    while !has_room(hero, content) {
        let rival = hero.holds[..hero.holds.len() - 1].iter().position(|held| is_shield(held) == is_shield(&name));
        hero.carries.push(hero.holds.remove(rival.unwrap_or(0)));
    }
    hero.holds.sort_by_key(is_shield);
}

/// Into a free hand, or else the pack.
fn gain(hero: &mut Character, content: &Content, weapon: &Weapon) {
    let mut holding = hero.clone();
    hold(&mut holding, content, weapon.name);
    if holding.carries == hero.carries {
        *hero = holding;
    } else {
        hero.carries.push(weapon.name);
    }
    if weapon.class == Class::Projectile && hero.missiles == 0 {
        hero.missiles = QUIVER;
    }
}

impl Builder {
    pub(super) fn kit(&mut self, ui: &mut Ui, frame: &mut Frame) {
        let (hero, content) = (&mut self.desk.character, &self.desk.content);
        outfit(ui, hero, content);
        for (title, classes) in SHELVES {
            let is_listed = |it: &&Weapon| {
                classes.contains(&it.class) && self.filter.admits(&[it.name.as_str(), &it.describe(), title])
            };
            let weapons: Vec<_> = content.weapons.iter().filter(is_listed).collect();
            if !weapons.is_empty() {
                lists::heading(ui, title);
            }
            weapons.into_iter().for_each(|weapon| on_offer(ui, frame, hero, content, weapon));
        }
    }
}

fn outfit(ui: &mut Ui, hero: &mut Character, content: &Content) {
    let is_allowed = |name| changed(hero, content, |hero| hero.armor = Some(name)).is_ok();
    let armor = content.armor.iter().filter(|armor| is_allowed(armor.name));
    let siz = hero.stat(Stat::Siz);
    let armor: Vec<_> =
        armor.map(|it| (it.name, format!("{} AP; a suit is {} ENC", it.points, it.suit(siz)))).collect();
    egui::Grid::new("outfit").num_columns(2).spacing([12.0, 6.0]).show(ui, |ui| {
        widgets::picker(ui, "Armor", Some("None"), &mut hero.armor, &armor);
        if hero.seasoned || hero.house_rule || hero.mount.is_some() {
            let mounts = content.mounts.iter().map(|it| (it.name, format!("{} cells in a strike rank", it.pace)));
            widgets::picker(ui, "Mount", Some("None"), &mut hero.mount, &mounts.collect::<Vec<_>>());
        }
        if hero.missiles > 0 || has_any(hero, content, Weapon::is_missile) {
            ui.label("Missiles");
            ui.add(egui::Slider::new(&mut hero.missiles, 0..=3 * QUIVER).clamping(egui::SliderClamping::Edits));
            ui.end_row();
        }
        if has_any(hero, content, |weapon| weapon.special == Special::Either) {
            let ways = [(false, "Cuts, to knock back".into()), (true, "Thrusts, to impale".into())];
            widgets::row(ui, "With a blade it", &mut hero.thrusts, ways);
        }
    });
    egui::CollapsingHeader::new("Armor piece by piece").show(ui, |ui| {
        egui::Grid::new("pieces").num_columns(2).spacing([12.0, 4.0]).show(ui, |ui| {
            for part in content.bodies.get(hero.body).into_iter().flat_map(|body| &body.parts) {
                let mut piece = hero.pieces.remove(&part.name);
                widgets::picker(ui, part.name.as_str(), Some("As the suit"), &mut piece, &armor);
                hero.pieces.extend(piece.map(|piece| (part.name, piece)));
            }
        });
    });
}

fn on_offer(ui: &mut Ui, frame: &mut Frame, hero: &mut Character, content: &Content, weapon: &Weapon) {
    let name = weapon.name;
    let [held, packed] = [&hero.holds, &hero.carries].map(|names| names.iter().filter(|&&it| it == name).count());
    let more = match hero.holds.len() + hero.carries.len() {
        MOST_THINGS.. => Err("It cannot carry any more.".into()),
        _ => changed(hero, content, |hero| gain(hero, content, weapon)),
    };
    let chance = |(nth, word): (usize, &str)| {
        let skill = content.skills.get(weapon.skills[nth]?)?;
        Some(format!("{word} {}%", hero.skill(content, skill, Some(weapon.base_of(nth))).total()))
    };
    let places = [(held, "in hand"), (packed, "carried")].into_iter().filter(|(count, _)| *count > 0);
    let places = places.map(|(count, place)| if count == 1 { place.into() } else { format!("{count} {place}") });
    let note: Vec<String> = ["attack", "parry"].into_iter().enumerate().filter_map(chance).chain(places).collect();
    let is_chosen = held + packed > 0;
    let labels = [("Hold", packed > 0), ("Pack", held > 0), ("Remove", is_chosen), ("Take", true)];
    let labels: Vec<_> = labels.into_iter().filter(|(_, is_shown)| *is_shown).map(|(label, _)| label).collect();
    let refusal = more.as_ref().err().map(String::as_str);
    let deals = labels.iter().map(|&label| Deal { label, refusal: refusal.filter(|_| label == "Take") }).collect();
    let line = Line { name: name.as_str(), note: &note.join(" · "), about: &weapon.describe(), is_chosen, deals };
    match (line.show_quietly(ui, frame.textures).map(|index| labels[index]), more) {
        (Some("Hold"), _) => take_out(&mut hero.carries, name).into_iter().for_each(|name| hold(hero, content, name)),
        (Some("Pack"), _) => hero.carries.extend(take_out(&mut hero.holds, name)),
        (Some("Remove"), _) => _ = take_out(&mut hero.carries, name).or_else(|| take_out(&mut hero.holds, name)),
        (Some(_), Ok(more)) => *hero = more,
        _ => {}
    }
}
