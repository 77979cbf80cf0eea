//! Weapons, armor, mounts and the bodies that carry them.

use std::fmt;

use serde::Deserialize;

use super::{Bonus, Rule};
use crate::{battle::Dice, files::Name};

/// Encumbrance, in hundredths.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(try_from = "f64")]
pub struct Enc(pub i32);

impl Enc {
    pub fn whole(self) -> i32 {
        self.0 / 100
    }
}

impl TryFrom<f64> for Enc {
    type Error = &'static str;

    fn try_from(enc: f64) -> Result<Self, Self::Error> {
        if (0.0..=999.0).contains(&enc) { Ok(Self((enc * 100.0).round() as i32)) } else { Err("ENC is from 0 to 999") }
    }
}

impl std::iter::Sum for Enc {
    fn sum<I: Iterator<Item = Self>>(all: I) -> Self {
        Self(all.map(|enc| enc.0).sum())
    }
}

impl fmt::Display for Enc {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(format!("{}.{:02}", self.0 / 100, self.0 % 100).trim_end_matches('0').trim_end_matches('.'))
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
pub enum Class {
    #[default]
    OneHanded,
    TwoHanded,
    Shield,
    Natural,
    Projectile,
    Thrown,
    /// Picked up and thrown, as far as strength allows.
    Improvised,
}

/// What a special hit does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
pub enum Special {
    #[default]
    Knockback,
    Impale,
    /// As its wielder has declared.
    Either,
    /// Nothing, and no hit knocks back.
    Plain,
    /// Any hit is a grapple.
    Hold,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
pub enum Edge {
    #[default]
    Blunt,
    Point,
    Axe,
    Sword,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
pub enum Rate {
    ByRank,
    Rounds(u8),
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Weapon {
    pub name: Name,
    pub category: Name,
    pub class: Class,
    pub damage: Dice,
    /// STR and DEX.
    pub needs: (u8, u8),
    pub enc: Enc,
    pub base: u8,
    /// Where it differs from the base for a parry.
    pub attack_base: Option<u8>,
    pub armor: u8,
    pub rank: u8,
    pub special: Special,
    pub edge: Edge,
    pub reach: u8,
    /// Effective and greatest.
    pub range: (u16, u16),
    pub rate: Rate,
    pub parries: bool,
    pub can_be_set: bool,
    #[serde(rename = "lance")]
    pub is_lance: bool,
    /// The potency of the poison in a wound that it makes.
    pub venom: u8,
    /// The entry that allows it, for one that anybody has.
    pub rule: Option<Rule>,
    /// A skill in place of its category's attack.
    pub skill: Option<Name>,
    /// For a thrown weapon that can be kept in the hand, the melee weapon whose skill it then uses.
    pub in_melee: Option<Name>,
    pub art: Option<Name>,
    /// Attack and parry, and then both for the off hand.
    #[serde(skip)]
    pub skills: [Option<Name>; 4],
}

impl Default for Weapon {
    fn default() -> Self {
        Self {
            name: Name::new("Weapon"),
            category: Name::new("Weapon"),
            class: Class::default(),
            damage: Dice::default(),
            needs: (0, 0),
            enc: Enc(0),
            base: 5,
            attack_base: None,
            armor: 0,
            rank: 3,
            special: Special::default(),
            edge: Edge::default(),
            reach: 1,
            range: (0, 0),
            rate: Rate::Rounds(1),
            parries: true,
            can_be_set: false,
            is_lance: false,
            venom: 0,
            rule: None,
            skill: None,
            in_melee: None,
            art: None,
            skills: [None; 4],
        }
    }
}

impl Weapon {
    pub fn is_missile(&self) -> bool {
        matches!(self.class, Class::Projectile | Class::Thrown | Class::Improvised)
    }

    /// It can be held, dropped and broken.
    pub fn is_item(&self) -> bool {
        !matches!(self.class, Class::Natural | Class::Improvised)
    }

    pub fn needs_both_hands(&self) -> bool {
        matches!(self.class, Class::TwoHanded | Class::Projectile)
    }

    pub fn can_parry(&self) -> bool {
        self.parries && !self.is_missile()
    }

