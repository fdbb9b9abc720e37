//! Breeding, resuming and steering a run. A run is a folder with a store and a champion.
//!
//! [`Run::open`] turns settings into a [`Plan`], and starts or resumes the run. [`Run::evolve`] is
//! the breeding loop: the scheme proposes jobs, an executor plays them, the scheme breeds from the
//! outcomes, and the store commits. [`Steering`] pauses a run or changes its settings from another
//! process. An [`Adapter`] connects a run to another program's files.

mod adapter;
mod breeding_loop;
mod catalogue;
mod changes;
mod commands;
mod config;
mod effort;
mod integrity;
mod opponent;
mod origin;
mod outputs;
mod pinned;
mod plan;
mod pretraining;
mod recheck;
mod reference_match;
mod requests;
mod run;
mod steering;

pub use adapter::{Adapter, Import, Mirror};
pub use catalogue::RunCatalogue;
pub use config::config_text;
pub use effort::Effort;
pub use plan::Plan;
pub use reference_match::Strength;
pub use run::Run;
pub use steering::{Adjustable, Steering};
