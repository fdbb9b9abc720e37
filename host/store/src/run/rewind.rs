//! Recording unchecked games, and rewinding a run to before them if their worker is caught.

use std::collections::HashSet;
use std::ops::Range;

use broodmate_base::{Error, Result};
use broodmate_model::Step;
use rusqlite::params;

use super::archive::{Archive, ArchivedGame};
use super::{RunStore, old_species};

/// A game that a rewind took out of the run.
pub struct RewoundGame {
    /// The game.
    pub game: ArchivedGame,
    /// The worker that played it, if it is unchecked.
    pub worker: Option<String>,
}

impl RunStore {
    /// Records that `worker` played game `number`, and nobody replayed it.
    pub fn add_unchecked(&self, number: u64, worker: &str) -> Result<()> {
        let insert = "INSERT INTO pending_unchecked VALUES (?, ?)";
        self.database().prepare_cached(insert)?.execute(params![number, worker])?;
        Ok(())
    }

    /// The workers that have unchecked games in the run.
    pub fn unchecked_workers(&self) -> Result<HashSet<String>> {
        self.database().rows("SELECT worker FROM first_unchecked", |row| row.get(0))
    }

    /// Saves the last commit as the point to rewind to if one of `workers`, whose first unchecked
    /// games are in `step`, is caught.
    pub fn add_snapshot(&self, step: Step, workers: &HashSet<String>) -> Result<()> {
        let database = self.database();
        database.write(|| {
            let snapshot = "REPLACE INTO snapshots SELECT ?,
                    max((SELECT ifnull(max(genome), 0) FROM main.copies),
                        (SELECT ifnull(max(genome), 0) FROM main.recipes)),
                    genes, scheme, champion_text, checkpoint.checksum, state, course.checksum,
                    (SELECT json_group_array(json_array(pool, genome) ORDER BY rowid) FROM living)
                FROM checkpoint LEFT JOIN main.course";
            database.execute(snapshot, [step.0])?;
            for worker in workers {
                let insert = "INSERT INTO first_unchecked VALUES (?, ?)";
                database.execute(insert, params![worker, step.0])?;
            }
            Ok(())
        })
    }

    /// The first step with an unchecked game of a worker that has been caught, and that worker.
    pub fn first_suspect_step(&self) -> Result<Option<(Step, String)>> {
        let query = "SELECT step, worker FROM first_unchecked JOIN workers ON name = worker
                     WHERE caught NOTNULL ORDER BY step LIMIT 1";
        Ok(self.rows(query, |row| Ok((Step(row.get(0)?), row.get(1)?)))?.pop())
    }

    /// Returns to the snapshot before `step`, and moves the later games to `rewound_games`. Nothing
    /// may be pending.
    pub fn rewind(&mut self, step: Step) -> Result<()> {
        let (games, game) = (self.progress()?.games, self.games_before(step)?);
        let database = self.database();
        database.write(|| {
            let query = "SELECT last_genome FROM snapshots WHERE step = ?";
            let genome: u64 = database.query_row(query, [step.0], |row| row.get(0))?;
            let snapshot = format!("FROM snapshots WHERE step = {step}");
            Ok(database.execute_batch(&format!(
                "INSERT INTO rewinds VALUES ({games});
                 REPLACE INTO rewound_games SELECT games.*, worker
                     FROM main.games LEFT JOIN main.unchecked USING (game) WHERE game >= {game};
                 UPDATE main.workers SET games = max(0, games -
                     (SELECT count(*) FROM main.unchecked WHERE worker = name AND game >= {game}))
                     WHERE caught NOTNULL;

                 REPLACE INTO checkpoint SELECT 0, genes, scheme, champion_text, checksum {snapshot};
                 DELETE FROM main.course;
                 INSERT INTO main.course SELECT 0, course, course_checksum {snapshot} AND course NOTNULL;
                 DELETE FROM living;
                 INSERT INTO living SELECT value ->> 0, value ->> 1
                     FROM json_each((SELECT living {snapshot})) ORDER BY key;

                 DELETE FROM main.games WHERE game >= {game};
                 DELETE FROM main.unchecked WHERE game >= {game};
                 DELETE FROM main.steps WHERE step >= {step};
                 DELETE FROM trials WHERE step >= {step};
                 DELETE FROM first_unchecked WHERE step >= {step};
                 DELETE FROM snapshots WHERE step >= {step};
                 DELETE FROM main.pages WHERE page >= {step} + 2;
                 DELETE FROM main.recipes WHERE genome > {genome};
                 DELETE FROM main.copies WHERE genome > {genome};
                 DELETE FROM main.wirings WHERE genome > {genome};
                 DELETE FROM main.networks WHERE network NOT IN (SELECT network FROM main.wirings);
                 DELETE FROM elders WHERE genes >= (SELECT genes FROM checkpoint);"
            ))?)
        })?;
        let genes = self.genes()?;
        let archive = &mut self.archive;
        archive.old_species = old_species::read(&archive.database, archive.species, genes)?;
        archive.rewinds += 1;
        archive.close_old_species()
    }

