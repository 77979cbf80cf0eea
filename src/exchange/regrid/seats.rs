//! Finding figures and goals their cells on a new grid.

use std::collections::HashSet;

use super::{Overlay, nearest_on};
use crate::{
    art,
    battle::GoalEntry,
    draft::Draft,
    files::Name,
    grid::{Cell, Facing, Grid, Point, Pose, Segment, Size},
    map::{Map, WallKind},
};

/// How far to look, in cells. The first search crosses no wall, so that a figure stays in its room.
const SEARCHES: [i32; 4] = [2, 4, 12, 40];

struct Seats<'a> {
    map: &'a Map,
    taken: HashSet<Cell>,
}

impl Seats<'_> {
    /// The free place whose middle is nearest to a spot.
    fn take(&mut self, name: Name, spot: Point, size: Size, facing: Facing, is_flying: bool) -> Result<Cell, String> {
        let (map, grid) = (self.map, self.map.grid);
        let [x, y] = art::place(grid, spot);
        let start = nearest_on(map, art::cell_at(grid, [x, y]));
        let cells = |at: Cell| size.cells(Pose::new(at, facing));
        let search = |radius: i32| {
            let span = radius * Point::PER_CELL;
            let around = Segment(spot.plus((-span, -span)), spot.plus((span, span)));
            let walls = map.wall_list().iter().filter(|_| radius == SEARCHES[0]);
            let walls: Vec<_> =
                walls.filter(|wall| wall.kind != WallKind::Doorway && wall.line.is_near(around)).collect();
            let is_free = |at: &Cell| cells(*at).iter().all(|cell| !self.taken.contains(cell));
            let mut places: Vec<_> = grid.within(start, radius).filter(is_free).collect();
            places.sort_by_cached_key(|&at| {
                let [across, down] = art::place(grid, middle(grid, &cells(at)));
                (across - x).hypot(down - y).round() as i32
            });
            places.into_iter().find(|&at| {
                let way = Segment(spot, middle(grid, &cells(at)));
                !walls.iter().any(|wall| way.is_cut_by(wall.line))
                    && map.check_footprint(name, &cells(at), is_flying).is_ok()
            })
        };
        let at = SEARCHES.into_iter().find_map(search);
        let at = at.ok_or_else(|| format!("there would be no room for {name} on the new grid"))?;
        self.taken.extend(cells(at));
        Ok(at)
    }
}

fn middle(grid: Grid, cells: &[Cell]) -> Point {
    let mean = |axis: fn(Point) -> i32| {
        cells.iter().map(|&cell| axis(grid.centre(cell))).sum::<i32>() / cells.len().max(1) as i32
    };
    Point { x: mean(|point| point.x), y: mean(|point| point.y) }
}

fn size_on(grid: Grid, size: Size) -> Size {
    match (size, grid.is_hex()) {
        (Size::TwoByTwo, true) => Size::Triangle,
        (Size::ThreeByThree, true) => Size::Diamond,
        (Size::Triangle, false) => Size::TwoByTwo,
        (Size::Diamond, false) => Size::ThreeByThree,
        _ => size,
    }
}

/// Between the two kinds of hex it keeps its number, which is as near as any and turns back to what it was.
fn facing_on(grid: Grid, old: Grid, facing: Facing) -> Facing {
    let (ways, old_ways) = (grid.steps().len(), old.steps().len());
    let turns = (2 * usize::from(facing.0) * ways + old_ways) / (2 * old_ways);
    grid.turn(Facing(0), turns as i32)
}

pub fn reseat(old: &Draft, new: &mut Draft, overlay: &Overlay) -> Result<(), String> {
    let (was, grid) = (old.map.grid, new.map.grid);
    // Whatever has fallen off the map comes back to its edge.
    let spot = |cells: &[Cell]| {
        let carried = overlay.carry(middle(was, cells));
        let [x, y] = [0, 1].map(|axis| carried[axis].clamp(-1.0, overlay.size[axis].into()));
        Point::from_cells(x, y).unwrap_or(Point { x: 0, y: 0 })
    };
    let mut seats = Seats { map: &new.map, taken: HashSet::new() };
    let standees = if old.setup.figures.is_empty() { Vec::new() } else { old.standees() };
    let mut figures: Vec<_> = new.setup.figures.iter_mut().zip(standees).collect();
    // The largest are the hardest to fit.
    figures.sort_by_key(|(_, standee)| std::cmp::Reverse(standee.size.shape().len()));
    for (figure, standee) in figures {
        let facing = if old.setup.rules().has_facing() { figure.pose.facing } else { Facing(0) };
        let cells = standee.size.cells(Pose::new(figure.pose.at, facing));
        let is_flying = cells.iter().any(|&cell| old.map.tile(cell).is_some() && !old.map.is_walkable(cell));
        let facing = facing_on(grid, was, facing);
        let at = seats.take(standee.name, spot(&cells), size_on(grid, standee.size), facing, is_flying)?;
        figure.pose = Pose::new(at, facing);
    }
    for side in &mut new.setup.sides {
        let (GoalEntry::Reach { cells, .. } | GoalEntry::Hold { cells, .. }) = &mut side.goal else { continue };
        seats.taken.clear();
        for pair in cells {
            let spot = spot(&[was.cell(pair.0.into(), pair.1.into())]);
            let (column, row) =
                grid.column_and_row(seats.take(Name::new("a goal"), spot, Size::One, Facing(0), false)?);
            *pair = (column as i16, row as i16);
        }
    }
    Ok(())
}
