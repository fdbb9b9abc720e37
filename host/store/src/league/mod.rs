//! The league store: one SQLite file of terms, players and games, committed a pair at a time.

mod games;
mod players;
mod workers;

use std::fmt::Display;
use std::path::{Path, PathBuf};

use broodmate_base::{Error, Result, damaged_store};
use rusqlite::{Connection, Row};

pub use games::StoredGame;
pub use players::{Registration, Term};
pub use workers::RemovedPair;

use crate::database::{Database, StoreFormat};

const FORMAT: StoreFormat = StoreFormat {
    noun: "league",
    file_name: "league.sqlite",
    application_id: u32::from_be_bytes(*b"BrLg"),
    first_version: 1,
    schema: include_str!("schema.sql"),
    migrations: &[include_str!("schema-2.sql")],
    in_use: "another command is playing these games",
};

/// A player's number in its store, from 0 in order of entry.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PlayerId(pub u64);

/// An open league. Its errors name the file.
pub struct LeagueStore {
    database: Database,
    path: PathBuf,
}

impl LeagueStore {
    /// Opens the store in `folder` for playing, and makes both if need be.
    pub fn open(folder: &Path) -> Result<Self> {
        Ok(Self::from_database(Database::open_as_owner(folder, &FORMAT)?, folder))
    }

    /// Whether `folder` has a league.
    pub fn is_in(folder: &Path) -> bool {
        FORMAT.path_in(folder).exists()
    }

    /// The name of the league's game.
    pub fn game(&self) -> Result<String> {
        let query = "SELECT value FROM terms WHERE name = 'game'";
        self.with_connection(|database| database.query_row(query, [], |row| row.get(0)))
    }

    /// A store that is forgotten when it is dropped.
    pub fn in_memory() -> Result<Self> {
        Ok(Self::from_database(Database::in_memory(&FORMAT)?, Path::new("")))
    }

    /// Opens the store in `folder` as it is now, which is safe while it is played in.
    pub fn read(folder: &Path) -> Result<Self> {
        let no_league = || {
            let error = Error::new("there is no league in this folder").at(folder.display());
            error.help("name some players to start one, or give its folder as --out")
        };
        let store =
            Self::from_database(Database::open(folder, &FORMAT)?.ok_or_else(no_league)?, folder);
        // Views hide the rows that are added from now on. The unary plus keeps SQLite from choosing
        // an index by the view's bound instead of the query's.
        store.with_connection(|database| {
            let query = "SELECT (SELECT ifnull(max(game), -1) FROM games), count(*) FROM players";
            let (game, players): (i64, i64) =
                database.query_row(query, [], |row| row.try_into())?;
            database.execute_batch(&format!(
                "CREATE TEMP VIEW games AS SELECT * FROM main.games WHERE +game <= {game};
                 CREATE TEMP VIEW players AS SELECT * FROM main.players WHERE +player < {players};"
            ))
        })?;
        if store.terms()?.is_empty() { Err(no_league()) } else { Ok(store) }
    }

    fn from_database(database: Database, folder: &Path) -> Self {
        Self { database, path: FORMAT.path_in(folder) }
    }

    /// Commits all that `work` writes, or nothing.
    fn write<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        self.database.write(work).map_err(|error| error.at(self.path.display()))
    }

    fn with_connection<'a, T>(
        &'a self,
        work: impl FnOnce(&'a Connection) -> rusqlite::Result<T>,
    ) -> Result<T> {
        work(&self.database).map_err(|error| Error::from(error).at(self.path.display()))
    }

    fn rows<T, C: FromIterator<T>>(
        &self,
        query: &str,
        read: impl FnMut(&Row<'_>) -> rusqlite::Result<T>,
    ) -> Result<C> {
        self.database.rows(query, read).map_err(|error| error.at(self.path.display()))
    }
}

fn damaged(cause: impl Display, path: &Path) -> Error {
    damaged_store(cause).at(path.display())
}
