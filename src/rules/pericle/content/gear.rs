//! Weapons, shields, armor, potions and scrolls.

use serde::{Deserialize, Serialize};

use super::Spell;
use crate::{
    battle::Dice,
    files::{Name, Named},
};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Class {
    Sword,
    Axe,
    Hammer,
    Polearm,
    Bow,
    Crossbow,
    /// Slings and darts.
    Simple,
    /// Teeth and claws, which need no hand and cannot be dropped.
    Natural,
    /// Spells and shield bashes, which stun on a crit.
    Other,
    /// Fists, cesti and mage staves, which have no crit effect.
    #[default]
    Plain,
}

impl Class {
    pub fn shoots(self) -> bool {
        matches!(self, Self::Bow | Self::Crossbow | Self::Simple)
    }
}

#[derive(
    bevy_ecs::component::Component, Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize,
)]
pub enum Reach {
    #[default]
    Adjacent,
    Two,
    /// Two or three hexes, and never one.
    Pike,
}

impl Reach {
    pub fn distances(self) -> std::ops::RangeInclusive<i32> {
        match self {
            Self::Adjacent => 1..=1,
            Self::Two => 1..=2,
            Self::Pike => 2..=3,
        }
    }
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Weapon {
    pub name: Name,
    pub damage: Dice,
    /// The Might that it takes to wield.
    #[serde(default)]
    pub mt: u8,
    #[serde(default)]
    pub class: Class,
    /// A special weapon's second class.
    #[serde(default)]
    pub also: Option<Class>,
    /// Needs its own Discipline.
    #[serde(default)]
    pub special: bool,
    #[serde(default)]
    pub two_handed: bool,
    /// Its damage when the other hand is free.
    #[serde(default)]
    pub in_both_hands: Option<Dice>,
    #[serde(default)]
    pub reach: Reach,
    #[serde(default)]
    pub thrown: bool,
    /// Present if it can be used in a Grapple: the damage that it gains there.
    #[serde(default)]
    pub in_pile: Option<u8>,
    /// One attack strikes every foe in front.
    #[serde(default)]
    pub sweeps: bool,
    /// Attacks beyond the first, as a hydra's heads make.
    #[serde(default)]
    pub more_attacks: u8,
    /// A wand or a mage's staff.
    #[serde(default)]
    pub focus: bool,
    /// No Weapon Mastery helps with it.
    #[serde(default)]
    pub unmastered: bool,
    /// It can be lit, like a torch.
    #[serde(default)]
    pub burns: bool,
    /// In gold coins. Without one it is not for sale.
    #[serde(default)]
    pub price: Option<u16>,
    #[serde(default)]
    pub art: Option<Name>,
    /// Its place among what its wielder holds.
    #[serde(skip)]
    pub hand: Option<u8>,
}

impl Weapon {
    pub fn plain(name: Name, damage: Dice, class: Class) -> Self {
        Self {
            name,
            damage,
            class,
            mt: 0,
            also: None,
            special: false,
            two_handed: false,
            in_both_hands: None,
            reach: Reach::Adjacent,
            thrown: false,
            in_pile: None,
            sweeps: false,
            more_attacks: 0,
            focus: false,
            unmastered: false,
            burns: false,
            price: None,
            art: None,
            hand: None,
        }
    }

    pub fn is(&self, class: Class) -> bool {
        self.class == class || self.also == Some(class)
    }

    /// A dart does as well as being shot, and a wand does not.
    pub fn strikes(&self) -> bool {
        (!self.class.shoots() || self.thrown) && self.damage != Dice::default()
    }

    pub fn uses_ammunition(&self) -> bool {
        matches!(self.class, Class::Bow | Class::Crossbow)
    }

    pub fn suits_a_pile(&self) -> bool {
        self.in_pile.is_some() || self.class == Class::Natural
    }
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Shield {
    pub name: Name,
    pub armor: u8,
    pub ad: i8,
    /// What it counts toward Carrying Capacity.
    pub load: u8,
    /// It can be set up as cover.
    #[serde(default)]
    pub stands: bool,
    #[serde(default)]
    pub price: Option<u16>,
    pub art: Name,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Armor {
    pub name: Name,
    pub armor: u8,
    pub ad: i8,
    pub movement: i8,
    #[serde(default)]
    pub price: Option<u16>,
    /// The price of a tailored suit.
    #[serde(default)]
    pub tailored: Option<u16>,
    pub art: Name,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Potion {
    pub name: Name,
    #[serde(default)]
    pub heals: Dice,
    /// Added for the day to an attribute of the drinker's choice.
    #[serde(default)]
    pub boosts: i8,
    /// Or else to a skill.
    #[serde(default)]
    pub boosts_skill: i8,
    #[serde(default)]
    pub price: Option<u16>,
    /// Rolled twice, keeping the better.
    #[serde(default)]
    pub fortune: bool,
    pub art: Name,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Scroll {
    pub name: Name,
    pub spell: Name,
}

impl Scroll {
    /// Every spell has one, if its name leaves room.
    pub fn of(spell: &Spell) -> Option<Self> {
        let name = (spell.name.as_str().len() <= 50).then(|| Name::new(&format!("Scroll of {}", spell.name)))?;
        Some(Self { name, spell: spell.name })
    }
}

/// Anything that can be held.
#[derive(Clone, Copy, Debug)]
pub enum Item {
    Weapon(Weapon),
    Shield(Shield),
    Potion(Potion),
    Scroll(Scroll),
}

impl Item {
    pub fn art(&self) -> Option<Name> {
        match self {
            Self::Weapon(weapon) => weapon.art,
            Self::Shield(shield) => Some(shield.art),
            Self::Potion(potion) => Some(potion.art),
            Self::Scroll(_) => Some(Name::new("scroll")),
        }
    }

    /// Drawn from a belt or a back, where the rest must be fetched from a bag.
    pub fn is_arms(&self) -> bool {
        matches!(self, Self::Weapon(_) | Self::Shield(_))
    }

    pub fn load(&self) -> i32 {
        match self {
            Self::Weapon(weapon) if weapon.mt == 0 || (weapon.is(Class::Sword) && weapon.mt == 1) => 0,
            Self::Weapon(weapon) => 1 + i32::from(weapon.two_handed),
            Self::Shield(shield) => shield.load.into(),
            Self::Potion(_) | Self::Scroll(_) => 0,
        }
    }
}

impl Named for Item {
    const KIND: &'static str = "weapon or item";

    fn name(&self) -> Name {
        match self {
            Self::Weapon(Weapon { name, .. })
            | Self::Shield(Shield { name, .. })
            | Self::Potion(Potion { name, .. })
            | Self::Scroll(Scroll { name, .. }) => *name,
        }
    }
}
