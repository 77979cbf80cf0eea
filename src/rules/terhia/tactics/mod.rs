//! The computer's turn. It weighs each thing that a figure could do by what its effects say, so it plays any ability.

mod advice;
mod options;
mod worth;

pub use advice::{best_aim, best_footing, best_mode, best_target, best_victim, intended_victim, is_worth_it, worth_of};
use bevy_ecs::prelude::*;
use options::Opening;
use worth::Scales;

use super::{
    ability::{self, Takes},
    action::{self, Action},
    board::{Block, Board},
    content::{Denial, Entry, Habit, Kind, Knack, Slot, Tag},
    fighter::{Fighter, fighter},
    harm, movement, readings,
    state::{Boss, Budget, Elements, Summoned, change},
    stride::Stride,
    summons,
};
use crate::{
    battle::{Aim, Deed, Event, Flow, Halt, Id, Narrator, Proposing, Table, Turn},
    files::Name,
    grid::{Cell, Pose},
};

/// A turn of more deeds than this is going round in circles.
const MOST_DEEDS: u8 = 16;
/// Only so many of the best openings are tried for being legal.
const MOST_TRIED: usize = 10;
const SKIRMISH_AT: i32 = 4;

struct Decision {
    action: Action,
    aim: Aim,
    why: &'static str,
}

fn decision(action: Action, aim: Aim, why: &'static str) -> Option<Decision> {
    Some(Decision { action, aim, why })
}

fn moving(way: Vec<Cell>, why: &'static str) -> Option<Decision> {
    let poses: Vec<Pose> = way.into_iter().map(|at| Pose { at, ..Pose::default() }).collect();
    decision(Action::Move, Aim::Route(poses.clone()), why).filter(|_| !poses.is_empty())
}

struct Mind<'w> {
    user: &'w Fighter<'w>,
    scales: Scales<'w>,
    repertoire: Vec<&'w Entry>,
    movement: i32,
}

impl<'w> Mind<'w> {
    fn new(user: &'w Fighter<'w>) -> Self {
        Self {
            user,
            scales: Scales::new(user),
            repertoire: user.repertoire(),
            movement: user.check_move().unwrap_or(0),
        }
    }

    fn using(&self, name: &str, aim: Aim, why: &'static str) -> Option<Decision> {
        let entry = self.repertoire.iter().find(|entry| entry.name.as_str() == name)?;
        let (_, price, _) = ability::permit(self.user, entry, 0, &aim).ok()?;
        decision(Action::Use(entry.name), aim, why).filter(|_| !price.overdraws)
    }

    /// The best use of some slots that is legal, or the move that would make it so.
    fn best(&self, slots: &[Slot], movement: i32, least: i32) -> Option<Decision> {
        let entries = self.repertoire.iter().copied().filter(|entry| slots.contains(&entry.slot));
        let (openings, mut stride) = (options::openings(&self.scales, entries, movement), None);
        openings.into_iter().take(MOST_TRIED).filter(|it| it.aiming.worth >= least).find_map(
            |Opening { entry, form, aiming }| {
                let refusal = aiming
                    .approach
                    .is_none()
                    .then(|| ability::permit(self.user, entry, form, &aiming.aim).map(|(_, price, _)| price));
                match (refusal, &aiming.aim) {
                    (Some(Ok(price)), _)
                        if !price.takes_mark || entry.mark.as_ref().is_some_and(|it| it.is_empty()) =>
                    {
                        decision(
                            Action::of(entry, form),
                            aiming.aim,
                            if entry.is_attack() {
                                "It attacks where that does the most."
                            } else {
                                "That is the most useful thing that it can do."
                            },
                        )
                    }
                    (None, _) => {
                        let ((goal, range), stride) =
                            (aiming.approach?, stride.get_or_insert_with(|| Stride::new(self.user, None)));
                        moving(stride.way_to(goal, range, movement)?, "It moves to where it can act.")
                    }
                    _ => None,
                }
            },
        )
    }

