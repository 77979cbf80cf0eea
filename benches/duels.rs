//! Plays each duel of Epic's win-rate table 20,000 times, prints the manual's table, and fails if one is off.

#[path = "../tests/program/duels.rs"]
mod duels;

mod screen {
    pub fn headless() -> std::process::Command {
        std::process::Command::new(env!("CARGO_BIN_EXE_embattle"))
    }
}

use std::{path::Path, time::Instant};

use duels::DUELS;

const FIGHTS: u32 = 20_000;

fn main() {
    let (start, mut misses) = (Instant::now(), Vec::new());
    println!(
        "| Duel | Book: first wins | Model | Embattle | Book: rounds | Model | Embattle |\n|---|--:|--:|--:|--:|--:|--:|"
    );
    for duel in &DUELS {
        let (wins, rounds) = duel.play(Path::new(env!("CARGO_TARGET_TMPDIR")), FIGHTS, 1);
        let (book, model) = (duel.book, duel.model);
        println!(
            "| {} | {:.1}% | {:.1}% | {wins:.1}% | {:.1} | {:.1} | {rounds:.1} |",
            duel.title(),
            book.0,
            model.0,
            book.1,
            model.1
        );
        misses.extend(((wins - model.0).abs() > 1.5 || (rounds - model.1).abs() > 0.3).then(|| duel.title()));
    }
    let rate = f64::from(FIGHTS) * DUELS.len() as f64 / start.elapsed().as_secs_f64();
    println!("\nDuels a second, one core: {rate:.0}    target 1000");
    assert!(misses.is_empty(), "over 1.5 points or 0.3 rounds from the model: {misses:?}");
}
