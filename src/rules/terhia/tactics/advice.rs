//! What the computer would answer to each question that an ability raises.

use bevy_ecs::prelude::*;

use super::{options, worth::Scales};
use crate::{
    battle::{Aim, Id, Table},
    files::Name,
    grid::Cell,
    rules::terhia::{
        ability::Price,
        aim, asking,
        board::{Block, Board},
        content::{Effect, Effects, Entry, Shape},
        doing::{Doing, Ids},
        fighter::{Fighter, fighter, fighters},
        state::Zone,
    },
};

pub fn worth_of(user: &Fighter, doing: &Doing, targets: &[Id], effects: &[Effect]) -> i32 {
    Scales::new(user).weigh(&mut doing.clone(), targets, effects, 0)
}

/// For a Reaction, or something that may be spent at a moment.
pub fn is_worth_it(user: &Fighter, entry: &Entry, doing: &Doing, price: Price) -> bool {
    let scales = Scales::new(user);
    let subject: Ids = doing.event.map(|event| event.subject).into_iter().collect();
    let dodges = entry
        .effects
        .iter()
        .any(|effect| matches!(effect, Effect::Pick(.., inner) if matches!(inner[..], [Effect::Shift(_)])));
    scales.weigh(&mut doing.clone(), &subject, &entry.effects, 0) + 5 * scales.unit * i32::from(dodges)
        > options::toll(&scales, entry, price)
}

pub fn best_target(world: &World, doing: &Doing, open: &[Id], effects: &[Effect]) -> usize {
    let Ok(user) = fighter(world, doing.user()) else { return 0 };
    let scales = Scales::new(&user);
    let is_subject = |id: Id| doing.event.is_some_and(|event| event.subject == id);
    asking::best(open, |&id| 2 * scales.weigh(&mut doing.clone(), &[id], effects, 0) + i32::from(is_subject(id)))
}

pub fn best_mode(world: &World, doing: &Doing, targets: &[Id], modes: &[(Name, Effects)]) -> usize {
    let Ok(user) = fighter(world, doing.user()) else { return 0 };
    let scales = Scales::new(&user);
    // Something that is aimed afresh is worth its best aim.
    let worth = |effects: &Effects| match effects[..] {
        [Effect::Cast(name)] => user.content.entries.get(name).map_or(0, |entry| {
            options::aims(&scales, &doing.renamed(name, name), &entry.aim, &entry.effects, 0)
                .iter()
                .map(|it| it.worth)
                .max()
                .unwrap_or(0)
        }),
        _ => scales.weigh(&mut doing.clone(), targets, effects, 0),
    };
    asking::best(modes, |(_, effects)| worth(effects))
}

pub fn best_aim(user: &Fighter, doing: &Doing, shape: &Shape, effects: &[Effect]) -> Option<Aim> {
    let mut aims = options::aims(&Scales::new(user), doing, shape, effects, 0);
    aims.sort_by_key(|it| -it.worth);
    aims.into_iter()
        .filter(|it| it.worth >= 0)
        .map(|it| it.aim)
        .find(|it| aim::resolve(user, &mut doing.clone(), shape, it).is_ok())
}

pub fn best_victim(user: &Fighter, targets: &[Id]) -> usize {
    let scales = Scales::new(user);
    asking::best(targets, |&id| scales.know(id).map_or(0, |it| scales.appeal(it)))
}

/// The foe that it would go for if its turn came now.
pub fn intended_victim(user: &Fighter) -> Option<Id> {
    let scales = Scales::new(user);
    let foes = user.world.figures().filter_map(|id| scales.know(id)).filter(|it| it.is_foe && it.is_up);
    let reach = user.speed() + user.weapon_range(Default::default());
    foes.min_by_key(|it| ((it.block.gap(user.block) - reach).max(0), -scales.appeal(*it), it.block.gap(user.block)))
        .map(|it| it.id)
}

/// Where a figure is best put, if anywhere is better than where it is: a foe in harm's way, and a friend where it can fight.
pub fn best_footing(mover: &Fighter, doing: &Doing, ends: &[Cell]) -> Option<usize> {
    let (world, board) = (mover.world, Board::of(mover.world));
    let is_ours = mover.side == world.side(doing.user());
    let opposed: Vec<Block> =
        fighters(world).filter(|it| it.side != mover.side && it.is_up()).map(|it| it.block).collect();
    let hazards: Vec<Cell> = world
        .all::<Zone>()
        .filter(|(_, zone)| zone.art.is_some() && zone.whom.is_empty())
        .flat_map(|(_, zone)| zone.cells.clone())
        .collect();
    let (is_dodging, reach) = (doing.event.is_some_and(|event| event.subject == mover.id), mover.threat());
    let likes_it_close =
        mover.profile.weapon.range.is_none() && (mover.profile.art.is_none() || mover.profile.is_martial());
    let comfort = |at: Cell| {
        let block = mover.block.moved_to(at);
        let nearest = opposed.iter().map(|other| other.span(block)).min().unwrap_or(0);
        let danger = 3 * i32::from(block.touches(&hazards)) + (mover.block.feet - board.floor(block)).max(0) / 2 * 4;
        let stance = if likes_it_close && !is_dodging { -(nearest - reach).abs().min(9) } else { nearest.min(4) };
        stance - 2 * danger + 20 * i32::from(is_dodging && at != mover.block.at)
    };
    let liking = |at: Cell| if is_ours { comfort(at) } else { -comfort(at) };
    Some(asking::best(ends, |&at| liking(at)))
        .filter(|&best| ends.get(best).is_some_and(|&at| liking(at) > liking(mover.block.at)))
}
