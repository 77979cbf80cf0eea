use super::*;

const ORIGIN: Cell = Cell::new(0, 0);

#[test]
fn turning_runs_clockwise_from_north() {
    for facing in Grid::Hex.facings() {
        assert_eq!(Cell::new(0, -1).turned(facing), Grid::Hex.step(ORIGIN, facing));
    }
    assert_eq!(Size::Triangle.cells(Pose::new(ORIGIN, Facing(1)))[..], cells([(0, 0), (1, -1), (1, 0)]));
}

#[test]
fn a_triangle_has_eleven_turns_and_a_diamond_nine() {
    assert_eq!(Size::Triangle.turns(Pose::default()).count(), 11);
    assert_eq!(Size::Diamond.turns(Pose::default()).count(), 9);
}

#[test]
fn odd_hex_columns_sit_half_a_cell_lower() {
    assert_eq!(Grid::Hex.centre(Grid::Hex.cell(1, 0)), Point { x: 600, y: 300 });
    assert_eq!(Grid::Hex.centre(Grid::Hex.cell(2, 0)), Point { x: 1200, y: 0 });
    for grid in [Grid::Hex, Grid::Square] {
        for cell in grid.within(ORIGIN, 4) {
            let (column, row) = grid.column_and_row(cell);
            assert_eq!(grid.cell(column, row), cell);
        }
    }
}

#[test]
fn a_diagonal_on_squares_is_one_step() {
    assert_eq!(Grid::Square.distance(ORIGIN, Cell::new(3, -3)), 3);
    assert_eq!(Grid::Square.within(ORIGIN, 1).count(), 9);
}

#[test]
fn an_edge_cuts_only_the_step_across_it() {
    for facing in Grid::Hex.facings() {
        let edge = Grid::Hex.edge(ORIGIN, facing).unwrap();
        for other in Grid::Hex.facings() {
            let step = Segment(Grid::Hex.centre(ORIGIN), Grid::Hex.centre(Grid::Hex.step(ORIGIN, other)));
            assert_eq!(step.is_cut_by(edge), facing == other);
        }
    }
}

#[test]
fn the_lines_stray_at_most_one_column_and_reversing_swaps_the_sides() {
    for to in Grid::Hex.within(ORIGIN, 9) {
        let lines = SightLines::new(ORIGIN, to);
        for obstacle in Grid::Hex.within(ORIGIN, 11) {
            let (touch, back) = (lines.touch(obstacle), SightLines::new(to, ORIGIN).touch(obstacle));
            assert_eq!((touch.left, touch.right), (back.right, back.left));
            assert!(
                !touch.either_side() || (to.x.min(0) - 1..=to.x.max(0) + 1).contains(&obstacle.x),
                "{to:?} {obstacle:?}"
            );
        }
    }
}

#[test]
fn the_drawn_lines_cross_the_hexes_that_the_rules_say_they_do() {
    for to in Grid::Hex.within(ORIGIN, 6).filter(|&to| ORIGIN.hexes_to(to) > 1) {
        let drawn = Grid::Hex.lines_between(ORIGIN, to);
        for obstacle in Grid::Hex.within(ORIGIN, 7).filter(|&cell| cell != ORIGIN && cell != to) {
            let edges = Grid::Hex.facings().filter_map(|facing| Grid::Hex.edge(obstacle, facing));
            let crossed = edges.fold(Touch::default(), |touch, edge| touch.and(Touch::of_wall(drawn, edge)));
            let ruled = SightLines::new(ORIGIN, to).touch(obstacle);
            assert_eq!((crossed.left, crossed.right), (ruled.left, ruled.right), "{to:?} {obstacle:?}");
        }
    }
}

#[test]
fn a_search_goes_round_a_risk_when_it_can_and_through_it_when_it_must() {
    let risky = Cell::new(0, -1);
    let search = Search::new(Pose::default(), 3, |from, steps| {
        steps.extend(Grid::Hex.neighbours(from.at).map(|at| Step {
            to: Pose { at, ..from },
            cost: 1,
            risk: (at == risky).into(),
            ends: false,
        }));
    });
    let way_to = |at| search.reached().find(|(_, step)| step.to.at == at).map(|(_, step)| (step.cost, step.risk));
    assert_eq!(way_to(Cell::new(0, -2)), Some((3, 0)));
    assert_eq!(way_to(Cell::new(0, -3)), Some((3, 1)));
    assert_eq!(way_to(Cell::new(0, -4)), None);
}
