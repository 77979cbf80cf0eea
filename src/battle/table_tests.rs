//! Fog, real dice, proposals and rulings, in every ruleset.

use super::*;
use crate::{
    files::{Name, Source},
    grid::{Cell, Facing, Pose},
    map::WallId,
    rules::{self, RULESETS},
};

const HERO: Id = Id(1);
const FOE: Id = Id(2);
const FOES: Side = Side(1);
/// A ruleset, a grid, a hero and a foe.
const CASTS: [[&str; 4]; 7] = [
    ["pericle", "Hex", "Aldric", "Skeleton"],
    ["pericle", "PointedHex", "Aldric", "Skeleton"],
    ["epic", "Square", "Isolde", "Kobold"],
    ["epic", "Hex", "Isolde", "Kobold"],
    ["terhia", "Square", "Ysolt", "Wrecker"],
    ["runequest", "Hex", "Dorvane", "Brigand"],
    ["runequest", "Square", "Dorvane", "Brigand"],
];

/// A hall of 20 by 5, with a locked door right across it between columns 9 and 10. The hero is in row 2, facing the foe.
fn hall([rules, grid, hero, foe]: [&str; 4], (hero_at, foe_at): (i32, i32), extra: &str) -> Game {
    let (rows, way) = (format!("\"{}\",", ".".repeat(20)).repeat(5), if grid == "Hex" { "SE" } else { "E" });
    let text = format!(
        r#"Encounter(version: 1, name: "Hall", rules: "{rules}",
            map: Map(version: 1, grid: {grid}, legend: {{'.': (terrain: "Grass")}}, rows: [{rows}],
                walls: [(kind: LockedDoor, along: Line((9.6, -1.0), (9.6, 5.0)))], {extra}),
            sides: [(name: "Heroes", player: Person), (name: "Foes")],
            figures: [(is: "{hero}", side: "Heroes", at: ({hero_at}, 2), facing: {way}), (is: "{foe}", side: "Foes", at: ({foe_at}, 2))])"#
    );
    Game::new(Arc::new(Scenario::read(Source::new("hall", &text), Library::shipped(), RULESETS).unwrap()), 1)
}

fn rule(game: &mut Game, ruling: Ruling) -> Vec<Event> {
    game.send(Command::Rule(ruling)).unwrap()
}

fn cell(game: &Game, column: i32, row: i32) -> Cell {
    game.battle().scenario().map.grid.cell(column, row)
}

fn players(game: &Game) -> View {
    game.known_to(Audience::Players).view()
}

fn told(events: &[Event]) -> Vec<Event> {
    events.iter().filter_map(|event| event.told_to(Audience::Players)).cloned().collect()
}

/// Whether the party sees, and remembers, a cell of row 2.
fn knows(game: &Game, column: i32) -> (bool, bool) {
    let (chart, map) = (players(game).chart.unwrap(), &game.battle().scenario().map);
    let index = map.index(cell(game, column, 2)).unwrap();
    (chart.in_sight.has(index), chart.explored.has(index))
}

fn drift(game: &mut Game) -> Vec<Event> {
    crate::timing::drift(game).unwrap()
}

fn drift_until(game: &mut Game, is_there: impl Fn(&Game) -> bool) -> Vec<Event> {
    let mut events = Vec::new();
    while !is_there(game) {
        assert!(game.battle().round() < 12, "it never got there");
        events.extend(drift(game));
    }
    events
}

fn all_real() -> Customs {
    Customs { real_dice: vec![Side::PARTY, FOES], ..Customs::default() }
}

/// Lets the fight run until the hero can attack the foe, and gives that attack.
fn line_up(game: &mut Game) -> Command {
    loop {
        let battle = game.battle();
        let is_up = game.question().is_none() && battle.turn().is_some_and(|turn| turn.figures.contains(&HERO));
        let mut choices = battle.rules().choices(battle.world(), HERO).into_iter();
        match choices.find(|choice| is_up && choice.role == Role::Attack && choice.refusal.is_none()) {
            Some(choice) => return Command::Do { figure: HERO, deed: choice.deed, aim: Aim::Figure(FOE) },
            None => drop(drift(game)),
        }
    }
}

fn health(game: &Game, id: Id) -> i32 {
    game.battle().view().figure(id).unwrap().portrait.health
}

/// The two are side by side, and people play both.
fn duel(cast: [&str; 4]) -> Game {
    let mut game = hall(cast, (2, 3), "");
    game.send(Command::Seat { side: FOES, player: Player::Person }).unwrap();
    game
}

