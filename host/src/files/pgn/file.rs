//! A file that games are added to.

use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};

use crate::{Error, Result};

/// Open it before the games are played, so that a bad path costs none of them.
pub struct GameFile {
    file: File,
    path: PathBuf,
}

impl GameFile {
    pub fn open(path: &Path) -> Result<Self> {
        let file = File::options().append(true).create(true).open(path);
        Ok(Self { file: file.map_err(|error| Error::file(path, error))?, path: path.into() })
    }

    /// Adds whole games in one write, so that a kill leaves no half game.
    pub fn append(&mut self, games: &[u8]) -> Result<()> {
        self.file.write_all(games).map_err(|error| Error::file(&self.path, error))
    }
}
