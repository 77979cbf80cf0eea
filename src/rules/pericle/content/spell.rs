//! Spells as files write them.

use serde::{Deserialize, Serialize};

use super::Effect;
use crate::{battle::Dice, files::Name};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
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
    /// On the caster alone.
    Own,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
pub enum Area {
    /// Up to this many that adjoin each other, picked by the caster.
    Hexes(u8),
    /// A hex, and all within this many of it.
    Burst(u8),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
pub enum Whom {
    Foe,
    Friend,
    Anyone,
    Corpse,
    DeadFriend,
}

/// What a target must be.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
pub enum Limit {
    MightUnder(i8),
    /// The first, or the second if nobody else is in the area.
    MightUnderOrAlone(i8, i8),
    HpAtMost(u16),
    OneHex,
    Animal,
    Humanoid,
    /// Nobody has cast it on this figure today.
    OnceADay,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
pub enum Resistance {
    /// An opposed Knowledge check, for a target with at least this much.
    Opposed(i8),
    /// The target rolls at its Knowledge less the caster's.
    Save,
}

/// What is otherwise against a target with at least this Might.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Mighty {
    pub mt: i8,
    #[serde(default)]
    pub cost: Option<u8>,
    #[serde(default)]
    pub lasts: Option<u8>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Spell {
    pub name: Name,
    pub summary: String,
    #[serde(default)]
    pub icon: Option<Name>,
    pub kn: u8,
    #[serde(default)]
    pub xp: u8,
    pub school: School,
    pub delivery: Delivery,
    /// With one, it is aimed at a hex.
    #[serde(default)]
    pub area: Option<Area>,
    /// Unless given, a foe for a Curse or for damage, and otherwise a friend.
    #[serde(default)]
    pub on: Option<Whom>,
    #[serde(default)]
    pub only: Vec<Limit>,
    #[serde(default)]
    pub resisted: Option<Resistance>,
    #[serde(default)]
    pub mighty: Option<Mighty>,
    pub cost: u8,
    /// The least and the most Exhaustion that the caster may add. Effects and upkeep grow with it.
    #[serde(default)]
    pub spends: Option<(u8, u8)>,
    /// Wounds that the caster takes.
    #[serde(default)]
    pub life: u8,
    #[serde(default)]
    pub upkeep: u8,
    /// Upkeep falls every second turn.
    #[serde(default)]
    pub slow_upkeep: bool,
    /// In turns. With neither this nor upkeep, what it leaves lasts for the fight.
    #[serde(default)]
    pub lasts: Option<u8>,
    /// How many Actions running it takes, if more than one.
    #[serde(default)]
    pub actions: u8,
    /// Casting it again ends it wherever it was.
    #[serde(default)]
    pub sole: bool,
    /// It can be cast between fights.
    #[serde(default)]
    pub outside: bool,
    pub effects: Vec<SpellEffect>,
}

/// What a spell leaves on the ground.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub enum Hazard {
    Flux { entering: u8, staying: u8, ad: i8 },
    Storm(Dice),
    Grease { misfortune: u8 },
    Trap,
    Tentacles { grapple: i8, ad: i8, damage: Dice },
    Gateway,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub enum SpellEffect {
    /// By the caster's Might, from 0; the last row serves for any higher.
    Damage(Vec<Dice>),
    Blur,
    Fortune,
    /// For as long as the spell lasts.
    Grant(Effect),
    /// The same, but the caster picks one by its label.
    GrantOne(Vec<(Name, Effect)>),
    Field(Hazard),
    Summon(Name),
    /// What is summoned obeys only on turns when it loses an opposed Knowledge check.
    Wilful,
    /// Of any one of these creatures.
    Image(Vec<Name>),
    /// The creature's `hp` and `mt` are added to the caster's.
    Guise(Name),
    Control,
    /// The zombie loses a point of Dexterity unless it has no more Might than this.
    Raise {
        deft_up_to: Option<i8>,
    },
    Revive,
    Terrify,
    Trip,
    DropItem,
    ShatterItem,
    /// With the caster, or with anyone within this many hexes of the caster.
    Swap(u8),
    Telekinesis,
    Teleport,
    /// On the caster's own hex, it reaches this far.
    Dispel(u8),
    TransferWounds,
    WordOfDeath,
    /// Any thrown or creation spell up to this Knowledge can be cast, at the cost of both.
    Delve(u8),
    /// Shows where the story's choices lead. It is of no use in a fight.
    Augur,
}

/// What a spell is aimed at.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mark {
    Nothing,
    Figure,
    Hex,
}

impl Spell {
    pub fn damage(&self, might: i32) -> Option<Dice> {
        self.effects.iter().find_map(|effect| match effect {
            SpellEffect::Damage(rows) => rows.get(might.max(0) as usize).or(rows.last()).copied(),
            _ => None,
        })
    }

