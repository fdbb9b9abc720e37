//! Putting a player onto a board.
