//! The real window, on a virtual screen, driven with real clicks.

use crate::{
    driver::{Seen, Window, alone, find},
    screen::{PROGRAM, Screen},
};

#[test]
fn a_new_player_gets_from_the_menu_to_victory_and_loses_nothing_to_a_crash() {
    let _turn = alone();
    let screen = Screen::new("window");
    let mut window = Window::open(&screen, &[]);
    assert!(find(&window.press("Play"), "button", "The Crossroads").is_some());
    assert!(find(&window.press("First Fight"), "hero", "Aldric").is_some());
    window.wait_for("a hero's reach, with no question first", |seen| find(seen, "step", "").is_some());
    window.wait_for("terrain", |_| screen.greenness() > 0.1);
    window.press("Speed: normal");
    window.press("Speed: fast");
    drop(window);

    // A fixed seed, so that the fight is the same every time.
    let mut window = Window::open(&screen, &["play", "pericle-first-fight", "--seed", "1"]);
    window.press("Menu");
    window.press("Ask");
    window.press("Back to the fight");
    let (before, _) = window
        .play_until(|seen| find(seen, "button", "Let it stand").is_some() && find(seen, "button", "Got it").is_none());
    assert!(find(&before, "state", "idle").unwrap().label.ends_with("Actions"));
    drop(window);

    let mut window = Window::open(&screen, &[]);
    assert_eq!(window.press("Continue"), before, "killed in the middle of an attack, it resumes at the same question");
    window.press("Menu");
    window.press("When it matters");
    window.press("Back to the fight");
    let (end, attacks) = window.play_until(|seen| find(seen, "ending", "").is_some());
    assert!(attacks > 0 && find(&end, "ending", "Victory").is_some(), "{end:?}");
    assert!(find(&window.press("Next fight"), "foe", "Fen Spider").is_some());
}

#[test]
fn a_character_is_built_wins_on_squares_rests_and_keeps_its_progress() {
    let _turn = alone();
    let screen = Screen::new("builder");
    let file = screen.folder.join("embattle/characters/ada.ron");
    std::fs::create_dir_all(file.parent().unwrap()).unwrap();
    std::fs::write(screen.folder.join("embattle/settings.ron"), "Settings(version: 1, speed: Instant)").unwrap();
    let mut window = Window::open(&screen, &[]);
    window.press("Epic characters");
    window.tap("field", "Name", 1);
    window.xdotool("search --name Embattle windowfocus sleep 0.5 type --delay 300 Ada");
    window.tap("stepper", "Strength +", 3);
    window.tap("stepper", "Crushing +", 7);
    for (picker, option) in [("In hand", "Mace"), ("Shield", "Wall Shield"), ("Armor", "Plate")] {
        window.tap("picker", picker, 1);
        window.tap("option", option, 1);
    }
    window.press("Into a fight");
    let built = std::fs::read_to_string(&file).unwrap();
    assert!(
        ["strength: 13", "\"Crushing\": 6", "\"Mace\"", "\"Plate\""].iter().all(|part| built.contains(part)),
        "{built}"
    );
    let seen = window.press("Begin");
    assert!(find(&seen, "hero", "Ada").is_some() && find(&seen, "plan", "Kobold").is_some(), "{seen:?}");
    drop(window);

    // The same character, with a fixed seed.
    let ruins = include_str!("../../maps/epic-ruins.ron").replace("\"Isolde\"", "\"ada.ron\"");
    std::fs::write(file.with_file_name("fight.txt"), ruins).unwrap();
    let mut window = Window::open(&screen, &["play", "embattle/characters/fight.txt", "--seed", "1"]);
    let (end, attacks) = window.play_until(|seen| find(seen, "ending", "").is_some());
    assert!(attacks > 0 && find(&end, "ending", "Victory").is_some(), "{end:?}");
    window.press("Tend the party");
    window.press("Rest a day");
    window.tap("button", "Sheet", 1);
    window.xdotool("mousemove 200 500 sleep 0.5 click --repeat 5 5 sleep 1");
    window.tap("roll", "Climbing", 1);
    assert!(find(&window.press("5"), "log", "").is_some());
    window.press("Result");
    window.press("Keep progress");
    let kept = std::fs::read_to_string(&file).unwrap();
    assert!(kept.contains("checks: {\"Crushing\""), "{kept}");
}

