//! Opening, importing, saving, reloading and exporting. Whatever is slow is done on another thread.

use std::path::{Path, PathBuf};

use bevy_egui::egui;
use egui_file_dialog::{DialogState, FileDialog};

use super::{
    super::{Exit, Frame, file_dialog, file_picker, job::Job},
    Editor, Selection,
    dialogs::{Dialog, Leaving},
    disk::Watch,
    history::History,
    survey::Findings,
    tools::Tool,
};
use crate::{
    draft::Draft,
    exchange::{self, Format, Imported, Importing},
    files::{Name, Problem, Source},
};

pub enum Purpose {
    Open,
    /// And then perhaps go on to leave.
    Save(Option<Leaving>),
    Export,
}

/// Whether a dropped file is one for the editor, and not a fight to play.
pub fn is_only_a_map(path: &Path) -> bool {
    match Format::of(path) {
        Some(format) => format != Format::Archive,
        None => Source::read(path).is_ok_and(|source| source.root().word().eq_ignore_ascii_case("Map")),
    }
}

pub fn load(path: &Path) -> Result<Imported, Problem> {
    match Format::of(path) {
        Some(_) => exchange::import(path, &Importing::default()),
        None => match Draft::open(path) {
            Ok(draft) => Ok(Imported { draft, left_out: Vec::new(), attachments: Default::default() }),
            Err(_)
                if Source::read(path).is_ok_and(|source| !source.text.contains("version"))
                    && path.extension().is_none_or(|it| !it.eq_ignore_ascii_case("ron")) =>
            {
                Err(Problem::new(
                    path.display(),
                    "this is not a map, an encounter, a picture, a Universal VTT or Tiled map, or an archive",
                ))
            }
            Err(problem) => Err(problem),
        },
    }
}

impl Editor {
    pub fn ask_to_open(&mut self, path: PathBuf) {
        self.ask_to_leave(Leaving::Open(path));
    }

    pub(super) fn ask_to_leave(&mut self, leaving: Leaving) {
        self.history.settle(&self.draft);
        self.dialog = Some(if self.is_saved() { Dialog::Left(leaving) } else { Dialog::Unsaved(leaving) });
    }

    pub(super) fn is_saved(&self) -> bool {
        self.saved_state == Some(self.history.state)
    }

    pub(super) fn leave(&mut self, leaving: Leaving) -> Option<Exit> {
        match leaving {
            Leaving::Menu => {
                self.recovery.discard();
                return Some(Exit::Menu);
            }
            Leaving::New => self.dialog = Some(Dialog::New(Default::default())),
            Leaving::Browse => self.browse(Purpose::Open),
            Leaving::Open(path) => {
                let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
                self.dialog = Some(Dialog::Opening(name, Some(Job::start(move || (load(&path), path)))));
            }
        }
        None
    }

    /// Takes up another draft, with a history of its own.
    pub(super) fn adopt(&mut self, draft: Draft, is_saved: bool) {
        self.recovery.discard();
        self.checking = None;
        (self.history, self.saved_state, self.watch) =
            (History::new(&draft), is_saved.then_some(0), Watch::new(draft.files()));
        (self.draft, self.lens, self.selection, self.checked_state, self.roster_for) =
            (draft, None, Selection::Nothing, None, None);
        (self.balance, self.clipboard, self.notice, self.size) = (Default::default(), None, None, None);
        (self.survey, self.proof) = Default::default();
        self.attachments = Default::default();
        (self.marks, self.export.how.is_for_players) = (Vec::new(), false);
    }

    pub(super) fn adopt_file(&mut self, imported: Imported, path: &Path) {
        let format = Format::of(path);
        self.adopt(imported.draft, format.is_none());
        self.attachments = imported.attachments;
        (self.tool, self.tab) = match format {
            Some(Format::Picture) => (Tool::FitGrid, super::Tab::Map),
            _ => (Tool::Select, self.tab),
        };
        let is_worth_saying = !imported.left_out.is_empty() && format != Some(Format::Picture);
        self.dialog = is_worth_saying.then(|| Dialog::Remarks("Imported", imported.left_out));
    }

    pub(super) fn browse(&mut self, purpose: Purpose) {
        let ending = if matches!(purpose, Purpose::Export) { self.export.ending } else { "ron" };
        let stem: String = self.draft.setup.name.key().chars().filter(|c| c.is_alphanumeric() || *c == '-').collect();
        let folder = self
            .draft
            .folder()
            .and_then(|folder| std::path::absolute(folder.join(".")).ok())
            .or_else(|| std::env::current_dir().ok());
        let is_opening = matches!(purpose, Purpose::Open);
        let files = match is_opening {
            true => file_picker("Open or import", "Maps and pictures", &[&["ron"][..], &exchange::IMPORTED].concat()),
            false => file_dialog(if ending == "ron" { "Save" } else { "Export" })
                .default_file_name(&format!("{stem}.{ending}")),
        };
        let mut files = files.initial_directory(folder.unwrap_or_default());
        if is_opening {
            files.pick_file()
        } else {
            files.save_file()
        }
        self.dialog = Some(Dialog::Files(Box::new(files), purpose));
    }

