//! The run store: one SQLite file that holds all of a run, committed whole steps at a time.

mod archive;
mod commands;
mod mirror;
mod networks;
mod notes;
mod old_species;
mod pending;
mod prune;
mod reference;
mod rewind;
mod summary;
mod trials;
mod workers;

use std::cell::Cell;
use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::time::Duration;

use broodmate_base::{Error, Result, Timestamp, damaged_store};
use broodmate_core::genome::GenomeId;
use broodmate_formats::{blobs, genomes};
use broodmate_model::{AnySpecies, Individual, Outcome, ResolvedSetting, SpeciesCatalogue, Step};
use broodmate_play::{Job, OPENINGS};
use rusqlite::{OptionalExtension, params};

pub use archive::Archive;
pub use commands::{Command, Invocation, QueuedCommand, send_commands};
pub use mirror::MirrorState;
pub use reference::ReferenceResult;
pub use rewind::RewoundGame;
pub use summary::GameSummary;

use crate::database::{Database, StoreFormat, checksum};

/// The format of `run.sqlite`.
pub const RUN_FORMAT: StoreFormat = StoreFormat {
    noun: "run",
    file_name: "run.sqlite",
    application_id: u32::from_be_bytes(*b"Brod"),
    first_version: 2,
    schema: include_str!("schema.sql"),
    migrations: &[include_str!("schema-3.sql")],
    in_use: "another `evolve` is breeding in this folder",
};

/// The store's file in a run's folder.
pub fn run_store_path(folder: &Path) -> PathBuf {
    RUN_FORMAT.path_in(folder)
}

/// The champion's file in a run's folder.
pub fn champion_in(folder: &Path) -> PathBuf {
    folder.join("champion.txt")
}

/// The file of several good players that some schemes keep.
pub fn collection_in(folder: &Path) -> PathBuf {
    folder.join("collection.txt")
}

/// The error for a run in which `part` makes no sense.
pub fn damaged(part: impl Display) -> Error {
    damaged_store(format_args!("{part} cannot be read"))
        .help("restore it from a backup or choose another folder; its champion.txt still plays")
}

fn no_run(folder: &Path) -> Error {
    let error = Error::new("there is no run in this folder").at(folder.display());
    error.help("name the folder that was given to `evolve --out`")
}

/// An open store. A reader sees the run as it was on opening, and nothing that a breeder writes is
/// seen before [`commit`](Self::commit). Neither keeps the file locked between two calls.
pub struct RunStore {
    archive: Archive,
    /// Rewound games below this number are obsolete.
    first_rewound_game: Cell<u64>,
}

/// How far a run has come.
#[derive(Clone, Copy, Debug, Default)]
pub struct RunProgress {
    /// The first step that has not been bred.
    pub next_step: Step,
    /// The games of all earlier steps.
    pub games: u64,
}

impl RunProgress {
    /// Where the run stands after one more step.
    pub fn after(self, games: usize) -> Self {
        Self { next_step: Step(self.next_step.0 + 1), games: self.games + games as u64 }
    }
}

/// What is recorded of a step besides its games.
pub struct StepRecord {
    /// The step's number.
    pub step: Step,
    /// The champion after the step.
    pub champion: GenomeId,
    /// The figures of the champion's summary.
    pub summary: Vec<f32>,
    /// The champion's pair of games against a fixed opponent, if it played one.
    pub reference: Option<ReferenceResult>,
    /// When the step ended.
    pub finished: Timestamp,
    /// The processor time that it took; on a cluster, its duration times the workers' threads.
    pub thread_time: Duration,
}

impl RunStore {
    /// Opens the run in `folder` for reading, which is safe while it breeds.
    pub fn read(folder: &Path, catalogue: &SpeciesCatalogue) -> Result<Self> {
        let database = Database::open(folder, &RUN_FORMAT)?.ok_or_else(|| no_run(folder))?;
        if !Self::is_started(&database)? {
            return Err(no_run(folder));
        }
        // Take a snapshot by shadowing the file's tables. Tables that change in place are copied.
        // The others only grow, and their later rows are reached only through `steps`, which is cut
        // off.
        database.read(|| {
            for table in ["checkpoint", "living", "commands", "call", "workers"] {
                let copy = format!("CREATE TEMP TABLE {table} AS SELECT * FROM main.{table}");
                database.execute_batch(&copy)?;
            }
            let query = "SELECT ifnull(max(step), -1) FROM steps";
            let last: i64 = database.query_row(query, [], |row| row.get(0))?;
            // The unary plus keeps SQLite from choosing an index by the view's bound instead of the
            // query's.
            Ok(database.execute_batch(&format!(
                "CREATE TEMP VIEW steps AS SELECT * FROM main.steps WHERE +step <= {last}"
            ))?)
        })?;
        Self::from_database(database, catalogue)
    }

    /// Whether a run has been committed to `database`.
    pub fn is_started(database: &Database) -> Result<bool> {
        Ok(database.query_row("SELECT EXISTS (SELECT 1 FROM settings)", [], |row| row.get(0))?)
    }

