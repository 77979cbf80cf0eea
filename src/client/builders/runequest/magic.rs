//! The step that picks a kind of magic, a cult and spells.

use bevy_egui::egui::{self, Ui};

use super::{Builder, changed, widgets};
use crate::{
    client::{
        Frame,
        lists::{self, Deal, Line},
        theme::{self, Button},
    },
    files::{Name, counted},
    rules::runequest::{Character, Content, School, Spell},
};

const SCHOOLS: [School; 3] = [School::Spirit, School::Divine, School::Sorcery];

fn about(school: School) -> &'static str {
    match school {
        School::Spirit => "Small, quick spells that cost magic points. Each point of them takes a point of INT.",
        School::Divine => "An initiate has its god's spells, which are strong but used up, and a little spirit magic.",
        School::Sorcery => "Each spell is a skill, and more magic points make it stronger, as far as free INT allows.",
    }
}

pub fn budget(hero: &Character, content: &Content) -> String {
    let most = hero.allowance();
    let limits = [
        (most.spirit_points, "spirit points"),
        (most.divine_points, "divine points"),
        (most.sorcery_spells, "sorcery spells"),
    ];
    let line = |(school, (most, what)): (School, (i32, &str))| match hero.points_of(content, school) {
        0 if most == 0 => None,
        has if hero.seasoned => Some(format!("{has} {what}. ")),
        has => Some(format!("{has} of {most} {what}. ")),
    };
    let lines: String = SCHOOLS.into_iter().zip(limits).filter_map(line).collect();
    format!("{lines}Free INT {}.", hero.free_int(content))
}

fn is_taught(hero: &Character, content: &Content, spell: &Spell) -> bool {
    let cult = hero.cult.and_then(|name| content.cults.get(name));
    cult.map_or(spell.school == hero.school, |cult| cult.spells.contains(&spell.name))
}

fn forget(hero: &mut Character, spell: Name) {
    hero.spells.remove(&spell);
    hero.subjects.remove(&spell);
    hero.spent.remove(&spell);
    hero.skills.remove(&spell);
}

fn forget_the_untaught(hero: &mut Character, content: &Content) {
    for spell in content.spells.iter() {
        if !hero.house_rule && hero.spells.contains_key(&spell.name) && !is_taught(hero, content, spell) {
            forget(hero, spell.name);
        }
    }
}

pub fn turn_to(hero: &mut Character, content: &Content, school: School) {
    let is_divine = school == School::Divine;
    hero.school = school;
    hero.cult = hero.cult.or(content.cults.iter().next().map(|cult| cult.name)).filter(|_| is_divine);
    hero.priest &= is_divine;
    forget_the_untaught(hero, content);
}

impl Builder {
    pub(super) fn magic(&mut self, ui: &mut Ui, frame: &mut Frame) {
        self.teacher(ui, frame);
        let (hero, content) = (&mut self.desk.character, &self.desk.content);
        for school in SCHOOLS {
            let is_listed = |spell: &&Spell| {
                spell.school == school
                    && (hero.house_rule || hero.spells.contains_key(&spell.name) || is_taught(hero, content, spell))
                    && self.filter.admits(&[spell.name.as_str(), &spell.about])
            };
            let spells: Vec<_> = content.spells.iter().filter(is_listed).collect();
            if !spells.is_empty() {
                lists::heading(ui, school.word());
            }
            spells.into_iter().for_each(|spell| lesson(ui, frame, hero, content, spell));
        }
    }

    fn teacher(&mut self, ui: &mut Ui, frame: &mut Frame) {
        let (hero, content) = (&mut self.desk.character, &self.desk.content);
        let culture = hero.culture.and_then(|name| content.cultures.get(name));
        ui.horizontal(|ui| {
            for school in SCHOOLS {
                let barring = culture.filter(|culture| !hero.house_rule && !culture.schools.contains(&school));
                let button = Button::new(school.word()).selected(hero.school == school).dim(barring.is_some());
                let button = button.at_least(120.0, 30.0).show(ui, frame.textures);
                if let Some(culture) = barring {
                    button.on_hover_text(format!("A {} culture does not teach it (Magic by Culture).", culture.name));
                } else if button.clicked() {
                    turn_to(hero, content, school);
                }
            }
        });
        ui.label(theme::faint(about(hero.school)));
        if hero.school != School::Divine {
            return;
        }
        let (before, cults) = (hero.cult, content.cults.iter().map(|cult| (cult.name, cult.about.clone())));
        egui::Grid::new("cult")
            .show(ui, |ui| widgets::picker(ui, "Cult", None, &mut hero.cult, &cults.collect::<Vec<_>>()));
        if hero.cult != before {
            forget_the_untaught(hero, content);
        }
        if hero.seasoned || hero.house_rule || hero.priest {
            ui.checkbox(&mut hero.priest, "Priest").on_hover_text("Its divine spells come back with prayer");
        }
    }
}

fn lesson(ui: &mut Ui, frame: &mut Frame, hero: &mut Character, content: &Content, spell: &Spell) {
    let (name, subjects) = (spell.name, content.subjects(spell.subject));
    let known = hero.spells.get(&name).copied();
    let step = if spell.school == School::Sorcery { 1 } else { spell.points };
    // More of a divine spell is more uses of it.
    let can_grow = spell.school == School::Divine || (spell.school == School::Spirit && spell.varies);
    let more = changed(hero, content, |hero| {
        hero.spells.insert(name, known.unwrap_or(0).saturating_add(step));
        if let Some(&first) = subjects.first() {
            hero.subjects.entry(name).or_insert(first);
        }
    });
    let refusal = more.as_ref().err().map(String::as_str);
    let deals = match known {
        None => vec![Deal { label: "Learn", refusal }],
        Some(_) if can_grow => vec![Deal { label: "−", refusal: None }, Deal { label: "+", refusal }],
        Some(_) => vec![Deal { label: "Forget", refusal: None }],
    };
    let note = match known.unwrap_or(step) {
        _ if spell.school == School::Sorcery => String::new(),
        points => {
            let or_more = if known.is_none() && spell.varies { " or more" } else { "" };
            counted(points, "point") + or_more
        }
    };
    let line = Line { name: name.as_str(), note: &note, about: &spell.about, is_chosen: known.is_some(), deals };
    match (line.show(ui, frame.textures), known, more) {
        (Some(0), Some(points), _) if can_grow && points > step => _ = hero.spells.insert(name, points - step),
        (Some(0), Some(_), _) => forget(hero, name),
        (Some(_), _, Ok(more)) => *hero = more,
        _ => {}
    }
    if hero.spells.contains_key(&name) && !subjects.is_empty() {
        let mut subject = hero.subjects.get(&name).copied();
        let options: Vec<_> = subjects.into_iter().map(|subject| (subject, String::new())).collect();
        egui::Grid::new(name)
            .show(ui, |ui| widgets::picker(ui, &format!("{name} is for"), None, &mut subject, &options));
        hero.subjects.extend(subject.map(|subject| (name, subject)));
    }
}
