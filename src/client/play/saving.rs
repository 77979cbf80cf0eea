//! Writing each step to disk, and to a second folder too for a game at the table.

use std::path::Path;

use super::{
    super::{settings, table::Tabletop},
    Session,
};
use crate::{battle::Game, files::Problem, saves::SaveFile};

pub enum Saving {
    /// Nothing has happened yet that is worth a file.
    NotBegun,
    To(SaveFile),
    Failed,
    /// A trial from the editor, which must not take the place of a real game under Continue.
    Never,
}

impl Saving {
    fn write(
        &mut self,
        begin: impl FnOnce() -> Result<SaveFile, Problem>,
        game: &Game,
        top: Option<&Tabletop>,
        has_top_changed: bool,
    ) -> Result<(), Problem> {
        let is_new = matches!(self, Self::NotBegun);
        let write = || {
            if is_new {
                *self = Self::To(begin()?);
            }
            let Self::To(file) = self else { return Ok(()) };
            top.filter(|_| is_new || has_top_changed).map_or(Ok(()), |top| file.write_tabletop(top))?;
            file.write(game)
        };
        write().inspect_err(|_| *self = Self::Failed)
    }
}

impl Session {
    pub(super) fn save(&mut self) {
        let top = self.table.as_ref().map(|table| &table.top);
        let has_changed = self.seating.saved.as_ref() != top;
        let create = |folder: &Path| SaveFile::create(folder, &self.game);
        if let Err(problem) = self.saving.write(|| create(&settings::saves_folder()), &self.game, top, has_changed) {
            self.trouble = Some(format!(
                "{problem}\n\nYou can play on, but nothing more will be saved until you choose Try saving again in the menu."
            ));
        }
        let rejoin = |folder: &Path| SaveFile::rejoin(folder, &self.game).map_or_else(|| create(folder), Ok);
        if let Some(folder) = self.seating.copies.as_ref().filter(|_| top.is_some())
            && let Err(problem) = self.copying.write(|| rejoin(folder), &self.game, top, has_changed)
        {
            self.trouble = self
                .trouble
                .take()
                .or(Some(format!("{problem}\n\nThe second copy has stopped. Choose its folder again to restart it.")));
        }
        if has_changed {
            self.seating.saved = top.cloned();
        }
    }
}
