//! The round as it would go if nobody got in the way, for the strike-rank track.

use bevy_ecs::prelude::*;

use super::{
    action::Action,
    captions,
    content::{Class, Rate, Stat},
    fighter::{Fighter, fighters},
    routes,
    scene::Scene,
    state::{Act, Timing, count},
    timing::{self, LAST_RANK},
};
use crate::{
    battle::{Aim, Beat, Slot, Table, Track},
    grid::Cell,
};

pub struct Planned {
    pub act: Act,
    /// The way that it walks first, and its timing once there.
    pub path: Vec<Cell>,
    pub timing: Timing,
    pub sets_off: i32,
    pub arrives: bool,
    pub rank: i32,
    /// It is not a later shot of the same statement.
    pub is_first: bool,
}

pub fn plan(figure: &Fighter, scene: &Scene) -> Vec<Planned> {
    let (mut figure, mut timing, mut all) = (*figure, figure.doings.timing, Vec::new());
    for act in figure.doings.acts.iter().filter(|act| act.done.is_none()) {
        let quarry = timing::quarry(&figure, scene, act);
        let mut path = match (&act.aim, &quarry) {
            (Aim::Route(poses), _) => routes::cells(figure.pose.at, poses),
            (_, Some((target, reach))) if !figure.doings.is_stopped => {
                routes::toward(&figure, scene, target.pose.at, *reach)
            }
            _ => Vec::new(),
        };
        let (sets_off, cost) = (timing.step(&figure), routes::cut_short(&figure, scene, timing, act.action, &mut path));
        timing = timing.walked(&figure, cost);
        figure.pose.at = path.last().copied().unwrap_or(figure.pose.at);
        let arrives = timing::quarry(&figure, scene, act).is_none();
        let rank = match act.action.is_waiting() {
            true => timing::next(&figure, scene).map_or_else(|| waiting_rank(&figure, timing, act), |due| due.rank),
            false => timing.rank(&figure, act, act.target()),
        };
        all.push(Planned { act: act.clone(), path, timing, sets_off, arrives, rank, is_first: true });
        timing = timing.after(&figure, act.action, rank);
        let bow = act.action.weapon().and_then(|name| figure.content.weapons.get(name));
        while bow.is_some_and(|it| it.class == Class::Projectile && it.rate == Rate::ByRank) {
            let rank = timing.rank(&figure, act, None);
            if rank > LAST_RANK {
                break;
            }
            all.push(Planned { act: act.clone(), path: Vec::new(), timing, sets_off, arrives, rank, is_first: false });
            timing = timing.after(&figure, act.action, rank);
        }
    }
    all
}

fn waiting_rank(figure: &Fighter, timing: Timing, act: &Act) -> i32 {
    let weapon = act.action.weapon().and_then(|name| figure.content.weapons.get(name));
    timing.blow(figure, weapon.map_or(0, |it| it.rank.into()), true)
}

fn beats(figure: &Fighter, scene: &Scene) -> Vec<Beat> {
    let beat = |rank: i32, icon, words, is_done| Beat {
        figure: figure.id,
        rank: rank.clamp(1, LAST_RANK + 1),
        icon,
        words,
        is_done,
        is_stated: true,
    };
    let of_act = |rank, act: &Act, is_done| {
        let (icon, words) = captions::of_act(figure, act.action, &act.aim);
        beat(rank, icon, words, is_done)
    };
    let (doings, mut beats) = (figure.doings, Vec::new());
    beats.extend((doings.first_step > 0).then(|| beat(doings.first_step, "move", "Moves".into(), true)));
    let done = doings.acts.iter().filter(|act| !act.action.is_move());
    beats.extend(done.filter_map(|act| Some(of_act(act.done?, act, true))));
    let now = count(figure.world).rank;
    for planned in plan(figure, scene) {
        if !planned.path.is_empty() && doings.first_step == 0 {
            let words = format!("Moves {}, until rank {}", planned.path.len(), planned.timing.stepped);
            beats.push(beat(planned.sets_off.max(now), "move", words, false));
        }
        if !planned.act.action.is_move() {
            beats.push(of_act(
                if planned.arrives { planned.rank.max(now) } else { LAST_RANK + 1 },
                &planned.act,
                false,
            ));
        }
    }
    let weapon = figure.held().find(|it| it.is_missile()).or(figure.main_weapon());
    if let Some(weapon) = weapon.filter(|_| beats.is_empty() && !doings.is_stated && figure.has_wits()) {
        let act = Act::new(
            if weapon.is_missile() { Action::Shoot(weapon.name) } else { Action::Strike(weapon.name) },
            Aim::Nothing,
        );
        beats.push(Beat { is_stated: false, ..of_act(doings.timing.rank(figure, &act, None), &act, false) });
    }
    beats
}

pub fn of(world: &World) -> Track {
    let (scene, mut all) = (Scene::of(world), Vec::new());
    for figure in fighters(world).filter(|it| !it.is_out || it.pending().is_some()) {
        let key = |beat: &Beat| (beat.rank, beat.icon != "move", figure.doings.precedence, -figure.stat(Stat::Dex));
        all.extend(beats(&figure, &scene).into_iter().map(|beat| (key(&beat), beat)));
    }
    all.sort_by_key(|(key, _)| *key);
    let now = Some(count(world).rank).filter(|&rank| rank > 0 && world.clock().phase == 1);
    Track { title: "Strike rank", ranks: LAST_RANK, now, beats: all.into_iter().map(|(_, beat)| beat).collect() }
}

/// Each figure once, by its first beat. Those who only defend come last.
pub fn slots(world: &World) -> Vec<Slot> {
    let (beats, mut slots) = (of(world).beats, Vec::<Slot>::new());
    let timed = beats.iter().map(|beat| (beat.figure, beat.rank.to_string()));
    for (figure, rank) in timed.chain(fighters(world).filter(|it| !it.is_out).map(|it| (it.id, "–".into()))) {
        if slots.iter().all(|slot| slot.figure != figure) {
            let mut own = beats.iter().filter(|beat| beat.figure == figure).peekable();
            slots.push(Slot { figure, rank, is_done: own.peek().is_some() && own.all(|beat| beat.is_done) });
        }
    }
    slots
}
