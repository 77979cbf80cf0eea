//! The party between fights. A camp is a battle with no foes, so its dice, odds, offers and undo are a fight's.

use bevy_ecs::prelude::*;
use serde::{Deserialize, Serialize};

use super::{Battle, Choice, Deed, Id, Library, Refusal, Ruleset, Scenario, Switch};
use crate::files::{Name, Place, Problem, Source, quoted};

pub(crate) const MOST_MEMBERS: usize = 8;

/// What a ruleset supplies for a party to last from fight to fight. Each member is a character file.
pub(crate) trait Camping: Sync {
    /// Its ready-made heroes, as character files.
    fn ready_made(&self, library: &mut Library) -> Result<Vec<Source>, Problem>;

    /// The options that a party plays all of its fights with.
    fn party_switches(&self) -> &'static [Switch];

    /// The value of the option `camp` for a scene's own, or for a scene that has none.
    fn camp_option(&self, camp: Option<Place>) -> Result<String, Problem>;

    /// Reads something that a story does to the party or asks of it. A test leaves a [`Verdict`].
    fn story_deed(&self, world: &World, place: Place) -> Result<Telling, Problem>;

    /// What is done on coming to a scene, after all that the story does there.
    fn arrival(&self) -> Deed;

    /// What is done on leaving one.
    fn departure(&self) -> Deed;

    /// What would be lost by leaving now.
    fn warning(&self, world: &World) -> Option<String>;

    /// What a member has to spend, in a line.
    fn means(&self, world: &World, figure: Id) -> String;

    /// All that a member might do here.
    fn pages(&self, world: &World, figure: Id) -> Vec<Page>;

    fn may_recruit(&self, world: &World) -> Result<(), Refusal>;

    /// The newcomer's file as it joins, in the place of one who has died or retired, or beside one who has not.
    fn recruit(&self, world: &World, newcomer: &Source, joining: Joining) -> Result<String, Problem>;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Joining {
    /// As the party sets out.
    AtTheStart,
    Beside(Id),
    InPlaceOf(Id),
    /// With that one's gear, and none of its own.
    Inheriting(Id),
}

#[derive(Clone)]
pub(crate) struct Telling {
    pub deed: Deed,
    /// What it asks, in a few words.
    pub words: String,
    pub icon: &'static str,
    /// It matters which member does it.
    pub is_personal: bool,
    pub can_fail: bool,
}

/// On the table: whether the latest test was passed.
#[derive(Component, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) struct Verdict(pub bool);

/// On the table: the party may see where each of its choices leads.
#[derive(Component, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) struct Glimpse;

pub(crate) struct Page {
    pub title: &'static str,
    pub icon: &'static str,
    /// What there is to spend, or why nothing can be done.
    pub note: String,
    pub groups: Vec<(&'static str, Vec<Row>)>,
}

/// One thing, and what can be done about it.
pub(crate) struct Row {
    pub name: String,
    pub note: String,
    pub about: String,
    pub choices: Vec<Choice>,
}

/// The name under which a library holds a member of the party.
pub(crate) fn member_file(index: usize) -> String {
    format!("party-member-{}.ron", index + 1)
}

impl Battle {
    /// One character by itself, so that its sheet can be read.
    pub fn alone(rules: &'static dyn Ruleset, character: Source) -> Result<Self, Problem> {
        let camp = rules.camping().map(|camping| camping.camp_option(None)).transpose()?;
        let options = camp.map_or_else(String::new, |camp| format!("camp: {camp}"));
        Ok(Self::new(Scenario::camp(rules, Library::shipped(), &[character], &options)?.into(), 0))
    }
}

impl Scenario {
    /// The members on open ground, with ids from 1. `options` are an encounter's, without their brackets.
    pub fn camp(
        rules: &'static dyn Ruleset,
        library: Library,
        members: &[Source],
        options: &str,
    ) -> Result<Self, Problem> {
        let figure = |(index, member): (usize, &Source)| {
            let name = member.root().get("name").and_then(|name| name.parse().ok()).unwrap_or(Name::new("Nameless"));
            let (file, name) = (quoted(&member_file(index)), quoted(name.as_str()));
            format!(r#"(is: {file}, name: {name}, side: "Party", at: ({}, 1)),"#, 2 * index)
        };
        let figures: String = members.iter().enumerate().map(figure).collect();
        let text = format!(
            r#"Encounter(version: 1, name: "Camp", rules: {}, options: ({options}), figures: [{figures}],
                sides: [(name: "Party", player: Person), (name: "World")],
                map: (version: 1, grid: Hex, legend: {{'.': (terrain: "Grass")}}, rows: {:?}))"#,
            quoted(rules.name()),
            [(); 4].map(|()| ".".repeat(2 * MOST_MEMBERS)),
        );
        Self::read_as(Source::new("the camp", &text), library.with_members(members), &[rules], true)
    }
}