#[test]
fn a_room_is_drawn_peopled_recovered_saved_reopened_and_played() {
    let _turn = alone();
    let screen = Screen::new("editor");
    let mut window = Window::open(&screen, &[]);
    window.press("Make a map");
    let seen = window.press("Create");
    let [origin, other] = ["0 0", "2 2"].map(|cell| find(&seen, "cell", cell).unwrap().at);
    // Only for even columns, which are not shifted.
    let cell = |column: i32, row: i32| Seen {
        kind: "cell".into(),
        at: (origin.0 + (other.0 - origin.0) * column / 2, origin.1 + (other.1 - origin.1) * row / 2),
        label: format!("{column} {row}"),
    };
    let ((left, top), (right, bottom)) = (cell(4, 4).at, cell(10, 8).at);
    window.xdotool(&format!(
        "mousemove {left} {top} sleep 0.6 mousedown 1 sleep 0.6 mousemove {right} {bottom} sleep 0.6 mouseup 1"
    ));
    window.wait_for("a room", |seen| find(seen, "remarks", "").is_some_and(|it| it.label.contains("sealed")));
    window.xdotool("search --name Embattle windowfocus");
    window.press("Figure");
    // These go to the filter, and do not take up the Line tool.
    window.xdotool("key l sleep 0.6 key BackSpace sleep 0.6");
    window.click(&cell(6, 6));
    window.tap("recruit", "Goblin", 1);
    window.click(&cell(8, 6));
    let figures = |seen: &[Seen]| seen.iter().filter(|it| it.kind == "figure").cloned().collect::<Vec<_>>();
    let placed = figures(&window.wait_for("two figures", |seen| figures(seen).len() == 2));
    drop(window);

    let mut window = Window::open(&screen, &[]);
    assert_eq!(figures(&window.press("Recover")), placed, "killed before saving, it has lost nothing");
    window.tap("button", "Save", 1);
    window.xdotool("search --name Embattle windowfocus sleep 1 type --delay 300 room");
    window.xdotool("sleep 0.5 key Return");
    let file = screen.folder.join("room.ron");
    window.wait_for("the file", |_| file.exists());
    drop(window);

    let mut window = Window::open(&screen, &["edit", "room.ron"]);
    window.wait_for("the same figures", |seen| figures(seen) == placed);
    let text = std::fs::read_to_string(&file).unwrap();
    assert!(text.contains("Flagstones") && text.contains("Edge("), "{text}");
    std::fs::write(&file, text.replace("\"Goblin\"", "\"Goblin\", name: \"Snag\"")).unwrap();
    window.wait_for("a reload", |seen| find(seen, "figure", "Snag").is_some());
    window.press("Export");
    window.tap("button", "Low ink", 1);
    window.wait_for("the map on white", |seen| find(seen, "proof", "").is_some());
    window.press("Test balance");
    window.wait_for("a report", |seen| find(seen, "report", "").is_some());
    window.tap("button", "Play", 1);
    let (_, attacks) = window.play_until(|seen| find(seen, "ending", "").is_some());
    assert!(attacks > 0);
    assert_eq!(figures(&window.press("Editor")).len(), 2);
    assert!(find(&window.press("Undo"), "figure", "Goblin").is_some(), "its history has outlasted the fight");
}

