//! Banning a cluster worker from a league, and removing the games that it may have forged.

use broodmate_base::Result;
use broodmate_play::Credit;

use super::{LeagueStore, PlayerId};

/// The first game of each pair in which worker `?1` has an unchecked game.
const SUSPECT_PAIRS: &str = "SELECT game - game % 2 FROM unchecked WHERE worker = ?1";

/// A pair of games that [`LeagueStore::ban`] removed.
pub struct RemovedPair {
    /// The number of its first game.
    pub number: u64,
    /// The first side and the second in that game.
    pub players: [PlayerId; 2],
    /// Its round, from 0.
    pub round: u64,
}

impl LeagueStore {
    /// The workers that are banned.
    pub fn banned_workers(&self) -> Result<Vec<Credit>> {
        self.rows("SELECT worker, reason FROM banned ORDER BY worker", |row| {
            let (name, caught) = row.try_into()?;
            Ok(Credit { name, threads: 0, games: 0, speed: 0.0, caught })
        })
    }

    /// Whether any game was played by a worker and not replayed.
    pub fn has_unchecked_games(&self) -> Result<bool> {
        let query = "SELECT EXISTS (SELECT 1 FROM unchecked)";
        self.with_connection(|database| database.query_row(query, [], |row| row.get(0)))
    }

    /// Bans `worker`, and in the same commit removes every pair with an unchecked game of its.
    pub fn ban(&mut self, worker: &str, reason: &str) -> Result<Vec<RemovedPair>> {
        let database = &self.database;
        self.write(|| {
            let query = format!(
                "SELECT game, first, second, round FROM games WHERE game IN ({SUSPECT_PAIRS})"
            );
            let mut query = database.prepare(&query)?;
            let pairs = query.query_map([worker], |row| {
                let (number, first, second, round) = row.try_into()?;
                Ok(RemovedPair { number, players: [first, second].map(PlayerId), round })
            });
            let pairs: Vec<_> = pairs?.collect::<Result<_, _>>()?;
            for table in ["games", "unchecked"] {
                let delete = format!("DELETE FROM {table} WHERE game IN (?1, ?1 + 1)");
                let mut delete = database.prepare(&delete)?;
                for pair in &pairs {
                    delete.execute([pair.number])?;
                }
            }
            database.execute("INSERT INTO banned VALUES (?, ?)", [worker, reason])?;
            Ok(pairs)
        })
    }
}
