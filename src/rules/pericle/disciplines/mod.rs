//! The Disciplines that are more than a number: extra attacks, pushes, footwork, servants and declared options.

pub mod declared;
pub mod flurry;
pub mod footwork;
pub mod minions;
pub mod riders;
pub mod shove;
pub mod timing;
