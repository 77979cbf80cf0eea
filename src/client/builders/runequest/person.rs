//! The steps that say who an adventurer is: characteristics, background and standee.

use bevy_egui::egui::{self, Ui};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

use super::{Builder, magic, widgets};
use crate::{
    client::{
        Frame, fresh_seed,
        lists::{self, Deal, Line},
        theme::Button,
    },
    rules::runequest::{Character, Habit, Stat},
};

/// As far as a house rule lets a characteristic or an age be stepped.
const ANY: std::ops::RangeInclusive<u8> = 1..=99;

fn about(stat: Stat) -> &'static str {
    match stat {
        Stat::Str => "Strength: damage, fatigue, and which weapons it can use.",
        Stat::Con => "Constitution: hit points and fatigue, and resisting poison and loss of blood.",
        Stat::Siz => "Size: hit points and damage. The large strike sooner, and are harder to knock back.",
        Stat::Int => "Intelligence: most skills, and how many spells it can keep in mind.",
        Stat::Pow => "Power: magic points, and the chance of casting and resisting spells.",
        Stat::Dex => "Dexterity: how soon it acts in a round, and its attacks, parries and Dodge.",
        Stat::App => "Appearance: its way with people.",
    }
}

fn roll(stat: Stat, dice: &mut Pcg32) -> u8 {
    stat.dice().least() as u8 + stat.dice().each().map(|sides| dice.random_range(0..sides)).sum::<u8>()
}

impl Builder {
    pub(super) fn characteristics(&mut self, ui: &mut Ui, frame: &mut Frame) {
        let hero = &mut self.desk.character;
        if Button::new("Roll them all").icon("dice").show(ui, frame.textures).clicked() {
            let mut dice = Pcg32::seed_from_u64(fresh_seed());
            Stat::ALL.into_iter().for_each(|stat| *hero.original_mut(stat) = roll(stat, &mut dice));
        }
        for stat in Stat::ALL {
            let (score, dice) = (hero.original(stat), stat.dice());
            let range = if hero.house_rule { ANY } else { dice.least() as u8..=dice.most() as u8 };
            let limit = format!("It is from {} to {}.", range.start(), range.end());
            let deals = vec![
                Deal { label: "−", refusal: (score <= *range.start()).then_some(limit.as_str()) },
                Deal { label: "+", refusal: (score >= *range.end()).then_some(limit.as_str()) },
            ];
            let now = Some(hero.stat(stat)).filter(|&now| now != i32::from(score));
            let note = format!("{score}{}", now.map_or_else(String::new, |now| format!(", and now {now}")));
            let about = format!("{} ({dice})", about(stat));
            let line = Line { name: stat.word(), note: &note, about: &about, is_chosen: false, deals };
            let step = line.show(ui, frame.textures).map_or(0, |deal| [-1, 1][deal]);
            *hero.original_mut(stat) = score.saturating_add_signed(step);
        }
    }

    pub(super) fn background(&mut self, ui: &mut Ui, frame: &mut Frame) {
        let (hero, content) = (&mut self.desk.character, &self.desk.content);
        let ages = if hero.house_rule { ANY } else { Character::AGES };
        let can_go = [hero.age > *ages.start(), hero.age < *ages.end()];
        let step = widgets::stepper(ui, frame, "Age", &hero.age.to_string(), "The book rolls 2d6+15", can_go);
        hero.age = hero.age.saturating_add_signed(step);
        lists::heading(ui, "Culture");
        for culture in content.cultures.iter() {
            let is_chosen = hero.culture == Some(culture.name);
            let note = culture.schools.iter().map(|school| school.word()).collect::<Vec<_>>().join(", ");
            let arms: Vec<_> = culture.attack.iter().map(|(kind, base)| format!("{kind} {base}%")).collect();
            let about = format!("{}\nIts weapons: {}.", culture.about, arms.join(", "));
            let line = Line { name: culture.name.as_str(), note: &note, about: &about, is_chosen, ..Line::default() };
            if line.choose(ui, frame.textures) {
                hero.culture = Some(culture.name);
                if let Some(&school) = culture.schools.first().filter(|_| !culture.schools.contains(&hero.school)) {
                    magic::turn_to(hero, content, school);
                }
            }
        }
    }

    pub(super) fn standee(&mut self, ui: &mut Ui, frame: &mut Frame) {
        let hero = &mut self.desk.character;
        widgets::standees(ui, frame, &mut hero.look, 80.0);
        egui::Grid::new("standee").num_columns(2).spacing([12.0, 8.0]).show(ui, |ui| {
            widgets::height(ui, &mut hero.look);
            widgets::row(ui, "Tactics", &mut hero.habit, Habit::ALL.map(|habit| (habit, habit.word().into())));
        });
        widgets::backstory(ui, &mut hero.about);
    }
}
