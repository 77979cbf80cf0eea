//! A character or a foe as files hold it, and the rules that it must keep.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::content::{Content, Effect, Stat};
use crate::{
    battle::{CHARACTER_VERSION, Look, overridable, read_character},
    files::{Name, Place, Problem, Source, own},
    grid::{Grid, Size},
};

/// What 3d6 can give.
pub const STATS: std::ops::RangeInclusive<u8> = 3..=18;
const HIGHEST_STAT: u8 = 40;
const HIGHEST_LEVEL: u8 = 15;
const LONGEST_LIST: usize = 20;

pub type Levels = BTreeMap<Name, u8>;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Build {
    #[default]
    Normal,
    Large,
    Huge,
}

impl Build {
    pub fn on(self, grid: Grid) -> Size {
        match (self, grid.is_hex()) {
            (Self::Normal, _) => Size::One,
            (Self::Large, true) => Size::Triangle,
            (Self::Huge, true) => Size::Diamond,
            (Self::Large, false) => Size::TwoByTwo,
            (Self::Huge, false) => Size::ThreeByThree,
        }
    }
}

/// A curse that has taken hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Affliction {
    /// The curser's.
    pub level: u8,
    pub days: u16,
}

overridable! {
    Character, Changes;
    strength: u8 = 10,
    agility: u8 = 10,
    constitution: u8 = 10,
    intuition: u8 = 10,
    look: Look = Look::bare(Name::new("bandit")),
    tactics: Name = Name::new("Soldier"),
    ;
    about: String,
    skills: Levels,
    /// How many of each skill's levels were earned in play.
    raised: Levels,
    /// Earned toward each skill's next level.
    checks: Levels,
    holds: Option<Name>,
    carries: Vec<Name>,
    shield: Option<Name>,
    armor: Option<Name>,
    mount: Option<Name>,
    silver: u16,
    /// Those that not everyone has.
    maneuvers: Vec<Name>,
    build: Build,
    /// In place of Strength plus Constitution.
    hp: Option<u16>,
    wounds: u16,
    armor_damage: u16,
    /// Protection or Battle Courage already up, with the caster's level.
    blessed: Levels,
    cursed: Option<Affliction>,
    /// The figures that it has prepared a curse against.
    curse_on: Vec<Name>,
    /// It is excused the limits on a new character.
    house_rule: bool,
}

impl Character {
    pub fn read(source: &Source, content: &Content) -> Result<Self, Problem> {
        let (place, character): (_, Self) = (source.root(), read_character(source, super::NAME)?);
        character.check(place, content)?;
        character.check_creation(place, content)?;
        Ok(Self { version: 0, rules: None, ..character })
    }

    pub fn to_text(&self) -> String {
        crate::files::to_pretty_ron(&Self {
            version: CHARACTER_VERSION,
            rules: Some(Name::new(super::NAME)),
            ..self.clone()
        })
    }

    pub fn stat(&self, stat: Stat) -> u8 {
        [self.strength, self.agility, self.constitution, self.intuition][stat as usize]
    }

    pub fn stat_mut(&mut self, stat: Stat) -> &mut u8 {
        [&mut self.strength, &mut self.agility, &mut self.constitution, &mut self.intuition][stat as usize]
    }

    pub fn level(&self, skill: Name) -> u8 {
        self.skills.iter().find(|(name, _)| **name == skill).map_or(0, |(_, level)| *level)
    }

    /// The part of a level that was bought at creation.
    pub fn bought(&self, skill: Name) -> u8 {
        self.level(skill).saturating_sub(self.raised.get(&skill).copied().unwrap_or(0))
    }

    pub fn levels_bought(&self) -> u32 {
        self.skills.keys().map(|&skill| u32::from(self.bought(skill))).sum()
    }

    pub fn full_hp(&self) -> i32 {
        self.hp.map_or(i32::from(self.strength) + i32::from(self.constitution), i32::from)
    }

    /// A third of full HP, to the nearest.
    pub fn stun_check(&self) -> i32 {
        ((self.full_hp() + 1) / 3).max(1)
    }

