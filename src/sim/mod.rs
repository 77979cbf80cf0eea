//! Many fights on all cores, and their report.

mod report;

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use rayon::prelude::*;

pub(crate) use report::{Rate, Report};

use crate::{
    battle::{Battle, Checkpoint, Command, Player, Scenario, Side},
    files::Name,
};

/// A fight still going after this many rounds counts as unfinished.
pub(crate) const MOST_ROUNDS: u32 = 60;

/// One world, used for fight after fight.
pub(crate) struct Arena {
    battle: Battle,
    start: Checkpoint,
}

impl Arena {
    pub fn new(scenario: &Arc<Scenario>) -> Self {
        let mut battle = Battle::new(Arc::clone(scenario), 0);
        for side in (0..).map(Side).take(scenario.sides.len()) {
            // The side exists, so this cannot be refused.
            let _ = battle.run_silently(&Command::Seat { side, player: Player::Computer });
        }
        Self { start: battle.checkpoint(), battle }
    }

    /// `step` runs each command, so that a benchmark can time them.
    fn play(&mut self, seed: u64, mut step: impl FnMut(&mut Battle) -> bool) {
        let battle = &mut self.battle;
        battle.restore(&self.start);
        battle.reseed(seed);
        battle.take_tally();
        while battle.outcome().is_none() && battle.round() <= MOST_ROUNDS && step(battle) {}
    }

    pub fn play_out(&mut self, seed: u64) -> &Battle {
        self.play(seed, |battle| battle.run_silently(&Command::Advance).is_ok());
        &self.battle
    }

    /// Plays one more fight into a report.
    pub fn fight(&mut self, seed: u64, mut report: Report) -> Report {
        self.play_out(seed);
        let tally = self.battle.take_tally();
        report.count(&self.battle, seed, tally);
        report
    }

    /// The longest that any one step of a fight takes.
    pub fn slowest_step(&mut self, seed: u64) -> Duration {
        let mut slowest = Duration::ZERO;
        self.play(seed, |battle| {
            let start = Instant::now();
            let flow = battle.run_silently(&Command::Advance);
            slowest = slowest.max(start.elapsed());
            flow.is_ok()
        });
        slowest
    }
}

pub(crate) fn pool(jobs: Option<usize>) -> Result<rayon::ThreadPool, String> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(jobs.unwrap_or(0)).build();
    pool.map_err(|error| format!("cannot start threads: {error}"))
}

/// Fight `n` is played with `seed + n`, so the report is the same for any number of jobs.
/// No `jobs` means one for each core. `is_wanted` is asked before each fight.
pub(crate) fn simulate(
    scenario: &Arc<Scenario>,
    fights: u64,
    seed: u64,
    jobs: Option<usize>,
    is_wanted: impl Fn() -> bool + Sync,
) -> Result<Report, String> {
    let fight = |(mut arena, report): (Arena, Report), nth: u64| {
        let report = arena.fight(seed.wrapping_add(nth), report);
        (arena, report)
    };
    Ok(pool(jobs)?.install(|| {
        let wanted = (0..fights).into_par_iter().filter(|_| is_wanted());
        wanted
            .fold(|| (Arena::new(scenario), Report::default()), fight)
            .map(|(_, report)| report)
            .reduce(Report::default, Report::plus)
    }))
}

/// Each of the encounter's figures, with its side and the tactics that play it.
pub(crate) fn cast(scenario: &Arc<Scenario>) -> Vec<(Name, Side, Option<Name>)> {
    let battle = Battle::with_everyone(Arc::clone(scenario));
    let figures = battle.view().figures.into_iter();
    figures.map(|figure| (figure.name, figure.side, scenario.rules.tactics(battle.world(), figure.id))).collect()
}

#[cfg(test)]
mod tests;
