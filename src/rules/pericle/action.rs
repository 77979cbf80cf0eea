//! Everything that a figure can be told to do: when each is allowed, and where it is resolved.

use bevy_ecs::prelude::*;
use serde::{Deserialize, Serialize};

use super::{
    attack::{self, Manner},
    checks::{Check, Contender, Opposed},
    content::{Effect, Score},
    disciplines::{
        declared::{self, Declaration},
        footwork, minions, shove,
        timing::{self, Timing},
    },
    force, grapple, items,
    magic::{casting, fields, guise, lasting, sites},
    movement, order, overrun, precedence, reposition,
    scene::{Scene, refresh_embattlement},
    scores::{Combatant, agenda, combatant, note},
    state::*,
    stride::Gait,
    travel::{self, Journey},
};
use crate::{
    battle::{Aim, Flow, Foresight, Id, Narrator, Refusal, Table, Tone, refuse},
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
    Door,
    /// A check that the story calls for, with its difficulty.
    Check(Score, i8),
    Oppose(Score),
    Wait,
    Drop(Name),
    Cancel(Name),
    Saga(bool),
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

    fn is_move(&self) -> bool {
        matches!(self, Self::Move | Self::Fly | Self::Land)
    }

    /// It takes no time.
    fn is_free(&self) -> bool {
        matches!(
            self,
            Self::Drop(_) | Self::Cancel(_) | Self::Saga(_) | Self::Declare(_) | Self::Delve(_) | Self::Attune(_)
        )
    }

    fn is_only_for_movement(&self) -> bool {
        matches!(self, Self::Berserk | Self::Taunt | Self::Tumble | Self::Blink | Self::Rework(_))
    }
}

pub fn task(world: &World) -> Option<Task> {
    world.of::<Awaited>(Id::TABLE).map(|awaited| awaited.to)
}

/// Whether a figure may do this now, whatever it is aimed at.
pub fn permit(world: &World, id: Id, action: &Action) -> Result<(), Refusal> {
    let figure = combatant(world, id)?;
    match action {
        Action::Saga(_) if figure.is::<Hero>() && !figure.is::<Dead>() => return Ok(()),
        Action::Saga(_) => return refuse("Only a living hero has a mode."),
        _ if !figure.is_conscious() => return refuse("It is out of the fight."),
        Action::Cancel(_) => return Ok(()),
        Action::Declare(declaration) => return declaration.permit(&figure),
        Action::Wait if figure.doings().is_up => return Ok(()),
        _ if figure.is::<Surprised>() => return refuse("It is Surprised, and can do nothing this turn."),
        _ => {}
    }
    permit_state(&figure, action)?;
    permit_now(world, &figure, action)?;
    permit_means(world, &figure, action)
}

/// What spells and servitude forbid.
fn permit_state(figure: &Combatant, action: &Action) -> Result<(), Refusal> {
    let is_footwork = || action.gait().is_some() || *action == Action::Face;
    match action {
        Action::FaceFoes | Action::Wait | Action::Delay => Ok(()),
        _ if figure.has_charm(Effect::Asleep) => refuse("It is asleep."),
        _ if minions::is_inert(figure) => refuse("It does nothing until its master tells it to."),
        Action::Cast(_) | Action::Delve(_) if !figure.stats.is_image && !figure.doings().is_new => Ok(()),
        _ if figure.has_charm(Effect::Paralysed) => refuse("It is paralysed."),
        _ if figure.stats.is_image && !is_footwork() => refuse("An image can only move."),
        _ if figure.doings().is_new && action.attack().is_none() => refuse("Just summoned, it can only attack."),
        Action::Ready(_) | Action::Use(_) | Action::PickUp(_) | Action::Drop(_) | Action::Reload
            if figure.stats.is_morphed && !figure.has_effect(Effect::KeepsItems) =>
        {
            refuse("It cannot use gear while in a guise.")
        }
        _ => Ok(()),
    }
}

