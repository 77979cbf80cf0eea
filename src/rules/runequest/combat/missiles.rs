//! Range, ammunition and the rate of fire.

use bevy_ecs::prelude::*;

use super::{
    super::{
        action::Action,
        checks::tell,
        content::{Class, Rate, Stat, Weapon},
        fighter::{Fighter, fighter},
        items,
        permit::{Verdict, need},
        scene::Scene,
        state::*,
        timing::LAST_RANK,
    },
    attack::Attack,
};
use crate::{
    battle::{Aim, Flow, Id, Table, Tone},
    grid::Cell,
};

/// Effective and greatest.
pub fn range(figure: &Fighter, weapon: &Weapon) -> (i32, i32) {
    let (effective, greatest) = (weapon.range.0.into(), i32::from(weapon.range.1));
    (effective, if weapon.class == Class::Improvised { greatest.min(figure.stat(Stat::Str) - 1) } else { greatest })
}

pub fn is_loaded(figure: &Fighter, weapon: &Weapon) -> Verdict {
    need(weapon.class != Class::Projectile || figure.kit.missiles > 0, "It has nothing left to shoot.")?;
    need(figure.item(weapon.name).is_none_or(|item| item.unloaded == 0), "It must reload first.")
}

pub fn line_up(figure: &Fighter, scene: &Scene, weapon: &Weapon, target: &Fighter) -> Verdict {
    need(scene.distance(figure.pose.at, target.pose.at) <= range(figure, weapon).1, "Out of range.")?;
    need(scene.sees(figure.pose.at, target.pose.at), "Something solid is in the way.")
}

pub fn reload(world: &mut World, id: Id) {
    change(world, id, |kit: &mut Kit| {
        kit.hands.iter_mut().flatten().for_each(|item| item.unloaded = item.unloaded.saturating_sub(1))
    });
    tell(world, Tone::Quiet, id, format_args!("works at reloading"));
}

/// How things stood as a missile was loosed, since a fumble or a knockback may change them.
pub struct Shot {
    attack: Attack,
    action: Action,
    hand: Option<usize>,
    lands_at: Cell,
}

impl Shot {
    pub fn of(world: &World, attack: Attack, action: Action) -> Self {
        let hand = fighter(world, attack.by).ok().and_then(|by| items::hand_of(&by, attack.weapon.name));
        Self { attack, action, hand, lands_at: world.pose(attack.target).at }
    }

    /// Spends the missile, and lines up another if the round has room for it.
    pub fn follow_through(self, world: &mut World) -> Flow {
        let Self { attack: Attack { by, target, weapon, .. }, action, hand, lands_at } = self;
        match (weapon.class, hand) {
            (Class::Projectile, Some(hand)) => change(world, by, |kit: &mut Kit| {
                kit.missiles = kit.missiles.saturating_sub(1);
                if let (Rate::Rounds(rounds), Some(item)) = (weapon.rate, &mut kit.hands[hand]) {
                    item.unloaded = rounds.saturating_sub(1);
                }
            }),
            (Class::Thrown, Some(hand)) => {
                if let Some(item) = world.edit::<Kit>(by).and_then(|kit| kit.hands[hand].take()) {
                    items::lay(world, item, by, lands_at, 0);
                }
                items::take_out(world, by, weapon.name, hand);
            }
            _ => {}
        }
        let (figure, again) = (fighter(world, by)?, Act::new(action, Aim::Figure(target)));
        let has_another =
            figure.wielding(weapon.name).is_some() && is_loaded(&figure, &weapon).is_ok() && figure.has_wits();
        if weapon.rate == Rate::ByRank
            && has_another
            && figure.pending().is_none()
            && figure.doings.timing.rank(&figure, &again, None) <= LAST_RANK
        {
            change(world, by, |doings: &mut Doings| doings.acts.push(again));
        }
        Ok(())
    }
}
