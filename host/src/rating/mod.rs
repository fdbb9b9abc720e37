//! Ratings from results: Elo in the manner of EloStat, and eigenrank.
//!
//! [`Results`] are sums for each two players that met, so their size does not grow with the games.

mod eigenrank;
mod elo;
mod fit;
mod partition;
mod pgn;
mod results;
mod springs;
mod table;
mod text;

pub use pgn::Register;
pub use results::{Results, Tally};
pub use table::Table;
