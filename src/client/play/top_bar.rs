//! The round, the phase, the goal and the order of actions, always in sight.

use bevy_egui::egui::{self, Align, Color32, Layout, RichText, Sense, Stroke, StrokeKind, Ui, vec2};

use super::{
    super::{
        Frame, board,
        settings::Speed,
        theme::{self, Button},
    },
    Dialog, Framing, Session,
};
use crate::battle::Player;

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
        let mut tool =
            |ui: &mut Ui, button: Button, tip: &str| button.show(ui, frame.textures).on_hover_text(tip).clicked();
        self.toggles.help ^= tool(ui, Button::new("Help").selected(self.toggles.help), "Controls (F1)");
        if self.table.as_ref().is_some_and(|table| table.top.is_one_screen) {
            self.toggles.panel ^=
                tool(ui, Button::new("Panels").selected(self.toggles.panel), "The log, rulings, history and the view");
        }
        let (label, next) = match frame.settings.speed {
            Speed::Normal => ("Speed: normal", Speed::Fast),
            Speed::Fast => ("Speed: fast", Speed::Instant),
            Speed::Instant => ("Speed: instant", Speed::Normal),
        };
        if tool(ui, Button::new(label).at_least(112.0, 30.0), "How quickly moves and dice are shown") {
            frame.settings.speed = next;
        }
        if self.one_screen().is_none()
            && tool(ui, Button::new("Fit").dim(self.framing == Framing::WholeMap), "Show the whole map (Ctrl+0)")
        {
            self.framing = Framing::WholeMap;
        }
        if tool(ui, Button::new("Ruler").icon_only("ruler").selected(self.toggles.ruler), "Measure (M, or Ctrl+drag)") {
            self.toggle_ruler();
        }
        self.toggles.threat ^= tool(
            ui,
            Button::new("Threat").icon("eye").selected(self.toggles.threat),
            "Show where foes could strike (T)",
        );
        ui.add_space(8.0);
        if tool(ui, Button::new("Redo").icon_only("redo").dim(!self.game.can_redo()), "Redo (Ctrl+Y)") {
            self.redo();
        }
        if tool(ui, Button::new("Undo").icon("undo").dim(!self.game.can_undo()), "Undo (Ctrl+Z)") {
            self.undo(false);
        }
    }

    pub(super) fn order_strip(&mut self, ui: &mut Ui, frame: &mut Frame) {
        egui::Panel::top("order").frame(theme::bar().fill(theme::TABLE)).resizable(false).exact_size(58.0).show(
            ui,
            |ui| {
                ui.horizontal_centered(|ui| {
                    ui.label(theme::faint("Action\norder"));
                    let room = (ui.available_width() - 230.0).max(100.0);
                    egui::ScrollArea::horizontal()
                        .scroll_bar_visibility(egui::scroll_area::ScrollBarVisibility::AlwaysHidden)
                        .max_width(room)
                        .show(ui, |ui| self.order(ui, frame));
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
        let spotlight = self.spotlight();
        let width = (ui.available_width() / self.view.order.len().max(1) as f32 - 4.0).clamp(30.0, 42.0).floor();
        for slot in self.view.order.clone() {
            let Some(figure) = self.view.figure(slot.figure) else { continue };
            let (rect, response) = ui.allocate_exact_size(vec2(width, 46.0), Sense::CLICK);
            board::likeness(ui.painter(), frame.textures, figure, rect, slot.is_done);
            theme::chip(
                ui.painter(),
                rect.center_bottom() - vec2(0.0, 6.0),
                &slot.rank,
                9.5,
                theme::INK,
                if slot.is_done { theme::FAINT } else { theme::TEXT },
            );
            if let Some(number) = figure.number() {
                theme::outlined(ui.painter(), rect.left_top() + vec2(7.0, 8.0), number, theme::bold(12.0), theme::TEXT);
            }
            let ring = if spotlight == Some(figure.id) {
                Some(theme::GOLD)
            } else {
                (self.hovered == Some(figure.id)).then_some(Color32::WHITE)
            };
            if let Some(ring) = ring {
                ui.painter().rect_stroke(rect, 4, Stroke::new(2.5, ring), StrokeKind::Inside);
            }
            let is_ours =
                self.view.turn.as_ref().is_some_and(|turn| turn.side == figure.side) || self.scenario.rules.is_free();
            let response =
                response.on_hover_text(format!("{}{}", figure.name, if slot.is_done { ", who has acted" } else { "" }));
            if response.double_clicked() || (response.clicked() && !is_ours) {
                self.sheet = Some(slot.figure);
            } else if response.clicked() {
                self.select(Some(slot.figure));
            }
        }
    }
}
