//! What the cursor moves over.

use broodmate_core::embed::ChessGame;
use broodmate_core::game::Move;
use broodmate_core::{Square, SquareSet};

#[derive(Clone, Copy, PartialEq)]
pub enum Item {
    Piece(Square),
    Move(Move),
    Cancel,
    Hint,
    Undo,
    Level,
    Switch,
    New,
}

/// The pieces that can move and the commands; or, once a piece is chosen, its moves.
pub struct Menu {
    items: heapless::Vec<Item, 32>,
    cursor: usize,
}

impl Menu {
    pub fn of_pieces(game: &ChessGame) -> Self {
        let pieces: SquareSet = game.legal_moves().iter().map(|mv| mv.from()).collect();
        let commands = [Item::Undo, Item::New, Item::Switch, Item::Level, Item::Hint];
        Self { items: pieces.into_iter().map(Item::Piece).chain(commands).collect(), cursor: 0 }
    }

    pub fn of_moves(game: &ChessGame, from: Square) -> Self {
        let moves = game.legal_moves().into_iter().filter(|mv| mv.from() == from);
        Self { items: moves.map(Item::Move).chain([Item::Cancel]).collect(), cursor: 0 }
    }

    pub fn current(&self) -> Item {
        self.items[self.cursor]
    }

    pub fn step(&mut self, by: isize) {
        self.cursor = (self.cursor as isize + by).rem_euclid(self.items.len() as isize) as usize;
    }

    pub fn point_at(&mut self, item: Item) {
        self.cursor = self.items.iter().position(|&own| own == item).unwrap_or(0);
    }
}
