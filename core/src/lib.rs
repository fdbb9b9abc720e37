//! The part of Broodmate that plays: games, genomes, evaluation, search and the UCI session.
//!
//! It is `no_std` and needs no allocator. A search uses only integers and memory that its caller
//! owns, so a player makes the same moves on a desktop and on a microcontroller (MCU).
//!
//! Each row imports only from the rows above it, and modules on one row do not import each other.
//!
//! | Module | Holds |
//! |---|---|
//! | `primitives` | [`Square`], [`SquareSet`] (bitboard), [`Side`], [`Random`], [`cpu`] dispatch |
//! | [`game`] | The `Game` trait; rules and notation of chess and the stone games |
//! | [`genome`], [`nnue`] | Parameters, variation and text; network inference |
//! | [`search`] | Principal variation search, its tables and histories, time management |
//! | [`species`] | Genes and evaluation functions; the simple players |
//! | [`embed`], [`uci`] | What a chess computer needs; the UCI session |
//! | [`terminal`] | A game against a person on a serial terminal |
//!
//! To build a device, start with [`embed`].

#![no_std]

#[cfg(test)]
extern crate std;

pub mod embed;
pub mod game;
pub mod genome;
pub mod nnue;
mod primitives;
pub mod search;
pub mod species;
pub mod terminal;
pub mod uci;

pub use game::chess;
pub use primitives::{File, Random, Rank, Seed, Side, Square, SquareSet, Squares, cpu};

/// What it takes to add a stone game or a feature, from [`game::stones`] and [`species::stones`].
pub mod stones {
    pub use crate::game::stones::{Rules, View, VirusRules};
    pub use crate::species::stones::{StoneSpecies, VirusMeasures, measures};
}
