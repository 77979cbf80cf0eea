//! A figure's derived numbers, each as the list of reasons that add up to it.

use std::sync::LazyLock;

use bevy_ecs::prelude::*;

use super::{
    content::{Armor, Class, Content, Effect, Item, Reach, Score, Shield, Weapon},
    state::*,
};
use crate::{
    battle::{Dice, Id, Out, Refusal, Sum, Table, refuse},
    files::Name,
};

pub static UNARMED: LazyLock<Name> = LazyLock::new(|| Name::new("Unarmed"));

/// A figure with its stat block and the content that explains it.
#[derive(Clone, Copy)]
pub struct Combatant<'w> {
    pub id: Id,
    pub stats: &'w Stats,
    pub kit: &'w Kit,
    pub content: &'w Content,
    entity: EntityRef<'w>,
}

pub fn combatant(world: &World, id: Id) -> Result<Combatant<'_>, Refusal> {
    let read = |entity| {
        let entity: EntityRef = entity;
        Some(Combatant { id, stats: entity.get()?, kit: entity.get()?, content: world.resource(), entity })
    };
    world.piece(id).and_then(read).map_or_else(|| refuse("That figure is gone."), Ok)
}

pub fn combatants(world: &World) -> impl Iterator<Item = Combatant<'_>> {
    let content = world.resource();
    world.pieces().filter_map(move |(id, entity)| {
        Some(Combatant { id, stats: entity.get()?, kit: entity.get()?, content, entity })
    })
}

pub fn note(world: &mut World, id: Id, change: impl FnOnce(&mut Doings)) {
    world.edit(id).map(change);
}

pub fn agenda(world: &World) -> Agenda {
    world.of(Id::TABLE).copied().unwrap_or_default()
}

pub fn tick_off(world: &mut World, change: impl FnOnce(&mut Agenda)) {
    world.edit(Id::TABLE).map(change);
}

impl<'w> Combatant<'w> {
    pub fn is<C: Component>(&self) -> bool {
        self.entity.contains::<C>()
    }

