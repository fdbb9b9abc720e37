//! File formats: PGN, EPD, genome text and Polyglot books.

pub mod blobs;
mod book;
pub mod epd;
pub mod genomes;
pub mod pgn;

pub use book::{Book, BookBuilder};
