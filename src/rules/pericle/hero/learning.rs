//! What XP buys, and what must come first (Pericle, "Determine Your Starting XP").

use serde::{Deserialize, Serialize};

use super::{
    super::{
        content::{Ability, AbilityKind, Class, Content, Effect, Need, Score, Spell},
        sheet,
    },
    Character,
};
use crate::{battle::Sum, files::Name};

pub const KARMA_PRICE: u16 = 5;
pub const MOST_RANKS: i8 = 5;
pub const MOST_MASTERIES: usize = 20;
pub const HIGHEST_ATTRIBUTE: i8 = 40;
const RANK_PRICE: i32 = 2;
pub const MASTERABLE: [Class; 4] = [Class::Axe, Class::Hammer, Class::Polearm, Class::Sword];

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Lesson {
    Raise(Score),
    Discipline(Name),
    Mastery(Class),
    Spell(Name),
    Karma,
}

fn mastery(content: &Content) -> Option<&Ability> {
    content.abilities.iter().find(|ability| ability.effects.contains(&Effect::Mastery))
}

impl Lesson {
    /// From the least Knowledge up.
    pub fn disciplines(content: &Content) -> Vec<Self> {
        let mut all: Vec<_> = content.abilities.iter().filter(|it| is_learnable(it)).collect();
        all.sort_by_key(|ability| (ability.kn, ability.name));
        let lessons = |ability: &Ability| match ability.effects.contains(&Effect::Mastery) {
            true => MASTERABLE.map(Self::Mastery).to_vec(),
            false => vec![Self::Discipline(ability.name)],
        };
        all.into_iter().flat_map(lessons).collect()
    }

    pub fn spells(content: &Content) -> Vec<Self> {
        let mut all: Vec<_> = content.spells.iter().filter(|spell| spell.xp > 0).collect();
        all.sort_by_key(|spell| (spell.kn, spell.name));
        all.into_iter().map(|spell| Self::Spell(spell.name)).collect()
    }

    fn ability(self, content: &Content) -> Option<&Ability> {
        match self {
            Self::Discipline(name) => content.abilities.get(name),
            Self::Mastery(_) => mastery(content),
            _ => None,
        }
    }

    fn spell(self, content: &Content) -> Option<&Spell> {
        if let Self::Spell(name) = self { content.spells.get(name) } else { None }
    }

    pub fn name(self) -> String {
        match self {
            Self::Raise(score) => format!("{score:?}"),
            Self::Discipline(name) | Self::Spell(name) => name.to_string(),
            Self::Mastery(class) => format!("Weapon Mastery: {class:?}s"),
            Self::Karma => "Karma".into(),
        }
    }

    pub fn about(self, content: &Content) -> String {
        match (self, self.ability(content), self.spell(content)) {
            (Self::Raise(score), ..) => score.about().into(),
            (_, Some(ability), _) if ability.with_focus => format!("With a wand or staff in hand. {}", ability.summary),
            (_, Some(ability), _) => ability.summary.clone(),
            (.., Some(spell)) => format!("{} {}", sheet::kind_of_spell(spell), sheet::describe_spell(spell)),
            _ => "Each point re-rolls one set of dice, anyone's.".into(),
        }
    }

    /// The Knowledge at which the book lists it.
    pub fn knowledge(self, content: &Content) -> Option<u8> {
        self.ability(content).map(|ability| ability.kn).or(self.spell(content).map(|spell| spell.kn))
    }
}

pub fn is_learnable(ability: &Ability) -> bool {
    ability.xp > 0 && ability.kind != AbilityKind::Ancestry
}

impl Character {
    /// As it was before any XP went into it.
    pub fn starting(&self, score: Score) -> i32 {
        i32::from(self.score(score)) - i32::from(self.raised.get(&score).copied().unwrap_or(0))
    }

    pub fn price(&self, content: &Content, lesson: Lesson) -> i32 {
        let price = match lesson {
            Lesson::Raise(skill) if skill.is_skill() => RANK_PRICE,
            Lesson::Raise(score) => {
                let cheaper =
                    self.total(content, |it| if let Effect::CheaperAttributes(by) = it { Some(by) } else { None });
                (if score == Score::Knowledge { 3 } else { 8 }) - cheaper
            }
            Lesson::Spell(_) => {
                let cheaper =
                    self.total(content, |it| if let Effect::CheaperSpells(by) = it { Some(by) } else { None });
                lesson.spell(content).map_or(0, |spell| i32::from(spell.xp) - cheaper)
            }
            Lesson::Karma => KARMA_PRICE.into(),
            Lesson::Discipline(_) | Lesson::Mastery(_) => lesson.ability(content).map_or(0, |it| it.xp.into()),
        };
        price.max(0)
    }

