//! A plain picture as a map.

mod fit;
#[cfg(test)]
mod tests;

use std::{path::Path, sync::Arc};

use resvg::tiny_skia::Pixmap;

pub use fit::Marks;

use super::{Imported, Importing, regrid::Overlay};
use crate::{
    art,
    draft::Draft,
    files::{LARGEST_FILE, Problem, read_at_most},
    grid::Grid,
    map::{Map, Picture, Scenery, Tile},
};
use fit::Fit;

/// A longer picture is stored reduced to this.
const LONGEST_STORED: u32 = 8192;

pub fn import(path: &Path, how: &Importing) -> Result<Imported, Problem> {
    let blame = |cause| Problem::new(path.display(), cause);
    let bytes = read_at_most(path, LARGEST_FILE)?;
    let (grid, pixels) = (how.grid.unwrap_or(Grid::Square), pixels(&bytes).map_err(blame)?);
    let (name, mut left_out) = (stem(path), Vec::new());
    let fit = match (how.marks, how.columns) {
        (Some(marks), _) => Fit::of_marks(grid, pixels, marks).map_err(blame)?,
        (None, Some(columns)) => Fit::of_columns(grid, pixels, columns).map_err(blame)?,
        (None, None) => {
            let (fit, basis) = Fit::guess(grid, pixels, &name);
            left_out
                .push(format!("The grid is a guess, from {basis}. Give the columns, or mark two cells, to fit it."));
            fit
        }
    };
    let ([columns, rows], corners) = (fit.size().map_err(blame)?, fit.corners().map_err(blame)?);
    let mut map = Map::filled(grid, columns, rows, open_ground().map_err(blame)?);
    let file = path.file_name().unwrap_or_default().to_string_lossy().into();
    map.picture = Some(Picture { file, corners, bytes: Ok(stored(bytes, &mut left_out).map_err(blame)?) });
    Ok(Imported { draft: Draft::of_map(map, &name), left_out, attachments: Default::default() })
}

/// The same draft, with its grid fitted to its picture. All that is on the map keeps its spot on the picture.
pub fn refit(draft: &Draft, marks: Marks) -> Result<Draft, String> {
    let (grid, picture) = (draft.map.grid, draft.map.picture.as_ref().ok_or("this map has no picture")?);
    let fit = Fit::of_marks(grid, pixels(picture.bytes.as_ref().map_err(Problem::to_string)?)?, marks)?;
    let size = fit.size()?;
    let [old, new] = [picture.corners, fit.corners()?].map(|corners| corners.map(|at| <[f64; 2]>::from(at.in_cells())));
    let scale = [0, 1].map(|axis| (new[1][axis] - new[0][axis]) / (old[1][axis] - old[0][axis]));
    let shift = [0, 1].map(|axis| new[0][axis] - old[0][axis] * scale[axis]);
    let reach = (scale[0] * scale[1]).sqrt() as f32;
    Overlay { grid, size, scale, shift, reach, beyond: Some(open_ground()?) }.lay_over(draft)
}

pub(super) fn open_ground() -> Result<Tile, String> {
    Scenery::shipped().map_err(|problem| problem.to_string())?.tile("Open Ground")
}

pub(super) fn pixels(bytes: &[u8]) -> Result<[f64; 2], String> {
    art::dimensions(bytes).map(|(width, height)| [width.into(), height.into()])
}

pub(super) fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into()
}

/// A file's name without its folders, whichever system wrote it.
pub(super) fn bare_name(path: &str) -> &str {
    path.rsplit(['/', '\\', ':']).next().unwrap_or_default().trim()
}

/// A picture as a map keeps it: known to be whole, and reduced if it is very large.
pub(super) fn stored(bytes: Vec<u8>, left_out: &mut Vec<String>) -> Result<Arc<[u8]>, String> {
    let (width, height) = art::dimensions(&bytes)?;
    if width.max(height) <= LONGEST_STORED {
        return art::decode(&bytes, 1).map(|_| bytes.into());
    }
    let reduced = art::decode(&bytes, LONGEST_STORED)?;
    drop(bytes);
    left_out.push(format!(
        "The picture is reduced from {width} by {height} pixels to {} by {}.",
        reduced.width(),
        reduced.height()
    ));
    let bytes = to_png(reduced)?;
    match bytes.len() as u64 <= LARGEST_FILE {
        true => Ok(bytes.into()),
        false => Err(format!("even reduced, this picture is over the limit of {} MiB", LARGEST_FILE >> 20)),
    }
}

pub(super) fn to_png(pixmap: Pixmap) -> Result<Vec<u8>, String> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, pixmap.width(), pixmap.height());
    encoder.set_color(png::ColorType::Rgba);
    encoder.set_compression(png::Compression::Fast);
    let written = encoder.write_header().and_then(|mut writer| {
        writer.write_image_data(&pixmap.take_demultiplied())?;
        writer.finish()
    });
    written.map(|()| bytes).map_err(|error| format!("the picture cannot be stored: {error}"))
}
