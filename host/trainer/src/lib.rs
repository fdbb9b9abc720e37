//! Gradient descent on games: the numerical half of the `lamarck` scheme.
//!
//! | Module | Trains | With |
//! |---|---|---|
//! | `td_target` | | TD(λ) targets, for both trainers |
//! | `score_scale` | | The scores of a file, on the scale of those targets |
//! | `linear` | The linear evaluation weights | A replay buffer and RMSprop (Texel-style tuning) |
//! | `nnue` | The network | Quantisation-aware backpropagation, a factoriser and AdamW |
//!
//! Every result is the same on any machine and any number of threads.

mod linear;
mod nnue;
mod score_scale;
mod td_target;

pub use linear::{ReplayBuffer, RmsProp};
pub use nnue::{BatchTrainer, FloatNetwork, GameBuffer, PatternTables, Rates, batches_for};
pub use score_scale::ScoreScale;
pub use td_target::TdTarget;
