//! Everything about an Epic fight that can change, as components.

use serde::{Deserialize, Serialize};

use super::{
    action::Action,
    character::{Affliction, Character},
};
use crate::{
    battle::{Aim, Id, state},
    files::Name,
};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Intent {
    #[default]
    Undeclared,
    /// It has no action this round.
    Lost,
    Declared(Action, Aim),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Grace {
    Protection,
    Courage,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Blessing {
    pub bonus: u8,
    /// It has lasted through a continuation roll, and now moves damage by 1 too.
    pub is_proven: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Bout {
    Hard,
    /// Its damage is gone when it ends.
    Soft,
}

state! {
    "options" => #[derive(Copy)] #[serde(default, deny_unknown_fields)] Options {
        pub armor_wear: bool,
        /// A bad Stun Check drives its victim back a band.
        pub push_back: bool,
        /// Partial cover adds to defense against missiles.
        pub cover: bool,
        pub boxing: Option<Bout>,
    },
    "opening" => /** Curses are still to be prepared. */ Opening @;,
    "extra_action" => /** This figure's Rebuke has earned it another action, now. */ ExtraAction(pub Id),

    "sheet" => Sheet(pub Character),
    "origin" => /** The character file that it came from, before the encounter changed anything. */ Origin {
        pub file: Name,
        pub character: Character,
    },
    "kit" => #[derive(Default)] Kit {
        pub holds: Option<Name>,
        pub carries: Vec<Name>,
        pub unloaded: Vec<Name>,
        pub shield: Option<Name>,
        pub armor: Option<Name>,
        pub armor_damage: i32,
        pub mount: Option<Name>,
    },
    "wounds" => #[derive(Copy)] Wounds {
        pub lost: i32,
        /// All that this fight has done to it, whatever has been healed since.
        pub fresh: i32,
        pub deferred: i32,
    },
    "doings" => /** Its part in this round. */ #[derive(Default)] Doings {
        pub intent: Intent,
        /// Its total, and its place in the order.
        pub initiative: Option<(i32, u16)>,
        pub has_had_slot: bool,
        /// Its action is used up. An attack can be spent before its slot, or held after it.
        pub is_spent: bool,
        pub was_hurt: bool,
        /// Below 0 it has been ruled to act early, and above 0 late.
        pub precedence: i16,
    },
    "blessings" => #[derive(Copy, Default)] Blessings(pub [Option<Blessing>; 2]),

    "unconscious" => Unconscious @;,
    "dead" => Dead @;,
    "beaten" => /** Out of a boxing bout. */ Beaten @;,
    "stunned" => #[derive(Copy)] Stunned {
        pub penalty: i32,
        /// The round in which its action is lost.
        pub until: u32,
        /// From its own failed Rebuke, which leaves its defense whole.
        pub is_recoil: bool,
    },
    "shoved" => /** By this figure, as the round ends. */ Shoved(pub Id),
    "held" => #[derive(Copy)] Held { pub by: Id, pub penalty: i32, pub until: u32 },
    "pinned" => Pinned(pub Id),
    "grappled" => /** A grapple has set its state this round. */ Grappled @;,
    "regrouping" => /** In this round. */ Regrouping(pub u32),
    "praying" => Praying { pub grace: Grace, pub over: Vec<Id> },
    "prepared_curse" => PreparedCurse(pub Vec<Id>),
    "cursed" => #[derive(Copy)] Cursed { pub curse: Affliction, pub by: Option<Id> },

    "bandaged" => /** First Aid has done what it can for this fight's wounds. */ Bandaged @;,
    "tended" => /** Those who have tried First Aid on it since the fight. */ #[derive(Default)] Tended(pub Vec<Id>),
    "today" => #[derive(Default)] Today {
        /// The once-a-day prayers that it has used, and the skills that have earned their check.
        pub used: Vec<Name>,
        pub was_prayed_over: bool,
    },
}

impl Default for Options {
    fn default() -> Self {
        Self { armor_wear: true, push_back: true, cover: false, boxing: None }
    }
}
