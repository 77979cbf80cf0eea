//! What many fights add up to. It does not depend on the order in which they were played.

use std::collections::BTreeMap;

use crate::{
    battle::{Battle, Id, Out, Side, Table, Tally},
    grid::Cell,
};

use super::MOST_ROUNDS;

/// One of the encounter's own figures, over all the fights.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Fortunes {
    /// The fights that it ended down.
    pub fell: u64,
    pub dealt: u64,
    pub taken: u64,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Report {
    pub fights: u64,
    /// By side.
    pub wins: Vec<u64>,
    pub draws: u64,
    pub unfinished: u64,
    /// How many fights lasted each number of rounds.
    pub lengths: BTreeMap<u32, u64>,
    pub figures: Vec<Fortunes>,
    pub walked: BTreeMap<Cell, u64>,
    pub fallen: BTreeMap<Cell, u64>,
    /// The lowest seed for each winner and length.
    examples: BTreeMap<(Option<u8>, u32), u64>,
    /// Ordered so that the least went worst for the first side: whether it won, its survivors, the rounds, the seed.
    worst: Option<(bool, usize, u32, u64)>,
}

/// A share, and how far off it could be 19 times in 20. Both are in percent.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Rate {
    pub percent: f64,
    pub margin: f64,
}

impl Rate {
    /// The margin is Agresti and Coull's, which stays honest at 0 and 100%.
    pub fn of(count: u64, fights: u64) -> Self {
        let (padded, share) = (fights as f64 + 4.0, (count as f64 + 2.0) / (fights as f64 + 4.0));
        Self {
            percent: 100.0 * count as f64 / fights.max(1) as f64,
            margin: 196.0 * (share * (1.0 - share) / padded).sqrt(),
        }
    }

    /// How it differs from an earlier rate, in words.
    pub fn change_from(self, old: Self) -> String {
        let change = self.percent - old.percent;
        let verdict = if change.abs() <= self.margin.hypot(old.margin) { "within the noise" } else { "a real change" };
        format!("{change:+.1} points: {verdict}")
    }
}

fn add_all<K: Ord>(totals: &mut BTreeMap<K, u64>, more: impl IntoIterator<Item = (K, u64)>) {
    more.into_iter().for_each(|(key, count)| *totals.entry(key).or_default() += count);
}

impl Report {
    pub(super) fn count(&mut self, battle: &Battle, seed: u64, tally: Tally) {
        let (world, scenario) = (battle.world(), battle.scenario());
        let (winner, rounds) = (battle.outcome().map(|outcome| outcome.winner), battle.round().min(MOST_ROUNDS));
        self.wins.resize(scenario.sides.len(), 0);
        self.figures.resize(scenario.figures.len(), Fortunes::default());
        self.fights += 1;
        match winner {
            Some(Some(side)) => self.wins[side.index()] += 1,
            Some(None) => self.draws += 1,
            None => self.unfinished += 1,
        }
        add_all(&mut self.lengths, [(rounds, 1)]);
        add_all(&mut self.walked, tally.steps.into_iter().map(|(_, cell)| (cell, 1)));
        let mut credit =
            |id: Id, change: &dyn Fn(&mut Fortunes)| self.figures.get_mut((id.0 as usize).wrapping_sub(1)).map(change);
        for (victim, by, amount) in tally.blows {
            credit(victim, &|figure| figure.taken += u64::from(amount.unsigned_abs()));
            by.and_then(|by| credit(by, &|figure| figure.dealt += u64::from(amount.unsigned_abs())));
        }
        for (id, _) in world.all::<Out>() {
            credit(id, &|figure| figure.fell += 1);
            add_all(&mut self.fallen, [(world.pose(id).at, 1)]);
        }
        let survivors = world.figures().filter(|&id| world.side(id) == Side(0) && !world.has::<Out>(id)).count();
        self.note(
            [((winner.flatten().map(|side| side.0), rounds), seed)],
            Some((winner == Some(Some(Side(0))), survivors, rounds, seed)),
        );
    }

    fn note(
        &mut self,
        examples: impl IntoIterator<Item = ((Option<u8>, u32), u64)>,
        worst: Option<(bool, usize, u32, u64)>,
    ) {
        for (kind, seed) in examples {
            self.examples.entry(kind).and_modify(|known| *known = seed.min(*known)).or_insert(seed);
        }
        self.worst = self.worst.into_iter().chain(worst).min();
    }

    pub fn plus(mut self, other: Self) -> Self {
        self.wins.resize(self.wins.len().max(other.wins.len()), 0);
        self.wins.iter_mut().zip(other.wins).for_each(|(wins, more)| *wins += more);
        self.figures.resize(self.figures.len().max(other.figures.len()), Fortunes::default());
        for (figure, more) in self.figures.iter_mut().zip(other.figures) {
            *figure = Fortunes {
                fell: figure.fell + more.fell,
                dealt: figure.dealt + more.dealt,
                taken: figure.taken + more.taken,
            };
        }
        add_all(&mut self.lengths, other.lengths);
        add_all(&mut self.walked, other.walked);
        add_all(&mut self.fallen, other.fallen);
        self.note(other.examples, other.worst);
        Self {
            fights: self.fights + other.fights,
            draws: self.draws + other.draws,
            unfinished: self.unfinished + other.unfinished,
            ..self
        }
    }

    pub fn each(&self, total: u64) -> f64 {
        total as f64 / self.fights.max(1) as f64
    }

    pub fn mean_rounds(&self) -> f64 {
        self.each(self.lengths.iter().map(|(&rounds, count)| u64::from(rounds) * count).sum())
    }

    pub fn win_rate(&self, side: usize) -> Rate {
        Rate::of(self.wins.get(side).copied().unwrap_or(0), self.fights)
    }

    /// The seed of a fight that the usual winner won, in about the usual time.
    pub fn typical_seed(&self) -> Option<u64> {
        let winner = (0..).zip(&self.wins).max_by_key(|(_, wins)| **wins).map(|(side, _)| side);
        let mean = self.mean_rounds().round() as u32;
        self.examples
            .iter()
            .min_by_key(|((won, rounds), _)| (*won != winner, rounds.abs_diff(mean)))
            .map(|(_, seed)| *seed)
    }

    /// The seed of the fight that went worst for the first side.
    pub fn worst_seed(&self) -> Option<u64> {
        self.worst.map(|(.., seed)| seed)
    }
}
