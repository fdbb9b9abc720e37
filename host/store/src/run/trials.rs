//! How players from outside a run fared against its generations.

use broodmate_base::Result;
use broodmate_model::Step;
use broodmate_rating::Wdl;
use rusqlite::params;

use super::RunStore;

impl RunStore {
    /// Replaces the scores of `player`. A store that was opened for reading may do this too.
    pub fn save_trial(&self, player: &str, scores: &[(Step, Wdl)]) -> Result<()> {
        let database = self.database();
        database.write(|| {
            database.execute("DELETE FROM trials WHERE player = ?", [player])?;
            for (step, Wdl { wins, draws, losses, .. }) in scores {
                let row = params![player, step.0, wins, draws, losses];
                database.execute("INSERT INTO trials VALUES (?, ?, ?, ?, ?)", row)?;
            }
            self.archive.unless_rewound(Ok(()))
        })
    }
}
