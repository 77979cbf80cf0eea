use std::path::PathBuf;

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

use super::*;
use crate::{
    battle::{
        Command, Event, Player, Side,
        trials::{Input, seeds},
    },
    rules,
};

pub struct Folder(pub PathBuf);

impl Folder {
    pub fn new(name: &str) -> Self {
        Self(std::env::temp_dir().join(format!("embattle-{}-{name}", std::process::id())))
    }
}

impl Drop for Folder {
    fn drop(&mut self) {
        let _ = std::fs::remove_dir_all(&self.0);
    }
}

/// A fight in which a person plays both sides.
fn begin(id: &str, seed: u64) -> Game {
    let mut game = Game::new(Arc::new(rules::open_shipped(id).unwrap()), seed);
    game.send(Command::Seat { side: Side(1), player: Player::Person }).unwrap();
    game
}

#[test]
fn undo_restores_the_exact_state_and_the_same_dice_and_redo_puts_it_back() {
    for id in rules::shipped_ids() {
        let (mut game, mut rng) = (begin(id, 5), Pcg32::seed_from_u64(5));
        while game.battle().outcome().is_none() && game.battle().round() <= 5 {
            let (input, before, view) = (Input::random(&game, &mut rng), game.present_state(), game.battle().view());
            let Ok(events) = input.give(&mut game) else { continue };
            if matches!(input, Input::Answer(_) | Input::Send(Command::Advance)) {
                continue;
            }
            let (after, has_finished) = (game.present_state(), game.question().is_none());
            assert_eq!(game.undo_is_rewind(), events.iter().any(|event| matches!(event, Event::Rolled { .. })));
            game.undo().unwrap();
            assert_eq!((game.present_state(), game.battle().view()), (before, view), "{id}: {input:?}");
            if has_finished && rng.random_ratio(1, 2) {
                game.redo().unwrap();
            } else {
                assert_eq!(input.give(&mut game), Ok(events), "{id}: {input:?}");
            }
            assert_eq!(game.present_state(), after, "{id}: {input:?}");
        }
    }
}

#[test]
fn saving_and_reloading_after_every_step_changes_nothing() {
    let questions = reload_at_every_step(["pericle-first-fight"; 2].map(|id| begin(id, 3)), 4);
    assert!(questions > 5, "only {questions} saves fell in the middle of a command");
    let asking = ["epic-ruins"; 2].map(|id| begin(id, 3)).map(|mut game| {
        let offer = crate::files::Name::new("Resist Pain");
        game.send(Command::Order { side: Side(0), offer, order: crate::battle::StandingOrder::Ask }).unwrap();
        game
    });
    assert!(reload_at_every_step(asking, 10) > 0, "no save fell in the middle of a command");
}

/// Gives how many of the saves were made at a question.
fn reload_at_every_step([mut steady, mut reloaded]: [Game; 2], rounds: u32) -> usize {
    let (folder, mut rng) = (Folder::new("reload"), Pcg32::seed_from_u64(3));
    let mut file = SaveFile::create(&folder.0, &reloaded).unwrap();
    let mut questions = 0;
    while steady.battle().outcome().is_none() && steady.battle().round() <= rounds {
        if steady.history().done > 8 && rng.random_ratio(1, 40) {
            assert_eq!(steady.undo(), reloaded.undo());
        } else {
            let input = Input::random(&steady, &mut rng);
            assert_eq!(input.give(&mut steady), input.give(&mut reloaded));
        }
        file.write(&reloaded).unwrap();
        let path = file.path.clone();
        drop(file);
        let fitted;
        (file, reloaded, fitted) = SaveFile::open(&path).unwrap();
        assert!(fitted);
        assert_eq!((steady.present_state(), steady.question()), (reloaded.present_state(), reloaded.question()));
        assert_eq!(
            (&steady.history().steps, &steady.history().rewinds),
            (&reloaded.history().steps, &reloaded.history().rewinds)
        );
        questions += usize::from(steady.question().is_some());
    }
    questions
}

