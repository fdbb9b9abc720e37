//! The part of Broodmate that plays: games, genomes, evaluation, search and the UCI session.
//!
//! It needs neither the standard library nor an allocator, and a search uses only integers and
//! memory that its caller owns, so a player makes the same moves on a desktop and on a
//! microcontroller.

#![no_std]

#[cfg(test)]
extern crate std;

pub mod agent;
mod board;
pub mod chess;
pub mod classic;
pub mod cpu;
pub mod game;
pub mod genome;
pub mod hybrid;
pub mod image;
mod neighbours;
pub mod network;
pub mod phoenix;
pub mod player;
mod random;
pub mod search;
mod side;
pub mod species;
mod square;
mod square_set;
pub mod stones;
pub mod turing;
pub mod uci;

pub use board::Board;
pub use random::{Random, Seed};
pub use side::Side;
pub use square::{File, Rank, Square};
pub use square_set::{SquareSet, Squares};
