//! Ratings and tests from game results: Bradley-Terry Elo, eigenrank, pentanomial Elo and the GSPRT.
//!
//! [`Results`] keeps one total for each pair of players, so its size does not grow with the games.

mod bradley_terry;
mod components;
mod eigenrank;
mod elo;
mod laplacian;
mod pentanomial;
mod results;
mod table;
mod text;

pub use pentanomial::{Elo, Hypothesis, Pentanomial, Sprt, Z_95};
pub use results::{Results, Wdl};
pub use table::Table;
