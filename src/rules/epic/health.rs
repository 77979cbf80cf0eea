//! Falling, dying and coming round.

use bevy_ecs::prelude::*;

use super::{
    curses, grapple, movement,
    scene::Scene,
    scores::{change, fighter},
    state::*,
};
use crate::battle::{Event, Flow, Id, Narrator, Out, Table, Tone};

/// Brings a figure's condition into line with its hit points.
pub fn take_stock(world: &mut World, id: Id) -> Flow {
    let figure = fighter(world, id)?;
    let (hp, stun_check) = (figure.hp(), figure.sheet.stun_check());
    if hp > 0 {
        return if figure.is::<Unconscious>() { wake(world, id) } else { Ok(()) };
    }
    let is_dead = hp <= -stun_check;
    if figure.is::<Dead>() || (!is_dead && figure.is::<Unconscious>()) {
        return Ok(());
    }
    world.strip::<(Unconscious, Beaten)>(id);
    if is_dead {
        world.put(id, Dead);
        curses::lift_all(world, id);
    } else {
        world.put(id, Unconscious);
    }
    world.call(id, if is_dead { "Dead" } else { "Unconscious" });
    world.say(Tone::Grave, |world| {
        format!("{} {}.", world.name(id), if is_dead { "dies" } else { "falls unconscious" })
    });
    leave_the_fight(world, id);
    Ok(())
}

pub fn leave_the_fight(world: &mut World, id: Id) {
    world.put(id, Out);
    world.strip::<(Stunned, Shoved, Held, Pinned, Praying, Regrouping)>(id);
    change(world, id, |doings: &mut Doings| (doings.intent, doings.is_spent) = (Intent::Lost, true));
    grapple::part(world);
}

/// If someone stands over it, it gets up on the nearest free ground.
pub fn wake(world: &mut World, id: Id) -> Flow {
    let scene = Scene::of(world);
    let piece = scene.piece(id)?;
    let search = crate::grid::Search::new(piece.pose, 30, |crate::grid::Step { to: from, .. }, steps| {
        let here = piece.at(from.at);
        if scene.in_the_way(&here).next().is_some() {
            let open = scene.map.grid.neighbours(from.at).filter(|&to| scene.can_slide(&here, to));
            steps.extend(open.map(|at| crate::grid::Step { to: piece.at(at).pose, cost: 1, risk: 0, ends: false }));
        }
    });
    let free =
        search.reached().map(|(_, step)| step.to.at).find(|&at| scene.in_the_way(&piece.at(at)).next().is_none());
    let here = piece.pose.at;
    drop(scene);
    // With no room at all it stays down, until it is next tended.
    let Some(free) = free else { return Ok(()) };
    world.strip::<(Unconscious, Dead, Beaten, Out)>(id);
    if free != here {
        movement::shift(world, id, &[free]);
    }
    world.say(Tone::Plain, |world| format!("{} is up again.", world.name(id)));
    Ok(())
}

/// Healing goes to Deferred Damage first. Gives how much did some good.
pub fn restore(world: &mut World, id: Id, amount: i32) -> Flow<i32> {
    let Wounds { lost, deferred, .. } = fighter(world, id)?.wounds;
    let soothed = amount.clamp(0, deferred.max(0));
    let healed = (amount - soothed).clamp(0, lost.max(0));
    change(world, id, |wounds: &mut Wounds| {
        (wounds.lost, wounds.deferred) = (lost - healed, deferred - soothed);
    });
    world.emit(|_| Event::Healed { figure: id, amount: healed });
    Ok(soothed + healed)
}

pub fn coup_de_grace(world: &mut World, by: Id, id: Id) -> Flow {
    let victim = fighter(world, id)?;
    let amount = victim.hp() + victim.sheet.stun_check();
    world.emit(|world| Event::Struck { figure: by, at: world.pose(id).at, missile: None });
    change(world, id, |wounds: &mut Wounds| wounds.lost += amount);
    world.say(Tone::Blow, |world| format!("{} gives {} the coup de grace.", world.name(by), world.name(id)));
    take_stock(world, id)
}
