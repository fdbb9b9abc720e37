//! Playing games on many machines, through a NATS server.
//!
//! A [`Coordinator`] is an executor. It puts batches of jobs on its own JetStream work queue, from
//! which any [`Worker`] may pull them. JetStream redelivers a batch until it is acknowledged, which
//! the coordinator does once it has the results.
//!
//! The server holds no state that matters: the coordinator knows which games it lacks, and a game
//! is a pure function of its job. So any message may be lost, late or duplicated. Each end is a
//! plain loop on one thread; only `connection.rs` is asynchronous.
//!
//! # What stops a bad worker
//!
//! The checks are in `coordinator/bad_workers/`:
//!
//! 1. `rule_check.rs`: every game must have the right opening, legal moves and the right result.
//! 2. `spot_check.rs`: the coordinator replays each worker's first game, and a secret random share
//!    of the rest ([`Cluster::replay_share`]).
//! 3. `ban.rs`: a worker that fails either check is banned, and its unchecked games in open steps
//!    are played again. `recheck.rs` in `broodmate-run` rewinds a run to replay the earlier ones.
//!
//! A worker of another version gets no jobs (`messages/handshake.rs`), and the jobs of a slow or
//! dead one go to others (`coordinator/batching.rs`). Worker names are not authenticated: only the
//! server's login (`login.rs`) keeps a banned worker from returning under a new name.

mod connection;
mod coordinator;
#[doc(hidden)]
pub mod fuzzing;
mod game_pool;
mod log;
mod login;
mod messages;
mod queue;
mod worker;

use std::path::PathBuf;
use std::time::Duration;

use broodmate_base::Result;

pub use coordinator::Coordinator;
pub use messages::WorkerName;
pub use worker::Worker;

use log::Log;
use login::Address;

/// A NATS server with JetStream, how to log in to it, and how far to trust its workers.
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
    /// The certificate of the authority that signed the server's certificate, if the system lacks
    /// it.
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
    /// The server at `url`, which may hold `user:password@` or `token@`. Commas separate the
    /// servers of one NATS cluster. This does not connect.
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

    /// Sends log lines to `write` instead of standard error.
    pub fn log_to(&mut self, write: impl Fn(&str) + Send + Sync + 'static) {
        self.log = Log::to(write);
    }
}
