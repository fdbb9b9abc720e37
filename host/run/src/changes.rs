//! Settings that change during a run.
//!
//! A change names the first step that it applies to. The run finishes every earlier step, builds a
//! new scheme, and restores it as a resume would. So the initial settings and the changes together
//! reproduce the run exactly.

use std::path::{Path, PathBuf};

use broodmate_base::{Error, Result};
use broodmate_model::{SettingChange, Settings, Step};
use broodmate_scheme::Scheme;
use broodmate_store::RunStore;

use crate::catalogue::RunCatalogue;
use crate::pinned::Genomes;
use crate::plan::Plan;

/// The settings that may change during a run. No checkpoint, recipe or ID depends on them.
pub(crate) const ADJUSTABLE: &[&str] = &[
    "adjudicated share",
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
    "restart share",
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
pub(crate) struct Changes {
    folder: PathBuf,
    catalogue: RunCatalogue,
    initial: Vec<(String, String)>,
    genomes: Genomes,
    /// In the order they take effect.
    list: Vec<SettingChange>,
    /// How many of `list` the current scheme was built with.
    in_force: usize,
}

/// The changes of a sorted `list`, without those that a later one replaces at the same step.
pub(crate) fn in_effect(list: &[SettingChange]) -> impl Iterator<Item = &SettingChange> {
    list.chunk_by(|a, b| a.step == b.step).flat_map(|step| {
        let is_last = |&(index, change): &(usize, &SettingChange)| {
            step[index + 1..].iter().all(|later| later.name != change.name)
        };
        step.iter().enumerate().filter(is_last).map(|(_, change)| change)
    })
}

impl Changes {
    pub fn new(
        folder: &Path,
        initial: Vec<(String, String)>,
        genomes: &Genomes,
        catalogue: &RunCatalogue,
    ) -> Self {
        let (folder, catalogue) = (folder.into(), catalogue.clone());
        Self { folder, catalogue, initial, genomes: genomes.clone(), list: Vec::new(), in_force: 0 }
    }

    /// The changes that `store` has recorded, with none in force yet.
    pub fn read(
        folder: &Path,
        store: &RunStore,
        genomes: &Genomes,
        catalogue: &RunCatalogue,
    ) -> Result<Self> {
        Ok(Self {
            list: store.changes()?,
            ..Self::new(folder, store.settings()?, genomes, catalogue)
        })
    }

    pub fn list(&self) -> &[SettingChange] {
        &self.list
    }

    /// Adds all of `more`, or none if the scheme would ever refuse them.
    pub fn add(&mut self, more: &[SettingChange]) -> Result<()> {
        let mut updated = self.clone();
        for change in more {
            if !ADJUSTABLE.contains(&&*change.name) {
                let names = self.initial.iter().map(|(name, _)| &**name);
                let adjustable = names.clone().filter(|name| ADJUSTABLE.contains(name));
                let error = Error::new(format!("`{}` cannot change during a run", change.name));
                return Err(match names.clone().any(|name| name == change.name) {
                    true => error.choose_from(adjustable),
                    false => error.suggest(&change.name, adjustable),
                });
            }
            updated.list.insert(updated.count_by(change.step), change.clone());
        }
        for change in &updated.list[updated.in_force.saturating_sub(1)..] {
            updated.scheme_at(change.step)?;
        }
        *self = updated;
        Ok(())
    }

    /// Whether `step` has to wait for a change that is not yet in force.
    pub fn are_due_by(&self, step: Step) -> bool {
        self.count_by(step) > self.in_force
    }

    /// Puts the changes up to `step` in force, and returns a scheme that has yet to be founded or
    /// restored.
    pub fn activate(&mut self, step: Step) -> Result<Box<dyn Scheme>> {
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
        Ok(Plan::with_genomes(&self.folder, settings, &self.genomes, &self.catalogue)?.scheme)
    }
}
