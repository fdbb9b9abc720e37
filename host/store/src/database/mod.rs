//! The SQLite layer under runs and leagues: opening, versions, transactions and the writer's lock.
//!
//! Stores use a rollback journal, not WAL. So the one file is whole after every commit, a reader
//! creates no files, and nothing needs shared memory, which network file systems lack. In return a
//! reader and a commit exclude each other, so **no transaction or query may stay open** while games
//! are played or output is written.

pub(crate) mod checksum;
mod lock;

use std::cell::Cell;
use std::fs::{self, File};
use std::ops::Deref;
use std::path::{Path, PathBuf};
use std::thread;
use std::time::Duration;

use broodmate_base::{Error, Result, damaged_store, output, with_suffix};
use rusqlite::{Connection, ErrorCode, MAIN_DB, OpenFlags, Row};

/// How long to sleep between two tries for SQLite's file lock.
const BUSY_PAUSE: Duration = Duration::from_millis(1);
const TRIES_BEFORE_WARNING: i32 = 10_000;
const READER_TRIES: i32 = 60_000;

/// A kind of store.
pub struct StoreFormat {
    /// What messages call it.
    pub(crate) noun: &'static str,
    pub(crate) file_name: &'static str,
    /// Tells it from other SQLite databases.
    pub(crate) application_id: u32,
    /// The oldest version that is read. Stores of this version are in WAL mode.
    pub(crate) first_version: u32,
    /// The tables of that version.
    pub(crate) schema: &'static str,
    /// The script that leads to each later version.
    pub(crate) migrations: &'static [&'static str],
    /// Why a second writer is refused.
    pub(crate) in_use: &'static str,
}

impl StoreFormat {
    pub(crate) fn path_in(&self, folder: &Path) -> PathBuf {
        folder.join(self.file_name)
    }

    /// Whether some process has the store in `folder` open with [`Database::open_as_owner`].
    pub fn is_owned(&self, folder: &Path) -> bool {
        lock::is_held(&self.path_in(folder))
    }

    /// Starts the heartbeat of the owner of the store in `folder`.
    pub fn heartbeat(&self, folder: &Path) -> lock::Heartbeat {
        lock::Heartbeat::start(&self.path_in(folder))
    }

    /// The time since the last beat.
    pub fn since_heartbeat(&self, folder: &Path) -> Option<Duration> {
        lock::since_heartbeat(&self.path_in(folder))
    }

    fn version(&self) -> u32 {
        self.first_version + self.migrations.len() as u32
    }

    fn create_tables(&self, connection: &Connection) -> Result<()> {
        connection.execute_batch("PRAGMA journal_mode = MEMORY; BEGIN")?;
        connection.pragma_update(None, "application_id", self.application_id)?;
        connection.execute_batch(self.schema)?;
        self.migrate(connection, self.first_version)?;
        Ok(connection.execute_batch("COMMIT")?)
    }

    fn migrate(&self, connection: &Connection, from: u32) -> Result<()> {
        for script in &self.migrations[(from - self.first_version) as usize..] {
            connection.execute_batch(script)?;
        }
        Ok(connection.pragma_update(None, "user_version", self.version())?)
    }

    /// The version of an open store. Fails unless it is one that we read.
    fn version_of(&self, connection: &Connection) -> Result<u32> {
        let (noun, newest) = (self.noun, self.version());
        if pragma(connection, "schema_version")? == 0 {
            return Err(empty(noun));
        } else if pragma(connection, "application_id")? != i64::from(self.application_id) {
            let error = Error::new(format!("this database is not a {noun}"));
            return Err(error.help("choose another folder"));
        }
        match pragma(connection, "user_version")? {
            version if version > newest.into() => Err(Error::new(format!(
                "this {noun} is in format {version}, and this version reads up to {newest}"
            ))
            .help("install a newer Broodmate")),
            version if version < self.first_version.into() => {
                Err(damaged_store(format_args!("no release has written format {version}")))
            }
            version => Ok(version as u32),
        }
    }
}

/// An open store.
pub struct Database {
    connection: Connection,
    /// Whether the owner has yet to take the file out of WAL mode.
    must_leave_wal: Cell<bool>,
    /// Declared last, so that it is released after the connection has closed.
    _lock: Option<File>,
}

