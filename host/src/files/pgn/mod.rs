//! Portable Game Notation.
//!
//! Reading has two stages. A [`Reader`] cuts a file into [`Sheet`]s, which know no rules, and a
//! sheet is then played out as a [`Replay`]. So one bad game need not end a long file.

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
pub use replay::{Line, Reading, Replay};
pub use sheet::{End, GameResult, Sheet};
pub use sift::{Sieve, nothing_usable, variant};
pub use write::{Tags, write, write_unfinished};
