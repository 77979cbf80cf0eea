//! Bursts, Cones, Lines and Walls as squares (§6.2).

use super::Block;
use crate::grid::Cell;

/// The nearest of the eight directions.
pub fn direction(offset: Cell) -> Cell {
    let (x, y) = (offset.x.abs(), offset.y.abs());
    let keep = |own: i32, other: i32| i32::from(2 * own >= other);
    Cell::new(offset.x.signum() * keep(x, y), offset.y.signum() * keep(y, x))
}

pub fn scaled(step: Cell, times: i32) -> Cell {
    Cell::new(step.x * times, step.y * times)
}

/// A quarter turn, from +x toward +y.
pub fn across(step: Cell) -> Cell {
    Cell::new(-step.y, step.x)
}

/// It leans to whichever side of its direction `toward` lies on.
pub fn cone(from: Cell, toward: Cell, length: i32) -> Vec<Cell> {
    let (offset, way) = (toward - from, direction(toward - from));
    let lean = if way.x * offset.y - way.y * offset.x < 0 { -1 } else { 1 };
    // On a diagonal, a row is bent round the corner of its ring.
    let sideways = |k: i32| match way.x != 0 && way.y != 0 {
        true => scaled(direction(scaled(across(way), k.signum()) - way), k.abs()),
        false => scaled(across(way), k),
    };
    (1..=length)
        .flat_map(|d| (-((d - 1) / 2)..=d / 2).map(move |k| from + scaled(way, d) + sideways(k * lean)))
        .collect()
}

pub fn line(from: Cell, toward: Cell, length: i32) -> Vec<Cell> {
    let offset = toward - from;
    let larger = offset.x.abs().max(offset.y.abs()).max(1);
    let rounded = |part: i32, nth: i32| part.signum() * ((2 * nth * part.abs() + larger) / (2 * larger));
    (1..=length).map(|nth| from + Cell::new(rounded(offset.x, nth), rounded(offset.y, nth))).collect()
}

/// The same line again, one square along its minor axis.
pub fn doubled(mut line: Vec<Cell>, offset: Cell) -> Vec<Cell> {
    let aside = if offset.x.abs() >= offset.y.abs() { Cell::new(0, 1) } else { Cell::new(1, 0) };
    line.extend(line.clone().into_iter().map(|cell| cell + aside));
    line
}

/// Through `middle`, square to the line from the user.
pub fn wall(from: Block, middle: Cell, length: i32) -> Vec<Cell> {
    let way = direction(middle + middle - from.centre());
    let along = if way == Cell::default() { Cell::new(1, 0) } else { across(way) };
    (0..length).map(|nth| middle + scaled(along, nth - (length - 1) / 2)).collect()
}

/// The squares within `reach` that are not behind the user.
pub fn half_circle(from: Block, toward: Cell, reach: i32) -> Vec<Cell> {
    let way = direction(toward - from.nearest(toward));
    let is_ahead = |&cell: &Cell| {
        let offset = cell + cell - from.centre();
        !from.contains(cell) && offset.x * way.x + offset.y * way.y >= 0
    };
    from.grown(reach).cells().filter(is_ahead).collect()
}

/// The square beside the user that way, and the two next to it round the ring.
pub fn front(from: Block, toward: Cell) -> Vec<Cell> {
    let middle = from.nearest(toward) + direction(toward - from.nearest(toward));
    let is_next = |&cell: &Cell| !from.contains(cell) && (cell.x - middle.x).abs() + (cell.y - middle.y).abs() <= 1;
    from.grown(1).cells().filter(is_next).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sorted(cells: impl IntoIterator<Item = (i32, i32)>) -> Vec<Cell> {
        let mut cells: Vec<_> = cells.into_iter().map(|(x, y)| Cell::new(x, y)).collect();
        cells.sort();
        cells
    }

    fn cone_toward(x: i32, y: i32, length: i32) -> Vec<Cell> {
        sorted(cone(Cell::default(), Cell::new(x, y), length).into_iter().map(Into::into))
    }

    #[test]
    fn t5_cones_lean_to_the_side_that_is_aimed_at() {
        let straight = [(1, 0), (2, 0), (2, 1), (3, -1), (3, 0), (3, 1), (4, -1), (4, 0), (4, 1), (4, 2)];
        assert_eq!(cone_toward(4, 1, 4), sorted(straight));
        assert_eq!(cone_toward(4, -1, 4), sorted(straight.map(|(x, y)| (x, -y))));
        assert_eq!(cone_toward(2, 3, 3), sorted([(1, 1), (2, 2), (1, 2), (3, 2), (3, 3), (2, 3)]));
    }

    #[test]
    fn cones_have_the_same_number_of_squares_every_way() {
        for (toward, (length, count)) in
            Block::spot(Cell::default(), 0).grown(3).cells().zip([(3, 6), (4, 10), (6, 21)].into_iter().cycle())
        {
            let mut cells = cone_toward(toward.x, toward.y, length);
            cells.dedup();
            assert!(cells.len() == count || toward == Cell::default(), "{toward:?}");
        }
    }

    #[test]
    fn t6_a_line_rounds_halves_away_from_zero() {
        assert_eq!(line(Cell::default(), Cell::new(5, 2), 6), sorted([(1, 0), (2, 1), (3, 1), (4, 2), (5, 2), (6, 2)]));
        assert_eq!(line(Cell::default(), Cell::new(-2, -1), 1), [Cell::new(-1, -1)]);
    }
}
