//! The league store: one SQLite file of terms, players and games, committed a pair at a time.

mod entry;
mod games;

use std::fmt::Display;
use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};

use rusqlite::{Connection, ErrorCode, OpenFlags, Row};

pub use games::StoredGame;

use crate::{Error, Result};

const FILE_NAME: &str = "league.sqlite";
/// The version of the format that is written, and the newest that is read.
const FORMAT: i64 = 1;
/// "BrLg", which tells these files from runs and from other SQLite databases.
const APPLICATION_ID: i64 = 0x4272_4C67;

/// A player's number in its store, from 0 in order of entry.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PlayerId(pub u64);

pub struct Store {
    connection: Connection,
    path: PathBuf,
    /// Held by the one writer. The operating system releases it however the process ends.
    _lock: Option<File>,
}

impl Store {
    /// Opens the store in `folder` for playing, and makes both if need be.
    pub fn open(folder: &Path) -> Result<Self> {
        let lock =
            fs::create_dir_all(folder).and_then(|()| File::create(folder.join("league.lock")));
        let lock = lock.map_err(|error| Error::file(folder, error))?;
        lock.try_lock().map_err(|error| match error {
            TryLockError::Error(error) => Error::file(folder, error),
            TryLockError::WouldBlock => Error::new("another command is playing these games")
                .at(folder.display())
                .mend("stop it first, or choose another --out"),
        })?;
        let path = folder.join(FILE_NAME);
        Self::around(Connection::open(&path), path, Some(lock))?.ready_to_write()
    }

    /// Whether `folder` has one.
    pub fn is_in(folder: &Path) -> bool {
        folder.join(FILE_NAME).exists()
    }

    /// The name of its game.
    pub fn game(&self) -> Result<String> {
        let query = "SELECT value FROM terms WHERE name = 'game'";
        self.attempt(|database| database.query_row(query, [], |row| row.get(0)))
    }

    /// A store that is forgotten when it is dropped.
    pub fn in_memory() -> Result<Self> {
        Self::around(Connection::open_in_memory(), FILE_NAME.into(), None)?.ready_to_write()
    }

    /// Opens the store in `folder` as it is now, which is safe while it is played in.
    pub fn read(folder: &Path) -> Result<Self> {
        let path = folder.join(FILE_NAME);
        let absent = Error::new("there is no league in this folder").at(folder.display());
        let absent = absent.mend("name some players to start one, or give its folder as --out");
        if !path.exists() {
            return Err(absent);
        }
        // Even a reader asks for write access, which lets SQLite tidy its side files away.
        let connection = Connection::open_with_flags(&path, OpenFlags::SQLITE_OPEN_READ_WRITE);
        let store = Self::around(connection, path, None)?;
        store.attempt(|database| database.execute_batch("BEGIN"))?;
        if store.has_tables()? { Ok(store) } else { Err(absent) }
    }

    fn around(
        opened: rusqlite::Result<Connection>,
        path: PathBuf,
        _lock: Option<File>,
    ) -> Result<Self> {
        Ok(Self { connection: opened.map_err(|error| worded(error, &path))?, path, _lock })
    }

    fn ready_to_write(self) -> Result<Self> {
        let is_new = !self.has_tables()?;
        // PGN is written after a commit, so a power cut must not take the commit back.
        let mut script = "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL;".to_owned();
        if is_new {
            let stamp = format!(
                "PRAGMA application_id = {APPLICATION_ID}; PRAGMA user_version = {FORMAT};"
            );
            script += &format!("BEGIN; {stamp} {} COMMIT;", include_str!("schema.sql"));
        }
        self.attempt(|database| database.execute_batch(&script))?;
        Ok(self)
    }

    /// False for a file with nothing in it yet; an error for one that is not ours to read.
    fn has_tables(&self) -> Result<bool> {
        let pragma = |name| {
            self.attempt(|own| own.pragma_query_value(None, name, |row| row.get::<_, i64>(0)))
        };
        let error =
            match [pragma("schema_version")?, pragma("application_id")?, pragma("user_version")?] {
                [0, ..] => return Ok(false),
                [_, APPLICATION_ID, FORMAT] => return Ok(true),
                [_, APPLICATION_ID, format] => Error::new(format!(
                    "this league is in format {format}, and this version reads up to {FORMAT}"
                ))
                .mend("install a newer Broodmate"),
                _ => Error::new("this database is not a league").mend("choose another --out"),
            };
        Err(error.at(self.path.display()))
    }

    fn attempt<'a, T>(
        &'a self,
        work: impl FnOnce(&'a Connection) -> rusqlite::Result<T>,
    ) -> Result<T> {
        work(&self.connection).map_err(|error| worded(error, &self.path))
    }

    fn rows<T, C: FromIterator<T>>(
        &self,
        query: &str,
        read: impl FnMut(&Row<'_>) -> rusqlite::Result<T>,
    ) -> Result<C> {
        self.attempt(|database| database.prepare(query)?.query_map([], read)?.collect())
    }
}

fn worded(error: rusqlite::Error, path: &Path) -> Error {
    use ErrorCode::{
        CannotOpen, DatabaseBusy, DiskFull, PermissionDenied, ReadOnly, SystemIoFailure,
    };
    match error.sqlite_error_code() {
        Some(
            CannotOpen | DatabaseBusy | DiskFull | PermissionDenied | ReadOnly | SystemIoFailure,
        ) => Error::from(error).at(path.display()),
        _ => damaged(error, path),
    }
}

fn damaged(cause: impl Display, path: &Path) -> Error {
    let error = Error::new(format!("this store is damaged ({cause})")).at(path.display());
    error.mend("restore it from a backup, or move its folder away to start again")
}
