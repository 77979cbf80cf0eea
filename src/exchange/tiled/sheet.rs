//! Our terrains, props and heights as one tileset for Tiled.

use std::collections::BTreeSet;

use resvg::tiny_skia::{FillRule, Paint, PathBuilder, Pixmap, PixmapPaint, Transform};

use super::layout::Layout;
use crate::{
    art::{self, PROP_FOOT, ROW_HEIGHT, TILE_SPAN, VARIANTS},
    grid::{Cell, Grid},
    map::{Footing, Map, Prop, Scenery, Terrain},
};

pub const COLUMNS: u32 = 9;

#[derive(Clone, Copy, PartialEq)]
pub enum Swatch {
    /// With its variant.
    Terrain(Terrain, u32),
    Prop(Prop),
    Height(i8),
}

impl Swatch {
    pub fn ground(terrain: Terrain, cell: Cell) -> Self {
        Self::Terrain(terrain, if terrain.clear { 0 } else { art::variant(cell) })
    }
}

pub struct Sheet {
    /// Every terrain and prop is here, used or not, to paint with in Tiled.
    pub swatches: Vec<Swatch>,
    /// The size of a tile, which is larger than its cell.
    pub slot: [i32; 2],
    /// Tiled's `tileoffset`, which brings a tile onto its cell.
    pub offset: [i32; 2],
    grid: Grid,
    /// Pixels to a unit of art.
    scale: f32,
    /// The cell's centre within a tile.
    anchor: [f32; 2],
}

impl Sheet {
    pub fn new(map: &Map, scenery: &Scenery, layout: Layout) -> Self {
        let variants = |&terrain: &Terrain| {
            (0..if terrain.clear { 1 } else { VARIANTS }).map(move |variant| Swatch::Terrain(terrain, variant))
        };
        let heights: BTreeSet<i8> = map.tiles().map(|(_, tile)| tile.height).chain(-3..=3).collect();
        let swatches = (scenery.terrains.iter().flat_map(variants))
            .chain(scenery.props.iter().copied().map(Swatch::Prop))
            .chain(heights.into_iter().map(Swatch::Height));
        let scale = layout.tile[0].min(layout.tile[1]) as f32 / ROW_HEIGHT;
        let cell = layout.tile.map(|side| side as f32);
        let beyond = |reach: f32, axis: usize| (reach * scale - cell[axis] / 2.0).ceil() as i32;
        let [aside, above, below] = [beyond(TILE_SPAN / 2.0, 0), beyond(PROP_FOOT[1], 1), beyond(TILE_SPAN / 2.0, 1)];
        Self {
            swatches: swatches.collect(),
            slot: [layout.tile[0] + 2 * aside, layout.tile[1] + above + below],
            offset: [-aside, below],
            grid: layout.grid,
            scale,
            anchor: [aside as f32 + cell[0] / 2.0, above as f32 + cell[1] / 2.0],
        }
    }

    /// Its number in a layer's data.
    pub fn gid(&self, swatch: Swatch) -> u32 {
        self.swatches.iter().position(|other| *other == swatch).map_or(0, |place| place as u32 + 1)
    }

    pub fn size(&self) -> [u32; 2] {
        [COLUMNS * self.slot[0] as u32, (self.swatches.len() as u32).div_ceil(COLUMNS) * self.slot[1] as u32]
    }

    pub fn draw(&self) -> Option<Pixmap> {
        let mut sheet = Pixmap::new(self.size()[0], self.size()[1])?;
        for (place, swatch) in (0..).zip(&self.swatches) {
            let [x, y] = [place % COLUMNS as i32 * self.slot[0], place / COLUMNS as i32 * self.slot[1]];
            sheet.draw_pixmap(x, y, self.tile(*swatch)?.as_ref(), &PixmapPaint::default(), Transform::identity(), None);
        }
        Some(sheet)
    }

    fn tile(&self, swatch: Swatch) -> Option<Pixmap> {
        let mut tile = Pixmap::new(self.slot[0] as u32, self.slot[1] as u32)?;
        let span = (TILE_SPAN * self.scale).ceil();
        let mut stamp = |art: Pixmap, foot: [f32; 2]| {
            let [x, y] = [0, 1].map(|axis| (self.anchor[axis] - foot[axis] * span / TILE_SPAN).round() as i32);
            tile.draw_pixmap(x, y, art.as_ref(), &PixmapPaint::default(), Transform::identity(), None);
        };
        match swatch {
            Swatch::Terrain(terrain, _) if terrain.clear => {
                self.wash(&mut tile, &self.outline(), wash(terrain.footing))?
            }
            Swatch::Terrain(terrain, variant) => {
                stamp(art::tile(self.grid, &terrain, variant, span as u32)?, [TILE_SPAN / 2.0; 2]);
            }
            Swatch::Prop(prop) => stamp(art::picture(&format!("props/{}", prop.name.key()), span)?, PROP_FOOT),
            // An arrowhead for each step up or down, as far as there is room.
            Swatch::Height(height) => {
                let (steps, sign) = (height.unsigned_abs().min(5), f32::from(height.signum()));
                let shade = if height > 0 { 255 } else { 0 };
                self.wash(&mut tile, &self.outline(), [shade, shade, shade, 22 * steps])?;
                for x in (0..steps).map(|nth| 15.0 * (f32::from(nth) - f32::from(steps - 1) / 2.0)) {
                    let head = [[x - 7.0, 30.0 + 6.0 * sign], [x + 7.0, 30.0 + 6.0 * sign], [x, 30.0 - 6.0 * sign]];
                    self.wash(&mut tile, &head, [255, 255, 255, 220])?;
                }
            }
        }
        Some(tile)
    }

    fn outline(&self) -> Vec<[f32; 2]> {
        self.grid.corners(Cell::default()).map(|corner| art::place(self.grid, corner)).collect()
    }

    /// `corners` are in units of art from the cell's centre.
    fn wash(&self, tile: &mut Pixmap, corners: &[[f32; 2]], [red, green, blue, alpha]: [u8; 4]) -> Option<()> {
        let (mut path, mut paint, &[x, y]) = (PathBuilder::new(), Paint::default(), corners.last()?);
        path.move_to(x, y);
        corners.iter().for_each(|&[x, y]| path.line_to(x, y));
        paint.set_color_rgba8(red, green, blue, alpha);
        let onto = Transform::from_scale(self.scale, self.scale).post_translate(self.anchor[0], self.anchor[1]);
        tile.fill_path(&path.finish()?, &paint, FillRule::Winding, onto, None);
        Some(())
    }
}

/// Terrain with no art still has to be seen to be edited.
fn wash(footing: Footing) -> [u8; 4] {
    match footing {
        Footing::Open => [255, 255, 255, 30],
        Footing::Cluttered => [200, 170, 60, 80],
        Footing::Pit => [0, 0, 0, 110],
        Footing::Water => [40, 110, 220, 80],
        Footing::Low => [240, 140, 30, 80],
        Footing::Solid => [210, 40, 40, 80],
    }
}
