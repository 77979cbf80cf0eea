//! House values, and the tables of gear and identity.

use serde::{Deserialize, Serialize};

use super::{Amount, Ethos, Grade, Kind, Rank, Traits};
use crate::files::Name;

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Line {
    pub vigor: u16,
    pub guard: i8,
    pub ward: i8,
    pub attack: i8,
    pub damage: Amount,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Tier {
    pub standard: Line,
    pub elite: Line,
    pub boss: Line,
    pub cohesion: u16,
    pub attack_cap: u8,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Mobs {
    pub speed: u8,
    pub attacks: u8,
    /// How many members make up its Cohesion.
    pub members: u8,
    pub summoned_cohesion: u16,
    pub summoned_rank: Rank,
    /// The damage that takes a point of a summoned Mob's Cohesion.
    pub summoned_toughness: u8,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Material {
    pub vigor: u8,
    pub threshold: u8,
    /// What forcing it needs. With 0 it takes no roll, and with none it cannot be forced.
    #[serde(default)]
    pub forced: Option<u8>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Terrains {
    pub pit_depth: u8,
    pub structure_guard: u8,
    pub door: Material,
    pub thin_wall: Material,
    pub bridge: Material,
    /// By the name of a prop or terrain. Whatever is not here is bedrock.
    pub materials: Vec<(Vec<Name>, Material)>,
    pub spans: Vec<Name>,
    pub difficult: Vec<Name>,
    pub brush: Vec<Name>,
    pub soil: Vec<Name>,
    pub indoors: Vec<Name>,
    /// The element that each answers. The rest answer Storm.
    pub answers: Vec<(Kind, Vec<Name>)>,
    /// The entry that lays each hazard.
    pub hazards: Vec<(Name, Name)>,
}

/// One of the ten slots.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Piece {
    Head,
    Chest,
    Legs,
    Gloves,
    Boots,
    Accessory,
    SecondAccessory,
    Trinket,
    MainHand,
    OffHand,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Intrinsic {
    pub piece: Piece,
    /// From Adept to Guru, each in words too.
    pub tiers: [(String, Traits); 3],
}

/// A relic's size at each rank.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Magnitudes {
    pub plain: [u8; 4],
    pub vigor: [u8; 4],
    pub doubled: [u8; 4],
    pub slight: [u8; 4],
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Tables {
    pub tiers: [Tier; 4],
    pub speed: u8,
    /// How much of an armored foe's Guard is armor, and of a shield-bearer's is shield.
    pub armor: u8,
    pub shield: u8,
    pub mobs: Mobs,
    pub terrain: Terrains,
    pub gear: Vec<Intrinsic>,
    pub relics: Magnitudes,
}

impl Tables {
    pub fn line(&self, rank: Rank, grade: Grade) -> Line {
        let tier = self.tiers[rank as usize];
        match grade {
            Grade::Elite => tier.elite,
            Grade::Boss => tier.boss,
            Grade::Mob => Line { vigor: tier.cohesion, ..tier.standard },
            _ => tier.standard,
        }
    }
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Culture {
    pub name: Name,
    /// Each with its charter.
    pub homelands: Vec<(Name, Name)>,
    pub naming: String,
    pub laws: [Name; 3],
    pub word: String,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Charter {
    pub name: Name,
    #[serde(default)]
    pub has_gods: bool,
    #[serde(default)]
    pub uses_gilts: bool,
    /// For each ethos: the registry's word, and the four tracks.
    pub standing: Vec<(Ethos, Name, [u8; 4])>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Household {
    pub name: Name,
    pub seals: u16,
    pub gilts: u16,
    #[serde(default)]
    pub has_common_tongue: bool,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Faction {
    pub name: Name,
    pub ethos: Ethos,
    /// Which of the four tracks a Member starts on.
    #[serde(default)]
    pub track: Option<u8>,
}
