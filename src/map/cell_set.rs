//! Some of a map's cells, by their place among its tiles.

use serde::{Deserialize, Serialize};

use super::LONGEST_SIDE;

/// Stored as the lengths of its runs, the first being of cells that are left out.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "Vec<u32>", into = "Vec<u32>")]
pub(crate) struct CellSet(Vec<bool>);

impl CellSet {
    pub fn has(&self, index: usize) -> bool {
        self.0.get(index) == Some(&true)
    }

    pub fn set(&mut self, index: usize, is_in: bool) {
        if is_in && index >= self.0.len() {
            self.0.resize(index + 1, false);
        }
        if let Some(slot) = self.0.get_mut(index) {
            *slot = is_in;
        }
        // So that equal sets are equal however they came about.
        while self.0.last() == Some(&false) {
            self.0.pop();
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = usize> {
        self.0.iter().enumerate().filter(|(_, is_in)| **is_in).map(|(index, _)| index)
    }
}

impl Extend<usize> for CellSet {
    fn extend<I: IntoIterator<Item = usize>>(&mut self, indices: I) {
        indices.into_iter().for_each(|index| self.set(index, true));
    }
}

impl FromIterator<usize> for CellSet {
    fn from_iter<I: IntoIterator<Item = usize>>(indices: I) -> Self {
        let mut set = Self::default();
        set.extend(indices);
        set
    }
}

impl From<CellSet> for Vec<u32> {
    fn from(set: CellSet) -> Self {
        let none_left_out = set.has(0).then_some(0);
        none_left_out.into_iter().chain(set.0.chunk_by(PartialEq::eq).map(|run| run.len() as u32)).collect()
    }
}

impl From<Vec<u32>> for CellSet {
    fn from(runs: Vec<u32>) -> Self {
        let flags = runs.iter().enumerate().flat_map(|(nth, &run)| std::iter::repeat_n(nth % 2 == 1, run as usize));
        flags.take(LONGEST_SIDE.pow(2)).enumerate().filter(|(_, is_in)| *is_in).map(|(at, _)| at).collect()
    }
}