impl Database {
    /// Opens the store in `folder`, if there is one, beside any owner. It is not migrated, and it is
    /// read-only if its permissions say so.
    pub(crate) fn open(folder: &Path, format: &StoreFormat) -> Result<Option<Self>> {
        let path = format.path_in(folder);
        let open = || -> Result<_> {
            if !exists(&path, format)? {
                return Ok(None);
            }
            let connection = connect(&path, wait_as_reader)?;
            let connection = without_wal_files(&connection, &path, format).unwrap_or(connection);
            format.version_of(&connection)?;
            Self::from_connection(connection, None).map(Some)
        };
        open().map_err(|error| error.at(path.display()))
    }

    /// Opens the store in `folder` as its one owner, and creates both if need be. A migration takes
    /// effect with the first commit, so a command that is refused changes nothing.
    pub fn open_as_owner(folder: &Path, format: &StoreFormat) -> Result<Self> {
        let path = format.path_in(folder);
        let open = || -> Result<_> {
            exists(&path, format)?;
            fs::create_dir_all(folder).map_err(|error| Error::file(folder, error))?;
            let lock = lock::take(&path)?.ok_or_else(|| {
                let error = Error::new(format.in_use).at(folder.display());
                error.help("stop it first, or choose another --out")
            })?;
            if !path.exists() {
                create(&path, format)?;
            }
            let connection = connect(&path, wait_as_owner)?;
            if connection.is_readonly(MAIN_DB)? {
                return Err(std::io::Error::from(std::io::ErrorKind::PermissionDenied).into());
            }
            let version = format.version_of(&connection)?;
            let database = Self::from_connection(connection, Some(lock))?;
            let mode: String =
                database.pragma_query_value(None, "journal_mode", |row| row.get(0))?;
            database.must_leave_wal.set(mode == "wal");
            if version < format.version() {
                database.execute_batch("BEGIN IMMEDIATE")?;
                format.migrate(&database, version)?;
            }
            Ok(database)
        };
        open().map_err(|error| error.at(path.display()))
    }

    /// A store that is forgotten when it is dropped.
    pub(crate) fn in_memory(format: &StoreFormat) -> Result<Self> {
        let connection = Connection::open_in_memory()?;
        format.create_tables(&connection)?;
        Self::from_connection(connection, None)
    }

    fn from_connection(connection: Connection, _lock: Option<File>) -> Result<Self> {
        // Text files are written after a commit, so a power cut must not take the commit back. With
        // a rollback journal that needs EXTRA, which syncs the journal's deletion.
        connection.execute_batch("PRAGMA synchronous = EXTRA; PRAGMA temp_store = MEMORY")?;
        connection.set_prepared_statement_cache_capacity(64);
        Ok(Self { connection, must_leave_wal: Cell::new(false), _lock })
    }

    /// Runs `work`, which must be quick, on the store as of one commit.
    pub(crate) fn read<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        self.transact("BEGIN", work)
    }

    /// Commits all that `work` writes, or nothing. Readers wait meanwhile.
    pub(crate) fn write<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        let value = self.transact("BEGIN IMMEDIATE", work)?;
        if self.must_leave_wal.get() {
            // While a reader has the file open this is refused, and the next commit tries again.
            match self.pragma_update(None, "journal_mode", "DELETE") {
                Err(error) if error.sqlite_error_code() == Some(ErrorCode::DatabaseBusy) => {}
                result => result.map(|()| self.must_leave_wal.set(false))?,
            }
        }
        Ok(value)
    }

    fn transact<T>(&self, begin: &str, work: impl FnOnce() -> Result<T>) -> Result<T> {
        // A migration leaves its transaction open.
        if self.is_autocommit() {
            self.execute_batch(begin)?;
        }
        let result = work().and_then(|value| Ok(self.execute_batch("COMMIT").map(|()| value)?));
        if result.is_err() {
            // After some errors SQLite has rolled back already.
            let _ = self.execute_batch("ROLLBACK");
        }
        result
    }

    /// Every row of `query`.
    pub(crate) fn rows<T, C: FromIterator<T>>(
        &self,
        query: &str,
        read: impl FnMut(&Row<'_>) -> rusqlite::Result<T>,
    ) -> Result<C> {
        Ok(self.prepare(query)?.query_map([], read)?.collect::<Result<_, _>>()?)
    }
}

