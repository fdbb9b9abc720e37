//! The state of a run's mirror: text files that repeat its genomes and games.

use broodmate_base::{Error, Result};
use broodmate_core::genome::GenomeId;
use broodmate_model::Step;
use rusqlite::{OptionalExtension, params};

use super::{RunStore, damaged};

/// The mirror's state after one addition to its pool file and its games file.
#[derive(Clone, Debug, Default)]
pub struct MirrorState {
    /// 0 for the text that the run found, 1 for its first population, and n + 2 for step n.
    pub number: u64,
    /// The members of each pool.
    pub living: Vec<Vec<u64>>,
    /// No genome from this ID up has been written.
    pub next_id: GenomeId,
    /// The games written so far.
    pub games: u64,
    /// The lengths of the pool file and of the games file.
    pub ends: [u64; 2],
}

impl MirrorState {
    /// The step whose games this addition holds, unless it is one of the first two.
    pub fn step(&self) -> Option<Step> {
        self.number.checked_sub(2).map(Step)
    }
}

impl RunStore {
    /// Records an addition to the mirror, as part of the next commit.
    pub fn add_mirror_state(&self, state: &MirrorState) -> Result<()> {
        let MirrorState { number, next_id, games, ends, .. } = state;
        let living = postcard::to_stdvec(&state.living).map_err(Error::new)?;
        let mut insert = self
            .database()
            .prepare_cached("INSERT INTO pending_pages VALUES (?, ?, ?, ?, ?, ?)")?;
        insert.execute(params![number, living, next_id.0, games, ends[0], ends[1]])?;
        Ok(())
    }

    /// The mirror's state after addition `number`.
    pub fn mirror_state(&self, number: u64) -> Result<MirrorState> {
        let mut query = self.database().prepare_cached(
            "SELECT living, next_id, games, pool_bytes, games_bytes FROM pages WHERE page = ?",
        )?;
        let row: Option<(Vec<u8>, _, _, _, _)> =
            query.query_row([number], |row| row.try_into()).optional()?;
        let state = row.and_then(|(living, next_id, games, pool_end, games_end)| {
            let (living, next_id) = (postcard::from_bytes(&living).ok()?, GenomeId(next_id));
            Some(MirrorState { number, living, next_id, games, ends: [pool_end, games_end] })
        });
        state.ok_or_else(|| {
            damaged(format_args!("the record of addition {number} to its text files"))
        })
    }
}
