//! The run store: one SQLite file that holds all of a run, committed whole steps at a time.

mod archive;
pub mod blobs;
mod commands;
mod database;
mod elders;
mod networks;
mod pages;
mod survey;
mod trials;
mod workers;

use std::path::{Path, PathBuf};
use std::time::Duration;

use broodmate_core::genome::GenomeId;
use jiff::Timestamp;
use rusqlite::{Connection, params};

pub use archive::Archive;
pub use commands::{Call, Change, Command, Order, send};
pub use database::damaged;
#[cfg(test)]
pub(crate) use elders::lasting;
pub use pages::Page;
pub use survey::Skimmed;

use crate::scheme::{Scheme, Step};
use crate::settings::Answer;
use crate::{AnySpecies, Catalogue, Error, Individual, Job, Outcome, Result};

/// The store's file in a run's folder.
pub fn path_in(folder: &Path) -> PathBuf {
    folder.join("run.sqlite")
}

/// An open store. A reader sees the run as it was on opening, and nothing that a breeder writes is
/// seen before [`commit`](Self::commit). Others may write between that and [`begin`](Self::begin).
pub struct Store {
    archive: Archive,
}

/// How far a run has come.
#[derive(Clone, Copy, Debug, Default)]
pub struct Standing {
    pub next_step: Step,
    pub games: u64,
}

impl Standing {
    /// Where the run stands after one more step.
    pub fn after(self, games: usize) -> Self {
        Self { next_step: Step(self.next_step.0 + 1), games: self.games + games as u64 }
    }
}

/// What is recorded of a step besides its games.
pub struct StepRecord {
    pub step: Step,
    pub champion: GenomeId,
    pub summary: Vec<f32>,
    /// The champion's half points in a pair of games against the reference, if it played one.
    pub gauge: Option<u8>,
    pub finished: Timestamp,
    pub thread_time: Duration,
}

impl Store {
    /// Opens the run in `folder` for reading, which is safe while it breeds.
    pub fn read(folder: &Path, catalogue: &Catalogue) -> Result<Self> {
        let Some(connection) = database::open(&path_in(folder))? else {
            let error = Error::new("there is no run in this folder").at(folder.display());
            return Err(error.mend("name the folder that was given to `evolve --out`"));
        };
        database::begin_reading(&connection)?;
        Self::around(connection, catalogue)
    }

    /// Opens the run in `folder` for breeding, if there is one.
    pub fn resume(folder: &Path, catalogue: &Catalogue) -> Result<Option<Self>> {
        let Some(connection) = database::open(&path_in(folder))? else { return Ok(None) };
        database::begin_writing(&connection)?;
        database::upgrade(&connection)?;
        let mut store = Self::around(connection, catalogue)?;
        store.archive.close_generation_of_elders()?;
        Ok(Some(store))
    }

    /// Starts a run in `folder`. It exists once it is first committed.
    pub fn create(folder: &Path, species: AnySpecies, settings: &[Answer]) -> Result<Self> {
        let connection = database::create(&path_in(folder))?;
        for Answer { name, value, .. } in settings {
            connection.execute("INSERT INTO settings VALUES (?, ?)", params![name, value])?;
        }
        Ok(Self { archive: Archive::new(connection, species, species.blueprint().genes.len())? })
    }

    fn around(connection: Connection, catalogue: &Catalogue) -> Result<Self> {
        let (species, genes): (String, usize) = connection.query_row(
            "SELECT value, genes FROM settings, checkpoint WHERE name = 'species'",
            [],
            |row| row.try_into(),
        )?;
        let species = catalogue.species(&species)?;
        if genes > species.blueprint().genes.len() {
            let error =
                Error::new(format!("this run breeds a {species:?} species of {genes} genes"));
            return Err(
                error.mend("open it with the version of Broodmate that started it, or a newer one")
            );
        }
        Ok(Self { archive: Archive::new(connection, species, genes)? })
    }

    pub fn archive(&self) -> &Archive {
        &self.archive
    }

    pub fn species(&self) -> AnySpecies {
        self.archive.species
    }

    pub fn settings(&self) -> Result<Vec<(String, String)>> {
        self.rows("SELECT name, value FROM settings ORDER BY rowid", |row| row.try_into())
    }

    pub fn standing(&self) -> Result<Standing> {
        let last = "SELECT step + 1, first_game + games FROM steps ORDER BY step DESC LIMIT 1";
        let standing = self
            .rows(last, |row| Ok(Standing { next_step: Step(row.get(0)?), games: row.get(1)? }));
        Ok(standing?.pop().unwrap_or_default())
    }

    pub fn checkpoint(&self) -> Result<Vec<u8>> {
        Ok(self.connection().query_row("SELECT scheme FROM checkpoint", [], |row| row.get(0))?)
    }

