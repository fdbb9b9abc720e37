//! Steering a run from another process.

use std::path::Path;

use broodmate_base::{Error, Result, single_spaced};
use broodmate_model::{SettingChange, Step};
use broodmate_store::{Command, Invocation, RUN_FORMAT, RunStore, send_commands};

use crate::catalogue::RunCatalogue;
use crate::changes::{ADJUSTABLE, Changes, in_effect};
use crate::pinned::Genomes;

/// Pauses a run or changes its settings, through the command queue in its store.
#[derive(Clone, Copy)]
pub struct Steering<'a> {
    /// The run's folder.
    pub folder: &'a Path,
    /// What the run's settings can name.
    pub catalogue: &'a RunCatalogue,
}

/// A setting that may change during a run.
pub struct Adjustable {
    /// Its name.
    pub name: String,
    /// The value in force.
    pub value: String,
    /// The values to come, each with its first step unless the breeder has yet to see it.
    pub pending: Vec<(String, Option<Step>)>,
}

impl Steering<'_> {
    /// The call of `evolve` that is under way, if one is.
    pub fn invocation(self, store: &RunStore) -> Result<Option<Invocation>> {
        let is_breeding = RUN_FORMAT.is_owned(self.folder);
        Ok(store.invocation()?.filter(|_| is_breeding))
    }

    /// The settings that may change.
    pub fn adjustable(store: &RunStore) -> Result<Vec<Adjustable>> {
        let (now, changes, waiting) =
            (store.progress()?.next_step, store.changes()?, store.waiting_commands()?);
        let describe = |(name, first): (String, String)| {
            let (past, planned): (Vec<_>, Vec<_>) =
                in_effect(&changes).filter(|own| own.name == name).partition(|own| own.step <= now);
            let asked = waiting.iter().filter_map(|queued| match &queued.command {
                Command::Set { name: own, value } if *own == name => Some((value.clone(), None)),
                _ => None,
            });
            let planned = planned.into_iter().map(|own| (own.value.clone(), Some(own.step)));
            let value = past.last().map_or(first, |last| last.value.clone());
            Adjustable { pending: asked.chain(planned).collect(), name, value }
        };
        let settings = store.settings()?.into_iter();
        Ok(settings.filter(|(name, _)| ADJUSTABLE.contains(&&**name)).map(describe).collect())
    }

    /// Asks the run to pause or to continue. Fails if it is not breeding.
    pub fn pause(self, paused: bool) -> Result<()> {
        if self.invocation(&RunStore::read(self.folder, self.catalogue)?)?.is_none() {
            return Err(Error::new("this run is not breeding").help("start it with `evolve --out`"));
        }
        send_commands(self.folder, &[if paused { Command::Pause } else { Command::Resume }])
    }

    /// Asks for new values, all or none. They are checked here too, so that a mistake is reported
    /// at once.
    pub fn set(self, settings: &[(String, String)]) -> Result<()> {
        let store = RunStore::read(self.folder, self.catalogue)?;
        let (step, normalise) =
            (store.progress()?.next_step, |text: &str| single_spaced(text).to_lowercase());
        let commands = settings
            .iter()
            .map(|(name, value)| Command::Set { name: normalise(name), value: normalise(value) });
        let commands: Vec<Command> = commands.collect();
        let waiting = store.waiting_commands()?.into_iter().map(|queued| queued.command);
        let changes = waiting.chain(commands.clone()).filter_map(|command| match command {
            Command::Set { name, value } => Some(SettingChange { step, name, value }),
            _ => None,
        });
        Changes::read(self.folder, &store, &Genomes::default(), self.catalogue)?
            .add(&changes.collect::<Vec<_>>())?;
        send_commands(self.folder, &commands)
    }
}
