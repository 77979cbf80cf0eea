//! Rolling an attack's damage: once for all its targets, with each one's bonuses on top (§7.1, §7.3).

use bevy_ecs::prelude::*;
use smallvec::SmallVec;

use super::{
    asking,
    attack::{Assault, Mark},
    content::{Amount, Kind, Knack, Stat, Trait},
    doing::{Doing, Span},
    fighter::{Holder, fighter},
    harm::Packet,
    state::Sheet,
};
use crate::{
    battle::{Dice, Faces, Flow, Id, Narrator, Table},
    files::Name,
};

/// Some dice of one kind of damage, and what a crit adds to them.
#[derive(Clone, Copy)]
struct Part {
    kind: Kind,
    plain: i32,
    crit: i32,
}

/// Dice that a trait adds, or takes away.
#[derive(Clone, Copy, PartialEq)]
struct Bonus {
    source: Name,
    kind: Kind,
    count: i8,
    sides: u8,
}

pub struct Rolled {
    /// The attack's own. With none, it deals no damage.
    base: SmallVec<[Part; 2]>,
    bonuses: SmallVec<[(Bonus, Part); 2]>,
    /// How many more times a crit rolls the dice.
    crit_rolls: u8,
    is_maximized: bool,
}

impl Rolled {
    pub fn new(
        world: &mut World,
        doing: &mut Doing,
        marks: &[Mark],
        assault: Assault,
        is_maximized: bool,
    ) -> Flow<Self> {
        let crit_rolls =
            marks.iter().find(|mark| mark.is_crit && mark.is_hit).map_or(0, |mark| mark.prospect.crit_rate - 1);
        let mut rolled = Self { base: SmallVec::new(), bonuses: SmallVec::new(), crit_rolls, is_maximized };
        let user = fighter(world, doing.user())?;
        let is_grazed =
            |mark: &Mark| doing.act.span == Span::Area && fighter(world, mark.id).is_ok_and(|it| !it.is_mighty());
        if assault.damage.is_nothing()
            || user.has_knack(Knack::Harmless, doing.on(None))
            || !marks.iter().any(|mark| mark.is_hit || is_grazed(mark))
        {
            return Ok(rolled);
        }
        let mut amounts: SmallVec<[Amount; 2]> = smallvec::smallvec![assault.damage];
        amounts[0].rank_dice = amounts[0].rank_dice.saturating_add(std::mem::take(&mut doing.extra_dice));
        user.scan(doing.on(None), &|it| matches!(it, Trait::Also(_)), &mut |found, _| {
            if let Trait::Also(amount) = found {
                amounts.push(*amount);
            }
        });
        drop(user);
        if let Some(Some(plain)) = doing.kept_damage {
            rolled.base.push(Part { kind: doing.act.kind, plain, crit: 0 });
            return Ok(rolled);
        }
        let (mut faces, die) = (Faces::new(), doing.rank_die(world));
        for &amount in &amounts {
            let mut part =
                Part { kind: amount.kind.unwrap_or(doing.act.kind), plain: doing.flat(world, amount, None), crit: 0 };
            for dice in [amount.dice, (amount.rank_dice, die)] {
                rolled.throw(world, doing.user(), dice, &mut part, &mut faces)?;
            }
            rolled.base.push(part);
        }
        let total = rolled.base.iter().map(|part| part.plain + part.crit).sum();
        let caption = |world: &World| {
            let words = |&amount: &Amount| {
                asking::dice_of(world, doing, amount).and(Dice::flat(doing.flat(world, amount, None))).to_string()
            };
            format!(
                "Damage: {}{}",
                amounts.iter().map(words).collect::<Vec<_>>().join(" and "),
                if crit_rolls > 0 { ", with a crit's dice" } else { "" }
            )
        };
        let caption = (!faces.is_empty() && world.is_narrated()).then(|| caption(world));
        asking::show(world, doing.user(), &faces, |_| caption.unwrap_or_default(), total);
        doing.kept_damage = doing.kept_damage.map(|_| Some(rolled.base[0].plain));
        Ok(rolled)
    }

    /// Of its first kind, with no crit.
    pub fn plain(&self) -> Option<i32> {
        self.base.first().map(|part| part.plain)
    }

