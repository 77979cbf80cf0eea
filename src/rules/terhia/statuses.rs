//! Laying boons and hexes, and taking them off (§8).

use bevy_ecs::prelude::*;

use super::{
    checks,
    content::{Attribute, Condition, Defense, Grade, Kind, Knack, Lasting, Moment, Stat, Trait},
    doing::{Doing, Happening, Ids, Occasion},
    effects,
    fighter::{Fighter, Holder, Vessel, fighter},
    harm::pierces,
    judge::Eyes,
    state::{Boss, Dead, Nature, Origin, Status, StatusKey, Statuses, Term, change, is_turn_of},
    sustain, triggers,
};
use crate::{
    battle::{Flow, Id, Narrator, Out, Sum, Table, Tone},
    files::Name,
};

/// What a status does when it meets one like it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stacking {
    /// The higher number stands.
    Higher,
    /// They add, up to this.
    Adding(i32),
}

pub fn stack_cap(target: &Fighter) -> i32 {
    match target.profile.grade {
        Grade::Boss => 3,
        Grade::Elite => 4,
        _ => 5,
    }
}

pub fn term_for(world: &World, lasting: Lasting, user: Id, bearer: Id) -> Term {
    Term { lasting, is_fresh: is_turn_of(world, if matches!(lasting, Lasting::MyRounds(_)) { user } else { bearer }) }
}

/// Whether a hex would be lost on it.
pub fn is_proof_against(target: &Fighter, doing: &Doing, nature: &Nature) -> bool {
    match *nature {
        Nature::Named(condition) if !condition.is_boon() => {
            let is_pierced = || !target.is_mob() && pierces(target.world, doing, target.id, Knack::IgnoresImmunity);
            target.ignores(condition, doing.on(Some(doing.user()))) && !is_pierced()
        }
        Nature::Hex(_) => target.is_mob(),
        Nature::Named(_) | Nature::Boon(_) => !target.is_up(),
        Nature::Mark(_) => false,
    }
}

fn draft(target: &Fighter, doing: &Doing, nature: Nature, lasting: Lasting, stacks: i32) -> Status {
    let (world, user) = (target.world, doing.reckoner(target.world));
    let has = |knack| user.as_ref().is_some_and(|user| user.has_knack(knack, doing.on(Some(target.id))));
    let unrolled = user.as_ref().map_or(10, |user| 10 + i32::from(user.profile.key) + user.profile.rank.bonus());
    let lasting = match (lasting, &nature) {
        (Lasting::Rounds(_), Nature::Named(Condition::Stunned)) => Lasting::Rounds(1),
        (Lasting::Rounds(rounds), _) => {
            let sheds = |it: &Trait| matches!((it, &nature), (Trait::Sheds(own), Nature::Named(laid)) if own == laid);
            let rounds = if doing.is_doubled { rounds.saturating_mul(2) } else { rounds };
            Lasting::Rounds(rounds.saturating_sub(target.find(Occasion::default(), sheds).is_some().into()))
        }
        _ => lasting,
    };
    Status {
        origin: doing.origin,
        term: term_for(world, lasting, doing.user(), target.id),
        stacks,
        difficulty: doing.act.blow.map_or(unrolled, |blow| blow.total),
        escape: (nature == Nature::Named(Condition::Grabbed) && has(Knack::Netted)).then_some(unrolled),
        at: target.block.at,
        nature,
    }
}

pub fn lay(
    world: &mut World,
    doing: &mut Doing,
    id: Id,
    nature: Nature,
    lasting: Lasting,
    (stacks, stacking): (i32, Stacking),
) -> Flow {
    // A crossing can be held for one who is already dead.
    let is_there =
        |target: &Fighter| !target.is_dead() || (matches!(nature, Nature::Mark(_)) && lasting == Lasting::Sustained);
    let Some(target) = fighter(world, id).ok().filter(is_there) else { return Ok(()) };
    let (is_proof, status) =
        (is_proof_against(&target, doing, &nature), draft(&target, doing, nature, lasting, stacks));
    let (name, condition, is_hex) = (status.name(), status.condition(), status.is_hex());
    drop(target);
    if is_proof || status.term.lasting == Lasting::Rounds(0) {
        if is_hex && condition.is_some() {
            world.say(Tone::Quiet, |world| format!("{} cannot be {name}.", world.name(id)));
        }
        return Ok(());
    }
    let event = Happening { condition, ..doing.happening(Moment::Hexing, id, Some(doing.user())) };
    if is_hex && triggers::tell(world, event)?.is_cancelled {
        return Ok(());
    }
    if let Some(boss) = world.edit::<Boss>(id).filter(|_| condition == Some(Condition::Stunned))
        && std::mem::replace(&mut boss.was_stunned, true)
    {
        world.say(Tone::Quiet, |world| format!("{} has been Stunned once in this phase already.", world.name(id)));
        return give(world, doing, id, Condition::Slowed, Lasting::Rounds(1));
    }
    if condition == Some(Condition::Quarry) {
        everywhere(world, |other| other.key() == status.key())?;
    }
    if status.is_boon() {
        doing.aid(id);
    }
    let (stacks, is_new) = merge(world, id, status, stacking);
    if is_new || stacks > 0 {
        world.say(Tone::Plain, |world| match condition {
            Some(_) if stacks > 0 => format!("{} is {name} {stacks}.", world.name(id)),
            Some(Condition::Quarry) => format!("{} is {}'s Quarry.", world.name(id), world.name(doing.user())),
            Some(_) => format!("{} is {name}.", world.name(id)),
            None => format!("{} is under {name}.", world.name(id)),
        });
    }
    if is_hex && doing.origin.element == Kind::Frost && condition != Some(Condition::Burning) {
        clear(world, id, Condition::Burning)?;
    }
    if condition == Some(Condition::Stunned) {
        sustain::end(world, id)?;
        lose_grip(world, id)?;
    }
    if is_hex { triggers::tell(world, Happening { moment: Moment::Hexed, ..event }).map(drop) } else { Ok(()) }
}

