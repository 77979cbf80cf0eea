//! The end of a round: blood, poison, breath and fatigue, and what runs out.

use bevy_ecs::prelude::*;
use smallvec::SmallVec;

use super::{
    action::Action,
    aid,
    checks::{Check, tell, throw},
    combat::grapple,
    content::{Grade, Rule, Stat},
    fighter::fighter,
    hazards, health, magic,
    scene::Scene,
    state::*,
    statuses,
    timing::{self, LAST_RANK},
};
use crate::battle::{Dice, Flow, Id, Narrator, Progress, Table, Tone};

pub fn close_the_round(world: &mut World) -> Flow<Progress> {
    let (ids, round): (SmallVec<[Id; 12]>, _) = (world.figures().collect(), world.round());
    for &id in &ids {
        if fighter(world, id)?.is(State::Dead) {
            continue;
        }
        if fighter(world, id)?.status(State::Tending).is_some_and(|work| work.until < Some(round)) {
            aid::finish(world, id)?;
        }
        if !fighter(world, id)?.is_spirit() {
            bleed(world, id)?;
            hazards::let_poison_work(world, id, round)?;
            hazards::burn(world, id)?;
            hazards::breathe(world, id)?;
            tire(world, id)?;
        }
        clear_its_head(world, id)?;
        run_out(world, id, round)?;
    }
    for &id in &ids {
        let figure = fighter(world, id)?;
        if figure.hit_points() <= 0 && !figure.is_spirit() {
            health::die(world, id)?;
        }
        begin_afresh(world, id)?;
    }
    grapple::loosen(world);
    world.put(Id::TABLE, Count::default());
    Ok(Progress::Idle)
}

fn bleed(world: &mut World, id: Id) -> Flow {
    let figure = fighter(world, id)?;
    if !figure.is(State::Bleeding) || figure.hit_points() <= 0 {
        return Ok(());
    }
    let stops_at = figure.stat(Stat::Con);
    let roll = Check::characteristic(&figure, Stat::Con, 5, "bleeding").roll(world)?;
    if !roll.grade.succeeds() {
        tell(world, Tone::Blow, id, format_args!("bleeds for 1"));
        return health::wound(world, id, None, 1, None);
    } else if roll.number <= stops_at {
        statuses::clear(world, id, State::Bleeding);
        tell(world, Tone::Plain, id, format_args!("stops bleeding"));
    }
    Ok(())
}

fn tire(world: &mut World, id: Id) -> Flow {
    let figure = fighter(world, id)?;
    let (doings, was_fresh) = (figure.doings, figure.fatigue() >= 0);
    let loss = match () {
        () if doings.ranks_moved > LAST_RANK - figure.dex_rank() => 2,
        () if doings.was_active || !doings.uses.is_empty() || magic::in_progress(&figure).is_some() => 1,
        () if figure.vitals.tired <= 0 || (figure.is_out && !figure.is(State::Exhausted)) => return Ok(()),
        () => -{ figure.vitals.tired }.min(throw(world, id, Dice::one(3, -1), "getting its breath back")?),
    };
    change(world, id, |vitals: &mut Vitals| vitals.tired += loss);
    if was_fresh && fighter(world, id)?.fatigue() < 0 {
        tell(world, Tone::Quiet, id, format_args!("is tiring"));
        world.moment("fatigue");
    }
    health::take_stock(world, id)
}

fn clear_its_head(world: &mut World, id: Id) -> Flow {
    let figure = fighter(world, id)?;
    let Some(&status) = figure.status(State::Befuddled).or(figure.status(State::Maddened)).filter(|_| !figure.is_out)
    else {
        return Ok(());
    };
    match Check::characteristic(&figure, Stat::Int, 5, "shaking off Befuddle").roll(world)?.grade {
        Grade::Failure => {}
        Grade::Fumble => {
            statuses::edit(world, id, status.state, |status| status.state = State::Maddened);
            tell(world, Tone::Grave, id, format_args!("takes its friends for foes"));
        }
        _ => statuses::clear(world, id, status.state),
    }
    Ok(())
}

fn run_out(world: &mut World, id: Id, round: u32) -> Flow {
    let figure = fighter(world, id)?;
    if figure.vitals.statuses.is_empty() {
        return Ok(());
    }
    let eyes = [State::Dazzled, State::Blinded];
    if eyes.iter().any(|&state| figure.is(state)) && Scene::of(world).engagers(&figure, figure.pose.at).is_empty() {
        eyes.into_iter().for_each(|state| statuses::edit(world, id, state, |status| status.count -= 1));
    }
    statuses::remove(world, id, |status| match status.state {
        State::Dazzled | State::Blinded => status.count <= 0,
        State::Tending => false,
        _ => status.until.is_some_and(|until| until <= round),
    });
    health::take_stock(world, id)
}

/// Only a spell that is still being cast lasts into the next round.
fn begin_afresh(world: &mut World, id: Id) -> Flow {
    let figure = fighter(world, id)?;
    let (doings, mut next) = (figure.doings, Doings::default());
    let unfinished =
        figure.pending().filter(|act| timing::quarry(&figure, &Scene::bare(world), act).is_none()).cloned();
    let is_late = unfinished.as_ref().is_some_and(|act| !act.action.is_waiting() && !act.action.is_move());
    let spell = unfinished.filter(|act| matches!(act.action, Action::Spell(..)));
    if let Some(act) = &spell {
        next.timing.floor = (doings.timing.rank(&figure, act, None) - LAST_RANK).max(1);
        next.acts.push(Act { is_carried: true, ..act.clone() });
    }
    next.is_clear = !doings.was_active
        && spell.is_none()
        && figure.allows(Rule::Disengage)
        && !doings.uses.iter().any(|used| matches!(used, Use::Attack(_)));
    let memory = Memory(doings.stated.clone());
    if is_late {
        let what = if spell.is_some() { "is still casting as the round ends" } else { "runs out of strike ranks" };
        tell(world, Tone::Quiet, id, format_args!("{what}"));
    }
    world.put(id, (next, memory));
    Ok(())
}
