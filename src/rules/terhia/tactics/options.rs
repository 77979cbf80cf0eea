//! The ways that a figure could use what it has, each with what it would be worth.

use super::worth::{Known, Scales};
use crate::{
    battle::{Aim, Id, Table},
    grid::Cell,
    rules::terhia::{
        ability::{self, Price},
        aim::{self, Pointer},
        board::Block,
        content::{Effect, Entry, Shape, Sort, Test},
        doing::{Doing, Ids},
        joins,
        judge::Eyes,
        signature,
    },
};

/// Only so many of the nearest foes are aimed at, so that a crowd costs no more thought than a skirmish.
const MOST_FOES: usize = 6;
/// It will not take a Mark from here on.
const WARY_AT: u8 = 7;

pub struct Aiming {
    pub aim: Aim,
    pub worth: i32,
    /// What it must first get near to, and how near.
    pub approach: Option<(Block, i32)>,
}

pub struct Opening<'w> {
    pub entry: &'w Entry,
    pub form: u8,
    pub aiming: Aiming,
}

/// What using it up is reckoned to cost.
pub fn toll(scales: &Scales, entry: &Entry, price: Price) -> i32 {
    let user = scales.user;
    let is_brimming = || user.resource() >= user.cap(None);
    let resource = if entry.resource == 0 || is_brimming() { 0 } else { i32::from(entry.resource) * scales.unit };
    let scarcity = if price.strain > 0 && user.strain() <= 2 * price.strain { 8 } else { 4 };
    price.strain * scarcity * scales.unit / 10
        + resource
        + i32::from(price.takes_mark) * scales.unit * if user.vitals.marks < WARY_AT { 16 } else { 1000 }
}

fn nearest_foes(scales: &Scales) -> Vec<Known> {
    let (world, user) = (scales.user.world, scales.user);
    let mut foes: Vec<_> = world
        .figures()
        .filter(|&id| world.side(id) != user.side)
        .filter_map(|id| Some((Block::of(world, id)?.gap(user.block), id)))
        .collect();
    foes.sort_unstable();
    foes.into_iter().filter_map(|(_, id)| scales.know(id)).filter(|it| it.is_up).take(MOST_FOES).collect()
}