/// Its stacks afterwards, and whether it had no such status before.
fn merge(world: &mut World, id: Id, mut status: Status, stacking: Stacking) -> (i32, bool) {
    let Some(Statuses(all)) = world.edit::<Statuses>(id) else { return (0, false) };
    let earlier = all.iter().position(|other| other.key() == status.key()).map(|index| all.remove(index));
    if let Some(earlier) = &earlier {
        status.stacks = if stacking == Stacking::Higher {
            status.stacks.max(earlier.stacks)
        } else {
            status.stacks + earlier.stacks
        };
        if earlier.term.length() > status.term.length() {
            status = Status { stacks: status.stacks, ..earlier.clone() };
        }
    }
    if let Stacking::Adding(cap) = stacking {
        status.stacks = status.stacks.min(cap);
    }
    let (stacks, order) = (status.stacks, |it: &Status| it.condition().map_or(u8::MAX, |condition| condition as u8));
    all.insert(all.partition_point(|other| order(other) <= order(&status)), status);
    (stacks, earlier.is_none())
}

pub fn give(world: &mut World, doing: &mut Doing, id: Id, condition: Condition, lasting: Lasting) -> Flow {
    lay(world, doing, id, Nature::Named(condition), lasting, (0, Stacking::Higher))
}

/// Adds stacks of a numbered hex. A crit adds one more.
pub fn stack(world: &mut World, doing: &mut Doing, id: Id, condition: Condition, stacks: i32) -> Flow {
    let Some(cap) = fighter(world, id).ok().filter(|_| stacks > 0).map(|target| stack_cap(&target)) else {
        return Ok(());
    };
    let event = Happening { condition: Some(condition), ..doing.happening(Moment::Hexing, id, None) };
    let more = fighter(world, doing.user())
        .map_or(0, |user| user.total_on(Stat::Stacks, Occasion { event: Some(&event), ..doing.on(Some(id)) }));
    let stacks = stacks + more + i32::from(doing.act.blow.is_some_and(|blow| blow.is_crit));
    lay(world, doing, id, Nature::Named(condition), Lasting::Fight, (stacks, Stacking::Adding(cap)))
}

/// With no cause, and nothing to stop it.
pub fn lay_plain(world: &mut World, id: Id, condition: Condition) {
    let name = Name::new(condition.word());
    let origin = Origin { by: id, entry: name, name, named: None, element: Kind::Physical, form: 0 };
    let stacks =
        i32::from(condition.is_numbered() || matches!(condition, Condition::Fortified | Condition::Regenerating));
    let lasting = if condition == Condition::Stunned { Lasting::Rounds(1) } else { Lasting::Fight };
    let (term, at) = (term_for(world, lasting, id, id), world.pose(id).at);
    merge(
        world,
        id,
        Status { origin, nature: Nature::Named(condition), term, stacks, difficulty: 15, escape: Some(15), at },
        Stacking::Higher,
    );
}

