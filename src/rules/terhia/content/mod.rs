//! Tables, classes, entries, foes and heroes, read from RON and checked against each other.

mod amount;
mod creatures;
mod effects;
mod entry;
mod references;
mod tables;
mod test;
mod traits;
mod words;

use std::sync::Arc;

pub use amount::{Amount, Term};
use bevy_ecs::{resource::Resource, world::World};
pub use creatures::{Class, Foe, Summon, Weapon};
pub use effects::{Allowance, Effect, Effects, Fact, Key, Lasting, Shape};
pub use entry::{Entry, Per, Slot, Sort};
use serde::Deserialize;
pub use tables::{Charter, Culture, Faction, Household, Material, Piece, Tables};
pub use test::{Test, Tests, Via, Who};
pub use traits::{Denial, Ground, Knack, Moment, Roll, Stat, Trait, Traits};
pub use words::{
    Armor, Art, Attribute, Build, Condition, Defense, Ethos, Grade, HIGHEST_LEVEL, Habit, Kind, Moon, Rank, Tag,
};

use super::hero::Character;
use crate::{
    battle::{ContentFile, ContentFiles, Library},
    files::{Catalog, Name, Place, Problem, named, own, shipped},
};

const MOST_OF_A_KIND: usize = 500;
const MOST_FORMS: usize = 8;

#[derive(Default, Deserialize)]
#[serde(rename = "Content", default, deny_unknown_fields)]
struct File {
    #[serde(rename = "version")]
    _version: u32,
    tables: Option<Tables>,
    /// Its entries belong to it.
    class: Option<Class>,
    entries: Vec<Entry>,
    foes: Vec<Foe>,
    summons: Vec<Summon>,
    heroes: Vec<Character>,
    cultures: Vec<Culture>,
    charters: Vec<Charter>,
    households: Vec<Household>,
    factions: Vec<Faction>,
    /// The names that its entries and creatures use.
    #[serde(skip)]
    references: references::Found,
}

impl ContentFile for File {
    const RULES: &str = super::NAME;

    fn settle(&mut self, place: Place) -> Result<(), Problem> {
        let class = self.class.as_ref().map(|class| class.name);
        self.entries.iter_mut().for_each(|entry| entry.class = entry.class.or(class));
        let counts = [("entries", self.entries.len()), ("foes", self.foes.len()), ("heroes", self.heroes.len())];
        place.refuse_any(
            counts.map(|(list, count)| (list, count > MOST_OF_A_KIND, format!("there are at most {MOST_OF_A_KIND}"))),
        )?;
        self.references = references::of(self);
        Ok(())
    }
}

pub struct Content {
    pub tables: Tables,
    pub classes: Catalog<Class>,
    /// All but the boons and hexes, one of which shares its name with an ability.
    pub entries: Catalog<Entry>,
    conditions: Vec<Entry>,
    pub foes: Catalog<Foe>,
    pub summons: Catalog<Summon>,
    /// Each is written at the highest level, so that it can be played at any.
    pub heroes: Catalog<Character>,
    pub cultures: Catalog<Culture>,
    pub charters: Catalog<Charter>,
    pub households: Catalog<Household>,
    pub factions: Catalog<Faction>,
}

named!(Class: "class", Entry: "ability", Foe: "hero or foe", Summon: "summon", Character: "hero");
named!(Culture: "culture", Charter: "charter", Household: "household", Faction: "faction");

#[derive(Resource)]
pub struct Rulebook(pub Arc<Content>);

/// A handle that outlives a change to the world.
pub fn of(world: &World) -> Arc<Content> {
    Arc::clone(&world.resource::<Rulebook>().0)
}

impl Content {
    pub fn shipped() -> Result<Self, Problem> {
        Self::read(&mut Library::shipped(), None)
    }

    /// What ships, with `own` (an encounter's content) added to it or replacing it by name.
    pub fn read(library: &mut Library, own: Option<Place>) -> Result<Self, Problem> {
        let files = ContentFiles::<File>::read(library, own)?;
        let every_entry = || files.iter().flat_map(|file| &file.entries);
        let is_condition = |entry: &Entry| matches!(entry.sort, Sort::Boon | Sort::Hex);
        let condition = |condition: &Condition| {
            let found = every_entry().rfind(|entry| is_condition(entry) && entry.name.as_str() == condition.word());
            found.cloned().ok_or_else(|| files.missing(&format!("{condition} is")))
        };
        let content = Self {
            tables: files.tables(|file| &file.tables)?,
            classes: files.catalog(|file| file.class.as_slice()),
            entries: every_entry().filter(|entry| !is_condition(entry)).cloned().collect(),
            conditions: Condition::ALL.iter().map(condition).collect::<Result<_, _>>()?,
            foes: files.catalog(|file| &file.foes),
            summons: files.catalog(|file| &file.summons),
            heroes: files.catalog(|file| &file.heroes),
            cultures: files.catalog(|file| &file.cultures),
            charters: files.catalog(|file| &file.charters),
            households: files.catalog(|file| &file.households),
            factions: files.catalog(|file| &file.factions),
        };
        files.shared().try_for_each(|(place, file)| content.check_file(place, file, false))?;
        files.encounter().map_or(Ok(()), |(place, file)| content.check_file(place, file, true))?;
        Ok(content)
    }

