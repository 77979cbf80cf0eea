//! Reading and writing people's files: RON with good errors, format versions, limits.

mod name;
mod outline;
mod place;
pub(crate) mod shipped;
mod source;

use std::{fmt, io::Write, path::Path};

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

/// Replaces a file whole or not at all, making its folder if need be.
pub(crate) fn write_atomically(path: &Path, text: &str) -> Result<(), Problem> {
    let write = || {
        if let Some(folder) = path.parent() {
            std::fs::create_dir_all(folder)?;
        }
        let mut file = AtomicWriteFile::open(path)?;
        file.write_all(text.as_bytes())?;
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
