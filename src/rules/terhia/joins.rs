//! Two schools acting as one: the listed Joins, and those that are improvised (§12).

use bevy_ecs::prelude::*;

use super::{
    ability::{self, Price},
    aim::{self, Aimed},
    bosses,
    content::{self, Effect, Entry, Grade, Lasting, Rank, Shape, Sort, Trait},
    doing::{Doing, Ids, Span},
    effects,
    fighter::{Fighter, fighter, fighters},
    marks, signature,
    state::{Boss, Joins, Nature, Sheet},
    statuses::{self, Stacking},
};
use crate::{
    battle::{Flow, Id, Narrator, Out, Refusal, Table, Tone, refuse},
    files::Name,
};

pub const STRAIN: u8 = 2;
const WITHIN: i32 = 12;
/// The least range of an improvised Burst, so that one made with a blade can clear its makers.
const ARMS_LENGTH: u8 = 3;
const IMPROVISED: &str = "Improvised Join";

fn fills(sheet: &Sheet, (class, held): &(Name, Vec<Name>)) -> bool {
    sheet.0.class == Some(*class) && held.iter().all(|&name| sheet.0.holds(name))
}

/// Each pair that it could be part of, in the order that the Join lists them.
fn pairs<'a>(user: &'a Fighter, entry: &'a Entry) -> impl Iterator<Item = [Id; 2]> + 'a {
    let (world, own) =
        (user.world, user.get::<Sheet>().and_then(|sheet| entry.partners.iter().position(|part| fills(sheet, part))));
    let others = own.map(|own| {
        let fits = move |(id, sheet): &(Id, &Sheet)| {
            entry.partners.get(1 - own).is_some_and(|part| fills(sheet, part)) && world.side(*id) == user.side
        };
        world
            .all::<Sheet>()
            .filter(fits)
            .map(move |(other, _)| if own == 0 { [user.id, other] } else { [other, user.id] })
    });
    others.into_iter().flatten()
}

pub fn known_to<'w>(user: &Fighter<'w>) -> Vec<&'w Entry> {
    let joins = user.profile.joins.iter().filter_map(|&name| user.content.entries.get(name));
    joins.filter(|entry| pairs(user, entry).next().is_some()).collect()
}

fn was_made(world: &World, name: Name, pair: [Id; 2]) -> bool {
    let made = world.of::<Joins>(Id::TABLE).map_or(&[][..], |joins| &joins.0);
    made.iter().any(|(other, theirs)| {
        *other == name && (name != Name::new(IMPROVISED) || pair.iter().all(|id| theirs.contains(id)))
    })
}

fn share(partner: &Fighter) -> Result<Price, Refusal> {
    ability::afford(partner, Price { takes: partner.may_react()?, strain: STRAIN.into(), ..Price::default() })
}

pub fn partners(user: &Fighter, entry: &Entry) -> Result<[Id; 2], Refusal> {
    let check = |pair: [Id; 2]| {
        let partner = fighter(user.world, pair[usize::from(pair[0] == user.id)])?;
        match share(&partner) {
            _ if was_made(user.world, entry.name, pair) => refuse(format!("{} is once a fight.", entry.name)),
            _ if partner.block.gap(user.block) > WITHIN => {
                refuse(format!("{} is more than {WITHIN} squares away.", partner.name()))
            }
            Err(why) => refuse(format!("{} cannot join in. {why}", partner.name())),
            Ok(price) => Ok((price.overdraws, pair)),
        }
    };
    let tried: Vec<Result<_, Refusal>> = pairs(user, entry).map(check).collect();
    let best = tried.into_iter().min_by_key(|it| it.as_ref().map_or(2, |(overdraws, _)| u8::from(*overdraws)));
    best.unwrap_or_else(|| refuse("It has no partner for that.")).map(|(_, pair)| pair)
}

pub fn is_dear_to_partner(world: &World, doing: &Doing) -> bool {
    let mut others = doing.partners.into_iter().flatten().filter(|&id| id != doing.user());
    others.any(|id| fighter(world, id).is_ok_and(|partner| share(&partner).is_ok_and(|price| price.overdraws)))
}

fn record(world: &mut World, name: Name, pair: [Id; 2]) {
    let mut joins = world.of::<Joins>(Id::TABLE).cloned().unwrap_or_default();
    joins.0.push((name, pair));
    world.put(Id::TABLE, joins);
}

/// Only a Join that hits, or needs no roll, is a Proof (§13.4).
pub fn credit(world: &mut World, doing: &Doing, entry: &Entry) {
    let has_landed = doing.has_hit || !entry.is_attack();
    if has_landed && world.with::<Boss>().any(|boss| world.side(boss) != world.side(doing.user())) {
        world.say(Tone::Plain, |_| "The Join has landed in a fight with a Boss.".into());
        bosses::record(world, |feats| feats.join = true);
    }
}

/// The partner pays its half, unless that would take a Mark which it will not.
pub fn agree(world: &mut World, doing: &Doing, entry: &Entry) -> Flow<bool> {
    let Some(pair) = doing.partners else { return Ok(true) };
    let partner = pair[usize::from(pair[0] == doing.user())];
    let price = share(&fighter(world, partner)?)?;
    if !marks::agree(world, partner, entry.name, price)? {
        return Ok(false);
    }
    world.say(Tone::Plain, |world| format!("{} and {} Join.", world.name(doing.user()), world.name(partner)));
    ability::pay(world, partner, price);
    record(world, entry.name, pair);
    Ok(true)
}

