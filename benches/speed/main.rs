//! Prints each speed figure beside its target, with baselines from the same run. Needs Linux, Xvfb and `xdotool`.
//!
//! `-- fights`, `-- engine` or `-- windows` runs just that part.

mod bare;
mod fields;
#[path = "../../tests/program/screen.rs"]
mod screen;
mod windows;

use std::{
    path::Path,
    process::Command,
    time::{Duration, Instant},
};

use embattle::timing;
use fields::Field;
use screen::Screen;

const ENCOUNTER: &str = "pericle-crossroads";
const FIGHTS: u32 = 3000;

fn main() {
    let arguments: Vec<String> = std::env::args().skip(1).filter(|argument| argument != "--bench").collect();
    match &arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["--bare-window"] => bare::run(),
        ["--cost", encounter, steps] => print_cost(encounter.as_ref(), steps.parse().unwrap()),
        wanted => {
            let screen = Screen::new("benchmark");
            let parts = [("fights", fights as fn(&Screen)), ("engine", engine), ("windows", windows::run)];
            parts
                .iter()
                .filter(|(name, _)| wanted.is_empty() || wanted.contains(name))
                .for_each(|(_, run)| run(&screen));
        }
    }
}

fn row(measure: &str, figure: String, target: &str) {
    println!("{measure:<42} {figure:<44} target {target}");
}

fn milliseconds(time: Duration) -> f64 {
    time.as_secs_f64() * 1000.0
}

fn fights(_: &Screen) {
    let (one, two) = (fights_a_second(ENCOUNTER, 1), fights_a_second(ENCOUNTER, 2));
    row("Pericle fights a second, one core", format!("{one:.0}"), "1,000");
    row("Two cores against one", format!("{:.2}x: {two:.0} against {one:.0}", two / one), "1.8x");
    for (measure, id) in
        [("Terhia's Novice fights a second", "terhia-shingle"), ("RuneQuest fights a second", "runequest-ford")]
    {
        row(measure, format!("{:.0}", fights_a_second(id, 1)), "200");
    }
    let slowest = |ids: [&str; 2]| {
        let longest = ids.map(|id| timing::slowest_step(id.as_ref(), 200).unwrap()).into_iter().max();
        format!("{:.1} ms", milliseconds(longest.unwrap()))
    };
    row("Pericle's slowest decision", slowest([ENCOUNTER, "pericle-lair"]), "20 ms");
    row("Terhia's slowest decision at Guru rank", slowest(["terhia-causeway", "terhia-harbor"]), "100 ms");
}

fn fights_a_second(encounter: &str, jobs: u32) -> f64 {
    let start = Instant::now();
    let arguments = ["sim", encounter, "--fights", &FIGHTS.to_string(), "--jobs", &jobs.to_string()];
    assert!(screen::headless().args(arguments).output().unwrap().status.success());
    f64::from(FIGHTS) / start.elapsed().as_secs_f64()
}

fn engine(screen: &Screen) {
    let folder = &screen.folder;
    let [path, odds] = timing::pointing(&Field::CROWDED.write(folder)).unwrap().map(milliseconds);
    row("Path and odds among 200 figures", format!("{path:.2} ms and {odds:.2} ms"), "4 ms");
    let fog = milliseconds(timing::fog_update(&Field::MAZE.write(folder)).unwrap());
    row("A step in fog among 1,500 walls", format!("{fog:.1} ms"), "5 ms");
    let [early, late] = timing::saving("pericle-crypt".as_ref(), folder, [50, 5000]).unwrap().map(milliseconds);
    row("Saving step 5,000", format!("{:.2}x: {late:.2} ms against {early:.2}", late / early), "2x that of step 50");

    let small = Field { side: 100, figures: 20, walls: 0 };
    let tenfold = [
        ("cells", (small, 0), (Field { side: 316, ..small }, 0)),
        ("figures", (small, 0), (Field { figures: 200, ..small }, 0)),
        ("history", (small, 1000), (small, 10_000)),
    ];
    for (what, few, many) in tenfold {
        let [few, many] = [few, many].map(|(field, steps)| cost(&field.write(folder), steps));
        let [time, memory] = [0, 1].map(|nth| many[nth] / few[nth]);
        let figure = format!("{time:.1}x {:.0} ms, and {memory:.1}x {:.1} MB", few[0], few[1] / 1024.0);
        row(&format!("Ten times the {what}"), figure, "15x");
    }
}

/// Milliseconds and kilobytes, each in a process of its own so that one peak does not hide another.
fn cost(encounter: &Path, steps: usize) -> Vec<f64> {
    let mut command = Command::new(std::env::current_exe().unwrap());
    let output = command.arg("--cost").arg(encounter).arg(steps.to_string()).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap().split_whitespace().map(|number| number.parse().unwrap()).collect()
}

/// Less the memory that the smallest fight takes, which is mostly the program itself.
fn print_cost(encounter: &Path, steps: usize) {
    let folder = encounter.parent().unwrap();
    timing::play_save_and_reopen("pericle-first-fight".as_ref(), 0, folder).unwrap();
    let (start, before) = (Instant::now(), peak_kilobytes(std::process::id()));
    timing::play_save_and_reopen(encounter, steps, folder).unwrap();
    println!("{} {}", milliseconds(start.elapsed()), peak_kilobytes(std::process::id()) - before);
}

fn peak_kilobytes(process: u32) -> u64 {
    let status = std::fs::read_to_string(format!("/proc/{process}/status")).unwrap();
    status.split("VmHWM:").nth(1).and_then(|rest| rest.split_whitespace().next()).unwrap().parse().unwrap()
}
