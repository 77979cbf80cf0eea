//! Initiative, and the start and end of each figure's turn (§5).

use bevy_ecs::prelude::*;

use super::{
    ability, action,
    board::Board,
    bosses, checks,
    content::{self, Attribute, Condition, Denial, Grade, Lasting, Moment, Per, Stat},
    doing::{Doing, Happening, Ids},
    effects,
    fighter::{Vessel, fighter},
    health, hiding, mobs, settle, setup,
    state::{
        Boss, Budget, Dead, Downed, Initiative, Memory, Sheet, Stage, Statuses, Summoned, Turns, change, options,
        turn_count,
    },
    statuses, summons, sustain, tactics, triggers, zones,
};
use crate::{
    battle::{Die, Event, Flow, Id, Narrator, Out, Player, Progress, Proposing, RulesBuilder, Slot, Table, Tone, Turn},
    files::Name,
};

pub fn plugin(rules: &mut RulesBuilder) {
    rules.phase("Turns").system(open_the_fight).system(join_the_order).system(pass_the_turn_on);
}

fn turns(world: &World) -> Turns {
    world.of::<Turns>(Id::TABLE).cloned().unwrap_or_default()
}

/// The lower, the sooner. Ties go to Poise, then to heroes, and then to whoever was listed first.
pub fn place(world: &World, id: Id) -> (i16, i32, i32, bool, Id) {
    let owner = world.of::<Summoned>(id).map_or(id, |it| it.owner);
    let (initiative, sheet) = (
        world.of::<Initiative>(owner).copied().unwrap_or_default(),
        world.of::<Sheet>(owner).filter(|_| !options(world).in_order),
    );
    let (poise, is_hero) =
        sheet.map_or((0, true), |sheet| (sheet.0.modifier(Attribute::Poise), sheet.0.grade == Grade::Hero));
    (initiative.precedence, -initiative.total.unwrap_or(0), -poise, !is_hero, id)
}

fn takes_turns(world: &World) -> impl Iterator<Item = (Id, &Initiative)> {
    world.all::<Initiative>().filter(|(id, _)| !world.has::<Dead>(*id) && !world.has::<Summoned>(*id))
}

pub fn slots(world: &World) -> Vec<Slot> {
    let (active, round, mut order) = (turns(world).active, world.round(), takes_turns(world).collect::<Vec<_>>());
    order.sort_by_key(|(id, it)| (it.last_round < round, Some(*id) == active, place(world, *id)));
    let slot = |(figure, initiative): (Id, &Initiative)| {
        let unrolled =
            || fighter(world, figure).map_or_else(|_| String::new(), |it| format!("{:+}", it.total(Stat::Initiative)));
        let rank = initiative
            .total
            .map_or_else(unrolled, |total| if options(world).in_order { String::new() } else { total.to_string() });
        Slot { figure, rank, is_done: initiative.last_round >= round && active != Some(figure) }
    };
    order.into_iter().map(slot).collect()
}

/// The figure whose turn it is, and those of its summons that could still be told to do something.
pub fn awaited(world: &World) -> Option<Turn> {
    let id = world.of::<Turns>(Id::TABLE).filter(|turns| turns.stage == Stage::Acting)?.active?;
    let (side, budget) = (world.side(id), world.of::<Budget>(id).copied().unwrap_or_default());
    let is_ready = |&summon: &Id| {
        fighter(world, summon)
            .is_ok_and(|it| (it.budget().actions > 0 || it.movement() > 0) && summons::toll(&it).is_ok())
    };
    let figures = [id].into_iter().chain(summons::of(world, id).into_iter().filter(is_ready)).collect();
    let instruction = match (budget.actions + budget.plain_actions > 0, budget.moves > 0 || budget.steps > 0) {
        (true, true) => {
            "Click a square to move, a foe to attack, or an ability below. An Action ends a Move that has begun."
        }
        (true, false) => "Click a foe to attack it, or an ability below.",
        (false, true) => "has no Action left, but can still move.",
        (false, false) => "has no Action or Move left. Use a Quick, or end the turn.",
    };
    let wasteful = budget.actions > 0
        && world.player(side) == Player::Person
        && fighter(world, id).is_ok_and(|it| action::could_attack(&it));
    Some(Turn { side, figures, instruction, pass: "End turn", wasteful })
}

pub fn pass(world: &mut World) -> Flow {
    let Some(id) = turns(world).active else { return Ok(()) };
    // A Strike that it has been putting off is made now.
    let figure = fighter(world, id).ok().filter(|it| it.is_up() && it.is_compelled() && it.may_act(true).is_ok());
    let victim =
        figure.and_then(|it| it.nearest_in_reach().into_iter().min_by_key(|&other| world.side(other) == it.side));
    if let Some(victim) = victim {
        match ability::perform(world, id, Name::new("Strike"), 0, &crate::battle::Aim::Figure(victim)) {
            Err(crate::battle::Halt::Refused(_)) => {}
            flow => flow?,
        }
    }
    change(world, Id::TABLE, |turns: &mut Turns| turns.stage = Stage::Summons);
    Ok(())
}

