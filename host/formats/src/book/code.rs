//! How positions and moves become the numbers of a book: Polyglot's in chess, and in any other
//! game its own hashes and moves.

use broodmate_core::game::Move;
use broodmate_model::Position;

use super::polyglot;

/// The key of a position, given the move that led to it if that is known.
pub fn key(position: &Position, last: Option<Move>) -> u64 {
    position.downcast().map_or_else(|| position.hash().0, |chess| polyglot::key(&chess, last))
}

/// Whether a book may hold a position.
pub fn has_key(position: &Position) -> bool {
    !position.downcast().is_some_and(|chess| polyglot::is_ambiguous(&chess))
}

/// The keys that it may have when that move is not known, in the order to try them.
pub fn keys(position: &Position) -> Vec<u64> {
    position.downcast().map_or_else(|| vec![position.hash().0], |chess| polyglot::keys(&chess))
}

pub fn of_move(position: &Position, mv: Move) -> u16 {
    position.downcast().map_or(mv.bits(), |chess| polyglot::encode(&chess, mv))
}
