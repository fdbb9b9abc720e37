//! Starting, resuming and committing a run.

use std::collections::HashSet;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::time::Duration;

use broodmate_base::{Error, Result, shell};
use broodmate_core::search::Board;
use broodmate_model::{Individual, Settings};
use broodmate_play::{Credit, OpeningFile};
use broodmate_rating::Elo;
use broodmate_scheme::Scheme;
use broodmate_store::{Database, RUN_FORMAT, RunProgress, RunStore, run_store_path};

use crate::adapter::Mirror;
use crate::catalogue::RunCatalogue;
use crate::changes::{self, Changes};
use crate::effort::Effort;
use crate::integrity;
use crate::plan::Plan;
use crate::reference_match::ReferenceMatch;

/// A run that is open for breeding. It holds its folder's lock.
pub struct Run {
    pub(crate) folder: PathBuf,
    pub(crate) command: String,
    pub(crate) scheme: Box<dyn Scheme>,
    pub(crate) changes: Changes,
    pub(crate) board: Option<&'static Board>,
    pub(crate) openings: Option<OpeningFile>,
    pub(crate) reference_match: ReferenceMatch,
    pub(crate) max_threads: Option<NonZeroUsize>,
    pub(crate) mirror: Option<Box<dyn Mirror>>,
    pub(crate) progress: RunProgress,
    pub(crate) credits: Vec<Credit>,
    /// The workers that have unchecked games in the run.
    pub(crate) unchecked_workers: HashSet<String>,
    /// The settings given to [`Run::open`], for reopening after a rewind.
    pub(crate) given_settings: Settings,
    pub(crate) catalogue: RunCatalogue,
    pub(crate) store: RunStore,
}

impl Run {
    /// Resumes the run in `folder`, or starts one. If the settings are refused, nothing is written.
    pub fn open(folder: &Path, settings: Settings, catalogue: &RunCatalogue) -> Result<Self> {
        let (path, mut fresh) = (run_store_path(folder), None);
        if !path.exists() {
            integrity::check_no_champion(folder)?;
            fresh = Some(Plan::new(folder, settings.clone(), catalogue)?);
        }
        let open = || {
            // Another process may have started the run since `fresh` was made. Check under the
            // lock.
            let database = Database::open_as_owner(folder, &RUN_FORMAT)?;
            if RunStore::is_started(&database)? {
                let store = RunStore::resume(database, catalogue)?;
                integrity::check_not_behind(folder, &store)?;
                Self::resume(folder, store, settings, catalogue)?.rewind_past_caught_workers()
            } else {
                integrity::check_no_champion(folder)?;
                let plan = fresh.map_or_else(|| Plan::new(folder, settings.clone(), catalogue), Ok);
                Self::found(folder, database, plan?, settings, catalogue)
            }
        };
        open().map_err(|error| error.at(path.display()))
    }

    pub(crate) fn resume(
        folder: &Path,
        store: RunStore,
        given: Settings,
        catalogue: &RunCatalogue,
    ) -> Result<Self> {
        let mut settings = given.clone();
        settings.resume(store.settings()?);
        let mut plan = Plan::new(folder, settings, catalogue)?;
        let (mut changes, next) =
            (Changes::read(folder, &store, catalogue)?, store.progress()?.next_step);
        if let Some(new) = plan.changes.iter().find(|change| !changes.list().contains(change)) {
            let error = Error::new(format!("this run has no change `{new}`"));
            return Err(error.help("leave it out, and make the change with `broodmate steer`"));
        }
        plan.scheme = changes.activate(next)?;
        plan.scheme.restore(&store.checkpoint()?, next, store.archive())?;
        let mirror = plan.import.take().map(|file| file.resume(folder, &store)).transpose()?;
        Self::assemble(folder, plan, changes, store, mirror, given, catalogue)
    }

