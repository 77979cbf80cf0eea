//! The terrains and props that maps are made of.

use serde::Deserialize;

use crate::files::{Catalog, Name, Problem, Source, named};

pub(crate) const SCENERY_FILE: &str = "assets/map/scenery.ron";

/// What a cell does to figures and to sight.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
pub(crate) enum Footing {
    #[default]
    Open,
    /// Something to trip on, as a body is.
    Cluttered,
    /// Can be jumped or flown over.
    Pit,
    /// Can only be flown over.
    Water,
    /// Waist high: it can be shot and flown over.
    Low,
    Solid,
}

impl Footing {
    pub fn is_walkable(self) -> bool {
        self <= Self::Cluttered
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Terrain {
    pub name: Name,
    #[serde(default)]
    pub footing: Footing,
    /// A higher layer is drawn over a lower one.
    pub layer: u8,
    /// Its edge spills raggedly over its neighbours.
    #[serde(default)]
    pub fringe: bool,
    /// It has no art, so that a picture shows through.
    #[serde(default)]
    pub clear: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Prop {
    pub name: Name,
    #[serde(default)]
    pub footing: Footing,
    /// How many cells it lights in the dark.
    #[serde(default)]
    pub light: u8,
}

named!(Terrain: "terrain", Prop: "prop");

#[derive(Clone, Default)]
pub(crate) struct Scenery {
    pub terrains: Catalog<Terrain>,
    pub props: Catalog<Prop>,
}

impl Scenery {
    pub fn shipped() -> Result<Self, Problem> {
        Self::read(&crate::files::shipped::source(SCENERY_FILE)?)
    }

    /// A plain tile of a terrain, by name.
    pub fn tile(&self, terrain: &str) -> Result<super::Tile, String> {
        self.terrains.find(Name::new(terrain)).copied().map(super::Tile::of)
    }

    pub fn read(source: &Source) -> Result<Self, Problem> {
        #[derive(Deserialize)]
        #[serde(rename = "Scenery", deny_unknown_fields)]
        struct File {
            #[serde(rename = "version")]
            _version: u32,
            terrains: Vec<Terrain>,
            props: Vec<Prop>,
        }
        let file: File = source.root().document("Scenery", 1)?;
        let mut scenery = Self::default();
        scenery.terrains.extend(file.terrains);
        scenery.props.extend(file.props);
        Ok(scenery)
    }
}
