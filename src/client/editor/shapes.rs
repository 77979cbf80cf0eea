//! The geometry behind the tools, on any grid.

use std::collections::{HashSet, VecDeque};

use bevy_egui::egui::Pos2;

use crate::{
    art,
    grid::{Cell, Grid, Point, Segment},
    map::{Map, Terrain, Tile, Wall, WallKind},
};

pub fn spot(grid: Grid, point: Point) -> Pos2 {
    art::place(grid, point).into()
}

/// By columns and rows, so that on hexes it looks square too.
pub fn line(grid: Grid, from: Cell, to: Cell) -> Vec<Cell> {
    [from].into_iter().chain(grid.line(from, to)).collect()
}

/// The cells that are like `from` and joined to it, stopping at walls and doors.
pub fn flood(map: &Map, from: Cell, is_like: impl Fn(&Tile) -> bool) -> Vec<Cell> {
    let (mut seen, mut queue) = (HashSet::from([from]), VecDeque::from([from]));
    while let Some(cell) = queue.pop_front() {
        for (next, _) in sides(map.grid, cell) {
            let is_parted = map.crossings(cell).iter().any(|(beyond, _)| *beyond == next);
            if !is_parted && map.tile(next).is_some_and(&is_like) && seen.insert(next) {
                queue.push_back(next);
            }
        }
    }
    seen.into_iter().collect()
}

/// Each side of a cell, with the cell beyond it.
fn sides(grid: Grid, cell: Cell) -> impl Iterator<Item = (Cell, Segment)> {
    grid.facings().filter_map(move |facing| Some((grid.step(cell, facing), grid.edge(cell, facing)?)))
}

pub fn distance_to(grid: Grid, at: Pos2, line: Segment) -> f32 {
    let (from, span) = (spot(grid, line.0), spot(grid, line.1) - spot(grid, line.0));
    at.distance(from + span * ((at - from).dot(span) / span.length_sq().max(1e-6)).clamp(0.0, 1.0))
}

pub fn nearest_edge(grid: Grid, at: Pos2) -> Option<Segment> {
    let edges = sides(grid, art::cell_at(grid, at.into())).map(|(_, edge)| edge);
    edges.min_by(|a, b| distance_to(grid, at, *a).total_cmp(&distance_to(grid, at, *b)))
}

pub fn nearest_corner(grid: Grid, at: Pos2) -> Point {
    let corners = grid.corners(art::cell_at(grid, at.into()));
    corners
        .min_by(|a, b| at.distance(spot(grid, *a)).total_cmp(&at.distance(spot(grid, *b))))
        .unwrap_or(Point { x: 0, y: 0 })
}

/// The sides of cells that lead from one corner to another, keeping near the straight line.
pub fn edges_between(grid: Grid, from: Point, to: Point) -> Vec<Segment> {
    let (mut at, mut edges, goal) = (from, Vec::new(), spot(grid, to));
    while at != to {
        let near = grid.within(art::cell_at(grid, art::place(grid, at)), 1).flat_map(|cell| sides(grid, cell));
        let onward = near
            .map(|(_, edge)| edge)
            .filter(|edge| edge.0 == at && spot(grid, edge.1).distance(goal) < spot(grid, at).distance(goal));
        let stray = |edge: &Segment| distance_to(grid, spot(grid, edge.1), Segment(from, to));
        let Some(edge) = onward.min_by(|a, b| stray(a).total_cmp(&stray(b))) else { break };
        edges.push(edge);
        at = edge.1;
    }
    edges
}

/// The walls, with `new` in place of any that lie on the same lines.
pub fn with_walls(map: &Map, new: impl IntoIterator<Item = Wall>) -> Vec<Wall> {
    let new: Vec<Wall> = new
        .into_iter()
        .filter(|wall| wall.line.0 != wall.line.1 && map.is_near(wall.line.0) && map.is_near(wall.line.1))
        .collect();
    let lines: HashSet<Segment> = new.iter().map(|wall| wall.line.undirected()).collect();
    map.wall_list().iter().copied().filter(|wall| !lines.contains(&wall.line.undirected())).chain(new).collect()
}

/// The walls once `cells` are a room. It merges with any ground of the same floor that it touches, and doors on its outside stay.
pub fn walls_round_room(map: &Map, cells: &[Cell], floor: &Terrain) -> Vec<Wall> {
    let inside: HashSet<Cell> = cells.iter().copied().collect();
    let is_room =
        |cell: Cell| inside.contains(&cell) || map.tile(cell).is_some_and(|tile| tile.terrain.name == floor.name);
    let (inner, outer): (Vec<_>, Vec<_>) =
        cells.iter().flat_map(|&cell| sides(map.grid, cell)).partition(|(beyond, _)| is_room(*beyond));
    let opened: HashSet<Segment> = inner.into_iter().map(|(_, edge)| edge.undirected()).collect();
    let mut walls: Vec<Wall> =
        map.wall_list().iter().copied().filter(|wall| !opened.contains(&wall.line.undirected())).collect();
    let standing: HashSet<Segment> = walls.iter().map(|wall| wall.line.undirected()).collect();
    walls.extend(
        outer
            .into_iter()
            .filter(|(_, edge)| !standing.contains(&edge.undirected()))
            .map(|(_, edge)| Wall::new(WallKind::Wall, edge)),
    );
    walls
}
