//! A Tiled map with its tilesets and templates read in, and its groups flattened.

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
    rc::Rc,
};

use super::{
    Pixels,
    cells::{CellReader, Laid},
    element::{Element, colour, number},
    layout::{Frame, Layout},
    meaning::{Meaning, Role},
    notes::Notes,
    object::Object,
    tileset::{Image, Tileset, Tilesets},
};
use crate::{
    files::Problem,
    map::{LONGEST_SIDE, Scenery},
};

const MOST_OBJECTS: usize = 200_000;

/// What groups pass down to their layers.
#[derive(Clone, Copy)]
pub struct Style {
    pub offset: Pixels,
    pub opacity: f32,
    pub tint: [u8; 4],
    pub is_hidden: bool,
    pub meaning: Meaning,
}

impl Style {
    pub const UNTINTED: [u8; 4] = [255; 4];

    pub fn shift(&self, [x, y]: Pixels) -> Pixels {
        [x + self.offset[0], y + self.offset[1]]
    }
}

pub struct Backdrop {
    pub image: Image,
    pub repeats: [bool; 2],
    /// Tiled cannot stretch an image layer, so we export a stretched copy: this is its source, and its true size.
    pub original: Option<(PathBuf, Pixels)>,
}

pub enum Contents {
    Tiles(Vec<Laid>),
    /// In the order of drawing, with the layer's offset added.
    Objects(Vec<Object>),
    Image(Backdrop),
}

pub struct Layer {
    pub style: Style,
    pub contents: Contents,
}

pub struct Document {
    pub frame: Frame,
    /// Whether columns, and rows, are drawn from last to first.
    pub is_reversed: [bool; 2],
    pub tilesets: Tilesets,
    /// From the bottom up.
    pub layers: Vec<Layer>,
}

impl Document {
    pub fn read(path: &Path, scenery: &Scenery, notes: &mut Notes) -> Result<Self, Problem> {
        let map = Element::read(path, "map")?;
        let (layout, is_infinite) = (Layout::read(&map)?, map.flag("infinite") == Some(true));
        let fit =
            |first, size @ [columns, rows]: [i32; 2]| match size.map(|side| side as usize) {
                [1..=LONGEST_SIDE, 1..=LONGEST_SIDE] => Ok(Frame::new(layout, first, size)),
                _ => Err(map
                    .problem(format!("a map has 1 to {LONGEST_SIDE} columns and rows; this has {columns} and {rows}"))),
            };
        let stated = || fit([0, 0], [map.whole("width", 0..=i32::MAX)?, map.whole("height", 0..=i32::MAX)?]);
        if !is_infinite {
            stated()?;
        }
        let mut reader = Reader {
            scenery,
            notes,
            is_infinite,
            cells: CellReader::default(),
            objects: 0,
            tilesets: HashMap::new(),
            templates: HashMap::new(),
            layers: Vec::new(),
        };
        let tilesets = reader.tilesets(&map)?;
        let meaning = Meaning::default();
        let plain = Style { offset: [0.0; 2], opacity: 1.0, tint: Style::UNTINTED, is_hidden: false, meaning };
        reader.group(&map, &plain, &tilesets)?;
        let layers = reader.layers;
        let filled = || {
            let lists = layers.iter().map(|it| if let Contents::Tiles(laid) = &it.contents { &laid[..] } else { &[] });
            lists.flatten().map(|laid| laid.at)
        };
        let corner = |pick: fn(i32, i32) -> i32| filled().reduce(|a, b| [pick(a[0], b[0]), pick(a[1], b[1])]);
        let frame = match is_infinite.then(|| corner(i32::min).zip(corner(i32::max))).flatten() {
            Some((first, last)) => fit(first, [0, 1].map(|axis| last[axis] - first[axis] + 1))?,
            None => stated()?,
        };
        let order = map.get("renderorder").filter(|_| !layout.grid.is_hex()).unwrap_or_default();
        let is_reversed = [order.starts_with("left"), order.ends_with("up")];
        Ok(Self { frame: frame.sparing(filled()), is_reversed, tilesets, layers })
    }
}

struct Reader<'a> {
    scenery: &'a Scenery,
    notes: &'a mut Notes,
    is_infinite: bool,
    cells: CellReader,
    objects: usize,
    /// By their true paths, so that each is read once however it is spelt.
    tilesets: HashMap<PathBuf, Rc<Tileset>>,
    templates: HashMap<PathBuf, Object>,
    layers: Vec<Layer>,
}

