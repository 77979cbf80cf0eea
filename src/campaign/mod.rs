//! A chain of scenes and fights, and the party that goes through it. It names no ruleset.

mod fight;
mod journey;
mod party;
#[cfg(test)]
mod tests;
mod trial;

use std::{collections::BTreeMap, path::Path};

use serde::{Deserialize, de::IgnoredAny};

pub(crate) use journey::Journey;
pub(crate) use party::Party;
pub(crate) use trial::{Record, Tries, simulate};

use crate::{
    battle::{Battle, Camping, Deed, Library, MOST_MEMBERS, Ruleset, Scenario, Switch, Telling},
    files::{Catalog, Name, Place, Problem, Source, named, shipped, suggestion},
    rules::RULESETS,
};
use fight::Fight;

const VERSION: u32 = 1;
const MOST_SCENES: usize = 500;
const MOST_IN_A_SCENE: usize = 20;
const MOST_FIGHTS: usize = 200;
const LONGEST_TEXT: usize = 10_000;

/// A ruleset's switches, by field.
pub(crate) type Switches = BTreeMap<String, bool>;

#[derive(Deserialize)]
#[serde(rename = "Campaign", deny_unknown_fields)]
struct CampaignFile {
    #[serde(rename = "version")]
    _version: u32,
    name: Name,
    rules: Name,
    #[serde(default)]
    story: String,
    party: Vec<Name>,
    #[serde(default, rename = "options")]
    _options: IgnoredAny,
    #[serde(default, rename = "content")]
    _content: IgnoredAny,
    scenes: Vec<SceneEntry>,
}

#[derive(Deserialize)]
#[serde(rename = "Scene", deny_unknown_fields)]
struct SceneEntry {
    name: Name,
    title: Name,
    #[serde(default)]
    picture: Option<Name>,
    text: String,
    #[serde(default)]
    happens: Vec<IgnoredAny>,
    #[serde(default, rename = "camp")]
    _camp: IgnoredAny,
    #[serde(default)]
    choices: Vec<WayEntry>,
}

#[derive(Clone, Deserialize)]
#[serde(rename = "Choice", deny_unknown_fields)]
pub(crate) struct WayEntry {
    pub say: String,
    pub to: Name,
    #[serde(default)]
    pub otherwise: Option<Name>,
    #[serde(default, rename = "test")]
    _test: IgnoredAny,
    #[serde(default)]
    fight: Option<fight::FightEntry>,
    #[serde(default)]
    needs: Vec<Name>,
    #[serde(default)]
    unless: Vec<Name>,
    #[serde(default)]
    marks: Vec<Name>,
}

pub(crate) struct Campaign {
    /// Its shipped id, or its whole path.
    pub id: String,
    pub name: Name,
    pub story: String,
    pub rules: &'static dyn Ruleset,
    pub camping: &'static dyn Camping,
    /// A party has at most as many members.
    pub ready_made: Vec<Source>,
    /// All of the ready-made heroes, in the party or not.
    pub heroes: Vec<Source>,
    pub switches: Switches,
    pub scenes: Catalog<Scene>,
    pub first: Name,
    library: Library,
}

pub(crate) struct Scene {
    pub name: Name,
    pub title: Name,
    pub picture: Option<Name>,
    pub paragraphs: Vec<String>,
    happens: Vec<Deed>,
    /// The ruleset's `camp` option.
    camp: String,
    /// With none, the campaign ends here.
    pub ways: Vec<Way>,
}

named!(Scene: "scene");

/// A choice that a scene offers.
pub(crate) struct Way {
    pub entry: WayEntry,
    pub test: Option<Telling>,
    pub fight: Option<Fight>,
}

/// Enough of a campaign for a menu.
pub(crate) struct Blurb {
    pub id: &'static str,
    pub name: Name,
    pub rules: Name,
}

fn shipped_ids() -> impl Iterator<Item = &'static str> {
    shipped::under("campaigns/").filter_map(|path| path.strip_prefix("campaigns/")?.strip_suffix("/campaign.ron"))
}

fn shipped_source(id: &str) -> Result<Source, Problem> {
    shipped::source(&format!("campaigns/{id}/campaign.ron"))
}

pub(crate) fn blurbs() -> Vec<Blurb> {
    let blurb = |id| {
        let file: CampaignFile = shipped_source(id).ok()?.root().parse().ok()?;
        Some(Blurb { id, name: file.name, rules: file.rules })
    };
    shipped_ids().filter_map(blurb).collect()
}

