//! The step that spends previous experience on skills.

use bevy_egui::egui::Ui;

use super::{Builder, changed};
use crate::{
    client::{
        Frame,
        lists::{self, Deal, Line},
    },
    files::Name,
    rules::runequest::{Category, Character, Class, Content, Rule, Skill},
};

const STRIDE: u16 = 5;

/// Where a skill is listed: those that decide a fight come first, and magic next.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Shelf {
    Arms,
    Unarmed,
    Magic,
    Other(Category),
}

impl Shelf {
    fn of(skill: &Skill, content: &Content) -> Self {
        let weapon = content.weapons.iter().find(|weapon| weapon.skills.contains(&Some(skill.name)));
        match (weapon.map(|weapon| weapon.class), skill.category) {
            (Some(Class::Natural), _) => Self::Unarmed,
            _ if skill.effects.contains(&Rule::Dodge) => Self::Arms,
            (None | Some(Class::Improvised), Some(Category::Magic)) => Self::Magic,
            (None | Some(Class::Improvised), Some(category)) => Self::Other(category),
            _ => Self::Arms,
        }
    }

    fn title(self) -> &'static str {
        match self {
            Self::Arms => "Fighting",
            Self::Unarmed => "Fighting unarmed",
            Self::Magic => Category::Magic.word(),
            Self::Other(category) => category.word(),
        }
    }
}

fn set(hero: &mut Character, skill: Name, spent: u16) {
    hero.skills.insert(skill, spent);
    hero.skills.retain(|_, spent| *spent > 0);
}

impl Builder {
    pub(super) fn experience(&mut self, ui: &mut Ui, frame: &mut Frame) {
        let (hero, content) = (&mut self.desk.character, &self.desk.content);
        let mut skills = hero.skills_in_use(content);
        skills.retain(|skill| self.filter.admits(&[skill.name.as_str(), &skill.about]));
        let shelf = |skill: &&Skill| Shelf::of(skill, content);
        skills.sort_by_cached_key(shelf);
        for skills in skills.chunk_by(|a, b| shelf(a) == shelf(b)) {
            lists::heading(ui, shelf(&skills[0]).title());
            skills.iter().for_each(|skill| practice(ui, frame, hero, content, skill));
        }
    }
}

fn practice(ui: &mut Ui, frame: &mut Frame, hero: &mut Character, content: &Content, skill: &Skill) {
    let spent = hero.skills.get(&skill.name).copied().unwrap_or(0);
    let raise = |by: u16| changed(hero, content, |hero| set(hero, skill.name, spent.saturating_add(by)));
    // The last stride stops short at the limit.
    let more = raise(1).map(|least| (2..=STRIDE).rev().find_map(|by| raise(by).ok()).unwrap_or(least));
    let deals = vec![
        Deal { label: "−5", refusal: (spent == 0).then_some("Nothing has been spent on it.") },
        Deal { label: "+5", refusal: more.as_ref().err().map(String::as_str) },
    ];
    // A weapon's own base counts, where weapons of one kind differ.
    let arms = hero.holds.iter().chain(&hero.carries).filter_map(|&name| content.weapons.get(name));
    let base = { arms }.find_map(|it| Some(it.base_of(it.skills.iter().position(|&name| name == Some(skill.name))?)));
    let chance = hero.skill(content, skill, base).total();
    let note = if spent == 0 { format!("{chance}%") } else { format!("{chance}%, with {spent} spent") };
    let line = Line { name: skill.name.as_str(), note: &note, about: &skill.about, is_chosen: spent > 0, deals };
    match (line.show_quietly(ui, frame.textures), more) {
        (Some(0), _) => set(hero, skill.name, spent.saturating_sub(STRIDE)),
        (Some(_), Ok(more)) => *hero = more,
        _ => {}
    }
}
