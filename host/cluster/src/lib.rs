//! Playing on many machines, through a NATS server.
//!
//! A [`Coordinator`] is one more executor. It puts batches of jobs on a JetStream work queue of its
//! own, from which any [`Worker`] may pull them. JetStream hands a batch out again unless it is
//! acknowledged, and the coordinator does that once it has the results.
//!
//! The server holds nothing that matters: the coordinator knows which games it lacks, and a game is
//! a pure function. So any message may be lost, late or doubled. Both ends are plain loops on one
//! thread each; only [`link`] is asynchronous.

mod access;
mod connection;
mod coordinator;
#[doc(hidden)]
pub mod fuzzing;
mod game_pool;
mod log;
mod queue;
mod wire;
mod worker;

use std::path::PathBuf;
use std::time::Duration;

use broodmate_base::Result;

pub use coordinator::Coordinator;
pub use wire::WorkerName;
pub use worker::Worker;

use access::Address;
use log::Log;

/// A NATS server with JetStream, and the terms on which its workers are trusted.
///
/// ```
/// let mut cluster = broodmate_cluster::Cluster::at("nats://ann:secret@breeder:4222")?;
/// cluster.replay_share = 0.1;
/// assert!(!format!("{cluster:?}").contains("secret"));
/// # Ok::<(), broodmate_base::Error>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Cluster {
    address: Address,
    /// A NATS `.creds` file, or one that holds an NKey seed.
    pub credentials: Option<PathBuf>,
    /// The certificate of the authority that signed the server's, if the system does not know it.
    pub authority: Option<PathBuf>,
    /// This client's certificate and its key, for a server that asks for one.
    pub identity: Option<[PathBuf; 2]>,
    /// The share of results, from 0 to 1, that the coordinator plays again to check them.
    pub replay_share: f64,
    /// How long a worker may be silent before JetStream gives its jobs to another.
    pub ack_wait: Duration,
    log: Log,
}

impl Cluster {
    /// The server at `url`, which may hold `user:password@` or `token@`. Commas part the servers of
    /// one NATS cluster. Nothing is connected yet.
    pub fn at(url: &str) -> Result<Self> {
        Ok(Self {
            address: Address::read(url)?,
            credentials: None,
            authority: None,
            identity: None,
            replay_share: 0.02,
            ack_wait: Duration::from_secs(10),
            log: Log::default(),
        })
    }

    /// Sends the news of waits, workers and bad messages to `write`, and not to standard error.
    pub fn log_to(&mut self, write: impl Fn(&str) + Send + Sync + 'static) {
        self.log = Log::to(write);
    }
}
