//! The last phase: Defend is declared, then each figure acts in its slot (Pericle, "Actions").

use std::cmp::Reverse;

use bevy_ecs::prelude::*;

use super::{
    afflictions,
    checks::Check,
    content::Effect,
    disciplines::{footwork, minions},
    magic::{flux, lasting},
    precedence::{self, FIRST, LAST},
    scene::{Scene, refresh_embattlement},
    scores::{Combatant, agenda, combatant, combatants, note, tick_off},
    state::*,
    tactics,
};
use crate::battle::{
    Asking, Flow, Id, Narrator, Offer, Player, Progress, Prompt, Roller, RulesBuilder, Side, Slot, Sum, Table, Tone,
    Turn, Worth,
};

pub const DEFEND: &str = "Defend";

pub fn plugin(rules: &mut RulesBuilder) {
    rules.phase("Actions").system(declare_defenders).system(call_next_slot).system(clear_agenda);
}

pub fn can_act(figure: &Combatant) -> bool {
    let can_cast = || {
        figure.is_conscious()
            && !figure.has_charm(Effect::Asleep)
            && !figure.stats.spells.is_empty()
            && !minions::is_inert(figure)
    };
    (!figure.is_helpless() || can_cast())
        && !figure.is::<Surprised>()
        && !figure.get::<Stunned>().is_some_and(|stun| stun.action)
}

pub fn can_defend(figure: &Combatant) -> bool {
    can_act(figure)
        && !figure.has_charm(Effect::Paralysed)
        && !figure.stats.is_image
        && minions::taunter(figure).is_none()
}

/// It Defends at once, or next turn if it has had its Action.
pub fn terrify(world: &mut World, id: Id) {
    if combatant(world, id)
        .is_ok_and(|figure| !figure.doings().acted && !figure.is::<Defending>() && can_defend(&figure))
    {
        defend(world, id);
    } else {
        world.put(id, Terrified);
    }
}

/// If both teams have someone who acts first, each such hero rolls to come before the foes.
fn race(world: &mut World) -> Flow {
    let hasty = combatants(world).filter(|it| precedence::ranks(it).1 == FIRST && can_act(it) && !it.is::<Defending>());
    let (heroes, foes): (Vec<Id>, Vec<Id>) = hasty.map(|figure| figure.id).partition(|&id| world.side(id) == HEROES);
    for id in heroes.into_iter().filter(|_| !foes.is_empty()) {
        let mut ad = Sum::of(0, "To begin with", "Initiative");
        combatant(world, id)?
            .bonuses(&mut ad, |effect| if let Effect::Initiative(more) = effect { Some(more) } else { None });
        let wins = Check::new(Roller::Figure(id), "Initiative to act first", ad).roll(world)?.passed;
        note(world, id, |doings| doings.race = if wins { 1 } else { -1 });
    }
    Ok(())
}

pub fn defend(world: &mut World, id: Id) {
    world.put(id, Defending);
    world.call(id, "Defends");
    world.say(Tone::Plain, |world| format!("{} Defends.", world.name(id)));
}

fn declare_defenders(world: &mut World) -> Flow<Progress> {
    if agenda(world).defend_declared {
        return Ok(Progress::Idle);
    }
    for id in world.all::<Terrified>().map(|(id, _)| id).collect::<Vec<_>>() {
        world.strip::<Terrified>(id);
        if combatant(world, id).is_ok_and(|figure| can_defend(&figure) && !figure.is::<Defending>()) {
            defend(world, id);
        }
    }
    for side in [HEROES, ENEMIES] {
        match world.player(side) {
            Player::Computer => tactics::declare_defenders(world, side)?,
            Player::Person => while offer_defend(world, side)? {},
        }
    }
    tick_off(world, |agenda| agenda.defend_declared = true);
    race(world)?;
    if world.all::<Field>().any(|(_, field)| field.element == Some(Element::Air)) {
        flux::tick(world, None);
        lasting::settle(world)?;
        refresh_embattlement(world);
        return Ok(Progress::Stepped);
    }
    Ok(Progress::Idle)
}

