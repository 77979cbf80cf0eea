//! The editor's files: a copy of unsaved work for after a crash, and a watch for changes made elsewhere.

use std::{
    fs::File,
    path::{Path, PathBuf},
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    time::{Duration, SystemTime},
};

use super::super::{fresh_seed, job, settings};
use crate::{
    draft::Draft,
    files::{Problem, write_atomically},
};

const DRAFT: &str = "draft.ron";
/// The draft's name, and on a second line its own file.
const ABOUT: &str = "about.txt";
/// Locked for as long as its editor is open.
const LOCK: &str = "lock";

fn recovery_root() -> PathBuf {
    settings::data_folder().join("recovery")
}

/// The latest work that no open editor owns, and its name.
pub fn unsaved_work() -> Option<(PathBuf, String)> {
    let folders = recovery_root().read_dir().ok()?.flatten().map(|entry| entry.path());
    let orphans = folders.filter(|folder| File::open(folder.join(LOCK)).is_ok_and(|lock| lock.try_lock().is_ok()));
    let (_, folder) =
        orphans.filter_map(|folder| Some((folder.join(DRAFT).metadata().ok()?.modified().ok()?, folder))).max()?;
    let name = std::fs::read_to_string(folder.join(ABOUT))
        .unwrap_or_default()
        .lines()
        .next()
        .unwrap_or("Untitled")
        .chars()
        .take(24)
        .collect();
    Some((folder, name))
}

pub struct Recovery {
    folder: PathBuf,
    lock: Option<File>,
    /// The history's state when it was last written.
    state: Option<u64>,
    /// The picture that is in the folder, which is too large to compare at every step.
    picture: Option<(Arc<[u8]>, String)>,
    has_failed: bool,
}

impl Recovery {
    pub fn fresh() -> Self {
        Self::at(recovery_root().join(format!("{}-{}", fresh_seed(), std::process::id())))
    }

    fn at(folder: PathBuf) -> Self {
        Self { folder, lock: None, state: None, picture: None, has_failed: false }
    }

    pub fn resume(folder: &Path) -> Result<(Self, Draft), Problem> {
        let (mut recovery, mut draft) = (Self::at(folder.into()), Draft::open(&folder.join(DRAFT))?);
        let about = std::fs::read_to_string(folder.join(ABOUT)).unwrap_or_default();
        draft.home = about.split_once('\n').map(|(_, home)| home).filter(|home| !home.is_empty()).map(Into::into);
        recovery.claim();
        Ok((recovery, draft))
    }

    /// A failure here shows again, with its cause, when the copy is written.
    fn claim(&mut self) {
        if self.lock.is_none() && std::fs::create_dir_all(&self.folder).is_ok() {
            self.lock = File::create(self.folder.join(LOCK)).ok().filter(|lock| lock.try_lock().is_ok());
        }
    }

    /// Of a run of failures, only the first is told.
    pub fn keep(&mut self, draft: &Draft, state: u64) -> Result<(), Problem> {
        if self.state.replace(state) == Some(state) {
            return Ok(());
        }
        self.claim();
        let written = self.write(draft.clone());
        if std::mem::replace(&mut self.has_failed, written.is_err()) { Ok(()) } else { written }
    }

    fn write(&mut self, mut draft: Draft) -> Result<(), Problem> {
        let home = draft.home.as_deref().and_then(|home| std::path::absolute(home).ok()).unwrap_or_default();
        write_atomically(&self.folder.join(ABOUT), format!("{}\n{}", draft.setup.name, home.display()))?;
        if let Some((picture, (kept, file))) = draft.map.picture.as_mut().zip(self.picture.as_ref())
            && picture.bytes.as_ref().is_ok_and(|bytes| Arc::ptr_eq(bytes, kept))
        {
            picture.file.clone_from(file);
            return write_atomically(&self.folder.join(DRAFT), draft.to_text());
        }
        draft.save(&self.folder.join(DRAFT))?;
        self.picture = draft.map.picture.and_then(|picture| Some((picture.bytes.ok()?, picture.file)));
        Ok(())
    }

    /// The work is saved, or has been given up.
    pub fn discard(&mut self) {
        (self.state, self.picture) = (None, None);
        if self.lock.take().is_some() {
            // At worst it is offered for recovery once more.
            let _ = std::fs::remove_dir_all(&self.folder);
        }
    }
}

/// Ends its thread when dropped.
pub struct Watch(Arc<AtomicBool>);

impl Watch {
    pub fn new(paths: Vec<PathBuf>) -> Self {
        let stamps = move || -> Vec<Option<(SystemTime, u64)>> {
            paths
                .iter()
                .map(|path| path.metadata().ok().and_then(|data| Some((data.modified().ok()?, data.len()))))
                .collect()
        };
        let (has_changed, mut known) = (Arc::new(AtomicBool::new(false)), stamps());
        let flag = Arc::downgrade(&has_changed);
        std::thread::spawn(move || {
            while !known.is_empty() && flag.strong_count() > 0 {
                std::thread::sleep(Duration::from_millis(400));
                let now = stamps();
                if let Some(flag) = flag.upgrade().filter(|_| now != known) {
                    flag.store(true, Ordering::Relaxed);
                    job::wake();
                }
                known = now;
            }
        });
        Self(has_changed)
    }

    pub fn has_changed(&self) -> bool {
        self.0.swap(false, Ordering::Relaxed)
    }
}
