//! `broodmate report`.

use std::fs;
use std::io::Write;
use std::path::PathBuf;

use clap::Args;

use super::progress::warn;
use crate::report::{self, Chronicle};
use crate::{Catalogue, Error, Result};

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
        let is_named_as_page =
            self.out.extension().is_some_and(|end| end == "html" || end == "htm");
        if self.out.is_file() && !is_named_as_page {
            let error = Error::new("the report would overwrite this file").at(self.out.display());
            return Err(error.mend("give --out a name that ends in .html"));
        }
        let runs = self.runs.iter().map(|run| Chronicle::read(run, catalogue, &warn));
        let page = report::page(&runs.collect::<Result<Vec<_>>>()?);
        fs::write(&self.out, page).map_err(|error| Error::file(&self.out, error))?;
        Ok(writeln!(out, "The report is in {}", self.out.display())?)
    }
}
