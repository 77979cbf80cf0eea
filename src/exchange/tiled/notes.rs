//! What an import leaves out, counted by kind.

use std::collections::BTreeMap;

/// More kinds than this would not be read.
const MOST_KINDS: usize = 30;

#[derive(Default)]
pub struct Notes(BTreeMap<String, usize>);

impl Notes {
    /// `what` is a plural.
    pub fn leave_out(&mut self, what: &str) {
        let has_room = self.0.len() < MOST_KINDS;
        match self.0.get_mut(what) {
            Some(count) => *count += 1,
            None => *self.0.entry(if has_room { what } else { "other things" }.into()).or_default() += 1,
        }
    }

    pub fn sentences(self) -> Vec<String> {
        self.0.into_iter().map(|(what, count)| format!("Left out: {what} ({count}).")).collect()
    }
}

/// Someone's text, quoted and short enough for a message.
pub fn excerpt(text: &str) -> String {
    format!("{:?}", text.chars().take(60).collect::<String>())
}
