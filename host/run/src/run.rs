//! Starting, resuming and committing a run.

use std::collections::HashSet;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::time::Duration;

use broodmate_base::{Error, Result, shell};
use broodmate_core::search::Board;
use broodmate_model::{Individual, Settings, Step};
use broodmate_play::{Credit, Entrant, OpeningFile};
use broodmate_rating::Elo;
use broodmate_scheme::Scheme;
use broodmate_store::{Database, RUN_FORMAT, RunProgress, RunStore, run_store_path};

use crate::adapter::Mirror;
use crate::catalogue::RunCatalogue;
use crate::changes::{self, Changes};
use crate::effort::Effort;
use crate::pinned::Genomes;
use crate::plan::Plan;
use crate::reference_match::{ReferenceMatch, Strength};
use crate::{integrity, pretraining};

/// A run that is open for breeding. It holds its folder's lock.
pub struct Run {
    pub(crate) folder: PathBuf,
    pub(crate) command: String,
    /// The comment lines that say how its origin was bred.
    provenance: String,
    pub(crate) opponent: Option<Entrant>,
    /// The processor time of all its steps.
    pub(crate) cpu_time: Duration,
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
        Self::open_with(folder, settings, catalogue, &Effort::default(), &mut |_| {})
    }

    /// The same. A new run learns from any `data` on the threads of `effort`, until that is stopped,
    /// and calls `on_data` with the number of positions so far.
    pub fn open_with(
        folder: &Path,
        settings: Settings,
        catalogue: &RunCatalogue,
        effort: &Effort,
        on_data: &mut dyn FnMut(u64),
    ) -> Result<Self> {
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
                let mut plan =
                    fresh.map_or_else(|| Plan::new(folder, settings.clone(), catalogue), Ok)?;
                if let Some(data) = &plan.unread_data {
                    let origin =
                        Some(pretraining::learn(folder, &plan, data, &settings, effort, on_data)?);
                    let genomes = Genomes { origin, ..plan.genomes };
                    plan = Plan::with_genomes(folder, settings.clone(), &genomes, catalogue)?;
                }
                Self::found(folder, database, plan, settings, catalogue)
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
            (Changes::read(folder, &store, &plan.genomes, catalogue)?, store.progress()?.next_step);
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
        let mut store = RunStore::start(database, plan.species, &plan.settings)?;
        if !plan.start.is_blank() {
            store.set_frozen(&plan.start.frozen)?;
        }
        plan.changes.iter().try_for_each(|change| store.add_change(change))?;
        plan.scheme.found(store.archive())?;
        let founders = plan.scheme.population();
        let mirror =
            plan.import.take().map(|file| file.start(folder, &founders, &store)).transpose()?;
        let changes = Changes::read(folder, &store, &plan.genomes, catalogue)?;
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
        plan.genomes.keep_copies(folder)?;
        let (steps, origin) = (store.step_costs_from(Step(0))?, &plan.genomes.origin);
        let seconds = steps.iter().map(|step| step.thread_seconds).sum();
        let references = steps.iter().filter_map(|step| step.reference).collect();
        let inherited = |line: &String| format!("# From: {}\n", line.trim_start_matches("From: "));
        let mut run = Self {
            folder: folder.into(),
            command: plan.command(),
            provenance: origin
                .iter()
                .flat_map(|origin| &origin.provenance)
                .map(inherited)
                .collect(),
            opponent: plan.opponent,
            cpu_time: Duration::try_from_secs_f64(seconds).unwrap_or_default(),
            scheme: plan.scheme,
            changes,
            board: plan.board,
            openings: plan.openings.map(|file| file.read(folder)).transpose()?,
            reference_match: ReferenceMatch::new(
                plan.species.game(),
                plan.seed.branch(1),
                references,
            )?,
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
        self.recent_strength().over_greedy
    }

    /// That, and their rating on the ladder of levels.
    pub fn recent_strength(&self) -> Strength {
        self.reference_match.strength()
    }

    /// The processor time of the whole run.
    pub fn cpu_time(&self) -> Duration {
        self.cpu_time
    }

    /// Drops the games that resuming does not need, but for the last `keep`. Returns the number of
    /// games that the run still has.
    pub fn prune(self, keep: u64) -> Result<u64> {
        if self.has_mirror() {
            let error =
                Error::new("a run with a gene pool file needs all its games, to restore that file");
            return Err(error.at(self.folder.display()).help("prune other runs"));
        }
        let (games, path) = (self.games(), run_store_path(&self.folder));
        let prune = || {
            let steps = self.store.step_costs_from(Step(0))?;
            let spared = steps
                .partition_point(|step| step.first_game + step.games <= games.saturating_sub(keep));
            let step =
                self.scheme.first_needed_step(self.progress.next_step).min(Step(spared as u64));
            let first = self.store.games_before(step)?.max(self.store.first_game());
            self.store.prune(step).map(|()| games - first)
        };
        prune().map_err(|error| error.at(path.display()))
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
        let text = format!(
            "# Bred by: {command}{changes} --games {games}\n{}{}",
            self.provenance,
            champion.text()
        );
        self.store.set_credits(&self.credits)?;
        let outputs = self.stage_outputs(&text)?;
        self.store.commit(&self.scheme.checkpoint()?, &self.scheme.population(), &text)?;
        outputs.write()?;
        self.mirror.as_mut().map_or(Ok(()), |mirror| mirror.publish())
    }
}