fn open_the_fight(world: &mut World) -> Flow<Progress> {
    if turns(world).is_open {
        return Ok(Progress::Idle);
    }
    effects::refuel(world);
    change(world, Id::TABLE, |turns: &mut Turns| turns.is_open = true);
    setup::lay_hazards(world)?;
    world.moment("start");
    Ok(Progress::Stepped)
}

/// Everyone at first, and later whoever has come since.
fn join_the_order(world: &mut World) -> Flow<Progress> {
    let newcomers: Ids = takes_turns(world).filter(|(_, it)| it.total.is_none()).map(|(id, _)| id).collect();
    if newcomers.is_empty() || turns(world).active.is_some() {
        return Ok(Progress::Idle);
    }
    effects::refuel(world);
    newcomers.iter().try_for_each(|&id| setup::unpack(world, id))?;
    newcomers.iter().try_for_each(|&id| triggers::tell(world, Happening::new(Moment::Opens, id, None)).map(drop))?;
    let surprised = options(world).surprised.filter(|_| world.round() == 1);
    for &id in &newcomers {
        let is_surprised = surprised == Some(Name::new(world.side_name(world.side(id))))
            && !fighter(world, id)?.is_denied(Denial::Surprise);
        change(world, id, |it: &mut Initiative| (it.is_surprised, it.total) = (is_surprised, Some(0)));
    }
    if !options(world).in_order {
        roll_initiative(world, &newcomers, false)?;
    }
    zones::remove(world, |zone| zone.term.lasting == Lasting::Turn)?;
    settle::all(world).map(|()| Progress::Stepped)
}

pub fn roll_initiative(world: &mut World, ids: &[Id], has_advantage: bool) -> Flow {
    let mut faces = Vec::new();
    for &id in ids.iter().filter(|&&id| !world.has::<Summoned>(id)).collect::<Vec<_>>() {
        let bonus = fighter(world, id)?.total(Stat::Initiative);
        let [first, second] = checks::d20s(world, id, 1 + usize::from(has_advantage), &|_| 0, &|world| {
            format!("{}: Initiative", world.name(id))
        })?;
        let face = first.max(second);
        change(world, id, |it: &mut Initiative| it.total = Some(face + bonus));
        world.detail(|world| format!("{}: {face}{bonus:+} = {}", world.name(id), face + bonus));
        faces.extend((!world.is_secret(id)).then_some(face as usize - 1));
    }
    let seen = ids.iter().copied().filter(|&id| !world.is_secret(id));
    let Some(first) = seen.min_by_key(|&id| place(world, id)).filter(|_| !faces.is_empty()) else { return Ok(()) };
    world.emit(|world| Event::Rolled {
        figure: None,
        caption: "Initiative".into(),
        dice: faces.iter().take(12).map(|&face| Die::Number(20).show(face)).collect(),
        result: format!("{} is first", world.name(first)),
        passed: None,
    });
    world.say(Tone::Quiet, |world| format!("Initiative is rolled. {} is first.", world.name(first)));
    Ok(())
}

pub fn bring_forward(world: &mut World, id: Id) {
    let round = world.round();
    if let Some(initiative) = world.edit::<Initiative>(id).filter(|it| it.last_round < round) {
        initiative.precedence = initiative.precedence.min(-1);
        world.say(Tone::Plain, |world| format!("{} will act next.", world.name(id)));
    }
}

fn pass_the_turn_on(world: &mut World) -> Flow<Progress> {
    effects::refuel(world);
    let round = world.round();
    match turns(world).active {
        Some(id) if tactics::run_a_summon(world, id)? => {}
        Some(id) => end(world, id)?,
        None => {
            let due = takes_turns(world).filter(|(_, it)| it.last_round < round).map(|(id, _)| id);
            let Some(id) = due.min_by_key(|&id| place(world, id)) else { return Ok(Progress::Idle) };
            begin(world, id)?;
        }
    }
    settle::all(world).map(|()| Progress::Stepped)
}

pub fn refill(world: &mut World, id: Id) {
    let Ok((tempo, has_interrupt)) =
        fighter(world, id).map(|it| (it.tempo(), it.is::<Boss>() && !it.is_denied(Denial::Interrupt)))
    else {
        return;
    };
    change(world, id, |it: &mut Budget| {
        let actions = tempo.saturating_sub(it.owed);
        *it = Budget { actions, quicks: 1, reactions: 1, moves: 1, spares_used: it.spares_used, ..Budget::default() };
    });
    change(world, id, |memory: &mut Memory| {
        memory.tallies.retain(|tally| tally.per == Per::Fight);
        memory.attacked.clear();
        memory.reading = None;
    });
    change(world, id, |boss: &mut Boss| boss.has_interrupt |= has_interrupt);
}

