//! The second phase: one whole team moves, then the other.

use bevy_ecs::prelude::*;

use super::{
    action::{self, Action},
    disciplines::{minions, timing},
    facing::reach_cells,
    overrun, reposition,
    scene::Scene,
    scores::{Combatant, agenda, combatant, combatants, note, tick_off},
    state::*,
    stride::{Gait, Stride},
    tactics,
    travel::{self, Journey},
};
use crate::{
    battle::{
        Flow, Foresight, Id, Narrator, Pace, Player, Progress, Refusal, Route, RulesBuilder, Side, Table, Threat, Tone,
        Turn, refuse,
    },
    grid::{Cell, Grid, Pose},
};

pub fn plugin(rules: &mut RulesBuilder) {
    rules.phase("Movement").system(call_next_team);
}

/// Why a figure cannot leave its hex, whatever the phase.
pub fn rooted(world: &World, figure: &Combatant) -> Result<(), Refusal> {
    if figure.is_helpless() && figure.is_conscious() {
        refuse("It is asleep, paralysed or waiting for orders.")
    } else if figure.doings().trapped {
        refuse("The trap lets it go no further this turn.")
    } else if figure.is::<Grappled>() || figure.is::<Entangled>() {
        refuse("It is Grappled, and must escape first.")
    } else if figure.is::<Pinned>() {
        refuse("It is Pinned, and cannot move.")
    } else if travel::is_clinging(world, figure.id) {
        refuse("It is hanging from the edge, and must climb up.")
    } else {
        Ok(())
    }
}

fn call_next_team(world: &mut World) -> Flow<Progress> {
    let first = world.of::<Initiative>(Id::TABLE).map_or(HEROES, |initiative| initiative.moves_first);
    for side in [first, other(first)].into_iter().skip(agenda(world).teams_moved.into()) {
        tick_off(world, |agenda| agenda.teams_moved += 1);
        let mut anyone_can_move = false;
        for id in world.figures().filter(|&id| world.side(id) == side).collect::<Vec<_>>() {
            let figure = combatant(world, id)?;
            let stun = figure.get::<Stunned>().copied().filter(|stun| stun.movement);
            let can_move =
                figure.is_conscious() && !figure.is::<Surprised>() && stun.is_none() && rooted(world, &figure).is_ok();
            let may_overrun =
                can_move && figure.is::<Embattled>() && !figure.is::<Prone>() && overrun::damage(&figure).is_some();
            // One held fast by two foes can only turn, and Repositioning gives it that.
            let is_held = !anyone_can_move
                && figure.is::<Embattled>()
                && !may_overrun
                && Stride::new(&Scene::of(world), id, Gait::Walk)?.budget == 0
                && !timing::has_options(&figure);
            let began_embattled = figure.is::<Embattled>();
            if figure.is::<Embattled>() && can_move && side == HEROES {
                world.moment("pivot");
            }
            note(world, id, |doings| {
                *doings = Doings { moved: (!can_move).then_some(0), may_overrun, began_embattled, ..*doings }
            });
            anyone_can_move |= can_move && !is_held;
            if let Some(stun) = stun {
                super::order::wear_off(world, id, Stunned { movement: false, ..stun });
                world.say(Tone::Quiet, |world| format!("{} is stunned, and cannot move.", world.name(id)));
            }
        }
        if anyone_can_move {
            world.put(Id::TABLE, Awaited { side, to: Task::Move });
            answer_taunts(world, side)?;
            if side == HEROES {
                world.moment("movement");
            }
            return Ok(Progress::Stepped);
        }
        pass(world, side);
    }
    Ok(Progress::Idle)
}

/// One that is taunted from afar must come on, so its player has no say in its move.
fn answer_taunts(world: &mut World, side: Side) -> Flow {
    let must_come = |figure: &Combatant| {
        figure.side() == side
            && minions::taunter(figure).is_some()
            && !figure.is::<Embattled>()
            && figure.doings().moved.is_none()
    };
    let is_played = world.player(side) == Player::Person;
    let goaded: Vec<Id> = combatants(world).filter(|it| is_played && must_come(it)).map(|it| it.id).collect();
    goaded.into_iter().try_for_each(|id| tactics::make_move(world, id))
}

