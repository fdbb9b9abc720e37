//! What a GUI can change in either protocol: the player, its memory, its threads and its book.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::{Arc, LazyLock};

use broodmate_base::{Error, Result, fresh_seed};
use broodmate_core::search::{Board, Level, Memory};
use broodmate_formats::Book;
use broodmate_model::{AnyGame, SearchMemory, Searcher};
use broodmate_play::PlayerSpec;
use broodmate_store::{champion_of, find_player_on};

use crate::catalogue::Catalogue;

pub(crate) const HASH: &str = "Hash";
pub(crate) const THREADS: &str = "Threads";
pub(crate) const MAX_THREADS: usize = 256;
pub(crate) const GENOME_FILE: &str = "Genome File";
/// A UCI session has this option itself.
pub(crate) const LEVEL: &str = "Level";
pub(crate) const OWN_BOOK: &str = "OwnBook";
pub(crate) const BOOK_FILE: &str = "Book File";
const DEFAULT_MEBIBYTES: u32 = 16;
const EMPTY: &str = "<empty>";

/// Each option as the words after `option name`.
pub(crate) static UCI_OPTIONS: LazyLock<[&str; 5]> = LazyLock::new(|| {
    let max = SearchMemory::MAX_MEBIBYTES;
    [
        format!("{HASH} type spin default {DEFAULT_MEBIBYTES} min 1 max {max}").leak(),
        format!("{THREADS} type spin default 1 min 1 max {MAX_THREADS}").leak(),
        format!("{OWN_BOOK} type check default true").leak(),
        format!("{BOOK_FILE} type string default {EMPTY}").leak(),
        format!("{GENOME_FILE} type string default {EMPTY}").leak(),
    ]
});

pub(crate) struct Engine<'a> {
    pub(crate) game: AnyGame,
    pub(crate) player: Searcher,
    pub(crate) memory: SearchMemory,
    mebibytes: u32,
    pub(crate) threads: usize,
    /// The board that the engine simulates.
    pub(crate) board: Option<&'static Board>,
    /// The player of the command line, which an empty `Genome File` returns to.
    default_player: Searcher,
    /// The book of the command line, which `Book File` overrides.
    pub(crate) default_book: Option<Arc<Book>>,
    chosen_book: Option<Arc<Book>>,
    uses_book: bool,
    level: Level,
    /// The file options whose last value could not be loaded.
    failed_options: BTreeSet<&'static str>,
    catalogue: &'a Catalogue,
}

impl<'a> Engine<'a> {
    pub(crate) fn new(
        game: AnyGame,
        player: &PlayerSpec,
        catalogue: &'a Catalogue,
    ) -> Result<Self> {
        let board = if let PlayerSpec::Twin(_, board) = player { Some(*board) } else { None };
        let (default_player, memory) =
            (player.searcher(game)?, SearchMemory::new(DEFAULT_MEBIBYTES)?);
        let (player, default_book, chosen_book) = (default_player.clone(), None, None);
        Ok(Self {
            game,
            player,
            memory,
            mebibytes: DEFAULT_MEBIBYTES,
            threads: 1,
            board,
            default_player,
            default_book,
            chosen_book,
            uses_book: true,
            level: Level::FULL,
            failed_options: BTreeSet::new(),
            catalogue,
        })
    }

    /// The reason for refusing to move, if the requested genome or book failed to load.
    pub(crate) fn blocked_reason(&self) -> Option<String> {
        let option =
            self.failed_options.iter().find(|&&option| option != BOOK_FILE || self.uses_book)?;
        Some(format!("no move is played until `{option}` is corrected or emptied"))
    }

    /// The book in use.
    pub(crate) fn book(&self) -> Option<Arc<Book>> {
        self.chosen_book.clone().or(self.default_book.clone()).filter(|_| self.uses_book)
    }

    /// The player, with its threads, its book and its level.
    pub(crate) fn searcher(&self) -> Searcher {
        let engine =
            self.game.engine(&self.player, self.threads, self.book().map(|book| book as _));
        self.game.at_level(&engine, self.level, fresh_seed())
    }

    pub(crate) fn resize(&mut self, mebibytes: u32) -> Result<()> {
        self.allocate(mebibytes, self.threads)
    }

    /// Allocates the search memory. With Lazy SMP, each thread needs some beside the shared table.
    fn allocate(&mut self, mebibytes: u32, threads: usize) -> Result<()> {
        let thread_bytes =
            if threads > 1 { threads * Memory::WORDS_PER_THREAD * size_of::<u64>() } else { 0 };
        self.memory = SearchMemory::new(mebibytes + (thread_bytes >> 20) as u32)?;
        (self.mebibytes, self.threads) = (mebibytes, threads);
        Ok(())
    }

    pub(crate) fn set(&mut self, name: &str, value: &str) -> Result<()> {
        if name.eq_ignore_ascii_case(HASH) {
            let max = SearchMemory::MAX_MEBIBYTES;
            let size = value.parse().ok().filter(|size| (1..=max).contains(size));
            self.resize(
                size.ok_or_else(|| Error::new(format!("{HASH} must be from 1 to {max} MiB")))?,
            )
        } else if name.eq_ignore_ascii_case(THREADS) && self.board.is_none() {
            let threads = value.parse().ok().filter(|count| (1..=MAX_THREADS).contains(count));
            let out_of_range = || Error::new(format!("{THREADS} must be from 1 to {MAX_THREADS}"));
            self.allocate(self.mebibytes, threads.ok_or_else(out_of_range)?)
        } else if name.eq_ignore_ascii_case(GENOME_FILE) {
            self.failed_options.insert(GENOME_FILE);
            self.player = match value.trim_matches('"') {
                "" | EMPTY => self.default_player.clone(),
                name => {
                    let name = champion_of(self.game, name)?;
                    find_player_on(self.board, &name, self.catalogue)?.searcher(self.game)?
                }
            };
            self.failed_options.remove(GENOME_FILE);
            self.memory.clear();
            Ok(())
        } else if name.eq_ignore_ascii_case(BOOK_FILE) {
            self.failed_options.insert(BOOK_FILE);
            self.chosen_book = match value.trim_matches('"') {
                "" | EMPTY => None,
                path => Some(Book::read(Path::new(path))?.into()),
            };
            self.failed_options.remove(BOOK_FILE);
            Ok(())
        } else if name.eq_ignore_ascii_case(LEVEL) {
            self.level = value.parse().map_err(Error::new)?;
            Ok(())
        } else if name.eq_ignore_ascii_case(OWN_BOOK) {
            let uses_book = value.to_lowercase().parse();
            self.uses_book =
                uses_book.map_err(|_| Error::new(format!("{OWN_BOOK} must be true or false")))?;
            Ok(())
        } else {
            Err(Error::new(format!("there is no option `{name}`"))
                .help("`uci` or `protover 2` lists them"))
        }
    }
}
