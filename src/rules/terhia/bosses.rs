//! A Boss's phases, Weakness and Interrupt, and a Grand Beast's pools. Nearly all of this is house rules.

use bevy_ecs::prelude::*;
use smallvec::SmallVec;

use super::{
    asking,
    attack::{self, Assault},
    board::Block,
    content::{Condition, Denial, Knack, Lasting, Moment, Trait, Via},
    doing::{Doing, Happening, Ids, Span},
    fighter::{Fighter, fighter, fighters},
    health, movement,
    state::{Boss, Feats, Memory, Nature, Pools, Sheet, Status, change},
    statuses, tactics,
};
use crate::{
    battle::{Flow, Id, Narrator, Reply, Side, Table, Tone},
    files::Name,
    grid::Cell,
};

pub const POOLS: [&str; 3] = ["left limb", "body", "right limb"];
const BODY: usize = 1;
const INTERRUPT_MOVE: i32 = 2;

impl Pools {
    pub fn of(vigor: i32) -> Self {
        Self { left: [vigor / 4, vigor - vigor / 4 * 2, vigor / 4], key: None, is_undone: false }
    }
}

/// Its limbs are its outer columns.
fn pool_at(beast: Block, cell: Cell) -> usize {
    usize::from(cell.x > beast.at.x) + usize::from(cell.x >= beast.at.x + beast.width - 1)
}

pub fn record(world: &mut World, change: impl FnOnce(&mut Feats)) {
    let mut feats = world.of::<Feats>(Id::TABLE).copied().unwrap_or_default();
    change(&mut feats);
    world.put(Id::TABLE, feats);
}

/// Takes damage off the pools that it meets, and gives what the whole loses.
pub fn drain_pools(world: &mut World, doing: &Doing, event: &Happening) -> Flow<i32> {
    let id = event.subject;
    let (Some(mut pools), Some(beast)) = (world.of::<Pools>(id).cloned(), Block::of(world, id)) else {
        return Ok(event.amount);
    };
    let mut open: SmallVec<[usize; 3]> = [BODY, 0, 2].into_iter().filter(|&pool| pools.left[pool] > 0).collect();
    match event.act.filter(|act| act.blow.is_some()).map(|act| act.span) {
        Some(Span::Area) => {
            open.retain(|pool| doing.area.iter().any(|&cell| beast.contains(cell) && pool_at(beast, cell) == *pool))
        }
        Some(_) => {
            let advice = open.iter().position(|&pool| pools.key == Some(pool as u8)).unwrap_or(0);
            let label = |_: &World, pool: usize| {
                Reply::new(format!(
                    "Its {}: {}{}",
                    POOLS[pool],
                    pools.left[pool],
                    if pools.key == Some(pool as u8) { ", the key" } else { "" }
                ))
            };
            let text = |world: &World| format!("Where does the hit land on {}?", world.name(id));
            open = asking::pick(world, doing.user(), "pool", (&open, advice), label, text)?.into_iter().collect();
        }
        None => open.truncate(1),
    }
    let before: i32 = pools.left.iter().sum();
    for pool in open {
        pools.left[pool] = (pools.left[pool] - event.amount).max(0);
        pools.is_undone |= pools.left[pool] == 0 && pools.key == Some(pool as u8);
    }
    let lost = before - pools.left.iter().sum::<i32>();
    world.put(id, pools);
    Ok(lost)
}

fn is_shakeable(status: &Status) -> bool {
    status.condition().is_some_and(|it| Condition::SHAKEABLE.contains(&it))
        || matches!(&status.nature, Nature::Hex(traits) if traits.contains(&Trait::Knack(Knack::Shakeable)))
}

