//! Pericle's heroes and campaigns through the command line.

use crate::{
    command_line::{as_json, embattle},
    screen::scratch,
};

fn first_example(page: &'static str) -> &'static str {
    page.split("```ron\n").nth(1).unwrap().split("```").next().unwrap()
}

fn hero() -> &'static str {
    first_example(include_str!("../../docs/heroes.md"))
}

fn campaign() -> &'static str {
    first_example(include_str!("../../docs/campaigns.md"))
}

const FIGHT: &str = r#"Encounter(version: 1, name: "Trial", rules: "pericle", map: "crossroads.map.ron",
    sides: [(name: "Us"), (name: "Them")],
    figures: [(is: "Wren.RON", side: "Us", at: (2, 6), facing: SE), (is: "Goblin", side: "Them", at: (14, 6))])"#;

fn forms(text: &str) -> [Vec<u8>; 3] {
    let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    [
        text.into(),
        windows.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        text.replace("(\"", "(\" ").replace("name:", "NAME:").into(),
    ]
}

/// Each fault is a text to change, what to change it to, and what must then be said of its line.
fn assert_refused(file: &std::path::Path, text: &str, faults: &[(&str, &str, &str)]) {
    for (good, bad, cause) in faults {
        let line = text[..text.find(good).unwrap()].matches('\n').count() + 1;
        std::fs::write(file, text.replacen(good, bad, 1)).unwrap();
        let (status, _, error) = embattle(&["check", file.to_str().unwrap()]);
        assert!(
            status == 1 && error.contains(&format!(".ron:{line}:")) && error.contains(cause),
            "{bad}, line {line}: {error}"
        );
    }
}

#[test]
fn a_hero_fights_the_same_however_it_was_saved_and_prints() {
    let folder = scratch("hero");
    let path = |name: &str| folder.join(name).to_str().unwrap().to_owned();
    std::fs::write(path("fight.ron"), FIGHT).unwrap();
    let reports = forms(hero()).map(|bytes| {
        std::fs::write(path("wren.ron"), bytes).unwrap();
        assert_eq!(as_json(&["check", &path("wren.ron")])[0]["kind"], "character");
        as_json(&["sim", &path("fight.ron"), "--fights", "10"])
    });
    assert!(reports.iter().all(|report| *report == reports[0]) && reports[0]["figures"][0]["name"] == "Wren");
    assert!(reports[0]["wins"]["Us"].as_u64() > Some(5), "{reports:?}");
    assert_eq!(embattle(&["export", &path("wren.ron"), "-o", &path("wren.pdf")]).0, 0);
    let pdf = String::from_utf8_lossy(&std::fs::read(path("wren.pdf")).unwrap()).into_owned();
    assert!(pdf.starts_with("%PDF") && pdf.contains("/Title (Wren)") && pdf.contains("/Count 1"));
    assert!(embattle(&["export", &path("wren.ron"), "-o", &path("wren.png")]).2.contains("only as a .pdf"));
}

#[test]
fn a_hero_that_breaks_a_rule_is_told_which_and_can_be_allowed() {
    let file = scratch("bad-hero").join("wren.ron");
    let rules = [
        ("mt: 3", "mt: 4", "rule for Attributes: a hero starts with 5 points"),
        ("[\"Archery\"]", "[\"Archery\", \"Haste\"]", "rule for XP: it has spent 7 XP more"),
        ("[\"Archery\"]", "[\"Dodge\"]", "Dodge needs Knowledge 2"),
        ("[\"Archery\"]", "[\"Shield Bash II\"]", "needs Shield Bash I"),
        ("[\"Archery\"]", "[\"Overrun\"]", "not a Discipline"),
        ("[\"Trip\"]", "[\"Sleep\"]", "Sleep needs Knowledge 2"),
        ("mt: 3", "mt: 4, raised: {Might: 1}", "only XP from adventuring"),
        ("\"Short Sword\"", "\"Club\", \"Sap\", \"Mace\"", "three weapons"),
        ("\"Short Sword\"", "\"Healing Salve\"", "no Healing Salve"),
        ("mt: 3", "mt: 3, armor: \"Leather\", tailored: \"Leather\"", "not tailored"),
        ("mt: 3", "mt: 3, seasoned: true, worn: [\"Warden's Helm\", \"Heron Tiara\"]", "room for 1 on the head"),
    ];
    assert_refused(&file, hero(), &rules);
    for (good, bad, _) in rules {
        std::fs::write(&file, hero().replacen(good, bad, 1).replace("version: 1", "version: 1, house_rule: true"))
            .unwrap();
        assert_eq!(embattle(&["check", file.to_str().unwrap()]).0, 0, "{bad}");
    }
    let nonsense = [
        ("Forest Elf", "Forest Elk", "did you mean \"Forest Elf\"?"),
        ("\"Archery\"", "\"Archry\"", "did you mean \"Archery\"?"),
        ("\"War Bow\"", "\"Bite\"", "natural weapon"),
        ("mt: 3", "mt: 120", "from 0 to 40"),
        ("Perception: 1", "Might: 1", "no skill"),
        ("version: 1", "version: 2", "install a newer Embattle"),
    ];
    assert_refused(&file, &hero().replace("name:", "house_rule: true, name:"), &nonsense);
}

#[test]
fn a_campaign_plays_the_same_however_it_was_saved_and_on_any_number_of_cores() {
    let file = scratch("campaign").join("my story é.RON");
    let reports = forms(campaign()).into_iter().zip(["1", "2", "1"]).map(|(bytes, jobs)| {
        std::fs::write(&file, bytes).unwrap();
        as_json(&["sim", file.to_str().unwrap(), "--fights", "6", "--jobs", jobs])
    });
    let reports: Vec<_> = reports.collect();
    assert!(reports.iter().all(|report| *report == reports[0]) && reports[0]["finished"] == 6, "{reports:?}");
    assert_eq!(as_json(&["list", "--campaigns"])[0]["id"], "drowned-bell");
}

#[test]
fn a_bad_campaign_is_refused_with_line_and_cause() {
    let faults = [
        ("to: \"mill\"", "to: \"mil\"", "did you mean \"mill\"?"),
        ("needs: [\"paid\"]", "needs: [\"payd\"]", "did you mean \"paid\"?"),
        ("name: \"friends\"", "name: \"friends\", colour: 1", "unknown field"),
        ("\"Dagna\"", "\"Dagny\"", "did you mean \"Dagna\"?"),
        ("saga: true", "sage: true", "did you mean \"saga\"?"),
        ("Healing Salve", "Healing Slave", "did you mean \"Healing Salve\"?"),
        ("picture: \"road\"", "picture: \"rood\"", "no picture"),
        ("Pay(10)", "Xp(10)", "no test"),
        (", otherwise: \"home\"", "", "needs an \"otherwise\""),
        ("difficulty: -2", "difficulty: -9", "from -6 to 2"),
        ("pericle-first-fight.ron\"", "nowhere.ron\"", "cannot be read"),
        ("pericle-first-fight.ron\"", "pericle-first-fight.ron\", without: [\"Goblin 9\"]", "has no \"Goblin 9\""),
        ("pericle-first-fight.ron\"", "pericle-first-fight.ron\", options: (surprise: \"Elves\")", "unknown side"),
        ("Recovery(nights: 2)", "Nap", "unknown word \"Nap\""),
        ("story:", "content: (sundries: [(name: \"Hat\")]), story:", "\"summary\" is missing"),
        ("rules: \"pericle\"", "rules: \"epic\"", "has no campaigns"),
    ];
    assert_refused(&scratch("bad-campaign").join("story.ron"), campaign(), &faults);
}
