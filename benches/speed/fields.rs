//! Encounters of any size.

use std::path::{Path, PathBuf};

/// A square of hexes with five heroes in its middle, and goblins all over it.
#[derive(Clone, Copy)]
pub struct Field {
    pub side: usize,
    pub figures: usize,
    /// They are scattered, which leaves far more in sight than rooms would. The first is a door.
    pub walls: usize,
}

impl Field {
    pub const CROWDED: Self = Self { side: 100, figures: 200, walls: 300 };
    pub const MAZE: Self = Self { side: 100, figures: 25, walls: 1500 };

    pub fn write(self, folder: &Path) -> PathBuf {
        let Self { side, figures, walls } = self;
        // The primes share no factor with any side that is used, so no place comes up twice.
        let scattered = |prime: usize| (0..side * side).map(move |nth| (nth * prime % (side * side), nth));
        let wall = |(place, nth): (usize, usize)| {
            let (kind, edge) = (if nth == 0 { "Door" } else { "Wall" }, ["N", "NE", "SE"][nth % 3]);
            format!("(kind: {kind}, along: Edge(({}, {}), {edge})),", place % side, place / side)
        };
        let middle = side / 2;
        let heroes = (0..5).map(|nth| {
            format!(r#"(is: "Aldric", side: "Heroes", at: ({}, {middle}), facing: N),"#, middle - 6 + 3 * nth)
        });
        let far =
            scattered(7919).map(|(place, _)| (place % side, place / side)).filter(|(_, row)| row.abs_diff(middle) > 1);
        let foes = [(middle + 6, middle - 1)]
            .into_iter()
            .chain(far)
            .map(|at| format!(r#"(is: "Goblin", side: "Foes", at: {at:?}),"#));
        let text = format!(
            r#"Encounter(version: 1, name: "Field", rules: "pericle", options: (initiative: "Heroes"),
                sides: [(name: "Heroes", player: Person), (name: "Foes")], figures: [{}],
                map: Map(version: 1, grid: Hex, legend: {{'.': (terrain: "Grass")}}, rows: [{}], walls: [{}]))"#,
            heroes.chain(foes).take(figures).collect::<String>(),
            format!("\"{}\",", ".".repeat(side)).repeat(side),
            scattered(6131).take(walls).map(wall).collect::<String>(),
        );
        let path = folder.join(format!("field-{side}-{figures}-{walls}.ron"));
        std::fs::write(&path, text).unwrap();
        path
    }
}