pub fn turn(world: &World, side: Side) -> Turn {
    let waiting = world
        .all::<Doings>()
        .filter(|&(id, doings)| (doings.moved.is_none() || doings.may_overrun) && world.side(id) == side);
    let mut waiting: Vec<_> = waiting.map(|(id, doings)| (doings.moved.is_none(), id)).collect();
    waiting.sort_unstable();
    let instruction = match waiting.is_empty() {
        true => "Everyone has moved. Turn or undo if you wish, then end movement.",
        false => {
            "Click a marked hex to move. End movement leaves the rest where they are. Attacks come after both sides move."
        }
    };
    Turn {
        side,
        figures: waiting.into_iter().map(|(_, id)| id).collect(),
        instruction,
        pass: "End movement",
        wasteful: false,
    }
}

pub fn pass(world: &mut World, side: Side) {
    for id in world.figures().filter(|&id| world.side(id) == side).collect::<Vec<_>>() {
        note(world, id, |doings| (doings.moved, doings.may_overrun) = (doings.moved.or(Some(0)), false));
    }
    world.strip::<Awaited>(Id::TABLE);
}

/// A figure's Movement, or a second Move as its Action.
pub fn make_move(world: &mut World, id: Id, gait: Gait, route: &[Pose]) -> Flow {
    let journey = Journey::plan(world, id, gait, route)?;
    let is_movement = action::task(world) == Some(Task::Move);
    let is_run = is_movement && journey.hexes > 1;
    world.foresee(|world, forecast| {
        let has_missile =
            |figure: Combatant| !figure.stats.spells.is_empty() || figure.weapons().any(|weapon| weapon.class.shoots());
        let lines =
            if combatant(world, id).is_ok_and(has_missile) { &mut forecast.warnings } else { &mut forecast.notes };
        lines.extend(is_run.then(|| "Running: no shooting, casting, Withdrawing or using items this turn.".into()));
    });
    journey.travel(world)?;
    let Ok(figure) = combatant(world, id) else { return Ok(()) };
    let is_up = !figure.is::<Prone>();
    let may_overrun =
        is_up && (figure.doings().may_overrun || journey.is_stopped) && overrun::damage(&figure).is_some();
    if journey.hexes > 0 && (is_up || !figure.is::<crate::battle::Out>()) {
        world.say(Tone::Quiet, |world| {
            let verb = match gait {
                Gait::Fly | Gait::Land => "flies",
                _ if !is_up => "ends up prone after",
                _ if journey.hexes > 1 => "runs",
                _ => "steps",
            };
            let stop = if journey.is_stopped && is_up { ", and is Embattled" } else { "" };
            format!(
                "{} {verb} {} hex{}{stop}.",
                world.name(id),
                journey.hexes,
                if journey.hexes == 1 { "" } else { "es" }
            )
        });
    }
    if is_movement {
        // A figure finishes its Movement before the next one starts.
        for other in world
            .all::<Doings>()
            .filter(|(_, doings)| doings.may_overrun && doings.moved.is_some())
            .map(|(id, _)| id)
            .collect::<Vec<_>>()
        {
            note(world, other, |doings| doings.may_overrun = false);
        }
        note(world, id, |doings| {
            (doings.moved, doings.may_overrun) =
                (Some((journey.hexes + i32::from(doings.sprang)).min(255) as u8), may_overrun)
        });
    }
    if is_run && world.side(id) == HEROES {
        world.moment("running");
    }
    Ok(())
}

fn gait_of(world: &World, id: Id, action: &Action) -> Result<Gait, Refusal> {
    action::permit(world, id, action)?;
    action.gait().map_or_else(|| refuse("That is not a move."), Ok)
}

