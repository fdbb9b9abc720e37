//! The boards that a player can run on.
