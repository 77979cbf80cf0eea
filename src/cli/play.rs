use std::path::PathBuf;

use super::Outcome;
use crate::client::{self, Client};

#[derive(clap::Args, Default)]
pub struct Play {
    /// An encounter file or archive, the id of a shipped encounter, or a saved game [default: the menu]
    encounter: Option<PathBuf>,
    /// The same seed and the same decisions give the same fight. A saved game keeps its own
    #[arg(long, requires = "encounter")]
    seed: Option<u64>,
    /// The computer plays every side, and the fight starts paused, to be stepped through or taken over
    #[arg(long, requires = "encounter")]
    watch: bool,
}

impl Play {
    pub fn run(self) -> Outcome {
        client::run(Client::new(self.encounter.as_deref(), self.seed, self.watch)?).map(|()| true)
    }
}