#[test]
fn a_door_hides_what_is_behind_it_and_shutting_it_again_leaves_only_the_memory() {
    for cast in CASTS {
        let mut game = hall(cast, (2, 15), "");
        rule(&mut game, Ruling::Weather(Weather::Fog));
        assert_eq!(
            (knows(&game, 9), knows(&game, 11), players(&game).figures.len()),
            ((true, true), (false, false), 1)
        );
        let before = game.present_state();
        rule(&mut game, Ruling::Door(WallId(0)));
        assert_eq!((knows(&game, 19), players(&game).figures.len()), ((true, true), 2), "{cast:?}");
        rule(&mut game, Ruling::Door(WallId(0)));
        assert_eq!((knows(&game, 19), players(&game).figures.len()), ((false, true), 1));
        (0..2).for_each(|_| game.undo().unwrap());
        assert_eq!((game.present_state(), knows(&game, 19)), (before, (false, false)));
    }
}

#[test]
fn in_the_dark_only_what_is_close_or_lit_is_seen_and_the_game_master_has_the_last_word() {
    for cast in CASTS {
        let mut game = hall(cast, (0, 4), "lights: [(at: (8.0, 2.0), range: 1.2)]");
        rule(&mut game, Ruling::Weather(Weather::Dark));
        let seen = |game: &Game| ([2, 4, 6, 8].map(|column| knows(game, column).0), players(game).figures.len());
        assert_eq!(seen(&game), ([true, false, false, true], 1), "{cast:?}");
        rule(&mut game, Ruling::Torch { figure: HERO, is_lit: true });
        assert_eq!(seen(&game), ([true; 4], 2));
        let [foe, beyond] = [4, 15].map(|column| vec![cell(&game, column, 2)]);
        rule(&mut game, Ruling::Ground { cells: foe.clone(), decree: Decree::Cover });
        rule(&mut game, Ruling::Ground { cells: beyond, decree: Decree::Reveal });
        assert_eq!(
            (knows(&game, 4), knows(&game, 15), players(&game).figures.len()),
            ((false, false), (true, true), 1)
        );
        rule(&mut game, Ruling::Ground { cells: foe, decree: Decree::Release });
        assert_eq!(seen(&game), ([true; 4], 2));
    }
}

