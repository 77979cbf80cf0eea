//! Plays any ruleset's fights for its tests, checking each step.

use std::sync::Arc;

use rand::{RngExt, seq::IndexedRandom};
use rand_pcg::Pcg32;

use super::*;
use crate::{
    files::Name,
    grid::{Facing, Pose},
    map::WallId,
};

/// A ruleset's random fights, and what must hold after each of their steps.
pub struct Trial {
    pub rules: &'static str,
    pub fight: fn(&mut Pcg32) -> Arc<Scenario>,
    pub assert_sound: fn(&Battle, u64),
}

/// `EMBATTLE_FIGHTS` lengthens the run.
pub fn seeds(usual: u64) -> std::ops::Range<u64> {
    0..std::env::var("EMBATTLE_FIGHTS").map_or(usual, |count| count.parse().unwrap())
}

/// The computer plays both sides, for at most so many rounds.
pub fn play_for(rounds: u32, scenario: Arc<Scenario>, seed: u64, assert_sound: fn(&Battle, u64)) -> Battle {
    let (mut battle, mut steps) = (Battle::new(scenario, seed), 0);
    while battle.outcome().is_none() && battle.round() <= rounds {
        battle.run_silently(&Command::Advance).unwrap_or_else(|halt| panic!("{seed}: {halt:?}"));
        assert_sound(&battle, seed);
        steps += 1;
        assert!(steps < 100 * battle.round(), "{seed}: round {} has stalled", battle.round());
    }
    battle
}

#[derive(Clone, Debug)]
pub enum Input {
    Send(Command),
    Answer(usize),
}

impl Input {
    pub fn give(&self, game: &mut Game) -> Result<Vec<Event>, Refusal> {
        match self {
            Self::Send(command) => game.send(command.clone()),
            Self::Answer(reply) => game.answer(*reply),
        }
    }

    /// Anything that the buttons offer. The computer's choice is mixed in, so that the sides do meet.
    pub fn random(game: &Game, rng: &mut Pcg32) -> Self {
        match game.question() {
            Some(question) if rng.random() => Self::Answer(question.advice),
            Some(question) => Self::Answer(rng.random_range(0..question.prompt.replies.len())),
            None => Self::Send(random_command(game.battle(), rng)),
        }
    }
}

fn random_command(battle: &Battle, rng: &mut Pcg32) -> Command {
    let Some(turn) = battle.turn() else { return Command::Advance };
    let Some(&figure) = turn.figures.choose(rng).filter(|_| rng.random_ratio(14, 15)) else { return Command::Pass };
    let world = battle.world();
    let mut choices = if rng.random() { battle.rules().choices(world, figure) } else { Vec::new() };
    choices.retain(|choice| choice.refusal.is_none());
    let Some(choice) = choices.choose(rng) else { return Command::Delegate { figure } };
    let (pose, grid) = (world.pose(figure), world.map().grid);
    let aim = match &choice.aims {
        Aims::Nothing => None,
        Aims::Figure => {
            let spread = *[4, 4, 100].choose(rng).unwrap();
            let away = |id: &Id| grid.distance(world.pose(*id).at, pose.at).max(1) + rng.random_range(0..spread);
            world.figures().min_by_key(away).map(Aim::Figure)
        }
        Aims::Cell(cells) => cells.choose(rng).copied().map(Aim::Cell),
        Aims::Route if choice.role == Role::Turn => {
            Some(Aim::Route(vec![Pose { facing: Facing(rng.random_range(0..6)), ..pose }]))
        }
        Aims::Route => {
            battle.rules().routes(world, figure, &choice.deed, &[]).choose(rng).map(|it| Aim::Route(it.poses.clone()))
        }
    };
    Command::Do { figure, deed: choice.deed.clone(), aim: aim.unwrap_or_default() }
}

pub fn random_ruling(game: &Game, rng: &mut Pcg32) -> Ruling {
    let (battle, map) = (game.battle(), &game.battle().scenario().map);
    let everyone: Vec<Id> = battle.world().pieces().map(|(id, _)| id).collect();
    let (figure, side) = (*everyone.choose(rng).unwrap(), Side(rng.random_range(0..2)));
    let at = map.grid.cell(rng.random_range(-1..map.columns), rng.random_range(0..map.rows));
    let pose = Pose::new(at, Facing(rng.random_range(0..6)));
    match rng.random_range(0..15) {
        0 | 1 => Ruling::Place { figure, to: pose, is_its_move: rng.random() },
        2 | 3 => Ruling::Health { figure, change: rng.random_range(-20..20) },
        4 | 5 => Ruling::Condition {
            figure,
            name: Name::new(battle.rules().conditions().choose(rng).unwrap().name),
            is_on: rng.random(),
        },
        6 => Ruling::Side { figure, side },
        7 => Ruling::Order { figure, precedence: *[Precedence::Next, Precedence::Last].choose(rng).unwrap() },
        8 => Ruling::Add {
            is: battle.rules().recruits(battle.world()).choose(rng).unwrap().name,
            side,
            pose,
            is_hidden: rng.random(),
        },
        9 => Ruling::Remove(figure),
        10 => Ruling::Hide(figure),
        11 => Ruling::Reveal(figure),
        12 => Ruling::Door(WallId(rng.random_range(0..60))),
        13 => Ruling::Template(Template { area: Area::Cone, from: map.grid.cell(1, 1), to: at }),
        _ => Ruling::Weather(*[Weather::Clear, Weather::Fog, Weather::Dark].choose(rng).unwrap()),
    }
}
