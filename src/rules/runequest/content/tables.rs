//! The book's tables. Each is data, so that an owner of the full rules can put its values in place of ours.

use std::{collections::BTreeMap, fmt};

use serde::{Deserialize, Serialize};

use crate::{battle::Dice, files::Name};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub enum Stat {
    Str,
    Con,
    Siz,
    Int,
    Pow,
    Dex,
    App,
}

impl Stat {
    pub const ALL: [Self; 7] = [Self::Str, Self::Con, Self::Siz, Self::Int, Self::Pow, Self::Dex, Self::App];

    pub fn word(self) -> &'static str {
        ["STR", "CON", "SIZ", "INT", "POW", "DEX", "APP"][self as usize]
    }

    /// As a character file names it.
    pub fn field(self) -> &'static str {
        ["str", "con", "siz", "int", "pow", "dex", "app"][self as usize]
    }

    /// What a human rolls for it.
    pub fn dice(self) -> Dice {
        if matches!(self, Self::Siz | Self::Int) { Dice::of(2, 6).and(Dice::flat(6)) } else { Dice::of(3, 6) }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
pub enum Category {
    Agility,
    Communication,
    Knowledge,
    Magic,
    Manipulation,
    Perception,
    Stealth,
}

impl Category {
    pub const ALL: [Self; 7] = {
        use Category::*;
        [Agility, Communication, Knowledge, Magic, Manipulation, Perception, Stealth]
    };

    pub fn word(self) -> &'static str {
        ["Agility", "Communication", "Knowledge", "Magic", "Manipulation", "Perception", "Stealth"][self as usize]
    }
}

#[derive(Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Influences {
    pub primary: Vec<Stat>,
    pub secondary: Vec<Stat>,
    pub negative: Vec<Stat>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Grade {
    Fumble,
    Failure,
    Success,
    Special,
    Critical,
}

impl Grade {
    pub fn succeeds(self) -> bool {
        self >= Self::Success
    }

    pub fn word(self) -> &'static str {
        ["fumble", "failure", "success", "special", "critical"][self as usize]
    }
}

/// One roll in so many is of each kind.
#[derive(Clone, Copy, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Results {
    critical: u8,
    special: u8,
    fumble: u8,
    fails_from: u8,
}

impl Results {
    fn share(of: i32, one_in: u8) -> i32 {
        let one_in = i32::from(one_in).max(1);
        ((2 * of + one_in) / (2 * one_in)).max(1)
    }

    pub fn critical(self, chance: i32) -> i32 {
        Self::share(chance, self.critical)
    }

    pub fn special(self, chance: i32) -> i32 {
        Self::share(chance, self.special)
    }

    /// The lowest roll that fumbles.
    pub fn fumble(self, chance: i32) -> i32 {
        101 - Self::share(100 - chance.max(0), self.fumble)
    }

    pub fn grade(self, roll: i32, chance: i32) -> Grade {
        match roll {
            _ if roll >= self.fumble(chance) => Grade::Fumble,
            _ if roll >= self.fails_from.into() => Grade::Failure,
            _ if roll <= self.critical(chance) => Grade::Critical,
            _ if roll <= self.special(chance) => Grade::Special,
            _ if roll <= chance => Grade::Success,
            _ => Grade::Failure,
        }
    }
}

/// A damage modifier: how many dice, which may be fewer than none, and their sides.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
pub struct Bonus(pub i8, pub u8);

impl Bonus {
    pub fn dice(self) -> Dice {
        Dice::of(self.0.unsigned_abs(), self.1.max(1))
    }

    /// For a thrown weapon.
    pub fn halved(self) -> Self {
        Self(self.0, self.1.div_ceil(2))
    }

    pub fn most(self) -> i32 {
        i32::from(self.0) * i32::from(self.1)
    }
}

impl fmt::Display for Bonus {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if self.0 == 0 { Ok(()) } else { write!(f, "{:+}d{}", self.0, self.1) }
    }
}

/// Percentiles added to an attack.
#[derive(Clone, Copy, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Situations {
    pub helpless: i8,
    pub target_prone: i8,
    pub rear: i8,
    pub flank: i8,
    pub surprised: i8,
    pub higher: i8,
    pub prone: i8,
    pub unseen: i8,
    pub moving_target: i8,
    pub opportunity: i8,
    pub each_point_short: i8,
    pub each_extra_body: i8,
}

