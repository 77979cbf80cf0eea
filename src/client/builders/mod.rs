//! Character builders: the only screens that know a ruleset.

mod desk;
mod epic;
mod muster;
mod own_picture;
mod pericle;
mod runequest;
mod terhia;
mod widgets;

use bevy_egui::egui::Ui;

pub use own_picture::OwnPictures;

use super::{Exit, Frame};
use crate::{files::Problem, rules};

/// Each ruleset that has a builder, and what its button says.
pub const LABELS: [(&str, &str); 4] = [
    (rules::pericle::NAME, pericle::LABEL),
    (rules::epic::NAME, epic::LABEL),
    (rules::terhia::NAME, terhia::LABEL),
    (rules::runequest::NAME, runequest::LABEL),
];

pub enum Builder {
    Pericle(Box<pericle::Builder>),
    Epic(Box<epic::Builder>),
    Terhia(Box<terhia::Builder>),
    RuneQuest(Box<runequest::Builder>),
}

impl Builder {
    /// One that is opened from a campaign leads back there, and not into a fight.
    pub fn new(ruleset: &str, is_for_a_party: bool) -> Result<Self, Problem> {
        Ok(match ruleset {
            rules::epic::NAME => Self::Epic(Box::new(epic::Builder::new()?)),
            rules::terhia::NAME => Self::Terhia(Box::new(terhia::Builder::new(is_for_a_party)?)),
            rules::runequest::NAME => Self::RuneQuest(Box::new(runequest::Builder::new(is_for_a_party)?)),
            _ => Self::Pericle(Box::new(pericle::Builder::new(is_for_a_party)?)),
        })
    }

    pub fn show(&mut self, ui: &mut Ui, frame: &mut Frame) -> Option<Exit> {
        match self {
            Self::Pericle(builder) => builder.show(ui, frame),
            Self::Epic(builder) => builder.show(ui, frame),
            Self::Terhia(builder) => builder.show(ui, frame),
            Self::RuneQuest(builder) => builder.show(ui, frame),
        }
    }
}
