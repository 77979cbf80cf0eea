//! What makes a hero unplayable, and which rules of the Hero Handbook it breaks.

use super::{
    super::content::{AbilityKind, Content, Effect, Goods, Item, Score},
    Character, Lesson,
    belongings::MOST_SLUNG,
    learning::{HIGHEST_ATTRIBUTE, KARMA_PRICE, MASTERABLE, MOST_RANKS, is_learnable},
};
use crate::files::{Name, Place, Problem};

pub const STARTING_POINTS: i32 = 5;
const STARTING_ARMS: usize = 3;
const LONGEST_ABOUT: usize = 2000;

/// The steps of hero creation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    Attributes,
    Ancestry,
    Xp,
    Weapons,
    Armor,
    Disciplines,
    Spells,
    Skills,
    Standee,
}

impl Step {
    pub const ALL: [Self; 9] = [
        Self::Attributes,
        Self::Ancestry,
        Self::Xp,
        Self::Weapons,
        Self::Armor,
        Self::Disciplines,
        Self::Spells,
        Self::Skills,
        Self::Standee,
    ];

    pub fn title(self) -> String {
        if self == Self::Xp { "XP".into() } else { format!("{self:?}") }
    }
}

/// A rule that is broken, and where in the file.
pub struct Fault {
    pub step: Step,
    field: &'static str,
    item: Option<usize>,
    pub cause: String,
}

fn is_sidearm(name: Name) -> bool {
    ["dagger", "knife"].contains(&name.key())
}

impl Character {
    pub(super) fn check_rules(&self, place: Place, content: &Content) -> Result<(), Problem> {
        let Some(fault) = self.faults(content).into_iter().next().filter(|_| !self.house_rule) else { return Ok(()) };
        let place = fault.item.map_or(place.field(fault.field), |index| place.field(fault.field).item(index));
        let (step, cause) = (fault.step.title(), fault.cause);
        Err(place.problem(format!("against the rule for {step}: {cause}; add \"house_rule: true\" to allow it")))
    }

    /// What no house rule can mend.
    pub(super) fn check_sense(&self, place: Place, content: &Content) -> Result<(), Problem> {
        let ancestries = || content.abilities.iter().filter(|it| it.kind == AbilityKind::Ancestry).map(|it| it.name);
        if !ancestries().any(|name| name == self.ancestry) {
            let hint = crate::files::suggestion(self.ancestry.as_str(), ancestries().map(Name::as_str));
            return Err(place.field("ancestry").problem(format!("unknown ancestry \"{}\"{hint}", self.ancestry)));
        }
        place.each("disciplines", &self.disciplines, |&name| content.abilities.find(name).map(drop))?;
        content.check_creature(place, &super::Creature { tactics: self.tactics, ..self.creature() })?;
        for (field, suit) in [("tailored", self.tailored), ("ordered", self.ordered)] {
            place.field(field).blame(suit.map(|name| content.armor.find(name)).transpose())?;
        }
        place.field("companion").blame(self.companion.map(|(name, _)| content.creatures.find(name)).transpose())?;
        place.each("corpses", &self.corpses, |&name| content.creatures.find(name).map(drop))?;
        if let Some(zombie) = self.zombie {
            let place = place.field("zombie");
            place.field("was").blame(content.creatures.find(zombie.was))?;
            let spell = place.field("spell").blame(content.spells.find(zombie.spell))?;
            place.field("spell").blame(spell.raises().ok_or(format!("{} makes no zombie", spell.name)))?;
        }
        place.field("lit_by").blame(self.lit_by.map(|name| content.spells.find(name)).transpose())?;
        let has_mastery = self.total(content, |effect| (effect == Effect::Mastery).then_some(1)) > 0;
        let is_wild = |score| !(0..=HIGHEST_ATTRIBUTE).contains(&self.score(score));
        let range = format!("a score is from 0 to {HIGHEST_ATTRIBUTE}");
        let is_overraised = |(&score, _): (&Score, _)| score.is_skill() || self.starting(score) < 0;
        place.refuse_any([
            ("mt", is_wild(Score::Might), &*range),
            ("dx", is_wild(Score::Dexterity), &range),
            ("kn", is_wild(Score::Knowledge), &range),
            ("skills", self.skills.keys().any(|score| !score.is_skill()), "an attribute is no skill"),
            ("skills", Score::SKILLS.into_iter().any(is_wild), &range),
            ("raised", self.raised.iter().any(is_overraised), "only points that an attribute has can have been raised"),
            ("masteries", has_mastery == self.masteries.is_empty(), "Weapon Mastery and masteries go together"),
            (
                "runestones",
                self.runestones.keys().any(|&item| self.count(item) == 0),
                "it has runestones in something that it lacks",
            ),
            ("karma", self.karma > 99, "a hero has at most 99"),
            ("boosts", self.boosts.len().max(self.had_today.len()) > 100, "a figure's lists have at most 100 entries"),
            ("about", self.about.len() > LONGEST_ABOUT, "this is too long for a line about a hero"),
        ])
    }

