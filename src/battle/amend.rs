//! Changing a check's modifier or result, which plays its command again with the same dice.

use bevy_ecs::world::World;
use serde::{Deserialize, Serialize};

use super::{Audience, Command, Event, Game, Narrator, Tone, question::Dealer};

/// The game master's change to one of a command's checks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Tweak {
    check: u8,
    pub modifier: i8,
    /// Whether its roller succeeds, whatever the dice.
    pub result: Option<bool>,
}

impl Tweak {
    /// As a modifier's reason and rule.
    pub const REASON: &'static str = "Ruling";
    pub const RULE: &'static str = "game master";

    pub fn with(self, modifier: i8, result: Option<bool>) -> Self {
        Self { modifier, result, ..self }
    }
}

pub(crate) trait Checking {
    /// Every roll that passes or fails begins here, and obeys what it is given.
    fn begin_check(&mut self) -> Tweak;

    /// Whether this is a ruling that has gone in ahead of a half-done action, which must still be possible.
    fn is_interrupted(&self) -> bool;
}

impl Checking for World {
    fn is_interrupted(&self) -> bool {
        self.resource::<Dealer>().is_interrupted
    }

    fn begin_check(&mut self) -> Tweak {
        let dealer = self.resource_mut::<Dealer>().into_inner();
        if dealer.oracle.is_some() {
            return Tweak::default();
        }
        let check = dealer.checks;
        dealer.checks = check.saturating_add(1);
        let tweak = dealer.tweaks.iter().find(|tweak| tweak.check == check).copied();
        self.emit(|_| Event::Check(check));
        if let Some(Tweak { modifier, result, .. }) = tweak {
            self.say(Tone::Ruling, |_| match result {
                Some(true) => "Ruling: the roll succeeds, and play goes on from there.".into(),
                Some(false) => "Ruling: the roll fails, and play goes on from there.".into(),
                None => format!("Ruling: the roll is made at {modifier:+}, and play goes on from there."),
            });
        }
        tweak.unwrap_or_default()
    }
}

/// A recent check, which can still be changed.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Checked {
    /// How many steps came before its command.
    pub(super) step: usize,
    pub caption: String,
    /// None until its dice are in.
    pub passed: Option<bool>,
    pub tweak: Tweak,
    /// Things have happened since, which changing it would take back.
    pub has_sequel: bool,
}

impl Command {
    /// Where it starts from, what it is at heart, and how its checks are changed.
    pub(super) fn unamended(&self, step: usize) -> (usize, &Self, &[Tweak]) {
        match self {
            Self::Amend { from, command, tweaks } => (*from, command, tweaks),
            _ => (step, self, &[]),
        }
    }

    pub(super) fn amended(&self, step: usize, tweak: Tweak) -> Self {
        let (from, command, earlier) = self.unamended(step);
        let tweaks = earlier.iter().copied().filter(|other| other.check != tweak.check).chain([tweak]).collect();
        Self::Amend { from, command: Box::new(command.clone()), tweaks }
    }
}

impl Game {
    /// The latest first, and none from before a ruling, which playing it again would lose.
    pub fn recent_checks(&self, most: usize, audience: Audience) -> Vec<Checked> {
        let (mut found, mut has_sequel) = (Vec::new(), false);
        for step in (0..=self.history().done).rev().take(200) {
            let Some((command, _, events)) = self.step(step) else { continue };
            let (.., tweaks) = command.unamended(step);
            let mut rolled = None;
            for event in events.iter().rev().filter_map(|event| event.told_to(audience)) {
                match *event {
                    // With a re-roll, the last throw is the one that counts.
                    Event::Rolled { ref caption, passed: Some(passed), .. }
                        if rolled.as_ref().is_none_or(|(later, _)| later != caption) =>
                    {
                        rolled = Some((caption.clone(), passed));
                    }
                    Event::Check(check) => {
                        let (caption, passed) = rolled.take().unzip();
                        let asked = self.question_for(audience).filter(|_| step == self.history().done);
                        let Some(caption) = caption.or(asked.map(|question| question.prompt.text)) else { continue };
                        let tweak = tweaks.iter().copied().find(|tweak| tweak.check == check);
                        let tweak = tweak.unwrap_or(Tweak { check, ..Tweak::default() });
                        found.push(Checked { step, caption, passed, tweak, has_sequel });
                    }
                    _ => {}
                }
            }
            has_sequel |= events
                .iter()
                .any(|event| event.is_roll() || matches!(event.told_to(Audience::Master), Some(Event::Moved { .. })));
            if found.len() >= most || matches!(command, Command::Rule(_) | Command::Amend { .. }) {
                break;
            }
        }
        found.truncate(most);
        found
    }
}
