//! Where an encounter's other files come from. It remembers them, so a saved game can hold them all.

use std::path::PathBuf;

use crate::files::{Problem, Source, shipped};

enum Shelf {
    Shipped,
    /// The folder of a user's encounter, with the shipped files behind it.
    Folder(PathBuf),
    Saved(Vec<(String, Source)>),
}

pub(crate) struct Library {
    shelf: Shelf,
    /// Each file opened, under the name it was asked for by.
    pub(super) used: Vec<(String, Source)>,
}

impl Library {
    pub fn shipped() -> Self {
        Self { shelf: Shelf::Shipped, used: Vec::new() }
    }

    pub fn beside(file: &std::path::Path) -> Self {
        Self { shelf: Shelf::Folder(file.parent().map(Into::into).unwrap_or_default()), used: Vec::new() }
    }

    pub fn saved(files: Vec<(String, Source)>) -> Self {
        Self { shelf: Shelf::Saved(files), used: Vec::new() }
    }

    /// One of the program's own files, as it was when the fight began.
    pub fn asset(&mut self, path: &str) -> Result<Source, Problem> {
        self.open(path, |_| shipped::source(path))
    }

    pub fn assets_under(&mut self, folder: &str) -> Result<Vec<Source>, Problem> {
        let paths: Vec<String> = match &self.shelf {
            Shelf::Saved(files) => {
                files.iter().map(|(path, _)| path.clone()).filter(|path| path.starts_with(folder)).collect()
            }
            _ => shipped::under(folder).map(Into::into).collect(),
        };
        paths.iter().map(|path| self.asset(path)).collect()
    }

    /// A file that an encounter names: beside it, or else among the shipped maps.
    pub fn named(&mut self, name: &str) -> Result<Source, Problem> {
        let name = name.trim().replace('\\', "/");
        self.open(&format!("./{name}"), |shelf| {
            let shipped = shipped::source(&format!("maps/{}", name.to_lowercase()));
            let Shelf::Folder(folder) = shelf else { return shipped };
            let path = folder.join(&name);
            // The name may have been typed on a system that ignores letter case.
            let is_twin = |other: &PathBuf| {
                other.file_name().zip(path.file_name()).is_some_and(|(a, b)| a.eq_ignore_ascii_case(b))
            };
            let twin = || {
                std::path::absolute(&path)
                    .ok()?
                    .parent()?
                    .read_dir()
                    .ok()?
                    .flatten()
                    .map(|entry| entry.path())
                    .filter(is_twin)
                    .min()
            };
            match Some(path.clone()).filter(|path| path.exists()).or_else(twin) {
                Some(path) => Source::read(&path),
                None => shipped.or_else(|_| Source::read(&path)),
            }
        })
    }

    fn open(&mut self, key: &str, read: impl FnOnce(&Shelf) -> Result<Source, Problem>) -> Result<Source, Problem> {
        let source = match &self.shelf {
            Shelf::Saved(files) => {
                let file = files.iter().find(|(name, _)| name == key);
                file.map(|(_, source)| source.clone())
                    .ok_or_else(|| Problem::new(key, "is missing from the saved game"))?
            }
            shelf => read(shelf)?,
        };
        if self.used.iter().all(|(name, _)| name != key) {
            self.used.push((key.into(), source.clone()));
        }
        Ok(source)
    }
}