#[test]
fn a_foe_that_is_hidden_or_out_of_sight_changes_nothing_that_the_players_are_shown() {
    // In Epic and RuneQuest, one that is merely out of sight has to declare before the players go on.
    let ways = |cast: [&'static str; 4]| [(cast, true, 7), (cast, ["epic", "runequest"].contains(&cast[0]), 14)];
    for (cast, is_hidden, column) in CASTS.into_iter().flat_map(ways) {
        let mut game = hall(cast, (2, 3), "");
        rule(&mut game, Ruling::Weather(Weather::Fog));
        let attack = line_up(&mut game);
        let shown = |game: &mut Game| {
            let battle = game.known_to(Audience::Players);
            let choices = battle.rules().choices(battle.world(), HERO);
            let routes: Vec<_> =
                choices.iter().map(|it| battle.rules().routes(battle.world(), HERO, &it.deed, &[])).collect();
            (battle.view(), choices, routes, game.forecast(&attack, Audience::Players))
        };
        let (before, pose) = (shown(&mut game), Pose::new(cell(&game, column, 2), Facing(0)));
        let events = rule(&mut game, Ruling::Add { is: Name::new(cast[3]), side: FOES, pose, is_hidden });
        assert_eq!((told(&events), shown(&mut game)), (Vec::new(), before), "{cast:?} {is_hidden}");
        assert_eq!(game.battle().reserves().len() + game.battle().view().figures.len(), 3);
    }
}

#[test]
fn a_foe_that_sees_nobody_stays_put_and_untold_and_then_goes_to_where_it_saw_someone() {
    for cast in CASTS {
        let mut game = hall(cast, (2, 19), "");
        rule(&mut game, Ruling::Weather(Weather::Fog));
        let start = game.battle().world().pose(FOE).at;
        let events = told(&drift_until(&mut game, |game| game.battle().round() == 3 && game.question().is_none()));
        assert_eq!(game.battle().world().pose(FOE).at, start, "{cast:?}");
        assert!(!format!("{events:?}").contains(cast[3]), "{events:?}");
        (0..2).for_each(|_| drop(rule(&mut game, Ruling::Door(WallId(0)))));
        drift_until(&mut game, |game| game.battle().round() == 7);
        assert_eq!(
            game.battle().scenario().map.grid.column_and_row(game.battle().world().pose(FOE).at).0,
            10,
            "{cast:?}"
        );
    }
}

#[test]
fn a_move_that_meets_an_unseen_foe_is_cut_short_and_not_refused() {
    let mut game = hall(CASTS[0], (0, 4), "");
    game.send(Command::Seat { side: FOES, player: Player::Person }).unwrap();
    rule(&mut game, Ruling::Weather(Weather::Dark));
    drift_until(&mut game, |game| {
        game.battle().phase() == "Movement" && game.battle().turn().is_some_and(|it| it.side == Side::PARTY)
    });
    let (known, deed, end) = (game.known_to(Audience::Players), ron::from_str("Move").unwrap(), cell(&game, 4, 2));
    let route =
        known.rules().routes(known.world(), HERO, &deed, &[]).into_iter().find(|it| it.poses.last().unwrap().at == end);
    let command = Command::Do { figure: HERO, deed, aim: Aim::Route(route.unwrap().poses) };
    assert_eq!(game.forecast(&command, Audience::Players).refusal, None);
    assert!(game.send(command).unwrap().iter().any(|event| event.text() == Some("Aldric is brought up short.")));
    assert_eq!((game.battle().world().pose(HERO).at.hexes_to(end), players(&game).figures.len()), (1, 2));
}

#[test]
fn typed_dice_and_accepted_proposals_end_in_the_same_state_as_the_computer_s_own() {
    for id in rules::shipped_ids() {
        let [mut rolled, mut typed] = [0; 2].map(|_| Game::new(Arc::new(rules::open_shipped(id).unwrap()), 4));
        typed.set_customs(Customs { has_proposals: true, ..all_real() }).unwrap();
        let (mut thrown, mut proposed) = (0, 0);
        for game in [&mut rolled, &mut typed] {
            game.send(Command::Seat { side: Side::PARTY, player: Player::Computer }).unwrap();
            while game.question().is_some() || (game.battle().outcome().is_none() && game.battle().round() < 6) {
                match game.question().map(|question| (question.subject.clone(), question.advice)) {
                    Some((Subject::Roll(throw), face)) => {
                        thrown += game.call_out(&throw.die.word(face), false).map(|_| 1).unwrap()
                    }
                    asked => (proposed, _) = (proposed + usize::from(asked.is_some()), drift(game)),
                }
            }
        }
        assert!(thrown > 5 && proposed > 0, "{id}: {thrown} dice and {proposed} proposals");
        assert_eq!(typed.present_state(), rolled.present_state(), "{id}");
    }
}

#[test]
fn impossible_dice_are_refused_and_a_total_stands_for_its_dice() {
    let [mut singly, mut summed] = [0; 2].map(|_| {
        let mut game = duel(CASTS[2]);
        let attack = line_up(&mut game);
        game.send(attack).unwrap();
        game.set_customs(Customs { own_dice: vec![(HERO, true)], ..Customs::default() }).unwrap();
        drift_until(&mut game, |game| game.question().and_then(Question::throw).is_some_and(Throw::takes_total));
        game
    });
    assert!(singly.question().unwrap().prompt.text.contains("Needs"));
    for (called, is_total, why) in [
        ("7", false, "no face"),
        ("0", false, "no face"),
        ("19", true, "3 and 18"),
        ("2", true, "3 and 18"),
        ("x", true, "whole"),
    ] {
        assert!(singly.call_out(called, is_total).unwrap_err().0.contains(why), "{called}");
    }
    ["6", "6", "5"].iter().for_each(|face| drop(singly.call_out(face, false).unwrap()));
    summed.call_out(" 17 ", true).unwrap();
    assert_eq!((singly.present_state(), singly.question()), (summed.present_state(), summed.question()));
    assert!(singly.question().unwrap().prompt.text.contains("damage"));
}

#[test]
fn a_changed_result_or_modifier_replays_the_attack_and_undo_takes_it_back() {
    for cast in CASTS {
        let mut game = duel(cast);
        let (full, attack) = (health(&game, FOE), line_up(&mut game));
        game.set_customs(all_real()).unwrap();
        game.send(attack).unwrap();
        // A 4 on the Action Die needs AD4, and 6 on 3d6, 2 on a d20 or 90 on a d100 misses too. Damage is at its highest.
        let settle = |game: &mut Game| {
            while let Some(question) = game.question().cloned() {
                match question.throw().map(|throw| throw.die) {
                    Some(Die::Symbols(_)) => game.call_out("4", false),
                    Some(_) if question.prompt.text.contains("on 3d6") => game.call_out("2", false),
                    Some(Die::Number(20)) if cast[0] == "terhia" => game.call_out("2", false),
                    Some(Die::Number(100)) => game.call_out("90", false),
                    _ if question.throw().is_some() => game.answer(question.prompt.replies.len() - 1),
                    _ => game.answer(0),
                }
                .unwrap();
            }
        };
        let check = |game: &Game| game.recent_checks(1, Audience::Master).pop();
        settle(&mut game);
        while !check(&game).is_some_and(|it| it.caption.contains("against")) {
            drift(&mut game);
            settle(&mut game);
        }
        let (missed, checked) = (game.present_state(), check(&game).unwrap());
        assert_eq!((checked.passed, health(&game, FOE)), (Some(false), full), "{cast:?}");
        for tweak in [checked.tweak.with(0, Some(true)), checked.tweak.with(20, None)] {
            game.amend(&checked, tweak).unwrap();
            settle(&mut game);
            assert!(health(&game, FOE) < full && check(&game).unwrap().passed == Some(true), "{cast:?} {tweak:?}");
            game.undo().unwrap();
            assert_eq!(game.present_state(), missed);
        }
    }
}

#[test]
fn a_ruling_at_a_question_keeps_the_question_and_undo_takes_back_only_the_ruling() {
    let mut game = duel(CASTS[0]);
    let attack = line_up(&mut game);
    game.set_customs(all_real()).unwrap();
    game.send(attack).unwrap();
    game.call_out("hit", false).unwrap();
    let (before, asked, full) = (game.present_state(), game.question().cloned(), health(&game, HERO));
    rule(&mut game, Ruling::Health { figure: HERO, change: -3 });
    assert_eq!((health(&game, HERO), game.question()), (full - 3, asked.as_ref()));
    let bleed = Ruling::Condition { figure: FOE, name: Name::new("Bleeding"), is_on: true };
    for ruling in [bleed, Ruling::Order { figure: HERO, precedence: Precedence::Last }] {
        rule(&mut game, ruling);
        assert_eq!(game.question(), asked.as_ref());
        game.undo().unwrap();
    }
    assert!(game.send(Command::Rule(Ruling::Remove(Id(99)))).is_err() && game.question() == asked.as_ref());
    game.undo().unwrap();
    assert_eq!((game.present_state(), game.question()), (before, asked.as_ref()));
}

#[test]
fn a_ruling_that_asks_a_question_of_its_own_goes_back_to_the_attack_even_after_a_reload() {
    let text = r#"Encounter(version: 1, name: "Ward", rules: "terhia", map: "shingle.map.ron", options: (in_order: true),
        sides: [(name: "Heroes", player: Person), (name: "Foes")],
        figures: [(is: "Ysolt", side: "Heroes", at: (5, 3)), (is: "Wrecker", side: "Foes", at: (6, 3)),
            (is: "Vanguard", side: "Heroes", at: (4, 4)),
            (is: "Apothecarist", side: "Heroes", at: (5, 4), with: (picks: ["Hold the Channel"]))])"#;
    let scenario = Arc::new(Scenario::read(Source::new("ward", text), Library::shipped(), RULESETS).unwrap());
    let (mut game, patient) = (Game::new(Arc::clone(&scenario), 1), Id(3));
    let attack = line_up(&mut game);
    game.set_customs(all_real()).unwrap();
    game.send(attack).unwrap();
    let (asked, full) = (game.question().cloned().unwrap(), health(&game, patient));
    rule(&mut game, Ruling::Health { figure: patient, change: -full as i16 });
    assert!(game.question().unwrap().prompt.text.contains("Hold the Channel"));

    let pending = ron::from_str(&ron::to_string(game.pending().unwrap()).unwrap()).unwrap();
    let (mut game, _) = Game::resume(scenario, 1, game.history().clone(), Some((pending, all_real()))).unwrap();
    game.answer(0).unwrap();
    assert_eq!((game.question(), health(&game, patient)), (Some(&asked), 0));
    game.undo().unwrap();
    assert_eq!((game.question(), health(&game, patient)), (Some(&asked), full));
}

