//! Ancestries, Disciplines, monster abilities and spells, as combinations of effects.

use serde::Deserialize;

use super::Class;
use crate::{battle::Dice, files::Name};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
pub enum AbilityKind {
    Ancestry,
    Discipline,
    MonsterAbility,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Ability {
    pub name: Name,
    pub kind: AbilityKind,
    pub summary: String,
    pub effects: Vec<Effect>,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub enum Effect {
    AttackWith {
        class: Class,
        ad: i8,
    },
    /// A higher slot, for such attacks only.
    SoonerWith {
        class: Class,
        by: i8,
    },
    ThrownSpells(i8),
    Initiative(i8),
    Movement(i8),
    HitPoints(i8),
    Protection(i8),
    SkillChecks(i8),
    MightChecks(i8),
    AvoidGrapple(i8),
    EaseArmorAd(i8),
    EaseArmorMovement(i8),
    Proficient(Name),
    ShieldBash {
        ad: i8,
        damage: Dice,
    },
    GrappleFortune,
    /// With the damage that it does unless the creature lists its own.
    Overrun(Dice),
    /// Its wounds carry the creature's poison.
    Envenom,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
pub enum School {
    Arcane,
    Conjuration,
    Curse,
    Enchantment,
    Enigmatic,
    Furtherance,
    Shapeshifting,
    Summoning,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
pub enum Delivery {
    Thrown,
    /// Thrown, but with a bow's range.
    Ranged,
    /// Onto a hex up to three away.
    Creation,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Spell {
    pub name: Name,
    pub summary: String,
    pub kn: u8,
    pub school: School,
    pub delivery: Delivery,
    pub cost: u8,
    #[serde(default)]
    pub upkeep: u8,
    /// In turns. With neither this nor upkeep, what it leaves lasts for the fight.
    #[serde(default)]
    pub lasts: Option<u8>,
    pub effects: Vec<SpellEffect>,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub enum SpellEffect {
    /// By the caster's Might, from 0; the last row serves for any higher.
    Damage(Vec<Dice>),
    Blur,
    Fortune,
    Flux {
        entering: u8,
        staying: u8,
        ad: i8,
    },
    Summon(Name),
}

impl Spell {
    pub fn damage(&self, might: i32) -> Option<Dice> {
        self.effects.iter().find_map(|effect| match effect {
            SpellEffect::Damage(rows) => rows.get(might.max(0) as usize).or(rows.last()).copied(),
            _ => None,
        })
    }

    /// Cast at a foe, who may resist it.
    pub fn is_hostile(&self) -> bool {
        self.damage(0).is_some()
    }

    pub fn summons(&self) -> Option<Name> {
        self.effects.iter().find_map(|effect| if let SpellEffect::Summon(name) = effect { Some(*name) } else { None })
    }
}
