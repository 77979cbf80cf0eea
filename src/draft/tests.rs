use super::*;
use crate::{
    battle::{Command, Game, Table},
    grid::Point,
    map::{Label, Light},
    rules, sim,
};

fn reread(draft: &Draft) -> Draft {
    Draft::read(&Source::new("", &draft.to_text()), Library::shipped(), None).unwrap()
}

#[test]
fn every_shipped_encounter_is_written_and_read_back_as_the_same_fight() {
    for id in rules::shipped_ids() {
        let draft = Draft::open(id.as_ref()).unwrap();
        assert!(reread(&draft) == draft, "{id}");
        let report = |scenario: Scenario| sim::Arena::new(&scenario.into()).fight(3, sim::Report::default());
        assert_eq!(report(draft.scenario().unwrap()), report(rules::open_shipped(id).unwrap()), "{id}");
    }
}

#[test]
fn words_stay_words_and_a_player_copy_holds_no_secrets() {
    let mut draft = Draft::open("pericle-crypt".as_ref()).unwrap();
    let at = Point { x: 601, y: -7 };
    draft.setup.story = "A \"story\"), with\ntwo lines \\".into();
    draft.map.labels = [("Gate \"), (", false), ("Trapdoor", true)]
        .map(|(text, is_secret)| Label { at, text: text.into(), is_secret })
        .into();
    draft.map.lights.push(Light { at, range: 2.5, colour: [1, 2, 255], is_painted: true });
    let last = draft.setup.figures.last_mut().unwrap();
    (last.name, last.entrance) = (Some(Name::new("Lurker")), Entrance::Ambush);
    assert!(reread(&draft) == draft);
    let copy = draft.player_copy().to_text();
    assert!(
        copy.contains("Gate") && !["Trapdoor", "Lurker", "LockedDoor"].iter().any(|secret| copy.contains(secret)),
        "{copy}"
    );
}

#[test]
fn a_player_copy_drops_the_goal_and_content_of_a_hidden_figure_and_still_plays() {
    let mut draft = Draft::open("pericle-crypt".as_ref()).unwrap();
    draft.setup.story.clear();
    assert!(draft.player_copy().to_text().contains("Ritualist"));
    let hexer = draft.setup.figures.iter_mut().find(|figure| figure.is == Name::new("Hexer")).unwrap();
    hexer.entrance = Entrance::Ambush;
    let copy = draft.player_copy();
    assert!(!["Morvane", "Hexer", "Ritualist"].iter().any(|secret| copy.to_text().contains(secret)));
    copy.scenario().unwrap();
}

/// Plays on, with everyone passing, to the start of a round.
fn names_in_round(game: &mut Game, round: u32) -> Vec<&'static str> {
    while game.battle().round() < round {
        match game.question() {
            Some(_) => game.answer(0),
            None => game.send(if game.can_advance() { Command::Advance } else { Command::Pass }),
        }
        .unwrap();
    }
    game.battle().view().figures.iter().map(|figure| figure.name.as_str()).collect()
}

#[test]
fn reinforcements_come_in_their_round_and_an_ambush_when_a_foe_is_near_and_in_sight() {
    for (rules, hero, foe) in [("pericle", "Aldric", "Goblin"), ("epic", "Isolde", "Kobold")] {
        let text = format!(
            r#"Encounter(version: 1, name: "Late", rules: "{rules}", sides: [(name: "A", player: Person), (name: "B", player: Person)],
                map: (version: 1, grid: Hex, legend: {{'.': (terrain: "Grass"), '#': (terrain: "Masonry")}}, rows: ["..#............", "..#............", "..#............"]),
                figures: [(is: "{hero}", side: "A", at: (4, 1)), (is: "{foe}", name: "Guard", side: "B", at: (14, 1)),
                    (is: "{foe}", name: "Near", side: "B", at: (8, 1), hidden: true), (is: "{foe}", name: "Far", side: "B", at: (9, 1), hidden: true),
                    (is: "{foe}", name: "Walled", side: "B", at: (1, 1), hidden: true), (is: "{foe}", name: "Late", side: "B", at: (13, 1), arrives: 3)])"#
        );
        let mut draft = Draft::read(&Source::new("", &text), Library::shipped(), None).unwrap();
        let mut game = Game::new(draft.scenario().unwrap().into(), 1);
        assert_eq!(names_in_round(&mut game, 1), [hero, "Guard"]);
        assert_eq!(names_in_round(&mut game, 2), [hero, "Guard", "Near"]);
        assert_eq!(names_in_round(&mut game, 3), [hero, "Guard", "Near", "Late"]);
        assert!(game.battle().unregistered_state().is_empty());
        while game.battle().round() > 1 {
            game.undo().unwrap();
        }
        assert_eq!(game.battle().world().figures().count(), 2);

        // With nobody on the board, the side has not lost: it sends in the rest.
        draft.setup.figures.remove(1);
        assert_eq!(names_in_round(&mut Game::new(draft.scenario().unwrap().into(), 1), 2).len(), 5);
    }
}

#[test]
fn every_word_that_the_editor_offers_for_an_option_can_be_played() {
    let mut tried = 0;
    for rules in RULESETS {
        for switch in rules.switches() {
            let crate::battle::Switch::Word { field, words, .. } = switch else { continue };
            let mut draft =
                Draft::open(rules::shipped_ids().find(|id| id.starts_with(rules.name())).unwrap().as_ref()).unwrap();
            for (word, _) in *words {
                draft.setup.options.set(field, Some((*word).into()));
                assert_eq!(reread(&draft).setup.options.word(field), Some(*word));
                draft.scenario().unwrap();
                tried += 1;
            }
        }
    }
    assert_eq!(tried, 9, "five moons and four kinds of bad air");
}
