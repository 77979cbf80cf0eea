//! Mobs: a block of many, with Cohesion for Vigor. Nearly all of this is house rules.

use bevy_ecs::prelude::*;

use super::{
    attack::{self, Assault},
    board::Block,
    checks::Check,
    content::{Denial, Moment, Roll, Stat, Trait},
    doing::{Doing, Happening, Ids, Span},
    fighter::{Fighter, fighter, fighters},
    forced, health,
    state::{Losses, Summoned, change},
};
use crate::battle::{Flow, Id, Narrator, Sum, Table, Tone};

/// Against one who is inside it, over its cap.
const ENGULFING: i32 = 2;

/// The Cohesion that some damage takes. Anything else loses it as Vigor.
pub fn loss(target: &Fighter, doing: &Doing, damage: i32) -> i32 {
    let damage = if target.is_mob() && doing.act.span == Span::Area { 2 * damage } else { damage };
    match target.is_mob() && target.is::<Summoned>() && damage > 0 {
        true => (damage / i32::from(target.content.tables.mobs.summoned_toughness.max(1))).max(1),
        false => damage,
    }
}

/// Its squares that are in the area or, with none, beside the user.
pub fn members(world: &World, doing: &Doing, mob: Option<Id>) -> i32 {
    let (Some(mob), Some(user)) = (mob.and_then(|id| Block::of(world, id)), Block::of(world, doing.user())) else {
        return 0;
    };
    mob.cells()
        .filter(|&cell| if doing.is_area { doing.area.contains(&cell) } else { user.grown(1).contains(cell) })
        .count() as i32
}

/// A loss that an entry lists.
pub fn shake(world: &mut World, doing: &Doing, id: Id, amount: i32) -> Flow {
    world.say(Tone::Blow, |world| format!("{} loses {amount} Cohesion.", world.name(id)));
    change(world, id, |losses: &mut Losses| losses.0 += amount);
    health::wound(world, Happening { amount, ..doing.happening(Moment::Hurt, id, Some(doing.user())) })
}

pub fn cull(world: &mut World, doing: &Doing, id: Id, members: i32) -> Flow {
    let mob = fighter(world, id)?;
    let amount = (members * mob.full_vigor() / i32::from(mob.content.tables.mobs.members.max(1))).max(members);
    drop(mob);
    world.say(Tone::Blow, |world| format!("{members} of {} fall, for {amount} Cohesion.", world.name(id)));
    health::wound(world, Happening { amount, ..doing.happening(Moment::Hurt, id, Some(doing.user())) })
}

/// It routs if it fails. `more` is added to the Difficulty.
pub fn check(world: &mut World, id: Id, more: i32, hindrance: Option<&'static str>) -> Flow {
    let Some(mob) = fighter(world, id).ok().filter(|mob| mob.is_mob() && mob.is_up()) else { return Ok(()) };
    let opposition = fighters(world)
        .filter(|other| other.side != mob.side && other.is_up())
        .map(|other| other.profile.rank.bonus())
        .max();
    let bonus = Sum::of(mob.profile.rank.bonus(), "Its tier", "house rule").plus(
        if mob.is_down_to(2) { 0 } else { 2 },
        "Above half",
        "house rule",
    );
    let (mut check, doing) =
        (Check::plain(id, bonus, 10 + opposition.unwrap_or(0) + more), mob.plain_doing("Cohesion"));
    check.edge.disadvantage = hindrance;
    drop(mob);
    if check.roll(world, &doing, "Cohesion")? { Ok(()) } else { health::flee(world, id, "routs") }
}

pub fn begin_turn(world: &mut World, id: Id) -> Flow {
    let Some(losses) = world.edit::<Losses>(id).map(|losses| std::mem::take(&mut losses.0)) else { return Ok(()) };
    if fighter(world, id)?.is_down_to(2) { check(world, id, losses, None) } else { Ok(()) }
}

/// Its attacks go round those beside it, the ones inside first.
pub fn swarm(world: &mut World, doing: &mut Doing) -> Flow {
    let (id, mut made) = (doing.user(), Ids::new());
    let mobs = fighter(world, id)?.content.tables.mobs;
    while made.len() < mobs.attacks.into() {
        let Some(mob) = fighter(world, id).ok().filter(|mob| mob.is_up()) else { break };
        let cap = i32::from(mob.content.tables.tiers[mob.profile.rank as usize].attack_cap);
        let open = fighters(world)
            .filter(|other| other.side != mob.side && other.is_up() && other.block.gap(mob.block) <= 1)
            .filter_map(|other| {
                let is_engulfed = other.block.span(mob.block) == 0 && !mob.is_denied(Denial::Engulf);
                let so_far = made.iter().filter(|&&id| id == other.id).count() as i32;
                let has_room = so_far < other.limited(Stat::Swarmed, cap + if is_engulfed { ENGULFING } else { 0 });
                has_room.then(|| (!is_engulfed, so_far, other.id, is_engulfed && !other.is_denied(Denial::Flanking)))
            });
        let Some((_, _, target, has_advantage)) = open.min() else { break };
        let mut one = doing.clone();
        one.with.extend(has_advantage.then(|| [Trait::Advantage(Roll::Attacks)].into()));
        let assault = Assault::strike(&mob, &one, &[target], 0, &[]);
        drop(mob);
        made.push(target);
        attack::make(world, &mut one, &[target], assault)?;
    }
    Ok(())
}

pub fn enter(world: &mut World, doing: &Doing, id: Id) -> Flow {
    let (Some(mob), user) =
        (fighter(world, id).ok().filter(|mob| mob.is_mob() && mob.is_up()).map(|mob| mob.block), doing.user())
    else {
        return Ok(());
    };
    let Some(from) = Block::of(world, user).filter(|from| from.span(mob) > 0) else { return Ok(()) };
    let is_free = |&at: &crate::grid::Cell| super::aim::caught(world, &[at]).iter().all(|&other| other == id);
    let Some(at) = mob.cells().filter(is_free).min_by_key(|at| (at.x - from.at.x).abs() + (at.y - from.at.y).abs())
    else {
        return Ok(());
    };
    world.say(Tone::Plain, |world| format!("{} goes in among {}.", world.name(user), world.name(id)));
    forced::set_down(world, doing, user, Block { feet: mob.feet, ..from.moved_to(at) })
}