impl Deref for Database {
    type Target = Connection;

    fn deref(&self) -> &Connection {
        &self.connection
    }
}

/// `run.sqlite-journal` and the like.
fn side_file(path: &Path, suffix: &str) -> PathBuf {
    with_suffix(path, &format!("-{suffix}"))
}

/// The non-empty journal or WAL file of the store at `path`, if there is one.
fn journal_of(path: &Path) -> Option<PathBuf> {
    let journals = ["wal", "journal"].map(|suffix| side_file(path, suffix));
    journals.into_iter().find(|journal| journal.metadata().is_ok_and(|file| file.len() > 0))
}

/// Whether there is a store. Fails on an empty file or an orphaned journal, which SQLite would
/// delete.
///
/// The file is not opened here: closing it would drop every POSIX lock that this process has on it.
fn exists(path: &Path, format: &StoreFormat) -> Result<bool> {
    // The journal is looked for first, in case another process is creating the store.
    match (journal_of(path), path.metadata()) {
        (_, Ok(file)) if file.len() == 0 => Err(empty(format.noun)),
        (_, Ok(_)) => Ok(true),
        (_, Err(error)) if error.kind() == std::io::ErrorKind::PermissionDenied => {
            Err(error.into())
        }
        (Some(journal), Err(_)) => {
            let error = Error::new(format!("this file is gone, but {} is left", journal.display()));
            Err(error.help("put the file back, or delete what is left to start again"))
        }
        (None, Err(_)) => Ok(false),
    }
}

/// Builds the store under another name and renames it, so an empty store file always means lost
/// data.
fn create(path: &Path, format: &StoreFormat) -> Result<()> {
    let draft = side_file(path, "new");
    // A kill may have left one.
    let _ = fs::remove_file(&draft);
    format.create_tables(&Connection::open(std::path::absolute(&draft)?)?)?;
    Ok(output::rename(&draft, path)?)
}

/// Asks for write access, to roll back the journal of a killed writer, and settles for read access.
fn connect(path: &Path, wait: fn(i32) -> bool) -> Result<Connection> {
    // SQLite would take a relative path that starts with `file:` for a URI.
    let path = std::path::absolute(path)?;
    let mut connection = Connection::open_with_flags(path, OpenFlags::SQLITE_OPEN_READ_WRITE)?;
    connection.busy_handler(Some(wait))?;
    Ok(connection)
}

/// An immutable connection, which creates no `-wal` and `-shm` files. It is for a WAL store where
/// `usual` could not create those, or could not remove them again and so would lock the owner out.
fn without_wal_files(usual: &Connection, path: &Path, format: &StoreFormat) -> Option<Connection> {
    let can_write = !usual.is_readonly(MAIN_DB).ok()? && pragma(usual, "schema_version").is_ok();
    if can_write || journal_of(path).is_some() {
        return None;
    }
    let escaped: String =
        path.as_os_str().as_encoded_bytes().iter().map(|byte| format!("%{byte:02X}")).collect();
    let flags = OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_URI;
    let immutable =
        Connection::open_with_flags(format!("file:{escaped}?immutable=1"), flags).ok()?;
    (pragma(&immutable, "user_version").ok()? <= format.first_version.into()).then_some(immutable)
}

fn pragma(connection: &Connection, name: &str) -> rusqlite::Result<i64> {
    connection.pragma_query_value(None, name, |row| row.get(0))
}

/// The owner never gives up, since that would lose work.
fn wait_as_owner(tries: i32) -> bool {
    if tries == TRIES_BEFORE_WARNING {
        let error = Error::new("waiting for another program, which keeps the store locked");
        error.help("end its transaction, or close it").warn();
    }
    thread::sleep(BUSY_PAUSE);
    true
}

fn wait_as_reader(tries: i32) -> bool {
    thread::sleep(BUSY_PAUSE);
    tries < READER_TRIES
}

/// The error for a file with no tables.
fn empty(noun: &str) -> Error {
    Error::new(format!("this file is empty, so its {noun} is lost")).help(
        "restore it from a backup, with any -wal file that it had; or delete it to start again",
    )
}
