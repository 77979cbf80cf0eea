//! Pushing a foe back with a shield or bare hands, and hooking what it holds.

use bevy_ecs::prelude::*;

use super::super::{
    aim::{self, Line, Mode},
    asking::{pick, pick_way},
    attack, charms,
    checks::Check,
    content::{Effect, Reach, Score, Weapon},
    force::{self, Landing},
    magic::fields,
    movement,
    scene::Scene,
    scores::{Combatant, combatant, effects},
    state::Hooked,
    travel,
};
use crate::{
    battle::{Flow, Foresight, Id, Narrator, Refusal, Table, Tone, refuse},
    grid::{Cell, Grid},
};

fn can_push(world: &World, line: &Line) -> Result<(), Refusal> {
    let scene = Scene::of(world);
    let target = scene.piece(line.target)?;
    let is_fit = target.is_standing() && !target.size.is_large() && line.distance() == 1;
    if is_fit { Ok(()) } else { refuse("Only a standing foe of one hex can be pushed.") }
}

/// Whether a shield is to bash, and whether it is to push.
pub fn use_of_shield(world: &mut World, line: &Line) -> Flow<(bool, bool)> {
    let figure = combatant(world, line.by)?;
    let uses: &[_] = match figure.has_effect(Effect::ShieldPush) && can_push(world, line).is_ok() {
        true if figure.has_effect(Effect::BashAndPush) => &[(true, true), (true, false), (false, true)],
        true => &[(true, false), (false, true)],
        false => &[(true, false)],
    };
    let label = |both: (bool, bool)| {
        String::from(if both == (true, true) {
            "Both"
        } else if both.0 {
            "Bash"
        } else {
            "Push"
        })
    };
    let text =
        |world: &World| format!("Does {}'s shield bash {}, or push?", world.name(line.by), world.name(line.target));
    Ok(pick(world, line.by, "bash or push", uses, label, text)?.unwrap_or_default())
}

/// As an Action, in place of an attack.
pub fn shove(world: &mut World, by: Id, target: Id) -> Flow {
    let line = aim::line_up(world, by, target, Mode::Melee(Reach::Adjacent), true)?;
    can_push(world, &line)?;
    world.foresee(|_, forecast| forecast.effect = "Pushes it back one hex".into());
    push(world, &line)
}

pub fn push(world: &mut World, line: &Line) -> Flow {
    let (by, target) = (line.by, line.target);
    if can_push(world, line).is_err() || !combatant(world, by).is_ok_and(|figure| figure.is_conscious()) {
        return Ok(());
    }
    let mut check = Check { target: Some(target), ..Check::of(world, by, "Push", Score::Might, 0)? };
    check.ad.add(-combatant(world, target)?.might(), "The foe's Might", "Shield Bash");
    check.foresee(world);
    attack::launch(world, line);
    let passed = check.roll(world)?.passed;
    world.verdict(passed)?;
    world.say(Tone::Plain, |world| {
        format!("{} {} {} back.", world.name(by), if passed { "pushes" } else { "cannot push" }, world.name(target))
    });
    if passed && give_ground(world, line)? { follow(world, by, line.to) } else { Ok(()) }
}

/// True if it left its hex.
fn give_ground(world: &mut World, line: &Line) -> Flow<bool> {
    let (scene, target) = (Scene::of(world), line.target);
    let (piece, back) = (scene.piece(target)?, Grid::Hex.direction(line.from, line.to).unwrap_or_default());
    let ways = [0, 1, -1].map(|turn| Grid::Hex.step(line.to, Grid::Hex.turn(back, turn)));
    let landings = ways.map(|cell| scene.landing(piece, cell));
    let is_safe = |nth: usize| {
        landings[nth] == Landing::Ground
            && scene.is_empty(ways[nth], target)
            && fields::over(world, &[ways[nth]]).next().is_none()
    };
    let safe: Vec<Cell> = (0..3).filter(|&nth| is_safe(nth)).map(|nth| ways[nth]).collect();
    let mut to = pick_way(world, line.by, "push", line.to, &ways, "Which way is it pushed?")?;
    if to.is_some_and(|to| !safe.contains(&to))
        && Check::of(world, target, "Footing", Score::Athletics, 0)?.roll(world)?.passed
    {
        to =
            pick_way(world, target, "retreat", line.to, &safe, "It keeps its footing. Which way does it give ground?")?;
    }
    match ways.into_iter().zip(landings).find(|(way, _)| Some(*way) == to) {
        None | Some((_, Landing::Blocked(_))) => {
            world.say(Tone::Plain, |world| format!("{} has nowhere to go, and falls.", world.name(target)));
            travel::knock_prone(world, target);
            Ok(false)
        }
        Some((to, landing)) => force::send(world, target, to, landing).map(|_| true),
    }
}

fn follow(world: &mut World, by: Id, vacated: Cell) -> Flow {
    let (scene, figure) = (Scene::of(world), combatant(world, by)?);
    let piece = scene.piece(by)?;
    if piece.size.is_large()
        || movement::rooted(world, &figure).is_err()
        || scene.landing(piece, vacated) != Landing::Ground
    {
        return Ok(());
    }
    let label = |steps| String::from(if steps { "Step forward" } else { "Stay" });
    if pick(world, by, "follow", &[true, false], label, |world| format!("Does {} follow?", world.name(by)))?
        == Some(true)
    {
        force::send(world, by, vacated, Landing::Ground)?;
    }
    Ok(())
}

/// The weapon that it can hook with, and the modifier for that.
pub fn hooker(figure: &Combatant) -> Option<(Weapon, i8)> {
    let held = |name| figure.weapons().find(|weapon| weapon.name == name);
    effects!(figure, Effect::Hook { weapon, ad } => (weapon, ad)).find_map(|(name, ad)| Some((held(name)?, ad)))
}

pub fn hook(world: &mut World, by: Id, target: Id) -> Flow {
    let Some((weapon, ad)) = hooker(&combatant(world, by)?) else { return refuse("It has nothing to hook with.") };
    let line = aim::line_up(world, by, target, Mode::Melee(weapon.reach), true)?;
    let foe = combatant(world, target)?;
    let arms = foe
        .in_hand()
        .iter()
        .map(|item| item.name)
        .filter(|&name| foe.content.items.get(name).is_some_and(|it| it.is_arms()));
    let arms: Vec<_> = arms.collect();
    let Some(item) = pick(world, by, "hook", &arms, |name| name.to_string(), |_| "What does it hook?".into())? else {
        return refuse("That one holds no weapon or shield.");
    };
    world.foresee(|_, forecast| forecast.effect = "No damage, but a weapon or shield is useless for a turn".into());
    let mut own = aim::own_check(world, &line, Some(&weapon), "Attack")?;
    own.ad.add(ad, "Hooking", "Abilities");
    if attack::roll_to_hit(world, &line, weapon.name, own)?.0.passed {
        world.put(target, Hooked { item, by, since: world.round() });
        charms::refresh(world, target);
        world.call(target, "Hooked");
        world.say(Tone::Blow, |world| format!("{} hooks {}'s {item}.", world.name(by), world.name(target)));
    }
    Ok(())
}
