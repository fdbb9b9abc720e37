//! The board, for playing, watching and analysing games.
//!
//! The page holds the game but knows no rules. It sends the moves with each request, so the server
//! keeps nothing, and can restart during a game.

mod analysis;
mod page;
mod players;
mod records;
mod save;
mod state;

pub(crate) use analysis::{explain, look, read, think};
pub(crate) use page::page;
pub(crate) use players::{game_of_genome, list_players};
pub(crate) use records::{game_of_league, game_of_run, load};
pub(crate) use save::save;
