//! Undo and redo. Whatever has changed in the draft when a gesture ends becomes one step.

use std::sync::Arc;

use crate::{
    draft::{Draft, Setup},
    grid::Cell,
    map::{Label, Light, Map, Tile, Wall},
};

/// All of a draft that is small enough to copy for each step. Walls are shared while they stay the same.
#[derive(Clone)]
struct Rest {
    walls: Arc<[Wall]>,
    lights: Vec<Light>,
    labels: Vec<Label>,
    setup: Setup,
}

impl Rest {
    fn of(draft: &Draft, earlier: Option<&Self>) -> Self {
        let (map, same) = (&draft.map, earlier.filter(|earlier| *earlier.walls == *draft.map.wall_list()));
        let walls = same.map_or_else(|| map.wall_list().into(), |earlier| Arc::clone(&earlier.walls));
        Self { walls, lights: map.lights.clone(), labels: map.labels.clone(), setup: draft.setup.clone() }
    }

    fn matches(&self, draft: &Draft) -> bool {
        *self.walls == *draft.map.wall_list()
            && (&self.lights, &self.labels, &self.setup) == (&draft.map.lights, &draft.map.labels, &draft.setup)
    }
}

/// How things were on the other side of a step.
struct Step {
    /// In the order changed.
    tiles: Vec<(Cell, Tile)>,
    whole: Option<Box<Map>>,
    rest: Rest,
    state: u64,
}

pub struct History {
    done: Vec<Step>,
    undone: Vec<Step>,
    settled: Rest,
    tiles: Vec<(Cell, Tile)>,
    /// Names the present state. Undo brings back an earlier name with its state.
    pub state: u64,
    states: u64,
    /// For the board: counts changes to tiles, and changes of the whole map.
    pub revision: u64,
    pub identity: u64,
}

impl History {
    pub fn new(draft: &Draft) -> Self {
        let (settled, identity) = (Rest::of(draft, None), super::super::board::fresh_identity());
        Self {
            done: Vec::new(),
            undone: Vec::new(),
            settled,
            tiles: Vec::new(),
            state: 0,
            states: 0,
            revision: 0,
            identity,
        }
    }

    pub fn paint(&mut self, map: &mut Map, cells: impl IntoIterator<Item = Cell>, change: impl Fn(Cell, Tile) -> Tile) {
        let changes = cells.into_iter().filter_map(|cell| map.tile(cell).map(|&old| (cell, old, change(cell, old))));
        let changes: Vec<_> = changes.filter(|(_, old, new)| old != new).collect();
        self.revision += u64::from(!changes.is_empty());
        self.tiles.extend(changes.iter().map(|&(cell, old, _)| (cell, old)));
        map.set_tiles(changes.into_iter().map(|(cell, _, new)| (cell, new)));
    }

    /// Another map or a whole other draft, as one step.
    pub fn replace(&mut self, draft: &mut Draft, map: Map, setup: Setup) {
        self.settle(draft);
        let old = std::mem::replace(&mut draft.map, map);
        (draft.setup, self.identity) = (setup, super::super::board::fresh_identity());
        self.push(draft, Some(Box::new(old)));
    }

    pub fn settle(&mut self, draft: &Draft) {
        if !self.tiles.is_empty() || !self.settled.matches(draft) {
            self.push(draft, None);
        }
    }

    fn push(&mut self, draft: &Draft, whole: Option<Box<Map>>) {
        let now = Rest::of(draft, Some(&self.settled));
        self.states += 1;
        let (rest, state) =
            (std::mem::replace(&mut self.settled, now), std::mem::replace(&mut self.state, self.states));
        self.done.push(Step { tiles: std::mem::take(&mut self.tiles), whole, rest, state });
        self.undone.clear();
    }

    pub fn can_undo(&self) -> bool {
        !self.done.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        !self.undone.is_empty()
    }

    pub fn undo(&mut self, draft: &mut Draft) {
        self.settle(draft);
        let back = self.done.pop().map(|step| self.cross(draft, step));
        self.undone.extend(back);
    }

    pub fn redo(&mut self, draft: &mut Draft) {
        self.settle(draft);
        let back = self.undone.pop().map(|step| self.cross(draft, step));
        self.done.extend(back);
    }

    /// Gives the step that leads back again.
    fn cross(&mut self, draft: &mut Draft, step: Step) -> Step {
        let map = &mut draft.map;
        let whole = step.whole.map(|whole| {
            self.identity = super::super::board::fresh_identity();
            Box::new(std::mem::replace(map, *whole))
        });
        let tiles = step.tiles.iter().filter_map(|&(cell, _)| Some((cell, *map.tile(cell)?))).collect();
        map.set_tiles(step.tiles.into_iter().rev());
        if *step.rest.walls != *map.wall_list() {
            map.set_walls(step.rest.walls.to_vec());
        }
        (map.lights, map.labels, draft.setup) =
            (step.rest.lights.clone(), step.rest.labels.clone(), step.rest.setup.clone());
        self.revision += 1;
        Step {
            tiles,
            whole,
            rest: std::mem::replace(&mut self.settled, step.rest),
            state: std::mem::replace(&mut self.state, step.state),
        }
    }
}
