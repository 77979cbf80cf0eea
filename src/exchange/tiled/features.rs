//! The terrain, walls, lights and labels that a Tiled map means.

use super::{
    Pixels,
    cells::Laid,
    document::{Contents, Document, Style},
    layout::Frame,
    meaning::{Meaning, Role},
    notes::Notes,
    object::{Object, Shape},
};
use crate::{
    grid::{Cell, Point, Segment},
    map::{Label, Light, MOST_MARKS, MOST_WALLS, Map, Scenery, Terrain, Tile, Wall, WallKind},
};

const TORCHLIGHT: [u8; 3] = [0xff, 0xcc, 0x80];
const TORCH_RANGE: f32 = 4.0;
const LONGEST_LABEL: usize = 4000;
/// Of shapes' sides followed and cells filled: a few seconds' work.
const MOST_STEPS: usize = 50_000_000;

struct Builder<'a> {
    frame: Frame,
    notes: &'a mut Notes,
    map: Map,
    tiles: Vec<Tile>,
    solid: Terrain,
    walls: Vec<Wall>,
    steps: usize,
}

pub fn map(document: &Document, scenery: &Scenery, notes: &mut Notes) -> Result<Map, String> {
    let (frame, open, solid) = (document.frame, scenery.tile("Open Ground")?, scenery.tile("Solid Obstacle")?);
    let map = Map::filled(frame.layout.grid, frame.size[0], frame.size[1], open);
    // Any cell of ours that Tiled does not have stays solid.
    let tiles = vec![solid; map.len()];
    let mut builder = Builder { frame, notes, map, tiles, solid: solid.terrain, walls: Vec::new(), steps: 0 };
    for at in frame.cells() {
        match frame.cell(frame.layout.centre(at)).and_then(|cell| builder.map.index(cell)) {
            Some(index) => builder.tiles[index] = open,
            None => builder.notes.leave_out(
                "alternate hexes along one edge, since this map staggers the other way from ours; they are still in \
                 the picture, and as many solid ones stand at the far edge",
            ),
        }
    }
    let mut marks = Vec::new();
    for layer in &document.layers {
        match &layer.contents {
            Contents::Tiles(laid) => builder.lay(document, &layer.style, laid),
            Contents::Objects(objects) => {
                objects.iter().filter(|it| it.meaning.is_ground()).try_for_each(|object| builder.fill(object))?;
                marks.extend(objects);
            }
            Contents::Image(_) => {}
        }
    }
    // Our own walls are dealt into layers by kind, and this restores their order.
    marks.sort_by_key(|object| object.id);
    marks.into_iter().try_for_each(|object| builder.mark(object))?;
    let mut map = Map::new(frame.layout.grid, (0, 0), frame.size[0], builder.tiles, builder.walls);
    (map.lights, map.labels) = (builder.map.lights, builder.map.labels);
    Ok(map)
}

