//! The real window loses nothing: not to a kill, a second copy, a folder that it cannot write or a damaged file.

use std::{
    path::{Path, PathBuf},
    thread::sleep,
    time::Duration,
};

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

use crate::{
    command_line::as_json,
    driver::{Seen, Window, alone, find},
    screen::{Running, Screen},
};

/// `EMBATTLE_KILLS` lengthens the run.
fn kills() -> std::ops::Range<u64> {
    0..std::env::var("EMBATTLE_KILLS").map_or(2, |count| count.parse().unwrap())
}

/// How many steps the window has shown.
fn steps(seen: &[Seen]) -> u64 {
    find(seen, "state", "").and_then(|state| state.label.split(' ').nth(1)?.parse().ok()).unwrap_or(0)
}

/// Kills it at a random moment after it has shown more than so many steps, and gives how many it had shown by then.
fn kill(window: Window, past: u64, seed: u64) -> u64 {
    window.watch_for("a step", |seen| steps(seen) > past);
    sleep(Duration::from_micros(Pcg32::seed_from_u64(seed).random_range(0..400_000)));
    steps(&window.kill())
}

fn only_file_in(folder: &Path, ending: &str) -> PathBuf {
    let paths = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    let found: Vec<_> = paths.filter(|path| path.extension().unwrap_or_default() == ending).collect();
    assert_eq!(found.len(), 1, "{found:?}");
    found[0].clone()
}

#[test]
fn a_kill_in_play_loses_no_step_that_was_shown() {
    let _turn = alone();
    let screen = Screen::new("killed-playing");
    screen.calibrate(500.0);
    let (saves, mut going, mut done) = (screen.folder.join("embattle/saves"), None::<PathBuf>, 0);
    for seed in kills() {
        if going.is_none() {
            let id = ["pericle-crossroads", "terhia-toll", "epic-ruins", "runequest-ford"][seed as usize % 4];
            let fight = std::fs::read_to_string(format!("maps/{id}.ron")).unwrap().replace("Person", "Computer");
            std::fs::write(screen.folder.join("fight.ron"), fight).unwrap();
            (done, _) = (0, std::fs::remove_dir_all(&saves));
        }
        let file = going.as_ref().map_or("fight.ron", |path| path.to_str().unwrap());
        let shown = kill(Window::open(&screen, &["play", file]), done, seed);
        let save = only_file_in(&saves, "embattle");
        assert_eq!(as_json(&["check", save.to_str().unwrap()])[0]["ok"], true);
        let head = |row: &rusqlite::Row| <(u32, bool)>::try_from(row);
        let (saved, is_over) =
            rusqlite::Connection::open(&save).unwrap().query_row("SELECT done, finished FROM head", [], head).unwrap();
        assert!(u64::from(saved) >= shown, "{seed}: {shown} steps were shown and {saved} saved");
        (going, done) = ((!is_over).then_some(save), saved.into());
    }
}

#[test]
fn a_kill_in_the_editor_loses_no_step_that_was_shown() {
    let _turn = alone();
    let (screen, mut lights) = (Screen::new("killed-editing"), 0);
    let map = format!(
        "Map(version: 1, grid: Square, legend: {{'.': (terrain: \"Grass\")}}, rows: {:?})",
        [".".repeat(40).as_str(); 36]
    );
    std::fs::write(screen.folder.join("field.ron"), &map).unwrap();
    for seed in kills() {
        let mut window = Window::open(&screen, if seed == 0 { &["edit", "field.ron"] } else { &[] });
        if seed > 0 {
            window.press("Recover unsaved map");
        }
        window.tap("button", "Light", 1);
        // Each click is on a cell of its own, and so places a light.
        let click = |nth: u64| {
            format!("mousemove {} {} sleep 0.1 click 1 sleep 0.05", 340 + nth % 26 * 20, 110 + nth / 26 % 26 * 20)
        };
        let clicks: Vec<_> = (lights..lights + 200).map(click).collect();
        let hand = Running(screen.command("xdotool").args(clicks.join(" ").split(' ')).spawn().unwrap());
        let shown = kill(window, 0, seed);
        drop(hand);
        screen.command("xdotool").args(["mouseup", "1"]).status().unwrap();
        let copy = only_file_in(&screen.folder.join("embattle/recovery"), "").join("draft.ron");
        let kept = as_json(&["check", copy.to_str().unwrap()])[0]["lights"].as_u64().unwrap();
        assert!(kept >= lights + shown, "{seed}: {lights} lights and {shown} more were shown, and {kept} kept");
        lights = kept;
    }
    assert_eq!(std::fs::read_to_string(screen.folder.join("field.ron")).unwrap(), map);
}

fn wait_to_be_told(window: &mut Window, words: &str) {
    window.wait_for(words, |seen| find(seen, "trouble", "").is_some_and(|it| it.label.contains(words)));
    window.press("OK");
}

#[test]
fn damaged_settings_and_a_folder_that_cannot_be_written_are_told_and_play_goes_on() {
    let _turn = alone();
    let screen = Screen::new("unwritable");
    let files =
        [("settings.ron", "Settings(version: 1, speed: Fa"), ("saves", "in the way"), ("recovery", "in the way")];
    std::fs::create_dir_all(screen.folder.join("embattle")).unwrap();
    files.iter().for_each(|(name, text)| std::fs::write(screen.folder.join("embattle").join(name), text).unwrap());
    let mut window = Window::open(&screen, &["play", "pericle-first-fight", "--seed", "1"]);
    wait_to_be_told(&mut window, "settings.ron:1:");
    wait_to_be_told(&mut window, "cannot be saved here");
    window.press("Speed");
    window.play_until(|seen| find(seen, "button", "End movement").is_some());
    drop(window);

    let mut window = Window::open(&screen, &["edit", "pericle-first-fight"]);
    wait_to_be_told(&mut window, "settings.ron:1:");
    window.xdotool("mousemove 500 300 sleep 0.5 click 1");
    window.tap("button", "Light", 1);
    window.xdotool("mousemove 600 300 sleep 0.5 click 1");
    wait_to_be_told(&mut window, "No copy of your work");
    for (name, text) in files {
        assert_eq!(std::fs::read_to_string(screen.folder.join("embattle").join(name)).unwrap(), text);
    }
}

#[test]
fn a_second_copy_is_told_that_the_game_is_open_and_the_first_plays_on() {
    let _turn = alone();
    let screen = Screen::new("two-copies");
    let mut window = Window::open(&screen, &["play", "pericle-first-fight", "--seed", "1"]);
    let before = steps(&window.play_until(|seen| steps(seen) > 0).0);
    let save = only_file_in(&screen.folder.join("embattle/saves"), "embattle");
    let second = screen.command(crate::screen::PROGRAM).arg("play").arg(&save).output().unwrap();
    assert!(second.status.code() == Some(1) && String::from_utf8_lossy(&second.stderr).contains("another copy"));
    let shown = steps(&window.play_until(|seen| steps(seen) > before).0);
    drop(window);
    Window::open(&screen, &["play", save.to_str().unwrap()]).wait_for("the same step", |seen| steps(seen) == shown);
}
