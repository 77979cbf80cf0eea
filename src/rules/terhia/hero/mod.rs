//! A hero as its file has it: who it is, what it has chosen, and how it is faring.

mod gear;
mod identity;
mod legality;
mod numbers;
#[cfg(test)]
pub mod random;

use std::collections::BTreeMap;

pub use gear::{Governor, Power, Relic};
pub use identity::{Identity, PRESENT_YEAR, TRACKS};
pub use legality::Fault;
use serde::{Deserialize, Serialize};

use super::{
    content::{Armor, Art, Attribute, Class, Content, Defense, Entry, HIGHEST_LEVEL, Kind, Piece, Rank, Sort},
    state::Stock,
};
use crate::{
    battle::{CHARACTER_VERSION, Look, read_character},
    files::{Name, Place, Problem, Source, to_pretty_ron},
};

pub const LONGEST_LIST: usize = 40;
pub const MOST_RELICS: usize = 20;
pub const PROOFS_TO_A_LEVEL: u8 = 5;

/// The levels that give a pick, with its rank and whether a Martial class has it too.
const PICKS: [(u8, Rank, bool); 11] = [
    (1, Rank::Novice, true),
    (1, Rank::Novice, true),
    (1, Rank::Novice, false),
    (3, Rank::Novice, true),
    (5, Rank::Adept, true),
    (6, Rank::Adept, false),
    (7, Rank::Adept, true),
    (9, Rank::Master, true),
    (11, Rank::Master, true),
    (13, Rank::Guru, true),
    (15, Rank::Guru, true),
];

/// A source of Proofs, each of which counts once in a contract.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Proof {
    CrossReading,
    Join,
    Boss,
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Character {
    pub version: u32,
    pub rules: Name,
    pub name: Name,
    #[serde(skip_serializing_if = "is_default")]
    pub about: String,
    pub class: Name,
    pub level: u8,
    /// As first assigned. One that is left out is 10.
    pub attributes: BTreeMap<Attribute, u8>,
    /// They came from dice, and not from the array.
    #[serde(skip_serializing_if = "is_default")]
    pub rolled: bool,
    /// A point each, two at every fourth level.
    #[serde(skip_serializing_if = "is_default")]
    pub increases: Vec<Attribute>,
    pub picks: Vec<Name>,
    #[serde(skip_serializing_if = "is_default")]
    pub talents: Vec<Name>,
    /// Where an Alchemy class's +1 goes, and Sure's.
    #[serde(skip_serializing_if = "is_default")]
    pub favors: Defense,
    #[serde(skip_serializing_if = "is_default")]
    pub sure: Defense,
    #[serde(skip_serializing_if = "is_default")]
    pub discipline: Option<Kind>,
    #[serde(skip_serializing_if = "is_default")]
    pub companion: Option<Name>,
    #[serde(skip_serializing_if = "is_default")]
    pub familiars: Option<u8>,
    /// What it prepares at a Rest. Any that are not given are filled in.
    #[serde(skip_serializing_if = "is_default")]
    pub doses: Vec<Vec<Name>>,
    #[serde(skip_serializing_if = "is_default")]
    pub primed: Vec<Name>,

    /// Its class's, if these are left out.
    #[serde(skip_serializing_if = "is_default")]
    pub armor: Option<Armor>,
    #[serde(skip_serializing_if = "is_default")]
    pub shield: Option<bool>,
    #[serde(skip_serializing_if = "is_default")]
    pub body: Option<Name>,
    #[serde(skip_serializing_if = "is_default")]
    pub gear: BTreeMap<Piece, Rank>,
    /// What a Guru's chest piece resists.
    #[serde(skip_serializing_if = "is_default")]
    pub resists: Option<Kind>,
    #[serde(skip_serializing_if = "is_default")]
    pub relics: Vec<Relic>,
    #[serde(skip_serializing_if = "is_default")]
    pub identity: Identity,
    #[serde(skip_serializing_if = "is_default")]
    pub career: Career,
    #[serde(skip_serializing_if = "is_default")]
    pub house_rule: bool,
}

/// What play has done to it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Career {
    pub marks: u8,
    pub proofs: u8,
    /// Those that the contract in hand has given.
    pub proved: Vec<Proof>,
    /// A Boss of its rank has fallen through its structure.
    pub has_gate: bool,
    pub may_retrain: bool,
    pub wounds: u16,
    pub spent: u8,
    pub poisoned: u8,
    pub breathers: u8,
    pub somas: Vec<Name>,
    /// What is left since its last Rest. With none, all of it.
    pub stock: Option<Stock>,
    /// Its Companion has died since its last Rest.
    #[serde(rename = "bereft")]
    pub is_bereft: bool,
    #[serde(rename = "dead")]
    pub is_dead: bool,
}

impl Default for Character {
    fn default() -> Self {
        Self {
            version: CHARACTER_VERSION,
            rules: Name::new(super::NAME),
            name: Name::new("Nameless"),
            about: String::new(),
            class: Name::new("Hexblade"),
            level: 1,
            attributes: BTreeMap::new(),
            rolled: false,
            increases: Vec::new(),
            picks: Vec::new(),
            talents: Vec::new(),
            favors: Defense::Guard,
            sure: Defense::Guard,
            discipline: None,
            companion: None,
            familiars: None,
            doses: Vec::new(),
            primed: Vec::new(),
            armor: None,
            shield: None,
            body: None,
            gear: BTreeMap::new(),
            resists: None,
            relics: Vec::new(),
            identity: Identity::default(),
            career: Career::default(),
            house_rule: false,
        }
    }
}

