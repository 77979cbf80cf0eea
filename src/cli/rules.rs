use serde_json::json;

use super::{Outcome, print, print_json};
use crate::{battle::Scenario, rules::RULESETS};

#[derive(clap::Args)]
pub struct Rules {
    /// For example, pericle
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
                    .map(|entry| json!({ "kind": entry.kind, "name": entry.name, "support": "automated" }))
                    .collect(),
            );
        } else {
            entries.iter().for_each(|entry| print(format!("{:<16} {:<44} automated", entry.kind, entry.name)));
        }
        Ok(true)
    }
}
