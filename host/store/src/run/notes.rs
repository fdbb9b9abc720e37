//! Named facts about a run that are not settings, and that a reader needs no scheme to use.

use broodmate_base::Result;
use broodmate_model::Frozen;
use rusqlite::OptionalExtension;

use super::{Archive, RunStore, damaged};

/// Each frozen value as `INDEX=VALUE`. Every run with an origin or frozen genes has this note.
const FROZEN: &str = "frozen values";

impl RunStore {
    /// The note called `name`, if there is one.
    pub fn note(&self, name: &str) -> Result<Option<String>> {
        self.archive.note(name)
    }

    /// Sets a note, as part of the next commit.
    pub fn set_note(&self, name: &str, value: &str) -> Result<()> {
        self.database().execute("REPLACE INTO pending_notes VALUES (?, ?)", [name, value])?;
        Ok(())
    }

    /// Has every genome that a recipe makes keep these values, and its first parent's network.
    pub fn set_frozen(&mut self, frozen: &Frozen) -> Result<()> {
        let entries = frozen.0.iter().map(|(index, value)| format!("{index}={value} "));
        self.set_note(FROZEN, &entries.collect::<String>())?;
        self.archive.frozen = Some(frozen.clone());
        Ok(())
    }
}

impl Archive {
    pub(super) fn note(&self, name: &str) -> Result<Option<String>> {
        // Reading a store of format 2 does not migrate it.
        if !self.database.table_exists(Some("main"), "notes")? {
            return Ok(None);
        }
        let query = "SELECT value FROM notes WHERE name = ?";
        Ok(self.database.query_row(query, [name], |row| row.get(0)).optional()?)
    }

    pub(super) fn read_frozen(&self) -> Result<Option<Frozen>> {
        let entry = |text: &str| {
            let (index, value) = text.split_once('=')?;
            index.parse().ok().zip(value.parse().ok())
        };
        let read = |text: String| text.split_whitespace().map(entry).collect::<Option<_>>();
        let frozen =
            self.note(FROZEN)?.map(|text| read(text).ok_or_else(|| damaged("its frozen genes")));
        Ok(frozen.transpose()?.map(Frozen))
    }
}