/// Offered for those within a foe's reach. Anyone else can declare it while their team moves.
fn offer_defend(world: &mut World, side: Side) -> Flow<bool> {
    let scene = Scene::of(world);
    let peril = |figure: Combatant| {
        let piece = scene.piece(figure.id).ok()?;
        let attackers =
            scene.foes(piece).filter(|foe| scene.threatens(foe, piece)).filter_map(|foe| combatant(world, foe.id).ok());
        let blows = attackers
            .filter_map(|foe| foe.weapons().map(|weapon| (weapon.damage.least() + weapon.damage.most()) / 2).max());
        Some((figure.id, blows.max()? - figure.protection().total() >= figure.hp()))
    };
    let able =
        combatants(world).filter(|figure| figure.side() == side && can_defend(figure) && !figure.is::<Defending>());
    let threatened: Vec<(Id, bool)> = able.filter_map(peril).collect();
    if threatened.is_empty() {
        return Ok(false);
    }
    let about_to_fall = threatened.iter().position(|(_, is_dire)| *is_dire);
    let worth = if about_to_fall.is_some() { Worth::Matters } else { Worth::Possible };
    let offer = Offer { kind: DEFEND, worth, replies: threatened.len() + 1, best: about_to_fall.unwrap_or(0) + 1 };
    let reply = world.offer(side, offer, |world| {
        let warning = about_to_fall
            .map_or_else(String::new, |index| format!("One blow could fell {}. ", world.name(threatened[index].0)));
        let replies = threatened.iter().map(|(id, _)| format!("{} Defends", world.name(*id)));
        Prompt::new(
            format!("{warning}Does anyone Defend instead of acting?"),
            ["Nobody".to_owned()].into_iter().chain(replies),
        )
    })?;
    if reply > 0 {
        defend(world, threatened[reply - 1].0);
    }
    Ok(reply > 0)
}

#[derive(Clone, Copy)]
struct Place {
    id: Id,
    side: Side,
    usual: i32,
    /// With any head start that it can use.
    rank: i32,
    doings: Doings,
    delay: Option<Option<Id>>,
}

/// Everyone, highest first. Ties go to the winner of Initiative, then by the encounter's order.
fn places(world: &World, keep: impl Fn(&Combatant) -> bool) -> Vec<Place> {
    let winner = world.of::<Initiative>(Id::TABLE).map_or(HEROES, |initiative| initiative.winner);
    let place = |figure: Combatant| {
        let (usual, rank) = precedence::ranks(&figure);
        Place {
            id: figure.id,
            side: figure.side(),
            usual,
            rank,
            doings: figure.doings(),
            delay: figure.get::<Delayed>().map(|delay| delay.0),
        }
    };
    let mut places: Vec<Place> = combatants(world).filter(keep).map(place).collect();
    places.sort_by_key(|place| {
        (place.doings.precedence, place.delay.is_some(), Reverse(place.rank), place.side != winner)
    });
    places
}

pub fn slots(world: &World) -> Vec<Slot> {
    let rank = |rank: i32| match rank {
        _ if rank >= FIRST - 1 => "First".into(),
        ..=LAST => "Last".into(),
        _ => format!("AD{rank}"),
    };
    let slot = |place: Place| Slot { figure: place.id, rank: rank(place.rank), is_done: place.doings.acted };
    places(world, |figure| figure.is_conscious()).into_iter().map(slot).collect()
}

