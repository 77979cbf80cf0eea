//! The rulebook's skills, prayers and maneuvers, and what each one switches on.

use serde::Deserialize;

use super::Weapon;
use crate::files::Name;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
pub enum Stat {
    Strength,
    Agility,
    Constitution,
    Intuition,
}

impl Stat {
    pub const ALL: [Self; 4] = [Self::Strength, Self::Agility, Self::Constitution, Self::Intuition];

    pub fn word(self) -> &'static str {
        match self {
            Self::Strength => "Strength",
            Self::Agility => "Agility",
            Self::Constitution => "Constitution",
            Self::Intuition => "Intuition",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
pub enum Kind {
    Skill,
    Prayer,
    Maneuver,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize)]
pub enum Effect {
    /// It attacks and defends with the weapons that name it.
    Wield,
    /// It can be rolled against any difficulty.
    Check,
    /// Its level is half of Strength, rounded up.
    Feat,
    /// It is what empty hands defend with.
    Brawl,
    Grapple,
    ResistPain,
    Ride,
    MountedCombat,
    FirstAid,
    Heal,
    Curse,
    ResistCurse,
    BreakCurse,
    Rebuke,
    Protection,
    Courage,
    /// The entry's `story` is rolled, and a person says what comes of it.
    Story,
    /// The entry's `strike` is an attack: for those who list the maneuver, or with `Anyone` or `WithShield` for more.
    Strike,
    Anyone,
    WithShield,
    Defer,
    Guard,
    CrossBand,
    Grappling,
    Pin,
    Charge,
    Regroup,
    CoupDeGrace,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Entry {
    pub kind: Kind,
    pub name: Name,
    /// Only an entry with a stat has levels to learn.
    #[serde(default)]
    pub stat: Option<Stat>,
    pub about: String,
    pub effects: Vec<Effect>,
    #[serde(default)]
    pub strike: Option<Weapon>,
    #[serde(default)]
    pub story: Option<Story>,
    /// It is not in the rulebook.
    #[serde(default)]
    pub house: bool,
}

impl Entry {
    pub fn has(&self, effect: Effect) -> bool {
        self.effects.contains(&effect)
    }

    /// A skill that no rule of the fight uses.
    pub fn is_for_the_road(&self) -> bool {
        self.effects == [Effect::Check]
    }
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Story {
    pub skill: Name,
    /// A difficulty, and how far that reaches.
    pub reaches: Vec<(u8, String)>,
    #[serde(default)]
    pub once_a_day: bool,
    /// Each reach needs the skill to be in its tier, and failure curses the caster.
    #[serde(default, rename = "curse")]
    pub is_curse: bool,
}
