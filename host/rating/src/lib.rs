//! Ratings from results: Elo in the manner of EloStat, and eigenrank.
//!
//! [`Results`] are sums for each two players that met, so their size does not grow with the games.

mod eigenrank;
mod elo;
mod fit;
mod laplacian;
mod partition;
mod results;
mod stats;
mod table;
mod text;

pub use results::{Results, Wdl};
pub use stats::{Elo, Hypothesis, Pentanomial, Sprt, Z_95};
pub use table::Table;
