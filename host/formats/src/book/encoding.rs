//! A book's keys and move codes: Polyglot's for chess, and a game's own hashes and moves otherwise.

use broodmate_core::game::Move;
use broodmate_model::Position;

use super::polyglot;

/// The key of a position, given the move that led to it if that is known.
pub(crate) fn key(position: &Position, last: Option<Move>) -> u64 {
    position.downcast().map_or_else(|| position.hash().0, |chess| polyglot::key(&chess, last))
}

/// Whether a book may hold a position.
pub(crate) fn has_key(position: &Position) -> bool {
    !position.downcast().is_some_and(|chess| polyglot::is_ambiguous(&chess))
}

/// The keys that a position may have when the last move is unknown, in the order to try them.
pub(crate) fn keys(position: &Position) -> Vec<u64> {
    position.downcast().map_or_else(|| vec![position.hash().0], |chess| polyglot::keys(&chess))
}

/// The code of a legal move.
pub(crate) fn encode_move(position: &Position, mv: Move) -> u16 {
    position.downcast().map_or(mv.bits(), |chess| polyglot::encode(&chess, mv))
}
