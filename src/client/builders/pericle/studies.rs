//! The steps that spend XP.

use bevy_egui::egui::{self, Ui};

use super::{
    super::super::{
        Frame,
        lists::{self, Deal, Line},
        theme,
    },
    Builder,
};
use crate::{
    files::sentence,
    rules::pericle::{Lesson, Score, Step},
};

impl Builder {
    fn objection(&self, lesson: Lesson) -> Option<String> {
        let (hero, content) = (&self.desk.character, &self.desk.content);
        let verdict =
            if hero.house_rule { hero.has_room_for(content, lesson) } else { hero.may_learn(content, lesson) };
        verdict.err().map(|cause| sentence(&cause))
    }

    /// One that can be had many times has two buttons, and another has one.
    fn lesson(&mut self, ui: &mut Ui, frame: &mut Frame, lesson: Lesson) {
        let (objection, hero, content) = (self.objection(lesson), &mut self.desk.character, &self.desk.content);
        let (times, price) = (hero.has_learnt(lesson), hero.price(content, lesson));
        let is_single = matches!(lesson, Lesson::Discipline(_) | Lesson::Spell(_));
        let note = match lesson.knowledge(content) {
            Some(kn) if is_single || times == 0 => format!("{price} XP · Knowledge {kn}"),
            _ => match lesson {
                Lesson::Raise(score) => format!("now {} · {price} XP to raise", hero.score(score)),
                _ => format!("has {times} · {price} XP each"),
            },
        };
        // Karma that a story gave was never paid for.
        let can_undo = times > 0 && (lesson != Lesson::Karma || i32::from(hero.other_xp) >= price);
        let less = can_undo.then_some(Deal { label: if is_single { "Forget" } else { "−" }, refusal: None });
        let more = Deal { label: if is_single { "Learn" } else { "+" }, refusal: objection.as_deref() };
        let deals = less.into_iter().chain((!is_single || times == 0).then_some(more)).collect();
        let (name, about) = (lesson.name(), lesson.about(content));
        let line = Line { name: &name, note: &note, about: &about, is_chosen: times > 0, deals };
        match line.passes(&self.filter).then(|| line.show(ui, frame.textures)).flatten() {
            Some(0) if can_undo => hero.unlearn(content, lesson),
            Some(_) => hero.learn(content, lesson),
            None => {}
        }
    }

    pub(super) fn experience(&mut self, ui: &mut Ui, frame: &mut Frame) {
        let xp = self.desk.character.xp(&self.desk.content);
        egui::Grid::new("xp").num_columns(2).spacing([16.0, 4.0]).show(ui, |ui| {
            for part in &xp.0 {
                ui.label(theme::strong(format!("{:+}", part.amount)));
                ui.label(part.reason);
                ui.end_row();
            }
            ui.label(theme::title(xp.total().to_string(), 17.0));
            ui.label(theme::title("to spend", 17.0));
        });
        ui.horizontal(|ui| {
            let earned =
                egui::DragValue::new(&mut self.desk.character.earned_xp).range(0..=999).clamp_existing_to_range(false);
            ui.add(earned).on_hover_text("For a hero who has adventured already, or joins a party that has");
            ui.label("XP earned by adventuring. Only that can raise an attribute.");
        });
        ui.add_space(6.0);
        for lesson in Score::ATTRIBUTES.map(Lesson::Raise).into_iter().chain([Lesson::Karma]) {
            self.lesson(ui, frame, lesson);
        }
    }

    pub(super) fn studies(&mut self, ui: &mut Ui, frame: &mut Frame) {
        let (hero, content) = (&self.desk.character, &self.desk.content);
        let all = if self.step == Step::Spells { Lesson::spells(content) } else { Lesson::disciplines(content) };
        // By what it qualifies for and not by what it can afford, so that the list holds still as XP goes.
        let is_open = |&lesson: &Lesson| hero.has_learnt(lesson) > 0 || hero.qualifies(content, lesson).is_ok();
        let (open, shut): (Vec<_>, Vec<_>) = all.into_iter().partition(is_open);
        open.into_iter().for_each(|lesson| self.lesson(ui, frame, lesson));
        if !shut.is_empty() {
            lists::heading(ui, "Not yet");
        }
        shut.into_iter().for_each(|lesson| self.lesson(ui, frame, lesson));
    }

    pub(super) fn skills(&mut self, ui: &mut Ui, frame: &mut Frame) {
        Score::SKILLS.into_iter().for_each(|skill| self.lesson(ui, frame, Lesson::Raise(skill)));
    }
}