/// Opens slots until someone is able to act. The order is read afresh after every Action.
fn call_next_slot(world: &mut World) -> Flow<Progress> {
    let read = |world: &World| places(world, |it| !matches!(it.doings(), Doings { acted: true, slot_open: true, .. }));
    let mut waiting = read(world);
    loop {
        let is_due =
            |place: &&Place| place.delay.flatten().is_some_and(|after| waiting.iter().all(|other| other.id != after));
        let Some(&next) = waiting.iter().find(is_due).or(waiting.first()) else { return Ok(Progress::Idle) };
        // A person chooses among tied heroes, and may bring in anyone who has delayed.
        let is_free_order = world.player(next.side) == Player::Person;
        let is_tied = |place: &Place| {
            next.side == HEROES
                && next.delay.is_none()
                && (place.rank, place.doings.precedence) == (next.rank, next.doings.precedence)
        };
        let beside = waiting.iter().filter(|place| {
            is_free_order && place.id != next.id && place.side == next.side && (is_tied(place) || place.delay.is_some())
        });
        let group: Vec<Place> = [next].into_iter().chain(beside.copied()).collect();
        let had_magic = group.iter().any(|place| !place.doings.slot_open && has_magic(world, place.id));
        let (before, mut is_settled) = (on_their_feet(world), true);
        for place in &group {
            is_settled &= open_slot(world, place)?;
        }
        // One's upkeep may have put another of the group to sleep, or sent it back to its own side.
        is_settled &= group.len() == 1
            || group.iter().all(|place| combatant(world, place.id).is_ok_and(|it| is_fit(&it, next.side)));
        if !is_settled {
            // What a tick did may have ended the fight, and that is judged between commands.
            if had_magic || on_their_feet(world) != before {
                return Ok(Progress::Stepped);
            }
            // One slot has passed, and no rank has changed.
            if group.len() == 1 {
                waiting.retain(|place| place.id != next.id)
            } else {
                waiting = read(world)
            }
            continue;
        }
        let winner = world.of::<Initiative>(Id::TABLE).map(|initiative| initiative.winner);
        for place in &group {
            let precedes =
                |other: &&Place| (other.rank, Some(other.side) == winner) > (place.usual, Some(place.side) == winner);
            let mut ahead =
                waiting.iter().filter(|other| other.id != place.id && other.delay.is_none()).filter(precedes);
            let is_early = place.rank > place.usual
                && place.delay.is_none()
                && ahead.any(|other| combatant(world, other.id).is_ok_and(|other| other.is_conscious()));
            note(world, place.id, |doings| (doings.is_up, doings.is_early) = (true, is_early));
        }
        world.put(Id::TABLE, Awaited { side: next.side, to: Task::Act });
        if next.side == HEROES {
            world.moment("actions");
        }
        return Ok(Progress::Stepped);
    }
}

fn on_their_feet(world: &World) -> usize {
    world.with::<Doings>().count() - world.with::<crate::battle::Out>().count()
}

fn has_magic(world: &World, id: Id) -> bool {
    world.all::<Ongoing>().any(|(_, spell)| spell.caster == id)
}

/// Ticks and upkeep fall even when the Action is lost. False if the figure turns out not to act.
fn open_slot(world: &mut World, place: &Place) -> Flow<bool> {
    let id = place.id;
    if !place.doings.slot_open {
        note(world, id, |doings| doings.slot_open = true);
        let before = on_their_feet(world);
        afflictions::tick(world, id)?;
        let has_magic = has_magic(world, id);
        footwork::keep_raging(world, id);
        if has_magic {
            flux::tick(world, Some(id));
            lasting::upkeep(world, id)?;
            lasting::settle(world)?;
        }
        let has_fallen = on_their_feet(world) != before;
        if has_magic || has_fallen {
            refresh_embattlement(world);
        }
        if has_fallen || world.side(id) != place.side {
            return Ok(false);
        }
    }
    let Ok(figure) = combatant(world, id) else { return Ok(false) };
    if can_act(&figure) && !figure.is::<Defending>() && !figure.doings().acted {
        return Ok(true);
    }
    if let Some(&stun) = figure.get::<Stunned>().filter(|stun| stun.action && !figure.is::<Defending>()) {
        wear_off(world, id, Stunned { action: false, ..stun });
        world.say(Tone::Plain, |world| format!("{} is stunned, and loses its Action.", world.name(id)));
    }
    note(world, id, |doings| doings.acted = true);
    Ok(false)
}