    pub fn condition(&self, condition: Condition) -> &Entry {
        &self.conditions[condition as usize]
    }

    pub fn every_entry(&self) -> impl Iterator<Item = &Entry> {
        self.conditions.iter().chain(self.entries.iter())
    }

    pub fn of_sort(&self, sort: Sort) -> impl Iterator<Item = &Entry> {
        self.entries.iter().filter(move |entry| entry.sort == sort)
    }

    pub fn of_class(&self, class: Name, sort: Sort) -> impl Iterator<Item = &Entry> {
        self.of_sort(sort).filter(move |entry| entry.class == Some(class))
    }

    pub fn icon(&self, entry: &Entry) -> &'static str {
        entry.icon.or_else(|| Some(self.classes.get(entry.class?)?.icon)).map_or("spell", Name::key)
    }

    fn check_entry(&self, entry: &Entry) -> Result<(), String> {
        let is_known = Condition::ALL.iter().any(|condition| condition.word() == entry.name.as_str());
        match entry.sort {
            Sort::Boon | Sort::Hex if !is_known => {
                return Err("a new boon or hex is written inside its ability, with Bless or Hex".into());
            }
            Sort::Join if entry.partners.len() != 2 => return Err("a Join has two partners".into()),
            _ if entry.forms.len() > MOST_FORMS => return Err(format!("an ability has at most {MOST_FORMS} forms")),
            _ if entry.slot == Slot::Reaction && entry.on.is_empty() => return Err("a Reaction needs an \"on\"".into()),
            _ => {}
        }
        let mut classes = entry.class.into_iter().chain(entry.partners.iter().map(|(class, _)| *class));
        classes.try_for_each(|class| self.classes.find(class).map(drop))?;
        let mut held = entry.requires.iter().chain(entry.partners.iter().flat_map(|(_, held)| held));
        held.try_for_each(|&name| self.entries.find(name).map(drop))?;
        entry.icon.map_or(Ok(()), |icon| shipped::check_art("icons", icon.key()))
    }

    pub fn check_foe(&self, foe: &Foe) -> Result<(), String> {
        if matches!(foe.grade, Grade::Hero | Grade::Summon) || foe.vigor == Some(0) {
            return Err("a foe is Standard, Elite, Boss or Mob, with at least 1 Vigor".into());
        }
        foe.abilities.iter().try_for_each(|&name| self.entries.find(name).map(drop))?;
        foe.weakness.iter().flatten().try_for_each(|&class| self.classes.find(class).map(drop))?;
        check_looks(foe.look.body, &foe.weapon)
    }

    /// For traits and effects that are written outside any content file.
    pub fn check_names(&self, value: &impl serde::Serialize) -> Result<(), String> {
        references::within(value).iter().try_for_each(|reference| reference.check(self))
    }

    fn check_file(&self, place: Place, file: &File, is_own: bool) -> Result<(), Problem> {
        place.each("entries", &file.entries, |entry| self.check_entry(entry))?;
        place.each("foes", &file.foes, |foe| self.check_foe(foe))?;
        place.each("summons", &file.summons, |summon| check_looks(summon.look.body, &summon.weapon))?;
        let class = file.class.iter().try_for_each(|class| {
            check_looks(class.look.body, &class.weapon).and(shipped::check_art("icons", class.icon.key()))
        });
        place.field("class").blame(class)?;
        for (list, index, reference) in &file.references {
            place.field(list).item(*index).blame(reference.check(self))?;
        }
        let mut hazards = file.tables.iter().flat_map(|tables| &tables.terrain.hazards);
        place.field("tables").blame(hazards.try_for_each(|(_, entry)| self.entries.find(*entry).map(drop)))?;
        // Those that ship are held to the rules of creation by a test, and so survive a house change to their class.
        let check = if is_own { Character::check } else { Character::check_sense };
        file.heroes
            .iter()
            .enumerate()
            .try_for_each(|(index, hero)| check(hero, place.field("heroes").item(index), self))
    }
}

fn check_looks(body: Name, weapon: &Weapon) -> Result<(), String> {
    own::check_body(body)?;
    weapon.art.map_or(Ok(()), |art| shipped::check_art("held", art.key()))
}
