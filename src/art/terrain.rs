//! Tiles cut from terrain drawings, and a small picture of a whole map.

use resvg::tiny_skia::{FillRule, Mask, Paint, Path, PathBuilder, Pixmap, Stroke, Transform};

use super::{LONGEST_SIDE, bounds, picture, place, print::ground};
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

/// The ground, filling [`bounds`] at so many pixels across. A picture that cannot be read is left out.
pub(crate) fn map_picture(map: &Map, width: f32) -> Option<Pixmap> {
    let window @ [[left, top], [right, bottom]] = bounds(map);
    let scale = (width / (right - left)).min(LONGEST_SIDE / (right - left).max(bottom - top));
    let size = [right - left, bottom - top].map(|side| (side * scale).round().max(1.0) as u32).into();
    let without_picture = |_| {
        let mut bare = map.clone();
        bare.picture = None;
        ground(&bare, window, size)
    };
    ground(map, window, size).or_else(without_picture).ok()
}
