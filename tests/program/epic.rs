//! Epic through the command line: its entries, its duels and its character files.

use crate::{
    command_line::{as_json, embattle, index_of},
    duels::DUELS,
    screen::scratch,
};

/// The character in the manual's page on Epic.
fn example() -> &'static str {
    include_str!("../../docs/epic.md").split("```ron\n").nth(1).unwrap().split("```").next().unwrap()
}

fn encounter(figure: &str) -> String {
    format!(
        r#"Encounter(version: 1, name: "Trial", rules: "epic", map: "ruins.map.ron", sides: [(name: "Us"), (name: "Them")], figures: [
            (is: "Kobold", side: "Them", at: (9, 4)),
            {figure},
        ])"#
    )
}

#[test]
fn every_entry_of_the_book_is_there_and_only_the_storytellers_are_assisted() {
    let (Some(index), listed) = (index_of("epic"), as_json(&["rules", "epic"])) else { return };
    let listed = listed.as_array().unwrap();
    assert_eq!(listed.len(), index.len());
    for row in index {
        let support = if row[3] == "story" { "assisted" } else { "automated" };
        assert!(
            listed
                .iter()
                .any(|entry| entry["kind"] == row[0] && entry["name"] == row[1] && entry["support"] == support),
            "{row:?}"
        );
    }
}

/// A slice of `cargo bench --bench duels`, with margins of four standard errors for so few.
#[test]
fn the_duels_come_out_near_the_model() {
    const FIGHTS: u32 = 400;
    let (folder, mut errors) = (scratch("duels"), [0.0; 2]);
    for duel in &DUELS {
        let (wins, rounds) = duel.play(&folder, FIGHTS, 2);
        let error = [wins - duel.model.0, rounds - duel.model.1];
        assert!(
            error[0].abs() < 10.0 && error[1].abs() < 2.0,
            "{}: {wins}%, {rounds} rounds; the book has {:?}",
            duel.title(),
            duel.book
        );
        errors = [0, 1].map(|index| errors[index] + error[index] / DUELS.len() as f64);
    }
    assert!(errors[0].abs() < 5.0 && errors[1].abs() < 0.8, "on average they are off by {errors:?}");
}

#[test]
fn a_character_file_fights_the_same_however_it_was_saved() {
    let folder = scratch("character");
    std::fs::write(folder.join("fight.ron"), encounter(r#"(is: "Tamsin.RON", side: "Us", at: (3, 4))"#)).unwrap();
    let windows = format!("\u{feff}{}", example().replace('\n', "\r\n"));
    let forms: [Vec<u8>; 3] = [
        example().into(),
        windows.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        example().to_uppercase().replace("\": ", " \": ").into_bytes(),
    ];
    let reports = forms.map(|bytes| {
        std::fs::write(folder.join("tamsin.ron"), bytes).unwrap();
        assert_eq!(as_json(&["check", folder.join("tamsin.ron").to_str().unwrap()])[0]["kind"], "character");
        as_json(&["sim", folder.join("fight.ron").to_str().unwrap(), "--fights", "10"])
    });
    // The report spells names as the file does.
    let folded = reports.each_ref().map(|report| report.to_string().to_lowercase());
    assert!(
        folded.iter().all(|report| *report == folded[0]) && reports[0]["wins"]["Us"].as_u64() > Some(5),
        "{reports:?}"
    );
}

#[test]
fn a_bad_character_is_refused_with_file_line_and_rule() {
    let folder = scratch("bad-character");
    let (file, fight) = (folder.join("tamsin.ron"), folder.join("fight.ron"));
    std::fs::write(&fight, encounter(r#"(is: "tamsin.ron", side: "Us", at: (3, 4))"#)).unwrap();
    let faults = [
        ("strength: 14", "strength: 19", "a stat is rolled on 3d6"),
        ("strength: 14", "strength: 0", "from 1 to 40"),
        ("strength: 14", "strenght: 14", "did you mean \"strength\"?"),
        ("\"Cutting\": 6", "\"Cutting\": 7", "no skill starts above 6"),
        ("\"Cutting\": 6", "\"Cuting\": 6", "did you mean \"Cutting\"?"),
        ("\"Cutting\": 6", "\"Boxing\": 6", "no levels to learn"),
        ("\"Cutting\": 6", "\"Cutting\": 6, \"Heal\": 6, \"Rebuke\": 6, \"Riding\": 6", "a character starts with 30"),
        ("holds: \"Sword\"", "holds: \"Swoord\"", "did you mean \"Sword\"?"),
        ("holds: \"Sword\"", "holds: \"Claymore\"", "no hand for a shield"),
        ("silver: 30", "wounds: 99", "already dead"),
        ("silver: 30", "hp: 99", "is for foes"),
        ("version: 1", "version: 2", "install a newer Embattle"),
        ("rules: \"epic\"", "rules: \"free\"", "ree"),
    ];
    for (good, bad, cause) in faults {
        let line = example()[..example().find(good).unwrap()].matches('\n').count() + 1;
        std::fs::write(&file, example().replacen(good, bad, 1)).unwrap();
        for path in [&file, &fight] {
            let (status, _, error) = embattle(&["check", path.to_str().unwrap()]);
            assert!(
                status == 1 && error.contains(&format!("tamsin.ron:{line}:")) && error.contains(cause),
                "{bad}: {error}"
            );
        }
    }
    std::fs::write(&file, example().replace("strength: 14", "strength: 19, house_rule: true")).unwrap();
    assert_eq!(embattle(&["check", file.to_str().unwrap()]).0, 0);
}

#[test]
fn a_bad_encounter_is_refused_with_line_and_cause() {
    let file = scratch("bad-epic").join("fight.ron");
    let faults = [
        (r#"(is: "Wik", side: "Us", at: (3, 4))"#, "did you mean \"Wick\"?"),
        (r#"(is: "nobody.ron", side: "Us", at: (3, 4))"#, "cannot be read"),
        (r#"(is: "Ogre", side: "Us", at: (8, 4))"#, "in the same square as Kobold"),
        (r#"(is: "Ogre", side: "Us", at: (6, 2))"#, "cannot stand in the pillar"),
        (r#"(is: "Ogre", side: "Us", at: (3, 4), with: (mount: "Horse"))"#, "too large to ride"),
        (r#"(is: "Wick", side: "Us", at: (3, 4), with: (blessed: {"Heal": 3}))"#, "not a blessing"),
        (r#"(is: "Wick", side: "Us", at: (3, 4), with: (curse_on: ["Kobold"]))"#, "it can name 0"),
        (r#"(is: "Fen Witch", side: "Us", at: (3, 4), with: (curse_on: ["Kobolt"]))"#, "did you mean \"Kobold\"?"),
    ];
    for (figure, cause) in faults {
        std::fs::write(&file, encounter(figure)).unwrap();
        let (status, _, error) = embattle(&["check", file.to_str().unwrap()]);
        assert!(status == 1 && error.contains("fight.ron:3:") && error.contains(cause), "{figure}: {error}");
    }
}
