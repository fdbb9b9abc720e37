//! Portable Game Notation.
//!
//! Replayed has two stages. A [`Reader`] cuts a file into [`RawGame`]s, which know no rules, and a
//! sheet is then played out as a [`Mainline`]. So one bad game need not end a long file.

mod diagram;
mod file;
mod read;
mod replay;
mod sheet;
mod sift;
#[cfg(test)]
mod tests;
mod tokens;
mod write;

pub use diagram::Diagram;
pub use file::GameFile;
pub use read::{Reader, may_start_games};
pub use replay::{Mainline, Replayed};
pub use sheet::{End, GameResult, RawGame};
pub use sift::variant;
pub use sift::{LegalGames, no_usable_game};
pub use write::Tags;
pub use write::write;
pub use write::write_unfinished;
