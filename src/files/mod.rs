//! Reading and writing people's files: RON with good errors, format versions, limits.

mod name;
mod outline;
mod place;
pub(crate) mod shipped;
mod source;

use std::{
    fmt,
    io::{Read, Write},
    path::Path,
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

/// Text as a RON string.
pub(crate) fn quoted(text: &str) -> String {
    ron::to_string(text).unwrap_or_default()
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
