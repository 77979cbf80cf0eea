//! Opening a map or an encounter to work on. A figure in a wall is no bar to that.

use std::path::Path;

use super::{Draft, Fields, Placed, Setup};
use crate::{
    battle::{EncounterFile, Entrance, Library, MOST_FIGURES, MOST_SIDES, Scenario, Side, find},
    files::{Place, Problem, Source, shipped},
    grid::Pose,
    rules::{self, RULESETS},
};

impl Fields {
    fn of(place: Option<Place>) -> Self {
        Self(
            place.into_iter().flat_map(Place::fields).map(|(name, value)| (name.into(), value.text().into())).collect(),
        )
    }
}

impl Draft {
    /// A file, or the id of a shipped encounter, which then has no home.
    pub fn open(path: &Path) -> Result<Self, Problem> {
        match rules::shipped_ids().find(|id| id.eq_ignore_ascii_case(path.to_string_lossy().trim())) {
            Some(id) if !path.is_file() => {
                Self::read(&shipped::source(&format!("maps/{id}.ron"))?, Library::shipped(), None)
            }
            _ => Self::read(&Source::read(path)?, Library::beside(path), Some(path)),
        }
    }

    pub fn read(source: &Source, mut library: Library, home: Option<&Path>) -> Result<Self, Problem> {
        let place = source.root();
        if place.is_a("Map", "rows") {
            let name = home.and_then(Path::file_name).map(|name| name.to_string_lossy()).unwrap_or_default();
            let draft = Self::of_map(library.map(place)?, name.split('.').next().unwrap_or_default());
            return Ok(Self { home: home.map(Into::into), ..draft });
        }
        let file = EncounterFile::read(place)?;
        let rules = place.field("rules").blame(Scenario::find_rules(file.rules.as_str(), RULESETS))?;
        let map = library.map(place.field("map"))?;
        place.refuse_any([
            ("figures", file.figures.len() > MOST_FIGURES, format!("an encounter has at most {MOST_FIGURES} figures")),
            (
                "sides",
                !(2..=MOST_SIDES).contains(&file.sides.len()),
                format!("an encounter has 2 to {MOST_SIDES} sides"),
            ),
        ])?;
        let mut figures = Vec::new();
        for (index, entry) in file.figures.iter().enumerate() {
            let place = place.field("figures").item(index);
            let side = file.sides.iter().position(|side| side.name == entry.side);
            let side = side.ok_or_else(|| place.field("side").problem(format!("unknown side \"{}\"", entry.side)))?;
            let facing = place.field("facing").blame(entry.facing.map(|way| map.grid.facing(way)).transpose())?;
            figures.push(Placed {
                is: entry.is,
                name: entry.name,
                side: Side(side as u8),
                pose: Pose::new(map.grid.cell(entry.at.0.into(), entry.at.1.into()), facing.unwrap_or_default()),
                entrance: match entry.arrives {
                    _ if entry.hidden => Entrance::Ambush,
                    Some(round @ 2..) => Entrance::Round(round.into()),
                    _ => Entrance::AtOnce,
                },
                standee: entry.standee,
                with: Fields::of(place.get("with")),
            });
        }
        let kept = ["difficulty", "hints", "content"]
            .into_iter()
            .filter_map(|field| Some((field.into(), place.get(field)?.text().into())));
        let setup = Setup {
            name: file.name,
            story: file.story,
            ruleset: RULESETS.iter().position(|other| other.name() == rules.name()).unwrap_or(0),
            sides: file.sides,
            figures,
            options: Fields::of(place.get("options")),
            kept: Fields(kept.collect()),
        };
        let is_own = |name: &String| home.is_some_and(|home| find(home.with_file_name(name)).is_ok());
        let map_file =
            place.field("map").parse::<String>().ok().map(|name| name.trim().replace('\\', "/")).filter(is_own);
        Ok(Self { map, setup, home: home.map(Into::into), map_file })
    }
}
