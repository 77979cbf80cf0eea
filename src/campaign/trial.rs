//! A campaign played many times over by the computer, to show how hard each fight is for the party that gets there.

use std::sync::Arc;

use rand::{SeedableRng, seq::IndexedRandom};
use rand_pcg::Pcg32;
use rayon::prelude::*;

use super::{Campaign, Journey};
use crate::{
    battle::{Command, Id, Joining, Refusal, Side, refuse},
    files::Name,
    sim::{self, Arena},
};

/// A party gives up after this many tries at one fight, or this many scenes in all.
const MOST_TRIES: usize = 20;
const MOST_SCENES: usize = 1000;
const MOST_ERRANDS: usize = 100;

/// First tries at one encounter.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Tries {
    pub name: Name,
    pub fights: u64,
    pub wins: u64,
    pub unfinished: u64,
    pub rounds: u64,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Record {
    pub journeys: u64,
    pub finished: u64,
    /// In the order of the campaign's file.
    pub fights: Vec<Tries>,
}

impl Record {
    fn blank(campaign: &Campaign) -> Self {
        let mut record = Self::default();
        for fight in campaign.scenes.iter().flat_map(|scene| &scene.ways).filter_map(|way| way.fight.as_ref()) {
            let is_new = record.fights.iter().all(|tries| tries.name != fight.name);
            record.fights.extend(is_new.then_some(Tries {
                name: fight.name,
                fights: 0,
                wins: 0,
                unfinished: 0,
                rounds: 0,
            }));
        }
        record
    }

    fn add(&mut self, more: Tries) {
        for tries in self.fights.iter_mut().filter(|tries| tries.name == more.name) {
            (tries.fights, tries.wins) = (tries.fights + more.fights, tries.wins + more.wins);
            (tries.unfinished, tries.rounds) = (tries.unfinished + more.unfinished, tries.rounds + more.rounds);
        }
    }

    fn plus(mut self, other: Self) -> Self {
        other.fights.into_iter().for_each(|tries| self.add(tries));
        Self { journeys: self.journeys + other.journeys, finished: self.finished + other.finished, ..self }
    }
}

impl Journey {
    /// Answers every question as the computer would.
    pub(super) fn take_advice(&mut self) -> Result<(), Refusal> {
        while let Some(advice) = self.game().question().map(|question| question.advice) {
            self.answer(advice)?;
        }
        Ok(())
    }

    /// Does all that the computer would for a member, and says whether that was anything.
    pub fn delegate(&mut self, figure: Id) -> bool {
        let mut step = || self.send(Command::Delegate { figure }).and_then(|()| self.take_advice()).is_ok();
        (0..MOST_ERRANDS).take_while(|_| step()).count() > 0
    }

    /// Each open way that is not refused, with the member who has the best chance at it.
    fn best_ways(&mut self) -> Vec<(usize, Id)> {
        let open: Vec<_> =
            self.ways().map(|(index, way)| (index, way.test.as_ref().is_some_and(|it| it.is_personal))).collect();
        let best = |(index, is_personal): (usize, bool)| {
            let members = self.members().take(if is_personal { usize::MAX } else { 1 });
            let chances = members.map(|id| (self.chances(index, id), id)).filter(|(it, _)| it.refusal.is_none());
            Some((index, chances.max_by_key(|(it, _)| it.chance.map(|chance| chance.of_success))?.1))
        };
        open.into_iter().filter_map(best).collect()
    }
}

/// It spends, heals and replaces as the computer would, picks its way at random, and tries a lost fight again.
fn travel(campaign: &Arc<Campaign>, seed: u64) -> Result<Record, Refusal> {
    let trouble = |problem: crate::files::Problem| Refusal(problem.to_string().into());
    let (mut record, mut whim) = (Record { journeys: 1, ..Record::blank(campaign) }, Pcg32::seed_from_u64(seed));
    let begun = Journey::begin(Arc::clone(campaign), &campaign.ready_made, campaign.switches.clone(), seed << 20);
    let mut journey = begun.map_err(trouble)?;
    for _ in 0..MOST_SCENES {
        journey.take_advice()?;
        for (id, fresh) in journey.members().zip(&campaign.ready_made) {
            if journey.is_dead(id) && journey.may_recruit().is_ok() {
                journey.recruit(fresh, Joining::Inheriting(id))?;
            }
            journey.delegate(id);
        }
        if journey.scene().is_none_or(|scene| scene.ways.is_empty()) {
            return Ok(Record { finished: 1, ..record });
        }
        let Some(&(way, id)) = journey.best_ways().choose(&mut whim) else {
            return refuse(format!("the party can be left with no choice in the scene \"{}\"", journey.party().scene));
        };
        journey.choose(way, id)?;
        journey.take_advice()?;
        let Some((scenario, seed)) = journey.fight().transpose().map_err(trouble)? else { continue };
        let (name, mut arena) = (scenario.name, Arena::new(&Arc::new(scenario)));
        for nth in 0..MOST_TRIES {
            let battle = arena.play_out(seed.wrapping_add((nth as u64) << 12));
            let has_won = battle.outcome().is_some_and(|outcome| outcome.winner == Some(Side::PARTY));
            if nth == 0 {
                let (unfinished, rounds) =
                    (battle.outcome().is_none().into(), battle.round().min(sim::MOST_ROUNDS).into());
                record.add(Tries { name, fights: 1, wins: has_won.into(), unfinished, rounds });
            }
            if has_won || journey.ways().any(|(index, it)| index == way && it.entry.otherwise.is_some()) {
                journey.conclude(battle)?;
                break;
            }
        }
        if journey.party().fight.is_some() {
            break;
        }
    }
    Ok(record)
}

/// Journey `n` is played with `seed + n`, so the record is the same for any number of jobs.
pub(crate) fn simulate(
    campaign: &Arc<Campaign>,
    journeys: u64,
    seed: u64,
    jobs: Option<usize>,
    on_each: impl Fn() + Sync,
) -> Result<Record, String> {
    let play = |nth: u64| {
        on_each();
        travel(campaign, seed.wrapping_add(nth)).map_err(|why| format!("{}: {why}", campaign.name))
    };
    sim::pool(jobs)?.install(|| {
        (0..journeys).into_par_iter().map(play).try_reduce(|| Record::blank(campaign), |a, b| Ok(a.plus(b)))
    })
}