fn shipped_id(path: &Path) -> Option<&'static str> {
    shipped_ids().find(|id| id.eq_ignore_ascii_case(path.to_string_lossy().trim())).filter(|_| !path.is_file())
}

/// Whether this is a campaign's file or shipped id.
pub(crate) fn is_campaign(path: &Path) -> bool {
    shipped_id(path).is_some() || crate::files::is_a("Campaign", "scenes", path)
}

fn paragraphs(text: &str) -> Vec<String> {
    let lines: Vec<_> = text.lines().collect();
    let joined = |lines: &[&str]| lines.iter().flat_map(|line| line.split_whitespace()).collect::<Vec<_>>().join(" ");
    lines.split(|line| line.trim().is_empty()).map(joined).filter(|paragraph| !paragraph.is_empty()).collect()
}

/// Those that are not given take their usual values.
fn read_switches(place: Option<Place>, camping: &dyn Camping) -> Result<Switches, Problem> {
    let flag = |switch: &Switch| {
        if let Switch::Flag { field, usual, .. } = *switch { Some((field.into(), usual)) } else { None }
    };
    let mut switches: Switches = camping.party_switches().iter().filter_map(flag).collect();
    for (field, value) in place.into_iter().flat_map(Place::fields) {
        let hint = suggestion(field, switches.keys().map(String::as_str));
        let switch = switches.get_mut(&field.to_lowercase());
        *switch.ok_or_else(|| value.problem(format!("unknown option \"{field}\"{hint}")))? = value.parse()?;
    }
    Ok(switches)
}

fn switches_text(switches: &Switches) -> String {
    switches.iter().map(|(field, is_on)| format!("{field}: {is_on}")).collect::<Vec<_>>().join(", ")
}

impl Campaign {
    /// By its path or its shipped id.
    pub fn open(path: &Path) -> Result<Self, Problem> {
        match shipped_id(path) {
            Some(id) => Self::read(id.into(), &shipped_source(id)?, Library::shipped_in(&format!("campaigns/{id}"))),
            None => {
                let whole = std::path::absolute(path).unwrap_or_else(|_| path.into());
                Self::read(whole.to_string_lossy().into(), &Source::read(path)?, Library::beside(path))
            }
        }
    }

    fn read(id: String, source: &Source, mut library: Library) -> Result<Self, Problem> {
        let place = source.root();
        let file: CampaignFile = place.document("Campaign", VERSION)?;
        let rules = place.field("rules").blame(Scenario::find_rules(file.rules.as_str(), RULESETS))?;
        let camping = rules
            .camping()
            .ok_or_else(|| place.field("rules").problem(format!("{} has no campaigns", rules.title())))?;
        let fights = file.scenes.iter().flat_map(|scene| &scene.choices).filter(|way| way.fight.is_some()).count();
        place.refuse_any([
            (
                "party",
                !(1..=MOST_MEMBERS).contains(&file.party.len()),
                format!("a party has 1 to {MOST_MEMBERS} members"),
            ),
            (
                "scenes",
                !(1..=MOST_SCENES).contains(&file.scenes.len()),
                format!("a campaign has 1 to {MOST_SCENES} scenes"),
            ),
            ("scenes", fights > MOST_FIGHTS, format!("a campaign has at most {MOST_FIGHTS} fights")),
            ("story", file.story.len() > LONGEST_TEXT, format!("a text has at most {LONGEST_TEXT} letters")),
        ])?;
        if let Some(content) = place.get("content") {
            library = library.with_content(rules.name(), content.excerpt());
        }
        let heroes = camping.ready_made(&mut library.clone())?;
        let member = |(index, &name): (usize, &Name)| {
            heroes.iter().find(|hero| Name::new(&hero.name) == name).cloned().ok_or_else(|| {
                let hint = suggestion(name.as_str(), heroes.iter().map(|hero| hero.name.as_str()));
                place.field("party").item(index).problem(format!("unknown ready-made hero \"{name}\"{hint}"))
            })
        };
        let mut campaign = Self {
            ready_made: file.party.iter().enumerate().map(member).collect::<Result<_, Problem>>()?,
            heroes,
            switches: read_switches(place.get("options"), camping)?,
            story: paragraphs(&file.story).join(" "),
            scenes: Catalog::default(),
            first: file.scenes[0].name,
            id,
            name: file.name,
            rules,
            camping,
            library,
        };
        let camp = campaign.camp(&campaign.ready_made, &campaign.switches, &camping.camp_option(None)?)?;
        let camp = Battle::new(camp.into(), 0);
        for (index, entry) in file.scenes.iter().enumerate() {
            let scene = campaign.read_scene(place.field("scenes").item(index), entry, &file.scenes, &camp)?;
            campaign.scenes.extend([scene]);
        }
        Ok(campaign)
    }

