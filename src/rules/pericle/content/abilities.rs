//! Ancestries, Disciplines, monster abilities and runestones, as combinations of effects.

use serde::Deserialize;

use super::{Effect, School};
use crate::files::Name;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
pub enum AbilityKind {
    Ancestry,
    Discipline,
    /// Heroes can learn one that has a price.
    MonsterAbility,
    /// What one kind of creature has, and no entry of the book's.
    Trait,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Ability {
    pub name: Name,
    pub kind: AbilityKind,
    pub summary: String,
    #[serde(default)]
    pub kn: u8,
    #[serde(default)]
    pub xp: u8,
    #[serde(default)]
    pub needs: Vec<Need>,
    /// It works only with a wand or a mage's staff in hand.
    #[serde(default)]
    pub with_focus: bool,
    pub effects: Vec<Effect>,
}

/// What a hero must have before learning something.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
pub enum Need {
    Has(Name),
    Might(i8),
    Dexterity(i8),
    Spells(School, u8),
}

impl std::fmt::Display for Need {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::Has(name) => write!(f, "{name}"),
            Self::Might(least) => write!(f, "Might {least}"),
            Self::Dexterity(least) => write!(f, "Dexterity {least}"),
            Self::Spells(school, count) => write!(f, "{count} {school:?} spells"),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
pub enum Socket {
    InWeapon,
    InArmor,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Runestone {
    pub name: Name,
    pub summary: String,
    #[serde(default)]
    pub price: Option<u16>,
    pub effects: Vec<(Socket, Effect)>,
}