/// After it has been hurt.
pub fn take_stock(world: &mut World, id: Id) -> Flow {
    let Some(boss) = world.of::<Boss>(id).copied() else { return Ok(()) };
    let figure = fighter(world, id)?;
    let (vigor, full, pools) = (figure.vigor(), figure.full_vigor(), figure.get::<Pools>().cloned());
    drop(figure);
    let phase = match &pools {
        Some(pools) => pools.left.iter().filter(|&&left| left == 0).count().min(2) as u8,
        None => u8::from(3 * vigor <= 2 * full) + u8::from(3 * vigor <= full),
    };
    if pools.is_some_and(|pools| pools.is_undone) {
        return undo(world, id);
    }
    if phase > boss.phase {
        world.put(id, Boss { phase, was_stunned: false, was_exploited: false, ..boss });
        world.say(Tone::Grave, |world| {
            format!("{} enters its {} phase.", world.name(id), ["second", "third"][usize::from(phase > 1)])
        });
        world.call(id, &format!("Phase {}", phase + 1));
        world.moment("phase");
        statuses::remove(world, id, is_shakeable)?;
    }
    Ok(())
}

/// A Grand Beast is beaten through its structure.
fn undo(world: &mut World, id: Id) -> Flow {
    change(world, id, |boss: &mut Boss| boss.was_exploited = true);
    change(world, id, |pools: &mut Pools| (pools.left, pools.is_undone) = ([0; 3], true));

    health::fell(world, Happening::new(Moment::Dies, id, None), 0)
}

/// Notes how it fell.
pub fn fall(world: &mut World, id: Id) {
    let (Some(boss), Some(sheet)) = (world.of::<Boss>(id), world.of::<Sheet>(id)) else { return };
    let is_structural = world.of::<Pools>(id).map_or(boss.was_exploited, |pools| pools.is_undone);
    let rank = sheet.0.rank;
    if world.side(id) != Side::PARTY {
        record(world, |feats| {
            if is_structural { feats.structure = feats.structure.max(Some(rank)) } else { feats.attrition = true }
        });
    }
}

/// An exploit by this class, or with none a Join, may find its Weakness.
pub fn exploit(world: &mut World, doing: &mut Doing, id: Id, class: Option<Name>) -> Flow {
    let Some((figure, boss)) =
        fighter(world, id).ok().and_then(|it| Some((it.get::<Boss>().copied()?, it))).map(|(boss, it)| (it, boss))
    else {
        return Ok(());
    };
    let is_key_gone =
        figure.get::<Pools>().is_some_and(|pools| pools.key.is_some_and(|key| pools.left[usize::from(key) % 3] == 0));
    let finds_it = class.is_none_or(|class| {
        figure.profile.weakness.get(usize::from(boss.phase)).is_some_and(|classes| classes.contains(&class))
    });
    drop(figure);
    if is_key_gone && class.is_some() {
        return undo(world, id);
    }
    if finds_it && !boss.was_exploited {
        change(world, id, |boss: &mut Boss| boss.was_exploited = true);
        world.say(Tone::Grave, |world| format!("That finds {}'s Weakness.", world.name(id)));
        statuses::give(world, doing, id, Condition::Exposed, Lasting::Rounds(1))?;
    }
    Ok(())
}

/// The classes of a side that have Read it.
pub fn readers(world: &World, id: Id, side: Side) -> Vec<Name> {
    let mut classes: Vec<Name> = fighters(world)
        .filter(|it| it.side == side && it.memory().read.contains(&id))
        .filter_map(|it| it.profile.class)
        .collect();
    classes.sort();
    classes.dedup();
    classes
}

