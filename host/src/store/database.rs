//! Opening `run.sqlite`, and wording its errors.

use std::fmt::Display;
use std::path::Path;

use rusqlite::{Connection, ErrorCode, OpenFlags};

use crate::{Error, Result};

/// The version of the format that is written, and the newest that is read.
const FORMAT: u32 = 2;
const FORMAT_2_TABLES: &str = include_str!("schema-2.sql");
/// "Brod", which tells our files from other SQLite databases.
const APPLICATION_ID: u32 = 0x4272_6F64;

/// Opens the store at `path`, if a run has been committed there.
pub fn open(path: &Path) -> Result<Option<Connection>> {
    if !path.exists() {
        return Ok(None);
    }
    let connection = connect(path)?;
    let pragma = |name| connection.pragma_query_value(None, name, |row| row.get::<_, i64>(0));
    if pragma("schema_version")? == 0 {
        // A breeder was killed before its first commit.
        return Ok(None);
    } else if pragma("application_id")? != i64::from(APPLICATION_ID) {
        return Err(Error::new("this database is not a run").mend("choose another folder"));
    }
    match pragma("user_version")? {
        format if (1..=FORMAT.into()).contains(&format) => Ok(Some(connection)),
        format => Err(Error::new(format!(
            "this run is in format {format}, and this version reads up to {FORMAT}"
        ))
        .mend("install a newer Broodmate")),
    }
}

fn connect(path: &Path) -> Result<Connection> {
    // Even a reader asks for write access, which lets SQLite tidy its side files away on closing.
    let connection = Connection::open_with_flags(path, OpenFlags::SQLITE_OPEN_READ_WRITE)?;
    let first_read = connection.pragma_query_value(None, "schema_version", |_| Ok(()));
    let refusal = first_read.err().and_then(|error| error.sqlite_error_code());
    if !matches!(refusal, Some(ErrorCode::ReadOnly | ErrorCode::CannotOpen))
        || path.with_extension("sqlite-wal").exists()
    {
        return Ok(connection);
    }
    // Side files cannot be made in a read-only folder. With none there, the one file is the whole run.
    let escaped: String =
        path.as_os_str().as_encoded_bytes().iter().map(|byte| format!("%{byte:02X}")).collect();
    let flags = OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_URI;
    Ok(Connection::open_with_flags(format!("file:{escaped}?immutable=1"), flags)?)
}

/// Makes the tables of a new store, inside a transaction that is left open.
pub fn create(path: &Path) -> Result<Connection> {
    let connection = Connection::open(path)?;
    connection.pragma_update(None, "journal_mode", "WAL")?;
    begin_writing(&connection)?;
    connection.pragma_update(None, "application_id", APPLICATION_ID)?;
    connection.execute_batch(include_str!("schema.sql"))?;
    upgrade(&connection)?;
    Ok(connection)
}

fn is_current(connection: &Connection) -> Result<bool> {
    Ok(FORMAT == connection.pragma_query_value(None, "user_version", |row| row.get::<_, u32>(0))?)
}

/// Brings a store to the current format, within the open transaction.
pub fn upgrade(connection: &Connection) -> Result<()> {
    if !is_current(connection)? {
        connection.execute_batch(FORMAT_2_TABLES)?;
        connection.pragma_update(None, "user_version", FORMAT)?;
    }
    Ok(())
}

/// Starts a reading transaction. An older store is left as it is, and what it lacks stands empty in memory.
pub fn begin_reading(connection: &Connection) -> Result<()> {
    connection.execute_batch("PRAGMA temp_store = MEMORY; BEGIN")?;
    if !is_current(connection)? {
        connection.execute_batch(&FORMAT_2_TABLES.replace("CREATE TABLE", "CREATE TEMP TABLE"))?;
    }
    Ok(())
}

pub fn begin_writing(connection: &Connection) -> Result<()> {
    // Text files are written after a commit, so a power cut must not take the commit back.
    connection.pragma_update(None, "synchronous", "FULL")?;
    Ok(connection.execute_batch("BEGIN IMMEDIATE")?)
}

/// The error for a store in which `part` makes no sense.
pub fn damaged(part: impl Display) -> Error {
    Error::new(format!("the run is damaged: {part} cannot be read"))
        .mend("restore it from a backup or choose another folder; its champion.txt still plays")
}

impl From<rusqlite::Error> for Error {
    fn from(error: rusqlite::Error) -> Self {
        let mend = match error.sqlite_error_code() {
            Some(ErrorCode::DiskFull | ErrorCode::SystemIoFailure) => {
                "free some disk space, then run the same command to go on"
            }
            Some(ErrorCode::ReadOnly | ErrorCode::CannotOpen | ErrorCode::PermissionDenied) => {
                "check the permissions of the folder and its files"
            }
            Some(ErrorCode::DatabaseBusy) => "close the other program that is writing to it",
            _ => return damaged(format_args!("its database ({error})")),
        };
        Self::new(error).mend(mend)
    }
}
