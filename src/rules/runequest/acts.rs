//! Carrying out what was stated, now that its strike rank has come.

use bevy_ecs::prelude::*;

use super::{
    action::Action,
    aid, camp,
    checks::tell,
    combat::{Attack, Manner, allowance, grapple, impale, missiles, objects},
    fighter::{Fighter, fighter},
    hazards, items,
    magic::{self, spirits},
    movement,
    permit::{self, Verdict, need},
    round,
    scene::Scene,
    state::*,
    statuses, timing,
};
use crate::battle::{Aim, Asking, Flow, Halt, Id, Narrator, Prompt, Proposing, Reply, Side, Table, Tone};

/// Marks its next act as done with, and gives it.
pub fn finish(world: &mut World, id: Id, took_time: bool) -> Flow<Option<Act>> {
    let (figure, rank) = (fighter(world, id)?, count(world).rank);
    let Some(act) = figure.pending().cloned() else { return Ok(None) };
    let timing = if took_time { figure.doings.timing.after(&figure, act.action, rank) } else { figure.doings.timing };
    change(world, id, |doings: &mut Doings| {
        doings.acts.iter_mut().find(|act| act.done.is_none()).into_iter().for_each(|act| act.done = Some(rank));
        (doings.timing, doings.was_active) = (timing, doings.was_active || took_time);
    });
    Ok(Some(act))
}

fn is_possible(figure: &Fighter, scene: &Scene, act: &Act, target: Option<Id>) -> Verdict {
    let act = Act { aim: target.map_or_else(|| act.aim.clone(), Aim::Figure), ..act.clone() };
    if let Ok(target) = permit::aimed(figure, &act.aim) {
        need(timing::is_worth(&act, &target), "Its target is down.")?;
    }
    let is_half = matches!(act.action, Action::Split(_)) && figure.pending().is_some_and(|own| own.aim != act.aim);
    need(
        !is_half || !figure.doings.acts.iter().any(|it| it.action == act.action && it.aim == act.aim),
        "That foe has its half.",
    )?;
    permit::check(figure, scene, act.action, &act.aim)?;
    need(timing::quarry(figure, scene, &act).is_none(), "Its target is out of reach.")
}

/// An intent is loose enough to take in any other foe that the same attack could be made on.
fn other_target(world: &mut World, id: Id, act: &Act) -> Flow<Option<Id>> {
    let (figure, scene) = (fighter(world, id)?, Scene::of(world));
    if !(act.action.is_melee() || act.action.is_shot()) || figure.is(State::Maddened) {
        return Ok(None);
    }
    let mut foes: Vec<_> = scene
        .foes(figure.side)
        .filter(|foe| is_possible(&figure, &scene, act, Some(foe.id)).is_ok())
        .copied()
        .collect();
    foes.retain(|foe| figure.side != Side::PARTY || !world.is_secret(foe.id));
    foes.sort_by_cached_key(|foe| {
        (act.action.is_shot() && scene.melee(foe.id, id).len() > 1, scene.distance(figure.pose.at, foe.pose.at))
    });
    // A shot into a melee is never taken unasked.
    let is_risky = act.action.is_shot() && foes.first().is_some_and(|foe| scene.melee(foe.id, id).len() > 1);
    drop(scene);
    let replies = foes.len() + usize::from(act.action.is_shot() && !foes.is_empty());
    let pick = world.choose(world.side(id), "new target", replies, if is_risky { foes.len() } else { 0 }, |world| {
        let named = foes.iter().map(|foe| Reply { label: world.name(foe.id).into(), cell: Some(foe.pose.at) });
        let text = format!("{} cannot attack as it meant to. Whom instead?", world.name(id));
        Prompt { text, replies: named.chain([Reply::new("Nobody")]).take(replies).collect() }
    })?;
    Ok(foes.get(pick).map(|foe| foe.id))
}

