use serde_json::json;

use super::{Outcome, print, print_json};
use crate::{
    campaign::{self, Blurb},
    rules,
};

#[derive(clap::Args)]
pub struct List {
    /// List campaigns instead
    #[arg(long)]
    campaigns: bool,
    /// Print one JSON value
    #[arg(long)]
    json: bool,
}

impl List {
    pub fn run(self) -> Outcome {
        let mut rows = Vec::new();
        for Blurb { id, name, rules, .. } in if self.campaigns { campaign::blurbs() } else { Vec::new() } {
            rows.push(json!({ "id": id, "name": name, "rules": rules }));
            if !self.json {
                print(format!("{id:<26} {name:<24} {rules}"));
            }
        }
        for id in rules::shipped_ids().filter(|_| !self.campaigns) {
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
