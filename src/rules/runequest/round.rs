//! A melee round: intents, ten strike ranks, and the bookkeeping.

use bevy_ecs::prelude::*;
use smallvec::SmallVec;

use super::{
    action::Action,
    acts, bookkeeping,
    checks::{Check, tell},
    content::{Rule, Stat},
    fighter::{Fighter, fighter, fighters},
    health, intent,
    items::TASK,
    magic::{self, spirits},
    movement, permit,
    scene::Scene,
    state::*,
    statuses,
    timing::{self, Due, LAST_RANK},
};
use crate::battle::{
    Aim, Asking, Flow, Id, Narrator, Offer, Player, Progress, Prompt, RulesBuilder, Seats, Side, StandingOrder, Table,
    Tone, Turn, Worth,
};

pub const ALTER_INTENT: &str = "Alter intent";

pub fn plugin(rules: &mut RulesBuilder) {
    rules.phase("Intent").system(open_the_round);
    rules.phase("Strike ranks").system(count_the_ranks);
    rules.phase("Bookkeeping").system(bookkeeping::close_the_round);
}

fn open_the_round(world: &mut World) -> Flow<Progress> {
    if count(world).is_open {
        return Ok(Progress::Idle);
    }
    world.put(Id::TABLE, Count { is_open: true, ..Count::default() });
    world.moment("start");
    for id in world.figures().collect::<SmallVec<[Id; 12]>>() {
        try_heroics(world, id)?;
        let figure = fighter(world, id)?;
        if figure.is_out {
            magic::offer_self_healing(world, id)?;
        } else if let Some((action, aim)) = compulsion(&figure) {
            if action != Action::Defend {
                intent::state(world, id, action, &aim)?;
            }
            intent::close(world, id);
        }
    }
    Ok(Progress::Stepped)
}

/// With its head or abdomen at 0, a roll of CON gives it one more round.
fn try_heroics(world: &mut World, id: Id) -> Flow {
    let figure = fighter(world, id)?;
    if figure.is_out
        && health::could_be_heroic(&figure)
        && Check::characteristic(&figure, Stat::Con, 1, "fighting on").passes(world)?
    {
        statuses::give(world, id, Status::new(State::Heroic).until(world.round()));
        health::take_stock(world, id)?;
    }
    Ok(())
}

/// What it has no choice about.
fn compulsion(figure: &Fighter) -> Option<(Action, Aim)> {
    if !figure.has_wits() || figure.is(State::Commanding) {
        return Some((Action::Defend, Aim::Nothing));
    } else if !figure.is(State::Maddened) {
        return spirits::locked_with(figure).map(|victim| (Action::Haunt, Aim::Figure(victim)));
    }
    let scene = Scene::of(figure.world);
    let friends = scene.pieces.iter().filter(|it| it.side == figure.side && it.id != figure.id && !it.is_spirit);
    let nearest = friends.min_by_key(|it| scene.distance(figure.pose.at, it.pose.at));
    let blow =
        nearest.zip(figure.main_weapon()).map(|(friend, weapon)| (Action::Strike(weapon.name), Aim::Figure(friend.id)));
    blow.filter(|(action, aim)| permit::check(figure, &scene, *action, aim).is_ok())
        .or(Some((Action::Defend, Aim::Nothing)))
}

/// The last side states first, so that the first, usually the players', sees what it faces.
pub fn turn(world: &World) -> Option<Turn> {
    let count = count(world);
    if let Some(id) = count.rethinking.filter(|&id| fighter(world, id).is_ok_and(|it| intent::is_stating(&it))) {
        let instruction = "State a new intent. Changing it costs 3 strike ranks.";
        return Some(Turn {
            side: world.side(id),
            figures: vec![id],
            instruction,
            pass: "Only defend",
            wasteful: false,
        });
    } else if !count.is_open || world.clock().phase != 0 {
        return None;
    }
    let unstated =
        world.all::<Doings>().filter(|(_, doings)| !doings.is_stated).filter_map(|(id, _)| fighter(world, id).ok());
    let waiting: SmallVec<[Fighter; 8]> = unstated.filter(Fighter::has_wits).collect();
    let side = waiting.iter().map(|it| it.side).max_by_key(|side| side.0)?;
    let own = || waiting.iter().filter(|it| it.side == side);
    let wasteful = world.player(side) == Player::Person && {
        let scene = Scene::of(world);
        own().any(|it| it.doings.acts.is_empty() && !scene.engagers(it, it.pose.at).is_empty())
    };
    let is_unarmed = |it: &Fighter| it.kit.hands[0].is_none() && !it.sheet.holds.is_empty();
    let instruction = match own().next().is_some_and(is_unarmed) {
        true => {
            "Its weapon is out of its hand, so a click on a foe is a punch or a kick. The buttons below can arm it again."
        }
        false => {
            "State its intent: click a foe to close and attack, or a cell to move. It acts when its strike rank comes."
        }
    };
    Some(Turn { side, figures: own().map(|it| it.id).collect(), instruction, pass: "The rest defend", wasteful })
}

