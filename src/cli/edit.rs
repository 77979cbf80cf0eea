use std::path::PathBuf;

use super::Outcome;
use crate::client::{self, Client};

#[derive(clap::Args)]
pub struct Edit {
    /// A map, an encounter, the id of a shipped encounter, or anything that can be imported [default: a new map]
    file: Option<PathBuf>,
}

impl Edit {
    pub fn run(self) -> Outcome {
        client::run(Client::editing(self.file.as_deref())?).map(|()| true)
    }
}
