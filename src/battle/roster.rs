//! What a ruleset tells the editor: who can be placed, and what can be changed.

use std::ops::RangeInclusive;

use super::Look;
use crate::{files::Name, grid::Size};

#[derive(Clone)]
pub(crate) struct Recruit {
    pub name: Name,
    pub about: String,
    pub is_hero: bool,
    pub look: Look,
    pub size: Size,
    pub dials: Vec<Dial>,
}

impl Recruit {
    /// Whether its name, its story, its gear or its tactics hold some text in lower case.
    pub fn is_known_by(&self, text: &str) -> bool {
        let picks =
            self.dials.iter().filter_map(|dial| if let Usual::Pick(usual, _) = dial.usual { usual } else { None });
        let holds_it = |words: &str| words.to_lowercase().contains(text);
        holds_it(&self.about) || picks.chain([self.name]).any(|name| holds_it(name.as_str()))
    }

    pub fn hit_points(&self) -> Option<i32> {
        self.dials.iter().find_map(|dial| match dial.usual {
            Usual::Number(hp, _) if dial.field == "hp" => Some(hp),
            _ => None,
        })
    }
}

/// A field of a figure's `with`.
#[derive(Clone)]
pub(crate) struct Dial {
    pub field: &'static str,
    pub label: &'static str,
    pub usual: Usual,
}

/// A dial's value when it is left alone, and what else it can be.
#[derive(Clone)]
pub(crate) enum Usual {
    Number(i32, RangeInclusive<i32>),
    Pick(Option<Name>, Vec<Name>),
    /// A number for each of several names, as a RON map.
    Levels(Vec<(Name, i32)>, RangeInclusive<i32>),
}

impl Dial {
    pub fn number(field: &'static str, label: &'static str, usual: impl Into<i32>, range: RangeInclusive<i32>) -> Self {
        Self { field, label, usual: Usual::Number(usual.into(), range) }
    }

    pub fn pick(
        field: &'static str,
        label: &'static str,
        usual: Option<Name>,
        names: impl Iterator<Item = Name>,
    ) -> Self {
        Self { field, label, usual: Usual::Pick(usual, names.collect()) }
    }
}

/// A field of an encounter's `options`.
pub(crate) enum Switch {
    Flag {
        field: &'static str,
        label: &'static str,
        usual: bool,
    },
    /// One of some bare words, each with its label, or left out.
    Word {
        field: &'static str,
        label: &'static str,
        left_out: &'static str,
        words: &'static [(&'static str, &'static str)],
    },
    /// It names a side, or is left out.
    Side {
        field: &'static str,
        label: &'static str,
    },
}
