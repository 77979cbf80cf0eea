//! A figure's sheet, built from whatever sections its ruleset supplies.

use bevy_egui::egui::{self, Pos2, Sense, Ui, vec2};

use super::{Frame, board, body, probe, textures::Textures, theme};
use crate::battle::{Deed, Field, FigureView, Section};

/// Whether it is still open, and any roll that was clicked.
pub fn show(
    frame: &mut Frame,
    figure: &FigureView,
    sections: &[Section],
    corner: Pos2,
    may_roll: bool,
) -> (bool, Option<Deed>) {
    let (mut is_open, mut roll) = (true, None);
    let window = egui::Window::new(theme::title(figure.name.as_str(), 17.0))
        .id("sheet".into())
        .open(&mut is_open)
        .collapsible(false)
        .resizable(false);
    window.default_pos(corner).show(frame.ctx, |ui| {
        ui.set_width(356.0);
        let height = frame.ctx.viewport_rect().height() - corner.y - 150.0;
        egui::ScrollArea::vertical().min_scrolled_height(height).max_height(height).show(ui, |ui| {
            ui.horizontal(|ui| {
                let (rect, _) = ui.allocate_exact_size(vec2(76.0, 86.0), Sense::hover());
                board::likeness(ui.painter(), frame.textures, figure, rect, false);
                ui.vertical(|ui| {
                    board::health_bar(ui, figure);
                    ui.label(&figure.portrait.summary);
                });
            });
            body::chart(ui, &figure.portrait.body);
            roll = show_sections(ui, frame.textures, sections, may_roll);
        });
    });
    (is_open, roll)
}

pub fn show_sections(ui: &mut Ui, textures: &mut Textures, sections: &[Section], may_roll: bool) -> Option<Deed> {
    let mut roll = None;
    for section in sections {
        ui.add_space(4.0);
        ui.label(theme::title(section.title, 14.0));
        // Bare numbers sit in two columns and explain themselves on pointing.
        if section.is_numbers() {
            ui.columns(if ui.available_width() < 300.0 { 1 } else { 2 }, |columns| {
                let half = section.fields.len().div_ceil(columns.len());
                for (index, field) in section.fields.iter().enumerate() {
                    if number(&mut columns[index / half], textures, field, may_roll && field.roll.is_some()) {
                        roll.clone_from(&field.roll);
                    }
                }
            });
        } else {
            section.fields.iter().for_each(|field| entry(ui, field));
        }
    }
    roll
}

/// True if it was clicked to be rolled.
fn number(ui: &mut Ui, textures: &mut Textures, field: &Field, can_roll: bool) -> bool {
    let sense = if can_roll { Sense::click() } else { Sense::hover() };
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width() - 8.0, 17.0), sense);
    let colour = if response.hovered() { theme::GOLD } else { theme::TEXT };
    let painter = ui.painter();
    painter.text(rect.left_center(), egui::Align2::LEFT_CENTER, &field.label, egui::FontId::proportional(14.0), colour);
    painter.text(rect.right_center(), egui::Align2::RIGHT_CENTER, &field.value, theme::bold(14.0), colour);
    if can_roll && ui.is_rect_visible(rect) {
        textures.icon(
            painter,
            "dice",
            egui::Rect::from_center_size(rect.right_center() - vec2(27.0, 0.0), vec2(17.0, 17.0)),
        );
        probe::note("roll", rect.center(), || field.label.clone());
    }
    let why: Vec<&str> = field.why.iter().map(String::as_str).chain(can_roll.then_some("Click to roll it.")).collect();
    if why.is_empty() { response } else { response.on_hover_text(why.join("\n")) }.clicked()
}

fn entry(ui: &mut Ui, field: &Field) {
    ui.horizontal_wrapped(|ui| {
        ui.label(theme::strong(&field.label));
        if !field.value.is_empty() {
            ui.label(format!("({})", field.value));
        }
        ui.label(theme::faint(field.why.join(" ")));
    });
}
