//! Tilesets: one image cut into tiles, or an image for each tile.

use std::{collections::BTreeMap, path::Path, rc::Rc};

use super::{
    Pixels,
    cells::Gid,
    element::{Element, colour, is_true},
    layout::LARGEST_TILE,
    meaning::Meaning,
    notes::Notes,
};
use crate::{files::Problem, map::Scenery};

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Image {
    pub path: Rc<Path>,
    /// The colour that stands for transparency.
    pub key: Option<[u8; 4]>,
}

impl Image {
    /// The one that a tileset, tile or layer has, if any.
    pub fn of(owner: &Element) -> Result<Option<Self>, Problem> {
        let Some(image) = owner.child("image") else { return Ok(None) };
        if image.child("data").is_some() {
            return Err(image.problem("an image is embedded in it; save that as a file of its own"));
        }
        let path = image.get("source").map(|source| image.find(source, "image")).transpose()?;
        Ok(path.map(|path| Self { path: path.into(), key: image.get("trans").and_then(colour) }))
    }
}

/// A tile that its tileset says something about.
pub struct Special {
    pub meaning: Meaning,
    pub image: Option<Image>,
    /// Left, top, width and height within that image. A width or height of 0 is all of it.
    pub part: [i32; 4],
    /// The tile that its animation starts with.
    pub first_frame: Option<u32>,
}

pub struct Tileset {
    pub sheet: Option<Image>,
    pub tile: [i32; 2],
    pub margin: i32,
    pub spacing: i32,
    pub offset: Pixels,
    /// The place on a tile object that its x and y give, as fractions of its size from the top left.
    pub anchor: [f64; 2],
    pub fits_grid: bool,
    pub keeps_aspect: bool,
    /// Its art only stands for our own terrains and props, so it is no part of a picture.
    pub is_stand_in: bool,
    pub specials: BTreeMap<u32, Special>,
}

impl Tileset {
    pub fn read(set: &Element, scenery: &Scenery, notes: &mut Notes) -> Result<Self, Problem> {
        if set.get("source").is_some() {
            return Err(set.problem("this tileset refers to another tileset, or to itself"));
        }
        let mut specials = BTreeMap::new();
        for tile in set.all("tile") {
            let length = |name| tile.whole(name, 0..=LARGEST_TILE);
            let frame = tile.child("animation").and_then(|animation| animation.child("frame"));
            let special = Special {
                meaning: Meaning::read(tile, scenery, notes),
                image: Image::of(tile)?,
                part: [length("x")?, length("y")?, length("width")?, length("height")?],
                first_frame: frame.map(|frame| frame.whole("tileid", 0..=i32::MAX)).transpose()?.map(|id| id as u32),
            };
            specials.insert(tile.whole("id", 0..=i32::MAX)? as u32, special);
        }
        let sheet = Image::of(set)?;
        let side = |name| set.whole(name, i32::from(sheet.is_some())..=LARGEST_TILE);
        let alignment = set.get("objectalignment").filter(|&word| word != "unspecified").unwrap_or("bottomleft");
        let share =
            |low, high| 0.5 - f64::from(alignment.contains(low)) / 2.0 + f64::from(alignment.contains(high)) / 2.0;
        Ok(Self {
            tile: [side("tilewidth")?, side("tileheight")?],
            sheet,
            margin: set.whole("margin", 0..=LARGEST_TILE)?,
            spacing: set.whole("spacing", 0..=LARGEST_TILE)?,
            offset: set.child("tileoffset").map_or(Ok([0.0; 2]), |offset| offset.pair("x", "y"))?,
            anchor: [share("left", "right"), share("top", "bottom")],
            fits_grid: set.get("tilerendersize") == Some("grid"),
            keeps_aspect: set.get("fillmode") == Some("preserve-aspect-fit"),
            is_stand_in: set.property("stand-in").is_some_and(is_true),
            specials,
        })
    }
}

/// The tilesets of a map or a template, by their first numbers.
#[derive(Default)]
pub struct Tilesets(pub BTreeMap<u32, Rc<Tileset>>);

impl Tilesets {
    pub fn tile(&self, gid: Gid) -> Option<TileRef> {
        let (first, set) = self.0.range(..=gid.number()).next_back()?;
        Some(TileRef { set: set.clone(), id: gid.number() - first, gid })
    }
}

#[derive(Clone)]
pub struct TileRef {
    pub set: Rc<Tileset>,
    /// Within its tileset.
    pub id: u32,
    /// For its flips.
    pub gid: Gid,
}

impl TileRef {
    pub fn special(&self) -> Option<&Special> {
        self.set.specials.get(&self.id)
    }

    pub fn meaning(&self) -> Meaning {
        self.special().map(|special| special.meaning).unwrap_or_default()
    }
}
