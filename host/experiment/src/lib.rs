//! Experiments: variants of settings, each bred from several seeds and rated on one scale.
//!
//! An [`Experiment`] is read from a file. [`Experiment::run`] breeds each run to its budget, takes its
//! champions at the checkpoints, and rates them all in one league. The [`Findings`] are a table of
//! ratings, and of the differences between the variants.

mod file;
mod findings;
mod outputs;
mod rating;
mod runs;

pub use file::{Budget, Experiment, Variant};
pub use findings::{Difference, Findings, Row};
pub use runs::Stage;
