//! How a game's positions and moves become the numbers of a book.

use std::any::Any;

use broodmate_core::game::{Game, Move};

use super::polyglot;

#[derive(Clone, Copy)]
pub struct Code<G> {
    /// The key of a position, given the move that led to it if that is known.
    pub key: fn(&G, Option<Move>) -> u64,
    /// The keys that it may have when that move is not known, in the order to try them.
    pub keys: fn(&G) -> Vec<u64>,
    pub mv: fn(&G, Move) -> u16,
}

impl<G: Game> Code<G> {
    /// Polyglot's for chess. Any other game has its own hashes and moves.
    pub fn of_game() -> Self {
        (&polyglot::CODE as &dyn Any).downcast_ref().copied().unwrap_or(Self {
            key: |position, _| position.hash().0,
            keys: |position| vec![position.hash().0],
            mv: |_, mv| mv.bits(),
        })
    }
}
