//! What a GUI can change in either protocol: the player, its memory, its threads and its book.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::{Arc, LazyLock};

use broodmate_base::{Error, Result};
use broodmate_core::search::{Board, Memory};
use broodmate_formats::Book;
use broodmate_model::{AnyGame, SearchMemory, Searcher};
use broodmate_play::PlayerSpec;
use broodmate_store::{champion_of, find_player_on};

use crate::catalogue::Catalogue;

pub const HASH: &str = "Hash";
pub const THREADS: &str = "Threads";
pub const MAX_THREADS: usize = 256;
pub const GENOME_FILE: &str = "Genome File";
pub const OWN_BOOK: &str = "OwnBook";
pub const BOOK_FILE: &str = "Book File";
const DEFAULT_MEBIBYTES: u32 = 16;
const EMPTY: &str = "<empty>";

/// Each option as the words after `option name`.
pub static UCI_OPTIONS: LazyLock<[&str; 5]> = LazyLock::new(|| {
    let most = SearchMemory::MAX_MEBIBYTES;
    [
        format!("{HASH} type spin default {DEFAULT_MEBIBYTES} min 1 max {most}").leak(),
        format!("{THREADS} type spin default 1 min 1 max {MAX_THREADS}").leak(),
        format!("{OWN_BOOK} type check default true").leak(),
        format!("{BOOK_FILE} type string default {EMPTY}").leak(),
        format!("{GENOME_FILE} type string default {EMPTY}").leak(),
    ]
});

pub struct Engine<'a> {
    pub game: AnyGame,
    pub player: Searcher,
    pub memory: SearchMemory,
    mebibytes: u32,
    pub threads: usize,
    /// The board that it is the twin of.
    pub board: Option<&'static Board>,
    /// The player of the command line, which an empty `Genome File` returns to.
    usual: Searcher,
    /// The book of the command line, and the one that `Book File` puts in its place.
    pub usual_book: Option<Arc<Book>>,
    chosen_book: Option<Arc<Book>>,
    uses_book: bool,
    /// The file options whose last value could not be loaded.
    unloaded: BTreeSet<&'static str>,
    catalogue: &'a Catalogue,
}

impl<'a> Engine<'a> {
    pub fn new(game: AnyGame, player: &PlayerSpec, catalogue: &'a Catalogue) -> Result<Self> {
        let board = if let PlayerSpec::Twin(_, board) = player { Some(*board) } else { None };
        let (usual, memory) = (player.searcher(game)?, SearchMemory::new(DEFAULT_MEBIBYTES)?);
        let (player, usual_book, chosen_book) = (usual.clone(), None, None);
        Ok(Self {
            game,
            player,
            memory,
            mebibytes: DEFAULT_MEBIBYTES,
            threads: 1,
            board,
            usual,
            usual_book,
            chosen_book,
            uses_book: true,
            unloaded: BTreeSet::new(),
            catalogue,
        })
    }

    /// Why it will not move: the player or the book that was asked for is not the one it has.
    pub fn refusal(&self) -> Option<String> {
        let option = self.unloaded.iter().find(|&&option| option != BOOK_FILE || self.uses_book)?;
        Some(format!("no move is played until `{option}` is corrected or emptied"))
    }

    /// The book in use.
    pub fn book(&self) -> Option<Arc<Book>> {
        self.chosen_book.clone().or(self.usual_book.clone()).filter(|_| self.uses_book)
    }

    /// The player, with its threads and its book.
    pub fn searcher(&self) -> Searcher {
        self.game.engine(&self.player, self.threads, self.book().map(|book| book as _))
    }

    pub fn resize(&mut self, mebibytes: u32) -> Result<()> {
        self.provide(mebibytes, self.threads)
    }

    /// Each of several threads gets memory of its own, on top of the table.
    fn provide(&mut self, mebibytes: u32, threads: usize) -> Result<()> {
        let own_bytes =
            if threads > 1 { threads * Memory::WORDS_PER_THREAD * size_of::<u64>() } else { 0 };
        self.memory = SearchMemory::new(mebibytes + (own_bytes >> 20) as u32)?;
        (self.mebibytes, self.threads) = (mebibytes, threads);
        Ok(())
    }

    pub fn set(&mut self, name: &str, value: &str) -> Result<()> {
        if name.eq_ignore_ascii_case(HASH) {
            let most = SearchMemory::MAX_MEBIBYTES;
            let size = value.parse().ok().filter(|size| (1..=most).contains(size));
            self.resize(
                size.ok_or_else(|| Error::new(format!("{HASH} must be from 1 to {most} MiB")))?,
            )
        } else if name.eq_ignore_ascii_case(THREADS) && self.board.is_none() {
            let threads = value.parse().ok().filter(|count| (1..=MAX_THREADS).contains(count));
            let refusal = || Error::new(format!("{THREADS} must be from 1 to {MAX_THREADS}"));
            self.provide(self.mebibytes, threads.ok_or_else(refusal)?)
        } else if name.eq_ignore_ascii_case(GENOME_FILE) {
            self.unloaded.insert(GENOME_FILE);
            self.player = match value.trim_matches('"') {
                "" | EMPTY => self.usual.clone(),
                name => {
                    let name = champion_of(self.game, name)?;
                    find_player_on(self.board, &name, self.catalogue)?.searcher(self.game)?
                }
            };
            self.unloaded.remove(GENOME_FILE);
            self.memory.clear();
            Ok(())
        } else if name.eq_ignore_ascii_case(BOOK_FILE) {
            self.unloaded.insert(BOOK_FILE);
            self.chosen_book = match value.trim_matches('"') {
                "" | EMPTY => None,
                path => Some(Book::read(Path::new(path))?.into()),
            };
            self.unloaded.remove(BOOK_FILE);
            Ok(())
        } else if name.eq_ignore_ascii_case(OWN_BOOK) {
            let uses_book = value.to_lowercase().parse();
            self.uses_book =
                uses_book.map_err(|_| Error::new(format!("{OWN_BOOK} must be true or false")))?;
            Ok(())
        } else {
            Err(Error::new(format!("there is no option `{name}`")).help("the greeting lists them"))
        }
    }
}
