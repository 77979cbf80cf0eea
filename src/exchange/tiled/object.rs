//! Objects: shapes, text and loose tiles.

use std::{f64::consts::TAU, rc::Rc};

use super::{
    Pixels,
    cells::Gid,
    element::{Element, number},
    meaning::{Meaning, Role},
    tileset::{TileRef, Tilesets},
};
use crate::files::Problem;

const ELLIPSE_SIDES: u8 = 16;

/// Long parts are shared, since any number of objects may have one template.
#[derive(Clone, Default)]
pub enum Shape {
    #[default]
    Rectangle,
    Ellipse,
    Point,
    Polygon(Rc<[Pixels]>),
    Polyline(Rc<[Pixels]>),
    Text(Rc<str>),
    Tile(TileRef),
}

#[derive(Clone, Default)]
pub struct Object {
    /// Tiled counts them as they are made.
    pub id: i32,
    pub name: Rc<str>,
    pub at: Pixels,
    pub size: Pixels,
    /// Degrees clockwise about `at`.
    pub rotation: f64,
    pub is_hidden: bool,
    pub shape: Shape,
    pub meaning: Meaning,
}

impl Object {
    /// `template` supplies whatever it leaves out.
    pub fn read(object: &Element, meaning: Meaning, template: &Self, tilesets: &Tilesets) -> Result<Self, Problem> {
        let shape = shape(object, tilesets)?.unwrap_or_else(|| template.shape.clone());
        let mut meaning = meaning.or(&template.meaning);
        if let Shape::Tile(tile) = &shape {
            meaning = meaning.or(&tile.meaning());
        }
        // A point's name may be a label's text.
        if !matches!(shape, Shape::Point) {
            meaning.role = meaning.role.or_else(|| Role::named(object.get("name")?));
        }
        let or = |name, inherited: f64| object.number(name).map(|own| own.unwrap_or(inherited));
        Ok(Self {
            id: object.whole("id", 0..=i32::MAX)?,
            name: object.get("name").map_or_else(|| template.name.clone(), Into::into),
            at: object.pair("x", "y")?,
            size: [or("width", template.size[0])?, or("height", template.size[1])?],
            rotation: or("rotation", template.rotation)?,
            is_hidden: object.flag("visible").map_or(template.is_hidden, |is_visible| !is_visible),
            shape,
            meaning,
        })
    }

    /// From its own axes to the map's.
    pub fn place(&self, [x, y]: Pixels) -> Pixels {
        let (sin, cos) = self.rotation.to_radians().sin_cos();
        [self.at[0] + x * cos - y * sin, self.at[1] + x * sin + y * cos]
    }

    /// A place in its box, by fractions from the top left.
    fn within(&self, share: [f64; 2]) -> Pixels {
        let anchor = if let Shape::Tile(tile) = &self.shape { tile.set.anchor } else { [0.0; 2] };
        self.place([0, 1].map(|axis| (share[axis] - anchor[axis]) * self.size[axis]))
    }

    pub fn centre(&self) -> Pixels {
        self.within([0.5; 2])
    }

    /// A loop repeats its first point.
    pub fn outline(&self) -> Vec<Pixels> {
        match &self.shape {
            Shape::Polyline(points) => points.iter().map(|&point| self.place(point)).collect(),
            Shape::Polygon(points) => points.iter().chain(points.first()).map(|&point| self.place(point)).collect(),
            _ if self.size == [0.0; 2] => vec![self.at],
            _ if self.size.contains(&0.0) => self.midline(),
            Shape::Ellipse => (0..=ELLIPSE_SIDES)
                .map(|nth| (TAU * f64::from(nth % ELLIPSE_SIDES) / f64::from(ELLIPSE_SIDES)).sin_cos())
                .map(|(sin, cos)| self.within([0.5 + cos / 2.0, 0.5 + sin / 2.0]))
                .collect(),
            _ => [[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0], [0.0, 0.0]].map(|share| self.within(share)).into(),
        }
    }

    /// A box as the one line down its length.
    pub fn midline(&self) -> Vec<Pixels> {
        if matches!(self.shape, Shape::Polyline(_) | Shape::Polygon(_)) || self.size == [0.0; 2] {
            return self.outline();
        }
        let ends = if self.size[0] >= self.size[1] { [[0.0, 0.5], [1.0, 0.5]] } else { [[0.5, 0.0], [0.5, 1.0]] };
        ends.map(|share| self.within(share)).into()
    }
}

fn shape(object: &Element, tilesets: &Tilesets) -> Result<Option<Shape>, Problem> {
    if let Some(gid) = object.get("gid") {
        return Ok(tilesets.tile(Gid::parse(gid).map_err(|cause| object.problem(cause))?).map(Shape::Tile));
    }
    let points = |line: &Element| {
        let point = |pair: &str| pair.split_once(',').and_then(|(x, y)| Some([number(x)?, number(y)?]));
        let points: Option<_> = line.get("points").unwrap_or_default().split_whitespace().map(point).collect();
        points.ok_or_else(|| line.misread("points", "pairs of numbers"))
    };
    let shape = |child: &Element| match child.tag.as_str() {
        "ellipse" => Some(Ok(Shape::Ellipse)),
        "point" => Some(Ok(Shape::Point)),
        "polygon" => Some(points(child).map(Shape::Polygon)),
        "polyline" => Some(points(child).map(Shape::Polyline)),
        "text" => Some(Ok(Shape::Text(child.text.as_str().into()))),
        _ => None,
    };
    object.children.iter().find_map(shape).transpose()
}
