//! Beside the board: the figure in question and the log, or one of the game master's panels.

use bevy_egui::egui::{self, RichText, Sense, Ui, vec2};

use super::{
    super::{
        Frame, board, body,
        settings::Shortcut,
        theme::{self, Button},
    },
    Session,
};
use crate::battle::Portrait;

const CARD_HEIGHT: f32 = 184.0;
pub const BODY_SIDE: f32 = 124.0;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Tab {
    Log,
    Rulings,
    History,
    Table,
}

impl Session {
    pub(super) fn side_panel(&mut self, ui: &mut Ui, frame: &mut Frame) {
        egui::Panel::right("side").frame(theme::bar()).resizable(false).exact_size(290.0).show(ui, |ui| {
            ui.horizontal(|ui| {
                ui.spacing_mut().item_spacing.x = 3.0;
                let tabs =
                    [(Tab::Log, "Log"), (Tab::Rulings, "Rulings"), (Tab::History, "History"), (Tab::Table, "TV")];
                let tabs = &tabs[..if self.table.is_some() { 4 } else { 3 }];
                let width = ((ui.available_width() + 3.0) / tabs.len() as f32 - 3.0).floor();
                for &(tab, label) in tabs {
                    if Button::new(label)
                        .selected(self.tab == tab)
                        .at_least(width, 24.0)
                        .show(ui, frame.textures)
                        .clicked()
                    {
                        self.tab = tab;
                    }
                }
            });
            let panel = match self.tab {
                Tab::Log => None,
                Tab::Rulings => Some(Self::rulings_panel as fn(&mut Self, &mut Ui, &mut Frame)),
                Tab::History => Some(Self::history_panel as _),
                Tab::Table => Some(Self::table_panel as _),
            };
            if let Some(panel) = panel {
                egui::ScrollArea::vertical()
                    .id_salt(self.tab as u8)
                    .auto_shrink(false)
                    .show(ui, |ui| panel(self, ui, frame));
                return;
            }
            // The same for every figure, so that the log holds still.
            let has_bodies = self.view.figures.iter().any(|figure| !figure.portrait.body.is_empty());
            let height = CARD_HEIGHT + if has_bodies { BODY_SIDE * 0.7 } else { 0.0 };
            let (rect, _) = ui.allocate_exact_size(vec2(ui.available_width(), height), Sense::hover());
            let mut card = ui.new_child(egui::UiBuilder::new().max_rect(rect));
            egui::ScrollArea::vertical().id_salt("card").show(&mut card, |ui| self.figure_card(ui, frame));
            ui.separator();
            self.log.show(ui);
        });
    }

    fn figure_card(&mut self, ui: &mut Ui, frame: &mut Frame) {
        self.last_hovered = self.hovered.or(self.last_hovered);
        let Some(figure) = self.hovered.or(self.spotlight()).or(self.last_hovered).and_then(|id| self.view.figure(id))
        else {
            ui.label(theme::title(self.scenario.name.as_str(), 18.0));
            return drop(ui.label(&self.scenario.story));
        };
        ui.horizontal(|ui| {
            let (rect, _) = ui.allocate_exact_size(vec2(66.0, 76.0), Sense::hover());
            board::likeness(ui.painter(), frame.textures, figure, rect, false);
            ui.vertical(|ui| {
                ui.add(egui::Label::new(theme::title(figure.name.as_str(), 17.0)).truncate());
                board::health_bar(ui, figure);
                ui.horizontal(|ui| {
                    let tip = frame.settings.keys.tip("Or double-click a figure", Shortcut::Sheet);
                    let mut button = |label, tip: &str| {
                        Button::new(label).at_least(64.0, 24.0).show(ui, frame.textures).on_hover_text(tip)
                    };
                    if !self.scenario.rules.is_free() && button("Sheet", &tip).clicked() {
                        self.sheet = Some(figure.id).filter(|&id| self.sheet != Some(id));
                    }
                    let change = button("Change…", "Wounds, conditions and other rulings. Or right-click a figure");
                    if change.clicked() {
                        (self.menu, self.is_menu_fresh) = (Some((figure.id, change.rect.left_bottom())), true);
                    }
                });
            });
        });
        let Portrait { summary, body, .. } = &figure.portrait;
        if body.is_empty() {
            ui.label(RichText::new(summary).size(13.0));
        } else {
            ui.horizontal_top(|ui| {
                ui.vertical(|ui| {
                    ui.set_width(ui.available_width() - BODY_SIDE - ui.spacing().item_spacing.x);
                    ui.label(RichText::new(summary.replace(" · ", "\n")).size(13.0));
                });
                body::diagram(ui, body, BODY_SIDE);
            });
        }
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
