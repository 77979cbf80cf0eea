//! What entries can ask about a figure, or about what is being done.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Amount, Art, Condition, Defense, Grade, Kind, Knack, Moment, Rank, Tag};
use crate::files::Name;

/// All must pass.
pub type Tests = Arc<[Test]>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Who {
    /// The user, or whoever granted the trait.
    Me,
    /// Whoever has the trait.
    Bearer,
    /// Whoever was the target before this one.
    Named,
    /// The figure that the moment happens to, and its other party.
    Subject,
    Other,
    /// Whoever killed the target.
    Killer,
}

/// How an ability comes to be used.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Via {
    /// The Strike Action, or a Core that costs no Strain.
    Plain,
    Ability,
    Cleave,
    Reaction,
    Readied,
    Join,
    Dose,
    #[default]
    Trigger,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Test {
    Not(Tests),
    Any(Tests),
    /// The same tests, about someone else.
    My(Tests),
    Of(Who, Tests),
    Anyone(Tests),
    Beside(Tests),

    Me,
    Named,
    Subject,
    Ally,
    /// An ally, or the user.
    Friend,
    Foe,
    /// One of the user's summons.
    Mine,
    Is(Grade),
    Tagged(Tag),
    Art(Art),
    /// Of this rank or higher.
    Rank(Rank),
    Holds(Name),
    /// More than this many squares across.
    Wider(u8),
    /// Its Strike Action is two attacks.
    Twice,

    Has(Condition),
    /// A boon or hex of this name.
    Under(Name),
    MyQuarry,
    Knack(Knack),
    Resource(u8),
    Vigor(u8),
    Half,
    Quarter,
    /// It has the lowest share of its Vigor among foes within 12.
    Weakest,
    Down,
    Dead,
    /// Since the user's last turn.
    JustDied,

    /// Squares from the bearer.
    Within(u8),
    Near(Who, u8),
    InReach,
    Seen,
    /// Squares from the zone or area.
    Inside(u8),
    /// The zone lies between it and this figure.
    Across(Who),
    /// The step has brought it this near to the bearer.
    Arrives(u8),
    /// The step has brought it nearer to a foe of its own.
    Closing,
    /// It has cover or concealment from every foe.
    Sheltered,
    Outdoors,
    OnSoil,
    /// So many of the user's familiars see it.
    Watched(u8),

    /// Squares since its turn last began.
    Moved(u8),
    HasAttacked,
    Read,
    /// The user has hit it in this fight.
    Struck,
    /// The user's last attack did not hit it.
    Fresh,
    /// It attacked someone other than the user on its last turn.
    Strayed,
    /// It has attacked the bearer this round.
    Provoked,
    /// The bearer's Companion or master has attacked it this turn.
    Harried,
    /// So many others have attacked the bearer this round.
    Queued(u8),
    Killer,
    /// It killed someone whose body lies in reach of a partner of the Join.
    Witnessed,
    /// This entry's allowance for the round is used, on it or on anyone.
    Spent,
    MyTurn,
    /// It has not yet had a turn, or cannot see the user.
    Unaware,

    Melee,
    Ranged,
    Area,
    Weapon,
    Spell,
    Thrown,
    /// A weapon that is shot or thrown, or a flask.
    Projectile,
    Using(Name),
    Via(Via),
    /// Its printed Strain is at least this.
    Costs(u8),
    Vs(Defense),
    Deals(Kind),
    Crit,
    /// The roll beat the defense by this much.
    Margin(u8),
    /// The damage is a hit's.
    Hit,
    Over(Amount),
    At(Moment),
    Inflicts(Condition),
    Element(Kind),
    /// The element is the one that the ground answers under it.
    Answers,
    Stacks(u8),
    /// Someone lies dead in the area.
    Bodies,
    /// The area or the user is by water or scree.
    Waterside,
    Dim,
    Scouted,
}

impl Test {
    /// Whether a list of targets must take in those who are Downed or dead.
    pub fn wants_the_fallen(&self) -> bool {
        match self {
            Self::Any(tests) => tests.iter().any(Self::wants_the_fallen),
            _ => matches!(self, Self::Down | Self::Dead | Self::JustDied),
        }
    }

    /// What must be so, to follow "It needs".
    pub fn need(&self) -> String {
        match self {
            Self::My(tests) => format!("a user who is {}", join(tests, " and ")),
            Self::Anyone(tests) => format!("someone who is {}", join(tests, " and ")),
            Self::Waterside => "water or scree".into(),
            _ => format!("a target that is {}", self.words()),
        }
    }

    fn words(&self) -> String {
        let plain = match self {
            Self::Not(tests) => return format!("not {}", join(tests, " and ")),
            Self::Any(tests) => return join(tests, ", or "),
            Self::Beside(tests) => return format!("beside {}", join(tests, " and ")),
            Self::Is(Grade::Elite) => "an Elite",
            Self::Is(grade) => return format!("a {grade}"),
            Self::Tagged(Tag::Armored) => "armored",
            Self::Tagged(tag) => return format!("a {}", tag.word().to_lowercase()),
            Self::Rank(rank) => return format!("{rank} or higher"),
            Self::Holds(name) => return format!("trained in {name}"),
            Self::Has(condition) => condition.word(),
            Self::Under(name) => return format!("under {name}"),
            Self::Resource(count) => return format!("holding {count} of its resource"),
            Self::Within(squares) | Self::Near(_, squares) => return format!("within {squares}"),
            Self::Wider(_) => "too large",
            Self::Me => "the user",
            Self::Ally | Self::Friend => "an ally",
            Self::Foe => "an enemy",
            Self::Mine => "yours",
            Self::MyQuarry => "your Quarry",
            Self::Half => "at half Vigor or less",
            Self::Weakest => "the nearest to death",
            Self::Down => "Downed",
            Self::Dead => "dead",
            Self::JustDied => "dead since your last turn",
            Self::InReach => "in reach",
            Self::Sheltered => "in cover or concealment from every foe",
            Self::OnSoil => "on soil or brush",
            Self::Watched(_) => "seen by a familiar",
            Self::Moved(_) => "on the move this round",
            Self::HasAttacked => "fresh from an attack",
            Self::Read => "one that you have Read",
            Self::Strayed => "busy with someone else",
            Self::Killer => "a killer in this fight",
            Self::Unaware => "yet to act, or unable to see you",
            Self::Witnessed => "the killer of a body in the reader's reach",
            Self::Knack(Knack::EmptyHanded) => "disarmed",
            _ => "suitable",
        };
        plain.into()
    }
}

fn join(tests: &[Test], between: &str) -> String {
    tests.iter().map(Test::words).collect::<Vec<_>>().join(between)
}
