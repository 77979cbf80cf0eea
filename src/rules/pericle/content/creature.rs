//! Heroes and foes as files write them.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::Class;
use crate::{
    battle::{Dice, Look},
    files::Name,
    grid::Size,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Score {
    Might,
    Dexterity,
    Knowledge,
    Athletics,
    Lore,
    Navigation,
    Perception,
    Persuasion,
    Scoundrel,
}

impl Score {
    pub const ATTRIBUTES: [Self; 3] = [Self::Might, Self::Dexterity, Self::Knowledge];
    pub const SKILLS: [Self; 6] =
        [Self::Athletics, Self::Lore, Self::Navigation, Self::Perception, Self::Persuasion, Self::Scoundrel];

    pub fn is_skill(self) -> bool {
        self >= Self::Athletics
    }

    pub fn about(self) -> &'static str {
        match self {
            Self::Might => "Sets hit points, and which weapons can be wielded.",
            Self::Dexterity => "Sets Base AD, the score for the Action Die: who acts first, and who hits.",
            Self::Knowledge => "Sets which Disciplines and spells can be learnt.",
            Self::Athletics => "Climbs, swims and jumps, and keeps its feet in a fight.",
            Self::Lore => "Knows old scripts, old wars and strange beasts.",
            Self::Navigation => "Finds the way, follows a trail, and handles a boat or a mount.",
            Self::Perception => "Notices what is hidden, far off or out of place.",
            Self::Persuasion => "Wins arguments, bargains and the benefit of the doubt.",
            Self::Scoundrel => "Hides, creeps, and opens other people's locks.",
        }
    }
}

/// How it treats a hazard.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Mind {
    /// Goes round, unless going through is clearly better.
    #[default]
    Clever,
    /// Will not enter one.
    Animal,
    /// Walks straight in.
    Mindless,
}

/// What some spells and trips ask about a creature's body.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Build {
    Humanoid,
    FourLegged,
    Other,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Poison {
    pub effect: PoisonEffect,
    /// Added to the victim's Might check.
    pub save: i8,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum PoisonEffect {
    Damage(Dice),
    /// Adds up with each failed save.
    Ad(i8),
}

macro_rules! creature {
    ($($(#[$doc:meta])* $field:ident: $kind:ty,)*) => {
        /// Every field is optional, so that an encounter can lay a few changes over a stat block.
        #[derive(Clone, Debug, Default, Deserialize)]
        #[serde(default, deny_unknown_fields)]
        pub struct Creature {
            $($(#[$doc])* pub $field: Option<$kind>,)*
        }

        impl Creature {
            pub fn over(self, base: &Self) -> Self {
                Self { $($field: self.$field.or_else(|| base.$field.clone()),)* }
            }
        }
    };
}

creature! {
    name: Name,
    about: String,
    /// Falls unconscious at 0 HP, and has skills.
    hero: bool,
    look: Look,
    size: Size,
    mind: Mind,
    /// Unless given, four-legged for an animal and otherwise humanoid.
    build: Build,
    /// It is only for spells to call on, so it is not offered to place.
    conjured: bool,
    mt: i8,
    dx: i8,
    kn: i8,
    /// Might + 10 unless given.
    hp: u16,
    /// On the ground, before armor.
    movement: u8,
    flight: u8,
    /// Worked out from Might and Base AD unless given.
    grapple: i8,
    /// Natural armor.
    hide: u8,
    armor: Name,
    tailored: bool,
    holds: Vec<Name>,
    carries: Vec<Name>,
    /// Helms, rings and the like.
    worn: Vec<Name>,
    natural: Vec<Name>,
    abilities: Vec<Name>,
    /// A class for each time that it has learnt Weapon Mastery.
    masteries: Vec<Class>,
    /// By the weapon or armor that they are in.
    runestones: BTreeMap<Name, Vec<Name>>,
    spells: Vec<Name>,
    skills: BTreeMap<Score, i8>,
    poison: Poison,
    overrun: Dice,
    karma: u8,
    tactics: Name,
    wounds: u16,
    /// Those of its wounds that are from before its last Rest.
    old_wounds: u16,
    exhaustion: u16,
    gold: u32,
    earned_xp: u16,
    /// Arrows and bolts, where they are counted.
    ammunition: u16,
    prone: bool,
    flying: bool,
    /// Cannot die.
    saga: bool,
}
