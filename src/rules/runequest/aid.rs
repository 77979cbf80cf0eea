//! First Aid: a roll that stops the bleeding, and five rounds of work that heal one wound.

use bevy_ecs::prelude::*;

use super::{
    checks::{Check, tell, throw},
    content::{Grade, Rule},
    fighter::{Fighter, fighter},
    health,
    state::*,
    statuses,
};
use crate::battle::{Dice, Flow, Id, Refusal, Table, Tone, refuse};

const ROUNDS: i32 = 5;
const LOSS_FOR_HASTE: i32 = 2;

/// The place in its list of the wound that most needs it.
fn untended(patient: &Fighter) -> Option<usize> {
    let open = |part: super::content::Part| {
        let wounds = patient.vitals.wounds.iter().enumerate();
        wounds
            .filter(|(_, it)| it.at == Some(part.name) && !it.tended)
            .max_by_key(|(_, it)| it.size)
            .map(|(nth, _)| nth)
    };
    health::worst_first(patient).into_iter().find_map(open)
}

pub fn permit(figure: &Fighter) -> Result<(), Refusal> {
    match figure.allows(Rule::FirstAid) && (figure.has_hand(0) || figure.has_hand(1)) {
        true => Ok(()),
        false => refuse("It cannot give First Aid."),
    }
}

pub fn check_patient(patient: &Fighter) -> Result<(), Refusal> {
    match () {
        () if patient.hit_points() <= 0 => refuse("With no hit points left, only magic can save it."),
        () if patient.is(State::Bleeding) => Ok(()),
        () if untended(patient).is_none() => refuse("It has no wound that First Aid can still help."),
        () => health::may_heal(patient),
    }
}

/// A round's work. Between fights there is time for all five.
pub fn give(world: &mut World, id: Id, patient: Id, has_time: bool) -> Flow {
    let figure = fighter(world, id)?;
    permit(&figure)?;
    check_patient(&fighter(world, patient)?)?;
    let (round, name) = (world.round(), world.name(patient));
    let work = match figure.status(State::Tending).filter(|it| it.other == Some(patient)) {
        Some(&begun) => Status { count: begun.count + 1, ..begun },
        None => {
            let Some(check) = Check::skill_for(&figure, Rule::FirstAid) else { return Ok(()) };
            let grade = check.against(patient).decide(world)?.grade;
            if !grade.succeeds() {
                botch(world, id, patient, grade)?;
                // With the fight over, no bookkeeping is coming.
                let is_lost = has_time && fighter(world, patient)?.hit_points() <= 0;
                return if is_lost { health::die(world, patient) } else { Ok(()) };
            }
            statuses::clear(world, patient, State::Bleeding);
            Status {
                other: Some(patient),
                count: if has_time { ROUNDS } else { 1 },
                ..Status::of(State::Tending, grade as u8)
            }
        }
    };
    statuses::give(world, id, work.until(round));
    tell(world, Tone::Plain, id, format_args!("binds {name}'s wounds"));
    if work.count >= ROUNDS { finish(world, id) } else { Ok(()) }
}

fn botch(world: &mut World, id: Id, patient: Id, grade: Grade) -> Flow {
    let harm = if grade == Grade::Fumble { throw(world, id, Dice::of(1, 3), "fumbled First Aid")? } else { 1 };
    if let Some(nth) = untended(&fighter(world, patient)?).filter(|_| grade == Grade::Fumble) {
        change(world, patient, |vitals: &mut Vitals| vitals.wounds[nth].tended = true);
    }
    tell(world, Tone::Blow, id, format_args!("'s First Aid fails, and costs {} {harm} HP", world.name(patient)));
    health::wound(world, patient, None, harm, None)
}

/// Once the fight is over, nothing cuts the work short.
pub fn finish_at_leisure(world: &mut World, id: Id) -> Flow {
    statuses::edit(world, id, State::Tending, |work| work.count = ROUNDS);
    finish(world, id)
}

/// The work is done, or has been broken off.
pub fn finish(world: &mut World, id: Id) -> Flow {
    let Some(&work) = fighter(world, id)?.status(State::Tending) else { return Ok(()) };
    statuses::clear(world, id, State::Tending);
    let patient = work.other.and_then(|other| fighter(world, other).ok()).filter(|it| health::may_heal(it).is_ok());
    let Some((patient, nth)) = patient.and_then(|it| Some((it.id, untended(&it)?))) else { return Ok(()) };
    let dice = match work.power {
        power if power == Grade::Critical as i32 => Dice::one(3, 3),
        power if power == Grade::Special as i32 => Dice::of(2, 3),
        _ => Dice::of(1, 3),
    };
    let loss = LOSS_FOR_HASTE * (ROUNDS - work.count).max(0);
    // Work that was hardly begun leaves the wound to be seen to later.
    if dice.most() <= loss {
        return Ok(());
    }
    let most = throw(world, id, dice, "First Aid")? - loss;
    change(world, patient, |vitals: &mut Vitals| vitals.wounds[nth].tended = true);
    let healed = health::mend(world, patient, most, |place, _| place == nth)?;
    tell(world, Tone::Plain, patient, format_args!("regains {healed} HP"));
    health::take_stock(world, patient)
}
