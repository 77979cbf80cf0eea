//! What an entry does when it is used. Each effect works on the present targets.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Amount, Attribute, Condition, Defense, Tests, Traits, Who};
use crate::files::Name;

pub type Effects = Arc<[Effect]>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Lasting {
    /// The bearer's turns, or a zone's maker's. One that is under way does not count.
    Rounds(u8),
    /// The user's turns.
    MyRounds(u8),
    /// Until the user's next turn starts.
    Round,
    Turn,
    Sustained,
    Fight,
}

/// What is picked when an entry is used.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Shape {
    #[default]
    Me,
    Foe(u8),
    Ally(u8),
    Friend(u8),
    One(u8, Tests),
    /// A foe in the weapon's reach or range.
    Weapon,
    /// A foe that would be in reach after moving so far.
    Lunge(Amount),
    /// A structure, or a figure that passes.
    Thing(u8, Tests),
    Spot(u8),
    /// Radius and range.
    Burst(u8, u8),
    Around(u8),
    Cone(u8),
    Line(u8),
    /// Two squares wide.
    Swath(u8),
    /// Length and range: straight across the user's line of sight, or drawn square by square.
    Wall(u8, u8),
    Drawn(u8, u8),
    HalfCircle,
    /// Three squares beside the user.
    Front,
    Cleave,
    /// A walk of its own.
    Route(Amount),
    /// A straight run, of up to Speed.
    Run,
    /// A square to leap to. With 0 it is the user's long jump.
    Landing(u8),
}

/// Which of several lists is run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Key {
    Form,
    /// Fire, Frost, Storm and Stone.
    Element,
    Rank,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Allowance {
    Action,
    /// For a Strike, a Core or a Dash.
    PlainAction,
    Reaction,
    Move,
}

