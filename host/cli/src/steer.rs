//! `broodmate steer`.

use std::io::Write;
use std::path::PathBuf;

use broodmate_base::{Error, Result};
use broodmate_run::{Adjustable, Steering};
use broodmate_store::RunStore;
use clap::Args;

use crate::catalogue::Catalogue;

/// Pause a run that is breeding, resume it, or change its settings
///
/// It then shows the settings that may change, and every command that the run has been given.
#[derive(Args)]
pub(crate) struct Arguments {
    /// The run's folder
    run: PathBuf,
    /// Pause once the steps in play are recorded
    #[arg(long, conflicts_with = "resume")]
    pause: bool,
    /// Resume after a pause
    #[arg(long)]
    resume: bool,
    /// A new value, like --set "opening plies = 6", for the steps that have not begun
    #[arg(long, value_name = "NAME=VALUE", value_parser = assignment)]
    set: Vec<(String, String)>,
}

fn assignment(text: &str) -> Result<(String, String)> {
    let (name, value) = text.split_once('=').ok_or_else(|| Error::new("write `name = value`"))?;
    Ok((name.into(), value.into()))
}

impl Arguments {
    pub(crate) fn run(self, catalogue: &Catalogue, out: &mut dyn Write) -> Result<()> {
        let steering = Steering { folder: &self.run, catalogue };
        if !self.set.is_empty() {
            steering.set(&self.set)?;
        }
        if self.pause || self.resume {
            steering.pause(self.pause)?;
        }
        let store = RunStore::read(&self.run, catalogue)?;
        let state = match steering.invocation(&store)? {
            Some(invocation) if invocation.paused => "Paused",
            Some(_) => "Breeding",
            None => "Stopped",
        };
        let progress = store.progress()?;
        writeln!(out, "{state} at step {}, game {}\n", progress.next_step, progress.games)?;
        for Adjustable { name, value, .. } in Steering::adjustable(&store)? {
            writeln!(out, "{name} = {value}")?;
        }
        Ok(store.commands()?.iter().try_for_each(|order| writeln!(out, "# {order}"))?)
    }
}