fn permit_now(world: &World, figure: &Combatant, action: &Action) -> Result<(), Refusal> {
    let doings = figure.doings();
    let awaited =
        world.of::<Awaited>(Id::TABLE).filter(|awaited| awaited.side == figure.side()).map(|awaited| awaited.to);
    match (awaited, action) {
        (Some(_), Action::Drop(_) | Action::Delve(_)) => Ok(()),
        (Some(Task::Move), Action::Attune(_)) if doings.moved.is_none() => Ok(()),
        (_, Action::Attune(_)) => refuse("Runestones are chosen in Movement, before moving."),
        (Some(Task::Move), _) if let Some(timing) = timing::in_movement(figure, action) => match timing {
            _ if !order::can_act(figure) => refuse("It is stunned."),
            Timing::InsteadOfMoving if doings.moved.is_some() || doings.sprang => {
                refuse("That is done in place of moving, and its Movement is over.")
            }
            _ => Ok(()),
        },
        _ if action.is_only_for_movement() => refuse("That is done in the Movement phase."),
        (Some(_), Action::Defend) if order::can_act(figure) && !order::can_defend(figure) => {
            refuse("It has been taunted, and cannot Defend.")
        }
        (Some(Task::Move | Task::Reposition), Action::Defend) if order::can_act(figure) => Ok(()),
        (Some(Task::Move | Task::Reposition), Action::Defend) => {
            refuse("It is stunned, and has no Action to Defend with.")
        }
        (Some(Task::Move), Action::Face) if figure.get::<Stunned>().is_none() || doings.moved.is_none() => {
            reposition::may_turn(figure)
        }
        (Some(Task::Move), Action::Overrun) if doings.may_overrun => Ok(()),
        (_, Action::Overrun) => refuse("It can Overrun only in its Movement, once it is Embattled."),
        (Some(Task::Move), _) if action.is_move() && doings.moved.is_none() => Ok(()),
        (Some(Task::Move), _) if action.is_move() => {
            movement::rooted(world, figure).and(refuse("Its Movement is over for this turn."))
        }
        (Some(Task::Reposition), Action::Face) => reposition::may_turn(figure),
        (Some(Task::Reposition), Action::FaceFoes) => Ok(()),
        (_, Action::Face | Action::FaceFoes) => refuse("It can turn at the end of a move, or in Repositioning."),
        (Some(Task::Reposition), _) if action.is_move() => refuse("Movement is over: figures can only turn now."),
        (Some(Task::Move | Task::Reposition), _) => {
            refuse("That is an Action, and Actions come after both sides have moved.")
        }
        _ if doings.acted || figure.is::<Defending>() => refuse("It has had its Action this turn."),
        _ if !order::can_act(figure) => refuse("It is stunned."),
        _ if !doings.is_up && !figure.is::<Delayed>() => refuse("It is not its turn."),
        (_, Action::Defend | Action::Delay | Action::Wait) => Ok(()),
        _ if doings.is_early && precedence::head_start(figure, action) <= 0 => {
            refuse("Only its quick shot, blow or spell comes this early. Delay, and it gets its usual slot.")
        }
        _ => Ok(()),
    }
}

fn permit_means(world: &World, figure: &Combatant, action: &Action) -> Result<(), Refusal> {
    let unless = |is_barred: bool, why: &'static str| if is_barred { refuse(why) } else { Ok(()) };
    const NOT_LEARNT: &str = "It has not learnt that.";
    let learnt = |effect| unless(!figure.has_effect(effect), NOT_LEARNT);
    let unhurried = || unless(figure.ran(), "It ran this turn. That needs a move of one hex or none.");
    let unheld = || unless(figure.is::<Grappled>() || figure.is::<Entangled>(), "It cannot do that while Grappled.");
    let (is_prone, is_flying) = (figure.is::<Prone>(), figure.is::<Flying>());
    if let Some((name, manner)) = action.attack() {
        return attack::permit(figure, &attack::weapon_named(figure, name)?, manner);
    }
    match action {
        Action::Move => movement::rooted(world, figure).and(unless(is_flying, "It is in the air: it can fly or land.")),
        Action::Fly | Action::Land => unless(figure.flight().is_none(), "It cannot fly.")
            .and(movement::rooted(world, figure))
            .and(unless(is_prone, "It must stand before it can fly."))
            .and(unless(figure.is::<Embattled>(), "It cannot take off while Embattled: it must Withdraw first.")),
        Action::Withdraw => movement::rooted(world, figure)
            .and(unless(is_prone, "It is prone: standing up lets it step away."))
            .and(unless(!figure.is::<Embattled>(), "It is not Embattled, so it can simply Move."))
            .and(unhurried()),
        Action::Stand => unless(!is_prone, "It is not prone.")
            .and(unheld())
            .and(unhurried())
            .and(unless(travel::is_clinging(world, figure.id), "It must climb up first.")),
        Action::Climb => unless(!travel::is_clinging(world, figure.id), "It is not hanging from anything.")
            .and(unless(figure.doings().caught_edge, "It has only just caught the edge, and can climb next turn.")),
        Action::Escape => unless(!figure.is::<Grappled>() && !figure.is::<Entangled>(), "It is not Grappled."),
        Action::Grapple => unheld()
            .and(unless(is_prone || is_flying, "It must be on its feet to Grapple."))
            .and(unless(figure.is::<Pinned>(), "It is Pinned, and cannot Grapple.")),
        Action::Cast(name) => casting::permit(figure, *name),
        Action::Hook => match shove::hooker(figure) {
            Some((weapon, _)) => attack::permit(figure, &weapon, Manner::Strike),
            None => refuse("It has nothing to hook with."),
        },
        Action::Shove => learnt(Effect::Shove).and(unless(is_prone || is_flying, "It must be on its feet to shove.")),
        Action::Befriend => unless(!figure.effects().any(|(_, it)| matches!(it, Effect::Befriend(_))), NOT_LEARNT)
            .and(unless(minions::of(world, figure.id, Bond::Friendship).is_some(), "It has an animal already.")),
        Action::Wake => unheld(),
        Action::Revert => unless(!figure.stats.is_morphed, "It is in its own shape."),
        Action::Direct(bond) => minions::may_direct(figure, *bond),
        Action::Berserk => unless(footwork::rage_cost(figure).is_none(), NOT_LEARNT),
        Action::Taunt => learnt(Effect::Taunt),
        Action::Tumble => footwork::may_tumble(figure).and(movement::rooted(world, figure)),
        Action::Blink => learnt(Effect::Blinks),
        Action::Rework(name) => lasting::may_rework(figure, *name),
        Action::Defend => unless(
            agenda(world).blow_struck && !figure.is::<Grappled>(),
            "Defend must be declared before the turn's first attack.",
        ),
        Action::Ready(wanted) => items::Change::plan(figure, wanted).map(drop),
        Action::PickUp(_) => unhurried()
            .and(unheld())
            .and(unless(is_flying, "It is in the air."))
            .and(unless(figure.kit.held.len() > 1, "It has no hand free.")),
        Action::Use(name) => items::holds(figure, *name).and(unhurried()).and(unheld()),
        Action::Reload => unless(!figure.kit.held.iter().any(|item| item.unloaded), "It has nothing to load.")
            .and(unhurried())
            .and(unheld())
            .and(unless(figure.is::<Embattled>(), "It cannot load while Embattled.")),
        Action::Door => unhurried().and(unheld()),
        Action::Drop(name) => items::holds(figure, *name),
        _ => Ok(()),
    }
}

