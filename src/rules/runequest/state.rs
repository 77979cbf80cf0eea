//! All that a fight remembers.

use std::sync::Arc;

use bevy_ecs::prelude::*;
use serde::{Deserialize, Serialize};

use super::{
    action::Action,
    character::{Character, Wound},
    content::Fumes,
};
pub(crate) use crate::battle::change;
use crate::{
    battle::{Aim, Id, Table, state},
    files::Name,
    grid::Cell,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Item {
    pub name: Name,
    /// Armor points lost, and how many of those are past repair.
    pub dents: u8,
    pub scars: u8,
    /// Rounds of work before it can shoot again.
    pub unloaded: u8,
}

impl Item {
    pub fn new(name: Name) -> Self {
        Self { name, dents: 0, scars: 0, unloaded: 0 }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum State {
    Dead,
    Prone,
    Bleeding,
    Exhausted,
    Heroic,
    Surprised,
    Unseen,
    Poisoned,
    Burning,
    Choking,
    Tending,
    Studied,
    // Fumbles.
    LostAttacks,
    LostParries,
    LostDodges,
    NoAttacks,
    NoParry,
    Floored,
    Lamed,
    Dazzled,
    Blinded,
    Exposed,
    Shaken,
    // Magic.
    Befuddled,
    Maddened,
    Bladesharp,
    Countermagic,
    Demoralized,
    Protection,
    Speedart,
    Absorption,
    Berserk,
    Commanded,
    Commanding,
    Collapsed,
    Shield,
    SoulSight,
    TrueWeapon,
    DamageResistance,
    MysticVision,
    Palsy,
    SpellResistance,
    Stupefied,
    Tapping,
    Treated,
    // Spirits.
    Visible,
    Haunting,
    Haunted,
    Possessed,
}

/// The spell behind a status.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Magic {
    pub spell: Name,
    pub strength: i32,
    pub caster: Id,
    /// The round and the strike rank on which it was cast.
    pub cast: (u32, i32),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Status {
    pub state: State,
    pub power: i32,
    /// The last round that it holds for.
    pub until: Option<u32>,
    /// Rounds that have been counted toward something, or are still to be.
    pub count: i32,
    pub magic: Option<Magic>,
    /// The weapon or the location that it is on.
    pub on: Option<Name>,
    pub other: Option<Id>,
}

impl Status {
    pub fn new(state: State) -> Self {
        Self { state, power: 1, until: None, count: 0, magic: None, on: None, other: None }
    }

    pub fn of(state: State, power: impl Into<i32>) -> Self {
        Self { power: power.into(), ..Self::new(state) }
    }

    pub fn until(self, round: u32) -> Self {
        Self { until: Some(round), ..self }
    }
}

/// What its wounds and its statuses come to. `health::take_stock` keeps it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Plight {
    pub is_senseless: bool,
    /// Its chest or abdomen is at 0.
    pub is_disabled: bool,
    pub is_in_shock: bool,
    pub cannot_stand: bool,
    /// A bit for each of its body's parts.
    pub useless: u32,
}

/// One thing that a figure has said that it will do.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Act {
    pub action: Action,
    pub aim: Aim,
    /// The rank on which it was done, or given up.
    pub done: Option<i32>,
    /// Its target was already down.
    pub is_merciless: bool,
    /// A spell that was begun in an earlier round.
    pub is_carried: bool,
}

impl Act {
    pub fn new(action: Action, aim: Aim) -> Self {
        Self { action, aim, done: None, is_merciless: false, is_carried: false }
    }

    pub fn target(&self) -> Option<Id> {
        if let Aim::Figure(id) = self.aim { Some(id) } else { None }
    }
}

/// How a figure's strike ranks have gone so far.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Timing {
    /// Ranks that have gone on getting ready.
    pub delay: i32,
    /// It has chosen to wait until this one.
    pub floor: i32,
    /// The last that it moved on, or 0.
    pub stepped: i32,
    /// That of its last blow, shot or spell.
    pub last: Option<i32>,
    /// That was a shot, so the next needs a missile made ready.
    pub has_shot: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Use {
    Attack(Name),
    Parry(Name),
    Dodge,
}

/// A weapon that is stuck in someone.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Lodged {
    pub item: Item,
    /// With none, it is in the shield.
    pub part: Option<Name>,
    pub by: Id,
    /// It was not shot or thrown, so its owner can pull it free.
    pub was_thrust: bool,
    pub since: u32,
}

