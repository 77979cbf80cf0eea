//! What is the user's own: the content folder, and the desktop's menu.

use std::{path::Path, process::Command};

use crate::screen::{PROGRAM, scratch};

/// With its data kept in `home`. Gives whether it went well, and all that it said.
fn embattle(home: &Path, arguments: &[&str]) -> (bool, String) {
    let output = Command::new(PROGRAM).args(arguments).env("XDG_DATA_HOME", home).current_dir(home).output().unwrap();
    (output.status.success(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
}

fn write(home: &Path, name: &str, text: &str) {
    std::fs::create_dir_all(home.join(name).parent().unwrap()).unwrap();
    std::fs::write(home.join(name), text).unwrap();
}

/// The manual's own example.
pub fn content() -> &'static str {
    include_str!("../../docs/content.md").split("```ron\n").nth(1).unwrap().split("```").next().unwrap()
}

pub const FIGHT: &str = r#"Encounter(version: 1, name: "Bog", rules: "pericle", sides: [(name: "Us", player: Person), (name: "Them")],
    map: (version: 1, grid: Hex, legend: {'.': (terrain: "Grass")}, rows: ["......", "......", "......"]),
    figures: [(is: "Aldric", side: "Us", at: (0, 1)), (is: "Bog Lurker", side: "Them", at: (5, 1))])"#;

#[test]
fn a_foe_from_the_content_folder_fights_and_a_fault_there_names_its_file() {
    let home = scratch("own content é");
    write(&home, "fight.ron", FIGHT);
    assert!(embattle(&home, &["check", "fight.ron"]).1.contains("unknown hero or foe \"Bog Lurker\""));
    write(&home, "embattle/content/pericle/My Foes.RON", &format!("\u{feff}{}", content().replace('\n', "\r\n")));
    write(&home, "embattle/content/pericle/._My Foes.ron", "left by an archiver");
    let (is_done, report) = embattle(&home, &["sim", "fight.ron", "--fights", "5"]);
    assert!(is_done && report.contains("Bog Lurker"), "{report}");
    assert!(embattle(&home, &["check", "embattle/content/pericle/My Foes.RON"]).0);

    write(&home, "embattle/content/pericle/worse.ron", "Content(version: 1,\n creaturs: [])");
    let (is_done, error) = embattle(&home, &["check", "pericle-crossroads"]);
    assert!(!is_done && error.contains("worse.ron:2:") && error.contains("creatures"), "{error}");
    assert!(embattle(&home, &["check", "epic-ruins"]).0, "the other rulesets are not harmed");
}

#[test]
fn an_archive_takes_what_its_fight_needs_of_the_content_folder_to_another_computer() {
    let (home, away) = (scratch("archive-home"), scratch("archive-away"));
    write(&home, "fight.ron", FIGHT);
    write(&home, "embattle/content/pericle/foes.ron", content());
    let export = |what: &str, flags: &[&str]| {
        let (is_done, remarks) = embattle(&home, &[&["export", what, "-o", "fight.zip"], flags].concat());
        assert!(is_done, "{remarks}");
        std::fs::rename(home.join("fight.zip"), away.join("fight.zip")).unwrap();
        let zip = zip::ZipArchive::new(std::fs::File::open(away.join("fight.zip")).unwrap()).unwrap();
        (remarks, zip.file_names().collect::<Vec<_>>().join(" "))
    };
    assert!(export("fight.ron", &[]).0.contains("lurker.png: this standee's picture is missing"));
    write(&home, "embattle/content/standees/lurker.png", "a picture");
    assert_eq!(export("pericle-crossroads", &[]).1, "encounter.ron");
    assert_eq!(export("fight.ron", &["--player"]).1, "encounter.ron standees/lurker.png");
    assert_eq!(export("fight.ron", &[]).1, "encounter.ron standees/lurker.png content/pericle/foes.ron");

    assert!(embattle(&away, &["check", "fight.zip"]).0 && !away.join("embattle").exists());
    assert!(embattle(&away, &["import", "fight.zip", "-o", "fight.ron"]).1.contains("content/pericle/foes.ron"));
    let picture = || std::fs::read_to_string(away.join("embattle/content/standees/lurker.png")).unwrap();
    assert_eq!(picture(), "a picture");
    write(&away, "embattle/content/standees/lurker.png", "their own");
    assert!(embattle(&away, &["import", "fight.zip", "-o", "fight.ron"]).0 && picture() == "their own");
}

#[test]
fn the_desktop_entry_names_this_program_and_its_icon_and_can_be_removed() {
    let home = scratch("desktop");
    let (entry, icon) =
        (home.join("applications/embattle.desktop"), home.join("icons/hicolor/scalable/apps/embattle.svg"));
    assert!(embattle(&home, &["desktop"]).0);
    let text = std::fs::read_to_string(&entry).unwrap();
    assert!(text.contains("/embattle\" play %f\n") && text.contains("\nIcon=embattle\n"), "{text}");
    assert!(std::fs::read_to_string(&icon).unwrap().contains("<svg"));
    assert!(embattle(&home, &["desktop", "--remove"]).0 && !entry.exists() && !icon.exists());
}

#[test]
fn bash_completes_commands_and_flags() {
    let script = embattle(&scratch("completions"), &["completions", "bash"]).1;
    let complete = |words: &str, last: &str, before: &str| {
        let ask = format!(
            "COMP_WORDS=({words}); COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1)); _embattle embattle {last} {before}"
        );
        let output =
            Command::new("bash").arg("-c").arg(format!("{script}\n{ask}; echo \"${{COMPREPLY[@]}}\"")).output();
        String::from_utf8(output.unwrap().stdout).unwrap()
    };
    assert_eq!(complete("embattle ge", "ge", "embattle"), "generate\n");
    assert_eq!(complete("embattle sim --fi", "--fi", "sim"), "--fights\n");
}
