//! What a release has promised: that its files open whole, and that nothing which they or a program can name goes away.
//!
//! The files under `tests/formats/v1` are never edited. A change of format is a new version, with a folder of its own.

use std::{
    collections::BTreeSet,
    path::{Path, PathBuf},
    sync::Arc,
};

use clap::CommandFactory;

use super::{Cli, check::check};
use crate::{
    battle::{Audience, Battle, Command, Entrance, Game, Goal, Id, Player, Side},
    campaign::{Campaign, Journey, Party},
    client::{Settings, Tabletop},
    draft::Draft,
    exchange::{self, Importing},
    files::{Name, Place, Source, own, schema, shipped},
    map::WallKind,
    rules::{self, RULESETS},
    saves::{self, SaveFile},
    script::Script,
    timing::drift,
};

const FOUR: [&str; 4] = ["pericle", "epic", "terhia", "runequest"];

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/formats/v1").join(name)
}

fn text(name: &str) -> Source {
    Source::read(&fixture(name)).unwrap()
}

/// Opening a saved game locks it, so the tests work on copies.
struct Copy(PathBuf);

impl Copy {
    fn of(name: &str, user: &str) -> Self {
        let folder = std::env::temp_dir().join(format!("embattle-{}-{user}-{name}", std::process::id()));
        std::fs::create_dir_all(&folder).unwrap();
        std::fs::copy(fixture(name), folder.join(name)).unwrap();
        Self(folder.join(name))
    }
}

impl Drop for Copy {
    fn drop(&mut self) {
        let _ = std::fs::remove_dir_all(self.0.parent().unwrap());
    }
}

#[test]
fn a_map_opens_whole_as_itself_and_from_each_export() {
    let map = Draft::open(&fixture("yard.map.ron")).unwrap().map;
    let tile = |column, row| *map.tile(map.grid.cell(column, row)).unwrap();
    assert_eq!((map.grid.word(), map.columns, map.rows, tile(6, 4).height), ("square", 8, 6, 1));
    assert_eq!(
        [tile(0, 0), tile(1, 4), tile(3, 0)].map(|it| it.name().as_str()),
        ["Open Ground", "Barrels", "Masonry"]
    );
    let walls: Vec<_> = map.wall_list().iter().map(|wall| (wall.kind, wall.is_open)).collect();
    let kinds = [WallKind::Wall, WallKind::Door, WallKind::LockedDoor, WallKind::Doorway];
    assert_eq!(walls, kinds.map(|kind| (kind, kind == WallKind::Door)));
    let lights: Vec<_> = map.lights.iter().map(|it| (it.range, it.colour, it.is_painted)).collect();
    assert_eq!(lights, [(4.0, [0x80, 0xcc, 0xff], false), (2.5, [0xff, 0xcc, 0x80], true)]);
    assert_eq!(
        map.labels.iter().map(|it| (&*it.text, it.is_secret)).collect::<Vec<_>>(),
        [("Gate", false), ("Pièges", true)]
    );
    let picture = std::fs::read(fixture("yard.png")).unwrap();
    for export in ["yard.uvtt", "tiled/yard.tmx", "terhia.zip"] {
        let mut imported = exchange::import(&fixture(export), &Importing::default()).unwrap().draft.map;
        let its = imported.picture.as_mut().unwrap();
        assert!(**its.bytes.as_ref().unwrap() == *picture, "{export}");
        its.file = "yard.png".into();
        assert_eq!(imported.to_text(), map.to_text(), "{export}");
    }
}

