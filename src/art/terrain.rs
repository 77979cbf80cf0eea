//! Tiles cut from terrain drawings, and a small picture of a whole map.

use std::collections::HashMap;

use resvg::tiny_skia::{
    FillRule, FilterQuality, Mask, Paint, Path, PathBuilder, Pixmap, PixmapPaint, Stroke, Transform,
};

use super::{PROP_FOOT, blank, bounds, centre, picture, place};
use crate::{
    grid::{Cell, Grid},
    map::{Map, Terrain},
};

/// A tile is wider than its cell, to leave room for a fringe.
pub(crate) const TILE_SPAN: f32 = 160.0;
pub(crate) const VARIANTS: u32 = 3;

/// Scattered, but always the same for a cell.
pub(crate) fn variant(cell: Cell) -> u32 {
    let mixed = (cell.x as u32).wrapping_mul(0x9E37_79B1) ^ (cell.y as u32).wrapping_mul(0x85EB_CA6B);
    (mixed.wrapping_mul(0xC2B2_AE35) >> 16) % VARIANTS
}

/// A cell's outline, each point pushed out by `swell` of how far round it is, from 0 to 1.
fn outline(grid: Grid, swell: impl Fn(f32) -> f32) -> Option<Path> {
    const STOPS: usize = 10;
    let corners: Vec<[f32; 2]> = grid.corners(Cell::default()).map(|corner| place(grid, corner)).collect();
    let mut path = PathBuilder::new();
    for stop in 0..corners.len() * STOPS {
        let (from, to, along) =
            (corners[stop / STOPS], corners[(stop / STOPS + 1) % corners.len()], (stop % STOPS) as f32 / STOPS as f32);
        let factor = 1.0 + swell(stop as f32 / (corners.len() * STOPS) as f32);
        let [x, y] = [0, 1].map(|axis| TILE_SPAN / 2.0 + (from[axis] + (to[axis] - from[axis]) * along) * factor);
        if stop == 0 { path.move_to(x, y) } else { path.line_to(x, y) }
    }
    path.close();
    path.finish()
}

/// `variant` counts from 0.
pub(crate) fn tile(grid: Grid, terrain: &Terrain, variant: u32, pixels: u32) -> Option<Pixmap> {
    let mut pixmap = picture(&format!("terrain/{}-{}", terrain.name.key(), variant + 1), pixels as f32)?;
    let onto = Transform::from_scale(pixels as f32 / TILE_SPAN, pixels as f32 / TILE_SPAN);
    let mut stencil = Pixmap::new(pixmap.width(), pixmap.height())?;
    let ragged = |turn: f32| {
        let wave =
            |count: f32, shift: f32| (std::f32::consts::TAU * (turn * count + shift * (variant + 1) as f32)).sin();
        0.62 + 0.2 * wave(5.0, 0.31) + 0.12 * wave(11.0, 0.17) + 0.06 * wave(23.0, 0.43)
    };
    // A fringe fades out in rings. The innermost overlaps its neighbours a hair, to hide the seams.
    let rings: &[(f32, u8)] =
        if terrain.fringe { &[(0.24, 70), (0.17, 110), (0.1, 170), (0.0, 255)] } else { &[(0.0, 255)] };
    for &(reach, alpha) in rings {
        let mut paint = Paint::default();
        paint.set_color_rgba8(255, 255, 255, alpha);
        stencil.fill_path(&outline(grid, |turn| 0.025 + reach * ragged(turn))?, &paint, FillRule::Winding, onto, None);
    }
    pixmap.apply_mask(&Mask::from_pixmap(stencil.as_ref(), resvg::tiny_skia::MaskType::Alpha));
    Some(pixmap)
}

pub(crate) fn grid_tile(grid: Grid, pixels: u32) -> Option<Pixmap> {
    let mut pixmap = Pixmap::new(pixels, pixels)?;
    let mut paint = Paint::default();
    paint.set_color_rgba8(20, 16, 10, 62);
    let scale = pixels as f32 / TILE_SPAN;
    pixmap.stroke_path(
        &outline(grid, |_| 0.0)?,
        &paint,
        &Stroke { width: 2.2, ..Stroke::default() },
        Transform::from_scale(scale, scale),
        None,
    );
    Some(pixmap)
}

/// Terrain and props, filling [`bounds`] at so many pixels across.
pub(crate) fn map_picture(map: &Map, width: f32) -> Option<Pixmap> {
    let [[left, top], [right, bottom]] = bounds(map);
    let scale = width / (right - left);
    let mut pixmap = blank(width, (bottom - top) * scale)?;
    let pixels = (TILE_SPAN * scale).ceil().max(2.0);
    let paint = PixmapPaint { quality: FilterQuality::Bilinear, ..PixmapPaint::default() };
    let mut stamp = |art: &Option<Pixmap>, cell: Cell, anchor: [f32; 2]| {
        let [x, y] = centre(map.grid, cell);
        let fit = TILE_SPAN * scale / pixels;
        let onto = Transform::from_translate((x - anchor[0] - left) * scale, (y - anchor[1] - top) * scale)
            .pre_scale(fit, fit);
        art.iter().for_each(|art| pixmap.draw_pixmap(0, 0, art.as_ref(), &paint, onto, None));
    };
    let mut tiles: Vec<_> = map.tiles().collect();
    let mut drawn = HashMap::new();
    tiles.sort_by_key(|(_, tile)| tile.terrain.layer);
    for &(cell, ground) in &tiles {
        let art = drawn
            .entry((ground.terrain.name, variant(cell)))
            .or_insert_with(|| tile(map.grid, &ground.terrain, variant(cell), pixels as u32));
        stamp(art, cell, [TILE_SPAN / 2.0; 2]);
    }
    tiles.sort_by_key(|(cell, _)| map.grid.centre(*cell).y);
    for (cell, prop) in tiles.iter().filter_map(|(cell, tile)| Some((*cell, tile.prop?))) {
        stamp(
            drawn
                .entry((prop.name, VARIANTS))
                .or_insert_with(|| picture(&format!("props/{}", prop.name.key()), pixels)),
            cell,
            PROP_FOOT,
        );
    }
    Some(pixmap)
}
