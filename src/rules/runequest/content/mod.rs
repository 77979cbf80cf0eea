//! Tables, entries, gear and characters, read from RON and checked against each other.

mod entries;
mod gear;
mod tables;

use std::sync::Arc;

use bevy_ecs::prelude::*;
pub use entries::{Cult, Culture, Maneuver, Rule, School, Skill, Source, Spell, SpellEffect, Subject};
pub use gear::{Armor, Body, Class, Edge, Enc, Mount, Organ, Part, Rate, Special, Weapon};
use serde::Deserialize;
pub use tables::{Bonus, Category, Force, Fright, FumbleTable, Fumes, Grade, Mishap, Stat, Tables};

use super::character::Character;
use crate::{
    battle::{ContentFile, ContentFiles, Library},
    files::{Catalog, Name, Place, Problem, named, shipped},
};

const MOST_OF_A_KIND: usize = 500;
const MOST_PARTS: usize = 20;
pub const FASTEST: u8 = 12;

#[derive(Default, Deserialize)]
#[serde(rename = "Content", default, deny_unknown_fields)]
struct File {
    #[serde(rename = "version")]
    _version: u32,
    tables: Option<Tables>,
    fumbles: Vec<FumbleTable>,
    bodies: Vec<Body>,
    skills: Vec<Skill>,
    maneuvers: Vec<Maneuver>,
    spells: Vec<Spell>,
    cultures: Vec<Culture>,
    cults: Vec<Cult>,
    weapons: Vec<Weapon>,
    armor: Vec<Armor>,
    mounts: Vec<Mount>,
    characters: Vec<Character>,
    foes: Vec<Character>,
}

impl ContentFile for File {
    const RULES: &str = super::NAME;

    fn settle(&mut self, place: Place) -> Result<(), Problem> {
        let longest = [self.weapons.len(), self.skills.len(), self.spells.len(), self.foes.len()].into_iter().max();
        let cause = format!("content has at most {MOST_OF_A_KIND} things of a kind");
        place.refuse_any([("", longest > Some(MOST_OF_A_KIND), cause)])
    }
}

pub struct Content {
    pub tables: Tables,
    pub fumbles: Catalog<FumbleTable>,
    pub bodies: Catalog<Body>,
    /// With those that weapons and sorcery spells bring.
    pub skills: Catalog<Skill>,
    pub maneuvers: Catalog<Maneuver>,
    pub spells: Catalog<Spell>,
    pub cultures: Catalog<Culture>,
    pub cults: Catalog<Cult>,
    pub weapons: Catalog<Weapon>,
    pub armor: Catalog<Armor>,
    pub mounts: Catalog<Mount>,
    /// Ready-made adventurers and foes together.
    pub figures: Catalog<Character>,
    pub ready_made: Vec<Name>,
    /// The entry that brings each rule.
    rules: [Option<Name>; 64],
}

#[derive(Resource)]
pub struct Shared(pub Arc<Content>);

/// A handle that outlives a change to the world.
pub fn of(world: &World) -> Arc<Content> {
    Arc::clone(&world.resource::<Shared>().0)
}

named!(Skill: "skill", Maneuver: "maneuver", Spell: "spell", Culture: "culture", Cult: "cult", Body: "body");
named!(Weapon: "weapon", Armor: "armor", Mount: "mount", FumbleTable: "fumble table", Character: "adventurer or foe");

fn skill_name(category: Name, word: &str, is_off_hand: bool) -> Name {
    Name::new(&format!("{}{category} {word}", if is_off_hand { "Off-hand " } else { "" }))
}

fn skilled(weapon: &Weapon) -> Weapon {
    let name = |word, is_off_hand| Some(skill_name(weapon.category, word, is_off_hand));
    let (parries, swaps) = (weapon.can_parry(), weapon.class == Class::OneHanded);
    let skills = [
        weapon.skill.or(name("attack", false)),
        name("parry", false).filter(|_| parries),
        name("attack", true).filter(|_| swaps),
        name("parry", true).filter(|_| swaps && parries),
    ];
    Weapon { skills, ..*weapon }
}