#[test]
fn an_encounter_of_each_ruleset_opens_whole_with_its_character_and_content() {
    let heroes = ["Wren", "Tamsin", "Odo", "Tamsin", "Odo"];
    let scenarios = FOUR.map(|rules| rules::open(&fixture(&format!("{rules}.ron"))).unwrap());
    let archived = exchange::open_archive(&fixture("terhia.zip")).unwrap();
    for (scenario, hero) in scenarios.into_iter().chain([archived]).map(Arc::new).zip(heroes) {
        let (sides, figures) = (&scenario.sides, Battle::with_everyone(Arc::clone(&scenario)).view().figures);
        assert_eq!((&*scenario.story, scenario.difficulty), ("Two come to the gate.", 2));
        assert_eq!((&*scenario.hints[0].text, &*sides[0].orders), ("Mind the barrels.", "Get in."));
        assert_eq!([sides[0].player, sides[1].player], [Player::Person, Player::Computer]);
        let entrances: Vec<_> = scenario.figures.iter().map(|figure| figure.entrance).collect();
        assert_eq!(entrances[2..], [Entrance::AtOnce, Entrance::Ambush, Entrance::Round(3)]);
        assert_eq!((figures[0].name.as_str(), figures[0].portrait.look.body.as_str()), (hero, "yard.png"));
        let chief = &figures[2];
        assert_eq!((chief.name.as_str(), chief.portrait.full_health), ("Chief", 19), "{}", scenario.rules.name());
        assert_eq!(scenario.map.grid.column_and_row(chief.pose.at), (5, 2));
        assert!(scenario.rules.name() != "pericle" || sides[0].goal == Goal::Defeat(Id(3)));
    }
    let free = Battle::new(rules::open(&fixture("free.ron")).unwrap().into(), 0).view().figures.remove(0).portrait;
    assert_eq!((free.full_health, free.look.body.as_str()), (19, "mudjaw"));
}

#[test]
fn a_character_keeps_every_field() {
    for rules in FOUR {
        let (scenario, source) =
            (rules::open(&fixture(&format!("{rules}.ron"))), text(&format!("{rules}-character.ron")));
        let battle = Battle::new(scenario.unwrap().into(), 0);
        let kept = Source::new("", &battle.rules().keepsake(battle.world(), Id(1)).unwrap().text);
        let words = |place: Place| -> BTreeSet<String> {
            place.text().split(|it: char| !it.is_alphanumeric()).filter(|it| !it.is_empty()).map(Into::into).collect()
        };
        for (field, value) in source.root().fields() {
            // One that is at its usual value is not written.
            let is_usual = || ["level", "school"].contains(&field);
            assert!(
                kept.root().get(field).map_or_else(is_usual, |it| words(value).is_subset(&words(it))),
                "{rules}: {field} in {}",
                kept.text
            );
        }
    }
}

#[test]
fn campaigns_and_a_party_open_whole() {
    let (campaign, party) = Party::open(&fixture("party.ron")).unwrap();
    let ways: Vec<_> = campaign.scenes.iter().map(|scene| (scene.name.as_str(), scene.ways.len())).collect();
    assert_eq!(ways, [("cart", 3), ("mill", 2), ("home", 0), ("friends", 0)]);
    assert_eq!((party.scene.as_str(), party.seed, party.has_glimpse), ("cart", 77, true));
    assert_eq!((&*party.marks, &*party.journal[0]), (&[Name::new("paid")][..], "Wren finds a Healing Salve."));
    assert!(party.switches["saga"] && party.fight.as_ref().unwrap().save.as_deref() == Some("first-fight-1.embattle"));
    let journey = Journey::resume(campaign.into(), party).unwrap();
    assert_eq!(journey.fight().unwrap().unwrap().0.name.as_str(), "First Fight");
    let wren = journey.game().battle().view().figures.remove(0);
    assert_eq!((wren.name.as_str(), wren.portrait.full_health - wren.portrait.health), ("Wren", 2));
    let terhia = Campaign::open(&fixture("terhia-campaign.ron")).unwrap();
    let ways = &terhia.scenes.get(terhia.first).unwrap().ways;
    assert!(terhia.ready_made.len() == 2 && ways[0].test.is_some() && ways[1].fight.is_some());
}

