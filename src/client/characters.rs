//! The folder of the player's own characters, of any ruleset.

use std::path::{Path, PathBuf};

use super::settings;
use crate::files::{Name, Problem, Source, write_atomically};

const MOST_LISTED: usize = 500;

pub fn folder() -> PathBuf {
    settings::data_folder().join("characters")
}

/// Each file that is for this ruleset, or too damaged to say.
pub fn of_ruleset(rules: &str) -> Vec<(PathBuf, Result<Source, Problem>)> {
    let mut paths = crate::files::newest_first(&folder(), "ron");
    paths.sort();
    let is_foreign = |source: &Source| {
        source.root().get("rules").and_then(|place| place.parse::<Name>().ok()).is_some_and(|name| name.key() != rules)
    };
    let files = paths.into_iter().take(MOST_LISTED).map(|path| (path.clone(), Source::read(&path)));
    files.filter(|(_, source)| !source.as_ref().is_ok_and(is_foreign)).collect()
}

/// Writes over `earlier`, a file and the text that it is known to have had, only if nothing else has
/// changed it since. Otherwise it makes a new file, named after the character.
pub fn store(earlier: Option<(PathBuf, &str)>, name: &str, text: &str) -> Result<PathBuf, Problem> {
    store_in(&folder(), earlier, name, text)
}

/// A name as part of a file's.
pub fn stem(name: &str) -> String {
    let stem: String = Name::new(name).key().chars().filter(|c| c.is_alphanumeric() || *c == '-').take(40).collect();
    if stem.is_empty() { "character".into() } else { stem }
}

pub fn store_in(folder: &Path, earlier: Option<(PathBuf, &str)>, name: &str, text: &str) -> Result<PathBuf, Problem> {
    let is_untouched = |(path, known): &(PathBuf, &str)| {
        path.parent() == Some(folder) && Source::read(path).is_ok_and(|now| *now.text == **known)
    };
    let stem = stem(name);
    let mut fresh =
        (1..).map(|nth| folder.join(if nth == 1 { format!("{stem}.ron") } else { format!("{stem}-{nth}.ron") }));
    let path = earlier
        .filter(is_untouched)
        .map(|(path, _)| path)
        .or_else(|| fresh.find(|path| !path.exists()))
        .unwrap_or_default();
    write_atomically(&path, text).map(|()| path)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_that_has_changed_or_belongs_to_a_namesake_is_never_written_over() {
        let folder = std::env::temp_dir().join(format!("embattle-{}-characters", std::process::id()));
        let store = |earlier, text| store_in(&folder, earlier, "../Zoë the Bold", text).unwrap();
        let first = store(None, "one");
        assert_eq!(first, folder.join("zoë-the-bold.ron"));
        assert_eq!(store(Some((first.clone(), "one")), "two"), first);
        assert_eq!(store(Some((first.clone(), "one")), "three"), folder.join("zoë-the-bold-2.ron"));
        assert_eq!(store(None, "four"), folder.join("zoë-the-bold-3.ron"));
        assert_eq!(std::fs::read_to_string(first).unwrap(), "two");
        std::fs::remove_dir_all(folder).unwrap();
    }
}
