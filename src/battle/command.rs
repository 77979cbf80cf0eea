//! What can be asked of a fight, and the ways that resolving it can stop short.

use std::{borrow::Cow, fmt};

use bevy_ecs::world::World;
use ron::value::RawValue;
use serde::{Deserialize, Serialize, de::DeserializeOwned};

use super::{Figure, Id, Player, Question, Ruling, Side, StandingOrder, Table, Tweak, computer::Decision};
use crate::{
    files::{Name, Source},
    grid::{Cell, Pose},
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Command {
    /// Do the next thing that needs no person: at most one figure's move or action.
    Advance,
    Do {
        figure: Id,
        deed: Deed,
        aim: Aim,
    },
    /// The side being waited for does nothing more for now.
    Pass,
    /// Let the computer make this figure's present decision.
    Delegate {
        figure: Id,
    },
    Seat {
        side: Side,
        player: Player,
    },
    Order {
        side: Side,
        offer: Name,
        order: StandingOrder,
    },
    Rule(Ruling),
    /// Plays a command again, from the state after so many steps, with its checks changed.
    Amend {
        from: usize,
        command: Box<Command>,
        tweaks: Vec<Tweak>,
    },
}

/// One of a ruleset's own actions, as RON that only that ruleset reads.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct Deed(Box<RawValue>);

impl Deed {
    pub fn of(action: &impl Serialize) -> Self {
        Self(RawValue::from_boxed_ron(crate::files::to_ron(action).into()).expect("actions are plain enums"))
    }

    pub fn read<T: DeserializeOwned>(&self) -> Result<T, Refusal> {
        Source::new("", self.0.get_ron()).root().parse().map_err(|problem| Refusal(problem.cause.into()))
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) enum Aim {
    #[default]
    Nothing,
    Figure(Id),
    Cell(Cell),
    /// Each pose after the present one. The last gives the final facing.
    Route(Vec<Pose>),
}

impl Aim {
    /// Spares every ruleset from asking whether figures and cells exist.
    pub(super) fn check(&self, world: &World, figure: Id) -> Flow {
        if world.has::<Figure>(figure) { self.check_cells(world) } else { refuse(NOT_THERE) }
    }

    pub(super) fn check_cells(&self, world: &World) -> Flow {
        let map = world.map();
        let is_real = match self {
            Self::Nothing => true,
            Self::Figure(target) => world.has::<Figure>(*target),
            Self::Cell(cell) => map.index(*cell).is_some(),
            Self::Route(poses) => {
                poses.iter().all(|pose| map.index(pose.at).is_some() && map.grid.turn(pose.facing, 0) == pose.facing)
            }
        };
        if is_real { Ok(()) } else { refuse(NOT_THERE) }
    }
}

pub(super) const NOT_THERE: &str = "That is not on the board.";

/// Why not, in words that a player can read.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Refusal(pub Cow<'static, str>);

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0)
    }
}

#[derive(Debug)]
pub(crate) enum Halt {
    Refused(Refusal),
    /// A person must answer; the command will then run again from its checkpoint.
    Ask(Box<Question>),
    /// A recorded answer belongs to some other question.
    Misfit,
    /// Odds were being worked out, and this run has its result.
    Verdict(bool),
    /// Tactics have chosen, on only what their side knows.
    Chosen(Box<Decision>),
}

impl From<Refusal> for Halt {
    fn from(refusal: Refusal) -> Self {
        Self::Refused(refusal)
    }
}

pub(crate) type Flow<T = ()> = Result<T, Halt>;

pub(crate) fn refuse<T, E: From<Refusal>>(why: impl Into<Cow<'static, str>>) -> Result<T, E> {
    Err(Refusal(why.into()).into())
}
