//! Named facts about a run's files. They are not settings, and do not affect what is bred.

use broodmate_base::Result;
use rusqlite::OptionalExtension;

use super::RunStore;

impl RunStore {
    /// The note called `name`, if there is one.
    pub fn note(&self, name: &str) -> Result<Option<String>> {
        // Reading a store of format 2 does not migrate it.
        if !self.database().table_exists(Some("main"), "notes")? {
            return Ok(None);
        }
        let query = "SELECT value FROM notes WHERE name = ?";
        Ok(self.database().query_row(query, [name], |row| row.get(0)).optional()?)
    }

    /// Sets a note, as part of the next commit.
    pub fn set_note(&self, name: &str, value: &str) -> Result<()> {
        self.database().execute("REPLACE INTO pending_notes VALUES (?, ?)", [name, value])?;
        Ok(())
    }
}
