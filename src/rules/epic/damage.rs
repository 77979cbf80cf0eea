//! The damage order: from the dice, through armor and Resist Pain, to hit points.

use bevy_ecs::prelude::*;

use super::{
    boxing,
    content::Effect,
    health,
    matrix::rolled,
    scores::{Fighter, change, fighter, options},
    skills,
    state::{Doings, Grace, Kit, Wounds},
    stun,
};
use crate::{
    battle::{Asking, Dice, Flow, Id, Narrator, Offer, Out, Prompt, Refusal, Roller, Rolls, Sum, Table, Tone, Worth},
    files::Name,
};

pub const RESIST_PAIN: &str = "Resist Pain";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Impact {
    Blow,
    /// It rolls for a shove in place of any Stun Check.
    Shove,
    /// It passes by armor and Resist Pain.
    Wrench,
}

pub struct Harm {
    pub by: Id,
    pub target: Id,
    pub what: &'static str,
    /// What earns a check if it fells the target.
    pub skill: Option<Name>,
    pub dice: Dice,
    pub extra: Sum,
    pub least: i32,
    pub impact: Impact,
}

impl Harm {
    /// All that is added to the dice before armor.
    fn extras(&self, world: &World, critical: i32) -> Result<Sum, Refusal> {
        let proven = |id, grace| {
            fighter(world, id)
                .map(|holder| i32::from(holder.blessing(grace).is_some_and(|blessing| blessing.is_proven)))
        };
        let sum = self.extra.clone().plus(critical, "Critical Damage", "Damage");
        let sum = sum.plus(proven(self.by, Grace::Courage)?, "Battle Courage", "Damage");
        Ok(sum.plus(-proven(self.target, Grace::Protection)?, "Protection", "Damage"))
    }

    fn dr(&self, target: &Fighter) -> i32 {
        if self.impact == Impact::Wrench { 0 } else { target.dr() }
    }

    pub fn describe(&self, world: &World) -> String {
        let (Ok(extra), Ok(target)) = (self.extras(world, 0), fighter(world, self.target)) else {
            return String::new();
        };
        let through = |rolled: i32| ((rolled + extra.total()).max(self.least) - self.dr(&target)).max(0);
        let range = format!(
            "{} to {} damage ({}{:+}",
            through(self.dice.least()),
            through(self.dice.most()),
            self.dice,
            extra.total()
        );
        let stuns = format!("A blow of {} forces a Stun Check", target.sheet.stun_check());
        match self.impact {
            Impact::Blow => {
                format!("{range}, DR {}), and 1 more for each 2 that the roll is over. {stuns}.", target.dr())
            }
            Impact::Shove => {
                format!("{range}, DR {}). Half the time it loses its action and is shoved back.", target.dr())
            }
            Impact::Wrench => format!("{range}), past any armor. {stuns}."),
        }
    }

    pub fn deal(&self, world: &mut World, critical: i32) -> Flow {
        let (by, id, extras) = (self.by, self.target, self.extras(world, critical)?);
        let purpose = |world: &World| format!("{}: {} damage, {}", world.name(by), self.what, self.dice);
        let (dice, faces) = world.roll_dice(Roller::Figure(by), self.dice, &purpose)?;
        let force = (dice + extras.total()).max(self.least);
        let target = fighter(world, id)?;
        let (dr, armor_hp, stun_check) = (self.dr(&target), target.armor_hp(), target.sheet.stun_check());
        let through = (force - dr).max(0);
        if !faces.is_empty() {
            world.emit(|world| {
                let caption =
                    format!("{}: {} damage\n{dice}{:+}, less DR {dr}", world.name(by), self.what, extras.total());
                rolled(by, caption, &faces, format!("{through} damage"), None)
            });
        }
        world.detail(|_| {
            let lines = [format!("Damage: {dice} on {}.", self.dice)].into_iter().chain(extras.lines());
            lines.chain([format!("{force}, less DR {dr}, leaves {through}.")]).collect::<Vec<_>>().join("\n")
        });
        let wear = if self.impact != Impact::Wrench && options(world).armor_wear { force.min(armor_hp) } else { 0 };
        if wear > 0 {
            change(world, id, |kit: &mut Kit| kit.armor_damage += wear);
            world.detail(|_| format!("Its armor goes from {armor_hp} HP to {}.", armor_hp - wear));
        }
        let deferred = self.defer(world, through)?;
        let amount = through - deferred;
        change(world, id, |wounds: &mut Wounds| {
            *wounds = Wounds {
                lost: wounds.lost + amount,
                fresh: wounds.fresh + through,
                deferred: wounds.deferred + deferred,
            }
        });
        change(world, id, |doings: &mut Doings| doings.was_hurt |= through > 0);
        world.hurt(id, Some(by), amount);
        world.say(Tone::Blow, |world| {
            let deferred = if deferred > 0 { format!(", with {deferred} more deferred") } else { String::new() };
            format!("{} hits {} for {amount}{deferred} ({}).", world.name(by), world.name(id), self.what)
        });
        if wear > 0 && wear == armor_hp {
            world.call(id, "Armor broken");
            world.say(Tone::Grave, |world| format!("{}'s armor is ruined.", world.name(id)));
        }
        match self.impact {
            Impact::Shove => stun::shove(world, id, by)?,
            _ if amount >= stun_check => stun::check(world, id, by)?,
            _ => {}
        }
        health::take_stock(world, id)?;
        boxing::count_out(world, id)?;
        if let Some(skill) = self.skill.filter(|_| world.has::<Out>(id)) {
            skills::earn_check(world, by, skill);
        }
        Ok(())
    }

    /// The holder picks the amount. The advice is the least that spares it the worst that can be spared.
    fn defer(&self, world: &mut World, through: i32) -> Flow<i32> {
        let target = fighter(world, self.target)?;
        let most = target.pain_to_spare().min(through);
        if most == 0 || self.impact == Impact::Wrench || !target.content.allows(Effect::Defer) {
            return Ok(0);
        }
        let (hp, stun_check) = (target.hp(), target.sheet.stun_check());
        let fate = |deferred: i32| match through - deferred {
            taken if hp - taken <= -stun_check => (3, "death"),
            taken if hp - taken <= 0 => (2, "falling"),
            taken if taken >= stun_check && self.impact == Impact::Blow => (1, "a Stun Check"),
            _ => (0, ""),
        };
        let best = (0..=most).min_by_key(|&deferred| fate(deferred).0).unwrap_or(0);
        let worth = if best > 0 { Worth::Matters } else { Worth::Possible };
        let offer = Offer { kind: RESIST_PAIN, worth, replies: most as usize + 1, best: best as usize };
        let reply = world.offer(target.side(), offer, |world| {
            let stakes = if best > 0 { format!(" {best} avoids {}.", fate(0).1) } else { String::new() };
            let replies = ["Take it all".into()].into_iter().chain((1..=most).map(|amount| format!("Defer {amount}")));
            Prompt::new(
                format!(
                    "{} takes {through}. Resist Pain can put off {most} until the fight ends.{stakes}",
                    world.name(self.target)
                ),
                replies,
            )
            .put_to(self.target)
        })?;
        if reply > 0 {
            world.moment("deferred");
        }
        Ok(reply as i32)
    }
}
