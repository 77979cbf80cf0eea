//! The round, the phase, the goal and the order of actions, always in sight.

use bevy_egui::egui::{self, Align, Color32, Layout, RichText, Sense, Stroke, StrokeKind, Ui, vec2};

use super::{
    super::{
        Frame, board,
        settings::{Shortcut, Speed},
        theme::{self, Button},
        track,
    },
    Dialog, Framing, Session,
};
use crate::battle::{Id, Player, Track};

const GOAL_WIDTH: f32 = 230.0;

impl Session {
    /// True to go back to the editor.
    pub(super) fn top_bar(&mut self, ui: &mut Ui, frame: &mut Frame) -> bool {
        let mut is_leaving = false;
        egui::Panel::top("top").frame(theme::bar()).resizable(false).exact_size(42.0).show(ui, |ui| {
            ui.horizontal_centered(|ui| {
                if Button::new("Menu").icon("menu").show(ui, frame.textures).clicked() {
                    self.dialog = Some(Dialog::Menu);
                }
                is_leaving =
                    self.is_trial() && Button::new("Back to the editor").primary().show(ui, frame.textures).clicked();
                ui.add_space(4.0);
                ui.label(theme::title(format!("Round {}", self.view.round), 18.0));
                let has_room = ui.available_width() > 800.0;
                for &phase in self.view.phases.iter().filter(|&&phase| has_room || phase == self.view.phase) {
                    let is_now = phase == self.view.phase;
                    let text = RichText::new(phase).font(theme::bold(13.0)).color(if is_now {
                        theme::INK
                    } else {
                        theme::FAINT
                    });
                    let pill = egui::Frame::new()
                        .fill(if is_now { theme::GOLD } else { theme::TABLE })
                        .corner_radius(12)
                        .inner_margin(egui::Margin::symmetric(10, 0));
                    pill.show(ui, |ui| ui.label(text));
                }
                ui.with_layout(Layout::right_to_left(Align::Center), |ui| self.tools(ui, frame));
            });
        });
        is_leaving
    }

    fn tools(&mut self, ui: &mut Ui, frame: &mut Frame) {
        let keys = frame.settings.keys.clone();
        let mut tool =
            |ui: &mut Ui, button: Button, tip: &str| button.show(ui, frame.textures).on_hover_text(tip).clicked();
        frame.help.is_open ^=
            tool(ui, Button::new("Help").selected(frame.help.is_open), &keys.tip("Rules and controls", Shortcut::Help));
        if self.table.as_ref().is_some_and(|table| table.top.is_one_screen) {
            self.toggles.panel ^=
                tool(ui, Button::new("Panels").selected(self.toggles.panel), "The log, rulings, history and the view");
        }
        let (label, next) = match frame.settings.speed {
            Speed::Normal => ("Speed: normal", Speed::Fast),
            Speed::Fast => ("Speed: fast", Speed::Instant),
            Speed::Instant => ("Speed: instant", Speed::Normal),
        };
        if tool(
            ui,
            Button::new(label).at_least(112.0, 30.0),
            "How quickly moves and dice are shown. At instant, an offer such as a re-roll waits only if it matters",
        ) {
            frame.settings.speed = next;
        }
        if self.one_screen().is_none()
            && tool(
                ui,
                Button::new("Fit").dim(self.framing == Framing::WholeMap),
                &keys.tip("Show the whole map", Shortcut::WholeMap),
            )
        {
            self.framing = Framing::WholeMap;
        }
        if tool(
            ui,
            Button::new("Ruler").icon_only("ruler").selected(self.toggles.ruler),
            &keys.tip("Measure. Ctrl+drag does too", Shortcut::Ruler),
        ) {
            self.toggle_ruler();
        }
        self.toggles.threat ^= tool(
            ui,
            Button::new("Threat").icon("eye").selected(self.toggles.threat),
            &keys.tip("Show where foes could strike", Shortcut::Threat),
        );
        ui.add_space(8.0);
        if tool(ui, Button::new("Redo").icon_only("redo").dim(!self.game.can_redo()), &keys.tip("Redo", Shortcut::Redo))
        {
            self.redo();
        }
        let (label, tip) = match self.game.undo_is_rewind() {
            true => ("Rewind", "Undo past a roll. It goes in the log, and the same dice will come up again"),
            false => ("Undo", "Undo"),
        };
        let button = Button::new(label).icon("undo").dim(!self.game.can_undo()).at_least(90.0, 30.0);
        if tool(ui, button, &keys.tip(tip, Shortcut::Undo)) {
            self.undo();
        }
    }

