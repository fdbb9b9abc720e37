//! Training the network.

mod adam;
mod backprop;
mod batch;
mod factoriser;
mod float_network;
mod game_buffer;
mod pattern_tables;

pub use adam::Rates;
pub use batch::{BatchTrainer, batches_for};
pub use float_network::FloatNetwork;
pub use game_buffer::GameBuffer;
pub use pattern_tables::PatternTables;
