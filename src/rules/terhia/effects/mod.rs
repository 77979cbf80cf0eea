//! Running a list of effects.

mod acting;
mod control;

use bevy_ecs::prelude::*;

pub use control::by_key;

use super::{
    aim,
    content::{Effect, Moment},
    doing::Doing,
    triggers,
};
use crate::battle::{Flow, Id};

/// Effects that one command may run. Nothing that ships comes near, but users' content could go round for ever.
const FUEL: u32 = 50_000;
const DEEPEST: u8 = 60;

/// No part of the state: it is filled afresh for each command.
#[derive(Resource, Default)]
pub struct Fuel {
    burnt: u32,
    depth: u8,
}

pub fn refuel(world: &mut World) {
    *world.resource_mut() = Fuel::default();
}

pub fn run(world: &mut World, doing: &mut Doing, targets: &[Id], effects: &[Effect]) -> Flow {
    if effects.is_empty() {
        return Ok(());
    }
    let fuel = world.resource_mut::<Fuel>().into_inner();
    fuel.burnt += effects.len() as u32;
    if fuel.burnt > FUEL || fuel.depth > DEEPEST {
        return Ok(());
    }
    fuel.depth += 1;
    let flow = effects.iter().try_for_each(|effect| control::apply(world, doing, targets, effect));
    world.resource_mut::<Fuel>().depth -= 1;
    flow
}

/// The whole of one use of an entry.
pub fn resolve(world: &mut World, doing: &mut Doing, targets: &[Id], effects: &[Effect]) -> Flow {
    let was_drawn = matches!(doing.shape, Some(super::content::Shape::Drawn(..)));
    aim::draw(world, doing)?;
    let drawn = was_drawn.then(|| aim::caught(world, &doing.area));
    run(world, doing, drawn.as_deref().unwrap_or(targets), effects)?;
    // An entry that gives its own resource gives no more for those that it helps.
    for id in std::mem::take(&mut doing.aided).into_iter().filter(|_| !doing.has_gained) {
        triggers::tell(world, doing.happening(Moment::Aids, doing.user(), Some(id)))?;
    }
    Ok(())
}
