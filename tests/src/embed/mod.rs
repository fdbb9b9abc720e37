//! The library for chess computers, and the players that `export --embed` writes for it.

mod engine;
mod game;
mod sensor;

use broodmate_core::embed::ChessGame;

/// The game after some moves from a position, or from the start if `fen` is empty.
fn game(fen: &str, moves: &str) -> ChessGame {
    let mut game =
        if fen.is_empty() { ChessGame::new() } else { ChessGame::from_fen(fen).unwrap() };
    moves.split_whitespace().for_each(|text| game.play(game.parse_move(text).unwrap()).unwrap());
    game
}
