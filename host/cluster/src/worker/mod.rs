//! Playing the jobs of any run on the server.

mod active_batches;
mod client;
mod genome_cache;
mod worker_loop;

use std::num::NonZeroUsize;

use broodmate_base::{Result, Stop, all_cores};
use broodmate_model::SpeciesCatalogue;

use crate::Cluster;
use crate::connection::Connection;
use crate::wire::{Hello, WorkerName};
use worker_loop::WorkerLoop;

const LARGEST_LIBRARY: usize = 128 << 20;

/// What one machine lends to a [`Cluster`].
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
    /// Who is credited with its games; the machine's name, by default.
    pub name: String,
    /// All the machine's, by default.
    pub threads: NonZeroUsize,
    /// The most that its searches and its genomes may take together; 1,024 by default.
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
            Some(link) => Ok(WorkerLoop::start(self, link, hello, cluster, catalogue)?.work(stop)),
            None => Ok(0),
        }
    }

    /// The bytes for genomes, and those for searches.
    fn budgets(&self) -> [usize; 2] {
        let bytes = (self.mebibytes as usize).saturating_mul(1 << 20);
        let genomes = (bytes / 8).min(LARGEST_LIBRARY);
        [genomes, bytes - genomes]
    }
}
