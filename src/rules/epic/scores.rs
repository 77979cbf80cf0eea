//! A figure's numbers, each with its reasons.

use bevy_ecs::prelude::*;

use super::{
    action::Action,
    character::Character,
    content::{Armor, Content, Effect, Entry, Fit, Kind, Mount, Shield, Stat, Weapon},
    state::*,
};
pub(crate) use crate::battle::change;
use crate::{
    battle::{Figure, Id, Out, Refusal, Side, Sum, Table, refuse},
    files::Name,
};

#[derive(Clone, Copy)]
pub struct Fighter<'a> {
    pub id: Id,
    pub sheet: &'a Character,
    pub kit: &'a Kit,
    pub doings: &'a Doings,
    pub wounds: Wounds,
    pub content: &'a Content,
    piece: EntityRef<'a>,
}

pub fn fighter(world: &World, id: Id) -> Result<Fighter<'_>, Refusal> {
    let find = || {
        let piece = world.piece(id)?;
        let (Sheet(sheet), kit, doings, wounds) = (piece.get()?, piece.get()?, piece.get()?, *piece.get()?);
        Some(Fighter { id, sheet, kit, doings, wounds, content: world.resource(), piece })
    };
    find().map_or_else(|| refuse("There is no such figure."), Ok)
}

pub fn fighters(world: &World) -> impl Iterator<Item = Fighter<'_>> {
    world.figures().filter_map(|id| fighter(world, id).ok())
}

pub fn options(world: &World) -> Options {
    world.of(Id::TABLE).copied().unwrap_or_default()
}

