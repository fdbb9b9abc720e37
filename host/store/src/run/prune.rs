//! Dropping a run's old games, and the genomes that only played in them.

use broodmate_base::{Error, Result};
use broodmate_model::Step;

use super::{Archive, RunStore, damaged};

/// The note with the number of the first game that has not been pruned.
const FIRST_GAME: &str = "first game";

impl RunStore {
    /// The number of the first game that the run still has.
    pub fn first_game(&self) -> u64 {
        self.archive.first_game
    }

    /// Deletes the games before `step`, and shrinks the file. Each step keeps its record and any
    /// stored champion. Workers' unchecked games are accepted, as the run can no longer go back to
    /// them. Nothing may be pending.
    pub fn prune(self, step: Step) -> Result<()> {
        if self.has_rewound_games()? {
            let error = Error::new("this run is still checking the games of a caught worker");
            return Err(error.help("breed on until it has passed them"));
        }
        let (game, database) = (self.games_before(step)?, self.database());
        if game <= self.first_game() {
            return Ok(());
        }
        // Only variants are never parents. Their bases are whole copies, with no lineage.
        let old_variants = format!(
            "FROM main.recipes WHERE kind IN ('variant', 'mirror', 'perturbed') AND genome < (
                 SELECT min(genome) FROM (SELECT genome FROM living
                     UNION ALL SELECT first FROM main.games WHERE game >= {game}
                     UNION ALL SELECT second FROM main.games WHERE game >= {game}))"
        );
        database.write(|| {
            Ok(database.execute_batch(&format!(
                "CREATE TEMP TABLE old_bases AS SELECT DISTINCT mother {old_variants};
                 DELETE {old_variants};
                 DELETE FROM main.copies WHERE genome IN (SELECT mother FROM old_bases
                     EXCEPT SELECT mother FROM main.recipes EXCEPT SELECT champion FROM main.steps);
                 DROP TABLE old_bases;
                 DELETE FROM main.wirings WHERE genome NOT IN (SELECT genome FROM main.copies);
                 DELETE FROM main.networks WHERE network NOT IN (SELECT network FROM main.wirings);
                 DELETE FROM main.games WHERE game < {game};
                 DELETE FROM main.unchecked; DELETE FROM first_unchecked; DELETE FROM snapshots;
                 REPLACE INTO main.notes VALUES ('{FIRST_GAME}', '{game}');
                 -- This tells an open reader to start again.
                 INSERT INTO rewinds VALUES (0);"
            ))?)
        })?;
        // Otherwise the new file would be built in memory.
        database.execute_batch("PRAGMA temp_store = FILE; VACUUM")?;
        Ok(())
    }
}

impl Archive {
    pub(super) fn read_first_game(&self) -> Result<u64> {
        self.note(FIRST_GAME)?.map_or(Ok(0), |text| text.parse().map_err(|_| damaged("its notes")))
    }
}
