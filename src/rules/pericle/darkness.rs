//! Fighting without a light (Pericle, "Darkness").

use bevy_ecs::world::World;

use super::{
    content::Effect,
    scores::{Combatant, combatants},
    state::{Darkness, Hero},
};
use crate::battle::{Gloom, Id, Table};

/// Under the optional rule, a light reaches this far.
const LIGHT_REACH: i32 = 6;

fn lights(world: &World) -> impl Iterator<Item = Id> {
    let shines = |it: &Combatant| it.has_effect(Effect::Light) || it.kit.held.iter().any(|item| item.lit);
    combatants(world).filter(shines).map(|it| it.id)
}

/// Under the usual rule, one light is enough for the whole map.
pub fn gloom(world: &World) -> Option<Gloom> {
    let darkness = world.of::<Darkness>(Id::TABLE)?;
    let lights: Vec<_> = lights(world).map(|id| world.pose(id).at).collect();
    (darkness.is_deep || lights.is_empty()).then_some(Gloom { lights, reach: LIGHT_REACH })
}

impl Combatant<'_> {
    /// The darkness that it is in, if it is a hero who cannot see.
    pub fn darkness(&self) -> Option<Darkness> {
        let darkness = *self.world.of::<Darkness>(Id::TABLE)?;
        let is_near =
            |id| !darkness.is_deep || self.world.pose(id).at.hexes_to(self.world.pose(self.id).at) <= LIGHT_REACH;
        let is_lit = lights(self.world).any(is_near);
        let sees = is_lit || self.has_effect(Effect::Darkvision) || self.has_effect(Effect::TrueSight);
        (self.is::<Hero>() && !sees).then_some(darkness)
    }

    /// What the usual rule takes off attacks, casting and Perception.
    pub fn gloom(&self) -> i32 {
        -i32::from(self.darkness().is_some_and(|darkness| !darkness.is_deep))
    }
}
