//! The networks of a run, and the state of their learner.

use broodmate_core::genome::GenomeId;
use rusqlite::{OptionalExtension, params};

use super::{Archive, damaged};
use crate::Result;
use crate::network::Weights;

impl Archive {
    /// Records that the copy `id` has a network, which many share and is stored once.
    pub(super) fn wire(&self, id: GenomeId, weights: &Weights) -> Result<()> {
        let (connection, name) = (&self.connection, weights.digest().to_string());
        let mut insert =
            connection.prepare_cached("INSERT OR IGNORE INTO networks VALUES (?, ?)")?;
        insert.execute(params![name, weights.packed()])?;
        let mut insert =
            connection.prepare_cached("INSERT OR IGNORE INTO wirings VALUES (?, ?)")?;
        insert.execute(params![id.0, name])?;
        Ok(())
    }

    /// The network of the copy `id`.
    pub(super) fn network_of(&self, id: GenomeId) -> Result<Option<Weights>> {
        let mut query =
            self.connection.prepare_cached("SELECT network FROM wirings WHERE genome = ?")?;
        let Some(name): Option<String> = query.query_row([id.0], |row| row.get(0)).optional()?
        else {
            return Ok(None);
        };
        let is_it = |own: &Weights| own.digest().to_string() == name && self.species.can_have(own);
        let mut last = self.last_network.borrow_mut();
        if !last.as_ref().is_some_and(is_it) {
            let query = "SELECT packed FROM networks WHERE network = ?";
            let packed: Vec<u8> = self.connection.query_row(query, [&name], |row| row.get(0))?;
            let weights = Weights::unpack(&packed).filter(is_it);
            *last =
                Some(weights.ok_or_else(|| damaged(format_args!("the network of genome {id}")))?);
        }
        Ok(last.clone())
    }

    pub(crate) fn set_course(&self, state: &[u8]) -> Result<()> {
        self.connection.execute("REPLACE INTO course VALUES (0, ?)", [state])?;
        Ok(())
    }

    pub(crate) fn course(&self) -> Result<Option<Vec<u8>>> {
        Ok(self
            .connection
            .query_row("SELECT state FROM course", [], |row| row.get(0))
            .optional()?)
    }
}
