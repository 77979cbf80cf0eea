//! Everything about a Terhia fight that can change, as components.

use std::sync::Arc;

use bevy_ecs::prelude::*;
use serde::{Deserialize, Serialize};

use super::{
    content::{Condition, Effects, Kind, Lasting, Moon, Per, Tests, Traits},
    hero::Character,
    profile::Profile,
};
pub(crate) use crate::battle::change;
use crate::{
    battle::{Id, Side, Table, state},
    files::Name,
    grid::Cell,
    map::WallId,
};

/// Where a boon, hex, zone or sustained effect came from.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Origin {
    pub by: Id,
    /// The entry that describes it, and what it is called.
    pub entry: Name,
    pub name: Name,
    pub named: Option<Id>,
    pub element: Kind,
    pub form: u8,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Nature {
    Named(Condition),
    Boon(Traits),
    Hex(Traits),
    Mark(Traits),
}

/// How long something has left.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Term {
    pub lasting: Lasting,
    /// It began in the turn that is under way, which does not count.
    pub is_fresh: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Status {
    pub origin: Origin,
    pub nature: Nature,
    pub term: Term,
    pub stacks: i32,
    /// What shaking it off needs.
    pub difficulty: i32,
    /// What escaping it needs, where that is not its holder's Guard.
    pub escape: Option<i32>,
    /// Where its bearer was when it began.
    pub at: Cell,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Extent {
    Cells,
    /// It goes with its maker.
    Around(u8),
    Everywhere,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Structure {
    Square(Cell),
    Wall(WallId),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Stage {
    #[default]
    Between,
    Acting,
    /// Its summons do what they do unasked.
    Summons,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Tally {
    pub name: Name,
    pub whom: Option<Id>,
    pub per: Per,
    pub count: u8,
}

/// What governs relics, as the scene has it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Relics {
    #[default]
    Awake,
    /// Those of Dependency and Tether do nothing.
    Dormant,
    /// Those of Inversion hinder.
    Inverted,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Respite {
    Road,
    /// A Full Rest can be taken.
    Shelter,
    /// And the phase can be waited out.
    Town,
}

state! {
    "options" => #[derive(Default)] #[serde(default, deny_unknown_fields)] Options {
        /// With none, no school is favored.
        pub phase: Option<Moon>,
        pub surprised: Option<Name>,
        pub scouted: bool,
        pub dim: bool,
        pub relics: Relics,
        /// Its contract goes on after it, so winning it is not worth that Proof.
        pub unfinished: bool,
        /// Figures act in the order listed, and no Initiative is rolled.
        pub in_order: bool,
        pub camp: Option<Respite>,
    },
    "turns" => #[derive(Default)] Turns {
        pub is_open: bool,
        /// How many have begun.
        pub count: u32,
        pub active: Option<Id>,
        pub stage: Stage,
    },
    "ruins" => #[derive(Default)] Ruins { pub razed: Vec<Cell>, pub harm: Vec<(Structure, i32)> },
    "feats" => /** What the party has done toward its Proofs. */ #[derive(Copy, Default)] Feats {
        pub cross_reading: bool,
        pub join: bool,
        pub attrition: bool,
        /// The tier of a Boss that fell through its structure.
        pub structure: Option<super::content::Rank>,
    },
    "joins" => /** Each that has been made, and by whom. */ #[derive(Default)] Joins(pub Vec<(Name, [Id; 2])>),

    "profile" => Sheet(pub Arc<Profile>),
    "hero" => Hero {
        pub character: Arc<Character>,
        /// As the encounter named it.
        pub file: Option<Name>,
    },
    "starts" => /** What befalls it as the fight opens. */ Starts(pub Effects),
    "vitals" => #[derive(Copy, Default)] Vitals {
        /// Kept as what is gone, so that these follow their maximums.
        pub wounds: i32,
        pub spent: i32,
        pub resource: u8,
        pub marks: u8,
        /// How high its feet are, and how much of that is air.
        pub feet: i8,
        pub aloft: u8,
    },
    "statuses" => #[derive(Default)] Statuses(pub Vec<Status>),
    "budget" => /** What is left of its turn and its round. */ #[derive(Copy, Default)] Budget {
        pub actions: u8,
        pub plain_actions: u8,
        pub quicks: u8,
        pub reactions: u8,
        /// Moves not begun, and what is left of the one that is.
        pub moves: u8,
        pub steps: u8,
        /// Actions to be taken off its next turn.
        pub owed: u8,
        pub spares_used: u8,
        /// Squares gone, and deeds done, since its turn began.
        pub moved: u8,
        pub deeds: u8,
        pub has_acted: bool,
        pub has_quickened: bool,
        pub has_reacted: bool,
        pub has_pushed: bool,
        pub has_overdrawn: bool,
        pub has_sustained: bool,
        pub is_commanded: bool,
    },
    "initiative" => #[derive(Copy, Default)] Initiative {
        pub total: Option<i32>,
        /// Below 0 it acts early this round, and above 0 late.
        pub precedence: i16,
        pub last_round: u32,
        /// The first turn, by their count, after its own last one.
        pub waiting_since: u32,
        pub is_surprised: bool,
    },
    "memory" => #[derive(Default)] Memory {
        pub tallies: Vec<Tally>,
        /// Since its turn last began.
        pub attacked: Vec<Id>,
        pub attackers: Vec<Id>,
        pub last_hit: Vec<Id>,
        pub struck: Vec<Id>,
        pub read: Vec<Id>,
        pub read_squares: Vec<Cell>,
        /// What it has Read since its turn began, and not yet exploited.
        pub reading: Option<Vec<Id>>,
        pub has_killed: bool,
        /// A Reading has shown whom it means to attack, and it keeps to that.
        pub intent: Option<Id>,
    },
    "elements" => #[derive(Copy)] Elements { pub chosen: Kind, pub last: Option<Kind> },
    "stock" => #[derive(Default)] Stock { pub doses: Vec<Vec<Name>>, pub primed: Vec<Name> },
    "sustaining" => Sustaining {
        pub origin: Origin,
        pub targets: Vec<Id>,
        pub strain: u8,
        pub quick: bool,
        pub rounds: Option<Term>,
        pub upkeep: Effects,
    },
    "downed" => #[derive(Copy)] Downed { pub clock: u8, pub is_stable: bool },
    "dead" => #[derive(Copy)] Dead { pub turn: u32, pub killer: Option<Id>, pub has_fled: bool },
    "summoned" => #[derive(Copy)] Summoned { pub owner: Id, pub entry: Name, pub term: Term, pub is_unaided: bool },
    "enlisted" => /** The side that it goes back to. */ Enlisted(pub Side),
    "boss" => #[derive(Copy, Default)] Boss {
        /// From 0.
        pub phase: u8,
        pub was_stunned: bool,
        pub was_exploited: bool,
        pub has_interrupt: bool,
    },
    "pools" => /** A Grand Beast's left limb, body and right limb. */ Pools {
        pub left: [i32; 3],
        pub key: Option<u8>,
        /// It has been beaten through its key.
        pub is_undone: bool,
    },
    "losses" => /** The listed Cohesion that a Mob has lost since its last turn. */ #[derive(Default)] Losses(pub i32),
    "zone" => Zone {
        pub origin: Origin,
        pub extent: Extent,
        pub cells: Vec<Cell>,
        /// It is drawn as this.
        pub art: Option<Name>,
        pub term: Term,
        pub whom: Tests,
        pub traits: Traits,
        /// The way that it travels.
        pub heading: Cell,
        /// Each Boss that has checked against it, and whether it got free.
        pub bosses: Vec<(Id, bool)>,
    },
}

