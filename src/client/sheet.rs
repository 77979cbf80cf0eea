//! A figure's sheet, built from whatever sections its ruleset supplies.

use bevy_egui::egui::{self, Pos2, Sense, Ui, vec2};

use super::{Frame, board, theme};
use crate::battle::{Field, FigureView, Section};

/// False once it has been closed.
pub fn show(frame: &mut Frame, figure: &FigureView, sections: &[Section], corner: Pos2) -> bool {
    let mut is_open = true;
    let window = egui::Window::new(theme::title(figure.name.as_str(), 17.0))
        .id("sheet".into())
        .open(&mut is_open)
        .collapsible(false)
        .resizable(false);
    window.default_pos(corner).show(frame.ctx, |ui| {
        ui.set_width(330.0);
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
            for section in sections {
                ui.add_space(4.0);
                ui.label(theme::title(section.title, 14.0));
                // Bare numbers sit in two columns and explain themselves on pointing.
                if section.fields.iter().any(|field| field.value.parse::<i32>().is_ok()) {
                    ui.columns(2, |columns| {
                        let half = section.fields.len().div_ceil(2);
                        section
                            .fields
                            .iter()
                            .enumerate()
                            .for_each(|(index, field)| number(&mut columns[index / half], field));
                    });
                } else {
                    section.fields.iter().for_each(|field| entry(ui, field));
                }
            }
        });
    });
    is_open
}

fn number(ui: &mut Ui, field: &Field) {
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width() - 8.0, 17.0), Sense::hover());
    let colour = if response.hovered() { theme::GOLD } else { theme::TEXT };
    ui.painter().text(
        rect.left_center(),
        egui::Align2::LEFT_CENTER,
        &field.label,
        egui::FontId::proportional(14.0),
        colour,
    );
    ui.painter().text(rect.right_center(), egui::Align2::RIGHT_CENTER, &field.value, theme::bold(14.0), colour);
    if !field.why.is_empty() {
        response.on_hover_text(field.why.join("\n"));
    }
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
