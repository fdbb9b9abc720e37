//! Breeds game players by self-play.
//!
//! Work flows one way. [`Settings`] name a species and a [`Scheme`](scheme::Scheme) from a
//! [`Catalogue`]. The scheme proposes [`Job`]s, threads play them, their [`Outcome`]s come back in
//! order, the scheme breeds, and the [`Run`] commits it all to its folder. Games, genomes and the
//! search are in [`broodmate_core`].

mod arena;
mod board;
mod book;
mod catalogue;
mod cecp;
mod child;
pub mod cli;
mod cluster;
mod control;
mod error;
mod executor;
mod files;
mod flash;
#[cfg(any(test, feature = "fuzzing"))]
#[doc(hidden)]
pub mod fuzzing;
mod game;
mod human;
mod job;
mod league;
mod matches;
mod network;
mod output;
mod players;
mod rating;
mod referee;
mod report;
mod run;
pub mod scheme;
mod serial;
mod serve;
mod settings;
mod signals;
mod species;
mod stats;
mod stop;
mod store;
mod team;
mod timestamp;
mod trial;

pub use catalogue::Catalogue;
pub use cluster::{Cluster, Credit, Worker};
pub use control::{Control, TimeControl};
pub use error::{Error, Result};
pub use game::{AnyGame, Position};
pub use job::{Entrant, Job, Outcome};
pub use run::{Effort, Run};
pub use settings::Settings;
pub use species::{AnySpecies, Genome, Individual, SharedPlayer};
pub use stats::Elo;
pub use stop::Stop;
