//! Beside the board: the figure in question, and the log.

use bevy_egui::egui::{self, RichText, Sense, Ui, vec2};

use super::{
    super::{
        Frame, board,
        theme::{self, Button},
    },
    Session,
};

const CARD_HEIGHT: f32 = 184.0;

impl Session {
    pub(super) fn side_panel(&mut self, ui: &mut Ui, frame: &mut Frame) {
        egui::Panel::right("side").frame(theme::bar()).resizable(false).exact_size(290.0).show(ui, |ui| {
            let (rect, _) = ui.allocate_exact_size(vec2(ui.available_width(), CARD_HEIGHT), Sense::hover());
            let mut card = ui.new_child(egui::UiBuilder::new().max_rect(rect));
            egui::ScrollArea::vertical().id_salt("card").show(&mut card, |ui| self.figure_card(ui, frame));
            ui.separator();
            self.log.show(ui);
        });
    }

    fn figure_card(&mut self, ui: &mut Ui, frame: &mut Frame) {
        let acting = self.spotlight();
        let Some(figure) = self.hovered.or(acting).and_then(|id| self.view.figure(id)) else {
            ui.label(theme::title(self.scenario.name.as_str(), 18.0));
            return drop(ui.label(&self.scenario.story));
        };
        ui.horizontal(|ui| {
            let (rect, _) = ui.allocate_exact_size(vec2(66.0, 76.0), Sense::hover());
            board::likeness(ui.painter(), frame.textures, figure, rect, false);
            ui.vertical(|ui| {
                ui.add(egui::Label::new(theme::title(figure.name.as_str(), 17.0)).truncate());
                board::health_bar(ui, figure);
                if Button::new("Sheet")
                    .at_least(70.0, 24.0)
                    .show(ui, frame.textures)
                    .on_hover_text("Double-click a figure, or press C")
                    .clicked()
                {
                    self.sheet = Some(figure.id).filter(|&id| self.sheet != Some(id));
                }
            });
        });
        ui.label(RichText::new(&figure.portrait.summary).size(13.0));
        if let Some(plan) = &figure.portrait.plan {
            ui.horizontal(|ui| {
                theme::icon(ui, frame.textures, plan.icon, 17.0);
                ui.add(
                    egui::Label::new(RichText::new(format!("Declared: {}.", plan.words)).size(13.0).color(theme::GOLD))
                        .wrap(),
                );
            });
        }
        for badge in &figure.portrait.badges {
            ui.horizontal(|ui| {
                theme::icon(ui, frame.textures, badge.icon, 17.0);
                ui.add(egui::Label::new(theme::faint(format!("{}. {}", badge.name, badge.about))).wrap());
            });
        }
        if let Some(reason) = self.log.reasons.get(&figure.id).filter(|_| figure.portrait.health > 0) {
            ui.label(RichText::new(format!("Why? {reason}")).size(12.5).color(theme::SKY));
        }
    }
}
