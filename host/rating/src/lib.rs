//! Ratings and tests from game results: Bradley-Terry Elo, eigenrank, pentanomial Elo and the GSPRT.
//!
//! [`Results`] keeps one total for each pair of players, so its size does not grow with the games.

mod bradley_terry;
mod components;
mod eigenrank;
mod elo;
mod laplacian;
mod pentanomial;
mod performance;
mod results;
mod sample;
mod sprt;
mod table;
mod text;

pub use pentanomial::{Elo, Pentanomial, Z_95};
pub use performance::performance;
pub use results::{Results, Wdl};
pub use sample::t_95;
pub use sprt::{EloModel, Hypothesis, Sprt};
pub use table::{Anchor, Row, Table};