impl Character {
    pub fn read(source: &Source, content: &Content) -> Result<Self, Problem> {
        let hero = Self::read_to_mend(source, content)?;
        hero.check(source.root(), content).map(|()| hero)
    }

    /// It may break the rules of creation, but every name in it is known.
    pub fn read_to_mend(source: &Source, content: &Content) -> Result<Self, Problem> {
        let (root, hero): (_, Self) = (source.root(), read_character(source, super::NAME)?);
        root.refuse_any([("", root.get("class").is_none(), "the field \"class\" is missing")])?;
        hero.check_sense(root, content).map(|()| hero)
    }

    pub fn check(&self, place: Place, content: &Content) -> Result<(), Problem> {
        self.check_sense(place, content)?;
        let fault = self.faults(content).into_iter().next().filter(|_| !self.house_rule);
        fault.map_or(Ok(()), |Fault { field, rule, cause }| {
            Err(place
                .field(field)
                .problem(format!("{} breaks {rule}: {cause}. With \"house_rule: true\" it is allowed", self.name)))
        })
    }

    pub fn to_text(&self) -> String {
        to_pretty_ron(self)
    }

    /// A hero of a class with nothing chosen: the Key that its rank allows, and 10 in all else.
    pub fn plain(class: &Class, level: u8) -> Self {
        let key = 16 + 2 * Rank::of_level(level) as u8;
        Self { name: class.name, class: class.name, level, attributes: [(class.key, key)].into(), ..Self::default() }
    }

    pub fn rank(&self) -> Rank {
        Rank::of_level(self.level)
    }

    pub fn marks(&self) -> u8 {
        self.career.marks.max(self.rank().marks_floor())
    }

    pub fn score(&self, attribute: Attribute) -> u8 {
        let raised = self.increases.iter().filter(|&&it| it == attribute).count().min(99) as u8;
        self.attributes.get(&attribute).copied().unwrap_or(10).saturating_add(raised)
    }

    pub fn modifier(&self, attribute: Attribute) -> i32 {
        modifier(self.score(attribute))
    }

    /// The rank of each pick that it has by now.
    pub fn slots(&self, content: &Content) -> Vec<Rank> {
        let is_martial = content.classes.get(self.class).is_some_and(|class| class.art == Art::Martial);
        PICKS
            .into_iter()
            .filter(|&(level, _, is_for_all)| level <= self.level && (is_for_all || !is_martial))
            .map(|pick| pick.1)
            .collect()
    }

    pub fn talent_slots(&self) -> usize {
        usize::from(self.level + 2) / 4
    }

    pub fn increase_points(&self) -> usize {
        usize::from(self.level / 4 * 2)
    }

    /// Picks, talents and attribute points.
    pub fn left_to_choose(&self, content: &Content) -> [usize; 3] {
        [
            self.slots(content).len().saturating_sub(self.picks.len()),
            self.talent_slots().saturating_sub(self.talents.len()),
            self.increase_points().saturating_sub(self.increases.len()),
        ]
    }

    pub fn held<'c>(&self, content: &'c Content) -> impl Iterator<Item = &'c Entry> {
        self.picks.iter().filter_map(|&name| content.entries.get(name))
    }

    pub fn pool<'c>(&self, content: &'c Content) -> impl Iterator<Item = &'c Entry> {
        content.of_class(self.class, Sort::Ability)
    }

    /// As it was at a lower level, if its choices are in the order that it made them.
    pub fn at_level(&self, level: u8, content: &Content) -> Self {
        let mut hero = Self { level: level.clamp(1, HIGHEST_LEVEL), ..self.clone() };
        hero.picks.truncate(hero.slots(content).len());
        hero.talents.truncate(hero.talent_slots());
        hero.increases.truncate(hero.increase_points());
        hero.discipline = hero.discipline.filter(|_| hero.rank() >= Rank::Master);
        let (rank, picks) = (hero.rank(), hero.picks.clone());
        hero.doses.retain(|dose| dose.iter().all(|&name| content.entries.get(name).is_some_and(|it| it.rank <= rank)));
        hero.primed.retain(|name| picks.contains(name));
        let room = hero.preparations(content);
        hero.doses.truncate(room);
        hero.primed.truncate(room);
        hero
    }

    /// Every piece, of one tier.
    pub fn outfit(&mut self, tier: Rank) {
        self.gear = Piece::ALL.into_iter().filter(|_| tier > Rank::Novice).map(|piece| (piece, tier)).collect();
        self.resists = self.resists.or((tier == Rank::Guru).then_some(Kind::Fire));
    }

    pub fn look(&self, class: &Class) -> Look {
        Look { body: self.body.unwrap_or(class.look.body), ..class.look }
    }
}

pub fn modifier(score: u8) -> i32 {
    (i32::from(score) - 10).div_euclid(2)
}

pub fn unless(is_wrong: bool, cause: &str) -> Result<(), String> {
    if is_wrong { Err(cause.to_owned()) } else { Ok(()) }
}
