use super::*;
use crate::{battle::Library, files::Source, grid::Point};

/// The columns and rows, and the pixel under a cell's centre.
fn fitted(grid: Grid, picture: [f64; 2], fit: Fit, (column, row): (i32, i32)) -> ([i32; 2], [i32; 2]) {
    let ([from, to], at) = (fit.corners().unwrap(), grid.centre(grid.cell(column, row)));
    let pixel = |axis: fn(Point) -> i32, side: f64| {
        (f64::from(axis(at) - axis(from)) / f64::from(axis(to) - axis(from)) * side).round() as i32
    };
    (fit.size().unwrap(), [pixel(|point| point.x, picture[0]), pixel(|point| point.y, picture[1])])
}

fn marks(picture: [f64; 2], at: [(f64, f64); 2], apart: (f64, f64)) -> Marks {
    Marks { at: at.map(|(x, y)| (x / picture[0], y / picture[1])), apart }
}

#[test]
fn marks_fit_each_grid_to_the_far_corner() {
    let picture = [1000.0, 800.0];
    let cases = [
        // Cells of 47.5 by 52.25 pixels, from a centre at (30, 20).
        (Grid::Square, [(125.0, 72.25), (885.0, 699.25)], (16.0, 12.0), (20, 12), ([21, 15], [980, 647])),
        (Grid::Square, [(885.0, 72.25), (125.0, 699.25)], (16.0, 12.0), (20, 12), ([21, 15], [980, 647])),
        (Grid::Square, [(125.0, 67.5), (885.0, 67.5)], (16.0, 0.0), (20, 16), ([21, 17], [980, 780])),
        // Columns 45 apart and rows 50, from (30, 25). The marks are on cells (1, 1) and (20, 14).
        (Grid::Hex, [(75.0, 100.0), (930.0, 725.0)], (19.0, 12.5), (21, 14), ([22, 16], [975, 750])),
        (Grid::Hex, [(75.0, 100.0), (930.0, 725.0)], (19.0, 12.0), (21, 14), ([22, 16], [975, 750])),
        // Columns 50 apart and rows 45, from (25, 30). The marks are on cells (1, 1) and (18, 15).
        (Grid::PointedHex, [(100.0, 75.0), (950.0, 705.0)], (17.0, 14.0), (19, 16), ([20, 18], [975, 750])),
    ];
    for (grid, at, apart, cell, expected) in cases {
        let fit = Fit::of_marks(grid, picture, marks(picture, at, apart)).unwrap();
        assert_eq!(fitted(grid, picture, fit, cell), expected, "{grid:?} {at:?} {apart:?}");
    }
}

#[test]
fn columns_or_a_guess_fit_without_marks() {
    let picture = [2100.0, 1400.0];
    for (grid, rows) in [(Grid::Square, 20), (Grid::Hex, 17), (Grid::PointedHex, 23)] {
        assert_eq!(Fit::of_columns(grid, picture, 30.0).unwrap().size(), Ok([30, rows]), "{grid:?}");
    }
    let guess = |picture, name| Fit::guess(Grid::Square, picture, name).0.size().unwrap();
    assert_eq!(guess(picture, "Fox Den [15 x 10] 2100x1400"), [15, 10]);
    assert_eq!([guess(picture, "den 3x3"), guess([1400.0, 630.0], "den")], [[21, 14], [20, 9]]);
    assert!(guess([60_000.0, 10.0], "road")[0] <= 500);
}

#[test]
fn numbers_that_fit_no_grid_are_refused() {
    let picture = [1000.0, 800.0];
    let size = |at, apart| Fit::of_marks(Grid::Hex, picture, marks(picture, at, apart))?.size();
    let apart = [(0.0, 0.0), (f64::NAN, 1.0), (f64::INFINITY, 1.0), (1e300, 2.0), (900.0, 0.0)];
    assert!(apart.into_iter().all(|apart| size([(10.0, 10.0), (900.0, 700.0)], apart).is_err()));
    let others = [(10.0, 10.0), (1001.0, 50.0), (f64::NAN, 50.0)];
    assert!(others.into_iter().all(|other| size([(10.0, 10.0), other], (2.0, 2.0)).is_err()));
    assert!([0.0, -3.0, 501.0, f64::NAN].into_iter().all(|n| Fit::of_columns(Grid::Square, picture, n).is_err()));
}

#[test]
fn a_new_fit_keeps_everything_on_its_spot_of_the_picture() {
    let text = r#"Encounter(version: 1, name: "Yard", rules: "epic", sides: [(name: "Us"), (name: "Them")],
        figures: [(is: "Wick", side: "Us", at: (0, 1)), (is: "Kobold", side: "Them", at: (2, 0))],
        map: Map(version: 1, grid: Square, legend: {'.': (terrain: "Open Ground"), '#': (terrain: "Solid Obstacle")},
            picture: (file: "a.png", from: (-0.5, -0.5), to: (2.5, 1.5)), rows: ["...", "..#"],
            walls: [(along: Line((0.5, -0.5), (0.5, 0.5)))], lights: [(at: (1.0, 1.0), range: 2.0)]))"#;
    let picture = to_png(Pixmap::new(90, 60).unwrap()).unwrap();
    let old = Draft::read(&Source::new("", text), Library::shipped().with_picture(Some(picture.into())), None).unwrap();
    // Cells of 30 pixels become cells of 10.
    let new = refit(&old, marks([90.0, 60.0], [(5.0, 5.0), (85.0, 55.0)], (8.0, 5.0))).unwrap();
    let (map, wall) = (&new.map, new.map.wall_list()[0].line);
    assert_eq!((map.columns, map.rows, map.lights[0].at.in_cells(), map.lights[0].range), (9, 6, (4.0, 4.0), 6.0));
    assert_eq!([wall.0.in_cells(), wall.1.in_cells()], [(2.5, -0.5), (2.5, 2.5)]);
    assert!(map.tiles().all(|(cell, _)| map.is_walkable(cell) == (cell.x < 6 || cell.y < 3)));
    assert_eq!(new.setup.figures.iter().map(|it| it.pose.at.into()).collect::<Vec<(i32, i32)>>(), [(1, 4), (7, 1)]);
}
