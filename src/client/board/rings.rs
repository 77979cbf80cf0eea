//! A figure that has a miniature: all that matters about it is drawn outside the miniature's base.

use bevy_egui::egui::{Color32, Pos2, Rect, Shape, Stroke, Vec2, vec2};

use super::{
    super::{textures::WHOLE, theme},
    Board, Posture,
    standees::health_colour,
};
use crate::{
    battle::{FigureView, Stance},
    grid::Grid,
};

/// How far outside a standee's base the ring's middle runs, and its width. A base a cell wide just fits inside.
const OUT: f32 = 16.0;
const WIDTH: f32 = 13.0;

impl Board<'_> {
    /// Its wounds eat the ring away. The first side's is smooth, and each other's has its own number of teeth.
    pub fn ring(&mut self, figure: &FigureView, posture: Posture, glow: Option<Color32>) {
        let upright = Posture { ahead: if figure.size.is_large() { posture.ahead } else { -Vec2::Y }, ..posture };
        let rim = |turns: f32, out: f32| self.rim(figure.size, upright, turns, out);
        let arc = |share: f32, out| (0..=40).map(|step| rim(share * step as f32 / 40.0, out)).collect::<Vec<_>>();
        let round = |out| arc(1.0, out)[1..].to_vec();
        let (colour, left) =
            (theme::side_colour(figure.side).lerp_to_gamma(Color32::WHITE, 0.15), health_colour(figure).0);
        if let Some(glow) = glow {
            self.painter.add(Shape::closed_line(round(OUT + WIDTH), Stroke::new(self.scaled(16.0), glow)));
        }
        let teeth = [0, 12, 4, 20, 7, 3, 16, 9][figure.side.index() % 8];
        for tooth in (0..teeth).map(|tooth| tooth as f32 / teeth as f32) {
            let points = vec![rim(tooth - 0.03, OUT), rim(tooth, OUT + 21.0), rim(tooth + 0.03, OUT)];
            self.painter.add(Shape::convex_polygon(points, colour, Stroke::new(1.0, theme::INK)));
        }
        let fill = colour.lerp_to_gamma(theme::INK, 0.6);
        self.painter.add(Shape::convex_polygon(round(OUT), fill, Stroke::new(self.scaled(WIDTH + 5.0), theme::INK)));
        self.painter.add(Shape::line(arc(left, OUT), Stroke::new(self.scaled(WIDTH), colour)));
        // The picture says which miniature goes here, and is hidden once it does.
        let (centre, across) = (self.lens.to_screen(posture.at), rim(0.25, 0.0).distance(rim(0.75, 0.0)));
        let rect = Rect::from_center_size(centre, vec2(1.15, 1.28) * across);
        let texture = self.textures.standee(self.painter.ctx(), &figure.portrait.look, rect.width());
        self.painter.image(texture, rect, WHOLE, Color32::WHITE);
    }

    /// What goes over all the rings, so that a neighbour's cannot hide it. Hit points go over everything.
    pub fn ring_marks(&mut self, figures: &[(&FigureView, Posture)]) {
        let size = self.scaled(38.0).clamp(11.0, 22.0).round();
        // In the cells' corners, where no base can cover them.
        let (first, count) = match self.map.grid {
            Grid::Hex => (5.0 / 12.0, 6),
            Grid::PointedHex => (1.0 / 3.0, 6),
            Grid::Square => (3.0 / 8.0, 4),
        };
        let corners = |&(figure, posture): &(&FigureView, Posture)| {
            let upright = Posture { ahead: -Vec2::Y, ..posture };
            let corner =
                |nth: u8| self.rim(figure.size, upright, first + f32::from(nth) / f32::from(count), OUT + 10.0);
            (0..count).map(corner).collect::<Vec<_>>()
        };
        let corners: Vec<_> = figures.iter().map(corners).collect();
        let mut taken = Vec::new();
        for &(figure, posture) in figures.iter().filter(|(figure, _)| figure.portrait.stance >= Stance::Standing) {
            if self.has_facing {
                let colour = theme::side_colour(figure.side).lerp_to_gamma(Color32::WHITE, 0.6);
                let tip = self.rim(figure.size, posture, 0.0, OUT + 32.0);
                self.arrowhead(tip, posture.ahead, self.scaled(40.0), colour);
                taken.push(tip - posture.ahead * self.scaled(20.0));
            }
        }
        // Clear of any arrow, and on the side where it cannot be taken for a neighbour's.
        let mut plates = Vec::new();
        for (&(own, _), corners) in figures.iter().zip(&corners) {
            let crowding = |at: &Pos2| {
                let is_near = |other: Pos2, reach: f32| other.distance(*at) < reach;
                let others = figures.iter().filter(|(other, _)| other.id != own.id);
                let neighbours = others.filter(|(_, it)| is_near(self.lens.to_screen(it.at), self.scaled(85.0)));
                (taken.iter().filter(|&&other| is_near(other, size * 1.15)).count(), neighbours.count())
            };
            let at = corners.iter().copied().min_by_key(crowding).unwrap_or_default();
            taken.push(at);
            plates.push(at);
        }
        for ((figure, _), corners) in figures.iter().zip(&corners) {
            // Who is in melee is plain from the miniatures themselves.
            for badge in figure.portrait.badges.iter().filter(|badge| !badge.is_minor && badge.icon != "embattled") {
                let is_free = |at: &&Pos2| taken.iter().all(|other| other.distance(**at) > size * 1.3);
                let Some(&at) = corners.iter().find(is_free) else { break };
                self.painter.circle_filled(at, size * 0.68, theme::INK);
                self.textures.icon(&self.painter, badge.icon, Rect::from_center_size(at, Vec2::splat(size * 1.2)));
                taken.push(at);
            }
        }
        for ((figure, _), at) in figures.iter().zip(plates) {
            let colour = theme::side_colour(figure.side).lerp_to_gamma(theme::INK, 0.35);
            theme::chip(&self.painter, at, &figure.portrait.health.to_string(), size, colour, Color32::WHITE);
        }
    }
}
