//! A tile layer's cells, in any of Tiled's encodings.

use std::io::Read;

use base64::{Engine, prelude::BASE64_STANDARD};

use super::{element::Element, notes::excerpt};
use crate::{files::Problem, map::LONGEST_SIDE};

/// Over all layers: those that are stored, and those that hold a tile.
const MOST_CELLS: usize = 16_000_000;
const MOST_TILES: usize = 4_000_000;
const FARTHEST_CHUNK: i32 = 1_000_000;

/// A tile's number among all of a map's tilesets, under four bits that turn it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Gid(pub u32);

impl Gid {
    pub const MIRRORED: u32 = 1 << 31;
    pub const UPSIDE_DOWN: u32 = 1 << 30;
    /// On hexes, a turn of 60 degrees.
    pub const DIAGONAL: u32 = 1 << 29;
    pub const THIRD_TURN: u32 = 1 << 28;

    pub fn number(self) -> u32 {
        self.0 & (Self::THIRD_TURN - 1)
    }

    pub fn has(self, flag: u32) -> bool {
        self.0 & flag != 0
    }

    pub fn parse(text: &str) -> Result<Self, String> {
        text.trim().parse().map(Self).map_err(|_| format!("{} is not a tile's number", excerpt(text.trim())))
    }
}

/// A cell that is not empty.
#[derive(Clone, Copy)]
pub struct Laid {
    /// Tiled's column and row.
    pub at: [i32; 2],
    pub gid: Gid,
}

/// Reads a map's layers, and keeps their total within the limits.
#[derive(Default)]
pub struct CellReader {
    cells: usize,
    tiles: usize,
}

impl CellReader {
    pub fn read(&mut self, layer: &Element, is_infinite: bool) -> Result<Vec<Laid>, Problem> {
        let name = excerpt(layer.get("name").unwrap_or_default());
        let blame = |cause: String| layer.problem(format!("layer {name}: {cause}"));
        let data = layer.child("data").ok_or_else(|| blame("it has no data".into()))?;
        let mut parts: Vec<_> = data.all("chunk").map(|chunk| (chunk, chunk)).collect();
        if parts.is_empty() && !(is_infinite && data.text.trim().is_empty() && data.children.is_empty()) {
            parts.push((layer, data));
        }
        let mut laid = Vec::new();
        for (frame, contents) in parts {
            let place = |name| frame.whole(name, -FARTHEST_CHUNK..=FARTHEST_CHUNK);
            let side = |name| frame.whole(name, 1..=4 * LONGEST_SIDE as i32);
            let (left, top, width, height) = (place("x")?, place("y")?, side("width")?, side("height")?);
            let count = (width * height) as usize;
            self.cells += count;
            if self.cells > MOST_CELLS || self.tiles + laid.len() > MOST_TILES {
                let cause = format!("the layers are over the limit of {MOST_CELLS} cells or {MOST_TILES} tiles in all");
                return Err(layer.problem(cause));
            }
            let gids = decode(data, contents, count).map_err(blame)?;
            if gids.len() != count {
                let amount = if gids.len() > count { "more" } else { "fewer" };
                return Err(blame(format!("its data holds {amount} than its {width} by {height} cells")));
            }
            let filled = (0..).zip(gids).filter(|(_, gid)| gid.number() != 0);
            laid.extend(filled.map(|(index, gid)| Laid { at: [left + index % width, top + index / width], gid }));
        }
        self.tiles += laid.len();
        Ok(laid)
    }
}

/// Stops one cell past `count`, so that nothing inflates beyond what its layer can hold.
fn decode(data: &Element, contents: &Element, count: usize) -> Result<Vec<Gid>, String> {
    let damaged = |error: &dyn std::fmt::Display| format!("its data is damaged or cut short: {error}");
    let packed = match data.get("encoding") {
        None => return contents.all("tile").map(|tile| Gid::parse(tile.get("gid").unwrap_or("0"))).collect(),
        Some("csv") => return contents.text.trim().split_terminator(',').take(count + 1).map(Gid::parse).collect(),
        Some("base64") => BASE64_STANDARD.decode(contents.text.split_whitespace().collect::<String>()),
        Some(other) => return Err(format!("the encoding {} is unknown", excerpt(other))),
    };
    let packed = packed.map_err(|error| damaged(&error))?;
    let reader: Box<dyn Read + '_> = match data.get("compression") {
        None => Box::new(&packed[..]),
        Some("zlib") => Box::new(flate2::bufread::ZlibDecoder::new(&packed[..])),
        Some("gzip") => Box::new(flate2::bufread::GzDecoder::new(&packed[..])),
        Some("zstd") => {
            // A whole window is inflated before any of it is given out.
            let window = (4 * count as u64).max(8 << 20);
            let reader = ruzstd::decoding::StreamingDecoder::new_with_max_window_size(&packed[..], window);
            Box::new(reader.map_err(|error| damaged(&error))?)
        }
        Some(other) => return Err(format!("the compression {} is unknown", excerpt(other))),
    };
    let mut bytes = Vec::new();
    reader.take(4 * (count as u64 + 1)).read_to_end(&mut bytes).map_err(|error| damaged(&error))?;
    match bytes.as_chunks() {
        (cells, []) => Ok(cells.iter().map(|&cell| Gid(u32::from_le_bytes(cell))).collect()),
        _ => Err(damaged(&"it ends within a cell")),
    }
}
