//! A round: everyone declares, initiative is rolled, actions follow in its order, and then it ends.

use bevy_ecs::prelude::*;
use smallvec::SmallVec;

use super::{
    action::{self, Action},
    blessings, boxing,
    content::Stat,
    curses,
    matrix::D6,
    scene::Scene,
    scores::{Fighter, change, fighter, fighters},
    state::*,
    stun,
};
use crate::battle::{
    Aim, Asking, Die, Event, Flow, Halt, Id, Narrator, Out, Player, Progress, Prompt, Proposing, Reply, Roller, Rolls,
    RulesBuilder, Slot, Table, Tone, Turn,
};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Phase {
    Declare,
    Later,
}

impl Phase {
    pub fn of(world: &World) -> Self {
        if world.clock().phase == 0 { Self::Declare } else { Self::Later }
    }
}

pub fn plugin(rules: &mut RulesBuilder) {
    rules.phase("Declare").system(open_the_fight);
    rules.phase("Initiative").system(roll_initiative);
    rules.phase("Actions").system(next_slot);
    rules.phase("End").system(answer_prayers).system(end_the_round);
}

fn open_the_fight(world: &mut World) -> Flow<Progress> {
    let is_opening = world.has::<Opening>(Id::TABLE);
    if is_opening || world.has_lead(crate::battle::Side::PARTY) {
        curses::prepare(world)?;
    }
    if !is_opening {
        return Ok(Progress::Idle);
    }
    world.strip::<Opening>(Id::TABLE);
    world.moment("declare");
    Ok(Progress::Stepped)
}

/// The last side declares first, so that the first, usually the players', sees what it faces.
pub fn turn(world: &World) -> Option<Turn> {
    if Phase::of(world) == Phase::Later {
        let id = world.of::<ExtraAction>(Id::TABLE)?.0;
        let instruction = "has an extra action from the Rebuke, at once. It cannot be an attack.";
        return Some(Turn { side: world.side(id), figures: vec![id], instruction, pass: "Let it go", wasteful: false });
    }
    let waiting = || world.all::<Doings>().filter(|(_, doings)| doings.intent == Intent::Undeclared).map(|(id, _)| id);
    let side =
        waiting().map(|id| world.side(id)).max_by_key(|side| side.0).filter(|_| !world.has::<Opening>(Id::TABLE))?;
    let figures: Vec<Id> = waiting().filter(|&id| world.side(id) == side).collect();
    let wasteful = world.player(side) == Player::Person && figures.iter().any(|&id| could_strike(world, id));
    let instruction =
        "Declare one action: click a foe to attack it, or a cell to move there. The initiative is rolled after.";
    Some(Turn { side, figures, instruction, pass: "The rest defend", wasteful })
}

fn could_strike(world: &World, id: Id) -> bool {
    let strike = |figure: &Fighter| figure.main_weapon().map(|weapon| Action::Strike(weapon.name));
    fighter(world, id)
        .is_ok_and(|figure| strike(&figure).is_some_and(|action| !targets(world, &figure, action).is_empty()))
}

pub fn pass(world: &mut World, turn: &Turn) {
    if Phase::of(world) == Phase::Later {
        return world.strip::<ExtraAction>(Id::TABLE);
    }
    for &id in &turn.figures {
        change(world, id, |doings: &mut Doings| doings.intent = Intent::Declared(Action::Defend, Aim::Nothing));
    }
}

