//! The table, in two real windows: the TV on the left of a wide virtual screen, and the game master's on the right.

use std::{
    sync::atomic::{AtomicBool, Ordering},
    thread::sleep,
    time::Duration,
};

use x11rb::{
    connection::Connection,
    protocol::{
        randr,
        xproto::{ClientMessageEvent, ConnectionExt, EventMask},
    },
};

use crate::{
    driver::{Seen, Window, alone, find},
    screen::Screen,
};

const WIDE: (usize, usize) = (2560, 720);

/// Aldric faces a goblin on flagstones. Behind a wall is a magenta light, which is the secret.
fn yard(name: &str, foe: &str) -> Screen {
    let screen = Screen::of_size(name, WIDE);
    screen.calibrate(1400.0);
    let rows = r#""............","#.repeat(7);
    let text = format!(
        r##"Encounter(version: 1, name: "Yard", rules: "pericle", options: (initiative: "Heroes"),
            map: Map(version: 1, grid: Hex, legend: {{'.': (terrain: "Flagstones")}}, rows: [{rows}],
                walls: [(along: Line((4.6, -1.0), (4.6, 7.0)))], lights: [(at: (9.0, 3.0), range: 3.0, colour: "#ff00ff")]),
            sides: [(name: "Heroes", player: Person), (name: "Foes")],
            figures: [(is: "Aldric", side: "Heroes", at: (1, 3), facing: N), (is: "Foe", name: "Goblin", side: "Foes", at: (1, 2), facing: S, with: ({foe}))])"##
    );
    std::fs::write(screen.folder.join("yard.ron"), text).unwrap();
    screen
}

struct Table<'a> {
    window: Window<'a>,
    screen: &'a Screen,
}

impl<'a> Table<'a> {
    fn open(screen: &'a Screen, arguments: &[&str]) -> Self {
        let mut window = Window::open(screen, arguments);
        window.wait_for("a window", |seen| !seen.is_empty());
        window.move_right(1280);
        Self { window, screen }
    }

    /// Waits for something to come of it.
    fn key(&mut self, key: &str) -> Vec<Seen> {
        let before = self.window.look();
        self.window.xdotool(&format!("search --name ^Embattle$ windowfocus sleep 0.3 key {key}"));
        self.window.wait_for(key, |seen| seen != before)
    }

    fn tv_pixels(&self) -> Vec<[u8; 4]> {
        settled(|| half(self.screen, 0))
    }

    /// As a window manager does when its cross is clicked.
    fn close_tv(&self) {
        let found = self.screen.command("xdotool").args(["search", "--name", "^Embattle TV$"]).output().unwrap();
        let tv = String::from_utf8(found.stdout).unwrap().trim().parse().unwrap();
        let (x, _) = x11rb::connect(Some(&self.screen.display)).unwrap();
        let [protocols, delete] = ["WM_PROTOCOLS", "WM_DELETE_WINDOW"]
            .map(|name| x.intern_atom(false, name.as_bytes()).unwrap().reply().unwrap().atom);
        x.send_event(false, tv, EventMask::NO_EVENT, ClientMessageEvent::new(32, tv, protocols, [delete, 0, 0, 0, 0]))
            .unwrap()
            .check()
            .unwrap();
    }
}

fn shows_the_secret(pixels: &[[u8; 4]]) -> bool {
    pixels.iter().step_by(7).filter(|[blue, green, red, _]| *red.min(blue) > green.saturating_add(12)).count() > 100
}

/// Once they have held still.
fn settled(look: impl Fn() -> Vec<[u8; 4]>) -> Vec<[u8; 4]> {
    let mut last = Vec::new();
    loop {
        sleep(Duration::from_millis(1200));
        let now = look();
        if now == std::mem::replace(&mut last, now.clone()) {
            return now;
        }
    }
}

fn half(screen: &Screen, left: usize) -> Vec<[u8; 4]> {
    screen.pixels().chunks(WIDE.0).flat_map(|row| &row[left..][..1280]).copied().collect()
}

/// A new window packs its letters into another atlas, which can move a shade by one.
fn are_alike(ours: &[[u8; 4]], theirs: &[[u8; 4]]) -> bool {
    ours.as_flattened().iter().zip(theirs.as_flattened()).all(|(a, b)| a.abs_diff(*b) <= 2)
}

fn labels(seen: &[Seen], kind: &str) -> Vec<String> {
    seen.iter().filter(|it| it.kind == kind).map(|it| it.label.clone()).collect()
}