/// Nothing changes before the last point at which a deed can be refused.
pub fn perform(world: &mut World, id: Id, action: &Action, aim: &Aim) -> Flow {
    permit(world, id, action)?;
    let (figure, task) = (combatant(world, id)?, task(world));
    let is_recast = matches!(action, Action::Cast(name) if casting::is_recast(&figure, *name));
    let is_action = !action.is_free()
        && *action != Action::Delay
        && !is_recast
        && !matches!(task, Some(Task::Move | Task::Reposition));
    let ends_movement =
        task == Some(Task::Move) && timing::in_movement(&figure, action) == Some(Timing::InsteadOfMoving);
    if is_action {
        minions::obeys(&figure, action, aim)?;
    }
    resolve(world, id, action, aim)?;
    if is_action {
        order::spend_action(world, id);
    } else if ends_movement {
        note(world, id, |doings| (doings.moved, doings.may_overrun) = (Some(0), false));
    }
    lasting::settle(world)?;
    refresh_embattlement(world);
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
            if test(world, Check::of(world, id, "Climb", Score::Athletics, 0)?, id)? {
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
        (&Action::Delve(name), _) => casting::delve(world, id, name)?,
        (&Action::Attune(item), _) => declared::attune(world, id, item)?,
        (Action::Ready(wanted), _) if task(world) == Some(Task::Move) => footwork::quick_draw(world, id, wanted)?,
        (Action::Defend, _) if world.has::<Defending>(id) => world.strip::<Defending>(id),
        (Action::Defend, _) => order::defend(world, id),
        (Action::Delay, &Aim::Figure(until)) => order::delay(world, id, Some(until))?,
        (Action::Delay, _) => order::delay(world, id, None)?,
        (Action::Ready(wanted), _) => items::ready(world, id, wanted)?,
        (&Action::PickUp(name), _) => items::pick_up(world, id, name)?,
        (&Action::Use(name), &Aim::Figure(patient)) => items::use_potion(world, id, name, patient)?,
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
            if is_on {
                world.put(id, Saga)
            } else {
                world.strip::<Saga>(id)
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
    let passed =
        Opposed { what: "Opposed check", aggressor, defender, heroes_roll_ties: false, defenses: Default::default() }
            .roll(world)?
            .passed;
    world.verdict(passed)?;
    world.say(Tone::Plain, |world| format!("{} wins the opposed check.", world.name(if passed { id } else { rival })));
    Ok(())
}
