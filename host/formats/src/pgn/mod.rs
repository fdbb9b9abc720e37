//! Portable Game Notation.
//!
//! Reading has two stages, so that one bad game does not end a long file. A [`Reader`] splits the
//! file into [`RawGame`]s without knowing any rules. [`RawGame::replay`] then checks the moves.

mod diagram;
mod file;
mod legal_games;
mod raw_game;
mod read;
mod replay;
mod result;
#[cfg(test)]
mod tests;
mod tokens;
mod tree;
mod write;

pub use diagram::Diagram;
pub use file::GameFile;
pub use legal_games::{LegalGames, no_usable_game};
pub use raw_game::{End, GameResult, RawGame};
pub use read::{Reader, may_start_games, written_moves};
pub use replay::{Mainline, Replayed};
pub use tree::{MoveTree, TreeNode};
pub use write::{Tags, movetext, write, write_movetext, write_tag, write_unfinished};
