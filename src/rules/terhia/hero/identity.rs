//! Who a hero is in the world (§1.4). None of it changes a number.

use serde::{Deserialize, Serialize};

use super::Character;
use crate::{
    files::Name,
    rules::terhia::content::{Charter, Content, Culture, Household, Moon, Rank},
};

pub const TRACKS: [&str; 4] = ["Ledger file", "Chancel favor", "Circle recognition", "Off-Ledger credit"];
pub const PRESENT_YEAR: u16 = 1245;

/// Whatever is left out takes its default.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Identity {
    pub culture: Option<Name>,
    pub homeland: Option<Name>,
    pub born_at: String,
    pub household: Option<Name>,
    /// Day, phase and year.
    pub born: Option<(u8, Moon, u16)>,
    pub full_name: String,
    pub registry_name: String,
    pub introduction: String,
    /// The culture whose tongue it has at Market.
    pub neighbor: Option<Name>,
    pub charter: Option<Name>,
    /// The rank that is on file.
    pub grade: Option<Rank>,
    pub faction: Option<Name>,
    pub tracks: Option<[u8; 4]>,
    pub seals: Option<u32>,
    pub gilts: Option<u32>,
    pub kind: String,
    pub debts: String,
    pub god: String,
    pub trained_at: String,
    pub trade: String,
    /// How its story ends, at ten Marks.
    pub end: String,
}

impl Identity {
    pub fn culture<'c>(&self, content: &'c Content) -> Option<&'c Culture> {
        self.culture.and_then(|name| content.cultures.get(name)).or(content.cultures.iter().next())
    }

    /// With its charter.
    pub fn homeland(&self, content: &Content) -> Option<(Name, Name)> {
        let mut everywhere = content.cultures.iter().flat_map(|culture| &culture.homelands);
        everywhere.find(|(name, _)| Some(*name) == self.homeland).or(self.culture(content)?.homelands.first()).copied()
    }

    pub fn charter<'c>(&self, content: &'c Content) -> Option<&'c Charter> {
        content.charters.get(self.charter.or(Some(self.homeland(content)?.1))?)
    }

    pub fn household<'c>(&self, content: &'c Content) -> Option<&'c Household> {
        self.household.and_then(|name| content.households.get(name)).or(content.households.iter().next())
    }

    pub fn has_gods(&self, content: &Content) -> bool {
        self.homeland(content)
            .and_then(|(_, charter)| content.charters.get(charter))
            .is_some_and(|charter| charter.has_gods)
    }

    /// Seals and gilts.
    pub fn coin(&self, content: &Content) -> (u32, u32) {
        let uses_gilts = self.charter(content).is_some_and(|charter| charter.uses_gilts);
        let (seals, gilts) =
            self.household(content).map_or((0, 0), |it| if uses_gilts { (0, it.gilts) } else { (it.seals, 0) });
        (self.seals.unwrap_or(seals.into()), self.gilts.unwrap_or(gilts.into()))
    }
}

impl Character {
    /// What its charter makes of its ethos, and the four tracks.
    pub fn standing(&self, content: &Content) -> (Option<Name>, [u8; 4]) {
        let ethos = content.classes.get(self.class).map(|class| class.ethos);
        let cell = self
            .identity
            .charter(content)
            .and_then(|charter| charter.standing.iter().find(|cell| Some(cell.0) == ethos));
        let mut tracks = cell.map_or([0; 4], |cell| cell.2);
        if let Some(track) =
            self.identity.faction.and_then(|name| tracks.get_mut(usize::from(content.factions.get(name)?.track?)))
        {
            *track = (*track).max(1);
        }
        (cell.map(|cell| cell.1), self.identity.tracks.unwrap_or(tracks))
    }

    pub fn has_common_tongue(&self, content: &Content) -> bool {
        let is_on_file = self.standing(content).0.is_some_and(|word| matches!(word.key(), "registered" | "attuned"));
        is_on_file || self.identity.household(content).is_some_and(|household| household.has_common_tongue)
    }
}
