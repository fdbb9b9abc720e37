//! The worker: it plays the jobs of any run on the server.

mod active_batches;
mod asset_cache;
mod run_client;
mod worker_loop;

use std::num::NonZeroUsize;

use broodmate_base::{Result, Stop, all_cores};
use broodmate_model::SpeciesCatalogue;

use crate::Cluster;
use crate::connection::Connection;
use crate::messages::{Hello, WorkerName};
use worker_loop::WorkerLoop;

const MAX_CACHE_BYTES: usize = 128 << 20;

/// A process that plays games for a [`Cluster`].
///
/// ```no_run
/// use broodmate_base::Stop;
/// use broodmate_cluster::{Cluster, Worker};
/// use broodmate_model::SpeciesCatalogue;
///
/// let cluster = Cluster::at("nats://breeder:4222")?;
/// Worker::default().serve(&cluster, &SpeciesCatalogue::default(), &Stop::default())?;
/// # Ok::<(), broodmate_base::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Worker {
    /// The name that is credited with its games. By default, the machine's.
    pub name: String,
    /// The number of games at once. By default, one for each core.
    pub threads: NonZeroUsize,
    /// The memory limit for its searches and genomes together. By default, 1,024.
    pub mebibytes: u32,
}

impl Default for Worker {
    fn default() -> Self {
        let name = WorkerName::of_this_machine().to_string();
        Self { name, threads: all_cores(), mebibytes: 1024 }
    }
}

impl Worker {
    /// Plays for every run on the server until it is stopped, and then hands back the jobs that it
    /// holds. Returns how many games it played.
    pub fn serve(
        &self,
        cluster: &Cluster,
        catalogue: &SpeciesCatalogue,
        stop: &Stop,
    ) -> Result<u64> {
        let (threads, [_, game_bytes]) =
            (self.threads.get().try_into().unwrap_or(u16::MAX), self.budgets());
        let hello =
            Hello::new(self.name.clone().try_into()?, threads, game_bytes as u64, catalogue);
        match Connection::open(cluster, &format!("broodmate worker {}", self.name), stop)? {
            Some(connection) => {
                Ok(WorkerLoop::start(self, connection, hello, cluster, catalogue)?.run(stop))
            }
            None => Ok(0),
        }
    }

    /// The memory budgets in bytes: for genomes, and for searches.
    fn budgets(&self) -> [usize; 2] {
        let bytes = (self.mebibytes as usize).saturating_mul(1 << 20);
        let genomes = (bytes / 8).min(MAX_CACHE_BYTES);
        [genomes, bytes - genomes]
    }
}
