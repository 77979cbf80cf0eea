//! Gear, abilities, spells, tactics and creatures, read from RON and checked against each other.

mod abilities;
mod creature;
mod effects;
mod gear;
mod goods;
mod orders;
mod spell;

use serde::Deserialize;

pub use abilities::{Ability, AbilityKind, Need, Runestone, Socket};
pub use creature::{Build, Creature, Mind, Poison, PoisonEffect, Score};
pub use effects::{Arms, Draw, Effect, Feat};
pub use gear::{Armor, Class, Item, Potion, Reach, Scroll, Shield, Weapon};
pub use goods::{Goods, Slot, Sundry};
pub use orders::{Approach, Condition, Intent, Order, Plan, Priority, Tactics};
pub use spell::{Area, Delivery, Hazard, Limit, Mark, Resistance, School, Spell, SpellEffect, Whom};

use crate::{
    battle::{ContentFile, ContentFiles, Library},
    files::{Catalog, Name, Named, Place, Problem, named, own, shipped},
};

pub const MOST_STONES: usize = 3;

#[derive(Default, Deserialize)]
#[serde(rename = "Content", default, deny_unknown_fields)]
struct File {
    #[serde(rename = "version")]
    _version: u32,
    weapons: Vec<Weapon>,
    shields: Vec<Shield>,
    armor: Vec<Armor>,
    potions: Vec<Potion>,
    scrolls: Vec<Scroll>,
    runestones: Vec<Runestone>,
    sundries: Vec<Sundry>,
    abilities: Vec<Ability>,
    spells: Vec<Spell>,
    tactics: Vec<Tactics>,
    creatures: Vec<Creature>,
}

impl ContentFile for File {
    const RULES: &str = super::NAME;
}

#[derive(Clone, Default, bevy_ecs::resource::Resource)]
pub struct Content {
    pub items: Catalog<Item>,
    pub armor: Catalog<Armor>,
    pub runestones: Catalog<Runestone>,
    pub sundries: Catalog<Sundry>,
    pub abilities: Catalog<Ability>,
    pub spells: Catalog<Spell>,
    pub tactics: Catalog<Tactics>,
    pub creatures: Catalog<Creature>,
    /// The goods and creatures that only this encounter knows, which nobody can take out of it.
    pub local: Vec<Name>,
}

named!(Armor: "armor", Runestone: "runestone", Sundry: "thing to wear", Ability: "ability", Spell: "spell", Tactics: "tactics");

impl Named for Creature {
    const KIND: &'static str = "hero or foe";

    fn name(&self) -> Name {
        self.name.unwrap_or_else(|| Name::new("Nameless"))
    }
}

impl Content {
    pub fn shipped() -> Result<Self, Problem> {
        Self::read(&mut Library::shipped(), None)
    }

    /// What ships, with `own` (an encounter's content) added to it or replacing it by name.
    pub fn read(library: &mut Library, own: Option<Place>) -> Result<Self, Problem> {
        let (files, mut content) = (ContentFiles::<File>::read(library, own)?, Self::default());
        files.shared().for_each(|(_, file)| content.add(file));
        if let Some((_, file)) = files.encounter() {
            let known: Vec<_> = content.belongings().collect();
            content.add(file);
            content.local = content.belongings().filter(|name| !known.contains(name)).collect();
        }
        files.check(|place, file| content.check_file(place, file))?;
        Ok(content)
    }

    fn add(&mut self, file: &File) {
        self.items.extend(file.weapons.iter().copied().map(Item::Weapon));
        self.items.extend(file.shields.iter().copied().map(Item::Shield));
        self.items.extend(file.potions.iter().copied().map(Item::Potion));
        self.items.extend(file.scrolls.iter().copied().map(Item::Scroll));
        self.items.extend(file.spells.iter().filter_map(Scroll::of).map(Item::Scroll));
        self.armor.extend(file.armor.iter().copied());
        self.runestones.extend(file.runestones.iter().cloned());
        self.sundries.extend(file.sundries.iter().cloned());
        self.abilities.extend(file.abilities.iter().cloned());
        self.spells.extend(file.spells.iter().cloned());
        self.tactics.extend(file.tactics.iter().cloned());
        self.creatures.extend(file.creatures.iter().cloned());
    }

    fn belongings(&self) -> impl Iterator<Item = Name> {
        self.all_goods().map(Goods::name).chain(self.creatures.iter().map(Named::name))
    }

    pub fn weapon(&self, name: Name) -> Option<&Weapon> {
        if let Item::Weapon(weapon) = self.items.get(name)? { Some(weapon) } else { None }
    }

    pub fn shield(&self, name: Name) -> Option<&Shield> {
        if let Item::Shield(shield) = self.items.get(name)? { Some(shield) } else { None }
    }

    fn check_file(&self, place: Place, file: &File) -> Result<(), Problem> {
        let held = |art: Option<Name>| art.map_or(Ok(()), |art| shipped::check_art("held", art.key()));
        place.each("weapons", &file.weapons, |weapon| held(weapon.art))?;
        place.each("shields", &file.shields, |shield| held(Some(shield.art)))?;
        place.each("potions", &file.potions, |potion| held(Some(potion.art)))?;
        place.each("armor", &file.armor, |armor| shipped::check_art("armor", armor.art.key()))?;
        place.each("scrolls", &file.scrolls, |scroll| self.spells.find(scroll.spell).map(drop))?;
        place.each("abilities", &file.abilities, |ability| self.check_ability(ability))?;
        place.each("spells", &file.spells, |spell| self.check_spell(spell))?;
        place.each("tactics", &file.tactics, |tactics| self.check_tactics(tactics))?;
        for (index, creature) in file.creatures.iter().enumerate() {
            let place = place.field("creatures").item(index);
            if creature.name.is_none() {
                return Err(place.problem("the field \"name\" is missing"));
            }
            self.check_creature(place, creature)?;
        }
        Ok(())
    }

