//! Laying another grid over the same ground.

mod seats;
#[cfg(test)]
mod tests;

use crate::{
    art,
    draft::{Draft, Fields},
    grid::{Cell, Grid, Point, Segment},
    map::{LONGEST_SIDE, Label, Light, Map, Picture, Tile, Wall},
    rules::RULESETS,
};

/// The same ground under another grid, with a cell as wide across the flats as it was.
pub fn regrid(draft: &Draft, grid: Grid) -> Result<Draft, String> {
    let old = &draft.map;
    if grid == old.grid {
        return Ok(draft.clone());
    }
    let mut draft = draft.clone();
    if let Err(cause) = draft.setup.rules().check_grid(grid) {
        let setup = &mut draft.setup;
        let other = RULESETS.iter().position(|rules| rules.check_grid(grid).is_ok());
        setup.ruleset = other.filter(|_| setup.figures.is_empty()).ok_or(cause)?;
        // These mean something only to the ruleset that they were written for.
        setup.options = Fields::default();
        ["content", "hints"].into_iter().for_each(|field| setup.kept.set(field, None));
    }
    let scale = [0, 1].map(|axis| f64::from(art::spacing(old.grid)[axis]) / f64::from(art::spacing(grid)[axis]));
    let count = |cells: i32, scale: f64| ((f64::from(cells) - 0.5) * scale).ceil();
    let size = checked_size([count(old.columns, scale[0]), count(old.rows, scale[1])])?;
    Overlay { grid, size, scale, shift: [0.0; 2], reach: 1.0, beyond: None }.lay_over(&draft)
}

/// Whole columns and rows, if a map may have so many.
pub(super) fn checked_size([columns, rows]: [f64; 2]) -> Result<[i32; 2], String> {
    match [columns, rows].iter().all(|side| (1.0..=LONGEST_SIDE as f64).contains(side)) {
        true => Ok([columns as i32, rows as i32]),
        false => Err(format!(
            "a map has 1 to {LONGEST_SIDE} columns and rows, and this would have {} and {}",
            columns as i64, rows as i64
        )),
    }
}

/// The part of a line that is inside a box, all in columns and rows. None if it has no length.
pub(super) fn clip([from, to]: [[f64; 2]; 2], [least, most]: [[f64; 2]; 2]) -> Option<Segment> {
    let (mut start, mut end) = (0.0_f64, 1.0_f64);
    for axis in 0..2 {
        let run = to[axis] - from[axis];
        if !run.is_finite() || from[axis].max(to[axis]) < least[axis] || from[axis].min(to[axis]) > most[axis] {
            return None;
        }
        if run != 0.0 {
            let [a, b] = [least, most].map(|corner| (corner[axis] - from[axis]) / run);
            (start, end) = (start.max(a.min(b)), end.min(a.max(b)));
        }
    }
    let point = |along: f64| {
        let [x, y] = [0, 1].map(|axis| (from[axis] + (to[axis] - from[axis]) * along).clamp(least[axis], most[axis]));
        Point::from_cells(x, y)
    };
    Some(Segment(point(start)?, point(end)?)).filter(|line| start < end && line.0 != line.1)
}

/// A new grid, and how the old one's columns and rows turn into its own.
pub(super) struct Overlay {
    pub grid: Grid,
    pub size: [i32; 2],
    pub scale: [f64; 2],
    pub shift: [f64; 2],
    /// What a light's range is multiplied by.
    pub reach: f32,
    /// For cells that are off the old map. Without it they take after the nearest.
    pub beyond: Option<Tile>,
}

impl Overlay {
    fn carry(&self, point: Point) -> [f64; 2] {
        let (x, y) = point.in_cells();
        [x * self.scale[0] + self.shift[0], y * self.scale[1] + self.shift[1]]
    }

    fn point(&self, point: Point) -> Option<Point> {
        let [x, y] = self.carry(point);
        Point::from_cells(x, y)
    }

    pub fn lay_over(&self, draft: &Draft) -> Result<Draft, String> {
        let mut new = draft.clone();
        new.map = self.map(&draft.map)?;
        seats::reseat(draft, &mut new, self)?;
        Ok(new)
    }

    fn map(&self, old: &Map) -> Result<Map, String> {
        let [columns, rows] = self.size;
        let cells = (0..columns * rows).map(|index| self.grid.cell(index % columns, index / columns));
        let tiles = cells.map(|cell| self.tile(old, cell)).collect::<Option<_>>().ok_or("this map has no cells")?;
        let walls = old.wall_list().iter().filter_map(|wall| self.wall(old.grid, wall)).collect();
        let mut map = Map::new(self.grid, (0, 0), columns, tiles, walls);
        let light = |light: &Light| {
            let range = (light.range * self.reach).min(LONGEST_SIDE as f32);
            Some(Light { at: self.point(light.at)?, range, ..*light })
        };
        let label = |label: &Label| Some(Label { at: self.point(label.at)?, ..label.clone() });
        map.lights = old.lights.iter().filter_map(light).collect();
        map.labels = old.labels.iter().filter_map(label).collect();
        if let Some(picture) = &old.picture {
            let [from, to] = picture.corners.map(|corner| self.point(corner));
            let (from, to) = from.zip(to).ok_or("the picture would be far off the map")?;
            let to = Point { x: to.x.max(from.x + 1), y: to.y.max(from.y + 1) };
            map.picture = Some(Picture { corners: [from, to], ..picture.clone() });
        }
        Ok(map)
    }

    fn tile(&self, old: &Map, cell: Cell) -> Option<Tile> {
        // Many centres fall right on an old cell's edge, and they must all go the same way.
        const LEAN: [f64; 2] = [0.002, 0.005];
        let centre: [f64; 2] = self.grid.centre(cell).in_cells().into();
        let back = |axis: usize| (centre[axis] - self.shift[axis]) / self.scale[axis] - LEAN[axis];
        let there = art::cell_at(old.grid, [0, 1].map(|axis| back(axis) as f32 * art::spacing(old.grid)[axis]));
        old.tile(there).copied().or(self.beyond).or_else(|| old.tile(nearest_on(old, there)).copied())
    }

    fn wall(&self, old: Grid, wall: &Wall) -> Option<Wall> {
        let near = [[-1.0; 2], self.size.map(f64::from)];
        let line = clip([self.carry(wall.line.0), self.carry(wall.line.1)], near)?;
        if old == self.grid {
            return Some(Wall { line, ..*wall });
        }
        // A wall through a cell's centre seals that cell from both sides, and so would close every narrow passage.
        let aside = |value: i32, cells: i32, staggered: Grid| {
            let pitch = if self.grid == staggered { Point::PER_CELL / 2 } else { Point::PER_CELL };
            value + i32::from(value % pitch == 0 && value < cells * Point::PER_CELL)
        };
        let [from, to] = [line.0, line.1].map(|end| Point {
            x: aside(end.x, self.size[0], Grid::PointedHex),
            y: aside(end.y, self.size[1], Grid::Hex),
        });
        Some(Wall { line: Segment(from, to), ..*wall })
    }
}

fn nearest_on(map: &Map, cell: Cell) -> Cell {
    let (column, row) = map.grid.column_and_row(cell);
    map.grid.cell(column.clamp(0, map.columns - 1), row.clamp(0, map.rows - 1))
}
