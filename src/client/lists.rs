//! Long lists of things to pick from, which filter as one types.

use bevy_egui::egui::{self, Align, Layout, Ui};

use super::{
    probe,
    textures::Textures,
    theme::{self, Button},
};
use crate::battle::Row;

#[derive(Default)]
pub struct Filter(String);

impl Filter {
    pub fn show(&mut self, ui: &mut Ui) {
        self.field(ui, "Type to filter");
    }

    pub fn field(&mut self, ui: &mut Ui, hint: &str) -> egui::Response {
        let field = egui::TextEdit::singleline(&mut self.0).char_limit(60).hint_text(hint).desired_width(170.0);
        let response = ui.add(field.background_color(theme::RAISED).margin(egui::Margin::symmetric(6, 4)));
        probe::note("field", response.rect.center(), || "Filter".into());
        response
    }

    pub fn is_just(&self, text: &str) -> bool {
        self.0.trim().eq_ignore_ascii_case(text)
    }

    /// Every word must be somewhere in it.
    pub fn admits(&self, texts: &[&str]) -> bool {
        self.0
            .split_whitespace()
            .all(|word| texts.iter().any(|text| text.to_lowercase().contains(&word.to_lowercase())))
    }

    /// A line of its own, with a remark on its left.
    pub fn show_beside(&mut self, ui: &mut Ui, remark: &str) {
        ui.horizontal(|ui| {
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                self.show(ui);
                ui.with_layout(Layout::top_down(Align::Min), |ui| {
                    ui.add(egui::Label::new(theme::strong(remark)).wrap())
                });
            });
        });
    }
}

/// A button at the end of a line, and why it will not work.
pub struct Deal<'a> {
    pub label: &'a str,
    pub refusal: Option<&'a str>,
}

#[derive(Default)]
pub struct Line<'a> {
    pub name: &'a str,
    pub note: &'a str,
    pub about: &'a str,
    pub is_chosen: bool,
    pub deals: Vec<Deal<'a>>,
}

impl<'a> Line<'a> {
    pub fn of(row: &'a Row) -> Self {
        let deals = row.choices.iter().map(|choice| Deal { label: &choice.label, refusal: choice.refusal.as_deref() });
        Self { name: &row.name, note: &row.note, about: &row.about, is_chosen: false, deals: deals.collect() }
    }

    pub fn passes(&self, filter: &Filter) -> bool {
        filter.admits(&[self.name, self.note, self.about])
    }

    /// Gives the place of the deal that was taken.
    pub fn show(&self, ui: &mut Ui, textures: &mut Textures) -> Option<usize> {
        let is_barred = !self.is_chosen && self.deals.iter().all(|deal| deal.refusal.is_some());
        self.lay(ui, textures, self.deals.last().and_then(|deal| deal.refusal).filter(|_| is_barred))
    }

    /// A refusal is only told on pointing: for a list in which most lines would have the same one.
    pub fn show_quietly(&self, ui: &mut Ui, textures: &mut Textures) -> Option<usize> {
        self.lay(ui, textures, None)
    }

    fn lay(&self, ui: &mut Ui, textures: &mut Textures, refusal: Option<&str>) -> Option<usize> {
        let (fill, edge) = if self.is_chosen { (theme::RAISED, theme::GOLD) } else { (theme::PANEL, theme::RAISED) };
        let frame = egui::Frame::new()
            .fill(fill)
            .stroke((1.0, edge))
            .corner_radius(5)
            .inner_margin(egui::Margin::symmetric(8, 5));
        let inner = frame.show(ui, |ui| {
            ui.set_width(ui.available_width());
            ui.horizontal(|ui| {
                ui.with_layout(Layout::right_to_left(Align::Min), |ui| {
                    let taken =
                        self.deals.iter().enumerate().rev().filter(|(_, deal)| self.deal(ui, textures, deal)).last();
                    ui.with_layout(Layout::top_down(Align::Min), |ui| self.words(ui, refusal));
                    taken.map(|(index, _)| index)
                })
            })
        });
        inner.inner.inner.inner
    }

    /// As one of several to pick from, with a button unless it is the one. True if it is picked.
    pub fn choose(self, ui: &mut Ui, textures: &mut Textures) -> bool {
        let deals = (!self.is_chosen).then_some(Deal { label: "Choose", refusal: None }).into_iter().collect();
        Self { deals, ..self }.show(ui, textures).is_some()
    }

    fn deal(&self, ui: &mut Ui, textures: &mut Textures, deal: &Deal) -> bool {
        let button = Button::new(deal.label).dim(deal.refusal.is_some()).at_least(34.0, 26.0);
        let mut response = None;
        // Many lines have a button of one name, so tests know it by its line.
        probe::unnoticed(|| response = Some(button.show(ui, textures)));
        let Some(response) = response else { return false };
        if deal.refusal.is_none() && ui.clip_rect().contains(response.rect.center()) {
            probe::note("button", response.rect.center(), || format!("{}: {}", self.name, deal.label));
        }
        match deal.refusal {
            Some(why) => response.on_hover_text(why).clicked() && deal.refusal.is_none(),
            None => response.clicked(),
        }
    }

    fn words(&self, ui: &mut Ui, refusal: Option<&str>) {
        ui.spacing_mut().item_spacing.y = 1.0;
        ui.horizontal_wrapped(|ui| {
            ui.label(theme::strong(self.name));
            ui.label(theme::faint(self.note).color(theme::GOLD));
        });
        if !self.about.is_empty() {
            ui.add(egui::Label::new(theme::faint(self.about)).wrap());
        }
        if let Some(why) = refusal {
            ui.add(egui::Label::new(theme::faint(why).color(theme::BAD.lerp_to_gamma(theme::FAINT, 0.45))).wrap());
        }
    }
}

pub fn heading(ui: &mut Ui, title: &str) {
    ui.add_space(5.0);
    ui.label(theme::title(title, 15.0));
}