    fn quarry(&self) -> Option<worth::Known> {
        let foes = self
            .user
            .world
            .figures()
            .filter(|&id| self.user.world.side(id) != self.user.side)
            .filter_map(|id| self.scales.know(id));
        foes.filter(|it| it.is_up).min_by_key(|it| 25 * it.block.gap(self.user.block) - self.scales.appeal(*it))
    }

    /// The element that its foe minds most, keeping to the last where that is as good.
    fn attune(&self) -> Option<Decision> {
        let elements = self.user.get::<Elements>().filter(|_| self.user.budget().deeds == 0)?;
        let foe = fighter(self.user.world, self.quarry()?.id).ok()?;
        let doing = self.user.plain_doing("Kindle");
        let best = Kind::ELEMENTS.into_iter().max_by_key(|&kind| {
            (harm::susceptibility(&foe, &doing, kind), Some(kind) == elements.last, kind == elements.chosen)
        })?;
        decision(Action::Attune(best), Aim::Nothing, "It turns to the element that will tell most.")
            .filter(|_| best != elements.chosen)
    }

    /// Against a Boss above all, where Readings find the Weakness.
    fn read(&self) -> Option<Decision> {
        let entry = self.user.reading().filter(|entry| self.user.may_read(entry).is_ok())?;
        let foe = self.quarry().filter(|foe| foe.is_mighty || self.user.profile.rank > Default::default())?;
        let aim = Aim::Figure(foe.id);
        let aimed =
            super::aim::resolve(self.user, &mut super::doing::Doing::of(self.user, entry, 0), entry.shape(0), &aim)
                .ok()?;
        decision(Action::of(entry, 0), aim, "A Reading is free.").filter(|_| aimed.targets.contains(&foe.id))
    }

    /// `is_urgent` asks only for one that would find a Boss's Weakness.
    fn exploit(&self, is_urgent: bool) -> Option<Decision> {
        self.user.memory().reading.as_ref()?;
        let (_, takes, read) = readings::permit(self.user).ok()?;
        let is_weak = |&id: &Id| {
            fighter(self.user.world, id).is_ok_and(|it| {
                let open = it
                    .get::<Boss>()
                    .filter(|boss| !boss.was_exploited)
                    .and_then(|boss| it.profile.weakness.get(usize::from(boss.phase)));
                open.is_some_and(|classes| self.user.profile.class.is_some_and(|class| classes.contains(&class)))
            })
        };
        decision(Action::Exploit, Aim::Nothing, "It acts on what it has Read.")
            .filter(|_| takes == Takes::Quick && (!is_urgent || read.iter().any(is_weak)))
    }

    fn spend_momentum(&self) -> Option<Decision> {
        let is_full = self.user.is::<Elements>()
            && self.user.resource() + 1 >= self.user.cap(None)
            && !self.user.can(Knack::SpendsOnDamage);
        let order = Action::Form(Name::new("Spend Momentum"), Name::new("damage"));
        let is_held = || {
            order.entry(self.user).is_some_and(|(entry, _)| self.user.holds(entry.name))
                && self.user.may_act(true).is_ok()
        };
        (is_full && is_held()).then_some(Decision { action: order, aim: Aim::Nothing, why: "Its Momentum is full." })
    }

    /// One that fights from afar gets out from under a foe's feet, where that provokes nothing.
    fn give_ground(&self, has_acted: bool) -> Option<Decision> {
        let is_skirmisher = self.user.profile.habit == Habit::Skirmish;
        let foe = self.quarry().filter(|foe| {
            self.movement > 0 && is_skirmisher && has_acted && foe.block.gap(self.user.block) < SKIRMISH_AT
        })?;
        if self.user.is_flying() && self.user.profile.weapon.range.is_some() && self.user.vitals.aloft < 3 {
            return decision(Action::Soar(1), Aim::Nothing, "It climbs out of reach.");
        }
        let way = Stride::new(self.user, None).best_way(self.movement, |block, step| {
            (step.risk == 0).then(|| ((SKIRMISH_AT - block.gap(foe.block)).max(0), step.cost))
        })?;
        moving(way, "It keeps its distance.")
    }

