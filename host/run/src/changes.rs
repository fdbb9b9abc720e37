//! Settings that change in the course of a run.
//!
//! A change names the first step that it governs. The run finishes every step before that one, makes
//! its scheme anew, and restores it as a resume would. So the changes are as much a part of a run's
//! settings as those it started with, and breed it again exactly.

use std::path::{Path, PathBuf};

use broodmate_base::{Error, Result};
use broodmate_model::{SettingChange, Settings, Step};
use broodmate_scheme::Scheme;
use broodmate_store::RunStore;

use crate::catalogue::RunCatalogue;
use crate::plan::Plan;

/// The settings on which no checkpoint, recipe or ID depends.
pub const ADJUSTABLE: &[&str] = &[
    "buffer steps",
    "crossover chance",
    "crossover points",
    "crowding factor",
    "crowding group size",
    "crowding selection size",
    "draw kill probability",
    "elite",
    "game time",
    "game time increment",
    "games each",
    "inversion chance",
    "lambda",
    "leaders",
    "learning rate",
    "matchups",
    "maximum game time",
    "minimum game time",
    "mutation chance",
    "mutation points",
    "mutation range",
    "network buffer",
    "network lambda",
    "network rate",
    "network reuse",
    "network start",
    "niches",
    "opening plies",
    "opponents",
    "oscillating time",
    "pool swap interval",
    "position reuse",
    "roulette power",
    "scoring",
    "selection",
    "selection rate",
    "share removed",
    "time doubling",
    "time per move",
    "weight decay",
];

/// The settings that a run started with, and every change to them.
#[derive(Clone)]
pub struct Changes {
    folder: PathBuf,
    catalogue: RunCatalogue,
    initial: Vec<(String, String)>,
    /// In the order they take effect.
    list: Vec<SettingChange>,
    /// How many of them the run's scheme was made with.
    in_force: usize,
}

/// The changes of a sorted `list`, without those that a later one replaces at the same step.
pub fn in_effect(list: &[SettingChange]) -> impl Iterator<Item = &SettingChange> {
    list.chunk_by(|a, b| a.step == b.step).flat_map(|step| {
        let is_last = |&(place, own): &(usize, &SettingChange)| {
            step[place + 1..].iter().all(|later| later.name != own.name)
        };
        step.iter().enumerate().filter(is_last).map(|(_, change)| change)
    })
}

impl Changes {
    pub fn new(folder: &Path, initial: Vec<(String, String)>, catalogue: &RunCatalogue) -> Self {
        let (folder, catalogue) = (folder.into(), catalogue.clone());
        Self { folder, catalogue, initial, list: Vec::new(), in_force: 0 }
    }

    /// Those that `store` has recorded, none of them yet in force.
    pub fn read(folder: &Path, store: &RunStore, catalogue: &RunCatalogue) -> Result<Self> {
        Ok(Self { list: store.changes()?, ..Self::new(folder, store.settings()?, catalogue) })
    }

    pub fn list(&self) -> &[SettingChange] {
        &self.list
    }

    /// Adds all of `more`, or none if the scheme would ever refuse them.
    pub fn add(&mut self, more: &[SettingChange]) -> Result<()> {
        let mut trial = self.clone();
        for change in more {
            if !ADJUSTABLE.contains(&&*change.name) {
                let names = self.initial.iter().map(|(name, _)| &**name);
                let adjustable = names.clone().filter(|own| ADJUSTABLE.contains(own));
                let error = Error::new(format!("`{}` cannot change during a run", change.name));
                return Err(match names.clone().any(|own| own == change.name) {
                    true => error.choose_from(adjustable),
                    false => error.suggest(&change.name, adjustable),
                });
            }
            trial.list.insert(trial.count_by(change.step), change.clone());
        }
        for change in &trial.list[trial.in_force.saturating_sub(1)..] {
            trial.scheme_at(change.step)?;
        }
        *self = trial;
        Ok(())
    }

    /// Whether `step` has to wait for a change that is not yet in force.
    pub fn are_due_by(&self, step: Step) -> bool {
        self.count_by(step) > self.in_force
    }

    /// A scheme with the settings of `step`, which is yet to be founded or restored.
    pub fn enforce(&mut self, step: Step) -> Result<Box<dyn Scheme>> {
        self.in_force = self.count_by(step);
        self.scheme_at(step)
    }

    fn count_by(&self, step: Step) -> usize {
        self.list.partition_point(|change| change.step <= step)
    }

    fn scheme_at(&self, step: Step) -> Result<Box<dyn Scheme>> {
        let mut settings = Settings::default();
        settings.resume(self.initial.clone());
        self.list[..self.count_by(step)].iter().for_each(|change| settings.amend(change));
        Ok(Plan::new(&self.folder, settings, &self.catalogue)?.scheme)
    }
}