#[test]
fn the_tv_keeps_secrets_and_outlasts_being_closed_and_a_crash_between_attack_and_damage() {
    let _turn = alone();
    let screen = yard("table", "hp: 40");
    let mut table = Table::open(&screen, &["play", "yard.ron", "--table", "--seed", "1"]);
    table.window.wait_for("the cover", |seen| find(seen, "button", "Lift the cover").is_some());
    assert_eq!(labels(&table.window.look_at_tv(), "cover").len(), 1);
    for button in ["Lift the cover", "Minis are ready", "←"] {
        table.window.press(button);
    }
    assert_eq!(labels(&table.window.look_at_tv(), "errand"), ["Move Aldric", "Move Goblin"], "after a shift");
    let mut seen = table.window.look();
    while find(&seen, "target", "Goblin").is_none() {
        let buttons = [
            "Minis are ready",
            "We move first",
            "End movement",
            "Accept",
            "Done turning",
            "Nobody",
            "Let it stand",
            "Roll it for me",
        ];
        let next = buttons.iter().find_map(|label| find(&seen, "button", label)).unwrap_or_else(|| panic!("{seen:?}"));
        seen = table.window.click(&next.clone());
    }
    table.window.click(find(&seen, "target", "Goblin").unwrap());
    assert!(find(&table.key("7"), "asked", "The Action Die has no face").is_some());
    assert!(labels(&table.window.look_at_tv(), "card")[0].starts_with("FarRight: Roll the Action Die"));
    table.key("h");
    table.window.wait_for("the damage", |seen| find(seen, "asked", "Success. Damage to Goblin").is_some());

    let board = table.tv_pixels();
    assert!(!shows_the_secret(&board) && shows_the_secret(&screen.pixels()), "only the game master sees the light");
    for button in ["Rulings", "Hidden", "Cutthroat"] {
        table.window.press(button);
    }
    let (aldric, goblin) = (find(&seen, "hero", "").unwrap().at, find(&seen, "foe", "").unwrap().at);
    let seen = table.window.click(&Seen { at: (aldric.0, aldric.1 + 2 * (aldric.1 - goblin.1)), ..seen[0].clone() });
    assert_eq!(labels(&seen, "hidden"), ["Cutthroat"]);
    assert!(table.tv_pixels() == board, "a hidden foe in plain sight has changed the TV");

    table.window.press("TV");
    table.close_tv();
    let is_open_again = AtomicBool::new(false);
    std::thread::scope(|scope| {
        scope.spawn(|| {
            // If the test fails meanwhile, this still ends.
            for _ in (0..600).take_while(|_| !is_open_again.load(Ordering::Relaxed)) {
                assert!(!shows_the_secret(&half(&screen, 0)), "the game master's view was on the TV");
                sleep(Duration::from_millis(40));
            }
        });
        table.window.press("Open the TV again");
        sleep(Duration::from_secs(3));
        assert!(are_alike(&table.tv_pixels(), &board), "the TV has not come back as it was");
        is_open_again.store(true, Ordering::Relaxed);
    });

    let history = table.window.press("History");
    drop(table);
    let mut table = Table::open(&screen, &[]);
    table.window.press("Continue");
    table.window.press("Lift the cover");
    assert_eq!(labels(&table.window.look_at_tv(), "errand"), ["Place Aldric", "Place Goblin"]);
    table.window.press("Minis are ready");
    let resumed = table.window.press("History");
    for kind in ["entry", "asked", "hidden"] {
        assert!(
            !labels(&history, kind).is_empty() && labels(&resumed, kind) == labels(&history, kind),
            "{kind}: {resumed:?}"
        );
    }
    assert!(are_alike(&table.tv_pixels(), &board), "fog, scale, view or prompt has changed");
}

