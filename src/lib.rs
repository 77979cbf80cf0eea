//! Embattle: tabletop tactical fights, with the rules and the enemies automated.
//!
//! The interface is the command line and the file formats. This library exists for the program,
//! its tests and its benchmark.

mod art;
mod battle;
mod cli;
mod client;
mod draft;
mod exchange;
mod files;
mod grid;
mod map;
mod rules;
mod saves;
mod script;
mod sim;

pub use cli::main;

/// The longest that any one step takes, over some fights of an encounter played by the computer.
#[doc(hidden)]
pub fn slowest_step(encounter: &std::path::Path, fights: u64) -> Result<std::time::Duration, String> {
    let mut arena = sim::Arena::new(&rules::open(encounter)?.into());
    Ok((0..fights).map(|seed| arena.slowest_step(seed)).max().unwrap_or_default())
}
