//! The Statement of Intent: saying what a figure will do, and trying it out for a forecast.

use bevy_ecs::prelude::*;

use super::{
    action::Action,
    acts, camp,
    checks::{Check, tell},
    content::Rule,
    fighter::{Fighter, fighter, fighters},
    items, magic, movement,
    permit::{self, Verdict, need},
    routes,
    scene::Scene,
    state::*,
    timing::{self, LAST_RANK},
    track,
};
use crate::battle::{Aim, Asking, Flow, Foresight, Id, Prompt, Table, Tone, refuse};

const MOST_ACTS: usize = 6;
/// A rider who leaves foes on foot needs only half the round to disengage.
const HALF_ROUND: i32 = 6;

/// Whether it is being waited for.
pub fn is_stating(figure: &Fighter) -> bool {
    let count = count(figure.world);
    let is_time = count.rethinking == Some(figure.id) || (count.is_open && figure.world.clock().phase == 0);
    is_time && !figure.doings.is_stated && figure.has_wits()
}

pub fn check_timing(figure: &Fighter, action: Action) -> Verdict {
    need(figure.has_wits(), "It is in no state to do that.")?;
    match action {
        Action::Check(_) => Ok(()),
        _ if camp::is_over(figure.world) => need(
            matches!(action, Action::Camp(_) | Action::FirstAid | Action::Cast(_) | Action::Spell(..)),
            "The fight is over.",
        ),
        Action::Camp(_) => refuse("That has to wait until the fight is over."),
        _ => {
            need(is_stating(figure), "Intents are stated as the round begins.")?;
            let takes_room = !matches!(action, Action::Defend | Action::Face | Action::SwapEdge);
            need(!takes_room || figure.doings.acts.len() < MOST_ACTS, "It has said all that a round can hold.")
        }
    }
}

pub fn check(figure: &Fighter, scene: &Scene, action: Action, aim: &Aim) -> Verdict {
    check_timing(figure, action)?;
    match action {
        Action::Again => may_repeat(figure, scene),
        Action::AllAgain => need(!repeaters(figure, scene).is_empty(), "Nobody can repeat last round's intent."),
        Action::Camp(errand) => errand.check(figure),
        _ => {
            let kit = items::once_ready(figure).filter(|_| action.weapon().is_some() || action == Action::Reload);
            let figure = &Fighter { kit: kit.as_ref().unwrap_or(figure.kit), ..*figure };
            permit::check(figure, scene, action, aim).and_then(|()| permit::fits(figure, action))
        }
    }
}

pub fn remembered<'w>(figure: &Fighter<'w>) -> &'w [(Action, Aim)] {
    figure.world.of::<Memory>(figure.id).map_or(&[], |memory| &memory.0)
}

fn may_repeat(figure: &Fighter, scene: &Scene) -> Verdict {
    let Some((action, aim)) = remembered(figure).first() else { return refuse("It has nothing to repeat.") };
    let is_down = permit::aimed(figure, aim).is_ok_and(|other| other.is_out && other.side != figure.side);
    need(!is_down, "Its target is down.")?;
    check(figure, scene, *action, aim)
}

pub fn repeaters(figure: &Fighter, scene: &Scene) -> Vec<Id> {
    let friends = fighters(figure.world).filter(|other| other.side == figure.side && is_stating(other));
    friends.filter(|other| may_repeat(other, scene).is_ok()).map(|other| other.id).collect()
}