#[test]
fn the_middle_of_a_large_map_has_its_ground() {
    let _turn = alone();
    let screen = Screen::new("large");
    let rows = format!("\"{}\",", ".".repeat(200)).repeat(200);
    let lawn = format!(r#"Map(version: 1, grid: Hex, legend: {{'.': (terrain: "Grass")}}, rows: [{rows}])"#);
    std::fs::write(screen.folder.join("lawn.ron"), lawn).unwrap();
    // The board is just under half of the window.
    Window::open(&screen, &["edit", "lawn.ron"]).wait_for("grass all over", |_| screen.greenness() > 0.35);
}

#[test]
fn with_no_driver_or_a_dead_display_it_says_what_to_do() {
    let screen = Screen::new("no-driver");
    let failures = [
        (["VK_DRIVER_FILES", "VK_ICD_FILENAMES"], "/none.json", "mesa-vulkan-drivers"),
        (["DISPLAY"; 2], "not a display", "desktop session"),
    ];
    for (variables, value, advice) in failures {
        let output = screen.command(PROGRAM).envs(variables.map(|variable| (variable, value))).output().unwrap();
        let error = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.code() == Some(1) && error.contains(advice) && !error.contains("panicked"), "{error}");
    }
}

#[test]
fn a_hero_is_built_fights_rests_spends_xp_and_goes_on_after_quitting() {
    let _turn = alone();
    let screen = Screen::new("campaign-window");
    let write = |name: &str, text: &str| std::fs::write(screen.folder.join(name), text).unwrap();
    std::fs::create_dir_all(screen.folder.join("embattle")).unwrap();
    write("embattle/settings.ron", "Settings(version: 1, speed: Instant)");
    write(
        "fight.ron",
        r#"Encounter(version: 1, name: "Scuffle", rules: "pericle", map: "first-fight.map.ron",
            sides: [(name: "Heroes", player: Person), (name: "Goblins")],
            figures: [
                (is: "Aldric", side: "Heroes", at: (3, 3), facing: SE),
                (is: "Goblin", side: "Goblins", at: (6, 3), facing: SW, with: (hp: 2, dx: -3, holds: ["Knife"], carries: [])),
            ])"#,
    );
    write(
        "story.ron",
        r#"Campaign(version: 1, name: "Errand", rules: "pericle", party: ["Aldric"], scenes: [
            (name: "a", title: "Road", text: "A goblin.", happens: [Tire(2)],
                choices: [(say: "Fight", fight: (encounter: "fight.ron"), to: "b")]),
            (name: "b", title: "Fire", text: "Night.", happens: [Xp(7)], camp: Rest, choices: [(say: "On", to: "c")]),
            (name: "c", title: "Home", text: "Done."),
        ])"#,
    );
    let mut window = Window::open(&screen, &["play", "story.ron", "--seed", "1"]);
    window.press("Aldric");
    window.press("Build a hero");
    window.tap("field", "Name", 1);
    window.xdotool("search --name Embattle windowfocus sleep 0.5 type --delay 300 Wren");
    window.tap("button", "Might: +", 3);
    window.tap("button", "Dexterity: +", 2);
    window.press("4  Weapons");
    window.press("Mace: Take");
    window.press("6  Disciplines");
    window.tap("field", "Filter", 1);
    window.xdotool("type --delay 300 runn");
    let seen = window.press("Running: Learn");
    assert!(find(&seen, "button", "Acrobatics").is_none(), "the list is filtered: {seen:?}");
    ["Save", "Back", "Wren", "Begin", "attack: Fight"].into_iter().for_each(|label| drop(window.press(label)));
    let before = window.wait_for("the board", |seen| find(seen, "hero", "Wren").is_some());
    drop(window);

    let mut window = Window::open(&screen, &[]);
    window.press("Continue");
    let resumed = window.wait_for("the board", |seen| find(seen, "hero", "Wren").is_some());
    assert_eq!(find(&resumed, "state", ""), find(&before, "state", ""), "killed in a fight, it resumes there");
    let (end, attacks) = window.play_until(|seen| find(seen, "ending", "").is_some());
    assert!(attacks > 0 && find(&end, "ending", "Victory").is_some(), "{end:?}");
    // 30 for a human, less 4 for Running, with 1 for the win and 7 from the scene.
    assert!(find(&window.press("Go on"), "button", "Wren: 34 XP").is_some());
    window.press("Train");
    assert!(find(&window.press("Might: Raise for 8 XP"), "button", "Wren: 26 XP").is_some());
    window.press("Title screen");
    window.tap("button", "Quit", 1);
    drop(window);

    let party = screen.folder.join("embattle/parties/errand.ron");
    let stored = std::fs::read_to_string(&party).unwrap();
    assert!(["mt: 4", "exhaustion: 1", "earned_xp: 8"].iter().all(|part| stored.contains(part)), "{stored}");
    assert!(screen.command(PROGRAM).arg("check").arg(&party).status().unwrap().success());
    let mut window = Window::open(&screen, &[]);
    let seen = window.press("Continue");
    assert!(find(&seen, "camp", "Fire").is_some() && find(&seen, "button", "Wren: 26 XP").is_some(), "{seen:?}");
    assert!(find(&window.press("move: On"), "camp", "Home").is_some());
}

