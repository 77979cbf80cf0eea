//! Figures: an upright picture on a base that shows side, wounds and front.

use std::f32::consts::TAU;

use bevy_egui::egui::{
    self, Color32, Mesh, Painter, Pos2, Rect, Sense, Shape, Stroke, TextureId, Ui, Vec2, emath::Rot2, pos2, vec2,
};

use super::{
    super::{
        textures::{Textures, WHOLE},
        theme,
    },
    Board,
};
use crate::{
    art,
    battle::{Badge, FigureView, Stance},
    grid::{Cell, Grid, Pose, Size},
};

/// The zoom above which there is room between neighbours.
const ROOMY: f32 = 0.5;

/// Where a figure is drawn, which between two cells is not where it is.
#[derive(Clone, Copy)]
pub struct Posture {
    /// The middle of its base, on the map's plane.
    pub at: Pos2,
    /// The way that it looks.
    pub ahead: Vec2,
    /// How far through flinching from a blow it is, from 1 down to 0.
    pub flinch: f32,
    /// Which way its picture looks, where that does not follow from `ahead`.
    pub looks_left: Option<bool>,
}

impl Posture {
    pub fn of(grid: Grid, size: Size, pose: Pose) -> Self {
        let cells = size.cells(pose);
        let centre = |cell: Cell| Vec2::from(art::centre(grid, cell));
        let at = cells.iter().fold(Vec2::ZERO, |sum, &cell| sum + centre(cell)) / cells.len() as f32;
        let is_lopsided = size.is_large() && !size.is_block();
        let ahead = if is_lopsided { at } else { centre(grid.step(pose.at, pose.facing)) } - centre(pose.at);
        Self { at: at.to_pos2(), ahead: ahead.normalized(), flinch: 0.0, looks_left: None }
    }

    /// Those are where a base's marks go.
    pub fn faces_a_lower_corner(self) -> bool {
        (0.1..0.95).contains(&self.ahead.y)
    }
}

/// Its base's half width and half length, and how large its picture is.
fn build(size: Size) -> (Vec2, f32) {
    match size {
        Size::One => (Vec2::splat(46.0), 0.73),
        Size::Triangle => (Vec2::splat(88.0), 1.6),
        Size::Diamond => (vec2(86.0, 128.0), 1.9),
        Size::TwoByTwo => (Vec2::splat(98.0), 1.55),
        Size::ThreeByThree => (Vec2::splat(152.0), 2.3),
        Size::FourByThree => (vec2(206.0, 152.0), 2.6),
        Size::FourByFour => (Vec2::splat(206.0), 3.0),
    }
}

pub(super) fn health_colour(figure: &FigureView) -> (f32, Color32) {
    let left = (figure.portrait.health as f32 / figure.portrait.full_health.max(1) as f32).clamp(0.0, 1.0);
    (
        left,
        if left > 0.6 {
            theme::palette().whole
        } else if left > 0.3 {
            theme::palette().hurt
        } else {
            theme::palette().grave
        },
    )
}

pub fn health_bar(ui: &mut Ui, figure: &FigureView) {
    let (rect, _) = ui.allocate_exact_size(vec2(ui.available_width().min(180.0), 17.0), Sense::hover());
    let (left, colour) = health_colour(figure);
    ui.painter().rect_filled(rect.expand(1.0), 3, theme::INK);
    ui.painter().rect_filled(rect.with_max_x(rect.left() + rect.width() * left), 2, colour);
    let text = format!("{} / {} {}", figure.portrait.health, figure.portrait.full_health, figure.portrait.health_word);
    ui.painter().text(rect.center(), egui::Align2::CENTER_CENTER, text, theme::bold(13.0), Color32::WHITE);
}

/// The figure's picture on its side's colour. The first side's corners are round, and others' sharp.
pub fn likeness(painter: &Painter, textures: &mut Textures, figure: &FigureView, rect: Rect, is_dim: bool) {
    let tint = Color32::from_gray(if is_dim { 90 } else { 255 });
    painter.rect_filled(
        rect,
        if figure.side.0 == 0 { 10 } else { 0 },
        theme::side_colour(figure.side).lerp_to_gamma(theme::PANEL, if is_dim { 0.8 } else { 0.35 }),
    );
    // Beasts fill their canvas, where people leave room round them for what they hold.
    let look = figure.portrait.look;
    let is_beast = look.main_hand.is_none() && (figure.size.is_large() || look.height < 100);
    let (middle, width) = match () {
        () if look.mount.is_some() => (pos2(0.5, 0.4), 0.7),
        () if is_beast => (pos2(0.5, 0.53), 0.95),
        () => (pos2(0.53, 0.47), 0.78),
    };
    let crop = Rect::from_center_size(middle, vec2(width, 0.9 * width * rect.height() / rect.width()));
    painter.image(
        textures.standee(painter.ctx(), &figure.portrait.look, rect.width() / crop.width()),
        rect,
        crop,
        tint,
    );
}