#[test]
fn a_long_fight_with_summons_and_dropped_items_reloads_whole() {
    let folder = Folder::new("long");
    for id in rules::shipped_ids() {
        let (mut game, mut rng) = (begin(id, 8), Pcg32::seed_from_u64(8));
        while game.battle().outcome().is_none() && game.battle().round() <= 6 {
            drop(Input::random(&game, &mut rng).give(&mut game));
        }
        let (_, reloaded, _) = SaveFile::open(&saved(&folder, &game)).unwrap();
        assert_eq!(
            (&game.history().steps, game.battle().view()),
            (&reloaded.history().steps, reloaded.battle().view()),
            "{id}"
        );
    }
}

fn saved(folder: &Folder, game: &Game) -> PathBuf {
    let mut file = SaveFile::create(&folder.0, game).unwrap();
    file.write(game).unwrap();
    file.path
}

fn at_a_question() -> Game {
    let mut game = begin("pericle-crossroads", 1);
    game.send(Command::Advance).unwrap();
    assert!(game.question().is_some());
    game
}

fn cause(path: &Path) -> String {
    SaveFile::open(path).map(drop).unwrap_err().cause
}

#[test]
fn answers_that_no_longer_fit_resume_from_before_their_command() {
    let folder = Folder::new("misfit");
    let path = saved(&folder, &at_a_question());
    Connection::open(&path)
        .unwrap()
        .execute("UPDATE head SET pending = replace(pending, 'Action Die', 'Other Die')", [])
        .unwrap();
    let (_, game, fitted) = SaveFile::open(&path).unwrap();
    assert!(!fitted && game.can_advance());
    assert_eq!(game.present_state(), begin("pericle-crossroads", 1).present_state());
}

#[test]
fn a_newer_a_cut_an_altered_and_a_busy_save_are_refused_and_left_alone() {
    let folder = Folder::new("refused");
    let path = saved(&folder, &at_a_question());
    let open = SaveFile::open(&path).unwrap();
    assert!(cause(&path).contains("another copy"));
    drop(open);
    let whole = std::fs::read(&path).unwrap();
    for length in [0, 10, 100, 5000, whole.len() / 2] {
        std::fs::write(&path, &whole[..length]).unwrap();
        assert!(["damaged", "not a saved game"].iter().any(|words| cause(&path).contains(words)), "{}", cause(&path));
        assert_eq!(std::fs::read(&path).unwrap(), whole[..length]);
    }
    std::fs::write(&path, &whole).unwrap();
    Connection::open(&path).unwrap().execute("UPDATE states SET ron = replace(ron, '1', '30000')", []).unwrap();
    assert!(cause(&path).contains("step 0 has been altered"), "{}", cause(&path));
    std::fs::write(&path, &whole).unwrap();
    Connection::open(&path).unwrap().pragma_update(None, "user_version", VERSION + 1).unwrap();
    assert!(cause(&path).contains("install a newer Embattle"));
}

#[test]
fn a_full_disk_or_an_unwritable_folder_is_told_and_the_save_keeps_its_last_step() {
    let (folder, mut game, mut rng) = (Folder::new("full"), begin("pericle-crossroads", 1), Pcg32::seed_from_u64(1));
    let mut file = SaveFile::create(&folder.0, &game).unwrap();
    let pages: i64 = file.connection.pragma_query_value(None, "page_count", |row| row.get(0)).unwrap();
    file.connection.pragma_update(None, "max_page_count", pages + 3).unwrap();
    let mut kept = game.present_state();
    let problem = loop {
        drop(Input::random(&game, &mut rng).give(&mut game));
        match file.write(&game) {
            Ok(()) => kept = game.present_state(),
            Err(problem) => break problem,
        }
    };
    assert!(problem.cause.contains("disk is full"), "{problem}");
    let path = file.path.clone();
    drop(file);
    let (_, reloaded, _) = SaveFile::open(&path).unwrap();
    assert!(reloaded.history().done > 0 && reloaded.present_state() == kept);
    assert!(SaveFile::create(&path.join("under a file"), &game).err().unwrap().cause.contains("cannot be saved here"));
}