state! {
    "sheet" => Sheet(pub Arc<Character>),
    "origin" => /** The file that it came from, and what that held. */ Origin { pub file: Name, pub character: Arc<Character> },
    "kit" => #[derive(Default)] Kit {
        /// Right and left. A weapon that takes both is in the right.
        pub hands: [Option<Item>; 2],
        pub pack: Vec<Item>,
        pub missiles: u8,
        pub mount: Option<Name>,
        /// Locations whose armor has fallen off.
        pub bare: Vec<Name>,
        pub thrusts: bool,
    },
    "vitals" => #[derive(Default)] Vitals {
        pub wounds: Vec<Wound>,
        pub maimed: Vec<Name>,
        pub lodged: Vec<Lodged>,
        pub tired: i32,
        pub magic_points: i32,
        pub statuses: Vec<Status>,
        pub plight: Plight,
        /// Skills that are due an experience roll.
        pub checks: Vec<Name>,
        pub pow_check: bool,
    },
    "doings" => /** A figure's round. */ #[derive(Default)] Doings {
        pub acts: Vec<Act>,
        pub is_stated: bool,
        /// Its next statement will leave room for another.
        pub wants_more: bool,
        /// As it was stated, for the next round to repeat.
        pub stated: Vec<(Action, Aim)>,
        pub timing: Timing,
        pub uses: Vec<Use>,
        /// Whom its Dodge covers, and whether at half. Missiles are nobody's.
        pub dodging: Vec<(Option<Id>, bool)>,
        /// The second half of a split defense.
        pub halves: Vec<Use>,
        /// The weapon in its right hand has been rolled for, so one like it in the left comes next.
        pub is_right_spent: bool,
        /// A weapon that is being pulled out of a wound, and the rank on which it is free.
        pub tangled: Option<(Name, i32)>,
        pub first_step: i32,
        pub ranks_moved: i32,
        /// Half cells that its last rank of movement has put toward the next step.
        pub spare: i32,
        pub is_stopped: bool,
        /// Those who had it engaged as it stated its intent.
        pub leaving: Vec<Id>,
        /// It has disengaged, and can leave with no parting blow.
        pub is_clear: bool,
        /// It has done more than parry and dodge.
        pub was_active: bool,
        pub has_altered: bool,
        /// Those who have had their chance to strike as it goes by.
        pub passed: Vec<Id>,
        /// The game master lets it ready a weapon as it moves.
        pub combines: bool,
        pub precedence: i16,
    },
    "memory" => /** Its last round's intent. */ #[derive(Default)] Memory(pub Vec<(Action, Aim)>),
    "holding" => #[derive(Copy)] Holding {
        pub victim: Id,
        /// With none, it has the shield.
        pub part: Option<Name>,
        pub is_locked: bool,
        pub since: u32,
    },
    "lying" => #[derive(Copy)] Lying {
        pub item: Item,
        pub owner: Id,
        /// The first round in which it can be picked up.
        pub from: u32,
    },
    "count" => /** Where the round has got to. */ #[derive(Copy, Default)] Count {
        /// Intents can be stated.
        pub is_open: bool,
        pub rank: i32,
        pub rethinking: Option<Id>,
    },
    "ruins" => #[derive(Default)] Ruins { pub razed: Vec<Cell>, pub harm: Vec<(Cell, i32)> },
    "options" => #[derive(Copy, Default)] #[serde(default, deny_unknown_fields)] Options {
        pub surprised: Option<Name>,
        /// What everyone has to breathe.
        pub air: Option<Fumes>,
    },
}

pub fn count(world: &World) -> Count {
    world.of(Id::TABLE).copied().unwrap_or_default()
}

pub fn rewrite(world: &mut World, id: Id, edit: impl FnOnce(&mut Character)) {
    change(world, id, |Sheet(sheet)| edit(Arc::make_mut(sheet)));
}