/// With the number that tells it from its namesakes.
pub fn numbered_likeness(painter: &Painter, textures: &mut Textures, figure: &FigureView, rect: Rect, is_dim: bool) {
    likeness(painter, textures, figure, rect, is_dim);
    if let Some(number) = figure.number() {
        theme::outlined(painter, rect.left_top() + vec2(7.0, 8.0), number, theme::bold(12.5), theme::TEXT);
    }
}

impl Board<'_> {
    pub(super) fn turned_image(&self, texture: TextureId, rect: Rect, angle: f32, is_mirrored: bool, tint: Color32) {
        let mut mesh = Mesh::with_texture(texture);
        mesh.add_rect_with_uv(
            rect,
            if is_mirrored { Rect::from_min_max(pos2(1.0, 0.0), pos2(0.0, 1.0)) } else { WHOLE },
            tint,
        );
        mesh.rotate(Rot2::from_angle(angle), rect.center());
        self.painter.add(mesh);
    }

    /// A point on the rim of a base, so many turns from straight ahead.
    pub fn rim(&self, size: Size, posture: Posture, turns: f32, out: f32) -> Pos2 {
        let (radii, (across, along)) = (build(size).0 + Vec2::splat(out), (turns * TAU).sin_cos());
        let way = posture.ahead * along - posture.ahead.rot90() * across;
        // On squares a base is a square with soft corners, and does not turn.
        let offset = match self.map.grid.is_hex() {
            true => posture.ahead * along * radii.y - posture.ahead.rot90() * across * radii.x,
            false => way * (radii - Vec2::splat(3.0)) / (way.x.powi(6) + way.y.powi(6)).powf(1.0 / 6.0),
        };
        self.lens.to_screen(posture.at + offset)
    }

    /// The first side's bases are round and the others' toothed, so that colour is not all that tells them apart.
    pub fn base(&self, figure: &FigureView, posture: Posture, ring: Option<Color32>) {
        let rim = |turns, out| self.rim(figure.size, posture, turns, out);
        let round = |out| (0..36).map(|step| rim(step as f32 / 36.0, out)).collect::<Vec<_>>();
        let (colour, ink) = (theme::side_colour(figure.side), Stroke::new(self.scaled(3.0).max(1.0), theme::INK));
        if figure.portrait.stance == Stance::Out {
            return;
        }
        if let Some(ring) = ring {
            self.painter.add(Shape::convex_polygon(round(11.0), ring.gamma_multiply(0.45), Stroke::new(2.5, ring)));
        }
        for tooth in (0..16).filter(|_| figure.side.0 > 0).map(|tooth| tooth as f32 / 16.0) {
            self.painter.add(Shape::convex_polygon(
                vec![rim(tooth - 0.03, -3.0), rim(tooth, 9.0), rim(tooth + 0.03, -3.0)],
                colour,
                Stroke::new(1.0, theme::INK),
            ));
        }
        self.painter.add(Shape::convex_polygon(round(0.0), colour, ink));
        self.painter.add(Shape::convex_polygon(round(-12.0), colour.lerp_to_gamma(theme::INK, 0.45), Stroke::NONE));
        if figure.portrait.stance >= Stance::Standing && self.has_facing {
            let arc: Vec<_> = (-8..=8).map(|step| rim(step as f32 / 36.0, -5.0)).collect();
            self.painter.add(Shape::line(arc, Stroke::new(self.scaled(9.0), theme::PARCHMENT)));
        }
    }

    /// The wedge that marks its front. It goes over the picture, which would otherwise hide it when facing away.
    pub fn nose(&self, size: Size, posture: Posture) {
        if !self.has_facing {
            return;
        }
        let length = self.scaled(38.0).max(15.0);
        let wedge = |tip, share: f32| self.arrowhead(tip, posture.ahead, length * share, theme::PARCHMENT);
        match posture.ahead.y {
            // Straight ahead is its own face, so there is one at each shoulder.
            ..-0.95 => [-0.15, 0.15]
                .into_iter()
                .for_each(|turns| wedge(self.rim(size, posture, turns, 0.0) + posture.ahead * length * 0.8, 0.85)),
            // A longer one would cover the face of whoever is in front.
            0.95.. => wedge(self.rim(size, posture, 0.0, 4.0), 0.8),
            _ => wedge(self.rim(size, posture, 0.0, 24.0), 0.95),
        }
    }

    /// Where the picture of an upright figure goes.
    pub fn frame_of(&self, figure: &FigureView, posture: Posture) -> Rect {
        let scale = self.scaled(build(figure.size).1) * f32::from(figure.portrait.look.height) / 100.0;
        let lift = if figure.portrait.stance == Stance::Flying { 42.0 } else { 0.0 };
        let feet = self.lens.to_screen(posture.at + vec2(0.0, build(figure.size).0.x * 0.38 - lift));
        Rect::from_min_size(feet - Vec2::from(art::FIGURE_FEET) * scale, Vec2::from(art::FIGURE_CANVAS) * scale)
            .expand(art::RIM * scale)
    }

    pub fn standee(&mut self, figure: &FigureView, posture: Posture, opacity: f32) {
        let rect = self.frame_of(figure, posture);
        let texture = self.textures.standee(self.painter.ctx(), &figure.portrait.look, rect.width());
        let tint = Color32::WHITE.lerp_to_gamma(Color32::from_rgb(255, 70, 60), posture.flinch).gamma_multiply(opacity);
        let is_mirrored = posture.looks_left.unwrap_or(posture.ahead.x < -0.1);
        if figure.portrait.stance <= Stance::Prone {
            let lying = Rect::from_center_size(self.lens.to_screen(posture.at), rect.size() * 0.95);
            let tint = if figure.portrait.stance == Stance::Out { Color32::from_rgb(190, 170, 165) } else { tint };
            return self.turned_image(texture, lying, if is_mirrored { 1.35 } else { -1.35 }, is_mirrored, tint);
        }
        let shadow = self.lens.to_screen(posture.at + vec2(3.0, build(figure.size).0.x * 0.4));
        self.painter.add(Shape::ellipse_filled(
            shadow,
            vec2(0.2, 0.06) * rect.width(),
            Color32::from_black_alpha((90.0 * opacity) as u8),
        ));
        self.turned_image(texture, rect, (posture.flinch * 18.0).sin() * 0.1 * posture.flinch, is_mirrored, tint);
    }

    /// The size of the marks on a base.
    fn mark_size(&self) -> f32 {
        self.scaled(32.0).clamp(14.0, 24.0).round()
    }

    /// Where its health goes, and its first badge. Both keep out of the wedge's way.
    fn mark_places(&self, figure: &FigureView, posture: Posture) -> [Pos2; 2] {
        let (centre, radius) = (self.lens.to_screen(posture.at), self.scaled(build(figure.size).0.x));
        let corner = |side: f32| centre + vec2(0.74 * side, 0.66) * radius;
        match self.has_facing && posture.faces_a_lower_corner() {
            true => [0.0, 1.1].map(|up| corner(-posture.ahead.x.signum()) - vec2(0.0, up * self.mark_size())),
            false => [corner(1.0), corner(-1.0)],
        }
    }

    pub fn health_plate(&self, figure: &FigureView, posture: Posture) {
        let ([at, _], side) = (self.mark_places(figure, posture), self.mark_size());
        if figure.portrait.stance != Stance::Out {
            let plate = Rect::from_center_size(at, vec2(side * 1.25, side).round());
            let (left, colour) = health_colour(figure);
            let gauge = plate.with_min_y(plate.bottom() - (side * 0.24).round());
            let corners = if figure.side.0 == 0 { 5 } else { 0 };
            self.painter.rect(
                plate,
                corners,
                theme::side_colour(figure.side),
                Stroke::new(1.0, theme::INK),
                egui::StrokeKind::Outside,
            );
            self.painter.rect_filled(gauge, 0, theme::INK);
            self.painter.rect_filled(
                gauge.with_max_x(gauge.left() + gauge.width() * left),
                0,
                colour.lerp_to_gamma(Color32::WHITE, 0.3),
            );
            let number = plate.with_max_y(gauge.top()).center();
            self.painter.text(
                number,
                egui::Align2::CENTER_CENTER,
                figure.portrait.health,
                theme::bold((side * 0.72).round()),
                Color32::WHITE,
            );
        }
    }

    pub fn badges(&mut self, figure: &FigureView, posture: Posture) {
        let ([_, first], side) = (self.mark_places(figure, posture), self.mark_size());
        // A small melee has no room to say that each figure is in it.
        let is_shown = |badge: &&Badge| !badge.is_minor && (badge.icon != "embattled" || self.lens.zoom > ROOMY);
        for (index, badge) in figure.portrait.badges.iter().filter(is_shown).take(4).enumerate() {
            let at = first - vec2(0.0, side * index as f32);
            self.painter.circle_filled(at, side * 0.56, theme::INK.gamma_multiply(0.9));
            self.textures.icon(&self.painter, badge.icon, Rect::from_center_size(at, Vec2::splat(side)));
        }
    }
}
