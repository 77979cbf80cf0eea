use std::collections::HashSet;

use super::*;
use crate::{
    files::Source,
    grid::{Cell, Size},
    map::{Footing, Walker, WallKind},
};

const GRIDS: [Grid; 3] = [Grid::Hex, Grid::PointedHex, Grid::Square];

/// Checks a map for each grid and seed, with words that say which it is.
fn each(style: Style, size: (i32, i32), seeds: u64, mut check: impl FnMut(&Map, &str)) {
    let scenery = Scenery::shipped().unwrap();
    for (grid, seed) in GRIDS.into_iter().flat_map(|grid| (0..seeds).map(move |seed| (grid, seed))) {
        let map = generate(style, grid, size, seed, &scenery).unwrap();
        check(&map, &format!("{style:?}, {grid:?}, {size:?}, seed {seed}"));
    }
}

fn walkable(map: &Map) -> Vec<Cell> {
    map.tiles().map(|(cell, _)| cell).filter(|&cell| map.is_walkable(cell)).collect()
}

fn assert_playable(map: &Map, which: &str) {
    let cells = walkable(map);
    let share = cells.len() * 100 / map.len();
    assert!((25..=95).contains(&share), "{which}: {share}% can be walked on");
    let distances = map.distances_once(cells[0], Walker::Sliding(Size::One));
    assert_eq!(cells.iter().find(|&&cell| !distances.reaches(cell)), None, "{which}");
}

#[test]
fn every_map_is_connected_and_has_a_fair_share_of_open_ground() {
    for style in Style::ALL {
        for (size, seeds) in [((8, 8), 12), ((9, 15), 6), ((30, 20), 6), ((8, 70), 2), ((70, 8), 2), ((57, 44), 1)] {
            each(style, size, seeds, |map, which| {
                assert_eq!((map.columns, map.rows), size, "{which}");
                assert_playable(map, which);
            });
        }
    }
}

#[test]
fn a_seed_makes_one_map_and_another_seed_another() {
    for style in Style::ALL {
        let texts = || {
            let mut texts = Vec::new();
            each(style, (24, 16), 3, |map, _| texts.push(map.to_text()));
            texts
        };
        assert_eq!(texts(), texts());
        assert_eq!(texts().iter().collect::<HashSet<_>>().len(), 3 * GRIDS.len());
    }
}

#[test]
fn a_map_reads_back_as_it_was_made() {
    let scenery = Scenery::shipped().unwrap();
    for style in Style::ALL {
        each(style, (31, 22), 2, |map, which| {
            assert!(Map::read(Source::new("", &map.to_text()).root(), &scenery).unwrap() == *map, "{which}");
        });
    }
}

#[test]
fn a_size_out_of_range_is_refused() {
    let scenery = Scenery::shipped().unwrap();
    for size in [(7, 8), (8, 7), (0, 0), (-9, -9), (501, 8), (i32::MAX, i32::MAX)] {
        let refusal = generate(Style::Cave, Grid::Hex, size, 1, &scenery).unwrap_err();
        assert!(refusal.contains("8 to 500 columns and rows"), "{refusal}");
    }
}

#[test]
fn a_shut_door_cannot_be_stepped_round() {
    each(Style::Dungeon, (30, 20), 4, |map, which| {
        let is_door = |id| map.wall(id).unwrap().kind == WallKind::Door;
        assert!(map.walls().any(|(id, _)| is_door(id)), "{which}");
        let mut locked = map.clone();
        locked.set_walls(map.walls().map(|(_, wall)| crate::map::Wall::new(WallKind::Wall, wall.line)).collect());
        for cell in walkable(map) {
            for &(beyond, _) in map.crossings(cell).iter().filter(|&&(next, id)| is_door(id) && map.is_walkable(next)) {
                // The shortest loop goes through two more rooms, and a gap beside the door would be a few steps.
                let steps = locked.distances_once(cell, Walker::Sliding(Size::One)).from(beyond);
                assert!(steps > 6, "{which}: {steps} steps from {cell:?}");
            }
        }
    });
}

#[test]
fn a_dungeon_is_enclosed_and_has_a_light_at_each_brazier() {
    each(Style::Dungeon, (30, 20), 4, |map, which| {
        let braziers = map.tiles().filter(|(_, tile)| tile.name().as_str() == "Brazier");
        let places: Vec<_> = braziers.map(|(cell, _)| map.grid.centre(cell)).collect();
        assert!(!places.is_empty(), "{which}");
        assert_eq!(map.lights.iter().map(|light| light.at).collect::<Vec<_>>(), places, "{which}");
        let is_inside = |cell| map.grid.neighbours(cell).all(|next| map.tile(next).is_some());
        assert!(walkable(map).into_iter().all(is_inside), "{which}");
    });
}

#[test]
fn a_forests_stream_runs_from_edge_to_edge() {
    each(Style::Forest, (30, 20), 4, |map, which| {
        let is_wet = |row| (0..30).any(|column| map.footing(map.grid.cell(column, row)) == Some(Footing::Water));
        assert!(is_wet(0) && is_wet(19), "{which}");
    });
}
