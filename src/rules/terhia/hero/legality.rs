//! The rules of making and growing a hero, and what to say when one is broken.

use super::{Character, LONGEST_LIST, identity::PRESENT_YEAR, modifier, unless};
use crate::{
    files::{Name, Place, Problem, own, suggestion},
    rules::terhia::{
        content::{Attribute, Content, Entry, HIGHEST_LEVEL, Kind, Piece, Rank, Sort, Tag},
        doses, marks,
    },
};

pub const ARRAY: [u8; 6] = [16, 14, 13, 12, 10, 8];
const LEAST_ROLLED_TOTAL: i32 = 5;
const LONGEST_TEXT: usize = 2000;

pub struct Fault {
    pub field: &'static str,
    /// The rulebook's section.
    pub rule: &'static str,
    pub cause: String,
}

fn of_sort(content: &Content, name: Name, sort: Sort, what: &str) -> Result<(), String> {
    let known = || suggestion(name.as_str(), content.of_sort(sort).map(|entry| entry.name.as_str()));
    content
        .entries
        .get(name)
        .filter(|entry| entry.sort == sort)
        .map(drop)
        .ok_or_else(|| format!("unknown {what} \"{name}\"{}", known()))
}

impl Character {
    /// What no house rule can allow, because it would mean nothing.
    pub fn check_sense(&self, place: Place, content: &Content) -> Result<(), Problem> {
        let (who, career) = (&self.identity, &self.career);
        let texts = [
            &self.about,
            &who.born_at,
            &who.full_name,
            &who.registry_name,
            &who.introduction,
            &who.kind,
            &who.debts,
            &who.god,
            &who.trained_at,
            &who.trade,
            &who.end,
        ];
        let stock = career.stock.as_ref().map_or(0, |stock| stock.doses.len() + stock.primed.len());
        let lists = [
            self.picks.len(),
            self.talents.len(),
            self.increases.len(),
            self.doses.len(),
            self.primed.len(),
            self.relics.len(),
            career.somas.len(),
            stock,
        ];
        place.refuse_any([
            ("level", !(1..=HIGHEST_LEVEL).contains(&self.level), format!("a level is from 1 to {HIGHEST_LEVEL}")),
            (
                "attributes",
                self.attributes.values().any(|score| !(1..=30).contains(score)),
                "an attribute is from 1 to 30".into(),
            ),
            ("career", career.marks > marks::THE_END, format!("a hero has at most {} Marks", marks::THE_END)),
            (
                "discipline",
                self.discipline.is_some_and(|it| !Kind::ELEMENTS.contains(&it)),
                "a sub-discipline is Fire, Frost, Storm or Stone".into(),
            ),
            (
                "",
                lists.iter().any(|&length| length > LONGEST_LIST),
                format!("a hero's lists have at most {LONGEST_LIST} items"),
            ),
            (
                "",
                texts.iter().any(|text| text.chars().count() > LONGEST_TEXT),
                format!("a hero's texts have at most {LONGEST_TEXT} characters"),
            ),
        ])?;
        place.field("class").blame(content.classes.find(self.class))?;
        place.each("picks", &self.picks, |&name| of_sort(content, name, Sort::Ability, "ability"))?;
        place.each("primed", &self.primed, |&name| of_sort(content, name, Sort::Ability, "ability"))?;
        place.each("talents", &self.talents, |&name| of_sort(content, name, Sort::Talent, "talent"))?;
        place.each("doses", &self.doses, |dose| {
            dose.iter().try_for_each(|&name| of_sort(content, name, Sort::Property, "Property"))
        })?;
        place.field("career").each("somas", &career.somas, |&name| of_sort(content, name, Sort::Adaptation, "soma"))?;
        place.field("body").blame(self.body.map_or(Ok(()), own::check_body))?;
        let companions = || content.summons.iter().filter(|it| it.tags.contains(&Tag::Companion)).map(|it| it.name);
        if let Some(name) = self.companion.filter(|&name| companions().all(|known| known != name)) {
            return Err(place.field("companion").problem(format!(
                "unknown Companion \"{name}\"{}",
                suggestion(name.as_str(), companions().map(Name::as_str))
            )));
        }
        let (place, homelands) =
            (place.field("identity"), || content.cultures.iter().flat_map(|it| &it.homelands).map(|it| it.0));
        place.field("culture").blame(who.culture.map(|name| content.cultures.find(name)).transpose())?;
        place.field("neighbor").blame(who.neighbor.map(|name| content.cultures.find(name)).transpose())?;
        place.field("household").blame(who.household.map(|name| content.households.find(name)).transpose())?;
        place.field("charter").blame(who.charter.map(|name| content.charters.find(name)).transpose())?;
        place.field("faction").blame(who.faction.map(|name| content.factions.find(name)).transpose())?;
        match who.homeland.filter(|&name| homelands().all(|known| known != name)) {
            Some(name) => Err(place.field("homeland").problem(format!(
                "unknown homeland \"{name}\"{}",
                suggestion(name.as_str(), homelands().map(Name::as_str))
            ))),
            None => Ok(()),
        }
    }

