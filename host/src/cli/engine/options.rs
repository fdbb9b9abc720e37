//! What a GUI can change in either protocol: the player, its memory and its book.

use std::path::Path;
use std::sync::LazyLock;

use broodmate_core::Board;
use broodmate_core::game::Game;

use crate::arena::Arena;
use crate::book::{Book, Booked};
use crate::players::AnyPlayer;
use crate::{Catalogue, Error, Result, SharedPlayer};

pub const HASH: &str = "Hash";
pub const GENOME_FILE: &str = "Genome File";
pub const OWN_BOOK: &str = "OwnBook";
pub const BOOK_FILE: &str = "Book File";
const DEFAULT_MEBIBYTES: u32 = 16;
const EMPTY: &str = "<empty>";

/// Each option as the words after `option name`.
pub static UCI_OPTIONS: LazyLock<[&str; 4]> = LazyLock::new(|| {
    let most = Arena::MAX_MEBIBYTES;
    [
        format!("{HASH} type spin default {DEFAULT_MEBIBYTES} min 1 max {most}").leak(),
        format!("{OWN_BOOK} type check default true").leak(),
        format!("{BOOK_FILE} type string default {EMPTY}").leak(),
        format!("{GENOME_FILE} type string default {EMPTY}").leak(),
    ]
});

pub struct Engine<'a, G> {
    pub player: SharedPlayer<G>,
    pub memory: Arena,
    /// The board that it is the twin of.
    pub board: Option<&'static Board>,
    /// The player of the command line, which an empty `Genome File` returns to.
    usual: SharedPlayer<G>,
    /// The book of the command line, and the one that `Book File` puts in its place.
    pub usual_book: Option<Book<G>>,
    chosen_book: Option<Book<G>>,
    uses_book: bool,
    catalogue: &'a Catalogue,
}

impl<'a, G: Game> Engine<'a, G> {
    pub fn new(player: &AnyPlayer, catalogue: &'a Catalogue) -> Result<Self> {
        let board = if let AnyPlayer::Twin(_, board) = player { Some(*board) } else { None };
        let (usual, memory) = (player.local()?, Arena::new(DEFAULT_MEBIBYTES)?);
        let (player, usual_book, chosen_book) = (usual.clone(), None, None);
        Ok(Self {
            player,
            memory,
            board,
            usual,
            usual_book,
            chosen_book,
            uses_book: true,
            catalogue,
        })
    }

    /// The player with its book, and the memory for it to think in.
    pub fn thinker(&mut self) -> (Booked<'_, G>, &mut [u64]) {
        let book = self.chosen_book.as_ref().or(self.usual_book.as_ref());
        (
            Booked { book: book.filter(|_| self.uses_book), player: &*self.player },
            self.memory.words(),
        )
    }

    pub fn resize(&mut self, mebibytes: u32) -> Result<()> {
        self.memory = Arena::new(mebibytes)?;
        Ok(())
    }

    pub fn set(&mut self, name: &str, value: &str) -> Result<()> {
        if name.eq_ignore_ascii_case(HASH) {
            let most = Arena::MAX_MEBIBYTES;
            let size = value.parse().ok().filter(|size| (1..=most).contains(size));
            self.resize(
                size.ok_or_else(|| Error::new(format!("{HASH} must be from 1 to {most} MiB")))?,
            )
        } else if name.eq_ignore_ascii_case(GENOME_FILE) {
            self.player = match value.trim_matches('"') {
                "" | EMPTY => self.usual.clone(),
                name => AnyPlayer::find_on(self.board, name, self.catalogue)?.local()?,
            };
            self.memory.clear();
            Ok(())
        } else if name.eq_ignore_ascii_case(BOOK_FILE) {
            self.chosen_book = match value.trim_matches('"') {
                "" | EMPTY => None,
                path => Some(Book::read(Path::new(path))?),
            };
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