    /// With nothing to do from here: toward its goal or its nearest foe, through whatever is in the way.
    fn advance(&self) -> Option<Decision> {
        let (user, world) = (self.user, self.user.world);
        let ground = world.stage().sides.get(user.side.index()).map_or(&[][..], |side| side.goal.cells());
        let free = ground.iter().filter(|&&cell| super::aim::caught(world, &[cell]).iter().all(|&id| id == user.id));
        let (goal, reach) =
            match free.min_by_key(|&&cell| user.block.span(Block::spot(cell, 0))).filter(|_| !user.is::<Summoned>()) {
                Some(&cell) => (Board::of(world).spot(cell), 0),
                None => (
                    self.quarry()?.block,
                    if user.profile.is_martial() || user.profile.art.is_none() {
                        user.weapon_range(Default::default()).min(12)
                    } else {
                        6
                    },
                ),
            };
        let stride = Stride::new(user, None);
        if user.block.gap(goal) <= reach && (reach == 0 || stride.board.sees(user.block, goal)) {
            return None;
        }
        let can_dash = user.may_act(true).is_ok() && !user.is_denied(Denial::Dash) && user.may_move().is_ok();
        let way = stride.way_toward(
            goal,
            reach,
            if self.movement > 0 {
                self.movement
            } else if can_dash {
                user.speed()
            } else {
                0
            },
        );
        let nearer =
            user.block.grown(1).cells().filter(|&cell| Block::spot(cell, 0).span(goal) < user.block.span(goal));
        match () {
            () if way.is_empty() => nearer
                .clone()
                .find_map(|cell| {
                    self.using("Work a Door", Aim::Cell(cell), "A door is in its way.")
                        .filter(|_| !world.map().crossings(cell).iter().all(|it| stride.board.open.contains(&it.1)))
                })
                .or_else(|| {
                    nearer
                        .filter(|&cell| {
                            !stride.board.has_room(Block::spot(cell, 0))
                                || stride.board.square(cell).is_wall
                                || !world.map().crossings(cell).is_empty()
                        })
                        .find_map(|cell| self.using("Smash", Aim::Cell(cell), "Something is in its way."))
                }),
            () if self.movement > 0 => {
                moving(way, if reach == 0 { "It makes for the marked ground." } else { "It closes with its foe." })
            }
            () => self.using("Dash", Aim::Nothing, "Nothing is in reach, so it hurries."),
        }
    }

    fn decide(&self) -> Option<Decision> {
        let (user, budget) = (self.user, self.user.budget());
        if budget.deeds >= MOST_DEEDS || !user.is_up() {
            return None;
        }
        let (has_action, unit) = (budget.actions + budget.plain_actions > 0, self.scales.unit);
        let stand = || {
            self.using("Spring Up", Aim::Nothing, "It gets up.").or_else(|| {
                movement::check_stand(user).ok().and_then(|_| decision(Action::Stand, Aim::Nothing, "It gets up."))
            })
        };
        let compelled = || {
            user.nearest_in_reach()
                .into_iter()
                .find_map(|id| self.using("Strike", Aim::Figure(id), "It cannot help itself."))
        };
        let slots: &[Slot] = if budget.quicks > 0 { &[Slot::Quick, Slot::Free] } else { &[Slot::Free] };
        let is_hero = user.profile.art.is_some();
        (if user.statuses.is_empty() {
            None
        } else {
            stand().or_else(|| user.is_compelled().then(compelled).flatten())
        })
        .or_else(|| {
            (is_hero && has_action)
                .then(|| self.attune().or_else(|| self.read()).or_else(|| self.exploit(true)))
                .flatten()
        })
        .or_else(|| self.best(slots, 0, unit))
        .or_else(|| (is_hero && has_action).then(|| self.exploit(false).or_else(|| self.spend_momentum())).flatten())
        .or_else(|| has_action.then(|| self.best(&[Slot::Action, Slot::Move], self.movement, 1)).flatten())
        .or_else(|| self.give_ground(!has_action))
        .or_else(|| {
            (!user.is_tagged(Tag::Familiar) && (has_action || user.memory().attacked.is_empty()))
                .then(|| self.advance())
                .flatten()
        })
    }
}

