//! The three fumble tables.

use bevy_ecs::prelude::*;

use super::{
    super::{
        checks::{Chart, Check, Lower, locate, pick, tell, throw},
        content::{self, Class, Force, Mishap, School, Weapon},
        fighter::{Fighter, fighter},
        health, items,
        scene::Scene,
        state::*,
        statuses,
    },
    blow::Blow,
};
use crate::{
    battle::{Dice, Flow, Id, Narrator, Sum, Table, Tone},
    files::Name,
};

/// However often a table says to roll again.
const MOST_ROLLS: u8 = 8;

struct Fumbler<'a> {
    id: Id,
    weapon: &'a Weapon,
    foe: Option<Id>,
}

/// Gives the blow that a fumbled parry lets through.
pub fn roll(world: &mut World, id: Id, weapon: &Weapon, foe: Option<Id>, is_parry: bool) -> Flow<Option<Force>> {
    let table = match weapon.class {
        Class::Natural => "Natural",
        _ if weapon.is_missile() => "Missile",
        _ => "Melee",
    };
    let (content, fumbler) = (content::of(world), Fumbler { id, weapon, foe });
    let rows = content.fumbles.get(Name::new(table)).map_or(&[][..], |table| &table.rows);
    let (mut rolled, mut due, mut opening) = (0, 1, None);
    world.call(id, "Fumble");
    while rolled < due.min(MOST_ROLLS) {
        rolled += 1;
        let number = throw(world, id, Dice::of(1, 100), "the fumble table")?;
        let Some(row) = rows.iter().find(|row| number <= row.to.into()) else { continue };
        let (says, does) = (&row.says, if is_parry && !row.parry.is_empty() { &row.parry } else { &row.does });
        tell(
            world,
            Tone::Blow,
            id,
            format_args!("fumbles the {}, and {says}", if is_parry { "parry" } else { "attack" }),
        );
        for &mishap in does {
            match mishap {
                Mishap::RollAgain(times) => due = due.saturating_add(times),
                Mishap::FoeHits(force) => opening = opening.max(Some(force)),
                mishap => fumbler.suffer(world, mishap)?,
            }
        }
    }
    Ok(opening)
}

