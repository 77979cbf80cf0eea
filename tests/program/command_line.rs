use std::path::Path;

use serde_json::{Value, json};

use crate::screen::{headless, scratch};

/// The exit status, standard output and standard error.
pub fn embattle(arguments: &[&str]) -> (i32, String, String) {
    let output = headless().args(arguments).output().unwrap();
    (
        output.status.code().unwrap(),
        String::from_utf8(output.stdout).unwrap(),
        String::from_utf8(output.stderr).unwrap(),
    )
}

pub fn as_json(arguments: &[&str]) -> Value {
    let (status, out, error) = embattle(&[arguments, &["--json"]].concat());
    assert_eq!(status, 0, "{error}");
    serde_json::from_str(&out).unwrap()
}

/// The first example in the manual's page on files.
fn example() -> &'static str {
    include_str!("../../docs/files.md").split("```ron\n").nth(1).unwrap().split("```").next().unwrap()
}

#[test]
fn list_gives_each_rulesets_encounters_and_they_all_check() {
    let list = as_json(&["list"]);
    let ids: Vec<_> = list.as_array().unwrap().iter().map(|row| row["id"].as_str().unwrap()).collect();
    let count = |rules: &str, grid: &str| {
        let is_one = |row: &&Value| {
            row["rules"] == rules && row["grid"] == grid && row["id"].as_str().unwrap().starts_with(rules)
        };
        list.as_array().unwrap().iter().filter(is_one).count()
    };
    let counts =
        ["pericle", "epic", "terhia", "runequest"].map(|rules| ["hex", "square"].map(|grid| count(rules, grid)));
    assert_eq!((counts, ids.len()), ([[6, 0], [2, 3], [0, 6], [2, 2]], 21));
    let crossroads = &list[ids.iter().position(|id| *id == "pericle-crossroads").unwrap()];
    assert_eq!(
        [&crossroads["rules"], &crossroads["grid"], &crossroads["figures"]],
        [&json!("pericle"), &json!("hex"), &json!(10)]
    );
    assert!(as_json(&[&["check"], &ids[..]].concat()).as_array().unwrap().iter().all(|row| row["ok"] == true));
}

#[test]
fn check_describes_a_map() {
    let row = &as_json(&["check", "maps/crossroads.map.ron"])[0];
    assert_eq!(
        json!([row["ok"], row["grid"], row["columns"], row["rows"], row["doors"], row["lights"]]),
        json!([true, "hex", 20, 14, 0, 0])
    );
}

#[test]
fn an_impossible_encounter_is_refused_with_file_line_and_cause() {
    let file = scratch("impossible").join("my fight é.RON");
    let faults = [
        ("at: (4, 1)", "at: (3, 0)", "Goblin cannot stand in the masonry"),
        ("at: (4, 1)", "at: (0, 1)", "in the same hex as Aldric"),
        ("at: (4, 1)", "at: (40, 1)", "off the map"),
        ("\"Hatchet\"", "\"Hachet\"", "unknown weapon or item \"Hachet\"; did you mean \"Hatchet\"?"),
        ("is: \"Goblin\"", "is: \"Gobin\"", "did you mean \"Goblin\"?"),
        ("is: \"Goblin\"", "is: \"Drake\"", "Drake"),
        ("facing: SW", "facing: W", "no side to the west"),
        ("facing: SW", "faceing: SW", "unknown field \"faceing\"; did you mean \"facing\"?"),
        ("hp: 9", "hp: 99999", "out of range"),
        ("rules: \"pericle\"", "rules: \"chess\"", "unknown ruleset"),
        ("\". . . # . .\"", "\". . . ? . .\"", "'?' in column 3 is not in the legend"),
        ("terrain: \"Masonry\"", "terrain: \"Marble\"", "unknown terrain"),
        ("rounds: 3", "rounds: 0", "at least 1"),
        (
            "map: Map(\n        version: 1,\n        grid: Hex",
            "map: Map(\n        version: 1,\n        grid: Square",
            "Pericle is played on hexes",
        ),
        ("hp: 9", "size: TwoByTwo", "on hexes a size is"),
        ("    version: 1,\n    name", "    version: 2, moat: 1,\n    name", "install a newer Embattle"),
    ];
    for (good, bad, cause) in faults {
        let text = example().replacen(good, bad, 1).replace("(3, 1), NE)", "(3, 1), N)");
        let line = example()[..example().find(good).unwrap()].matches('\n').count() + 1;
        std::fs::write(&file, text).unwrap();
        for command in ["check", "sim", "play"] {
            let (status, _, error) = embattle(&[command, file.to_str().unwrap()]);
            assert!(
                status == 1 && error.contains(&format!("my fight é.RON:{line}:")) && error.contains(cause),
                "{bad}, line {line}: {error}"
            );
        }
    }
}

