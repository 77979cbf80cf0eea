//! What any figure must keep to, and the rules for making an adventurer.

use super::{
    super::content::{Category, Class, Content, FASTEST, School, Source, Stat, Subject},
    Character,
};
use crate::files::{Name, Place, Problem, own};

const LONGEST_LIST: usize = 200;
const MOST_CARRIED: usize = 20;
const HIGHEST_STAT: u8 = 99;
const COMING_OF_AGE: u8 = 15;
const OLDEST: u8 = 27;
const STARTING_ARMOR: u8 = 3;

/// The most that its years can have taught it.
pub struct Allowance {
    pub percentiles: i32,
    pub spirit_points: i32,
    pub divine_points: i32,
    pub sorcery_spells: i32,
}

impl Character {
    pub const AGES: std::ops::RangeInclusive<u8> = COMING_OF_AGE..=OLDEST;

    pub fn allowance(&self) -> Allowance {
        let years = self.age.saturating_sub(COMING_OF_AGE);
        let each = |span: u8| i32::from(years.div_ceil(span));
        let (spirit_points, divine_points, sorcery_spells) = match self.school {
            School::Spirit => (2 + each(10), 0, 0),
            School::Divine => (each(5), each(3), 0),
            School::Sorcery => (0, 0, 2 + each(5)),
        };
        Allowance { percentiles: 30 * i32::from(years), spirit_points, divine_points, sorcery_spells }
    }

    pub fn percentiles_spent(&self) -> i32 {
        self.skills.values().copied().map(i32::from).sum()
    }

    /// What the rules cannot work without, whatever the house allows.
    pub(super) fn check_sense(&self, place: Place, content: &Content) -> Result<(), Problem> {
        let lists = [self.skills.len(), self.earned.len(), self.chances.len(), self.wounds.len(), self.checks.len()];
        let is_long = lists.into_iter().chain([self.maimed.len(), self.natural.len()]).any(|it| it > LONGEST_LIST);
        let is_overloaded = self.holds.len() > 2 || self.carries.len() > MOST_CARRIED;
        place.refuse_any([
            ("", is_long, format!("a character's lists have at most {LONGEST_LIST} items")),
            ("holds", is_overloaded, format!("it holds at most 2 things, and carries {MOST_CARRIED}")),
            ("about", self.about.chars().count() > 2000, "this is longer than 2,000 characters".into()),
            ("pace", self.pace.is_some_and(|pace| !(1..=FASTEST).contains(&pace)), format!("a pace is 1 to {FASTEST}")),
        ])?;
        for stat in Stat::ALL.into_iter().filter(|&stat| !(1..=HIGHEST_STAT).contains(&self.original(stat))) {
            place.refuse_any([(stat.field(), true, format!("{} is from 1 to {HIGHEST_STAT}", stat.word()))])?;
        }
        place.field("look").blame(own::check_body(self.look.body))?;
        let body = place.field("body").blame(content.bodies.find(self.body))?;
        let each = |field, names: &mut dyn Iterator<Item = &Name>, find: &dyn Fn(Name) -> Result<(), String>| {
            place.field(field).blame(names.copied().try_for_each(find))
        };
        let item = |name| match content.weapons.find(name)?.is_item() {
            true => Ok(()),
            false => Err(format!("{name} is not something to carry")),
        };
        let (skill, part) = (|name| content.find_skill(name).map(drop), |name| body.find(name).map(drop));
        let (spell, armor) = (|name| content.spells.find(name).map(drop), |name| content.armor.find(name).map(drop));
        each("culture", &mut self.culture.iter(), &|name| content.cultures.find(name).map(drop))?;
        each("cult", &mut self.cult.iter(), &|name| content.cults.find(name).map(drop))?;
        each("skills", &mut self.skills.keys(), &skill)?;
        each("earned", &mut self.earned.keys(), &skill)?;
        each("chances", &mut self.chances.keys(), &skill)?;
        each("checks", &mut self.checks.iter(), &skill)?;
        each("spells", &mut self.spells.keys(), &spell)?;
        each("subjects", &mut self.subjects.keys(), &spell)?;
        each("spent", &mut self.spent.keys(), &spell)?;
        each("holds", &mut self.holds.iter(), &item)?;
        each("carries", &mut self.carries.iter(), &item)?;
        each("dents", &mut self.dents.keys(), &item)?;
        each("armor", &mut self.armor.iter(), &armor)?;
        each("pieces", &mut self.pieces.keys(), &part)?;
        each("pieces", &mut self.pieces.values(), &armor)?;
        each("mount", &mut self.mount.iter(), &|name| content.mounts.find(name).map(drop))?;
        each("wounds", &mut self.wounds.iter().filter_map(|wound| wound.at.as_ref()), &part)?;
        each("maimed", &mut self.maimed.iter(), &part)?;
        place.each("natural", &self.natural, |natural| content.check_natural(body, natural))?;
        place.field("holds").blame(self.check_hands(content))
    }

