//! Opening a saved game. Nothing is written until all of it has been read.

use std::{error::Error, io::Read, path::Path, sync::Arc};

use rusqlite::{Connection, ErrorCode, OpenFlags, OptionalExtension};

use super::{APPLICATION_ID, EXTENSION, SaveFile, VERSION, checksum, from_ron, lock};
use crate::{
    art,
    battle::{Game, History, Id, Library, Scenario, Step, Stored},
    files::{Name, Problem, Source},
    rules::RULESETS,
};

const COPIES_READ: usize = 40;

type Outcome<T> = Result<T, Box<dyn Error>>;

/// Enough of a saved game for a menu.
pub(crate) struct Summary {
    pub title: String,
    pub round: u32,
    pub is_finished: bool,
}

pub(crate) fn is_save(path: &Path) -> bool {
    let mut start = [0; 15];
    let has_header = std::fs::File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok()
        && start == *b"SQLite format 3";
    has_header || path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(EXTENSION))
}

fn connect(path: &Path) -> Result<Connection, Problem> {
    let header = || -> Outcome<_> {
        // Opened for writing, so that a step cut off by a crash can be rolled back.
        let connection = Connection::open_with_flags(path, OpenFlags::SQLITE_OPEN_READ_WRITE)?;
        lock(&connection)?;
        let pragma = |name| connection.pragma_query_value(None, name, |row| row.get::<_, i64>(0));
        Ok((pragma("application_id")?, pragma("user_version")?, connection))
    };
    match header().map_err(|error| explain(path, &*error))? {
        (APPLICATION_ID, VERSION, connection) => Ok(connection),
        (APPLICATION_ID, version, _) if version > VERSION => Err(Problem::new(
            path.display(),
            format!(
                "this is format version {version}, and this Embattle reads up to {VERSION}; install a newer Embattle to open it"
            ),
        )),
        _ => Err(Problem::new(path.display(), "this is not a saved game")),
    }
}

