//! Raging, taunting, tumbling and drawing on the move.

use bevy_ecs::prelude::*;

use super::{
    super::{
        asking::pick,
        attack, charms,
        checks::Check,
        content::{Draw, Effect, Feat, Score},
        health, items,
        scene::Scene,
        scores::{Combatant, combatant, effects, note},
        state::*,
        stride::Gait,
        travel::{self, Journey},
    },
    timing,
};
use crate::{
    battle::{Flow, Foresight, Id, Narrator, Out, Refusal, Table, Tone, refuse},
    files::Name,
    grid::Pose,
};

pub fn rage_cost(figure: &Combatant) -> Option<u8> {
    effects!(figure, Effect::Berserk(cost) => cost).next()
}

/// Begins a rage, or ends it.
pub fn berserk(world: &mut World, id: Id) -> Flow {
    let begins = !world.has::<Berserk>(id);
    charms::mark(world, id, begins, Berserk { since: world.round() });
    charms::refresh(world, id);
    world.call(id, if begins { "Berserk" } else { "Calm" });
    world.say(Tone::Plain, |world| {
        format!("{} {}.", world.name(id), if begins { "goes Berserk" } else { "calms down" })
    });
    if begins {
        pay_for_rage(world, id);
    }
    Ok(())
}

/// At its slot, on each turn after the first.
pub fn keep_raging(world: &mut World, id: Id) {
    if world.of::<Berserk>(id).is_some_and(|rage| rage.since < world.round()) {
        pay_for_rage(world, id);
    }
}

fn pay_for_rage(world: &mut World, id: Id) {
    let cost = combatant(world, id).ok().and_then(|figure| rage_cost(&figure)).unwrap_or(0);
    world.say(Tone::Quiet, |world| format!("{} takes {cost} Exhaustion for the rage.", world.name(id)));
    health::exhaust(world, id, cost.into());
}

pub fn taunt(world: &mut World, by: Id, target: Id) -> Flow {
    let (scene, figure) = (Scene::of(world), combatant(world, by)?);
    let (piece, foe) = (scene.piece(by)?, scene.piece(target)?);
    if foe.side == piece.side || world.has::<Out>(target) {
        return refuse("Only a conscious foe can be taunted.");
    } else if !figure.has_effect(Effect::TauntMany) && !scene.threatens(foe, piece) && !scene.threatens(piece, foe) {
        return refuse("It can taunt only a foe that is Embattled with it.");
    } else if world.of::<Taunted>(target).is_some_and(|taunted| taunted.by == by || taunted.is_goaded) {
        return refuse("That one has been taunted already this turn.");
    }
    let mut check = Check { target: Some(target), ..Check::of(world, by, "Taunt", Score::Knowledge, 0)? };
    check.ad.add(-combatant(world, target)?.attribute(Score::Knowledge), "The foe's Knowledge", "Taunt");
    check.foresee(world);
    world.foresee(|_, forecast| forecast.effect = "It must attack the taunter this turn, if it can".into());
    let is_goaded = check.roll(world)?.passed;
    world.verdict(is_goaded)?;
    note(world, by, |doings| doings.taunted = true);
    world.put(target, Taunted { by, is_goaded });
    if is_goaded {
        world.strip::<Defending>(target);
        world.call(target, "Taunted");
    }
    world.say(Tone::Plain, |world| {
        format!("{} {} {}'s taunt.", world.name(target), if is_goaded { "rises to" } else { "ignores" }, world.name(by))
    });
    Ok(())
}

pub fn may_tumble(figure: &Combatant) -> Result<(), Refusal> {
    let doings = figure.doings();
    if !figure.has_effect(Effect::Tumble) || figure.is::<Prone>() {
        refuse("It cannot Tumble.")
    } else if doings.stumbled || (doings.tumbled && !figure.has_effect(Effect::TumbleOn)) {
        refuse("It has done its tumbling for this turn.")
    } else if !figure.is::<Embattled>() && !doings.tumbled {
        refuse("It is not Embattled, so it can simply move.")
    } else if i32::from(doings.moved.unwrap_or(0)) >= figure.movement().total() {
        refuse("It has no Movement left.")
    } else {
        Ok(())
    }
}

pub fn tumble(world: &mut World, id: Id, route: &[Pose]) -> Flow {
    let journey = Journey::plan(world, id, Gait::Tumble, route)?;
    let scene = Scene::of(world);
    let piece = scene.piece(id)?;
    let foes: Vec<Id> = scene.foes(piece).filter(|foe| scene.threatens(foe, piece)).map(|foe| foe.id).collect();
    let (check, count) =
        (Check::of_feat(world, id, "Tumble", Score::Athletics, 0, Some(Feat::Jumping))?, foes.len().max(1));
    check.foresee(world);
    world.foresee(|_, forecast| {
        forecast.warnings.push(format!("Checks to pass: {count}. Failing, it falls or is attacked."))
    });
    let mut passed = true;
    for _ in 0..count {
        passed = passed && check.clone().roll(world)?.passed;
    }
    world.verdict(passed)?;
    note(world, id, |doings| {
        (doings.tumbled, doings.stumbled) = (true, !passed);
        doings.moved = Some(doings.moved.unwrap_or(0).saturating_add(passed.into()));
    });
    world.say(Tone::Plain, |world| {
        format!("{} {}.", world.name(id), if passed { "tumbles" } else { "fluffs a tumble" })
    });
    if passed {
        return journey.travel(world);
    }
    let label = |falls| String::from(if falls { "Fall prone" } else { "Take their attacks" });
    let text = |world: &World| format!("Does {} fall, or give each foe a free attack?", world.name(id));
    let ways: &[bool] = if foes.is_empty() { &[false] } else { &[false, true] };
    if pick(world, id, "tumble", ways, label, text)? == Some(true) {
        travel::knock_prone(world, id);
        return Ok(());
    }
    for foe in foes {
        let weapon = combatant(world, foe)
            .ok()
            .and_then(|foe| foe.weapons().find(|it| it.strikes() && foe.can_wield(it).is_ok()));
        weapon.map_or(Ok(()), |weapon| attack::follow_up(world, foe, id, &weapon))?;
    }
    Ok(())
}

pub fn quick_draw(world: &mut World, id: Id, wanted: &[Name]) -> Flow {
    let figure = combatant(world, id)?;
    let is_chancy = timing::quick_draw(&figure) == Some(Draw::WithACheck) && figure.doings().moved.is_some();
    note(world, id, |doings| doings.quick_drew = true);
    if is_chancy {
        let check = Check::of(world, id, "Quick Draw", Score::Athletics, 0)?;
        check.foresee(world);
        let passed = check.roll(world)?.passed;
        world.verdict(passed)?;
        if !passed {
            world.say(Tone::Plain, |world| format!("{} fumbles the Quick Draw.", world.name(id)));
            return Ok(());
        }
    }
    items::ready(world, id, wanted)
}