    pub fn check_hands(&self, content: &Content) -> Result<(), String> {
        let held = self.holds.iter().filter_map(|&name| content.weapons.get(name));
        let needed: usize = held.map(|weapon| 1 + usize::from(weapon.needs_both_hands())).sum();
        match content.bodies.get(self.body).map_or(0, |body| body.hands.len()) {
            hands if needed > hands => Err(format!("what it holds takes {needed} hands, and it has {hands}")),
            _ => Ok(()),
        }
    }

    /// Each rule of creation that it breaks, with the field at fault.
    pub fn faults(&self, content: &Content) -> Vec<(&'static str, String)> {
        let mut faults = Vec::new();
        let mut fault = |field, is_so: bool, rule: &str, cause: String| {
            faults.extend(is_so.then(|| (field, format!("{cause} ({rule})"))));
        };
        for stat in Stat::ALL {
            let (dice, score) = (stat.dice(), i32::from(self.original(stat)));
            let cause = format!("{} is rolled on {dice}, so it is {} to {}", stat.word(), dice.least(), dice.most());
            fault(stat.field(), !(dice.least()..=dice.most()).contains(&score), "Characteristics", cause);
        }
        let cause = format!("an adventurer starts aged {COMING_OF_AGE} to {OLDEST}");
        fault("age", !Self::AGES.contains(&self.age), "Personal Information", cause);
        fault("culture", self.culture.is_none(), "Personal Information", "an adventurer has a culture".into());
        let monstrous = [
            ("chances", !self.chances.is_empty()),
            ("hide", self.hide > 0),
            ("natural", !self.natural.is_empty()),
            ("pace", self.pace.is_some()),
            ("beast", self.beast),
            ("body", self.body != Self::default().body),
        ];
        for (field, is_so) in monstrous {
            fault(field, is_so, "Creating an Adventurer", format!("\"{field}\" is for foes"));
        }
        let (spent, allowed) = (self.percentiles_spent(), self.allowance().percentiles);
        let cause = format!("at {} it has {allowed} percentiles to spend, not {spent}", self.age);
        fault("skills", spent > allowed, "Previous Experience", cause);
        // Later changes to its characteristics do not make its youth illegal.
        let young = Self { changes: Default::default(), ..self.clone() };
        for skill in self.skills.keys().filter_map(|&name| content.skills.get(name)) {
            let (name, most) =
                (skill.name, if skill.is_studied && skill.category != Some(Category::Magic) { 100 } else { 75 });
            let is_over = young.starting_skill(content, skill, None).total() > most;
            fault("skills", is_over, "Previous Experience", format!("{name} cannot start above {most}%"));
            let is_barred = skill.category == Some(Category::Magic)
                && (self.school != School::Sorcery
                    || (skill.source == Source::Sorcery && !self.spells.contains_key(&name)));
            fault("skills", is_barred, "Previous Experience", format!("{name} is only for a sorcerer who knows it"));
        }
        young.magic_faults(content, &mut fault);
        if !self.seasoned {
            self.kit_faults(content, &mut fault);
        }
        faults
    }

