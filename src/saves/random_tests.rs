//! Random fights of every ruleset, with random undo, rulings and reloads.
//!
//! `EMBATTLE_FIGHTS=25000` plays that many of each ruleset, and `EMBATTLE_SEED` is where they start.

use std::panic::{AssertUnwindSafe, catch_unwind};

use rand::{RngExt, SeedableRng, seq::IndexedRandom};
use rand_pcg::Pcg32;

use super::{tests::Folder, *};
use crate::{
    battle::{
        Audience, Battle, Command, Customs, Event, Player, Ruling, Scenario, Side, Stance,
        trials::{Input, Trial, random_ruling, seeds},
    },
    grid::Size,
    map::Footing,
    rules::{self, TRIALS},
};

const ROUNDS: u32 = 12;
/// Some rulesets go on after the fight.
const INPUTS_AFTERWARD: u32 = 20;

#[derive(Debug, Default)]
struct Count {
    inputs: u64,
    undos: u64,
    rulings: u64,
    reloads: u64,
    endings: u64,
}

struct Fight<'a> {
    game: Game,
    seed: u64,
    rng: Pcg32,
    trial: &'a Trial,
    count: &'a mut Count,
    /// The game master has put someone where, or made someone what, the rules would not.
    is_overruled: bool,
}

impl Fight<'_> {
    fn play(&mut self, folder: &Path) {
        let sides: Vec<_> = (0..).map(Side).take(self.game.battle().scenario().sides.len()).collect();
        for &side in &sides {
            let player = *[Player::Person, Player::Computer].choose(&mut self.rng).unwrap();
            self.game.send(Command::Seat { side, player }).unwrap();
        }
        let real_dice = sides.into_iter().filter(|_| self.rng.random_ratio(1, 10)).collect();
        let has_proposals = self.rng.random_ratio(1, 10);
        self.game.set_customs(Customs { real_dice, has_proposals, ..Customs::default() }).unwrap();
        let (rulings, reload_at) = (*[0, 1, 1, 6].choose(&mut self.rng).unwrap(), self.rng.random_range(0..100));
        let (mut round, mut in_round, mut afterward) = (1, 0, 0);
        for nth in 0.. {
            let (battle, is_asking) = (self.game.battle(), self.game.question().is_some());
            afterward += u32::from(battle.outcome().is_some());
            let is_over = battle.outcome().is_some() && battle.turn().is_none() && !is_asking;
            let is_last = is_over || afterward > INPUTS_AFTERWARD || round > ROUNDS;
            if nth == reload_at || (is_last && nth < reload_at) {
                self.reload(folder);
            }
            match self.rng.random_range(0..100) {
                _ if is_last => break,
                0 if nth < 300 && self.rng.random() => self.rewind(),
                1 if rulings > 0 => self.amend(),
                roll @ 2.. if roll < 2 + 2 * rulings => self.rule(),
                roll => self.act(roll >= 96),
            }
            self.assert_sound();
            let now = self.game.battle().round();
            (round, in_round) = (now, if now == round { in_round + 1 } else { 0 });
            assert!(in_round < 3000, "round {round} has stalled");
        }
        self.count.endings += u64::from(self.game.battle().outcome().is_some());
        assert!(self.game.battle().unregistered_state().is_empty());
        assert!(self.game.known_to(Audience::Players).view().round > 0);
    }

    /// The world is what the history says, and so what a save would hold.
    fn assert_recorded(&self, after: &dyn std::fmt::Debug) {
        let history = self.game.history();
        let recorded = history.steps[..history.done].last().map_or(&history.start, |step| &step.state);
        assert!(self.game.question().is_some() || self.game.present_state() == *recorded, "{after:?} left a trace");
    }

    fn assert_sound(&mut self) {
        if self.game.question().is_none() && !self.is_overruled {
            (self.trial.assert_sound)(self.game.battle(), self.seed);
            if self.rng.random_ratio(1, 10) {
                assert_shown_soundly(self.game.battle());
            }
        }
    }

    fn act(&mut self, undoes: bool) {
        let (input, game) = (Input::random(&self.game, &mut self.rng), &mut self.game);
        let is_decision = matches!(&input, Input::Send(command) if *command != Command::Advance);
        let before = (undoes && is_decision).then(|| game.present_state());
        let foreseen = match &input {
            Input::Send(command @ Command::Do { .. }) => game.forecast(command, Audience::Master).refusal,
            _ => None,
        };
        let is_over = game.battle().outcome().is_some();
        let result = input.give(game);
        if !is_over || matches!(input, Input::Send(Command::Do { .. })) {
            assert_eq!(result.as_ref().err(), foreseen.as_ref(), "{input:?}");
        }
        self.count.inputs += 1;
        if let (Some(before), Ok(events)) = (before, &result) {
            let (after, has_finished) = (game.present_state(), game.question().is_none());
            game.undo().unwrap();
            assert_eq!(game.present_state(), before, "{input:?} undone");
            match has_finished && self.rng.random() {
                true => game.redo().unwrap(),
                false => assert_eq!(input.give(game).as_ref(), Ok(events), "{input:?} again"),
            }
            assert_eq!(game.present_state(), after, "{input:?} redone");
            self.count.undos += 1;
        } else if result.is_err() || undoes {
            self.assert_recorded(&input);
        }
    }

    fn rewind(&mut self) {
        let done = self.game.history().done;
        self.game.rewind(self.rng.random_range(done.saturating_sub(30)..=done)).unwrap();
        self.assert_recorded(&"a rewind");
        self.count.undos += 1;
    }

    fn amend(&mut self) {
        if let Some(checked) = self.game.recent_checks(2, Audience::Master).pop() {
            let result = self.rng.random::<bool>().then(|| self.rng.random());
            self.count.rulings += u64::from(self.game.amend(&checked, checked.tweak.with(1, result)).is_ok());
        }
    }

    fn rule(&mut self) {
        let game = &mut self.game;
        let (before, was_asking, ruling) =
            (game.present_state(), game.question().is_some(), random_ruling(game, &mut self.rng));
        if game.send(Command::Rule(ruling.clone())).is_ok() {
            self.count.rulings += 1;
            if was_asking != game.question().is_some() || self.rng.random_ratio(3, 4) {
                self.is_overruled |= matches!(ruling, Ruling::Place { .. } | Ruling::Add { .. });
                return;
            }
            game.undo().unwrap();
        }
        assert_eq!(game.present_state(), before, "{ruling:?}");
    }

    fn reload(&mut self, folder: &Path) {
        let mut file = SaveFile::create(folder, &self.game).unwrap();
        file.write(&self.game).unwrap();
        let path = file.path.clone();
        drop(file);
        let (_, mut reloaded, fitted) = SaveFile::open(&path).unwrap();
        std::fs::remove_file(path).unwrap();
        // The table's layout, which holds these, is saved apart.
        reloaded.set_customs(self.game.customs().clone()).unwrap();
        assert!(fitted && reloaded.history().steps == self.game.history().steps);
        assert_eq!((reloaded.present_state(), reloaded.question()), (self.game.present_state(), self.game.question()));
        (self.game, self.count.reloads) = (reloaded, self.count.reloads + 1);
    }
}

