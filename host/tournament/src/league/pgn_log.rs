//! A PGN file that follows a store, so that it has each game exactly once.
//!
//! The file is the user's: it may hold other games, before ours or among them. So nothing about it
//! is stored, and nothing in it is ever removed. What it lacks is found by reading it.
//!
//! A cluster worker's unchecked games may turn out to be forged. So from the first of them on, games
//! are held back until the command has finished playing.

use std::collections::{BTreeSet, HashSet};

use broodmate_base::{Digest, Error, Lines, Result};
use broodmate_formats::pgn::{self, End, GameFile, Reader};
use broodmate_model::{AnyGame, Position, TimeControl};
use broodmate_play::PlayedGame;
use broodmate_store::{LeagueStore, StoredGame};

pub(crate) struct PgnLog {
    file: GameFile,
    event: &'static str,
    /// The clock of the games that the store has none for.
    clock: Option<TimeControl>,
    /// The pairs that are held back, by the number of their first game.
    held: BTreeSet<u64>,
}

impl PgnLog {
    pub fn new(file: GameFile, event: &'static str, clock: Option<TimeControl>) -> Self {
        Self { file, event, clock, held: BTreeSet::new() }
    }

    /// Appends a pair that has just been stored, or holds it back.
    pub fn add(
        &mut self,
        stored: &[StoredGame; 2],
        played: &[PlayedGame; 2],
        store: &LeagueStore,
    ) -> Result<()> {
        if self.held.is_empty() && played.iter().all(|game| game.unchecked_worker.is_none()) {
            return self.append(stored, &played[0].start, store);
        }
        self.held.insert(stored[0].number);
        Ok(())
    }

    /// Forgets a pair that has left the store. Returns whether it was still held back.
    pub fn withdraw(&mut self, number: u64) -> bool {
        self.held.remove(&number)
    }

    /// Appends the pairs that were held back.
    pub fn flush(&mut self, kind: AnyGame, store: &LeagueStore) -> Result<()> {
        while let Some(number) = self.held.pop_first() {
            let pair = store.pair_at(number)?;
            self.append(&pair, &store.start_of(kind, &pair[0])?, store)?;
        }
        Ok(())
    }

    /// Appends both games in one write.
    fn append(
        &mut self,
        games: &[StoredGame; 2],
        start: &Position,
        store: &LeagueStore,
    ) -> Result<()> {
        let texts = games.iter().map(|game| self.text(game, start, store));
        let text = texts.collect::<Result<String>>()?;
        self.file.append(text.as_bytes())
    }

    /// Adds the games of `store` that the file lacks, and completes one that was half written.
    pub fn catch_up(&mut self, kind: AnyGame, store: &LeagueStore) -> Result<()> {
        let path = self.file.path();
        let present = match path.is_file() && store.game_count()? > 0 {
            true => whole_games(Reader::open(path)?)?,
            false => HashSet::new(),
        };
        store.each_game(|game| {
            let text = self.text(&game, &store.start_of(kind, &game)?, store)?;
            if whole_games(Reader::new(Lines::from_text("", &text)))?.is_subset(&present) {
                return Ok(());
            }
            self.file.complete(text.as_bytes())
        })?;
        self.file.open().map(drop)
    }

    fn text(&self, game: &StoredGame, start: &Position, store: &LeagueStore) -> Result<String> {
        let plain = || (game.outcome.clone(), [self.clock; 2]);
        let (outcome, clocks) = store.annotated(game)?.unwrap_or_else(plain);
        let tags = pgn::Tags {
            event: self.event,
            round: game.number + 1,
            players: game.names.each_ref().map(String::as_str),
            finished: game.finished,
            clocks,
        };
        let mut text = Vec::new();
        pgn::write(&tags, start, &outcome, &mut text)?;
        String::from_utf8(text).map_err(Error::new)
    }
}

/// A key for each complete game: a digest of its round, players and time.
fn whole_games(reader: Reader) -> Result<HashSet<Digest>> {
    let (mut reader, mut games) = (reader.tags_only(), HashSet::new());
    while let Some(game) = reader.next_game()? {
        if let Some(raw_game) = game.ok().filter(|raw_game| matches!(raw_game.end, End::Marked(_)))
        {
            let tags = ["Round", "White", "Black", "Date", "Time"].map(|name| raw_game.tag(name));
            games.insert(tags.into_iter().flatten().fold(Digest::default(), Digest::with));
        }
    }
    Ok(games)
}
