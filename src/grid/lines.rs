//! Exact geometry: points in fixed-point coordinates, thin walls, and lines of sight.

use serde::{Deserialize, Serialize};

use super::{Cell, Facing, Grid};

/// A point, in 600ths of a column and of a row from the centre of cell (0, 0). Centres and corners
/// are whole numbers on both grids, so no rule needs floating point.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Point {
    pub x: i32,
    pub y: i32,
}

impl Point {
    pub const PER_CELL: i32 = 600;

    /// From columns and rows. None if it is far beyond any map.
    pub fn from_cells(x: f64, y: f64) -> Option<Self> {
        let fixed = |value: f64| (value * f64::from(Self::PER_CELL)).round() as i32;
        (x.abs() <= 10_000.0 && y.abs() <= 10_000.0).then(|| Self { x: fixed(x), y: fixed(y) })
    }

    pub fn in_cells(self) -> (f64, f64) {
        (f64::from(self.x) / f64::from(Self::PER_CELL), f64::from(self.y) / f64::from(Self::PER_CELL))
    }

    pub fn plus(self, (x, y): (i32, i32)) -> Self {
        Self { x: self.x + x, y: self.y + y }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Segment(pub Point, pub Point);

impl Segment {
    /// Positive on one side of the line, negative on the other.
    fn side_of(self, point: Point) -> i64 {
        let Self(a, b) = self;
        i64::from(b.x - a.x) * i64::from(point.y - a.y) - i64::from(b.y - a.y) * i64::from(point.x - a.x)
    }

    /// Whether the boxes round the two come within a cell of each other.
    pub fn is_near(self, other: Self) -> bool {
        let overlap = |axis: fn(Point) -> i32| {
            let (ours, theirs) = ([self.0, self.1].map(axis), [other.0, other.1].map(axis));
            ours[0].min(ours[1]) <= theirs[0].max(theirs[1]) + Point::PER_CELL
                && theirs[0].min(theirs[1]) <= ours[0].max(ours[1]) + Point::PER_CELL
        };
        overlap(|point| point.x) && overlap(|point| point.y)
    }

    /// The same with either end first.
    pub fn undirected(self) -> Self {
        if (self.0.x, self.0.y) <= (self.1.x, self.1.y) { self } else { Self(self.1, self.0) }
    }

    /// Whether `wall` cuts this line. Its very tip counts, so nothing slips between joined walls.
    pub fn is_cut_by(self, wall: Self) -> bool {
        self.side_of(wall.0).signum() != self.side_of(wall.1).signum()
            && wall.side_of(self.0).signum() != wall.side_of(self.1).signum()
    }
}

impl Grid {
    pub fn centre(self, cell: Cell) -> Point {
        let (x, y) = (cell.x * Point::PER_CELL, cell.y * Point::PER_CELL);
        match self {
            Self::Hex => Point { x, y: y + x / 2 },
            Self::PointedHex => Point { x: x + y / 2, y },
            Self::Square => Point { x, y },
        }
    }

    /// Clockwise from the left end of the side toward facing 0.
    fn corner_offsets(self) -> &'static [(i32, i32)] {
        match self {
            Self::Hex => &[(-200, -300), (200, -300), (400, 0), (200, 300), (-200, 300), (-400, 0)],
            Self::PointedHex => &[(-300, -200), (0, -400), (300, -200), (300, 200), (0, 400), (-300, 200)],
            Self::Square => &[(-300, -300), (300, -300), (300, 300), (-300, 300)],
        }
    }

    pub fn corners(self, cell: Cell) -> impl Iterator<Item = Point> {
        self.corner_offsets().iter().map(move |&offset| self.centre(cell).plus(offset))
    }

    /// The side of a cell that lies toward `facing`. A square has none on its diagonals.
    pub fn edge(self, cell: Cell, facing: Facing) -> Option<Segment> {
        let corners = self.corner_offsets();
        let per_side = self.steps().len() / corners.len();
        let index = usize::from(facing.0);
        let corner = |index: usize| self.centre(cell).plus(corners[index % corners.len()]);
        (index % per_side == 0).then(|| Segment(corner(index / per_side), corner(index / per_side + 1)))
    }

    /// Left, centre and right: the side lines run a hair inside the outermost corners of both cells.
    pub fn lines_between(self, from: Cell, to: Cell) -> [Segment; 3] {
        let centre = Segment(self.centre(from), self.centre(to));
        let lean = |&offset: &(i32, i32)| centre.side_of(centre.0.plus(offset));
        let widest = self.corner_offsets().iter().map(lean).max().unwrap_or(0);
        // Two corners tie when a side runs along the line; start from its middle.
        let tied = self.corner_offsets().iter().filter(|offset| lean(offset) == widest);
        let (x, y, count) = tied.fold((0, 0, 0), |(x, y, count), offset| (x + offset.0, y + offset.1, count + 1));
        let shifted = |sign: i32| {
            let offset = (sign * x * 99 / (100 * count), sign * y * 99 / (100 * count));
            Segment(centre.0.plus(offset), centre.1.plus(offset))
        };
        [shifted(-1), centre, shifted(1)]
    }
}

/// Which of the lines between two cells something lies on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Touch {
    pub left: bool,
    pub right: bool,
    /// The centre line is blocked when it is closed on both sides, by one thing or by two.
    closes_left: bool,
    closes_right: bool,
}

