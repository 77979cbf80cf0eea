//! The other files that come with an imported encounter.

use std::{path::Path, sync::Arc};

use crate::files::{Name, Problem, own, write_atomically};

#[derive(Default)]
pub(crate) struct Attachments {
    pub(super) characters: Vec<(String, Vec<u8>)>,
    pub(super) standees: Vec<(Name, Arc<[u8]>)>,
}

impl Attachments {
    /// Characters go beside `path`, and standees into the content folder. No other file is written over.
    pub fn write(&self, path: &Path) -> Result<(), Problem> {
        for (name, bytes) in &self.characters {
            if path.file_name().is_some_and(|own| own.eq_ignore_ascii_case(name)) {
                return Err(Problem::new(path.display(), "one of its characters has this name; choose another"));
            }
            let path = path.with_file_name(name);
            if path.exists() && std::fs::read(&path).ok().as_ref() != Some(bytes) {
                let cause = "a different file of this name is here already; choose another folder";
                return Err(Problem::new(path.display(), cause));
            }
        }
        self.characters.iter().try_for_each(|(name, bytes)| write_atomically(&path.with_file_name(name), bytes))?;
        self.standees.iter().try_for_each(|(body, picture)| own::keep(*body, picture))
    }
}
