//! What every ruleset does with an encounter's figures before it gives them components.

use bevy_ecs::world::World;
use serde::de::DeserializeOwned;

use super::{Figure, Id, Library, Placement, Side, SideSetup, Table};
use crate::{
    files::{Name, Place, Problem, Source, suggestion},
    grid::Cell,
    map::Map,
};

pub(crate) const CHARACTER_VERSION: u32 = 1;

/// What a ruleset is given to check. `place` is the whole file, with `figures`, `options` and `content`.
pub(crate) struct Setting<'a> {
    pub place: Place<'a>,
    pub map: &'a Map,
    pub sides: &'a [SideSetup],
    pub figures: &'a [Placement],
}

impl<'a> Setting<'a> {
    /// Each figure, and where it is written.
    pub fn placed(&self) -> impl Iterator<Item = (Place<'a>, &'a Placement)> + use<'a> {
        let list = self.place.field("figures");
        self.figures.iter().enumerate().map(move |(index, figure)| (list.item(index), figure))
    }

    /// The side that one of the options names.
    pub fn side(&self, option: &str, name: Option<Name>) -> Result<Option<Side>, Problem> {
        let find = |name: Name| {
            let hint = || suggestion(name.as_str(), self.sides.iter().map(|side| side.name.as_str()));
            let found = (0..).map(Side).zip(self.sides).find(|(_, side)| side.name == name);
            found.map(|(side, _)| side).ok_or_else(|| format!("unknown side \"{name}\"{}", hint()))
        };
        self.place.field("options").field(option).blame(name.map(find).transpose())
    }
}

/// The cells that figures start in, where no two may share.
#[derive(Default)]
pub(crate) struct Claims(Vec<(Cell, Name)>);

impl Claims {
    pub fn claim(&mut self, map: &Map, name: Name, cells: &[Cell], is_flying: bool) -> Result<(), String> {
        map.check_footprint(name, cells, is_flying)?;
        if let Some((_, other)) = self.0.iter().find(|(cell, _)| cells.contains(cell)) {
            return Err(format!("{name} is in the same {} as {other}", map.grid.word()));
        }
        self.0.extend(cells.iter().map(|&cell| (cell, name)));
        Ok(())
    }
}

impl Placement {
    /// The character file that it names, if it names one. `place` is where the figure is written.
    pub fn file(&self, place: Place, library: &mut Library) -> Result<Option<Source>, Problem> {
        let source = self.is.key().ends_with(".ron").then(|| library.named(self.is.as_str()));
        place.field("is").blame(source.transpose())
    }
}

/// A file for other rules is refused for that, and not for its first unknown field.
pub(crate) fn read_character<C: DeserializeOwned>(source: &Source, rules: &str) -> Result<C, Problem> {
    let place = source.root();
    if let Some(its) = place.get("rules").filter(|its| its.parse().is_ok_and(|name: Name| name.key() != rules)) {
        return Err(its.problem(format!("this character is for {}, not \"{rules}\"", its.text())));
    }
    let character = place.document("Character", CHARACTER_VERSION)?;
    let missing = |field| ("", place.get(field).is_none(), format!("the field \"{field}\" is missing"));
    place.refuse_any(["version", "rules", "name"].map(missing)).map(|()| character)
}

/// With no name of its own in the encounter, a figure would go by its file's.
pub(crate) fn name_after_character(world: &mut World, id: Id, file: Option<Name>, name: Name) {
    if let Some(figure) = world.edit::<Figure>(id).filter(|figure| Some(figure.name) == file) {
        figure.name = name;
    }
}
