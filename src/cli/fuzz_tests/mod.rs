//! Each reader is given damaged copies of good files, and whatever it accepts is then used. Nothing may panic.
//!
//! `EMBATTLE_FUZZ=600` gives each reader that many seconds, and `EMBATTLE_FUZZ=600+5000` starts at that seed.

mod mutate;

use std::{
    io::{Cursor, Write},
    panic::{AssertUnwindSafe, catch_unwind},
    path::{Path, PathBuf},
    sync::Arc,
    time::Instant,
};

use rand::{RngExt, SeedableRng, seq::IndexedRandom};
use rand_pcg::Pcg32;
use zip::{ZipArchive, ZipWriter, write::SimpleFileOptions};

use super::check::check;
use crate::{
    battle::{Audience, Command, Dice, Game, Library, Player, Scenario, Side},
    draft::Draft,
    exchange::{self, Exporting, Importing},
    files::{Source, shipped},
    rules::{self, RULESETS},
    saves::SaveFile,
    script::Script,
};

struct Bench(PathBuf);

impl Bench {
    fn new(name: &str) -> Self {
        let folder = std::env::temp_dir().join(format!("embattle-{}-fuzz-{name}", std::process::id()));
        std::fs::create_dir_all(&folder).unwrap();
        Self(folder)
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> PathBuf {
        std::fs::write(self.0.join(name), bytes).unwrap();
        self.0.join(name)
    }

    /// `attempt` says whether its file was accepted. Some must be, and some not, or the run has shown little.
    fn run(self, usual: u64, attempt: impl Fn(&Self, &mut Pcg32) -> bool) {
        let asked = std::env::var("EMBATTLE_FUZZ").unwrap_or_default();
        let mut numbers = asked.split('+').map(|number| number.parse::<u64>().unwrap_or(0));
        let (seconds, first, start) = (numbers.next().unwrap(), numbers.next().unwrap_or(0), Instant::now());
        let (mut tally, mut panicked) = ([0; 2], Vec::new());
        for seed in (first..).take_while(|&seed| seed < first + usual || start.elapsed().as_secs() < seconds) {
            self.write("seed", seed.to_string());
            match catch_unwind(AssertUnwindSafe(|| attempt(&self, &mut Pcg32::seed_from_u64(seed)))) {
                Ok(is_accepted) => tally[usize::from(is_accepted)] += 1,
                Err(_) => panicked.push(seed),
            }
        }
        println!("{}: {} refused and {} accepted", self.0.display(), tally[0], tally[1]);
        assert_eq!(panicked, [0; 0], "these seeds panicked");
        assert!(tally.iter().all(|&count| count > 0), "{tally:?}");
        std::fs::remove_dir_all(&self.0).unwrap();
    }
}

/// Looks at all that a screen would, and lets the computer play a little.
fn play(mut game: Game) {
    for side in (0..).map(Side).take(game.battle().scenario().sides.len()) {
        drop(game.send(Command::Seat { side, player: Player::Computer }));
    }
    for step in 0..40 {
        let (battle, question) = (game.known_to(Audience::Master), game.question().map(|question| question.advice));
        for figure in battle.view().figures.iter().filter(|_| step % 39 == 0) {
            drop(battle.rules().sheet(battle.world(), figure.id));
            drop(battle.rules().choices(battle.world(), figure.id));
            drop(battle.rules().threat(battle.world(), figure.id));
        }
        drop(question.map(|advice| game.answer(advice)).unwrap_or_else(|| game.send(Command::Advance)));
    }
    drop((game.undo(), game.redo()));
}

fn play_scenario(scenario: Scenario) {
    play(Game::new(Arc::new(scenario), 1));
}

fn shipped_texts(folder: &str) -> Vec<(&'static str, &'static str)> {
    shipped::under(folder)
        .filter(|path| path.ends_with(".ron"))
        .map(|path| (path, shipped::text(path).unwrap()))
        .collect()
}

#[test]
fn encounters_maps_campaigns_characters_and_settings() {
    let pages = [
        include_str!("../../../docs/epic.md"),
        include_str!("../../../docs/files.md"),
        include_str!("../../../docs/heroes.md"),
        include_str!("../../../docs/playing.md"),
        include_str!("../../../docs/runequest.md"),
        include_str!("../../../docs/terhia.md"),
    ];
    let examples = pages.map(|page| page.split("```ron\n").nth(1).unwrap().split("```").next().unwrap());
    let files = [shipped_texts("maps/"), shipped_texts("campaigns/")].concat();
    let bench = Bench::new("ron");
    for (path, text) in shipped_texts("campaigns/") {
        bench.write(path.rsplit('/').next().unwrap(), text);
    }
    bench.run(30, |bench, rng| {
        let good = if rng.random() { examples.choose(rng).unwrap() } else { files.choose(rng).unwrap().1 };
        let path = bench.write("damaged.ron", mutate::text(good, rng));
        let kind = check(&path).ok().map(|row| row["kind"].clone());
        if kind.as_ref().is_some_and(|kind| kind == "encounter") {
            play_scenario(rules::open(&path).unwrap());
        } else if kind.as_ref().is_some_and(|kind| kind == "character") {
            let source = Source::read(&path).unwrap();
            let rules = rules::of_character(&source).unwrap().name();
            let fight = rules::open_shipped(rules::shipped_ids().find(|id| id.starts_with(rules)).unwrap()).unwrap();
            let recast = fight.recast(&[(0, "damaged.ron", crate::files::Name::new("Guest"))]);
            drop(Scenario::read(recast, Library::beside(&path), RULESETS).map(play_scenario));
        }
        kind.is_some()
    });
}

#[test]
fn scripts() {
    let folders = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases").read_dir().unwrap().flatten();
    let mut cases: Vec<_> =
        folders.flat_map(|it| it.path().read_dir().unwrap().flatten()).map(|it| it.path()).collect();
    cases.sort();
    Bench::new("scripts").run(40, |bench, rng| {
        let good = std::fs::read_to_string(cases.choose(rng).unwrap()).unwrap();
        let source = Source::read(&bench.write("damaged.ron", mutate::text(&good, rng))).unwrap();
        Script::read(&source).map(|script| script.run()).is_ok()
    });
}

#[test]
fn content() {
    let files = shipped_texts("assets/rules/");
    Bench::new("content").run(16, |bench, rng| {
        let (path, good) = files.choose(rng).unwrap();
        let rules = path.split('/').nth(2).unwrap();
        let fights: Vec<_> = rules::shipped_ids().filter(|id| id.starts_with(rules)).collect();
        let Some(id) = fights.choose(rng) else { return false };
        let content = Source::read(&bench.write("damaged.ron", mutate::text(good, rng))).unwrap();
        let (fight, library) = (shipped::source(&format!("maps/{id}.ron")).unwrap(), Library::shipped());
        Scenario::read(fight, library.with_content(rules, content), RULESETS).map(play_scenario).is_ok()
    });
}

#[test]
fn dice() {
    Bench::new("dice").run(2000, |_, rng| {
        let text = mutate::text(["2d6+3", "d20 - 1", "1d8+1d4+2d6-2", "7"].choose(rng).unwrap(), rng);
        let Ok(dice) = text.parse::<Dice>() else { return false };
        assert!(dice.least() <= dice.most() && dice.to_string().parse() == Ok(dice), "{text}");
        true
    });
}

/// Exports of small fights on each grid, damaged and brought back.
fn round_trips(ending: &str, damage: fn(&[u8], &mut Pcg32) -> Vec<u8>) {
    let bench = Bench::new(ending);
    let export = |id: &str| {
        let path = bench.0.join(format!("{id}.{ending}"));
        let how = Exporting { cell_pixels: 10, ..Exporting::default() };
        exchange::export(&Draft::open(id.as_ref()).unwrap(), &path, &how).ok().map(|_| std::fs::read(path).unwrap())
    };
    let good: Vec<_> = ["pericle-crypt", "epic-ruins", "terhia-toll"].into_iter().filter_map(export).collect();
    bench.run(30, |bench, rng| {
        imports(&bench.write(&format!("damaged.{ending}"), damage(good.choose(rng).unwrap(), rng)))
    });
}

fn imports(path: &Path) -> bool {
    let Ok(imported) = exchange::import(path, &Importing::default()) else { return false };
    let text = imported.draft.to_text();
    let reread = Draft::read(&Source::new("imported", &text), Library::shipped(), None);
    assert!(reread.is_ok() || path.ends_with("damaged.zip"), "what was imported cannot be opened: {:?}", reread.err());
    drop(imported.draft.without_rules().scenario().map(play_scenario));
    true
}

fn as_text(bytes: &[u8], rng: &mut Pcg32) -> Vec<u8> {
    // A picture inside would draw nearly every change to itself.
    let text = str::from_utf8(bytes).unwrap();
    let picture = text.split('"').find(|string| string.len() > 2000 && !string.contains('\n')).unwrap_or("\0");
    mutate::text(&text.replace(picture, "§"), rng).replace('§', picture).into()
}

#[test]
fn universal_vtt() {
    round_trips("uvtt", as_text);
}

#[test]
fn tiled() {
    round_trips("tmx", as_text);
}

#[test]
fn tiled_json() {
    let bench = Bench::new("tmj");
    let how = Exporting { cell_pixels: 4, ..Exporting::default() };
    exchange::export(&Draft::open("epic-ruins".as_ref()).unwrap(), &bench.0.join("tiles.png"), &how).unwrap();
    bench.write("door.tj", r#"{"type": "template", "object": {"type": "Door", "width": 4, "height": 16}}"#);
    let good = [include_str!("finite.tmj"), include_str!("infinite.tmj")];
    bench.run(30, |bench, rng| imports(&bench.write("damaged.tmj", mutate::text(good.choose(rng).unwrap(), rng))));
}

#[test]
fn archives() {
    // Nearly any change to the bytes fails a checksum, so most changes are made inside.
    round_trips("zip", |good, rng| {
        if rng.random_ratio(1, 3) {
            return mutate::bytes(good, rng);
        }
        let text = std::io::read_to_string(ZipArchive::new(Cursor::new(good)).unwrap().by_index(0).unwrap()).unwrap();
        let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
        zip.start_file(mutate::text("My Fights/encounter", rng) + ".ron", SimpleFileOptions::default()).unwrap();
        zip.write_all(mutate::text(&text, rng).as_bytes()).unwrap();
        zip.finish().unwrap().into_inner()
    });
}

#[test]
fn saves() {
    let bench = Bench::new("saves");
    let save = |id: &str| {
        let mut game = Game::new(Arc::new(rules::open_shipped(id).unwrap()), 1);
        game.send(Command::Seat { side: Side::PARTY, player: Player::Computer }).unwrap();
        (0..25).for_each(|_| drop(game.send(Command::Advance)));
        let mut file = SaveFile::create(&bench.0, &game).unwrap();
        file.write(&game).unwrap();
        std::fs::read(file.path()).unwrap()
    };
    let good = ["pericle-crossroads", "epic-ruins", "terhia-shingle", "runequest-ford"].map(save);
    bench.run(16, |bench, rng| {
        let (good, is_raw) = (good.choose(rng).unwrap(), rng.random_ratio(1, 3));
        let path = bench.write("damaged.embattle", if is_raw { mutate::bytes(good, rng) } else { good.clone() });
        if !is_raw {
            damage_a_value(&path, rng);
        }
        SaveFile::open(&path).map(|(_, game, _)| play(game)).is_ok()
    });
}

/// Leaves the database sound, and something in it wrong.
fn damage_a_value(path: &Path, rng: &mut Pcg32) {
    let values = [("states", "ron"), ("steps", "events"), ("steps", "command"), ("steps", "answers")];
    let (table, column) = *values.choose(rng).unwrap();
    let database = rusqlite::Connection::open(path).unwrap();
    let mut query = database.prepare(&format!("SELECT {column} FROM {table} WHERE {column} NOTNULL")).unwrap();
    let texts: Vec<String> = query.query_map([], |row| row.get(0)).unwrap().flatten().collect();
    let old = texts.choose(rng).unwrap();
    let change = format!("UPDATE {table} SET {column} = ? WHERE {column} = ?");
    database.execute(&change, [&mutate::text(old, rng), old]).unwrap();
}
