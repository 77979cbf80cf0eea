//! Those who fight only as they are told: befriended animals, zombies and djinn, and the taunted.

use bevy_ecs::prelude::*;

use super::super::{
    action::{self, Action},
    attack::{self, Manner},
    checks::{Check, Contender, Opposed},
    content::{Effect, Mind, Score},
    grapple, movement,
    scene::Scene,
    scores::{Combatant, combatant, effects, note},
    state::*,
};
use crate::battle::{Aim, Figure, Flow, Foresight, Id, Narrator, Out, Refusal, Side, Table, Tone, refuse};

fn is_live_foe(figure: &Combatant, id: Id) -> bool {
    figure.world.of::<Figure>(id).is_some_and(|it| it.side != figure.side()) && !figure.world.has::<Out>(id)
}

pub fn is_inert(figure: &Combatant) -> bool {
    figure.get::<Minion>().is_some_and(|minion| match minion.bond {
        Bond::Pact => !figure.doings().is_bidden,
        Bond::Friendship | Bond::Undeath => !minion.quarry.is_some_and(|id| is_live_foe(figure, id)),
    })
}

pub fn taunter(figure: &Combatant) -> Option<Id> {
    figure.get::<Taunted>().filter(|taunted| taunted.is_goaded && is_live_foe(figure, taunted.by)).map(|it| it.by)
}

/// The one foe that it is to go for.
pub fn quarry(figure: &Combatant) -> Option<Id> {
    taunter(figure).or_else(|| figure.get::<Minion>()?.quarry.filter(|&id| is_live_foe(figure, id)))
}

pub fn of(world: &World, master: Id, bond: Bond) -> Option<Id> {
    let mut theirs = world.all::<Minion>().filter(|(_, minion)| (minion.master, minion.bond) == (master, bond));
    theirs.find(|(id, _)| !world.has::<Dead>(*id)).map(|(id, _)| id)
}

/// Whether an Action is one that a figure with a quarry may take.
pub fn obeys(figure: &Combatant, action: &Action, aim: &Aim) -> Result<(), Refusal> {
    let Some(quarry) = quarry(figure) else { return Ok(()) };
    let is_attack = action.attack().is_some();
    if taunter(figure).is_none() {
        let strays = (is_attack || *action == Action::Grapple) && *aim != Aim::Figure(quarry);
        return if strays { refuse(format!("It has been set on {}.", figure.world.name(quarry))) } else { Ok(()) };
    }
    let scene = Scene::of(figure.world);
    let (piece, foe) = (scene.piece(figure.id)?, scene.piece(quarry)?);
    let mut attacks =
        figure.weapons().flat_map(|weapon| [Manner::Strike, Manner::Shoot].map(|manner| (weapon, manner)));
    let is_able = attacks.any(|(weapon, manner)| {
        attack::permit(figure, &weapon, manner).is_ok() && scene.line_up(piece, foe, manner.mode(&weapon)).is_ok()
    });
    let is_bound = is_able && !figure.is_helpless() && !figure.stats.is_image;
    if is_bound && !(is_attack && *aim == Aim::Figure(quarry)) {
        return refuse(format!("It has been taunted, and must attack {}.", figure.world.name(quarry)));
    }
    Ok(())
}

pub fn change_side(world: &mut World, id: Id, side: Side) {
    grapple::leave_pile(world, id);
    if let Some(figure) = world.edit::<Figure>(id) {
        figure.side = side;
    }
}

pub fn is_animal(figure: &Combatant) -> bool {
    figure.stats.mind == Mind::Animal && figure.attribute(Score::Knowledge) <= 0
}

fn persuade(world: &mut World, by: Id, what: &'static str) -> Flow<bool> {
    let check = Check::of(world, by, what, Score::Knowledge, 0)?;
    check.foresee(world);
    let passed = check.roll(world)?.passed;
    world.verdict(passed).map(|()| passed)
}