    fn magic_faults(&self, content: &Content, fault: &mut impl FnMut(&'static str, bool, &str, String)) {
        const RULE: &str = "Magic by Culture";
        if let Some(culture) = self.culture.and_then(|name| content.cultures.get(name)) {
            let cause = format!("a {} culture does not teach {}", culture.name, self.school.word().to_lowercase());
            fault("school", !culture.schools.contains(&self.school), RULE, cause);
        }
        let is_divine = self.school == School::Divine;
        fault("cult", is_divine != self.cult.is_some(), "Initiates", "an initiate has a cult, and nobody else".into());
        let is_dull = self.school == School::Sorcery && self.category(content, Category::Magic).total() <= 0;
        fault("school", is_dull, "Learning Sorcery", "a sorcerer's Magic modifier must be above 0".into());
        fault("spells", self.free_int(content) < 0, "Spells and Memory", "its spells take more INT than it has".into());
        let cult = self.cult.and_then(|name| content.cults.get(name));
        for (spell, &points) in
            self.spells.iter().filter_map(|(&name, points)| Some((content.spells.get(name)?, points)))
        {
            let name = spell.name;
            let is_foreign = cult.map_or(spell.school != self.school, |cult| !cult.spells.contains(&name));
            fault("spells", is_foreign, RULE, format!("{name} is not taught by its cult or its kind of magic"));
            let is_odd = points == 0
                || match spell.school {
                    School::Spirit => !spell.varies && points != spell.points,
                    School::Divine => !points.is_multiple_of(spell.points),
                    School::Sorcery => points != 1,
                };
            fault("spells", is_odd, "Types of Spells", format!("{name} cannot be learnt at {points} points"));
            let is_named = self.subjects.get(&name).is_some_and(|subject| {
                spell.subject == Some(Subject::Species) || content.subjects(spell.subject).contains(subject)
            });
            let cause = format!("{name} is learnt for one subject, which \"subjects\" must name");
            fault("subjects", spell.subject.is_some() && !is_named, "Types of Spells", cause);
        }
        let Allowance { spirit_points, divine_points, sorcery_spells, .. } = self.allowance();
        for (school, most) in
            [(School::Spirit, spirit_points), (School::Divine, divine_points), (School::Sorcery, sorcery_spells)]
        {
            let (has, word) = (self.points_of(content, school), school.word().to_lowercase());
            let cause = format!(
                "at {} it can have {most} {} of {word}, not {has}",
                self.age,
                if school == School::Sorcery { "spells" } else { "points" }
            );
            fault("spells", has > most && !self.seasoned, RULE, cause);
        }
        fault("priest", self.priest && !self.seasoned, "Initiates", "a new adventurer is not yet a priest".into());
    }

    fn kit_faults(&self, content: &Content, fault: &mut impl FnMut(&'static str, bool, &str, String)) {
        const RULE: &str = "Equipment";
        let armor = self.armor.iter().chain(self.pieces.values()).filter_map(|&name| content.armor.get(name));
        let cause = format!("a new adventurer's armor has at most {STARTING_ARMOR} points");
        fault("armor", { armor }.any(|armor| armor.points > STARTING_ARMOR), RULE, cause);
        let arms = || self.holds.iter().chain(&self.carries).filter_map(|&name| content.weapons.get(name));
        // The traveller's pack has a knife and a hand axe in it.
        let hands =
            arms().filter(|it| !it.is_missile() && it.enc.whole() > 0).map(|it| 1 + usize::from(it.needs_both_hands()));
        let cause = "a new adventurer has a one-handed weapon and a shield, or a two-handed weapon, besides light arms";
        fault("holds", hands.sum::<usize>() > 2, RULE, cause.into());
        let launchers = arms().filter(|it| it.class == Class::Projectile).count();
        fault("carries", launchers > 1, RULE, "a new adventurer has one bow or sling".into());
        fault("mount", self.mount.is_some(), RULE, "a new adventurer has no mount".into());
    }
}

impl Content {
    /// What a spell might be learnt for.
    pub fn subjects(&self, subject: Option<Subject>) -> Vec<Name> {
        let mut names: Vec<Name> = match subject {
            None => Vec::new(),
            Some(Subject::Species) => self.figures.iter().filter(|it| it.beast).map(|it| it.species).collect(),
            Some(Subject::Weapon) => {
                self.weapons.iter().filter(|it| it.is_item() && !it.is_missile()).map(|it| it.category).collect()
            }
            Some(Subject::Characteristic) => return Stat::ALL.map(|stat| Name::new(stat.word())).into(),
        };
        names.sort_unstable();
        names.dedup();
        names
    }
}