fn begin(world: &mut World, id: Id) -> Flow {
    let round = world.round();
    world.put(Id::TABLE, Turns { is_open: true, count: turn_count(world) + 1, active: Some(id), stage: Stage::Acting });
    let was_surprised = world.of::<Initiative>(id).is_some_and(|it| it.is_surprised);
    change(world, id, |it: &mut Initiative| (it.last_round, it.is_surprised) = (round, false));
    let party: Ids = [id].into_iter().chain(summons::of(world, id)).collect();
    // One who falls as this turn starts has until its next.
    let was_down = world.has::<Downed>(id);
    statuses::everywhere(world, |status| status.term.lasting == Lasting::Round && party.contains(&status.origin.by))?;
    party.iter().for_each(|&id| refill(world, id));
    if was_down && world.has::<Downed>(id) {
        health::tick_clock(world, id, None)?;
    }
    for &id in &party {
        triggers::own(world, &mut Happening::new(Moment::Ticks, id, None), |_| true)?;
    }
    zones::pulse(world, id)?;
    for &id in &party {
        let mut event = Happening::new(Moment::TurnStarts, id, None);
        triggers::own(world, &mut event, |vessel| matches!(vessel, Vessel::Zone(_)))?;
        triggers::own(world, &mut event, |vessel| !matches!(vessel, Vessel::Zone(_)))?;
        mobs::begin_turn(world, id)?;
    }
    hiding::notice(world, id)?;
    sustain::upkeep(world, id)?;
    let lost = match fighter(world, id) {
        _ if was_surprised => Some("Surprised"),
        Ok(figure) if figure.is_up() => {
            figure.bar(Denial::Action, Default::default()).filter(|_| figure.is_denied(Denial::Move))
        }
        _ => Some(""),
    };
    if let Some(why) = lost {
        change(world, Id::TABLE, |turns: &mut Turns| turns.stage = Stage::Summons);
        party
            .iter()
            .filter(|_| was_surprised)
            .for_each(|&id| change(world, id, |it: &mut Budget| (it.actions, it.moves) = (0, 0)));
        if !why.is_empty() {
            world.say(Tone::Plain, |world| format!("{why}: {} loses the turn.", world.name(id)));
        }
    }
    Ok(())
}

fn end(world: &mut World, id: Id) -> Flow {
    let party: Ids = [id].into_iter().chain(summons::of(world, id)).collect();
    for &id in &party {
        triggers::tell(world, Happening::new(Moment::TurnEnds, id, None))?;
        spread_fire(world, id)?;
        statuses::shake_off(world, id)?;
    }
    for bearer in world.all::<Statuses>().filter(|(_, all)| !all.0.is_empty()).map(|(id, _)| id).collect::<Ids>() {
        change(world, bearer, |all: &mut Statuses| {
            for status in &mut all.0 {
                let counter =
                    if matches!(status.term.lasting, Lasting::MyRounds(_)) { status.origin.by } else { bearer };
                if party.contains(&counter) {
                    status.term.count_down();
                }
            }
        });
    }
    change(world, Id::TABLE, |turns: &mut Turns| (turns.active, turns.stage) = (None, Stage::Between));
    statuses::everywhere(world, |status| {
        matches!(status.term.lasting, Lasting::Turn | Lasting::Rounds(0) | Lasting::MyRounds(0))
    })?;
    zones::count_down(world, id)?;
    sustain::count_down(world, id)?;
    for &id in &party {
        change(world, id, |memory: &mut Memory| {
            memory.tallies.retain(|tally| tally.per != Per::Turn);
            (memory.attackers, memory.intent) = (Vec::new(), None);
        });
        change(world, id, |it: &mut Budget| {
            (it.actions, it.plain_actions, it.quicks, it.moves, it.steps) = (0, 0, 0, 0, 0)
        });
        summons::count_down(world, id)?;
    }
    let next = turn_count(world) + 1;
    change(world, id, |it: &mut Initiative| (it.precedence, it.waiting_since) = (0, next));
    let is_hero = world.of::<Sheet>(id).is_some_and(|sheet| sheet.0.grade == Grade::Hero) && !world.has::<Out>(id);
    if is_hero { bosses::interrupt(world, id) } else { Ok(()) }
}

/// Dry brush catches from one who burns beside it.
fn spread_fire(world: &mut World, id: Id) -> Flow {
    let Some(figure) = fighter(world, id).ok().filter(|it| it.status(Condition::Burning).is_some()) else {
        return Ok(());
    };
    let (content, board) = (content::of(world), Board::of(world));
    let area: Vec<_> =
        figure.block.grown(1).cells().filter(|&cell| board.is_brush(cell) && !board.square(cell).is_burning).collect();
    let Some(fire) = content.entries.get(Name::new("Fire")).filter(|_| !area.is_empty()) else { return Ok(()) };
    let mut doing = Doing { area, ..figure.plain_doing("Fire") };
    drop((board, figure));
    doing.origin.by = Id::TABLE;
    world.say(Tone::Plain, |_| "The brush catches fire.".into());
    effects::run(world, &mut doing, &[], &fire.effects)
}
