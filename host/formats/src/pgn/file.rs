//! Appending games to a user's PGN file, so that the old games and the new all read back.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::Path;

use broodmate_base::output::{self, FileKind, OutputFile};
use broodmate_base::{Error, Lines, Result};

use super::raw_game::End;
use super::read::Reader;

const PGN: FileKind = FileKind { name: "a file of games in PGN", matches: starts_with_a_game };

/// A PGN file to append to. Check it before playing, so that a bad path loses no games.
pub struct GameFile {
    output: OutputFile,
    file: Option<File>,
    /// Whether the last game has no result, so that the next would be read as part of it.
    is_truncated: bool,
}

impl GameFile {
    /// Checks, without changing or creating it, that `path` is new or PGN, and none of `inputs`.
    /// Its last game may be cut off: see [`complete`](Self::complete) and [`open`](Self::open).
    pub fn check(path: &Path, inputs: &[&Path]) -> Result<Self> {
        let output = OutputFile::for_appending(path, PGN, inputs)?;
        let mut is_truncated = false;
        if path.is_file() {
            Lines::open(path)?.check_appendable()?;
            let mut reader = Reader::open(path)?.tags_only();
            while let Some(game) = reader.next_game()? {
                is_truncated = !game.is_ok_and(|game| matches!(game.end, End::Marked(_)));
            }
        }
        Ok(Self { output, file: None, is_truncated })
    }

    /// The path as it was given.
    pub fn path(&self) -> &Path {
        self.output.path()
    }

    /// Opens or creates the file, unless its last game is cut off.
    pub fn open(&mut self) -> Result<&mut File> {
        if self.is_truncated {
            let error = Error::new("the last game here is cut off, and would spoil the next one");
            return Err(error.at(self.path().display()).help(
                "close any open comment and end the game with a result or `*`, or name another file",
            ));
        }
        let file = self.file.take().map_or_else(|| self.output.append(), Ok)?;
        Ok(self.file.insert(file))
    }

    /// Adds whole games after a blank line, in one write, so that a kill leaves no half game.
    pub fn append(&mut self, games: &[u8]) -> Result<()> {
        self.open()?;
        let tail = self.tail(4)?;
        let separator: &[u8] = match tail[..] {
            [] | [.., b'\n', b'\n'] | [.., b'\n', b'\r', b'\n'] => b"",
            [.., b'\n'] => b"\n",
            _ => b"\n\n",
        };
        self.write(&[separator, games].concat())
    }

    /// Adds `game`. If the file ends with the first part of it, adds only the rest.
    pub fn complete(&mut self, game: &[u8]) -> Result<()> {
        let tail = self.tail(game.len() as u64)?;
        match (1..game.len()).rfind(|&length| tail.ends_with(&game[..length])) {
            Some(written) => {
                self.is_truncated = false;
                self.write(&game[written..])
            }
            None => self.append(game),
        }
    }

    fn write(&mut self, bytes: &[u8]) -> Result<()> {
        self.open()?.write_all(bytes).map_err(|error| Error::file(self.path(), error))
    }

    /// Up to `length` bytes from the end. A pipe has none.
    fn tail(&self, length: u64) -> Result<Vec<u8>> {
        let read = || -> io::Result<_> {
            let (mut file, mut tail) = (File::open(self.path())?, Vec::new());
            file.seek(SeekFrom::Start(file.metadata()?.len().saturating_sub(length)))?;
            file.read_to_end(&mut tail).map(|_| tail)
        };
        let tail = if self.path().is_file() { read() } else { Ok(Vec::new()) };
        tail.map_err(|error| Error::file(self.path(), error))
    }
}

/// Whether the first game has a tag or a result, or the file is blank or cut off in its first tag.
fn starts_with_a_game(path: &Path) -> bool {
    let head = output::head(path);
    let start = head.trim_ascii();
    let first =
        Reader::open(path).ok().and_then(|reader| reader.tags_only().take(2).flatten().next());
    first.is_some_and(|game| !game.tags.is_empty() || matches!(game.end, End::Marked(_)))
        || start.starts_with(b"[Event \"")
        || b"[Event \"".starts_with(start)
}