pub fn remove(world: &mut World, id: Id, is_ended: impl Fn(&Status) -> bool) -> Flow {
    if !world.of::<Statuses>(id).is_some_and(|all| all.0.iter().any(&is_ended)) {
        return Ok(());
    }
    let ended: Vec<Status> =
        world.edit::<Statuses>(id).map_or_else(Vec::new, |all| all.0.extract_if(.., |it| is_ended(it)).collect());
    for status in ended {
        if status.condition().is_some() && !world.has::<Dead>(id) {
            world.say(Tone::Quiet, |world| format!("{} is no longer {}.", world.name(id), status.name()));
        }
        let (Nature::Boon(traits) | Nature::Hex(traits) | Nature::Mark(traits)) = &status.nature else { continue };
        let holder = Holder {
            origin: status.origin,
            stacks: status.stacks,
            area: &[],
            vessel: Vessel::Nothing,
            reason: status.name(),
        };
        for found in traits.iter() {
            let Trait::On(Moment::Ends, tests, effects) = found else { continue };
            let mut doing = Doing::triggered(world, &holder, id);
            if Eyes::doing(world, &doing).pass(tests, Some(id)) {
                effects::run(world, &mut doing, &[id], effects)?;
            }
        }
    }
    Ok(())
}

pub fn everywhere(world: &mut World, is_ended: impl Fn(&Status) -> bool) -> Flow {
    let bearers: Ids =
        world.all::<Statuses>().filter(|(_, all)| all.0.iter().any(&is_ended)).map(|(id, _)| id).collect();
    bearers.into_iter().try_for_each(|id| remove(world, id, &is_ended))
}

pub fn clear(world: &mut World, id: Id, condition: Condition) -> Flow {
    remove(world, id, |status| status.condition() == Some(condition))
}

/// Takes stacks off, and the status with the last.
pub fn wear(world: &mut World, id: Id, key: StatusKey, by: i32) -> Flow {
    change(world, id, |all: &mut Statuses| {
        all.0.iter_mut().filter(|it| it.key() == key).for_each(|it| it.stacks -= by)
    });
    remove(world, id, |status| status.key() == key && status.stacks <= 0)
}

/// Whoever it has Grabbed goes free, and once it has fallen, whoever it has Bound.
pub fn lose_grip(world: &mut World, holder: Id) -> Flow {
    let is_out = world.has::<Out>(holder);
    let is_held = |status: &Status| {
        status.condition() == Some(Condition::Grabbed) || (is_out && status.condition() == Some(Condition::Bound))
    };
    everywhere(world, |status| status.origin.by == holder && status.escape.is_none() && is_held(status))
}

pub fn escape(world: &mut World, doing: &Doing, id: Id) -> Flow {
    let held = fighter(world, id)?;
    let Some(hold) = [Condition::Bound, Condition::Grabbed].into_iter().find_map(|it| held.status(it)) else {
        return Ok(());
    };
    let guard = || fighter(world, hold.origin.by).map_or(10, |holder| holder.plain_defense(Defense::Guard).total());
    let (key, check) = (
        hold.key(),
        checks::Check::best(&held, &[Attribute::Frame, Attribute::Poise], hold.escape.unwrap_or_else(guard), true),
    );
    drop(held);
    if check.roll(world, doing, "Escape")? { remove(world, id, |status| status.key() == key) } else { Ok(()) }
}

/// An Elite or Boss checks once as its turn ends, against a hex that will otherwise last.
pub fn shake_off(world: &mut World, id: Id) -> Flow {
    let Some(figure) = fighter(world, id).ok().filter(|figure| figure.is_mighty() && figure.is_up()) else {
        return Ok(());
    };
    let lasts = |status: &&Status| {
        status.term != Term { lasting: Lasting::Rounds(1), is_fresh: false } && status.term.lasting != Lasting::Turn
    };
    let cites_it = |status: &&Status| matches!(&status.nature, Nature::Hex(traits) if traits.contains(&Trait::Knack(Knack::Shakeable)));
    let named = Condition::SHAKEABLE.into_iter().filter_map(|it| figure.status(it));
    let Some(hex) = named.chain(figure.statuses.iter().filter(cites_it)).find(lasts).cloned() else { return Ok(()) };
    let (doing, check) =
        (Doing::triggered(world, &figure.own(hex.origin.name), id), ward_check(&figure, hex.difficulty));
    drop(figure);
    if check.roll(world, &doing, &format!("Shake off {}", hex.name()))? {
        // What came with it goes with it.
        let is_rider = |it: &Status| {
            let is_tied = matches!(it.nature, Nature::Hex(_))
                || (hex.condition().is_none() && it.is_hex() && it.term.lasting != Lasting::Fight);
            is_tied && (it.origin.by, it.origin.entry) == (hex.origin.by, hex.origin.entry)
        };
        remove(world, id, |status| status.key() == hex.key() || is_rider(status))?;
    }
    Ok(())
}

pub fn ward_check(figure: &Fighter, difficulty: i32) -> checks::Check {
    checks::Check::plain(
        figure.id,
        Sum::of(figure.plain_defense(Defense::Ward).total() - 10, "Ward over 10", "§8.2"),
        difficulty,
    )
}
