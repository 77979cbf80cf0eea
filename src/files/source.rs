//! A text file as people really save it.

use std::{
    path::Path,
    sync::{Arc, OnceLock},
};

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

use super::{Place, Problem, outline::Node};

/// Of our own text formats. Their outline takes many times their size.
const LARGEST_TEXT: u64 = 16 << 20;

/// The text of a file, and what to call it in errors.
#[derive(Clone, Debug)]
pub(crate) struct Source {
    pub name: String,
    pub text: Arc<str>,
    outline: OnceLock<Node>,
}

impl Source {
    pub fn new(name: impl Into<String>, text: &str) -> Self {
        let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
        Self { name: name.into(), text: text.replace('\u{a0}', " ").into(), outline: OnceLock::new() }
    }

    pub fn read(path: &Path) -> Result<Self, Problem> {
        Ok(Self::from_bytes(path.display().to_string(), &super::read_at_most(path, LARGEST_TEXT)?))
    }

    pub fn from_bytes(name: String, bytes: &[u8]) -> Self {
        // `decode` lets a byte-order mark overrule this guess.
        let guess: &Encoding = match bytes {
            [0, 1..=255, ..] => UTF_16BE,
            [1..=255, 0, ..] => UTF_16LE,
            _ if std::str::from_utf8(bytes).is_ok() => UTF_8,
            _ => WINDOWS_1252,
        };
        Self::new(name, &guess.decode(bytes).0)
    }

    /// The file's one top-level value.
    pub fn root(&self) -> Place<'_> {
        Place::new(self, self.outline.get_or_init(|| Node::of(&self.text)))
    }

    /// The same file with some of its values written anew.
    pub fn replacing(&self, mut changes: Vec<(Place, String)>) -> Self {
        let mut text = self.text.to_string();
        changes.sort_by_key(|(place, _)| std::cmp::Reverse(place.span().start));
        changes.iter().for_each(|(place, new)| text.replace_range(place.span(), new));
        Self::new(&self.name, &text)
    }

    pub(super) fn problem_at(&self, offset: usize, cause: String) -> Problem {
        let before = self.text.get(..offset).unwrap_or(&self.text);
        let column = before.rsplit('\n').next().map_or(0, |line| line.chars().count()) + 1;
        let line = before.matches('\n').count() + 1;
        Problem { file: self.name.clone(), at: Some((line, column)), cause }
    }
}
