//! Rooms, the corridors between them, and their doors.

use super::{
    plots::{Plot, Spot, link},
    rooms,
    sketch::{Ground, Sketch, Thing},
};
use crate::{
    grid::Segment,
    map::{MOST_WALLS, Wall, WallKind},
};

/// Random ways of joining two rooms that are tried before giving up on the pair.
const TRIES: usize = 16;
/// Short of a map's limit, so that its owner can add more.
const WALL_BUDGET: usize = MOST_WALLS * 9 / 10;

pub(super) fn draw(sketch: &mut Sketch) {
    sketch.floor = Ground::Flagstones;
    let plots = sketch.whole.divided(7, &mut sketch.chance);
    let rooms: Vec<Plot> = plots.iter().map(|plot| plot.shrunk(1).trimmed(3, 5, &mut sketch.chance)).collect();
    rooms.iter().flat_map(|room| room.spots()).for_each(|spot| sketch.lay(spot, Ground::Flagstones));
    link(&plots, 45, &mut sketch.chance.fork(), |a, b| (0..TRIES).any(|_| try_corridor(sketch, rooms[a], rooms[b])));
    sketch.connect();
    for spot in sketch.whole.spots() {
        if sketch.is(spot, Ground::Cliff) && sketch.around(spot).any(|next| sketch.is_walkable(next)) {
            sketch.lay(spot, Ground::Masonry);
        }
    }
    for &room in &rooms {
        for mouth in mouths(sketch, room) {
            finish_mouth(sketch, room, &mouth);
        }
    }
    rooms::furnish(sketch, &rooms);
    sketch.scatter(sketch.whole.spots(), 2, [Thing::Rubble, Thing::Rubble, Thing::Bones]);
}

/// Straight if the rooms face each other, and otherwise with one bend. It touches no other floor.
fn try_corridor(sketch: &mut Sketch, a: Plot, b: Plot) -> bool {
    let is_flipped = sketch.chance.percent(50);
    let (from, to) = (a.flipped_if(is_flipped), b.flipped_if(is_flipped));
    let extra = i32::from(sketch.chance.percent(90));
    let mut lane = |first: i32, last: i32| {
        // Away from the corners, where there is room.
        let margin = i32::from(last - first >= extra + 2);
        let start = sketch.chance.between(first + margin, last - extra - margin);
        (start, start + extra)
    };
    let (top, bottom) = (from.top.max(to.top), from.bottom.min(to.bottom));
    let is_east = from.left < to.left;
    let legs = if bottom > top {
        let columns = if is_east { (from.right + 1, to.left - 1) } else { (to.right + 1, from.left - 1) };
        vec![Plot::new(columns, lane(top, bottom))]
    } else {
        let (rows, columns) = (lane(from.top, from.bottom), lane(to.left, to.right));
        let is_apart = |lane: (i32, i32), first: i32, last: i32| lane.0 > last + 1 || lane.1 < first - 1;
        if !is_apart(columns, from.left, from.right) || !is_apart(rows, to.top, to.bottom) {
            return false;
        }
        let across = if columns.0 > from.right { (from.right + 1, columns.1) } else { (columns.0, from.left - 1) };
        let down = if rows.0 > to.bottom { (to.bottom + 1, rows.1) } else { (rows.0, to.top - 1) };
        vec![Plot::new(across, rows), Plot::new(columns, down)]
    };
    let legs: Vec<Plot> = legs.into_iter().map(|leg| leg.flipped_if(is_flipped)).collect();
    let is_clear = |spot| sketch.is(spot, Ground::Cliff) || a.has(spot) || b.has(spot);
    let fits = legs.iter().all(|leg| leg.shrunk(-1).spots().all(is_clear));
    if fits {
        legs.iter().flat_map(|leg| leg.spots()).for_each(|spot| sketch.lay(spot, Ground::Flagstones));
    }
    fits
}

/// For each way into a room, the cells just outside it.
fn mouths(sketch: &Sketch, room: Plot) -> Vec<Vec<Spot>> {
    let is_outside = |&spot: &Spot| sketch.is_walkable(spot) && sketch.beside(spot).any(|next| room.has(next));
    let mut outside: Vec<Spot> = room.shrunk(-1).rim().filter(is_outside).collect();
    let mut mouths = Vec::new();
    while let Some(first) = outside.pop() {
        let mut mouth = vec![first];
        while let Some(index) = outside.iter().position(|&spot| sketch.beside(spot).any(|next| mouth.contains(&next))) {
            mouth.push(outside.remove(index));
        }
        mouths.push(mouth);
    }
    mouths
}

/// Keeps it clear, and mostly shuts it: every edge between it and the room becomes a door or a wall.
fn finish_mouth(sketch: &mut Sketch, room: Plot, mouth: &[Spot]) {
    let grid = sketch.grid;
    let mut edges: Vec<(Spot, Spot, Segment)> = Vec::new();
    for &outside in mouth {
        let cell = grid.cell(outside.0, outside.1);
        let sides = sketch.around(outside).zip(grid.facings()).filter(|&(inside, _)| room.has(inside));
        edges.extend(sides.filter_map(|(inside, facing)| Some((outside, inside, grid.edge(cell, facing)?))));
    }
    edges.sort_by_key(|(.., Segment(from, to))| from.x + to.x + from.y + to.y);
    // A short corridor needs a door at one end only.
    let is_near_door =
        mouth.iter().any(|&spot| sketch.beside(spot).any(|next| !room.has(next) && sketch.is_kept(next)));
    let has_door = mouth.len() <= 2
        && !is_near_door
        && sketch.walls.len() + edges.len() <= WALL_BUDGET
        && sketch.chance.percent(75);
    for (index, &(outside, inside, line)) in edges.iter().enumerate() {
        sketch.keep(inside);
        if !has_door {
            continue;
        }
        sketch.keep(outside);
        // Squares get double doors, which large figures fit through.
        if !grid.is_hex() || index == edges.len() / 2 {
            sketch.walls.push(Wall::new(WallKind::Door, line));
        } else {
            sketch.walls.push(Wall::new(WallKind::Wall, line));
            sketch.parted.extend([(outside, inside), (inside, outside)]);
        }
    }
}