#[test]
fn ten_cells_are_true_on_screens_of_any_size_and_scale_factor() {
    let _turn = alone();
    let screens = [
        ((1280, 720), 700.0, "1"),
        ((1920, 1080), 952.0, "1"),
        ((1920, 1080), 700.0, "1.5"),
        ((2560, 1440), 1210.0, "2"),
    ];
    for (size, width_mm, scale) in screens {
        let screen = Screen::of_size("scale", size);
        screen.calibrate(width_mm);
        let rows = r#""..........","#.repeat(4);
        let map = format!(r#"Map(version: 1, grid: Square, legend: {{'.': (terrain: "Planks")}}, rows: [{rows}])"#);
        std::fs::write(screen.folder.join("ten.ron"), map).unwrap();
        let mut window = Window::scaled(&screen, &["play", "ten.ron", "--free", "--table"], scale);
        window.wait_for("the cover", |seen| find(seen, "button", "Lift the cover").is_some());
        window.xdotool("search --name ^Embattle$ windowfocus sleep 0.5 key F2");
        window.wait_for("the board", |seen| find(seen, "button", "Next turn").is_some());
        // The TV's window lies over the other, and the planks are all that is bright across its middle.
        let [width, height] = [1280.0, 720.0].map(|side| (side * scale.parse::<f64>().unwrap()) as usize);
        let millimetres = || {
            let pixels = screen.pixels();
            let row = &pixels[height / 2 * size.0..][..width];
            let is_plank = |pixel: &[u8; 4]| pixel[2] > 45;
            let span = row.iter().rposition(is_plank).unwrap_or(0) + 1 - row.iter().position(is_plank).unwrap_or(0);
            span as f64 * width_mm / size.0 as f64
        };
        window.wait_for("planks", |_| millimetres() > 200.0);
        assert!((millimetres() - 254.0).abs() <= 2.0, "{} mm on {size:?} at {scale}", millimetres());
    }
}

/// The fight's last state, and the key for each die that was rolled in it.
fn result_of(screen: &Screen) -> (Vec<(u32, String)>, Vec<char>) {
    let save = rusqlite::Connection::open(screen.folder.join("embattle/saves/yard-1.embattle")).unwrap();
    let mut states = save.prepare("SELECT entity, ron, max(step) FROM states GROUP BY entity").unwrap();
    let state = states.query_map([], |row| Ok((row.get(0)?, row.get(1)?))).unwrap().map(Result::unwrap).collect();
    let answers: String =
        save.query_row("SELECT group_concat(answers, '' ORDER BY step) FROM steps", [], |row| row.get(0)).unwrap();
    let key = |answer: &str| {
        let face: usize = answer.split("reply:").nth(1)?.split(')').next()?.parse().ok()?;
        let keys =
            [("Action Die", "f4321hhhhc"), ("Defense Die", "sssteb"), ("Crit Die", "122345"), ("die", "12345678")];
        keys.iter().find(|(die, _)| answer.starts_with(die))?.1.chars().nth(face)
    };
    (state, answers.split("key:\"").filter_map(key).collect())
}

#[test]
fn a_fight_with_typed_dice_ends_as_the_one_in_which_the_computer_rolled_them() {
    let _turn = alone();
    let fight = |seed: &str, dice: &str, keys: &[char]| {
        let screen = yard("typed", "hp: 9");
        let mut table = Table::open(&screen, &["play", "yard.ron", "--table", "--watch", "--seed", seed]);
        for button in ["Heroes (on)", "Foes (on)", "Propose turns", dice, "Lift the cover", "Resume"] {
            table.window.press(button);
        }
        for key in keys {
            table.window.wait_for("a die", |seen| find(seen, "asked", "").is_some());
            table.window.xdotool(&format!("search --name ^Embattle$ windowfocus sleep 0.3 key {key} sleep 1"));
        }
        table.window.wait_for("the end", |seen| find(seen, "ending", "").is_some());
        drop(table);
        result_of(&screen)
    };
    let (state, keys) = fight("1", "Aldric: real dice", &[]);
    assert!(keys.len() > 4, "{keys:?}");
    // With another seed, only the typed faces can make it the same fight.
    assert_eq!(fight("2", "The foes: real dice", &keys), (state, keys));
}

#[test]
fn one_screen_is_played_from_its_prompt_and_shows_no_secret() {
    let _turn = alone();
    let screen = yard("one-screen", "hp: 1");
    let mut window = Window::open(&screen, &["play", "yard.ron", "--one-screen", "--seed", "1"]);
    let mut seen = window.press("Done");
    while find(&seen, "ending", "Victory").is_none() {
        assert!(!shows_the_secret(&screen.pixels()));
        let buttons =
            ["Done", "We move first", "End movement", "Nobody", "Let it stand", "hit", "Roll it for me", "End turn"];
        let next = find(&seen, "target", "").or(buttons.iter().find_map(|label| find(&seen, "button", label)));
        seen = window.click(&next.unwrap_or_else(|| panic!("{seen:?}")).clone());
    }
}

#[test]
fn the_tv_fills_a_monitor_that_is_plugged_in_late_and_comes_back_after_its_cable_is_out() {
    let _turn = alone();
    let screen = yard("cable", "");
    let (x, _) = x11rb::connect(Some(&screen.display)).unwrap();
    let (root, name) =
        (x.setup().roots[0].root, |name: &str| x.intern_atom(false, name.as_bytes()).unwrap().reply().unwrap().atom);
    let plug = |called: &str, left, outputs| {
        let monitor =
            randr::MonitorInfo { name: name(called), x: left, width: 1280, height: 720, outputs, ..Default::default() };
        randr::set_monitor(&x, root, monitor).unwrap().check().unwrap();
    };
    plug("laptop", 0, randr::get_screen_resources(&x, root).unwrap().reply().unwrap().outputs);
    let mut window = Window::open(&screen, &[]);
    assert!(find(&window.press("Table"), "button", "Full screen").is_none());
    plug("telly", 1280, Vec::new());
    window.press("Full screen on telly");
    for button in ["Done", "The Waking Crypt", "Lift the cover"] {
        window.press(button);
    }
    let board = settled(|| half(&screen, 1280));
    assert!(labels(&window.look_at_tv(), "hero").contains(&"Aldric".into()));
    randr::delete_monitor(&x, root, name("telly")).unwrap().check().unwrap();
    window.wait_for("its window to go", |_| !are_alike(&half(&screen, 1280), &board));
    plug("telly", 1280, Vec::new());
    window.wait_for("the same board", |_| are_alike(&half(&screen, 1280), &board));
}

#[test]
fn the_tv_shows_the_area_that_a_hero_is_aiming() {
    let _turn = alone();
    let screen = Screen::of_size("table-area", WIDE);
    screen.calibrate(1400.0);
    let text = r#"Encounter(version: 1, name: "Drill", rules: "terhia", map: "shingle.map.ron", options: (in_order: true),
        sides: [(name: "Heroes", player: Person), (name: "Foes")],
        figures: [(is: "Elementalist", side: "Heroes", at: (5, 3), with: (picks: ["Gust"])),
            (is: "Foe", name: "Lout", side: "Foes", at: (7, 3), with: (guard: 15))])"#;
    std::fs::write(screen.folder.join("drill.ron"), text).unwrap();
    let mut table = Table::open(&screen, &["play", "drill.ron", "--table", "--seed", "1"]);
    table.key("F2");
    table.key("Return");
    let (x, y) = find(&table.window.press("Gust"), "foe", "Lout").unwrap().at;
    table.window.xdotool(&format!("mousemove {} {y}", 1280 + x));
    let is_caught = || std::fs::read_to_string(screen.folder.join("probe.tv")).unwrap().contains("Lout 55%");
    table.window.wait_for("the odds on the TV", |_| is_caught());
    table.window.xdotool("mousemove 1900 20");
    table.window.wait_for("the area to go", |_| !is_caught());
}

