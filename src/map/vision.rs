//! All that can be seen from a cell, and all that the map's lights reach, in whole numbers.

use std::cell::OnceCell;

use super::{CellSet, Footing, Map, WallId};
use crate::grid::{Cell, Grid, Point, Segment};

/// Rays in an eighth of a circle. Neighbours are under a cell apart for 256 cells.
const RAYS: i64 = 256;

/// How far each ray from an eye goes before it meets something.
struct Horizon {
    eye: Point,
    /// For east, west, south and north: the distance along that axis, by slope from -1 to 1.
    depths: [[i32; 2 * RAYS as usize + 1]; 4],
    /// The greatest of each quarter's, which rules most of a map out without a division.
    farthest: [i32; 4],
}

/// A point as one quarter sees it: how far ahead, and how far across.
fn in_quarter(quarter: usize, eye: Point, point: Point) -> (i64, i64) {
    let (x, y) = (i64::from(point.x - eye.x), i64::from(point.y - eye.y));
    [(x, y), (-x, y), (y, x), (-y, x)][quarter]
}

impl Horizon {
    fn new(eye: Point, screens: impl Iterator<Item = Segment>) -> Self {
        let mut horizon = Self { eye, depths: [[i32::MAX; _]; _], farthest: [0; _] };
        screens.for_each(|screen| (0..4).for_each(|quarter| horizon.block(quarter, screen)));
        horizon.farthest = horizon.depths.each_ref().map(|depths| depths.iter().copied().max().unwrap_or(0));
        horizon
    }

    fn block(&mut self, quarter: usize, screen: Segment) {
        let [a, b] = [screen.0, screen.1].map(|end| in_quarter(quarter, self.eye, end));
        let is_outside = (a.0 <= 0 && b.0 <= 0) || (a.1 > a.0 && b.1 > b.0) || (a.1 < -a.0 && b.1 < -b.0);
        let turn = a.0 * b.1 - a.1 * b.0;
        if is_outside || turn == 0 {
            return;
        }
        let (low, high) = if turn > 0 { (a, b) } else { (b, a) };
        let first = if low.0 > 0 { -(-low.1 * RAYS).div_euclid(low.0) } else { -RAYS };
        let last = if high.0 > 0 { (high.1 * RAYS).div_euclid(high.0) } else { RAYS };
        let (area, nearest) = (turn.abs() * RAYS, low.0.min(high.0));
        for ray in first.max(-RAYS)..=last.min(RAYS) {
            let depth = &mut self.depths[quarter][(ray + RAYS) as usize];
            let lean = RAYS * (high.1 - low.1) - ray * (high.0 - low.0);
            if nearest < i64::from(*depth) && lean > 0 {
                *depth = (area / lean).min(i64::from(*depth)) as i32;
            }
        }
    }

    /// Both rays beside the point must reach it, so that nothing shows through a wall that is seen at a slant.
    fn shows(&self, point: Point) -> bool {
        let (x, y) = (point.x - self.eye.x, point.y - self.eye.y);
        let quarter = if x.abs() >= y.abs() { usize::from(x < 0) } else { 2 + usize::from(y < 0) };
        let (ahead, across) = in_quarter(quarter, self.eye, point);
        if ahead == 0 || ahead >= self.farthest[quarter].into() {
            return ahead == 0;
        }
        let (ray, rest) = ((across * RAYS).div_euclid(ahead), (across * RAYS).rem_euclid(ahead));
        [ray, ray + i64::from(rest > 0)].iter().all(|ray| ahead < self.depths[quarter][(ray + RAYS) as usize].into())
    }
}

/// What stops sight, given which doors are open.
pub(crate) struct Vision<'a> {
    map: &'a Map,
    open: &'a [WallId],
    screens: Vec<Segment>,
    centres: OnceCell<Vec<(Cell, Point)>>,
}

impl Map {
    pub fn vision<'a>(&'a self, open: &'a [WallId]) -> Vision<'a> {
        let walls = self.walls().filter(|(id, _)| self.is_shut(*id, open)).map(|(_, wall)| wall.line);
        let solids = self.obstacles.iter().filter(|(_, footing)| *footing == Footing::Solid);
        let faces = solids.flat_map(|&(cell, _)| {
            let is_bare = move |&way: &_| self.footing(self.grid.step(cell, way)) != Some(Footing::Solid);
            self.grid.facings().filter(is_bare).filter_map(move |way| self.grid.edge(cell, way))
        });
        Vision { map: self, open, screens: walls.chain(faces).collect(), centres: OnceCell::new() }
    }

    /// The cell whose centre is nearest, near enough.
    fn cell_near(&self, point: Point) -> Cell {
        let whole = |value: i32| (value + Point::PER_CELL / 2).div_euclid(Point::PER_CELL);
        self.grid.cell(whole(point.x), whole(point.y))
    }
}

