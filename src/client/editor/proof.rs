//! The map as it would print in low ink.

use bevy_egui::egui::{Color32, ColorImage, Rect, TextureHandle, TextureOptions};
use resvg::tiny_skia::{Color, Pixmap, Transform};

use super::super::{board::Board, job::Job, probe, textures::WHOLE, theme};
use crate::{
    art::print::{Style, extent, overlay},
    draft::Draft,
    map::Map,
};

const LONGEST_SIDE: f32 = 2000.0;

#[derive(Default)]
pub struct Proof {
    /// The history's state, and whether it is a player copy.
    of: Option<(u64, bool)>,
    drawing: Option<Job<Option<ColorImage>>>,
    texture: Option<TextureHandle>,
}

impl Proof {
    pub fn paint(&mut self, board: &Board, draft: &Draft, state: u64, is_for_players: bool) {
        if let Some(image) = Job::finish(&mut self.drawing) {
            self.texture = image.map(|image| board.painter.ctx().load_texture("proof", image, TextureOptions::LINEAR));
        }
        let wanted = Some((state, is_for_players));
        if self.drawing.is_none() && self.of != wanted {
            let draft = draft.clone();
            let draw = move || draw(&if is_for_players { draft.player_copy() } else { draft }.map);
            (self.of, self.drawing) = (wanted, Some(Job::start(draw)));
        }
        let [least, most] = extent(board.map).map(|corner| board.lens.to_screen(corner.into()));
        let paper = Rect::from_min_max(least, most);
        board.painter.rect_filled(board.painter.clip_rect(), 0, theme::TABLE);
        board.painter.rect_filled(paper, 0, Color32::WHITE);
        if let Some(texture) = &self.texture {
            board.painter.image(texture.id(), paper, WHOLE, Color32::WHITE);
            probe::note("proof", paper.center(), String::new);
        }
    }
}

fn draw(map: &Map) -> Option<ColorImage> {
    let window @ [[left, top], [right, bottom]] = extent(map);
    let scale = (LONGEST_SIDE / (right - left).max(bottom - top)).min(1.0);
    let size = [right - left, bottom - top].map(|side| (side * scale).ceil() as u32);
    let mut paper = Pixmap::new(size[0], size[1])?;
    paper.fill(Color::WHITE);
    let onto = Transform::from_scale(scale, scale).pre_translate(-left, -top);
    overlay(map, window, Style { is_low_ink: true, scale }).paint(&mut paper, onto);
    Some(ColorImage::from_rgba_premultiplied(size.map(|side| side as usize), paper.data()))
}