    /// Whether it could hold an ability, leaving aside how many it has.
    pub fn qualifies(&self, content: &Content, entry: &Entry) -> Result<(), String> {
        let bound: Vec<Kind> = entry
            .element
            .into_iter()
            .chain(entry.disciplines.iter().copied())
            .filter(|_| entry.rank >= Rank::Master)
            .collect();
        match entry.requires.filter(|name| !self.picks.contains(name)) {
            _ if entry.class != Some(self.class) => Err(format!("{} is not in the {}'s pool", entry.name, self.class)),
            _ if entry.rank > self.rank() => {
                Err(format!("{} is for level {} and up", entry.name, entry.rank.first_level()))
            }
            Some(name) => Err(format!("{} needs {name} first", entry.name)),
            None if !bound.is_empty() && !self.discipline.is_some_and(|own| bound.contains(&own)) => Err(format!(
                "{} needs the sub-discipline {}",
                entry.name,
                bound.iter().map(|it| it.word()).collect::<Vec<_>>().join(" or ")
            )),
            None => content.entries.find(entry.name).map(drop),
        }
    }

    /// Any pick may be spent on an earlier rank's ability.
    fn check_count(&self, content: &Content, more: Option<Rank>) -> Result<(), String> {
        let (slots, held): (_, Vec<Rank>) =
            (self.slots(content), self.held(content).map(|entry| entry.rank).chain(more).collect());
        let count = |ranks: &[Rank], least: Rank| ranks.iter().filter(|&&rank| rank >= least).count();
        match Rank::ALL.iter().find(|&&rank| count(&held, rank) > count(&slots, rank)) {
            Some(Rank::Novice) => Err(format!("at level {} it has {} picks", self.level, slots.len())),
            Some(&rank) => Err(format!(
                "at level {} only {} of its picks can be {rank} or higher",
                self.level,
                count(&slots, rank)
            )),
            None => Ok(()),
        }
    }

    pub fn may_pick(&self, content: &Content, entry: &Entry) -> Result<(), String> {
        match self.picks.contains(&entry.name) {
            true => Err(format!("it holds {} already", entry.name)),
            false => self.qualifies(content, entry).and_then(|()| self.check_count(content, Some(entry.rank))),
        }
    }

    pub fn may_take_talent(&self, entry: &Entry) -> Result<(), String> {
        match () {
            () if self.talents.contains(&entry.name) => Err(format!("{} can be taken once", entry.name)),
            () if entry.rank > self.rank() => {
                Err(format!("{} is for level {} and up", entry.name, entry.rank.first_level()))
            }
            () if self.talents.len() >= self.talent_slots() => Err("a talent comes at levels 2, 6, 10 and 14".into()),
            () => Ok(()),
        }
    }

    pub fn may_raise(&self, attribute: Attribute) -> Result<(), String> {
        match self.rank().attribute_cap() {
            _ if self.increases.len() >= self.increase_points() => {
                Err("two points come at each of levels 4, 8, 12 and 16".into())
            }
            cap if self.score(attribute) >= cap => {
                Err(format!("no attribute of a hero who is {} goes past {cap}", self.rank()))
            }
            _ => Ok(()),
        }
    }

    fn check_scores(&self) -> Result<(), String> {
        let mut scores: Vec<u8> =
            Attribute::ALL.iter().map(|it| self.attributes.get(it).copied().unwrap_or(10)).collect();
        scores.sort_unstable_by(|a, b| b.cmp(a));
        match scores.iter().map(|&score| modifier(score)).sum::<i32>() {
            _ if !self.rolled && scores != ARRAY => {
                Err("the six attributes are 16, 14, 13, 12, 10 and 8 in any order, unless they are rolled".into())
            }
            _ if scores.iter().any(|score| !(8..=18).contains(score)) => {
                Err("a rolled attribute is from 8 to 18".into())
            }
            ..LEAST_ROLLED_TOTAL if self.rolled => Err(format!(
                "rolled attributes whose modifiers come to less than +{LEAST_ROLLED_TOTAL} are rolled again"
            )),
            _ => Ok(()),
        }
    }

    pub fn check_dose(&self, content: &Content, dose: &[Name]) -> Result<(), String> {
        let properties: Vec<&Entry> = dose.iter().filter_map(|&name| content.entries.get(name)).collect();
        let is_repeated = |(nth, name): (usize, &Name)| dose[..nth].contains(name);
        match properties.iter().find(|it| it.rank > self.rank()) {
            Some(entry) => Err(format!("{} is for level {} and up", entry.name, entry.rank.first_level())),
            _ if !(doses::PLAIN_MIX..=self.mix(content)).contains(&dose.len())
                || dose.iter().enumerate().any(is_repeated) =>
            {
                Err(format!(
                    "a Dose has {} different Properties",
                    if self.mix(content) > doses::PLAIN_MIX { "two or three" } else { "two" }
                ))
            }
            _ if properties.iter().any(|it| it.is_draught() != properties[0].is_draught()) => {
                Err("a Dose is all draughts, or has none".into())
            }
            _ => Ok(()),
        }
    }

