use super::{report::Rate, *};
use crate::rules;

fn shipped(id: &str) -> Arc<Scenario> {
    Arc::new(rules::open_shipped(id).unwrap())
}

#[test]
fn the_report_is_the_same_for_any_number_of_jobs() {
    let scenario = shipped("pericle-lair");
    let report = |jobs| simulate(&scenario, 12, 7, Some(jobs), || true).unwrap();
    assert_eq!(report(1), report(3));
}

#[test]
fn a_silent_fight_ends_as_the_same_fight_played_with_events_and_history_does() {
    for id in rules::shipped_ids() {
        let scenario = shipped(id);
        let mut arena = Arena::new(&scenario);
        arena.fight(1, Report::default());
        arena.fight(2, Report::default());
        let mut game = crate::battle::Game::new(scenario, 2);
        game.send(Command::Seat { side: Side(0), player: Player::Computer }).unwrap();
        while game.can_advance() {
            game.send(Command::Advance).unwrap();
        }
        assert_eq!(game.battle().view(), arena.battle.view(), "{id}");
    }
}

#[test]
fn the_crossroads_is_a_real_fight() {
    let scenario = shipped("pericle-crossroads");
    let count = |side| scenario.figures.iter().filter(|figure| figure.side == Side(side)).count();
    assert!(count(0) == 4 && count(1) == 6 && scenario.map.columns >= 20 && scenario.map.rows >= 14);
    let report = simulate(&scenario, 200, 1, None, || true).unwrap();
    assert!(report.mean_rounds() >= 5.0 && report.unfinished < 2, "{report:?}");
    assert!(report.wins.iter().all(|wins| (40..=160).contains(wins)), "{report:?}");
}

#[test]
fn the_computer_finishes_every_shipped_fight_and_can_win_it_for_the_heroes() {
    for id in rules::shipped_ids() {
        let report = simulate(&shipped(id), 16, 1, None, || true).unwrap();
        assert!(report.unfinished == 0 && report.wins[0] > 0, "{id}: {report:?}");
    }
}

#[test]
fn the_report_agrees_with_the_events_of_the_fight_that_it_counted() {
    use crate::battle::{Event, Game, Id, Stance};
    for id in ["pericle-first-fight", "epic-ruins"] {
        let report = simulate(&shipped(id), 1, 9, Some(1), || true).unwrap();
        let mut game = Game::new(shipped(id), report.typical_seed().unwrap());
        game.send(Command::Seat { side: Side(0), player: Player::Computer }).unwrap();
        while game.can_advance() {
            game.send(Command::Advance).unwrap();
        }
        for (figure, fortunes) in game.battle().view().figures.iter().zip(&report.figures) {
            let blows = || {
                game.events_from(0).flatten().filter_map(|event| {
                    if let &Event::Hurt { figure, by, amount } = event {
                        Some((figure, by, amount as u64))
                    } else {
                        None
                    }
                })
            };
            let total = |is_counted: &dyn Fn(Id, Option<Id>) -> bool| {
                blows().filter(|&(victim, by, _)| is_counted(victim, by)).map(|blow| blow.2).sum::<u64>()
            };
            assert_eq!(
                (fortunes.dealt, fortunes.taken),
                (total(&|_, by| by == Some(figure.id)), total(&|victim, _| victim == figure.id))
            );
            assert_eq!(fortunes.fell == 1, figure.portrait.stance == Stance::Out);
            assert!(fortunes.fell == 0 || report.fallen.contains_key(&figure.pose.at));
        }
        assert_eq!((report.lengths.get(&game.battle().round()), report.worst_seed()), (Some(&1), Some(9)));
        assert!(!report.walked.is_empty());
    }
}

#[test]
fn a_difference_inside_the_two_margins_is_called_noise() {
    // Half of 1,000 has a margin of 1.96 standard errors of 1.58 points.
    assert!((Rate::of(500, 1000).margin - 3.1).abs() < 0.05 && Rate::of(0, 1000).margin > 0.0);
    assert_eq!(Rate::of(540, 1000).change_from(Rate::of(500, 1000)), "+4.0 points: within the noise");
    assert_eq!(Rate::of(450, 1000).change_from(Rate::of(500, 1000)), "-5.0 points: a real change");
}
