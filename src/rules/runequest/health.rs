//! Wounds and healing, and what they leave a figure able to do.

use bevy_ecs::prelude::*;

use super::{
    character::Wound,
    checks::{Lower, tell},
    combat::grapple,
    content::{Organ, Part, Stat},
    fighter::{Fighter, fighter},
    hazards, items, magic, movement,
    state::*,
    statuses,
};
use crate::{
    battle::{Event, Flow, Id, Narrator, Out, Refusal, Table, Tone, refuse},
    files::Name,
};

const MOST_WOUNDS: usize = 100;
const WORST_WOUND: i32 = 9999;

/// The most that one blow can do to a limb is twice what the limb has when whole.
pub fn capped(figure: &Fighter, part: &Part, damage: i32) -> i32 {
    if part.is.is_limb() { damage.min(2 * figure.full(part)) } else { damage }
}

/// Damage that is past all armor. With no location, it comes off the total alone.
pub fn wound(world: &mut World, id: Id, at: Option<Name>, damage: i32, by: Option<Id>) -> Flow {
    if damage <= 0 {
        return Ok(());
    }
    change(world, id, |vitals: &mut Vitals| {
        let (size, is_full) = (damage.min(WORST_WOUND) as u16, vitals.wounds.len() >= MOST_WOUNDS);
        match vitals.wounds.iter_mut().find(|wound| wound.at == at && (at.is_none() || is_full)) {
            Some(wound) => wound.size = wound.size.saturating_add(size),
            None => vitals.wounds.push(Wound { at, size, tended: false }),
        }
    });
    world.hurt(id, by, damage);
    let figure = fighter(world, id)?;
    if let Some(part) = at.and_then(|at| figure.body.part(at)).copied() {
        let (left, full) = (figure.left(&part), figure.full(&part));
        if !part.is.is_limb() && left <= 0 {
            statuses::give(world, id, Status::new(State::Bleeding));
        } else if left <= -full && !figure.vitals.maimed.contains(&part.name) {
            change(world, id, |vitals: &mut Vitals| vitals.maimed.push(part.name));
            tell(world, Tone::Grave, id, format_args!("'s {} is maimed", Lower(part.name)));
        }
    }
    statuses::clear(world, id, State::Stupefied);
    take_stock(world, id)?;
    magic::test_concentration(world, id)
}

pub fn may_heal(figure: &Fighter) -> Result<(), Refusal> {
    match () {
        () if figure.is(State::Dead) || figure.is_spirit() => refuse("It is past healing."),
        () if figure.vitals.lodged.iter().any(|it| it.part.is_some()) => {
            refuse("The weapon in its wound must be drawn out first.")
        }
        () => Ok(()),
    }
}

/// Takes so much off the wounds that `is_meant` picks, and gives how much that was.
pub fn mend(world: &mut World, id: Id, most: i32, is_meant: impl Fn(usize, &Wound) -> bool) -> Flow<i32> {
    let mut left = most.max(0);
    change(world, id, |vitals: &mut Vitals| {
        for (_, wound) in vitals.wounds.iter_mut().enumerate().filter(|(nth, wound)| is_meant(*nth, wound)) {
            let healed = left.min(wound.size.into());
            (wound.size, left) = (wound.size - healed as u16, left - healed);
        }
        vitals.wounds.retain(|wound| wound.size > 0);
    });
    let amount = most.max(0) - left;
    if amount > 0 {
        world.emit(|_| Event::Healed { figure: id, amount });
    }
    Ok(amount)
}

/// The wounded locations, those that would do most good first.
pub fn worst_first(figure: &Fighter) -> Vec<Part> {
    let mut parts: Vec<Part> = figure.body.parts.iter().filter(|part| figure.lost(part.name) > 0).copied().collect();
    parts.sort_by_key(|part| {
        let (left, is_maimed) = (figure.left(part), figure.vitals.maimed.contains(&part.name));
        let is_urgent = left <= if is_maimed { -figure.full(part) } else { 0 };
        (!is_urgent, is_urgent && part.is.is_limb(), -figure.lost(part.name))
    });
    parts
}

/// Whether a heroic effort would put it back in the fight.
pub fn could_be_heroic(figure: &Fighter) -> bool {
    let plight = plight(figure, true);
    !(plight.is_senseless || plight.is_disabled || plight.is_in_shock || figure.is(State::Exhausted))
}

fn plight(figure: &Fighter, is_heroic: bool) -> Plight {
    let (mut plight, mut lame_legs) = (Plight::default(), 0);
    let is_berserk = figure.is(State::Berserk);
    for (nth, part) in figure.body.parts.iter().enumerate() {
        let is_palsied = figure.vitals.statuses.iter().any(|it| it.state == State::Palsy && it.on == Some(part.name));
        let left = figure.left(part);
        if left > 0 && !is_palsied && !figure.vitals.maimed.contains(&part.name) {
            continue;
        }
        let is_ruined = left <= -figure.full(part);
        plight.useless |= 1 << nth;
        plight.cannot_stand |= !part.is.is_limb() && (!is_berserk || part.is == Organ::Abdomen);
        lame_legs += u8::from(part.is == Organ::Leg);
        match part.is {
            _ if is_berserk => {}
            Organ::Leg | Organ::Limb => plight.is_in_shock |= is_ruined,
            _ if is_ruined => plight.is_senseless = true,
            Organ::Head => plight.is_senseless |= !is_heroic,
            Organ::Abdomen => plight.is_disabled |= !is_heroic,
            Organ::Chest => plight.is_disabled = true,
        }
    }
    plight.cannot_stand |= lame_legs >= figure.body.falls_at.max(1);
    let has_body = !figure.is_spirit();
    plight.is_senseless |= figure.is(State::Dead)
        || figure.is(State::Collapsed)
        || (has_body && figure.hit_points() <= if is_berserk { 0 } else { 2 })
        || (figure.vitals.magic_points <= 0 && !is_berserk);
    plight
}

