//! Squares, bitboards, sides, random numbers and CPU dispatch.

pub mod cpu;
mod neighbours;
mod random;
mod side;
mod square;
mod square_set;

pub use random::{Random, Seed};
pub use side::Side;
pub use square::{File, Rank, Square};
pub use square_set::{SquareSet, Squares};

/// `array::from_fn` for constants, which cannot call closures.
macro_rules! table {
    ($length:expr, $zero:expr, |$index:ident| $entry:expr) => {{
        let mut table = [$zero; $length];
        let mut $index = 0;
        while $index < $length {
            table[$index] = $entry;
            $index += 1;
        }
        table
    }};
}
pub(crate) use table;
