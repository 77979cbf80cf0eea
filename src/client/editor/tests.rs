use bevy_egui::egui::Modifiers;
use rand::{RngExt, SeedableRng, seq::IndexedRandom};
use rand_pcg::Pcg32;

use super::*;
use crate::{art, battle::Library, files::Source, grid::Size, map::Walker};

const GRIDS: [Grid; 3] = [Grid::Hex, Grid::PointedHex, Grid::Square];

fn editor(grid: Grid) -> Editor {
    let mut editor = Editor::blank().unwrap();
    editor.adopt(Draft::of_map(Map::filled(grid, 16, 12, editor.grass), "Trial"), true);
    editor.read_roster();
    editor
}

impl Editor {
    fn at(&self, (column, row): (i32, i32)) -> Cell {
        self.draft.map.grid.cell(column, row)
    }

    fn stroke_between(&mut self, tool: Tool, from: Pos2, to: Pos2) {
        self.tool = tool;
        self.press(from, Modifiers::NONE);
        self.release(to, Modifiers::NONE);
        self.history.settle(&self.draft);
    }

    fn draw(&mut self, tool: Tool, from: (i32, i32), to: (i32, i32)) {
        let [from, to] = [from, to].map(|pair| art::centre(self.draft.map.grid, self.at(pair)).into());
        self.stroke_between(tool, from, to);
    }

    fn can_walk(&self, from: (i32, i32), to: (i32, i32)) -> bool {
        self.draft.map.distances_once(self.at(from), Walker::Sliding(Size::One)).reaches(self.at(to))
    }

    fn count(&self, terrain: &str) -> usize {
        self.draft.map.tiles().filter(|(_, tile)| tile.terrain.name == Name::new(terrain)).count()
    }
}

#[test]
fn rooms_are_sealed_merge_where_they_touch_and_open_by_a_door() {
    for grid in GRIDS {
        let mut editor = editor(grid);
        editor.draw(Tool::Room, (2, 2), (5, 5));
        editor.draw(Tool::Room, (10, 2), (13, 5));
        assert!(!editor.can_walk((3, 3), (0, 0)) && !editor.can_walk((3, 3), (11, 3)), "{grid:?}");
        assert_eq!(Findings::of(&editor.draft).warnings, ["32 cells are sealed off (see Sealed)"]);
        editor.draw(Tool::Room, (6, 3), (9, 4));
        assert!(!editor.can_walk((3, 3), (0, 0)) && editor.can_walk((3, 3), (11, 3)), "{grid:?}");
        let [inside, outside] = [(2, 3), (1, 3)].map(|pair| Pos2::from(art::centre(grid, editor.at(pair))));
        editor.stroke_between(Tool::Door, inside.lerp(outside, 0.45), inside.lerp(outside, 0.45));
        assert!(editor.can_walk((3, 3), (0, 0)), "{grid:?}");
        // A fill stops at walls and doors alike.
        editor.draw(Tool::Fill, (3, 3), (3, 3));
        assert_eq!((editor.count("Dirt"), editor.count("Flagstones")), (16 + 16 + 8, 0));
    }
}

#[test]
fn the_ground_round_a_dungeon_counts_as_sealed_only_if_someone_stands_there() {
    let mut editor = editor(Grid::Square);
    editor.draw(Tool::Room, (2, 2), (5, 5));
    editor.draw(Tool::Room, (10, 2), (13, 5));
    editor.recruit = editor.roster.first().map(|recruit| recruit.name);
    editor.draw(Tool::Figure, (3, 3), (3, 3));
    assert_eq!(Findings::of(&editor.draft).warnings, ["16 cells are sealed off (see Sealed)"]);
    editor.draw(Tool::Figure, (0, 0), (0, 0));
    assert_eq!(Findings::of(&editor.draft).warnings, [format!("{} cells are sealed off (see Sealed)", 16 * 12 - 16)]);
}

#[test]
fn a_wall_dragged_across_the_map_parts_it() {
    for (grid, slant) in GRIDS.into_iter().flat_map(|grid| [0, 3].map(|slant| (grid, slant))) {
        let mut editor = editor(grid);
        let [top, bottom] = [(6, 0), (6 + slant, 11)].map(|pair| Pos2::from(art::centre(grid, editor.at(pair))));
        editor.stroke_between(Tool::Wall, top + egui::vec2(30.0, -60.0), bottom + egui::vec2(30.0, 60.0));
        assert!(!editor.can_walk((0, 5), (15, 5)), "{grid:?} {slant}");
    }
}

