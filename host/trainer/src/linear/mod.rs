//! Training the linear evaluation weights.

mod replay_buffer;
mod rmsprop;

pub use replay_buffer::ReplayBuffer;
pub use rmsprop::RmsProp;