/// `movement` is how far it could go first.
pub fn aims(scales: &Scales, doing: &Doing, shape: &Shape, effects: &[Effect], movement: i32) -> Vec<Aiming> {
    let (user, world) = (scales.user, scales.user.world);
    let (range, mut doing) = (aim::range(user, doing, shape), doing.clone());
    let from = doing.partners.and_then(|[first, _]| Block::of(world, first)).unwrap_or(user.block);
    let movement = if from == user.block && !matches!(shape, Shape::Lunge(_)) { movement } else { 0 };
    let approach = |block: Block, range: i32| Some((block, range)).filter(|_| block.gap(from) > range);
    let at_square = |doing: &mut Doing, at: Cell| {
        let area = aim::squares(user, doing, shape, at);
        let is_placed =
            matches!(shape, Shape::Burst(..) | Shape::Wall(..) | Shape::Drawn(..) | Shape::Spot(_) | Shape::Thing(..));
        let caught: Ids = aim::caught(world, &area).into_iter().filter(|&id| is_placed || id != user.id).collect();
        (doing.area, doing.at, doing.is_placed, doing.is_area) =
            (area, at, is_placed, !matches!(shape, Shape::Thing(..)));
        scales.weigh(doing, &caught, effects, 0)
    };
    match (aim::pointer(user, shape), shape) {
        (_, Shape::Me) => {
            vec![Aiming { aim: Aim::Nothing, worth: scales.weigh(&mut doing, &[user.id], effects, 0), approach: None }]
        }
        (Pointer::Nothing, _) => {
            vec![Aiming { aim: Aim::Nothing, worth: at_square(&mut doing, user.block.middle()), approach: None }]
        }
        (Pointer::Figure, _) | (_, Shape::Thing(..)) => {
            let targets: Ids = match shape {
                Shape::Ally(_) => {
                    Eyes::doing(world, &doing).everyone(&[Test::Any([Test::Ally, Test::Down].into()), Test::Ally])
                }
                Shape::Friend(_) => {
                    Eyes::doing(world, &doing).everyone(&[Test::Any([Test::Friend, Test::Down].into()), Test::Friend])
                }
                // Whatever must be touched is walked to.
                Shape::One(_, tests) | Shape::Thing(_, tests) => Eyes::doing(world, &doing).everyone(tests),
                _ => nearest_foes(scales).iter().map(|it| it.id).collect(),
            };
            let blocks = targets
                .into_iter()
                .filter_map(|id| Some((id, Block::of(world, id)?)))
                .filter(|(_, block)| block.gap(from) <= range + movement);
            doing.act.span = if range <= 1 { crate::rules::terhia::doing::Span::Melee } else { doing.act.span };
            let aiming = |(id, block): (Id, Block)| {
                doing.at = block.middle();
                Aiming {
                    aim: Aim::Figure(id),
                    worth: scales.weigh(&mut doing, &[id], effects, 0),
                    approach: approach(block, range),
                }
            };
            blocks.take(2 * MOST_FOES).map(aiming).collect()
        }
        (_, Shape::Spot(_)) => {
            let free = user
                .block
                .grown(1)
                .cells()
                .filter(|&at| aim::resolve(user, &mut doing.clone(), shape, &Aim::Cell(at)).is_ok())
                .last();
            free.map(|at| Aiming { aim: Aim::Cell(at), worth: at_square(&mut doing, at), approach: None })
                .into_iter()
                .collect()
        }
        (_, Shape::Run) => {
            let ends = nearest_foes(scales)
                .into_iter()
                .take(3)
                .flat_map(|foe| [2, 1].map(|short| towards(user.block.at, foe.block, short)));
            let aiming = |at: Cell| {
                let mut run = doing.clone();
                aim::resolve(user, &mut run, shape, &Aim::Cell(at)).ok()?;
                Some(Aiming {
                    aim: Aim::Cell(at),
                    worth: scales.weigh(&mut run, &[user.id], effects, 0),
                    approach: None,
                })
            };
            ends.chain([user.block.at]).filter_map(aiming).collect()
        }
        (Pointer::Route, _) | (_, Shape::Landing(_) | Shape::Drawn(..)) => Vec::new(),
        _ => {
            let radius = if let Shape::Burst(radius, _) = shape { i32::from(*radius) } else { 0 };
            let is_for_friends =
                matches!(effects.last(), Some(Effect::Zone(_, _, whom, _)) if whom.contains(&Test::Ally));
            let friends = || {
                world
                    .figures()
                    .filter_map(|id| scales.know(id))
                    .filter(|it| !it.is_foe && it.id != user.id)
                    .take(MOST_FOES)
                    .collect()
            };
            let marks: Vec<Known> = if is_for_friends { friends() } else { nearest_foes(scales) };
            // On each one, and beyond it so that those fighting it are spared.
            let squares = marks.into_iter().flat_map(|it| {
                [Some(it.block.nearest(from.middle())), (radius > 0).then(|| towards(from.at, it.block, -radius))]
            });
            let in_range = squares
                .flatten()
                .filter(|&at| from.span(Block::spot(at, 0)) <= range && world.map().index(at).is_some());
            in_range.map(|at| Aiming { aim: Aim::Cell(at), worth: at_square(&mut doing, at), approach: None }).collect()
        }
    }
}

/// The square that is so far short of a figure, coming from somewhere.
fn towards(from: Cell, goal: Block, short: i32) -> Cell {
    use crate::rules::terhia::board::shapes::{direction, scaled};
    goal.nearest(from) - scaled(direction(goal.nearest(from) - from), short)
}

/// Those that would do more than they cost, the best first.
pub fn openings<'w>(scales: &Scales<'w>, entries: impl Iterator<Item = &'w Entry>, movement: i32) -> Vec<Opening<'w>> {
    let (user, mut found) = (scales.user, Vec::new());
    for entry in entries.filter(|entry| !entry.shunned && !entry.story && entry.sort != Sort::Reading) {
        let mut doing = Doing::of(user, entry, 0);
        let is_ready = |doing: &Doing| {
            entry
                .needs
                .iter()
                .filter(|test| matches!(test, Test::My(_) | Test::Anyone(_)))
                .all(|test| Eyes::doing(user.world, doing).pass(std::slice::from_ref(test), None))
        };
        let Some(price) = ability::price(user, entry, &doing).ok().filter(|price| !price.overdraws && is_ready(&doing))
        else {
            continue;
        };
        if signature::prepare(user, entry, &mut doing).is_err() || joins::is_dear_to_partner(user.world, &doing) {
            continue;
        }
        let toll = toll(scales, entry, price) * if entry.sort == Sort::Join { 2 } else { 1 };
        for form in entry.each_form() {
            doing.origin.form = form;
            for mut aiming in aims(scales, &doing, entry.shape(form), &entry.effects, movement) {
                aiming.worth = aiming.worth * if aiming.approach.is_some() { 85 } else { 100 } / 100 - toll;
                found.extend((aiming.worth > 0).then_some(Opening { entry, form, aiming }));
            }
        }
    }
    found.sort_by_key(|opening| -opening.aiming.worth);
    found
}
