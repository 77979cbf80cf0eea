//! The map file: rows of symbols, a legend, and thin walls.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::{Label, Light, Map, Picture, Scenery, Tile, Wall, WallKind};
use crate::{
    files::{Name, Place, Problem},
    grid::{Cell, Compass, Grid, Point, Segment},
};

const VERSION: u32 = 1;
pub(crate) const LONGEST_SIDE: usize = 500;
pub(crate) const MOST_WALLS: usize = 20_000;
/// Of lights, and of labels.
pub(crate) const MOST_MARKS: usize = 2000;

#[derive(Deserialize)]
#[serde(rename = "Map", deny_unknown_fields)]
struct MapFile {
    #[serde(rename = "version")]
    _version: u32,
    grid: Grid,
    legend: BTreeMap<char, Symbol>,
    rows: Vec<String>,
    #[serde(default)]
    walls: Vec<WallEntry>,
    #[serde(default)]
    lights: Vec<LightEntry>,
    #[serde(default)]
    labels: Vec<LabelEntry>,
    #[serde(default)]
    picture: Option<PictureEntry>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct LightEntry {
    at: (f64, f64),
    range: f32,
    #[serde(default)]
    colour: Option<String>,
    #[serde(default)]
    painted: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct LabelEntry {
    at: (f64, f64),
    text: String,
    #[serde(default)]
    secret: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct PictureEntry {
    file: String,
    from: (f64, f64),
    to: (f64, f64),
}

fn point((x, y): (f64, f64)) -> Result<Point, String> {
    Point::from_cells(x, y).ok_or_else(|| "this is far off the map".into())
}

impl LightEntry {
    fn read(&self) -> Result<Light, String> {
        let digits = self.colour.as_deref().unwrap_or("ffcc80").trim().trim_start_matches('#');
        let colour = u32::from_str_radix(digits, 16)
            .ok()
            .filter(|_| digits.len() == 6)
            .ok_or("a colour is written like \"#ffcc80\"")?;
        let [_, colour @ ..] = colour.to_be_bytes();
        let range = Some(self.range).filter(|range| (0.0..=LONGEST_SIDE as f32).contains(range));
        let range = range.ok_or_else(|| format!("a light's range is from 0 to {LONGEST_SIDE} cells"))?;
        Ok(Light { at: point(self.at)?, range, colour, is_painted: self.painted })
    }
}

impl PictureEntry {
    fn read(&self) -> Result<Picture, String> {
        let corners = [point(self.from)?, point(self.to)?];
        if corners[0].x >= corners[1].x || corners[0].y >= corners[1].y {
            return Err("\"from\" is a picture's top left, and \"to\" its bottom right".into());
        }
        Ok(Picture { file: self.file.clone(), corners, bytes: Err(Problem::new(&self.file, "has not been read")) })
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Symbol {
    terrain: Name,
    #[serde(default)]
    prop: Option<Name>,
    #[serde(default)]
    height: i8,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct WallEntry {
    #[serde(default)]
    kind: WallKind,
    along: Along,
    #[serde(default)]
    open: bool,
}

#[derive(Clone, Copy, Deserialize)]
pub(crate) enum Along {
    /// One side of the cell at a column and row.
    Edge((i16, i16), Compass),
    /// Between two points, in columns and rows from the centre of the top left cell.
    Line((f32, f32), (f32, f32)),
}

impl Along {
    /// `cell` says what a pair of numbers means in the file at hand.
    pub fn segment(self, grid: Grid, cell: impl Fn((i16, i16)) -> Cell) -> Result<Segment, String> {
        let limit = LONGEST_SIDE as f32 + 1.0;
        let off_the_map = || "this wall is off the map".to_owned();
        let point = |(x, y): (f32, f32)| {
            let fixed = |value: f32| (value * Point::PER_CELL as f32).round() as i32;
            (x.abs() <= limit && y.abs() <= limit).then(|| Point { x: fixed(x), y: fixed(y) }).ok_or_else(off_the_map)
        };
        match self {
            Self::Edge(at, side) => {
                point((at.0.into(), at.1.into()))?;
                grid.edge(cell(at), grid.facing(side)?).ok_or_else(|| format!("a square has no side to the {side}"))
            }
            Self::Line(from, to) => Ok(Segment(point(from)?, point(to)?)),
        }
    }
}

/// The cells whose steps a wall may cut.
pub(super) fn cells_near(grid: Grid, Segment(from, to): Segment) -> Vec<Cell> {
    let stops = (to.x - from.x).abs().max((to.y - from.y).abs()) / Point::PER_CELL + 1;
    let mut cells: Vec<Cell> = (0..=stops)
        .flat_map(|stop| {
            let along = |from: i32, to: i32| {
                (from + (i64::from(to - from) * i64::from(stop) / i64::from(stops)) as i32).div_euclid(Point::PER_CELL)
            };
            grid.within(grid.cell(along(from.x, to.x), along(from.y, to.y)), 3)
        })
        .collect();
    cells.sort_unstable();
    cells.dedup();
    cells
}

impl Map {
    /// A picture is only named here. Whoever knows the folder reads it.
    pub fn read(place: Place, scenery: &Scenery) -> Result<Self, Problem> {
        let file: MapFile = place.document("Map", VERSION)?;
        let mut legend = BTreeMap::new();
        for (&symbol, entry) in &file.legend {
            let place = place.field("legend").field(&format!("'{symbol}'"));
            let terrain = *place.field("terrain").blame(scenery.terrains.find(entry.terrain))?;
            let prop = place.field("prop").blame(entry.prop.map(|prop| scenery.props.find(prop)).transpose())?;
            legend.insert(symbol, Tile { terrain, prop: prop.copied(), height: entry.height });
        }
        let (columns, tiles) = read_rows(place.field("rows"), &file.rows, &legend)?;
        if file.walls.len() > MOST_WALLS {
            return Err(place.field("walls").problem(format!("a map has at most {MOST_WALLS} walls")));
        }
        let mut walls = Vec::new();
        for (index, entry) in file.walls.iter().enumerate() {
            let place = place.field("walls").item(index).field("along");
            let line = place.blame(entry.along.segment(file.grid, |(x, y)| file.grid.cell(x.into(), y.into())))?;
            let is_near =
                |value: i32, cells: usize| (-Point::PER_CELL..=cells as i32 * Point::PER_CELL).contains(&value);
            if ![line.0, line.1].iter().all(|end| is_near(end.x, columns) && is_near(end.y, file.rows.len())) {
                return Err(place.problem("this wall is off the map"));
            }
            place.refuse_any([("", entry.open && entry.kind != WallKind::Door, "only a Door can be open")])?;
            walls.push(Wall { kind: entry.kind, line, is_open: entry.open });
        }
        let too_many =
            |field, count: usize| (field, count > MOST_MARKS, format!("a map has at most {MOST_MARKS} {field}"));
        place.refuse_any([too_many("lights", file.lights.len()), too_many("labels", file.labels.len())])?;
        let mut map = Self::new(file.grid, (0, 0), columns as i32, tiles, walls);
        for (index, light) in file.lights.iter().enumerate() {
            map.lights.push(place.field("lights").item(index).blame(light.read())?);
        }
        for (index, label) in file.labels.into_iter().enumerate() {
            let at = place.field("labels").item(index).blame(point(label.at))?;
            map.labels.push(Label { at, text: label.text, is_secret: label.secret });
        }
        map.picture = place.field("picture").blame(file.picture.as_ref().map(PictureEntry::read).transpose())?;
        Ok(map)
    }
}

/// Spaces between symbols are only for the eye.
fn read_rows(place: Place, rows: &[String], legend: &BTreeMap<char, Tile>) -> Result<(usize, Vec<Tile>), Problem> {
    let symbols = |row: &String| row.chars().filter(|symbol| !symbol.is_whitespace()).collect::<Vec<_>>();
    let columns = rows.first().map_or(0, |row| symbols(row).len());
    if columns == 0 || columns.max(rows.len()) > LONGEST_SIDE {
        return Err(place.problem(format!(
            "a map has 1 to {LONGEST_SIDE} columns and rows; this has {columns} and {}",
            rows.len()
        )));
    }
    let mut tiles = Vec::new();
    for (index, row) in rows.iter().map(symbols).enumerate() {
        if row.len() != columns {
            return Err(place
                .item(index)
                .problem(format!("this row has {} cells, but the first has {columns}", row.len())));
        }
        for (column, symbol) in row.iter().enumerate() {
            let missing = || place.item(index).problem(format!("'{symbol}' in column {column} is not in the legend"));
            tiles.push(*legend.get(symbol).ok_or_else(missing)?);
        }
    }
    Ok((columns, tiles))
}