/// What a Reading tells.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Fact {
    Vigor,
    Defenses,
    Hexes,
    Resistances,
    Element,
    Intent,
    Resolve,
    Armor,
    Kills,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub enum Effect {
    // Choosing what is done, and to whom.
    If(Tests, Effects, Effects),
    First(Arc<[(Tests, Effects)]>),
    By(Key, Arc<[Effects]>),
    Choose(Arc<[(Name, Effects)]>),
    Only(Tests, Effects),
    Each(Effects),
    To(Who, Effects),
    All(Tests, Effects),
    /// Up to so many, of the user's choice.
    Pick(u8, Tests, Effects),
    /// One more foe in the weapon's reach or range.
    Again(Effects),
    /// Again, for as long as each target falls.
    Chain(Amount, Effects),
    /// Round the target, leaving it out.
    Around(u8, Effects),
    /// Round the square that was aimed at.
    Burst(u8, Effects),
    /// Within so many squares of the way just gone.
    Along(u8, Effects),
    Aim(Shape, Effects),
    With(Traits, Effects),
    /// Boons, hexes and zones take this name.
    As(Name, Effects),
    /// Another entry's effects, on the same targets.
    Do(Name),
    /// Another entry, freshly aimed and at no cost.
    Cast(Name),
    /// The partner of this class acts.
    Partner(Name, Effects),
    /// So many times a round; and once a round for each target.
    Limit(u8, Effects),
    OnceEach(Effects),
    /// Sets Stacks: to an amount, to the target's stacks of a hex, or to the Vigor taken from it.
    Count(Amount),
    CountOf(Condition),
    Drain(Amount),

    // Rolling.
    /// With so many Rank Dice more. The effects follow a hit.
    Strike(u8, Effects),
    Attack(Defense, Amount, Effects),
    /// The target checks, and the effects follow a failure.
    Check(Attribute, Amount, Effects),
    /// The user checks with the best of these, and the effects follow a success.
    Try(Arc<[Attribute]>, Amount, Effects),
    /// The same, against the target's Guard.
    Contest(Attribute, Effects),
    Cleave,
    Swarm,

    // Vigor.
    Harm(Amount),
    Heal(Amount),
    /// To this percentage of its Vigor, and at least 1, even from death.
    Raise(u8),
    Stabilize,
    Slay,
    /// Downs it if it has this much Vigor or less, with the clock no higher than the second number.
    Fell(u8, u8),
    /// Halves its Vigor.
    Sap,
    Flee,
    /// Regains Strain.
    Refresh(Amount),

    // Boons and hexes.
    /// For so many rounds; with 0, until it ends in its own way.
    Give(Condition, u8),
    Until(Lasting, Condition),
    Stack(Condition, Amount),
    Number(Condition, Amount, Lasting),
    Bless(Lasting, Traits),
    Hex(Lasting, Traits),
    /// Neither a boon nor a hex.
    Mark(Lasting, Traits),
    /// A mark that gains a stack each time, up to so many.
    Accrue(u8, Lasting, Traits),
    Clear(Arc<[Condition]>),
    ClearOne(Arc<[Condition]>),
    ClearHexes,
    Remove(Name),
    /// The boon, hex or zone that has this trigger ends, or loses a stack.
    End,
    Decay,
    Escape,
    /// It fights for the user's side until it is released.
    Enlist,
    Release,

    // Moving.
    Push(Amount),
    Pull(u8),
    /// Away, with no collision.
    Repel(u8),
    Aside,
    /// Any way that the user likes.
    Slide(u8),
    /// To any square this near to the user.
    Place(u8),
    Swap,
    /// The user takes the way that was aimed.
    Go,
    /// The user moves until the target is in reach, or beside it.
    Approach(Amount),
    /// The target moves where it likes. A shift does not provoke.
    Walk(Amount),
    Shift(u8),
    /// The target spends its Move coming to the user.
    Lure,
    EnterMob,

    // Ground.
    /// Its picture, whom it works on, and how.
    Zone(Lasting, Name, Tests, Traits),
    Aura(u8, Lasting, Tests, Traits),
    /// The whole map.
    Field(Lasting, Tests, Traits),
    /// On the area, as the user's next turn starts.
    Later(Name, Effects),
    /// The sustained zone moves: so far, or to the target.
    MoveZone(u8),
    Follow,
    /// The zone goes on its way, and the effects meet whoever it passes over.
    Advance(u8, Effects),
    /// The area grows to three squares wide.
    Broaden(Effects),
    /// Zones with these pictures go from the area.
    Sweep(Arc<[Name]>),
    /// A Strike on the structure, so many times as hard.
    Smash(u8),
    /// So many squares of the structure fall, or all in the area.
    Collapse(u8),
    Force,
    Work,

    // Allowances.
    Sustain {
        #[serde(default)]
        strain: u8,
        #[serde(default = "takes_a_quick")]
        quick: bool,
        #[serde(default)]
        rounds: Option<u8>,
        #[serde(default)]
        upkeep: Effects,
    },
    Drop,
    Gain(Amount),
    /// Gains 1, up to this number whatever the cap.
    Overfill(u8),
    Reset,
    /// Spends up to so much resource, for a Rank Die each.
    Stoke(u8),
    Grant(Allowance),
    LoseAction,
    /// One Strike or plain Core out of turn, which may take its Reaction.
    FreeAttack(bool),
    Reroll,
    ActNext,
    Ready,
    Loose(Name),
    Reveal(Arc<[Fact]>),
    /// The target counts as Read.
    Study,

    // Changing the moment.
    Cancel,
    Stop,
    Hinder,
    Shield(Amount),
    Redirect,
    /// The attack meets the user alone, for half.
    Absorb,
    Reduce(Amount),
    Share,
    Floor,

    // Mobs and summons.
    Cohesion(Amount),
    Rally(Amount),
    /// Kills members.
    Cull(Amount),
    /// A Cohesion check at Disadvantage, against 10 + RB and this.
    Rout(u8),
    Summon(Name, Amount, Lasting),
    /// Takes down the oldest Gadget System, if there is no room for another.
    MakeRoom,

    // One of a kind.
    Arc(u8, u8, Effects),
    Gate(u8),
    LendSoma(u8),
    EverySoma,
    LendDevice,
    ThrowDose,
    Coat,
    /// These are a Dose, though nothing was thrown.
    Deliver(Effects),
    Drink,
    Improvise,
    /// As the user's next turn starts, doubled if it went unnoticed.
    Onset(Effects),
    /// Twice the damage, and twice the rounds.
    Double(Effects),
    OfferJoin,
    CompleteJoin,
}

fn takes_a_quick() -> bool {
    true
}

impl Effect {
    /// Whether these begin with attacks of the user's own.
    pub fn any_attack(effects: &[Self], is_wanted: &impl Fn(&Self) -> bool) -> bool {
        let within = |effects: &Effects| Self::any_attack(effects, is_wanted);
        effects.iter().any(|effect| match effect {
            Self::Strike(..) | Self::Attack(..) | Self::Cleave | Self::Swarm | Self::ThrowDose => is_wanted(effect),
            Self::If(_, then, otherwise) => within(then) || within(otherwise),
            Self::First(cases) => cases.iter().any(|case| within(&case.1)),
            Self::Choose(modes) => modes.iter().any(|mode| within(&mode.1)),
            Self::By(_, lists) => lists.iter().any(within),
            Self::Only(_, inner) | Self::Each(inner) | Self::To(_, inner) | Self::All(_, inner) => within(inner),
            Self::Pick(.., inner) | Self::Again(inner) | Self::Along(_, inner) | Self::With(_, inner) => within(inner),
            Self::Broaden(inner) | Self::Burst(_, inner) | Self::Partner(_, inner) | Self::Arc(.., inner) => {
                within(inner)
            }
            _ => false,
        })
    }
}