    pub(super) fn order_strip(&mut self, ui: &mut Ui, frame: &mut Frame) {
        let height = if self.view.track.is_some() { 74.0 } else { 58.0 };
        egui::Panel::top("order").frame(theme::bar().fill(theme::TABLE)).resizable(false).exact_size(height).show(
            ui,
            |ui| {
                ui.horizontal_centered(|ui| {
                    let title = self.view.track.as_ref().map_or("Action order", |track| track.title);
                    ui.label(theme::faint(title.replacen(' ', "\n", 1)));
                    let room = (ui.available_width() - GOAL_WIDTH).max(100.0);
                    if let Some(track) = self.view.track.clone() {
                        self.track(ui, frame, &track, room);
                    } else {
                        egui::ScrollArea::horizontal()
                            .scroll_bar_visibility(egui::scroll_area::ScrollBarVisibility::AlwaysHidden)
                            .max_width(room)
                            .show(ui, |ui| self.order(ui, frame));
                    }
                    ui.add_space(10.0);
                    if self.scenario.rules.is_free() {
                        return;
                    }
                    let index = self.scenario.sides.iter().position(|side| side.player == Player::Person).unwrap_or(0);
                    let progress = self
                        .view
                        .progress
                        .get(index)
                        .cloned()
                        .flatten()
                        .map_or_else(String::new, |progress| format!(" ({progress})"));
                    theme::icon(ui, frame.textures, "goal", 24.0);
                    ui.add(
                        egui::Label::new(format!(
                            "{}{progress}",
                            self.scenario.sides.get(index).map_or("", |side| &side.orders)
                        ))
                        .wrap(),
                    );
                });
            },
        );
    }

    fn order(&mut self, ui: &mut Ui, frame: &mut Frame) {
        ui.spacing_mut().item_spacing.x = 4.0;
        let width = (ui.available_width() / self.view.order.len().max(1) as f32 - 4.0).clamp(30.0, 42.0).floor();
        for slot in self.view.order.clone() {
            let Some(figure) = self.view.figure(slot.figure) else { continue };
            let (rect, response) = ui.allocate_exact_size(vec2(width, 46.0), Sense::CLICK);
            board::numbered_likeness(ui.painter(), frame.textures, figure, rect, slot.is_done);
            theme::chip(
                ui.painter(),
                rect.center_bottom() - vec2(0.0, 6.0),
                &slot.rank,
                9.5,
                theme::INK,
                if slot.is_done { theme::FAINT } else { theme::TEXT },
            );
            if let Some(ring) = self.ring(figure.id) {
                ui.painter().rect_stroke(rect, 4, Stroke::new(2.5, ring), StrokeKind::Inside);
            }
            let words = format!("{}{}", figure.name, if slot.is_done { ", who has acted" } else { "" });
            self.pick(slot.figure, &response.on_hover_text(words));
        }
    }

    fn track(&mut self, ui: &mut Ui, frame: &mut Frame, track: &Track, width: f32) {
        let (rect, _) = ui.allocate_exact_size(vec2(width, ui.available_height()), Sense::hover());
        let tokens = track::paint(ui.painter(), frame.textures, rect, (&self.view, track), |id| self.ring(id));
        let respond = |(nth, token): (usize, &track::Token)| {
            let response = ui.interact(token.rect, ui.id().with(("beat", nth)), Sense::CLICK);
            (token.figure.id, response.on_hover_text(token.words()))
        };
        for (figure, response) in tokens.iter().enumerate().map(respond).collect::<Vec<_>>() {
            self.pick(figure, &response);
        }
    }

    fn ring(&self, figure: Id) -> Option<Color32> {
        let ring = |whom: Option<Id>, colour| (whom == Some(figure)).then_some(colour);
        ring(self.spotlight(), theme::GOLD).or(ring(self.hovered, Color32::WHITE))
    }

    /// A click on a likeness selects one of ours, and opens anyone else's sheet.
    fn pick(&mut self, figure: Id, response: &egui::Response) {
        let sides = self.view.turn.as_ref().zip(self.view.figure(figure));
        let is_ours = sides.is_some_and(|(turn, figure)| turn.side == figure.side) || self.scenario.rules.is_free();
        if response.double_clicked() || (response.clicked() && !is_ours) {
            self.sheet = Some(figure);
        } else if response.clicked() {
            self.select(Some(figure));
        }
    }
}