    pub fn describe(&self) -> String {
        let special = match self.special {
            Special::Impale => ", impales",
            Special::Either => ", cuts or impales",
            _ => "",
        };
        let (damage, (str, dex), enc, armor) = (self.damage, self.needs, self.enc, self.armor);
        let how = match self.rate {
            _ if self.class == Class::Improvised => "thrown a cell for each point of STR past 1".into(),
            Rate::Rounds(rounds @ 2..) if self.is_missile() => {
                format!("range {}, a shot every {rounds} rounds", self.range.0)
            }
            _ if self.is_missile() => format!("range {}", self.range.0),
            _ if self.reach > 1 => format!("SR +{}, reach {}", self.rank, self.reach),
            _ => format!("SR +{}", self.rank),
        };
        match self.special {
            Special::Hold => "Catches hold, for a throw or a lock next round.".into(),
            _ if !self.is_item() && self.venom > 0 => format!("{damage}{special}, {how}, poison {}.", self.venom),
            _ if !self.is_item() => format!("{damage}{special}, {how}."),
            _ => {
                let needs = [("STR", str), ("DEX", dex)].into_iter().filter(|(_, least)| *least > 0);
                let needs: Vec<_> = needs.map(|(stat, least)| format!("{stat} {least}")).collect();
                let needs = if needs.is_empty() { String::new() } else { format!(" Needs {}.", needs.join(", ")) };
                format!("{damage}{special}, {how}, {armor} AP, {enc} ENC.{needs}")
            }
        }
    }
}

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Armor {
    pub name: Name,
    pub points: u8,
    /// A suit's, for SIZ up to 10, 15, 20 and beyond.
    pub enc: [Enc; 4],
    #[serde(default)]
    pub art: Option<Name>,
}

impl Armor {
    pub fn suit(&self, siz: i32) -> Enc {
        self.enc[((siz - 6) / 5).clamp(0, 3) as usize]
    }
}

#[derive(Clone, Copy, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Mount {
    pub name: Name,
    /// Cells in a strike rank.
    pub pace: u8,
    pub siz: u8,
    pub damage: Bonus,
    pub art: Name,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
pub enum Organ {
    Leg,
    /// An arm, a claw or a tail.
    Limb,
    Abdomen,
    Chest,
    Head,
}

impl Organ {
    pub fn is_limb(self) -> bool {
        matches!(self, Self::Leg | Self::Limb)
    }
}

/// A hit location.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Part {
    pub name: Name,
    pub is: Organ,
    /// Its share of the total hit points.
    share: (u8, u8),
    /// The highest d20 that hits it.
    pub melee: u8,
    pub missile: u8,
    /// Its share of a suit of armor.
    #[serde(default)]
    pub tenths: u8,
    /// On the diagram, which is 100 by 100: left, top, width and height.
    pub drawn: [u8; 4],
}

impl Part {
    pub fn hit_points(&self, total: i32) -> i32 {
        let (over, under) = (i32::from(self.share.0), i32::from(self.share.1).max(1));
        (((total + 2) / 3 * 3 * over + under - 1) / under).max(1)
    }
}

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Body {
    pub name: Name,
    /// A spirit has none.
    pub parts: Vec<Part>,
    /// The right and then the left.
    #[serde(default)]
    pub hands: Vec<Name>,
    /// Natural weapons, each with the part that it needs.
    #[serde(default)]
    pub weapons: Vec<(Name, Name)>,
    /// How many useless legs bring it down.
    #[serde(default)]
    pub falls_at: u8,
}

impl Body {
    pub fn part(&self, name: Name) -> Option<&Part> {
        self.parts.iter().find(|part| part.name == name)
    }

    pub fn find(&self, name: Name) -> Result<&Part, String> {
        self.part(name).ok_or_else(|| {
            let hint = crate::files::suggestion(name.as_str(), self.parts.iter().map(|part| part.name.as_str()));
            format!("unknown hit location \"{name}\"{hint}")
        })
    }

    pub fn located(&self, roll: i32, is_missile: bool) -> Option<&Part> {
        let highest = |part: &&Part| i32::from(if is_missile { part.missile } else { part.melee });
        self.parts.iter().filter(|part| roll <= highest(part)).min_by_key(highest).or(self.parts.last())
    }
}
