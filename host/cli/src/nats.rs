//! The arguments that name a NATS server.

use std::env;
use std::path::PathBuf;
use std::time::Duration;

use broodmate_base::{Error, Result};
use broodmate_cluster::Cluster;
use broodmate_play::Credit;
use clap::Args;

use crate::common::{duration, share};
use crate::progress::print_status;

const HEADING: &str = "Cluster";
/// The progress display lists at most this many workers, by games played.
const MAX_LISTED: usize = 12;

#[derive(Args, Default)]
pub(crate) struct Server {
    /// The NATS server, like nats://HOST:4222. NATS_USER and NATS_PASSWORD, or NATS_TOKEN, log in
    // A plain string, since clap's error for a bad value would print the password.
    #[arg(long, value_name = "URL", help_heading = HEADING)]
    nats: Option<String>,
    /// Log in with this .creds file, or this file of an NKey seed
    #[arg(long, value_name = "FILE", requires = "nats", help_heading = HEADING)]
    nats_creds: Option<PathBuf>,
    /// Use TLS, and trust this certificate authority
    #[arg(long, value_name = "FILE", requires = "nats", help_heading = HEADING)]
    nats_ca: Option<PathBuf>,
    /// Use TLS, and present this client certificate
    #[arg(long, value_name = "FILE", requires_all = ["nats", "nats_key"], help_heading = HEADING)]
    nats_cert: Option<PathBuf>,
    /// The key of that certificate
    #[arg(long, value_name = "FILE", requires = "nats_cert", help_heading = HEADING)]
    nats_key: Option<PathBuf>,
}

impl Server {
    pub(crate) fn cluster(&self) -> Result<Option<Cluster>> {
        let Some(url) = &self.nats else { return Ok(None) };
        let mut cluster = Cluster::at(url).map_err(|error| error.at("--nats").usage())?;
        if let Ok(password) = env::var("NATS_PASSWORD") {
            cluster.or_login(Some(env::var("NATS_USER").unwrap_or_default()), password);
        } else if let Ok(token) = env::var("NATS_TOKEN") {
            cluster.or_login(None, token);
        }
        (cluster.credentials, cluster.authority) = (self.nats_creds.clone(), self.nats_ca.clone());
        cluster.identity = self.nats_cert.clone().zip(self.nats_key.clone()).map(Into::into);
        cluster.log_to(|line| print_status(line));
        Ok(Some(cluster))
    }
}

/// For a command that can have its games played by workers.
#[derive(Args, Default)]
pub(crate) struct Workers {
    #[command(flatten)]
    server: Server,
    /// The share of workers' games to play again here, as a check, like 0.1 or 10% [default: 2%]
    #[arg(long, value_name = "SHARE", value_parser = share, requires = "nats", help_heading = HEADING)]
    verify: Option<f64>,
    /// How long a worker may be silent before its jobs go to another [default: 10s]
    #[arg(long, value_name = "TIME", value_parser = ack_wait, requires = "nats", help_heading = HEADING)]
    ack_wait: Option<Duration>,
}

impl Workers {
    pub(crate) fn cluster(&self) -> Result<Option<Cluster>> {
        let Some(mut cluster) = self.server.cluster()? else { return Ok(None) };
        cluster.replay_share = self.verify.unwrap_or(cluster.replay_share);
        cluster.ack_wait = self.ack_wait.unwrap_or(cluster.ack_wait);
        Ok(Some(cluster))
    }
}

fn ack_wait(text: &str) -> Result<Duration> {
    Some(duration(text)?)
        .filter(|time| time.as_millis() >= 100)
        .ok_or_else(|| Error::new("give it 100ms or more"))
}

/// A line for each worker, to show with the progress.
pub(crate) fn credit_lines(credits: &[Credit]) -> Vec<String> {
    let mut credits = Vec::from_iter(credits);
    credits.sort_by_key(|credit| (credit.caught.is_none(), std::cmp::Reverse(credit.games)));
    let line = |&&Credit { ref name, threads, games, speed, ref caught }| match (caught, threads) {
        (Some(_), _) => format!("{name}: {games} games, banned"),
        (None, 0) => format!("{name}: {games} games, gone"),
        (None, _) => {
            format!("{name}: {games} games, {speed:.*} games/s", if speed < 10.0 { 2 } else { 0 })
        }
    };
    let mut lines = Vec::from_iter(credits.iter().take(MAX_LISTED).map(line));
    if credits.len() > MAX_LISTED {
        lines.push(format!("and {} more workers", credits.len() - MAX_LISTED));
    }
    lines
}
