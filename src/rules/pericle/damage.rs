//! From a hit to a wound: the Crit Die, the damage roll and protection.

use bevy_ecs::prelude::*;

use smallvec::SmallVec;

use super::{
    afflictions,
    aim::Line,
    checks::CRIT_DIE,
    content::{Class, Effect, Weapon},
    crits,
    disciplines::{flurry, riders},
    health,
    karma::{Stakes, with_karma},
    magic::lasting,
    protection::Cause,
    scores::combatant,
    state::{Grudges, Hero, other},
};
use crate::battle::{Dice, Event, Flow, Foresight, Id, Narrator, Roller, Rolls, Sum, Table, Tone};

/// What happens to damage dice on their way to a wound: add, double, then subtract.
#[derive(Clone, Default)]
pub struct Toll {
    /// More dice, each with its cause.
    pub dice: SmallVec<[(&'static str, Dice); 1]>,
    pub bonus: Sum,
    /// Why, for each time that it is doubled.
    pub doublings: SmallVec<[&'static str; 2]>,
    /// Half goes back to the attacker.
    pub is_shared: bool,
    /// The dice are rolled twice, and the lower total kept.
    pub is_dulled: bool,
    pub protection: Sum,
    pub soak: Sum,
    /// What stops all of it.
    pub ward: Option<&'static str>,
}

impl Toll {
    pub const TWO_STARS: &'static str = "Two stars (Critical Success)";

    /// For harm that armor does nothing against.
    pub fn on(world: &World, victim: Id, cause: Cause) -> Flow<Self> {
        let figure = combatant(world, victim)?;
        Ok(Self { soak: figure.soak(cause), ward: figure.ward(cause), ..Self::default() })
    }

    pub fn of_blow(world: &World, line: &Line, victim: Id, weapon: &Weapon, hit: &Hit) -> Flow<Self> {
        let (mut toll, attacker, figure) =
            (Self::on(world, victim, hit.cause)?, combatant(world, line.by)?, combatant(world, victim)?);
        toll.bonus.add(weapon.is(Class::Axe), "Axe", "Weapon Class Abilities");
        toll.bonus.add(weapon.in_pile.filter(|_| line.is_inside_pile).unwrap_or(0), "In a pile", "Grappling");
        match hit.cause {
            Cause::Blow => riders::add_damage(&attacker, line, weapon, hit, &mut toll),
            Cause::Arcane => toll.bonus.add(attacker.bending(), "Element", "Elemental Bending"),
            Cause::Spell => {}
        }
        toll.doublings.extend(hit.is_charge.then_some("A charge (Polearm Charge)"));
        toll.is_shared = line.mode.is_melee() && figure.has_charm(Effect::Ricochet);
        toll.is_dulled = hit.is_crit && figure.has_effect(Effect::DullsCrits);
        toll.protection =
            figure.protection_from(line, weapon, hit.torches, hit.is_symbol && flurry::is_aimed(&attacker, weapon));
        Ok(toll)
    }

    fn with_more(&self, dice: Dice) -> Dice {
        self.dice.iter().fold(dice, |sum, (_, more)| sum.and(*more))
    }

    pub fn after(&self, rolled: i32) -> i32 {
        let whole = (rolled + self.bonus.total()) * (1 << self.doublings.len());
        let through = (if self.is_shared { (whole + 1) / 2 } else { whole } - self.protection.total()).max(0);
        if self.ward.is_some() { 0 } else { (through - self.soak.total()).max(0) }
    }

    fn lines(&self) -> Vec<String> {
        let mut lines: Vec<_> = self.dice.iter().map(|(name, dice)| format!("with {dice} for {name}")).collect();
        lines.extend(self.is_dulled.then(|| "the lower of two rolls (Runestones)".into()));
        lines.extend(self.bonus.lines());
        lines.extend(self.doublings.iter().map(|why| format!("×2 {why}")));
        lines.extend(self.is_shared.then(|| "halved, rounding up (Ricochet Attack)".into()));
        let taken = self.protection.0.iter().chain(&self.soak.0);
        lines.extend(taken.map(|part| crate::battle::Modifier { amount: -part.amount, ..*part }.to_string()));
        lines.extend(self.ward.map(|ward| format!("all stopped by {ward}")));
        lines
    }

    pub fn foresee(&self, world: &mut World, dice: Dice) {
        world.foresee(|_, forecast| {
            let parts = |sum: &Sum, sign: i32| {
                sum.0.iter().map(|part| format!(", {:+} {}", sign * part.amount, part.reason)).collect::<String>()
            };
            let all = self.with_more(dice);
            let (least, most) = (self.after(all.least()), self.after(all.most()));
            let more: String = self.dice.iter().map(|(name, dice)| format!(", +{dice} {name}")).collect();
            let (bonus, less) = (parts(&self.bonus, 1), parts(&self.protection, -1) + &parts(&self.soak, -1));
            let doubled = if self.doublings.is_empty() { "" } else { ", doubled" };
            forecast.effect = format!("{least} to {most} damage ({dice}{more}{bonus}{doubled}{less})");
            forecast.warnings.extend(self.ward.map(|ward| format!("{ward} stops all of it.")));
            forecast.warnings.extend(self.is_shared.then(|| "Half of it comes back on the attacker.".into()));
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
    roll_before_toll(world, roller, victim, what, dice, toll).map(|rolled| toll.after(rolled))
}

fn roll_before_toll(
    world: &mut World,
    roller: Id,
    victim: Id,
    what: &'static str,
    dice: Dice,
    toll: &Toll,
) -> Flow<i32> {
    let dice = toll.with_more(dice);
    let roll = |world: &mut World| {
        let caption = |world: &World| format!("{what} to {}: {dice}", world.name(victim));
        let first = world.roll_dice(Roller::Figure(roller), dice, &caption)?;
        let second = toll.is_dulled.then(|| world.roll_dice(Roller::Figure(roller), dice, &caption)).transpose()?;
        let (rolled, faces) = second.filter(|second| second.0 < first.0).unwrap_or(first);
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
            lines.extend(toll.lines());
            lines.extend((lines.len() > 1).then(|| format!("= {amount}")));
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
    Ok(with_karma(world, "Damage", roll, stakes)?.0)
}

/// How well a blow landed.
#[derive(Clone, Copy, Default)]
pub struct Hit {
    pub is_crit: bool,
    /// The Action Die showed a success icon.
    pub is_symbol: bool,
    pub torches: i32,
    /// It was meant for someone else.
    pub is_stray: bool,
    /// The first attack of an Action.
    pub is_first: bool,
    pub is_charge: bool,
    pub may_trip: bool,
    pub cause: Cause,
}

#[derive(Default)]
pub struct Landed {
    pub amount: i32,
    pub tried_trip: bool,
}

pub fn land_blow(world: &mut World, line: &Line, victim: Id, weapon: &Weapon, hit: Hit) -> Flow<Landed> {
    let (by, figure) = (line.by, combatant(world, victim)?);
    if figure.stats.is_image {
        world.say(Tone::Blow, |world| {
            format!("{} hits {}, and it is only an image.", world.name(by), world.name(victim))
        });
        health::vanish(world, victim);
        return Ok(Landed::default());
    }
    let is_shielded = figure.has_magic_shield();
    let mut crit = if hit.is_crit { roll_crit(world, by, victim, weapon)? } else { crits::Crit::default() };
    if hit.is_symbol {
        riders::sunder(world, by, victim, weapon)?;
    }
    let trip = if hit.may_trip { riders::offer_trip(world, line, weapon)? } else { None };
    let mut toll = Toll::of_blow(world, line, victim, weapon, &hit)?;
    toll.bonus.add(-i32::from(trip.unwrap_or(0)), "To trip", "Polearm Trip");
    toll.doublings.extend(crit.doubles.then_some(Toll::TWO_STARS));
    if is_shielded && !toll.doublings.is_empty() {
        (crit, toll.doublings, toll.is_dulled) = (crits::Crit::default(), SmallVec::new(), false);
        lasting::end_granting(world, victim, |effect| matches!(effect, Effect::MagicShield(_)));
        world.say(Tone::Plain, |world| {
            format!("{}'s Magic Shield breaks, and takes the force out of the hit.", world.name(victim))
        });
    }
    let rolled =
        if crit.spares { None } else { Some(roll_before_toll(world, by, victim, "Damage", weapon.damage, &toll)?) };
    let amount = rolled.map_or(0, |rolled| toll.after(rolled));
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
    lasting::disturb(world, victim);
    health::wound(world, victim, amount, Some(by));
    if amount > 0 && !line.mode.is_spell() {
        afflictions::envenom(world, by, victim);
    }
    if let Some((rolled, attacker)) = rolled.filter(|_| toll.is_shared).zip(combatant(world, by).ok()) {
        let (protection, soak, ward) = (attacker.protection(), attacker.soak(Cause::Blow), attacker.ward(Cause::Blow));
        let back = Toll { protection, soak, ward, ..toll.clone() }.after(rolled);
        world.say(Tone::Blow, |world| format!("The blow ricochets onto {} for {back}.", world.name(by)));
        health::wound(world, by, back, Some(victim));
    }
    if crit.has_effect && toll.ward.is_none() {
        crits::inflict(world, by, victim, weapon)?;
    }
    if trip.is_some() {
        riders::trip(world, by, victim)?;
    }
    Ok(Landed { amount, tried_trip: trip.is_some() })
}

pub fn roll_crit(world: &mut World, by: Id, victim: Id, weapon: &Weapon) -> Flow<crits::Crit> {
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