    /// How many times it has learnt this.
    pub fn has_learnt(&self, lesson: Lesson) -> usize {
        match lesson {
            Lesson::Raise(skill) if skill.is_skill() => self.score(skill).max(0) as usize,
            Lesson::Raise(score) => self.raised.get(&score).copied().unwrap_or(0).into(),
            Lesson::Discipline(name) => self.disciplines.contains(&name).into(),
            Lesson::Mastery(class) => self.masteries.iter().filter(|&&it| it == class).count(),
            Lesson::Spell(name) => self.spells.contains(&name).into(),
            Lesson::Karma => self.karma.into(),
        }
    }

    fn spent_on(&self, content: &Content, scores: &[Score]) -> i32 {
        let lessons = scores.iter().map(|&score| Lesson::Raise(score));
        lessons.map(|lesson| self.has_learnt(lesson) as i32 * self.price(content, lesson)).sum()
    }

    fn spent_on_attributes(&self, content: &Content) -> i32 {
        self.spent_on(content, &Score::ATTRIBUTES)
    }

    /// What is left of the XP that it has earned, if none of that went on anything else.
    pub fn xp_for_attributes(&self, content: &Content) -> i32 {
        i32::from(self.earned_xp) - self.spent_on_attributes(content)
    }

    /// Its Disciplines, with Weapon Mastery once for each time that it was learnt.
    pub(super) fn studies(&self, content: &Content) -> impl Iterator<Item = Lesson> {
        let plain = self.disciplines.iter().filter(|&&name| mastery(content).is_none_or(|it| it.name != name));
        plain.map(|&name| Lesson::Discipline(name)).chain(self.masteries.iter().map(|&class| Lesson::Mastery(class)))
    }

    /// What is left to spend.
    pub fn xp(&self, content: &Content) -> Sum {
        let rule = "Starting XP";
        let mut xp = Sum::of(20, "Every hero", rule);
        xp.add(5 * self.starting(Score::Knowledge), "5 for each starting Knowledge", rule);
        let inborn = self.total(content, |it| if let Effect::StartingXp(more) = it { Some(more) } else { None });
        xp.add(inborn, self.ancestry.as_str(), "Ancestry");
        xp.add(self.earned_xp, "Earned", "Experience Points");
        xp.add(-self.spent_on_attributes(content), "Attributes", rule);
        xp.add(-self.studies(content).map(|it| self.price(content, it)).sum::<i32>(), "Disciplines", rule);
        xp.add(-self.spells.iter().map(|&it| self.price(content, Lesson::Spell(it))).sum::<i32>(), "Spells", rule);
        xp.add(-self.spent_on(content, &Score::SKILLS), "Skill ranks", "Skills");
        xp.plus(-i32::from(self.other_xp), "Karma, and the like", "Karma and Ardence")
    }

    /// What it lacks for a lesson, XP aside.
    pub fn qualifies(&self, content: &Content, lesson: Lesson) -> Result<(), String> {
        let eased = match lesson {
            Lesson::Spell(_) => {
                self.total(content, |it| if let Effect::EasierSpells(by) = it { Some(by) } else { None })
            }
            _ => 0,
        };
        let least = lesson.knowledge(content).map_or(i32::MIN, |kn| i32::from(kn) - eased);
        if i32::from(self.kn) < least {
            return Err(format!("{} needs Knowledge {least}", lesson.name()));
        }
        let is_met = |need: &&Need| match **need {
            Need::Has(name) => self.disciplines.contains(&name),
            Need::Might(least) => self.mt >= least,
            Need::Dexterity(least) => self.dx >= least,
            Need::Spells(school, count) => {
                let spells = self.spells.iter().filter_map(|&name| content.spells.get(name));
                spells.filter(|spell| spell.school == school).count() >= count.into()
            }
        };
        let unmet = lesson.ability(content).and_then(|ability| ability.needs.iter().find(|need| !is_met(need)));
        unmet.map_or(Ok(()), |need| Err(format!("{} needs {need}", lesson.name())))
    }

