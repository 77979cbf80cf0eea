//! Cutting, copying and pasting a patch of the map with all that is on it.

use std::collections::HashSet;

use super::{Editor, shapes};
use crate::{
    art,
    battle::MOST_FIGURES,
    draft::Placed,
    grid::{Cell, Grid, Point, Segment},
    map::{Label, Light, MOST_MARKS, Map, Tile, Wall},
};

#[derive(Clone)]
pub struct Clip {
    pub grid: Grid,
    /// The cell that follows the pointer.
    pub anchor: Cell,
    tiles: Vec<(Cell, Tile)>,
    walls: Vec<Wall>,
    lights: Vec<Light>,
    labels: Vec<Label>,
    figures: Vec<Placed>,
}

struct Patch(Grid, HashSet<Cell>);

impl Patch {
    fn holds(&self, point: Point) -> bool {
        self.1.contains(&art::cell_at(self.0, art::place(self.0, point)))
    }

    /// A wall on its border counts.
    fn holds_wall(&self, wall: &Wall) -> bool {
        let (from, to) = (shapes::spot(self.0, wall.line.0), shapes::spot(self.0, wall.line.1));
        let aside = (to - from).normalized().rot90() * 8.0;
        [aside, -aside].iter().any(|&aside| self.1.contains(&art::cell_at(self.0, (from.lerp(to, 0.5) + aside).into())))
    }
}

impl Clip {
    fn of(map: &Map, figures: &[Placed], cells: &[Cell], anchor: Cell) -> Self {
        let patch = Patch(map.grid, cells.iter().copied().collect());
        Self {
            grid: map.grid,
            anchor,
            tiles: cells.iter().filter_map(|&cell| Some((cell, *map.tile(cell)?))).collect(),
            walls: map.wall_list().iter().copied().filter(|wall| patch.holds_wall(wall)).collect(),
            lights: map.lights.iter().copied().filter(|light| patch.holds(light.at)).collect(),
            labels: map.labels.iter().filter(|label| patch.holds(label.at)).cloned().collect(),
            figures: figures.iter().filter(|figure| patch.1.contains(&figure.pose.at)).cloned().collect(),
        }
    }

    pub fn figures_alone(self) -> Self {
        Self { tiles: Vec::new(), walls: Vec::new(), lights: Vec::new(), labels: Vec::new(), ..self }
    }

    pub fn cells(&self) -> impl Iterator<Item = Cell> {
        self.tiles.iter().map(|(cell, _)| *cell).chain(self.figures.iter().map(|figure| figure.pose.at))
    }
}

impl Editor {
    pub(super) fn copy(&self, cells: &[Cell], anchor: Cell) -> Clip {
        Clip::of(&self.draft.map, &self.draft.setup.figures, cells, anchor)
    }

    /// Leaves bare ground.
    pub(super) fn clear(&mut self, cells: &[Cell]) {
        let (ground, map) = (self.ground(), &mut self.draft.map);
        let patch = Patch(map.grid, cells.iter().copied().collect());
        self.history.paint(map, cells.iter().copied(), |_, _| ground);
        map.set_walls(map.wall_list().iter().copied().filter(|wall| !patch.holds_wall(wall)).collect());
        map.lights.retain(|light| !patch.holds(light.at));
        map.labels.retain(|label| !patch.holds(label.at));
        self.draft.setup.figures.retain(|figure| !patch.1.contains(&figure.pose.at));
    }

    /// Gives the cells that it landed on. Whatever would be off the map is left out.
    pub(super) fn paste(&mut self, clip: &Clip, at: Cell) -> Vec<Cell> {
        let (offset, map) = (at - clip.anchor, &self.draft.map);
        let tiles: std::collections::HashMap<_, _> =
            clip.tiles.iter().map(|&(cell, tile)| (cell + offset, tile)).collect();
        let cells: Vec<Cell> = tiles.keys().copied().filter(|&cell| map.index(cell).is_some()).collect();
        self.clear(&cells);
        let (map, figures) = (&mut self.draft.map, &mut self.draft.setup.figures);
        let shift = map.grid.centre(offset);
        let moved = |point: Point| point.plus((shift.x, shift.y));
        self.history.paint(map, cells.iter().copied(), |cell, old| tiles.get(&cell).copied().unwrap_or(old));
        let walls = shapes::with_walls(
            map,
            clip.walls.iter().map(|wall| Wall { line: Segment(moved(wall.line.0), moved(wall.line.1)), ..*wall }),
        );
        let lights = clip
            .lights
            .iter()
            .map(|light| Light { at: moved(light.at), ..*light })
            .filter(|light| map.is_near(light.at));
        map.lights = map.lights.iter().copied().chain(lights).take(MOST_MARKS).collect();
        let labels = clip
            .labels
            .iter()
            .map(|label| Label { at: moved(label.at), ..label.clone() })
            .filter(|label| map.is_near(label.at));
        map.labels = map.labels.iter().cloned().chain(labels).take(MOST_MARKS).collect();
        for mut figure in clip.figures.iter().cloned() {
            figure.pose.at = figure.pose.at + offset;
            if map.index(figure.pose.at).is_some()
                && figures.len() < MOST_FIGURES
                && figure.side.index() < self.draft.setup.sides.len()
            {
                figures.push(figure);
            }
        }
        self.set_walls(walls);
        cells
    }
}
