//! Marks, which are for good: Overdraw, Push and the Stages (§9).

use bevy_ecs::prelude::*;
use smallvec::SmallVec;

use super::{
    ability::Price,
    aim, asking,
    attack::{Assault, Mark},
    content::{Amount, Grade, Sort, Via},
    doing::{Doing, Ids},
    fighter::{Fighter, fighter},
    odds,
    state::{Budget, Vitals, change},
};
use crate::{
    battle::{Asking, Flow, Id, Narrator, Offer, Prompt, Table, Tone, Worth},
    files::Name,
};

pub const PUSH: &str = "Push";
pub const THE_END: u8 = 10;
const STAGES: [u8; 4] = [3, 6, 8, THE_END];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Push {
    Reach,
    Maximize,
    Widen,
}

impl Fighter<'_> {
    /// Its number, and its school's name for it.
    pub fn stage(&self) -> Option<(usize, Name)> {
        let index = STAGES.iter().rposition(|&marks| self.vitals.marks >= marks)?;
        Some((index + 1, self.content.classes.get(self.profile.class?)?.stages[index]))
    }
}

/// Asked whatever the standing orders are.
fn confirm(world: &mut World, id: Id, what: &str) -> Flow<bool> {
    let prompt = |world: &World| {
        let marks = world.of::<Vitals>(id).map_or(0, |vitals| vitals.marks);
        let text = format!(
            "{what} costs {} a Mark.\nA Mark never goes away. It has {marks}, and its story ends at {THE_END}.",
            world.name(id)
        );
        Prompt::new(text, ["Hold back", "Take the Mark"]).put_to(id)
    };
    world.moment("mark");
    Ok(world.choose(world.side(id), "mark", 2, 1, prompt)? == 1)
}

pub fn agree(world: &mut World, id: Id, name: Name, price: Price) -> Flow<bool> {
    match () {
        () if price.overdraws => confirm(world, id, &format!("Overdrawing for {name}")),
        () if price.takes_mark => confirm(world, id, name.as_str()),
        () => Ok(true),
    }
}

pub fn take(world: &mut World, id: Id) {
    let Ok(before) = fighter(world, id).map(|it| (it.vigor(), it.strain(), it.stage())) else { return };
    change(world, id, |vitals: &mut Vitals| vitals.marks = (vitals.marks + 1).min(THE_END));
    let Ok((full, capacity, stage, marks)) =
        fighter(world, id).map(|it| (it.full_vigor(), it.capacity().total(), it.stage(), it.vitals.marks))
    else {
        return;
    };
    // A Stage trims what is over the new maximum, and no more.
    change(world, id, |vitals: &mut Vitals| {
        (vitals.wounds, vitals.spent) = ((full - before.0).max(0), (capacity - before.1).max(0))
    });
    world.say(Tone::Grave, |world| match stage.filter(|_| stage != before.2) {
        Some((4, name)) => format!("{} takes a tenth Mark: {name}. This fight is the last.", world.name(id)),
        Some((stage, name)) => format!("{} takes a Mark, and has {marks}. Stage {stage}: {name}.", world.name(id)),
        None => format!("{} takes a Mark, and has {marks}.", world.name(id)),
    });
}

/// The user's Rank Die, if it could Push this: a Core, a pick or a Join.
fn may_push(world: &World, doing: &Doing) -> Option<u8> {
    let user = fighter(world, doing.user()).ok()?;
    let is_able =
        user.profile.grade == Grade::Hero && !user.budget().has_pushed && user.vitals.marks < THE_END && user.is_up();
    let entry = user.content.entries.get(doing.act.entry).filter(|_| is_able && doing.act.via != Via::Trigger)?;
    matches!(entry.sort, Sort::Core | Sort::Ability | Sort::Join).then(|| user.profile.rank.die())
}