#[test]
fn an_area_shows_whom_it_catches_and_a_reaction_asks_its_owner() {
    let _turn = alone();
    let screen = Screen::new("area-window");
    let write = |name: &str, text: &str| std::fs::write(screen.folder.join(name), text).unwrap();
    std::fs::create_dir_all(screen.folder.join("embattle")).unwrap();
    write("embattle/settings.ron", "Settings(version: 1, speed: Instant)");
    write(
        "fight.ron",
        r#"Encounter(version: 1, name: "Drill", rules: "terhia", map: "shingle.map.ron", options: (in_order: true),
            sides: [(name: "Heroes", player: Person), (name: "Foes")],
            figures: [
                (is: "Elementalist", side: "Heroes", at: (5, 3), with: (picks: ["Gust"], hp: 50)),
                (is: "Foe", name: "Lout", side: "Foes", at: (7, 3), with: (guard: 15)),
                (is: "Foe", name: "Bruiser", side: "Foes", at: (8, 3), with: (guard: 20)),
                (is: "Vanguard", side: "Heroes", at: (11, 6)),
                (is: "Foe", name: "Runner", side: "Foes", at: (11, 9), with: (habit: "Nearest")),
                (is: "Foe", name: "Follower", side: "Foes", at: (12, 9), with: (habit: "Nearest")),
            ])"#,
    );
    let mut window = Window::open(&screen, &["play", "fight.ron", "--seed", "1"]);
    let lout = find(&window.press("Gust"), "foe", "Lout").unwrap().clone();
    window.xdotool(&format!("mousemove {} {}", lout.at.0, lout.at.1));
    // At +5, Guard 15 needs a 10 and Guard 20 a 15.
    let seen = window.wait_for("the area", |seen| find(seen, "caught", "Lout 55%").is_some());
    assert!(find(&seen, "caught", "Bruiser 30%").is_some() && find(&seen, "caught", "Runner").is_none(), "{seen:?}");
    let says = |seen: &[Seen], who: &str, whom: &str| {
        seen.iter().any(|it| it.kind == "log" && it.label.starts_with(who) && it.label.contains(whom))
    };
    let seen = window.click(&lout);
    assert!(says(&seen, "Elementalist", "Lout") && says(&seen, "Elementalist", "Bruiser"), "{seen:?}");
    window.press("End turn");
    // The Runner must cross the glaive's reach to come beside it.
    assert!(!says(&window.press("End turn"), "Vanguard", "Runner"));
    let seen = window.press("Not this round");
    assert!(says(&seen, "Follower", "Vanguard") && find(&seen, "button", "Punish").is_none(), "{seen:?}");
    // Back to the Follower's turn, and then to the Runner's.
    window.press("Rewind");
    window.press("Rewind");
    let seen = window.press("Punish (Reaction)");
    assert!(says(&seen, "Vanguard", "Runner"), "{seen:?}");
}

