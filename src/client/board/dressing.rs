//! Lights and labels.

use bevy_egui::egui::{Color32, Mesh, Rect, Vec2};

use super::{super::theme, Board};
use crate::art;

impl Board<'_> {
    pub fn glows(&self) {
        const SPOKES: u32 = 28;
        for light in self.map.lights.iter().filter(|light| !light.is_painted) {
            let (centre, radius) = (self.point(light.at), self.scaled(light.range * art::ROW_HEIGHT));
            if !self.painter.clip_rect().intersects(Rect::from_center_size(centre, Vec2::splat(2.0 * radius))) {
                continue;
            }
            let ([red, green, blue], mut fan) = (light.colour, Mesh::default());
            fan.colored_vertex(centre, Color32::from_rgba_unmultiplied(red, green, blue, 120));
            for spoke in 0..SPOKES {
                fan.colored_vertex(
                    centre + Vec2::angled(spoke as f32 * std::f32::consts::TAU / SPOKES as f32) * radius,
                    Color32::TRANSPARENT,
                );
                fan.add_triangle(0, 1 + spoke, 1 + (spoke + 1) % SPOKES);
            }
            self.painter.add(fan);
        }
    }

    pub fn labels(&self, shows_secrets: bool) {
        for label in self.map.labels.iter().filter(|label| shows_secrets || !label.is_secret) {
            let (at, size) = (self.point(label.at), self.scaled(40.0).clamp(11.0, 26.0).round());
            if self.painter.clip_rect().expand(300.0).contains(at) {
                let (text, colour) = if label.is_secret {
                    (format!("{} (secret)", label.text), theme::SKY)
                } else {
                    (label.text.clone(), theme::PARCHMENT)
                };
                theme::outlined(&self.painter, at, &text, theme::display(size), colour);
            }
        }
    }
}
