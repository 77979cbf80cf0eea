//! The user's content folder, whose rules and standees add to those that ship or replace them.

use std::{
    collections::BTreeSet,
    path::{Path, PathBuf},
    sync::{Arc, Mutex, OnceLock, PoisonError},
};

use super::{Name, Problem, files_in, has_ending, name::LONGEST_NAME, read_at_most, shipped, write_atomically};

pub(crate) const PICTURE_ENDINGS: [&str; 4] = ["png", "jpg", "jpeg", "webp"];
const LARGEST_STANDEE: u64 = 32 << 20;

static FOLDER: OnceLock<PathBuf> = OnceLock::new();
/// Pictures that came in a saved game or an archive. They serve where the folder has none of their name.
static LENT: Mutex<Vec<(Name, Arc<[u8]>)>> = Mutex::new(Vec::new());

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

/// Whether a file from elsewhere could be one of the folder's.
pub(crate) fn is_standee(name: &str, bytes: &[u8]) -> bool {
    name.chars().count() <= LONGEST_NAME && is_picture(Name::new(name)) && bytes.len() as u64 <= LARGEST_STANDEE
}

pub(crate) fn shipped_bodies() -> impl Iterator<Item = Name> {
    shipped::under("assets/art/bodies/").map(|path| name_of(Path::new(path).file_stem()))
}

pub(crate) fn lend(body: Name, picture: Arc<[u8]>) {
    let mut lent = LENT.lock().unwrap_or_else(PoisonError::into_inner);
    lent.retain(|(other, _)| *other != body);
    lent.push((body, picture));
}

/// Puts a picture from elsewhere in the folder, unless it would take the place of another or of a shipped body.
pub(crate) fn keep(body: Name, picture: &[u8]) -> Result<(), Problem> {
    let stem = name_of(Path::new(body.as_str()).file_stem());
    let is_free = !standees().contains(&body) && shipped_bodies().all(|ours| ours != stem);
    standees_folder()
        .filter(|_| is_free)
        .map_or(Ok(()), |folder| write_atomically(&folder.join(body.as_str()), picture))
}

/// The picture that a body names, or one that is named after a shipped body and so replaces it.
pub(crate) fn standee(body: Name) -> Option<Result<(PathBuf, Vec<u8>), Problem>> {
    let is_it = |path: &PathBuf| name_of(if is_picture(body) { path.file_name() } else { path.file_stem() }) == body;
    if let Some(path) = files(standees_folder(), &PICTURE_ENDINGS).into_iter().find(is_it) {
        return Some(read_picture(&path).map(|bytes| (path, bytes)));
    }
    is_picture(body).then(|| match LENT.lock().unwrap_or_else(PoisonError::into_inner).iter().find(|it| it.0 == body) {
        Some((_, picture)) => Ok((body.as_str().into(), picture.to_vec())),
        None => {
            let path = standees_folder().unwrap_or_default().join(body.as_str());
            Err(Problem::new(path.display(), "this standee's picture is missing"))
        }
    })
}

/// The picture, once each, of those bodies that name one.
pub(crate) fn pictures(bodies: impl Iterator<Item = Name>) -> Vec<(Name, Result<Vec<u8>, Problem>)> {
    let bodies: BTreeSet<Name> = bodies.filter(|&body| is_picture(body)).collect();
    bodies.into_iter().filter_map(|body| Some((body, standee(body)?.map(|(_, bytes)| bytes)))).collect()
}

pub(crate) fn read_picture(path: &Path) -> Result<Vec<u8>, Problem> {
    read_at_most(path, LARGEST_STANDEE)
}

/// A picture of the user's need not be there: its figure still plays on another computer.
pub(crate) fn check_body(body: Name) -> Result<(), String> {
    if is_picture(body) { Ok(()) } else { shipped::check_art("bodies", body.key()) }
}