    /// Goes on with the run in a `database` that we [own](Database::open_as_owner).
    pub fn resume(database: Database, catalogue: &SpeciesCatalogue) -> Result<Self> {
        pending::create(&database)?;
        let mut store = Self::from_database(database, catalogue)?;
        store.archive.close_old_species()?;
        Ok(store)
    }

    /// Starts a run in a `database` that we own. It exists once it is first committed.
    pub fn start(
        database: Database,
        species: AnySpecies,
        settings: &[ResolvedSetting],
    ) -> Result<Self> {
        pending::create(&database)?;
        for ResolvedSetting { name, value, .. } in settings {
            database.execute("INSERT INTO pending_settings VALUES (?, ?)", params![name, value])?;
        }
        Self::new(database, species, species.blueprint().genes.len())
    }

    /// Opens `folder` as its owner, and [starts](Self::start) a run there.
    pub fn create(
        folder: &Path,
        species: AnySpecies,
        settings: &[ResolvedSetting],
    ) -> Result<Self> {
        Self::start(Database::open_as_owner(folder, &RUN_FORMAT)?, species, settings)
    }

    fn from_database(database: Database, catalogue: &SpeciesCatalogue) -> Result<Self> {
        let query = "SELECT value FROM settings WHERE name = 'species'";
        let species: String = database.query_row(query, [], |row| row.get(0))?;
        let (species, genes) = (catalogue.species(&species)?, checkpoint_part(&database, "genes")?);
        if genes > species.blueprint().genes.len() {
            let error =
                Error::new(format!("this run breeds a {species:?} species of {genes} genes"));
            return Err(
                error.help("open it with the version of Broodmate that started it, or a newer one")
            );
        }
        Self::new(database, species, genes)
    }

    fn new(database: Database, species: AnySpecies, genes: usize) -> Result<Self> {
        let archive = Archive::new(database, species, genes)?;
        Ok(Self { archive, first_rewound_game: Cell::new(0) })
    }

    /// The run's genomes and games.
    pub fn archive(&self) -> &Archive {
        &self.archive
    }

    /// The species that the run breeds.
    pub fn species(&self) -> AnySpecies {
        self.archive.species
    }

    /// The name and value of each setting that the run started with.
    pub fn settings(&self) -> Result<Vec<(String, String)>> {
        // They are all pending or all committed, and either table has them in the order given.
        self.rows("SELECT name, value FROM settings", |row| row.try_into())
    }

    /// Whether the run has a file of openings. If not, a game with a start of its own is a restart.
    pub(crate) fn has_openings(&self) -> Result<bool> {
        Ok(self.settings()?.iter().any(|(name, _)| name == OPENINGS))
    }

    /// How far the run has come.
    pub fn progress(&self) -> Result<RunProgress> {
        let last = "SELECT * FROM steps ORDER BY step DESC LIMIT 1";
        let mut last = self.database().prepare_cached(last)?;
        let progress = last.query_and_then([], |row| {
            let step: u64 = row.get("step")?;
            let games = games_of(row)?.end;
            Ok(RunProgress { next_step: Step(step + 1), games })
        });
        progress?.next().unwrap_or(Ok(RunProgress::default()))
    }

    /// The scheme's state at the last commit.
    pub fn checkpoint(&self) -> Result<Vec<u8>> {
        checkpoint_part(self.database(), "scheme")
    }

    /// The champion's genome text at the last commit.
    pub fn champion_text(&self) -> Result<String> {
        checkpoint_part(self.database(), "champion_text")
    }

    /// How many of its species' genes the run had at its last commit.
    fn genes(&self) -> Result<usize> {
        checkpoint_part(self.database(), "genes")
    }

    /// The current population, pool by pool.
    pub fn population(&self) -> Result<Vec<Vec<Individual>>> {
        let living: Vec<(u64, u64)> =
            self.rows("SELECT pool, genome FROM living ORDER BY rowid", |row| row.try_into())?;
        let members = |pool: &[(u64, u64)]| {
            self.archive.individuals(pool.iter().map(|&(_, id)| GenomeId(id)))
        };
        living.chunk_by(|a, b| a.0 == b.0).map(members).collect()
    }

    /// The genomes that played in `step`, in order of ID. Of a pruned step, only the champion is known.
    pub fn generation(&self, step: Step) -> Result<Vec<GenomeId>> {
        let games = self.archive.game_numbers(step)?;
        if games.start < self.first_game() {
            return Ok(vec![self.stored_champion(step)?.1]);
        }
        let mut query = self.database().prepare_cached(
            "WITH played AS (SELECT first, second FROM games WHERE game >= ? AND game < ?)
            SELECT first FROM played WHERE first NOTNULL
            UNION SELECT second FROM played WHERE second NOTNULL ORDER BY 1",
        )?;
        let ids = query.query_map([games.start, games.end], |row| row.get(0).map(GenomeId))?;
        Ok(ids.collect::<Result<_, _>>()?)
    }

