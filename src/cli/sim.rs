use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
    sync::Arc,
};

use indicatif::{ProgressBar, ProgressStyle};
use serde_json::{Map, Value, json};

use super::{Outcome, print, print_json};
use crate::{
    battle::Scenario,
    campaign::{self, Campaign, Record, Tries},
    grid::Cell,
    rules,
    sim::{self, Rate, Report},
};

#[derive(clap::Args)]
pub struct Sim {
    /// An encounter or a campaign: a file, or a shipped id
    encounter: PathBuf,
    /// For a campaign, how many times to play it through
    #[arg(long, default_value_t = 1000, value_parser = clap::value_parser!(u64).range(1..=100_000_000))]
    fights: u64,
    /// The first fight's seed; each next fight takes the next number
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Threads [default: one for each core]
    #[arg(long, value_parser = clap::value_parser!(u16).range(1..=256))]
    jobs: Option<u16>,
    /// An earlier version of the encounter, to compare with
    #[arg(long, value_name = "ENCOUNTER")]
    against: Option<PathBuf>,
    /// Print one JSON value
    #[arg(long)]
    json: bool,
}

impl Sim {
    pub fn run(self) -> Outcome {
        if campaign::is_campaign(&self.encounter) {
            return self.journeys();
        }
        let (scenario, report) = self.simulate(&self.encounter)?;
        let old = self.against.as_deref().map(|path| self.simulate(path)).transpose()?;
        if self.json {
            let mut value = to_json(&scenario, &report);
            old.iter().for_each(|(scenario, report)| value["against"] = to_json(scenario, report));
            print_json(&value);
            return Ok(true);
        }
        print(format!("{}: {} fights, {:.1} rounds on average", scenario.name, report.fights, report.mean_rounds()));
        for (index, side) in scenario.sides.iter().enumerate() {
            let (rate, before) = (report.win_rate(index), old.as_ref().map(|(_, old)| old.win_rate(index)));
            let change = before
                .map(|before| format!("  was {:.1}%, {}", before.percent, rate.change_from(before)))
                .unwrap_or_default();
            print(format!(
                "  {:<28} {:>8}  {:>5.1}% ± {:.1}{change}",
                format!("{} win", side.name),
                report.wins[index],
                rate.percent,
                rate.margin
            ));
        }
        for (what, count) in [
            ("Draws".into(), report.draws),
            (format!("Unfinished after {} rounds", sim::MOST_ROUNDS), report.unfinished),
        ] {
            print(format!("  {what:<28} {count:>8}  {:>5.1}%", 100.0 * report.each(count)));
        }
        print_details(&scenario, &report);
        Ok(true)
    }

    fn bar(&self, of: &str) -> ProgressBar {
        let style = ProgressStyle::with_template(&format!("{{bar:40}} {{pos}}/{{len}} {of}, {{eta}} left"));
        ProgressBar::new(self.fights).with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
    }

    fn journeys(&self) -> Outcome {
        if self.against.is_some() {
            return Err("--against compares encounters, and this is a campaign".into());
        }
        let (campaign, bar) = (Arc::new(Campaign::open(&self.encounter)?), self.bar("journeys"));
        let record = campaign::simulate(&campaign, self.fights, self.seed, self.jobs.map(Into::into), || bar.inc(1));
        bar.finish_and_clear();
        let Record { journeys, finished, fights } = record?;
        let mean = |total: u64, count: u64| total as f64 / count.max(1) as f64;
        if self.json {
            let encounters = fights.iter().map(|it| {
                let Tries { name, fights, wins, unfinished, rounds } = *it;
                let rounds = mean(rounds, fights);
                json!({ "name": name, "fights": fights, "wins": wins, "unfinished": unfinished, "mean_rounds": rounds })
            });
            print_json(
                &json!({ "journeys": journeys, "finished": finished, "encounters": encounters.collect::<Value>() }),
            );
            return Ok(true);
        }
        print(format!("{}: {journeys} journeys, {finished} of them to an ending", campaign.name));
        print(format!("  {:<28} {:>6} {:>13} {:>7} {:>11}", "First try at", "Fights", "Won", "Rounds", "Unfinished"));
        for it in fights {
            let (Rate { percent, margin }, rounds) = (Rate::of(it.wins, it.fights), mean(it.rounds, it.fights));
            print(format!(
                "  {:<28} {:>6} {percent:>5.1}% ± {margin:>4.1} {rounds:>7.1} {:>11}",
                it.name, it.fights, it.unfinished
            ));
        }
        Ok(true)
    }