    pub fn champion_text(&self) -> Result<String> {
        Ok(self
            .connection()
            .query_row("SELECT champion_text FROM checkpoint", [], |row| row.get(0))?)
    }

    /// The living, pool by pool.
    pub fn population(&self) -> Result<Vec<Vec<Individual>>> {
        let living: Vec<(u64, u64)> =
            self.rows("SELECT pool, genome FROM living ORDER BY rowid", |row| row.try_into())?;
        let members = |pool: &[(u64, u64)]| {
            self.archive.individuals(pool.iter().map(|&(_, id)| GenomeId(id)))
        };
        living.chunk_by(|a, b| a.0 == b.0).map(members).collect()
    }

    /// Those who played in `step`, in the order of their IDs.
    pub fn generation(&self, step: Step) -> Result<Vec<GenomeId>> {
        let mut query = self.connection().prepare_cached(
            "WITH played AS (SELECT first, second FROM steps JOIN games
                ON game >= first_game AND game < first_game + steps.games WHERE step = ?)
            SELECT first FROM played WHERE first NOTNULL
            UNION SELECT second FROM played WHERE second NOTNULL ORDER BY 1",
        )?;
        Ok(query.query_map([step.0], |row| row.get(0).map(GenomeId))?.collect::<Result<_, _>>()?)
    }

    /// Every gauge of the run, oldest first.
    pub fn gauges(&self) -> Result<Vec<u8>> {
        self.rows("SELECT gauge FROM steps WHERE gauge BETWEEN 0 AND 4 ORDER BY step", |row| {
            row.get(0)
        })
    }

    pub fn step(&self, step: Step) -> Result<StepRecord> {
        let mut query = self.connection().prepare_cached(
            "SELECT champion, summary, gauge, finished, thread_seconds FROM steps WHERE step = ?",
        )?;
        let (champion, summary, gauge, finished, seconds): (u64, Vec<u8>, _, _, _) =
            query.query_row([step.0], |row| row.try_into())?;
        let unreadable = |_| damaged(format_args!("step {step}"));
        Ok(StepRecord {
            step,
            champion: GenomeId(champion),
            summary: blobs::to_reals(&summary),
            gauge,
            finished: Timestamp::from_second(finished).map_err(unreadable)?,
            thread_time: Duration::try_from_secs_f64(seconds).unwrap_or_default(),
        })
    }

    /// Takes the right to write, until the next commit.
    pub fn begin(&self) -> Result<()> {
        if self.connection().is_autocommit() {
            self.connection().execute_batch("BEGIN IMMEDIATE")?;
        }
        Ok(())
    }

    /// Records a step whose games are numbered from `first_game`.
    pub fn add_step(
        &self,
        record: &StepRecord,
        first_game: u64,
        jobs: &[Job],
        outcomes: &[Outcome],
    ) -> Result<()> {
        self.connection()
            .prepare_cached("INSERT INTO steps VALUES (?, ?, ?, ?, ?, ?, ?, ?)")?
            .execute(params![
                record.step.0,
                first_game,
                jobs.len(),
                record.champion.0,
                blobs::from_reals(&record.summary),
                record.gauge,
                record.finished.as_second(),
                record.thread_time.as_secs_f64(),
            ])?;
        let mut games = (first_game..).zip(jobs.iter().zip(outcomes));
        games.try_for_each(|(number, (job, outcome))| self.archive.add_game(number, job, outcome))
    }

    /// Makes everything written so far lasting, together with the scheme's state.
    pub fn commit(&self, scheme: &dyn Scheme, champion_text: &str) -> Result<()> {
        self.begin()?;
        let (connection, genes) = (self.connection(), self.species().blueprint().genes.len());
        let checkpoint = params![genes, scheme.checkpoint()?, champion_text];
        connection.execute("REPLACE INTO checkpoint VALUES (0, ?, ?, ?)", checkpoint)?;
        connection.execute("DELETE FROM living", [])?;
        let mut insert = connection.prepare_cached("INSERT INTO living VALUES (?, ?)")?;
        for (pool, members) in scheme.population().iter().enumerate() {
            for member in members {
                insert.execute(params![pool, member.id.0])?;
            }
        }
        Ok(connection.execute_batch("COMMIT")?)
    }

    fn connection(&self) -> &Connection {
        &self.archive.connection
    }

    fn rows<T>(
        &self,
        query: &str,
        read: impl FnMut(&rusqlite::Row<'_>) -> rusqlite::Result<T>,
    ) -> Result<Vec<T>> {
        Ok(self.connection().prepare(query)?.query_map([], read)?.collect::<Result<_, _>>()?)
    }
}