fn cultured(culture: &Culture) -> Culture {
    let lists = [("attack", &culture.attack), ("parry", &culture.parry)].into_iter();
    let bases = lists.flat_map(|(word, list)| list.iter().map(move |(&it, &base)| (skill_name(it, word, false), base)));
    Culture { bases: bases.collect(), ..culture.clone() }
}

impl Weapon {
    /// The base chance of one of its four skills.
    pub fn base_of(&self, nth: usize) -> u8 {
        let base = self.attack_base.filter(|_| nth.is_multiple_of(2)).unwrap_or(self.base);
        if nth < 2 { base } else { base.div_ceil(2) }
    }
}

impl Content {
    pub fn shipped() -> Result<Self, Problem> {
        Self::read(&mut Library::shipped(), None)
    }

    /// What ships, with `own` (an encounter's content) added to it or replacing it by name.
    pub fn read(library: &mut Library, own: Option<Place>) -> Result<Self, Problem> {
        let files = ContentFiles::<File>::read(library, own)?;
        let mut content = Self {
            tables: files.tables(|file| &file.tables)?,
            fumbles: files.catalog(|file| &file.fumbles),
            bodies: files.catalog(|file| &file.bodies),
            skills: files.catalog(|file| &file.skills),
            maneuvers: files.catalog(|file| &file.maneuvers),
            spells: files.catalog(|file| &file.spells),
            cultures: files.iter().flat_map(|file| &file.cultures).map(cultured).collect(),
            cults: files.catalog(|file| &file.cults),
            weapons: files.iter().flat_map(|file| &file.weapons).map(skilled).collect(),
            armor: files.catalog(|file| &file.armor),
            mounts: files.catalog(|file| &file.mounts),
            figures: files.iter().flat_map(|file| file.characters.iter().chain(&file.foes)).cloned().collect(),
            ready_made: files.iter().flat_map(|file| &file.characters).map(|made| made.name).collect(),
            rules: [None; 64],
        };
        let skills = content.skills.iter().map(|skill| (skill.name, &skill.effects));
        for (name, rules) in skills.chain(content.maneuvers.iter().map(|it| (it.name, &it.effects))) {
            rules.iter().for_each(|&rule| content.rules[rule as usize] = Some(name));
        }
        content.add_implied_skills();
        files.check(|place, file| content.check_file(place, file))?;
        Ok(content)
    }

    fn add_implied_skills(&mut self) {
        let skill = |name, category, base, about: &str, source| Skill {
            name,
            category: Some(category),
            base,
            is_studied: false,
            is_untaught: false,
            burden: 0,
            about: about.into(),
            effects: Vec::new(),
            source,
        };
        let mut implied = Vec::new();
        for (weapon, nth) in self.weapons.iter().flat_map(|weapon| (0..4).map(move |nth| (weapon, nth))) {
            let category = [Category::Manipulation, Category::Agility][nth % 2];
            let name = weapon.skills[nth].filter(|&name| self.skills.get(name).is_none());
            implied.extend(name.map(|name| skill(name, category, weapon.base_of(nth), "", Source::Weapon)));
        }
        for spell in self.spells.iter().filter(|spell| spell.school == School::Sorcery) {
            let base = self.tables.starting_sorcery;
            implied.push(skill(spell.name, Category::Magic, base, &spell.about, Source::Sorcery));
        }
        self.skills.extend(implied);
    }

    pub fn allows(&self, rule: Rule) -> bool {
        self.rules[rule as usize].is_some()
    }

    pub fn skill_for(&self, rule: Rule) -> Option<&Skill> {
        self.skills.get(self.rules[rule as usize]?)
    }

