//! Pan and zoom.

use bevy_egui::egui::{Pos2, Rect, Vec2};

use crate::{art, grid::Cell, map::Map};

/// A zoom at which faces and weapons can be made out.
const READABLE: f32 = 0.45;
const ZOOMS: (f32, f32) = (0.03, 2.0);

#[derive(Clone, Copy, PartialEq)]
pub struct Lens {
    /// Where the map's origin is on screen.
    pub origin: Pos2,
    /// Screen points to a unit of the art.
    pub zoom: f32,
}

impl Lens {
    fn bounds(map: &Map) -> Rect {
        let [least, most] = art::bounds(map);
        Rect::from_min_max(least.into(), most.into())
    }

    /// Shows the whole map.
    pub fn fitting(map: &Map, view: Rect) -> Self {
        Self::showing(Self::bounds(map), view)
    }

    /// Shows some cells and the ground round them, or the whole map if that is large enough to read.
    pub fn framing(map: &Map, cells: impl Iterator<Item = Cell>, view: Rect) -> Self {
        let (whole, bounds) = (Self::fitting(map, view), Self::bounds(map));
        let wanted = cells.fold(Rect::NOTHING, |rect, cell| {
            rect.union(Rect::from_center_size(art::centre(map.grid, cell).into(), Vec2::splat(2.4 * art::CELL_WIDTH)))
        });
        let near = Self::showing(wanted.intersect(bounds), view);
        if whole.zoom >= READABLE || !wanted.is_positive() {
            return whole;
        }
        let zoom = near.zoom.min(READABLE);
        // No further off centre than the map has room for.
        let slack = (bounds.size() - view.size() / zoom).max(Vec2::ZERO);
        let middle = Rect::from_center_size(bounds.center(), slack).clamp(near.to_plane(view.center()));
        Self { origin: view.center() - middle.to_vec2() * zoom, zoom }
    }

    fn showing(bounds: Rect, view: Rect) -> Self {
        let zoom = (view.shrink(6.0).size() / bounds.size()).min_elem().clamp(ZOOMS.0, 0.9);
        Self { origin: view.center() - bounds.center().to_vec2() * zoom, zoom }
    }

    pub fn to_screen(self, plane: Pos2) -> Pos2 {
        self.origin + plane.to_vec2() * self.zoom
    }

    pub fn to_plane(self, screen: Pos2) -> Pos2 {
        ((screen - self.origin) / self.zoom).to_pos2()
    }

    /// Zooms about a point and pans, but never loses the map.
    pub fn moved(self, about: Pos2, factor: f32, pan: Vec2, map: &Map, view: Rect) -> Self {
        let zoom = (self.zoom * factor).clamp(ZOOMS.0, ZOOMS.1);
        let moved = Self { origin: about - self.to_plane(about).to_vec2() * zoom + pan, zoom };
        let middle = Self::bounds(map).clamp(moved.to_plane(view.center()));
        Self { origin: view.center() - middle.to_vec2() * zoom, zoom }
    }
}
