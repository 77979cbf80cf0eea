//! Pan and zoom.

use bevy_egui::egui::{Event, Key, MouseWheelUnit, PointerButton, Pos2, Rect, Response, Vec2};

use crate::{art, grid::Cell, map::Map};

/// A zoom at which faces and weapons can be made out.
const READABLE: f32 = 0.45;
const ZOOM_STEP: f32 = 1.15;
const ZOOMS: (f32, f32) = (0.006, 2.0);
/// Below this zoom a cell is about 12 points across, and its art cannot be made out.
const FAR_OFF: f32 = 0.11;

#[derive(Clone, Copy, PartialEq)]
pub struct Lens {
    /// Where the map's origin is on screen.
    pub origin: Pos2,
    /// Screen points to a unit of the art.
    pub zoom: f32,
}

impl Lens {
    pub fn bounds(map: &Map) -> Rect {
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

    pub fn showing(bounds: Rect, view: Rect) -> Self {
        let zoom = (view.shrink(6.0).size() / bounds.size()).min_elem().clamp(ZOOMS.0, 0.9);
        Self { origin: view.center() - bounds.center().to_vec2() * zoom, zoom }
    }

    pub fn is_far(self) -> bool {
        self.zoom < FAR_OFF
    }

    pub fn to_screen(self, plane: Pos2) -> Pos2 {
        self.origin + plane.to_vec2() * self.zoom
    }

    pub fn to_plane(self, screen: Pos2) -> Pos2 {
        ((screen - self.origin) / self.zoom).to_pos2()
    }

    /// The zoom and pan that the mouse, trackpad and keys ask for this frame.
    pub fn gesture(response: &Response) -> (f32, Vec2) {
        let (input, is_typing) = (response.ctx.input(Clone::clone), response.ctx.text_edit_focused());
        let (mut factor, mut pan) = (1.0, Vec2::ZERO);
        let is_grabbed = input.key_down(Key::Space) && response.dragged_by(PointerButton::Primary);
        if is_grabbed || response.dragged_by(PointerButton::Secondary) || response.dragged_by(PointerButton::Middle) {
            pan += response.drag_delta();
        }
        for event in input.events.iter().filter(|_| response.hovered()) {
            match *event {
                Event::MouseWheel { modifiers, .. } if modifiers.shift => {}
                // A trackpad scrolls by points, and a wheel by lines.
                Event::MouseWheel { unit: MouseWheelUnit::Point, delta, modifiers, .. } if !modifiers.command => {
                    pan += delta
                }
                Event::MouseWheel { delta, .. } => factor *= ZOOM_STEP.powf(delta.y.clamp(-3.0, 3.0)),
                Event::Zoom(pinch) => factor *= pinch,
                _ => {}
            }
        }
        let pressed = |key| i32::from(!is_typing && input.key_pressed(key));
        (factor * ZOOM_STEP.powi(pressed(Key::Plus).max(pressed(Key::Equals)) - pressed(Key::Minus)), pan)
    }

    /// How far Shift and the wheel turn something: 1 is clockwise.
    pub fn turns(response: &Response) -> i32 {
        let turn = |event: &Event| match event {
            Event::MouseWheel { delta, modifiers, .. } if modifiers.shift => -(delta.x + delta.y).signum() as i32,
            _ => 0,
        };
        if response.hovered() { response.ctx.input(|input| input.events.iter().map(turn).sum()) } else { 0 }
    }

    /// The columns and rows that can show in part of the screen, with a margin for what stands on them.
    pub fn window(self, map: &Map, view: Rect) -> [std::ops::Range<i32>; 2] {
        let [least, most] = [view.min, view.max]
            .map(|corner| map.grid.column_and_row(art::cell_at(map.grid, self.to_plane(corner).into())));
        [(least.0 - 1).max(0)..(most.0 + 2).min(map.columns), (least.1 - 1).max(0)..(most.1 + 3).min(map.rows)]
    }

    /// Zooms about a point and pans, but never loses the map.
    pub fn moved(self, about: Pos2, factor: f32, pan: Vec2, map: &Map, view: Rect) -> Self {
        let zoom = (self.zoom * factor).clamp(ZOOMS.0, ZOOMS.1);
        let moved = Self { origin: about - self.to_plane(about).to_vec2() * zoom + pan, zoom };
        let middle = Self::bounds(map).clamp(moved.to_plane(view.center()));
        Self { origin: view.center() - middle.to_vec2() * zoom, zoom }
    }
}
