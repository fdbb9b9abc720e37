//! What the workers of a cluster have done for a run.

use broodmate_base::Result;
use broodmate_play::Credit;
use rusqlite::params;

use super::RunStore;

impl RunStore {
    /// The workers' credits, in order of name.
    pub fn credits(&self) -> Result<Vec<Credit>> {
        self.rows("SELECT name, threads, games, speed, caught FROM workers ORDER BY name", |row| {
            let (name, threads, games, speed, caught) = row.try_into()?;
            Ok(Credit { name, threads, games, speed, caught })
        })
    }

    /// Updates these credits, as part of the next commit.
    pub fn set_credits(&self, credits: &[Credit]) -> Result<()> {
        let mut replace = self
            .database()
            .prepare_cached("REPLACE INTO pending_workers VALUES (?, ?, ?, ?, ?)")?;
        for Credit { name, threads, games, speed, caught } in credits {
            replace.execute(params![name, threads, games, speed, caught])?;
        }
        Ok(())
    }
}
