//! From far off, the whole ground is one small picture, so that a frame costs the same however many cells are in view.

use bevy_egui::egui::{Color32, ColorImage, Rect, Vec2};

use super::{super::textures::WHOLE, Board};
use crate::{art, grid::Grid, map::Tile};

/// Two pixels each way, which is enough to stagger hexes.
const PER_CELL: usize = 2;

impl Board<'_> {
    /// `edition` changes whenever a tile does.
    pub fn distant_ground(&mut self, edition: (u64, u64)) {
        if !self.lens.is_far() {
            return;
        }
        let map = self.map;
        let size = [map.columns, map.rows].map(|cells| cells as usize * PER_CELL + 1);
        let texture = self.textures.distant(self.painter.ctx(), edition, |textures| {
            let mut image = ColorImage::filled(size, Color32::TRANSPARENT);
            let mut last: Option<(&Tile, Color32)> = None;
            for (index, (_, tile)) in map.tiles().enumerate() {
                let same = last.filter(|(other, _)| *other == tile);
                let (_, colour) = *last.insert(same.unwrap_or_else(|| (tile, textures.colour_of(tile))));
                let (column, row) = (index % map.columns as usize, index / map.columns as usize);
                let x = column * PER_CELL + if map.grid == Grid::PointedHex { row % 2 } else { 0 };
                let y = row * PER_CELL + if map.grid == Grid::Hex { column % 2 } else { 0 };
                (y..y + PER_CELL).for_each(|y| image.pixels[y * size[0] + x..][..PER_CELL].fill(colour));
            }
            image
        });
        let pixel = Vec2::from(art::spacing(map.grid)) * self.lens.zoom / PER_CELL as f32;
        let rect = Rect::from_min_size(self.lens.origin - pixel, pixel * Vec2::from(size.map(|side| side as f32)));
        self.painter.image(texture, rect, WHOLE, Color32::WHITE);
    }
}