    /// In the order of the steps.
    pub fn faults(&self, content: &Content) -> Vec<Fault> {
        let mut faults = Vec::new();
        let mut add = |step, field, item, cause: Option<String>| {
            faults.extend(cause.map(|cause| Fault { step, field, item, cause }));
        };
        let points = self.starting_points();
        let shared = format!("a hero starts with {STARTING_POINTS} points of attributes, and this one has {points}");
        add(Step::Attributes, "mt", None, (points != STARTING_POINTS).then_some(shared));
        let is_unearned = self.xp_for_attributes(content) < 0;
        add(Step::Xp, "raised", None, is_unearned.then(|| "only XP from adventuring raises an attribute".into()));
        let left = self.xp(content).total();
        add(Step::Xp, "disciplines", None, (left < 0).then(|| format!("it has spent {} XP more than it has", -left)));
        let is_unpaid = !self.seasoned && u16::from(self.karma) * KARMA_PRICE > self.other_xp;
        let unpaid = format!("a new hero's Karma costs {KARMA_PRICE} XP a point, which goes under \"other_xp\"");
        add(Step::Xp, "karma", None, is_unpaid.then_some(unpaid));
        add(Step::Weapons, "carries", None, self.arms_fault(content));
        add(Step::Armor, "armor", None, self.armor_fault(content));
        let crowded = self
            .worn
            .iter()
            .filter_map(|&name| content.wearable(name).ok())
            .find(|&slot| self.wearing(content, slot).count() > slot.room());
        add(
            Step::Armor,
            "worn",
            None,
            crowded.map(|slot| format!("there is room for {} on the {}", slot.room(), slot.word())),
        );
        let twice = |list: &[Name], index: usize| {
            list[..index].contains(&list[index]).then(|| format!("{} is listed twice", list[index]))
        };
        for (index, &name) in self.disciplines.iter().enumerate() {
            let is_barred = content.abilities.get(name).is_some_and(|ability| !is_learnable(ability));
            let cause = is_barred.then(|| format!("{name} is not a Discipline that a hero can learn"));
            let unmet = self.qualifies(content, Lesson::Discipline(name)).err();
            add(Step::Disciplines, "disciplines", Some(index), cause.or(twice(&self.disciplines, index)).or(unmet));
        }
        let odd = self.masteries.iter().position(|class| !MASTERABLE.contains(class));
        add(
            Step::Disciplines,
            "masteries",
            odd,
            odd.map(|_| "Weapon Mastery is for axes, hammers, polearms and swords".into()),
        );
        for (index, &name) in self.spells.iter().enumerate() {
            let unmet = self.qualifies(content, Lesson::Spell(name)).err();
            add(Step::Spells, "spells", Some(index), twice(&self.spells, index).or(unmet));
        }
        let is_overranked = self.skills.values().any(|&ranks| ranks > MOST_RANKS);
        add(Step::Skills, "skills", None, is_overranked.then(|| format!("a skill has at most {MOST_RANKS} ranks")));
        faults
    }

    pub fn starting_points(&self) -> i32 {
        Score::ATTRIBUTES.into_iter().map(|score| self.starting(score)).sum()
    }

    /// What is wrong with its weapons, shield and pack.
    pub fn arms_fault(&self, content: &Content) -> Option<String> {
        let is_arms = |goods: &Goods| matches!(goods, Goods::Item(item) if item.is_arms());
        let arms = self.goods(content).filter(is_arms).count()
            - usize::from(self.goods(content).any(|it| is_sidearm(it.name())));
        let shields = self.goods(content).filter(|goods| matches!(goods, Goods::Item(Item::Shield(_)))).count();
        let extra =
            self.goods(content).find(|goods| !is_arms(goods) && !matches!(goods, Goods::Armor(_))).map(Goods::name);
        let extra = extra.or(self.runestones.values().flatten().next().copied());
        Some(match extra {
            _ if self.slung(content) > MOST_SLUNG => {
                format!("a hero can sling at most {MOST_SLUNG} two-handed weapons")
            }
            _ if self.seasoned => return None,
            _ if arms > STARTING_ARMS => {
                "a new hero has a dagger or a knife, and three weapons, or two and a shield".into()
            }
            _ if shields > 1 => "a new hero has at most one shield".into(),
            _ if self.gold > 0 => "a new hero has no gold".into(),
            _ if self.ammunition > Some(super::QUIVER) => "a new hero has one quiver".into(),
            Some(name) => format!("a new hero has only weapons and armor, and no {name}"),
            None => return None,
        })
    }

    fn armor_fault(&self, content: &Content) -> Option<String> {
        let suits = self.goods(content).filter(|goods| matches!(goods, Goods::Armor(_))).count();
        let is_lavish = suits > 1 || self.tailored.is_some() || self.ordered.is_some();
        (is_lavish && !self.seasoned).then(|| "a new hero has one suit of armor, and it is not tailored".into())
    }
}