    /// What must hold for anyone on the board.
    pub fn check(&self, place: Place, content: &Content) -> Result<(), Problem> {
        for (field, levels) in
            [("skills", &self.skills), ("raised", &self.raised), ("checks", &self.checks), ("blessed", &self.blessed)]
        {
            for (&skill, &level) in levels {
                let place = place.field(field).field(&format!("\"{skill}\""));
                place.blame(content.check_skill(skill))?;
                let is_blessing = || {
                    content.entries.get(skill).is_some_and(|entry| {
                        entry.has(Effect::Protection) || entry.has(Effect::Courage) || entry.effects.is_empty()
                    })
                };
                place.refuse_any([
                    (
                        "",
                        field != "checks" && level > HIGHEST_LEVEL,
                        format!("{skill} is {level}, and levels stop at {HIGHEST_LEVEL}"),
                    ),
                    ("", field == "blessed" && !is_blessing(), format!("{skill} is not a blessing")),
                ])?;
            }
        }
        let lists = [("carries", &self.carries), ("maneuvers", &self.maneuvers), ("curse_on", &self.curse_on)];
        place.refuse_any(lists.map(|(field, list)| {
            (field, list.len() > LONGEST_LIST, format!("this list has at most {LONGEST_LIST} names"))
        }))?;
        place.field("holds").blame(self.holds.map(|name| content.weapons.find(name)).transpose())?;
        place.each("carries", &self.carries, |&name| content.weapons.find(name).map(drop))?;
        place.field("shield").blame(self.shield.map(|name| content.shields.find(name)).transpose())?;
        place.field("armor").blame(self.armor.map(|name| content.armor.find(name)).transpose())?;
        place.field("mount").blame(self.mount.map(|name| content.mounts.find(name)).transpose())?;
        place.field("tactics").blame(content.tactics.find(self.tactics))?;
        place.field("look").blame(own::check_body(self.look.body))?;
        place.each("maneuvers", &self.maneuvers, |&name| {
            content
                .entries
                .find(name)?
                .strike
                .map(drop)
                .ok_or_else(|| format!("{name} is not an attack that can be listed here"))
        })?;
        place.refuse_any(self.faults(content).into_iter().map(|(field, cause)| (field, true, cause)))
    }

    /// The limits on a player's character.
    pub fn check_creation(&self, place: Place, content: &Content) -> Result<(), Problem> {
        let excuse = |(field, cause)| (field, !self.house_rule, format!("{cause}. To allow it, add house_rule: true"));
        place.refuse_any(self.creation_faults(content).into_iter().map(excuse))
    }

    /// Each field that cannot be played as it is, and why.
    pub fn faults(&self, content: &Content) -> Vec<(&'static str, String)> {
        let weapon = self.holds.and_then(|name| content.weapons.get(name));
        let armor_hp = self.armor.and_then(|name| content.armor.get(name)).map_or(0, |armor| armor.hp);
        let stats = STAT_FIELDS.into_iter().zip(Stat::ALL).map(|(field, stat)| {
            (field, !(1..=HIGHEST_STAT).contains(&self.stat(stat)), format!("a stat is from 1 to {HIGHEST_STAT}"))
        });
        let faults = [
            ("hp", self.hp == Some(0), "hit points start at 1"),
            (
                "wounds",
                self.full_hp() - i32::from(self.wounds) <= -self.stun_check(),
                "with these wounds it is already dead",
            ),
            ("armor_damage", self.armor_damage > armor_hp, "this is more than its armor's HP"),
            ("look", !(30..=200).contains(&self.look.height), "a height is from 30 to 200"),
            (
                "shield",
                self.shield.is_some() && weapon.is_some_and(|weapon| !weapon.is_one_handed(self.mount.is_some())),
                "a two-handed weapon leaves no hand for a shield",
            ),
            ("mount", self.mount.is_some() && self.build != Build::Normal, "it is too large to ride"),
            (
                "cursed",
                self.cursed.is_some_and(|curse| content.tables.curse(curse.level).is_none() || curse.days == 0),
                "a curse has a level of 4 or more, and at least a day to run",
            ),
        ];
        let faults = stats.chain(faults.map(|(field, is_so, cause)| (field, is_so, cause.into())));
        faults.filter(|fault| fault.1).map(|(field, _, cause)| (field, cause)).collect()
    }

    pub fn creation_faults(&self, content: &Content) -> Vec<(&'static str, String)> {
        let (tables, mut faults) = (&content.tables, Vec::new());
        for (field, stat) in
            STAT_FIELDS.into_iter().zip(Stat::ALL).filter(|(_, stat)| !STATS.contains(&self.stat(*stat)))
        {
            faults.push((field, format!("{} is {}, and a stat is rolled on 3d6", stat.word(), self.stat(stat))));
        }
        for (&skill, &level) in &self.skills {
            if self.bought(skill) > tables.highest_starting_level {
                let cause = format!(
                    "{skill} starts at {}, and no skill starts above {}",
                    self.bought(skill),
                    tables.highest_starting_level
                );
                faults.push(("skills", cause));
            } else if level > tables.highest_level {
                faults.push((
                    "skills",
                    format!("{skill} is {level}, and a mortal's skills stop at {}", tables.highest_level),
                ));
            }
        }
        if self.levels_bought() > tables.starting_levels.into() {
            let cause = format!(
                "its skills add up to {} levels, and a character starts with {}",
                self.levels_bought(),
                tables.starting_levels
            );
            faults.push(("skills", cause));
        }
        let monstrous = [
            ("hp", self.hp.is_some()),
            ("build", self.build != Build::Normal),
            ("maneuvers", !self.maneuvers.is_empty()),
        ];
        faults.extend(
            monstrous
                .into_iter()
                .filter(|(_, is_so)| *is_so)
                .map(|(field, _)| (field, format!("\"{field}\" is for foes"))),
        );
        faults
    }
}

const STAT_FIELDS: [&str; 4] = ["strength", "agility", "constitution", "intuition"];