    fn throw(
        &self,
        world: &mut World,
        roller: Id,
        (count, sides): (u8, u8),
        part: &mut Part,
        shown: &mut Faces,
    ) -> Flow {
        for nth in (0..=self.crit_rolls).filter(|_| count > 0) {
            let dice = Dice::of(count, sides);
            let (rolled, faces) = if self.is_maximized {
                (dice.most(), Faces::new())
            } else {
                asking::throw(world, roller, dice, "damage")?
            };
            *(if nth == 0 { &mut part.plain } else { &mut part.crit }) += rolled;
            shown.extend(faces);
        }
        Ok(())
    }

    fn bonuses_on(world: &World, doing: &Doing, target: Id) -> Flow<SmallVec<[Bonus; 2]>> {
        let (user, victim, mut found) = (fighter(world, doing.user())?, fighter(world, target)?, SmallVec::new());
        let mut add = |it: &Trait, holder: &Holder| {
            let granter = world.of::<Sheet>(holder.origin.by).map_or(user.profile.rank, |sheet| sheet.0.rank);
            let (kind, count, sides) = match *it {
                Trait::Dice(count) => (doing.act.kind, count, user.profile.rank.die()),
                Trait::Lends(amount) | Trait::Suffers(amount) => {
                    (amount.kind.unwrap_or(holder.origin.element), amount.rank_dice as i8, granter.die())
                }
                _ => return,
            };
            found.push(Bonus { source: Name::new(holder.reason), kind, count, sides });
        };
        user.scan(doing.on(Some(target)), &|it| matches!(it, Trait::Dice(_) | Trait::Lends(_)), &mut add);
        victim.scan(doing.on(Some(user.id)), &|it| matches!(it, Trait::Suffers(_)), &mut add);
        Ok(found)
    }

    /// What comes at one target, if the attack deals damage at all.
    pub fn packet(&mut self, world: &mut World, doing: &Doing, mark: &Mark, key: i32) -> Flow<Option<Packet>> {
        if self.base.is_empty() || fighter(world, doing.user())?.has_knack(Knack::Harmless, doing.on(Some(mark.id))) {
            return Ok(None);
        }
        let worth = |part: Part| part.plain + if mark.is_crit && mark.is_hit { part.crit } else { 0 };
        let mut packet = Packet {
            is_hit: mark.is_hit,
            is_halved: !mark.is_hit || mark.is_halved || mark.prospect.is_sheltered,
            ..Packet::default()
        };
        self.base.iter().for_each(|&part| packet.add(part.kind, worth(part)));
        if !mark.is_hit {
            return Ok(Some(packet));
        }
        for bonus in Self::bonuses_on(world, doing, mark.id)? {
            if self.bonuses.iter().all(|(known, _)| *known != bonus) {
                let (mut part, mut faces) = (Part { kind: bonus.kind, plain: 0, crit: 0 }, Faces::new());
                self.throw(world, doing.user(), (bonus.count.unsigned_abs(), bonus.sides), &mut part, &mut faces)?;
                asking::show(
                    world,
                    doing.user(),
                    &faces,
                    |_| format!("{}: {:+}d{}", bonus.source, bonus.count, bonus.sides),
                    part.plain + part.crit,
                );
                self.bonuses.push((bonus, part));
            }
            for (_, part) in self.bonuses.iter().filter(|(known, _)| *known == bonus) {
                let amount = i32::from(bonus.count.signum()) * worth(*part);
                packet.add(bonus.kind, amount);
                world.detail(|_| format!("{amount:+} {} from {}", bonus.kind, bonus.source));
            }
        }
        let (user, victim) = (fighter(world, doing.user())?, fighter(world, mark.id)?);
        let mut flat = user.sum(Stat::Damage, doing.on(Some(mark.id))).plus(key, "Key", "§5.1");
        flat.0.extend(victim.sum(Stat::Taken, doing.on(Some(user.id))).0);
        flat.add(if victim.is_mob() { user.total(Stat::CohesionDamage) } else { 0 }, "Relic", "§15.2");
        packet.add(self.base[0].kind, flat.total());
        packet.is_doubled = user.has_knack(Knack::Doubles, doing.on(Some(mark.id)));
        drop((user, victim));
        if !flat.0.is_empty() {
            world.detail(|_| format!("To the damage: {}", flat.lines().join(", ")));
        }
        Ok(Some(packet))
    }
}
