//! The files built into the program.

use super::{Problem, Source};

/// Path and text, sorted by path.
static FILES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/shipped.rs"));

pub(crate) fn text(path: &str) -> Option<&'static str> {
    let index = FILES.binary_search_by_key(&path, |(name, _)| name).ok()?;
    Some(FILES[index].1)
}

pub(crate) fn source(path: &str) -> Result<Source, Problem> {
    let text = text(path).ok_or_else(|| Problem::new(path, "no such file ships with Embattle"))?;
    Ok(Source::new(path, text))
}

/// The paths that start with `folder`, in order.
pub(crate) fn under(folder: &str) -> impl Iterator<Item = &'static str> {
    FILES.iter().map(|(name, _)| *name).filter(move |name| name.starts_with(folder))
}

/// Whether `assets/art/<folder>/` has a picture of this name; if not, what to tell the author.
pub(crate) fn check_art(folder: &str, name: &str) -> Result<(), String> {
    let folder = format!("assets/art/{folder}/");
    if text(&format!("{folder}{name}.svg")).is_some() {
        return Ok(());
    }
    let names = under(&folder).map(|path| path[folder.len()..].trim_end_matches(".svg"));
    Err(format!("there is no picture named \"{name}\"{}", super::suggestion(name, names)))
}
