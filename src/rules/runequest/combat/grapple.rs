//! Taking hold of a foe, and locking a limb or throwing it in the next round.

use bevy_ecs::prelude::*;

use super::{
    super::{
        action::Action,
        checks::{Chart, Check, Lower, locate, tell, throw},
        content::{Class, Grade, Special, Stat, Weapon},
        fighter::{Fighter, fighter},
        hazards, health, items,
        permit::need,
        scene::Scene,
        state::*,
    },
    attack::proficiency,
    fumbles,
};
use crate::battle::{Dice, Flow, Foresight, Id, Refusal, Table, Tone, refuse};

/// The natural weapon that it takes hold with.
pub fn grip<'w>(figure: &Fighter<'w>) -> Option<&'w Weapon> {
    figure.natural().map(|(weapon, _)| weapon).find(|weapon| weapon.special == Special::Hold)
}

pub fn held_words(hold: &Holding) -> String {
    hold.part.map_or("shield".into(), |part| Lower(part).to_string())
}

/// A weapon that parries has its arm caught, a shield is caught itself, and a bare hand blocks the hold.
pub fn catch(world: &mut World, by: Id, victim: Id, parry: Option<Weapon>) -> Flow {
    let (target, foe) = (fighter(world, victim)?, world.name(victim));
    let part = match parry {
        Some(weapon) if !weapon.is_item() => {
            tell(world, Tone::Plain, victim, format_args!("blocks the hold"));
            return Ok(());
        }
        Some(weapon) if weapon.class == Class::Shield => None,
        Some(weapon) => target.body.hands.get(items::hand_of(&target, weapon.name).unwrap_or(0)).copied(),
        None => Some(locate(world, by, victim, Chart::Melee)?.name),
    };
    let hold = Holding { victim, part, is_locked: false, since: world.round() };
    tell(world, Tone::Blow, by, format_args!("catches hold of {foe}'s {}", held_words(&hold)));
    if !fighter(world, by)?.is_out {
        world.put(by, hold);
    }
    part_company(world);
    Ok(())
}

pub fn may_follow_up<'w>(figure: &Fighter<'w>, action: Action) -> Result<(Holding, &'w Weapon), Refusal> {
    let Some((&hold, grip)) = figure.world.of::<Holding>(figure.id).zip(grip(figure)) else {
        return refuse("It has hold of nobody.");
    };
    need(hold.since < figure.world.round(), "That comes in the round after the hold is taken.")?;
    let victim = fighter(figure.world, hold.victim)?;
    let is_limb = hold.part.and_then(|part| victim.body.part(part)).is_none_or(|part| part.is.is_limb());
    need(action == Action::Throw || is_limb, "Only a limb or a shield can be immobilized.")?;
    Ok((hold, grip))
}

/// Of two who try at once, a lock comes first and forestalls a throw, and two throws cancel out.
pub fn follow_up(world: &mut World, mut tries: Vec<(Id, Action)>) -> Flow {
    tries.sort_by_key(|(_, action)| *action == Action::Throw);
    let mut winners = Vec::new();
    for (id, action) in tries {
        if action == Action::Throw && winners.iter().any(|(_, won)| *won == Action::Immobilize) {
            tell(world, Tone::Plain, id, format_args!("is locked too tight to throw"));
        } else if work_at_hold(world, id, action)? {
            winners.push((id, action));
        }
    }
    match winners[..] {
        [(id, Action::Throw)] => return throw_down(world, id),
        [(id, Action::Throw), (other, _)] => {
            tell(world, Tone::Plain, id, format_args!("and {} each fail to throw the other", world.name(other)))
        }
        _ => {}
    }
    Ok(())
}

/// Whether it keeps its grip and wins the contest.
fn work_at_hold(world: &mut World, id: Id, action: Action) -> Flow<bool> {
    let figure = fighter(world, id)?;
    let (hold, grip) = may_follow_up(&figure, action)?;
    let (victim, foe) = (fighter(world, hold.victim)?, world.name(hold.victim));
    let contest = match action {
        Action::Throw => {
            let scores =
                (figure.stat(Stat::Str) + figure.stat(Stat::Dex), victim.stat(Stat::Siz) + victim.stat(Stat::Dex));
            Check::contest(&figure, "STR + DEX against SIZ + DEX", scores, victim.id)
        }
        _ => Check::contest(&figure, "STR against STR", (figure.stat(Stat::Str), victim.stat(Stat::Str)), victim.id),
    };
    let check = Check::graded(id, grip.name.as_str(), proficiency(&figure, grip), grip.skills[0]).against(hold.victim);
    let grip = *grip;
    let grade = check.foretell(world).roll(world)?.grade;
    if !grade.succeeds() {
        world.verdict(false)?;
        let_go(world, id);
        if grade == Grade::Fumble {
            fumbles::roll(world, id, &grip, Some(hold.victim), false)?;
        }
        return Ok(false);
    }
    let wins = contest.passes(world)?;
    world.verdict(wins)?;
    world.put(id, Holding { since: world.round(), is_locked: wins && action == Action::Immobilize, ..hold });
    match action {
        _ if !wins => tell(world, Tone::Plain, id, format_args!("keeps hold of {foe}, but no more")),
        Action::Immobilize => tell(world, Tone::Blow, id, format_args!("immobilizes {foe}'s {}", held_words(&hold))),
        _ => {}
    }
    Ok(wins)
}

fn throw_down(world: &mut World, id: Id) -> Flow {
    let Some(victim) = world.of::<Holding>(id).map(|hold| hold.victim) else { return Ok(()) };
    world.strip::<Holding>(id);
    tell(world, Tone::Blow, id, format_args!("throws {}", world.name(victim)));
    let_go(world, victim);
    if !Check::characteristic(&fighter(world, victim)?, Stat::Dex, 5, "breaking its fall").passes(world)? {
        let part = locate(world, id, victim, Chart::Melee)?;
        let damage = throw(world, id, Dice::of(1, 6), "the throw")?;
        hazards::bruise(world, victim, &part, damage, "the throw", Some(id))?;
    }
    health::fall_down(world, victim)
}

pub fn let_go(world: &mut World, id: Id) {
    if let Some(hold) = world.of::<Holding>(id).copied() {
        world.strip::<Holding>(id);
        tell(world, Tone::Quiet, id, format_args!("loses hold of {}", world.name(hold.victim)));
    }
}

fn end_holds(world: &mut World, is_over: impl Fn(&World, Id, &Holding) -> bool) {
    let over: Vec<Id> =
        world.all::<Holding>().filter(|(id, hold)| is_over(world, *id, hold)).map(|(id, _)| id).collect();
    over.into_iter().for_each(|id| let_go(world, id));
}

/// Those who are no longer side by side.
pub fn part_company(world: &mut World) {
    end_holds(world, |world, id, hold| !Scene::bare(world).reaches(world.pose(id).at, world.pose(hold.victim).at, 1));
}

/// A hold lasts only while it is worked at each round.
pub fn loosen(world: &mut World) {
    end_holds(world, |world, _, hold| hold.since < world.round());
}
