//! Front, side and rear, and the hexes that a figure can strike (Pericle, "Facing").

use std::sync::LazyLock;

use super::content::Reach;
use crate::{
    battle::{Emphasis, Zone},
    grid::{Cell, Facing, Grid, Pose, Size},
};
use Sector::{Front, Rear, Side};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sector {
    Front,
    Side,
    Rear,
}

type Ring = &'static [(i32, i32, Sector)];

/// The hexes round a figure that faces north.
fn ring(size: Size) -> Ring {
    #[rustfmt::skip]
    const RINGS: [Ring; 3] = [
        &[(-1, 0, Front), (0, -1, Front), (1, -1, Front), (-1, 1, Side), (1, 0, Side), (0, 1, Rear)],
        &[(-1, -1, Front), (0, -2, Front), (1, -2, Front), (2, -2, Front), (2, -1, Front),
          (-1, 0, Side), (1, 0, Side), (-1, 1, Rear), (0, 1, Rear)],
        &[(0, -2, Front), (1, -3, Front), (2, -3, Front), (2, -2, Front),
          (-1, -1, Side), (-1, 0, Side), (2, -1, Side), (1, 0, Side), (-1, 1, Rear), (0, 1, Rear)],
    ];
    RINGS[size as usize]
}

pub fn sectors(size: Size, pose: Pose) -> impl Iterator<Item = (Cell, Sector)> {
    ring(size).iter().map(move |&(q, r, sector)| (pose.at + Cell::new(q, r).turned(pose.facing), sector))
}

pub fn zones(size: Size, pose: Pose, is_alert: bool) -> Vec<Zone> {
    let zone = |(wanted, word, emphasis)| {
        let cells = sectors(size, pose)
            .filter(|&(_, sector)| wanted == if is_alert { Front } else { sector })
            .map(|(cell, _)| cell)
            .collect();
        Zone { word, cells, emphasis, is_outline: false }
    };
    [(Front, "front", Emphasis::Strong), (Side, "side", Emphasis::Middling), (Rear, "rear", Emphasis::Weak)]
        .map(zone)
        .into()
}

/// The square of an offset's true length, in hexes.
pub fn length_squared(Cell { x: q, y: r }: Cell) -> i32 {
    q * q + q * r + r * r
}

/// Any hex takes the class of the nearest hex of the ring. A tie is a side.
pub fn sector(size: Size, pose: Pose, cell: Cell) -> Sector {
    let local @ Cell { x: q, y: r } = (cell - pose.at).turned(Grid::Hex.turn(Facing(0), -i32::from(pose.facing.0)));
    let (is_front, is_rear) = if size.is_large() {
        let nearest = |wanted| {
            ring(size)
                .iter()
                .filter(|hex| hex.2 == wanted)
                .map(|&(q, r, _)| length_squared(local - Cell::new(q, r)))
                .min()
        };
        let [front, side, rear] = [Front, Side, Rear].map(nearest);
        (front < side.min(rear), rear < side.min(front))
    } else {
        (q + 2 * r < 0, r > q && 2 * q + r > 0)
    };
    match (is_front, is_rear) {
        (true, _) => Front,
        (_, true) => Rear,
        _ => Side,
    }
}

/// The hexes within a weapon's reach, before cover.
pub fn reach_cells(size: Size, reach: Reach, pose: Pose) -> impl Iterator<Item = Cell> {
    static TABLE: LazyLock<[[Vec<Cell>; 3]; 3]> = LazyLock::new(|| {
        [Size::One, Size::Triangle, Size::Diamond].map(|size| {
            [Reach::Adjacent, Reach::Two, Reach::Pike].map(|reach| {
                let is_in_reach = |&cell: &Cell| {
                    reach.distances().contains(&gap(size.shape(), &[cell]))
                        && sector(size, Pose::default(), cell) == Front
                };
                Grid::Hex.within(Cell::default(), 5).filter(is_in_reach).collect()
            })
        })
    });
    TABLE[size as usize][reach as usize].iter().map(move |offset| pose.at + offset.turned(pose.facing))
}

/// The distance between the nearest hexes of two footprints.
pub fn gap(from: &[Cell], to: &[Cell]) -> i32 {
    match (from, to) {
        ([from], [to]) => from.hexes_to(*to),
        _ => from.iter().flat_map(|from| to.iter().map(|to| from.hexes_to(*to))).min().unwrap_or(0),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn beyond_adjacent(size: Size, reach: Reach) -> Vec<(i32, i32)> {
        let far = reach_cells(size, reach, Pose::default()).filter(|&cell| gap(size.shape(), &[cell]) > 1);
        let mut far: Vec<_> = far.map(Into::into).collect();
        far.sort_unstable();
        far
    }

    #[test]
    fn reach_adds_the_front_hexes_of_the_next_ring() {
        assert_eq!(beyond_adjacent(Size::One, Reach::Two), [(-2, 0), (-1, -1), (0, -2), (1, -2), (2, -2)]);
        assert_eq!(
            beyond_adjacent(Size::Triangle, Reach::Two),
            [(-2, -1), (-1, -2), (0, -3), (1, -3), (2, -3), (3, -3), (3, -2), (3, -1)]
        );
        assert_eq!(beyond_adjacent(Size::Diamond, Reach::Two), [(0, -3), (1, -4), (2, -4), (3, -4), (3, -3)]);
        assert_eq!(reach_cells(Size::One, Reach::Pike, Pose::default()).count(), 14);
    }

    #[test]
    fn the_front_arc_leaves_out_its_border() {
        let of = |q, r| sector(Size::One, Pose::default(), Cell::new(q, r));
        assert_eq!([of(3, -2), of(2, -1), of(4, -2), of(1, 1), of(0, 2)], [Front, Side, Side, Side, Rear]);
    }
}
