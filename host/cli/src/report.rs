//! `broodmate report`.

use std::io::Write;
use std::path::PathBuf;

use broodmate_base::Result;
use broodmate_base::output::OutputFile;
use broodmate_report::{FILE_KIND, RunHistory, page};
use clap::Args;

use crate::catalogue::Catalogue;
use crate::genetic_chess::history;
use crate::progress::warn;

/// Plot a run, or compare several, on one self-contained web page
#[derive(Args)]
pub(crate) struct Arguments {
    /// A run's folder, or a pool file of Genetic Chess
    #[arg(value_name = "RUN", required = true)]
    runs: Vec<PathBuf>,
    /// The page to write
    #[arg(long, value_name = "FILE", default_value = "report.html")]
    out: PathBuf,
}

impl Arguments {
    pub(crate) fn run(self, catalogue: &Catalogue, out: &mut dyn Write) -> Result<()> {
        let inputs: Vec<_> = self.runs.iter().map(PathBuf::as_path).collect();
        let output = OutputFile::new(&self.out, FILE_KIND, &inputs)?;
        let runs = self.runs.iter().map(|run| match run.is_file() {
            true => history::read(run, catalogue, &warn),
            false => RunHistory::of_run(run, catalogue),
        });
        let page = page(&runs.collect::<Result<Vec<_>>>()?);
        output.write(|file| Ok(file.write_all(page.as_bytes())?))?;
        Ok(writeln!(out, "The report is in {}", self.out.display())?)
    }
}
