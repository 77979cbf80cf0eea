//! Gear, abilities, spells, tactics and creatures, read from RON and checked against each other.

mod creature;
mod gear;
mod orders;
mod powers;

use serde::Deserialize;

pub use creature::{Creature, Mind, Poison, PoisonEffect, Score};
pub use gear::{Armor, Class, Item, Potion, Reach, Scroll, Shield, Weapon};
pub use orders::{Approach, Condition, Intent, Order, Priority, Tactics};
pub use powers::{Ability, AbilityKind, Delivery, Effect, School, Spell, SpellEffect};

use crate::{
    battle::Library,
    files::{Catalog, Name, Named, Place, Problem, named, shipped},
};

const VERSION: u32 = 1;
const FOLDER: &str = "assets/rules/pericle/";

#[derive(Default, Deserialize)]
#[serde(rename = "Content", default, deny_unknown_fields)]
struct ContentFile {
    #[serde(rename = "version")]
    _version: u32,
    weapons: Vec<Weapon>,
    shields: Vec<Shield>,
    armor: Vec<Armor>,
    potions: Vec<Potion>,
    scrolls: Vec<Scroll>,
    abilities: Vec<Ability>,
    spells: Vec<Spell>,
    tactics: Vec<Tactics>,
    creatures: Vec<Creature>,
}

#[derive(Clone, Default, bevy_ecs::resource::Resource)]
pub struct Content {
    pub items: Catalog<Item>,
    pub armor: Catalog<Armor>,
    pub abilities: Catalog<Ability>,
    pub spells: Catalog<Spell>,
    pub tactics: Catalog<Tactics>,
    pub creatures: Catalog<Creature>,
}

named!(Armor: "armor", Ability: "ability", Spell: "spell", Tactics: "tactics");

impl Named for Creature {
    const KIND: &'static str = "hero or foe";

    fn name(&self) -> Name {
        self.name.unwrap_or_else(|| Name::new("Nameless"))
    }
}

impl Content {
    /// What ships, with `own` (an encounter's content) added to it or replacing it by name.
    pub fn read(library: &mut Library, own: Option<Place>) -> Result<Self, Problem> {
        let sources = library.assets_under(FOLDER)?;
        let mut content = Self::default();
        let mut files = Vec::new();
        for place in sources.iter().map(|source| source.root()).chain(own) {
            let file: ContentFile = place.document("Content", VERSION)?;
            content.items.extend(file.weapons.iter().copied().map(Item::Weapon));
            content.items.extend(file.shields.iter().copied().map(Item::Shield));
            content.items.extend(file.potions.iter().copied().map(Item::Potion));
            content.items.extend(file.scrolls.iter().copied().map(Item::Scroll));
            content.armor.extend(file.armor.iter().copied());
            content.abilities.extend(file.abilities.iter().cloned());
            content.spells.extend(file.spells.iter().cloned());
            content.tactics.extend(file.tactics.iter().cloned());
            content.creatures.extend(file.creatures.iter().cloned());
            files.push((place, file));
        }
        for (place, file) in &files {
            content.check_file(*place, file)?;
        }
        Ok(content)
    }

    pub fn weapon(&self, name: Name) -> Option<&Weapon> {
        if let Item::Weapon(weapon) = self.items.get(name)? { Some(weapon) } else { None }
    }

    pub fn shield(&self, name: Name) -> Option<&Shield> {
        if let Item::Shield(shield) = self.items.get(name)? { Some(shield) } else { None }
    }

    fn check_file(&self, place: Place, file: &ContentFile) -> Result<(), Problem> {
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
        ability.effects.iter().try_for_each(|effect| match effect {
            Effect::Proficient(weapon) => self.items.find(*weapon).map(drop),
            _ => Ok(()),
        })
    }

    fn check_spell(&self, spell: &Spell) -> Result<(), String> {
        spell.effects.iter().try_for_each(|effect| match (effect, spell.delivery == Delivery::Creation) {
            (SpellEffect::Summon(creature), true) => self.creatures.find(*creature).map(drop),
            (SpellEffect::Damage(rows), _) if rows.is_empty() => Err("Damage needs at least one row of dice".into()),
            (SpellEffect::Flux { .. }, true)
            | (SpellEffect::Damage(_) | SpellEffect::Blur | SpellEffect::Fortune, false) => Ok(()),
            _ => {
                Err("Flux and Summon are for Creation spells, and the other effects for Thrown and Ranged ones".into())
            }
        })
    }

    fn check_tactics(&self, tactics: &Tactics) -> Result<(), String> {
        let mut orders = tactics.conditions.iter().chain(&tactics.free.actions).chain(&tactics.embattled.actions);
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
        list("carries", &creature.carries, &|name| item(name, false))?;
        list("natural", &creature.natural, &|name| item(name, true))?;
        list("abilities", &creature.abilities, &|name| self.abilities.find(name).map(drop))?;
        list("spells", &creature.spells, &|name| self.spells.find(name).map(drop))?;
        place.field("armor").blame(creature.armor.map(|name| self.armor.find(name)).transpose())?;
        place.field("tactics").blame(creature.tactics.map(|name| self.tactics.find(name)).transpose())?;
        place
            .field("look")
            .blame(creature.look.map(|look| shipped::check_art("bodies", look.body.key())).transpose())?;
        let lists = [&creature.carries, &creature.natural, &creature.abilities, &creature.spells];
        let faults = [
            ("holds", creature.holds.as_ref().is_some_and(|held| held.len() > 2), "a figure holds at most two things"),
            ("size", creature.size.is_some_and(|size| size.is_block()), "on hexes a size is One, Triangle or Diamond"),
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
