//! The attack that a step gifts: a foe's one attack of the round, made just before the step or just after.

use bevy_ecs::prelude::*;
use smallvec::SmallVec;

use super::{
    action::Action,
    attack::Attack,
    content::{Band, Weapon},
    scene::{Piece, Scene},
    scores::{Fighter, change, fighter},
    state::{Doings, Intent, Pinned},
};
use crate::{
    battle::{Aim, Asking, Flow, Id, Narrator, Offer, Out, Prompt, Table, Tone, Worth},
    grid::Cell,
};

pub const GIFTED_ATTACK: &str = "Gifted attack";

pub struct Chance {
    pub by: Id,
    /// Before the step, and after it.
    attacks: [Option<Attack>; 2],
    /// It was holding its attack, or had declared it on this very foe.
    is_wanted: bool,
}

/// The melee attack that a figure has declared and not yet spent.
fn unspent<'a>(figure: &Fighter<'a>) -> Option<&'a Weapon> {
    match figure.declared().filter(|_| !figure.doings.is_spent && !figure.is::<Pinned>())? {
        Action::Strike(name) => figure.weapon(name).ok().filter(|weapon| weapon.is_melee()),
        Action::Hold => figure.melee_weapon(),
        _ => None,
    }
}

/// `step` is the mover as it stands before and after.
pub fn chances(world: &World, scene: &Scene, step: &[Piece; 2]) -> SmallVec<[Chance; 1]> {
    let target = step[0].id;
    let chance = |foe: &Piece| {
        let watcher = fighter(world, foe.id).ok()?;
        let weapon = *unspent(&watcher)?;
        let attack = |mover: &Piece| {
            Some(Attack {
                by: foe.id,
                target,
                weapon,
                line: scene.line_up(foe, mover, &weapon).ok()?,
                is_charge: false,
            })
        };
        let attacks = step.each_ref().map(attack);
        let is_wanted = watcher.doings.has_had_slot
            || !matches!(watcher.doings.intent, Intent::Declared(_, Aim::Figure(other)) if other != target);
        attacks.iter().any(Option::is_some).then_some(Chance { by: foe.id, attacks, is_wanted })
    };
    let is_near = |foe: &&Piece| step.iter().any(|mover| scene.gap(foe, mover) <= Band::Long.cells());
    scene.foes(&step[0]).filter(is_near).filter_map(chance).collect()
}

/// The attacks to be made before a step, and those to be made after it.
pub fn claim(world: &mut World, mover: Id, from: Cell, to: Cell) -> Flow<[Vec<Attack>; 2]> {
    let scene = Scene::of(world);
    let piece = scene.piece(mover)?;
    let chances = chances(world, &scene, &[piece.at(from), piece.at(to)]);
    drop(scene);
    let mut claimed = [Vec::new(), Vec::new()];
    for Chance { by, attacks, is_wanted } in chances {
        let open = (0..).zip(attacks).filter_map(|(when, attack)| Some((when, attack?)));
        let open = open.map(|(when, attack)| Ok((when, attack, attack.check(world)?.target(world))));
        let open: Vec<(usize, Attack, i32)> = open.collect::<Flow<_>>()?;
        let best = (1..).zip(&open).min_by_key(|(_, (.., needs))| *needs).map_or(0, |(reply, _)| reply);
        // Striking first at no worse a number leaves nothing to decide.
        let is_plain = open.len() == 1 || best == 1 && open[0].2 == open[1].2;
        let offer = Offer {
            kind: GIFTED_ATTACK,
            worth: if is_wanted { Worth::Matters } else { Worth::Possible },
            replies: open.len() + 1,
            best,
        };
        let reply = match is_wanted && is_plain {
            true => best,
            false => world.offer(world.side(by), offer, |world| {
                let label = |&(when, _, needs): &(usize, Attack, i32)| {
                    format!("Strike {} the step (needs {needs})", ["before", "after"][when])
                };
                let text = format!(
                    "{} steps past {}'s weapon. Spend this round's attack on it?",
                    world.name(mover),
                    world.name(by)
                );
                Prompt::new(text, ["Let it pass".into()].into_iter().chain(open.iter().map(label))).put_to(by)
            })?,
        };
        if let Some(&(when, attack, _)) = reply.checked_sub(1).and_then(|index| open.get(index)) {
            claimed[when].push(attack);
        }
    }
    Ok(claimed)
}

pub fn strike(world: &mut World, mover: Id, attacks: &[Attack]) -> Flow {
    let stood = world.pose(mover).at;
    for attack in attacks {
        if world.has::<Out>(mover) || world.pose(mover).at != stood {
            break;
        }
        change(world, attack.by, |doings: &mut Doings| doings.is_spent = true);
        world.say(Tone::Plain, |world| {
            format!("{}'s step gifts {} an attack.", world.name(mover), world.name(attack.by))
        });
        world.moment("gift");
        super::grapple::free_from(world, attack.by, "is let go");
        attack.resolve(world)?;
    }
    Ok(())
}
