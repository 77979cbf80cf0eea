use std::path::Path;

use super::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Paper {
    A4,
    Letter,
}

/// One sheet of the map.
pub struct Page {
    /// Such as "B2".
    pub label: String,
    /// Top left and bottom right of what it shows, overlap and all, on the plane of `art::place`.
    pub shows: [[f32; 2]; 2],
}

pub fn pages(_: &crate::map::Map, _: &Exporting) -> Result<Vec<Page>, String> {
    Err("unwritten".into())
}

pub fn export(_: &Draft, path: &Path, _: &Exporting) -> Result<Vec<String>, Problem> {
    Err(Problem::new(path.display(), "unwritten"))
}