/// Highest first. One hand goes before two, and chance settles the rest.
fn roll_initiative(world: &mut World) -> Flow<Progress> {
    struct Entrant {
        id: Id,
        face: usize,
        total: i32,
        is_slow: bool,
    }
    let entrant = |figure: Fighter| Entrant {
        id: figure.id,
        face: 0,
        total: figure.bonus(Stat::Intuition),
        is_slow: figure.in_hand().is_some_and(|weapon| !weapon.is_one_handed(figure.kit.mount.is_some())),
    };
    let mut order: SmallVec<[Entrant; 8]> = fighters(world).filter(Fighter::is_up).map(entrant).collect();
    for entrant in &mut order {
        entrant.face =
            world.roll(Roller::Figure(entrant.id), D6, &|world| format!("{}: Initiative", world.name(entrant.id)))?;
        entrant.total += entrant.face as i32 + 1;
    }
    order.sort_by_key(|entrant| (-entrant.total, entrant.is_slow));
    for tied in order.chunk_by_mut(|a, b| (a.total, a.is_slow) == (b.total, b.is_slow)) {
        // Being asked to settle a tie would give away whoever is in it.
        let is_secret = tied.len() > 1 && tied.iter().any(|entrant| world.is_secret(entrant.id));
        for first in 0..tied.len() - 1 {
            let (id, die) = (tied[first].id, Die::Number((tied.len() - first).min(100) as u8));
            let pick = world.roll(if is_secret { Roller::Tray } else { Roller::Figure(id) }, die, &|world| {
                format!("{}: a tie in Initiative\nA 1 goes first", world.name(id))
            })?;
            tied.swap(first, first + pick);
        }
    }
    for (place, entrant) in (0..).zip(&order) {
        change(world, entrant.id, |doings: &mut Doings| doings.initiative = Some((entrant.total, place)));
        world.detail(|world| {
            format!(
                "{}: {}{:+} Intuition = {}",
                world.name(entrant.id),
                entrant.face + 1,
                entrant.total - entrant.face as i32 - 1,
                entrant.total
            )
        });
    }
    let first = |world: &World| order.first().map_or("Nobody", |entrant| world.name(entrant.id));
    world.emit(|world| Event::Rolled {
        figure: None,
        caption: "Initiative: 1d6 + Intuition bonus for each".into(),
        dice: order.iter().map(|entrant| D6.show(entrant.face)).collect(),
        result: format!("{} is first", first(world)),
        passed: None,
    });
    world.say(Tone::Quiet, |world| format!("{} has the initiative.", first(world)));
    world.moment("initiative");
    Ok(Progress::Idle)
}

pub fn slots(world: &World) -> Vec<Slot> {
    let mut standing: Vec<_> = fighters(world).filter(Fighter::is_up).collect();
    standing.sort_by_key(|figure| {
        let unrolled = (1, -figure.bonus(Stat::Intuition));
        (figure.doings.precedence, figure.doings.initiative.map_or(unrolled, |(_, place)| (0, place.into())))
    });
    let slot = |figure: &Fighter| Slot {
        figure: figure.id,
        rank: figure
            .doings
            .initiative
            .map_or_else(|| format!("d6{:+}", figure.bonus(Stat::Intuition)), |(total, _)| total.to_string()),
        is_done: figure.doings.has_had_slot,
    };
    standing.iter().map(slot).collect()
}

fn next_slot(world: &mut World) -> Flow<Progress> {
    let due = world.all::<Doings>().filter(|(_, doings)| !doings.has_had_slot);
    let Some((_, id)) = due.filter_map(|(id, doings)| Some(((doings.precedence, doings.initiative?.1), id))).min()
    else {
        return Ok(Progress::Idle);
    };
    let figure = fighter(world, id)?;
    let is_held = match figure.doings.intent.clone() {
        Intent::Declared(action, aim) if !figure.doings.is_spent && !figure.is::<Pinned>() => {
            act(world, id, action, aim)?
        }
        _ => false,
    };
    change(world, id, |doings: &mut Doings| (doings.has_had_slot, doings.is_spent) = (true, !is_held));
    Ok(Progress::Stepped)
}

/// The foes that an attack could be made on now.
fn targets(world: &World, figure: &Fighter, action: Action) -> Vec<Id> {
    let scene = Scene::of(world);
    let Ok(piece) = scene.piece(figure.id) else { return Vec::new() };
    let mut foes: Vec<_> = scene
        .foes(piece)
        .filter(|foe| action::check(world, &scene, figure, action, &Aim::Figure(foe.id)).is_ok())
        .collect();
    foes.sort_by_key(|foe| scene.gap(piece, foe));
    foes.iter().map(|foe| foe.id).collect()
}

