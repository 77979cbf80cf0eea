//! A figure's derived numbers, each as the list of reasons that add up to it.

use std::sync::LazyLock;

use bevy_ecs::prelude::*;

use super::{
    content::{Armor, Class, Content, Effect, Item, Reach, Score, Shield, Socket, Weapon},
    state::*,
};
use crate::{
    battle::{Dice, Id, Out, Refusal, Sum, Table, refuse},
    files::Name,
};

pub static UNARMED: LazyLock<Name> = LazyLock::new(|| Name::new("Unarmed"));

/// What a pattern makes of each of a figure's effects that it matches.
macro_rules! effects {
    ($figure:expr, $pattern:pat $(if $guard:expr)? => $value:expr) => {
        $figure.effects().filter_map(|(_, effect)| match effect {
            $pattern $(if $guard)? => Some($value),
            _ => None,
        })
    };
}
pub(super) use effects;

/// A figure with its stat block and the content that explains it.
#[derive(Clone, Copy)]
pub struct Combatant<'w> {
    pub id: Id,
    pub stats: &'w Stats,
    pub kit: &'w Kit,
    pub content: &'w Content,
    pub world: &'w World,
    entity: EntityRef<'w>,
}

pub fn combatant(world: &World, id: Id) -> Result<Combatant<'_>, Refusal> {
    let read = |entity| {
        let entity: EntityRef = entity;
        Some(Combatant { id, stats: entity.get()?, kit: entity.get()?, content: world.resource(), world, entity })
    };
    world.piece(id).and_then(read).map_or_else(|| refuse("That figure is gone."), Ok)
}

