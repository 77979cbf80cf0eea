//! How far it is to walk to a cell, round everything that never moves.

use std::{
    borrow::Cow,
    collections::VecDeque,
    sync::{
        OnceLock,
        atomic::{AtomicUsize, Ordering},
    },
};

use super::{Footing, Map, WallId, WallKind};
use crate::grid::{Cell, Pose, Size};

/// Past this many cached cells, distances are worked out each time.
const CACHED_CELLS: usize = 16 << 20;
/// Added to the straight distance where there is no way, so that nearer still counts as better.
const NO_WAY: i32 = 1000;
const UNSEEN: u16 = u16::MAX;

/// How a figure gets about. For all of them, unlocked doors count as open.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Walker {
    /// It jumps a pit one cell wide.
    Leaping,
    /// It turns as it goes, and needs room for that.
    Wide,
    /// It never turns or jumps. Distances are from its anchor.
    Sliding(Size),
}

impl Walker {
    const KINDS: usize = 2 + Size::KINDS;

    fn index(self) -> usize {
        match self {
            Self::Leaping => 0,
            Self::Wide => 1,
            Self::Sliding(size) => 2 + size as usize,
        }
    }
}

#[derive(Debug, Default)]
pub(super) struct Cache {
    /// By cell, and then by kind of walker. A map that is only being drawn never fills it.
    fields: OnceLock<Vec<OnceLock<Vec<u16>>>>,
    used: AtomicUsize,
}

impl Clone for Cache {
    fn clone(&self) -> Self {
        Self::default()
    }
}

pub(crate) struct Distances<'a> {
    map: &'a Map,
    goal: Cell,
    steps: Cow<'a, [u16]>,
}

impl Distances<'_> {
    pub fn reaches(&self, cell: Cell) -> bool {
        self.map.index(cell).is_some_and(|index| self.steps[index] != UNSEEN)
    }

    pub fn from(&self, cell: Cell) -> i32 {
        match self.map.index(cell).and_then(|index| self.steps.get(index)) {
            Some(&steps) if steps != UNSEEN => steps.into(),
            _ => NO_WAY + self.map.grid.distance(cell, self.goal),
        }
    }
}

impl Map {
    pub fn distances_to(&self, goal: Cell, walker: Walker) -> Distances<'_> {
        let cache = &self.distances;
        let fields = cache.fields.get_or_init(|| (0..self.len() * Walker::KINDS).map(|_| OnceLock::new()).collect());
        let slot = self.index(goal).map(|index| &fields[index * Walker::KINDS + walker.index()]);
        let steps = match slot {
            Some(slot)
                if slot.get().is_some() || cache.used.fetch_add(self.len(), Ordering::Relaxed) < CACHED_CELLS =>
            {
                Cow::Borrowed(slot.get_or_init(|| self.flood(goal, walker)).as_slice())
            }
            _ => Cow::Owned(self.flood(goal, walker)),
        };
        Distances { map: self, goal, steps }
    }

    /// As `distances_to`, for a map that is about to change.
    pub fn distances_once(&self, goal: Cell, walker: Walker) -> Distances<'_> {
        Distances { map: self, goal, steps: Cow::Owned(self.flood(goal, walker)) }
    }

    fn flood(&self, goal: Cell, walker: Walker) -> Vec<u16> {
        let mut steps = vec![UNSEEN; self.len()];
        let mut queue = VecDeque::from([(goal, 0_u16)]);
        let wide = walker == Walker::Wide;
        if let Walker::Sliding(size) = walker
            && size.is_large()
        {
            // It may not fit on the goal, so anywhere that it would touch it will do.
            let touching = self.grid.neighbours(goal).filter(|&next| self.is_joined(goal, next));
            let anchors = touching.flat_map(|next| size.shape().iter().map(move |&offset| next - offset));
            let fits = |&at: &Cell| size.shape().iter().all(|&offset| self.is_walkable(at + offset));
            queue = anchors.filter(fits).map(|at| (at, 1)).collect();
        }
        while let Some((cell, distance)) = queue.pop_front() {
            match self.index(cell) {
                Some(index) if distance < steps[index] => steps[index] = distance,
                _ => continue,
            }
            if let Walker::Sliding(size) = walker {
                let cells = size.cells(Pose { at: cell, ..Pose::default() });
                let open =
                    self.grid.steps().iter().filter(|&&step| self.can_slide(&cells, step, |id| self.never_opens(id)));
                queue.extend(open.map(|&step| (cell + step, distance.saturating_add(1))));
                continue;
            }
            for next in self.grid.neighbours(cell).filter(|&next| self.is_joined(cell, next)) {
                let beyond = next + (next - cell);
                if self.is_walkable(next) && (!wide || cell == goal || self.has_room(cell, next)) {
                    queue.push_back((next, distance.saturating_add(1)));
                } else if !wide && self.footing(next) == Some(Footing::Pit) && self.is_walkable(beyond) {
                    // Dear, so that a bridge nearby is the better way.
                    queue.push_back((beyond, distance.saturating_add(8)));
                }
            }
        }
        steps
    }

    fn never_opens(&self, id: WallId) -> bool {
        self.wall(id).is_some_and(|wall| matches!(wall.kind, WallKind::Wall | WallKind::LockedDoor))
    }

    fn is_joined(&self, from: Cell, to: Cell) -> bool {
        !self.is_ledge(from, to)
            && !self.cuts_corner(from, to)
            && !self.crossings(from).iter().any(|&(next, id)| next == to && self.never_opens(id))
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