/// Carries out a declared action, as far as it still can be. True if it is an attack that is now held.
fn act(world: &mut World, id: Id, mut action: Action, mut aim: Aim) -> Flow<bool> {
    let figure = fighter(world, id)?;
    let scene = Scene::of(world);
    // A route is walked as far as it goes.
    let checked = match action {
        Action::Move => action::check_means(world, &scene, &figure, action),
        _ => action::check(world, &scene, &figure, action, &aim),
    };
    drop(scene);
    if let Err(refusal) = checked {
        let is_held =
            matches!(action, Action::Strike(name) if figure.weapon(name).is_ok_and(|weapon| weapon.is_melee()));
        let standing_blow =
            figure.melee_weapon().filter(|_| action == Action::Charge).map(|weapon| Action::Strike(weapon.name));
        let ways = [action]
            .into_iter()
            .filter(|way| matches!(way, Action::Strike(_) | Action::Charge | Action::Grapple))
            .chain(standing_blow);
        let Some((way, others)) =
            ways.map(|way| (way, targets(world, &figure, way))).find(|(_, others)| !others.is_empty())
        else {
            return Ok(give_up(world, id, &refusal.0, is_held));
        };
        let pick = world.choose(figure.side(), "new target", others.len() + 1, 0, |world| {
            let text = format!("{} cannot attack as declared. Attack whom instead?", world.name(id));
            let nobody = Reply::new(if is_held { "Nobody: hold the attack" } else { "Nobody" });
            Prompt::of(text, others.iter().map(|&foe| Reply::naming(world, foe)).chain([nobody])).put_to(id)
        })?;
        let Some(&other) = others.get(pick) else { return Ok(give_up(world, id, &refusal.0, is_held)) };
        (action, aim) = (way, Aim::Figure(other));
        world.detail(|_| format!("Its declared attack could not be made, so it made another. {refusal}"));
    }
    if !matches!(action, Action::Move | Action::Charge | Action::Hold) {
        change(world, id, |doings: &mut Doings| doings.is_spent = true);
    }
    match action::carry_out(world, id, action, &aim) {
        Err(Halt::Refused(refusal)) => Ok(give_up(world, id, &refusal.0, false)),
        flow => flow.map(|()| action == Action::Hold),
    }
}

fn give_up(world: &mut World, id: Id, why: &str, is_held: bool) -> bool {
    world.detail(|_| why.into());
    world.say(Tone::Quiet, |world| {
        let declared =
            fighter(world, id).ok().and_then(|figure| Some(super::choices::caption(&figure, figure.declared()?).1));
        match is_held {
            true => format!("{} cannot strike as declared, and holds the attack.", world.name(id)),
            false => format!("{} loses the action ({}). {why}", world.name(id), declared.unwrap_or_default()),
        }
    });
    is_held
}

fn answer_prayers(world: &mut World) -> Flow<Progress> {
    let Some((id, _)) = world.all::<Praying>().next() else { return Ok(Progress::Idle) };
    blessings::answer(world, id).map(|()| Progress::Stepped)
}

fn end_the_round(world: &mut World) -> Flow<Progress> {
    let round = world.round();
    for id in world.figures().collect::<SmallVec<[Id; 8]>>() {
        let figure = fighter(world, id)?;
        let (stun, hold, regroup) = (
            figure.get::<Stunned>().map(|stun| stun.until),
            figure.get::<Held>().map(|held| held.until),
            figure.get::<Regrouping>().map(|it| it.0),
        );
        let (shover, was_grappled) = (figure.get::<Shoved>().map(|shoved| shoved.0), figure.is::<Grappled>());
        let is_lost = figure.is::<Out>() || figure.is::<Pinned>() || stun > Some(round);
        if let Some(by) = shover {
            stun::push(world, id, by)?;
        }
        if shover.is_some() || was_grappled {
            world.strip::<(Shoved, Grappled)>(id);
        }
        let has_run_out = |until: Option<u32>| until.is_some_and(|until| until <= round);
        if has_run_out(stun) {
            world.strip::<Stunned>(id);
        }
        if has_run_out(hold) {
            world.strip::<Held>(id);
        }
        if has_run_out(regroup) {
            world.strip::<Regrouping>(id);
        }
        let intent = if is_lost { Intent::Lost } else { Intent::Undeclared };
        change(world, id, |doings: &mut Doings| *doings = Doings { intent, ..Doings::default() });
    }
    boxing::ring_the_bell(world);
    Ok(Progress::Idle)
}