impl Fumbler<'_> {
    fn lose(&self, world: &mut World, state: State, count: i32) -> Flow {
        let before = fighter(world, self.id)?.power(state);
        statuses::give(world, self.id, Status::of(state, before + count.max(1)));
        Ok(())
    }

    fn suffer(&self, world: &mut World, mishap: Mishap) -> Flow {
        let (id, round, at) = (self.id, world.round(), world.pose(self.id).at);
        let count = |world: &mut World, dice| throw(world, id, dice, "how many").map(|count| count.max(0));
        let lasting = |world: &mut World, status: Status, dice, less: u32| -> Flow {
            let rounds = count(world, dice)? as u32;
            statuses::give(world, id, status.until((round + rounds).saturating_sub(less)));
            Ok(())
        };
        let figure = fighter(world, id)?;
        let hand = items::hand_of(&figure, self.weapon.name);
        match mishap {
            Mishap::LoseAttacks(dice) => {
                count(world, dice).and_then(|count| self.lose(world, State::LostAttacks, count))?
            }
            Mishap::LoseParries(dice) => {
                count(world, dice).and_then(|count| self.lose(world, State::LostParries, count))?
            }
            Mishap::LoseBoth(dice) => {
                let count = count(world, dice)?;
                [State::LostAttacks, State::LostParries]
                    .into_iter()
                    .try_for_each(|state| self.lose(world, state, count))?;
            }
            Mishap::LoseDodge => self.lose(world, State::LostDodges, 1)?,
            Mishap::NoAttacks(dice) => lasting(world, Status::new(State::NoAttacks), dice, 0)?,
            Mishap::NoParry => statuses::give(world, id, Status::new(State::NoParry).until(round)),
            Mishap::ShieldFalls => {
                let hand = (0..2).find(|&hand| figure.in_hand(hand).is_some_and(|it| it.class == Class::Shield));
                hand.into_iter().for_each(|hand| items::let_fall(world, id, hand, at, 0));
            }
            Mishap::ArmorFalls => {
                let part = locate(world, id, id, Chart::Melee)?.name;
                change(world, id, |kit: &mut Kit| kit.bare.extend((!kit.bare.contains(&part)).then_some(part)));
                tell(world, Tone::Quiet, id, format_args!("'s {} is bare", Lower(part)));
            }
            Mishap::Fall => health::fall_down(world, id)?,
            Mishap::StayDown(dice) => lasting(world, Status::new(State::Floored), dice, 1)?,
            Mishap::HalfMove(dice) => lasting(world, Status::new(State::Lamed), dice, 0)?,
            Mishap::Dazzled(penalty, dice) => {
                let count = count(world, dice)?;
                statuses::give(world, id, Status { count, ..Status::of(State::Dazzled, penalty) });
            }
            Mishap::Blinded(dice) => {
                let count = count(world, dice)?;
                statuses::give(world, id, Status { count, ..Status::new(State::Blinded) });
            }
            Mishap::Exposed(bonus) => statuses::give(world, id, Status::of(State::Exposed, bonus).until(round + 1)),
            Mishap::Shaken(penalty, dice) => lasting(world, Status::of(State::Shaken, penalty), dice, 0)?,
            Mishap::Drop(dice) if let Some(hand) = hand => {
                let rounds = count(world, dice)? as u32;
                items::let_fall(world, id, hand, at, rounds);
            }
            Mishap::Fling(dice) if let Some(hand) = hand => {
                let (cells, ways): (_, Vec<_>) = (count(world, dice)?, world.map().grid.facings().collect());
                let (way, scene) = (pick(world, id, &ways, "which way")?.unwrap_or_default(), Scene::bare(world));
                let next =
                    |&from: &_| Some(scene.map.grid.step(from, way)).filter(|&to| scene.step_cost(from, to).is_some());
                let end = std::iter::successors(Some(at), next).take(cells as usize + 1).last().unwrap_or(at);
                drop(scene);
                items::let_fall(world, id, hand, end, 0);
            }
            Mishap::Wear(dice) => count(world, dice).and_then(|points| items::dent(world, id, self.weapon, points))?,
            Mishap::Shatter if hand.is_some() => {
                let chance = Sum::of(100 - self.enchantment(&figure), "100% less its spells", "The Fumble");
                if chance.total() >= 100 || Check::plain(id, "the weapon shattering", chance).passes(world)? {
                    items::dent(world, id, self.weapon, self.weapon.armor.max(1).into())?;
                }
            }
            Mishap::HitFriend(force) => Blow::stray(&figure, self.friend(&figure), self.weapon, force).land(world)?,
            Mishap::HitSelf(force) => Blow::stray(&figure, id, self.weapon, force).land(world)?,
            Mishap::HurtLimb(dice) => self.hurt_limb(world, dice)?,
            _ => {}
        }
        Ok(())
    }

    /// What the spells on the weapon take off its chance of shattering.
    fn enchantment(&self, figure: &Fighter) -> i32 {
        let spells = figure.vitals.statuses.iter().filter(|status| status.on == Some(self.weapon.name));
        let is_divine = |status: &Status| {
            status
                .magic
                .and_then(|it| figure.content.spells.get(it.spell))
                .is_some_and(|it| it.school == School::Divine)
        };
        spells.map(|status| status.power * if is_divine(status) { 20 } else { 10 }).sum()
    }

    /// The nearest within reach, or for a missile the nearest to its line. Failing one, itself.
    fn friend(&self, figure: &Fighter) -> Id {
        let (scene, from) = (Scene::of(figure.world), figure.pose.at);
        let to = self.foe.filter(|_| self.weapon.is_missile()).map(|foe| figure.world.pose(foe).at);
        let friends = scene.pieces.iter().filter(|it| it.side == figure.side && it.id != figure.id && !it.is_spirit);
        let near = friends.filter(|it| {
            if to.is_some() {
                scene.sees(from, it.pose.at)
            } else {
                scene.reaches(from, it.pose.at, self.weapon.reach.into())
            }
        });
        near.min_by_key(|it| scene.distance(from, it.pose.at) + to.map_or(0, |to| scene.distance(it.pose.at, to)))
            .map_or(figure.id, |it| it.id)
    }

    fn hurt_limb(&self, world: &mut World, dice: Option<Dice>) -> Flow {
        let figure = fighter(world, self.id)?;
        let limb = figure
            .natural()
            .find(|(weapon, _)| weapon.name == self.weapon.name)
            .and_then(|(_, part)| figure.body.part(part));
        let Some(&limb) = limb else { return Ok(()) };
        let damage = match dice {
            Some(dice) => throw(world, self.id, dice, "damage")?,
            None => {
                let armor = figure.armor(limb.name);
                Blow::stray(&figure, self.id, self.weapon, Force::Rolled).roll_damage(world)? - armor
            }
        };
        let damage = health::capped(&fighter(world, self.id)?, &limb, damage).max(0);
        tell(world, Tone::Blow, self.id, format_args!("takes {damage} in the {}", Lower(limb.name)));
        health::wound(world, self.id, Some(limb.name), damage, None)
    }
}
