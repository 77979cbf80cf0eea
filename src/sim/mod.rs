//! Many fights on all cores, and their report.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use rayon::prelude::*;

use crate::battle::{Battle, Checkpoint, Command, Player, Scenario, Side};

/// A fight still going after this many rounds counts as unfinished.
pub(crate) const MOST_ROUNDS: u32 = 60;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Report {
    pub fights: u64,
    /// By side.
    pub wins: Vec<u64>,
    pub draws: u64,
    pub unfinished: u64,
    rounds: u64,
}

impl Report {
    pub fn mean_rounds(&self) -> f64 {
        self.rounds as f64 / self.fights.max(1) as f64
    }

    fn plus(mut self, other: Self) -> Self {
        self.wins.resize(self.wins.len().max(other.wins.len()), 0);
        self.wins.iter_mut().zip(other.wins).for_each(|(wins, more)| *wins += more);
        Self {
            fights: self.fights + other.fights,
            draws: self.draws + other.draws,
            unfinished: self.unfinished + other.unfinished,
            rounds: self.rounds + other.rounds,
            ..self
        }
    }
}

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
    fn play(&mut self, seed: u64, mut step: impl FnMut(&mut Battle) -> bool) -> Report {
        let battle = &mut self.battle;
        battle.restore(&self.start);
        battle.reseed(seed);
        while battle.outcome().is_none() && battle.round() <= MOST_ROUNDS && step(battle) {}
        let winner = battle.outcome().map(|outcome| outcome.winner);
        Report {
            fights: 1,
            wins: (0..)
                .map(Side)
                .take(battle.scenario().sides.len())
                .map(|side| (winner == Some(Some(side))).into())
                .collect(),
            draws: (winner == Some(None)).into(),
            unfinished: winner.is_none().into(),
            rounds: battle.round().min(MOST_ROUNDS).into(),
        }
    }

    pub fn fight(&mut self, seed: u64) -> Report {
        self.play(seed, |battle| battle.run_silently(&Command::Advance).is_ok())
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

/// Fight `n` is played with `seed + n`, so the report is the same for any number of jobs.
/// No `jobs` means one for each core.
pub(crate) fn simulate(
    scenario: &Arc<Scenario>,
    fights: u64,
    seed: u64,
    jobs: Option<usize>,
    done: impl Fn() + Sync,
) -> Result<Report, String> {
    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads(jobs.unwrap_or(0))
        .build()
        .map_err(|error| format!("cannot start threads: {error}"))?;
    let fight = |arena: &mut Arena, nth: u64| {
        let report = arena.fight(seed.wrapping_add(nth));
        done();
        report
    };
    Ok(pool.install(|| {
        (0..fights).into_par_iter().map_init(|| Arena::new(scenario), fight).reduce(Report::default, Report::plus)
    }))
}

#[cfg(test)]
mod tests;
