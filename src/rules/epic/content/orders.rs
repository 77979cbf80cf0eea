//! Tactics, as data: the first order that can be carried out is the one declared.

use serde::Deserialize;

use crate::files::Name;

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Tactics {
    pub name: Name,
    #[serde(default)]
    pub targets: Priority,
    pub orders: Vec<Order>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
pub enum Priority {
    #[default]
    Nearest,
    Weakest,
    /// The lowest defense.
    Easiest,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
pub enum Order {
    /// Invoke the prepared curse.
    Curse,
    /// With at least this many foes in its area.
    Rebuke(u8),
    /// If it lacks the blessing, and no foe is within this many cells.
    Protection(u8),
    Courage(u8),
    /// Give First Aid to a fallen friend beside it.
    Aid,
    /// Kill an unconscious foe, if no other is near.
    Finish,
    Choke,
    Grapple,
    /// Use this maneuver, such as Shield Bash, on a foe that it reaches.
    Use(Name),
    Charge,
    /// Ride to where it could charge from.
    Wheel,
    /// Draw a carried weapon that suits the distance better.
    Rearm,
    /// Hold its attack for a foe that has declared a move into its reach.
    Meet,
    /// Hold its attack for a foe with a shorter weapon that is near enough to come.
    Brace,
    Strike,
    /// Make for its side's marked ground, or else for the nearest foe.
    Advance,
    /// Make for the Close band.
    CloseIn,
    Defend,
}