fn carry_out(world: &mut World, id: Id, Decision { action, aim, why }: Decision) -> Flow {
    world.emit(|_| Event::Why { figure: id, text: why.into() });
    world.propose(id, || Deed::of(&action), &aim, matches!(action, Action::End | Action::Attune(_)))?;
    match action::perform(world, id, &action, &aim) {
        // Whatever went wrong, the fight must go on.
        Err(Halt::Refused(refusal)) => {
            debug_assert!(false, "{} was refused {action:?} at {aim:?}: {refusal}", world.name(id));
            change(world, id, |budget: &mut Budget| budget.deeds = MOST_DEEDS);
            Ok(())
        }
        flow => flow,
    }
}

/// A summon that needs a command goes first, while its owner's Quick is unspent. The rest wait for the turn's end.
pub fn play(world: &mut World, turn: &Turn) -> Flow {
    let Some(&first) = turn.figures.first() else { return super::turn::pass(world) };
    let is_led = |figure: &Fighter| {
        let is_worth_a_quick =
            !figure.get::<Summoned>().is_some_and(|it| it.is_unaided) && !figure.is_tagged(Tag::Familiar);
        figure.id == first || (is_worth_a_quick && summons::toll(figure).is_ok_and(|takes| takes != Takes::Action))
    };
    let mut figures = turn.figures.iter().rev().filter_map(|&id| fighter(world, id).ok()).filter(is_led);
    let decided = figures.find_map(|figure| Some((figure.id, Mind::new(&figure).decide()?)));
    drop(figures);
    match decided {
        Some((id, decision)) => carry_out(world, id, decision),
        None if world.has::<Summoned>(first) => {
            change(world, first, |budget: &mut Budget| (budget.actions, budget.moves, budget.steps) = (0, 0, 0));
            Ok(())
        }
        None => carry_out(
            world,
            first,
            Decision { action: Action::End, aim: Aim::Nothing, why: "It has done all that it usefully can." },
        ),
    }
}

/// As its owner's turn ends, one that acts unaided does, and any other follows its owner. False when all are done.
pub fn run_a_summon(world: &mut World, owner: Id) -> Flow<bool> {
    for id in summons::of(world, owner) {
        let (was_commanded, is_unaided) = (
            world.of::<Budget>(id).is_some_and(|it| it.is_commanded),
            world.of::<Summoned>(id).is_some_and(|it| it.is_unaided),
        );
        change(world, id, |budget: &mut Budget| budget.is_commanded = true);
        let summon = fighter(world, id)?;
        let follow = || {
            let (owner, squares) =
                (Block::of(world, owner).filter(|owner| owner.gap(summon.block) > 1)?, summon.check_move().ok()?);
            moving(Stride::new(&summon, None).way_toward(owner, 1, squares), "It follows its owner.")
        };
        let decided = if is_unaided { Mind::new(&summon).decide() } else { (!was_commanded).then(follow).flatten() };
        drop(summon);
        if let Some(Decision { action, aim, .. }) = decided {
            match action::perform(world, id, &action, &aim) {
                Err(Halt::Refused(_)) => change(world, id, |budget: &mut Budget| budget.deeds = MOST_DEEDS),
                flow => flow?,
            }
            return Ok(true);
        }
    }
    Ok(false)
}