    fn simulate(&self, encounter: &Path) -> Result<(Arc<Scenario>, Report), String> {
        let scenario = Arc::new(rules::open(encounter)?);
        let bar = self.bar("fights");
        let report = sim::simulate(&scenario, self.fights, self.seed, self.jobs.map(Into::into), || {
            bar.inc(1);
            true
        })?;
        bar.finish_and_clear();
        Ok((scenario, report))
    }
}

fn print_details(scenario: &Arc<Scenario>, report: &Report) {
    print("\nRounds");
    let most = report.lengths.values().copied().max().unwrap_or(1);
    report.lengths.iter().for_each(|(rounds, &count)| {
        print(format!("  {rounds:>2} {count:>8} {}", "#".repeat((40 * count).div_ceil(most) as usize)))
    });
    print(format!("\n{:<26} {:>6} {:>6} {:>6}  Tactics", "Figure", "Falls", "Deals", "Takes"));
    for ((name, _, tactics), figure) in sim::cast(scenario).into_iter().zip(&report.figures) {
        let (falls, tactics) = (100.0 * report.each(figure.fell), tactics.map_or("", |name| name.as_str()));
        print(format!(
            "  {name:<24} {falls:>5.0}% {:>6.1} {:>6.1}  {tactics}",
            report.each(figure.dealt),
            report.each(figure.taken)
        ));
    }
    for (what, heat) in [("\nMost walked on", &report.walked), ("Most fallen on", &report.fallen)] {
        let mut cells: Vec<_> = heat.iter().collect();
        cells.sort_by_key(|(_, count)| std::cmp::Reverse(**count));
        let cells: Vec<_> = cells
            .iter()
            .take(5)
            .map(|(cell, count)| format!("{:?} {count}", scenario.map.grid.column_and_row(**cell)))
            .collect();
        print(format!("{what}: {}", if cells.is_empty() { "nowhere".into() } else { cells.join(", ") }));
    }
    if let Some((typical, worst)) = report.typical_seed().zip(report.worst_seed()) {
        print(format!("To see a typical fight, play it with --watch --seed {typical}; for the worst, --seed {worst}."));
    }
}

fn to_json(scenario: &Arc<Scenario>, report: &Report) -> Value {
    let by_side = |value: &dyn Fn(usize) -> Value| -> Map<_, _> {
        (0..).zip(&scenario.sides).map(|(index, side)| (side.name.to_string(), value(index))).collect()
    };
    let heat = |heat: &BTreeMap<Cell, u64>| -> Value {
        heat.iter()
            .map(|(&cell, count)| json!({ "at": scenario.map.grid.column_and_row(cell), "count": count }))
            .collect()
    };
    let figures = sim::cast(scenario).into_iter().zip(&report.figures).map(|((name, side, tactics), figure)| {
        let [falls, deals, takes] = [figure.fell, figure.dealt, figure.taken].map(|total| report.each(total));
        json!({ "name": name, "side": scenario.sides[side.index()].name, "tactics": tactics, "falls": falls, "deals": deals, "takes": takes })
    });
    json!({
        "fights": report.fights,
        "wins": by_side(&|side| report.wins[side].into()),
        "margins": by_side(&|side| (report.win_rate(side).margin / 100.0).into()),
        "draws": report.draws,
        "unfinished": report.unfinished,
        "mean_rounds": report.mean_rounds(),
        "lengths": report.lengths,
        "figures": figures.collect::<Value>(),
        "walked": heat(&report.walked),
        "fallen": heat(&report.fallen),
        "typical_seed": report.typical_seed(),
        "worst_seed": report.worst_seed(),
    })
}