pub fn perform(world: &mut World, id: Id, action: Action, aim: &Aim) -> Flow {
    let figure = fighter(world, id)?;
    check(&figure, &Scene::of(world), action, aim)?;
    match action {
        Action::Check(name) => return roll_skill(world, id, name),
        Action::Camp(errand) => return errand.run(world, id),
        Action::Cast(name) => {
            let spell = magic::ask_strength(world, id, name, aim)?;
            return perform(world, id, spell, aim);
        }
        Action::Abort => return magic::abort(world, id),
        Action::Again => return repeat(world, id),
        Action::AllAgain => {
            let all = if world.is_foreseeing() { Vec::new() } else { repeaters(&figure, &Scene::of(world)) };
            return all.into_iter().try_for_each(|other| repeat(world, other));
        }
        Action::Delay => return delay(world, id),
        Action::Combine => return combine(world, id),
        Action::Face => match aim {
            Aim::Route(poses)
                if let [pose] = poses[..]
                    && pose.at == figure.pose.at =>
            {
                movement::shift(world, id, vec![pose])
            }
            _ => return refuse("It turns where it stands."),
        },
        Action::SwapEdge => change(world, id, |kit: &mut Kit| kit.thrusts ^= true),
        Action::AndThen => change(world, id, |doings: &mut Doings| doings.wants_more ^= true),
        Action::Defend | Action::Disengage => close(world, id),
        _ if camp::is_over(world) => return acts::carry_out(world, id, action, aim),
        _ => return state(world, id, action, aim),
    }
    Ok(())
}

pub fn close(world: &mut World, id: Id) {
    change(world, id, |doings: &mut Doings| (doings.is_stated, doings.wants_more) = (true, false));
    change(world, Id::TABLE, |count: &mut Count| count.rethinking = count.rethinking.filter(|&other| other != id));
}

/// Adds an act that has passed its check.
pub fn state(world: &mut World, id: Id, action: Action, aim: &Aim) -> Flow {
    let (figure, scene) = (fighter(world, id)?, Scene::of(world));
    let target = permit::aimed(&figure, aim).ok();
    let act = Act {
        is_merciless: target.is_some_and(|it| it.is_out || it.side == figure.side),
        ..Act::new(action, aim.clone())
    };
    let is_going = action.is_move() || timing::quarry(&figure, &scene, &act).is_some();
    let leaving = if is_going { scene.engagers(&figure, figure.pose.at).to_vec() } else { Vec::new() };
    let is_on_foot = |&foe: &Id| fighter(world, foe).is_ok_and(|foe| foe.mount().is_none());
    let rides_off = figure.mount().is_some()
        && action.is_move()
        && !figure.doings.is_clear
        && figure.allows(Rule::Disengage)
        && !leaving.is_empty()
        && leaving.iter().all(is_on_foot);
    let is_first_half = matches!(action, Action::Split(_)) && figure.doings.acts.iter().all(|act| act.action != action);
    let is_open = action.is_preliminary() || is_first_half || figure.doings.wants_more;
    let look_at = target.map(|it| it.pose.at).filter(|_| !is_going && figure.doings.acts.is_empty());
    drop(scene);
    change(world, id, |doings: &mut Doings| {
        doings.stated.extend(action.is_repeatable().then(|| (action, aim.clone())));
        doings.leaving.extend(leaving);
        doings.wants_more &= action.is_preliminary();
        doings.acts.push(act);
        if rides_off {
            (doings.is_clear, doings.timing.floor) = (true, doings.timing.floor.max(HALF_ROUND));
        }
    });
    if world.is_foreseeing() {
        return foresee(world, id, action, aim);
    }
    look_at.into_iter().for_each(|cell| movement::face(world, id, cell));
    if !is_open {
        close(world, id);
    }
    Ok(())
}

