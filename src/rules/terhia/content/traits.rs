//! What is true of a figure for as long as it has a passive, a boon or a hex, or stands in a zone.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Amount, Attribute, Condition, Effects, Kind, Tests};
use crate::files::Name;

pub type Traits = Arc<[Trait]>;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Trait {
    Add(Stat, i16),
    Plus(Stat, Amount),
    AtLeast(Stat, u8),
    AtMost(Stat, u8),
    Advantage(Roll),
    Disadvantage(Roll),
    /// Rank Dice more, or fewer, on each hit that it deals.
    Dice(i8),
    /// The granter's dice, on each hit that it deals.
    Lends(Amount),
    /// The granter's dice, on each hit that it takes.
    Suffers(Amount),
    /// Part of an attack's own damage, which a missed area halves.
    Also(Amount),
    CritOn(u8),
    /// Attacks against it crit from this number up.
    Frail(u8),
    CritRate(u8),
    Resist(Kind),
    Vulnerable(Kind),
    Immune(Kind),
    ImmuneTo(Condition),
    /// That hex lasts a round less on it.
    Sheds(Condition),
    No(Denial),
    Knack(Knack),
    /// It is treated as having this.
    Counts(Condition),
    Can(Name),
    /// Its summons have these.
    Minions(Traits),
    /// In a zone: what its squares are like.
    Ground(Ground),
    /// The entry works through those that ask whether it is held.
    Enables,
    When(Tests, Traits),
    /// When this happens to the bearer. The tests and effects are about the other party, if there is one.
    On(Moment, Tests, Effects),
    /// When this happens to anyone. The tests and effects are about that figure.
    Sees(Moment, Tests, Effects),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Stat {
    Guard,
    /// The parts of Guard that come from these.
    Armor,
    Shield,
    Ward,
    Speed,
    Vigor,
    Capacity,
    Initiative,
    Attack,
    Damage,
    /// Added to attack rolls against it, and to their damage.
    Attacked,
    Taken,
    /// Taken off each hit, after resistance.
    Soak,
    Reach,
    CleaveCount,
    /// How much wider its range of criticals is.
    Crit,
    ResourceCap,
    Cost,
    Upkeep,
    Healing,
    CohesionDamage,
    SummonDamage,
    Check(Attribute),
    Hazards,
    Leap,
    /// How far it can be pushed.
    Pushed,
    /// How many of a Mob's attacks can be brought against it.
    Swarmed,
    /// What a Notice check needs to find it.
    Stealth,
    /// Added to each numbered hex that it applies.
    Stacks,
    /// Doses compounded, or Devices primed, at a Rest.
    Stock,
    /// The Properties in a Dose.
    Mix,
    Gadgets,
    /// How many times in a fight it may take a second Reaction.
    SpareReactions,
    /// Once a fight, an Action of up to this cost takes only its Quick.
    Quickness,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Roll {
    Attacks,
    Attackers,
    Checks,
    Check(Attribute),
    Notice,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Denial {
    Move,
    Action,
    Quick,
    Reaction,
    Dash,
    Disengage,
    Healing,
    Push,
    Surprise,
    Attack,
    Attacked,
    /// Weapon attacks among its Actions.
    Strike,
    /// Moving toward, or away from, whoever laid this.
    Approach,
    Retreat,
    Decay,
    Interrupt,
    /// A Mob gains nothing from having a figure inside it.
    Engulf,
    Flanking,
    Flight,
}

/// A trait that the rules' own code looks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Knack {
    // Moving.
    Barges,
    Bulldozes,
    Climbs,
    Crawls,
    Flies,
    Floats,
    Footing,
    HalfSpeed,
    Hampered,
    Large,
    Leaps,
    Provokes,
    SplitsMove,
    Steadfast,
    Surefooted,
    Swims,
    Unprovoking,
    // Attacking.
    Breaker,
    Certain,
    Compelled,
    Crits,
    Doubles,
    Exterior,
    FarReaching,
    Futile,
    Harmless,
    IgnoresArmor,
    IgnoresCover,
    IgnoresHalfCover,
    IgnoresImmunity,
    IgnoresResistance,
    IgnoresShield,
    NeedsNoSight,
    PointBlank,
    Relays,
    Saps,
    Sidearm,
    SteadyHand,
    Thrown,
    // Being hurt.
    Absorbs,
    Linked,
    Undying,
    Unfeeling,
    // Hiding. A zone that is concealed is a trap.
    Concealed,
    StaysHidden,
    Unseen,
    // Paying.
    Free,
    OneDeed,
    OneOption,
    Ordered,
    // Signature resources and the like.
    Adapts,
    Compounds,
    Doubled,
    EmptyHanded,
    FieldHand,
    Momentum,
    Netted,
    Primes,
    Shakeable,
    SpendsOnArea,
    SpendsOnDamage,
    Sure,
    WideReading,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Ground {
    Difficult,
    /// Half cover that can be walked over.
    Low,
    Smoke,
    Trench,
    /// Two squares high, with this much Vigor to a square.
    Wall(u8),
    Tower(u8),
    /// A wall rises under whoever is there, and does not skip the square.
    Lifts,
    /// A gap or a height is crossed as if it were level.
    Bridge,
    /// Water is walked on.
    Frozen,
    /// Brush and rubble are gone.
    Cleared,
    /// Its two squares lead to each other.
    Gate,
    /// A door beside it cannot be opened.
    Sealed,
    BarsMobs,
    /// It is of fire, so dry brush beside it can catch.
    Burning,
}

/// A point at which triggers fire and Reactions are offered. Each happens to one figure, and may have another party.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Moment {
    /// The fight.
    Opens,
    Ticks,
    TurnStarts,
    TurnEnds,
    /// An ability.
    Begins,
    /// It has given the other a boon or Vigor.
    Aids,
    /// A coat of its making has given the other its Dose.
    Delivers,
    Checked,
    /// An attack is declared against it.
    Attacked,
    /// The roll has hit, and damage is not yet rolled.
    Landing,
    /// The damage of a hit is due.
    Wounded,
    IsHit,
    Missed,
    Hits,
    HasAttacked,
    Hurt,
    Healed,
    /// It is about to be Downed.
    Drops,
    Dies,
    Kills,
    Hexing,
    Hexed,
    Pushing,
    Falls,
    /// It sets off on a run of 3 or more that ends beside the other.
    Charges,
    /// It is about to step out of a threatened square.
    Leaves,
    Steps,
    Stops,
    /// The zone that has this trigger.
    Enters,
    /// For a zone: its maker's turn starts.
    Pulses,
    /// The boon, hex or zone that has this trigger.
    Ends,
}
