//! The end screen, and keeping what characters have earned.

use std::sync::Arc;

use bevy_egui::egui::{self, Sense, Ui, vec2};

use super::{
    super::{
        Exit, Frame, board, characters, probe,
        theme::{self, Button},
    },
    Session,
};
use crate::battle::{Id, Keepsake, Outcome, Player, Side, Stance, Table};

impl Session {
    pub(super) fn ending(&mut self, frame: &mut Frame, outcome: &Outcome) -> Option<Exit> {
        let people: Vec<Side> = (0..self.scenario.sides.len() as u8)
            .map(Side)
            .filter(|&side| self.player(side) == Player::Person)
            .collect();
        let winners = outcome.winner.map(|side| self.game.battle().world().side_name(side));
        let heading = match (outcome.winner, &people[..]) {
            (None, _) => "A draw",
            (Some(winner), &[ours]) if winner == ours => "Victory",
            (Some(_), [_]) => "Defeat",
            _ => "The fight is over",
        };
        probe::note("ending", egui::Pos2::ZERO, || heading.into());
        theme::dialog(frame.ctx, heading, |ui| {
            ui.label(format!(
                "{}{}",
                winners.map_or_else(String::new, |side| format!("The {side} win in round {}. ", self.view.round)),
                outcome.why
            ));
            egui::ScrollArea::vertical()
                .min_scrolled_height(340.0)
                .max_height(340.0)
                .show(ui, |ui| self.roll_call(ui, frame));
            let has_own_characters = self.keeping(ui, frame);
            let buttons = ui.horizontal(|ui| {
                let scenario = || Arc::clone(&self.scenario);
                let mut exits = vec![
                    match has_own_characters {
                        // The next fight as it ships would leave them out.
                        true => ("Characters", false, Exit::Builder(self.scenario.rules.name())),
                        false => ("Next fight", heading != "Defeat", Exit::Next(scenario())),
                    },
                    ("Retry", heading == "Defeat", Exit::Fight(scenario())),
                    (if self.is_trial() { "Editor" } else { "Title screen" }, false, Exit::Menu),
                ];
                if self.is_chapter {
                    let onward = if outcome.winner == Some(Side::PARTY) { "Go on" } else { "Back to the story" };
                    exits.splice(..2, [(onward, true, Exit::Back)]);
                }
                let exit = exits
                    .into_iter()
                    .skip(self.is_trial().into())
                    .filter(|(label, is_primary, _)| {
                        Button::new(label).primary_if(*is_primary).show(ui, frame.textures).clicked()
                    })
                    .last();
                let onward = self.view.turn.as_ref().map_or("See the board", |turn| turn.pass);
                self.toggles.ending_hidden |= Button::new(onward).show(ui, frame.textures).clicked();
                exit
            });
            buttons.inner.map(|(.., exit)| exit)
        })
    }

    /// Characters that came from files can take their wounds and their learning back there. False if there are none.
    fn keeping(&mut self, ui: &mut Ui, frame: &mut Frame) -> bool {
        let battle = self.game.battle();
        let ours = self.view.figures.iter().filter(|figure| self.player(figure.side) == Player::Person);
        let keepsakes: Vec<(Id, Keepsake)> =
            ours.filter_map(|figure| Some((figure.id, battle.rules().keepsake(battle.world(), figure.id)?))).collect();
        if keepsakes.is_empty() || self.is_trial() || self.is_chapter {
            return false;
        }
        let is_kept = |(id, keepsake): &(Id, Keepsake)| {
            self.kept.iter().any(|(kept, _, text)| kept == id && *text == keepsake.text)
        };
        if keepsakes.iter().all(is_kept) {
            ui.colored_label(theme::palette().good, "Your characters are saved as they are now.");
            return true;
        }
        let tip = "Saves your own characters' wounds, gear and learning, for their next fight";
        if !Button::new("Keep progress").icon("quill").primary().show(ui, frame.textures).on_hover_text(tip).clicked() {
            return true;
        }
        for (id, Keepsake { file, text, .. }) in keepsakes {
            let earlier =
                self.kept.iter().rfind(|(kept, ..)| *kept == id).map(|(_, path, text)| (path.clone(), text.as_str()));
            let original =
                || Some((characters::folder().join(file.as_str()), &*self.scenario.file_named(file.as_str())?.text));
            match characters::store(earlier.or_else(original), self.game.battle().world().name(id), &text) {
                Ok(path) => self.kept.push((id, path, text)),
                Err(problem) => self.trouble = Some(problem.to_string()),
            }
        }
        true
    }

    fn roll_call(&self, ui: &mut Ui, frame: &mut Frame) {
        egui::Grid::new("roll call").num_columns(4).spacing([16.0, 3.0]).show(ui, |ui| {
            for figure in &self.view.figures {
                let is_out = figure.portrait.stance == Stance::Out;
                let (rect, _) = ui.allocate_exact_size(vec2(28.0, 30.0), Sense::hover());
                board::likeness(ui.painter(), frame.textures, figure, rect, is_out);
                ui.label(theme::strong(figure.name.as_str()));
                match figure.portrait.badges.first().filter(|_| is_out) {
                    Some(fate) => ui.colored_label(theme::BAD, fate.name),
                    None => ui.label(figure.portrait.health_words()),
                };
                ui.label(theme::faint(format!("dealt {} damage", self.log.damage_dealt.get(&figure.id).unwrap_or(&0))));
                ui.end_row();
            }
        });
    }
}