/// Changes a component that every figure has.
impl<'a> Fighter<'a> {
    pub fn get<C: Component>(&self) -> Option<&'a C> {
        self.piece.get()
    }

    pub fn is<C: Component>(&self) -> bool {
        self.piece.contains::<C>()
    }

    pub fn is_up(&self) -> bool {
        !self.is::<Out>()
    }

    pub fn side(&self) -> Side {
        self.get::<Figure>().map_or(Side(0), |figure| figure.side)
    }

    pub fn hp(&self) -> i32 {
        self.sheet.full_hp() - self.wounds.lost
    }

    pub fn bonus(&self, stat: Stat) -> i32 {
        self.content.tables.bonus(self.sheet.stat(stat))
    }

    pub fn declared(&self) -> Option<Action> {
        if let Intent::Declared(action, _) = self.doings.intent { Some(action) } else { None }
    }

    pub fn blessing(&self, grace: Grace) -> Option<Blessing> {
        self.get::<Blessings>()?.0[grace as usize]
    }

    pub fn in_hand(&self) -> Option<&'a Weapon> {
        self.content.weapons.get(self.kit.holds?)
    }

    /// It is slung while both hands are on a weapon.
    pub fn shield(&self) -> Option<&'a Shield> {
        let shield = self.content.shields.get(self.kit.shield?)?;
        self.in_hand().is_none_or(|weapon| weapon.is_one_handed(self.kit.mount.is_some())).then_some(shield)
    }

    pub fn armor(&self) -> Option<&'a Armor> {
        self.content.armor.get(self.kit.armor?)
    }

    pub fn armor_hp(&self) -> i32 {
        self.armor().map_or(0, |armor| i32::from(armor.hp) - self.kit.armor_damage)
    }

    pub fn dr(&self) -> i32 {
        self.armor().filter(|_| self.armor_hp() > 0).map_or(0, |armor| armor.dr.into())
    }

    pub fn mount(&self) -> Option<&'a Mount> {
        self.content.mounts.get(self.kit.mount?)
    }

    fn may_use(&self, entry: &Entry) -> bool {
        entry.has(Effect::Strike)
            && (entry.has(Effect::Anyone)
                || self.sheet.maneuvers.contains(&entry.name)
                || (entry.has(Effect::WithShield) && self.shield().is_some()))
    }

    /// The weapon in hand, then its own maneuvers, then those open to anyone.
    pub fn weapons(&self) -> impl Iterator<Item = &'a Weapon> + use<'a> {
        let (this, entries) = (*self, &self.content.entries);
        let own = self.sheet.maneuvers.iter().filter_map(|&name| entries.get(name));
        let common = entries.iter().filter(move |entry| !this.sheet.maneuvers.contains(&entry.name));
        let usable = own.chain(common).filter(move |entry| this.may_use(entry));
        self.in_hand().into_iter().chain(usable.filter_map(|entry| entry.strike.as_ref()))
    }

    pub fn weapon(&self, name: Name) -> Result<&'a Weapon, Refusal> {
        self.weapons().find(|weapon| weapon.name == name).map_or_else(|| refuse("It has no such attack ready."), Ok)
    }

    /// What it fights with unless told otherwise.
    pub fn main_weapon(&self) -> Option<&'a Weapon> {
        self.weapons().find(|weapon| !weapon.shoves)
    }

    pub fn melee_weapon(&self) -> Option<&'a Weapon> {
        self.weapons().find(|weapon| !weapon.shoves && weapon.is_melee())
    }

    pub fn movement(&self) -> Sum {
        match self.mount() {
            Some(mount) => Sum::of(mount.movement, mount.name.as_str(), "house rule"),
            None => Sum::of(self.content.tables.movement, "On foot", "house rule").plus(
                self.bonus(Stat::Agility),
                "Agility",
                "house rule",
            ),
        }
    }

    /// As a negative number.
    pub fn curse_penalty(&self) -> i32 {
        let row = self.get::<Cursed>().and_then(|cursed| self.content.tables.curse(cursed.curse.level));
        row.map_or(0, |row| -i32::from(row.penalty))
    }

    /// The level, as learnt, of the skill that has an effect.
    pub fn level(&self, effect: Effect) -> u8 {
        self.content.with(effect).map_or(0, |name| self.sheet.level(name))
    }

    pub fn skill_for(&self, effect: Effect) -> Sum {
        self.content.with(effect).map_or_else(|| Sum::of(0, "Unskilled", "Skills"), |name| self.skill(name))
    }

    pub fn skill(&self, name: Name) -> Sum {
        self.skill_when(name, false)
    }

    fn skill_when(&self, name: Name, is_charging: bool) -> Sum {
        let Some(entry) = self.content.entries.get(name).filter(|entry| !entry.effects.is_empty()) else {
            return Sum::of(0, "Unskilled", "Skills");
        };
        let is_feat = entry.has(Effect::Feat);
        let level = if is_feat { self.sheet.strength.div_ceil(2) } else { self.sheet.level(name) };
        let mut sum = Sum::of(level, entry.name.as_str(), "Skills");
        if entry.stat != Some(Stat::Strength) {
            sum = sum.plus(self.curse_penalty(), "Curse", "Curse");
        }
        if entry.stat == Some(Stat::Agility) && !is_charging {
            let loads = [
                self.armor().map(|armor| (armor.agility, armor.name)),
                self.shield().map(|shield| (shield.agility, shield.name)),
            ];
            sum = loads.into_iter().flatten().fold(sum, |sum, (amount, name)| sum.plus(amount, name.as_str(), "Armor"));
        }
        sum
    }

    /// A weapon skill. In the saddle it is no better than Riding or Mounted Combat.
    pub fn wielding(&self, skill: Name, is_charging: bool) -> Sum {
        let sum = self.skill(skill);
        if self.kit.mount.is_none() {
            return sum;
        }
        let limit = |effect| {
            let name = self.content.with(effect);
            name.map_or((0, "Unskilled"), |name| (self.skill_when(name, is_charging).total(), name.as_str()))
        };
        let (limit, reason) = limit(Effect::MountedCombat).min(limit(Effect::Ride));
        let excess = (sum.total() - limit).max(0);
        sum.plus(-excess, reason, "Mounted Combat")
    }

    pub fn best_prayer(&self) -> Option<Name> {
        let is_prayer = |name: &Name| self.content.entries.get(*name).is_some_and(|entry| entry.kind == Kind::Prayer);
        let known = self.sheet.skills.iter().filter(|(name, level)| **level > 0 && is_prayer(name));
        known.max_by_key(|(_, level)| **level).map(|(name, _)| *name)
    }

    pub fn prayer_defense(&self) -> Sum {
        self.best_prayer().map_or_else(|| Sum::of(0, "No prayer", "Rebuke"), |name| self.skill(name))
    }

    /// What is left of its Resist Pain.
    pub fn pain_to_spare(&self) -> i32 {
        (self.skill_for(Effect::ResistPain).total() - self.wounds.deferred).max(0)
    }

    /// Behind a shield, with no weapon or no attack declared, its best attack skill defends it.
    fn is_on_guard(&self) -> bool {
        self.shield().is_some()
            && (self.kit.holds.is_none()
                || self.doings.intent == Intent::Lost
                || self.declared().is_some_and(|action| !action.is_attack()))
            && self.get::<Stunned>().is_none_or(|stun| stun.is_recoil)
            && self.content.allows(Effect::Guard)
    }

    /// Against a weapon, from a melee attacker so many cells away or else from a missile.
    pub fn defense(&self, gap: Option<i32>) -> Sum {
        let wields = |name: &Name| self.content.entries.get(*name).is_some_and(|entry| entry.has(Effect::Wield));
        let best = || self.sheet.skills.keys().copied().filter(wields).max_by_key(|&name| self.skill(name).total());
        let usual = self.in_hand().map(|weapon| weapon.skill).or_else(|| self.content.with(Effect::Brawl));
        let skill = self.is_on_guard().then(best).flatten().or(usual);
        let is_charging = self.declared() == Some(Action::Charge);
        let mut sum =
            skill.map_or_else(|| Sum::of(0, "Unskilled", "Skills"), |skill| self.wielding(skill, is_charging));
        if let Some(shield) = self.shield() {
            sum = sum.plus(shield.defense, shield.name.as_str(), "Shields");
        }
        let is_cramped = self.in_hand().zip(gap).is_some_and(|(weapon, gap)| weapon.fit(gap) == Some(Fit::Penalty));
        self.hampered(sum.plus(-i32::from(is_cramped), "Penalty band", "Bands"))
    }

    /// Any defense, after a stun or a pin.
    pub fn hampered(&self, defense: Sum) -> Sum {
        if self.is::<Pinned>() {
            return Sum::of(0, "Pinned", "Grappling");
        }
        defense.plus(self.get::<Stunned>().map_or(0, |stun| -stun.penalty), "Stunned", "Stun Check")
    }

    /// Any roll for its action, after a hold.
    pub fn striving(&self, skill: Sum) -> Sum {
        skill.plus(self.get::<Held>().map_or(0, |held| -held.penalty), "Held", "Grappling")
    }
}
