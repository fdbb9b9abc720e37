//! The hooks by which a run starts from another program's files, and keeps them up to date.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use broodmate_base::Result;
use broodmate_model::{AnySpecies, Individual, Settings, SpeciesCatalogue, Step};
use broodmate_scheme::Founders;
use broodmate_store::RunStore;

/// Support for another program's config files and records.
pub trait Adapter: Sync {
    /// Removes from `settings` any limit on the threads of one call, and returns it.
    fn thread_limit(&self, settings: &mut Settings) -> Result<Option<NonZeroUsize>>;

    /// The files that `settings` name for the run in `folder`, if any.
    fn import(
        &self,
        folder: &Path,
        settings: &mut Settings,
        catalogue: &SpeciesCatalogue,
    ) -> Result<Option<Box<dyn Import>>>;

    /// Reads the adapter's own settings, after the `scheme` has read its.
    fn claim_settings(&self, scheme: &str, settings: &mut Settings) -> Result<()>;

    /// Rewrites a run's stored `settings`, so that they start it again from any folder.
    fn export_settings(
        &self,
        settings: &mut Vec<(String, String)>,
        folder: &Path,
        store: &RunStore,
    ) -> Result<()>;
}

/// Another program's files, found but not yet changed.
pub trait Import {
    /// The species and the scheme of a run that names neither.
    fn defaults(&self) -> (AnySpecies, &'static str);

    /// The genomes that a new run of `species` starts from.
    fn take_founders(&mut self, species: AnySpecies, settings: &Settings) -> Result<Founders>;

    /// Refuses files that a new run cannot add to. Mistakes in the settings are reported first.
    fn check(&mut self) -> Result<()>;

    /// Adds a new run's first `population` to the files.
    fn start(
        self: Box<Self>,
        folder: &Path,
        population: &[Vec<Individual>],
        store: &RunStore,
    ) -> Result<Box<dyn Mirror>>;

    /// Brings the files of a stored run up to its last commit.
    fn resume(self: Box<Self>, folder: &Path, store: &RunStore) -> Result<Box<dyn Mirror>>;
}

/// Another program's files, kept in step with the store.
pub trait Mirror {
    /// Records the `living` population after a step of `games` games. The store already has the
    /// step.
    fn add_step(
        &mut self,
        living: &[Vec<Individual>],
        games: usize,
        store: &RunStore,
    ) -> Result<()>;

    /// Writes what the store has just committed.
    fn publish(&mut self) -> Result<()>;

    /// Truncates the files to the start of `step`.
    fn rewind(&self, step: Step, store: &RunStore) -> Result<()>;

    /// Where a copy of the champion goes.
    fn champion_copy(&self) -> PathBuf;
}
