//! The first phase: one roll for the heroes, and the winner's choice of who moves first.

use bevy_ecs::prelude::*;

use super::{
    checks::Check,
    content::{Effect, Score},
    precedence,
    scores::{agenda, combatants, tick_off},
    state::*,
};
use crate::battle::{Asking, Flow, Id, Narrator, Progress, Prompt, Roller, RulesBuilder, Side, Sum, Table, Tone};

pub fn plugin(rules: &mut RulesBuilder) {
    rules.phase("Initiative").system(forget_last_turn).system(roll_initiative);
}

fn forget_last_turn(mut commands: Commands, mut figures: Query<(Entity, &mut Doings)>) -> Flow<Progress> {
    for (entity, mut doings) in figures.iter_mut().filter(|(_, doings)| **doings != Doings::default()) {
        *doings = Doings::default();
        commands.entity(entity).remove::<(Defending, Delayed, Surprised, Taunted)>();
    }
    Ok(Progress::Idle)
}

fn roll_initiative(world: &mut World) -> Flow<Progress> {
    if agenda(world).initiative_rolled {
        return Ok(Progress::Idle);
    }
    precedence::ready_anew(world);
    let opening = world.of::<Opening>(Id::TABLE).copied();
    let kept = opening.filter(|opening| opening.was_stalked && world.round() == 2).map(|_| HEROES);
    let opening = opening.filter(|_| world.round() == 1);
    let initiative = match opening.and_then(|opening| opening.surprise) {
        Some(side) => {
            for id in world.figures().filter(|&id| world.side(id) != side).collect::<Vec<_>>() {
                world.put(id, Surprised);
            }
            world.say(Tone::Grave, |world| {
                format!("The {} have Surprise: this turn is theirs alone.", world.side_name(side))
            });
            Initiative { winner: side, moves_first: side }
        }
        None => contest(world, opening.and_then(|it| it.initiative).or(kept), opening.and_then(|it| it.moves_first))?,
    };
    world.put(Id::TABLE, initiative);
    tick_off(world, |agenda| agenda.initiative_rolled = true);
    Ok(Progress::Stepped)
}

fn contest(world: &mut World, given: Option<Side>, moves_first: Option<Side>) -> Flow<Initiative> {
    let mut ad = Sum::of(0, "To begin with", "Initiative");
    for hero in combatants(world).filter(|figure| figure.side() == HEROES && figure.is_conscious()) {
        hero.bonuses(&mut ad, |effect| if let Effect::Initiative(more) = effect { Some(more) } else { None });
    }
    let winner = match given {
        Some(side) => side,
        None if Check::new(Roller::Side(HEROES), "Initiative", ad).roll(world)?.passed => HEROES,
        None => ENEMIES,
    };
    if winner == HEROES && world.round() == 1 && stalk(world)? {
        return Ok(Initiative { winner, moves_first: winner });
    }
    if let Some(moves_first) = moves_first {
        world.say(Tone::Plain, |world| {
            let (winners, first) = (world.side_name(winner), world.side_name(moves_first));
            let first = if winner == moves_first { String::new() } else { format!("the {first} ") };
            format!("The {winners} win Initiative, and {first}move first.")
        });
        return Ok(Initiative { winner, moves_first });
    }
    world.moment("initiative");
    let prompt = |world: &World| {
        Prompt::new(
            format!("The {} win Initiative. Who moves first?", world.side_name(winner)),
            ["We move first", "They move first"],
        )
    };
    let advice = usize::from(!super::tactics::wants_to_move_first(world, winner));
    let moves_first =
        if world.choose(winner, "who moves first", 2, advice, prompt)? == 0 { winner } else { other(winner) };
    world.say(Tone::Plain, |world| {
        format!(
            "The {} win Initiative and choose to move {}.",
            world.side_name(winner),
            if moves_first == winner { "first" } else { "second" }
        )
    });
    Ok(Initiative { winner, moves_first })
}

/// True if any Stalker has won a turn before the fight.
fn stalk(world: &mut World) -> Flow<bool> {
    let able =
        combatants(world).filter(|it| it.side() == HEROES && it.is_conscious() && it.has_effect(Effect::Stalker));
    let mut stalkers = Vec::new();
    for id in able.map(|figure| figure.id).collect::<Vec<_>>() {
        if Check::of(world, id, "Stalking", Score::Knowledge, 0)?.roll(world)?.passed {
            world.say(Tone::Grave, |world| format!("{} strikes before anyone else can stir.", world.name(id)));
            stalkers.push(id);
        }
    }
    if let Some(opening) = world.edit::<Opening>(Id::TABLE).filter(|_| !stalkers.is_empty()) {
        opening.was_stalked = true;
        for id in world.figures().filter(|id| !stalkers.contains(id)).collect::<Vec<_>>() {
            world.put(id, Surprised);
        }
    }
    Ok(!stalkers.is_empty())
}
