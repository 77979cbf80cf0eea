//! What a figure can do, whether it may, and the road from declaring it to doing it.

use bevy_ecs::prelude::*;
use serde::{Deserialize, Serialize};

use super::{
    aftermath,
    attack::Attack,
    blessings,
    content::Effect,
    curses, grapple, healing, health,
    movement::{self, Stride},
    rebuke, riding,
    round::Phase,
    scene::Scene,
    scores::{Fighter, change, fighter, options},
    skills,
    state::*,
};
use crate::{
    battle::{Aim, Flow, Foresight, Id, Narrator, Refusal, Table, Tone, refuse},
    files::Name,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Action {
    Move,
    /// With the weapon in hand or a maneuver, by name.
    Strike(Name),
    /// Keeps the attack for a foe's step.
    Hold,
    Defend,
    Charge,
    Grapple,
    Choke,
    CoupDeGrace,
    Draw(Name),
    Reload,
    OpenDoor,
    Pray(Grace),
    Rebuke,
    Curse,
    FirstAid,
    // These are free.
    Release,
    LiftCurse,
    Check(Name),
    // These wait until the fight is over.
    Heal,
    BreakCurse,
    Rest,
    Repair,
}

impl Action {
    pub fn is_attack(self) -> bool {
        use Action::*;
        matches!(self, Strike(_) | Hold | Charge | Grapple | Choke | CoupDeGrace | Rebuke | Curse)
    }

    fn is_free(self) -> bool {
        matches!(self, Self::Release | Self::LiftCurse | Self::Check(_))
    }

    fn is_for_camp(self) -> bool {
        matches!(self, Self::Heal | Self::BreakCurse | Self::Rest | Self::Repair)
    }
}

fn aimed(aim: &Aim) -> Option<Id> {
    if let &Aim::Figure(id) = aim { Some(id) } else { None }
}

/// Whether now is the time for it.
pub fn check_timing(world: &World, figure: &Fighter, action: Action) -> Result<(), Refusal> {
    let is_extra = world.of::<ExtraAction>(Id::TABLE).is_some_and(|extra| extra.0 == figure.id);
    match () {
        () if !figure.is_up() => refuse("It is out of the fight."),
        () if action.is_free() => Ok(()),
        () if aftermath::is_over(world) && (action.is_for_camp() || action == Action::FirstAid) => Ok(()),
        () if aftermath::is_over(world) => refuse("The fight is over."),
        () if action.is_for_camp() => refuse("That has to wait until the fight is over."),
        () if is_extra && action.is_attack() => refuse("A Rebuke's extra action cannot be an attack."),
        () if is_extra => Ok(()),
        () if Phase::of(world) != Phase::Declare || world.has::<Opening>(Id::TABLE) => {
            refuse("Actions are declared at the start of the round.")
        }
        () if figure.is::<Pinned>() => refuse("It is Pinned, and has no action."),
        () if figure.doings.intent == Intent::Lost => refuse("It is Stunned, and has no action this round."),
        () => Ok(()),
    }
}

/// Whether it could do this to anyone at all.
pub fn check_means(world: &World, scene: &Scene, figure: &Fighter, action: Action) -> Result<(), Refusal> {
    let need = |is_so: bool, why: &'static str| if is_so { Ok(()) } else { refuse(why) };
    let allows = |effect| figure.content.allows(effect);
    if movement::is_regrouping(world, figure) && !action.is_free() && !matches!(action, Action::Move | Action::Defend) {
        return refuse("After a charge, a rider spends a round on Regroup: it can only move.");
    }
    if options(world).boxing.is_some() && action.is_attack() {
        let is_fists = |name| figure.content.entries.get(name).is_some_and(|entry| entry.has(Effect::Anyone));
        need(
            action == Action::Hold || matches!(action, Action::Strike(name) if is_fists(name)),
            "A bout is fought with fists alone.",
        )?;
    }
    match action {
        Action::Move => Stride::new(world, scene, figure).map(drop),
        Action::Strike(name) => {
            figure.weapon(name).and_then(|_| need(!figure.kit.unloaded.contains(&name), "It must be reloaded first."))
        }
        Action::Hold => need(figure.melee_weapon().is_some(), "It has nothing to strike with."),
        Action::Charge => riding::may_charge(scene, figure, scene.piece(figure.id)?).map(drop),
        Action::Grapple => {
            need(allows(Effect::Grappling) && figure.kit.mount.is_none(), "It cannot grapple from the saddle.")
        }
        Action::Choke | Action::Release => need(grapple::victim(world, figure.id).is_some(), "It has nobody pinned."),
        Action::CoupDeGrace => {
            need(allows(Effect::CoupDeGrace) && figure.melee_weapon().is_some(), "It has no way to do that.")
        }
        Action::Draw(name) => need(figure.kit.carries.contains(&name), "It does not carry that."),
        Action::Reload => need(
            figure.kit.holds.is_some_and(|name| figure.kit.unloaded.contains(&name)),
            "It holds nothing that needs reloading.",
        ),
        Action::OpenDoor => {
            need(!movement::doors(scene, scene.piece(figure.id)?).is_empty(), "No shut door is beside it.")
        }
        Action::Pray(grace) => need(blessings::scope(figure, grace).is_some(), "It does not know that prayer."),
        Action::Rebuke => rebuke::targets(scene, figure).map(drop),
        Action::Curse => curses::victims(world, figure).map(drop),
        Action::LiftCurse => need(!curses::laid_by(world, figure.id).is_empty(), "Nobody is under its curse."),
        Action::Check(name) => skills::may_roll(world, figure, name).map(drop),
        Action::Heal => healing::flock(world, figure, None).map(drop),
        Action::Repair => aftermath::estimate(figure).map(drop),
        Action::Defend | Action::FirstAid | Action::BreakCurse | Action::Rest => Ok(()),
    }
}

/// Whether it can be done as the board stands.
pub fn check(world: &World, scene: &Scene, figure: &Fighter, action: Action, aim: &Aim) -> Result<(), Refusal> {
    check_means(world, scene, figure, action)?;
    let piece = scene.piece(figure.id)?;
    let other = || aimed(aim).map_or_else(|| refuse("That needs a figure to aim at."), |id| scene.piece(id));
    let foe = || match other()? {
        other if other.side == piece.side => refuse("That is a friend."),
        other if !other.is_up => refuse("It is down already."),
        other => Ok(other),
    };
    match action {
        Action::Move => match aim {
            Aim::Route(poses) => Stride::new(world, scene, figure)?.check(&movement::cells(poses)),
            _ => refuse("A move needs a route."),
        },
        Action::Strike(name) => scene.line_up(piece, foe()?, figure.weapon(name)?).map(drop),
        Action::Charge => riding::course(scene, figure, piece, foe()?).map(drop),
        Action::Grapple => grapple::may_grapple(scene, figure, &fighter(world, foe()?.id)?),
        Action::CoupDeGrace => match (other()?, figure.melee_weapon()) {
            (other, Some(weapon)) if other.side != piece.side && world.has::<Unconscious>(other.id) => {
                scene.line_up(piece, other, weapon).map(drop)
            }
            _ => refuse("That is for an unconscious foe."),
        },
        Action::Pray(grace) => blessings::recipients(scene, figure, grace, aim).map(drop),
        Action::FirstAid => {
            healing::may_aid(figure, &fighter(world, other()?.id)?)?;
            if aftermath::is_over(world) { Ok(()) } else { scene.touch(piece, other()?) }
        }
        Action::Heal => healing::flock(world, figure, aimed(aim)).map(drop),
        Action::BreakCurse => curses::breaking(figure, &fighter(world, other()?.id)?).map(drop),
        _ => Ok(()),
    }
}

/// Declares an action, or does it at once if it is one that does not wait for the initiative.
pub fn perform(world: &mut World, id: Id, action: Action, aim: &Aim) -> Flow {
    let figure = fighter(world, id)?;
    check_timing(world, &figure, action)?;
    check(world, &Scene::of(world), &figure, action, aim)?;
    if action.is_free() || aftermath::is_over(world) {
        return carry_out(world, id, action, aim);
    }
    if world.is_foreseeing() {
        change(world, id, |doings: &mut Doings| doings.intent = Intent::Declared(action, aim.clone()));
        return carry_out(world, id, action, aim);
    }
    if world.has::<ExtraAction>(Id::TABLE) {
        world.strip::<ExtraAction>(Id::TABLE);
        return carry_out(world, id, action, aim);
    }
    change(world, id, |doings: &mut Doings| doings.intent = Intent::Declared(action, aim.clone()));
    Ok(())
}

/// Does something that has passed its check.
pub fn carry_out(world: &mut World, id: Id, action: Action, aim: &Aim) -> Flow {
    let target = aimed(aim).unwrap_or(id);
    if !matches!(action, Action::Choke | Action::Defend | Action::Hold | Action::LiftCurse | Action::Check(_)) {
        grapple::free_from(world, id, "is let go");
    }
    match action {
        Action::Move => {
            let path = if let Aim::Route(poses) = aim { movement::cells(poses) } else { Vec::new() };
            movement::preview(world, id, &path);
            if world.is_foreseeing() { Ok(()) } else { movement::walk(world, id, &path) }
        }
        Action::Strike(name) => Attack::line_up(world, id, target, fighter(world, id)?.weapon(name)?)?.resolve(world),
        Action::Hold | Action::Release => Ok(()),
        Action::Defend => {
            world.foresee(|world, forecast| {
                forecast.effect = fighter(world, id)
                    .map(|figure| format!("Defense {} this round.", figure.defense(None).total()))
                    .unwrap_or_default();
            });
            Ok(())
        }
        Action::Charge => riding::charge(world, id, target),
        Action::Grapple => grapple::grapple(world, id, target),
        Action::Choke => grapple::choke(world, id),
        Action::CoupDeGrace => health::coup_de_grace(world, id, target),
        Action::Draw(name) => {
            change(world, id, |kit: &mut Kit| {
                if let Some(index) = kit.carries.iter().position(|carried| *carried == name) {
                    let drawn = kit.carries.remove(index);
                    kit.carries.extend(kit.holds.replace(drawn));
                }
            });
            world.say(Tone::Plain, |world| format!("{} takes up the {name}.", world.name(id)));
            Ok(())
        }
        Action::Reload => {
            change(world, id, |kit: &mut Kit| kit.unloaded.retain(|name| Some(*name) != kit.holds));
            world.say(Tone::Quiet, |world| format!("{} reloads.", world.name(id)));
            Ok(())
        }
        Action::OpenDoor => movement::open_doors(world, id),
        Action::Pray(grace) => blessings::begin(world, id, grace, aim),
        Action::Rebuke => rebuke::rebuke(world, id),
        Action::Curse => curses::invoke(world, id),
        Action::LiftCurse => {
            curses::lift_all(world, id);
            Ok(())
        }
        Action::FirstAid => healing::first_aid(world, id, target, !aftermath::is_over(world)),
        Action::Check(name) => skills::roll(world, id, name),
        Action::Heal => healing::heal(world, id, aimed(aim)),
        Action::BreakCurse => curses::try_to_break(world, id, target),
        Action::Rest => aftermath::rest(world, id),
        Action::Repair => aftermath::repair(world, id),
    }
}
