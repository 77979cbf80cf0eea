//! The history in plain words. Any entry can be gone back to, or forward to again.

use bevy_egui::egui::{self, RichText, Sense, Ui};

use super::{
    super::{
        Frame, probe,
        theme::{self, Button},
    },
    Session,
};
use crate::battle::{Command, Event, Step};

/// More are listed on request, so that hour three draws as quickly as minute one.
const STEPS_LISTED: usize = 150;

impl Session {
    /// None for a step in which nothing happened that anyone would look for.
    fn describe(&self, step: &Step) -> Option<String> {
        let said = step.events.iter().filter_map(|event| match event.told_to(self.audience)? {
            Event::Said { text, .. } => Some(text.clone()),
            Event::Phase { round, first: true, .. } => Some(format!("Round {round} begins.")),
            _ => None,
        });
        let said: Vec<String> = said.take(3).collect();
        match step.command {
            // Setting up, such as a table's fog, is not to be gone behind.
            Command::Rule(_) if !step.decided => None,
            Command::Amend { .. } => Some(format!("Played again, with a roll changed: {}", said.join(" "))),
            _ if !said.is_empty() => Some(said.join(" ")),
            Command::Do { figure, .. } | Command::Delegate { figure } => {
                let what = if step.events.iter().any(|event| matches!(event, Event::Moved { .. })) {
                    "turns"
                } else {
                    "decides what to do"
                };
                Some(format!("{} {what}.", self.view.figure(figure)?.name))
            }
            Command::Pass => Some("The side ends its turn.".into()),
            _ => None,
        }
    }

    pub(super) fn history_panel(&mut self, ui: &mut Ui, frame: &mut Frame) {
        ui.label(theme::faint("The latest is first. Click an entry to go back to just before it."));
        let (history, mut wanted) = (self.game.history(), None);
        let first = history.done.saturating_sub(STEPS_LISTED + self.desk.earlier);
        let listed = history.steps.iter().enumerate().take(history.done + STEPS_LISTED).skip(first).rev();
        for (index, text) in listed.filter_map(|(index, step)| Some((index, self.describe(step)?))).collect::<Vec<_>>()
        {
            let (is_done, is_picked) = (index < history.done, self.desk.entry == Some(index));
            let colour = if is_picked {
                theme::GOLD
            } else if is_done {
                theme::TEXT
            } else {
                theme::FAINT.gamma_multiply(0.7)
            };
            let words = RichText::new(&text).size(13.0).color(colour);
            let response =
                ui.add(egui::Label::new(if is_done { words } else { words.strikethrough() }).sense(Sense::click()));
            if ui.is_rect_visible(response.rect) {
                probe::note("entry", response.rect.center(), || text);
            }
            if response.on_hover_cursor(egui::CursorIcon::PointingHand).clicked() {
                self.desk.entry = (!is_picked).then_some(index);
            }
            let (label, icon) =
                if is_done { ("Rewind to before this", "undo") } else { ("Redo as far as this", "redo") };
            if is_picked && Button::new(label).icon(icon).primary().show(ui, frame.textures).clicked() {
                wanted = Some(index + usize::from(!is_done));
            }
        }
        if first > 0 && Button::new("Show earlier").small().show(ui, frame.textures).clicked() {
            self.desk.earlier += STEPS_LISTED;
        }
        if let Some(point) = wanted {
            let result = self.game.rewind(point);
            self.after_jump(result);
            // If the computer played on, there would be nothing left to redo.
            (self.toggles.paused, self.desk.entry) = (self.game.can_advance() && self.game.can_redo(), None);
        }
    }
}