pub fn pass(world: &mut World, turn: &Turn) {
    turn.figures.iter().for_each(|&id| intent::close(world, id));
}

/// In a rank, movement comes before blows and spells, and each goes by DEX.
fn count_the_ranks(world: &mut World) -> Flow<Progress> {
    let (now, scene) = (count(world).rank, Scene::of(world));
    let due = fighters(world).filter_map(|figure| {
        let due = timing::next(&figure, &scene).filter(|due| due.rank <= LAST_RANK)?;
        Some((
            (due.rank.max(now).max(1), !due.is_step, figure.doings.precedence, -figure.stat(Stat::Dex)),
            figure.id,
            due,
        ))
    });
    let mut due: SmallVec<[(_, Id, Due); 12]> = due.collect();
    drop(scene);
    due.sort_unstable_by_key(|(order, id, _)| (*order, *id));
    let next_rank = due.first().map_or(LAST_RANK + 1, |(order, ..)| order.0);
    if now == 0 {
        world.moment("ranks");
    }
    for rank in now + 1..=next_rank.min(LAST_RANK) {
        change(world, Id::TABLE, |count: &mut Count| count.rank = rank);
        if invite_alterations(world)? {
            return Ok(Progress::Stepped);
        }
    }
    let Some(&(order, id, first)) = due.first() else { return Ok(Progress::Idle) };
    if first.is_step {
        movement::take_step(world, id)?;
    } else {
        let tied = due.iter().filter(|(same, ..)| *same == order).map(|(_, other, due)| (*other, due.target));
        acts::take(world, (id, first.target), &tied.collect::<SmallVec<[_; 4]>>())?;
    }
    Ok(Progress::Stepped)
}

fn has_time_to_alter(figure: &Fighter) -> bool {
    let is_in_time = count(figure.world).rank + TASK + figure.dex_rank() <= LAST_RANK;
    is_in_time && figure.allows(Rule::AlterIntent) && !figure.doings.has_altered && compulsion(figure).is_none()
}

/// A side whose standing order is to be asked is asked on every rank.
fn invite_alterations(world: &mut World) -> Flow<bool> {
    for side in (0..world.stage().sides.len()).map(|side| Side(side as u8)) {
        let seat = world.of::<Seats>(Id::TABLE).and_then(|seats| seats.get(side));
        if seat.is_some_and(|seat| seat.player == Player::Person && seat.order(ALTER_INTENT) == StandingOrder::Ask) {
            let able: Vec<Id> =
                fighters(world).filter(|it| it.side == side && has_time_to_alter(it)).map(|it| it.id).collect();
            if offer_to_alter(world, &able, Worth::Possible, "")? {
                return Ok(true);
            }
        }
    }
    Ok(false)
}

/// What it meant to do has become impossible.
pub fn think_again(world: &mut World, id: Id, why: &str) -> Flow {
    let figure = fighter(world, id)?;
    if figure.pending().is_none() && has_time_to_alter(&figure) {
        offer_to_alter(world, &[id], Worth::Matters, why)?;
    }
    Ok(())
}

fn offer_to_alter(world: &mut World, able: &[Id], worth: Worth, why: &str) -> Flow<bool> {
    let (Some(&first), rank) = (able.first(), count(world).rank) else { return Ok(false) };
    let offer = Offer { kind: ALTER_INTENT, worth, replies: able.len() + 1, best: 1 };
    let reply = world.offer(world.side(first), offer, |world| {
        let replies = able.iter().map(|&id| format!("Alter {}'s intent", world.name(id)));
        Prompt::new(
            format!("Strike rank {rank}. {why} A new intent costs 3 ranks.").replace("  ", " "),
            ["Go on".into()].into_iter().chain(replies),
        )
    })?;
    let Some(&id) = reply.checked_sub(1).and_then(|nth| able.get(nth)) else { return Ok(false) };
    magic::abort(world, id)?;
    change(world, id, |doings: &mut Doings| {
        doings.acts.retain(|act| act.done.is_some());
        (doings.is_stated, doings.is_stopped, doings.has_altered, doings.timing.delay) =
            (false, false, true, rank + TASK);
        (doings.stated, doings.leaving) = Default::default();
    });
    change(world, Id::TABLE, |count: &mut Count| count.rethinking = Some(id));
    tell(world, Tone::Quiet, id, format_args!("thinks again, on strike rank {rank}"));
    Ok(true)
}
