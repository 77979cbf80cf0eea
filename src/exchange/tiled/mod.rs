use std::path::Path;

use super::*;

pub fn import(path: &Path) -> Result<Imported, Problem> {
    Err(Problem::new(path.display(), "unwritten"))
}
pub fn export(_: &Draft, path: &Path, _: &Exporting) -> Result<Vec<String>, Problem> {
    Err(Problem::new(path.display(), "unwritten"))
}
