//! Character builders: the only screens that know a ruleset.

mod epic;
mod muster;

pub use epic::Builder;
