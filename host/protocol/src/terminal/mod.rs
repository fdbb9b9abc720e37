//! A person at the terminal, as a player and as a spectator.

mod console;
mod drawing;
mod player;
mod spectator;

pub use console::{Console, Stream, input_lines};
pub use player::Human;
pub use spectator::{Unfinished, numbered};