    fn check_ability(&self, ability: &Ability) -> Result<(), String> {
        ability.needs.iter().try_for_each(|need| match need {
            Need::Has(name) => self.abilities.find(*name).map(drop),
            _ => Ok(()),
        })?;
        ability.effects.iter().try_for_each(|effect| match effect {
            Effect::Proficient(weapon)
            | Effect::Brews(weapon)
            | Effect::Hook { weapon, .. }
            | Effect::ExtraAttack { arms: Arms::Named(weapon), .. } => self.items.find(*weapon).map(drop),
            _ => Ok(()),
        })
    }

    fn check_spell(&self, spell: &Spell) -> Result<(), String> {
        spell.check()?;
        shipped::check_art("icons", spell.icon())?;
        let guises =
            spell.effects.iter().filter_map(|it| if let SpellEffect::Guise(name) = it { Some(name) } else { None });
        spell.conjures().iter().chain(guises).try_for_each(|&creature| self.creatures.find(creature).map(drop))
    }

    fn check_tactics(&self, tactics: &Tactics) -> Result<(), String> {
        let mut orders = tactics.conditions.iter().chain(&tactics.free.actions).chain(&tactics.embattled.actions);
        orders.clone().flat_map(|order| &order.when).try_for_each(|condition| match *condition {
            Condition::Knows(ability) => self.abilities.find(ability).map(drop),
            _ => Ok(()),
        })?;
        orders.try_for_each(|order| match order.then {
            _ if order.d6.is_some_and(|most| !(1..=6).contains(&most)) => Err("d6 is a number from 1 to 6".into()),
            Intent::Special(weapon) => self.items.find(weapon).map(drop),
            Intent::Cast(spell) => self.spells.find(spell).map(drop),
            _ => Ok(()),
        })
    }

    pub fn check_creature(&self, place: Place, creature: &Creature) -> Result<(), Problem> {
        let list = |field, names: &Option<Vec<Name>>, check: &dyn Fn(Name) -> Result<(), String>| {
            place.each(field, names.as_deref().unwrap_or_default(), |&name| check(name))
        };
        let item = |name, natural: bool| {
            self.items.find(name)?;
            match self.weapon(name).is_some_and(|weapon| weapon.class == Class::Natural) {
                true if !natural => Err(format!("{name} is a natural weapon: list it under \"natural\"")),
                false if natural => Err(format!("{name} is not a natural weapon: list it under \"holds\"")),
                _ => Ok(()),
            }
        };
        list("holds", &creature.holds, &|name| item(name, false))?;
        list("carries", &creature.carries, &|name| self.find_goods(name).map(drop))?;
        list("worn", &creature.worn, &|name| self.wearable(name).map(drop))?;
        list("natural", &creature.natural, &|name| item(name, true))?;
        list("abilities", &creature.abilities, &|name| self.abilities.find(name).map(drop))?;
        list("spells", &creature.spells, &|name| self.spells.find(name).map(drop))?;
        for (&item, stones) in creature.runestones.iter().flatten() {
            let is_armor = self.armor.get(item).is_some();
            let known = stones.iter().try_for_each(|&stone| self.runestones.find(stone).map(drop));
            place.field("runestones").blame(match stones.len() {
                _ if !is_armor && self.weapon(item).is_none() => Err(format!("{item} is no weapon or armor")),
                0..=MOST_STONES => known,
                _ => Err(format!("an item has at most {MOST_STONES} runestones")),
            })?;
        }
        place.field("armor").blame(creature.armor.map(|name| self.armor.find(name)).transpose())?;
        place.field("tactics").blame(creature.tactics.map(|name| self.tactics.find(name)).transpose())?;
        place.field("look").blame(creature.look.map(|look| own::check_body(look.body)).transpose())?;
        let lists = [&creature.carries, &creature.worn, &creature.natural, &creature.abilities, &creature.spells];
        let faults = [
            ("holds", creature.holds.as_ref().is_some_and(|held| held.len() > 2), "a figure holds at most two things"),
            ("size", creature.size.is_some_and(|size| size.is_block()), "on hexes a size is One, Triangle or Diamond"),
            ("masteries", creature.masteries.as_ref().is_some_and(|all| all.len() > 20), "a figure has at most 20"),
            ("hp", creature.hp == Some(0), "hit points start at 1"),
            ("mt", creature.mt.is_some_and(|mt| mt < 0), "Might starts at 0"),
            ("movement", creature.movement.max(creature.flight) > Some(30), "a figure moves at most 30 hexes"),
            (
                "look",
                creature.look.is_some_and(|look| !(30..=200).contains(&look.height)),
                "a height is from 30 to 200",
            ),
            (
                "",
                lists.iter().any(|list| list.as_ref().is_some_and(|list| list.len() > 100)),
                "a figure's lists have at most 100 entries",
            ),
        ];
        place.refuse_any(faults)
    }
}
