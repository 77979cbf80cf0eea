//! A hero of one's own, as its file has it (Pericle, "Hero Handbook").

mod belongings;
mod learning;
mod legality;
#[cfg(test)]
pub mod random;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

pub use belongings::QUIVER;
pub use learning::Lesson;
pub use legality::{STARTING_POINTS, Step};

use super::content::{AbilityKind, Class, Content, Creature, Effect, Goods, Item, Score};
use crate::{
    battle::{CHARACTER_VERSION, Look, read_character},
    files::{Name, Named, Problem, Source, to_pretty_ron},
};

fn is_usual<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Zombie {
    pub was: Name,
    pub spell: Name,
    #[serde(default)]
    pub wounds: u16,
}

macro_rules! character {
    ($($(#[$doc:meta])* $field:ident: $kind:ty,)*) => {
        #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
        #[serde(deny_unknown_fields)]
        pub struct Character {
            pub version: u32,
            pub rules: Name,
            pub name: Name,
            pub ancestry: Name,
            #[serde(default = "usual_look")]
            pub look: Look,
            #[serde(default)]
            pub mt: i8,
            #[serde(default)]
            pub dx: i8,
            #[serde(default)]
            pub kn: i8,
            $($(#[$doc])* #[serde(default, skip_serializing_if = "is_usual")] pub $field: $kind,)*
        }

        impl Character {
            pub fn blank(name: Name) -> Self {
                let (rules, ancestry) = (Name::new(super::NAME), Name::new("Human"));
                Self { version: CHARACTER_VERSION, rules, name, ancestry, look: usual_look(), mt: 0, dx: 0, kn: 0, $($field: Default::default(),)* }
            }
        }
    };
}

character! {
    about: String,
    /// How much of each attribute was bought with XP.
    raised: BTreeMap<Score, u8>,
    earned_xp: u16,
    /// What has gone on Karma, and on attributes before they became cheaper.
    other_xp: u16,
    skills: BTreeMap<Score, i8>,
    disciplines: Vec<Name>,
    masteries: Vec<Class>,
    spells: Vec<Name>,
    holds: Vec<Name>,
    carries: Vec<Name>,
    armor: Option<Name>,
    worn: Vec<Name>,
    /// The suit that has been fitted to it, and one that an armorer is still making.
    tailored: Option<Name>,
    ordered: Option<Name>,
    sundered: u8,
    runestones: BTreeMap<Name, Vec<Name>>,
    /// One quiver, unless given.
    ammunition: Option<u16>,
    /// What it shot in the last fight.
    spent_ammunition: u16,
    gold: u32,
    karma: u8,
    ardence: u8,
    inspired: bool,
    wounds: u16,
    old_wounds: u16,
    exhaustion: u16,
    dead: bool,
    /// What potions have raised for the day, and what is left of the hit points that they lent.
    boosts: Vec<(Name, Score, i8)>,
    lent: u16,
    /// The once-a-day spells that it has had.
    had_today: Vec<Name>,
    /// A spell of light that was cast on it.
    lit_by: Option<Name>,
    /// A befriended animal, and its wounds.
    companion: Option<(Name, u16)>,
    zombie: Option<Zombie>,
    /// The kinds of foe that it could raise, until the party moves on.
    corpses: Vec<Name>,
    /// Unless given, the encounter decides.
    saga: Option<bool>,
    tactics: Option<Name>,
    /// It has been adventuring, so the limits on a new hero's gear are behind it.
    seasoned: bool,
    /// It may break the rules of hero creation.
    house_rule: bool,
}

fn usual_look() -> Look {
    Look::bare(Name::new("knight"))
}

impl Character {
    pub fn read(source: &Source, content: &Content) -> Result<Self, Problem> {
        let hero = Self::read_to_mend(source, content)?;
        hero.check_rules(source.root(), content).map(|()| hero)
    }

    /// It may break the rules of hero creation.
    pub fn read_to_mend(source: &Source, content: &Content) -> Result<Self, Problem> {
        let hero: Self = read_character(source, super::NAME)?;
        hero.check_sense(source.root(), content).map(|()| hero)
    }

    pub fn to_text(&self) -> String {
        to_pretty_ron(self)
    }

    /// A stat block as a character, with all that it has.
    pub fn of(creature: &Creature, content: &Content) -> Self {
        let is_ancestry = |name: &Name| content.abilities.get(*name).is_some_and(|it| it.kind == AbilityKind::Ancestry);
        let (ancestries, disciplines): (Vec<_>, _) =
            creature.abilities.iter().flatten().copied().partition(is_ancestry);
        let (blank, creature) = (Self::blank(creature.name()), creature.clone());
        Self {
            about: creature.about.unwrap_or_default(),
            ancestry: ancestries.first().copied().unwrap_or(blank.ancestry),
            look: creature.look.unwrap_or(blank.look),
            mt: creature.mt.unwrap_or(0),
            dx: creature.dx.unwrap_or(0),
            kn: creature.kn.unwrap_or(0),
            earned_xp: creature.earned_xp.unwrap_or(0),
            skills: creature.skills.unwrap_or_default(),
            disciplines,
            masteries: creature.masteries.unwrap_or_default(),
            spells: creature.spells.unwrap_or_default(),
            holds: creature.holds.unwrap_or_default(),
            carries: creature.carries.unwrap_or_default(),
            armor: creature.armor,
            worn: creature.worn.unwrap_or_default(),
            tailored: creature.armor.filter(|_| creature.tailored == Some(true)),
            runestones: creature.runestones.unwrap_or_default(),
            ammunition: creature.ammunition,
            gold: creature.gold.unwrap_or(0),
            karma: creature.karma.unwrap_or(0),
            wounds: creature.wounds.unwrap_or(0),
            old_wounds: creature.old_wounds.unwrap_or(0),
            exhaustion: creature.exhaustion.unwrap_or(0),
            tactics: creature.tactics,
            ..blank
        }
    }

    /// The heroes that ship, as they would be on their first day.
    pub fn ready_made(content: &Content) -> impl Iterator<Item = Self> {
        let made = content.creatures.iter().filter(|it| it.hero == Some(true) && it.about.is_some());
        made.map(|creature| {
            let mut hero = Self { karma: 0, ..Self::of(creature, content) };
            hero.carries.retain(|&name| content.items.get(name).is_some_and(Item::is_arms));
            hero
        })
    }

    pub fn creature(&self) -> Creature {
        let hero = self.clone();
        Creature {
            name: Some(hero.name),
            about: Some(hero.about),
            hero: Some(true),
            look: Some(hero.look),
            mt: Some(hero.mt),
            dx: Some(hero.dx),
            kn: Some(hero.kn),
            armor: hero.armor,
            tailored: Some(hero.tailored.is_some() && hero.tailored == hero.armor),
            holds: Some(hero.holds),
            carries: Some(hero.carries),
            worn: Some(hero.worn),
            abilities: Some([vec![hero.ancestry], hero.disciplines].concat()),
            masteries: Some(hero.masteries),
            runestones: Some(hero.runestones),
            spells: Some(hero.spells),
            skills: Some(hero.skills),
            karma: Some(hero.karma.saturating_add(hero.inspired.into())),
            tactics: hero.tactics.or(Some(Name::new("Adventurer"))),
            wounds: Some(hero.wounds),
            exhaustion: Some(hero.exhaustion),
            ammunition: hero.ammunition,
            saga: hero.saga,
            ..Creature::default()
        }
    }

    pub fn attribute_mut(&mut self, score: Score) -> &mut i8 {
        match score {
            Score::Might => &mut self.mt,
            Score::Dexterity => &mut self.dx,
            _ => &mut self.kn,
        }
    }

    /// An attribute, or ranks in a skill.
    pub fn score(&self, score: Score) -> i8 {
        match score {
            Score::Might => self.mt,
            Score::Dexterity => self.dx,
            Score::Knowledge => self.kn,
            skill => self.skills.get(&skill).copied().unwrap_or(0),
        }
    }

    /// The total that `amount` makes of the effects of its ancestry and Disciplines.
    fn total(&self, content: &Content, amount: impl Fn(Effect) -> Option<u8>) -> i32 {
        let abilities = self.disciplines.iter().chain([&self.ancestry]).filter_map(|&name| content.abilities.get(name));
        abilities.flat_map(|ability| &ability.effects).filter_map(|&effect| amount(effect)).map(i32::from).sum()
    }

    /// What it has left, at the most: a magic item may not be working.
    pub fn hit_points(&self, content: &Content) -> i32 {
        let more = |effect| if let Effect::HitPoints(more) = effect { u8::try_from(more).ok() } else { None };
        let worn = self.worn.iter().filter_map(|&name| content.sundries.get(name)).flat_map(|it| &it.effects);
        let full = 10
            + i32::from(self.mt)
            + self.total(content, more)
            + worn.filter_map(|&it| more(it)).map(i32::from).sum::<i32>();
        full + i32::from(self.lent) - i32::from(self.wounds) - i32::from(self.exhaustion)
    }

    /// As after a long time at home.
    pub fn recover(&mut self) {
        (self.wounds, self.old_wounds, self.exhaustion, self.sundered, self.lent, self.dead) = (0, 0, 0, 0, 0, false);
        (self.boosts, self.had_today) = (Vec::new(), Vec::new());
    }

    /// Its standee, with what it holds and wears.
    pub fn standee(&self, content: &Content) -> Look {
        super::roster::dressed(&self.creature(), content).unwrap_or(self.look)
    }

    /// All that it owns.
    pub fn goods<'c>(&self, content: &'c Content) -> impl Iterator<Item = Goods<'c>> {
        let names = self.holds.iter().chain(&self.armor).chain(&self.worn).chain(&self.carries);
        names.filter_map(|&name| content.find_goods(name).ok())
    }
}