pub fn options(world: &World) -> &Options {
    static USUAL: std::sync::LazyLock<Options> = std::sync::LazyLock::new(Options::default);
    world.of(Id::TABLE).unwrap_or(&USUAL)
}

pub fn turn_count(world: &World) -> u32 {
    world.of::<Turns>(Id::TABLE).map_or(0, |turns| turns.count)
}

/// Whose turn it is. A summon's is its owner's.
pub fn is_turn_of(world: &World, id: Id) -> bool {
    let active = world.of::<Turns>(Id::TABLE).and_then(|turns| turns.active);
    active.is_some_and(|active| active == id || world.of::<Summoned>(id).is_some_and(|it| it.owner == active))
}

impl Status {
    pub fn condition(&self) -> Option<Condition> {
        if let Nature::Named(condition) = self.nature { Some(condition) } else { None }
    }

    pub fn is_hex(&self) -> bool {
        matches!(self.nature, Nature::Hex(_)) || self.condition().is_some_and(|it| !it.is_boon())
    }

    pub fn is_boon(&self) -> bool {
        matches!(self.nature, Nature::Boon(_)) || self.condition().is_some_and(Condition::is_boon)
    }

    pub fn name(&self) -> &'static str {
        self.condition().map_or(self.origin.name.as_str(), Condition::word)
    }

    /// Two of one key are one status.
    pub fn key(&self) -> StatusKey {
        match self.condition() {
            Some(Condition::Quarry) => StatusKey::Named(Condition::Quarry, Some(self.origin.by)),
            Some(condition) => StatusKey::Named(condition, None),
            None => StatusKey::Own(self.origin.name),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StatusKey {
    Named(Condition, Option<Id>),
    Own(Name),
}

impl Term {
    /// As a turn of whoever counts it ends. False when it has run out.
    pub fn count_down(&mut self) -> bool {
        let (Lasting::Rounds(left) | Lasting::MyRounds(left)) = &mut self.lasting else { return true };
        if !std::mem::take(&mut self.is_fresh) {
            *left = left.saturating_sub(1);
        }
        *left > 0
    }

    /// For taking the longer of two.
    pub fn length(self) -> u32 {
        match self.lasting {
            Lasting::Turn => 0,
            Lasting::Round => 1,
            Lasting::Rounds(left) | Lasting::MyRounds(left) => 2 * u32::from(left) + u32::from(self.is_fresh),
            Lasting::Sustained => 1000,
            Lasting::Fight => 1001,
        }
    }

    pub fn words(self) -> String {
        match self.lasting {
            Lasting::Rounds(1) | Lasting::MyRounds(1) => " For 1 more round.".into(),
            Lasting::Rounds(left) | Lasting::MyRounds(left) => format!(" For {left} more rounds."),
            Lasting::Round => " For this round.".into(),
            Lasting::Turn => " For this turn.".into(),
            Lasting::Sustained => " While sustained.".into(),
            Lasting::Fight => String::new(),
        }
    }
}

impl Memory {
    pub fn count(&self, name: Name, whom: Option<Id>) -> u8 {
        self.tallies
            .iter()
            .filter(|tally| tally.name == name && tally.whom == whom)
            .map(|tally| tally.count)
            .max()
            .unwrap_or(0)
    }

    pub fn tally(&mut self, name: Name, whom: Option<Id>, per: Per) {
        match self.tallies.iter_mut().find(|tally| (tally.name, tally.whom, tally.per) == (name, whom, per)) {
            Some(tally) => tally.count = tally.count.saturating_add(1),
            None => self.tallies.push(Tally { name, whom, per, count: 1 }),
        }
    }
}

pub fn note(list: &mut Vec<Id>, id: Id) {
    if !list.contains(&id) {
        list.push(id);
    }
}
