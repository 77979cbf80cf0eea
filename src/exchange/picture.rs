use std::path::Path;

use super::*;

/// The centres of two distant cells of a grid that is drawn on a picture.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Marks {
    /// As fractions of the picture's width and height.
    pub at: [(f64, f64); 2],
    /// How many columns and rows apart they are. With 0 for either, that axis stretches as the other does.
    pub apart: (f64, f64),
}

pub fn import(path: &Path, _: &Importing) -> Result<Imported, Problem> {
    Err(Problem::new(path.display(), "unwritten"))
}
/// The same draft, with its grid fitted to its picture.
pub fn refit(_: &Draft, _: Marks) -> Result<Draft, String> {
    Err("unwritten".into())
}
