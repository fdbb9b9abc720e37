//! `broodmate report`.

use std::io::Write;
use std::path::PathBuf;

use clap::Args;

use super::progress::warn;
use crate::output::OutputFile;
use crate::report::{self, Chronicle};
use crate::{Catalogue, Result};

/// Plot a run, or compare several, on one self-contained web page
#[derive(Args)]
pub struct Arguments {
    /// A run's folder, or a pool file of Genetic Chess
    #[arg(value_name = "RUN", required = true)]
    runs: Vec<PathBuf>,
    /// The page to write
    #[arg(long, value_name = "FILE", default_value = "report.html")]
    out: PathBuf,
}

impl Arguments {
    pub fn run(self, catalogue: &Catalogue, out: &mut dyn Write) -> Result<()> {
        let inputs: Vec<_> = self.runs.iter().map(PathBuf::as_path).collect();
        let output = OutputFile::new(&self.out, report::FILE_KIND, &inputs)?;
        let runs = self.runs.iter().map(|run| Chronicle::read(run, catalogue, &warn));
        let page = report::page(&runs.collect::<Result<Vec<_>>>()?);
        output.write(|file| Ok(file.write_all(page.as_bytes())?))?;
        Ok(writeln!(out, "The report is in {}", self.out.display())?)
    }
}
