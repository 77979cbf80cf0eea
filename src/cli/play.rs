use std::path::PathBuf;

use super::Outcome;
use crate::client::{self, Client};

#[derive(clap::Args, Default)]
pub struct Play {
    /// An encounter file, the id of a shipped encounter, or a saved game [default: the menu]
    encounter: Option<PathBuf>,
    /// The same seed and the same decisions give the same fight. A saved game keeps its own
    #[arg(long, requires = "encounter")]
    seed: Option<u64>,
}

impl Play {
    pub fn run(self) -> Outcome {
        client::run(Client::new(self.encounter.as_deref(), self.seed)?).map(|()| true)
    }
}
