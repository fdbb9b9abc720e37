//! The record of what has been added to a run's text files.

use broodmate_base::{Error, Result};
use broodmate_core::genome::GenomeId;
use broodmate_model::Step;
use rusqlite::{OptionalExtension, params};

use super::{RunStore, damaged};

/// One addition to the pool file and the games file, and where both stand after it.
#[derive(Clone, Debug, Default)]
pub struct MirrorState {
    pub number: u64,
    /// The members of each pool.
    pub living: Vec<Vec<u64>>,
    /// No genome from this ID up has been written.
    pub next_id: GenomeId,
    pub games: u64,
    /// The lengths of the pool file and of the games file.
    pub ends: [u64; 2],
}

impl MirrorState {
    /// The step whose games it holds. The inherited text and the founders come before any.
    pub fn step(&self) -> Option<Step> {
        self.number.checked_sub(2).map(Step)
    }
}

impl RunStore {
    pub fn add_mirror_state(&self, page: &MirrorState) -> Result<()> {
        let MirrorState { number, next_id, games, ends, .. } = page;
        let living = postcard::to_stdvec(&page.living).map_err(Error::new)?;
        let mut insert = self
            .database()
            .prepare_cached("INSERT INTO pending_pages VALUES (?, ?, ?, ?, ?, ?)")?;
        insert.execute(params![number, living, next_id.0, games, ends[0], ends[1]])?;
        Ok(())
    }

    pub fn mirror_state(&self, number: u64) -> Result<MirrorState> {
        let mut query = self.database().prepare_cached(
            "SELECT living, next_id, games, pool_bytes, games_bytes FROM pages WHERE page = ?",
        )?;
        let row: Option<(Vec<u8>, _, _, _, _)> =
            query.query_row([number], |row| row.try_into()).optional()?;
        let page = row.and_then(|(living, next_id, games, pool_end, games_end)| {
            let (living, next_id) = (postcard::from_bytes(&living).ok()?, GenomeId(next_id));
            Some(MirrorState { number, living, next_id, games, ends: [pool_end, games_end] })
        });
        page.ok_or_else(|| damaged(format_args!("page {number} of its text files")))
    }
}
