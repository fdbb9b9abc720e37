//! A PGN file that is kept up with a store, so that it has each game exactly once.
//!
//! The file is the user's: it may hold other games, before ours or among them. So nothing about it
//! is stored, and nothing in it is ever removed. What it lacks is found by reading it.

use std::collections::HashSet;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use super::store::{Store, StoredGame};
use crate::files::pgn::{self, End, GameFile, Reader};
use crate::files::{Digest, Lines};
use crate::{AnyGame, Error, Position, Result, TimeControl};

pub struct Transcript {
    file: GameFile,
    path: PathBuf,
    event: &'static str,
    clock: Option<TimeControl>,
}

impl Transcript {
    pub fn open(path: &Path, event: &'static str, clock: Option<TimeControl>) -> Result<Self> {
        Ok(Self { file: GameFile::open(path)?, path: path.into(), event, clock })
    }

    /// Adds games that share a `start`, in one write.
    pub fn add(&mut self, games: &[StoredGame], start: &Position) -> Result<()> {
        let texts = games.iter().map(|game| self.text(game, start));
        let text = texts.collect::<Result<String>>()?;
        self.file.append(text.as_bytes())
    }

    /// Adds the games of `store` that the file lacks, and completes one that was half written.
    pub fn catch_up(&mut self, kind: AnyGame, store: &Store) -> Result<()> {
        if store.game_count()? == 0 {
            return Ok(());
        }
        let is_file = self.path.is_file();
        let present =
            if is_file { whole_games(Reader::open(&self.path)?)? } else { HashSet::new() };
        let mut may_be_begun = is_file;
        store.each_game(|game| {
            let text = self.text(&game, &store.start_of(kind, &game)?)?;
            if whole_games(Reader::new(Lines::of("", &text)))?.is_subset(&present) {
                return Ok(());
            }
            let mut missing = text.as_bytes();
            if std::mem::take(&mut may_be_begun) {
                let written = overlap(&self.path, missing);
                missing = &missing[written.map_err(|error| Error::file(&self.path, error))?..];
            }
            self.file.append(missing)
        })
    }

    fn text(&self, game: &StoredGame, start: &Position) -> Result<String> {
        let tags = pgn::Tags {
            event: self.event,
            round: game.number + 1,
            players: game.names.each_ref().map(String::as_str),
            finished: game.finished,
            clock: self.clock,
        };
        let mut text = Vec::new();
        pgn::write(&tags, start, &game.outcome, &mut text)?;
        String::from_utf8(text).map_err(Error::new)
    }
}

/// Something to know each game by that was written to its end: who played it, and when.
fn whole_games(reader: Reader) -> Result<HashSet<Digest>> {
    let (mut reader, mut games) = (reader.tags_only(), HashSet::new());
    while let Some(game) = reader.next_game()? {
        if let Some(sheet) = game.ok().filter(|sheet| matches!(sheet.end, End::Marked(_))) {
            let tags = ["Round", "White", "Black", "Date", "Time"].map(|name| sheet.tag(name));
            games.insert(tags.into_iter().flatten().fold(Digest::default(), Digest::with));
        }
    }
    Ok(games)
}

/// How much of the start of `text` the file ends with.
fn overlap(path: &Path, text: &[u8]) -> io::Result<usize> {
    let (mut file, mut tail) = (File::open(path)?, Vec::new());
    file.seek(SeekFrom::Start(file.metadata()?.len().saturating_sub(text.len() as u64)))?;
    file.read_to_end(&mut tail)?;
    Ok((0..text.len()).rfind(|&length| tail.ends_with(&text[..length])).unwrap_or(0))
}
