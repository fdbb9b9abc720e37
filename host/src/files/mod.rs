//! The text files that users bring and take away.

pub mod genomes;
pub mod openings;
pub mod pgn;
mod text;

pub use text::{Text, plain_number, replace};
