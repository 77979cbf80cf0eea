//! The real window, on a virtual screen, driven with real clicks.

use std::{
    thread::sleep,
    time::{Duration, Instant},
};

use crate::screen::{PROGRAM, Running, Screen};

const PATIENCE: Duration = Duration::from_secs(90);

/// Something on screen, as the program reports it.
#[derive(Clone, Debug, PartialEq)]
struct Seen {
    kind: String,
    at: (i32, i32),
    label: String,
}

struct Window<'a> {
    screen: &'a Screen,
    process: Running,
}

impl<'a> Window<'a> {
    fn open(screen: &'a Screen, arguments: &[&str]) -> Self {
        let _ = std::fs::remove_file(screen.folder.join("probe"));
        Self {
            screen,
            process: Running(screen.command(PROGRAM).args(arguments).env("EMBATTLE_PROBE", "probe").spawn().unwrap()),
        }
    }

    fn look(&self) -> Vec<Seen> {
        let seen = |line: &str| match line.split('\t').collect::<Vec<_>>()[..] {
            [kind, x, y, label] => {
                Seen { kind: kind.into(), at: (x.parse().unwrap(), y.parse().unwrap()), label: label.into() }
            }
            _ => panic!("unreadable: {line}"),
        };
        std::fs::read_to_string(self.screen.folder.join("probe")).unwrap_or_default().lines().map(seen).collect()
    }

    /// Waits until the screen has held still, showing what is wanted.
    fn wait_for(&mut self, what: &str, is_wanted: impl Fn(&[Seen]) -> bool) -> Vec<Seen> {
        let (start, mut last) = (Instant::now(), Vec::new());
        loop {
            let seen = self.look();
            if seen == last && is_wanted(&seen) && find(&seen, "state", "busy").is_none() {
                return seen;
            }
            assert!(self.process.0.try_wait().unwrap().is_none(), "the program ended while waiting for {what}");
            assert!(start.elapsed() < PATIENCE, "never saw {what}: {seen:?}");
            last = seen;
            sleep(Duration::from_millis(400));
        }
    }

    /// Clicks, and waits for something to come of it.
    fn click(&mut self, target: &Seen) -> Vec<Seen> {
        let before = self.look();
        let (x, y) = (target.at.0.to_string(), target.at.1.to_string());
        assert!(
            self.screen
                .command("xdotool")
                .args(["mousemove", &x, &y, "sleep", "0.5", "click", "1"])
                .status()
                .unwrap()
                .success()
        );
        let gist = |seen: &[Seen]| {
            seen.iter().filter(|seen| ["state", "button"].contains(&seen.kind.as_str())).cloned().collect::<Vec<_>>()
        };
        self.wait_for(&format!("the result of clicking {target:?}"), |seen| gist(seen) != gist(&before))
    }

    fn press(&mut self, label: &str) -> Vec<Seen> {
        let seen = self.wait_for(label, |seen| find(seen, "button", label).is_some());
        self.click(find(&seen, "button", label).unwrap())
    }

    /// Plays as a keen beginner would: attack if possible, close in if not, and otherwise press on.
    fn play_until(&mut self, is_done: impl Fn(&[Seen]) -> bool) -> (Vec<Seen>, usize) {
        let mut seen = self.wait_for("the board", |seen| find(seen, "state", "idle").is_some());
        let mut attacks = 0;
        for _ in 0..150 {
            if is_done(&seen) {
                return (seen, attacks);
            }
            let button = |labels: &[&str]| labels.iter().find_map(|label| find(&seen, "button", label));
            let to_foes = |hex: &&Seen| {
                seen.iter()
                    .filter(|foe| foe.kind == "foe")
                    .map(|foe| (foe.at.0 - hex.at.0).pow(2) + (foe.at.1 - hex.at.1).pow(2))
                    .min()
            };
            let closer =
                seen.iter().filter(|hex| ["stop", "step", "run"].contains(&hex.kind.as_str())).min_by_key(to_foes);
            let next = button(&[
                "Got it",
                "We move first",
                "Let it stand",
                "Nobody",
                "Normal damage",
                "Goblin",
                "Done turning",
            ])
            .or(find(&seen, "target", ""))
            .or(closer.filter(|_| button(&["Pivot"]).is_none()))
            .or(button(&["End turn anyway", "End movement", "End turn"]))
            .unwrap_or_else(|| panic!("nothing to click: {seen:?}"));
            attacks += usize::from(next.kind == "target");
            seen = self.click(&next.clone());
        }
        panic!("the fight went on too long: {seen:?}");
    }
}

fn find<'a>(seen: &'a [Seen], kind: &str, label: &str) -> Option<&'a Seen> {
    seen.iter().find(|seen| seen.kind == kind && seen.label.starts_with(label))
}

/// One after another: two windows drawn in software would starve each other.
#[test]
fn a_new_player_gets_from_the_menu_to_victory_and_loses_nothing_to_a_crash() {
    let screen = Screen::new("window");
    let mut window = Window::open(&screen, &[]);
    assert!(find(&window.press("Play"), "button", "The Crossroads").is_some());
    assert!(find(&window.press("First Fight"), "hero", "Aldric").is_some());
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
