//! Skills, maneuvers and spells, and the cultures and cults that teach them.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{super::state::State, Category};
use crate::{battle::Dice, files::Name};

/// What a skill or a maneuver lets the rules do. Content that leaves one out is played without it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
pub enum Rule {
    /// It can be rolled from the sheet.
    Check,
    WeaponAttack,
    WeaponParry,
    ShieldParry,
    Fist,
    Kick,
    Grapple,
    Dodge,
    Ride,
    Throw,
    Climb,
    Swim,
    Jump,
    FirstAid,
    MartialArts,
    Intensity,
    Set,
    Prepare,
    AlterIntent,
    Delay,
    Combine,
    SplitAttack,
    SplitParry,
    ParryDamages,
    SplitDodge,
    DodgeAndParry,
    MovingAttack,
    Opportunity,
    Disengage,
    StrikeObject,
    Knockback,
    SpecialKnockback,
    Impale,
    Extract,
    TwoWeapons,
    TwoHanded,
    FistParry,
    Immobilize,
    ThrowFoe,
    IntoMelee,
    IntoMass,
    SpiritCombat,
    Possession,
    Boost,
    Abort,
}

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Skill {
    pub name: Name,
    /// One with none stands for a whole family, and has no percentage of its own.
    #[serde(default)]
    pub category: Option<Category>,
    #[serde(default)]
    pub base: u8,
    /// It has no check box, so experience does not raise it.
    #[serde(default, rename = "studied")]
    pub is_studied: bool,
    /// Only experience does.
    #[serde(default, rename = "untaught")]
    pub is_untaught: bool,
    /// Percentiles lost for each ENC.
    #[serde(default)]
    pub burden: u8,
    pub about: String,
    pub effects: Vec<Rule>,
    #[serde(skip)]
    pub source: Source,
}

/// Whether a skill is listed in the book, or comes with a weapon or a spell.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Source {
    #[default]
    Listed,
    Weapon,
    Sorcery,
}

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Maneuver {
    pub name: Name,
    /// A person says what comes of it.
    #[serde(default, rename = "story")]
    pub is_story: bool,
    pub about: String,
    pub effects: Vec<Rule>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum School {
    #[default]
    Spirit,
    Divine,
    Sorcery,
}

impl School {
    pub fn word(self) -> &'static str {
        ["Spirit magic", "Divine magic", "Sorcery"][self as usize]
    }

    /// In cells.
    pub fn range(self) -> i32 {
        [50, 100, 10][self as usize]
    }

    /// How many rounds a temporal spell lasts.
    pub fn rounds(self) -> u32 {
        [25, 75, 50][self as usize]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
pub enum SpellEffect {
    Give(State),
    /// Once, past all armor.
    Disrupt(Dice),
    /// For each point, past all but magical armor.
    Blast(Dice),
    Heal,
    /// By as many magic points as go into it.
    HealWound,
    HealBody,
    Repair,
    Treat,
    Fear,
    Neutralize,
    Tap,
    /// A person says what comes of it.
    Story,
}

/// What is named as the spell is learnt.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
pub enum Subject {
    Species,
    Weapon,
    Characteristic,
}

fn one() -> u8 {
    1
}

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Spell {
    pub name: Name,
    pub school: School,
    #[serde(default = "one")]
    pub points: u8,
    /// It is variable, stackable or has an intensity that matters.
    #[serde(default)]
    pub varies: bool,
    #[serde(default, rename = "touch")]
    pub is_touch: bool,
    /// It needs its caster's concentration while it lasts.
    #[serde(default, rename = "active")]
    pub is_active: bool,
    /// Its target resists it.
    #[serde(default, rename = "hostile")]
    pub is_hostile: bool,
    #[serde(default)]
    pub clashes: Option<Name>,
    #[serde(default)]
    pub subject: Option<Subject>,
    pub icon: Name,
    pub about: String,
    pub effects: Vec<SpellEffect>,
}

impl Spell {
    pub fn has(&self, effect: SpellEffect) -> bool {
        self.effects.contains(&effect)
    }

    pub fn heals(&self) -> bool {
        [SpellEffect::Heal, SpellEffect::HealWound, SpellEffect::HealBody].into_iter().any(|effect| self.has(effect))
    }

    pub fn gives(&self) -> Option<State> {
        self.effects.iter().find_map(|effect| if let SpellEffect::Give(state) = effect { Some(*state) } else { None })
    }
}

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Culture {
    pub name: Name,
    pub about: String,
    pub schools: Vec<School>,
    /// By weapon category. Each takes the place of the weapon's own base.
    pub attack: BTreeMap<Name, u8>,
    pub parry: BTreeMap<Name, u8>,
    /// The same, by skill.
    #[serde(skip)]
    pub bases: BTreeMap<Name, u8>,
}

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Cult {
    pub name: Name,
    pub about: String,
    pub spells: Vec<Name>,
}
