//! Fighting without a light (Pericle, "Darkness").

use super::{
    content::Effect,
    scores::{Combatant, combatants},
    state::{Darkness, Hero},
};
use crate::battle::{Id, Table};

/// Under the optional rule, a light reaches this far.
const LIGHT_REACH: i32 = 6;

impl Combatant<'_> {
    /// The darkness that it is in, if it is a hero who cannot see.
    pub fn darkness(&self) -> Option<Darkness> {
        let darkness = *self.world.of::<Darkness>(Id::TABLE)?;
        let is_near =
            |id| !darkness.is_deep || self.world.pose(id).at.hexes_to(self.world.pose(self.id).at) <= LIGHT_REACH;
        let is_lit = combatants(self.world).any(|other| {
            (other.has_effect(Effect::Light) || other.kit.held.iter().any(|item| item.lit)) && is_near(other.id)
        });
        let sees = is_lit || self.has_effect(Effect::Darkvision) || self.has_effect(Effect::TrueSight);
        (self.is::<Hero>() && !sees).then_some(darkness)
    }

    /// What the usual rule takes off attacks, casting and Perception.
    pub fn gloom(&self) -> i32 {
        -i32::from(self.darkness().is_some_and(|darkness| !darkness.is_deep))
    }
}
