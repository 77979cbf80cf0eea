use super::*;

/// The same ground under another grid.
pub fn regrid(_: &Draft, _: Grid) -> Result<Draft, String> {
    Err("unwritten".into())
}
