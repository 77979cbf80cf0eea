//! How far it is to walk to a cell, round everything that never moves.

use std::{
    borrow::Cow,
    collections::VecDeque,
    sync::{
        OnceLock,
        atomic::{AtomicUsize, Ordering},
    },
};

use super::{Footing, Map, WallKind};
use crate::grid::Cell;

/// Past this many cached cells, distances are worked out each time.
const CACHED_CELLS: usize = 16 << 20;
/// Added to the straight distance where there is no way, so that nearer still counts as better.
const NO_WAY: i32 = 1000;
const UNSEEN: u16 = u16::MAX;

#[derive(Debug)]
pub(super) struct Cache {
    /// Two to a cell: for small figures and for large ones.
    fields: Vec<OnceLock<Vec<u16>>>,
    used: AtomicUsize,
}

impl Cache {
    pub fn new(cells: usize) -> Self {
        Self { fields: (0..cells * 2).map(|_| OnceLock::new()).collect(), used: AtomicUsize::new(0) }
    }
}

pub(crate) struct Distances<'a> {
    map: &'a Map,
    goal: Cell,
    steps: Cow<'a, [u16]>,
}

impl Distances<'_> {
    pub fn from(&self, cell: Cell) -> i32 {
        match self.map.index(cell).and_then(|index| self.steps.get(index)) {
            Some(&steps) if steps != UNSEEN => steps.into(),
            _ => NO_WAY + self.map.grid.distance(cell, self.goal),
        }
    }
}

impl Map {
    /// Unlocked doors count as open, and a pit one cell wide as a jump. A `wide` figure needs room.
    pub fn distances_to(&self, goal: Cell, wide: bool) -> Distances<'_> {
        let cache = &self.distances;
        let slot = self.index(goal).map(|index| &cache.fields[index * 2 + usize::from(wide)]);
        let steps = match slot {
            Some(slot)
                if slot.get().is_some() || cache.used.fetch_add(self.len(), Ordering::Relaxed) < CACHED_CELLS =>
            {
                Cow::Borrowed(slot.get_or_init(|| self.flood(goal, wide)).as_slice())
            }
            _ => Cow::Owned(self.flood(goal, wide)),
        };
        Distances { map: self, goal, steps }
    }

    fn flood(&self, goal: Cell, wide: bool) -> Vec<u16> {
        let mut steps = vec![UNSEEN; self.len()];
        let mut queue = VecDeque::from([(goal, 0)]);
        while let Some((cell, distance)) = queue.pop_front() {
            match self.index(cell) {
                Some(index) if distance < steps[index] => steps[index] = distance,
                _ => continue,
            }
            for next in self.grid.neighbours(cell).filter(|&next| self.is_joined(cell, next)) {
                let beyond = next + (next - cell);
                if self.is_walkable(next) && (!wide || cell == goal || self.has_room(cell, next)) {
                    queue.push_back((next, distance + 1));
                } else if !wide && self.footing(next) == Some(Footing::Pit) && self.is_walkable(beyond) {
                    // Dear, so that a bridge nearby is the better way.
                    queue.push_back((beyond, distance.saturating_add(8)));
                }
            }
        }
        steps
    }

    fn is_joined(&self, from: Cell, to: Cell) -> bool {
        let stops = |id| self.wall(id).is_some_and(|wall| matches!(wall.kind, WallKind::Wall | WallKind::LockedDoor));
        !self.is_ledge(from, to) && !self.crossings(from).iter().any(|&(next, id)| next == to && stops(id))
    }

    fn has_room(&self, from: Cell, to: Cell) -> bool {
        self.grid.neighbours(from).any(|third| {
            self.grid.distance(third, to) == 1
                && self.is_walkable(third)
                && self.is_joined(from, third)
                && self.is_joined(to, third)
        })
    }
}
