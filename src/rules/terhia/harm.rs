//! Damage on its way in: halving, resistance, reductions, sharing and Fortified (§7.1).

use bevy_ecs::prelude::*;
use smallvec::SmallVec;

use super::{
    bosses,
    content::{Condition, Kind, Knack, Moment, Stat, Trait},
    doing::{Act, Doing, Happening, Ids, Occasion},
    fighter::{Fighter, fighter, fighters},
    health, mobs, statuses, triggers,
};
use crate::battle::{Flow, Id, Narrator, Table, Tone};

#[derive(Default)]
pub struct Packet {
    pub parts: SmallVec<[(Kind, i32); 2]>,
    pub is_hit: bool,
    pub is_halved: bool,
    pub is_doubled: bool,
}

impl Packet {
    pub fn of(kind: Kind, amount: i32) -> Self {
        Self { parts: smallvec::smallvec![(kind, amount)], ..Self::default() }
    }

    pub fn add(&mut self, kind: Kind, amount: i32) {
        match self.parts.iter_mut().find(|part| part.0 == kind) {
            Some(part) => part.1 += amount,
            None => self.parts.push((kind, amount)),
        }
    }
}

/// Whether the user's knack gets past something of the target's.
pub fn pierces(world: &World, doing: &Doing, target: Id, knack: Knack) -> bool {
    fighter(world, doing.user()).is_ok_and(|user| user.has_knack(knack, doing.on(Some(target))))
}

/// In halves: 2 is all of it.
pub fn susceptibility(target: &Fighter, doing: &Doing, kind: Kind) -> i32 {
    let (mut resists, mut suffers, mut is_immune) = (false, false, false);
    let wants =
        |it: &Trait| matches!(*it, Trait::Resist(own) | Trait::Vulnerable(own) | Trait::Immune(own) if own == kind);
    target.scan(doing.on(Some(doing.user())), &wants, &mut |found, _| match found {
        Trait::Resist(_) => resists = true,
        Trait::Vulnerable(_) => suffers = true,
        _ => is_immune = true,
    });
    let pierces = |knack| pierces(target.world, doing, target.id, knack);
    if is_immune && !pierces(Knack::IgnoresImmunity) {
        return 0;
    }
    2 + i32::from(suffers) - i32::from(resists && !pierces(Knack::IgnoresResistance))
}

pub fn deal(world: &mut World, doing: &Doing, id: Id, packet: Packet) -> Flow {
    let Some(target) = fighter(world, id).ok().filter(|target| !target.is_dead()) else { return Ok(()) };
    let (mut amount, mut notes) = (0, SmallVec::<[&str; 2]>::new());
    for &(kind, rolled) in &packet.parts {
        let halves = susceptibility(&target, doing, kind);
        notes.extend(
            ["immune", "resisted", "", "vulnerable"].into_iter().nth(halves as usize).filter(|note| !note.is_empty()),
        );
        amount += rolled.max(0) * (1 + i32::from(packet.is_doubled)) / (1 + i32::from(packet.is_halved)) * halves / 2;
    }
    let act = Act { blow: doing.act.blow.filter(|_| packet.is_hit), ..doing.act };
    let soak = if packet.is_hit { target.total_on(Stat::Soak, doing.on(Some(doing.user()))) } else { 0 };
    notes.extend(
        [(packet.is_halved, "halved"), (soak > 0, "reduced")].into_iter().filter(|note| note.0).map(|note| note.1),
    );
    drop(target);
    let by = Some(doing.user()).filter(|&by| world.has::<crate::battle::Figure>(by));
    let mut event =
        Happening { act: Some(act), amount: (amount - soak).max(0), ..doing.happening(Moment::Wounded, id, by) };
    if packet.is_hit {
        triggers::raise(world, &mut event)?;
    }
    world.say(Tone::Blow, |world| {
        let kinds: Vec<_> = packet.parts.iter().map(|part| part.0.word()).filter(|kind| *kind != "Physical").collect();
        let how =
            [kinds.join(" and "), if notes.is_empty() { String::new() } else { format!("({})", notes.join(", ")) }]
                .join(" ");
        let (name, toll) = (world.name(id), format!("{} {}", event.amount, how.trim()));
        match act.blow {
            Some(blow) => format!(
                "{} {} {name} for {}.",
                world.name(doing.user()),
                if blow.is_crit { "crits" } else { "hits" },
                toll.trim()
            ),
            None => format!("{name} takes {} from {}.", toll.trim(), doing.origin.name),
        }
    });
    if packet.parts.iter().any(|part| part.0 == Kind::Frost) {
        statuses::clear(world, id, Condition::Burning)?;
    }
    for (id, share) in shares(world, &event) {
        suffer(
            world,
            doing,
            Happening {
                subject: id,
                amount: share,
                act: Some(Act { blow: act.blow.filter(|_| id == event.subject), ..act }),
                ..event
            },
        )?;
    }
    Ok(())
}

/// Who bears how much of it. A share is never split again.
fn shares(world: &World, event: &Happening) -> SmallVec<[(Id, i32); 4]> {
    let (id, amount) = (event.subject, event.amount);
    if let Some(sharer) = event.sharer {
        return smallvec::smallvec![(id, amount / 2), (sharer, amount - amount / 2)];
    }
    let web = |figure: &Fighter| {
        let mut weaver = None;
        figure.scan(Occasion::default(), &|it| *it == Trait::Knack(Knack::Linked), &mut |_, holder| {
            weaver = Some(holder.origin.by)
        });
        weaver
    };
    let linked: Ids = match fighter(world, id).ok().and_then(|victim| web(&victim)) {
        Some(weaver) => fighters(world).filter(|other| web(other) == Some(weaver)).map(|other| other.id).collect(),
        None => Ids::from_slice(&[id]),
    };
    linked.iter().map(|&id| (id, amount / linked.len() as i32)).collect()
}

/// From Fortified, and then from Vigor.
fn suffer(world: &mut World, doing: &Doing, mut event: Happening) -> Flow {
    let Some(target) = fighter(world, event.subject).ok().filter(|target| !target.is_dead() && event.amount > 0) else {
        return Ok(());
    };
    let (id, fortified) = (target.id, target.stacks(Condition::Fortified));
    let absorbed = if fortified > 0 && target.can(Knack::Absorbs) { fortified.min(event.amount) } else { 0 };
    event.amount = mobs::loss(&target, doing, event.amount - absorbed);
    drop(target);
    if absorbed > 0 {
        world.say(Tone::Quiet, |world| format!("{} is Fortified against {absorbed} of it.", world.name(id)));
        statuses::wear(world, id, super::state::StatusKey::Named(Condition::Fortified, None), absorbed)?;
    }
    event.amount = bosses::drain_pools(world, doing, &event)?;
    health::wound(world, event)
}
