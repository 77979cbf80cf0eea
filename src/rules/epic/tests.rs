use std::sync::Arc;

use rand::{RngExt, SeedableRng, seq::IndexedRandom};
use rand_pcg::Pcg32;

use super::*;
use crate::{
    battle::{Battle, Command, Game, Player, Scenario, Side, Table, trials},
    files::{Name, shipped},
    rules::{RULESETS, open_shipped},
};

fn ready_made(content: &Content) -> impl Iterator<Item = &Character> {
    content.ready_made.iter().map(|&name| content.figures.get(name).unwrap())
}

#[test]
fn a_character_reads_back_as_it_was_written_whatever_its_name_holds() {
    let content = Content::shipped().unwrap();
    assert_eq!(ready_made(&content).count(), 4);
    for made in ready_made(&content) {
        let mut character = made.clone();
        (character.name, character.about) =
            (Name::new(r#"Zoë "the (Bold)", \ 勇"#), "Two\nlines // and no comment".into());
        let read = Character::read(&Source::new("", &character.to_text()), &content).unwrap();
        assert_eq!((read.name.as_str(), &read), (character.name.as_str(), &character));
        assert!(character.preview().unwrap().iter().any(|section| section.title == "Numbers"));
    }
}

/// The ruins, with a character from a file in the first place.
fn fight_with(character: &Character) -> Game {
    let files = shipped::under("").filter(|path| path.ends_with(".ron"));
    let files = files.map(|path| (path.replace("maps/", "./"), shipped::source(path).unwrap()));
    let own = ("./own.ron".to_owned(), Source::new("own.ron", &character.to_text()));
    let encounter = open_shipped("epic-ruins").unwrap().recast(&[(0, "own.ron", character.name)]);
    Game::new(Arc::new(Scenario::read(encounter, Library::saved(files.chain([own]).collect()), RULESETS).unwrap()), 1)
}

#[test]
fn a_character_takes_home_its_wounds_and_a_level_that_it_earned() {
    let content = Content::shipped().unwrap();
    let (mut character, crushing) =
        (content.figures.get(Name::new("Brannoch")).unwrap().clone(), Name::new("Crushing"));
    // Level 7 takes 21 checks.
    (character.name, character.checks) = (Name::new("Own"), [(crushing, 20)].into());
    let mut game = fight_with(&character);
    game.send(Command::Seat { side: Side(0), player: Player::Computer }).unwrap();
    while game.can_advance() {
        game.send(Command::Advance).unwrap();
    }
    let (world, view) = (game.battle().world(), game.battle().view());
    let keepsake = Epic.keepsake(world, Id(1)).unwrap();
    let kept =
        Character::read(&Source::new("", &keepsake.text), &content).expect("a level earned is not a level bought");
    assert_eq!(
        (world.name(Id(1)), keepsake.file.as_str(), kept.level(crushing), kept.bought(crushing)),
        ("Own", "own.ron", 7, 6)
    );
    assert_eq!(kept.full_hp() - i32::from(kept.wounds), view.figures[0].portrait.health);
    assert!(Epic.keepsake(world, Id(2)).is_none());
}

pub const TRIAL: trials::Trial =
    trials::Trial { rules: NAME, fight: |rng| random_fight(rng, &Content::shipped().unwrap()), assert_sound };

/// Any of the shipped figures with any gear and tactics, among obstacles, in three sides.
fn random_fight(rng: &mut Pcg32, content: &Content) -> Arc<Scenario> {
    fn name<'a, T: crate::files::Named + 'a>(rng: &mut Pcg32, all: impl Iterator<Item = &'a T>) -> String {
        format!("{:?}", all.collect::<Vec<_>>().choose(rng).unwrap().name())
    }
    let cell = |rng: &mut Pcg32, column: i32| {
        if column % 6 < 4 { '.' } else { *['.', '.', '.', '#', 'b', 'r'].choose(rng).unwrap() }
    };
    let rows: Vec<String> = (0..12).map(|_| (0..16).map(|column| cell(rng, column)).collect()).collect();
    let figure = |index: usize| {
        let is = content.figures.iter().collect::<Vec<_>>().choose(rng).copied().unwrap();
        let mount = if is.build == character::Build::Normal && rng.random_ratio(1, 4) { "\"Horse\"" } else { "None" };
        let (holds, carries) = (name(rng, content.weapons.iter()), name(rng, content.weapons.iter()));
        let with = format!(
            "holds: {holds}, carries: [{carries}], shield: None, mount: {mount}, tactics: {}",
            name(rng, content.tactics.iter())
        );
        format!(
            r#"(is: "{}", side: "{}", at: ({}, {}), with: ({with}))"#,
            is.name,
            index % 3,
            1 + index % 3 * 6,
            2 + index / 3 * 6
        )
    };
    let figures: Vec<_> = (0..6).map(figure).collect();
    let grid = ["Hex", "PointedHex", "Square"].choose(rng).unwrap();
    let text = format!(
        r#"Encounter(version: 1, name: "Random", rules: "epic", sides: [(name: "0"), (name: "1"), (name: "2")], figures: [{}],
            map: (version: 1, grid: {grid}, rows: {rows:?}, legend: {{'.': (terrain: "Grass"), '#': (terrain: "Masonry"),
                'b': (terrain: "Grass", prop: "Bush"), 'r': (terrain: "Grass", prop: "Rubble")}}))"#,
        figures.join(", ")
    );
    Arc::new(Scenario::read(Source::new("", &text), Library::shipped(), RULESETS).unwrap())
}

fn assert_sound(battle: &Battle, seed: u64) {
    let scene = scene::Scene::of(battle.world());
    for piece in scene.pieces.iter().filter(|piece| piece.is_up) {
        assert!(scene.in_the_way(piece).next().is_none(), "{seed}: figures overlap");
        assert!(piece.cells.iter().all(|&cell| scene.map.is_walkable(cell)), "{seed}: someone stands on nothing");
    }
}

#[test]
fn the_computer_plays_any_figures_on_any_grid_without_a_refusal_or_an_overlap() {
    let (content, seeds) = (Content::shipped().unwrap(), trials::seeds(24));
    let play =
        |seed| trials::play_for(100, random_fight(&mut Pcg32::seed_from_u64(seed), &content), seed, assert_sound);
    let unfinished: Vec<_> = seeds.clone().filter(|&seed| play(seed).outcome().is_none()).collect();
    // Large figures can be walled off from each other, and the unarmed may never get through armor.
    assert!(unfinished.len() as u64 <= seeds.end / 10, "{unfinished:?}");
}
