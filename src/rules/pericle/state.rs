//! Pericle's components: what a figure is, what is wrong with it, and where the turn has got to.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::content::{Mind, Poison, Score};
use crate::{
    battle::{Dice, Id, Look, Side, state},
    files::Name,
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
        pub natural: Vec<Name>,
        pub abilities: Vec<Name>,
        pub spells: Vec<Name>,
        pub skills: BTreeMap<Score, i8>,
        pub poison: Option<Poison>,
        pub overrun: Option<Dice>,
        pub tactics: Option<Name>,
    },
    "kit" => #[derive(Default)] Kit {
        /// At most two. A two-handed weapon works only when it is the one thing held.
        pub held: SmallVec<[Carried; 2]>,
        pub pack: Vec<Carried>,
    },
    "harm" => #[derive(Copy, Default)] Harm { pub wounds: u16, pub exhaustion: u16 },
    "hero" => Hero @;,
    "saga" => /** Saga Mode: this hero cannot die. */ Saga @;,
    "summoned" => Summoned @;,
    "karma" => Karma(pub u8),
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
    "flux_absorbed" => /** How much flux its armor has soaked up this fight. */ FluxAbsorbed(pub u16),

    "dropped" => Dropped(pub Carried),
    "flux" => #[derive(Copy)] Flux { pub entering: u8, pub staying: u8, pub ad: i8 },
    "ongoing" => /** A spell in effect: on a figure, or on this entity if it is a zone. */ #[derive(Copy)] Ongoing {
        pub spell: Name,
        pub caster: Id,
        pub on: Id,
        pub since: u32,
    },

    "opening" => /** How the encounter begins. */ #[derive(Copy)] Opening { pub surprise: Option<Side>, pub initiative: Option<Side> },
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
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Task {
    Move,
    Reposition,
    Act,
}
