//! The board. Terrain is a tilemap; all that stands or is marked on it is painted over that.

mod backdrop;
mod distant;
mod dressing;
mod fog;
mod ground;
mod lens;
mod relief;
mod rings;
mod standees;
mod tiles;

use bevy_egui::egui::{Color32, Painter, Pos2, Rect, Shape, Stroke, Vec2, vec2};

pub use lens::Lens;
pub use standees::{Posture, health_bar, likeness, numbered_likeness};
pub use tiles::{MASTER_LAYER, Outlook, fresh_identity, plugin};

use super::textures::Textures;
use crate::{
    art,
    grid::{Cell, Point},
    map::{Map, Tile},
};

/// Paints in the map's own terms.
pub struct Board<'a> {
    pub painter: Painter,
    pub lens: Lens,
    pub map: &'a Map,
    pub has_facing: bool,
    pub textures: &'a mut Textures,
}

impl<'a> Board<'a> {
    /// So that a frame's work depends on the window's size and not on the map's. From far off there are none.
    pub fn visible_tiles(&self) -> impl Iterator<Item = (Cell, &'a Tile)> + use<'a> {
        let (map, [columns, rows]) = (self.map, self.lens.window(self.map, self.painter.clip_rect()));
        let rows = if self.lens.is_far() { 0..0 } else { rows };
        let cells = rows.flat_map(move |row| columns.clone().map(move |column| map.grid.cell(column, row)));
        cells.filter_map(move |cell| Some((cell, map.tile(cell)?)))
    }

    /// A length in the art's units, on screen.
    pub fn scaled(&self, length: f32) -> f32 {
        length * self.lens.zoom
    }

    pub fn point(&self, point: Point) -> Pos2 {
        self.lens.to_screen(art::place(self.map.grid, point).into())
    }

    pub fn centre(&self, cell: Cell) -> Pos2 {
        self.point(self.map.grid.centre(cell))
    }

    pub fn cell_at(&self, at: Pos2) -> Cell {
        art::cell_at(self.map.grid, self.lens.to_plane(at).into())
    }

    pub fn is_visible(&self, cell: Cell) -> bool {
        self.painter
            .clip_rect()
            .intersects(Rect::from_center_size(self.centre(cell), Vec2::splat(self.scaled(3.0 * art::CELL_WIDTH))))
    }

    /// A cell's shape, at a fraction of its size.
    pub fn fill(&self, cell: Cell, fraction: f32, fill: Color32, stroke: Stroke) {
        if self.is_visible(cell) {
            let centre = self.centre(cell);
            let corners = self.map.grid.corners(cell).map(|corner| centre.lerp(self.point(corner), fraction)).collect();
            self.painter.add(Shape::convex_polygon(corners, fill, stroke));
        }
    }

    /// A line round the outside of some cells.
    pub fn outline(&self, cells: &[Cell], stroke: Stroke) {
        let grid = self.map.grid;
        let inside: std::collections::HashSet<_> = cells.iter().collect();
        for &cell in cells.iter().filter(|&&cell| self.is_visible(cell)) {
            for edge in grid
                .facings()
                .filter(|&facing| !inside.contains(&grid.step(cell, facing)))
                .filter_map(|facing| grid.edge(cell, facing))
            {
                self.painter.line_segment([self.point(edge.0), self.point(edge.1)], stroke);
            }
        }
    }

    /// A line through some points, with a head on its end.
    pub fn arrow(&self, points: &[Pos2], width: f32, colour: Color32) {
        let [.., before, tip] = *points else { return };
        let (heading, size) = ((tip - before).normalized(), width * 4.0);
        let shaft = [&points[..points.len() - 1], &[tip - heading * size * 0.8]].concat();
        self.painter.add(Shape::line(shaft.clone(), Stroke::new(width + 3.0, super::theme::INK)));
        self.painter.add(Shape::line(shaft, Stroke::new(width, colour)));
        self.arrowhead(tip, heading, size, colour);
    }

    pub fn ruler(&self, from: Cell, to: Cell) {
        use super::theme;
        let (ends, text) = ([self.centre(from), self.centre(to)], format!("{} away", self.map.grid.distance(from, to)));
        self.painter.line_segment(ends, Stroke::new(5.0, theme::INK));
        self.painter.line_segment(ends, Stroke::new(2.5, theme::SKY));
        theme::chip(&self.painter, ends[1] - vec2(0.0, 18.0), &text, 16.0, theme::SKY, theme::INK);
    }

    pub fn arrowhead(&self, tip: Pos2, direction: Vec2, size: f32, fill: Color32) {
        let (back, across) = (tip - direction * size, vec2(-direction.y, direction.x) * size * 0.38);
        self.painter.add(Shape::convex_polygon(
            vec![tip, back + across, back - across],
            fill,
            Stroke::new(1.2, super::theme::INK),
        ));
    }
}
