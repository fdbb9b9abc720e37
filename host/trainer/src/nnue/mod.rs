//! Training the network.

mod adam;
mod backprop;
mod examples;

pub use adam::FloatNetwork;
pub use examples::{Example, examples};