    pub fn does(&self, effect: &SpellEffect) -> bool {
        self.effects.contains(effect)
    }

    pub fn mark(&self) -> Mark {
        match self.delivery {
            _ if self.area.is_some() || self.does(&SpellEffect::Teleport) => Mark::Hex,
            Delivery::Creation => Mark::Hex,
            Delivery::Own => Mark::Nothing,
            Delivery::Thrown | Delivery::Ranged => Mark::Figure,
        }
    }

    pub fn whom(&self) -> Whom {
        let is_harmful = self.school == School::Curse || self.damage(0).is_some();
        self.on.unwrap_or(if is_harmful { Whom::Foe } else { Whom::Friend })
    }

    /// Cast at a foe, who may ward it off.
    pub fn is_hostile(&self) -> bool {
        self.mark() == Mark::Figure && self.whom() == Whom::Foe
    }

    /// The creatures that it may put on the board.
    pub fn conjures(&self) -> &[Name] {
        let names = self.effects.iter().find_map(|effect| match effect {
            SpellEffect::Summon(name) => Some(std::slice::from_ref(name)),
            SpellEffect::Image(names) => Some(&names[..]),
            _ => None,
        });
        names.unwrap_or_default()
    }

    pub fn hazard(&self) -> Option<Hazard> {
        self.effects
            .iter()
            .find_map(|effect| if let SpellEffect::Field(hazard) = effect { Some(*hazard) } else { None })
    }

    /// If it makes zombies: the Might up to which they keep their Dexterity, if any do.
    pub fn raises(&self) -> Option<Option<i8>> {
        self.effects
            .iter()
            .find_map(|it| if let SpellEffect::Raise { deft_up_to } = *it { Some(deft_up_to) } else { None })
    }

    pub fn delves(&self) -> Option<u8> {
        self.effects.iter().find_map(|effect| if let SpellEffect::Delve(kn) = effect { Some(*kn) } else { None })
    }

    /// Whether it stays on a figure as a condition.
    pub fn is_charm(&self) -> bool {
        use SpellEffect::{Blur, Fortune, Grant, GrantOne};
        self.effects.iter().any(|effect| matches!(effect, Blur | Fortune | Grant(_) | GrantOne(_)))
    }

    pub fn icon(&self) -> &'static str {
        self.icon.map_or("spell", Name::key)
    }

    /// What is wrong with how it is put together.
    pub fn check(&self) -> Result<(), &'static str> {
        use SpellEffect::*;
        let fault = |effect: &SpellEffect| match effect {
            Damage(rows) if rows.is_empty() => Some("Damage needs at least one row of dice"),
            GrantOne(options) if options.is_empty() => Some("GrantOne needs something to pick"),
            Image(names) if names.is_empty() => Some("Image needs a creature"),
            Summon(_) | Image(_) | Wilful if self.delivery != Delivery::Creation || self.area.is_some() => {
                Some("Summon and Image are for Creation spells with no area")
            }
            Guise(_) | Teleport | Delve(_) if self.delivery != Delivery::Own || self.area.is_some() => {
                Some("Guise, Teleport and Delve are for Own spells with no area")
            }
            Field(_) | Dispel(_) if self.mark() != Mark::Hex || self.delivery == Delivery::Own => {
                Some("Field and Dispel are for Creation spells, or those with an area")
            }
            Raise { .. } if self.on != Some(Whom::Corpse) => Some("Raise needs \"on: Corpse\""),
            Revive if self.on != Some(Whom::DeadFriend) => Some("Revive needs \"on: DeadFriend\""),
            Damage(_) | Raise { .. } | Revive | Swap(_) | Telekinesis | TransferWounds | WordOfDeath | Control
                if self.mark() != Mark::Figure =>
            {
                Some("that effect is for Thrown and Ranged spells with no area")
            }
            _ => None,
        };
        match (self.area, self.spends) {
            (Some(Area::Hexes(0 | 20..) | Area::Burst(11..)), _) => {
                Err("an area is 1 to 19 Hexes, or a Burst of up to 10")
            }
            (_, Some((least, most))) if least > most || most > 20 => {
                Err("it spends from a least to a most of up to 20")
            }
            _ => self.effects.iter().find_map(fault).map_or(Ok(()), Err),
        }
    }
}
