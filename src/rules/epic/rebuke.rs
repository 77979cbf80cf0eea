//! Rebuke: an attack on every foe near and in sight.

use bevy_ecs::prelude::*;

use super::{
    attack::roll_to_hit,
    content::{Effect, Stat},
    damage::{Harm, Impact},
    grapple,
    matrix::Check,
    scene::Scene,
    scores::{Fighter, fighter},
    state::ExtraAction,
    stun,
};
use crate::battle::{Event, Flow, Foresight, Id, Missile, Narrator, Refusal, Sum, Table, Tone, refuse};

pub fn targets(scene: &Scene, caster: &Fighter) -> Result<Vec<Id>, Refusal> {
    if caster.level(Effect::Rebuke) == 0 {
        return refuse("It does not know that prayer.");
    }
    let range = caster.content.tables.rebuke_range;
    let targets: Vec<Id> = scene.foes_within(scene.piece(caster.id)?, range.into()).map(|foe| foe.id).collect();
    if targets.is_empty() { refuse(format!("No foe is in sight within {range} cells.")) } else { Ok(targets) }
}

fn smiting(world: &World, id: Id, target: Id) -> Result<(Check, Harm), Refusal> {
    let (caster, foe) = (fighter(world, id)?, fighter(world, target)?);
    let (skill, difficulty) = (caster.striving(caster.skill_for(Effect::Rebuke)), foe.hampered(foe.prayer_defense()));
    let harm = Harm {
        by: id,
        target,
        what: "Rebuke",
        skill: caster.content.with(Effect::Rebuke),
        dice: caster.content.tables.tier(caster.level(Effect::Rebuke)).map(|tier| tier.rebuke).unwrap_or_default(),
        extra: Sum::default().plus(caster.bonus(Stat::Intuition), "Intuition", "Rebuke"),
        least: 0,
        impact: Impact::Blow,
    };
    Ok((Check { by: id, what: "Rebuke", skill, difficulty, against: Some(target) }, harm))
}

pub fn rebuke(world: &mut World, id: Id) -> Flow {
    let targets = targets(&Scene::of(world), &fighter(world, id)?)?;
    world.foresee(|world, forecast| {
        let Ok(caster) = fighter(world, id) else { return };
        let range = caster.content.tables.rebuke_range.into();
        forecast.area = world.map().area(&world.size(id).cells(world.pose(id)), range, world.open_doors());
        for (index, (check, harm)) in targets.iter().filter_map(|&target| smiting(world, id, target).ok()).enumerate() {
            if index == 0 {
                forecast.effect = format!("Against {}: {}", world.name(harm.target), harm.describe(world));
            } else {
                forecast.notes.push(format!("{} too: needs {}", world.name(harm.target), check.target(world)));
            }
        }
        forecast.warnings.push("A hit earns an extra action. If all miss, the next action is lost.".into());
    });
    world.say(Tone::Plain, |world| format!("{} calls down a Rebuke.", world.name(id)));
    let mut has_hit = false;
    for target in targets {
        let (check, harm) = smiting(world, id, target)?;
        world.emit(|world| Event::Struck { figure: id, at: world.pose(target).at, missile: Some(Missile::Bolt) });
        if let Some(critical) = roll_to_hit(world, &check, target)? {
            has_hit = true;
            harm.deal(world, critical)?;
            grapple::free_from(world, target, "is freed by the blow");
        }
    }
    if has_hit {
        world.put(Id::TABLE, ExtraAction(id));
        return Ok(());
    }
    world.say(Tone::Plain, |world| format!("The Rebuke recoils on {}.", world.name(id)));
    stun::stun(world, id, 0, true)
}
