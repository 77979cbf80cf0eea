//! The ready-made party against its own double, which only charges.

use std::sync::Arc;

use crate::{
    battle::{Library, Scenario},
    files::Source,
    rules::RULESETS,
    sim,
};

/// Each hero's row, and how far it stands behind the front.
const PARTY: [(&str, i32, i32); 4] = [("Aldric", 6, 0), ("Imara", 7, 0), ("Sylva", 6, 2), ("Oruun", 7, 2)];

const PLAIN: &str = r#"(
    name: "Plain", summary: "Charges the nearest foe and strikes it.",
    conditions: [(when: [Unarmed], then: ReadyMelee)],
    free: (movement: Charge, actions: [(then: Strike)]),
    embattled: (movement: Charge, actions: [(then: Strike)]),
    targets: [Nearest],
)"#;

/// An open field that is the same from either end, with the front ranks twelve hexes apart.
fn mirror_match(ours: usize) -> Arc<Scenario> {
    let figure = |side: usize, (hero, row, back): (&str, i32, i32)| {
        let (column, facing) = if side == 0 { (4 - back, "SE") } else { (16 + back, "SW") };
        let with = if side == ours { "" } else { r#"tactics: "Plain""# };
        format!(
            r#"(is: "{hero}", name: "{hero} {side}", side: "{side}", at: ({column}, {row}), facing: {facing}, with: ({with})),"#
        )
    };
    let figures: String = (0..2).flat_map(|side| PARTY.map(|hero| figure(side, hero))).collect();
    let rows = vec![".".repeat(21); 13];
    let text = format!(
        r#"Encounter(version: 1, name: "Mirror", rules: "pericle", sides: [(name: "0"), (name: "1")], figures: [{figures}],
            map: (version: 1, grid: Hex, rows: {rows:?}, legend: {{'.': (terrain: "Grass")}}),
            content: Content(version: 1, tactics: [{PLAIN}]))"#
    );
    Arc::new(Scenario::read(Source::new("", &text), Library::shipped(), RULESETS).unwrap())
}

/// `EMBATTLE_FIGHTS=2000` gives the full figure.
#[test]
fn the_partys_own_tactics_beat_charging_the_nearest_seven_times_in_ten() {
    let each = std::env::var("EMBATTLE_FIGHTS").map_or(100, |count| count.parse::<u64>().unwrap()).max(100) / 2;
    let wins = [0, 1].map(|ours| sim::simulate(&mirror_match(ours), each, 1, Some(1), || true).unwrap().wins[ours]);
    let (won, fights) = (wins[0] + wins[1], 2 * each);
    println!("Won {won} of {fights}: {} as the first side and {} as the second.", wins[0], wins[1]);
    assert!(won * 100 >= fights * 70, "won only {won} of {fights}");
}
