//! Companions, familiars, turrets and golems, which act on their owner's turn (§5).

use std::sync::Arc;

use bevy_ecs::prelude::*;

use super::{
    ability::{self, Takes},
    board::Block,
    content::{self, Amount, Defense, Foe, Grade, Knack, Lasting, Stat, Summon, Tag},
    doing::{Doing, Ids},
    fighter::{Fighter, fighter},
    health,
    profile::Profile,
    settle, setup,
    state::{Budget, Hero, Memory, Sheet, Summoned, Zone, change, is_turn_of},
    statuses, turn,
};
use crate::{
    battle::{Figure, Flow, Id, MOST_FIGURES, Narrator, Out, Position, Refusal, Table, Tone},
    files::Name,
    grid::Facing,
};

const MOST_AT_ONCE: i32 = 8;

pub fn of(world: &World, owner: Id) -> Ids {
    world.all::<Summoned>().filter(|(id, it)| it.owner == owner && !world.has::<Out>(*id)).map(|(id, _)| id).collect()
}

fn profile(owner: &Fighter, doing: &Doing, summon: &Summon, share: i32) -> Profile {
    let (content, mobs) = (owner.content, owner.content.tables.mobs);
    if summon.is_mob {
        let foe = Foe {
            grade: Grade::Mob,
            tags: summon.tags.clone(),
            vigor: Some(mobs.summoned_cohesion),
            ..Foe::plain(summon.name, mobs.summoned_rank, summon.look, summon.weapon)
        };
        return Profile::of_foe(&foe, content);
    }
    let plain = Profile::plain(summon.name, Grade::Summon, owner.profile.rank, summon.look, summon.weapon);
    let mut profile = Profile {
        level: owner.profile.level,
        key: owner.profile.key,
        build: summon.build,
        tags: summon.tags.clone(),
        ..plain
    };
    let flat = |amount: Amount| doing.flat(owner.world, amount, None);
    profile.modifiers = [owner.profile.rank.bonus() as i8; 6];
    profile.habit = content::Habit::Nearest;
    profile.add(Stat::Vigor, (flat(summon.vigor) / share).max(1), summon.name.as_str());
    profile.add(Stat::Guard, flat(summon.guard), summon.name.as_str());
    profile.add(Stat::Speed, summon.speed, summon.name.as_str());
    profile.add(Stat::Ward, owner.plain_defense(Defense::Ward).total(), "Its owner's");
    profile.add(Stat::Attack, i32::from(owner.profile.key) + owner.profile.rank.bonus(), "Its owner's");
    profile.add(Stat::Damage, owner.total(Stat::SummonDamage), "Relic");
    profile.innate.extend((!summon.traits.is_empty()).then(|| (summon.name, summon.traits.clone())));
    profile.learn(content, &[]);
    profile
}

pub fn call(world: &mut World, doing: &Doing, name: Name, count: i32, lasting: Lasting) -> Flow {
    let (content, id) = (content::of(world), doing.user());
    let Ok(owner) = fighter(world, id) else { return Ok(()) };
    let mut summon = content.summons.get(name);
    // Any Companion stands for the kind that its owner has, and its pack is half as tough.
    let is_companion = summon.is_some_and(|summon| summon.tags.contains(&Tag::Companion));
    if let Some(kind) = owner.get::<Hero>().and_then(|hero| hero.character.companion).filter(|_| is_companion) {
        summon = content.summons.get(kind);
    }
    let Some(summon) = summon else { return Ok(()) };
    let profile = Arc::new(profile(&owner, doing, summon, if is_companion && count > 1 { 2 } else { 1 }));
    let (side, is_unaided) = (owner.side, summon.unaided.is_some_and(|rank| owner.profile.rank >= rank));
    let (near, is_placed) =
        (if doing.is_placed { Block::spot(doing.at, owner.block.feet) } else { owner.block }, doing.is_placed);
    drop(owner);
    for _ in (0..count.min(MOST_AT_ONCE)).take(MOST_FIGURES.saturating_sub(world.figures().count())) {
        let block = Block::new(near.at, profile.size(), near.feet);
        let is_free = is_placed && block.width == 1 && super::aim::caught(world, &[near.at]).is_empty();
        let Some(at) = is_free.then_some(block).or_else(|| settle::room_near(world, block, near, None)) else { break };
        let name = summon.name.first_free(|name| world.all::<Figure>().any(|(_, figure)| figure.name == name));
        let summoned = Summoned {
            owner: id,
            entry: doing.origin.entry,
            term: statuses::term_for(world, lasting, id, id),
            is_unaided,
        };
        let new = world.create((Figure { name, side }, Position(at.at), Facing(0), summoned));
        setup::embody(world, new, Arc::clone(&profile));
        settle::body(world, new)?;
        if is_turn_of(world, id)
            && world.of::<Memory>(id).is_some_and(|memory| memory.count(doing.origin.entry, None) == 0)
        {
            turn::refill(world, new);
        }
        world.say(Tone::Plain, |world| format!("{name} joins {}.", world.name(id)));
    }
    Ok(())
}