#[test]
fn a_blow_is_parried_on_its_rank_and_the_answer_disables_an_arm() {
    let _turn = alone();
    let screen = Screen::new("parry-window");
    let write = |name: &str, text: &str| std::fs::write(screen.folder.join(name), text).unwrap();
    std::fs::create_dir_all(screen.folder.join("embattle")).unwrap();
    write("embattle/settings.ron", "Settings(version: 1, speed: Instant)");
    // The brigand's best defense is its bare arm, so that is where a blow lands.
    write(
        "fight.ron",
        r#"Encounter(version: 1, name: "Bout", rules: "runequest", map: "ford.map.ron",
            sides: [(name: "Adventurers", player: Person), (name: "Foes")],
            figures: [
                (is: "Dorvane", side: "Adventurers", at: (6, 5), facing: S),
                (is: "Brigand", side: "Foes", at: (6, 6), facing: N, with: (con: 18, siz: 12, dex: 20,
                    holds: ["Scimitar"], armor: "Scale",
                    chances: {"1H Sword attack": 80, "1H Sword parry": 1, "Fist parry": 95})),
            ])"#,
    );
    let mut window = Window::open(&screen, &["play", "fight.ron", "--seed", "2"]);
    let has = |seen: &[Seen], kind: &str, label: &str| find(seen, kind, label).is_some();
    let seen = window.wait_for("a target", |seen| has(seen, "target", "Brigand"));
    assert!(has(&seen, "beat", "Dorvane, rank 7: Broadsword (not declared)"), "{seen:?}");

    // DEX 1, SIZ 2 and the scimitar's 2.
    let seen = window.click(find(&seen, "target", "Brigand").unwrap());
    assert!(has(&seen, "rank", "5") && has(&seen, "beat", "Dorvane, rank 7: Broadsword against Brigand"), "{seen:?}");
    assert!(find(&seen, "button", "Parry").is_some_and(|parry| parry.label.contains('%')), "{seen:?}");
    assert!(has(&seen, "button", "Standing orders"), "{seen:?}");
    let seen = window.press("Parry");
    assert!(has(&seen, "log", "Dorvane parries") && has(&seen, "button", "Again"), "{seen:?}");

    let (x, y) = find(&seen, "foe", "Brigand").unwrap().at;
    window.xdotool(&format!("mousemove {x} {y}"));
    let seen = window.wait_for("a useless arm", |seen| {
        find(seen, "region", "Left arm").is_some_and(|arm| arm.label.ends_with("armor 6, useless"))
    });
    assert!(has(&seen, "region", "Right arm: 4 of 4"), "{seen:?}");
}

#[test]
fn an_adventurer_is_built_within_its_allowance_and_takes_the_field() {
    let _turn = alone();
    let screen = Screen::new("adventurer-window");
    let mut window = Window::open(&screen, &[]);
    window.press("RuneQuest adventurers");
    window.tap("field", "Name", 1);
    window.xdotool("search --name Embattle windowfocus sleep 0.5 type --delay 300 Ava");
    for button in ["2  Background", "Civilized: Choose", "3  Magic"] {
        window.press(button);
    }
    let seen = window.press("Command (Species): Learn");
    assert!(find(&seen, "button", "Find (Substance): Learn").is_none(), "its two points are spent: {seen:?}");
    for button in ["4  Kit", "Buckler: Take", "5  Experience", "Dodge: +5", "Into a fight"] {
        window.press(button);
    }
    let built = std::fs::read_to_string(screen.folder.join("embattle/characters/ava.ron")).unwrap();
    assert!(["Divine", "subjects", "\"Buckler\"", "\"Dodge\": 5"].iter().all(|part| built.contains(part)), "{built}");
    window.press("Begin");
    window.wait_for("its place on the track", |seen| find(seen, "beat", "Ava").is_some());
}
