//! Harm from the world: falls, fire, poison and want of air (RuneQuest, "Natural Damage").

use bevy_ecs::prelude::*;

use super::{
    checks::{Chart, Check, Lower, locate, tell, throw},
    content::{self, Fumes, Grade, Part, Rule, Stat},
    fighter::{Fighter, fighter},
    health, magic, movement,
    scene::Scene,
    state::*,
    statuses,
};
use crate::{
    battle::{Asking, Dice, Flow, Id, Prompt, Refusal, Table, Tone, refuse},
    grid::{Cell, Pose},
    map::Footing,
};

/// In metres.
pub const SADDLE_HEIGHT: i32 = 2;
const ROUNDS_TO_WORK: u32 = 3;

/// A d6 for every three, or part of three.
pub fn impact(metres: i32, more: i32) -> Dice {
    Dice::of(((metres + 2) / 3 + more).clamp(0, 40) as u8, 6)
}

/// Damage that armor counts against.
pub fn bruise(world: &mut World, id: Id, part: &Part, damage: i32, from: &str, by: Option<Id>) -> Flow {
    let damage = magic::resist_damage(world, id, damage)?;
    let figure = fighter(world, id)?;
    let damage = health::capped(&figure, part, damage - figure.armor(part.name)).max(0);
    tell(world, Tone::Blow, id, format_args!("takes {damage} in the {} from {from}", Lower(part.name)));
    health::wound(world, id, Some(part.name), damage, by)
}

/// Only magic softens a fall, and no limb caps it.
pub fn fall(world: &mut World, id: Id, metres: i32) -> Flow {
    let figure = fighter(world, id)?;
    if figure.is_spirit() || figure.is(State::Dead) {
        return Ok(());
    }
    let siz = figure.stat(Stat::Siz);
    let (side, parts, cushion) = (figure.side, figure.body.parts.clone(), figure.magical_armor());
    let sturdiest = (0..parts.len()).max_by_key(|&nth| (parts[nth].is.is_limb(), figure.left(&parts[nth])));
    let jump = Check::skill_for(&figure, Rule::Jump).filter(|_| figure.has_wits());
    let part = match jump.map(|check| check.passes(world)).transpose()? {
        Some(true) => {
            let prompt = |world: &World| {
                Prompt::new(format!("What does {} land on?", world.name(id)), parts.iter().map(|it| it.name.as_str()))
            };
            parts[world.choose(side, "landing", parts.len(), sturdiest.unwrap_or(0), prompt)?]
        }
        _ => locate(world, id, id, Chart::Melee)?,
    };
    let rolled = throw(world, id, impact(metres, if siz < 5 { -1 } else { (siz - 1) / 20 }), "the fall")?;
    let damage = (magic::resist_damage(world, id, rolled)? - cushion).max(0);
    tell(world, Tone::Blow, id, format_args!("falls {metres} metres, and takes {damage} in the {}", Lower(part.name)));
    health::wound(world, id, Some(part.name), damage, None)?;
    health::fall_down(world, id)
}

pub fn poison(world: &mut World, id: Id, potency: u8) {
    let due = world.round() + ROUNDS_TO_WORK;
    statuses::give(world, id, Status { count: due as i32, ..Status::of(State::Poisoned, potency) });
}

/// Each dose that is due by a round.
pub fn let_poison_work(world: &mut World, id: Id, round: u32) -> Flow {
    let is_due = |status: &Status| status.state == State::Poisoned && i64::from(status.count) <= round.into();
    let figure = fighter(world, id)?;
    let (con, antidote, is_berserk) =
        (figure.stat(Stat::Con), i32::from(figure.sheet.antidote), figure.is(State::Berserk));
    let doses: Vec<i32> = figure.vitals.statuses.iter().filter(|it| is_due(it)).map(|it| it.power - antidote).collect();
    if !doses.is_empty() {
        statuses::remove(world, id, is_due);
    }
    for potency in doses.into_iter().filter(|&potency| potency > 0) {
        let is_overcome =
            !is_berserk && Check::resisted(id, "the poison's POT against CON", potency, con).passes(world)?;
        let damage = if is_overcome { potency } else { (potency + 1) / 2 };
        tell(world, Tone::Blow, id, format_args!("takes {damage} from poison"));
        health::wound(world, id, None, damage, None)?;
    }
    Ok(())
}

