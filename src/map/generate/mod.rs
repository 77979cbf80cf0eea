use super::{Map, Scenery};
use crate::grid::Grid;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Style {
    Cave,
    Dungeon,
    Forest,
    Ruins,
}

impl Style {
    pub const ALL: [Self; 4] = [Self::Cave, Self::Dungeon, Self::Forest, Self::Ruins];

    pub fn word(self) -> &'static str {
        ["cave", "dungeon", "forest", "ruins"][self as usize]
    }
}

/// The shortest side that a style has room in.
pub(crate) const SHORTEST_SIDE: i32 = 8;

pub(crate) fn generate(_: Style, _: Grid, _size: (i32, i32), _seed: u64, _: &Scenery) -> Result<Map, String> {
    Err("unwritten".into())
}
