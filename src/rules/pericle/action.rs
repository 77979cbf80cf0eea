//! Everything that a figure can be told to do, and where each is resolved.

use bevy_ecs::prelude::*;
use serde::{Deserialize, Serialize};

pub use super::permit::permit;
use super::{
    attack::{self, Manner},
    camp::{self, Errand, Story},
    checks::{Check, Contender, Opposed},
    content::{Effect, Feat, Score},
    disciplines::{
        declared::{self, Declaration},
        footwork, minions, shove,
        timing::{self, Timing},
    },
    force, grapple, items,
    magic::{casting, fields, guise, lasting, repertoire, sites},
    movement, order, overrun, pavise, reposition,
    scene::{Scene, refresh_embattlement},
    scores::{combatant, note},
    state::*,
    stride::Gait,
    travel::Journey,
};
use crate::{
    battle::{Aim, Flow, Foresight, Id, Narrator, Table, Tone, refuse},
    files::Name,
    grid::Pose,
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Action {
    Move,
    Fly,
    Land,
    Overrun,
    Face,
    /// The whole team takes the facings that the computer would.
    FaceFoes,
    Withdraw,
    Stand,
    Climb,
    Escape,
    Strike(Name),
    Throw(Name),
    Shoot(Name),
    Grapple,
    Cast(Name),
    Hook,
    Shove,
    Befriend,
    Wake,
    /// Out of a guise.
    Revert,
    Direct(Bond),
    Berserk,
    Taunt,
    Tumble,
    Blink,
    Rework(Name),
    Declare(Declaration),
    Delve(Name),
    /// Draws on an item's next runestone.
    Attune(Name),
    Defend,
    Delay,
    /// Ends up holding exactly these.
    Ready(Vec<Name>),
    PickUp(Name),
    Use(Name),
    Reload,
    /// Sets up a pavise.
    Plant,
    Door,
    /// A check that the story calls for, with its difficulty.
    Check(Score, i8),
    Oppose(Score),
    Wait,
    Drop(Name),
    Cancel(Name),
    Saga(bool),
    /// Sets light to a torch in its hand.
    Light,
    Camp(Errand),
    Story(Story),
}

impl Action {
    pub fn gait(&self) -> Option<Gait> {
        Some(match self {
            Self::Move => Gait::Walk,
            Self::Fly => Gait::Fly,
            Self::Land => Gait::Land,
            Self::Withdraw => Gait::Withdraw,
            Self::Tumble => Gait::Tumble,
            Self::Stand => Gait::Stand,
            Self::Escape | Self::Climb => Gait::Escape,
            _ => return None,
        })
    }

    pub fn attack(&self) -> Option<(Name, Manner)> {
        match *self {
            Self::Strike(name) => Some((name, Manner::Strike)),
            Self::Throw(name) => Some((name, Manner::Throw)),
            Self::Shoot(name) => Some((name, Manner::Shoot)),
            _ => None,
        }
    }

    pub fn is_move(&self) -> bool {
        matches!(self, Self::Move | Self::Fly | Self::Land)
    }

    /// It takes no time.
    fn is_free(&self) -> bool {
        matches!(
            self,
            Self::Drop(_) | Self::Cancel(_) | Self::Saga(_) | Self::Declare(_) | Self::Delve(_) | Self::Attune(_)
        )
    }

    pub fn is_only_for_movement(&self) -> bool {
        matches!(self, Self::Berserk | Self::Taunt | Self::Tumble | Self::Blink | Self::Rework(_))
    }
}

pub fn task(world: &World) -> Option<Task> {
    world.of::<Awaited>(Id::TABLE).map(|awaited| awaited.to)
}

/// Nothing changes before the last point at which a deed can be refused.
pub fn perform(world: &mut World, id: Id, action: &Action, aim: &Aim) -> Flow {
    match *action {
        Action::Camp(errand) => return camp::run(world, id, errand, aim),
        Action::Story(story) => return camp::tell(world, id, story),
        _ => permit(world, id, action)?,
    }
    let (figure, task) = (combatant(world, id)?, task(world));
    let is_recast = matches!(action, Action::Cast(name) if repertoire::is_recast(&figure, *name));
    let is_action = !action.is_free()
        && *action != Action::Delay
        && !is_recast
        && !matches!(task, Some(Task::Move | Task::Reposition));
    let ends_movement =
        task == Some(Task::Move) && timing::in_movement(&figure, action) == Some(Timing::InsteadOfMoving);
    if is_action {
        minions::obeys(&figure, action, aim)?;
    }
    let stays = |route: &[Pose]| route.iter().all(|&pose| pose == world.pose(id));
    let is_still =
        matches!((action, aim), (Action::Move, Aim::Route(route)) if stays(route)) || *action == Action::Wait;
    resolve(world, id, action, aim)?;
    if is_action {
        order::spend_action(world, id);
    } else if ends_movement {
        note(world, id, |doings| (doings.moved, doings.may_overrun) = (Some(0), false));
    }
    lasting::settle(world)?;
    if !is_still {
        refresh_embattlement(world);
    }
    Ok(())
}

fn resolve(world: &mut World, id: Id, action: &Action, aim: &Aim) -> Flow {
    match (action, aim) {
        (Action::Move, Aim::Route(route)) => movement::make_move(world, id, Gait::Walk, route)?,
        (Action::Fly, Aim::Route(route)) => movement::make_move(world, id, Gait::Fly, route)?,
        (Action::Land, Aim::Route(route)) => movement::make_move(world, id, Gait::Land, route)?,
        (Action::Overrun, Aim::Route(route)) if route.len() == 1 => {
            overrun::overrun(world, id, route[0])?;
            note(world, id, |doings| (doings.moved, doings.may_overrun) = (Some(doings.moved.unwrap_or(0) + 1), false));
        }
        (Action::Face, Aim::Route(route)) => {
            reposition::face(world, id, route)?;
            note(world, id, |doings| doings.moved = doings.moved.or(Some(0)));
        }
        (Action::FaceFoes, _) => reposition::face_foes(world, world.side(id), &[])?,
        (Action::Withdraw, Aim::Route(route)) => {
            let journey = Journey::plan(world, id, Gait::Withdraw, route)?;
            world.say(Tone::Plain, |world| format!("{} Withdraws.", world.name(id)));
            journey.travel(world)?;
        }
        (Action::Stand, Aim::Route(route)) => stand(world, id, route)?,
        (Action::Climb, Aim::Route(route)) => {
            let journey = Journey::plan(world, id, Gait::Escape, route)?;
            if test(world, Check::of_feat(world, id, "Climb", Score::Athletics, 0, Some(Feat::Climbing))?, id)? {
                journey.travel(world)?;
            }
        }
        (Action::Escape, Aim::Route(route)) => grapple::escape(world, id, route)?,
        (&Action::Strike(name), &Aim::Figure(target)) => attack::attack(world, id, target, name, Manner::Strike)?,
        (&Action::Throw(name), &Aim::Figure(target)) => attack::attack(world, id, target, name, Manner::Throw)?,
        (&Action::Shoot(name), &Aim::Figure(target)) => attack::attack(world, id, target, name, Manner::Shoot)?,
        (Action::Grapple, &Aim::Figure(target)) => grapple::tackle(world, id, target)?,
        (&Action::Cast(name), _) => casting::cast(world, id, name, aim)?,
        (Action::Hook, &Aim::Figure(target)) => shove::hook(world, id, target)?,
        (Action::Shove, &Aim::Figure(target)) => shove::shove(world, id, target)?,
        (Action::Befriend, &Aim::Figure(animal)) => minions::befriend(world, id, animal)?,
        (Action::Wake, &Aim::Figure(sleeper)) => lasting::wake(world, id, sleeper)?,
        (Action::Revert, _) => guise::revert(world, id),
        (&Action::Direct(bond), _) => minions::direct(world, id, bond, aim)?,
        (Action::Berserk, _) => footwork::berserk(world, id)?,
        (Action::Taunt, &Aim::Figure(target)) => footwork::taunt(world, id, target)?,
        (Action::Tumble, Aim::Route(route)) => footwork::tumble(world, id, route)?,
        (Action::Blink, &Aim::Cell(cell)) => {
            sites::teleport(&Scene::of(world), id, cell)?;
            force::teleport(world, id, cell)?;
        }
        (&Action::Rework(name), &Aim::Figure(target)) => lasting::rework(world, id, name, target)?,
        (&Action::Declare(declaration), _) => declared::declare(world, id, declaration)?,
        (&Action::Delve(name), _) => repertoire::delve(world, id, name)?,
        (&Action::Attune(item), _) => declared::attune(world, id, item)?,
        (Action::Ready(wanted), _) if task(world) == Some(Task::Move) => footwork::quick_draw(world, id, wanted)?,
        (Action::Defend, _) if world.has::<Defending>(id) => world.strip::<Defending>(id),
        (Action::Defend, _) => order::defend(world, id),
        (Action::Delay, &Aim::Figure(until)) => order::delay(world, id, Some(until))?,
        (Action::Delay, _) => order::delay(world, id, None)?,
        (Action::Ready(wanted), _) => items::ready(world, id, wanted)?,
        (&Action::PickUp(name), _) => items::pick_up(world, id, name)?,
        (&Action::Use(name), &Aim::Figure(patient)) => items::use_potion(world, id, name, patient)?,
        (Action::Plant, &Aim::Cell(at)) => pavise::plant(world, id, at)?,
        (Action::Light, _) => items::light(world, id),
        (Action::Reload, _) => items::reload(world, id),
        (Action::Door, &Aim::Cell(beyond)) => items::work_door(world, id, Some(beyond))?,
        (Action::Door, Aim::Nothing) => items::work_door(world, id, None)?,
        (&Action::Check(score, difficulty), _) => {
            test(world, Check::of(world, id, "Check", score, difficulty.into())?, id)?;
        }
        (&Action::Oppose(score), &Aim::Figure(rival)) => oppose(world, id, rival, score)?,
        (Action::Wait, _) => world.say(Tone::Quiet, |world| format!("{} waits.", world.name(id))),
        (&Action::Drop(name), _) => {
            items::let_go(world, id, name, world.pose(id).at);
            world.say(Tone::Quiet, |world| format!("{} drops the {name}.", world.name(id)));
        }
        (&Action::Cancel(name), _) => lasting::cancel(world, id, name, aim)?,
        (&Action::Saga(is_on), _) => {
            super::charms::mark(world, id, is_on, Saga);
            if let Some(career) = world.edit::<Career>(id) {
                career.hero.saga = Some(is_on);
            }
            world.say(Tone::Quiet, |world| {
                format!("{} plays in {} Mode.", world.name(id), if is_on { "Saga" } else { "Adventure" })
            });
        }
        _ => return refuse("That needs some other kind of target."),
    }
    Ok(())
}

fn stand(world: &mut World, id: Id, route: &[Pose]) -> Flow {
    let journey = Journey::plan(world, id, Gait::Stand, route)?;
    if journey.hexes > 0 && world.has::<Pinned>(id) {
        return refuse("It is Pinned, and must stand where it is.");
    }
    if task(world) == Some(Task::Move) && combatant(world, id)?.has_effect(Effect::SpringUp) {
        note(world, id, |doings| (doings.sprang, doings.moved) = (true, (journey.hexes > 0).then_some(1)));
    }
    if !fields::slips_not(world, id, &fields::underfoot(world, id))? {
        note(world, id, |doings| doings.moved = doings.moved.or(Some(0)));
        return Ok(());
    }
    world.strip::<Prone>(id);
    world.say(Tone::Plain, |world| format!("{} stands up.", world.name(id)));
    journey.travel(world)
}

fn test(world: &mut World, check: Check, id: Id) -> Flow<bool> {
    let what = check.what;
    check.foresee(world);
    let passed = check.roll(world)?.passed;
    world.verdict(passed)?;
    world.say(Tone::Plain, |world| {
        format!("{} {} the {}.", world.name(id), if passed { "passes" } else { "fails" }, what.to_lowercase())
    });
    Ok(passed)
}

fn oppose(world: &mut World, id: Id, rival: Id, score: Score) -> Flow {
    let contender = |id| combatant(world, id).map(|figure| Contender::new(world, id, figure.score(score).total()));
    let (aggressor, defender) = (contender(id)?, contender(rival)?);
    let passed = Opposed::plain("Opposed check", aggressor, defender).roll(world)?.passed;
    world.verdict(passed)?;
    world.say(Tone::Plain, |world| format!("{} wins the opposed check.", world.name(if passed { id } else { rival })));
    Ok(())
}
