//! Our convention: the classes, names and properties that make walls, terrain and the rest.

use super::{
    element::{Element, colour, is_true, number},
    notes::{Notes, excerpt},
};
use crate::{
    files::Name,
    map::{LONGEST_SIDE, Prop, Scenery, Terrain, WallKind},
};

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Wall(WallKind),
    Light,
    Label,
}

impl Role {
    /// In any case, and singular or plural.
    pub fn named(name: &str) -> Option<Self> {
        let word = name.chars().filter(|letter| letter.is_alphabetic()).collect::<String>().to_lowercase();
        Some(match word.strip_suffix('s').unwrap_or(&word) {
            "wall" | "collision" => Self::Wall(WallKind::Wall),
            "door" => Self::Wall(WallKind::Door),
            "lockeddoor" => Self::Wall(WallKind::LockedDoor),
            "doorway" => Self::Wall(WallKind::Doorway),
            "light" => Self::Light,
            "label" => Self::Label,
            _ => return None,
        })
    }
}

/// What a layer, tile or object says of itself.
#[derive(Clone, Copy, Default)]
pub struct Meaning {
    pub role: Option<Role>,
    pub terrain: Option<Terrain>,
    pub prop: Option<Prop>,
    pub height: Option<i8>,
    pub is_open: Option<bool>,
    pub is_locked: Option<bool>,
    pub is_secret: Option<bool>,
    pub is_painted: Option<bool>,
    pub range: Option<f32>,
    pub colour: Option<[u8; 3]>,
}

impl Meaning {
    /// Its class and properties. Other programs use some of these names too, so a strange value is only noted.
    pub fn read(element: &Element, scenery: &Scenery, notes: &mut Notes) -> Self {
        let role = ["class", "type"].into_iter().find_map(|name| Role::named(element.get(name)?));
        let mut it = Self { role, ..Self::default() };
        fn set<T>(field: &mut Option<T>, value: Option<T>) -> bool {
            *field = value;
            field.is_some()
        }
        for (name, value) in element.properties().filter(|(_, value)| !value.trim().is_empty()) {
            let name = name.trim().to_lowercase();
            let is_understood = match name.as_str() {
                "terrain" => set(&mut it.terrain, scenery.terrains.get(Name::new(value)).copied()),
                "prop" => set(&mut it.prop, scenery.props.get(Name::new(value)).copied()),
                "height" => set(&mut it.height, value.trim().trim_end_matches(".0").parse().ok()),
                "open" => set(&mut it.is_open, Some(is_true(value))),
                "locked" => set(&mut it.is_locked, Some(is_true(value))),
                "secret" => set(&mut it.is_secret, Some(is_true(value))),
                "painted" => set(&mut it.is_painted, Some(is_true(value))),
                "range" => {
                    let range = number(value).filter(|range| (0.0..=LONGEST_SIDE as f64).contains(range));
                    set(&mut it.range, range.map(|range| range as f32))
                }
                "colour" | "color" => set(&mut it.colour, colour(value).map(|[rgb @ .., _]| rgb)),
                _ => true,
            };
            if !is_understood {
                notes.leave_out(&format!("{name} properties of {}, which is no {name} of ours", excerpt(value)));
            }
        }
        it
    }

    /// With whatever it leaves unsaid taken from its template, tile, layer or group.
    pub fn or(self, outer: &Self) -> Self {
        Self {
            role: self.role.or(outer.role),
            terrain: self.terrain.or(outer.terrain),
            prop: self.prop.or(outer.prop),
            height: self.height.or(outer.height),
            is_open: self.is_open.or(outer.is_open),
            is_locked: self.is_locked.or(outer.is_locked),
            is_secret: self.is_secret.or(outer.is_secret),
            is_painted: self.is_painted.or(outer.is_painted),
            range: self.range.or(outer.range),
            colour: self.colour.or(outer.colour),
        }
    }

    pub fn is_ground(&self) -> bool {
        self.terrain.is_some() || self.prop.is_some() || self.height.is_some()
    }
}