    /// Gives the dialog back while it is still open.
    pub(super) fn pick_file(&mut self, mut files: Box<FileDialog>, purpose: Purpose, frame: &mut Frame) {
        let path = match files.update(frame.ctx).state() {
            DialogState::Open if frame.ctx.input(|input| input.key_pressed(egui::Key::Escape)) => return,
            DialogState::Open => return self.dialog = Some(Dialog::Files(files, purpose)),
            DialogState::Picked(path) => path.clone(),
            _ => return,
        };
        match purpose {
            Purpose::Open => self.dialog = Some(Dialog::Left(Leaving::Open(path))),
            Purpose::Save(_) if Format::of(&path).is_some() => {
                *frame.trouble = Some("A map is saved as .ron. The Export tab writes other formats.".into())
            }
            Purpose::Save(then) => self.save_as(&path, then, frame),
            Purpose::Export => {
                self.name_after(&path);
                let (draft, how) = (self.draft.clone(), self.export.how);
                self.exporting =
                    Some(Job::start(move || exchange::export(&draft, &path, &how).map(|remarks| (path, remarks))));
            }
        }
    }

    pub(super) fn save(&mut self, then: Option<Leaving>, frame: &mut Frame) {
        match self.draft.home.clone() {
            Some(home) => self.save_as(&home, then, frame),
            None => self.browse(Purpose::Save(then)),
        }
    }

    fn name_after(&mut self, file: &Path) {
        let stem: String = file.file_stem().unwrap_or_default().to_string_lossy().trim().chars().take(50).collect();
        if self.draft.setup.name == Name::new("Untitled") && !stem.is_empty() {
            self.draft.setup.name = Name::new(&stem);
        }
    }

    fn save_as(&mut self, path: &Path, then: Option<Leaving>, frame: &mut Frame) {
        self.name_after(path);
        self.history.settle(&self.draft);
        if let Err(problem) = self.attachments.write(path).and_then(|()| self.draft.save(path)) {
            return *frame.trouble = Some(problem.to_string());
        }
        self.attachments = Default::default();
        self.recovery.discard();
        (self.saved_state, self.watch, self.checked_state) =
            (Some(self.history.state), Watch::new(self.draft.files()), None);
        (self.notice, self.dialog) = (Some(format!("Saved to {}.", path.display())), then.map(Dialog::Left));
    }

    /// Starts whatever a change calls for, and takes in whatever has finished.
    pub(super) fn tend_files(&mut self, frame: &mut Frame) {
        if let Some(home) = self.draft.home.clone().filter(|_| self.stroke.is_none() && self.watch.has_changed()) {
            self.reload(&home);
        }
        match Job::finish(&mut self.exporting) {
            Some(Ok((path, remarks))) if remarks.is_empty() => {
                self.notice = Some(format!("Written to {}.", path.display()))
            }
            Some(Ok((path, remarks))) => {
                self.dialog = self.dialog.take().or(Some(Dialog::Remarks(
                    "Exported",
                    [vec![format!("Written to {}.", path.display())], remarks].concat(),
                )))
            }
            Some(Err(problem)) => *frame.trouble = Some(problem.to_string()),
            None => {}
        }
        if let Some(findings) = Job::finish(&mut self.checking) {
            self.survey.findings = findings;
        }
        if self.checking.is_none() && self.checked_state.replace(self.history.state) != Some(self.history.state) {
            let draft = self.draft.clone();
            self.checking = Some(Job::start(move || Findings::of(&draft)));
        }
        // Not in the background: a step that has been shown must outlive a crash.
        if self.is_saved() {
            self.recovery.discard();
        } else if let Err(problem) = self.recovery.keep(&self.draft, self.history.state) {
            *frame.trouble =
                Some(format!("{problem}\n\nNo copy of your work is being kept for after a crash, so save it often."));
        }
    }

    /// As a step, so that any work that it replaces is one Undo away.
    fn reload(&mut self, home: &Path) {
        self.notice = Some(match Draft::open(home) {
            Ok(fresh) => {
                self.history.replace(&mut self.draft, fresh.map, fresh.setup);
                (self.saved_state, self.selection) = (Some(self.history.state), Selection::Nothing);
                "The file was changed elsewhere, and has been reloaded. Undo goes back to what was here.".into()
            }
            Err(problem) => format!("The file was changed elsewhere, but cannot be reloaded: {problem}"),
        });
    }
}
