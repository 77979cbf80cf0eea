//! From a hit to a wound: the Crit Die, the damage roll and protection.

use bevy_ecs::prelude::*;

use super::{
    afflictions,
    aim::Line,
    checks::CRIT_DIE,
    content::{Class, Weapon},
    crits,
    facing::Sector,
    facing::sector,
    health,
    karma::{Stakes, with_karma},
    scores::combatant,
    state::{Grudges, Hero, Prone, other},
};
use crate::battle::{Dice, Event, Flow, Foresight, Id, Narrator, Roller, Rolls, Sum, Table, Tone};

/// What happens to damage dice on their way to a wound: add, double, then subtract.
#[derive(Clone, Default)]
pub struct Toll {
    pub bonus: Sum,
    pub is_doubled: bool,
    pub protection: Sum,
}

impl Toll {
    pub fn of_blow(world: &World, line: &Line, victim: Id, weapon: &Weapon, torches: i32) -> Flow<Self> {
        let mut bonus = Sum::default();
        bonus.add(weapon.is(Class::Axe), "Axe", "Weapon Class Abilities");
        bonus.add(weapon.in_pile.filter(|_| line.is_inside_pile).unwrap_or(0), "In a pile", "Grappling");
        let figure = combatant(world, victim)?;
        let mut protection = figure.protection();
        let is_faced =
            !figure.is::<Prone>() && sector(world.size(victim), world.pose(victim), line.from) == Sector::Front;
        if let Some(shield) = figure.shield().filter(|_| is_faced) {
            protection.add(shield.armor, shield.name.as_str(), "Shields");
        }
        protection.add(torches, "Torch", "Defense Die");
        if weapon.is(Class::Hammer) {
            protection.add(-protection.total().clamp(0, 2), "Hammer", "Weapon Class Abilities");
        }
        Ok(Self { bonus, is_doubled: false, protection })
    }

    fn after(&self, rolled: i32) -> i32 {
        ((rolled + self.bonus.total()) * if self.is_doubled { 2 } else { 1 } - self.protection.total()).max(0)
    }

    pub fn foresee(&self, world: &mut World, dice: Dice) {
        world.foresee(|_, forecast| {
            let parts = |sum: &Sum, sign: i32| {
                sum.0.iter().map(|part| format!(", {:+} {}", sign * part.amount, part.reason)).collect::<String>()
            };
            let (least, most) = (self.after(dice.least()), self.after(dice.most()));
            forecast.effect =
                format!("{least} to {most} damage ({dice}{}{})", parts(&self.bonus, 1), parts(&self.protection, -1));
        });
    }
}

/// Rolls damage, with Karma on offer, and gives the wound that it would do.
pub fn roll_damage(
    world: &mut World,
    roller: Id,
    victim: Id,
    what: &'static str,
    dice: Dice,
    toll: &Toll,
) -> Flow<i32> {
    let roll = |world: &mut World| {
        let caption = |world: &World| format!("{what} to {}: {dice}", world.name(victim));
        let (rolled, faces) = world.roll_dice(Roller::Figure(roller), dice, &caption)?;
        let amount = toll.after(rolled);
        world.emit(|world| Event::Rolled {
            figure: Some(roller),
            caption: caption(world),
            dice: faces.iter().map(|(die, face)| die.show(*face)).collect(),
            result: if amount == rolled {
                format!("{amount} damage")
            } else {
                format!("{rolled} rolled, {amount} damage")
            },
            passed: None,
        });
        world.detail(|_| {
            let faces: Vec<_> = faces.iter().map(|(die, face)| die.word(*face)).collect();
            let mut lines = vec![format!("{what}: {dice} rolled {}, making {rolled}", faces.join(" and "))];
            lines.extend(toll.bonus.lines());
            lines.extend(toll.is_doubled.then(|| "×2 Two stars (Critical Success)".into()));
            lines.extend(
                toll.protection
                    .0
                    .iter()
                    .map(|part| crate::battle::Modifier { amount: -part.amount, ..*part }.to_string()),
            );
            lines.push(format!("= {amount}"));
            lines.join("\n  ")
        });
        Ok((rolled, amount))
    };
    let side = world.side(victim);
    // Only a hero who could have been spared is worth stopping the game for.
    let fatal = combatant(world, victim)
        .ok()
        .filter(|victim| victim.is::<Hero>() && victim.is_conscious())
        .map(|victim| victim.hp());
    let fatal = fatal.filter(|&hp| toll.after(dice.least()) < hp);
    let stakes = |&(rolled, amount): &(i32, i32)| {
        let matters = fatal.is_some_and(|hp| amount >= hp);
        let against = match (2 * rolled).cmp(&(dice.least() + dice.most())) {
            _ if matters => Some(side),
            std::cmp::Ordering::Greater => Some(side).filter(|_| amount > 0),
            std::cmp::Ordering::Less => Some(other(side)),
            std::cmp::Ordering::Equal => None,
        };
        Stakes { against, matters }
    };
    Ok(with_karma(world, "Damage", roll, stakes)?.1)
}

/// How well a blow landed.
#[derive(Clone, Copy, Default)]
pub struct Hit {
    pub is_crit: bool,
    pub torches: i32,
    /// It was meant for someone else.
    pub is_stray: bool,
}

pub fn land_blow(world: &mut World, line: &Line, victim: Id, weapon: &Weapon, hit: Hit) -> Flow {
    let by = line.by;
    let crit = if hit.is_crit { roll_crit(world, by, victim, weapon)? } else { crits::Crit::default() };
    let toll = Toll { is_doubled: crit.doubles, ..Toll::of_blow(world, line, victim, weapon, hit.torches)? };
    let amount = if crit.spares { 0 } else { roll_damage(world, by, victim, "Damage", weapon.damage, &toll)? };
    world.say(Tone::Blow, |world| {
        let how = match (hit.is_stray, hit.is_crit) {
            (true, _) => "accidentally hits",
            (_, true) => "crits",
            _ => "hits",
        };
        let harm = if amount == 0 { ", but does no damage".into() } else { format!(" for {amount}") };
        format!("{} {how} {}{harm} ({}).", world.name(by), world.name(victim), weapon.name)
    });
    if let Some(grudges) = world.edit::<Grudges>(victim) {
        grudges.latest_hitter = Some(by);
    }
    health::wound(world, victim, amount, Some(by));
    if amount > 0 && !line.mode.is_spell() {
        afflictions::envenom(world, by, victim);
    }
    if crit.has_effect { crits::inflict(world, by, victim, weapon) } else { Ok(()) }
}

fn roll_crit(world: &mut World, by: Id, victim: Id, weapon: &Weapon) -> Flow<crits::Crit> {
    let roll = |world: &mut World| {
        let face = world.roll(Roller::Figure(by), CRIT_DIE, &|world| format!("{}: a Crit!", world.name(by)))?;
        let result = crits::FACES[face].describe(weapon);
        world.emit(|world| {
            let caption = format!("{}: Crit Die", world.name(by));
            Event::Rolled {
                figure: Some(by),
                caption,
                dice: vec![CRIT_DIE.show(face)],
                result: result.clone(),
                passed: None,
            }
        });
        world.detail(|_| format!("Crit Die: {}. {result} (Critical Success)", CRIT_DIE.word(face)));
        Ok(crits::FACES[face])
    };
    world.moment("crit");
    let sides = [world.side(by), world.side(victim)];
    let crit = with_karma(world, "Crit Die", roll, |crit| Stakes {
        against: Some(sides[usize::from(crit.doubles)]),
        matters: false,
    })?;
    crit.settle(world, by, weapon)
}
