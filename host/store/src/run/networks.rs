//! The NNUE networks of a run, and the state of their trainer.

use broodmate_base::Result;
use broodmate_core::genome::GenomeId;
use broodmate_model::Weights;
use rusqlite::{OptionalExtension, params};

use super::archive::Archive;
use super::damaged;
use crate::database::checksum;

impl Archive {
    /// Records that the copy `id` has a network, which is stored once. Returns the network's name.
    pub(super) fn attach_network(&self, id: GenomeId, weights: &Weights) -> Result<String> {
        let (database, name) = (&self.database, weights.digest().to_string());
        if !database.prepare_cached("SELECT 1 FROM networks WHERE network = ?")?.exists([&name])? {
            let insert = "INSERT INTO pending_networks VALUES (?, ?)";
            database.execute(insert, params![name, weights.packed()])?;
        }
        let mut insert = database.prepare_cached("INSERT INTO pending_wirings VALUES (?, ?)")?;
        insert.execute(params![id.0, name])?;
        Ok(name)
    }

    /// The network of the copy `id`.
    pub(super) fn network_of(&self, id: GenomeId) -> Result<Option<Weights>> {
        let mut query =
            self.database.prepare_cached("SELECT network FROM wirings WHERE genome = ?")?;
        let Some(name): Option<String> = query.query_row([id.0], |row| row.get(0)).optional()?
        else {
            return Ok(None);
        };
        let is_wanted = |weights: &Weights| {
            weights.digest().to_string() == name && self.species.accepts_network(weights)
        };
        let mut last = self.last_network.borrow_mut();
        if !last.as_ref().is_some_and(is_wanted) {
            let query = "SELECT packed FROM networks WHERE network = ?";
            let packed: Option<Vec<u8>> =
                self.database.query_row(query, [&name], |row| row.get(0)).optional()?;
            // A network's name is its checksum.
            let weights = packed.and_then(|packed| Weights::unpack(&packed)).filter(is_wanted);
            *last =
                Some(weights.ok_or_else(|| damaged(format_args!("the network of genome {id}")))?);
        }
        Ok(last.clone())
    }

    /// Replaces the NNUE trainer's state, as part of the next commit.
    pub fn set_trainer_state(&self, state: &[u8]) -> Result<()> {
        Ok(checksum::insert(&self.database, "REPLACE INTO pending_course", params![0, state])?)
    }

    /// The NNUE trainer's state, if it has saved one.
    pub fn trainer_state(&self) -> Result<Option<Vec<u8>>> {
        let mut query = self.database.prepare("SELECT * FROM course")?;
        let states = query.query_and_then([], |row| match checksum::is_valid(row) {
            true => Ok(row.get("state")?),
            false => Err(damaged("the state of its network's trainer")),
        });
        states?.next().transpose()
    }
}
