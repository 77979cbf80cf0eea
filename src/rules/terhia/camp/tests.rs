//! What a fight leaves in a hero's file, which no script can read.

use std::sync::Arc;

use super::{
    super::{bosses, content::Rank, state::*},
    *,
};
use crate::{
    battle::{Battle, Command, Ruling, Scenario, member_file},
    files::Name,
    rules::RULESETS,
};

const FOE: Id = Id(2);

/// A Paladin's file after it has won, once `meanwhile` has happened.
fn after_beating(foe: &str, level: u8, meanwhile: impl FnOnce(&mut World)) -> Character {
    let hero = setup::ready_made(&Content::shipped().unwrap(), Name::new("Harun"), level).unwrap();
    let text = format!(
        r#"Encounter(version: 1, name: "Trial", rules: "terhia", map: "harbor.map.ron",
            sides: [(name: "Us", player: Person), (name: "Them")],
            figures: [(is: "{}", side: "Us", at: (3, 2)), (is: "{foe}", side: "Them", at: (15, 6))])"#,
        member_file(0)
    );
    let library = Library::shipped().with_members(&[Source::new("", &hero.to_text())]);
    let mut battle = Battle::new(Arc::new(Scenario::read(Source::new("", &text), library, RULESETS).unwrap()), 0);
    meanwhile(battle.world_mut());
    battle.run_silently(&Command::Rule(Ruling::Health { figure: FOE, change: -999 })).unwrap();
    assert_eq!(battle.outcome().unwrap().winner, Some(Side::PARTY));
    character(&fighter(battle.world(), Id(1)).unwrap()).unwrap()
}

#[test]
fn proofs_are_one_for_the_contract_and_two_for_a_boss_undone_or_one_for_it_worn_down() {
    let tally = |hero: Character| (hero.career.proofs, hero.career.has_gate);
    let undone = |world: &mut World| change(world, FOE, |pools: &mut Pools| pools.is_undone = true);
    let exploited = |world: &mut World| change(world, FOE, |boss: &mut Boss| boss.was_exploited = true);
    assert_eq!(tally(after_beating("Wrecker", 1, |_| {})), (1, false));
    assert_eq!(tally(after_beating("Mudjaw", 1, |_| {})), (2, false));
    assert_eq!(tally(after_beating("Mudjaw", 1, exploited)), (3, true));
    // A Boss below the party's rank opens no gate.
    assert_eq!(tally(after_beating("Mudjaw", Rank::Adept.first_level(), exploited)), (3, false));
    assert_eq!(tally(after_beating("Reef Titan", 9, undone)), (3, true));
    assert_eq!(tally(after_beating("Reef Titan", 9, exploited)), (2, false));
    let teamwork = |world: &mut World| bosses::record(world, |it| (it.cross_reading, it.join) = (true, true));
    assert_eq!(tally(after_beating("Mudjaw", 1, teamwork)), (4, false));
}

#[test]
fn the_tenth_mark_ends_a_career_after_the_fight() {
    for marks in [9, 10] {
        let hero = after_beating("Wrecker", 1, |world| change(world, Id(1), |it: &mut Vitals| it.marks = marks));
        assert_eq!((hero.career.marks, hero.career.is_dead), (marks, marks == 10));
    }
}
