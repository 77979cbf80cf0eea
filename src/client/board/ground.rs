//! The ground painted through egui. The TV uses this, so that no frame can hold the ground without its fog.

use std::collections::BTreeMap;

use bevy_egui::egui::{Color32, Mesh, Rect, Stroke, Vec2, vec2};
use resvg::tiny_skia::Pixmap;

use super::{
    super::textures::{PIECE, WHOLE},
    Board,
};
use crate::{art, grid::Cell};

impl Board<'_> {
    /// `picture` is the map's, in ever smaller copies.
    pub fn ground(&mut self, picture: &[Pixmap], identity: u64, is_known: impl Fn(Cell) -> bool) {
        self.picture(picture, identity);
        let (grid, span) = (self.map.grid, self.scaled(art::TILE_SPAN));
        let (mut layers, mut lines) = (BTreeMap::new(), Vec::new());
        for (cell, tile) in self.visible_tiles().filter(|(cell, _)| is_known(*cell)) {
            let (terrain, variant) = (&tile.terrain, art::variant(cell));
            if !terrain.clear {
                let bare = || Mesh::with_texture(self.textures.tile(self.painter.ctx(), grid, terrain, variant, span));
                let mesh = layers.entry((terrain.layer, terrain.name.key(), variant)).or_insert_with(bare);
                mesh.add_rect_with_uv(
                    Rect::from_center_size(self.centre(cell), Vec2::splat(span)),
                    WHOLE,
                    Color32::WHITE,
                );
            }
            lines.extend((terrain.clear || terrain.footing.is_walkable()).then_some(cell));
        }
        layers.into_values().for_each(|mesh| _ = self.painter.add(mesh));
        // Firmer than on screen, since miniatures are placed by it.
        for cell in lines {
            self.fill(cell, 1.0, Color32::TRANSPARENT, Stroke::new(1.3, Color32::from_black_alpha(95)));
        }
    }

    fn picture(&mut self, levels: &[Pixmap], identity: u64) {
        let Some(picture) = &self.map.picture else { return };
        let [least, most] = picture.corners.map(|corner| self.point(corner));
        let needed = (most.x - least.x) * self.painter.pixels_per_point();
        let level = levels.iter().rposition(|level| level.width() as f32 >= needed).unwrap_or(0);
        let Some(whole) = levels.get(level) else { return };
        let pixel = (most - least) / vec2(whole.width() as f32, whole.height() as f32);
        let starts = |length: u32| (0..length).step_by(PIECE as usize);
        for (x, y) in starts(whole.width()).flat_map(|x| starts(whole.height()).map(move |y| (x, y))) {
            let size = vec2(PIECE.min(whole.width() - x) as f32, PIECE.min(whole.height() - y) as f32);
            let rect = Rect::from_min_size(least + vec2(x as f32, y as f32) * pixel, size * pixel);
            if rect.intersects(self.painter.clip_rect()) {
                let texture = self.textures.piece(self.painter.ctx(), (identity, level), whole, (x, y));
                self.painter.image(texture, rect, WHOLE, Color32::WHITE);
            }
        }
    }
}
