//! Whether a figure may do something, and if not, why.

use super::{
    action::Action,
    aid,
    combat::{self, allowance, grapple, impale, missiles, objects},
    content::{Class, Rule, Special, Weapon},
    fighter::{Fighter, fighter},
    hazards, items,
    magic::{self, Casting, spirits},
    routes,
    scene::Scene,
    state::*,
};
use crate::{
    battle::{Aim, Refusal, refuse},
    files::Name,
};

pub type Verdict = Result<(), Refusal>;

pub fn need(is_so: bool, why: &'static str) -> Verdict {
    if is_so { Ok(()) } else { refuse(why) }
}

pub fn aimed<'w>(figure: &Fighter<'w>, aim: &Aim) -> Result<Fighter<'w>, Refusal> {
    match *aim {
        Aim::Figure(id) => fighter(figure.world, id),
        _ => refuse("That needs a figure to aim at."),
    }
}

/// A weapon that it can attack with just now.
pub fn wielded<'w>(figure: &Fighter<'w>, name: Name) -> Result<&'w Weapon, Refusal> {
    let Some(weapon) = figure.wielding(name) else {
        return refuse(format!("It does not have the {} ready.", super::checks::Lower(name)));
    };
    need(weapon.rule.is_some() || figure.allows(Rule::WeaponAttack), "Nobody has the skill to attack with that.")?;
    need(!figure.is(State::NoAttacks) && !figure.is(State::Blinded), "After its fumble, it cannot attack yet.")?;
    let is_clogged = weapon.class == Class::Shield && impale::weight_in_shield(figure) >= impale::CLOGGED;
    need(!is_clogged, "Too much is stuck in that shield.")?;
    need(!spirits::is_beset(figure), "Weapons are no use while it is locked in spirit combat.")?;
    Ok(weapon)
}

pub fn may_move(figure: &Fighter) -> Verdict {
    need(figure.held_by().is_none(), "It is held fast.")?;
    need(hazards::sunk_in(figure).is_none(), "It must climb out first.")
}

/// Whether it could do this to anyone at all.
pub fn means(figure: &Fighter, scene: &Scene, action: Action) -> Verdict {
    need(action.rule().is_none_or(|rule| figure.allows(rule)), "That is not among this encounter's rules.")?;
    let weapon = action.weapon().map(|name| wielded(figure, name)).transpose()?;
    let is_kept_in_hand = |it: &Weapon| it.in_melee.is_some() && matches!(action, Action::Strike(_));
    need(
        weapon.is_none_or(|it| it.is_missile() == action.is_shot() || is_kept_in_hand(it)),
        "That weapon is not used in that way.",
    )?;
    let has_edge = weapon.is_none_or(|it| it.special != Special::Hold);
    match action {
        Action::Split(_) => {
            need(weapon.is_some_and(|it| combat::can_split(figure, it)), "Splitting takes a skill of 100%.")
        }
        Action::Set(_) => need(weapon.is_some_and(|it| it.can_be_set), "Only a spear or the like can be set."),
        Action::Sunder(_) => need(has_edge, "That breaks nothing."),
        Action::Smash(_) => {
            need(has_edge && !objects::within_reach(figure, scene).is_empty(), "Nothing beside it can be smashed.")
        }
        Action::Shoot(_) | Action::Volley(_) => weapon.map_or(Ok(()), |weapon| missiles::is_loaded(figure, weapon)),
        Action::Reload => {
            need(figure.kit.hands.iter().flatten().any(|it| it.unloaded > 0), "It has nothing to reload.")
        }
        Action::Immobilize | Action::Throw => grapple::may_follow_up(figure, action).map(drop),
        Action::Move | Action::RunPast => may_move(figure),
        Action::Stand => {
            need(figure.is(State::Prone), "It is on its feet.")?;
            need(!figure.vitals.plight.cannot_stand, "Its wounds keep it down.")?;
            need(!figure.is(State::Floored), "After its fall, it cannot get up yet.")
        }
        Action::Climb => hazards::way_out(figure, scene).map(drop),
        Action::OpenDoor => need(scene.doors(figure.pose.at, false).next().is_some(), "No shut door is beside it."),
        Action::PickUp(name) => items::may_pick_up(figure, name).map(drop),
        Action::Ready(name, grip) => items::may_ready(figure, name, grip),
        Action::Spell(name, points, boost) => Casting::new(figure, name, points, boost).map(drop),
        Action::Cast(name) => Casting::least(figure, name).map(drop),
        Action::Abort => need(magic::carried(figure).is_some(), "It is not in the middle of a spell."),
        Action::FirstAid => aid::permit(figure),
        Action::Manifest => need(figure.is_spirit() && !figure.is(State::Visible), "It can be seen already."),
        Action::Haunt => need(figure.is_spirit(), "Only a spirit can begin spirit combat."),
        Action::Disengage => need(!scene.engagers(figure, figure.pose.at).is_empty(), "No foe has it engaged."),
        Action::SwapEdge => {
            need(figure.held().any(|it| it.special == Special::Either), "Its weapon works only one way.")
        }
        _ => Ok(()),
    }
}