    fn read_scene(
        &self,
        place: Place,
        entry: &SceneEntry,
        all: &[SceneEntry],
        camp: &Battle,
    ) -> Result<Scene, Problem> {
        place.field("picture").blame(entry.picture.map_or(Ok(()), |name| shipped::check_art("scenes", name.key())))?;
        place.refuse_any([
            ("name", self.scenes.get(entry.name).is_some(), format!("two scenes are named \"{}\"", entry.name)),
            ("text", entry.text.len() > LONGEST_TEXT, format!("a text has at most {LONGEST_TEXT} letters")),
            (
                "choices",
                entry.choices.len() > MOST_IN_A_SCENE,
                format!("a scene has at most {MOST_IN_A_SCENE} choices"),
            ),
            (
                "happens",
                entry.happens.len() > MOST_IN_A_SCENE,
                format!("at most {MOST_IN_A_SCENE} things happen in a scene"),
            ),
        ])?;
        let happening =
            |index| self.camping.story_deed(camp.world(), place.field("happens").item(index)).map(|it| it.deed);
        let way = |(index, way)| self.read_way(place.field("choices").item(index), way, all, camp);
        Ok(Scene {
            name: entry.name,
            title: entry.title,
            picture: entry.picture,
            paragraphs: paragraphs(&entry.text),
            happens: (0..entry.happens.len()).map(happening).collect::<Result<_, _>>()?,
            camp: self.camping.camp_option(place.get("camp"))?,
            ways: entry.choices.iter().enumerate().map(way).collect::<Result<_, _>>()?,
        })
    }

    fn read_way(&self, place: Place, entry: &WayEntry, all: &[SceneEntry], camp: &Battle) -> Result<Way, Problem> {
        let known = |what: &str, name: Name, names: Vec<Name>| match names.contains(&name) {
            true => Ok(()),
            false => Err(format!(
                "unknown {what} \"{name}\"{}",
                suggestion(name.as_str(), names.iter().map(|it| it.as_str()))
            )),
        };
        for (field, scene) in [("to", Some(entry.to)), ("otherwise", entry.otherwise)] {
            place
                .field(field)
                .blame(scene.map_or(Ok(()), |it| known("scene", it, all.iter().map(|it| it.name).collect())))?;
        }
        let marks = || all.iter().flat_map(|scene| &scene.choices).flat_map(|way| way.marks.iter().copied()).collect();
        let test = place.get("test").map(|test| self.camping.story_deed(camp.world(), test)).transpose()?;
        place.refuse_any([
            (
                "say",
                entry.say.trim().is_empty() || entry.say.len() > 200,
                "a choice says something, in at most 200 letters",
            ),
            (
                "",
                [&entry.needs, &entry.unless, &entry.marks].iter().any(|it| it.len() > 20),
                "a choice's lists have at most 20 marks",
            ),
            ("test", test.is_some() && entry.fight.is_some(), "a choice has a test or a fight, not both"),
            ("test", test.as_ref().is_some_and(|it| it.words.is_empty()), "that is no test: list it under \"happens\""),
            (
                "test",
                test.as_ref().is_some_and(|it| it.can_fail) && entry.otherwise.is_none(),
                "a test that can fail needs an \"otherwise\"",
            ),
        ])?;
        place.each("needs", &entry.needs, |&mark| known("mark", mark, marks()))?;
        place.each("unless", &entry.unless, |&mark| known("mark", mark, marks()))?;
        let fight = entry.fight.as_ref().map(|fight| Fight::read(self, place.field("fight"), fight)).transpose()?;
        Ok(Way { entry: entry.clone(), test, fight })
    }

    fn camp(&self, members: &[Source], switches: &Switches, camp: &str) -> Result<Scenario, Problem> {
        let options = format!("camp: {camp}, {}", switches_text(switches));
        Scenario::camp(self.rules, self.library.clone(), members, &options)
    }

    /// The party as it would set out, to be looked at.
    pub fn muster(&self, members: &[Source]) -> Result<Battle, Problem> {
        Ok(Battle::new(self.camp(members, &self.switches, &self.camping.camp_option(None)?)?.into(), 0))
    }
}
