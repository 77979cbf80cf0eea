//! Maps of the Tiled editor.
//!
//! They are read here and not by the `tiled` crate, which reads no JSON, takes the fourth flip bit for part of a
//! tile's id, ignores `objectalignment`, and inflates layers without limit.

mod cells;
mod document;
mod element;
mod features;
mod json;
mod layout;
mod meaning;
mod notes;
mod object;
mod paint;
mod sheet;
mod stamps;
mod tileset;
mod write;

use std::path::Path;

pub(super) use write::export;

use super::Imported;
use crate::{draft::Draft, files::Problem, map::Scenery};

/// Across and down, in Tiled's pixels.
type Pixels = [f64; 2];

pub(super) fn import(path: &Path) -> Result<Imported, Problem> {
    let (scenery, mut notes) = (Scenery::shipped()?, notes::Notes::default());
    let document = document::Document::read(path, &scenery, &mut notes)?;
    let mut map =
        features::map(&document, &scenery, &mut notes).map_err(|cause| Problem::new(path.display(), cause))?;
    map.picture = paint::picture(&document, path, &mut notes)?;
    let draft = Draft::of_map(map, &path.file_stem().unwrap_or_default().to_string_lossy());
    Ok(Imported { draft, left_out: notes.sentences(), attachments: Default::default() })
}