    /// The last step up to `step` whose champion is stored, and that champion.
    pub fn champion_at(
        &self,
        step: Step,
        catalogue: &SpeciesCatalogue,
    ) -> Result<(Step, Individual)> {
        let steps = self.progress()?.next_step.0;
        if step.0 >= steps {
            let error = Error::new(format!("this run has no step {step}"));
            return Err(error.help(format!("it has {steps} steps, numbered from 0")));
        } else if step.0 + 1 == steps {
            return Ok((
                step,
                genomes::from_text("its champion", &self.champion_text()?, catalogue)?,
            ));
        }
        let (stored, id) = self.stored_champion(step)?;
        Ok((stored, self.archive.individual(id)?))
    }

    fn stored_champion(&self, last: Step) -> Result<(Step, GenomeId)> {
        for step in (0..=last.0).rev().map(Step) {
            let id = self.step(step)?.champion;
            if self.archive.has(id)? {
                return Ok((step, id));
            }
        }
        Err(damaged(format_args!("the champion of step {last}")))
    }

    /// The name of the player that has no ID in a game.
    pub fn opponent_name(&self) -> Result<String> {
        let named = self.settings()?.into_iter().find(|(name, _)| name == "against");
        Ok(named.map_or("greedy".into(), |(_, value)| value))
    }

    /// The record of an earlier step.
    pub fn step(&self, step: Step) -> Result<StepRecord> {
        self.archive.step_row(step, |row| {
            let unreadable = || damaged(format_args!("step {step}"));
            let seconds = row.get("thread_seconds")?;
            Ok(StepRecord {
                step,
                champion: GenomeId(row.get("champion")?),
                summary: blobs::to_reals(&row.get::<_, Vec<u8>>("summary")?),
                reference: ReferenceResult::from_code(row.get("gauge")?),
                finished: Timestamp::from_seconds(row.get("finished")?).ok_or_else(unreadable)?,
                thread_time: Duration::try_from_secs_f64(seconds).unwrap_or_default(),
            })
        })
    }

    /// Records a step whose games are numbered from `first_game`.
    pub fn add_step(
        &self,
        record: &StepRecord,
        first_game: u64,
        jobs: &[Job],
        outcomes: &[Outcome],
    ) -> Result<()> {
        let row = params![
            record.step.0,
            first_game,
            jobs.len(),
            record.champion.0,
            blobs::from_reals(&record.summary),
            record.reference.map(ReferenceResult::code),
            record.finished.seconds(),
            record.thread_time.as_secs_f64(),
        ];
        checksum::insert(self.database(), "INSERT INTO pending_steps", row)?;
        let mut games = (first_game..).zip(jobs.iter().zip(outcomes));
        games.try_for_each(|(number, (job, outcome))| self.archive.add_game(number, job, outcome))
    }

    /// Commits everything written so far, together with the scheme's state.
    pub fn commit(
        &self,
        state: &[u8],
        population: &[Vec<Individual>],
        champion_text: &str,
    ) -> Result<()> {
        let (database, genes) = (self.database(), self.species().blueprint().genes.len());
        database.write(|| {
            pending::flush(database)?;
            self.archive.save_old_species()?;
            self.prune_rewound_games()?;
            let checkpoint = params![0, genes, state, champion_text];
            checksum::insert(database, "REPLACE INTO checkpoint", checkpoint)?;
            database.execute("DELETE FROM living", [])?;
            let mut insert = database.prepare_cached("INSERT INTO living VALUES (?, ?)")?;
            for (pool, members) in population.iter().enumerate() {
                for member in members {
                    insert.execute(params![pool, member.id.0])?;
                }
            }
            Ok(())
        })?;
        self.first_rewound_game.set(0);
        Ok(())
    }

    fn database(&self) -> &Database {
        &self.archive.database
    }

    fn rows<T>(
        &self,
        query: &str,
        read: impl FnMut(&rusqlite::Row<'_>) -> rusqlite::Result<T>,
    ) -> Result<Vec<T>> {
        self.database().rows(query, read)
    }
}

fn checkpoint_part<T: rusqlite::types::FromSql>(database: &Database, column: &str) -> Result<T> {
    let read =
        |row: &rusqlite::Row<'_>| checksum::is_valid(row).then(|| row.get(column)).transpose();
    let part = database.query_row("SELECT * FROM checkpoint", [], read).optional()?;
    part.flatten().ok_or_else(|| damaged("its checkpoint"))
}

/// Verifies a row of `steps`, and returns the numbers of its games.
fn games_of(row: &rusqlite::Row<'_>) -> Result<std::ops::Range<u64>> {
    if !checksum::is_valid(row) {
        return Err(damaged(format_args!("step {}", row.get::<_, i64>("step")?)));
    }
    let (first, count): (u64, u64) = (row.get("first_game")?, row.get("games")?);
    Ok(first..first + count)
}