/// Its next act, with its final aim, unless that has to be given up.
fn begin(world: &mut World, id: Id, target: Option<Id>) -> Flow<Option<(Action, Aim)>> {
    let figure = fighter(world, id)?;
    let Some(act) = figure.pending().cloned() else { return Ok(None) };
    let verdict = is_possible(&figure, &Scene::of(world), &act, target);
    let aim = match verdict {
        Ok(()) => target.map_or_else(|| act.aim.clone(), Aim::Figure),
        Err(_) if let Some(other) = other_target(world, id, &act)? => Aim::Figure(other),
        Err(why) => {
            finish(world, id, false)?;
            world.say(Tone::Quiet, |world| format!("{} cannot do as it meant to. {why}", world.name(id)));
            let why = format!("{}: {why}", world.name(id));
            return round::think_again(world, id, &why).map(|()| None);
        }
    };
    change(world, id, |doings: &mut Doings| {
        doings.acts.iter_mut().find(|it| it.done.is_none()).into_iter().for_each(|it| it.aim = aim.clone())
    });
    finish(world, id, true)?;
    allowance::spend_attack(world, id, act.action)?;
    if act.action.weapon().is_some() && fighter(world, id)?.is(State::LostAttacks) {
        statuses::pay(world, id, State::LostAttacks);
        tell(world, Tone::Quiet, id, format_args!("loses this attack to its fumble"));
        return Ok(None);
    }
    Ok(Some((act.action, aim)))
}

/// A `rival` of the same DEX attacks it in the same instant, so both roll before either blow lands.
pub fn take(world: &mut World, id: Id, target: Option<Id>, rival: Option<Id>) -> Flow {
    let is_melee = |id| fighter(world, id).is_ok_and(|it| it.pending().is_some_and(|act| act.action.is_melee()));
    let rival = rival.filter(|&rival| is_melee(id) && is_melee(rival));
    let Some((action, aim)) = begin(world, id, target)? else { return Ok(()) };
    let flow = match rival
        .map(|rival| begin(world, rival, Some(id)).map(|it| it.map(|it| (rival, it))))
        .transpose()?
        .flatten()
    {
        None => carry_out(world, id, action, &aim),
        Some((rival, (answer, back))) => {
            let attacks = [attack(world, id, action, &aim)?, attack(world, rival, answer, &back)?];
            let exchanges = [attacks[0].roll(world)?, attacks[1].roll(world)?];
            exchanges.into_iter().try_for_each(|exchange| exchange.land(world))
        }
    };
    match flow {
        Err(Halt::Refused(why)) => world.say(Tone::Quiet, |world| format!("{} breaks off. {why}", world.name(id))),
        flow => flow?,
    }
    Ok(())
}

fn attack(world: &World, id: Id, action: Action, aim: &Aim) -> Flow<Attack> {
    let figure = fighter(world, id)?;
    let manner = match action {
        Action::Split(_) => Manner::Half,
        Action::Sunder(_) => Manner::Sunder,
        Action::Set(_) => Manner::Set,
        Action::Volley(_) => Manner::Volley,
        _ => Manner::Plain,
    };
    let weapon = action.weapon().and_then(|name| figure.content.weapons.get(name)).copied().unwrap_or_default();
    Ok(Attack { by: id, target: permit::aimed(&figure, aim)?.id, weapon, manner })
}

/// Does something that has passed its check.
pub fn carry_out(world: &mut World, id: Id, action: Action, aim: &Aim) -> Flow {
    let target = if let Aim::Figure(target) = *aim { target } else { id };
    match action {
        _ if action.is_melee() => attack(world, id, action, aim)?.resolve(world),
        _ if action.is_shot() => missiles::shoot(world, attack(world, id, action, aim)?, action),
        Action::Smash(name) if let Aim::Cell(cell) = *aim => objects::smash(world, id, name, cell),
        Action::Reload => {
            missiles::reload(world, id);
            Ok(())
        }
        Action::Immobilize | Action::Throw => grapple::follow_up(world, id, action),
        Action::Extract => impale::extract(world, id, target),
        Action::Stand => {
            statuses::clear(world, id, State::Prone);
            tell(world, Tone::Plain, id, format_args!("gets up"));
            Ok(())
        }
        Action::Climb => hazards::climb_out(world, id),
        Action::OpenDoor => movement::open_doors(world, id),
        Action::PickUp(name) => items::pick_up(world, id, name),
        Action::Ready(name, grip) => items::ready(world, id, name, grip),
        Action::Spell(name, points, boost) => magic::cast(world, id, (name, points, boost), target),
        Action::FirstAid => aid::give(world, id, target, camp::is_over(world)),
        Action::Manifest => {
            spirits::manifest(world, id);
            Ok(())
        }
        Action::Haunt => spirits::contend(world, id, target),
        _ => Ok(()),
    }
}
