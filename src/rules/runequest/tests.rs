use std::sync::Arc;

use rand::{RngExt, SeedableRng, seq::IndexedRandom};
use rand_pcg::Pcg32;

use super::{
    character::random,
    content::{Bonus, Grade},
    fighter::fighters,
    state::State,
    *,
};
use crate::{
    battle::{Battle, Command, Game, Player, Scenario, trials},
    files::{Source, shipped},
    rules::{RULESETS, open_shipped},
};

fn content() -> Content {
    Content::shipped().unwrap()
}

#[test]
fn rolls_are_graded_as_the_results_table_has_them() {
    let results = content().tables.results;
    let bands = |chance| (results.critical(chance), results.special(chance), results.fumble(chance));
    assert_eq!([49, 60, 120].map(bands), [(2, 10, 98), (3, 12, 99), (6, 24, 100)]);
    assert_eq!([95, 96, 100].map(|roll| results.grade(roll, 120)), [Grade::Success, Grade::Failure, Grade::Fumble]);
    assert_eq!(results.grade(1, 0), Grade::Critical);
}

#[test]
fn the_damage_modifier_and_hit_points_by_location_follow_their_tables() {
    let content = content();
    let modifiers =
        [12, 13, 24, 25, 32, 33, 40, 41, 56, 57, 72, 73].map(|sum| content.tables.damage_modifier(sum).to_string());
    assert_eq!(modifiers, ["-1d4", "", "", "+1d4", "+1d4", "+1d6", "+1d6", "+2d6", "+2d6", "+3d6", "+3d6", "+4d6"]);
    assert_eq!(Bonus(2, 6).halved(), Bonus(2, 3));
    let body = content.bodies.get(Name::new("Humanoid")).unwrap();
    let row = |total| ["Head", "Chest", "Left arm"].map(|part| body.part(Name::new(part)).unwrap().hit_points(total));
    let table = [[1, 2, 1], [2, 3, 2], [3, 4, 3], [4, 5, 3], [5, 6, 4], [6, 8, 5], [7, 9, 6]];
    (1..=21).for_each(|total| assert_eq!(row(total), table[(total as usize - 1) / 3], "{total} HP"));
}

