//! A diagram of a body, with the hit points and armor of each part.

use bevy_egui::egui::{self, Align2, Color32, Painter, Pos2, Rect, Sense, Shape, Stroke, StrokeKind, Ui, Vec2, vec2};

use super::{probe, theme};
use crate::battle::Region;

const STEEL: Color32 = Color32::from_rgb(196, 208, 220);

fn words(region: &Region) -> String {
    let Region { name, left, full, armor, .. } = region;
    format!("{name}: {left} of {full} hit points, armor {armor}{}", if region.is_useless { ", useless" } else { "" })
}

/// So many points square. Pointing at a part says what its numbers are.
pub fn diagram(ui: &mut Ui, body: &[Region], side: f32) {
    let (rect, response) = ui.allocate_exact_size(Vec2::splat(side), Sense::hover());
    paint(ui.painter(), body, rect);
    let under = |at| body.iter().rfind(|region| place(region, rect).contains(at));
    if let Some(region) = response.hover_pos().and_then(under) {
        response.on_hover_text_at_pointer(words(region));
    }
}

fn place(region: &Region, square: Rect) -> Rect {
    let [left, top, width, height] = region.drawn.map(|part| f32::from(part) * square.width() / 100.0);
    Rect::from_min_size(square.min + vec2(left, top), vec2(width, height))
}

pub fn paint(painter: &Painter, body: &[Region], square: Rect) {
    for region in body {
        paint_region(painter, region, place(region, square), (square.width() / 9.5).clamp(11.0, 16.0).round());
        probe::note("region", place(region, square).center(), || words(region));
    }
}

fn paint_region(painter: &Painter, region: &Region, rect: Rect, size: f32) {
    let fill = match () {
        () if region.is_useless => theme::INK,
        () if region.left >= region.full => theme::palette().whole,
        () if region.left * 2 > region.full => theme::palette().hurt,
        () => theme::palette().grave,
    };
    let edge = Stroke::new(1.0, if region.is_useless { theme::BAD } else { theme::INK });
    painter.rect(rect, rect.size().min_elem() * 0.3, fill, edge, StrokeKind::Inside);
    if region.is_useless {
        let cross = rect.shrink(2.5);
        for ends in [[cross.left_top(), cross.right_bottom()], [cross.right_top(), cross.left_bottom()]] {
            painter.line_segment(ends, Stroke::new(2.0, theme::BAD));
        }
    }
    let apart = match () {
        () if region.armor <= 0 => Vec2::ZERO,
        () if rect.height() > rect.width() => vec2(0.0, size * 0.56),
        () => vec2(size * 0.5, 0.0),
    };
    theme::outlined(painter, rect.center() - apart, &region.left.to_string(), theme::bold(size), Color32::WHITE);
    if region.armor > 0 {
        shield(painter, rect.center() + apart, region.armor, size * 0.8);
    }
}

fn shield(painter: &Painter, at: Pos2, armor: i32, size: f32) {
    let half = vec2(if armor > 9 { 0.75 } else { 0.52 }, 0.56) * size;
    let outline =
        [(-1.0, -1.0), (1.0, -1.0), (1.0, 0.55), (0.0, 1.3), (-1.0, 0.55)].map(|(x, y)| at + vec2(x, y) * half);
    painter.add(Shape::convex_polygon(outline.into(), STEEL, Stroke::new(0.7, theme::INK)));
    painter.text(at, Align2::CENTER_CENTER, armor, theme::bold(size.round()), theme::INK);
}

/// The diagram, with its numbers spelt out beside it. Nothing for a body with no parts.
pub fn chart(ui: &mut Ui, body: &[Region]) {
    if body.is_empty() {
        return;
    }
    ui.add_space(4.0);
    ui.horizontal_top(|ui| {
        diagram(ui, body, (ui.available_width() - 190.0).clamp(110.0, 156.0));
        egui::Grid::new("body").min_col_width(0.0).min_row_height(15.0).spacing([9.0, 2.0]).show(ui, |ui| {
            for heading in ["Location", "HP", "Armor"] {
                ui.label(theme::faint(heading));
            }
            ui.end_row();
            let mut from_the_top: Vec<_> = body.iter().collect();
            from_the_top.sort_by_key(|region| region.drawn[1]);
            for region in from_the_top {
                let colour = if region.left < region.full || region.is_useless { theme::BAD } else { theme::TEXT };
                let cell = |words: String| theme::faint(words).color(colour);
                let name = cell(region.name.into());
                ui.label(if region.is_useless { name.strikethrough() } else { name }).on_hover_text(words(region));
                ui.label(cell(format!("{} / {}", region.left, region.full)));
                ui.label(cell(region.armor.to_string()));
                ui.end_row();
            }
        });
    });
}
