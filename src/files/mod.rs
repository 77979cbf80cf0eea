//! Reading and writing people's files: RON with good errors, format versions, limits.

mod name;
mod outline;
pub(crate) mod own;
mod place;
#[cfg(test)]
pub(crate) mod schema;
pub(crate) mod shipped;
mod source;

use std::{
    fmt,
    io::{Read, Write},
    path::{Path, PathBuf},
    time::SystemTime,
};

use atomic_write_file::AtomicWriteFile;

pub(crate) use name::{Catalog, Name, Named, named};
pub(crate) use place::Place;
pub(crate) use source::Source;

/// Something wrong with a file: which one, where, and why.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Problem {
    pub file: String,
    /// Line and column, counted from 1.
    pub at: Option<(usize, usize)>,
    pub cause: String,
}

impl Problem {
    pub fn new(file: impl fmt::Display, cause: impl fmt::Display) -> Self {
        Self { file: file.to_string(), at: None, cause: cause.to_string() }
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.at {
            Some((line, column)) => write!(f, "{}:{line}:{column}: {}", self.file, self.cause),
            None => write!(f, "{}: {}", self.file, self.cause),
        }
    }
}

pub(crate) const LARGEST_FILE: u64 = 256 << 20;

pub(crate) fn read_at_most(path: &Path, limit: u64) -> Result<Vec<u8>, Problem> {
    let too_large = || Problem::new(path.display(), format!("is over the limit of {} MiB", limit >> 20));
    if path.metadata().is_ok_and(|data| data.len() > limit) {
        return Err(too_large());
    }
    let mut bytes = Vec::new();
    std::fs::File::open(path)
        .and_then(|file| file.take(limit + 1).read_to_end(&mut bytes))
        .map_err(|error| Problem::new(path.display(), format!("cannot be read: {error}")))?;
    if bytes.len() as u64 > limit { Err(too_large()) } else { Ok(bytes) }
}

/// Whether a file can be read, and is of one of our kinds.
pub(crate) fn is_a(kind: &str, field: &str, path: &Path) -> bool {
    path.is_file() && Source::read(path).is_ok_and(|source| source.root().is_a(kind, field))
}

pub(crate) fn modified(path: &Path) -> SystemTime {
    path.metadata().and_then(|data| data.modified()).unwrap_or(SystemTime::UNIX_EPOCH)
}

pub(crate) fn has_ending(path: &Path, endings: &[&str]) -> bool {
    path.extension().is_some_and(|its| endings.iter().any(|ending| its.eq_ignore_ascii_case(ending)))
}

fn files_in(folder: &Path, endings: &[&str]) -> Vec<PathBuf> {
    let paths = folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
    paths.filter(|path| has_ending(path, endings)).collect()
}

/// The files in a folder that have this ending, the latest first.
pub(crate) fn newest_first(folder: &Path, ending: &str) -> Vec<PathBuf> {
    let mut paths = files_in(folder, &[ending]);
    paths.sort_by_cached_key(|path| std::cmp::Reverse(modified(path)));
    paths
}

/// Text as a RON string.
pub(crate) fn quoted(text: &str) -> String {
    ron::to_string(text).unwrap_or_default()
}

/// How our files are read, and so how they must be written.
fn dialect() -> ron::Options {
    use ron::extensions::Extensions;
    ron::Options::default().with_default_extension(Extensions::IMPLICIT_SOME | Extensions::UNWRAP_VARIANT_NEWTYPES)
}

/// A value, on one line.
pub(crate) fn to_ron(value: &impl serde::Serialize) -> String {
    dialect().to_string(value).unwrap_or_default()
}

/// A whole file, for people to read: a field to a line, and no `Some`.
pub(crate) fn to_pretty_ron(value: &impl serde::Serialize) -> String {
    let text = dialect().to_string_pretty(value, ron::ser::PrettyConfig::new().depth_limit(1).struct_names(true));
    text.unwrap_or_default() + "\n"
}

/// A cause, as a sentence of its own.
pub(crate) fn sentence(cause: &str) -> String {
    let mut letters = cause.chars();
    format!("{}{}.", letters.next().map(|first| first.to_uppercase().to_string()).unwrap_or_default(), letters.as_str())
}

/// As in "1 pick" and "2 picks".
pub(crate) fn counted(count: impl ToString, noun: &str) -> String {
    let count = count.to_string();
    format!("{count} {noun}{}", if count == "1" { "" } else { "s" })
}

/// Replaces a file whole or not at all, making its folder if need be.
pub(crate) fn write_atomically(path: &Path, bytes: impl AsRef<[u8]>) -> Result<(), Problem> {
    let write = || {
        if let Some(folder) = path.parent() {
            std::fs::create_dir_all(folder)?;
        }
        let mut file = AtomicWriteFile::open(path)?;
        file.write_all(bytes.as_ref())?;
        file.commit()
    };
    write().map_err(|error| Problem::new(path.display(), format!("cannot be written: {error}")))
}

/// The end of an error about a misspelt word: the nearest valid one, or the first few.
pub(crate) fn suggestion<'a>(found: &str, valid: impl IntoIterator<Item = &'a str>) -> String {
    let valid: Vec<&str> = valid.into_iter().collect();
    let found: String = found.to_lowercase().chars().take(80).collect();
    let likeness = |word: &str| strsim::jaro_winkler(&found, &word.to_lowercase());
    match valid.iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b))) {
        None => String::new(),
        Some(nearest) if likeness(nearest) >= 0.75 => format!("; did you mean \"{nearest}\"?"),
        Some(_) => {
            let more = if valid.len() > 12 { ", ..." } else { "" };
            format!("; expected one of {}{more}", valid[..valid.len().min(12)].join(", "))
        }
    }
}

#[cfg(test)]
mod tests;