#[test]
fn every_condition_shows_and_clears_and_the_order_and_sides_can_be_changed() {
    for cast in CASTS.into_iter().chain([["free", "Square", "Aldric", "Dragon turtle"]]) {
        let mut game = hall(cast, (2, 6), "");
        for &Condition { name, .. } in game.battle().rules().conditions() {
            for is_on in [true, false] {
                rule(&mut game, Ruling::Condition { figure: FOE, name: Name::new(name), is_on });
                let view = game.battle().view();
                assert_eq!(
                    view.figure(FOE).unwrap().portrait.badges.iter().any(|badge| badge.name == name),
                    is_on,
                    "{name}"
                );
            }
        }
        for (precedence, place) in [(Precedence::Next, 0), (Precedence::Last, 1), (Precedence::Next, 0)] {
            rule(&mut game, Ruling::Order { figure: FOE, precedence });
            assert_eq!(game.battle().view().order[place].figure, FOE, "{cast:?}");
        }
        rule(&mut game, Ruling::Side { figure: FOE, side: Side::PARTY });
        assert_eq!(game.battle().outcome().map(|it| it.winner), (cast[0] != "free").then_some(Some(Side::PARTY)));
    }
}

#[test]
fn free_play_refuses_no_move_and_its_list_goes_round() {
    let mut game = hall(["free", "Hex", "Aldric", "Goblin"], (2, 6), "");
    let (deed, beyond) = (Deed::of(&()), cell(&game, 19, 0));
    game.send(Command::Do { figure: FOE, deed, aim: Aim::Cell(beyond) }).unwrap();
    rule(&mut game, Ruling::Health { figure: FOE, change: -100 });
    assert_eq!((game.battle().world().pose(FOE).at, game.battle().outcome()), (beyond, None));
    let turns = [0; 3].map(|_| {
        game.send(Command::Pass).unwrap();
        (game.battle().round(), game.battle().turn().unwrap().figures[0])
    });
    assert_eq!(turns, [(1, FOE), (2, HERO), (2, FOE)]);
}

