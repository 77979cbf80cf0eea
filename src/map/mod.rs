//! Terrain, props, walls and doors. A map belongs to no ruleset.

mod cell_set;
mod distances;
mod dressing;
mod edit;
mod file;
pub(crate) mod generate;
mod scenery;
mod sight;
#[cfg(test)]
mod tests;
mod vision;
mod write;

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use crate::{
    files::Name,
    grid::{Cell, Grid, Segment},
};

pub(crate) use cell_set::CellSet;
pub(crate) use distances::Walker;
pub(crate) use dressing::{Label, Light, Picture};
pub(crate) use file::{Along, LONGEST_SIDE, MOST_MARKS, MOST_WALLS};
pub(crate) use scenery::{Footing, Prop, SCENERY_FILE, Scenery, Terrain};
pub(crate) use sight::{Cover, Obstruction};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Tile {
    pub terrain: Terrain,
    pub prop: Option<Prop>,
    pub height: i8,
}

impl Tile {
    pub fn of(terrain: Terrain) -> Self {
        Self { terrain, prop: None, height: 0 }
    }

    pub fn footing(&self) -> Footing {
        self.terrain.footing.max(self.prop.map_or(Footing::Open, |prop| prop.footing))
    }

    /// What a player would call the thing that is here.
    pub fn name(&self) -> Name {
        self.prop.filter(|prop| prop.footing >= self.terrain.footing).map_or(self.terrain.name, |prop| prop.name)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
pub(crate) enum WallKind {
    #[default]
    Wall,
    Door,
    LockedDoor,
    /// An opening that nothing shuts.
    Doorway,
}

impl WallKind {
    pub fn is_door(self) -> bool {
        matches!(self, Self::Door | Self::LockedDoor)
    }
}

/// A thin wall or door, on or off the grid.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Wall {
    pub kind: WallKind,
    pub line: Segment,
    /// A door that is open as the fight begins.
    pub is_open: bool,
}

impl Wall {
    pub fn new(kind: WallKind, line: Segment) -> Self {
        Self { kind, line, is_open: false }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct WallId(pub u16);

#[derive(Clone, Debug)]
pub(crate) struct Map {
    pub grid: Grid,
    pub columns: i32,
    pub rows: i32,
    pub lights: Vec<Light>,
    pub labels: Vec<Label>,
    pub picture: Option<Picture>,
    /// The column and row of the top left tile.
    first: (i32, i32),
    tiles: Vec<Tile>,
    /// Kept apart from the tiles because paths and sight read little else.
    footings: Vec<Footing>,
    is_flat: bool,
    /// The solid and low cells, sorted by column.
    obstacles: Vec<(Cell, Footing)>,
    walls: Vec<Wall>,
    /// For each tile, the walls between it and a neighbour.
    crossings: Vec<SmallVec<[(Cell, WallId); 1]>>,
    distances: distances::Cache,
}

impl Map {
    /// `tiles` run row by row from column and row `first`.
    pub fn new(grid: Grid, first: (i32, i32), columns: i32, tiles: Vec<Tile>, walls: Vec<Wall>) -> Self {
        let mut map = Self {
            grid,
            columns,
            rows: tiles.len() as i32 / columns.max(1),
            lights: Vec::new(),
            labels: Vec::new(),
            picture: None,
            first,
            footings: tiles.iter().map(Tile::footing).collect(),
            crossings: vec![SmallVec::new(); tiles.len()],
            distances: distances::Cache::default(),
            is_flat: tiles.iter().all(|tile| tile.height == 0),
            obstacles: Vec::new(),
            tiles,
            walls,
        };
        map.find_obstacles();
        map.find_crossings();
        map
    }

    fn find_obstacles(&mut self) {
        let footings = self.tiles().map(|(cell, tile)| (cell, tile.footing()));
        self.obstacles = footings.filter(|(_, footing)| *footing >= Footing::Low).collect();
        self.obstacles.sort_unstable();
    }

    fn find_crossings(&mut self) {
        let grid = self.grid;
        for (id, wall) in self.walls.iter().enumerate() {
            for cell in file::cells_near(grid, wall.line) {
                let Some(index) = self.index(cell) else { continue };
                let is_cut = |&next: &Cell| Segment(grid.centre(cell), grid.centre(next)).is_cut_by(wall.line);
                self.crossings[index]
                    .extend(grid.neighbours(cell).filter(is_cut).map(|next| (next, WallId(id as u16))));
            }
        }
    }

    pub fn len(&self) -> usize {
        self.tiles.len()
    }

    /// Where the cell comes in [`Self::tiles`], if it is on the map.
    #[inline]
    pub fn index(&self, cell: Cell) -> Option<usize> {
        let (column, row) = self.grid.column_and_row(cell);
        let (column, row) = (column - self.first.0, row - self.first.1);
        ((0..self.columns).contains(&column) && (0..self.rows).contains(&row))
            .then(|| (row * self.columns + column) as usize)
    }

    pub fn tiles(&self) -> impl Iterator<Item = (Cell, &Tile)> {
        let cell =
            |index: i32| self.grid.cell(index % self.columns + self.first.0, index / self.columns + self.first.1);
        (0..).map(cell).zip(&self.tiles)
    }

    /// The cells in the columns and rows from one cell to another.
    pub fn rectangle(&self, from: Cell, to: Cell) -> Vec<Cell> {
        let [(left, top), (right, bottom)] = [from, to].map(|cell| self.grid.column_and_row(cell));
        let span = |a: i32, b: i32, count: i32| a.min(b).max(0)..=a.max(b).min(count - 1);
        let cells = span(top, bottom, self.rows)
            .flat_map(|row| span(left, right, self.columns).map(move |column| (column, row)));
        cells.map(|(column, row)| self.grid.cell(column, row)).collect()
    }

    pub fn tile(&self, cell: Cell) -> Option<&Tile> {
        self.tiles.get(self.index(cell)?)
    }

    /// Beyond the edge there is nothing to stand on or hide behind.
    pub fn footing(&self, cell: Cell) -> Option<Footing> {
        self.footings.get(self.index(cell)?).copied()
    }

    pub fn footing_at(&self, index: usize) -> Footing {
        self.footings[index]
    }

    pub fn is_walkable(&self, cell: Cell) -> bool {
        self.footing(cell).is_some_and(Footing::is_walkable)
    }

    pub fn height(&self, cell: Cell) -> i32 {
        self.tile(cell).map_or(0, |tile| tile.height.into())
    }

    pub fn walls(&self) -> impl Iterator<Item = (WallId, &Wall)> {
        (0..).map(WallId).zip(&self.walls)
    }

    pub fn doors_open_at_first(&self) -> Vec<WallId> {
        self.walls().filter(|(_, wall)| wall.is_open).map(|(id, _)| id).collect()
    }

    pub fn wall(&self, id: WallId) -> Option<&Wall> {
        self.walls.get(usize::from(id.0))
    }

    /// The walls and doors beside a cell, each with the neighbour on its far side.
    pub fn crossings(&self, cell: Cell) -> &[(Cell, WallId)] {
        if self.walls.is_empty() {
            return &[];
        }
        self.index(cell).map_or(&[], |index| &self.crossings[index])
    }

    /// Whether a wall stops bodies and sight, given which doors are open.
    pub fn is_shut(&self, id: WallId, open: &[WallId]) -> bool {
        self.wall(id).is_some_and(|wall| wall.kind != WallKind::Doorway && !open.contains(&id))
    }

    /// The wall or shut door between two neighbours.
    pub fn barrier(&self, from: Cell, to: Cell, open: &[WallId]) -> Option<&Wall> {
        let crossing = self.crossings(from).iter().find(|&&(next, id)| next == to && self.is_shut(id, open));
        self.wall(crossing?.1)
    }

    /// Whether the ground between two neighbours is too steep to step.
    pub fn is_ledge(&self, from: Cell, to: Cell) -> bool {
        !self.is_flat && (self.height(from) - self.height(to)).abs() > 1
    }

    /// Whether a diagonal step on squares would clip something solid.
    pub fn cuts_corner(&self, from: Cell, to: Cell) -> bool {
        let is_solid = |cell| self.footing(cell) == Some(Footing::Solid);
        self.grid == Grid::Square
            && from.x != to.x
            && from.y != to.y
            && (is_solid(Cell::new(from.x, to.y)) || is_solid(Cell::new(to.x, from.y)))
    }

    /// Whether a footprint can walk one step, leaving other figures out of account.
    pub fn can_slide(&self, cells: &[Cell], step: Cell, is_shut: impl Fn(WallId) -> bool) -> bool {
        let is_parted = |from: Cell, to: Cell| self.crossings(from).iter().any(|&(next, id)| next == to && is_shut(id));
        cells.iter().all(|&from| {
            let to = from + step;
            self.is_walkable(to)
                && !(self.is_ledge(from, to) || self.cuts_corner(from, to) || is_parted(from, to))
                && !cells.iter().any(|&other| is_parted(to, other + step))
        })
    }

    /// Why a figure cannot start on these cells, if it cannot.
    pub fn check_footprint(&self, name: Name, cells: &[Cell], is_flying: bool) -> Result<(), String> {
        for &cell in cells {
            let tile = self.tile(cell).ok_or_else(|| format!("part of {name} is off the map"))?;
            if tile.footing() == Footing::Solid || (!is_flying && !tile.footing().is_walkable()) {
                let ((column, row), what) = (self.grid.column_and_row(cell), tile.name().as_str().to_lowercase());
                return Err(format!("{name} cannot stand in the {what} at column {column}, row {row}"));
            }
            if cells.iter().any(|&other| self.barrier(cell, other, &self.doors_open_at_first()).is_some()) {
                return Err(format!("a wall runs through {name}"));
            }
        }
        Ok(())
    }
}
