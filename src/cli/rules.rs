use serde_json::json;

use super::{Outcome, print, print_json};
use crate::{battle::Scenario, rules::RULESETS};

#[derive(clap::Args)]
pub struct Rules {
    /// pericle, epic, terhia or runequest
    ruleset: String,
    /// Print one JSON value
    #[arg(long)]
    json: bool,
}

impl Rules {
    pub fn run(self) -> Outcome {
        let entries = Scenario::find_rules(&self.ruleset, RULESETS)?.entries()?;
        if self.json {
            print_json(
                &entries
                    .iter()
                    .map(|entry| json!({ "kind": entry.kind, "name": entry.name, "support": entry.support.word() }))
                    .collect(),
            );
        } else {
            entries
                .iter()
                .for_each(|entry| print(format!("{:<16} {:<44} {}", entry.kind, entry.name, entry.support.word())));
        }
        Ok(true)
    }
}
