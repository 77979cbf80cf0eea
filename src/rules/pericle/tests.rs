//! Fights between random legal heroes, to show that no mix of entries breaks the rules.

use std::sync::Arc;

use rand::{RngExt, SeedableRng, seq::IndexedRandom};
use rand_pcg::Pcg32;

use super::*;
use crate::{
    battle::{Aims, Audience, Battle, Command, Game, Player, Role, Scenario, Stance, member_file},
    files::Source,
    rules::RULESETS,
};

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

/// `EMBATTLE_FIGHTS` lengthens the run.
fn seeds(usual: u64) -> std::ops::Range<u64> {
    0..std::env::var("EMBATTLE_FIGHTS").map_or(usual, |count| count.parse().unwrap())
}

#[test]
fn the_computer_plays_random_heroes_without_a_refusal_a_stall_or_an_overlap() {
    let content = Content::read(&mut Library::shipped(), None).unwrap();
    let mut unfinished = 0;
    for seed in seeds(40) {
        let (mut battle, mut steps) = (Battle::new(random_fight(&mut Pcg32::seed_from_u64(seed), &content), seed), 0);
        while battle.outcome().is_none() && battle.round() <= 30 {
            battle.run_silently(&Command::Advance).unwrap_or_else(|halt| panic!("{seed}: {halt:?}"));
            assert_sound(&battle, seed);
            steps += 1;
            assert!(steps < 100 * battle.round(), "{seed}: round {} has stalled", battle.round());
        }
        // Whatever the fight has done to a hero, it must be able to go home.
        for id in career::heroes(battle.world()) {
            let kept = Source::new("", &Pericle.keepsake(battle.world(), id).unwrap().text);
            let hero = Character::read_to_mend(&kept, &content).unwrap_or_else(|problem| panic!("{seed}: {problem}"));
            assert!(battle.outcome().is_none() || hero.faults(&content).is_empty(), "{seed}: {}", kept.text);
        }
        unfinished += u64::from(battle.outcome().is_none());
    }
    println!("{unfinished} of {} fights went on past round 30", seeds(40).end);
}

/// Any button, aimed at anything.
fn random_command(battle: &Battle, rng: &mut Pcg32) -> Command {
    let Some(turn) = battle.turn() else { return Command::Advance };
    let Some(&figure) = turn.figures.choose(rng).filter(|_| rng.random_ratio(19, 20)) else { return Command::Pass };
    let (world, mut choices) = (battle.world(), Pericle.choices(battle.world(), figure));
    choices.retain(|it| it.refusal.is_none() && it.role != Role::Turn && !it.label.starts_with("Drop "));
    let Some(choice) = choices.choose(rng).filter(|_| rng.random_ratio(3, 4)) else {
        return Command::Delegate { figure };
    };
    let aim = match &choice.aims {
        Aims::Nothing => None,
        Aims::Figure => world.figures().collect::<Vec<_>>().choose(rng).copied().map(Aim::Figure),
        Aims::Cell(cells) => cells.choose(rng).copied().map(Aim::Cell),
        Aims::Route => {
            Pericle.routes(world, figure, &choice.deed, &[]).choose(rng).map(|it| Aim::Route(it.poses.clone()))
        }
    };
    Command::Do { figure, deed: choice.deed.clone(), aim: aim.unwrap_or_default() }
}

#[test]
fn whatever_people_do_with_random_heroes_is_sound_and_refused_only_as_foreseen() {
    let content = Content::read(&mut Library::shipped(), None).unwrap();
    for seed in seeds(6) {
        let mut rng = Pcg32::seed_from_u64(seed);
        let mut game = Game::new(random_fight(&mut rng, &content), seed);
        for side in [state::HEROES, state::ENEMIES] {
            game.send(Command::Seat { side, player: Player::Person }).unwrap();
        }
        for inputs in 0.. {
            assert!(inputs < 4000, "{seed}: it has stalled");
            if let Some(replies) = game.question().map(|question| question.prompt.replies.len()) {
                game.answer(rng.random_range(0..replies))
                    .unwrap_or_else(|why| panic!("{seed}: refused part-way: {why}"));
                continue;
            } else if game.battle().outcome().is_some() || game.battle().round() > 8 {
                break;
            }
            assert_sound(game.battle(), seed);
            let command = random_command(game.battle(), &mut rng);
            let foreseen =
                matches!(command, Command::Do { .. }).then(|| game.forecast(&command, Audience::Master).refusal);
            assert_eq!(game.send(command.clone()).err(), foreseen.flatten(), "{seed}: {command:?}");
        }
        assert!(game.battle().unregistered_state().is_empty());
        // All that is stored must read back.
        let state = game.present_state();
        game.rewind(game.history().done).unwrap();
        assert_eq!(game.present_state(), state, "{seed}");
    }
}
