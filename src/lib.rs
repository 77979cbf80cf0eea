//! Embattle: tabletop tactical fights, with the rules and the enemies automated.
//!
//! The interface is the command line and the file formats. This library exists for the program,
//! its tests and its benchmark.

mod art;
mod battle;
mod campaign;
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

#[doc(hidden)]
pub mod timing;
