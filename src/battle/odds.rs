//! Exact odds, found by running the real command over every way that its dice can fall.

use bevy_ecs::world::World;
use num_rational::Ratio;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

use super::{Battle, Command, Flow, Halt, Id, Modifier, Refusal, question::Dealer};
use crate::grid::{Cell, Segment};

/// Past this many runs, or this fine a fraction, the odds are sampled instead.
const MOST_RUNS: u64 = 4096;
const FINEST: u64 = 1 << 36;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Chance {
    pub of_success: Ratio<u64>,
    pub is_exact: bool,
}

impl Chance {
    pub fn percent(self) -> u64 {
        (self.of_success * 100).round().to_integer()
    }
}

/// What a command would do, as told by the code that would do it.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Forecast {
    pub refusal: Option<Refusal>,
    pub chance: Option<Chance>,
    /// What the modifiers add up to.
    pub needs: String,
    pub modifiers: Vec<Modifier>,
    /// What success would do.
    pub effect: String,
    pub notes: Vec<String>,
    pub warnings: Vec<String>,
    /// Lines of sight, and whether each is blocked.
    pub lines: Vec<(Segment, bool)>,
    /// The ground that it would cover or cross.
    pub area: Vec<Cell>,
    /// Those whom an area would catch, each with its chance in a hundred of being hit.
    pub caught: Vec<(Id, u8)>,
    /// Where on its way a move would be in danger.
    pub perils: Vec<Cell>,
}

/// One die of the run in hand: a face for each class, how many faces share it, and which to take.
struct Fork {
    classes: Vec<(usize, u64)>,
    sides: u64,
    taken: usize,
}

pub(super) struct Oracle {
    forks: Vec<Fork>,
    depth: usize,
    sampler: Option<Pcg32>,
    /// Filled in by the first run only.
    forecast: Option<Forecast>,
}

impl Oracle {
    pub fn face(&mut self, sides: usize, class: &dyn Fn(usize) -> u8) -> usize {
        if let Some(sampler) = &mut self.sampler {
            return sampler.random_range(0..sides as u32) as usize;
        }
        if self.depth == self.forks.len() {
            let mut classes: Vec<(usize, u64)> = Vec::new();
            for face in 0..sides {
                match classes.iter_mut().find(|(first, _)| class(*first) == class(face)) {
                    Some((_, count)) => *count += 1,
                    None => classes.push((face, 1)),
                }
            }
            self.forks.push(Fork { classes, sides: sides as u64, taken: 0 });
        }
        self.depth += 1;
        let fork = &self.forks[self.depth - 1];
        fork.classes[fork.taken].0
    }

    /// How likely the run just made was.
    fn weight(&self) -> Option<Ratio<u64>> {
        let (ways, all) = self.forks.iter().try_fold((1, 1), |(ways, all), fork| {
            (all < FINEST).then(|| (ways * fork.classes[fork.taken].1, all * fork.sides))
        })?;
        Some(Ratio::new(ways, all))
    }

    /// Turns to the next untried way, if any is left.
    fn turn(&mut self) -> bool {
        self.depth = 0;
        while let Some(fork) = self.forks.last_mut() {
            fork.taken += 1;
            if fork.taken < fork.classes.len() {
                return true;
            }
            self.forks.pop();
        }
        false
    }
}

pub(crate) trait Foresight {
    /// Adds to the forecast, if one is being made.
    fn foresee(&mut self, tell: impl FnOnce(&World, &mut Forecast));

    /// Whether this run is only a forecast, in which something declared for later may be tried at once.
    fn is_foreseeing(&self) -> bool;

    /// The result whose odds are shown. A forecast runs no further.
    fn verdict(&mut self, success: bool) -> Flow;
}

impl Foresight for World {
    fn foresee(&mut self, tell: impl FnOnce(&World, &mut Forecast)) {
        let Some(mut forecast) = oracle(self).and_then(|oracle| oracle.forecast.take()) else { return };
        tell(self, &mut forecast);
        if let Some(oracle) = oracle(self) {
            oracle.forecast = Some(forecast);
        }
    }

    fn is_foreseeing(&self) -> bool {
        self.resource::<Dealer>().oracle.is_some()
    }

    fn verdict(&mut self, success: bool) -> Flow {
        if oracle(self).is_some() { Err(Halt::Verdict(success)) } else { Ok(()) }
    }
}

fn oracle(world: &mut World) -> Option<&mut Oracle> {
    world.resource_mut::<Dealer>().into_inner().oracle.as_mut()
}

impl Battle {
    /// Tries a command and takes it back. It draws on no roller's stream.
    pub(super) fn forecast(&mut self, command: &Command) -> Forecast {
        let fresh = Oracle { forks: Vec::new(), depth: 0, sampler: None, forecast: Some(Forecast::default()) };
        self.world.resource_mut::<Dealer>().oracle = Some(fresh);
        let forecast = self.explore(command);
        self.world.resource_mut::<Dealer>().oracle = None;
        forecast
    }

    fn explore(&mut self, command: &Command) -> Forecast {
        let checkpoint = self.checkpoint();
        let attempt = |battle: &mut Self| {
            let flow = battle.resolve(command);
            battle.restore(&checkpoint);
            match flow {
                Err(Halt::Refused(refusal)) => Err(refusal),
                Err(Halt::Verdict(success)) => Ok(Some(success)),
                _ => Ok(None),
            }
        };
        let mut verdict = attempt(self);
        let forecast = oracle(&mut self.world).and_then(|oracle| oracle.forecast.take()).unwrap_or_default();
        if !matches!(verdict, Ok(Some(_))) {
            return Forecast { refusal: verdict.err(), ..forecast };
        }
        let mut of_success = Ratio::from_integer(0);
        for _ in 0..MOST_RUNS {
            let Some(oracle) = oracle(&mut self.world) else { break };
            let Some(weight) = oracle.weight() else { break };
            if verdict == Ok(Some(true)) {
                of_success += weight;
            }
            if !oracle.turn() {
                return Forecast { chance: Some(Chance { of_success, is_exact: true }), ..forecast };
            }
            verdict = attempt(self);
        }
        if let Some(oracle) = oracle(&mut self.world) {
            oracle.sampler = Some(Pcg32::seed_from_u64(0));
        }
        let successes = (0..MOST_RUNS).filter(|_| attempt(self) == Ok(Some(true))).count();
        Forecast {
            chance: Some(Chance { of_success: Ratio::new(successes as u64, MOST_RUNS), is_exact: false }),
            ..forecast
        }
    }
}
