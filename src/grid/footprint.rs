//! The cells that a figure covers.

use bevy_ecs::component::Component;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::{Cell, Facing, Grid, Pose, cells};

pub(crate) type Cells = SmallVec<[Cell; 4]>;

#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Size {
    #[default]
    One,
    /// Three hexes: a tail and two shoulders. It looks between its facing and the next.
    Triangle,
    /// Four hexes: a triangle with a head.
    Diamond,
    /// Squares, anchored at the top left whichever way it faces.
    TwoByTwo,
    ThreeByThree,
    FourByThree,
    FourByFour,
}

/// The anchor first; each size is a prefix.
static DIAMOND: [Cell; 4] = cells([(0, 0), (0, -1), (1, -1), (1, -2)]);

#[rustfmt::skip]
static BLOCK: [Cell; 16] = cells([
    (0, 0), (1, 0), (0, 1), (1, 1), (2, 0), (2, 1), (0, 2), (1, 2), (2, 2),
    (3, 0), (3, 1), (3, 2), (0, 3), (1, 3), (2, 3), (3, 3),
]);

impl Size {
    pub const KINDS: usize = 7;

    /// The cells covered when facing north, as offsets from the anchor.
    pub fn shape(self) -> &'static [Cell] {
        match self {
            Self::One => &DIAMOND[..1],
            Self::Triangle => &DIAMOND[..3],
            Self::Diamond => &DIAMOND,
            Self::TwoByTwo => &BLOCK[..4],
            Self::ThreeByThree => &BLOCK[..9],
            Self::FourByThree => &BLOCK[..12],
            Self::FourByFour => &BLOCK,
        }
    }

    pub fn is_block(self) -> bool {
        self.extent().0 > 1
    }

    /// The columns and rows of a block of squares.
    pub fn extent(self) -> (i32, i32) {
        match self {
            Self::One | Self::Triangle | Self::Diamond => (1, 1),
            Self::TwoByTwo => (2, 2),
            Self::ThreeByThree => (3, 3),
            Self::FourByThree => (4, 3),
            Self::FourByFour => (4, 4),
        }
    }

    pub fn of_extent(columns: i32, rows: i32) -> Self {
        let blocks = [Self::TwoByTwo, Self::ThreeByThree, Self::FourByThree, Self::FourByFour];
        blocks.into_iter().find(|size| size.extent() == (columns, rows)).unwrap_or_default()
    }

    pub fn is_large(self) -> bool {
        self != Self::One
    }

    #[inline]
    pub fn cells(self, pose: Pose) -> Cells {
        match self {
            Self::One => Cells::from_buf_and_len([pose.at; 4], 1),
            _ if self.is_block() => self.shape().iter().map(|&offset| pose.at + offset).collect(),
            _ => self.shape().iter().map(|offset| pose.at + offset.turned(pose.facing)).collect(),
        }
    }

    /// The poses with another facing that keep all but at most one of a large figure's hexes.
    pub fn turns(self, from: Pose) -> impl Iterator<Item = Pose> {
        static TURNS: std::sync::LazyLock<[Vec<Pose>; 3]> = std::sync::LazyLock::new(|| {
            [Vec::new(), Size::Triangle.turns_from_north(), Size::Diamond.turns_from_north()]
        });
        TURNS.get(self as usize).into_iter().flatten().map(move |turn| {
            Pose::new(from.at + turn.at.turned(from.facing), Grid::Hex.turn(from.facing, turn.facing.0.into()))
        })
    }

    fn turns_from_north(self) -> Vec<Pose> {
        let poses =
            (1..6).flat_map(|facing| Grid::Hex.within(Cell::default(), 3).map(move |at| Pose::new(at, Facing(facing))));
        poses.filter(|&pose| self.cells(pose).iter().filter(|cell| !self.shape().contains(cell)).count() <= 1).collect()
    }
}
