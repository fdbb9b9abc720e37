//! The limits and resources of one call of `evolve`.

use std::num::NonZeroUsize;
use std::sync::Arc;
use std::time::Duration;

use broodmate_base::{Stop, all_cores};
use broodmate_cluster::Cluster;

use crate::requests::Requests;

/// How long one call of [`Run::evolve`](crate::Run::evolve) lasts, and where its games are played.
/// None of this is stored, and none of it changes what is bred.
#[derive(Clone, Debug)]
pub struct Effort {
    /// End with the step in which the whole run reaches this many games.
    pub games: Option<u64>,
    /// End with the step in which this call has lasted this long.
    pub time: Option<Duration>,
    /// End with the step in which the whole run has taken this much processor time.
    pub cpu_time: Option<Duration>,
    /// End at once, dropping the step in play, when this is raised.
    pub stop: Stop,
    /// The number of threads. By default, one for each core.
    pub threads: NonZeroUsize,
    /// A cluster whose workers play the games. Local threads then only train and verify.
    pub cluster: Option<Cluster>,
    /// Requests to pause or quit once the steps in play are over.
    pub requests: Arc<Requests>,
}

impl Default for Effort {
    /// No limit but [`stop`](Self::stop).
    fn default() -> Self {
        let threads = all_cores();
        let (stop, requests) = Default::default();
        Self { games: None, time: None, cpu_time: None, stop, threads, cluster: None, requests }
    }
}