/// What its owner would pay for it to do anything now.
pub fn toll(summon: &Fighter) -> Result<Takes, Refusal> {
    let Some(&Summoned { owner, is_unaided, .. }) = summon.get() else { return Ok(Takes::Nothing) };
    // A golem needs no order to fight, but it does to be told where.
    if summon.budget().is_commanded || (is_unaided && !summon.is_tagged(Tag::Golem)) || summon.can(Knack::Ordered) {
        return Ok(Takes::Nothing);
    }
    let owner = fighter(summon.world, owner)?;
    let refusal = |why: Refusal| Refusal(format!("Commanding it takes {}'s Quick. {why}", owner.name()).into());
    if owner.is_up() {
        owner.may_be_quick(true).map_err(refusal)
    } else {
        Err(refusal(Refusal("It is Downed.".into())))
    }
}

pub fn command(world: &mut World, id: Id) -> Flow {
    let Some(owner) = world.of::<Summoned>(id).map(|it| it.owner) else { return Ok(()) };
    let takes = toll(&fighter(world, id)?)?;
    if takes != Takes::Nothing {
        ability::spend(world, owner, takes);
        world.say(Tone::Quiet, |world| format!("{} commands {}.", world.name(owner), world.name(id)));
    }
    let is_beast = |id: Id| world.of::<Sheet>(id).is_some_and(|sheet| sheet.0.tags.contains(&Tag::Companion));
    let pack: Ids =
        of(world, owner).into_iter().filter(|&other| other == id || (is_beast(id) && is_beast(other))).collect();
    pack.into_iter().for_each(|id| change(world, id, |budget: &mut Budget| budget.is_commanded = true));
    Ok(())
}

/// As its owner's turn ends.
pub fn count_down(world: &mut World, id: Id) -> Flow {
    let goes_on = world.edit::<Summoned>(id).is_none_or(|it| it.term.count_down());
    if goes_on { Ok(()) } else { health::flee(world, id, "runs down") }
}

pub fn orphan(world: &mut World, owner: Id) -> Flow {
    of(world, owner).into_iter().try_for_each(|id| health::flee(world, id, "has lost its owner"))
}

/// What an entry has set up that still stands, the oldest first.
pub fn deployed(world: &World, doing: &Doing) -> Ids {
    let (id, entry) = (doing.user(), doing.origin.entry);
    let is_standing = |&(other, piece): &(Id, EntityRef)| {
        let is_figure =
            piece.get::<Summoned>().is_some_and(|it| (it.owner, it.entry) == (id, entry)) && !world.has::<Out>(other);
        is_figure || piece.get::<Zone>().is_some_and(|zone| (zone.origin.by, zone.origin.entry) == (id, entry))
    };
    world.pieces().filter(is_standing).map(|(id, _)| id).collect()
}

/// Takes down the oldest, so that one more will fit.
pub fn make_room(world: &mut World, doing: &Doing) -> Flow {
    let (id, entry, standing) = (doing.user(), doing.origin.entry, deployed(world, doing));
    let most = 1 + fighter(world, id)?.total(Stat::Gadgets).max(0) as usize;
    let Some(&oldest) = standing.first().filter(|_| standing.len() >= most) else { return Ok(()) };
    if world.has::<Zone>(oldest) {
        world.destroy(oldest);
        return Ok(());
    }
    // A Turret that has shot this turn does not shoot again from somewhere new.
    if world.of::<Budget>(oldest).is_some_and(|budget| budget.has_acted) {
        change(world, id, |memory: &mut Memory| memory.tally(entry, None, content::Per::Turn));
    }
    health::flee(world, oldest, "is taken down")
}