#[test]
fn settings_a_script_and_a_content_file_open_whole() {
    let settings = text("settings.ron");
    let named = ron::ser::PrettyConfig::new().struct_names(false);
    let written = ron::ser::to_string_pretty(&Settings::read(&settings).unwrap(), named).unwrap();
    assert_eq!(format!("Settings{written}\n"), *settings.text);
    assert!(Script::read(&text("script.ron")).unwrap().run().is_ok());
    let roster = RULESETS[0].roster(Some(text("content/pericle/foes.ron").root()), crate::grid::Grid::Hex).unwrap();
    assert_eq!(roster.last().map(|it| (it.name.as_str(), it.hit_points())), Some(("Bog Lurker", Some(14))));
}

/// Each was stopped at a question, in fog, after rulings and an undo.
fn open_save(rules: &str, user: &str) -> (Game, Option<Tabletop>, Copy) {
    let copy = Copy::of(&format!("{rules}.embattle"), user);
    let (file, game, fitted) = SaveFile::open(&copy.0).unwrap();
    assert!(fitted && game.question().is_some(), "{rules}");
    (game, file.tabletop().unwrap(), copy)
}

/// Goes to each step, whose state must be what the file says, and gives how many of its deeds still can be done.
fn revisit(game: &mut Game) -> usize {
    let steps = game.history().steps.clone();
    let visit = |(nth, step): (usize, &Arc<crate::battle::Step>)| {
        game.rewind(nth).unwrap();
        let is_deed = matches!(step.command, Command::Do { .. });
        let is_legal = is_deed && game.forecast(&step.command, Audience::Master).refusal.is_none();
        game.rewind(nth + 1).unwrap();
        assert_eq!(game.present_state(), step.state);
        usize::from(is_legal)
    };
    steps.iter().enumerate().map(visit).sum()
}

#[test]
fn a_saved_game_of_each_ruleset_opens_whole_and_plays_on() {
    for rules in FOUR {
        let (mut game, tabletop, copy) = open_save(rules, "whole");
        let database = rusqlite::Connection::open(&copy.0).unwrap();
        let number = |query: &str| database.query_row(query, [], |row| row.get::<_, u32>(0)).unwrap();
        let history = game.history().clone();
        assert_eq!(history.steps.len() as u32, number("SELECT count(*) FROM steps"));
        assert_eq!(
            (history.done as u32, game.battle().round()),
            (number("SELECT done FROM head"), number("SELECT round FROM head"))
        );
        assert!(game.battle().view().chart.is_some() && !history.rewinds.is_empty());
        assert!(own::standee(Name::new("yard.png")).unwrap().unwrap().1 == std::fs::read(fixture("yard.png")).unwrap());
        let stored: Option<String> = database.query_row("SELECT tabletop FROM head", [], |row| row.get(0)).unwrap();
        assert_eq!(tabletop.map(|it| ron::to_string(&it).unwrap()), stored);
        assert!(revisit(&mut game) > 0, "{rules}");
        for side in [Side(0), Side(1)] {
            game.send(Command::Seat { side, player: Player::Computer }).unwrap();
        }
        let round = game.battle().round();
        while game.battle().outcome().is_none() && game.battle().round() < round + 3 {
            drift(&mut game).unwrap();
        }
    }
}

#[test]
fn a_newer_file_of_any_kind_is_refused_by_its_version_and_left_alone() {
    let kinds =
        ["yard.map.ron", "epic.ron", "campaign.ron", "party.ron", "settings.ron", "script.ron"].map(String::from);
    for name in kinds.into_iter().chain(FOUR.map(|rules| format!("{rules}-character.ron"))) {
        let copy = Copy::of(&name, "newer");
        let newer = text(&name).text.replacen("version: 1,", "novelty: Wondrous(3), version: 2,", 1);
        std::fs::write(&copy.0, &newer).unwrap();
        assert!(check(&copy.0).unwrap_err().cause.contains("format version 2"), "{name}");
        assert_eq!(std::fs::read_to_string(&copy.0).unwrap(), newer);
    }
    let copy = Copy::of("epic.embattle", "newer");
    rusqlite::Connection::open(&copy.0).unwrap().pragma_update(None, "user_version", 2).unwrap();
    let newer = std::fs::read(&copy.0).unwrap();
    assert!(check(&copy.0).unwrap_err().cause.contains("format version 2") && std::fs::read(&copy.0).unwrap() == newer);
}

