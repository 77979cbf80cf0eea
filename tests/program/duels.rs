//! The ten duels of Epic's win-rate table, played by the built program.

use std::path::Path;

use serde_json::Value;

use crate::screen::headless;

/// The book gives no stat lines. These were fitted to its table.
const DUELISTS: &str = r#"
    (name: "Fighter", strength: 15, constitution: 15, holds: "Sword", shield: "Buckler", armor: "Plate", skills: {"Cutting": 5}),
    (name: "Paladin", strength: 14, constitution: 14, intuition: 16, holds: "Sword", shield: "Buckler", armor: "Plate",
        skills: {"Cutting": 5, "Protection": 3, "Battle Courage": 3}),
    (name: "Barbarian", strength: 17, constitution: 16, holds: "Battle Axe", armor: "Rigid Leather", skills: {"Crushing": 5})"#;

/// The first one's wins in percent, and the mean number of rounds.
pub type Outcome = (f64, f64);

pub struct Duel {
    /// Who, with any prayer that is up in brackets.
    pub between: [&'static str; 2],
    pub book: Outcome,
    /// From a separate, gridless model of the same rules and stat lines.
    pub model: Outcome,
}

const fn duel(first: &'static str, second: &'static str, wins: [f64; 2], rounds: [f64; 2]) -> Duel {
    Duel { between: [first, second], book: (wins[0], rounds[0]), model: (wins[1], rounds[1]) }
}

pub const DUELS: [Duel; 10] = [
    duel("Fighter", "Barbarian", [42.0, 37.6], [9.8, 9.4]),
    duel("Fighter", "Paladin", [50.0, 54.4], [17.7, 18.4]),
    duel("Fighter", "Paladin (Protection)", [20.6, 23.9], [21.1, 21.7]),
    duel("Fighter", "Paladin (Battle Courage)", [25.6, 22.6], [13.1, 13.7]),
    duel("Barbarian", "Paladin", [62.6, 66.5], [9.3, 9.0]),
    duel("Barbarian", "Paladin (Protection)", [28.0, 29.9], [11.7, 11.5]),
    duel("Barbarian", "Paladin (Battle Courage)", [43.6, 42.1], [7.8, 7.6]),
    duel("Paladin", "Paladin (Protection)", [21.5, 21.0], [21.1, 20.6]),
    duel("Paladin", "Paladin (Battle Courage)", [26.2, 19.8], [13.1, 12.9]),
    duel("Paladin (Protection)", "Paladin (Battle Courage)", [54.7, 55.4], [18.1, 18.0]),
];

impl Duel {
    pub fn title(&self) -> String {
        format!("{} against {}", self.between[0], self.between[1])
    }

    fn encounter(&self) -> String {
        let figure = |(who, side, column): (&str, &str, u8)| {
            let (is, prayer) = who.split_once(" (").unwrap_or((who, ""));
            let blessed = prayer.strip_suffix(')').map_or_else(String::new, |prayer| format!("{prayer:?}: 3"));
            format!(
                r#"(is: "{is}", side: "{side}", at: ({column}, 0), with: (tactics: "Duelist", blessed: {{{blessed}}}))"#
            )
        };
        format!(
            r#"Encounter(version: 1, name: "Duel", rules: "epic", options: (armor_wear: false, push_back: false),
                map: (version: 1, grid: Square, legend: {{'.': (terrain: "Sand")}}, rows: ["..."]),
                sides: [(name: "First"), (name: "Second")], figures: [{}], content: (foes: [{DUELISTS}]))"#,
            [(self.between[0], "First", 0), (self.between[1], "Second", 2)].map(figure).join(", ")
        )
    }

    pub fn play(&self, folder: &Path, fights: u32, jobs: u32) -> Outcome {
        let file = folder.join("duel.ron");
        std::fs::write(&file, self.encounter()).unwrap();
        let arguments = ["--json", "--fights", &fights.to_string(), "--jobs", &jobs.to_string()];
        let output = headless().arg("sim").arg(file).args(arguments).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        let report: Value = serde_json::from_slice(&output.stdout).unwrap();
        (100.0 * report["wins"]["First"].as_f64().unwrap() / f64::from(fights), report["mean_rounds"].as_f64().unwrap())
    }
}