#[test]
fn enter_confirms_the_miniatures_before_a_proposal_and_a_right_click_opens_a_door() {
    let _turn = alone();
    let screen = yard("table-door", "dx: 3");
    let text = std::fs::read_to_string(screen.folder.join("yard.ron")).unwrap();
    let text = text.replace("(along: Line((4.6, -1.0), (4.6, 7.0)))", "(kind: Door, along: Edge((1, 4), S))");
    std::fs::write(screen.folder.join("yard.ron"), text).unwrap();
    let mut table = Table::open(&screen, &["play", "yard.ron", "--table", "--seed", "1"]);
    table.window.press("Lift the cover");
    let seen = table.window.press("Minis are ready");
    let [hero, foe] = ["hero", "foe"].map(|kind| find(&seen, kind, "").unwrap().at);
    let before = labels(&seen, "state");
    table.window.xdotool(&format!(
        "mousemove {} {} sleep 0.5 click 3",
        1280 + hero.0,
        hero.1 + (hero.1 - foe.1) * 3 / 2
    ));
    table.window.wait_for("a step", |seen| labels(seen, "state") != before);
    assert!(labels(&table.window.press("History"), "entry")[0].contains("a door is opened"));

    let mut seen = table.window.press("TV");
    while find(&seen, "button", "Accept").is_none() {
        let buttons = ["We move first", "End movement", "Done turning", "Nobody", "Defend"];
        let next = buttons.iter().find_map(|label| find(&seen, "button", label)).unwrap_or_else(|| panic!("{seen:?}"));
        seen = table.window.click(&next.clone());
    }
    let proposed = labels(&table.window.press("←"), "state");
    let seen = table.key("Return");
    assert!(find(&seen, "button", "Minis are ready").is_none() && labels(&seen, "state") == proposed);
}

#[test]
fn going_back_never_shows_the_tv_a_map_without_its_fog() {
    let _turn = alone();
    let screen = yard("table-bare", "dx: 3");
    let mut table = Table::open(&screen, &["play", "yard.ron", "--table", "--seed", "1"]);
    assert_eq!(labels(&table.window.press("History"), "entry"), [""; 0], "its own fog is no entry");
    for label in ["Rulings", "None", "Fog"] {
        table.window.press(label);
    }
    assert!(find(&table.window.press("Lift the cover"), "button", "Lift the cover").is_none());
    assert!(find(&table.window.press("Undo"), "button", "Lift the cover").is_some());
}
