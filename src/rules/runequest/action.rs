//! What a figure can be told to do.

use serde::{Deserialize, Serialize};

use super::{camp::Errand, content::Rule, items::Grip};
use crate::files::Name;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Action {
    /// It closes with its target first, if it must.
    Strike(Name),
    /// One of two blows, each at half the chance.
    Split(Name),
    /// At the weapon in a foe's hand.
    Sunder(Name),
    /// At a door or a piece of furniture.
    Smash(Name),
    /// It stays where it is, and strikes whoever comes within reach.
    Guard(Name),
    Set(Name),
    Shoot(Name),
    /// At a crowd, not caring who is hit.
    Volley(Name),
    Reload,
    Immobilize,
    Throw,
    /// Pulls a weapon out of a wound or a shield.
    Extract,
    Move,
    RunPast,
    Stand,
    Climb,
    OpenDoor,
    PickUp(Name),
    Ready(Name, Grip),
    /// Its points, and the magic points that boost it.
    Spell(Name, u8, u8),
    FirstAid,
    Manifest,
    Haunt,
    // These shape the statement, and take no strike rank.
    /// It asks how strong the spell is to be.
    Cast(Name),
    Abort,
    Delay,
    Combine,
    Defend,
    Disengage,
    AndThen,
    Again,
    AllAgain,
    // These can be done at any time.
    Face,
    /// From the edge of its weapon to the point, or back.
    SwapEdge,
    Check(Name),
    Camp(Errand),
}

impl Action {
    pub fn weapon(self) -> Option<Name> {
        use Action::*;
        match self {
            Strike(name) | Split(name) | Sunder(name) | Smash(name) | Guard(name) | Set(name) | Shoot(name)
            | Volley(name) => Some(name),
            _ => None,
        }
    }

    pub fn is_shot(self) -> bool {
        matches!(self, Self::Shoot(_) | Self::Volley(_))
    }

    /// A blow at a figure.
    pub fn is_melee(self) -> bool {
        matches!(self, Self::Strike(_) | Self::Split(_) | Self::Sunder(_)) || self.is_waiting()
    }

    pub fn is_waiting(self) -> bool {
        matches!(self, Self::Guard(_) | Self::Set(_))
    }

    pub fn is_move(self) -> bool {
        matches!(self, Self::Move | Self::RunPast)
    }

    /// It gets the figure ready for something else, which can be stated next.
    pub fn is_preliminary(self) -> bool {
        matches!(self, Self::Stand | Self::OpenDoor | Self::PickUp(_) | Self::Ready(..))
    }

    pub fn is_repeatable(self) -> bool {
        !self.is_preliminary() && !self.is_move() && !matches!(self, Self::Manifest | Self::Climb)
    }

    /// The entry without which it cannot be done.
    pub fn rule(self) -> Option<Rule> {
        Some(match self {
            Self::Split(_) => Rule::SplitAttack,
            Self::Sunder(_) | Self::Smash(_) => Rule::StrikeObject,
            Self::Set(_) => Rule::Set,
            Self::Volley(_) => Rule::IntoMass,
            Self::Immobilize => Rule::Immobilize,
            Self::Throw => Rule::ThrowFoe,
            Self::Extract => Rule::Extract,
            Self::RunPast => Rule::Opportunity,
            Self::Ready(..) => Rule::Prepare,
            Self::FirstAid => Rule::FirstAid,
            Self::Manifest | Self::Haunt => Rule::SpiritCombat,
            Self::Abort => Rule::Abort,
            Self::Delay => Rule::Delay,
            Self::Combine => Rule::Combine,
            Self::Disengage => Rule::Disengage,
            Self::SwapEdge => Rule::Impale,
            _ => return None,
        })
    }
}
