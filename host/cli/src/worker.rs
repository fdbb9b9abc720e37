//! `broodmate worker`.

use std::io::Write;

use broodmate_base::signals::stop_on_interrupt;
use broodmate_base::{Error, Result};
use broodmate_cluster::{Worker, WorkerName};
use clap::{Args, value_parser};

use crate::catalogue::Catalogue;
use crate::common::Threads;
use crate::nats::Server;
use crate::progress::print_status;

/// Play games for every run, match and league on a NATS server
#[derive(Args)]
pub(crate) struct Arguments {
    /// The name that the games are credited to [default: this machine's name]
    #[arg(long, value_parser = |text: &str| WorkerName::try_from(text.to_owned()))]
    name: Option<WorkerName>,
    #[command(flatten)]
    threads: Threads,
    /// The most memory for searches and genomes; fewer games are played at once if need be
    #[arg(long, value_name = "MIB", default_value_t = 1024, value_parser = value_parser!(u32).range(1..))]
    memory: u32,
    #[command(flatten)]
    server: Server,
}

impl Arguments {
    pub(crate) fn run(self, catalogue: &Catalogue, out: &mut dyn Write) -> Result<()> {
        let cluster = self.server.cluster()?.ok_or_else(|| {
            Error::new("a worker needs a server").help("add --nats nats://HOST:4222").usage()
        })?;
        let name = self.name.unwrap_or_else(WorkerName::of_this_machine).to_string();
        let worker = Worker { name, threads: self.threads.count(), mebibytes: self.memory };
        let (stop, Worker { name, threads, .. }) = (stop_on_interrupt(), &worker);
        let plural = if threads.get() == 1 { "" } else { "s" };
        print_status(format_args!(
            "Working as {name}, on {threads} thread{plural}. Ctrl-C returns the jobs to the queue."
        ));
        let games = worker.serve(&cluster, catalogue, &stop)?;
        Ok(writeln!(out, "{games} games played")?)
    }
}
