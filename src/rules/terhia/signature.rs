//! The parts of the signature resources that are more than a counter: Momentum, somas, Devices and the Gate's compulsion.

use bevy_ecs::prelude::*;

use super::{
    ability::Price,
    aim::Aimed,
    asking,
    content::{self, Effect, Entry, HIGHEST_LEVEL, Knack, Lasting, Slot, Sort, Stat, Trait},
    doing::{Doing, Ids},
    doses,
    fighter::{Fighter, fighter, fighters},
    joins,
    state::{Elements, Nature, Status, Stock, Vitals, change},
    statuses::{self, Stacking},
};
use crate::{
    battle::{Flow, Id, Narrator, Refusal, Reply, Table, Tone, refuse},
    files::Name,
};

impl<'w> Fighter<'w> {
    /// The most of its resource that it can have.
    pub fn cap(&self, doing: Option<&Doing>) -> i32 {
        let plain = self
            .profile
            .class
            .and_then(|class| self.content.classes.get(class))
            .map_or(0, |class| class.caps[self.profile.rank as usize]);
        i32::from(plain)
            + i32::from(self.profile.level == HIGHEST_LEVEL)
            + self.total_on(Stat::ResourceCap, doing.map(|it| it.on(None)).unwrap_or_default())
    }

    /// Those that it has taken for itself.
    pub fn somas(&self) -> impl Iterator<Item = &'w Status> {
        let (content, id) = (self.content, self.id);
        let is_own = move |status: &&Status| {
            matches!(status.nature, Nature::Boon(_)) && status.origin.by == id && status.term.lasting == Lasting::Fight
        };
        self.statuses.iter().filter(is_own).filter(move |status| {
            content.entries.get(status.origin.entry).is_some_and(|it| it.sort == Sort::Adaptation)
        })
    }

    /// The creatures that a compulsion would have it Strike.
    pub fn nearest_in_reach(&self) -> Ids {
        let near: Vec<_> = fighters(self.world)
            .filter(|it| it.id != self.id && it.is_up())
            .map(|it| (it.block.gap(self.block), it.id))
            .collect();
        let least = near.iter().map(|it| it.0).min().filter(|&gap| gap <= self.weapon_range(Default::default()));
        near.into_iter().filter(|it| Some(it.0) == least).map(|it| it.1).collect()
    }

    pub fn is_compelled(&self) -> bool {
        self.memory().attacked.is_empty() && self.can(Knack::Compelled) && !self.nearest_in_reach().is_empty()
    }
}

/// The Momentum that it would have once this spell is begun, if this is a spell that builds it.
fn momentum(user: &Fighter, doing: &Doing) -> Option<u8> {
    let elements = user.get::<Elements>().filter(|_| doing.act.is_spell && user.can(Knack::Momentum))?;
    Some(if elements.last == Some(doing.origin.element) {
        (user.vitals.resource + 1).min(user.cap(Some(doing)).max(0) as u8)
    } else {
        0
    })
}

/// What must be known before it is aimed.
pub fn prepare(user: &Fighter, entry: &Entry, doing: &mut Doing) -> Result<(), Refusal> {
    if let Some(points) = momentum(user, doing) {
        doing.extra_dice = if user.can(Knack::SpendsOnDamage) { points } else { 0 };
        doing.widening = if user.can(Knack::SpendsOnArea) { points / 2 } else { 0 };
    }
    if entry.sort == Sort::Join {
        doing.partners = Some(joins::partners(user, entry)?);
    }
    if entry.sort == Sort::Adaptation && user.is_under(entry.name) {
        return refuse("It has that soma already.");
    }
    doses::check(user, entry)
}

pub fn check(user: &Fighter, entry: &Entry, aimed: &Aimed) -> Result<(), Refusal> {
    if entry.slot == Slot::Action
        && user.is_compelled()
        && !(entry.strikes() && user.nearest_in_reach().iter().any(|id| aimed.targets.contains(id)))
    {
        return refuse("It must Strike the nearest creature first.");
    }
    joins::check(user, entry, aimed)
}

/// As it is paid for.
pub fn begin(world: &mut World, doing: &mut Doing, entry: &Entry, price: Price) -> Flow {
    let (user, id) = (fighter(world, doing.user())?, doing.user());
    let somas: Vec<Name> =
        user.somas().map(|soma| soma.origin.name).filter(|_| entry.sort == Sort::Adaptation).collect();
    let (points, is_full) =
        (momentum(&user, doing), entry.sort == Sort::Adaptation && somas.len() as i32 >= user.cap(None));
    drop(user);
    if let Some(points) = points {
        let is_spent = doing.extra_dice > 0 || doing.widening > 0;
        change(world, id, |vitals: &mut Vitals| vitals.resource = if is_spent { 0 } else { points });
        change(world, id, |elements: &mut Elements| elements.last = Some(doing.origin.element));
        if is_spent {
            world.say(Tone::Plain, |world| format!("{} spends {points} Momentum.", world.name(id)));
            let is_order = |it: &Trait| matches!(it, Trait::Knack(Knack::SpendsOnArea | Knack::SpendsOnDamage));
            statuses::remove(
                world,
                id,
                |status| matches!(&status.nature, Nature::Mark(traits) if traits.iter().any(is_order)),
            )?;
        }
    }
    if price.is_primed {
        change(world, id, |stock: &mut Stock| take_one(&mut stock.primed, &entry.name));
    }
    if is_full
        && let Some(old) = pick_name(world, id, &somas, |_| format!("{} takes the place of which soma?", entry.name))?
    {
        shed(world, id, old)?;
    }
    Ok(())
}