#[test]
fn the_manuals_encounter_plays_the_same_however_it_was_saved() {
    let folder = scratch("saved-as");
    let windows = format!("\u{feff}{}", example().replace('\n', "\r\n"));
    let forms = [
        example().into(),
        windows.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        example().replace("Hatchet", " hATCHET ").replace("Hex", "hex").into_bytes(),
    ];
    let reports: Vec<Value> = forms
        .iter()
        .map(|bytes: &Vec<u8>| {
            std::fs::write(folder.join("fight.ron"), bytes).unwrap();
            as_json(&["sim", folder.join("fight.ron").to_str().unwrap(), "--fights", "30"])
        })
        .collect();
    assert!(reports.iter().all(|report| *report == reports[0]));
    let count = |value: &Value| value.as_u64().unwrap();
    assert_eq!(
        count(&reports[0]["wins"]["Heroes"]) + count(&reports[0]["wins"]["Goblins"]) + count(&reports[0]["draws"]),
        30
    );
    // The goblins need only last three rounds.
    assert!(reports[0]["mean_rounds"].as_f64().unwrap() <= 3.0);
}

#[test]
fn a_failed_expectation_names_its_line_and_exits_with_one() {
    let case = "tests/cases/pericle/p14-friendly-fire.ron";
    assert!(
        as_json(&["run", case])[0]["events"]
            .as_array()
            .unwrap()
            .iter()
            .any(|event| event.as_str().unwrap().contains("accidentally"))
    );
    let text = std::fs::read_to_string(case).unwrap().replace("Hp(\"Ally\", 10)", "Hp(\"Ally\", 11)");
    let file = scratch("failing").join("case.ron");
    std::fs::write(&file, &text).unwrap();
    let line = text[..text.find("Hp(\"Ally\", 11)").unwrap()].lines().count();
    let (status, _, error) = embattle(&["run", file.to_str().unwrap()]);
    assert!(
        status == 1 && error.contains(&format!("case.ron:{line}:")) && error.contains("to be 11, but found 10"),
        "{error}"
    );
}

#[test]
fn bad_usage_exits_with_two_and_bad_input_with_one() {
    for arguments in [&["fly"][..], &["sim"], &["sim", "pericle-crossroads", "--jobs", "0"], &["check"]] {
        assert_eq!(embattle(arguments).0, 2, "{arguments:?}");
    }
    for arguments in [
        &["rules", "chess"][..],
        &["check", "src"],
        &["check", "none.ron"],
        &["check", "none.embattle"],
        &["sim", "pericle-crosroads"],
        &["run", "Cargo.toml"],
    ] {
        assert_eq!(embattle(arguments).0, 1, "{arguments:?}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn with_no_display_it_says_so_and_what_to_do() {
    let (status, _, error) = embattle(&[]);
    assert!(status == 1 && error.contains("no display") && error.contains("DISPLAY"), "{error}");
}

/// The rulebook's own list of entries: kind, name, line and when it is used. It does not ship.
pub fn index_of(rules: &str) -> Option<Vec<Vec<String>>> {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("../shared/rules/{rules}-entries.tsv"));
    let Ok(index) = std::fs::read_to_string(path) else {
        std::io::Write::write_all(&mut std::io::stderr(), b"skipped: the rulebook's index of entries is not here\n")
            .unwrap();
        return None;
    };
    Some(index.lines().skip(1).map(|line| line.split('\t').map(Into::into).collect()).collect())
}

#[test]
fn entries_are_the_rows_of_the_rulebook_under_its_names() {
    ["pericle", "terhia", "runequest"].into_iter().for_each(assert_entries_are_indexed);
}

fn assert_entries_are_indexed(rules: &str) {
    let Some(index) = index_of(rules) else { return };
    let entries = as_json(&["rules", rules]);
    let word = |entry: &serde_json::Value, key: &str| entry[key].as_str().unwrap().to_owned();
    let mut listed: Vec<_> = entries
        .as_array()
        .unwrap()
        .iter()
        .map(|entry| ["kind", "name", "support"].map(|key| word(entry, key)))
        .collect();
    let support = |row: &[String]| if row[3] == "story" { "assisted" } else { "automated" }.to_owned();
    let mut wanted: Vec<_> = index.iter().map(|row| [row[0].clone(), row[1].clone(), support(row)]).collect();
    listed.sort();
    wanted.sort();
    assert_eq!(listed, wanted);
}