impl Vision<'_> {
    /// Each cell of which any good part shows from `eye`, and the solid things that bound them.
    pub fn from(&self, eye: Cell, range: Option<i32>) -> Vec<usize> {
        let grid = self.map.grid;
        match range {
            None => {
                let horizon = Horizon::new(grid.centre(eye), self.screens.iter().copied());
                let centres =
                    self.centres.get_or_init(|| self.map.tiles().map(|(cell, _)| (cell, grid.centre(cell))).collect());
                let plain = centres.iter().filter(|(_, centre)| horizon.shows(*centre)).map(|(cell, _)| *cell);
                self.with_glimpses(&horizon, plain.collect(), |_| true)
            }
            Some(range) => self.near(grid.centre(eye), eye, range, |_| true),
        }
    }

    /// The cells that the map's lights reach.
    pub fn lit(&self) -> CellSet {
        let grid = self.map.grid;
        // Rows of pointed hexes, and columns of flat ones, are closer together than their cells are wide.
        let (wide, high) = match grid {
            Grid::Hex => (866, 1000),
            Grid::PointedHex => (1000, 866),
            Grid::Square => (1000, 1000),
        };
        let reached = |light: &super::Light| {
            let (reach, home) = ((light.range.min(60.0) * 600.0) as i64, self.map.cell_near(light.at));
            let is_within = |cell: &Cell| {
                let (x, y) = in_quarter(0, light.at, grid.centre(*cell));
                (x * wide / 1000).pow(2) + (y * high / 1000).pow(2) <= reach.pow(2)
            };
            let range = (reach / 500) as i32 + 1;
            // A brazier's own bulk must not smother it, nor a sconce's wall.
            let is_buried = self.map.footing(home) == Some(Footing::Solid);
            let sources: Vec<Point> = match is_buried {
                true => grid
                    .neighbours(home)
                    .filter(|&cell| self.map.is_walkable(cell))
                    .map(|cell| grid.centre(cell))
                    .collect(),
                false => vec![light.at],
            };
            let cells = |at| self.near(at, home, range, is_within);
            sources.into_iter().flat_map(cells).collect::<Vec<_>>()
        };
        let fires =
            self.map.tiles().filter_map(|(cell, tile)| Some((cell, tile.prop.filter(|it| it.light > 0)?.light)));
        let firelit = fires.flat_map(|(cell, range)| self.from(cell, Some(i32::from(range).min(60))));
        self.map.lights.iter().flat_map(reached).chain(firelit).collect()
    }

    /// What shows of the wanted cells within `range` of `home`.
    fn near(&self, eye: Point, home: Cell, range: i32, is_wanted: impl Fn(&Cell) -> bool) -> Vec<usize> {
        let (grid, reach) = (self.map.grid, (range + 1) * Point::PER_CELL);
        let bounds = Segment(eye.plus((-reach, -reach)), eye.plus((reach, reach)));
        let horizon = Horizon::new(eye, self.screens.iter().copied().filter(|screen| screen.is_near(bounds)));
        let plain = grid.within(home, range).filter(|cell| is_wanted(cell) && horizon.shows(grid.centre(*cell)));
        self.with_glimpses(&horizon, plain.collect(), |cell| grid.distance(home, *cell) <= range && is_wanted(cell))
    }

    /// The cells whose centres show, and those beside them of which a corner or a face does.
    fn with_glimpses(&self, horizon: &Horizon, plain: Vec<Cell>, is_wanted: impl Fn(&Cell) -> bool) -> Vec<usize> {
        let (map, grid) = (self.map, self.map.grid);
        let seen: CellSet = plain.iter().filter_map(|&cell| map.index(cell)).collect();
        let mut tried = seen.clone();
        let is_new = |cell: &Cell| {
            map.index(*cell).filter(|index| !tried.has(*index)).inspect(|index| tried.set(*index, true)).is_some()
        };
        let doubtful = plain.iter().flat_map(|&cell| grid.neighbours(cell)).filter(is_new).filter(is_wanted);
        let is_glimpsed = |&cell: &Cell| {
            let centre = grid.centre(cell);
            let inner = |corner: Point| centre.plus(((corner.x - centre.x) * 3 / 4, (corner.y - centre.y) * 3 / 4));
            let is_faced = |next: Cell| {
                map.index(next).is_some_and(|index| seen.has(index)) && map.barrier(next, cell, self.open).is_none()
            };
            match map.footing(cell) {
                Some(Footing::Solid) => grid.neighbours(cell).any(is_faced),
                _ => grid.corners(cell).any(|corner| horizon.shows(inner(corner))),
            }
        };
        seen.iter().chain(doubtful.filter(is_glimpsed).filter_map(|cell| map.index(cell))).collect()
    }
}
