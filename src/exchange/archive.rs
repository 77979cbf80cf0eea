use std::path::Path;

use super::*;

pub fn import(path: &Path) -> Result<Imported, Problem> {
    Err(Problem::new(path.display(), "unwritten"))
}
pub fn export(_: &Draft, path: &Path) -> Result<Vec<String>, Problem> {
    Err(Problem::new(path.display(), "unwritten"))
}
/// Ready to play, straight from the archive.
pub fn scenario(path: &Path) -> Result<crate::battle::Scenario, Problem> {
    Err(Problem::new(path.display(), "unwritten"))
}
