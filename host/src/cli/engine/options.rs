//! What a GUI can change in either protocol: the player, its memory, its threads and its book.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::LazyLock;

use broodmate_core::search::{Board, Memory};

use crate::arena::Arena;
use crate::book::Book;
use crate::game::Thinker;
use crate::players::{AnyPlayer, champion_of};
use crate::{AnyGame, Catalogue, Error, Result};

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
    let most = Arena::MAX_MEBIBYTES;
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
    pub player: Thinker,
    pub memory: Arena,
    mebibytes: u32,
    pub threads: usize,
    /// The board that it is the twin of.
    pub board: Option<&'static Board>,
    /// The player of the command line, which an empty `Genome File` returns to.
    usual: Thinker,
    /// The book of the command line, and the one that `Book File` puts in its place.
    pub usual_book: Option<Book>,
    chosen_book: Option<Book>,
    uses_book: bool,
    /// The file options whose last value could not be loaded.
    unloaded: BTreeSet<&'static str>,
    catalogue: &'a Catalogue,
}

impl<'a> Engine<'a> {
    pub fn new(game: AnyGame, player: &AnyPlayer, catalogue: &'a Catalogue) -> Result<Self> {
        let board = if let AnyPlayer::Twin(_, board) = player { Some(*board) } else { None };
        let (usual, memory) = (game.thinker(player)?, Arena::new(DEFAULT_MEBIBYTES)?);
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

    /// The player with its book, and the memory for it to think in.
    pub fn thinker(&mut self) -> (&Thinker, Option<&Book>, &mut [u64]) {
        let book = self.chosen_book.as_ref().or(self.usual_book.as_ref());
        (&self.player, book.filter(|_| self.uses_book), self.memory.words())
    }

    pub fn resize(&mut self, mebibytes: u32) -> Result<()> {
        self.provide(mebibytes, self.threads)
    }

    /// Each of several threads gets memory of its own, on top of the table.
    fn provide(&mut self, mebibytes: u32, threads: usize) -> Result<()> {
        let own_bytes =
            if threads > 1 { threads * Memory::WORDS_PER_THREAD * size_of::<u64>() } else { 0 };
        self.memory = Arena::new(mebibytes + (own_bytes >> 20) as u32)?;
        (self.mebibytes, self.threads) = (mebibytes, threads);
        Ok(())
    }

    pub fn set(&mut self, name: &str, value: &str) -> Result<()> {
        if name.eq_ignore_ascii_case(HASH) {
            let most = Arena::MAX_MEBIBYTES;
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
                    self.game.thinker(&AnyPlayer::find_on(self.board, &name, self.catalogue)?)?
                }
            };
            self.unloaded.remove(GENOME_FILE);
            self.memory.clear();
            Ok(())
        } else if name.eq_ignore_ascii_case(BOOK_FILE) {
            self.unloaded.insert(BOOK_FILE);
            self.chosen_book = match value.trim_matches('"') {
                "" | EMPTY => None,
                path => Some(Book::read(Path::new(path))?),
            };
            self.unloaded.remove(BOOK_FILE);
            Ok(())
        } else if name.eq_ignore_ascii_case(OWN_BOOK) {
            let uses_book = value.to_lowercase().parse();
            self.uses_book =
                uses_book.map_err(|_| Error::new(format!("{OWN_BOOK} must be true or false")))?;
            Ok(())
        } else {
            Err(Error::new(format!("there is no option `{name}`")).mend("the greeting lists them"))
        }
    }
}
