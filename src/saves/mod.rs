//! Saved games: one SQLite file a fight, with a transaction for every command or answer.

mod read;

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use rusqlite::{Connection, Transaction, params};
use serde::{Serialize, de::DeserializeOwned};

use crate::{
    battle::{Battle, Game, Step, Stored},
    files::{Problem, own},
};

pub(crate) use read::{Summary, is_save};

const VERSION: i64 = 1;
/// "EMBT", in the database's header.
const APPLICATION_ID: i64 = 0x454D_4254;
const EXTENSION: &str = "embattle";
/// Every so many steps, all entities are written and not just those that changed.
const FULL_STATE_EVERY: usize = 100;

/// Step 0 is the start. A state's `ron` is null where the entity is gone.
pub(crate) const SCHEMA: &str = "
    CREATE TABLE texts (hash TEXT PRIMARY KEY, text TEXT NOT NULL);
    CREATE TABLE files (position INTEGER PRIMARY KEY, key TEXT NOT NULL, name TEXT NOT NULL, hash TEXT NOT NULL REFERENCES texts);
    CREATE TABLE picture (bytes BLOB NOT NULL);
    CREATE TABLE standees (name TEXT PRIMARY KEY, bytes BLOB NOT NULL);
    CREATE TABLE steps (step INTEGER PRIMARY KEY, command TEXT NOT NULL, answers TEXT NOT NULL, events TEXT NOT NULL, decided INTEGER NOT NULL);
    CREATE TABLE states (step INTEGER NOT NULL, entity INTEGER NOT NULL, ron TEXT, checksum INTEGER NOT NULL, PRIMARY KEY (step, entity)) WITHOUT ROWID;
    CREATE TABLE head (
        title TEXT NOT NULL, seed TEXT NOT NULL, round INTEGER NOT NULL, finished INTEGER NOT NULL,
        done INTEGER NOT NULL, rewinds TEXT NOT NULL, pending TEXT, tabletop TEXT
    );
";

pub(crate) struct SaveFile {
    path: PathBuf,
    connection: Connection,
    /// The steps that are on disk.
    written: Vec<Arc<Step>>,
}

fn to_ron(value: &impl Serialize) -> rusqlite::Result<String> {
    ron::to_string(value).map_err(|error| rusqlite::Error::ToSqlConversionFailure(error.into()))
}

fn from_ron<T: DeserializeOwned>(text: &str) -> ron::error::SpannedResult<T> {
    #[cfg(test)]
    crate::files::schema::note::<T>(None);
    ron::from_str(text)
}

