//! The command line: a file for each subcommand.

mod check;
mod completions;
mod desktop;
mod edit;
mod export;
#[cfg(test)]
mod format_tests;
#[cfg(test)]
mod fuzz_tests;
mod generate;
mod import;
mod list;
mod play;
mod rules;
mod run;
mod sim;
mod values;

use std::{fmt::Display, io::Write, process::ExitCode};

use clap::{Parser, Subcommand};

/// Tabletop tactical fights, with the rules and the enemies automated. With no command, opens the menu.
#[derive(Parser)]
#[command(name = "embattle", version)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    /// Play an encounter or a campaign, or go on with a saved game or a party
    Play(play::Play),
    /// Draw a map, and place a fight on it
    Edit(edit::Edit),
    /// List the encounters, or the campaigns, that ship
    List(list::List),
    /// Check maps, encounters, campaigns, characters, parties, content, scripts, settings, archives and saved games
    Check(check::Check),
    /// Play scripted fights and test their expectations
    Run(run::Run),
    /// Let the computer play an encounter or a campaign many times
    Sim(sim::Sim),
    /// List the entries of a rulebook that are implemented
    Rules(rules::Rules),
    /// Make a map
    Generate(generate::Generate),
    /// Make a map from another program's, or from a picture
    Import(import::Import),
    /// Write a map as a picture, on paper, for another program or as an archive, or print a character
    Export(export::Export),
    /// Print a script that lets a shell complete these commands
    Completions(completions::Completions),
    /// Put Embattle, with its icon, in the desktop's menu
    Desktop(desktop::Desktop),
}

/// Whether everything went well, or the one thing that stopped it.
type Outcome = Result<bool, String>;

/// Runs the program. The exit status is 0 for done, 1 for bad input or a failed expectation, and 2 for bad usage.
pub fn main() -> ExitCode {
    crate::files::own::adopt(crate::client::data_folder().join("content"));
    let outcome = match Cli::parse().command {
        None => play::Play::default().run(),
        Some(Command::Play(play)) => play.run(),
        Some(Command::Edit(edit)) => edit.run(),
        Some(Command::List(list)) => list.run(),
        Some(Command::Check(check)) => check.run(),
        Some(Command::Run(run)) => run.run(),
        Some(Command::Sim(sim)) => sim.run(),
        Some(Command::Rules(rules)) => rules.run(),
        Some(Command::Generate(generate)) => generate.run(),
        Some(Command::Import(import)) => import.run(),
        Some(Command::Export(export)) => export.run(),
        Some(Command::Completions(completions)) => completions.run(),
        Some(Command::Desktop(desktop)) => desktop.run(),
    };
    if outcome.inspect_err(|error| complain(error)) == Ok(true) { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

/// A file's text must not drive the terminal.
fn printable(text: impl Display) -> String {
    text.to_string().replace(|c: char| c.is_control() && c != '\n', "\u{fffd}")
}

/// Unlike `println!`, this lets the reader close the pipe.
fn print(text: impl Display) {
    let _ = writeln!(std::io::stdout(), "{}", printable(text));
}

fn complain(error: impl Display) {
    let _ = writeln!(std::io::stderr(), "error: {}", printable(error));
}

fn print_json(value: &serde_json::Value) {
    let _ = writeln!(std::io::stdout(), "{value:#}");
}

impl From<crate::files::Problem> for String {
    fn from(problem: crate::files::Problem) -> Self {
        problem.to_string()
    }
}
