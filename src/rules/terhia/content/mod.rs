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

use std::sync::{Arc, Mutex, PoisonError};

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
    battle::Library,
    files::{Catalog, Name, Named, Place, Problem, Source, named, own, shipped},
};

const VERSION: u32 = 1;
const FOLDER: &str = "assets/rules/terhia/";
const MOST_OF_A_KIND: usize = 500;
const MOST_FORMS: usize = 8;
const MOST_REMEMBERED: usize = 64;

#[derive(Default, Deserialize)]
#[serde(rename = "Content", default, deny_unknown_fields)]
struct ContentFile {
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

/// A file as it was parsed, and the names that its entries and creatures use.
struct Parsed {
    file: ContentFile,
    references: references::Found,
}

impl Parsed {
    fn new(place: Place) -> Result<Self, Problem> {
        let mut file: ContentFile = place.document("Content", VERSION)?;
        let class = file.class.as_ref().map(|class| class.name);
        file.entries.iter_mut().for_each(|entry| entry.class = entry.class.or(class));
        let counts = [("entries", file.entries.len()), ("foes", file.foes.len()), ("heroes", file.heroes.len())];
        place.refuse_any(
            counts.map(|(list, count)| (list, count > MOST_OF_A_KIND, format!("there are at most {MOST_OF_A_KIND}"))),
        )?;
        Ok(Self { references: references::of(&file), file })
    }

    /// A campaign or a simulation reads the same files for every fight.
    fn remembered(source: &Source) -> Result<Arc<Self>, Problem> {
        static KNOWN: Mutex<Vec<(Arc<str>, Arc<Parsed>)>> = Mutex::new(Vec::new());
        let known = || KNOWN.lock().unwrap_or_else(PoisonError::into_inner);
        let kept = known().iter().find(|(text, _)| *text == source.text).map(|(_, parsed)| Arc::clone(parsed));
        let parsed = kept.map_or_else(|| Self::new(source.root()).map(Arc::new), Ok)?;
        let mut known = known();
        known.retain(|(text, _)| *text != source.text);
        known.insert(0, (Arc::clone(&source.text), Arc::clone(&parsed)));
        known.truncate(MOST_REMEMBERED);
        Ok(parsed)
    }
}

impl Content {
    pub fn shipped() -> Result<Self, Problem> {
        Self::read(&mut Library::shipped(), None)
    }

    /// What ships, with `own` (an encounter's content) added to it or replacing it by name.
    pub fn read(library: &mut Library, own: Option<Place>) -> Result<Self, Problem> {
        let sources = library.assets_under(FOLDER)?;
        let shipped = sources.iter().map(|source| Ok((source.root(), Parsed::remembered(source)?)));
        let files = shipped.chain(own.map(|place| Ok((place, Arc::new(Parsed::new(place)?)))));
        let files = files.collect::<Result<Vec<_>, Problem>>()?;
        fn all<T: Named + Clone>(files: &[(Place, Arc<Parsed>)], list: fn(&ContentFile) -> &[T]) -> Catalog<T> {
            let mut catalog = Catalog::default();
            catalog.extend(files.iter().flat_map(|(_, parsed)| list(&parsed.file)).cloned());
            catalog
        }
        let every_entry = || files.iter().flat_map(|(_, parsed)| &parsed.file.entries);
        let is_condition = |entry: &Entry| matches!(entry.sort, Sort::Boon | Sort::Hex);
        let condition = |condition: &Condition| {
            let found = every_entry().rfind(|entry| is_condition(entry) && entry.name.as_str() == condition.word());
            found.cloned().ok_or_else(|| Problem::new(FOLDER, format!("{condition} is missing")))
        };
        let tables = files.iter().rev().find_map(|(_, parsed)| parsed.file.tables.clone());
        let mut content = Self {
            tables: tables.ok_or_else(|| Problem::new(FOLDER, "the tables are missing"))?,
            classes: all(&files, |file| file.class.as_slice()),
            entries: Catalog::default(),
            conditions: Condition::ALL.iter().map(condition).collect::<Result<_, _>>()?,
            foes: all(&files, |file| &file.foes),
            summons: all(&files, |file| &file.summons),
            heroes: all(&files, |file| &file.heroes),
            cultures: all(&files, |file| &file.cultures),
            charters: all(&files, |file| &file.charters),
            households: all(&files, |file| &file.households),
            factions: all(&files, |file| &file.factions),
        };
        content.entries.extend(every_entry().filter(|entry| !is_condition(entry)).cloned());
        let mut numbered = files.iter().enumerate();
        numbered.try_for_each(|(nth, (place, parsed))| content.check_file(*place, parsed, nth >= sources.len()))?;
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

    fn check_file(&self, place: Place, Parsed { file, references }: &Parsed, is_own: bool) -> Result<(), Problem> {
        place.each("entries", &file.entries, |entry| self.check_entry(entry))?;
        place.each("foes", &file.foes, |foe| self.check_foe(foe))?;
        place.each("summons", &file.summons, |summon| check_looks(summon.look.body, &summon.weapon))?;
        let class = file.class.iter().try_for_each(|class| {
            check_looks(class.look.body, &class.weapon).and(shipped::check_art("icons", class.icon.key()))
        });
        place.field("class").blame(class)?;
        for (list, index, reference) in references {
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
