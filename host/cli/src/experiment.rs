//! `broodmate experiment`.

use std::io::Write;
use std::path::PathBuf;

use broodmate_base::{Result, signals};
use broodmate_experiment::{Experiment, Stage};
use broodmate_run::Effort;
use clap::Args;
use serde_json::json;

use crate::catalogue::Catalogue;
use crate::common::Threads;
use crate::nats::Workers;
use crate::progress::{Progress, print_status};

/// Breed variants of settings from several seeds, and compare them on one scale
///
/// The same command resumes, and so does one with more variants or seeds in its file.
#[derive(Args)]
pub(crate) struct Arguments {
    /// The budget, the seeds and the variants, each under a line like [name]
    file: PathBuf,
    /// The folder for the runs, the tables and the plots [default: the file's name, with .out]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Print the results as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    workers: Workers,
}

impl Arguments {
    pub(crate) fn run(self, catalogue: &Catalogue, out: &mut dyn Write) -> Result<()> {
        let experiment = Experiment::read(&self.file)?;
        let named =
            || PathBuf::from(self.file.file_stem().unwrap_or_default()).with_added_extension("out");
        let (folder, threads) = (self.out.unwrap_or_else(named), self.threads.count());
        let (cluster, stop) = (self.workers.cluster()?, signals::stop_on_interrupt());
        let effort = Effort { threads, cluster, stop, ..Effort::default() };

        let (mut progress, mut is_rating) = (Progress::start(), false);
        let findings = experiment.run(&folder, &effort, catalogue, |stage| match stage {
            Stage::Breeding { variant, seed, games, done } => {
                progress.update(done, || {
                    vec![format!("breeding {variant}, seed {seed}: {games} games")]
                });
            }
            Stage::Rating { played, total } => {
                if !std::mem::replace(&mut is_rating, true) {
                    progress = Progress::start();
                }
                progress.update(played as f64 / total as f64, || {
                    vec![format!("rating: {played} of {total} games")]
                });
            }
        })?;
        drop(progress);

        match findings {
            None => print_status("stopped; the same command resumes"),
            Some(findings) if self.json => writeln!(out, "{}", json!(findings))?,
            Some(findings) => {
                writeln!(out, "{findings}The tables and the plots are in {}", folder.display())?
            }
        }
        Ok(())
    }
}