/// After a Reading of it. Two schools, one of them its own register, find a Grand Beast's key.
pub fn be_read(world: &mut World, id: Id, side: Side) {
    let (Some(sheet), readers) = (world.of::<Sheet>(id).cloned(), readers(world, id, side)) else { return };
    let Some(boss) = world.of::<Boss>(id).copied() else { return };
    if readers.len() > 1 && side == Side::PARTY {
        record(world, |feats| feats.cross_reading = true);
    }
    let classes = sheet.0.weakness.get(usize::from(boss.phase)).filter(|classes| !classes.is_empty());
    let is_legible = readers.len() > 1
        && sheet.0.weakness.first().is_none_or(|register| register.iter().any(|class| readers.contains(class)));
    match world.edit::<Pools>(id) {
        Some(pools) if pools.key.is_none() && is_legible => {
            let key = if pools.left[2] < pools.left[0] { 2 } else { 0 };
            pools.key = Some(key);
            world.say(Tone::Grave, |world| {
                format!("The two Readings agree: {}'s {} is the key.", world.name(id), POOLS[usize::from(key)])
            });
        }
        _ => classes.into_iter().for_each(|classes| {
            let names: Vec<_> = classes.iter().map(|class| class.as_str()).collect();
            world.say(Tone::Plain, |_| {
                format!("Its Weakness in this phase is open to a Join, or to the exploit of: {}.", names.join(", "))
            });
        }),
    }
}

/// A crit on a Boss that has been Read leaves it Weakened.
pub fn be_crit(world: &mut World, doing: &mut Doing, id: Id) -> Flow {
    let is_read = world.has::<Boss>(id)
        && world
            .all::<Memory>()
            .any(|(reader, memory)| memory.read.contains(&id) && world.side(reader) == world.side(doing.user()));
    if is_read { statuses::give(world, doing, id, Condition::Weakened, Lasting::Rounds(1)) } else { Ok(()) }
}

fn may_interrupt(boss: &Fighter, hero: Id) -> bool {
    let is_able = boss.is_up()
        && !boss.is_denied(Denial::Reaction)
        && !boss.get::<super::state::Initiative>().is_some_and(|it| it.is_surprised);
    boss.get::<Boss>().is_some_and(|it| it.has_interrupt) && boss.side != boss.world.side(hero) && is_able
}

/// After a hero's turn: one attack, or a short move.
pub fn interrupt(world: &mut World, hero: Id) -> Flow {
    #[derive(Clone, Copy, PartialEq)]
    enum Way {
        Wait,
        Attack(Id),
        Move,
    }
    for id in world.with::<Boss>().collect::<Ids>() {
        let Some(boss) = fighter(world, id).ok().filter(|boss| may_interrupt(boss, hero)) else { continue };
        let mut doing = boss.plain_doing("Interrupt");
        (doing.act.via, doing.act.chain, doing.depth) = (Via::Reaction, 1, 1);
        let targets = super::aim::in_weapon_range(&boss, &doing);
        let ways: Vec<Way> =
            [Way::Wait].into_iter().chain(targets.iter().copied().map(Way::Attack)).chain([Way::Move]).collect();
        let advice = if targets.is_empty() { 0 } else { 1 + tactics::best_victim(&boss, &targets) };
        drop(boss);
        let label = |world: &World, way| match way {
            Way::Wait => Reply::new("Keep it"),
            Way::Attack(target) => Reply::new(format!("Attack {}", world.name(target))).at(world.pose(target).at),
            Way::Move => Reply::new(format!("Move {INTERRUPT_MOVE}")),
        };
        let way = asking::pick(world, id, "interrupt", (&ways, advice), label, |world| {
            format!("{} has an Interrupt.", world.name(id))
        })?;
        if way.is_some_and(|way| way != Way::Wait) {
            change(world, id, |boss: &mut Boss| boss.has_interrupt = false);
            world.say(Tone::Plain, |world| format!("{} Interrupts.", world.name(id)));
            world.call(id, "Interrupt");
        }
        match way {
            Some(Way::Attack(target)) => {
                let assault = Assault::strike(&fighter(world, id)?, &doing, &[target], 0, &[]);
                attack::make(world, &mut doing, &[target], assault)?;
            }
            Some(Way::Move) => drop(movement::wander(world, &doing, id, INTERRUPT_MOVE, false)?),
            _ => {}
        }
    }
    Ok(())
}
