use super::*;
use crate::{
    files::{Source, shipped},
    grid::Size,
};

fn squares(rows: &[&str], walls: &str) -> Map {
    let text = format!(
        r#"Map(version: 1, grid: Square, rows: {rows:?}, walls: [{walls}],
            legend: {{'.': (terrain: "Grass"), '#': (terrain: "Masonry"), 'b': (terrain: "Grass", prop: "Barrels")}})"#
    );
    Map::read(Source::new("", &text).root(), &Scenery::read(&shipped::source(SCENERY_FILE).unwrap()).unwrap()).unwrap()
}

const CORNER: Cell = Cell::new(0, 0);
const DIAGONAL: Cell = Cell::new(1, 1);

#[test]
fn a_diagonal_passes_something_low_but_not_a_solid_corner_or_the_end_of_a_wall() {
    let can_cross = |rows: &[&str], walls| squares(rows, walls).can_slide(&[CORNER], DIAGONAL, |_| true);
    assert!(can_cross(&[".b", "b."], ""));
    assert!(!can_cross(&[".#", ".."], ""));
    assert!(!can_cross(&["..", ".."], "(along: Edge((0, 0), E))"));
}

#[test]
fn cover_on_squares_is_complete_only_when_all_three_lines_are_blocked() {
    let cover = |rows: &[&str], walls, to| squares(rows, walls).obstruction(CORNER, to, &[]).cover();
    let (ahead, askew) = (Cell::new(4, 0), Cell::new(4, 2));
    assert_eq!(cover(&[".....", "#####", "....."], "", ahead), Cover::None, "along a wall");
    assert_eq!(cover(&["..#..", ".....", "....."], "", ahead), Cover::Complete);
    assert_eq!(cover(&["..b..", ".....", "....."], "", ahead), Cover::Partial);
    assert_eq!(cover(&["..#..", ".....", "....."], "", askew), Cover::Partial);
    assert_eq!(cover(&["....#", ".....", "#...."], "", askew), Cover::None);
    assert_eq!(cover(&[".#", "#."], "", DIAGONAL), Cover::Complete, "between two corners that meet");
    assert_eq!(cover(&["....."], "(kind: Door, along: Edge((1, 0), E))", ahead), Cover::Complete);
}

#[test]
fn an_area_is_a_block_on_squares_and_stops_at_walls_and_shut_doors() {
    assert_eq!(squares(&["....."; 5], "").area(&[Cell::new(2, 2)], 1, &[]).len(), 9);
    let map = squares(&["......"], "(kind: Door, along: Edge((1, 0), E))");
    assert_eq!([&[][..], &[WallId(0)]].map(|open| map.area(&[CORNER], 4, open).len()), [2, 5]);
}

#[test]
fn a_block_goes_round_by_the_gap_that_it_fits() {
    let map = squares(&[".......", "...#...", "...#...", ".......", "......."], "");
    let steps = |size| map.distances_to(Cell::new(6, 0), Walker::Sliding(size)).from(CORNER);
    assert_eq!(steps(Size::One), 6);
    // Three down to the wide gap, three through it without clipping a corner, and two up to be one from the goal.
    assert_eq!(steps(Size::TwoByTwo), 3 + 3 + 2 + 1);
}

/// Walls of every length and slant.
fn thicket(grid: Grid, seed: u64) -> Map {
    use rand::{RngExt, SeedableRng};
    let (mut rng, scenery) = (rand_pcg::Pcg32::seed_from_u64(seed), Scenery::shipped().unwrap());
    let mut point = |span: i32| (rng.random_range(0..span * 600), rng.random_range(0..span * 600));
    let wall = |_| {
        let from = crate::grid::Point { x: -1200, y: -1200 }.plus(point(24));
        Wall::new(WallKind::Wall, Segment(from, from.plus(point(8)).plus((-2400, -2400))))
    };
    Map::new(grid, (0, 0), 20, vec![scenery.tile("Grass").unwrap(); 400], (0..25).map(wall).collect())
}

#[test]
fn vision_agrees_with_lines_drawn_one_by_one() {
    for (grid, seed) in
        [Grid::Hex, Grid::PointedHex, Grid::Square].into_iter().flat_map(|grid| (0..6).map(move |seed| (grid, seed)))
    {
        let (map, eye) = (thicket(grid, seed), grid.cell(10, 10));
        let seen: CellSet = map.vision(&[]).from(eye, None).into_iter().collect();
        let is_clear = |to| map.walls().all(|(_, wall)| !Segment(grid.centre(eye), to).is_cut_by(wall.line));
        for (index, (cell, _)) in map.tiles().enumerate() {
            let centre = grid.centre(cell);
            let inner = grid
                .corners(cell)
                .map(|corner| centre.plus(((corner.x - centre.x) * 3 / 4, (corner.y - centre.y) * 3 / 4)));
            let clear: Vec<bool> = inner.chain([centre]).map(is_clear).collect();
            assert!(!seen.has(index) || clear.contains(&true), "{grid:?} {seed}: {cell:?} shows through a wall");
            assert!(seen.has(index) || clear.contains(&false), "{grid:?} {seed}: {cell:?} is in plain sight");
        }
        assert_eq!(ron::from_str::<CellSet>(&ron::to_string(&seen).unwrap()).unwrap(), seen);
    }
}
