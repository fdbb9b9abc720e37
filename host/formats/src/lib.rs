//! File formats: PGN, EPD, genome text, Polyglot books, parameters to tune, training data and
//! safetensors.

pub mod blobs;
mod book;
pub mod epd;
pub mod genomes;
pub mod parameters;
pub mod pgn;
pub mod safetensors;
mod skipped;
pub mod training;

pub use book::{Book, BookBuilder};