impl SaveFile {
    /// Starts a new file in a folder, named after the encounter.
    pub fn create(folder: &Path, game: &Game) -> Result<Self, Problem> {
        let stem: String =
            game.battle().scenario().name.key().chars().filter(|c| c.is_alphanumeric() || *c == '-').collect();
        let failed = |error: &dyn std::fmt::Display| {
            Problem::new(folder.display(), format!("the game cannot be saved here: {error}"))
        };
        std::fs::create_dir_all(folder).map_err(|error| failed(&error))?;
        let path = (1..)
            .map(|nth| folder.join(format!("{stem}-{nth}.{EXTENSION}")))
            .find_map(|path| match std::fs::File::create_new(&path) {
                Err(error) if error.kind() == std::io::ErrorKind::AlreadyExists => None,
                made => Some(made.map(|_| path)),
            })
            .map_or_else(|| Err(failed(&"no name is free")), |made| made.map_err(|error| failed(&error)))?;
        let begun =
            Connection::open(&path).and_then(|mut connection| begin(&mut connection, game).map(|()| connection));
        let connection = begun.inspect_err(|_| drop(std::fs::remove_file(&path))).map_err(|error| failed(&error))?;
        Ok(Self { path, connection, written: Vec::new() })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Brings the file up to date with the game, in one transaction.
    pub fn write(&mut self, game: &Game) -> Result<(), Problem> {
        let steps = &game.history().steps;
        // A step is never changed, so the last that is shared vouches for all before it.
        let shared = self.written.iter().zip(steps).rposition(|(written, step)| Arc::ptr_eq(written, step));
        let kept = shared.map_or(0, |last| last + 1);
        append(&mut self.connection, game, kept).map_err(|error| self.unsaved(&error))?;
        self.written.truncate(kept);
        self.written.extend_from_slice(&steps[kept..]);
        Ok(())
    }

    /// How a game at a table was laid out, which is no part of its history. None for a game on screen.
    pub fn tabletop<T: DeserializeOwned>(&self) -> Result<Option<T>, Problem> {
        let text = self.connection.query_row("SELECT tabletop FROM head", [], |row| row.get::<_, Option<String>>(0));
        let text = text.map_err(|error| read::explain(&self.path, &error))?;
        text.map(|text| from_ron(&text)).transpose().map_err(|error| read::explain(&self.path, &error))
    }

    pub fn write_tabletop(&mut self, tabletop: &impl Serialize) -> Result<(), Problem> {
        let written = to_ron(tabletop).and_then(|text| self.connection.execute("UPDATE head SET tabletop = ?", [text]));
        written.map(drop).map_err(|error| self.unsaved(&error))
    }

    fn unsaved(&self, error: &rusqlite::Error) -> Problem {
        Problem::new(self.path.display(), format!("the game could not be saved: {error}"))
    }
}

/// Held for as long as the file is open, so that a second copy of the program cannot interleave with this one.
fn lock(connection: &Connection) -> rusqlite::Result<()> {
    // Long enough for a copy that has just been closed to let go.
    connection.busy_timeout(std::time::Duration::from_secs(1))?;
    connection.pragma_update(None, "locking_mode", "EXCLUSIVE")
}

fn begin(connection: &mut Connection, game: &Game) -> rusqlite::Result<()> {
    lock(connection)?;
    let transaction = connection.transaction()?;
    transaction.pragma_update(None, "application_id", APPLICATION_ID)?;
    transaction.pragma_update(None, "user_version", VERSION)?;
    transaction.execute_batch(SCHEMA)?;
    let scenario = game.battle().scenario();
    // The encounter comes first, under no key.
    for (key, source) in
        [("", &scenario.source)].into_iter().chain(scenario.files.iter().map(|(key, source)| (key.as_str(), source)))
    {
        let hash = blake3::hash(source.text.as_bytes()).to_hex();
        transaction.execute("INSERT OR IGNORE INTO texts VALUES (?, ?)", params![hash.as_str(), &*source.text])?;
        transaction.execute(
            "INSERT INTO files (key, name, hash) VALUES (?, ?, ?)",
            params![key, source.name, hash.as_str()],
        )?;
    }
    if let Some(Ok(bytes)) = scenario.map.picture.as_ref().map(|picture| &picture.bytes) {
        transaction.execute("INSERT INTO picture VALUES (?)", [&**bytes])?;
    }
    let everyone = Battle::with_everyone(Arc::clone(scenario)).view().figures;
    for (body, picture) in own::pictures(everyone.iter().map(|figure| figure.portrait.look.body)) {
        // The window tells of one that is missing.
        if let Ok(bytes) = picture {
            transaction.execute("INSERT INTO standees VALUES (?, ?)", params![body.as_str(), bytes])?;
        }
    }
    write_state(&transaction, 0, &Stored::new(), &game.history().start)?;
    transaction.execute(
        "INSERT INTO head VALUES (?, ?, 1, 0, 0, '[]', NULL, NULL)",
        params![scenario.name.as_str(), game.battle().seed().to_string()],
    )?;
    transaction.commit()
}

fn append(connection: &mut Connection, game: &Game, kept: usize) -> rusqlite::Result<()> {
    let (history, battle) = (game.history(), game.battle());
    let transaction = connection.transaction()?;
    transaction.execute("DELETE FROM steps WHERE step > ?", [kept as i64])?;
    transaction.execute("DELETE FROM states WHERE step > ?", [kept as i64])?;
    for (index, step) in history.steps.iter().enumerate().skip(kept) {
        let row = params![
            index as i64 + 1,
            to_ron(&step.command)?,
            to_ron(&step.answers)?,
            to_ron(&step.events)?,
            step.decided
        ];
        transaction.execute("INSERT INTO steps VALUES (?, ?, ?, ?, ?)", row)?;
        write_state(
            &transaction,
            index + 1,
            index.checked_sub(1).map_or(&history.start, |before| &history.steps[before].state),
            &step.state,
        )?;
    }
    let pending = game.pending().map(|pending| to_ron(&(pending, game.customs()))).transpose()?;
    let head =
        params![battle.round(), battle.outcome().is_some(), history.done as i64, to_ron(&history.rewinds)?, pending];
    transaction.execute("UPDATE head SET round = ?, finished = ?, done = ?, rewinds = ?, pending = ?", head)?;
    transaction.commit()
}

/// The rules trust their own state, so one that has been changed on disk must not reach them.
fn checksum(entity: u32, text: Option<&str>) -> u32 {
    let mut crc = flate2::Crc::new();
    crc.update(&entity.to_le_bytes());
    crc.update(text.unwrap_or_default().as_bytes());
    crc.sum()
}

fn write_state(transaction: &Transaction, step: usize, before: &Stored, after: &Stored) -> rusqlite::Result<()> {
    let changed =
        after.iter().filter(|&(id, text)| step.is_multiple_of(FULL_STATE_EVERY) || before.get(id) != Some(text));
    let gone = before.keys().filter(|id| !after.contains_key(id));
    for (id, text) in changed.map(|(id, text)| (id, Some(&**text))).chain(gone.map(|id| (id, None))) {
        transaction.execute(
            "INSERT INTO states VALUES (?, ?, ?, ?)",
            params![step as i64, id.0, text, checksum(id.0, text)],
        )?;
    }
    Ok(())
}

/// The saved games in a folder, the latest first.
pub(crate) fn newest_first(folder: &Path) -> Vec<PathBuf> {
    crate::files::newest_first(folder, EXTENSION)
}

#[cfg(test)]
mod random_tests;
#[cfg(test)]
mod tests;
