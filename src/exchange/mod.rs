//! Import and export: other programs' maps, pictures, paper and archives. No display is needed.

mod archive;
mod attachments;
mod pdf;
mod picture;
mod png;
mod regrid;
mod tiled;
mod uvtt;

use std::path::Path;

pub(crate) use archive::scenario as open_archive;
pub(crate) use attachments::Attachments;
pub(crate) use pdf::{Paper, export_character, pages};
pub(crate) use picture::{Marks, refit};
pub(crate) use regrid::regrid;

use crate::{draft::Draft, files::Problem, grid::Grid};

pub(crate) const IMPORTED: [&str; 11] =
    ["uvtt", "dd2vtt", "df2vtt", "tmx", "tmj", "json", "png", "jpg", "jpeg", "webp", "zip"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Format {
    UniversalVtt,
    Tiled,
    Picture,
    Pdf,
    Archive,
}

impl Format {
    /// By a file's ending. None for our own files.
    pub fn of(path: &Path) -> Option<Self> {
        Some(match path.extension()?.to_str()?.to_lowercase().as_str() {
            "uvtt" | "dd2vtt" | "df2vtt" => Self::UniversalVtt,
            "tmx" | "tmj" | "json" => Self::Tiled,
            "png" | "jpg" | "jpeg" | "webp" => Self::Picture,
            "pdf" => Self::Pdf,
            "zip" => Self::Archive,
            _ => return None,
        })
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Importing {
    /// The grid to lay over it, in place of its own.
    pub grid: Option<Grid>,
    /// For a plain picture: how many cells it is across.
    pub columns: Option<f64>,
    pub marks: Option<Marks>,
}

pub(crate) struct Imported {
    /// It has no home yet.
    pub draft: Draft,
    /// What the file held that the map does not, a sentence each.
    pub left_out: Vec<String>,
    pub attachments: Attachments,
}

pub(crate) fn import(path: &Path, how: &Importing) -> Result<Imported, Problem> {
    let mut imported = match Format::of(path) {
        Some(Format::UniversalVtt) => uvtt::import(path)?,
        Some(Format::Tiled) => tiled::import(path)?,
        Some(Format::Picture) => picture::import(path, how)?,
        Some(Format::Archive) => archive::import(path)?,
        Some(Format::Pdf) | None => {
            let cause =
                "only .uvtt, .dd2vtt, .df2vtt, .tmx, .tmj, .json, .png, .jpg, .webp and .zip files can be imported";
            return Err(Problem::new(path.display(), cause));
        }
    };
    if let Some(grid) = how.grid.filter(|&grid| grid != imported.draft.map.grid) {
        imported.draft = regrid(&imported.draft, grid).map_err(|cause| Problem::new(path.display(), cause))?;
    }
    Ok(imported)
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Exporting {
    /// Across the flats, for hexes. Likewise `cell_mm`.
    pub cell_pixels: u32,
    pub cell_mm: f64,
    pub paper: Paper,
    pub is_low_ink: bool,
    pub is_for_players: bool,
}

impl Default for Exporting {
    fn default() -> Self {
        Self { cell_pixels: 100, cell_mm: 25.4, paper: Paper::A4, is_low_ink: false, is_for_players: false }
    }
}

/// Gives whatever the format could not hold, a sentence each.
pub(crate) fn export(draft: &Draft, path: &Path, how: &Exporting) -> Result<Vec<String>, Problem> {
    let copy = how.is_for_players.then(|| draft.player_copy());
    let draft = copy.as_ref().unwrap_or(draft);
    let ending = path.extension().unwrap_or_default().to_ascii_lowercase();
    match Format::of(path) {
        Some(Format::Picture) if ending == "png" => png::export(draft, path, how),
        Some(Format::Pdf) => pdf::export(draft, path, how),
        Some(Format::UniversalVtt) => uvtt::export(draft, path, how),
        Some(Format::Tiled) if ending == "tmx" => tiled::export(draft, path, how),
        Some(Format::Archive) => archive::export(draft, path, how),
        _ => Err(Problem::new(path.display(), "only .png, .pdf, .uvtt, .dd2vtt, .tmx and .zip files can be written")),
    }
}