    /// What not even a house rule allows.
    pub fn has_room_for(&self, content: &Content, lesson: Lesson) -> Result<(), String> {
        let (name, times) = (lesson.name(), self.has_learnt(lesson));
        let is_taught = match lesson {
            Lesson::Discipline(_) => {
                lesson.ability(content).is_some_and(|it| is_learnable(it) && !it.effects.contains(&Effect::Mastery))
            }
            Lesson::Mastery(class) => MASTERABLE.contains(&class) && mastery(content).is_some(),
            Lesson::Spell(_) => lesson.spell(content).is_some_and(|spell| spell.xp > 0),
            Lesson::Raise(_) | Lesson::Karma => true,
        };
        let is_full = match lesson {
            Lesson::Discipline(_) | Lesson::Spell(_) if times > 0 => return Err(format!("{name} is learnt already")),
            Lesson::Discipline(_) | Lesson::Spell(_) => self.disciplines.len().max(self.spells.len()) >= 99,
            Lesson::Raise(score) => self.score(score) >= HIGHEST_ATTRIBUTE,
            Lesson::Mastery(_) => self.masteries.len() >= MOST_MASTERIES,
            Lesson::Karma => times >= 99,
        };
        match (is_taught, is_full) {
            (false, _) => Err(format!("{name} cannot be learnt")),
            (_, true) => Err(format!("there is no room for more of {name}")),
            _ => Ok(()),
        }
    }

    pub fn may_learn(&self, content: &Content, lesson: Lesson) -> Result<(), String> {
        self.has_room_for(content, lesson)?;
        self.qualifies(content, lesson)?;
        let (price, left) = (self.price(content, lesson), self.xp(content).total());
        let earned = self.xp_for_attributes(content);
        match lesson {
            Lesson::Raise(skill) if skill.is_skill() && self.score(skill) >= MOST_RANKS => {
                Err(format!("a skill has at most {MOST_RANKS} ranks"))
            }
            _ if price > left => {
                Err(format!("{} costs {price} XP, and the hero is {} short", lesson.name(), price - left))
            }
            Lesson::Raise(score) if !score.is_skill() && price > earned => Err(format!(
                "only XP from adventuring raises an attribute: the hero has {earned} of that, and needs {price}"
            )),
            _ => Ok(()),
        }
    }

    /// Whether or not it may.
    pub fn learn(&mut self, content: &Content, lesson: Lesson) {
        let paid = self.spent_on_attributes(content);
        match lesson {
            Lesson::Raise(skill) if skill.is_skill() => *self.skills.entry(skill).or_default() += 1,
            Lesson::Raise(score) => {
                *self.attribute_mut(score) += 1;
                *self.raised.entry(score).or_default() += 1;
            }
            Lesson::Discipline(name) => {
                self.disciplines.push(name);
                // Quick Study gives nothing back for what was raised before it.
                self.other_xp = self.other_xp.saturating_add((paid - self.spent_on_attributes(content)).max(0) as u16);
            }
            Lesson::Mastery(class) => {
                self.masteries.push(class);
                let name = mastery(content).map(|it| it.name).filter(|name| !self.disciplines.contains(name));
                self.disciplines.extend(name);
            }
            Lesson::Spell(name) => self.spells.push(name),
            Lesson::Karma => (self.karma, self.other_xp) = (self.karma + 1, self.other_xp.saturating_add(KARMA_PRICE)),
        }
    }

    /// Takes back one time of learning, for a hero who is being built.
    pub fn unlearn(&mut self, content: &Content, lesson: Lesson) {
        match lesson {
            _ if self.has_learnt(lesson) == 0 => {}
            Lesson::Raise(skill) if skill.is_skill() => *self.skills.entry(skill).or_default() -= 1,
            Lesson::Raise(score) => {
                *self.attribute_mut(score) -= 1;
                *self.raised.entry(score).or_default() -= 1;
            }
            Lesson::Discipline(name) => self.disciplines.retain(|&it| it != name),
            Lesson::Mastery(class) => {
                self.masteries.iter().rposition(|&it| it == class).map(|index| self.masteries.remove(index));
                let last = mastery(content).filter(|_| self.masteries.is_empty());
                self.disciplines.retain(|&name| last.is_none_or(|it| it.name != name));
            }
            Lesson::Spell(name) => self.spells.retain(|&it| it != name),
            Lesson::Karma => (self.karma, self.other_xp) = (self.karma - 1, self.other_xp.saturating_sub(KARMA_PRICE)),
        }
        self.skills.retain(|_, ranks| *ranks != 0);
        self.raised.retain(|_, times| *times != 0);
    }
}