impl Touch {
    pub const ALL: Self = Self { left: true, right: true, closes_left: true, closes_right: true };

    pub fn of_wall([left, centre, right]: [Segment; 3], wall: Segment) -> Self {
        let across = centre.is_cut_by(wall);
        Self { left: left.is_cut_by(wall), right: right.is_cut_by(wall), closes_left: across, closes_right: across }
    }

    pub fn centre(self) -> bool {
        self.closes_left && self.closes_right
    }

    pub fn either_side(self) -> bool {
        self.left || self.right
    }

    pub fn and(self, other: Self) -> Self {
        Self {
            left: self.left || other.left,
            right: self.right || other.right,
            closes_left: self.closes_left || other.closes_left,
            closes_right: self.closes_right || other.closes_right,
        }
    }
}

/// The centre line between two cells and the two lines beside it, tested against whole cells.
#[derive(Clone, Copy)]
pub(crate) struct SightLines {
    grid: Grid,
    from: Cell,
    span: Cell,
    /// Half a cell's width across the line, in the units of `across` below.
    width: i32,
}

impl SightLines {
    pub fn new(grid: Grid, from: Cell, to: Cell) -> Self {
        let span @ Cell { x: q, y: r } = to - from;
        let width = match grid.is_hex() {
            true => (q - r).abs().max((2 * q + r).abs()).max((q + 2 * r).abs()),
            false => q.abs() + r.abs(),
        };
        Self { grid, from, span, width }
    }

    #[inline]
    fn across(&self, cell: Cell) -> i32 {
        let offset = cell - self.from;
        (self.span.x * offset.y - self.span.y * offset.x) * if self.grid.is_hex() { 3 } else { 2 }
    }

    /// Most things are well off the line, and this is a cheaper test than `touch`.
    #[inline]
    pub fn is_near(&self, obstacle: Cell) -> bool {
        self.across(obstacle).abs() < 2 * self.width
    }

    pub fn touch(self, obstacle: Cell) -> Touch {
        let (span, offset, width, across) = (self.span, obstacle - self.from, self.width, self.across(obstacle));
        if !self.is_near(obstacle) || !(1..self.grid.dot(span, span)).contains(&self.grid.dot(span, offset)) {
            return Touch::default();
        }
        Touch {
            left: -2 * width < across && across <= 0,
            right: 0 <= across && across < 2 * width,
            closes_left: -width <= across && across < width,
            closes_right: -width < across && across <= width,
        }
    }
}
