//! Joining up all the ground that can be walked on.

use std::{cmp::Reverse, collections::BinaryHeap};

use super::{
    plots::Spot,
    sketch::{Ground, Sketch},
};

/// A region of up to this many cells is not worth a tunnel or a bridge.
const POCKET: usize = 4;

impl Sketch {
    /// Opens the cheapest way to each region in turn, from all those that are joined already.
    pub fn connect(&mut self) {
        let Some(start) = self.fill_pockets() else { return };
        let count = self.whole.spots().count();
        let (mut is_joined, mut costs, mut came_from) = (vec![false; count], vec![u32::MAX; count], vec![None; count]);
        let mut queue = BinaryHeap::from([Reverse((0, start))]);
        costs[self.index(start)] = 0;
        while let Some(Reverse((cost, spot))) = queue.pop() {
            if cost > costs[self.index(spot)] {
                continue;
            }
            if self.is_walkable(spot) && !is_joined[self.index(spot)] {
                let mut back = came_from[self.index(spot)];
                while let Some(step) = back.filter(|&step| !is_joined[self.index(step)]) {
                    self.open(step);
                    back = came_from[self.index(step)];
                }
                for joined in self.region(spot, &mut is_joined) {
                    costs[self.index(joined)] = 0;
                    queue.push(Reverse((0, joined)));
                }
                continue;
            }
            for next in self.steps(spot) {
                let (index, total) = (self.index(next), cost + self.toll(next));
                if total < costs[index] {
                    (costs[index], came_from[index]) = (total, Some(spot));
                    queue.push(Reverse((total, next)));
                }
            }
        }
    }

    /// Gives a spot in the largest region.
    fn fill_pockets(&mut self) -> Option<Spot> {
        let mut seen = vec![false; self.whole.spots().count()];
        let mut regions = Vec::new();
        for spot in self.whole.spots() {
            if self.is_walkable(spot) && !seen[self.index(spot)] {
                regions.push(self.region(spot, &mut seen));
            }
        }
        regions.sort_by_key(Vec::len);
        let largest = regions.pop()?;
        for pocket in regions.iter().filter(|region| region.len() <= POCKET) {
            let mut shore = pocket.iter().flat_map(|&spot| self.beside(spot));
            let filling = shore.find(|&spot| !self.is_walkable(spot) && self.thing(spot).is_none());
            if let Some(ground) = filling.and_then(|spot| self.ground(spot)) {
                pocket.iter().for_each(|&spot| self.lay(spot, ground));
            }
        }
        largest.first().copied()
    }

    fn steps(&self, from: Spot) -> impl Iterator<Item = Spot> {
        self.beside(from).filter(move |&to| !self.parted.contains(&(from, to)))
    }

    /// What can be walked to from `start` and is not yet `seen`.
    fn region(&self, start: Spot, seen: &mut [bool]) -> Vec<Spot> {
        let (mut region, mut done) = (vec![start], 0);
        seen[self.index(start)] = true;
        while let Some(&spot) = region.get(done) {
            let is_new = |&next: &Spot| self.is_walkable(next) && !std::mem::replace(&mut seen[self.index(next)], true);
            region.extend(self.steps(spot).filter(is_new));
            done += 1;
        }
        region
    }

    fn toll(&self, spot: Spot) -> u32 {
        match self.ground(spot) {
            _ if self.is_walkable(spot) || self.thing(spot).is_some() => 1,
            Some(Ground::Water | Ground::Pit) => 2,
            _ if self.whole.shrunk(1).has(spot) => 4,
            _ => 40,
        }
    }

    fn open(&mut self, spot: Spot) {
        let ground = match self.ground(spot) {
            Some(Ground::Water) => Ground::Sand,
            Some(Ground::Pit) => Ground::Planks,
            Some(Ground::Cliff | Ground::Masonry) | None => self.floor,
            Some(ground) => ground,
        };
        self.lay(spot, ground);
    }
}
