//! A map, with any encounter on it, as it is being made. It may not be playable yet.

mod players;
mod read;
#[cfg(test)]
mod tests;
mod write;

use std::path::{Path, PathBuf};

use crate::{
    battle::{Battle, Entrance, GoalEntry, Library, Look, Player, Recruit, Ruleset, Scenario, Side, SideEntry},
    files::{Name, Problem, Source},
    grid::{Pose, Size},
    map::Map,
    rules::RULESETS,
};

/// Fields that only a ruleset reads, each with its value as RON.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Fields(Vec<(String, String)>);

impl Fields {
    pub fn get(&self, field: &str) -> Option<&str> {
        self.0.iter().find(|(name, _)| name.eq_ignore_ascii_case(field)).map(|(_, value)| value.as_str())
    }

    pub fn parse<T: serde::de::DeserializeOwned>(&self, field: &str) -> Option<T> {
        Source::new("", self.get(field)?).root().parse().ok()
    }

    /// A value that is a bare word, with or without `Some` round it.
    pub fn word(&self, field: &str) -> Option<&str> {
        self.get(field)?.split(|c: char| !c.is_alphanumeric()).rfind(|word| !word.is_empty())
    }

    /// None leaves the field out.
    pub fn set(&mut self, field: &str, value: Option<String>) {
        self.0.retain(|(name, _)| !name.eq_ignore_ascii_case(field));
        self.0.extend(value.map(|value| (field.into(), value)));
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Placed {
    pub is: Name,
    pub name: Option<Name>,
    pub side: Side,
    pub pose: Pose,
    pub entrance: Entrance,
    pub standee: Option<Name>,
    pub with: Fields,
}

/// All of an encounter but its map.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Setup {
    pub name: Name,
    pub story: String,
    /// Its place in `RULESETS`.
    pub ruleset: usize,
    pub sides: Vec<SideEntry>,
    pub figures: Vec<Placed>,
    pub options: Fields,
    /// `difficulty`, `hints` and `content`, which are kept as they were written.
    pub kept: Fields,
}

impl Setup {
    pub fn rules(&self) -> &'static dyn Ruleset {
        RULESETS[self.ruleset]
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Draft {
    pub map: Map,
    pub setup: Setup,
    /// The file that it is saved in. The files that it names are beside that.
    pub home: Option<PathBuf>,
    /// The map's own file, where an encounter names one of the user's.
    map_file: Option<String>,
}

/// A figure as it starts, for drawing outside a fight.
#[derive(Clone, Debug)]
pub(crate) struct Standee {
    pub name: Name,
    pub side: Side,
    pub pose: Pose,
    pub size: Size,
    pub look: Look,
}

impl Draft {
    /// With no figures yet, for the first ruleset that can use the grid.
    pub fn of_map(map: Map, name: &str) -> Self {
        let side = |(name, player)| SideEntry { name: Name::new(name), player, goal: GoalEntry::Rout, orders: None };
        let name: String = name.trim().chars().take(60).collect();
        let setup = Setup {
            name: Name::new(if name.is_empty() { "Untitled" } else { &name }),
            story: String::new(),
            ruleset: RULESETS.iter().position(|rules| rules.check_grid(map.grid).is_ok()).unwrap_or(0),
            sides: [("Heroes", Player::Person), ("Enemies", Player::Computer)].map(side).into(),
            figures: Vec::new(),
            options: Fields::default(),
            kept: Fields::default(),
        };
        Self { map, setup, home: None, map_file: None }
    }

    /// Checked, and ready to play.
    pub fn scenario(&self) -> Result<Scenario, Problem> {
        self.scenario_from(self.library())
    }

    pub fn library(&self) -> Library {
        self.home.as_deref().map_or_else(Library::shipped, Library::beside)
    }

    pub fn scenario_from(&self, library: Library) -> Result<Scenario, Problem> {
        let picture = self.map.picture.as_ref().and_then(|picture| picture.bytes.clone().ok());
        Scenario::read(
            Source::new(self.setup.name.as_str(), &self.encounter_text(None)),
            library.with_picture(picture),
            RULESETS,
        )
    }

    pub fn roster(&self) -> Result<Vec<Recruit>, Problem> {
        let content = self.setup.kept.get("content").map(|text| Source::new("content", text));
        self.setup.rules().roster(content.as_ref().map(Source::root), self.map.grid)
    }

    /// One for each figure, hidden or not: as the rules would show it, or else as the roster does.
    pub fn standees(&self) -> Vec<Standee> {
        if let Ok(scenario) = self.scenario() {
            let figures = Battle::with_everyone(scenario.into()).view().figures.into_iter();
            return figures
                .map(|it| Standee {
                    name: it.name,
                    side: it.side,
                    pose: it.pose,
                    size: it.size,
                    look: it.portrait.look,
                })
                .collect();
        }
        let roster = self.roster().unwrap_or_default();
        self.setup.figures.iter().map(|figure| figure.shown(&roster, &[])).collect()
    }

    /// The same map and figures with no rules. Each keeps only its hit points.
    pub fn without_rules(mut self) -> Self {
        let setup = &mut self.setup;
        setup.ruleset = RULESETS.iter().position(|rules| rules.is_free()).unwrap_or(setup.ruleset);
        (setup.options, setup.kept) = Default::default();
        setup.sides.iter_mut().for_each(|side| side.orders = Some(String::new()));
        setup.figures.iter_mut().for_each(|figure| figure.with.0.retain(|(field, _)| field.eq_ignore_ascii_case("hp")));
        self
    }

    pub fn folder(&self) -> Option<&Path> {
        self.home.as_deref()?.parent()
    }
}

impl Placed {
    /// `strangers` are how the rules last showed those that no roster lists, such as a character from a file.
    pub fn shown(&self, roster: &[Recruit], strangers: &[(Name, Standee)]) -> Standee {
        let recruit = roster.iter().find(|recruit| recruit.name == self.is).map(|it| (it.look, it.size));
        let stranger = || strangers.iter().find(|(is, _)| *is == self.is).map(|(_, it)| (it.look, it.size));
        let (look, size) = recruit.or_else(stranger).unwrap_or((Look::bare(Name::new("bandit")), Size::One));
        let look = look.or_standee(self.standee);
        Standee { name: self.name.unwrap_or(self.is), side: self.side, pose: self.pose, size, look }
    }
}