/// After anything that may have changed what a figure can do.
pub fn take_stock(world: &mut World, id: Id) -> Flow {
    let figure = fighter(world, id)?;
    let (was, now, was_out, fatigue) =
        (figure.vitals.plight, plight(&figure, figure.is(State::Heroic)), figure.is_out, figure.fatigue());
    let is_exhausted = !figure.is(State::Berserk)
        && !figure.is_spirit()
        && fatigue <= if figure.is(State::Exhausted) { 0 } else { -figure.sheet.fatigue() };
    let is_out = now.is_senseless || now.is_disabled || now.is_in_shock || is_exhausted;
    let stops_bleeding =
        figure.is(State::Bleeding) && figure.body.parts.iter().all(|part| part.is.is_limb() || figure.left(part) > 0);
    let (is_spirit, is_alive, was_exhausted) =
        (figure.is_spirit(), !figure.is(State::Dead), figure.is(State::Exhausted));
    if (was, was_out, was_exhausted) == (now, is_out, is_exhausted) && !stops_bleeding {
        return Ok(());
    }
    let newly = |(nth, part): &(usize, &Part)| (now.useless & !was.useless) >> nth & 1 == 1 && part.is.is_limb();
    let limbs: Vec<Name> = figure.body.parts.iter().enumerate().filter(newly).map(|(_, part)| part.name).collect();
    let faints = (now.is_senseless && !was.is_senseless) || (now.is_in_shock && !was.is_in_shock);
    change(world, id, |vitals: &mut Vitals| vitals.plight = now);
    if stops_bleeding {
        statuses::clear(world, id, State::Bleeding);
    }
    match is_exhausted {
        true => statuses::give(world, id, Status::new(State::Exhausted)),
        false => statuses::clear(world, id, State::Exhausted),
    }
    for limb in limbs {
        if !is_out {
            tell(world, Tone::Blow, id, format_args!("'s {} is useless", Lower(limb)));
            world.moment("limb");
        }
        items::lose_grip(world, id, limb)?;
    }
    if faints {
        // Counted only now, as what it has just dropped no longer weighs on it.
        let left = fighter(world, id)?.fatigue().max(0);
        change(world, id, |vitals: &mut Vitals| vitals.tired += left);
    }
    if is_out && !was_out {
        let fate = match () {
            () if is_spirit => "fades, with no magic points left",
            () if now.is_senseless => "falls senseless",
            () if now.is_in_shock => "goes into shock",
            () if now.is_disabled => "is too badly hurt to fight",
            () => "collapses from exhaustion",
        };
        if is_alive {
            tell(world, Tone::Grave, id, format_args!("{fate}"));
        }
        world.put(id, Out);
        world.moment("down");
        leave_off(world, id)?;
    } else if was_out && !is_out {
        world.strip::<Out>(id);
        movement::make_room(world, id);
        tell(world, Tone::Grave, id, format_args!("is back in the fight"));
    }
    if (is_out || now.cannot_stand) && !is_spirit { fall_down(world, id) } else { Ok(()) }
}

/// It drops whatever it was doing.
pub fn leave_off(world: &mut World, id: Id) -> Flow {
    change(world, id, |doings: &mut Doings| doings.acts.retain(|act| act.done.is_some()));
    if count(world).rethinking == Some(id) {
        change(world, Id::TABLE, |count: &mut Count| count.rethinking = None);
    }
    statuses::remove(world, id, |it| matches!(it.state, State::Haunting | State::Tending));
    grapple::let_go(world, id);
    magic::drop_active_spells(world, id)
}

pub fn fall_down(world: &mut World, id: Id) -> Flow {
    let figure = fighter(world, id)?;
    if figure.is(State::Prone) {
        return Ok(());
    }
    let (was_riding, is_out) = (figure.kit.mount.is_some(), figure.is_out);
    statuses::give(world, id, Status::new(State::Prone));
    change(world, id, |doings: &mut Doings| doings.is_stopped |= doings.timing.stepped > 0);
    change(world, id, |kit: &mut Kit| kit.mount = None);
    if was_riding {
        tell(world, Tone::Blow, id, format_args!("falls from the saddle, and the mount bolts"));
        return hazards::fall(world, id, hazards::SADDLE_HEIGHT);
    }
    if !is_out {
        tell(world, Tone::Plain, id, format_args!("falls"));
    }
    Ok(())
}

pub fn die(world: &mut World, id: Id) -> Flow {
    if fighter(world, id)?.is(State::Dead) {
        return Ok(());
    }
    statuses::give(world, id, Status::new(State::Dead));
    statuses::remove(world, id, |status| !matches!(status.state, State::Dead | State::Prone));
    tell(world, Tone::Grave, id, format_args!("dies"));
    take_stock(world, id)
}

pub fn drain(world: &mut World, id: Id, magic_points: i32) -> Flow {
    change(world, id, |vitals: &mut Vitals| vitals.magic_points = (vitals.magic_points - magic_points).max(0));
    take_stock(world, id)
}

/// Magic points come back, as far as its POW.
pub fn replenish(world: &mut World, id: Id, magic_points: i32) -> Flow {
    let figure = fighter(world, id)?;
    drain(world, id, -magic_points.min(figure.stat(Stat::Pow) - figure.vitals.magic_points).max(0))
}
