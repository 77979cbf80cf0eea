//! What is measured on real windows.

use std::{
    collections::HashSet,
    process::{Command, Stdio},
    thread::sleep,
    time::{Duration, Instant},
};

use crate::{
    ENCOUNTER,
    fields::Field,
    row,
    screen::{PROGRAM, Running, Screen},
};

const LAUNCHES: usize = 5;
const IDLE_SECONDS: u64 = 10;

pub fn run(screen: &Screen) {
    let mut bare = screen.command(std::env::current_exe().unwrap());
    let (bare_start, bare_window) = first_picture(screen, bare.arg("--bare-window"));
    let (bare_memory, bare_frame) = (peak_megabytes(&bare_window), dragging_frame(screen, 2));
    drop(bare_window);
    let (start, window) = first_picture(screen, screen.command(PROGRAM).args(["play", ENCOUNTER, "--seed", "1"]));
    let times = |figure: f64, bare: f64, unit| format!("{:.2}x: {figure:.0} {unit} against {bare:.0}", figure / bare);
    row("First picture", times(start * 1000.0, bare_start * 1000.0, "ms"), "2x");
    // The opening dice must have come to rest.
    sleep(Duration::from_secs(12));
    row("Peak memory", times(peak_megabytes(&window) as f64, bare_memory as f64, "MB"), "1.5x");
    xdotool(screen, "search --name Embattle windowfocus key c F1 sleep 3");
    row("Still board, sheet and help open", format!("{:.1}% of a core", idle_share(&window)), "1%");
    drop(window);
    row("Panning 200 figures in fog", times(panning_frame(screen), bare_frame, "ms"), "1.5x");
    for (zoom, keys) in [("as it opens", "b"), ("zoomed out", "b ctrl+0")] {
        let [small, large] = ["20x20", "200x200"].map(|size| painting_frame(screen, size, keys));
        row(&format!("Painting 200x200, {zoom}"), times(large, small, "ms"), "2x that of 20x20");
    }
    row("Both windows of a table, still", format!("{:.1}% of a core", idle_table(screen)), "1%");
}

fn xdotool(screen: &Screen, script: &str) {
    assert!(screen.command("xdotool").args(script.split(' ')).status().unwrap().success());
}

fn open(screen: &Screen, arguments: &[&str]) -> Running {
    let mut command = screen.command(PROGRAM);
    let window = Running(command.args(arguments).env("EMBATTLE_PROBE", "probe").stderr(Stdio::null()).spawn().unwrap());
    sleep(Duration::from_secs(6));
    window
}

fn probe(screen: &Screen, name: &str) -> String {
    std::fs::read_to_string(screen.folder.join(name)).unwrap()
}

fn press(screen: &Screen, label: &str) {
    let seen = probe(screen, "probe");
    let line = seen.lines().find(|line| line.starts_with("button") && line.ends_with(&format!("\t{label}")));
    let place: Vec<_> = line.unwrap_or_else(|| panic!("no {label}: {seen}")).split('\t').collect();
    xdotool(screen, &format!("mousemove {} {} sleep 0.5 click 1 sleep 2", place[1], place[2]));
}

fn idle_table(screen: &Screen) -> f64 {
    screen.calibrate(952.0);
    let windows = open(screen, &["play", "pericle-crypt", "--table"]);
    xdotool(screen, "search --name ^Embattle$ windowfocus sleep 1 key F2 sleep 4");
    assert!(probe(screen, "probe.tv").contains("Aldric"));
    idle_share(&windows)
}

fn panning_frame(screen: &Screen) -> f64 {
    screen.calibrate(952.0);
    let field = Field::CROWDED.write(&screen.folder);
    let _window = open(screen, &["play", field.to_str().unwrap(), "--seed", "1"]);
    ["Rulings", "Fog", "Log"].iter().for_each(|label| press(screen, label));
    dragging_frame(screen, 2)
}

/// While the brush is dragged across a generated forest.
fn painting_frame(screen: &Screen, size: &str, keys: &str) -> f64 {
    let file = format!("{size}.ron");
    let made = screen.command(PROGRAM).args(["generate", "forest", "--size", size, "-o", &file]).output();
    assert!(made.unwrap().status.success());
    let _window = open(screen, &["edit", &file]);
    xdotool(screen, &format!("search --name Embattle windowfocus key {keys} sleep 1.5"));
    assert!(probe(screen, "probe").contains("Brush (on)"));
    dragging_frame(screen, 1)
}

/// The mean frame, in milliseconds, over eight strokes to and fro with a mouse button down.
fn dragging_frame(screen: &Screen, button: u8) -> f64 {
    let mut script = "sleep 0".to_owned();
    for (nth, y) in (160..560).step_by(50).enumerate() {
        let across = |step| if nth % 2 == 0 { 400 + step } else { 800 - step };
        script += &format!(" mousemove {} {y} mousedown {button}", across(0));
        (0..400).step_by(3).for_each(|step| script += &format!(" sleep 0.008 mousemove {} {y}", across(step)));
        script += &format!(" mouseup {button}");
    }
    let mut strokes = Running(screen.command("xdotool").args(script.split(' ')).spawn().unwrap());
    // The probe is written once a frame.
    let (start, mut frames) = (Instant::now(), HashSet::new());
    while strokes.0.try_wait().unwrap().is_none() {
        frames.extend(screen.folder.join("probe").metadata().and_then(|data| data.modified()));
        sleep(Duration::from_millis(3));
    }
    start.elapsed().as_secs_f64() * 1000.0 / frames.len() as f64
}

fn idle_share(window: &Running) -> f64 {
    let before = cpu_ticks(window);
    sleep(Duration::from_secs(IDLE_SECONDS));
    (cpu_ticks(window) - before) as f64 / IDLE_SECONDS as f64
}

/// The median time until terrain is on the screen, and the last window, still open.
fn first_picture(screen: &Screen, command: &mut Command) -> (f64, Running) {
    let mut times = Vec::new();
    loop {
        while screen.greenness() > 0.01 {
            sleep(Duration::from_millis(50));
        }
        let start = Instant::now();
        let window = Running(command.stderr(Stdio::null()).spawn().unwrap());
        while screen.greenness() < 0.1 {
            assert!(start.elapsed().as_secs() < 60, "no picture appeared");
            sleep(Duration::from_millis(15));
        }
        times.push(start.elapsed().as_secs_f64());
        if times.len() == LAUNCHES {
            times.sort_by(f64::total_cmp);
            return (times[LAUNCHES / 2], window);
        }
    }
}

/// User and system time, in hundredths of a second.
fn cpu_ticks(window: &Running) -> u64 {
    let stat = std::fs::read_to_string(format!("/proc/{}/stat", window.0.id())).unwrap();
    stat.split(' ').skip(13).take(2).map(|ticks| ticks.parse::<u64>().unwrap()).sum()
}

fn peak_megabytes(window: &Running) -> u64 {
    crate::peak_kilobytes(window.0.id()) / 1024
}
