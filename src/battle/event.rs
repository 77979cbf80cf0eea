//! What happened, for the screen to animate and the log to tell. Events decide nothing.

use bevy_ecs::prelude::*;
use serde::{Deserialize, Serialize};

use super::Id;
use crate::grid::{Cell, Pose};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Event {
    Phase {
        round: u32,
        name: String,
        first: bool,
    },
    Moved {
        figure: Id,
        path: Vec<Pose>,
    },
    Struck {
        figure: Id,
        at: Cell,
        missile: Option<Missile>,
    },
    /// One set of dice. `passed` is set where the roll was a check.
    Rolled {
        figure: Option<Id>,
        caption: String,
        dice: Vec<ShownDie>,
        result: String,
        passed: Option<bool>,
    },
    Hurt {
        figure: Id,
        by: Option<Id>,
        amount: i32,
    },
    Healed {
        figure: Id,
        amount: i32,
    },
    /// A word that floats over a figure.
    Called {
        figure: Id,
        word: String,
    },
    /// The computer's reason for what a figure does next.
    Why {
        figure: Id,
        text: String,
    },
    /// Arithmetic, folded under the next line of the log.
    Detail(String),
    Said {
        tone: Tone,
        text: String,
    },
    /// Something that an encounter may have a hint about.
    Moment(String),
    /// A check begins, which a ruling can name by this number.
    Check(u8),
    /// The players are told less of it, or nothing.
    Veiled {
        whole: Box<Event>,
        players: Option<Box<Event>>,
    },
}

/// Who is looking.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Audience {
    #[default]
    Master,
    Players,
}

impl Event {
    pub fn told_to(&self, audience: Audience) -> Option<&Self> {
        match (self, audience) {
            (Self::Veiled { whole, .. }, Audience::Master) => Some(whole),
            (Self::Veiled { players, .. }, Audience::Players) => players.as_deref(),
            _ => Some(self),
        }
    }

    pub fn is_roll(&self) -> bool {
        matches!(self.told_to(Audience::Master), Some(Self::Rolled { .. }))
    }

    /// What it adds to a written log.
    pub fn text(&self) -> Option<&str> {
        match self.told_to(Audience::Master)? {
            Self::Said { text, .. } | Self::Detail(text) | Self::Why { text, .. } => Some(text),
            _ => None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Missile {
    Arrow,
    Thrown,
    Bolt,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct ShownDie {
    pub art: String,
    /// Printed on a blank die.
    pub number: Option<u8>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Tone {
    Quiet,
    Plain,
    Blow,
    Grave,
    Ruling,
}

/// What the simulator keeps of a fight.
#[derive(Default)]
pub(crate) struct Tally {
    /// Each cell entered, and by whom.
    pub steps: Vec<(Id, Cell)>,
    /// Who was hurt, by whom, and for how much.
    pub blows: Vec<(Id, Option<Id>, i32)>,
}

/// Empty while nobody is watching or counting.
#[derive(Resource, Default)]
pub(super) struct Recorder(pub Option<Vec<Event>>, pub Option<Tally>);

/// Events are built lazily, so that the simulator formats no text.
pub(crate) trait Narrator {
    fn emit(&mut self, event: impl FnOnce(&World) -> Event);

    /// Whether anyone is listening.
    fn is_narrated(&self) -> bool;
    fn moved(&mut self, figure: Id, path: Vec<Pose>);
    fn hurt(&mut self, figure: Id, by: Option<Id>, amount: i32);

    fn say(&mut self, tone: Tone, text: impl FnOnce(&World) -> String) {
        self.emit(|world| Event::Said { tone, text: text(world) });
    }

    fn detail(&mut self, text: impl FnOnce(&World) -> String) {
        self.emit(|world| Event::Detail(text(world)));
    }

    fn call(&mut self, figure: Id, word: &str) {
        self.emit(|_| Event::Called { figure, word: word.into() });
    }

    fn moment(&mut self, moment: &str) {
        self.emit(|_| Event::Moment(moment.into()));
    }
}

impl Narrator for World {
    fn is_narrated(&self) -> bool {
        self.resource::<Recorder>().0.is_some()
    }

    fn moved(&mut self, figure: Id, path: Vec<Pose>) {
        if let Some(tally) = &mut self.resource_mut::<Recorder>().1 {
            // A turn on the spot enters no cell.
            for step in path.iter().map(|pose| (figure, pose.at)) {
                let is_new = tally.steps.iter().rfind(|(mover, _)| *mover == figure) != Some(&step);
                tally.steps.extend(is_new.then_some(step));
            }
        }
        self.emit(|_| Event::Moved { figure, path });
    }

    fn hurt(&mut self, figure: Id, by: Option<Id>, amount: i32) {
        if let Some(tally) = &mut self.resource_mut::<Recorder>().1 {
            tally.blows.push((figure, by, amount));
        }
        self.emit(|_| Event::Hurt { figure, by, amount });
    }

    fn emit(&mut self, event: impl FnOnce(&World) -> Event) {
        if self.resource::<Recorder>().0.is_some() {
            let event = event(self);
            self.resource_mut::<Recorder>().0.get_or_insert_default().push(event);
        }
    }
}
