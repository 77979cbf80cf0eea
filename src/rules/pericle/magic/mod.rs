//! Spells: casting them, where and on whom they can go, what they do, and how they last.

pub mod casting;
pub mod conjuring;
pub mod fields;
pub mod flux;
pub mod guise;
pub mod lasting;
pub mod limits;
mod outcomes;
pub mod repertoire;
pub mod sites;
pub mod tentacles;
