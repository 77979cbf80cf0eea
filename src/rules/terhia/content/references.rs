//! The names that effects, traits and tests use, so that a wrong one is an error and not a dud.

use serde_json::Value;

use super::{Content, File};
use crate::files::{Name, shipped};

pub enum Reference {
    Entry(Name),
    Summon(Name),
    Class(Name),
    Picture(Name),
}

/// Each with the list and the item that it is in.
pub type Found = Vec<(&'static str, usize, Reference)>;

impl Reference {
    pub fn check(&self, content: &Content) -> Result<(), String> {
        match *self {
            Self::Entry(name) => content.entries.find(name).map(drop),
            Self::Summon(name) => content.summons.find(name).map(drop),
            Self::Class(name) => content.classes.find(name).map(drop),
            Self::Picture(name) => shipped::check_art("props", name.key()),
        }
    }
}

pub(super) fn of(file: &File) -> Found {
    let lists: [(_, Vec<_>); 3] = [
        ("entries", file.entries.iter().map(within).collect()),
        ("foes", file.foes.iter().map(|foe| within(&foe.traits)).collect()),
        ("summons", file.summons.iter().map(|summon| within(&summon.traits)).collect()),
    ];
    let mut found = Vec::new();
    for (list, items) in lists {
        for (index, references) in items.into_iter().enumerate() {
            found.extend(references.into_iter().map(|reference| (list, index, reference)));
        }
    }
    found
}

/// Going by the serialised tree spares a visitor for each of some two hundred variants.
pub fn within(value: &impl serde::Serialize) -> Vec<Reference> {
    let mut found = Vec::new();
    walk(&serde_json::to_value(value).unwrap_or_default(), &mut found);
    found
}

fn walk(value: &Value, found: &mut Vec<Reference>) {
    value.as_array().into_iter().flatten().for_each(|item| walk(item, found));
    for (variant, inner) in value.as_object().into_iter().flatten() {
        let name = |value: &Value| value.as_str().map(Name::new);
        found.extend(match variant.as_str() {
            "Can" | "Do" | "Cast" | "Loose" | "Holds" | "Using" => name(inner).map(Reference::Entry),
            "Summon" => name(&inner[0]).map(Reference::Summon),
            "Partner" => name(&inner[0]).map(Reference::Class),
            "Zone" => name(&inner[1]).map(Reference::Picture),
            "Later" => name(&inner[0]).map(Reference::Picture),
            _ => None,
        });
        walk(inner, found);
    }
}
