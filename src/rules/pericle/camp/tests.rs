//! From a fight into camp and out again, which no one script can span.

use std::sync::Arc;

use rand::{SeedableRng, seq::IndexedRandom};
use rand_pcg::Pcg32;

use super::{
    super::{content::Hazard, health, hero::random, items, magic::fields, state::*, travel},
    *,
};
use crate::{
    battle::{Aim, Battle, Command, Game, Ruleset, Ruling, Scenario, member_file},
    files::Name,
    rules::RULESETS,
};

fn hero(fields: &str) -> Source {
    let text = format!(
        r#"Character(version: 1, rules: "pericle", name: "Ada", ancestry: "Human", mt: 4, dx: 1, seasoned: true, {fields})"#
    );
    Source::new("ada.ron", &text)
}

fn fight(member: Source, options: &str) -> Arc<Scenario> {
    let text = format!(
        r#"Encounter(version: 1, name: "Trial", rules: "pericle", map: "crossroads.map.ron", options: ({options}),
            sides: [(name: "Us", player: Person), (name: "Them")],
            content: (weapons: [(name: "Odd Stick", damage: "1d4")]),
            figures: [(is: "{}", side: "Us", at: (4, 7)), (is: "Goblin", side: "Them", at: (14, 6))])"#,
        member_file(0)
    );
    Arc::new(Scenario::read(Source::new("", &text), Library::shipped().with_members(&[member]), RULESETS).unwrap())
}

fn camp(members: &[Source], options: &str, seed: u64) -> Game {
    Game::new(Arc::new(Scenario::camp(&Pericle, Library::shipped(), members, options).unwrap()), seed)
}

fn send(game: &mut Game, command: Command) -> Result<(), Refusal> {
    game.send(command)?;
    while let Some(advice) = game.question().map(|question| question.advice) {
        game.answer(advice).unwrap();
    }
    Ok(())
}

#[test]
fn a_winner_gains_an_xp_gathers_what_it_threw_and_leaves_what_only_that_encounter_knows() {
    let member = hero(
        r#"holds: ["Hatchet", "Buckler"], carries: ["Dagger"], runestones: {"Hatchet": ["Ruby"]}, karma: 1, inspired: true"#,
    );
    let mut battle = Battle::new(fight(member, ""), 0);
    let (world, ada) = (battle.world_mut(), Id(1));
    items::let_go(world, ada, Name::new("Hatchet"), world.pose(Id(2)).at);
    let stick = Carried { name: Name::new("Odd Stick"), unloaded: false, lit: false, stones: Stones::default() };
    world.edit::<Kit>(ada).unwrap().held.push(stick);
    world.put(ada, Karma(1));
    health::wound(world, ada, 5, None);
    health::exhaust(world, ada, 2);
    battle.run_silently(&Command::Rule(Ruling::Health { figure: Id(2), change: -99 })).unwrap();
    let after = career::character(battle.world(), ada).unwrap();
    let names = |names: &[Name]| names.iter().map(|name| name.as_str()).collect::<Vec<_>>();
    assert_eq!((after.earned_xp, after.wounds, after.exhaustion, after.karma, after.inspired), (1, 5, 2, 1, false));
    assert_eq!([names(&after.holds), names(&after.carries)], [vec!["Hatchet", "Buckler"], vec!["Dagger"]]);
    assert_eq!(names(after.stones_in(Name::new("Hatchet"))), ["Ruby"]);
}

