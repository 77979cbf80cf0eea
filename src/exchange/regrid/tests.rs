use super::*;
use crate::{
    battle::{GoalEntry, Library},
    files::Source,
    map::Scenery,
    rules,
};

const GRIDS: [Grid; 3] = [Grid::Hex, Grid::PointedHex, Grid::Square];

/// On the plane, in cells across the flats.
fn gap(a: (Grid, Point), b: (Grid, Point)) -> f32 {
    let (a, b) = (art::place(a.0, a.1), art::place(b.0, b.1));
    (a[0] - b[0]).hypot(a[1] - b[1]) / art::ROW_HEIGHT
}

fn read(text: &str) -> Draft {
    Draft::read(&Source::new("", text), Library::shipped(), None).unwrap()
}

#[test]
fn every_shipped_encounter_can_be_played_on_each_grid_that_its_rules_allow() {
    for (id, grid) in rules::shipped_ids().flat_map(|id| GRIDS.map(|grid| (id, grid))) {
        let old = Draft::open(id.as_ref()).unwrap();
        if id.starts_with("pericle") && grid == Grid::Square {
            assert!(regrid(&old, grid).unwrap_err().contains("played on hexes"));
            continue;
        } else if id.starts_with("terhia") && grid != Grid::Square {
            assert!(regrid(&old, grid).unwrap_err().contains("played on squares"));
            continue;
        }
        let new = regrid(&old, grid).unwrap();
        assert_eq!(new.scenario().err(), None, "{id} on {grid:?}");
        let at = |draft: &Draft, cell| (draft.map.grid, draft.map.grid.centre(cell));
        for (was, is) in old.setup.figures.iter().zip(&new.setup.figures) {
            assert!(gap(at(&old, was.pose.at), at(&new, is.pose.at)) < 3.0, "{id} on {grid:?}: {}", is.is);
        }
        if let GoalEntry::Reach { cells, .. } | GoalEntry::Hold { cells, .. } = &new.setup.sides[0].goal {
            assert!(cells.iter().all(|&(x, y)| new.map.is_walkable(grid.cell(x.into(), y.into()))), "{id}");
        }
    }
}

#[test]
fn what_is_on_the_plane_stays_and_a_narrow_passage_is_still_open() {
    let old = read(
        r#"Map(version: 1, grid: Square, legend: {'.': (terrain: "Grass"), '~': (terrain: "Water")},
            picture: (file: "a.png", from: (-0.5, -0.5), to: (5.5, 3.5)), rows: ["......", "......", "......", "~~~~~~"],
            walls: [(along: Line((-0.5, 0.5), (5.5, 0.5))), (along: Line((-0.5, 1.5), (5.5, 1.5)))],
            lights: [(at: (4.0, 1.0), range: 2.0)], labels: [(at: (5.0, 3.0), text: "Ford")])"#,
    );
    let points = |map: &Map| {
        let ends = map.wall_list().iter().flat_map(|wall| [wall.line.0, wall.line.1]);
        let all = ends.chain(map.picture.clone().unwrap().corners).chain([map.lights[0].at, map.labels[0].at]);
        all.map(|point| (map.grid, point)).collect::<Vec<_>>()
    };
    for (grid, size) in [(Grid::Hex, (7, 4)), (Grid::PointedHex, (6, 5))] {
        let map = regrid(&old, grid).unwrap().map;
        assert_eq!(((map.columns, map.rows), points(&map).len()), (size, 8));
        assert!(points(&old.map).into_iter().zip(points(&map)).all(|(was, is)| gap(was, is) < 0.004));
        let is_wet = |row| (0..map.columns).map(move |column| grid.cell(column, row)).map(|at| !map.is_walkable(at));
        assert!(is_wet(map.rows - 1).all(|is| is) && !is_wet(2).any(|is| is));
    }
    let map = regrid(&old, Grid::Hex).unwrap().map;
    let barrier = |from: (i32, i32), to: (i32, i32)| {
        map.barrier(Grid::Hex.cell(from.0, from.1), Grid::Hex.cell(to.0, to.1), &[]).is_some()
    };
    assert!((0..6).all(|x| !barrier((x, 1), (x + 1, 1)) && barrier((x, 1), (x, 0)) && barrier((x, 1), (x, 2))));
}

#[test]
fn a_draft_with_no_figures_changes_its_rules_and_too_many_cells_are_refused() {
    let grass = Scenery::shipped().unwrap().tile("Grass").unwrap();
    let draft = |grid, columns| Draft::of_map(Map::filled(grid, columns, 2, grass), "Field");
    assert_eq!(draft(Grid::Hex, 4).setup.rules().name(), "pericle");
    assert_eq!(regrid(&draft(Grid::Hex, 4), Grid::Square).unwrap().setup.rules().name(), "epic");
    assert!(regrid(&draft(Grid::Square, 500), Grid::Hex).unwrap_err().contains("1 to 500 columns"));
}
