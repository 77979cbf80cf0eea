//! Cover and sight: four rays from the middle of one square to the corners of another (§6.3).

use smallvec::SmallVec;

use super::{Block, Board};
use crate::{
    battle::{Id, Out, Table},
    grid::{Cell, Grid, Segment},
    rules::terhia::{
        content::{Condition, Grade},
        state::{Sheet, Statuses},
    },
};

/// A hair inside a corner, in the units of thin walls, so that a wall along the target's far side is not met.
const CORNER: i32 = 294;
const CORNERS: [(i32, i32); 4] = [(-1, -1), (1, -1), (1, 1), (-1, 1)];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Cover {
    #[default]
    None,
    Half,
    ThreeQuarters,
    Full,
}

impl Cover {
    pub fn bonus(self) -> (i32, &'static str) {
        [(0, ""), (2, "Half cover"), (5, "Three-quarters cover"), (0, "Full cover")][self as usize]
    }
}

/// In half squares, so that corners are whole numbers.
#[derive(Clone, Copy)]
struct Ray(Cell, Cell);

impl Ray {
    fn between(from: Cell, to: Cell, (x, y): (i32, i32)) -> Self {
        Self(from + from, to + to + Cell::new(x, y))
    }

    fn side(self, point: Cell) -> i32 {
        let (way, offset) = (self.1 - self.0, point - self.0);
        way.x * offset.y - way.y * offset.x
    }

    fn enters(self, block: Block) -> bool {
        let (low, high) = (
            block.at + block.at - Cell::new(1, 1),
            block.at + block.at + Cell::new(2 * block.width - 1, 2 * block.depth - 1),
        );
        let overlaps = |a: i32, b: i32, low, high| a.min(b) < high && a.max(b) > low;
        let sides = || [low, Cell::new(high.x, low.y), high, Cell::new(low.x, high.y)].map(|corner| self.side(corner));
        overlaps(self.0.x, self.1.x, low.x, high.x)
            && overlaps(self.0.y, self.1.y, low.y, high.y)
            && sides().iter().any(|&side| side > 0)
            && sides().iter().any(|&side| side < 0)
    }

    fn touches(self, point: Cell) -> bool {
        let between = |a: i32, b: i32, it: i32| (a.min(b)..=a.max(b)).contains(&it);
        self.side(point) == 0 && between(self.0.x, self.1.x, point.x) && between(self.0.y, self.1.y, point.y)
    }
}

#[derive(Default)]
struct Between {
    solids: SmallVec<[Cell; 8]>,
    is_low: bool,
    is_smoky: bool,
}

impl Board<'_> {
    /// What lies near the line between two squares, and is taller than `feet`.
    fn between(&self, from: Cell, to: Cell, feet: i32) -> Between {
        let (centre, mut found) = (Ray::between(from, to, (0, 0)), Between::default());
        let near = 6 * ((to.x - from.x).abs() + (to.y - from.y).abs());
        let margin = i32::from(Grid::Square.distance(from, to) == 1 || from.x == to.x || from.y == to.y);
        for x in from.x.min(to.x) - margin..=from.x.max(to.x) + margin {
            let column = (from.y.min(to.y) - margin..=from.y.max(to.y) + margin).map(|y| Cell::new(x, y));
            for cell in column.filter(|&cell| centre.side(cell + cell).abs() <= near) {
                let (square, is_end) = (self.square(cell), cell == from || cell == to);
                let is_crossed = || centre.enters(Block::spot(cell, 0));
                if !is_end && (square.is_solid || square.floor > feet + i32::from(!square.is_wall)) {
                    found.solids.push(cell);
                }
                found.is_low |= square.gives_cover && !is_end && square.floor >= feet && is_crossed();
                found.is_smoky |= square.is_smoke && is_crossed();
            }
        }
        found
    }

    fn blocked_rays(&self, from: Cell, to: Cell, solids: &[Cell]) -> usize {
        let centre = Segment(Grid::Square.centre(from), Grid::Square.centre(to));
        let is_blocked = |&corner: &(i32, i32)| {
            let (ray, line) = (
                Ray::between(from, to, corner),
                Segment(centre.0, centre.1.plus((corner.0 * CORNER, corner.1 * CORNER))),
            );
            let meet = |a: Cell, b: Cell| (a.x - b.x).abs() == 1 && (a.y - b.y).abs() == 1 && ray.touches(a + b);
            solids
                .iter()
                .any(|&solid| ray.enters(Block::spot(solid, 0)) || solids.iter().any(|&other| meet(solid, other)))
                || self.map.walls().any(|(id, wall)| {
                    wall.line.is_near(centre) && line.is_cut_by(wall.line) && self.map.is_shut(id, self.open)
                })
        };
        CORNERS.iter().filter(|corner| is_blocked(corner)).count()
    }

    /// The least cover between any square of one and any of the other, and whether smoke hides that line.
    fn best_line(&self, from: Block, to: Block, is_screened: impl Fn(Ray) -> bool) -> (Cover, bool) {
        if from.span(to) == 0 {
            return (Cover::None, false);
        }
        let line = |(near, far): (Cell, Cell)| {
            let found = self.between(near, far, from.feet.max(to.feet));
            let cover = match self.blocked_rays(near, far, &found.solids) {
                0 if !found.is_low && !is_screened(Ray::between(near, far, (0, 0))) => Cover::None,
                0..=2 => Cover::Half,
                3 => Cover::ThreeQuarters,
                _ => Cover::Full,
            };
            (cover, found.is_smoky && from.span(to) > 1)
        };
        let near = from.nearest(to.middle());
        let mut best = line((near, to.nearest(near)));
        if from.width > 1 || to.width > 1 {
            for pair in from.cells().flat_map(|near| to.cells().map(move |far| (near, far))) {
                if best == (Cover::None, false) {
                    break;
                }
                best = std::cmp::min_by_key(best, line(pair), |&(cover, is_smoky)| {
                    (is_smoky || cover == Cover::Full, cover)
                });
            }
        }
        best
    }

    /// Standing figures give cover too, apart from those in `ignored`.
    pub fn cover(&self, from: Block, to: Block, ignored: &[Id]) -> Cover {
        let (world, feet) = (self.world, from.feet.max(to.feet));
        let is_standing = |id: Id| {
            let is_prone = || {
                world
                    .of::<Statuses>(id)
                    .is_some_and(|it| it.0.iter().any(|status| status.condition() == Some(Condition::Prone)))
            };
            let is_round_them = |block: Block| {
                world.of::<Sheet>(id).is_some_and(|it| it.0.grade == Grade::Mob)
                    && block.span(from).min(block.span(to)) == 0
            };
            !world.has::<Out>(id) && !is_prone() && !Block::of(world, id).is_some_and(is_round_them)
        };
        let screens = |ray: Ray, id: Id| {
            Block::of(world, id).is_some_and(|block| {
                block != from && block != to && ray.enters(block) && block.feet + block.width > feet
            })
        };
        let is_screened = |ray| {
            from.span(to) > 1 && world.figures().any(|id| !ignored.contains(&id) && screens(ray, id) && is_standing(id))
        };
        self.best_line(from, to, is_screened).0
    }

    pub fn terrain_cover(&self, from: Block, to: Block) -> Cover {
        self.best_line(from, to, |_| false).0
    }

    pub fn is_open_between(&self, from: Block, to: Block) -> bool {
        self.terrain_cover(from, to) != Cover::Full
    }

    pub fn sees(&self, from: Block, to: Block) -> bool {
        matches!(self.best_line(from, to, |_| false), (cover, false) if cover != Cover::Full)
    }
}