fn assert_shown_soundly(battle: &Battle) {
    let (view, map) = (battle.view(), &battle.scenario().map);
    // In Terhia figures swim, fall into pits, clamber over things, break walls down and wade into Mobs.
    // In RuneQuest they are knocked into pits and water, and go down with hit points to spare.
    let rules = battle.rules().name();
    let is_rough = ["terhia", "runequest"].contains(&rules);
    let is_solid =
        |cell| map.tile(cell).is_none_or(|tile| tile.footing() == Footing::Solid) && !view.razed.contains(&cell);
    let has_footing = |cell| if is_rough { !is_solid(cell) } else { map.is_walkable(cell) };
    for stance in [Stance::Standing, Stance::Flying] {
        let figures = view.figures.iter().filter(|it| it.portrait.stance == stance && it.size != Size::FourByThree);
        let mut cells: Vec<_> = figures.flat_map(|figure| figure.cells()).collect();
        assert!(stance == Stance::Flying || cells.iter().all(|&cell| has_footing(cell)), "someone stands on nothing");
        cells.sort_unstable();
        assert!(cells.windows(2).all(|pair| pair[0] != pair[1]), "figures overlap");
    }
    for portrait in view.figures.iter().map(|figure| &figure.portrait) {
        let ends = ["Beaten", "Unconscious", "Disabled", "In shock", "Exhausted", "Dead"];
        let ends = if rules == "runequest" { &ends[..] } else { &ends[..1] };
        let is_beaten = portrait.badges.iter().any(|badge| ends.contains(&badge.name));
        // Terhia's own trial knows who can fight on with no Vigor.
        let is_spent = portrait.health <= 0 && (rules != "terhia" || portrait.stance == Stance::Out);
        assert_eq!(is_spent || is_beaten, portrait.stance == Stance::Out, "{portrait:?}");
    }
}

/// Every other fight is between random figures, and the rest go round those that ship. `proven` seeds have found faults.
fn play_many(rules: &str, proven: &[u64]) {
    let trial = TRIALS.iter().find(|trial| trial.rules == rules).unwrap();
    let ids = rules::shipped_ids().filter(|id| id.starts_with(rules));
    let shipped: Vec<Arc<Scenario>> = ids.map(|id| rules::open_shipped(id).unwrap().into()).collect();
    let first = std::env::var("EMBATTLE_SEED").map_or(0, |seed| seed.parse().unwrap());
    let (folder, mut count, mut failed) = (Folder::new(rules), Count::default(), Vec::new());
    for seed in seeds(4 * shipped.len() as u64).map(|seed| seed + first).chain(proven.iter().copied()) {
        let mut rng = Pcg32::seed_from_u64(seed);
        let scenario = if seed % 2 == 0 {
            (trial.fight)(&mut rng)
        } else {
            Arc::clone(&shipped[seed as usize / 2 % shipped.len()])
        };
        let mut fight =
            Fight { game: Game::new(scenario, seed), seed, rng, trial, count: &mut count, is_overruled: false };
        if catch_unwind(AssertUnwindSafe(|| fight.play(&folder.0))).is_err() {
            let log: Vec<_> = fight.game.events_from(0).flatten().filter_map(Event::text).collect();
            println!("{rules} failed on seed {seed}, after:\n{}", log[log.len().saturating_sub(30)..].join("\n"));
            failed.push(seed);
        }
    }
    println!("{rules}: {count:?}");
    assert_eq!(failed, [0; 0], "these seeds failed");
}

#[test]
fn pericle() {
    play_many("pericle", &[30220, 31812, 34006]);
}

#[test]
fn epic() {
    play_many("epic", &[]);
}

#[test]
fn terhia() {
    play_many("terhia", &[30950, 32058]);
}

#[test]
fn runequest() {
    play_many("runequest", &[30576, 38312, 130024]);
}