/// Walks the figure to where it would be, says when it would act, and tries the act from there.
fn foresee(world: &mut World, id: Id, action: Action, aim: &Aim) -> Flow {
    let (figure, scene) = (fighter(world, id)?, Scene::of(world));
    let Some(plan) = track::plan(&figure, &scene).into_iter().rfind(|it| it.act.action == action && it.is_first) else {
        return Ok(());
    };
    let warnings = routes::dangers(&figure, &scene, &plan.path, action);
    let (rank, timing, path, is_spell) = (plan.rank, plan.timing, plan.path, matches!(action, Action::Spell(..)));
    let (arrives, cells) = (plan.arrives, path.len());
    drop(scene);
    world.foresee(|_, forecast| {
        let is_in_vain = !action.is_move() && (!arrives || (rank > LAST_RANK && !is_spell));
        if is_in_vain { &mut forecast.warnings } else { &mut forecast.notes }.push(match rank {
            _ if action.is_move() => format!("{cells} cells, by strike rank {}", timing.stepped),
            _ if !arrives => "It cannot get there this round, but goes as near as it can".into(),
            _ if action.is_waiting() => format!("From strike rank {rank}, on a foe within reach"),
            ..=LAST_RANK if cells > 0 => format!("Moves {cells}, then acts on strike rank {rank}"),
            ..=LAST_RANK => format!("On strike rank {rank}"),
            _ if is_spell => format!("It takes {rank} strike ranks, so runs into the next round"),
            _ => format!("It would fall on strike rank {rank}, too late for this round"),
        });
        forecast.perils.extend(warnings.iter().map(|(cell, _)| *cell));
        forecast.warnings.extend(warnings.into_iter().map(|(_, warning)| warning));
        forecast.area.extend(path.iter().filter(|_| !action.is_move()));
    });
    if action.is_move() || action.is_waiting() || !arrives || (rank > LAST_RANK && !is_spell) {
        return Ok(());
    }
    path.last().into_iter().for_each(|&end| world.put(id, crate::battle::Position(end)));
    if let Some(kit) = items::once_ready(&fighter(world, id)?).filter(|_| action.weapon().is_some()) {
        world.put(id, kit);
    }
    change(world, id, |doings: &mut Doings| (doings.timing, doings.acts) = (timing, Vec::new()));
    acts::carry_out(world, id, action, aim)
}

fn repeat(world: &mut World, id: Id) -> Flow {
    for (action, aim) in remembered(&fighter(world, id)?).to_vec() {
        let figure = fighter(world, id)?;
        let is_down = permit::aimed(&figure, &aim).is_ok_and(|other| other.is_out && other.side != figure.side);
        if !is_down && check(&figure, &Scene::of(world), action, &aim).is_ok() {
            change(world, id, |doings: &mut Doings| doings.wants_more = true);
            state(world, id, action, &aim)?;
        }
    }
    close(world, id);
    Ok(())
}

fn delay(world: &mut World, id: Id) -> Flow {
    let figure = fighter(world, id)?;
    let ranks = (figure.doings.timing.step(&figure) + 1).min(LAST_RANK)..=LAST_RANK;
    let (first, count) = (*ranks.start(), ranks.clone().count());
    let prompt = |world: &World| {
        Prompt::new(format!("{} waits until…", world.name(id)), ranks.map(|rank| format!("Rank {rank}")))
    };
    let floor = first + world.choose(world.side(id), "delay", count, 0, prompt)? as i32;
    change(world, id, |doings: &mut Doings| doings.timing.floor = doings.timing.floor.max(floor));
    tell(world, Tone::Quiet, id, format_args!("waits until strike rank {floor}"));
    Ok(())
}

fn combine(world: &mut World, id: Id) -> Flow {
    let prompt = |world: &World| {
        let text = format!(
            "May {} ready a weapon on the move? The game master says, perhaps after a DEX roll.",
            world.name(id)
        );
        Prompt::new(text, ["Forbid it", "Allow it"])
    };
    if world.choose(world.side(id), "combine", 2, 0, prompt)? == 1 {
        change(world, id, |doings: &mut Doings| doings.combines = true);
        tell(world, Tone::Ruling, id, format_args!("may ready a weapon on the move this round"));
    }
    Ok(())
}

fn roll_skill(world: &mut World, id: Id, name: crate::files::Name) -> Flow {
    let figure = fighter(world, id)?;
    let Some(skill) = figure.content.skills.get(name).filter(|skill| skill.effects.contains(&Rule::Check)) else {
        return refuse("That is not rolled by itself.");
    };
    need(figure.skill(skill).total() > 0, "It has no skill at all in that.")?;
    let roll = Check::skill(&figure, skill).decide(world)?;
    tell(
        world,
        Tone::Plain,
        id,
        format_args!("rolls {} for {name} at {}%: {}", roll.number, roll.chance, roll.grade.word()),
    );
    Ok(())
}
