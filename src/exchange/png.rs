use std::path::Path;

use super::*;

pub fn export(_: &Draft, path: &Path, _: &Exporting) -> Result<Vec<String>, Problem> {
    Err(Problem::new(path.display(), "unwritten"))
}
