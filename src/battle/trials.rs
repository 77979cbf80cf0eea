//! Plays any ruleset's fights for its tests, checking each step.

use std::sync::Arc;

use rand::{RngExt, seq::IndexedRandom};
use rand_pcg::Pcg32;

use super::{Aim, Aims, Audience, Battle, Command, Game, Player, Role, Scenario, Side, Table};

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

/// Any button, aimed at anything.
fn random_command(battle: &Battle, rng: &mut Pcg32) -> Command {
    let Some(turn) = battle.turn() else { return Command::Advance };
    let Some(&figure) = turn.figures.choose(rng).filter(|_| rng.random_ratio(19, 20)) else { return Command::Pass };
    let (world, mut choices) = (battle.world(), battle.rules().choices(battle.world(), figure));
    choices.retain(|it| it.refusal.is_none() && it.role != Role::Turn && !it.label.starts_with("Drop "));
    let Some(choice) = choices.choose(rng).filter(|_| rng.random_ratio(3, 4)) else {
        return Command::Delegate { figure };
    };
    let aim = match &choice.aims {
        Aims::Nothing => None,
        Aims::Figure => world.figures().collect::<Vec<_>>().choose(rng).copied().map(Aim::Figure),
        Aims::Cell(cells) => cells.choose(rng).copied().map(Aim::Cell),
        Aims::Route => {
            battle.rules().routes(world, figure, &choice.deed, &[]).choose(rng).map(|it| Aim::Route(it.poses.clone()))
        }
    };
    Command::Do { figure, deed: choice.deed.clone(), aim: aim.unwrap_or_default() }
}

/// People play both sides, pressing buttons at random, for at most 8 rounds.
pub fn play_at_random(mut game: Game, rng: &mut Pcg32, seed: u64, assert_sound: fn(&Battle, u64)) {
    for side in [Side(0), Side(1)] {
        game.send(Command::Seat { side, player: Player::Person }).unwrap();
    }
    for inputs in 0.. {
        assert!(inputs < 4000, "{seed}: it has stalled");
        if let Some(replies) = game.question().map(|question| question.prompt.replies.len()) {
            game.answer(rng.random_range(0..replies)).unwrap_or_else(|why| panic!("{seed}: refused part-way: {why}"));
            continue;
        } else if game.battle().outcome().is_some() || game.battle().round() > 8 {
            break;
        }
        assert_sound(game.battle(), seed);
        let command = random_command(game.battle(), rng);
        let foreseen = matches!(command, Command::Do { .. }).then(|| game.forecast(&command, Audience::Master).refusal);
        assert_eq!(game.send(command.clone()).err(), foreseen.flatten(), "{seed}: {command:?}");
    }
    assert!(game.battle().unregistered_state().is_empty());
    // All that is stored must read back.
    let state = game.present_state();
    game.rewind(game.history().done).unwrap();
    assert_eq!(game.present_state(), state, "{seed}");
}
