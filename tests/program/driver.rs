//! Drives the real window with real clicks and keys.

use std::{
    sync::{Mutex, MutexGuard, PoisonError},
    thread::sleep,
    time::{Duration, Instant},
};

use crate::screen::{PROGRAM, Running, Screen};

const PATIENCE: Duration = Duration::from_secs(90);

/// Something on screen, as the program reports it.
#[derive(Clone, Debug, PartialEq)]
pub struct Seen {
    pub kind: String,
    pub at: (i32, i32),
    pub label: String,
}

pub struct Window<'a> {
    screen: &'a Screen,
    process: Running,
    /// How far across the screen it is.
    left: i32,
}

impl<'a> Window<'a> {
    pub fn open(screen: &'a Screen, arguments: &[&str]) -> Self {
        Self::scaled(screen, arguments, "1")
    }

    /// With the system's scale factor.
    pub fn scaled(screen: &'a Screen, arguments: &[&str], scale: &str) -> Self {
        ["probe", "probe.tv"].iter().for_each(|file| _ = std::fs::remove_file(screen.folder.join(file)));
        let mut command = screen.command(PROGRAM);
        command.args(arguments).env("EMBATTLE_PROBE", "probe").env("WINIT_X11_SCALE_FACTOR", scale);
        Self { screen, process: Running(command.spawn().unwrap()), left: 0 }
    }

    pub fn move_right(&mut self, left: i32) {
        self.xdotool(&format!("search --name ^Embattle$ windowmove {left} 0"));
        self.left = left;
    }

    pub fn look(&self) -> Vec<Seen> {
        self.read("probe")
    }

    pub fn look_at_tv(&self) -> Vec<Seen> {
        self.read("probe.tv")
    }

    fn read(&self, probe: &str) -> Vec<Seen> {
        let seen = |line: &str| match line.split('\t').collect::<Vec<_>>()[..] {
            [kind, x, y, label] => {
                Seen { kind: kind.into(), at: (x.parse().unwrap(), y.parse().unwrap()), label: label.into() }
            }
            _ => panic!("unreadable: {line}"),
        };
        std::fs::read_to_string(self.screen.folder.join(probe)).unwrap_or_default().lines().map(seen).collect()
    }

    /// Waits until the screen has held still, showing what is wanted.
    pub fn wait_for(&mut self, what: &str, is_wanted: impl Fn(&[Seen]) -> bool) -> Vec<Seen> {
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

    /// The same, without waiting for it to hold still.
    pub fn watch_for(&self, what: &str, is_wanted: impl Fn(&[Seen]) -> bool) {
        let start = Instant::now();
        while !is_wanted(&self.look()) {
            assert!(start.elapsed() < PATIENCE, "never saw {what}: {:?}", self.look());
            sleep(Duration::from_millis(20));
        }
    }

    /// Gives the last that it showed.
    pub fn kill(mut self) -> Vec<Seen> {
        self.process.0.kill().and_then(|()| self.process.0.wait()).unwrap();
        self.look()
    }

    /// Clicks, and waits for something to come of it.
    pub fn click(&mut self, target: &Seen) -> Vec<Seen> {
        let before = self.look();
        self.xdotool(&format!("mousemove {} {} sleep 0.5 click 1", self.left + target.at.0, target.at.1));
        let gist = |seen: &[Seen]| {
            seen.iter()
                .filter(|seen| ["state", "button", "option", "hint", "asked", "card"].contains(&seen.kind.as_str()))
                .cloned()
                .collect::<Vec<_>>()
        };
        self.wait_for(&format!("the result of clicking {target:?}"), |seen| gist(seen) != gist(&before))
    }

    pub fn press(&mut self, label: &str) -> Vec<Seen> {
        let seen = self.wait_for(label, |seen| find(seen, "button", label).is_some());
        self.click(find(&seen, "button", label).unwrap())
    }

    /// Clicks something that changes no button.
    pub fn tap(&mut self, kind: &str, label: &str, times: u8) {
        let seen = self.wait_for(label, |seen| find(seen, kind, label).is_some());
        let (x, y) = find(&seen, kind, label).map(|seen| (self.left + seen.at.0, seen.at.1)).unwrap();
        self.xdotool(&format!("mousemove {x} {y} sleep 0.5 click --repeat {times} --delay 600 1 sleep 0.6"));
    }

    pub fn xdotool(&self, script: &str) {
        assert!(self.screen.command("xdotool").args(script.split(' ')).status().unwrap().success());
    }

    /// Plays as a keen beginner would: attack if possible, close in if not, and otherwise press on.
    pub fn play_until(&mut self, is_done: impl Fn(&[Seen]) -> bool) -> (Vec<Seen>, usize) {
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
                "Defer",
                "Strike",
                "Kobold",
                "Snag",
            ])
            .or(find(&seen, "target", ""))
            .or(closer.filter(|_| button(&["Pivot"]).is_none()))
            .or(button(&["End turn anyway", "End movement", "End turn", "The rest defend"]))
            .unwrap_or_else(|| panic!("nothing to click: {seen:?}"));
            attacks += usize::from(next.kind == "target");
            seen = self.click(&next.clone());
        }
        panic!("the fight went on too long: {seen:?}");
    }
}

pub fn find<'a>(seen: &'a [Seen], kind: &str, label: &str) -> Option<&'a Seen> {
    seen.iter().find(|seen| seen.kind == kind && seen.label.starts_with(label))
}

/// Two windows drawn in software would starve each other.
pub fn alone() -> MutexGuard<'static, ()> {
    static TURN: Mutex<()> = Mutex::new(());
    TURN.lock().unwrap_or_else(PoisonError::into_inner)
}