impl Builder<'_> {
    fn spend(&mut self, steps: usize) -> Result<(), String> {
        self.steps = self.steps.saturating_add(steps);
        if self.steps > MOST_STEPS { Err("its shapes are too many and too large to import".into()) } else { Ok(()) }
    }

    fn set(&mut self, cell: Option<Cell>, meaning: &Meaning) {
        let Some(index) = cell.and_then(|cell| self.map.index(cell)) else { return };
        let tile = &mut self.tiles[index];
        tile.terrain = meaning.terrain.unwrap_or(tile.terrain);
        tile.prop = meaning.prop.or(tile.prop);
        tile.height = meaning.height.unwrap_or(tile.height);
    }

    fn lay(&mut self, document: &Document, style: &Style, laid: &[Laid]) {
        for &Laid { at, gid } in laid {
            let mut meaning = document.tilesets.tile(gid).map_or(style.meaning, |it| it.meaning().or(&style.meaning));
            match meaning.role {
                Some(Role::Wall(WallKind::Wall)) => meaning.terrain = meaning.terrain.or(Some(self.solid)),
                Some(_) => {
                    self.notes.leave_out("doors, lights and labels that are tiles and not objects, but for their art")
                }
                None => {}
            }
            if meaning.is_ground() {
                self.set(self.frame.cell(style.shift(self.frame.layout.centre(at))), &meaning);
            }
        }
    }

    /// The cells whose centres a shape holds, or else the one at its middle.
    fn fill(&mut self, object: &Object) -> Result<(), String> {
        let (frame, grid) = (self.frame, self.map.grid);
        let outline: Vec<_> = object.outline().into_iter().map(|pixels| frame.in_cells(pixels)).collect();
        let [columns, rows] = [0, 1].map(|axis| {
            let values = || outline.iter().map(|point| point[axis]);
            let (low, high) = (values().fold(f64::MAX, f64::min), values().fold(f64::MIN, f64::max));
            ((low - 1.0) as i32).max(0)..((high + 1.0) as i32).clamp(0, frame.size[axis])
        });
        self.spend((columns.len() * rows.len() + 1).saturating_mul(outline.len()))?;
        let mut is_empty = true;
        for cell in rows.flat_map(|row| columns.clone().map(move |column| grid.cell(column, row))) {
            if holds(&outline, grid.centre(cell).in_cells()) {
                self.set(Some(cell), &object.meaning);
                is_empty = false;
            }
        }
        if is_empty {
            self.set(frame.cell(object.centre()), &object.meaning);
        }
        Ok(())
    }

    fn mark(&mut self, object: &Object) -> Result<(), String> {
        let meaning = &object.meaning;
        match (&object.shape, meaning.role, self.frame.point(object.centre())) {
            (Shape::Text(text), _, Some(at)) => self.label(object, at, text)?,
            (_, Some(Role::Label), Some(at)) => self.label(object, at, &object.name)?,
            (_, Some(Role::Light), Some(at)) => {
                let radius = object.size[0] / 2.0 / self.frame.layout.step()[0];
                let drawn = (matches!(object.shape, Shape::Ellipse) && radius > 0.0).then(|| radius.min(500.0) as f32);
                self.map.lights.push(Light {
                    at,
                    range: meaning.range.or(drawn).unwrap_or(TORCH_RANGE),
                    colour: meaning.colour.unwrap_or(TORCHLIGHT),
                    is_painted: meaning.is_painted == Some(true),
                });
            }
            (Shape::Text(_), ..) | (_, Some(Role::Label | Role::Light), None) => {
                self.notes.leave_out("lights and labels far off the map");
            }
            (_, Some(Role::Wall(kind)), _) => self.wall(object, kind)?,
            (Shape::Tile(_), None, _) => {}
            _ if meaning.is_ground() => {}
            _ => self.notes.leave_out("shapes that are not marked as walls, doors, terrain, lights or labels"),
        }
        let counts = [
            (self.walls.len(), MOST_WALLS, "walls"),
            (self.map.lights.len(), MOST_MARKS, "lights"),
            (self.map.labels.len(), MOST_MARKS, "labels"),
        ];
        let excess = counts.into_iter().find(|(count, most, _)| count > most);
        excess.map_or(Ok(()), |(_, most, what)| Err(format!("a map has at most {most} {what}")))
    }

    fn label(&mut self, object: &Object, at: Point, text: &str) -> Result<(), String> {
        if text.chars().nth(LONGEST_LABEL).is_some() {
            return Err(format!("a label has at most {LONGEST_LABEL} characters"));
        }
        let is_secret = object.meaning.is_secret.unwrap_or(object.is_hidden);
        self.map.labels.push(Label { at, text: text.into(), is_secret });
        Ok(())
    }

    fn wall(&mut self, object: &Object, kind: WallKind) -> Result<(), String> {
        let kind = match object.meaning.is_locked {
            Some(true) if kind.is_door() => WallKind::LockedDoor,
            _ => kind,
        };
        let is_open = kind == WallKind::Door && object.meaning.is_open == Some(true);
        let points = if kind == WallKind::Wall { object.outline() } else { object.midline() };
        self.spend(10 * points.len())?;
        if points.len() < 2 {
            self.notes.leave_out("walls and doors that are only a point");
        }
        for pair in points.windows(2).filter(|pair| pair[0] != pair[1] || points.len() == 2) {
            match clip(self.frame, pair[0], pair[1]) {
                Some(line) => self.walls.push(Wall { kind, line, is_open }),
                None => self.notes.leave_out("walls and doors off the map"),
            }
        }
        Ok(())
    }
}

/// By the even-odd rule. An open line holds nothing.
fn holds(outline: &[[f64; 2]], (x, y): (f64, f64)) -> bool {
    let crosses = |side: &&[[f64; 2]]| {
        let ([x0, y0], [x1, y1]) = (side[0], side[1]);
        (y0 > y) != (y1 > y) && x < x0 + (y - y0) / (y1 - y0) * (x1 - x0)
    };
    outline.first() == outline.last() && outline.windows(2).filter(crosses).count() % 2 == 1
}

/// The part of a line that is within a cell of the map.
fn clip(frame: Frame, from: Pixels, to: Pixels) -> Option<Segment> {
    let per_cell = f64::from(Point::PER_CELL);
    let [from, to] = [from, to].map(|end| frame.in_cells(end).map(|cells| (cells * per_cell).round()));
    let (mut enter, mut leave) = (0.0_f64, 1.0_f64);
    for axis in [0, 1] {
        let (edges, span) = ([-per_cell, f64::from(frame.size[axis]) * per_cell], to[axis] - from[axis]);
        if span != 0.0 {
            let [a, b] = edges.map(|edge| (edge - from[axis]) / span);
            (enter, leave) = (enter.max(a.min(b)), leave.min(a.max(b)));
        } else if !(edges[0]..=edges[1]).contains(&from[axis]) {
            return None;
        }
    }
    let at = |share: f64| {
        let [x, y] = [0, 1].map(|axis| (from[axis] + (to[axis] - from[axis]) * share).round() as i32);
        Point { x, y }
    };
    (enter < leave).then(|| Segment(at(enter), at(leave)))
}