pub fn befriend(world: &mut World, by: Id, target: Id) -> Flow {
    let (scene, animal) = (Scene::of(world), combatant(world, target)?);
    let range = effects!(combatant(world, by)?, Effect::Befriend(hexes) => i32::from(hexes)).max().unwrap_or(0);
    let (piece, other) = (scene.piece(by)?, scene.piece(target)?);
    if !is_animal(&animal) || other.size.is_large() || !animal.is_conscious() || other.side == piece.side {
        return refuse("Only a wild animal of one hex can be befriended.");
    } else if animal.is::<Summoned>() || animal.is::<Controlled>() {
        return refuse("That one is in a spell's grip.");
    } else if piece.gap(other) > range {
        return refuse(format!("It must be within {range} hexes."));
    }
    world.foresee(|_, forecast| forecast.effect = "It comes over to this side, and stops fighting".into());
    let passed = persuade(world, by, "Befriending")?;
    world.say(Tone::Plain, |world| {
        format!("{} {} {}.", world.name(by), if passed { "befriends" } else { "fails to befriend" }, world.name(target))
    });
    if passed {
        change_side(world, target, world.side(by));
        world.put(target, Minion { master: by, bond: Bond::Friendship, quarry: None });
        world.call(target, "Befriended");
    }
    Ok(())
}

pub fn may_direct(figure: &Combatant, bond: Bond) -> Result<(), Refusal> {
    let is_action = action::task(figure.world) == Some(Task::Act);
    match of(figure.world, figure.id, bond) {
        None => refuse("It has no such servant."),
        Some(id) if figure.world.has::<Out>(id) || figure.world.side(id) != figure.side() => {
            refuse("That servant cannot obey.")
        }
        _ if bond != Bond::Friendship && is_action => refuse("That is done in place of moving."),
        _ if bond == Bond::Friendship && !figure.has_effect(Effect::Command) => refuse("That needs Animal Handler II."),
        _ if is_action && figure.doings().moved > Some(0) => refuse("That takes a whole turn, and it has moved."),
        _ => Ok(()),
    }
}

pub fn direct(world: &mut World, by: Id, bond: Bond, aim: &Aim) -> Flow {
    let Some(id) = of(world, by, bond) else { return refuse("It has no such servant.") };
    let (master, servant) = (combatant(world, by)?, combatant(world, id)?);
    let quarry = if let Aim::Figure(foe) = *aim { Some(foe).filter(|&foe| is_live_foe(&master, foe)) } else { None };
    let was_inert = is_inert(&servant);
    let obeys = match bond {
        Bond::Pact => {
            let [aggressor, defender] =
                [master, servant].map(|it| Contender::new(world, it.id, it.attribute(Score::Knowledge)));
            let contest = Opposed::plain("Mastery", aggressor, defender);
            let passed = contest.roll(world)?.passed;
            world.verdict(passed).map(|()| passed)?
        }
        _ if quarry.is_none() => return refuse("Pick a conscious foe for it to attack."),
        Bond::Friendship => persuade(world, by, "Handling")?,
        Bond::Undeath => true,
    };
    world.say(Tone::Plain, |world| match quarry.filter(|_| bond != Bond::Pact) {
        _ if !obeys => format!("{} pays {} no heed.", world.name(id), world.name(by)),
        Some(foe) => format!("{} sets {} on {}.", world.name(by), world.name(id), world.name(foe)),
        None => format!("{} bows to {} for this turn.", world.name(id), world.name(by)),
    });
    if !obeys {
        return Ok(());
    }
    world.put(id, Minion { master: by, bond, quarry: quarry.filter(|_| bond != Bond::Pact) });
    note(world, id, |doings| doings.is_bidden = true);
    let servant = combatant(world, id)?;
    let can_move = movement::rooted(world, &servant).is_ok() && !servant.is::<Stunned>() && !servant.is::<Surprised>();
    if was_inert && can_move && action::task(world) == Some(Task::Move) {
        note(world, id, |doings| doings.moved = None);
    }
    Ok(())
}