#[test]
fn a_moved_room_takes_its_walls_and_figures_with_it() {
    for grid in GRIDS {
        let mut editor = editor(grid);
        editor.draw(Tool::Room, (2, 2), (4, 4));
        editor.draw(Tool::Figure, (3, 3), (3, 3));
        let walls = editor.draft.map.wall_list().len();
        editor.selection = Selection::Nothing;
        editor.draw(Tool::Select, (2, 2), (4, 4));
        editor.draw(Tool::Select, (3, 3), (10, 6));
        assert_eq!(
            (editor.draft.setup.figures[0].pose.at, editor.draft.map.wall_list().len(), editor.count("Flagstones")),
            (editor.at((10, 6)), walls, 9)
        );
        assert!(editor.can_walk((3, 3), (0, 0)) && !editor.can_walk((10, 6), (0, 0)), "{grid:?}");
    }
}

#[test]
fn a_large_figure_behind_a_narrow_gap_is_warned_of() {
    let mut editor = editor(Grid::Square);
    editor.paint = Paint::Terrain(editor.scenery.tile("Masonry").unwrap().terrain);
    editor.draw(Tool::Line, (8, 1), (8, 11));
    editor.draw(Tool::Figure, (2, 5), (2, 5));
    editor.take_up(Name::new("Ogre"), false);
    editor.draw(Tool::Figure, (12, 5), (12, 5));
    let findings = Findings::of(&editor.draft);
    assert_eq!(
        (findings.fault, findings.warnings),
        (None, vec!["Ogre cannot get to Isolde: every way is too narrow".to_owned()])
    );
}

#[test]
fn any_edits_can_be_saved_undone_to_the_start_and_redone_to_the_end() {
    for (grid, seed) in GRIDS.into_iter().zip(0..) {
        let (mut editor, mut rng) = (editor(grid), Pcg32::seed_from_u64(seed));
        let mut states = vec![editor.draft.clone()];
        for _ in 0..150 {
            let spot = |rng: &mut Pcg32| egui::pos2(rng.random_range(-300.0..2000.0), rng.random_range(-300.0..1500.0));
            let paints = [
                Paint::Height(rng.random_range(-2..3)),
                Paint::Prop(*editor.scenery.props.iter().nth(rng.random_range(0..20)).unwrap()),
                Paint::Terrain(*editor.scenery.terrains.iter().nth(rng.random_range(0..12)).unwrap()),
            ];
            (editor.paint, editor.brush_radius) = (*paints.choose(&mut rng).unwrap(), rng.random_range(0..3));
            match rng.random_range(0..12) {
                0 => editor.cut_selection(),
                1 => editor.stroke_between(Tool::Paste, spot(&mut rng), spot(&mut rng)),
                2 => {
                    let (map, setup) = (
                        editor.draft.map.reshaped(grid, rng.random_range(12..20), 12, editor.grass),
                        editor.draft.setup.clone(),
                    );
                    editor.history.replace(&mut editor.draft, map, setup);
                    editor.selection = Selection::Nothing;
                }
                3 | 4 => editor.stroke_between(Tool::Select, spot(&mut rng), spot(&mut rng)),
                _ => editor.stroke_between(TOOLS.choose(&mut rng).unwrap().0, spot(&mut rng), spot(&mut rng)),
            }
            editor.history.settle(&editor.draft);
            states.extend((editor.history.state as usize == states.len()).then(|| editor.draft.clone()));
        }
        assert!(states.len() > 60);
        assert!(
            Draft::read(&Source::new("", &editor.draft.to_text()), Library::shipped(), None).unwrap().map
                == editor.draft.map
        );
        for state in states.iter().rev().skip(1) {
            editor.travel(History::undo);
            assert!(editor.draft == *state);
        }
        assert!(editor.is_saved() && !editor.history.can_undo());
        for state in &states[1..] {
            editor.travel(History::redo);
            assert!(editor.draft == *state);
        }
    }
}