impl Reader<'_> {
    fn tilesets(&mut self, owner: &Element) -> Result<Tilesets, Problem> {
        let mut sets = Tilesets::default();
        for entry in owner.all("tileset") {
            let set = match entry.get("source") {
                Some(source) => self.tileset(&entry.find(source, "tileset")?)?,
                None => Tileset::read(entry, self.scenery, self.notes)?.into(),
            };
            sets.0.insert(entry.whole("firstgid", 1..=i32::MAX)? as u32, set);
        }
        Ok(sets)
    }

    fn tileset(&mut self, path: &Path) -> Result<Rc<Tileset>, Problem> {
        let key = path.canonicalize().unwrap_or_else(|_| path.into());
        if let Some(set) = self.tilesets.get(&key) {
            return Ok(set.clone());
        }
        let set = Rc::new(Tileset::read(&Element::read(path, "tileset")?, self.scenery, self.notes)?);
        self.tilesets.insert(key, set.clone());
        Ok(set)
    }

    fn template(&mut self, path: &Path) -> Result<Object, Problem> {
        let key = path.canonicalize().unwrap_or_else(|_| path.into());
        if let Some(object) = self.templates.get(&key) {
            return Ok(object.clone());
        }
        let root = Element::read(path, "template")?;
        let object = root.child("object").ok_or_else(|| root.problem("this template has no object"))?;
        if object.get("template").is_some() {
            return Err(root.problem("this template refers to another template, or to itself"));
        }
        let tilesets = self.tilesets(&root)?;
        let object = self.object(object, &tilesets)?;
        self.templates.insert(key, object.clone());
        Ok(object)
    }

    fn object(&mut self, object: &Element, tilesets: &Tilesets) -> Result<Object, Problem> {
        self.objects += 1;
        if self.objects > MOST_OBJECTS {
            return Err(object.problem(format!("this is over the limit of {MOST_OBJECTS} objects")));
        }
        let template = match object.get("template") {
            Some(source) => self.template(&object.find(source, "template")?)?,
            None => Object::default(),
        };
        Object::read(object, Meaning::read(object, self.scenery, self.notes), &template, tilesets)
    }

    fn style(&mut self, layer: &Element, outer: &Style) -> Result<Style, Problem> {
        let mut meaning = Meaning::read(layer, self.scenery, self.notes);
        meaning.role = meaning.role.or_else(|| Role::named(layer.get("name")?));
        if layer.get("mode").is_some_and(|mode| mode != "normal") {
            self.notes.leave_out("layers' blend modes");
        }
        let tint = layer.get("tintcolor").and_then(colour).unwrap_or(Style::UNTINTED);
        Ok(Style {
            offset: outer.shift(layer.pair("offsetx", "offsety")?),
            opacity: outer.opacity * layer.number("opacity")?.unwrap_or(1.0).clamp(0.0, 1.0) as f32,
            tint: std::array::from_fn(|nth| (u16::from(tint[nth]) * u16::from(outer.tint[nth]) / 255) as u8),
            is_hidden: outer.is_hidden || layer.flag("visible") == Some(false),
            meaning: meaning.or(&outer.meaning),
        })
    }

    fn group(&mut self, group: &Element, outer: &Style, tilesets: &Tilesets) -> Result<(), Problem> {
        let is_layer = |child: &&Element| ["layer", "objectgroup", "imagelayer", "group"].contains(&child.tag.as_str());
        for layer in group.children.iter().filter(is_layer) {
            let style = self.style(layer, outer)?;
            let contents = match layer.tag.as_str() {
                "layer" => Some(Contents::Tiles(self.cells.read(layer, self.is_infinite)?)),
                "objectgroup" => Some(Contents::Objects(self.objects(layer, &style, tilesets)?)),
                "imagelayer" if style.is_hidden => {
                    self.notes.leave_out("hidden image layers");
                    None
                }
                "imagelayer" => backdrop(layer)?.map(Contents::Image),
                _ => self.group(layer, &style, tilesets).map(|()| None)?,
            };
            self.layers.extend(contents.map(|contents| Layer { style, contents }));
        }
        Ok(())
    }

    fn objects(&mut self, layer: &Element, style: &Style, tilesets: &Tilesets) -> Result<Vec<Object>, Problem> {
        let mut objects = Vec::new();
        for element in layer.all("object") {
            let object = self.object(element, tilesets)?;
            objects.push(Object {
                at: style.shift(object.at),
                is_hidden: object.is_hidden || style.is_hidden,
                meaning: object.meaning.or(&style.meaning),
                ..object
            });
        }
        if layer.get("draworder") != Some("index") {
            objects.sort_by(|a, b| a.at[1].total_cmp(&b.at[1]));
        }
        Ok(objects)
    }
}

fn backdrop(layer: &Element) -> Result<Option<Backdrop>, Problem> {
    let length = |name| layer.property(name).and_then(number);
    let original = layer.property("original").and_then(|written| layer.find(written, "image").ok());
    let original = original.zip(length("across").zip(length("down")).map(Into::into));
    let repeats = ["repeatx", "repeaty"].map(|name| layer.flag(name) == Some(true));
    Ok(Image::of(layer)?.map(|image| Backdrop { image, repeats, original }))
}
