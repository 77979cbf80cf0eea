//! Shade over the ground: fog, which is solid where the party has never looked, and gloom.

use bevy_egui::egui::{Color32, Mesh, Rect, Vec2};

use super::{super::theme, Board};
use crate::{
    art,
    battle::{Audience, Chart, Gloom},
    grid::Cell,
};

impl Board<'_> {
    /// The game master sees through it. For the players it runs on past the map's edge, which would give away its size.
    pub fn fog(&self, chart: &Chart, audience: Audience) {
        self.shade(|cell| match (self.map.index(cell), audience) {
            (Some(index), _) if chart.in_sight.has(index) => None,
            (Some(index), Audience::Players) if chart.explored.has(index) => Some(Color32::from_black_alpha(125)),
            (Some(index), Audience::Master) if chart.explored.has(index) => Some(Color32::from_black_alpha(105)),
            (_, Audience::Players) => Some(theme::TABLE),
            (index, Audience::Master) => index.map(|_| Color32::from_rgba_unmultiplied(10, 14, 40, 185)),
        });
    }

    pub fn gloom(&self, gloom: &Gloom) {
        let is_lit = |cell| gloom.lights.iter().any(|&light| self.map.grid.distance(light, cell) <= gloom.reach);
        self.shade(|cell| (!is_lit(cell)).then_some(Color32::from_rgba_unmultiplied(10, 12, 34, 205)));
    }

    fn shade(&self, shade: impl Fn(Cell) -> Option<Color32>) {
        let (grid, clip) = (self.map.grid, self.painter.clip_rect());
        let [least, most] = [clip.min, clip.max].map(|corner| grid.column_and_row(self.cell_at(corner)));
        // One mesh with no feathering, so that no seam shows between cells.
        let mut mesh = Mesh::default();
        for row in least.1 - 1..=most.1 + 1 {
            let cells: Vec<_> = (least.0 - 1..=most.0 + 1)
                .map(|column| grid.cell(column, row))
                .map(|cell| (cell, shade(cell)))
                .collect();
            for run in cells.chunk_by(|a, b| self.lens.is_far() && a.1 == b.1) {
                let (Some(&(first, Some(colour))), Some(&(last, _))) = (run.first(), run.last()) else { continue };
                if self.lens.is_far() {
                    let half = Vec2::from(art::spacing(grid)) * self.lens.zoom / 2.0;
                    let y = self.lens.origin.y + (2 * row) as f32 * half.y;
                    let span = Rect::from_x_y_ranges(self.centre(first).x..=self.centre(last).x, y..=y);
                    mesh.add_colored_rect(span.expand2(half), colour);
                    continue;
                }
                let start = mesh.vertices.len() as u32;
                grid.corners(first).for_each(|corner| mesh.colored_vertex(self.point(corner), colour));
                (start + 2..mesh.vertices.len() as u32).for_each(|corner| mesh.add_triangle(start, corner - 1, corner));
            }
        }
        self.painter.add(mesh);
    }
}
