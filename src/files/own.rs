//! The user's content folder, whose rules and standees add to those that ship or replace them.

use std::{
    path::{Path, PathBuf},
    sync::OnceLock,
};

use super::{Name, Problem, files_in, has_ending, name::LONGEST_NAME, read_at_most, shipped};

const PICTURE_ENDINGS: [&str; 4] = ["png", "jpg", "jpeg", "webp"];
const LARGEST_STANDEE: u64 = 32 << 20;

static FOLDER: OnceLock<PathBuf> = OnceLock::new();

/// Only the program calls this, so that the library's tests see just what ships.
pub(crate) fn adopt(folder: PathBuf) {
    FOLDER.get_or_init(|| folder);
}

/// In order of name, whatever its letter case. Editors and archivers leave hidden files behind, which are passed over.
fn files(folder: Option<PathBuf>, endings: &[&str]) -> Vec<PathBuf> {
    let mut paths = folder.map(|folder| files_in(&folder, endings)).unwrap_or_default();
    paths.retain(|path| !path.file_name().unwrap_or_default().to_string_lossy().starts_with('.'));
    paths.sort_by_cached_key(|path| path.to_string_lossy().to_lowercase());
    paths
}

/// A ruleset's files, in the order in which they are read.
pub(crate) fn content(rules: &str) -> Vec<PathBuf> {
    files(FOLDER.get().map(|folder| folder.join(rules)), &["ron"])
}

pub(crate) fn standees_folder() -> Option<PathBuf> {
    FOLDER.get().map(|folder| folder.join("standees"))
}

fn name_of(part: Option<&std::ffi::OsStr>) -> Name {
    Name::new(&part.unwrap_or_default().to_string_lossy())
}

/// As a figure's `body` names them.
pub(crate) fn standees() -> Vec<Name> {
    let names = files(standees_folder(), &PICTURE_ENDINGS).into_iter().map(|path| name_of(path.file_name()));
    names.filter(|name| name.as_str().chars().count() <= LONGEST_NAME).collect()
}

pub(crate) fn is_picture(body: Name) -> bool {
    has_ending(Path::new(body.key()), &PICTURE_ENDINGS)
}

/// The picture that a body names, or one that is named after a shipped body and so replaces it.
pub(crate) fn standee(body: Name) -> Option<Result<(PathBuf, Vec<u8>), Problem>> {
    let is_it = |path: &PathBuf| name_of(if is_picture(body) { path.file_name() } else { path.file_stem() }) == body;
    match files(standees_folder(), &PICTURE_ENDINGS).into_iter().find(is_it) {
        Some(path) => Some(read_picture(&path).map(|bytes| (path, bytes))),
        None if is_picture(body) => {
            let path = standees_folder().unwrap_or_default().join(body.as_str());
            Some(Err(Problem::new(path.display(), "this standee's picture is missing")))
        }
        None => None,
    }
}

pub(crate) fn read_picture(path: &Path) -> Result<Vec<u8>, Problem> {
    read_at_most(path, LARGEST_STANDEE)
}

/// A picture of the user's need not be there: its figure still plays on another computer.
pub(crate) fn check_body(body: Name) -> Result<(), String> {
    if is_picture(body) { Ok(()) } else { shipped::check_art("bodies", body.key()) }
}