pub fn combatants(world: &World) -> impl Iterator<Item = Combatant<'_>> {
    let content = world.resource();
    world.pieces().filter_map(move |(id, entity)| {
        Some(Combatant { id, stats: entity.get()?, kit: entity.get()?, content, world, entity })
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

    /// Asleep, paralysed or without orders, or simply out of the fight.
    pub fn is_helpless(&self) -> bool {
        !self.is_conscious()
            || self.has_charm(Effect::Asleep)
            || self.has_charm(Effect::Paralysed)
            || super::disciplines::minions::is_inert(self)
    }

    /// Quicker than `has_effect`, for what only a spell gives.
    pub fn has_charm(&self, wanted: Effect) -> bool {
        self.stats.charms.iter().any(|(_, effect)| *effect == wanted)
    }

    pub fn is_zombie(&self) -> bool {
        self.get::<Minion>().is_some_and(|minion| minion.bond == Bond::Undeath)
    }

    pub fn declared(&self) -> Declared {
        self.get().copied().unwrap_or_default()
    }

    fn has_focus(&self) -> bool {
        self.held().any(|item| matches!(item, Item::Weapon(weapon) if weapon.focus))
    }

    /// Each effect of its abilities and charms, with the name of its cause.
    pub fn effects(&self) -> impl Iterator<Item = (&'static str, Effect)> + 'w {
        self.stats.learnt.iter().chain(&self.stats.charms).map(|&(name, effect)| (name.as_str(), effect))
    }

    /// What `Stats::learnt` should be.
    pub fn learning(&self) -> Vec<(Name, Effect)> {
        let abilities = self.stats.abilities.iter().filter_map(|&name| self.content.abilities.get(name));
        let in_force = abilities.filter(|ability| !ability.with_focus || self.has_focus());
        in_force.flat_map(|ability| ability.effects.iter().map(|&effect| (ability.name, effect))).collect()
    }

    /// Its magic items, and how many it can bear.
    pub fn magic_load(&self) -> (i32, i32) {
        let all = self.kit.held.iter().chain(&self.kit.pack).map(|item| item.stones).chain([self.stats.armor_stones]);
        let is_magic = |name: &&Name| self.content.sundries.get(**name).is_some_and(|sundry| sundry.magic);
        let trinkets = self.stats.worn.iter().chain(&self.stats.sundries).filter(is_magic).count();
        ((all.filter(|stones| !stones.is_empty()).count() + trinkets) as i32, self.attribute(Score::Knowledge) + 1)
    }

    /// What those of an item's runestones that are working do.
    pub fn runes(&self, stones: Stones, socket: Socket) -> impl Iterator<Item = (Name, Effect)> + 'w {
        let is_dead =
            stones.is_empty() || self.stats.is_morphed || matches!(self.magic_load(), (load, most) if load > most);
        let working =
            if is_dead { 0 } else { 1 + effects!(self, Effect::Runestones(more) => usize::from(more)).sum::<usize>() };
        let content = self.content;
        stones.names().take(working).filter_map(move |name| content.runestones.get(name)).flat_map(move |stone| {
            stone.effects.iter().filter(move |(place, _)| *place == socket).map(|&(_, effect)| (stone.name, effect))
        })
    }

    /// Its effects, with those of the runestones in a weapon.
    pub fn effects_with(&self, weapon: &Weapon) -> impl Iterator<Item = (&'static str, Effect)> + 'w {
        let item = weapon.hand.and_then(|hand| self.kit.held.get(usize::from(hand)));
        let runes = self.runes(item.map(|item| item.stones).unwrap_or_default(), Socket::InWeapon);
        self.effects().chain(runes.map(|(name, effect)| (name.as_str(), effect)))
    }

    /// Only charms raise an attribute or a skill.
    fn boost(&self, sum: &mut Sum, score: Score) {
        for &(name, effect) in &self.stats.charms {
            if let Effect::Boost(raised, by) = effect
                && raised == score
            {
                sum.add(by, name.as_str(), "Spells");
            }
        }
    }

    /// Might, Dexterity or Knowledge as it now is.
    pub fn attribute(&self, score: Score) -> i32 {
        let mut boosts = Sum::default();
        self.boost(&mut boosts, score);
        boosts.total()
            + i32::from(match score {
                Score::Might => self.stats.mt,
                Score::Dexterity => self.stats.dx,
                _ => self.stats.kn,
            })
    }

    pub fn might(&self) -> i32 {
        self.attribute(Score::Might)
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
        self.in_hand().iter().find_map(|item| self.content.shield(item.name))
    }

    /// In a guise, nothing is.
    pub fn in_hand(&self) -> &'w [Carried] {
        if self.stats.is_morphed { &[] } else { &self.kit.held }
    }

    pub fn is_hooked(&self, item: Name) -> bool {
        self.get::<Hooked>().is_some_and(|hooked| hooked.item == item)
    }

    /// What it holds, then its natural weapons, or failing those a fist if one is free.
    pub fn weapons(&self) -> impl Iterator<Item = Weapon> + 'w {
        let (content, is_alone) = (self.content, self.kit.held.len() == 1);
        let grip = move |(hand, item): (u8, &Carried)| {
            let weapon = content.weapon(item.name)?;
            let both = weapon.in_both_hands.filter(|_| is_alone);
            let (damage, two_handed) = both.map_or((weapon.damage, weapon.two_handed), |damage| (damage, true));
            Some(Weapon { damage, two_handed, hand: Some(hand), ..*weapon })
        };
        let fist = (self.stats.natural.is_empty() && self.kit.held.len() < 2).then(|| Weapon {
            in_pile: Some(0),
            ..Weapon::plain(*UNARMED, Dice::one(4, (self.might() + 1) / 2 - 3), Class::Plain)
        });
        let natural = self.stats.natural.iter().filter_map(move |&name| content.weapon(name)).copied();
        (0..).zip(self.in_hand()).filter_map(grip).chain(natural).chain(fist)
    }

    pub fn can_wield(&self, weapon: &Weapon) -> Result<(), Refusal> {
        if weapon.two_handed && self.kit.held.len() > 1 {
            refuse("That weapon needs both hands.")
        } else if weapon.special && !self.has_effect(Effect::Proficient(weapon.name)) {
            refuse("That weapon needs its Special Weapon Proficiency.")
        } else if self.is_hooked(weapon.name) {
            refuse("A foe has that weapon hooked.")
        } else {
            Ok(())
        }
    }

    /// It shoots, and there is something to shoot with it.
    pub fn can_shoot(&self, weapon: &Weapon) -> bool {
        weapon.class.shoots()
            && !(weapon.uses_ammunition() && self.get::<Quiver>().is_some_and(|quiver| quiver.left == 0))
    }

    /// A real weapon for melee, not a fist.
    pub fn melee_weapon(&self) -> Option<Weapon> {
        self.weapons().find(|weapon| weapon.strikes() && weapon.name != *UNARMED && self.can_wield(weapon).is_ok())
    }

    /// How far it threatens. One who is set for a charge lets foes come close.
    pub fn reach(&self) -> Reach {
        let lets_pass = |weapon: &Weapon| weapon.reach == Reach::Two && self.declared().lets_pass;
        self.weapons()
            .filter(|weapon| self.can_wield(weapon).is_ok() && !lets_pass(weapon))
            .map(|weapon| weapon.reach)
            .max()
            .unwrap_or_default()
    }

    pub fn full_hp(&self) -> Sum {
        let mut sum = Sum::of(
            self.stats.hp,
            if self.is::<Hero>() { "Ten more than its Might" } else { "Its kind" },
            "Hit Points",
        );
        self.bonuses(&mut sum, |effect| if let Effect::HitPoints(more) = effect { Some(more) } else { None });
        sum
    }

    pub fn hp(&self) -> i32 {
        let harm = self.get::<Harm>().copied().unwrap_or_default();
        self.full_hp().total() - i32::from(harm.wounds) - i32::from(harm.exhaustion) + i32::from(harm.lent)
    }

    pub fn base_ad(&self) -> Sum {
        let mut sum = Sum::of(self.stats.dx, "Dexterity", "Base AD");
        self.boost(&mut sum, Score::Dexterity);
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
        let mut sum = Sum::of(self.might() / 2, "Half of Might", "Grapple Score");
        sum.add(self.base_ad().total(), "Base AD", "Grapple Score");
        sum.add(-2, "For everyone", "Grapple Score");
        self.bonuses(&mut sum, |effect| if let Effect::Grapple(more) = effect { Some(more) } else { None });
        sum
    }

    pub fn load(&self) -> i32 {
        let suits =
            self.stats.sundries.iter().chain(&self.stats.armor).filter(|&&name| self.content.armor.get(name).is_some());
        let quivers =
            self.get::<Quiver>().map_or(0, |quiver| quiver.left.div_ceil(super::hero::QUIVER).saturating_sub(1));
        self.held().chain(self.packed()).map(Item::load).sum::<i32>() + suits.count() as i32 + i32::from(quivers)
    }

    pub fn capacity(&self) -> i32 {
        self.might() + 2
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
        if self.is::<Hero>() && !self.stats.is_morphed {
            sum.add((self.capacity() - self.load()).min(0), "Overburdened", "Carrying Capacity");
        }
        self.paced(sum)
    }

    /// How far it flies, if it can.
    pub fn flight(&self) -> Option<i32> {
        let by_spell = self
            .stats
            .charms
            .iter()
            .filter_map(|charm| if let Effect::Flight(speed) = charm.1 { Some(speed) } else { None });
        by_spell
            .chain(self.stats.flight)
            .max()
            .map(|speed| self.paced(Sum::of(speed, "Flight", "Flying")).total().max(0))
    }

    /// In the air by a spell, which is clumsier than wings.
    pub fn is_levitating(&self) -> bool {
        self.is::<Flying>() && self.stats.flight.is_none()
    }

    fn paced(&self, mut sum: Sum) -> Sum {
        sum.add(-i32::from(self.is::<Chilled>()), "Chilled", "Elemental Bending");
        for &(name, effect) in &self.stats.charms {
            let so_far = sum.total().clamp(0, 100);
            match effect {
                Effect::Slowed => sum.add(so_far / 2 - so_far, name.as_str(), "Spells"),
                Effect::Quickened => sum.add(so_far, name.as_str(), "Spells"),
                _ => {}
            }
        }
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
        self.boost(&mut sum, score);
        self.bonuses(&mut sum, |effect| match effect {
            Effect::Athletics(more) if score == Score::Athletics => Some(more),
            Effect::MightChecks(more) if score == Score::Might => Some(more),
            Effect::SkillChecks(more) if score >= Score::Athletics => Some(more),
            _ => None,
        });
        sum
    }
}