    pub fn faults(&self, content: &Content) -> Vec<Fault> {
        let Some(class) = content.classes.get(self.class) else { return Vec::new() };
        let mut faults = Vec::new();
        let mut add = |field, rule, verdict: Result<(), String>| {
            faults.extend(verdict.err().map(|cause| Fault { field, rule, cause }))
        };

        add("attributes", "§3, Attributes", self.check_scores());
        let mut young = Self { increases: Vec::new(), talents: Vec::new(), ..self.clone() };
        for (nth, &attribute) in self.increases.iter().enumerate() {
            young.level = self.level.min((nth / 2 * 4 + 4).min(99) as u8);
            add("increases", "§3, Increases", young.may_raise(attribute));
            young.increases.push(attribute);
        }
        young.level = self.level;
        for entry in self.talents.iter().filter_map(|&name| content.entries.get(name)) {
            add("talents", "§13.2, Talents", young.may_take_talent(entry));
            young.talents.push(entry.name);
        }
        for (nth, entry) in self.held(content).enumerate() {
            add(
                "picks",
                "§13.3, Choosing abilities",
                unless(self.picks[..nth].contains(&entry.name), "an ability is held once")
                    .and(self.qualifies(content, entry)),
            );
        }
        add("picks", "§13.3, Choosing abilities", self.check_count(content, None));
        let has_elements = self.pool(content).any(|entry| entry.element.is_some());
        add(
            "discipline",
            "§14.1",
            unless(
                self.discipline.is_some() && (self.rank() < Rank::Master || !has_elements),
                "an Elementalist names a sub-discipline at level 9",
            ),
        );
        let has_hand = class.shield > 0 && !class.weapon.two_handed;
        add(
            "shield",
            "§4.1, Weapons",
            unless(
                self.shield == Some(true) && !has_hand,
                &format!("the {} has no hand free for a shield", class.name),
            ),
        );
        add(
            "familiars",
            "§14.11",
            unless(
                self.familiars > Some(self.most_familiars()),
                "with Familiar, an Adept has one, a Master two and a Guru four",
            ),
        );
        let (room, [brews, primes]) = (self.preparations(content), self.prepares(content));
        add(
            "doses",
            "§14.12",
            unless(
                self.doses.len() > room * usize::from(brews),
                &format!("it compounds {} Doses", room * usize::from(brews)),
            ),
        );
        self.doses.iter().for_each(|dose| add("doses", "§14.12", self.check_dose(content, dose)));
        add(
            "primed",
            "§14.11",
            unless(
                self.primed.len() > room * usize::from(primes),
                &format!("it primes {} Devices", room * usize::from(primes)),
            ),
        );
        let is_device = |name: &Name| self.held(content).any(|entry| entry.name == *name && entry.is_device());
        add(
            "primed",
            "§14.11",
            unless(!self.primed.iter().all(is_device), "a Device is a skill that it holds, and that costs Strain"),
        );
        add(
            "resists",
            "§15.1, Gear",
            unless(self.resists == Some(Kind::Physical), "a Guru's chest piece never resists Physical"),
        );
        add(
            "gear",
            "§15.1, Gear",
            unless(
                class.weapon.two_handed && self.tier(Piece::MainHand) != self.tier(Piece::OffHand),
                "a two-handed weapon is one piece in both hands",
            ),
        );
        for (index, relic) in self.relics.iter().enumerate() {
            add("relics", "§15.2, Relics", relic.seat.map_or(Ok(()), |piece| self.check_seat(index, piece)));
            let is_too_low = relic.rank < relic.power.least_rank() || (relic.sinks && relic.rank < Rank::Master);
            add(
                "relics",
                "§15.2, Relics",
                unless(is_too_low, &format!("{} is of too low a rank for what it does", relic.name)),
            );
        }
        let who = &self.identity;
        add("identity", "§13.5", unless(who.grade > Some(self.rank()), "a grade is never above its holder's rank"));
        add(
            "identity",
            "§1.4",
            unless(!who.god.trim().is_empty() && !who.has_gods(content), "only the Crown's homelands have a god"),
        );
        add(
            "identity",
            "§1.4",
            unless(who.tracks.is_some_and(|tracks| tracks.iter().any(|&it| it > 5)), "a track runs from 0 to 5"),
        );
        add(
            "identity",
            "§1.4",
            unless(
                who.born.is_some_and(|(day, _, year)| day == 0 || year > PRESENT_YEAR),
                "days count from 1, and the present year is 1245",
            ),
        );
        faults
    }
}
