//! What a breeder has written since its last commit.
//!
//! New rows of a table `T` wait in memory, in the temporary table `pending_T`, so the file is locked
//! only to commit. A temporary view named `T` hides `main.T` and shows the rows of both.

use broodmate_base::Result;
use rusqlite::Connection;

/// Tables that only gain rows, each with its key.
const APPENDED: [(&str, &str); 9] = [
    ("settings", "name"),
    ("steps", "step"),
    ("games", "game"),
    ("recipes", "genome"),
    ("copies", "genome"),
    ("networks", "network"),
    ("wirings", "genome"),
    ("pages", "page"),
    ("unchecked", "game"),
];

/// Tables in which a pending row replaces the one with its key.
const REPLACED: [(&str, &str); 5] = [
    ("notes", "name"),
    ("course", "id"),
    ("commands", "command"),
    ("call", "id"),
    ("workers", "name"),
];

pub(crate) fn create(connection: &Connection) -> Result<()> {
    for entry @ (table, key) in APPENDED.into_iter().chain(REPLACED) {
        let filter = match REPLACED.contains(&entry) {
            true => format!("WHERE {key} NOT IN (SELECT {key} FROM pending_{table})"),
            false => String::new(),
        };
        connection.execute_batch(&format!(
            "CREATE TEMP TABLE pending_{table} AS SELECT * FROM main.{table} WHERE FALSE;
             CREATE UNIQUE INDEX temp.pending_{table}_key ON pending_{table} ({key});
             CREATE TEMP VIEW {table} AS
                 SELECT * FROM main.{table} {filter} UNION ALL SELECT * FROM pending_{table};"
        ))?;
    }
    Ok(())
}

/// Moves the pending rows into the file, within the open transaction.
pub(crate) fn flush(connection: &Connection) -> Result<()> {
    for (verb, tables) in [("INSERT", &APPENDED[..]), ("REPLACE", &REPLACED)] {
        for (table, _) in tables {
            let copy = format!("{verb} INTO main.{table} SELECT * FROM pending_{table}");
            connection.prepare_cached(&copy)?.execute([])?;
            connection.prepare_cached(&format!("DELETE FROM pending_{table}"))?.execute([])?;
        }
    }
    Ok(())
}
