//! What `flash` and `export --embed` share: the book, and the player's image.

use std::path::{Path, PathBuf};

use broodmate_base::Result;
use broodmate_core::search::Board;
use broodmate_flash::BookSource;
use broodmate_model::{Individual, PlayerImage};
use clap::Args;

#[derive(Args)]
pub(crate) struct BookArgs {
    /// A Polyglot book to embed, or none [default: the openings that the player plays against itself]
    #[arg(long, value_name = "FILE")]
    book: Option<PathBuf>,
}

impl BookArgs {
    pub(crate) fn path(&self) -> Option<&Path> {
        self.book.as_deref()
    }

    pub(crate) fn read(&self) -> Result<BookSource> {
        self.path().map(BookSource::named).transpose().map(Option::unwrap_or_default)
    }
}

/// The image of `player` for `board`, with as much of a book as fits into `room` bytes in all.
pub(crate) fn image(
    player: &Individual,
    board: Option<&Board>,
    book: &BookSource,
    room: usize,
) -> Result<PlayerImage> {
    let image = player.packed(board)?;
    Ok(PlayerImage {
        book: book.entries(player, room.saturating_sub(image.bytes().len()))?,
        ..image
    })
}
