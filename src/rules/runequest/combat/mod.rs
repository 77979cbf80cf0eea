//! Attack, defense, and what a blow does.

pub mod allowance;
mod attack;
mod blow;
pub mod defense;
mod fumbles;
pub mod grapple;
pub mod impale;
mod knockback;
pub mod missiles;
pub mod objects;

pub use attack::{Attack, Manner, can_split, proficiency};
pub use blow::{damage_words, own_bonus};