pub fn take_one<T: PartialEq>(list: &mut Vec<T>, item: &T) {
    if let Some(index) = list.iter().position(|other| other == item) {
        list.remove(index);
    }
}

pub fn pick_name(world: &mut World, id: Id, names: &[Name], text: impl FnOnce(&World) -> String) -> Flow<Option<Name>> {
    asking::pick(world, id, "entry", (names, 0), |_, name| Reply::new(name.as_str()), text)
}

pub fn shed(world: &mut World, id: Id, soma: Name) -> Flow {
    statuses::remove(world, id, |status| status.condition().is_none() && status.origin.name == soma)
}

pub fn gain(world: &mut World, doing: &mut Doing, amount: i32, cap: Option<u8>) {
    let Ok(user) = fighter(world, doing.user()) else { return };
    let (id, had, word) = (user.id, user.vitals.resource, user.resource_name());
    let has = (i32::from(had) + amount).min(cap.map_or_else(|| user.cap(None), i32::from)).clamp(had.into(), 99) as u8;
    drop(user);
    doing.has_gained = true;
    if has > had {
        change(world, id, |vitals: &mut Vitals| vitals.resource = has);
        world.say(Tone::Quiet, |world| format!("{}'s {word} is {has}.", world.name(id)));
    }
}

pub fn stoke(world: &mut World, doing: &mut Doing, most: u8) -> Flow {
    let user = fighter(world, doing.user())?;
    let (id, word, options) = (user.id, user.resource_name(), (0..=most.min(user.vitals.resource)).collect::<Vec<_>>());
    drop(user);
    let label = |_: &World, count: u8| {
        Reply::new(if count == 0 { "None".into() } else { format!("{count}, for {count} RD more") })
    };
    let spent =
        asking::pick(world, id, "stoke", (&options, options.len() - 1), label, |_| format!("Spend how much {word}?"))?
            .unwrap_or(0);
    change(world, id, |vitals: &mut Vitals| vitals.resource -= spent);
    doing.extra_dice += spent;
    Ok(())
}

/// Lays a soma's traits, without whatever else taking it does.
pub fn wear_soma(world: &mut World, doing: &Doing, id: Id, soma: &Entry, lasting: Lasting) -> Flow {
    let mut lent = doing.clone();
    (lent.origin.entry, lent.origin.name) = (soma.name, soma.name);
    let traits = soma
        .effects
        .iter()
        .filter_map(|effect| if let Effect::Bless(_, traits) = effect { Some(traits) } else { None });
    traits.into_iter().try_for_each(|traits| {
        statuses::lay(world, &mut lent, id, Nature::Boon(traits.clone()), lasting, (0, Stacking::Higher))
    })
}

pub fn lend_soma(world: &mut World, doing: &Doing, id: Id, rounds: u8) -> Flow {
    let (content, somas) =
        (content::of(world), fighter(world, doing.user())?.somas().map(|soma| soma.origin.entry).collect::<Vec<_>>());
    let soma = pick_name(world, doing.user(), &somas, |world| format!("Lend {} which soma?", world.name(id)))?;
    soma.and_then(|name| content.entries.get(name))
        .map_or(Ok(()), |soma| wear_soma(world, doing, id, soma, Lasting::Rounds(rounds)))
}

/// The abilities that can be primed as Devices.
pub fn devices<'w>(artificer: &Fighter<'w>) -> impl Iterator<Item = &'w Entry> {
    let content = artificer.content;
    artificer.profile.deeds.iter().filter_map(move |&name| content.entries.get(name)).filter(|entry| entry.is_device())
}

pub fn lend_device(world: &mut World, doing: &Doing, id: Id) -> Flow {
    let names: Vec<Name> = devices(&fighter(world, doing.user())?)
        .map(|entry| entry.name)
        .filter(|&name| name != doing.origin.entry)
        .collect();
    if let Some(device) =
        pick_name(world, doing.user(), &names, |world| format!("Hand {} which Device?", world.name(id)))?
    {
        let mut stock = world.of::<Stock>(id).cloned().unwrap_or_default();
        stock.primed.push(device);
        world.put(id, stock);
        world.say(Tone::Plain, |world| format!("{} has a primed {device}.", world.name(id)));
    }
    Ok(())
}
