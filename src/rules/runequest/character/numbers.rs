//! What follows from a character's file alone.

use super::{
    super::content::{Armor, Bonus, Category, Content, School, Skill, Source, Stat},
    Character,
};
use crate::{
    battle::{Look, Sum},
    files::Name,
};

const SKILLS: &str = "Skills and Modifiers";
/// How much taller a rider stands than a figure on foot, in percent.
const MOUNTED: u16 = 140;

impl Character {
    pub fn stat(&self, stat: Stat) -> i32 {
        (i32::from(self.original(stat)) + self.changes.get(&stat).map_or(0, |&change| change.into())).max(1)
    }

    pub fn hit_points(&self) -> i32 {
        (self.stat(Stat::Con) + self.stat(Stat::Siz) + 1) / 2
    }

    /// Before encumbrance.
    pub fn fatigue(&self) -> i32 {
        self.stat(Stat::Str) + self.stat(Stat::Con)
    }

    pub fn damage_modifier(&self, content: &Content) -> Bonus {
        content.tables.damage_modifier(self.stat(Stat::Str) + self.stat(Stat::Siz))
    }

    pub fn category(&self, content: &Content, category: Category) -> Sum {
        let mut sum = Sum::default();
        let Some(influences) = content.tables.categories.get(&category) else { return sum };
        let over = |stat| self.stat(stat) - 10;
        influences.primary.iter().for_each(|&stat| sum.add(over(stat), stat.word(), "primary"));
        influences.secondary.iter().for_each(|&stat| sum.add((over(stat) / 2).min(10), stat.word(), "secondary"));
        influences.negative.iter().for_each(|&stat| sum.add(-over(stat), stat.word(), "negative"));
        sum
    }

    /// As the character began play. `base` is a particular weapon's.
    pub fn starting_skill(&self, content: &Content, skill: &Skill, base: Option<u8>) -> Sum {
        if let Some(&chance) = self.chances.get(&skill.name) {
            return Sum::of(chance, skill.name.as_str(), SKILLS);
        }
        let culture = self.culture.and_then(|name| content.cultures.get(name)?.bases.get(&skill.name));
        let sum = match culture {
            Some(&base) => Sum::of(base, "Cultural base", "Cultural Weapons"),
            None => Sum::of(base.unwrap_or(skill.base), "Base", SKILLS),
        };
        let mut sum = sum.plus(self.skills.get(&skill.name).copied().unwrap_or(0), "Previous experience", SKILLS);
        if let Some(category) = skill.category.filter(|_| sum.total() > 0 || self.earned.contains_key(&skill.name)) {
            // However dull it is, it keeps the whole base of what nobody had to teach it.
            let least = if skill.is_untaught { i32::from(skill.base) } else { 0 };
            sum.add(self.category(content, category).total().max(least - sum.total()), category.word(), SKILLS);
        }
        sum
    }

    pub fn skill(&self, content: &Content, skill: &Skill, base: Option<u8>) -> Sum {
        let earned = self.earned.get(&skill.name).copied().unwrap_or(0);
        self.starting_skill(content, skill, base).plus(earned, "Learnt in play", "Improvement")
    }

    /// The skills that matter to it: all that are listed, and those of its own weapons and spells.
    pub fn skills_in_use<'c>(&self, content: &'c Content) -> Vec<&'c Skill> {
        let natural = content.bodies.get(self.body).into_iter().flat_map(|body| &body.weapons).chain(&self.natural);
        let arms = self.holds.iter().chain(&self.carries).chain(natural.map(|(weapon, _)| weapon));
        let weapon = |name: &Name| content.weapons.get(*name);
        let mut own: Vec<Name> = arms.filter_map(weapon).flat_map(|it| it.skills[..2].to_vec()).flatten().collect();
        own.extend(self.holds.get(1).and_then(weapon).into_iter().flat_map(|it| it.skills[2..].to_vec()).flatten());
        own.extend(self.skills.keys().chain(self.earned.keys()).chain(self.spells.keys()));
        let is_used = |skill: &&Skill| match (skill.source, skill.category) {
            (_, None) => false,
            (Source::Listed, Some(Category::Magic)) => self.school == School::Sorcery,
            (Source::Listed, _) => true,
            _ => own.contains(&skill.name),
        };
        content.skills.iter().filter(is_used).collect()
    }

    pub fn points_of(&self, content: &Content, school: School) -> i32 {
        let known =
            self.spells.iter().filter(|(name, _)| content.spells.get(**name).is_some_and(|it| it.school == school));
        known.map(|(_, &points)| if school == School::Sorcery { 1 } else { i32::from(points) }).sum()
    }

    /// INT that no spell takes up.
    pub fn free_int(&self, content: &Content) -> i32 {
        self.stat(Stat::Int) - self.points_of(content, School::Spirit) - self.points_of(content, School::Sorcery)
    }

    pub fn armor_on<'c>(&self, content: &'c Content, part: Name) -> Option<&'c Armor> {
        content.armor.get(self.pieces.get(&part).copied().or(self.armor)?)
    }

    /// With these in its hands, and on this mount.
    pub fn dressed(&self, content: &Content, hands: [Option<Name>; 2], mount: Option<Name>) -> Look {
        let [main_hand, off_hand] = hands.map(|name| content.weapons.get(name?)?.art);
        let mount = mount.and_then(|name| content.mounts.get(name)).map(|mount| mount.art);
        let height = u16::from(self.look.height) * if mount.is_some() { MOUNTED } else { 100 } / 100;
        let armor = self.armor.and_then(|name| content.armor.get(name)?.art);
        Look { armor, main_hand, off_hand, mount, height: height.min(200) as u8, ..self.look }
    }

    pub fn standee(&self, content: &Content) -> Look {
        self.dressed(content, [0, 1].map(|hand| self.holds.get(hand).copied()), self.mount)
    }
}
