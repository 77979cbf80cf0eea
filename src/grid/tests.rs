use super::*;

const ORIGIN: Cell = Cell::new(0, 0);
const GRIDS: [Grid; 3] = [Grid::Hex, Grid::PointedHex, Grid::Square];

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
fn odd_columns_of_flat_hexes_sit_lower_and_odd_rows_of_pointed_ones_to_the_right() {
    assert_eq!(Grid::Hex.centre(Grid::Hex.cell(1, 0)), Point { x: 600, y: 300 });
    assert_eq!(Grid::Hex.centre(Grid::Hex.cell(2, 0)), Point { x: 1200, y: 0 });
    assert_eq!(Grid::PointedHex.centre(Grid::PointedHex.cell(0, 1)), Point { x: 300, y: 600 });
    assert_eq!(Grid::PointedHex.centre(Grid::PointedHex.cell(0, 2)), Point { x: 0, y: 1200 });
    for grid in GRIDS {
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
    for (grid, facing) in
        [Grid::Hex, Grid::PointedHex].map(|grid| grid.facings().map(move |to| (grid, to))).into_iter().flatten()
    {
        let edge = grid.edge(ORIGIN, facing).unwrap();
        for other in grid.facings() {
            let step = Segment(grid.centre(ORIGIN), grid.centre(grid.step(ORIGIN, other)));
            assert_eq!(step.is_cut_by(edge), facing == other);
        }
    }
}

#[test]
fn compass_points_lie_the_way_that_they_say() {
    for grid in GRIDS {
        for (facing, compass) in grid.facings().zip(grid.compass()) {
            let (Point { x, y }, name) = (grid.centre(grid.step(ORIGIN, facing)), format!("{compass:?}"));
            let sign = |less, more| i32::from(name.contains(more)) - i32::from(name.contains(less));
            assert_eq!((x.signum(), y.signum()), (sign('W', 'E'), sign('N', 'S')), "{grid:?} {name}");
        }
    }
}

#[test]
fn the_lines_stray_at_most_one_column_and_reversing_swaps_the_sides() {
    for grid in GRIDS {
        for (to, obstacle) in
            pairs(&grid.within(ORIGIN, 9).collect::<Vec<_>>(), &grid.within(ORIGIN, 11).collect::<Vec<_>>())
        {
            let touch = SightLines::new(grid, ORIGIN, to).touch(obstacle);
            let back = SightLines::new(grid, to, ORIGIN).touch(obstacle);
            assert_eq!((touch.left, touch.right, touch.centre()), (back.right, back.left, back.centre()));
            assert!(
                !touch.either_side() || (to.x.min(0) - 1..=to.x.max(0) + 1).contains(&obstacle.x),
                "{to:?} {obstacle:?}"
            );
        }
    }
}

#[test]
fn the_drawn_lines_cross_the_cells_that_the_rules_say_they_do() {
    for grid in GRIDS {
        for to in grid.within(ORIGIN, 6).filter(|&to| grid.distance(ORIGIN, to) > 1) {
            let drawn = grid.lines_between(ORIGIN, to);
            for obstacle in grid.within(ORIGIN, 7).filter(|&cell| cell != ORIGIN && cell != to) {
                let edges = grid.facings().filter_map(|facing| grid.edge(obstacle, facing));
                let crossed = edges.fold(Touch::default(), |touch, edge| touch.and(Touch::of_wall(drawn, edge)));
                let ruled = SightLines::new(grid, ORIGIN, to).touch(obstacle);
                assert_eq!((crossed.left, crossed.right), (ruled.left, ruled.right), "{grid:?} {to:?} {obstacle:?}");
            }
        }
    }
}

#[test]
fn a_straight_walk_takes_the_fewest_steps_and_stays_on_the_line() {
    let walk = |to| Grid::Square.line(ORIGIN, to).collect::<Vec<_>>();
    assert_eq!(walk(Cell::new(3, 1)), cells([(1, 0), (2, 1), (3, 1)]));
    assert_eq!(walk(Cell::new(-2, 2)), cells([(-1, 1), (-2, 2)]));
    for (grid, to) in GRIDS.into_iter().flat_map(|grid| grid.within(ORIGIN, 9).map(move |to| (grid, to))) {
        let walk: Vec<_> = [ORIGIN].into_iter().chain(grid.line(ORIGIN, to)).collect();
        assert_eq!((walk.len() as i32 - 1, walk.last()), (grid.distance(ORIGIN, to), Some(&to)));
        assert!(walk.windows(2).all(|step| grid.distance(step[0], step[1]) == 1));
        let on_line = |&cell: &Cell| cell == to || SightLines::new(grid, ORIGIN, to).touch(cell).either_side();
        assert!(walk[1..].iter().all(on_line), "{grid:?} {walk:?}");
    }
}

#[test]
fn a_block_keeps_its_squares_as_it_turns_and_is_measured_from_the_nearest() {
    let block = Size::TwoByTwo.cells(Pose::new(ORIGIN, Facing(5)));
    assert_eq!(block[..], cells([(0, 0), (1, 0), (0, 1), (1, 1)]));
    assert_eq!([Cell::new(4, 1), Cell::new(-3, 4)].map(|cell| Grid::Square.gap(&block, &[cell])), [3, 3]);
    assert_eq!(Size::ThreeByThree.cells(Pose::default()).len(), 9);
}

#[test]
fn a_search_goes_round_a_risk_when_it_can_and_through_it_when_it_must() {
    let risky = Cell::new(0, -1);
    let search = Search::new(Pose::default(), 3, |Step { to: from, .. }, steps| {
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