/// Gives the game after each input that it takes, of a seeded fight of any ruleset.
fn play_on(seed: u64, mut go_on: impl FnMut(&Game) -> bool) {
    let ids: Vec<_> = rules::shipped_ids().collect();
    let (mut game, mut rng) = (begin(ids[seed as usize * 5 % ids.len()], seed), Pcg32::seed_from_u64(seed));
    while go_on(&game) {
        if game.history().done > 3 && (game.battle().outcome().is_some() || rng.random_ratio(1, 20)) {
            game.undo().unwrap();
        } else {
            while Input::random(&game, &mut rng).give(&mut game).is_err() {}
        }
    }
}

/// The test runs itself as the victim, which says so each time that it has saved.
#[test]
fn a_kill_at_any_moment_loses_no_finished_step() {
    use std::{
        io::{BufRead, BufReader},
        process::Stdio,
    };
    if let (Ok(folder), Ok(seed)) = (std::env::var("EMBATTLE_VICTIM"), std::env::var("EMBATTLE_SEED")) {
        let mut file = None;
        return play_on(seed.parse().unwrap(), |game| {
            file.get_or_insert_with(|| SaveFile::create(folder.as_ref(), game).unwrap()).write(game).unwrap();
            println!("\nsaved");
            true
        });
    }
    for seed in seeds(6) {
        let (folder, mut rng) = (Folder::new(&format!("kill-{seed}")), Pcg32::seed_from_u64(seed));
        let mut victim = std::process::Command::new(std::env::current_exe().unwrap());
        victim.args(["a_kill_at_any_moment", "--nocapture"]).env("EMBATTLE_VICTIM", &folder.0);
        let mut victim = victim.env("EMBATTLE_SEED", seed.to_string()).stdout(Stdio::piped()).spawn().unwrap();
        let mut saves =
            BufReader::new(victim.stdout.take().unwrap()).lines().filter(|line| line.as_ref().unwrap() == "saved");
        let wanted = rng.random_range(1..60);
        assert_eq!(saves.by_ref().take(wanted).count(), wanted, "{seed}: it ended by itself");
        std::thread::sleep(std::time::Duration::from_micros(rng.random_range(0..20_000)));
        victim.kill().and_then(|()| victim.wait()).unwrap();
        let told = wanted + saves.count();
        let (_, reloaded, fitted) = SaveFile::open(&newest_first(&folder.0)[0]).unwrap();
        // It may have saved once more than it had time to say.
        let (mut nth, mut is_whole) = (0, false);
        play_on(seed, |game| {
            nth += 1;
            let is_same =
                || game.present_state() == reloaded.present_state() && game.history().steps == reloaded.history().steps;
            is_whole = nth >= told && is_same();
            !is_whole && nth <= told
        });
        assert!(fitted && is_whole, "{seed}: killed after {told} saves");
    }
}

#[test]
fn a_copy_is_rejoined_unless_it_holds_what_the_game_lacks() {
    let (folder, mut game) = (Folder::new("rejoin"), begin("pericle-first-fight", 3));
    let mut copy = SaveFile::create(&folder.0, &game).unwrap();
    copy.write(&game).unwrap();
    let path = copy.path.clone();
    drop(copy);
    assert!(SaveFile::rejoin(&folder.0, &begin("pericle-first-fight", 4)).is_none());
    game.send(Command::Advance).unwrap();
    SaveFile::rejoin(&folder.0, &game).unwrap().write(&game).unwrap();
    assert_eq!(SaveFile::open(&path).unwrap().1.history().steps, game.history().steps);
    assert!(SaveFile::rejoin(&folder.0, &begin("pericle-first-fight", 3)).is_none());
}