#[test]
fn an_adventurer_reads_back_as_it_was_written_whatever_its_name_holds() {
    let content = content();
    assert_eq!(content.ready_made.len(), 4);
    for &name in &content.ready_made {
        let mut made = content.figures.get(name).unwrap().clone();
        (made.name, made.about) = (Name::new(r#"Zoë "the (Bold)", \ 勇"#), "Two\nlines // and no comment".into());
        assert_eq!(Character::read(&Source::new("", &made.to_text()), &content).unwrap(), made);
    }
}

#[test]
fn an_illegal_adventurer_is_told_which_rule_it_breaks() {
    let content = content();
    let faults = [
        ("siz: 7", "Characteristics"),
        ("age: 16, skills: {\"Climb\": 31}", "Previous Experience"),
        ("skills: {\"Climb\": 60}", "cannot start above 75%"),
        ("spells: {\"Protection\": 4}", "Magic by Culture"),
        ("school: Sorcery", "does not teach sorcery"),
        ("armor: \"Plate\"", "Equipment"),
    ];
    for (fields, rule) in faults {
        let text =
            |more| format!(r#"Character(version: 1, rules: "runequest", name: "A", culture: "Nomad", {fields}{more})"#);
        let problem = Character::read(&Source::new("a.ron", &text("")), &content).unwrap_err().to_string();
        assert!(problem.contains(rule) && problem.contains("house_rule"), "{problem}");
        Character::read(&Source::new("a.ron", &text(", house_rule: true")), &content).unwrap();
    }
}

#[test]
fn an_adventurer_takes_home_its_wounds_and_its_checks() {
    let content = content();
    let mut own = content.figures.get(content.ready_made[0]).unwrap().clone();
    own.name = Name::new("Own");
    let files = shipped::under("").filter(|path| path.ends_with(".ron"));
    let files = files.map(|path| (path.replace("maps/", "./"), shipped::source(path).unwrap()));
    let library =
        Library::saved(files.chain([("./own.ron".to_owned(), Source::new("own.ron", &own.to_text()))]).collect());
    let encounter = open_shipped("runequest-ford").unwrap().recast(&[(0, "own.ron", own.name)]);
    let mut scenario = Scenario::read(encounter, library, RULESETS).unwrap();
    scenario.sides[0].player = Player::Computer;
    let scenario = Arc::new(scenario);
    let fights = (0..20).map(|seed| trials::play_for(30, Arc::clone(&scenario), seed, assert_sound));
    let is_scarred = |it: &Battle| {
        fighter(it.world(), Id(1))
            .is_ok_and(|it| !it.is_out && !it.vitals.wounds.is_empty() && !it.vitals.checks.is_empty())
    };
    let battle = fights.into_iter().find(is_scarred).unwrap();
    let (figure, keepsake) =
        (fighter(battle.world(), Id(1)).unwrap(), RuneQuest.keepsake(battle.world(), Id(1)).unwrap());
    let kept = Character::read(&Source::new("", &keepsake.text), &content).unwrap();
    assert_eq!((&kept.wounds, &kept.checks, &kept.holds), (&figure.vitals.wounds, &figure.vitals.checks, &own.holds));
    assert!(RuneQuest.keepsake(battle.world(), Id(2)).is_none());
}

pub const TRIAL: trials::Trial =
    trials::Trial { rules: NAME, fight: |rng| random_fight(rng, &Content::shipped().unwrap()), assert_sound };

/// Legal adventurers on both sides, and now and then a foe, among obstacles, pits and water.
fn random_fight(rng: &mut Pcg32, content: &Content) -> Arc<Scenario> {
    let cell = |rng: &mut Pcg32, column: i32| {
        if (4..12).contains(&column) { *b"...............#brcw".choose(rng).unwrap() as char } else { '.' }
    };
    let rows: Vec<String> =
        (0..10).map(|row| (0..16).map(|column| if row % 4 == 1 { '.' } else { cell(rng, column) }).collect()).collect();
    let foes: Vec<_> = content.figures.iter().filter(|it| !it.chances.is_empty()).collect();
    let (mut made, mut figures) = (String::new(), String::new());
    for nth in 0..rng.random_range(2..=8) {
        let mut adventurer = random::adventurer(rng, content);
        adventurer.name = Name::new(&format!("Adventurer {nth}"));
        made += &(adventurer.to_text() + ",");
        let is = if nth % 2 == 1 && rng.random_ratio(1, 4) { foes.choose(rng).unwrap().name } else { adventurer.name };
        figures += &format!(r#"(is: "{is}", side: "{}", at: ({}, {})),"#, nth % 2, 1 + nth % 2 * 13, 1 + nth / 2 * 2);
    }
    let text = format!(
        r#"Encounter(version: 1, name: "Random", rules: "runequest", sides: [(name: "0"), (name: "1")], figures: [{figures}],
        content: (characters: [{made}]), map: (version: 1, grid: {}, rows: {rows:?}, legend: {{
            '.': (terrain: "Grass"), '#': (terrain: "Masonry"), 'b': (terrain: "Grass", prop: "Bush"),
            'r': (terrain: "Grass", prop: "Rubble"), 'c': (terrain: "Pit"), 'w': (terrain: "Water")}}))"#,
        ["Hex", "PointedHex", "Square"].choose(rng).unwrap()
    );
    Arc::new(Scenario::read(Source::new("", &text), Library::shipped(), RULESETS).unwrap())
}

fn assert_sound(battle: &Battle, seed: u64) {
    let (world, scene) = (battle.world(), Scene::of(battle.world()));
    for figure in fighters(world) {
        let (name, plight) = (figure.name(), figure.vitals.plight);
        assert!(figure.is_out || scene.occupant(figure.pose.at, figure.id).is_none(), "{seed}: {name} shares a cell");
        assert!(scene.footing(figure.pose.at).is_some_and(|it| it < Footing::Low), "{seed}: {name} is in a wall");
        assert!(figure.doings.uses.len() <= 2, "{seed}: {name} has used {:?}", figure.doings.uses);
        assert!(figure.vitals.magic_points >= 0, "{seed}: {name} owes magic points");
        assert!(
            figure.is_out || figure.hit_points() > 0 || figure.is_spirit(),
            "{seed}: {name} fights on with no hit points"
        );
        assert!(
            figure.is_out || !(figure.is(State::Dead) || plight.is_senseless || plight.is_in_shock),
            "{seed}: {name} is up"
        );
        assert!(!plight.cannot_stand || figure.is(State::Prone), "{seed}: {name} stands on useless legs");
    }
}

#[test]
fn the_computer_plays_any_legal_parties_without_a_refusal_or_a_stall() {
    let (content, mut unfinished) = (content(), Vec::new());
    for seed in trials::seeds(30) {
        let battle = trials::play_for(100, random_fight(&mut Pcg32::seed_from_u64(seed), &content), seed, assert_sound);
        unfinished.extend(battle.outcome().is_none().then_some(seed));
    }
    println!("unfinished after 100 rounds: {unfinished:?}");
    // Fatigue ends even the dullest exchange of blows. Only those who cannot get at each other are left.
    assert!(unfinished.len() as u64 <= trials::seeds(30).end / 100, "{unfinished:?}");
}

#[test]
fn every_errand_between_fights_can_be_run_or_says_why_not() {
    let mut game = Game::new(Arc::new(open_shipped("runequest-ford").unwrap()), 1);
    game.send(Command::Seat { side: Side(0), player: Player::Computer }).unwrap();
    while game.can_advance() {
        game.send(Command::Advance).unwrap();
    }
    game.send(Command::Seat { side: Side(0), player: Player::Person }).unwrap();
    let mut run = 0;
    for figure in game.battle().turn().unwrap().figures {
        for errand in camp::Errand::ALL {
            let deed = Deed::of(&Action::Camp(errand));
            let choice =
                RuneQuest.choices(game.battle().world(), figure).into_iter().find(|it| it.deed == deed).unwrap();
            assert_eq!(
                game.send(Command::Do { figure, deed, aim: Aim::Nothing }).err().map(|why| why.to_string()),
                choice.refusal
            );
            while let Some(advice) = game.question().map(|question| question.advice) {
                game.answer(advice).unwrap();
            }
            run += usize::from(choice.refusal.is_none());
            assert_sound(game.battle(), 1);
        }
    }
    assert!(run >= 4);
}
