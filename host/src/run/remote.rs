//! Steering a run from another process.

use std::fmt;
use std::path::Path;

use super::changes::{ADJUSTABLE, Changes};
use crate::files::single_spaced;
use crate::store::{self, Call, Change, Command, Order, Store};
use crate::{Catalogue, Error, Result};

#[derive(Clone, Copy)]
pub struct Remote<'a> {
    pub folder: &'a Path,
    pub catalogue: &'a Catalogue,
}

impl Remote<'_> {
    /// The call of `evolve` that is under way, if one is.
    pub fn call(self, store: &Store) -> Result<Option<Call>> {
        let is_breeding = store::FORMAT.is_owned(self.folder);
        Ok(store.call()?.filter(|_| is_breeding))
    }

    /// The settings that may change, each with the last value that was asked for and not refused.
    pub fn adjustable(store: &Store) -> Result<Vec<(String, String)>> {
        let mut settings = store.settings()?;
        settings.retain(|(name, _)| ADJUSTABLE.contains(&&**name));
        for Order { command, answer, .. } in store.orders()? {
            if let (Command::Set { name, value }, None | Some(Ok(_))) = (command, answer)
                && let Some(setting) = settings.iter_mut().find(|(own, _)| *own == name)
            {
                setting.1 = value;
            }
        }
        Ok(settings)
    }

    pub fn pause(self, paused: bool) -> Result<()> {
        if self.call(&Store::read(self.folder, self.catalogue)?)?.is_none() {
            return Err(Error::new("this run is not breeding").mend("start it with `evolve --out`"));
        }
        store::send(self.folder, &[if paused { Command::Pause } else { Command::Resume }])
    }

    /// Asks for new values, all or none. They are checked here, to spare waiting for a refusal.
    pub fn set(self, settings: &[(String, String)]) -> Result<()> {
        let store = Store::read(self.folder, self.catalogue)?;
        let (step, plain) =
            (store.standing()?.next_step, |text: &str| single_spaced(text).to_lowercase());
        let commands = settings
            .iter()
            .map(|(name, value)| Command::Set { name: plain(name), value: plain(value) });
        let commands: Vec<Command> = commands.collect();
        let waiting = store.waiting_orders()?.into_iter().map(|order| order.command);
        let changes = waiting.chain(commands.clone()).filter_map(|command| match command {
            Command::Set { name, value } => Some(Change { step, name, value }),
            _ => None,
        });
        Changes::read(self.folder, &store, self.catalogue)?.add(&changes.collect::<Vec<_>>())?;
        store::send(self.folder, &commands)
    }
}

impl fmt::Display for Order {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.command {
            Command::Pause => write!(out, "pause")?,
            Command::Resume => write!(out, "resume")?,
            Command::Set { name, value } => write!(out, "{name} = {value}")?,
        }
        match &self.answer {
            None => write!(out, ", waiting for the breeder"),
            Some(Ok(step)) => write!(out, ", from step {step}"),
            Some(Err(refusal)) => write!(out, ", refused: {refusal}"),
        }
    }
}
