//! Carrying out what was stated, now that its strike rank has come.

use bevy_ecs::prelude::*;
use smallvec::SmallVec;

use super::{
    action::Action,
    aid, camp,
    checks::tell,
    combat::{Attack, Manner, allowance, grapple, impale, missiles, objects},
    content::Rule,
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
use crate::battle::{Aim, Asking, Flow, Foresight, Halt, Id, Narrator, Prompt, Proposing, Reply, Side, Table, Tone};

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
fn other_target(world: &mut World, id: Id, act: &Act, why: &str) -> Flow<Option<Id>> {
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
        let odds = |foe| attack(world, id, act.action, &Aim::Figure(foe)).map_or(0, |attack| attack.percent(world));
        let label = |foe| format!("{} ({}%)", world.name(foe), odds(foe));
        let named = foes.iter().map(|foe| Reply::new(label(foe.id)).at(foe.pose.at));
        let text = format!("{}: {why} Attack whom instead?", world.name(id));
        Prompt::of(text, named.chain([Reply::new("Nobody")]).take(replies)).put_to(id)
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
        Err(why) if let Some(other) = other_target(world, id, &act, &why.0)? => Aim::Figure(other),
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

/// A figure whose act is due, and its target.
pub type Actor = (Id, Option<Id>);

/// Those who are `tied` with it act in the same instant. A target among them rolls its own attack before any lands.
pub fn take(world: &mut World, (id, target): Actor, tied: &[Actor]) -> Flow {
    let Some((action, aim)) = begin(world, id, target)? else { return Ok(()) };
    let flow = match aim {
        Aim::Figure(_) if action.is_melee() || action.is_shot() => trade_blows(world, (id, action, aim), tied),
        _ => carry_out(world, id, action, &aim),
    };
    match flow {
        Err(Halt::Refused(why)) => world.say(Tone::Quiet, |world| format!("{} breaks off. {why}", world.name(id))),
        flow => flow?,
    }
    Ok(())
}

fn trade_blows(world: &mut World, first: (Id, Action, Aim), tied: &[Actor]) -> Flow {
    let (mut attacks, mut next) = (SmallVec::<[(Attack, Action); 2]>::new(), Some(first));
    while let Some((id, action, aim)) = next.take() {
        let attack = attack(world, id, action, &aim)?;
        attacks.push((attack, action));
        let answer = fighter(world, attack.target)?.pending().map(|act| act.action);
        let is_new = attacks.iter().all(|(known, _)| known.by != attack.target);
        if let Some(&(rival, target)) = tied.iter().find(|(other, _)| *other == attack.target)
            && is_new
            && answer.is_some_and(|action| action.is_melee() || action.is_shot())
        {
            next = begin(world, rival, target)?.map(|(action, aim)| (rival, action, aim));
        }
    }
    exchange(world, &attacks)
}

fn exchange(world: &mut World, attacks: &[(Attack, Action)]) -> Flow {
    let mut rolled = SmallVec::<[_; 2]>::new();
    for &(attack, action) in attacks {
        let shot = action.is_shot().then(|| missiles::Shot::of(world, attack, action));
        rolled.push((attack.roll(world)?, shot));
    }
    for (exchange, shot) in rolled {
        exchange.land(world)?;
        shot.map_or(Ok(()), |shot| shot.follow_through(world))?;
    }
    Ok(())
}

fn attack(world: &World, id: Id, action: Action, aim: &Aim) -> Flow<Attack> {
    let figure = fighter(world, id)?;
    let target = permit::aimed(&figure, aim)?;
    let is_going_by = target.doings.timing.stepped > 0
        && target.pending().is_some_and(|act| act.action == Action::RunPast)
        && figure.doings.timing.stepped == 0
        && figure.allows(Rule::Opportunity);
    let manner = match action {
        Action::Strike(_) | Action::Guard(_) if is_going_by => Manner::Opportunity,
        Action::Split(_) => Manner::Half,
        Action::Sunder(_) => Manner::Sunder,
        Action::Set(_) => Manner::Set,
        Action::Volley(_) => Manner::Volley,
        _ => Manner::Plain,
    };
    let weapon = action.weapon().and_then(|name| figure.content.weapons.get(name)).copied().unwrap_or_default();
    let weapon = if action.is_shot() { weapon } else { figure.gripped(&weapon) };
    Ok(Attack { by: id, target: target.id, weapon, manner })
}

/// Two who have hold of each other make their tries together, on the earlier rank.
fn wrestle(world: &mut World, id: Id, action: Action) -> Flow {
    let victim = world.of::<Holding>(id).and_then(|hold| fighter(world, hold.victim).ok());
    let rival = victim.filter(|it| {
        !world.is_foreseeing()
            && world.of::<Holding>(it.id).is_some_and(|hold| hold.victim == id)
            && it.pending().is_some_and(|act| matches!(act.action, Action::Immobilize | Action::Throw))
    });
    let mut tries = vec![(id, action)];
    if let Some(rival) = rival.map(|it| it.id) {
        tries.extend(begin(world, rival, None)?.map(|(action, _)| (rival, action)));
    }
    grapple::follow_up(world, tries)
}

/// Does something that has passed its check.
pub fn carry_out(world: &mut World, id: Id, action: Action, aim: &Aim) -> Flow {
    let target = if let Aim::Figure(target) = *aim { target } else { id };
    match action {
        _ if action.is_melee() || action.is_shot() => exchange(world, &[(attack(world, id, action, aim)?, action)]),
        Action::Smash(name) if let Aim::Cell(cell) = *aim => objects::smash(world, id, name, cell),
        Action::Reload => {
            missiles::reload(world, id);
            Ok(())
        }
        Action::Immobilize | Action::Throw => wrestle(world, id, action),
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
