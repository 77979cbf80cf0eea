//! Tactics: what a figure does when the computer plays it (Pericle, "Choosing Enemy Actions").

use serde::Deserialize;

use super::super::state::Element;
use crate::files::Name;

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Tactics {
    pub name: Name,
    pub summary: String,
    /// Scenario conditions, tried before either plan's actions.
    #[serde(default)]
    pub conditions: Vec<Order>,
    pub free: Plan,
    pub embattled: Plan,
    /// Each narrows the targets left by the last. A die settles what remains.
    pub targets: Vec<Priority>,
    /// With Elemental Bending, the one that it keeps to. Otherwise it picks one each turn.
    #[serde(default)]
    pub element: Option<Element>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Plan {
    pub movement: Approach,
    /// The first that applies and can be done is done.
    pub actions: Vec<Order>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
pub enum Approach {
    Stand,
    Charge,
    /// Charges, preferring the far side of a foe that an ally holds.
    Flank,
    /// Charges, preferring a hex beside as many foes as can be.
    Wade,
    /// Keeps a clear shot, from this many hexes off if it can.
    KeepRange(u8),
    /// Flies in, and lands to strike.
    Swoop,
    /// Stands until a foe is within this many hexes, then charges.
    Guard(u8),
    /// Flanks, but first waits a while beside friends who shoot, until a foe is within this many hexes.
    /// Its second Move stops short of a foe that has yet to act.
    Screen(u8),
    /// Keeps its range if it holds a missile weapon, or has spells and no weapon but a focus. Otherwise it screens.
    Suited,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Order {
    #[serde(default)]
    pub when: Vec<Condition>,
    /// It applies on this or less on a d6.
    #[serde(default)]
    pub d6: Option<u8>,
    pub then: Intent,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
pub enum Condition {
    Embattled,
    Grappled,
    /// Nothing in hand to strike with.
    Unarmed,
    /// It holds a crossbow that has been shot.
    Unloaded,
    InHazard,
    TargetDefending,
    HpAtMost(u8),
    HpAtLeast(u8),
    FoesInFront(u8),
    FoeWithin(u8),
    NoFoeWithin(u8),
    /// At least this many foes threaten it.
    Threats(u8),
    /// An ability, by name.
    Knows(Name),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
pub enum Intent {
    Strike,
    /// A named attack, such as a sweep.
    Special(Name),
    /// Strike, but at anyone other than the usual target.
    SwitchTarget,
    Shoot,
    Throw,
    Grapple,
    Escape,
    /// A foe with a pit, a spell or a wall behind it.
    Shove,
    /// A weapon heavier than its own, of a foe that a friend is fighting.
    Hook,
    /// An animal; or, having one, set it on a foe.
    Befriend,
    Cast(Name),
    /// The most learned of its spells that would be of use.
    Magic,
    /// Wake or revive an ally beside it, or drink if badly hurt, fetching a potion first.
    Heal,
    /// Draw or pick up something to strike with.
    ReadyMelee,
    ReadyMissile,
    Withdraw,
    Defend,
    /// Take a second Move.
    Advance,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
pub enum Priority {
    Nearest,
    FewestHp,
    MostHp,
    LeastArmor,
    /// Prone, or showing its side or back.
    Exposed,
    Caster,
    HurtMeMost,
    /// By the most that its weapons can do.
    HardestHitter,
    LeastMight,
    Unpoisoned,
    /// Farthest from its nearest friend.
    Straggler,
    /// Whom it could fell in the fewest blows, counting armor, shield and facing.
    Easiest,
}
