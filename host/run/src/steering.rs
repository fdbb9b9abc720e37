//! Steering a run from another process.

use std::path::Path;

use broodmate_base::{Error, Result, single_spaced};
use broodmate_model::SettingChange;
use broodmate_store::{Command, Invocation, QueuedCommand, RUN_FORMAT, RunStore, send_commands};

use crate::catalogue::RunCatalogue;
use crate::changes::{ADJUSTABLE, Changes};
use crate::pinned::Genomes;

/// Pauses a run or changes its settings, through the command queue in its store.
#[derive(Clone, Copy)]
pub struct Steering<'a> {
    /// The run's folder.
    pub folder: &'a Path,
    /// What the run's settings can name.
    pub catalogue: &'a RunCatalogue,
}

impl Steering<'_> {
    /// The call of `evolve` that is under way, if one is.
    pub fn invocation(self, store: &RunStore) -> Result<Option<Invocation>> {
        let is_breeding = RUN_FORMAT.is_owned(self.folder);
        Ok(store.invocation()?.filter(|_| is_breeding))
    }

    /// The settings that may change, each with the last value that was asked for and not refused.
    pub fn adjustable(store: &RunStore) -> Result<Vec<(String, String)>> {
        let mut settings = store.settings()?;
        settings.retain(|(name, _)| ADJUSTABLE.contains(&&**name));
        for QueuedCommand { command, answer, .. } in store.commands()? {
            if let (Command::Set { name, value }, None | Some(Ok(_))) = (command, answer)
                && let Some(setting) = settings.iter_mut().find(|(known, _)| *known == name)
            {
                setting.1 = value;
            }
        }
        Ok(settings)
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
