//! `broodmate prune`.

use std::fs;
use std::io::Write;
use std::path::PathBuf;

use broodmate_base::Result;
use broodmate_model::Settings;
use broodmate_run::Run;
use broodmate_store::{RunStore, run_store_path};
use clap::Args;
use serde_json::json;

use crate::catalogue::Catalogue;

/// Delete a run's old games for good, to save space; it still resumes as it would have
#[derive(Args)]
pub(crate) struct Arguments {
    /// The run's folder
    run: PathBuf,
    /// Keep at least this many of the latest games, besides those that resuming needs
    #[arg(long, value_name = "GAMES", default_value_t = 1000)]
    keep: u64,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

impl Arguments {
    pub(crate) fn run(self, catalogue: &Catalogue, out: &mut dyn Write) -> Result<()> {
        // Opening a folder with no run would start one.
        RunStore::read(&self.run, catalogue)?;
        let size = || fs::metadata(run_store_path(&self.run)).map(|file| file.len());
        let (before, run) = (size()?, Run::open(&self.run, Settings::default(), catalogue)?);
        let (games, kept, after) = (run.games(), run.prune(self.keep)?, size()?);
        if self.json {
            writeln!(
                out,
                "{}",
                json!({ "games": games, "kept": kept, "bytes_before": before, "bytes": after })
            )?;
        } else {
            let [before, after] = [before, after].map(|bytes| bytes as f64 / 1e6);
            writeln!(
                out,
                "The run keeps {kept} of its {games} games: {after:.1} MB, from {before:.1} MB."
            )?;
        }
        Ok(())
    }
}
