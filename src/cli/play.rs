use std::path::PathBuf;

use super::Outcome;
use crate::client::{self, Client, Opening};

#[derive(clap::Args, Default)]
pub struct Play {
    /// An encounter, archive, campaign, party or saved game, or a shipped id [default: the menu]
    encounter: Option<PathBuf>,
    /// The same seed and the same decisions give the same fight. A saved game keeps its own
    #[arg(long, requires = "encounter")]
    seed: Option<u64>,
    /// The computer plays every side, and the fight starts paused, to be stepped through or taken over
    #[arg(long, requires = "encounter")]
    watch: bool,
    /// Put the players' board on a TV, in a second window
    #[arg(long)]
    table: bool,
    /// Make this window the table, with no game master
    #[arg(long, conflicts_with = "table")]
    one_screen: bool,
    /// Play with no rules. Any map will do, or anything that can be imported
    #[arg(long, requires = "encounter", conflicts_with = "watch")]
    free: bool,
}

impl Play {
    pub fn run(self) -> Outcome {
        let how = Opening {
            seed: self.seed,
            is_watched: self.watch,
            is_free: self.free,
            is_at_table: self.table,
            is_one_screen: self.one_screen,
        };
        client::run(Client::new(self.encounter.as_deref(), how)?).map(|()| true)
    }
}
