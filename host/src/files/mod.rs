//! The text files that users bring and take away.

mod digest;
pub mod genetic_chess;
pub mod genomes;
mod lines;
pub mod openings;
pub mod pgn;
mod text;

pub use digest::Digest;
pub use lines::{Lines, MAX_LINE_BYTES};
pub use text::{plain_number, single_spaced};