/// How hard a blow lands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
pub enum Force {
    Rolled,
    Maximum,
    Special,
    Critical,
}

/// Dice count attacks, rounds or cells, as the name suggests.
#[derive(Clone, Copy, Debug, Deserialize)]
pub enum Mishap {
    LoseAttacks(Dice),
    LoseParries(Dice),
    /// One roll for both.
    LoseBoth(Dice),
    LoseDodge,
    NoAttacks(Dice),
    NoParry,
    ShieldFalls,
    ArmorFalls,
    Fall,
    StayDown(Dice),
    HalfMove(Dice),
    /// A penalty to attack and parry, until so many rounds are spent out of melee.
    Dazzled(u8, Dice),
    Blinded(Dice),
    Exposed(u8),
    Shaken(u8, Dice),
    Drop(Dice),
    Fling(Dice),
    Wear(Dice),
    Shatter,
    HitFriend(Force),
    HitSelf(Force),
    FoeHits(Force),
    /// With no dice, its own rolled damage.
    HurtLimb(Option<Dice>),
    RollAgain(u8),
}

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Fumble {
    pub to: u8,
    pub says: String,
    pub does: Vec<Mishap>,
    /// What a fumbled parry does instead.
    #[serde(default)]
    pub parry: Vec<Mishap>,
}

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct FumbleTable {
    pub name: Name,
    pub rows: Vec<Fumble>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
pub enum Fright {
    Dies,
    Collapses,
    Demoralized,
    DemoralizedIfBeast,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Fumes {
    Water,
    Smoke,
    DenseSmoke,
    PoisonGas,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Toughness {
    pub armor: u8,
    pub hit_points: u8,
}

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Tables {
    /// By the highest STR + SIZ of each row.
    damage_modifiers: Vec<(u16, Bonus)>,
    /// Past the last row, so many points add a die.
    further_die: u8,
    /// By the lowest score of each row.
    dex_ranks: Vec<(u8, u8)>,
    siz_ranks: Vec<(u8, u8)>,
    pub categories: BTreeMap<Category, Influences>,
    pub results: Results,
    pub situations: Situations,
    pub fear: BTreeMap<Grade, Fright>,
    pub tapping: BTreeMap<Stat, u8>,
    pub asphyxiation: BTreeMap<Fumes, Dice>,
    pub fire: Dice,
    pub pit_depth: u8,
    pub metres_to_a_height: u8,
    pub furniture: Toughness,
    pub door: Toughness,
    /// Pennies for a week's teaching, for each percentile that the pupil has.
    pub training_fee: u8,
    pub starting_sorcery: u8,
}

fn rank(rows: &[(u8, u8)], score: i32) -> i32 {
    rows.iter().rfind(|(least, _)| score >= (*least).into()).or(rows.first()).map_or(0, |(_, rank)| (*rank).into())
}

impl Tables {
    pub fn damage_modifier(&self, str_and_siz: i32) -> Bonus {
        let row = self.damage_modifiers.iter().find(|(most, _)| str_and_siz <= (*most).into());
        match (row, self.damage_modifiers.last()) {
            (Some((_, bonus)), _) => *bonus,
            (_, Some(&(most, Bonus(count, sides)))) => {
                let more = (str_and_siz - i32::from(most) - 1) / i32::from(self.further_die).max(1) + 1;
                Bonus((i32::from(count) + more).min(40) as i8, sides)
            }
            _ => Bonus::default(),
        }
    }

    /// Nothing happens before rank 1.
    pub fn dex_rank(&self, dex: i32) -> i32 {
        rank(&self.dex_ranks, dex).max(1)
    }

    pub fn siz_rank(&self, siz: i32) -> i32 {
        rank(&self.siz_ranks, siz)
    }

    pub fn check(&self) -> Result<(), String> {
        let is_sound = |(_, Bonus(count, sides)): &(u16, Bonus)| count.unsigned_abs() <= 40 && *sides <= 100;
        if self.damage_modifiers.iter().all(is_sound) {
            Ok(())
        } else {
            Err("a damage modifier has at most 40 dice, of at most 100 sides".into())
        }
    }
}
