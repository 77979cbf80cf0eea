//! The rulebook's own terms.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::grid::Size;

/// Declares an enum whose variants are listed in `ALL`, and are shown as they are spelt.
macro_rules! words {
    ($($(#[$meta:meta])* $name:ident { $first:ident $(, $rest:ident)* })*) => {$(
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
        pub enum $name { #[default] $first $(, $rest)* }

        impl $name {
            pub const ALL: &[Self] = &[Self::$first $(, Self::$rest)*];

            pub const fn word(self) -> &'static str {
                const WORDS: &[&str] = &[stringify!($first) $(, stringify!($rest))*];
                WORDS[self as usize]
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
                f.write_str(Self::ALL[*self as usize].word())
            }
        }
    )*};
}

words! {
    Rank { Novice, Adept, Master, Guru }
    Attribute { Frame, Poise, Reserve, Reckoning, Attunement, Standing }
    /// A kind of damage.
    Kind { Physical, Fire, Frost, Storm, Stone, Force, Toxin, Necrotic, Sacred }
    Defense { Guard, Ward }
    /// The three types of class.
    Art { Martial, Magic, Alchemy }
    /// The phases of the year, in their order.
    Moon { Velquor, Saelura, Orrivane, Namaris, Threnis }
    Ethos { Rationalist, Devout, Reverie, Ethosless }
    Armor { None, Light, Medium, Heavy }
    Grade { Standard, Elite, Boss, Mob, Hero, Summon }
    Tag { Beast, Construct, Armored, Heavy, Shield, Practitioner, GrandBeast, Companion, Familiar, Golem, Gadget }
    /// Whom the computer has it go for. One that skirmishes backs away after attacking.
    Habit { Shrewd, Nearest, Weakest, Casters, Skirmish }
    Build { Medium, Large, Huge, Avatar }
    /// The boons and hexes. Those that tick come first, in the order that they do.
    Condition {
        Burning, Bleeding, Poisoned, Regenerating, Bolstered, Guarded, Warded, Fortified, Hastened, Inspired, Empowered,
        Resolute, Hidden, Set, Weakened, Exposed, Slowed, Rooted, Dazed, Stunned, Prone, Grabbed, Frightened, Blinded,
        Bound, Quarry, Sanctioned, Marked
    }
}

pub const HIGHEST_LEVEL: u8 = 16;

impl Rank {
    pub fn of_level(level: u8) -> Self {
        Self::ALL[usize::from(level.clamp(1, HIGHEST_LEVEL) - 1) / 4]
    }

    /// From 1 to 4.
    pub fn number(self) -> i32 {
        self as i32 + 1
    }

    pub fn first_level(self) -> u8 {
        self as u8 * 4 + 1
    }

    pub fn bonus(self) -> i32 {
        2 * self.number()
    }

    pub fn die(self) -> u8 {
        6 + 2 * self as u8
    }

    pub fn capacity(self) -> i32 {
        [6, 9, 12, 16][self as usize]
    }

    pub fn attribute_cap(self) -> u8 {
        [18, 20, 22, 22][self as usize]
    }

    pub fn marks_floor(self) -> u8 {
        self as u8
    }

    pub fn tempo(self) -> u8 {
        (self as u8).max(1)
    }
}

impl Kind {
    pub const ELEMENTS: [Self; 4] = [Self::Fire, Self::Frost, Self::Storm, Self::Stone];
}

impl Moon {
    /// What a phase does to the Strain Capacity of this moon's school.
    pub fn sway(self, phase: Self) -> i32 {
        [2, 0, -1, -1, 0][(phase as usize + 5 - self as usize) % 5]
    }
}

impl Build {
    pub fn size(self) -> Size {
        [Size::One, Size::TwoByTwo, Size::ThreeByThree, Size::FourByFour][self as usize]
    }
}

impl Condition {
    /// Those that an Elite or Boss can shake off, in the order that it tries to.
    pub const SHAKEABLE: [Self; 6] =
        [Self::Stunned, Self::Bound, Self::Grabbed, Self::Rooted, Self::Dazed, Self::Frightened];

    pub fn is_boon(self) -> bool {
        (Self::Regenerating..=Self::Set).contains(&self)
    }

    /// Its stacks add up.
    pub fn is_numbered(self) -> bool {
        self <= Self::Poisoned
    }
}
