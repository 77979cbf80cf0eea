use super::*;
use crate::rules;

fn shipped(id: &str) -> Arc<Scenario> {
    Arc::new(rules::open_shipped(id).unwrap())
}

#[test]
fn the_report_is_the_same_for_any_number_of_jobs() {
    let scenario = shipped("pericle-lair");
    let report = |jobs| simulate(&scenario, 12, 7, Some(jobs), || ()).unwrap();
    assert_eq!(report(1), report(3));
}

#[test]
fn a_silent_fight_ends_as_the_same_fight_played_with_events_and_history_does() {
    for id in rules::shipped_ids() {
        let scenario = shipped(id);
        let mut arena = Arena::new(&scenario);
        arena.fight(1);
        arena.fight(2);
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
    let report = simulate(&scenario, 200, 1, None, || ()).unwrap();
    assert!(report.mean_rounds() >= 5.0 && report.unfinished < 2, "{report:?}");
    assert!(report.wins.iter().all(|wins| (40..=160).contains(wins)), "{report:?}");
}

#[test]
fn the_computer_finishes_every_shipped_fight_and_can_win_it_for_the_heroes() {
    for id in rules::shipped_ids() {
        let report = simulate(&shipped(id), 16, 1, None, || ()).unwrap();
        assert!(report.unfinished == 0 && report.wins[0] > 0, "{id}: {report:?}");
    }
}