/// Whether there is room for it in the round that it has stated so far.
pub fn fits(figure: &Fighter, action: Action) -> Verdict {
    let stated =
        |is_meant: &dyn Fn(Action) -> bool| figure.doings.acts.iter().filter(|act| is_meant(act.action)).count();
    let is_pending = figure.doings.acts.iter().any(|act| act.action == action && act.done.is_none());
    match action {
        Action::Split(_) => need(stated(&|it| it == action) < 2, "An attack splits only in two.")?,
        _ if action.is_shot() => need(stated(&Action::is_shot) == 0, "It is shooting already this round.")?,
        Action::Strike(_) | Action::Spell(..) => {}
        Action::Disengage => need(figure.doings.acts.is_empty(), "Disengaging takes the whole round.")?,
        _ => need(!is_pending, "It has said so already.")?,
    }
    allowance::may_state(figure, action)
}

fn foe<'w>(figure: &Fighter<'w>, aim: &Aim) -> Result<Fighter<'w>, Refusal> {
    let target = aimed(figure, aim)?;
    need(target.id != figure.id && (target.side != figure.side || figure.is(State::Maddened)), "That is a friend.")?;
    need(!target.is(State::Dead), "It is dead.")?;
    need(!target.is_spirit(), "Weapons pass through a spirit. Only its magic points can be worn down.")?;
    Ok(target)
}

/// Whether it can be done to this target, once it is within reach.
pub fn check(figure: &Fighter, scene: &Scene, action: Action, aim: &Aim) -> Verdict {
    means(figure, scene, action)?;
    match action {
        Action::Strike(_) => foe(figure, aim).map(drop),
        Action::Split(_) => {
            foe(figure, aim)?;
            let halves = figure.doings.acts.iter().filter(|act| act.action == action && act.aim == *aim);
            need(halves.count() <= usize::from(figure.doings.is_stated), "The two halves go to different foes.")
        }
        Action::Sunder(_) => need(foe(figure, aim)?.held().next().is_some(), "It holds nothing to strike at."),
        Action::Smash(_) => {
            let is_near = matches!(aim, Aim::Cell(cell) if objects::within_reach(figure, scene).contains(cell));
            need(is_near, "That is for a door or furniture beside it.")
        }
        Action::Shoot(name) | Action::Volley(name) => {
            let target = foe(figure, aim)?;
            missiles::line_up(figure, scene, wielded(figure, name)?, &target)?;
            need(action == Action::Shoot(name) || scene.mass(target.id, figure.id).len() > 1, "It is in no crowd.")
        }
        Action::Extract => impale::stuck_in(figure, &aimed(figure, aim)?).map(drop),
        Action::Move | Action::RunPast => routes::check(figure, scene, action, aim),
        Action::Spell(name, points, boost) => Casting::new(figure, name, points, boost)?.check(figure, scene, aim),
        Action::Cast(name) => Casting::least(figure, name)?.check(figure, scene, aim),
        Action::FirstAid => aid::check_patient(&aimed(figure, aim)?),
        Action::Haunt => spirits::may_haunt(figure, &aimed(figure, aim)?),
        _ => Ok(()),
    }
}
