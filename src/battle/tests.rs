use super::*;
use crate::{
    files::Source,
    grid::{Facing, Grid, Pose},
    rules::RULESETS,
};

const HERO: Id = Id(1);

/// A hero at column 0 of a corridor, with people playing both sides.
fn corridor(goal: &str, hero: &str, foes: &str) -> Game {
    let text = format!(
        r#"Encounter(version: 1, name: "Corridor", rules: "pericle",
            map: Map(version: 1, grid: Hex, legend: {{'.': (terrain: "Grass")}}, rows: ["............", "............", "............"]),
            sides: [(name: "Heroes", player: Person, goal: {goal}), (name: "Foes", player: Person)],
            figures: [(is: "Hero", side: "Heroes", at: (0, 1), facing: SE, with: ({hero})), {foes}],
            options: (initiative: "Heroes"))"#
    );
    Game::new(Arc::new(Scenario::read(Source::new("corridor", &text), Library::shipped(), RULESETS).unwrap()), 1)
}

const FAR_FOE: &str = r#"(is: "Foe", side: "Foes", at: (11, 1), facing: NW)"#;

/// Everyone passes until `is_there`, or the fight's end.
fn idle(game: &mut Game, is_there: impl Fn(&Battle) -> bool) {
    while game.question().is_some() || !(game.battle().outcome().is_some() || is_there(game.battle())) {
        match game.question() {
            Some(_) => game.answer(0),
            None => game.send(if game.can_advance() { Command::Advance } else { Command::Pass }),
        }
        .unwrap();
    }
}

fn until_up(game: &mut Game, phase: &str) {
    idle(game, |battle| battle.phase() == phase && battle.turn().is_some_and(|turn| turn.figures.contains(&HERO)));
}

fn deed(text: &str, aim: Aim) -> Command {
    Command::Do { figure: HERO, deed: ron::from_str(text).unwrap(), aim }
}

fn result(game: &mut Game) -> (Option<Side>, u32) {
    idle(game, |battle| battle.round() > 5);
    (game.battle().outcome().and_then(|outcome| outcome.winner), game.battle().round())
}

#[test]
fn surviving_wins_as_the_last_round_ends() {
    assert_eq!(result(&mut corridor("Survive(rounds: 3)", "", FAR_FOE)), (Some(Side(0)), 3));
}

#[test]
fn ground_is_held_only_with_no_foe_on_it() {
    assert_eq!(result(&mut corridor("Hold(cells: [(0, 1)], rounds: 2)", "", FAR_FOE)), (Some(Side(0)), 2));
    assert_eq!(result(&mut corridor("Hold(cells: [(0, 1), (11, 1)], rounds: 2)", "", FAR_FOE)), (None, 6));
    assert_eq!(result(&mut corridor("Hold(cells: [(5, 1)], rounds: 2)", "", FAR_FOE)), (None, 6));
}

#[test]
fn reaching_the_ground_wins_at_once() {
    let mut game = corridor("Reach(cells: [(1, 1)], figures: 1)", "", FAR_FOE);
    until_up(&mut game, "Movement");
    assert_eq!(game.battle().outcome(), None);
    game.send(deed("Move", Aim::Route(vec![Pose::new(Grid::Hex.cell(1, 1), Facing(2))]))).unwrap();
    assert_eq!(game.battle().outcome().unwrap().winner, Some(Side(0)));
    assert_eq!(game.send(Command::Pass).unwrap_err().0, "The fight is over.");
}

#[test]
fn felling_the_named_foe_wins_while_others_stand() {
    let foes = format!(r#"(is: "Foe", name: "Chief", side: "Foes", at: (1, 1), facing: NW, with: (hp: 1)), {FAR_FOE}"#);
    let mut game = corridor(r#"Defeat("Chief")"#, r#"dx: 4, holds: ["Club"]"#, &foes);
    for _ in 0..5 {
        until_up(&mut game, "Actions");
        drop(game.send(deed(r#"Strike("Club")"#, Aim::Figure(Id(2)))));
    }
    assert_eq!(game.battle().outcome().unwrap().why, "Chief has fallen.");
}

#[test]
fn a_checkpoint_restores_across_a_spawn_a_despawn_and_a_removed_component() {
    let mut battle = Battle::new(Arc::clone(corridor("Rout", "", FAR_FOE).battle().scenario()), 1);
    let stored = |battle: &Battle| battle.registry.store(&battle.world);
    let (checkpoint, before) = (battle.checkpoint(), stored(&battle));
    let spawned = battle.world.create(Out);
    battle.world.destroy(Id(2));
    battle.world.strip::<Position>(HERO);
    battle.world.put(HERO, Out);
    assert_ne!(stored(&battle), before);
    battle.restore(&checkpoint);
    assert_eq!(stored(&battle), before);
    assert_eq!(battle.world.create(Out), spawned, "the id counter is state too");
}

#[test]
fn state_that_is_not_registered_is_noticed() {
    #[derive(Component)]
    struct Forgotten;
    let mut battle = Battle::new(Arc::clone(corridor("Rout", "", FAR_FOE).battle().scenario()), 1);
    assert!(battle.unregistered_state().is_empty());
    battle.world.put(HERO, Forgotten);
    assert_eq!(battle.unregistered_state().len(), 1);
}

#[test]
fn odds_with_too_many_dice_to_count_are_sampled_and_marked() {
    let mut game = corridor(
        "Rout",
        r#"spells: ["Blur"]"#,
        &format!("{FAR_FOE}, ").replace("at: (11, 1)", "at: (11, 1), with: (prone: true)").repeat(7),
    );
    until_up(&mut game, "Actions");
    // Seven foes in the caster's pile roll a Defense Die each.
    let mut history = game.history().clone();
    let mut last = Step::clone(&history.steps.pop().unwrap());
    for (_, text) in last.state.iter_mut().skip(1) {
        *text = text.replacen('{', r#"{"grappled":(99),"#, 1).into();
    }
    history.steps.push(Arc::new(last));
    let (mut game, _) = Game::resume(Arc::clone(game.battle().scenario()), 1, history, None).unwrap();
    let chance = game.forecast(&deed(r#"Cast("Blur")"#, Aim::Figure(HERO)), Audience::Master).chance.unwrap();
    // No shield in seven dice is 1 in 128, and the Action Die can only make it worse.
    assert!(
        !chance.is_exact && chance.of_success > 0.into() && chance.of_success < num_rational::Ratio::new(1, 128),
        "{chance:?}"
    );
}

#[test]
fn no_number_gives_away_a_hidden_namesake() {
    let names = |foes: &[(i32, bool)]| {
        let foe = |(column, hidden): &(i32, bool)| {
            format!(r#"(is: "Foe", side: "Foes", at: ({column}, 1), hidden: {hidden}),"#)
        };
        let game = corridor("Rout", "", &foes.iter().map(foe).collect::<String>());
        game.battle().scenario().figures[1..].iter().map(|figure| figure.name.as_str()).collect::<Vec<_>>()
    };
    assert_eq!(names(&[(9, true), (10, false)]), ["Foe 2", "Foe"]);
    assert_eq!(names(&[(9, false), (10, true), (11, false)]), ["Foe 1", "Foe 3", "Foe 2"]);
}
