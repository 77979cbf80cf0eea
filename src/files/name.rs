//! Names of things, which match whatever their letter case, spacing and punctuation.

use std::{fmt, hash};

use bevy_ecs::intern::{Interned, Interner};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use std::collections::HashMap;

use super::suggestion;

pub(super) const LONGEST_NAME: usize = 60;

static WORDS: Interner<str> = Interner::new();

/// A name that copies and compares like a number, and prints as its author wrote it.
#[derive(Clone, Copy)]
pub(crate) struct Name {
    key: Interned<str>,
    written: &'static str,
}

impl Name {
    pub fn new(written: &str) -> Self {
        let written = written.split_whitespace().collect::<Vec<_>>().join(" ");
        let lower = written.to_lowercase();
        let words: Vec<&str> = lower.split(|c: char| " -_:,".contains(c)).filter(|word| !word.is_empty()).collect();
        Self { key: WORDS.intern(&words.join("-")), written: WORDS.intern(&written).0 }
    }

    pub fn numbered(self, nth: usize) -> Self {
        Self::new(&format!("{} {nth}", self.written.chars().take(50).collect::<String>()))
    }

    /// Itself, or with a number after it if it has a namesake.
    pub fn first_free(self, is_taken: impl Fn(Self) -> bool) -> Self {
        let mut numbered = (2..).map(|nth| self.numbered(nth));
        if is_taken(self) || is_taken(self.numbered(1)) {
            numbered.find(|&name| !is_taken(name)).unwrap_or(self)
        } else {
            self
        }
    }

    pub fn as_str(self) -> &'static str {
        self.written
    }

    /// In lower case with hyphens, as art files are named.
    pub fn key(self) -> &'static str {
        self.key.0
    }
}

impl PartialEq for Name {
    fn eq(&self, other: &Self) -> bool {
        self.key == other.key
    }
}

impl Eq for Name {}

impl Ord for Name {
    fn cmp(&self, other: &Self) -> std::cmp::Ordering {
        self.key().cmp(other.key())
    }
}

impl PartialOrd for Name {
    fn partial_cmp(&self, other: &Self) -> Option<std::cmp::Ordering> {
        Some(self.cmp(other))
    }
}

impl hash::Hash for Name {
    fn hash<H: hash::Hasher>(&self, state: &mut H) {
        self.key.hash(state);
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(self.written)
    }
}

impl fmt::Debug for Name {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.written.fmt(f)
    }
}

impl Serialize for Name {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.written)
    }
}

impl<'de> Deserialize<'de> for Name {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let text = String::deserialize(deserializer)?;
        match text.trim().chars().count() {
            0 => Err(de::Error::custom("a name cannot be empty")),
            1..=LONGEST_NAME => Ok(Self::new(&text)),
            _ => Err(de::Error::custom(format!("a name has at most {LONGEST_NAME} characters"))),
        }
    }
}

pub(crate) trait Named {
    /// What one of these is called in an error.
    const KIND: &'static str;

    fn name(&self) -> Name;
}

/// Implements [`Named`] for types with a `name` field, given what each is called in an error.
macro_rules! named {
    ($($kind:ty: $word:literal),*) => {$(
        impl $crate::files::Named for $kind {
            const KIND: &'static str = $word;

            fn name(&self) -> $crate::files::Name {
                self.name
            }
        }
    )*};
}
pub(crate) use named;

/// Things of one kind, in the order written. A later one replaces an earlier one of its name.
#[derive(Clone, Debug)]
pub(crate) struct Catalog<T> {
    items: Vec<T>,
    index: HashMap<Name, usize, foldhash::fast::FixedState>,
}

impl<T> Default for Catalog<T> {
    fn default() -> Self {
        Self { items: Vec::new(), index: HashMap::default() }
    }
}

impl<T: Named> Catalog<T> {
    pub fn get(&self, name: Name) -> Option<&T> {
        self.items.get(*self.index.get(&name)?)
    }

    /// As `get`, with an error for whoever wrote the name.
    pub fn find(&self, name: Name) -> Result<&T, String> {
        self.get(name).ok_or_else(|| {
            let hint = suggestion(name.as_str(), self.iter().map(|item| item.name().as_str()));
            format!("unknown {} \"{name}\"{hint}", T::KIND)
        })
    }

    pub fn iter(&self) -> impl Iterator<Item = &T> {
        self.items.iter()
    }
}

impl<T: Named> Extend<T> for Catalog<T> {
    fn extend<I: IntoIterator<Item = T>>(&mut self, items: I) {
        for item in items {
            let index = *self.index.entry(item.name()).or_insert(self.items.len());
            match self.items.get_mut(index) {
                Some(earlier) => *earlier = item,
                None => self.items.push(item),
            }
        }
    }
}

impl<T: Named> FromIterator<T> for Catalog<T> {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        let mut catalog = Self::default();
        catalog.extend(items);
        catalog
    }
}
