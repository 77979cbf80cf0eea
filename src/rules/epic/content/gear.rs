//! Weapons, shields, armor and mounts.

use serde::Deserialize;

use crate::{battle::Dice, files::Name};

/// The distance between two figures, in cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Band {
    Close = 1,
    Medium = 2,
    Long = 3,
}

impl Band {
    pub const ALL: [Self; 3] = [Self::Close, Self::Medium, Self::Long];

    pub fn at(gap: i32) -> Option<Self> {
        Self::ALL.into_iter().find(|band| band.cells() == gap)
    }

    pub fn cells(self) -> i32 {
        self as i32
    }

    pub fn word(self) -> &'static str {
        match self {
            Self::Close => "Close",
            Self::Medium => "Medium",
            Self::Long => "Long",
        }
    }
}

/// How well a weapon suits a band.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fit {
    Optimal,
    Usable,
    Penalty,
}

/// A melee weapon's optimal band, or a missile's range in cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
pub enum Reach {
    Close,
    Medium,
    Long,
    Thrown(u8),
    Shot(u8),
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Weapon {
    pub name: Name,
    pub skill: Name,
    pub reach: Reach,
    pub dice: Dice,
    #[serde(default)]
    pub two_handed: bool,
    /// The least that it does before armor.
    #[serde(default)]
    pub least: u8,
    /// It takes an action to make it ready again.
    #[serde(default)]
    pub reloads: bool,
    /// A hit may shove, in place of any Stun Check.
    #[serde(default)]
    pub shoves: bool,
    #[serde(default)]
    pub art: Option<Name>,
}

impl Weapon {
    /// None for a missile.
    pub fn optimal(&self) -> Option<Band> {
        match self.reach {
            Reach::Close => Some(Band::Close),
            Reach::Medium => Some(Band::Medium),
            Reach::Long => Some(Band::Long),
            Reach::Thrown(_) | Reach::Shot(_) => None,
        }
    }

    pub fn is_melee(&self) -> bool {
        self.optimal().is_some()
    }

    /// The furthest that it attacks.
    pub fn range(&self) -> i32 {
        match self.reach {
            Reach::Thrown(cells) | Reach::Shot(cells) => cells.into(),
            _ => self.optimal().map_or(0, Band::cells),
        }
    }

    /// Each band inside the optimal one is a step worse.
    pub fn fit(&self, gap: i32) -> Option<Fit> {
        let inside = usize::try_from(self.optimal()?.cells() - gap).ok()?;
        [Fit::Optimal, Fit::Usable, Fit::Penalty].get(inside).copied()
    }

    pub fn adds_strength(&self) -> bool {
        !matches!(self.reach, Reach::Shot(_))
    }

    /// Spears and one-handed Medium weapons carry a mount's weight.
    pub fn suits_a_charge(&self) -> bool {
        self.reach == Reach::Long || (self.reach == Reach::Medium && !self.two_handed)
    }

    /// A rider can couch a long weapon in one hand.
    pub fn is_one_handed(&self, is_mounted: bool) -> bool {
        !self.two_handed || (is_mounted && self.reach == Reach::Long)
    }

    pub fn describe(&self) -> String {
        let reach = match self.optimal() {
            Some(band) => format!("best at {} ({})", band.word(), band.cells()),
            None => format!("range {}", self.range()),
        };
        let remarks =
            [(self.two_handed, ", two hands"), (self.reloads, ", an action to reload"), (self.shoves, ", may shove")];
        let remarks: String = remarks.into_iter().filter_map(|(is_so, words)| is_so.then_some(words)).collect();
        let strength = if self.adds_strength() { " + ST" } else { "" };
        format!("{}{strength}, {}, {reach}{remarks}", self.dice, self.skill)
    }
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Shield {
    pub name: Name,
    pub defense: u8,
    /// Added to Agility skills.
    #[serde(default)]
    pub agility: i8,
    pub art: Name,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Armor {
    pub name: Name,
    pub dr: u8,
    pub hp: u16,
    #[serde(default)]
    pub agility: i8,
    /// Silver for each 10 armor HP.
    pub repair: u8,
    pub art: Name,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Mount {
    pub name: Name,
    pub movement: u8,
    pub art: Name,
}
