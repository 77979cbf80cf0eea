//! Classes, weapons, foes and summons.

use serde::{Deserialize, Serialize};

use super::{Amount, Armor, Art, Attribute, Build, Defense, Ethos, Grade, Habit, Kind, Moon, Rank, Tag, Traits};
use crate::{battle::Look, files::Name};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Weapon {
    pub name: Name,
    /// A hero's is its die alone. A foe's is left out, and comes from its line of the table.
    #[serde(default)]
    pub damage: Amount,
    #[serde(default)]
    pub reach: Option<u8>,
    /// With one, it is shot or cast.
    #[serde(default)]
    pub range: Option<u8>,
    #[serde(default)]
    pub against: Defense,
    /// It is no worse against an adjacent target.
    #[serde(default, rename = "focus")]
    pub is_focus: bool,
    #[serde(default)]
    pub crushes: bool,
    #[serde(default)]
    pub two_handed: bool,
    #[serde(default)]
    pub art: Option<Name>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Class {
    pub name: Name,
    pub about: String,
    pub school: Name,
    pub art: Art,
    pub ethos: Ethos,
    #[serde(default)]
    pub moon: Option<Moon>,
    pub key: Attribute,
    #[serde(default)]
    pub deals: Kind,
    pub armor: Armor,
    /// What a shield is worth to it.
    #[serde(default = "untrained")]
    pub shield: u8,
    pub weapon: Weapon,
    #[serde(default)]
    pub sidearm: Option<Weapon>,
    /// Its signature resource, and the most that it can have at each rank.
    pub resource: Name,
    pub caps: [u8; 4],
    pub stages: [Name; 4],
    pub look: Look,
    pub icon: Name,
}

fn untrained() -> u8 {
    1
}

/// A foe's numbers come from the line for its rank and grade, unless it gives its own.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Foe {
    pub name: Name,
    #[serde(default)]
    pub about: String,
    #[serde(default)]
    pub rank: Rank,
    #[serde(default)]
    pub grade: Grade,
    #[serde(default)]
    pub build: Build,
    #[serde(default)]
    pub tags: Vec<Tag>,
    pub look: Look,
    pub weapon: Weapon,
    #[serde(default)]
    pub vigor: Option<u16>,
    #[serde(default)]
    pub guard: Option<i8>,
    #[serde(default)]
    pub ward: Option<i8>,
    #[serde(default)]
    pub attack: Option<i8>,
    #[serde(default)]
    pub speed: Option<u8>,
    #[serde(default)]
    pub strain: u8,
    #[serde(default)]
    pub abilities: Vec<Name>,
    #[serde(default)]
    pub traits: Traits,
    #[serde(default)]
    pub habit: Habit,
    /// A Boss's, for each phase: the classes whose exploit finds it. A Grand Beast's first is its register.
    #[serde(default)]
    pub weakness: Vec<Vec<Name>>,
    /// It is there for scripts, and is not offered in the editor.
    #[serde(default)]
    pub unlisted: bool,
}

impl Foe {
    pub fn plain(name: Name, rank: Rank, look: Look, weapon: Weapon) -> Self {
        Self {
            name,
            about: String::new(),
            rank,
            grade: Grade::Standard,
            build: Build::Medium,
            tags: Vec::new(),
            look,
            weapon,
            vigor: None,
            guard: None,
            ward: None,
            attack: None,
            speed: None,
            strain: 0,
            abilities: Vec::new(),
            traits: Traits::default(),
            habit: Habit::default(),
            weakness: Vec::new(),
            unlisted: true,
        }
    }
}

/// Its amounts are worked out from its owner, whose attack bonus and Ward it borrows.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Summon {
    pub name: Name,
    pub about: String,
    #[serde(default, rename = "mob")]
    pub is_mob: bool,
    #[serde(default)]
    pub build: Build,
    pub tags: Vec<Tag>,
    pub look: Look,
    #[serde(default)]
    pub vigor: Amount,
    #[serde(default)]
    pub guard: Amount,
    pub speed: u8,
    pub weapon: Weapon,
    /// The rank of owner from which it acts with no command.
    #[serde(default)]
    pub unaided: Option<Rank>,
    #[serde(default)]
    pub traits: Traits,
}
