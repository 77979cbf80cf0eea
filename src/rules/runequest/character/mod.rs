//! An adventurer or a foe as files hold it.

mod legality;
mod numbers;
#[cfg(test)]
pub mod random;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::content::{Content, School, Stat};
use crate::{
    battle::{CHARACTER_VERSION, Look, overridable, read_character},
    files::{Name, Place, Problem, Source, to_pretty_ron},
};

pub type Percentiles = BTreeMap<Name, u16>;

/// How the computer plays it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Habit {
    /// It strengthens itself if there is time, and closes.
    #[default]
    Charge,
    /// It lets foes come to it at first.
    Hold,
    /// It goes for the most badly hurt.
    Hunt,
    Shoot,
    Cast,
    /// It takes hold and throws.
    Wrestle,
}

impl Habit {
    pub const ALL: [Self; 6] = [Self::Charge, Self::Hold, Self::Hunt, Self::Shoot, Self::Cast, Self::Wrestle];

    pub fn word(self) -> &'static str {
        ["Charge", "Hold", "Hunt", "Shoot", "Cast", "Wrestle"][self as usize]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Wound {
    /// Lost blood and poison are at no location.
    #[serde(default)]
    pub at: Option<Name>,
    pub size: u16,
    /// First Aid has done what it can.
    #[serde(default)]
    pub tended: bool,
}

overridable! {
    Character, Changes;
    str: u8 = 10,
    con: u8 = 10,
    siz: u8 = 13,
    int: u8 = 13,
    pow: u8 = 10,
    dex: u8 = 10,
    app: u8 = 10,
    age: u8 = 21,
    look: Look = Look::bare(Name::new("bandit")),
    body: Name = Name::new("Humanoid"),
    species: Name = Name::new("Human"),
    ;
    about: String,
    culture: Option<Name>,
    school: School,
    cult: Option<Name>,
    /// Its divine spells come back with prayer.
    priest: bool,
    habit: Habit,
    /// Previous experience.
    skills: Percentiles,
    /// What play has added to them.
    earned: Percentiles,
    /// A foe's skills, given whole: no base, category or ENC is added.
    chances: Percentiles,
    /// What training, sacrifice and Tapping have done to its characteristics.
    changes: BTreeMap<Stat, i8>,
    /// The points of each spell.
    spells: BTreeMap<Name, u8>,
    /// The species, weapon category or characteristic that a spell was learnt for.
    subjects: BTreeMap<Name, Name>,
    /// The right hand and then the left.
    holds: Vec<Name>,
    carries: Vec<Name>,
    missiles: u8,
    /// It uses the point of a weapon that can either cut or impale.
    thrusts: bool,
    armor: Option<Name>,
    /// Armor on single locations, in place of the suit's.
    pieces: BTreeMap<Name, Name>,
    mount: Option<Name>,
    /// The ENC of whatever else it carries into a fight.
    baggage: u8,
    pennies: u16,
    /// Natural armor.
    hide: u8,
    /// Natural weapons besides its body's, each with its location.
    natural: Vec<(Name, Name)>,
    /// Cells in a strike rank, where that is not 3.
    pace: Option<u8>,
    /// It has a fixed INT.
    beast: bool,
    wounds: Vec<Wound>,
    maimed: Vec<Name>,
    /// Fatigue points lost.
    tired: u8,
    /// Magic points lost.
    drained: u8,
    /// Divine points that have been cast.
    spent: BTreeMap<Name, u8>,
    /// Armor points that its weapons have lost, and how many of those can never be repaired.
    dents: BTreeMap<Name, (u8, u8)>,
    /// The potency of a poison that it has just taken, and of an antidote taken before.
    poisoned: u8,
    antidote: u8,
    /// Skills that are due an experience roll.
    checks: Vec<Name>,
    pow_check: bool,
    /// It has been adventuring, so it may have more than a new adventurer's gear and spells.
    seasoned: bool,
    house_rule: bool,
}

impl Character {
    /// One that keeps the rules of creation, unless it has a house rule.
    pub fn read(source: &Source, content: &Content) -> Result<Self, Problem> {
        Self::read_as(source, content, true)
    }

    /// One that the rules can at least work with, for a builder to show what is wrong with it.
    pub fn read_to_mend(source: &Source, content: &Content) -> Result<Self, Problem> {
        Self::read_as(source, content, false)
    }

    fn read_as(source: &Source, content: &Content, is_strict: bool) -> Result<Self, Problem> {
        let character: Self = read_character(source, super::NAME)?;
        character.check(source.root(), content, is_strict)?;
        Ok(Self { version: 0, rules: None, ..character })
    }

    pub fn check(&self, place: Place, content: &Content, is_adventurer: bool) -> Result<(), Problem> {
        self.check_sense(place, content)?;
        let faults = if is_adventurer && !self.house_rule { self.faults(content) } else { Vec::new() };
        faults.into_iter().next().map_or(Ok(()), |(field, cause)| {
            Err(place.field(field).problem(format!("{cause}. To allow it, add house_rule: true")))
        })
    }

    pub fn to_text(&self) -> String {
        to_pretty_ron(&Self { version: CHARACTER_VERSION, rules: Some(Name::new(super::NAME)), ..self.clone() })
    }

    /// As it was rolled.
    pub fn original(&self, stat: Stat) -> u8 {
        [self.str, self.con, self.siz, self.int, self.pow, self.dex, self.app][stat as usize]
    }

    pub fn original_mut(&mut self, stat: Stat) -> &mut u8 {
        match stat {
            Stat::Str => &mut self.str,
            Stat::Con => &mut self.con,
            Stat::Siz => &mut self.siz,
            Stat::Int => &mut self.int,
            Stat::Pow => &mut self.pow,
            Stat::Dex => &mut self.dex,
            Stat::App => &mut self.app,
        }
    }

    pub fn alter(&mut self, stat: Stat, by: i32) {
        let change = self.changes.entry(stat).or_default();
        *change = (i32::from(*change) + by).clamp(-99, 99) as i8;
        self.changes.retain(|_, change| *change != 0);
    }
}