    pub fn get<C: Component>(&self) -> Option<&'w C> {
        self.entity.get()
    }

    pub fn side(&self) -> crate::battle::Side {
        self.get::<crate::battle::Figure>().map_or(HEROES, |figure| figure.side)
    }

    pub fn doings(&self) -> Doings {
        self.get().copied().unwrap_or_default()
    }

    pub fn ran(&self) -> bool {
        self.doings().moved > Some(1)
    }

    pub fn is_conscious(&self) -> bool {
        !self.is::<Out>()
    }

    /// Each effect of its abilities, with the ability's name.
    pub fn effects(&self) -> impl Iterator<Item = (&'static str, Effect)> + 'w {
        let content = self.content;
        let abilities = self.stats.abilities.iter().filter_map(move |&name| content.abilities.get(name));
        abilities.flat_map(|ability| ability.effects.iter().map(|&effect| (ability.name.as_str(), effect)))
    }

    pub fn has_effect(&self, wanted: Effect) -> bool {
        self.effects().any(|(_, effect)| effect == wanted)
    }

    /// Adds what `amount` makes of each of its effects.
    pub fn bonuses(&self, sum: &mut Sum, amount: impl Fn(Effect) -> Option<i8>) {
        for (name, effect) in self.effects() {
            sum.add(amount(effect).unwrap_or(0), name, "Abilities");
        }
    }

    /// As `bonuses`, but they only win back what `penalty` took.
    fn eased(&self, sum: &mut Sum, mut penalty: i32, amount: impl Fn(Effect) -> Option<i8>) {
        for (name, effect) in self.effects() {
            let eased = i32::from(amount(effect).unwrap_or(0)).min(-penalty).max(0);
            sum.add(eased, name, "Abilities");
            penalty += eased;
        }
    }

    pub fn armor(&self) -> Option<&'w Armor> {
        self.content.armor.get(self.stats.armor?)
    }

    pub fn held(&self) -> impl Iterator<Item = &'w Item> + 'w {
        let content = self.content;
        self.kit.held.iter().filter_map(move |item| content.items.get(item.name))
    }

    pub fn packed(&self) -> impl Iterator<Item = &'w Item> + 'w {
        let content = self.content;
        self.kit.pack.iter().filter_map(move |item| content.items.get(item.name))
    }

    pub fn shield(&self) -> Option<&'w Shield> {
        self.kit.held.iter().find_map(|item| self.content.shield(item.name))
    }

    /// What it holds, then its natural weapons, or failing those a fist if one is free.
    pub fn weapons(&self) -> impl Iterator<Item = Weapon> + 'w {
        let (content, is_alone) = (self.content, self.kit.held.len() == 1);
        let names = self.kit.held.iter().map(|item| item.name).chain(self.stats.natural.iter().copied());
        let grip = move |weapon: &Weapon| Weapon {
            damage: weapon.in_both_hands.filter(|_| is_alone).unwrap_or(weapon.damage),
            ..*weapon
        };
        let fist = (self.stats.natural.is_empty() && self.kit.held.len() < 2).then(|| Weapon {
            in_pile: Some(0),
            ..Weapon::plain(*UNARMED, Dice::one(4, (i32::from(self.stats.mt) + 1) / 2 - 3), Class::Plain)
        });
        names.filter_map(move |name| content.weapon(name)).map(grip).chain(fist)
    }

    pub fn can_wield(&self, weapon: &Weapon) -> Result<(), Refusal> {
        if weapon.two_handed && self.kit.held.len() > 1 {
            refuse("That weapon needs both hands.")
        } else if weapon.special && !self.has_effect(Effect::Proficient(weapon.name)) {
            refuse("That weapon needs its Special Weapon Proficiency.")
        } else {
            Ok(())
        }
    }

    /// A real weapon for melee, not a fist.
    pub fn melee_weapon(&self) -> Option<Weapon> {
        self.weapons().find(|weapon| weapon.strikes() && weapon.name != *UNARMED && self.can_wield(weapon).is_ok())
    }

    pub fn reach(&self) -> Reach {
        self.weapons()
            .filter(|weapon| self.can_wield(weapon).is_ok())
            .map(|weapon| weapon.reach)
            .max()
            .unwrap_or_default()
    }

    pub fn full_hp(&self) -> Sum {
        let mut sum = Sum::of(self.stats.hp, if self.is::<Hero>() { "Might + 10" } else { "Its kind" }, "Hit Points");
        self.bonuses(&mut sum, |effect| if let Effect::HitPoints(more) = effect { Some(more) } else { None });
        sum
    }

    pub fn hp(&self) -> i32 {
        let harm = self.get::<Harm>().copied().unwrap_or_default();
        self.full_hp().total() - i32::from(harm.wounds) - i32::from(harm.exhaustion)
    }

    pub fn base_ad(&self) -> Sum {
        let mut sum = Sum::of(self.stats.dx, "Dexterity", "Base AD");
        if let Some(armor) = self.armor() {
            let tailoring = i32::from(self.stats.tailored && armor.ad < 0);
            sum.add(armor.ad, armor.name.as_str(), "Armor");
            sum.add(tailoring, "Tailored", "Armor");
            let penalty = i32::from(armor.ad) + tailoring;
            self.eased(&mut sum, penalty, |effect| if let Effect::EaseArmorAd(by) = effect { Some(by) } else { None });
        }
        if let Some(shield) = self.shield() {
            sum.add(shield.ad, shield.name.as_str(), "Shields");
        }
        sum
    }

    /// Base AD as one line, to start a roll's modifiers from.
    pub fn base_roll(&self) -> Sum {
        Sum::of(self.base_ad().total(), "Base AD", "Action Die")
    }

    pub fn grapple(&self) -> Sum {
        if let Some(printed) = self.stats.grapple {
            return Sum::of(printed, "Its kind", "Grappling");
        }
        let mut sum = Sum::of(self.stats.mt / 2, "Half of Might", "Grapple Score");
        sum.add(self.base_ad().total(), "Base AD", "Grapple Score");
        sum.add(-2, "For everyone", "Grapple Score");
        sum
    }

    pub fn load(&self) -> i32 {
        self.held().chain(self.packed()).map(Item::load).sum::<i32>() + i32::from(self.stats.armor.is_some())
    }

    pub fn capacity(&self) -> i32 {
        i32::from(self.stats.mt) + 2
    }

    pub fn movement(&self) -> Sum {
        let mut sum = Sum::of(self.stats.movement, "Unburdened", "Movement");
        if let Some(armor) = self.armor() {
            sum.add(armor.movement, armor.name.as_str(), "Armor");
            self.eased(&mut sum, armor.movement.into(), |effect| {
                if let Effect::EaseArmorMovement(by) = effect { Some(by) } else { None }
            });
        }
        self.bonuses(&mut sum, |effect| if let Effect::Movement(more) = effect { Some(more) } else { None });
        if self.is::<Hero>() {
            sum.add((self.capacity() - self.load()).min(0), "Overburdened", "Carrying Capacity");
        }
        sum
    }

    /// Everything but the shield.
    pub fn protection(&self) -> Sum {
        let mut sum = Sum::default();
        sum.add(self.stats.hide, "Natural armor", "Armor");
        if let Some(armor) = self.armor() {
            sum.add(armor.armor, armor.name.as_str(), "Armor");
        }
        self.bonuses(&mut sum, |effect| if let Effect::Protection(more) = effect { Some(more) } else { None });
        sum
    }

    /// What a check of an attribute or a skill is rolled against.
    pub fn score(&self, score: Score) -> Sum {
        let ranks = self.stats.skills.get(&score).copied();
        let mut sum = match score {
            Score::Might => Sum::of(self.stats.mt, "Might", "Skills"),
            Score::Dexterity => Sum::of(self.stats.dx, "Dexterity", "Skills"),
            Score::Knowledge => Sum::of(self.stats.kn, "Knowledge", "Skills"),
            _ if ranks.is_some() || self.is::<Hero>() => Sum::of(ranks.unwrap_or(0), "Skill ranks", "Skills"),
            Score::Athletics => self.base_roll(),
            _ => Sum::of(self.stats.kn, "Knowledge", "Skills"),
        };
        self.bonuses(&mut sum, |effect| match effect {
            Effect::MightChecks(more) if score == Score::Might => Some(more),
            Effect::SkillChecks(more) if score >= Score::Athletics => Some(more),
            _ => None,
        });
        sum
    }
}