/// The attacks that it could bring to an improvised Join, the highest first.
fn contributions<'w>(user: &Fighter<'w>) -> Vec<&'w Entry> {
    let is_fit = |entry: &&Entry| {
        matches!(entry.sort, Sort::Core | Sort::Ability)
            && entry.is_attack()
            && larger(entry.shape(0), user.profile.rank).is_some()
    };
    let mut attacks: Vec<_> =
        user.profile.deeds.iter().filter_map(|&name| user.content.entries.get(name)).filter(is_fit).collect();
    attacks.sort_by_key(|entry| std::cmp::Reverse((entry.rank, entry.strain)));
    attacks
}

/// One step up the ladder. The whole map, which only a Guru reaches, is `Me`.
fn larger(shape: &Shape, rank: Rank) -> Option<Shape> {
    match *shape {
        Shape::Foe(range) | Shape::One(range, _) => Some(Shape::Burst(2, range)),
        Shape::Weapon | Shape::Lunge(_) => Some(Shape::Burst(2, ARMS_LENGTH)),
        Shape::Burst(..) | Shape::Cone(_) | Shape::Around(_) | Shape::HalfCircle => Some(Shape::Line(12)),
        Shape::Line(_) | Shape::Swath(_) if rank == Rank::Guru => Some(Shape::Me),
        _ => None,
    }
}

pub fn check(user: &Fighter, entry: &Entry, aimed: &Aimed) -> Result<(), Refusal> {
    let Some(&other) = aimed.targets.first().filter(|_| entry.effects.first() == Some(&Effect::OfferJoin)) else {
        return Ok(());
    };
    let partner = fighter(user.world, other)?;
    match () {
        () if partner.profile.class == user.profile.class || partner.profile.grade != Grade::Hero => {
            refuse("A Join is between two schools.")
        }
        () if was_made(user.world, Name::new(IMPROVISED), [user.id, other]) => {
            refuse("These two have improvised a Join already in this fight.")
        }
        () if contributions(user).is_empty() || contributions(&partner).is_empty() => {
            refuse("Each needs an attack to bring to it.")
        }
        () => Ok(()),
    }
}

fn contribute(world: &mut World, id: Id) -> Flow<Option<Name>> {
    let names: Vec<Name> = contributions(&fighter(world, id)?).iter().map(|entry| entry.name).collect();
    signature::pick_name(world, id, &names, |world| format!("What does {} bring to the Join?", world.name(id)))
}

pub fn offer(world: &mut World, doing: &Doing, partner: Id) -> Flow {
    let Some(brought) = contribute(world, doing.user())? else { return Ok(()) };
    let mut offered = doing.clone();
    (offered.origin.entry, offered.origin.name) = (brought, Name::new(IMPROVISED));
    let traits = [Trait::Can(Name::new("Complete the Join"))];
    statuses::lay(world, &mut offered, partner, Nature::Mark(traits.into()), Lasting::Round, (0, Stacking::Higher))
}

/// The higher of the two, made by whoever brought it, one shape larger and at the shorter range.
pub fn complete(world: &mut World, id: Id) -> Flow {
    let (content, name) = (content::of(world), Name::new(IMPROVISED));
    let Some(offer) =
        fighter(world, id)?.statuses.iter().find(|status| status.origin.name == name).map(|status| status.origin)
    else {
        return Ok(());
    };
    statuses::remove(world, id, |status| status.origin.name == name)?;
    let Some(own) = contribute(world, id)? else { return Ok(()) };
    let brought = [(id, own), (offer.by, offer.entry)]
        .into_iter()
        .filter_map(|(id, name)| Some((id, content.entries.get(name)?)));
    let range = |(id, entry): (Id, &Entry)| {
        let user = fighter(world, id).ok()?;
        u8::try_from(aim::range(&user, &Doing::of(&user, entry, 0), entry.shape(0))).ok()
    };
    let shorter = brought.clone().filter_map(range).min().unwrap_or(0).max(ARMS_LENGTH);
    let Some((leader, entry)) = brought.max_by_key(|(_, entry)| (entry.rank, entry.strain)) else { return Ok(()) };
    let is_able = |id| fighter(world, id).is_ok_and(|it| it.is_up() && !it.has(content::Condition::Stunned));
    let Some(user) = fighter(world, leader).ok().filter(|_| is_able(offer.by)) else {
        world.say(Tone::Plain, |_| "The Join fails: one of the two cannot take part.".into());
        return Ok(());
    };
    let mut doing = Doing::of(&user, entry, 0);
    let shape = match larger(entry.shape(0), user.profile.rank).unwrap_or_default() {
        Shape::Burst(radius, _) => Shape::Burst(radius, shorter),
        shape => shape,
    };
    let foes: Ids = fighters(world).filter(|it| it.side != user.side && !it.is::<Out>()).map(|it| it.id).collect();
    drop(user);
    doing.act.via = content::Via::Join;
    record(world, name, [offer.by, id]);
    let Some(aimed) = aim::ask(world, &mut doing, &shape, &entry.effects)? else { return Ok(()) };
    let mut targets = if shape == Shape::Me { foes } else { aimed.targets };
    targets.retain(|&mut other| other != leader);
    (doing.is_area, doing.act.span) = (true, Span::Area);
    effects::resolve(world, &mut doing, &targets, &entry.effects)?;
    credit(world, &doing, entry);
    targets.into_iter().try_for_each(|target| bosses::exploit(world, &mut doing, target, None))
}