pub fn burn(world: &mut World, id: Id) -> Flow {
    let figure = fighter(world, id)?;
    if !figure.is(State::Burning) && !Scene::bare(world).is_ablaze(figure.pose.at) {
        return Ok(());
    }
    let dice = figure.content.tables.fire;
    let part = locate(world, id, id, Chart::Melee)?;
    let damage = throw(world, id, dice, "fire")?;
    bruise(world, id, &part, damage, "the fire", None)
}

/// The pit or the water that it is in.
pub fn sunk_in(figure: &Fighter) -> Option<Footing> {
    Scene::bare(figure.world)
        .footing(figure.pose.at)
        .filter(|it| matches!(it, Footing::Pit | Footing::Water) && !figure.is_spirit())
}

/// A breath is harder to hold with each round, and a missed roll does harm.
pub fn breathe(world: &mut World, id: Id) -> Flow {
    let figure = fighter(world, id)?;
    let air = world.of::<Options>(Id::TABLE).and_then(|options| options.air);
    let choking = figure.status(State::Choking).copied();
    // One that the game master has set choking has no power.
    let mut fumes = air.or(choking.filter(|it| it.power == 0).map(|_| Fumes::Smoke));
    if sunk_in(&figure) == Some(Footing::Water) {
        let swim = Check::skill_for(&figure, Rule::Swim).filter(|_| figure.has_wits());
        change(world, id, |doings: &mut Doings| doings.was_active = true);
        if swim.map(|check| check.passes(world)).transpose()? != Some(true) {
            fumes = Some(Fumes::Water);
        }
    }
    let Some(fumes) = fumes else {
        choking.into_iter().for_each(|_| statuses::clear(world, id, State::Choking));
        return Ok(());
    };
    let status = choking.unwrap_or(Status::new(State::Choking));
    statuses::give(world, id, Status { count: status.count + 1, ..status });
    if Check::characteristic(&fighter(world, id)?, Stat::Con, (10 - status.count).max(1), "holding its breath")
        .passes(world)?
    {
        return Ok(());
    }
    let dice = content::of(world).tables.asphyxiation.get(&fumes).copied().unwrap_or_default();
    let damage = throw(world, id, dice, "asphyxiation")?;
    tell(world, Tone::Blow, id, format_args!("takes {damage} for want of air"));
    health::wound(world, id, None, damage, None)
}

/// Where it would come out of a pit or the water, and the skill that takes.
pub fn way_out(figure: &Fighter, scene: &Scene) -> Result<(Cell, Rule), Refusal> {
    let Some(footing) = sunk_in(figure) else { return refuse("It is in no pit or water.") };
    let (at, rule) = (figure.pose.at, if footing == Footing::Water { Rule::Swim } else { Rule::Climb });
    let is_free = |&cell: &Cell| {
        scene.is_walkable(cell) && !scene.is_walled(at, cell) && scene.occupant(cell, figure.id).is_none()
    };
    let edge = scene.map.grid.neighbours(at).filter(is_free).min_by_key(|&cell| scene.engagers(figure, cell).len());
    edge.filter(|_| figure.allows(rule))
        .map_or_else(|| refuse("There is no free ground to climb onto."), |edge| Ok((edge, rule)))
}

pub fn climb_out(world: &mut World, id: Id) -> Flow {
    let figure = fighter(world, id)?;
    let ((at, rule), pose, depth) =
        (way_out(&figure, &Scene::of(world))?, figure.pose, figure.content.tables.pit_depth);
    let Some(check) = Check::skill_for(&figure, rule) else { return Ok(()) };
    match check.decide(world)?.grade {
        Grade::Fumble if rule == Rule::Climb => return fall(world, id, i32::from(depth) / 2),
        Grade::Fumble | Grade::Failure => tell(world, Tone::Plain, id, format_args!("cannot get out")),
        _ => {
            movement::shift(world, id, vec![Pose { at, ..pose }]);
            tell(world, Tone::Plain, id, format_args!("climbs out"));
        }
    }
    Ok(())
}