    pub fn about(&self, rule: Rule) -> &str {
        let maneuver = self.rules[rule as usize].and_then(|name| self.maneuvers.get(name));
        maneuver.map(|it| &it.about).or(self.skill_for(rule).map(|it| &it.about)).map_or("", |about| about)
    }

    /// A skill that has a percentage.
    pub fn find_skill(&self, name: Name) -> Result<&Skill, String> {
        let skill = self.skills.find(name)?;
        skill.category.map(|_| skill).ok_or_else(|| {
            format!("name one weapon's skill in place of {name}, such as \"1H Sword attack\" or \"Fist parry\"")
        })
    }

    pub fn check_natural(&self, body: &Body, &(weapon, part): &(Name, Name)) -> Result<(), String> {
        body.find(part)?;
        if self.weapons.find(weapon)?.is_item() { Err(format!("{weapon} is no natural weapon")) } else { Ok(()) }
    }

    fn check_body(&self, body: &Body) -> Result<(), String> {
        if body.parts.len() > MOST_PARTS || body.hands.len() > 2 || body.weapons.len() > MOST_PARTS {
            return Err(format!("a body has at most 2 hands, and {MOST_PARTS} parts or weapons"));
        }
        body.hands.iter().try_for_each(|&hand| body.find(hand).map(drop))?;
        body.weapons.iter().try_for_each(|natural| self.check_natural(body, natural))
    }

    fn check_file(&self, place: Place, file: &File) -> Result<(), Problem> {
        let art = |folder, art: Option<Name>| art.map_or(Ok(()), |art| shipped::check_art(folder, art.key()));
        place.field("tables").blame(file.tables.iter().try_for_each(Tables::check))?;
        place.each("fumbles", &file.fumbles, |table| match table.rows.last() {
            Some(last) if last.to == 100 && table.rows.is_sorted_by_key(|row| row.to) => Ok(()),
            _ => Err("a fumble table's rows run upward, to 100".into()),
        })?;
        place.each("bodies", &file.bodies, |body| self.check_body(body))?;
        place.each("spells", &file.spells, |spell| {
            spell.clashes.iter().try_for_each(|&other| self.spells.find(other).map(drop))?;
            if spell.points == 0 { Err("a spell has at least 1 point".into()) } else { art("icons", Some(spell.icon)) }
        })?;
        place
            .each("cults", &file.cults, |cult| cult.spells.iter().try_for_each(|&it| self.spells.find(it).map(drop)))?;
        place.each("cultures", &file.cultures, |culture| {
            cultured(culture).bases.keys().try_for_each(|&skill| self.find_skill(skill).map(drop))
        })?;
        place.each("weapons", &file.weapons, |weapon| match weapon.reach {
            1..=3 if weapon.needs.0.max(weapon.needs.1) < 100 => art("held", weapon.art),
            _ => Err("a weapon reaches 1 to 3 cells, and needs STR and DEX below 100".into()),
        })?;
        place.each("weapons", &file.weapons, |it| {
            it.in_melee.map_or(Ok(()), |like| self.weapons.find(like).map(drop))
        })?;
        place.each("armor", &file.armor, |armor| art("armor", armor.art))?;
        place.each("mounts", &file.mounts, |mount| match mount.pace {
            1..=FASTEST if mount.damage.0.unsigned_abs() <= 40 && mount.damage.1 <= 100 => {
                art("mounts", Some(mount.art))
            }
            _ => Err(format!("a mount moves 1 to {FASTEST} cells in a rank, and adds at most 40 dice")),
        })?;
        for (list, figures) in [("characters", &file.characters), ("foes", &file.foes)] {
            for (index, figure) in figures.iter().enumerate() {
                let place = place.field(list).item(index);
                place.refuse_any([("", place.get("name").is_none(), "the field \"name\" is missing")])?;
                figure.check(place, self, list == "characters")?;
            }
        }
        Ok(())
    }
}
