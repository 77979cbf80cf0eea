use std::{path::PathBuf, sync::Arc};

use indicatif::{ProgressBar, ProgressStyle};
use serde_json::{Map, json};

use super::{Outcome, print, print_json};
use crate::{rules, sim};

#[derive(clap::Args)]
pub struct Sim {
    /// A file, or the id of a shipped encounter
    encounter: PathBuf,
    #[arg(long, default_value_t = 1000, value_parser = clap::value_parser!(u64).range(1..=100_000_000))]
    fights: u64,
    /// The first fight's seed; each next fight takes the next number
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Threads [default: one for each core]
    #[arg(long, value_parser = clap::value_parser!(u16).range(1..=256))]
    jobs: Option<u16>,
    /// Print one JSON value
    #[arg(long)]
    json: bool,
}

impl Sim {
    pub fn run(self) -> Outcome {
        let scenario = Arc::new(rules::open(&self.encounter)?);
        let style = ProgressStyle::with_template("{bar:40} {pos}/{len} fights, {eta} left")
            .unwrap_or_else(|_| ProgressStyle::default_bar());
        let bar = ProgressBar::new(self.fights).with_style(style);
        let report = sim::simulate(&scenario, self.fights, self.seed, self.jobs.map(Into::into), || bar.inc(1))?;
        bar.finish_and_clear();
        let wins = || scenario.sides.iter().map(|side| side.name.to_string()).zip(report.wins.iter().copied());
        if self.json {
            let wins: Map<_, _> = wins().map(|(side, wins)| (side, wins.into())).collect();
            let (fights, draws, unfinished) = (report.fights, report.draws, report.unfinished);
            print_json(
                &json!({ "fights": fights, "wins": wins, "draws": draws, "unfinished": unfinished, "mean_rounds": report.mean_rounds() }),
            );
            return Ok(true);
        }
        print(format!("{}: {} fights, {:.1} rounds on average", scenario.name, report.fights, report.mean_rounds()));
        let ends = [
            ("Draws".into(), report.draws),
            (format!("Unfinished after {} rounds", sim::MOST_ROUNDS), report.unfinished),
        ];
        for (what, count) in wins().map(|(side, wins)| (format!("{side} win"), wins)).chain(ends) {
            print(format!("  {what:<28} {count:>8}  {:>5.1}%", 100.0 * count as f64 / report.fights as f64));
        }
        Ok(true)
    }
}