pub fn wear_off(world: &mut World, id: Id, left: Stunned) {
    if left.action || left.movement { world.put(id, left) } else { world.strip::<Stunned>(id) }
}

fn clear_agenda(mut agendas: Query<&mut Agenda>) -> Flow<Progress> {
    agendas.iter_mut().for_each(|mut agenda| *agenda = Agenda::default());
    Ok(Progress::Idle)
}

pub fn turn(world: &World, side: Side) -> Turn {
    let mut figures: Vec<Id> = world.all::<Doings>().filter(|(_, doings)| doings.is_up).map(|(id, _)| id).collect();
    figures.sort_by_key(|&id| is_still_waiting(world, id));
    let has_target = |&id: &Id| !is_still_waiting(world, id) && tactics::has_a_target(world, id);
    let wasteful = world.player(side) == Player::Person && figures.iter().any(has_target);
    let instruction = match wasteful {
        true => "Click a foe with a gold tag to attack it, or choose another Action below.",
        false => "There is nobody to attack from here. Choose another Action below, or end the turn.",
    };
    Turn { side, figures, instruction, pass: "End turn", wasteful }
}

/// It has delayed, and its moment has not come.
fn is_still_waiting(world: &World, id: Id) -> bool {
    let has_acted = |other: Id| world.of::<Doings>(other).is_none_or(|doings| doings.acted);
    world.of::<Delayed>(id).is_some_and(|delay| !delay.0.is_some_and(has_acted))
}

/// Gives up the Actions of those whose slot it is. Those who have delayed keep theirs until last.
pub fn pass(world: &mut World, turn: &Turn) {
    let is_last_call = turn.figures.iter().all(|&id| is_still_waiting(world, id));
    for id in
        turn.figures.iter().copied().filter(|&id| is_last_call || !is_still_waiting(world, id)).collect::<Vec<_>>()
    {
        world.say(Tone::Quiet, |world| format!("{} waits.", world.name(id)));
        spend_action(world, id);
    }
}

pub fn spend_action(world: &mut World, id: Id) {
    note(world, id, |doings| doings.acted = true);
    world.strip::<Delayed>(id);
    close_slot(world);
}

fn is_fit(figure: &Combatant, awaited: Side) -> bool {
    figure.side() == awaited && can_act(figure) && !figure.is::<Defending>()
}

/// Has the order read afresh if someone who is up can no longer act, or nobody is up.
pub fn close_if_void(world: &mut World) {
    let Some(&Awaited { side, to: Task::Act }) = world.of(Id::TABLE) else { return };
    let up: Vec<bool> = combatants(world).filter(|it| it.doings().is_up).map(|it| is_fit(&it, side)).collect();
    if up.is_empty() || up.contains(&false) {
        close_slot(world);
    }
}

pub fn close_slot(world: &mut World) {
    for id in world.all::<Doings>().filter(|(_, doings)| doings.is_up).map(|(id, _)| id).collect::<Vec<_>>() {
        note(world, id, |doings| (doings.is_up, doings.is_early) = (false, false));
    }
    world.strip::<Awaited>(Id::TABLE);
}

/// Waits until a figure has acted; or, given none, for its usual slot if it is early, or else until last.
pub fn delay(world: &mut World, id: Id, until: Option<Id>) -> Flow {
    let is_pending =
        |other: &Combatant| other.id != id && other.is_conscious() && !other.doings().acted && !other.is::<Delayed>();
    if !combatants(world).any(|other| is_pending(&other) && until.is_none_or(|until| until == other.id)) {
        return crate::battle::refuse(if until.is_some() {
            "That one is not still to act."
        } else {
            "Nobody is left to wait for."
        });
    }
    if until.is_some() || !combatant(world, id)?.doings().is_early {
        world.put(id, Delayed(until));
    }
    note(world, id, |doings| doings.waived = true);
    world.say(Tone::Quiet, |world| format!("{} delays.", world.name(id)));
    close_slot(world);
    Ok(())
}