pub(super) fn explain(path: &Path, error: &(dyn Error + 'static)) -> Problem {
    let cause = match error.downcast_ref::<rusqlite::Error>().and_then(rusqlite::Error::sqlite_error_code) {
        Some(ErrorCode::DatabaseBusy) => "this game is open in another copy of Embattle".into(),
        Some(ErrorCode::CannotOpen) => "cannot be read: there is no such file, or no permission".into(),
        _ => format!("this saved game is damaged, and has been left as it is: {error}"),
    };
    Problem::new(path.display(), cause)
}

impl Summary {
    pub fn of(path: &Path) -> Result<Self, Problem> {
        let read = |row: &rusqlite::Row| Ok(Self { title: row.get(0)?, round: row.get(1)?, is_finished: row.get(2)? });
        connect(path)?
            .query_row("SELECT title, round, finished FROM head", [], read)
            .map_err(|error| explain(path, &error))
    }
}

impl SaveFile {
    /// The flag is false if a half-finished command no longer fitted, and the game resumes from before it.
    pub fn open(path: &Path) -> Result<(Self, Game, bool), Problem> {
        let connection = connect(path)?;
        // Claims the file now, and not at the first write. One that is read-only can still be looked at.
        match connection.execute_batch("BEGIN EXCLUSIVE; ROLLBACK") {
            Err(error) if error.sqlite_error_code() != Some(ErrorCode::ReadOnly) => return Err(explain(path, &error)),
            _ => {}
        }
        let (game, fitted) = read_game(&connection).map_err(|error| explain(path, &*error))?;
        Ok((Self { path: path.into(), connection, written: game.history().steps.clone() }, game, fitted))
    }

    /// Takes up a copy of this game that a folder already has, if it holds no step that the game lacks.
    pub fn rejoin(folder: &Path, game: &Game) -> Option<Self> {
        let (ours, seed) = (game.history(), game.battle().seed().to_string());
        let seed_of = |path: &Path| connect(path).ok()?.query_row("SELECT seed FROM head", [], |row| row.get(0)).ok();
        let latest = super::newest_first(folder).into_iter().take(COPIES_READ);
        latest.filter(|path| seed_of(path) == Some(seed.clone())).find_map(|path| {
            let (file, copy, _) = Self::open(&path).ok()?;
            let is_behind = copy.history().start == ours.start && ours.steps.starts_with(&file.written);
            let is_alike = copy.battle().scenario().source.text == game.battle().scenario().source.text;
            (is_behind && is_alike).then(|| Self { written: ours.steps[..file.written.len()].to_vec(), ..file })
        })
    }
}

fn read_game(connection: &Connection) -> Outcome<(Game, bool)> {
    let mut query =
        connection.prepare("SELECT key, name, hash, text FROM files JOIN texts USING (hash) ORDER BY position")?;
    let mut rows = query.query([])?;
    let mut files = Vec::new();
    while let Some(row) = rows.next()? {
        let (name, hash, text): (String, String, String) = (row.get(1)?, row.get(2)?, row.get(3)?);
        if blake3::hash(text.as_bytes()).to_hex().as_str() != hash {
            return Err(format!("its copy of {name} has been altered").into());
        }
        files.push((row.get(0)?, Source::new(name, &text)));
    }
    let (_, encounter) = files.first().cloned().ok_or("its encounter is missing")?;
    let picture: Option<Vec<u8>> =
        connection.query_row("SELECT bytes FROM picture", [], |row| row.get(0)).optional()?;
    let mut standees = connection.prepare("SELECT name, bytes FROM standees")?;
    for standee in standees.query_map([], |row| <(String, Vec<u8>)>::try_from(row))? {
        let (body, bytes) = standee?;
        art::lend_standee(Name::new(&body), bytes.into());
    }
    let library = Library::saved(files).with_picture(picture.map(Into::into));
    let scenario = Scenario::read(encounter, library, RULESETS).map_err(|problem| problem.to_string())?;
    let head = |row: &rusqlite::Row| <(String, u32, String, Option<String>)>::try_from(row);
    let (seed, done, rewinds, pending) =
        connection.query_row("SELECT seed, done, rewinds, pending FROM head", [], head)?;
    let history = History { done: done as usize, rewinds: from_ron(&rewinds)?, ..read_steps(connection)? };
    Ok(Game::resume(Arc::new(scenario), seed.parse()?, history, pending.as_deref().map(from_ron).transpose()?)?)
}

fn read_steps(connection: &Connection) -> Outcome<History> {
    let mut changes = connection.prepare("SELECT entity, ron, checksum FROM states WHERE step = ?")?;
    let mut state = Stored::new();
    let mut state_at = |step: usize| -> Outcome<Stored> {
        for change in changes.query_map([step as i64], |row| <(u32, Option<String>, u32)>::try_from(row))? {
            let (entity, text, sum) = change?;
            match text {
                _ if sum != checksum(entity, text.as_deref()) => {
                    return Err(format!("step {step} has been altered").into());
                }
                Some(text) => state.insert(Id(entity), text.into()),
                None => state.remove(&Id(entity)),
            };
        }
        if state.contains_key(&Id::TABLE) { Ok(state.clone()) } else { Err(format!("step {step} has no state").into()) }
    };
    let mut history = History { start: state_at(0)?, ..History::default() };
    let mut query = connection.prepare("SELECT command, answers, events, decided FROM steps ORDER BY step")?;
    for row in query.query_map([], |row| <(String, String, String, bool)>::try_from(row))? {
        let (command, answers, events, decided) = row?;
        let state = state_at(history.steps.len() + 1)?;
        let step = Step {
            command: from_ron(&command)?,
            answers: from_ron(&answers)?,
            events: from_ron(&events)?,
            decided,
            state,
        };
        history.steps.push(Arc::new(step));
    }
    Ok(history)
}
