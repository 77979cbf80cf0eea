//! What gives the flat tiles depth: ledges, walls, doors and props.

use bevy_egui::egui::{Color32, Rect, Shape, Stroke, Vec2, vec2};

use super::{super::theme, Board};
use crate::{
    art,
    battle::{Template, Thing},
    grid::Cell,
    map::{Footing, Prop, Wall, WallId, WallKind},
};

const STONE: Color32 = Color32::from_rgb(196, 188, 170);
const TIMBER: Color32 = Color32::from_rgb(208, 132, 56);

impl Board<'_> {
    /// How high a cell looks.
    fn level(&self, cell: Cell) -> Option<i32> {
        let tile = self.map.tile(cell)?;
        let built = match tile.terrain.footing {
            _ if tile.terrain.clear => 0,
            Footing::Solid => 2,
            Footing::Pit => -2,
            _ => 0,
        };
        Some(i32::from(tile.height) + built)
    }

    /// A dark face under every edge that drops toward the viewer, and a line along the rest.
    pub fn ledges(&self) {
        let grid = self.map.grid;
        for (cell, tile) in self.visible_tiles() {
            if tile.height != 0 {
                self.fill(
                    cell,
                    1.0,
                    if tile.height > 0 { Color32::from_white_alpha(26) } else { Color32::from_black_alpha(50) },
                    Stroke::NONE,
                );
            }
            let drops = grid.facings().filter_map(|facing| {
                Some((grid.edge(cell, facing)?, self.level(cell)? - self.level(grid.step(cell, facing))?))
            });
            for (edge, drop) in drops.filter(|(_, drop)| *drop > 0) {
                let (from, to) = (self.point(edge.0), self.point(edge.1));
                if to.x < from.x {
                    let down = vec2(0.0, self.scaled(11.0) * drop.min(2) as f32);
                    let shade =
                        if from.y < to.y { Color32::from_rgb(48, 41, 40) } else { Color32::from_rgb(72, 62, 56) };
                    self.painter.add(Shape::convex_polygon(
                        vec![to, from, from + down, to + down],
                        shade,
                        Stroke::new(1.0, theme::INK),
                    ));
                }
                self.painter.line_segment([from, to], Stroke::new(self.scaled(3.5), theme::INK));
            }
        }
    }

    pub fn walls(&self, open: &[WallId]) {
        self.some_walls(open, |_, _| true);
    }

    pub fn some_walls(&self, open: &[WallId], is_wanted: impl Fn(WallId, &Wall) -> bool) {
        // A picture has walls of its own, which these must not hide.
        let weight = if self.map.picture.is_some() { 0.45 } else { 1.0 };
        let beam = |from, to, width: f32, colour| {
            let width = width * weight;
            self.painter.line_segment([from, to], Stroke::new(self.scaled(width + 6.0), theme::INK));
            self.painter.line_segment([from, to], Stroke::new(self.scaled(width), colour));
        };
        for (id, wall) in self.map.walls().filter(|(id, wall)| is_wanted(*id, wall)) {
            let (from, to) = (self.point(wall.line.0), self.point(wall.line.1));
            if !self.painter.clip_rect().intersects(Rect::from_two_pos(from, to).expand(self.scaled(120.0))) {
                continue;
            }
            if self.lens.is_far() {
                self.painter
                    .line_segment([from, to], Stroke::new(1.0, if wall.kind.is_door() { TIMBER } else { STONE }));
                continue;
            }
            match wall.kind {
                WallKind::Wall => beam(from, to, 12.0, STONE),
                WallKind::Doorway => {}
                _ if open.contains(&id) => beam(from, from + (to - from).rot90() * 0.8, 14.0, TIMBER),
                kind => {
                    beam(from, to, 22.0, TIMBER);
                    self.painter.circle(
                        from.lerp(to, 0.5),
                        self.scaled(6.0),
                        if kind == WallKind::Door { theme::GOLD } else { theme::INK },
                        Stroke::new(1.0, theme::INK),
                    );
                }
            }
            for post in [from, to].into_iter().filter(|_| wall.kind != WallKind::Wall || self.map.picture.is_none()) {
                self.painter.circle(post, self.scaled(9.0), STONE, Stroke::new(self.scaled(3.0), theme::INK));
            }
        }
    }

    fn stand(&mut self, art: &str, cell: Cell, opacity: f32) {
        let corner = self.centre(cell) - Vec2::from(art::PROP_FOOT) * self.lens.zoom;
        let rect = Rect::from_min_size(corner, Vec2::from(art::FIGURE_CANVAS) * self.lens.zoom);
        self.textures.paint(&self.painter, "props", art, rect, Color32::WHITE.gamma_multiply(opacity));
    }

    pub fn prop(&mut self, cell: Cell, prop: Prop, opacity: f32) {
        self.stand(prop.name.key(), cell, opacity);
    }

    /// Covers ground that has been broken down: a wall leaves its floor, and a bridge a hole.
    pub fn ruin(&self, cell: Cell, tile: &crate::map::Tile) {
        match tile.terrain.footing {
            _ if tile.prop.is_some() => {}
            Footing::Solid | Footing::Low => self.fill(cell, 1.0, Color32::from_rgb(122, 112, 98), Stroke::NONE),
            _ => self.fill(cell, 1.0, theme::INK, Stroke::NONE),
        }
    }

    pub fn thing(&mut self, thing: &Thing) {
        if thing.is_item {
            let rect = Rect::from_center_size(
                self.centre(thing.at) + vec2(-30.0, 24.0) * self.lens.zoom,
                Vec2::splat(self.scaled(64.0)),
            );
            let texture = self.textures.item(self.painter.ctx(), thing.art, rect.width());
            self.turned_image(texture, rect, 0.9, false, Color32::WHITE);
        } else {
            self.stand(thing.art.key(), thing.at, 1.0);
        }
    }

    /// Ground that a side must reach or hold.
    pub fn goal(&mut self, cells: &[Cell], colour: Color32) {
        cells.iter().for_each(|&cell| self.fill(cell, 1.0, colour.gamma_multiply(0.22), Stroke::NONE));
        self.outline(cells, Stroke::new(3.0, colour));
        for &cell in cells.first().into_iter().chain(cells.last()) {
            self.stand("banner", cell, 1.0);
        }
    }

    pub fn template(&self, template: Template) {
        const COLOUR: Color32 = Color32::from_rgb(255, 150, 50);
        let cells = template.cells(self.map.grid);
        cells.iter().for_each(|&cell| self.fill(cell, 1.0, COLOUR.gamma_multiply(0.3), Stroke::NONE));
        self.outline(&cells, Stroke::new(3.0, COLOUR));
        let text = format!("{:?} {}", template.area, template.length(self.map.grid));
        theme::chip(&self.painter, self.centre(template.to), &text, 16.0, COLOUR, theme::INK);
    }
}