    fn found(
        folder: &Path,
        database: Database,
        mut plan: Plan,
        given: Settings,
        catalogue: &RunCatalogue,
    ) -> Result<Self> {
        let store = RunStore::start(database, plan.species, &plan.settings)?;
        plan.changes.iter().try_for_each(|change| store.add_change(change))?;
        plan.scheme.found(store.archive())?;
        let founders = plan.scheme.population();
        let mirror =
            plan.import.take().map(|file| file.start(folder, &founders, &store)).transpose()?;
        let changes = Changes::read(folder, &store, catalogue)?;
        Self::assemble(folder, plan, changes, store, mirror, given, catalogue)
    }

    fn assemble(
        folder: &Path,
        plan: Plan,
        changes: Changes,
        store: RunStore,
        mirror: Option<Box<dyn Mirror>>,
        given_settings: Settings,
        catalogue: &RunCatalogue,
    ) -> Result<Self> {
        let mut run = Self {
            folder: folder.into(),
            command: plan.command(),
            scheme: plan.scheme,
            changes,
            board: plan.board,
            openings: plan.openings.map(|file| file.read(folder)).transpose()?,
            reference_match: ReferenceMatch::new(plan.reference_seed, store.reference_results()?),
            max_threads: plan.max_threads,
            mirror,
            progress: store.progress()?,
            credits: store.credits()?.into_iter().map(Credit::absent).collect(),
            unchecked_workers: store.unchecked_workers()?,
            given_settings,
            catalogue: catalogue.clone(),
            store,
        };
        run.commit()?;
        Ok(run)
    }

    /// The number of games in the whole run.
    pub fn games(&self) -> u64 {
        self.progress.games
    }

    /// What the workers of a cluster have done for the whole run, by name.
    pub fn credits(&self) -> &[Credit] {
        &self.credits
    }

    /// The best player so far.
    pub fn champion(&self) -> Individual {
        self.scheme.champion()
    }

    /// The lead of recent champions over `greedy` at 200 nodes a move, once it has been measured.
    pub fn strength(&self) -> Option<Elo> {
        self.reference_match.strength()
    }

    /// The scheme's table of the last step, if it has one.
    pub fn bulletin(&self) -> Option<String> {
        self.scheme.bulletin()
    }

    /// Why the run is over, if one of its scheme's own rules has ended it.
    pub fn conclusion(&self) -> Option<String> {
        self.scheme.conclusion()
    }

    /// About how long a game of the next step keeps a thread busy, if it has a clock.
    pub fn game_time(&self) -> Option<Duration> {
        const TYPICAL_MOVES: u32 = 60;
        let clock = self.scheme.jobs(self.progress.next_step).first()?.control.clock?;
        Some(2 * (clock.time + TYPICAL_MOVES * clock.increment).mul_f32(0.85))
    }

    /// The effort's threads, within any limit that the run's [`Adapter`](crate::Adapter) sets.
    pub fn threads(&self, effort: &Effort) -> NonZeroUsize {
        self.max_threads.map_or(effort.threads, |max| max.min(effort.threads))
    }

    /// Warnings about skipped parts of the openings file.
    pub fn warnings(&self) -> &[String] {
        self.openings.as_ref().map_or(&[], |file| &file.warnings)
    }

    /// Whether the run keeps another program's files up to date. See [`Mirror`].
    pub fn has_mirror(&self) -> bool {
        self.mirror.is_some()
    }

    /// Commits the store, and then updates the text files to match.
    pub(crate) fn commit(&mut self) -> Result<()> {
        let (command, games, champion) = (&self.command, self.games(), self.champion());
        let past = changes::in_effect(self.changes.list())
            .filter(|change| change.step < self.progress.next_step);
        let changes: String =
            past.map(|change| format!(" --set {}", shell::quote(&change.to_string()))).collect();
        let text = format!("# Bred by: {command}{changes} --games {games}\n{}", champion.text());
        self.store.set_credits(&self.credits)?;
        let outputs = self.stage_outputs(&text)?;
        self.store.commit(&self.scheme.checkpoint()?, &self.scheme.population(), &text)?;
        outputs.write()?;
        self.mirror.as_mut().map_or(Ok(()), |mirror| mirror.publish())
    }
}
