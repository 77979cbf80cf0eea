//! The one effect that a figure keeps going from turn to turn (§5).

use bevy_ecs::prelude::*;

use super::{
    ability::{self, Price, Takes},
    content::{Effects, Lasting, Stat},
    doing::Doing,
    effects,
    fighter::{Holder, Vessel, fighter},
    state::{Budget, Sustaining, Term, Zone, change},
    statuses, zones,
};
use crate::battle::{Asking, Flow, Id, Narrator, Prompt, Table, Tone};

pub fn begin(
    world: &mut World,
    doing: &Doing,
    targets: &[Id],
    (strain, quick): (u8, bool),
    rounds: Option<u8>,
    upkeep: &Effects,
) -> Flow {
    let id = doing.user();
    end(world, id)?;
    let rounds = rounds.map(|rounds| statuses::term_for(world, Lasting::Rounds(rounds), id, id));
    world.put(
        id,
        Sustaining { origin: doing.origin, targets: targets.to_vec(), strain, quick, rounds, upkeep: upkeep.clone() },
    );
    change(world, id, |budget: &mut Budget| budget.has_sustained = true);
    Ok(())
}

pub fn end(world: &mut World, id: Id) -> Flow {
    let Some(name) = world.of::<Sustaining>(id).map(|it| it.origin.name) else { return Ok(()) };
    world.strip::<Sustaining>(id);
    world.say(Tone::Plain, |world| format!("{}'s {name} ends.", world.name(id)));
    zones::remove(world, |zone| zone.origin.by == id && zone.term.lasting == Lasting::Sustained)?;
    statuses::everywhere(world, |status| status.origin.by == id && status.term.lasting == Lasting::Sustained)
}

pub fn count_down(world: &mut World, id: Id) -> Flow {
    let goes_on = world.edit::<Sustaining>(id).is_none_or(|it| it.rounds.as_mut().is_none_or(Term::count_down));
    if goes_on { Ok(()) } else { end(world, id) }
}

/// As its owner's turn starts. Neither an Action nor an Overdraw can pay for it.
pub fn upkeep(world: &mut World, id: Id) -> Flow {
    let Some(kept) = world.of::<Sustaining>(id).cloned() else { return Ok(()) };
    let user = fighter(world, id)?;
    let zone = world
        .all::<Zone>()
        .find(|(_, zone)| zone.origin.by == id && zone.term.lasting == Lasting::Sustained && !zone.cells.is_empty());
    let area = zone.map_or(&[][..], |(_, zone)| &zone.cells);
    let vessel = zone.map_or(Vessel::Nothing, |(id, _)| Vessel::Zone(id));
    let mut doing = Doing::triggered(world, &Holder { origin: kept.origin, stacks: 0, area, vessel, reason: "" }, id);
    let strain = (i32::from(kept.strain) + user.total_on(Stat::Upkeep, doing.on(None))).max(0);
    let takes = if kept.quick { user.may_be_quick(false).ok() } else { Some(Takes::Nothing) };
    let (takes, side) = (takes.filter(|_| strain <= user.strain()), user.side);
    drop(user);
    let prompt = |world: &World| {
        let cost = [kept.quick.then(|| "its Quick".to_owned()), (strain > 0).then(|| format!("{strain} Strain"))];
        let cost = cost.into_iter().flatten().collect::<Vec<_>>().join(" and ");
        Prompt::new(
            format!("{} is sustaining {}.", world.name(id), kept.origin.name),
            [format!("Keep it, for {cost}"), "Let it end".into()],
        )
        .put_to(id)
    };
    match takes {
        Some(takes) if world.choose(side, "upkeep", 2, 0, prompt)? == 0 => {
            ability::pay(world, id, Price { takes, strain, ..Price::default() });
            doing.is_placed = false;
            effects::run(world, &mut doing, &kept.targets, &kept.upkeep)
        }
        _ => end(world, id),
    }
}
