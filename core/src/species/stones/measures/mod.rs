//! The built-in [`Measure`](super::Measure)s. Each is counted for both sides.

mod contagion;
mod lines;
mod neighbour_counts;
mod squares;
#[cfg(test)]
mod tests;

pub use contagion::{Captures, Mobility, SafeSquares, Shape, Territory, Vulnerability};
pub use lines::{Corners, Parity, Stability};
pub use squares::SquareValues;

measure!(
    /// The stone count, and a constant whose two weights give the tempo bonus.
    pub Material = "Material Gene", |view| {
        "Stones", step 4.0 => view.own.len(),
        "Tempo", step 10.0 => 1,
    }
);

measure!(
    /// The squares that a side could take, and those of them that the enemy could not.
    pub Reserves = "Reserve Gene", |view| {
        "Targets", step 3.0 => view.targets().len(),
        "Reserves", step 3.0 => (view.targets() - view.opposite().targets()).len(),
        "Stuck", step 15.0 => view.targets().is_empty().into(),
    }
);

measure!(
    /// Own stones next to an empty square, and empty squares next to an enemy stone.
    pub Frontier = "Frontier Gene", |view| {
        "Frontier Stones", step 3.0 => (view.own & view.empty.spread()).len(),
        "Openings", step 3.0 => view.opposite().ring(1).len(),
    }
);
