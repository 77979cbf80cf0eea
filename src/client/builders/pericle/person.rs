//! The steps that say who a hero is: attributes, ancestry and standee.

use bevy_egui::egui::{self, Ui};

use super::{
    super::{
        super::{
            Frame,
            lists::{self, Deal, Line},
        },
        widgets,
    },
    Builder,
};
use crate::rules::pericle::{AbilityKind, Lesson, STARTING_POINTS, Score};

impl Builder {
    pub(super) fn attributes(&mut self, ui: &mut Ui, frame: &mut Frame) {
        let (hero, content) = (&mut self.desk.character, &self.desk.content);
        let left = STARTING_POINTS - hero.starting_points();
        lists::heading(ui, &format!("{left} of {STARTING_POINTS} points left"));
        for score in Score::ATTRIBUTES {
            let full = hero.has_room_for(content, Lesson::Raise(score)).err();
            let spent = (left <= 0 && !hero.house_rule)
                .then_some("All five points are shared out. Lower another attribute first.");
            let deals = vec![
                Deal { label: "−", refusal: (hero.starting(score) <= 0).then_some("It cannot go lower.") },
                Deal { label: "+", refusal: full.as_deref().or(spent) },
            ];
            let (name, note) = (
                format!("{score:?}"),
                format!("{}  {}", hero.score(score), "●".repeat(hero.score(score).clamp(0, 12) as usize)),
            );
            let line = Line { name: &name, note: &note, about: score.about(), is_chosen: hero.score(score) > 0, deals };
            *hero.attribute_mut(score) += line.show(ui, frame.textures).map_or(0, |deal| [-1, 1][deal]);
        }
    }

    pub(super) fn ancestries(&mut self, ui: &mut Ui, frame: &mut Frame) {
        let hero = &mut self.desk.character;
        for ancestry in self.desk.content.abilities.iter().filter(|ability| ability.kind == AbilityKind::Ancestry) {
            let is_chosen = hero.ancestry == ancestry.name;
            let line = Line { name: ancestry.name.as_str(), about: &ancestry.summary, is_chosen, ..Line::default() };
            if line.choose(ui, frame.textures) {
                hero.ancestry = ancestry.name;
            }
        }
    }

    pub(super) fn standee(&mut self, ui: &mut Ui, frame: &mut Frame) {
        let (hero, content) = (&mut self.desk.character, &self.desk.content);
        widgets::standees(ui, frame, &mut hero.look, 80.0);
        egui::Grid::new("standee").num_columns(2).spacing([12.0, 8.0]).show(ui, |ui| {
            widgets::height(ui, &mut hero.look);
            let tactics: Vec<_> =
                content.tactics.iter().map(|tactics| (tactics.name, tactics.summary.clone())).collect();
            widgets::picker(ui, "Tactics", Some("Whatever suits"), &mut hero.tactics, &tactics);
        });
        widgets::backstory(ui, &mut hero.about);
    }
}