pub fn routes(world: &World, id: Id, action: &Action, via: &[Pose]) -> Result<Vec<Route>, Refusal> {
    let scene = Scene::of(world);
    if *action == Action::Overrun {
        let from = world.pose(id);
        let slides = Grid::Hex
            .neighbours(from.at)
            .map(|at| Pose { at, ..from })
            .filter(|&to| overrun::victims(&scene, id, to).is_ok());
        return Ok(slides.map(|to| Route { poses: vec![to], cost: 1, pace: Pace::Stopped, is_risky: false }).collect());
    }
    let gait = gait_of(world, id, action)?;
    let stride = Stride::new(&scene, id, gait)?;
    let (search, spent) = stride.search(via);
    let route = |(node, step): (usize, crate::grid::Step)| {
        let mut poses = [via, &search.path(node)].concat();
        poses.pop();
        let there = stride.mover.posed(step.to);
        poses.push(if there.size.is_large() {
            step.to
        } else {
            Pose::new(step.to.at, reposition::best_facing(&scene, &there))
        });
        let cost = spent + step.cost;
        let pace = match gait != Gait::Fly && there.cells.iter().any(|&cell| stride.is_threatened(cell)) {
            true => Pace::Stopped,
            false if cost > 1 => Pace::Full,
            false => Pace::Short,
        };
        Route { poses, cost, pace, is_risky: step.risk > 0 }
    };
    let mut ends: Vec<_> = search.reached().filter(|(_, step)| stride.may_end(step.to).is_ok()).collect();
    // A large figure has many ways to cover a hex. Those that keep its front to the foe come first.
    ends.sort_by_cached_key(|(_, step)| {
        let there = stride.mover.posed(step.to);
        let nearest = scene.foes(&there).min_by_key(|foe| there.gap(foe)).filter(|_| there.size.is_large());
        (nearest.map(|foe| there.sector(foe.pose.at) as u8), step.cost)
    });
    Ok(ends.into_iter().map(route).collect())
}

pub fn objection(world: &World, id: Id, action: &Action, cell: Cell) -> Result<Refusal, Refusal> {
    let scene = Scene::of(world);
    if *action == Action::Overrun {
        return overrun::victims(&scene, id, Pose { at: cell, ..world.pose(id) }).map(|_| Refusal("".into()));
    }
    if scene.foes(scene.piece(id)?).any(|foe| foe.is_standing() && foe.cells.contains(&cell)) {
        return refuse(format!("{} is choosing where to move. Attacks come in the Actions phase.", world.name(id)));
    }
    Ok(Refusal(Stride::new(&scene, id, gait_of(world, id, action)?)?.objection(cell).into()))
}

/// The hexes that a figure threatens, and those that it could strike after its next move.
pub fn threat(world: &World, id: Id) -> Result<Threat, Refusal> {
    let scene = Scene::of(world);
    let piece = scene.piece(id)?;
    let is_ground = |cell: &Cell| scene.map.is_walkable(*cell);
    let now: Vec<Cell> = scene.threatened_cells(piece, id).filter(is_ground).collect();
    let Some(figure) =
        combatants(world).find(|figure| figure.id == id && figure.is_conscious() && !figure.is::<Prone>())
    else {
        return Ok(Threat::default());
    };
    let can_fly = figure.flight().is_some() && !figure.is::<Embattled>();
    let stride = Stride::new(&scene, id, if can_fly { Gait::Land } else { Gait::Walk })?;
    let (search, _) = stride.search(&[]);
    let is_rooted = rooted(world, &figure).is_err();
    let mut after_moving = Vec::new();
    for (_, step) in
        search.reached().filter(|(_, step)| stride.may_end(step.to).is_ok() && (step.cost == 0 || !is_rooted))
    {
        for facing in Grid::Hex.facings().filter(|&facing| !piece.size.is_large() || facing == step.to.facing) {
            after_moving.extend(
                reach_cells(piece.size, piece.reach, Pose { facing, ..step.to })
                    .filter(|&cell| is_ground(&cell) && !scene.is_walled(step.to.at, cell)),
            );
        }
    }
    after_moving.sort_unstable();
    after_moving.dedup();
    Ok(Threat { now, after_moving })
}