/// Takes the Mark for whichever is chosen. The computer never Pushes.
fn choose_push(world: &mut World, doing: &Doing, options: &[Push], die: u8) -> Flow<Option<Push>> {
    let id = doing.user();
    let prompt = |world: &World| {
        let label = |push: &Push| match push {
            Push::Reach => format!("Reach: add a d{die}"),
            Push::Maximize => "Maximize the damage".into(),
            Push::Widen => "Widen the area".into(),
        };
        Prompt::new(
            format!("{} could Push this, for a Mark.", world.name(id)),
            ["No".to_owned()].into_iter().chain(options.iter().map(label)),
        )
        .put_to(id)
    };
    let offer = Offer { kind: PUSH, worth: Worth::Possible, replies: options.len() + 1, best: 1 };
    let taken = if options.is_empty() { 0 } else { world.offer(world.side(id), offer, prompt)? };
    let Some(&push) = taken.checked_sub(1).and_then(|index| options.get(index)) else { return Ok(None) };
    if !confirm(world, id, &format!("Push: {push:?}"))? {
        return Ok(None);
    }
    take(world, id);
    for id in doing.partners.unwrap_or([id; 2]) {
        change(world, id, |budget: &mut Budget| budget.has_pushed = true);
    }
    Ok(Some(push))
}

/// After the d20 of an ability's own check, which is `short` of its Difficulty. Gives what a Push adds.
pub fn push_check(world: &mut World, doing: &Doing, short: i32) -> Flow<i32> {
    match may_push(world, doing).filter(|&die| short <= die.into()) {
        Some(die) if choose_push(world, doing, &[Push::Reach], die)?.is_some() => {
            asking::roll(world, doing, Amount::rank_dice(1), None)
        }
        _ => Ok(0),
    }
}

/// After the d20 of an attack.
pub fn offer_push(
    world: &mut World,
    doing: &mut Doing,
    marks: &mut SmallVec<[Mark; 4]>,
    faces: [i32; 2],
    assault: Assault,
) -> Flow<Option<Push>> {
    let Some(die) = may_push(world, doing) else { return Ok(None) };
    let is_near_miss = |mark: &Mark| {
        !mark.is_hit
            && mark.prospect.edge.pick(faces) > 1
            && mark.total + i32::from(die) >= mark.prospect.defense.total()
    };
    let options = [
        (Push::Reach, marks.iter().any(is_near_miss)),
        (Push::Maximize, marks.iter().any(|mark| mark.is_hit) && !assault.damage.is_nothing()),
        (Push::Widen, doing.shape.is_some() && !assault.is_weapon),
    ];
    let options: SmallVec<[Push; 3]> = options.into_iter().filter(|option| option.1).map(|option| option.0).collect();
    let Some(push) = choose_push(world, doing, &options, die)? else { return Ok(None) };
    match push {
        Push::Reach => {
            let more = asking::roll(world, doing, Amount::rank_dice(1), None)?;
            marks.iter_mut().for_each(|mark| mark.prospect.bonus.add(more, "Push", "§9.3"));
        }
        Push::Widen => widen(world, doing, marks)?,
        Push::Maximize => {}
    }
    Ok(Some(push))
}

fn widen(world: &World, doing: &mut Doing, marks: &mut SmallVec<[Mark; 4]>) -> Flow {
    let (user, Some(shape)) = (fighter(world, doing.user())?, doing.shape.clone()) else { return Ok(()) };
    doing.widening += 1;
    doing.area = aim::squares(&user, doing, &shape, doing.at);
    let all: Ids = aim::caught(world, &doing.area);
    for &id in &all {
        let is_spared = (doing.spares_allies && world.side(id) == user.side) || (id == user.id && !doing.is_placed);
        if !is_spared && marks.iter().all(|mark| mark.id != id) {
            let prospect = odds::of(&user, doing, &fighter(world, id)?, &all, None);
            marks.push(Mark { id, prospect, is_halved: false, total: 0, is_hit: false, is_crit: false });
        }
    }
    Ok(())
}
