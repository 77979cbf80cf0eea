//! Pericle's components: what a figure is, what is wrong with it, and where the turn has got to.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::{
    content::{Build, Class, Effect, Hazard, MOST_STONES, Mind, Poison, Score},
    hero::Character,
};
use crate::{
    battle::{Dice, Id, Look, Side, state},
    files::Name,
    grid::{Cell, Size},
};

pub const HEROES: Side = Side(0);
pub const ENEMIES: Side = Side(1);

pub fn other(side: Side) -> Side {
    if side == HEROES { ENEMIES } else { HEROES }
}

state! {
    "stats" => Stats {
        pub kind: Name,
        pub look: Look,
        pub mind: Mind,
        pub build: Build,
        pub mt: i8,
        pub dx: i8,
        pub kn: i8,
        pub hp: u16,
        pub movement: u8,
        pub flight: Option<u8>,
        pub grapple: Option<i8>,
        pub hide: u8,
        pub armor: Option<Name>,
        pub tailored: bool,
        pub armor_stones: Stones,
        /// What Sunder has taken off its hide and armor.
        pub sundered: u8,
        pub worn: Vec<Name>,
        /// What it carries that is never held: tools, spare armor and loose runestones.
        pub sundries: Vec<Name>,
        pub natural: Vec<Name>,
        pub abilities: Vec<Name>,
        pub masteries: Vec<Class>,
        pub spells: Vec<Name>,
        pub skills: BTreeMap<Score, i8>,
        pub poison: Option<Poison>,
        pub overrun: Option<Dice>,
        pub tactics: Option<Name>,
        /// It is in a guise, and its gear is no part of it.
        pub is_morphed: bool,
        pub is_image: bool,
        /// What spells, a rage, its sundries and its armor's runestones do to it, each with its cause.
        pub charms: Vec<(Name, Effect)>,
        /// What its abilities do for it just now. It is asked for too often to be looked up each time.
        pub learnt: Vec<(Name, Effect)>,
    },
    "kit" => #[derive(Default)] Kit {
        /// At most two. A two-handed weapon works only when it is the one thing held.
        pub held: SmallVec<[Carried; 2]>,
        pub pack: Vec<Carried>,
    },
    "harm" => #[derive(Copy, Default)] Harm {
        pub wounds: u16,
        pub exhaustion: u16,
        /// Hit points lent by a spell, which are lost first.
        pub lent: u16,
    },
    "hero" => Hero @;,
    "saga" => /** Saga Mode: this hero cannot die. */ Saga @;,
    "summoned" => Summoned @;,
    "karma" => Karma(pub u8),
    "career" => /** The character that it is, as of its last change in camp. */ Career { pub file: Option<Name>, pub hero: Character },
    "quiver" => /** Only where ammunition is counted. */ #[derive(Copy)] Quiver { pub left: u16, pub spent: u16 },
    "grudges" => #[derive(Default)] Grudges {
        pub damage: BTreeMap<Id, u16>,
        pub latest_hitter: Option<Id>,
        pub last_target: Option<Id>,
    },
    "doings" => /** What a figure has done this turn. */ #[derive(Copy, Default)] Doings {
        /// Hexes moved, once its Movement is over.
        pub moved: Option<u8>,
        /// It has left its hex, by any means.
        pub shifted: bool,
        pub may_overrun: bool,
        /// It has just caught the edge of a pit, and cannot climb yet.
        pub caught_edge: bool,
        /// A large figure's one free turn in Repositioning is spent.
        pub turned: bool,
        /// The computer has picked its facing, so its player is not asked again.
        pub faced: bool,
        /// Its slot has begun, so ticks and upkeep are paid.
        pub slot_open: bool,
        /// It may act now.
        pub is_up: bool,
        /// It is up only by virtue of a bonus to one kind of attack.
        pub is_early: bool,
        /// It has let that early slot go.
        pub waived: bool,
        pub acted: bool,
        /// Below 0 it has been ruled to act early, and above 0 late.
        pub precedence: i16,
        /// Above 0 it has won the roll among those who act first, and below 0 lost it.
        pub race: i8,
        pub began_embattled: bool,
        pub attacks: u8,
        pub used_off_hand: bool,
        /// It has sprung up, for a hex of its Movement.
        pub sprang: bool,
        pub tumbled: bool,
        pub stumbled: bool,
        /// A trap has ended its moving for the turn.
        pub trapped: bool,
        pub taunted: bool,
        pub quick_drew: bool,
        pub cast_moving: bool,
        pub reworked: bool,
        pub recast: bool,
        /// It was summoned this turn, and may only attack.
        pub is_new: bool,
        /// A wilful servant has been mastered for the turn.
        pub is_bidden: bool,
    },
    "declared" => /** How a figure uses its Disciplines, until it says otherwise. */ #[derive(Copy, Default)] Declared {
        /// How many of its Weapon Masteries go to damage, and not to hitting.
        pub mastery_damage: u8,
        pub element: Option<Element>,
        pub spell_strike: Option<Name>,
        pub delved: Option<Name>,
        pub overcharges: bool,
        pub aims: bool,
        pub parries: bool,
        pub attacks_once: bool,
        pub whirls: bool,
        pub lets_pass: bool,
    },
    "delayed" => /** Until that figure has acted, or else until last. */ Delayed(pub Option<Id>),

    "embattled" => Embattled @;,
    "prone" => Prone @;,
    "flying" => Flying @;,
    "defending" => Defending @;,
    "surprised" => Surprised @;,
    "unconscious" => Unconscious @;,
    "dead" => Dead @;,
    "blurred" => Blurred @;,
    "lucky" => Lucky @;,
    "grappled" => /** Those in one pile share an id. */ Grappled(pub Id),
    "stunned" => /** What it has still to lose. */ #[derive(Copy)] Stunned { pub action: bool, pub movement: bool },
    "pinned" => #[derive(Copy)] Pinned { pub by: Id, pub since: u32 },
    "bleeding" => #[derive(Copy)] Bleeding { pub by: Id, pub ticks: u8 },
    "poisoned" => #[derive(Copy)] Poisoned { pub poison: Poison, pub by: Id, pub ad: i8 },
    "chilled" => #[derive(Copy)] Chilled { pub by: Id, pub since: u32 },
    "hooked" => #[derive(Copy)] Hooked { pub item: Name, pub by: Id, pub since: u32 },
    "terrified" => /** Its next Action is to Defend. */ Terrified @;,
    "paralysed" => Paralysed @;,
    "alert" => /** It has no side or rear. */ Alert @;,
    "readied" => /** The foes that it threatened as the turn began. */ Readied(pub Vec<Id>),
    "entangled" => /** By the tentacles of this field. */ #[derive(Copy)] Entangled(pub Id),
    "berserk" => #[derive(Copy)] Berserk { pub since: u32 },
    "taunted" => #[derive(Copy)] Taunted { pub by: Id, pub is_goaded: bool },
    "minion" => /** It does only what it is told. */ #[derive(Copy)] Minion { pub master: Id, pub bond: Bond, pub quarry: Option<Id> },
    "controlled" => /** The side that it goes back to. */ Controlled(pub Side),
    "true_form" => TrueForm { pub stats: Stats, pub size: Size },
    "chanting" => /** A spell of several Actions, so far. */ #[derive(Copy)] Chanting { pub spell: Name, pub on: Id, pub round: u32, pub done: u8 },
    "last_spell" => /** The latest that it could cast again for nothing. */ #[derive(Copy)] LastSpell { pub spell: Name, pub round: u32 },
    "had_today" => /** The once-a-day spells that it has had. */ #[derive(Default)] HadToday(pub Vec<Name>),
    "flux_absorbed" => /** How much flux its armor has soaked up this fight. */ FluxAbsorbed(pub u16),

    "dropped" => Dropped(pub Carried),
    "planted" => /** A dropped shield that has been set up as cover. */ Planted @;,
    "sprung" => /** A hidden field that has caught one of its caster's foes. */ Sprung @;,
    "field" => /** What a spell has left on the ground. */ Field { pub hazard: Hazard, pub cells: Vec<Cell>, pub element: Option<Element> },
    "gates" => /** On the table: the ends of each Gateway. */ #[derive(Default)] Gates(pub Vec<[Cell; 2]>),
    "ongoing" => /** A spell in effect: on a figure, or on this entity if it is a field. */ #[derive(Copy)] Ongoing {
        pub spell: Name,
        pub caster: Id,
        pub on: Id,
        pub since: u32,
        pub lasts: Option<u8>,
        /// The Exhaustion that the caster chose to put into it.
        pub power: u8,
        pub chosen: Option<Effect>,
        /// The hit points that it lent.
        pub lent: u16,
    },

    "opening" => /** How the encounter begins. */ #[derive(Copy)] Opening {
        pub surprise: Option<Side>,
        pub initiative: Option<Side>,
        pub moves_first: Option<Side>,
        /// The first turn was a Stalker's, so its Initiative holds for the second.
        pub was_stalked: bool,
    },
    "darkness" => /** On the table. Under the optional rule it `is_deep`. */ #[derive(Copy)] Darkness { pub is_deep: bool },
    "camp" => /** On the table, between fights. */ #[derive(Copy)] Camp(pub Respite),
    "lockpicks" => /** On the table: a lock needs a lockpick. */ Lockpicks @;,
    "initiative" => #[derive(Copy)] Initiative { pub winner: Side, pub moves_first: Side },
    "agenda" => /** How far this turn has got. */ #[derive(Copy, Default)] Agenda {
        pub initiative_rolled: bool,
        pub teams_moved: u8,
        pub repositionings: u8,
        pub defend_declared: bool,
        pub blow_struck: bool,
    },
    "awaited" => #[derive(Copy)] Awaited { pub side: Side, pub to: Task },
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Carried {
    pub name: Name,
    /// A crossbow that has been shot.
    pub unloaded: bool,
    /// A torch that is burning.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub lit: bool,
    #[serde(default, skip_serializing_if = "Stones::is_empty")]
    pub stones: Stones,
}

/// The runestones in an item. Those that work come first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Stones(pub [Option<Name>; MOST_STONES]);

impl Stones {
    pub fn is_empty(&self) -> bool {
        self.0[0].is_none()
    }

    pub fn names(self) -> impl Iterator<Item = Name> {
        self.0.into_iter().flatten()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Element {
    Fire,
    Ice,
    Air,
}

/// Why a minion serves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Bond {
    Friendship,
    Undeath,
    Pact,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Task {
    Move,
    Reposition,
    Act,
}

/// What a halt between fights allows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub enum Respite {
    Road,
    Rest,
    Recovery { nights: u8 },
    ExtendedRecovery,
}

impl Respite {
    pub fn is_recovery(self) -> bool {
        matches!(self, Self::Recovery { .. } | Self::ExtendedRecovery)
    }
}
