//! The map file: rows of symbols, a legend, and thin walls.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::{Map, Scenery, Tile, Wall, WallKind};
use crate::{
    files::{Name, Place, Problem},
    grid::{Cell, Compass, Grid, Point, Segment},
};

const VERSION: u32 = 1;
const LONGEST_SIDE: usize = 200;
const MOST_WALLS: usize = 5000;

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
            let along = |from: i32, to: i32| (from + (to - from) * stop / stops).div_euclid(Point::PER_CELL);
            grid.within(grid.cell(along(from.x, to.x), along(from.y, to.y)), 3)
        })
        .collect();
    cells.sort_unstable();
    cells.dedup();
    cells
}

impl Map {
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
            walls.push(Wall { kind: entry.kind, line });
        }
        Ok(Self::new(file.grid, (0, 0), columns as i32, tiles, walls))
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
