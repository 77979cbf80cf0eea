//! Seeded maps. All the arithmetic is on whole numbers, so a seed makes the same map everywhere.

mod cave;
mod chance;
mod connect;
mod dungeon;
mod forest;
mod plots;
mod rooms;
mod ruins;
mod sketch;
#[cfg(test)]
mod tests;

use super::{LONGEST_SIDE, Map, Scenery};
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

/// A one-cell figure can walk between any two of the map's walkable cells. `size` is columns and rows.
pub(crate) fn generate(
    style: Style,
    grid: Grid,
    size: (i32, i32),
    seed: u64,
    scenery: &Scenery,
) -> Result<Map, String> {
    let (columns, rows) = size;
    if columns.min(rows) < SHORTEST_SIDE || columns.max(rows) > LONGEST_SIDE as i32 {
        return Err(format!(
            "a generated map has {SHORTEST_SIDE} to {LONGEST_SIDE} columns and rows; this would have {columns} and {rows}"
        ));
    }
    let mut sketch = sketch::Sketch::new(grid, size, seed, scenery)?;
    match style {
        Style::Cave => cave::draw(&mut sketch),
        Style::Dungeon => dungeon::draw(&mut sketch),
        Style::Forest => forest::draw(&mut sketch),
        Style::Ruins => ruins::draw(&mut sketch),
    }
    sketch.connect();
    Ok(sketch.into_map())
}
