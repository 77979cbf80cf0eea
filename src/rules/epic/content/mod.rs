//! Tables, entries, gear, tactics and characters, read from RON and checked against each other.

mod entries;
mod gear;
mod orders;
mod tables;

use std::collections::HashMap;

use serde::Deserialize;

pub use entries::{Effect, Entry, Kind, Stat};
pub use gear::{Armor, Band, Fit, Mount, Reach, Shield, Weapon};
pub use orders::{Order, Priority, Tactics};
pub use tables::{Tables, tier};

use super::character::Character;
use crate::{
    battle::{ContentFile, ContentFiles, Library},
    files::{Catalog, Name, Place, Problem, named, shipped},
};

const MOST_OF_A_KIND: usize = 500;
const FASTEST: u8 = 30;

#[derive(Default, Deserialize)]
#[serde(rename = "Content", default, deny_unknown_fields)]
struct File {
    #[serde(rename = "version")]
    _version: u32,
    tables: Option<Tables>,
    entries: Vec<Entry>,
    weapons: Vec<Weapon>,
    shields: Vec<Shield>,
    armor: Vec<Armor>,
    mounts: Vec<Mount>,
    tactics: Vec<Tactics>,
    characters: Vec<Character>,
    foes: Vec<Character>,
}

impl ContentFile for File {
    const RULES: &str = super::NAME;
}

#[derive(Clone, bevy_ecs::resource::Resource)]
pub struct Content {
    pub tables: Tables,
    pub entries: Catalog<Entry>,
    pub weapons: Catalog<Weapon>,
    pub shields: Catalog<Shield>,
    pub armor: Catalog<Armor>,
    pub mounts: Catalog<Mount>,
    pub tactics: Catalog<Tactics>,
    /// Ready-made characters and foes together.
    pub figures: Catalog<Character>,
    pub ready_made: Vec<Name>,
    by_effect: HashMap<Effect, Name, foldhash::fast::FixedState>,
}

named!(Entry: "skill, prayer or maneuver", Weapon: "weapon", Shield: "shield", Armor: "armor", Mount: "mount");
named!(Tactics: "tactics", Character: "character or foe");

impl Content {
    pub fn shipped() -> Result<Self, Problem> {
        Self::read(&mut Library::shipped(), None)
    }

    /// What ships, with `own` (an encounter's content) added to it or replacing it by name.
    pub fn read(library: &mut Library, own: Option<Place>) -> Result<Self, Problem> {
        let files = ContentFiles::<File>::read(library, own)?;
        let mut content = Self {
            tables: files.tables(|file| &file.tables)?,
            entries: files.catalog(|file| &file.entries),
            weapons: files.catalog(|file| &file.weapons),
            shields: files.catalog(|file| &file.shields),
            armor: files.catalog(|file| &file.armor),
            mounts: files.catalog(|file| &file.mounts),
            tactics: files.catalog(|file| &file.tactics),
            figures: files.iter().flat_map(|file| file.characters.iter().chain(&file.foes)).cloned().collect(),
            ready_made: files.iter().flat_map(|file| &file.characters).map(|made| made.name).collect(),
            by_effect: HashMap::default(),
        };
        let effects = content.entries.iter().flat_map(|entry| entry.effects.iter().map(|&effect| (effect, entry.name)));
        content.by_effect = effects.collect();
        files.check(|place, file| content.check_file(place, file))?;
        Ok(content)
    }

    /// The entry that has an effect, for those effects that only one has.
    pub fn with(&self, effect: Effect) -> Option<Name> {
        self.by_effect.get(&effect).copied()
    }

    pub fn allows(&self, effect: Effect) -> bool {
        self.by_effect.contains_key(&effect)
    }

    pub fn about(&self, effect: Effect) -> &str {
        self.with(effect).and_then(|name| self.entries.get(name)).map_or("", |entry| &entry.about)
    }

    /// The skills and prayers that have levels.
    pub fn learnable(&self) -> impl Iterator<Item = &Entry> {
        self.entries.iter().filter(|entry| entry.stat.is_some())
    }

    pub fn check_skill(&self, name: Name) -> Result<(), String> {
        match self.entries.find(name)?.stat {
            Some(_) => Ok(()),
            None => Err(format!("{name} has no levels to learn")),
        }
    }

    fn check_weapon(&self, weapon: &Weapon) -> Result<(), String> {
        self.check_skill(weapon.skill)?;
        weapon.art.map_or(Ok(()), |art| shipped::check_art("held", art.key()))
    }

    fn check_entry(&self, entry: &Entry) -> Result<(), String> {
        if entry.has(Effect::Strike) && entry.strike.is_none_or(|strike| strike.name != entry.name) {
            return Err("the effect Strike needs a \"strike\" with the entry's own name".into());
        }
        if entry.has(Effect::Story) && entry.story.as_ref().is_none_or(|story| !(1..=5).contains(&story.reaches.len()))
        {
            return Err("the effect Story needs a \"story\" with one to five reaches".into());
        }
        entry.strike.iter().try_for_each(|strike| self.check_weapon(strike))?;
        entry.story.iter().try_for_each(|story| self.check_skill(story.skill))
    }

    fn check_file(&self, place: Place, file: &File) -> Result<(), Problem> {
        let is_far = |tables: &Tables| tables.movement.max(tables.rebuke_range) > FASTEST;
        place.refuse_any([
            ("entries", file.entries.len() > MOST_OF_A_KIND, format!("there are at most {MOST_OF_A_KIND} entries")),
            (
                "tables",
                file.tables.as_ref().is_some_and(is_far),
                format!("a move or a Rebuke reaches at most {FASTEST} cells"),
            ),
        ])?;
        place.each("entries", &file.entries, |entry| self.check_entry(entry))?;
        place.each("weapons", &file.weapons, |weapon| self.check_weapon(weapon))?;
        place.each("shields", &file.shields, |shield| shipped::check_art("held", shield.art.key()))?;
        place.each("armor", &file.armor, |armor| shipped::check_art("armor", armor.art.key()))?;
        place.each("mounts", &file.mounts, |mount| match mount.movement {
            0..=FASTEST => shipped::check_art("mounts", mount.art.key()),
            _ => Err(format!("a mount moves at most {FASTEST} cells")),
        })?;
        place.each("tactics", &file.tactics, |tactics| {
            if tactics.orders.len() > 40 {
                return Err("tactics have at most 40 orders".into());
            }
            let mut maneuvers =
                tactics.orders.iter().filter_map(|order| if let Order::Use(name) = order { Some(*name) } else { None });
            maneuvers.try_for_each(|name| self.entries.find(name).map(drop))
        })?;
        for (list, figures) in [("characters", &file.characters), ("foes", &file.foes)] {
            for (index, figure) in figures.iter().enumerate() {
                let place = place.field(list).item(index);
                place.refuse_any([("", place.get("name").is_none(), "the field \"name\" is missing")])?;
                figure.check(place, self)?;
                if list == "characters" {
                    figure.check_creation(place, self)?;
                }
            }
        }
        Ok(())
    }
}
