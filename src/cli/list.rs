use serde_json::json;

use super::{Outcome, print, print_json};
use crate::rules;

#[derive(clap::Args)]
pub struct List {
    /// Print one JSON value
    #[arg(long)]
    json: bool,
}

impl List {
    pub fn run(self) -> Outcome {
        let mut rows = Vec::new();
        for id in rules::shipped_ids() {
            let scenario = rules::open_shipped(id)?;
            let (rules, grid, figures) = (scenario.rules.name(), scenario.map.grid.word(), scenario.figures.len());
            rows.push(json!({ "id": id, "name": scenario.name, "rules": rules, "grid": grid, "figures": figures }));
            if !self.json {
                print(format!("{id:<26} {:<24} {rules:<9} {grid:<7} {figures:>3} figures", scenario.name));
            }
        }
        if self.json {
            print_json(&rows.into());
        }
        Ok(true)
    }
}
