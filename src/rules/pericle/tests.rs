//! Fights between random legal heroes, to show that no mix of entries breaks the rules.

use std::sync::Arc;

use rand::{RngExt, SeedableRng, seq::IndexedRandom};
use rand_pcg::Pcg32;

use super::*;
use crate::{
    battle::{
        Battle, Scenario, Stance, member_file,
        trials::{self, seeds},
    },
    files::Source,
    rules::RULESETS,
};

pub const TRIAL: trials::Trial =
    trials::Trial { rules: NAME, fight: |rng| random_fight(rng, &Content::shipped().unwrap()), assert_sound };

/// Three heroes and a beast a side, among pillars, pits and a ledge.
fn random_fight(rng: &mut Pcg32, content: &Content) -> Arc<Scenario> {
    let cell = |rng: &mut Pcg32, column| {
        if (4..8).contains(&column) { *b".......#o^".choose(rng).unwrap() as char } else { '.' }
    };
    let rows: Vec<String> = (0..10).map(|_| (0..12).map(|column| cell(rng, column)).collect()).collect();
    let earned = *[0, 60, 200, 400].choose(rng).unwrap();
    let hero = |nth| Source::new("", &hero::random::hero(rng, content, &format!("Hero {nth}"), earned).to_text());
    let members: Vec<_> = (0..6).map(hero).collect();
    let options =
        ["ammunition", "dark", "deep_darkness", "saga"].map(|it| format!("{it}: {},", rng.random_ratio(1, 4))).concat();
    let figure = |nth: usize| {
        let is = if nth < 6 { member_file(nth) } else { "Wolf".into() };
        format!(r#"(is: "{is}", side: "{}", at: ({}, {})),"#, nth % 2, 2 + nth % 2 * 7, 2 + nth / 2 * 2)
    };
    let figures: String = (0..8).map(figure).collect();
    let text = format!(
        r#"Encounter(version: 1, name: "Random", rules: "pericle", sides: [(name: "0"), (name: "1")], figures: [{figures}],
            options: ({options}),
            map: (version: 1, grid: Hex, rows: {rows:?}, legend: {{'.': (terrain: "Grass"), '#': (terrain: "Masonry"),
                'o': (terrain: "Pit"), '^': (terrain: "Grass", height: 2)}}))"#
    );
    Arc::new(Scenario::read(Source::new("", &text), Library::shipped().with_members(&members), RULESETS).unwrap())
}

fn assert_sound(battle: &Battle, seed: u64) {
    let (world, scene) = (battle.world(), scene::Scene::of(battle.world()));
    // Spells lapse as a fight ends, and whoever they held up is left as it is.
    for piece in scene.pieces.iter().filter(|_| battle.outcome().is_none()) {
        let (figure, name) = (scores::combatant(world, piece.id).unwrap(), world.name(piece.id));
        assert_eq!(figure.stats.learnt, figure.learning(), "{seed}: {name}");
        assert_eq!(figure.hp() <= 0, piece.stance == Stance::Out, "{seed}: {name} has {} HP", figure.hp());
        assert!(
            piece.is_down() || scene.has_room(piece, piece.pose.at, piece.id).is_ok(),
            "{seed}: {name} has no room"
        );
        assert!(!piece.is_flying() || figure.flight().is_some(), "{seed}: {name} hangs in the air");
    }
    for (_, spell) in
        world.all::<state::Ongoing>().filter(|(_, it)| world.resource::<Content>().spells.get(it.spell).is_some())
    {
        assert!(
            world.piece(spell.on).is_some() && world.piece(spell.caster).is_some(),
            "{seed}: {} is orphaned",
            spell.spell
        );
    }
}

#[test]
fn the_computer_plays_random_heroes_without_a_refusal_a_stall_or_an_overlap() {
    let content = Content::shipped().unwrap();
    let mut unfinished = 0;
    for seed in seeds(40) {
        let battle = trials::play_for(100, random_fight(&mut Pcg32::seed_from_u64(seed), &content), seed, assert_sound);
        // Whatever the fight has done to a hero, it must be able to go home.
        for id in career::heroes(battle.world()) {
            let kept = Source::new("", &Pericle.keepsake(battle.world(), id).unwrap().text);
            let hero = Character::read_to_mend(&kept, &content).unwrap_or_else(|problem| panic!("{seed}: {problem}"));
            assert!(battle.outcome().is_none() || hero.faults(&content).is_empty(), "{seed}: {}", kept.text);
        }
        unfinished += u64::from(battle.outcome().is_none());
    }
    println!("{unfinished} of {} fights went on past round 100", seeds(40).end);
}

/// In this one a healer, whose guise keeps it from its potion, comes to stand beside a fallen friend.
#[test]
fn the_computer_does_not_wait_for_ever_to_heal() {
    let content = Content::shipped().unwrap();
    let battle = trials::play_for(100, random_fight(&mut Pcg32::seed_from_u64(78), &content), 78, assert_sound);
    assert!(battle.outcome().is_some());
}
