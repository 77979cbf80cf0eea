//! Fights between random legal parties of every rank, to show that no mix of entries breaks the rules.

use std::sync::Arc;

use rand::{RngExt, SeedableRng, seq::IndexedRandom};
use rand_pcg::Pcg32;

use super::{
    content::{Build, Content, Grade, HIGHEST_LEVEL, Knack, Rank},
    fighter::fighters,
    hero::{self, Character},
    *,
};
use crate::{
    battle::{
        Battle, Command, Proposing, Ruling, Scenario, Weather, member_file,
        trials::{self, seeds},
    },
    files::Source,
    rules::RULESETS,
};

pub const TRIAL: trials::Trial =
    trials::Trial { rules: NAME, fight: |rng| random_fight(rng, &Content::shipped().unwrap()), assert_sound };

/// Three heroes and a foe of their rank a side, among pillars, pits, water and a ledge.
fn random_fight(rng: &mut Pcg32, content: &Content) -> Arc<Scenario> {
    let cell = |rng: &mut Pcg32, column| {
        if (5..9).contains(&column) { *b"........#o^~".choose(rng).unwrap() as char } else { '.' }
    };
    let rows: Vec<String> = (0..12).map(|_| (0..14).map(|column| cell(rng, column)).collect()).collect();
    let level = rng.random_range(1..=HIGHEST_LEVEL);
    let hero = |nth| Character { name: Name::new(&format!("Hero {nth}")), ..hero::random::hero(rng, content, level) };
    let members: Vec<_> = (0..6).map(hero).map(|hero| Source::new("", &hero.to_text())).collect();
    let foes = content.foes.iter().filter(|foe| foe.rank == Rank::of_level(level));
    let foes: Vec<_> = foes.filter(|foe| foe.build < Build::Avatar || foe.grade == Grade::Mob).collect();
    let figure = |nth: usize| {
        let (is, side) = (if nth < 6 { member_file(nth) } else { foes.choose(rng).unwrap().name.to_string() }, nth % 2);
        let column = if nth < 6 { 3 + side * 7 } else { side * 10 };
        format!(r#"(is: "{is}", side: "{side}", at: ({column}, {})),"#, 1 + nth / 2 * 2)
    };
    let figures: String = (0..8).map(figure).collect();
    let text = format!(
        r#"Encounter(version: 1, name: "Random", rules: "terhia", sides: [(name: "0"), (name: "1")], figures: [{figures}],
            map: (version: 1, grid: Square, rows: {rows:?}, legend: {{'.': (terrain: "Grass"), '#': (terrain: "Masonry"),
                'o': (terrain: "Pit"), '^': (terrain: "Grass", height: 2), '~': (terrain: "Water")}}))"#
    );
    Arc::new(Scenario::read(Source::new("", &text), Library::shipped().with_members(&members), RULESETS).unwrap())
}

fn assert_sound(battle: &Battle, seed: u64) {
    let standing: Vec<_> = fighters(battle.world()).filter(|it| it.is_up() && !it.is_mob()).collect();
    for (nth, one) in standing.iter().enumerate() {
        assert!(one.vigor() > 0 || one.can(Knack::Unfeeling), "{seed}: {} stands with no Vigor", one.name());
        for other in &standing[..nth] {
            assert!(one.block.gap(other.block) > 0, "{seed}: {} is inside {}", one.name(), other.name());
        }
    }
}

#[test]
fn the_computer_plays_random_parties_without_a_refusal_a_stall_or_an_overlap() {
    let content = Content::shipped().unwrap();
    let mut unfinished = 0;
    for seed in seeds(16) {
        let battle = trials::play_for(100, random_fight(&mut Pcg32::seed_from_u64(seed), &content), seed, assert_sound);
        for kept in battle.world().figures().filter_map(|id| Terhia.keepsake(battle.world(), id)) {
            Character::read(&Source::new("", &kept.text), &content)
                .unwrap_or_else(|problem| panic!("{seed}: {problem}"));
        }
        unfinished += u64::from(battle.outcome().is_none());
    }
    println!("{unfinished} of {} fights went on past round 100", seeds(16).end);
}

#[test]
fn every_class_has_a_ready_made_hero_who_is_legal_at_every_level_and_reads_back() {
    let content = Content::shipped().unwrap();
    assert_eq!(content.classes.iter().count(), 12);
    for class in content.classes.iter() {
        let model = content.heroes.iter().find(|hero| hero.class == class.name).unwrap();
        for level in 1..=HIGHEST_LEVEL {
            let hero = ready_made(&content, model.name, level).unwrap();
            assert_eq!(hero.picks.len(), hero.slots(&content).len(), "{} at {level}", hero.name);
            assert_eq!(Character::read(&Source::new("", &hero.to_text()), &content).unwrap(), hero);
        }
    }
}

#[test]
fn only_an_apothecarist_has_a_companion_to_choose() {
    let content = Content::shipped().unwrap();
    let keepers = content.classes.iter().filter(|class| Character::plain(class, 1).has_companion(&content));
    assert_eq!(keepers.map(|class| class.name.as_str()).collect::<Vec<_>>(), ["Apothecarist"]);
}

#[test]
fn the_party_sees_through_a_wall_that_has_been_broken_down() {
    let text = r#"Encounter(version: 1, name: "Breach", rules: "terhia", sides: [(name: "Us", player: Person), (name: "Them")],
        map: (version: 1, grid: Square, rows: ["..#.."], legend: {'.': (terrain: "Grass"), '#': (terrain: "Masonry")}),
        figures: [(is: "Paladin", side: "Us", at: (0, 0)), (is: "Foe", side: "Them", at: (4, 0))])"#;
    let scenario = Arc::new(Scenario::read(Source::new("", text), Library::shipped(), RULESETS).unwrap());
    for is_razed in [false, true] {
        let mut battle = Battle::new(Arc::clone(&scenario), 0);
        if is_razed {
            structures::raze_square(battle.world_mut(), Cell::new(2, 0));
        }
        battle.run_silently(&Command::Rule(Ruling::Weather(Weather::Fog))).unwrap();
        battle.look_again();
        assert_eq!(battle.world().is_secret(Id(2)), !is_razed);
        assert_eq!(battle.view().chart.unwrap().in_sight.has(4), is_razed);
    }
}

#[test]
fn a_button_says_what_the_rank_die_and_the_key_come_to() {
    // A Novice rolls a d6, and Citlali's Standing of 16 gives +3.
    let text = r#"Encounter(version: 1, name: "Words", rules: "terhia", sides: [(name: "Us", player: Person), (name: "Them")],
        map: (version: 1, grid: Square, rows: ["....."], legend: {'.': (terrain: "Grass")}),
        figures: [(is: "Citlali", side: "Us", at: (0, 0)), (is: "Foe", side: "Them", at: (4, 0))])"#;
    let battle = Battle::new(Arc::new(Scenario::read(Source::new("", text), Library::shipped(), RULESETS).unwrap()), 0);
    let offered = choices::of(&fighter::fighter(battle.world(), Id(1)).unwrap());
    let rebuke = offered.iter().find(|choice| choice.label == "Rebuke").unwrap();
    assert!(rebuke.about.ends_with("Your Rank Die (RD) is a d6. Your Key is +3."), "{}", rebuke.about);
}
