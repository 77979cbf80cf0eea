//! Changing a map, with all that is derived from it kept right.

use std::borrow::Cow;

use smallvec::SmallVec;

use super::{Footing, Map, Tile, Wall, distances::Cache};
use crate::grid::{Cell, Grid, Point};

impl Map {
    pub fn filled(grid: Grid, columns: i32, rows: i32, tile: Tile) -> Self {
        Self::new(grid, (0, 0), columns, vec![tile; (columns * rows).max(1) as usize], Vec::new())
    }

    /// Gives what was there, if the cell is on the map.
    pub fn set_tile(&mut self, cell: Cell, tile: Tile) -> Option<Tile> {
        let index = self.index(cell)?;
        self.footings[index] = tile.footing();
        self.is_flat &= tile.height == 0;
        self.distances = Cache::default();
        let place = self.obstacles.binary_search_by_key(&cell, |(cell, _)| *cell);
        match (place, tile.footing() >= Footing::Low) {
            (Ok(place), true) => self.obstacles[place].1 = tile.footing(),
            (Ok(place), false) => drop(self.obstacles.remove(place)),
            (Err(place), true) => self.obstacles.insert(place, (cell, tile.footing())),
            (Err(_), false) => {}
        }
        Some(std::mem::replace(&mut self.tiles[index], tile))
    }

    /// For many cells at once this is quicker than `set_tile`.
    pub fn set_tiles(&mut self, tiles: impl IntoIterator<Item = (Cell, Tile)>) {
        let tiles: Vec<_> = tiles.into_iter().collect();
        if tiles.len() < 200 {
            for (cell, tile) in tiles {
                self.set_tile(cell, tile);
            }
            return;
        }
        for (cell, tile) in tiles {
            if let Some(index) = self.index(cell) {
                (self.tiles[index], self.footings[index]) = (tile, tile.footing());
                self.is_flat &= tile.height == 0;
            }
        }
        self.distances = Cache::default();
        self.find_obstacles();
    }

    /// For sight alone: with nothing standing in these cells.
    pub fn without(&self, razed: &[Cell]) -> Cow<'_, Self> {
        let mut map = Cow::Borrowed(self);
        for (cell, index) in razed.iter().filter_map(|&cell| Some((cell, self.index(cell)?))) {
            let map = map.to_mut();
            map.footings[index] = Footing::Cluttered;
            map.obstacles.retain(|(other, _)| *other != cell);
        }
        map
    }

    pub fn wall_list(&self) -> &[Wall] {
        &self.walls
    }

    pub fn set_walls(&mut self, walls: Vec<Wall>) {
        (self.walls, self.distances) = (walls, Cache::default());
        self.crossings.fill(SmallVec::new());
        self.find_crossings();
    }

    /// Whether a point is on the map or within a cell of it.
    pub fn is_near(&self, point: Point) -> bool {
        let is_near = |value: i32, cells: i32| (-Point::PER_CELL..=cells * Point::PER_CELL).contains(&value);
        is_near(point.x, self.columns) && is_near(point.y, self.rows)
    }

    /// Another size or grid, with the top left where it was. Each tile keeps its column and row.
    pub fn reshaped(&self, grid: Grid, columns: i32, rows: i32, fill: Tile) -> Self {
        let tile = |index: i32| self.tile(self.grid.cell(index % columns, index / columns)).copied().unwrap_or(fill);
        let mut map = Self::new(grid, (0, 0), columns, (0..columns * rows).map(tile).collect(), Vec::new());
        map.set_walls(
            self.walls.iter().copied().filter(|wall| map.is_near(wall.line.0) && map.is_near(wall.line.1)).collect(),
        );
        map.lights = self.lights.clone();
        map.labels = self.labels.iter().filter(|label| map.is_near(label.at)).cloned().collect();
        map.picture = self.picture.clone();
        map
    }
}

impl PartialEq for Map {
    fn eq(&self, other: &Self) -> bool {
        (self.grid, self.columns, &self.tiles, &self.walls) == (other.grid, other.columns, &other.tiles, &other.walls)
            && (&self.lights, &self.labels, &self.picture) == (&other.lights, &other.labels, &other.picture)
    }
}
