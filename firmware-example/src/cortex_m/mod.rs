//! What the Cortex-M boards share.

mod copy;
mod crash;
mod received;

pub use received::Received;