/// `EMBATTLE_SNAPSHOT=1` writes one that does not exist yet.
fn snapshot(name: &str, now: &[String]) -> Vec<String> {
    if std::env::var_os("EMBATTLE_SNAPSHOT").is_some() && !fixture(name).exists() {
        std::fs::write(fixture(name), now.join("\n") + "\n").unwrap();
    }
    text(name).text.lines().map(Into::into).collect()
}

fn lacking<'a>(these: &'a [String], those: &[String]) -> Vec<&'a String> {
    these.iter().filter(|line| !those.contains(line)).collect()
}

#[test]
fn no_format_changes_without_a_new_version() {
    let mut phases = Vec::new();
    let mut now = schema::of(|| {
        for rules in FOUR {
            let (mut game, ..) = open_save(rules, "schema");
            revisit(&mut game);
            // A saved game knows its phase by number.
            phases.push(format!("{rules} phases = {}", game.battle().view().phases.join(" | ")));
        }
        for name in ["free.ron", "party.ron", "terhia-campaign.ron", "settings.ron", "script.ron"] {
            check(&fixture(name)).unwrap();
        }
        Battle::new(rules::open(&fixture("free.ron")).unwrap().into(), 0);
    });
    now.extend(phases);
    now.extend(saves::SCHEMA.split_terminator(';').map(|it| it.split_whitespace().collect::<Vec<_>>().join(" ")));
    now.retain(|line| !line.is_empty());
    let released = snapshot("schema.txt", &now);
    assert!(released == now, "released: {:#?}\nnow: {:#?}", lacking(&released, &now), lacking(&now, &released));
}

/// Whatever has a name in the lists of a file that ships.
fn names_in(path: &'static str) -> Vec<String> {
    let source = shipped::source(path).unwrap();
    let named = |place: Place| place.get("name")?.parse::<Name>().ok();
    let folder = path.rsplit('/').nth(1).unwrap();
    let lists = source.root().fields().flat_map(|(list, place)| place.items().chain([place]).map(move |it| (list, it)));
    lists.filter_map(|(list, place)| Some(format!("{folder} {list} {}", named(place)?.key()))).collect()
}

#[test]
fn no_command_flag_or_shipped_name_goes_away() {
    let mut now = Vec::new();
    for command in Cli::command().get_subcommands() {
        for argument in command.get_arguments() {
            let (long, short) =
                (argument.get_long().map(|it| format!("--{it}")), argument.get_short().map(|it| format!("-{it}")));
            let forms: Vec<_> = long.into_iter().chain(short).collect();
            let values = argument.get_possible_values().into_iter().filter(|_| argument.get_action().takes_values());
            let values = values.map(|value| format!("{} {}", forms.first().map_or("", |it| it), value.get_name()));
            now.extend(values.chain(forms.clone()).map(|it| format!("embattle {} {}", command.get_name(), it.trim())));
        }
        now.push(format!("embattle {}", command.get_name()));
    }
    let folders =
        ["bodies", "armor", "held", "mounts", "icons", "props", "scenes"].map(|it| format!("assets/art/{it}/"));
    now.extend(
        folders.iter().flat_map(|folder| shipped::under(folder)).chain(shipped::under("maps/")).map(String::from),
    );
    let campaigns = shipped::under("campaigns/").filter(|path| path.ends_with("/campaign.ron"));
    now.extend(
        shipped::under("assets/rules/").chain(shipped::under("assets/map/")).chain(campaigns).flat_map(names_in),
    );
    now.sort();
    now.dedup();
    assert_eq!(lacking(&snapshot("names.txt", &now), &now), [""; 0]);
}
