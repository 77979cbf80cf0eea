//! Pan and zoom.

use bevy_egui::egui::{Pos2, Rect, Vec2};

use crate::{art, map::Map};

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
        let bounds = Self::bounds(map);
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
