//! What stands between a blow and a wound: armor, shields, parries and wards.

use super::{
    aim::Line,
    content::{Arms, Class, Effect, Weapon},
    disciplines::flurry,
    facing::{Sector, sector},
    scores::{Combatant, effects},
    state::Prone,
};
use crate::battle::{Sum, Table};

impl Combatant<'_> {
    /// What is left of its hide and armor.
    pub fn worn(&self) -> Sum {
        let mut sum = Sum::default();
        sum.add(self.stats.hide, "Natural armor", "Armor");
        if let Some(armor) = self.armor() {
            sum.add(armor.armor, armor.name.as_str(), "Armor");
        }
        let sundered = sum.total().min(self.stats.sundered.into());
        sum.plus(-sundered, "Sundered", "Sunder")
    }

    /// The best that it has: its armor, whether a magic shield adds to it, and its name.
    fn magic_armor(&self) -> Option<(i8, bool, &'static str)> {
        let points = |&(name, effect): &(crate::files::Name, Effect)| match effect {
            Effect::MagicArmor { armor, with_shield } => Some((armor, with_shield, name.as_str())),
            _ => None,
        };
        self.stats.charms.iter().filter_map(points).max()
    }

    fn all_round(&self) -> Sum {
        let mut sum = self.worn();
        self.bonuses(&mut sum, |effect| if let Effect::Protection(more) = effect { Some(more) } else { None });
        self.magic_armor().into_iter().for_each(|(armor, _, name)| sum.add(armor, name, "Spells"));
        sum
    }

    fn pierced(&self, mut sum: Sum) -> Sum {
        for &(name, effect) in &self.stats.charms {
            if let Effect::Pierced(by) = effect {
                sum.add(-sum.total().max(0).min(by.into()), name.as_str(), "Spells");
            }
        }
        sum
    }

    /// Everything but the shield.
    pub fn protection(&self) -> Sum {
        self.pierced(self.all_round())
    }

    /// The better of the shield in its hand and any magic one.
    fn best_shield(&self) -> Option<(i32, &'static str)> {
        let shield = self.shield().filter(|shield| !self.is_hooked(shield.name));
        let overlap = self.magic_armor().filter(|(_, with_shield, _)| !with_shield).map_or(0, |(armor, ..)| armor);
        let magic = self.stats.charms.iter().filter_map(|&(name, effect)| match effect {
            Effect::MagicShield(armor) => Some((i32::from(armor) - i32::from(overlap), name.as_str())),
            _ => None,
        });
        magic.chain(shield.map(|shield| (shield.armor.into(), shield.name.as_str()))).max().filter(|best| best.0 > 0)
    }

    fn parries(&self, sum: &mut Sum) {
        let is_ready = |weapon: &Weapon| weapon.hand.is_some() && self.can_wield(weapon).is_ok();
        self.bonuses(sum, |effect| match effect {
            Effect::Parry { class, armor } if self.weapons().any(|it| it.is(class) && is_ready(&it)) => Some(armor),
            Effect::BareGuard(armor) if self.fights_bare_and_once() => Some(armor),
            Effect::DualWeapons { parry, .. } if self.declared().parries && !self.doings().used_off_hand => {
                self.melee_weapon().and_then(|main| flurry::off_hand(self, &main)).map(|_| parry)
            }
            _ => None,
        });
    }

    fn fights_bare_and_once(&self) -> bool {
        let Some(weapon) = self.weapons().find(|weapon| weapon.strikes()).filter(|it| Arms::Bare.include(it)) else {
            return false;
        };
        let doings = self.doings();
        doings.attacks <= 1 && (doings.acted || flurry::swings(self, &weapon, super::attack::Manner::Strike).len() == 1)
    }

    /// Against one attack. One that `is_passed` by a marksman meets only a shield.
    pub fn protection_from(&self, line: &Line, weapon: &Weapon, torches: i32, is_passed: bool) -> Sum {
        let mut sum = if is_passed { Sum::default() } else { self.all_round() };
        let is_in_front = || sector(self.world.size(self.id), self.world.pose(self.id), line.from) == Sector::Front;
        if let Some((armor, name)) = self.best_shield()
            && !self.is::<Prone>()
            && (self.has_charm(Effect::Alert) || line.is_through_gate || is_in_front())
        {
            sum.add(armor, name, "Shields");
        }
        if line.mode.is_melee() && !self.is_helpless() {
            self.parries(&mut sum);
        }
        sum.add(if is_passed { 0 } else { torches }, "Torch", "Defense Die");
        let mut sum = self.pierced(sum);
        if weapon.is(Class::Hammer) {
            sum.add(-sum.total().clamp(0, 2), "Hammer", "Weapon Class Abilities");
        }
        sum
    }

    /// The charm that keeps all harm of this kind off it.
    pub fn ward(&self, cause: Cause) -> Option<&'static str> {
        let wards = |effect| match effect {
            Effect::Invulnerable => true,
            Effect::SpellWard => cause != Cause::Blow,
            Effect::ArcaneWard => cause == Cause::Arcane,
            _ => false,
        };
        self.stats.charms.iter().find(|(_, effect)| wards(*effect)).map(|(name, _)| name.as_str())
    }

    /// What comes off last, and that nothing passes.
    pub fn soak(&self, cause: Cause) -> Sum {
        let mut sum = Sum::default();
        self.bonuses(&mut sum, |effect| match effect {
            Effect::SoakBlows(less) if cause == Cause::Blow => Some(less),
            Effect::SoakSpells(less) if cause != Cause::Blow => Some(less),
            _ => None,
        });
        sum
    }

    pub fn has_magic_shield(&self) -> bool {
        effects!(self, Effect::MagicShield(_) => ()).next().is_some()
    }
}

/// Where harm comes from, as wards and runestones tell it apart.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Cause {
    /// Anything but a spell.
    #[default]
    Blow,
    Spell,
    Arcane,
}