    /// The most games that the run had before it went back; 0 if it never has.
    pub fn games_before_rewinds(&self) -> Result<u64> {
        let query = "SELECT ifnull(max(games), 0) FROM rewinds";
        Ok(self.database().query_row(query, [], |row| row.get(0))?)
    }

    /// Whether any rewound game can still be reused.
    pub fn has_rewound_games(&self) -> Result<bool> {
        let query = "SELECT EXISTS (SELECT 1 FROM rewound_games WHERE game >= ?)";
        let mut query = self.database().prepare_cached(query)?;
        Ok(query.query_row([self.first_rewound_game.get()], |row| row.get(0))?)
    }

    /// The reusable rewound games with these `numbers`, in order.
    pub fn rewound_games(&self, numbers: Range<u64>) -> Result<Vec<RewoundGame>> {
        let query = "SELECT * FROM rewound_games WHERE game >= ? AND game < ? ORDER BY game";
        let mut query = self.database().prepare_cached(query)?;
        let first = numbers.start.max(self.first_rewound_game.get());
        let games = query.query_and_then([first, numbers.end], |row| {
            Ok(RewoundGame { game: self.archive.game(row)?, worker: row.get("worker")? })
        });
        games?.collect()
    }

    /// Discards the rewound games, because the run has diverged from them.
    pub fn discard_rewound_games(&self) {
        self.first_rewound_game.set(i64::MAX.cast_unsigned());
    }

    /// Deletes the rewound games that are discarded or already replaced, within the open
    /// transaction.
    pub(super) fn prune_rewound_games(&self) -> Result<()> {
        let delete = "DELETE FROM rewound_games
                      WHERE game < max(?, (SELECT ifnull(max(game) + 1, 0) FROM main.games))";
        self.database().prepare_cached(delete)?.execute([self.first_rewound_game.get()])?;
        Ok(())
    }
}

impl Archive {
    /// How often the run has been rewound.
    pub(super) fn count_rewinds(&self) -> Result<u64> {
        // Format 2 has no such table.
        if !self.database.table_exists(Some("main"), "rewinds")? {
            return Ok(0);
        }
        let mut query = self.database.prepare_cached("SELECT count(*) FROM rewinds")?;
        Ok(query.query_row([], |row| row.get(0))?)
    }

    /// Returns `read`, or an error if the run has been rewound since it was opened.
    pub(super) fn unless_rewound<T>(&self, read: Result<T>) -> Result<T> {
        if self.count_rewinds()? == self.rewinds {
            return read;
        }
        let error = Error::new(
            "the run went back to an earlier step, or was pruned, while it was being read",
        );
        Err(error.help("run the same command again"))
    }
}