#[test]
fn an_animal_an_elixir_and_a_light_come_into_the_next_fight() {
    let member = hero(r#"companion: ("Wolf", 3), boosts: [("Boon Elixir", Dexterity, 1)], lit_by: "Candlelight""#);
    let battle = Battle::new(fight(member.clone(), "dark: true"), 0);
    let (world, ada) = (battle.world(), combatant(battle.world(), Id(1)).unwrap());
    let wolf = super::super::disciplines::minions::of(world, ada.id, Bond::Friendship).unwrap();
    assert_eq!((world.name(ada.id), ada.base_ad().total(), ada.darkness()), ("Ada", 2, None));
    assert_eq!((world.side(wolf), world.pose(wolf).at.hexes_to(world.pose(ada.id).at)), (HEROES, 1));
    assert_eq!(combatant(world, wolf).unwrap().hp(), 7 - 3);
    assert_eq!(career::character(world, ada.id).ok(), Character::read(&member, world.resource()).ok());
}

#[test]
fn a_rest_gives_back_the_arrows_that_show_a_success_icon() {
    let mut game = camp(&[hero("ammunition: 17, spent_ammunition: 3")], "camp: Rest, ammunition: true", 0);
    game.set_customs(crate::battle::Customs { real_dice: vec![HEROES], ..Default::default() }).unwrap();
    game.send(Command::Do { figure: Id(1), deed: Pericle.arrival(), aim: Aim::Nothing }).unwrap();
    ["hit", "1", "crit"].into_iter().for_each(|face| drop(game.call_out(face, false).unwrap()));
    assert_eq!(career::character(game.battle().world(), Id(1)).unwrap().ammunition, Some(19));
}

#[test]
fn whatever_is_done_in_camp_is_refused_only_as_shown_and_leaves_legal_heroes() {
    let content = Content::shipped().unwrap();
    for seed in 0..6 {
        let mut rng = Pcg32::seed_from_u64(seed);
        let rich = |nth| Character {
            gold: 400,
            wounds: 4,
            earned_xp: 260,
            ..random::hero(&mut rng, &content, &format!("Hero {nth}"), 200)
        };
        let members: Vec<_> = (0..2).map(rich).map(|hero| Source::new("", &hero.to_text())).collect();
        let mut game = camp(&members, "camp: Recovery(nights: 1), ammunition: true", seed);
        for step in 0..25 {
            let [figure, other] = if step % 2 == 0 { [Id(1), Id(2)] } else { [Id(2), Id(1)] };
            let pages = Pericle.pages(game.battle().world(), figure);
            let rows: Vec<_> = pages.choose(&mut rng).unwrap().groups.iter().flat_map(|(_, rows)| rows).collect();
            let Some(choice) = rows.choose(&mut rng).and_then(|row| row.choices.choose(&mut rng)) else { continue };
            let refusal =
                send(&mut game, Command::Do { figure, deed: choice.deed.clone(), aim: Aim::Figure(other) }).err();
            let may_depend_on_whom = choice.aims == crate::battle::Aims::Figure && choice.refusal.is_none();
            assert!(may_depend_on_whom || refusal.map(|why| why.to_string()) == choice.refusal, "{seed}: {choice:?}");
            for id in [figure, other] {
                let kept = Source::new("", &Pericle.keepsake(game.battle().world(), id).unwrap().text);
                Character::read(&kept, &content).unwrap_or_else(|problem| panic!("{seed}: {choice:?}: {problem}"));
            }
        }
        assert!(game.battle().unregistered_state().is_empty());
    }
}

fn kept(world: &World) -> Source {
    Source::new("ada.ron", &career::character(world, Id(1)).unwrap().to_text())
}

#[test]
fn a_foe_is_raised_after_the_fight_and_comes_unhealed_into_the_next() {
    let (spell, goblin) = (Name::new("Create Undead"), Name::new("Goblin"));
    let mut battle = Battle::new(fight(hero(r#"spells: ["Create Undead"], house_rule: true"#), ""), 0);
    let alive = combatant(battle.world(), Id(2)).unwrap().stats.clone();
    battle.run_silently(&Command::Rule(Ruling::Health { figure: Id(2), change: -99 })).unwrap();

    let mut game = camp(&[kept(battle.world())], "camp: Rest", 0);
    let deed = |action| Command::Do { figure: Id(1), deed: Deed::of(&action), aim: Aim::Nothing };
    let zombie = |game: &Game| career::character(game.battle().world(), Id(1)).unwrap().zombie;
    assert!(send(&mut game, deed(Action::Camp(Errand::Raise(spell, Name::new("Orc"))))).is_err());
    // A casting that fails costs nothing, and can be tried again.
    for _ in 0..30 {
        if zombie(&game).is_none() {
            send(&mut game, deed(Action::Camp(Errand::Raise(spell, goblin)))).unwrap();
        }
    }
    assert_eq!(career::character(game.battle().world(), Id(1)).unwrap().wounds, 1);
    assert!(send(&mut game, deed(Action::Camp(Errand::Raise(spell, goblin)))).is_err());
    let body = game.battle().world().figures().last().unwrap();
    send(&mut game, Command::Rule(Ruling::Health { figure: body, change: -2 })).unwrap();

    let mut game = camp(&[kept(game.battle().world())], "camp: ExtendedRecovery", 0);
    send(&mut game, deed(Action::Story(Story::Arrive))).unwrap();
    let next = Battle::new(fight(kept(game.battle().world()), ""), 0);
    let risen = combatant(next.world(), Id(3)).unwrap();
    assert!(risen.is_zombie() && risen.side() == HEROES);
    assert_eq!(
        (risen.hp(), risen.stats.dx, risen.stats.movement),
        (i32::from(alive.hp) - 2, alive.dx - 1, alive.movement - 2)
    );

    send(&mut game, deed(Action::Camp(Errand::LayToRest))).unwrap();
    assert_eq!((zombie(&game), game.battle().world().figures().count()), (None, 1));
}

#[test]
fn a_foes_grease_is_not_shown_until_it_has_caught_a_hero() {
    let mut battle = Battle::new(fight(hero(""), ""), 0);
    let (world, ada) = (battle.world_mut(), Id(1));
    let at = world.pose(ada).at + crate::grid::Cell::new(1, 0);
    let field = world.create(Field { hazard: Hazard::Grease { misfortune: 0 }, cells: vec![at], element: None });
    let spell = Name::new("Grease, Minor");
    world.put(
        field,
        Ongoing { spell, caster: Id(2), on: field, since: 1, lasts: None, power: 0, chosen: None, lent: 0 },
    );
    assert!(Pericle.things(world).is_empty() && fields::known_hazards(world, ada, &[at]).count() == 0);
    // One who crawls makes no check.
    world.put(ada, Prone);
    travel::enter(world, ada, crate::grid::Pose { at, ..world.pose(ada) }, false).unwrap();
    assert!(Pericle.things(world).len() == 1 && fields::known_hazards(world, ada, &[at]).count() == 1);
}