#[test]
fn epic_asks_the_party_nothing_that_hangs_on_foes_behind_a_door() {
    for seed in 0..6 {
        let mut game = Game::new(Arc::new(rules::open_shipped("epic-hall").unwrap()), seed);
        rule(&mut game, Ruling::Weather(Weather::Fog));
        game.set_customs(Customs { real_dice: vec![Side::PARTY], ..Customs::default() }).unwrap();
        // Faces that tie no two heroes, whose bonuses are +1, -1, +1 and +1.
        let mut faces = [0, 0, 2, 1].into_iter().cycle();
        while game.battle().round() < 4 {
            let text = game.question().map_or("", |question| &question.prompt.text);
            assert!(!text.contains("curse") && !text.contains("tie"), "{text}");
            if text.contains("Initiative") { drop(game.answer(faces.next().unwrap())) } else { drop(drift(&mut game)) }
        }
        let door = game.battle().scenario().map.walls().find(|(_, wall)| wall.kind.is_door()).unwrap().0;
        rule(&mut game, Ruling::Door(door));
        drift_until(&mut game, |game| game.question().is_some_and(|question| question.prompt.text.contains("curse")));
    }
}

#[test]
fn a_brazier_lights_four_cells() {
    let mut game = Game::new(Arc::new(rules::open_shipped("pericle-crypt").unwrap()), 1);
    rule(&mut game, Ruling::Weather(Weather::Dark));
    let map = &game.battle().scenario().map;
    let fires: Vec<_> =
        map.tiles().filter(|(_, tile)| tile.prop.is_some_and(|prop| prop.name.key() == "brazier")).collect();
    let nearest =
        |index| fires.iter().map(|(fire, _)| map.grid.distance(*fire, map.tiles().nth(index).unwrap().0)).min();
    assert_eq!(map.vision(&[]).lit().iter().filter_map(nearest).max(), Some(4));
}

#[test]
fn a_defence_is_put_to_the_defender_and_not_to_whoever_is_acting() {
    let mut game = duel(CASTS[5]);
    let attack = line_up(&mut game);
    game.send(attack).unwrap();
    drift_until(&mut game, |game| game.question().is_some_and(|it| it.prompt.text.contains("attacks Brigand")));
    assert_eq!(game.question().unwrap().figure(), Some(FOE));
}
