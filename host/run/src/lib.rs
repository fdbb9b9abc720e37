//! A run: a folder, and the loop that breeds into it.

mod adapter;
mod catalogue;
mod changes;
mod commands;
mod config;
mod loss;
mod outputs;
mod plan;
mod recheck;
mod reference_match;
mod requests;
mod steering;

use std::collections::HashSet;
use std::num::NonZeroUsize;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use broodmate_base::{Error, Result, Stop, Timestamp, all_cores};
use broodmate_cluster::{Cluster, Coordinator};
use broodmate_core::search::Board;
use broodmate_model::{Individual, Outcome, Settings, Step};
use broodmate_play::{Credit, Executor, Job, LocalExecutor, OpeningFile};
use broodmate_rating::Elo;
use broodmate_scheme::Scheme;
use broodmate_store::{
    Database, Invocation, RUN_FORMAT, RunProgress, RunStore, StepRecord, run_store_path,
};

pub use adapter::{Adapter, Import, Mirror};
pub use catalogue::RunCatalogue;
pub use config::config_text;
pub use plan::Plan;
pub use steering::Steering;

use changes::Changes;
use recheck::Recheck;
use reference_match::ReferenceMatch;
use requests::Requests;

/// The time between commits, which is the most work that a kill loses besides the steps in play.
const COMMIT_INTERVAL: RangeInclusive<Duration> =
    Duration::from_millis(500)..=Duration::from_secs(2);
/// Within that range the interval is this many times as long as a commit, for slow disks.
const INTERVAL_PER_COMMIT_TIME: u32 = 33;

/// How long one call of [`Run::evolve`] lasts, and on how many threads. None of this is stored,
/// and none of it changes what is bred.
#[derive(Clone, Debug)]
pub struct Effort {
    /// End with the step in which the whole run reaches this many games.
    pub games: Option<u64>,
    /// End with the step in which this call has lasted this long.
    pub time: Option<Duration>,
    /// End at once, dropping the step in play, when this is raised.
    pub stop: Stop,
    /// All the machine's, by default.
    pub threads: NonZeroUsize,
    /// With one, its workers play the games, and the threads here only replay some.
    pub cluster: Option<Cluster>,
    pub requests: Arc<Requests>,
}

impl Default for Effort {
    /// No limit but [`stop`](Self::stop).
    fn default() -> Self {
        let threads = all_cores();
        let (stop, requests) = Default::default();
        Self { games: None, time: None, stop, threads, cluster: None, requests }
    }
}

/// A run that is open for breeding. It holds its folder's lock.
pub struct Run {
    folder: PathBuf,
    command: String,
    scheme: Box<dyn Scheme>,
    changes: Changes,
    board: Option<&'static Board>,
    openings: Option<OpeningFile>,
    gauge: ReferenceMatch,
    most_threads: Option<NonZeroUsize>,
    mirror: Option<Box<dyn Mirror>>,
    standing: RunProgress,
    credits: Vec<Credit>,
    /// The workers that have unchecked games in the run.
    unchecked_workers: HashSet<String>,
    /// What it was opened with, to open it again after going back.
    given_settings: Settings,
    catalogue: RunCatalogue,
    store: RunStore,
}

/// Why breeding with one executor has ended.
#[derive(PartialEq)]
enum Ending {
    /// The effort is spent.
    Done,
    /// A worker was caught, and the run or the steps in play may hold its games.
    Caught,
}

impl Run {
    /// Resumes the run in `folder`, or starts one. If the settings are refused, nothing is written.
    pub fn open(folder: &Path, settings: Settings, catalogue: &RunCatalogue) -> Result<Self> {
        let (path, mut fresh) = (run_store_path(folder), None);
        if !path.exists() {
            loss::check_no_champion(folder)?;
            fresh = Some(Plan::new(folder, settings.clone(), catalogue)?);
        }
        let open = || {
            // Only under the lock is it certain whether the `fresh` plan is the one that counts.
            let database = Database::open_as_owner(folder, &RUN_FORMAT)?;
            if RunStore::is_started(&database)? {
                let store = RunStore::resume(database, catalogue)?;
                loss::check_not_behind(folder, &store)?;
                Self::resume(folder, store, settings, catalogue)?.rewind_past_suspects()
            } else {
                loss::check_no_champion(folder)?;
                let plan = fresh.map_or_else(|| Plan::new(folder, settings.clone(), catalogue), Ok);
                Self::found(folder, database, plan?, settings, catalogue)
            }
        };
        open().map_err(|error| error.at(path.display()))
    }

    fn resume(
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
        plan.scheme = changes.enforce(next)?;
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
            gauge: ReferenceMatch::new(plan.gauge_seed, store.reference_results()?),
            most_threads: plan.most_threads,
            mirror,
            standing: store.progress()?,
            credits: store.credits()?.into_iter().map(Credit::absent).collect(),
            unchecked_workers: store.unchecked_workers()?,
            given_settings,
            catalogue: catalogue.clone(),
            store,
        };
        run.commit()?;
        Ok(run)
    }

    /// Breeds, calling `on_step` after each step. If a worker of a cluster is caught, the run goes
    /// back to check its games, so [`games`](Self::games) may fall.
    ///
    /// An error leaves a step half bred, so it takes the run with it; open the folder again to go
    /// on from the last commit.
    pub fn evolve(mut self, effort: &Effort, mut on_step: impl FnMut(&Self)) -> Result<Self> {
        let path = run_store_path(&self.folder);
        let in_store = |error: Error| error.at(path.display());
        let mut executor = self.executor(effort)?;
        let (started, mut call) = (Instant::now(), self.announce(effort).map_err(in_store)?);
        loop {
            let ending = self.breed(&mut *executor, effort, &mut call, started, &mut on_step);
            let ending = ending.map_err(in_store)?;
            if effort.cluster.is_some() {
                self.credits = executor.finish();
            }
            self = self.commit().and_then(|()| self.rewind_past_suspects()).map_err(in_store)?;
            if ending == Ending::Done {
                return Ok(self);
            }
            executor = self.executor(effort)?;
        }
    }

    fn executor(&self, effort: &Effort) -> Result<Box<dyn Executor>> {
        let (species, threads, stop) =
            (self.store.species(), self.threads(effort), effort.stop.clone());
        Ok(match &effort.cluster {
            Some(cluster) => {
                Box::new(Coordinator::start(cluster, vec![species], threads, &self.credits, stop)?)
            }
            None => Box::new(LocalExecutor::start(species.game(), threads, stop)?),
        })
    }

    /// The games of the whole run.
    pub fn games(&self) -> u64 {
        self.standing.games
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
        self.gauge.strength()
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
        let clock = self.scheme.jobs(self.standing.next_step).first()?.control.clock?;
        Some(2 * (clock.time + TYPICAL_MOVES * clock.increment).mul_f32(0.85))
    }

    /// The effort's threads, within the setting `maximum simultaneous games`.
    pub fn threads(&self, effort: &Effort) -> NonZeroUsize {
        self.most_threads.map_or(effort.threads, |most| most.min(effort.threads))
    }

    /// What was passed over in the files that it has read.
    pub fn warnings(&self) -> &[String] {
        self.openings.as_ref().map_or(&[], |file| &file.warnings)
    }

    pub fn has_mirror(&self) -> bool {
        self.mirror.is_some()
    }

    fn breed(
        &mut self,
        executor: &mut dyn Executor,
        effort: &Effort,
        call: &mut Invocation,
        started: Instant,
        mut on_step: impl FnMut(&Self),
    ) -> Result<Ending> {
        let (mut last_step, mut submitted) = (Instant::now(), self.standing);
        let (mut next_commit, mut recheck) =
            (last_step + *COMMIT_INTERVAL.start(), Recheck::default());
        self.submit(executor, &mut recheck, &mut submitted, effort)?;
        let has_time =
            || effort.time.is_none_or(|time| started.elapsed() < time) && !effort.stop.is_raised();
        while has_time() {
            if executor.has_caught_worker() {
                self.credits = executor.credits().into();
                self.commit()?;
                if self.store.first_suspect_step()?.is_some() || self.store.has_rewound_games()? {
                    return Ok(Ending::Caught);
                }
                continue;
            }
            let Some(games) = executor.collect() else {
                if effort.requests.quit.is_on()
                    || self.conclusion().is_some()
                    || effort.games.is_some_and(|games| self.games() >= games)
                {
                    break;
                }
                self.rest(*call, effort, has_time)?;
                self.submit(executor, &mut recheck, &mut submitted, effort)?;
                last_step = Instant::now();
                continue;
            };
            let workers = executor.unchecked().iter().cloned().chain(std::iter::repeat(None));
            let games = games.into_iter().zip(workers).map(|((job, game), by)| (job, game, by));
            let games = recheck.close(games.collect(), &self.store);
            self.note_unchecked(&games)?;
            let (jobs, outcomes): (Vec<Job>, Vec<Outcome>) =
                games.into_iter().map(|(job, outcome, _)| (job, outcome)).unzip();
            let before = self.standing;
            self.scheme.use_threads(self.threads(effort));
            self.scheme.breed(before.next_step, &outcomes, self.store.archive())?;
            self.standing = before.after(jobs.len());
            self.take_orders(submitted.next_step, effort)?;
            // The other threads get their work before this one turns to the books.
            self.submit(executor, &mut recheck, &mut submitted, effort)?;

            let elapsed = std::mem::replace(&mut last_step, Instant::now()).elapsed();
            if effort.cluster.is_some() {
                self.credits = executor.credits().into();
                call.threads = self.credits.iter().map(|own| own.threads).sum::<usize>().max(1);
                self.store.set_invocation(call)?;
            }
            let record = self.assess(before.next_step, elapsed.mul_f64(call.threads as f64));
            self.store.add_step(&record, before.games, &jobs, &outcomes)?;
            if let Some(files) = &mut self.mirror {
                files.add_step(&self.scheme.population(), jobs.len(), &self.store)?;
            }
            let now = Instant::now();
            if now >= next_commit {
                self.commit()?;
                let interval = now.elapsed() * INTERVAL_PER_COMMIT_TIME;
                next_commit = Instant::now()
                    + interval.clamp(*COMMIT_INTERVAL.start(), *COMMIT_INTERVAL.end());
            }
            on_step(self);
        }
        Ok(Ending::Done)
    }

    /// Submits every step that the scheme's lag allows and the effort wants.
    fn submit(
        &self,
        executor: &mut dyn Executor,
        recheck: &mut Recheck,
        submitted: &mut RunProgress,
        effort: &Effort,
    ) -> Result<()> {
        while submitted.next_step.0 <= self.standing.next_step.0 + self.scheme.lag()
            && effort.games.is_none_or(|games| submitted.games < games)
            && !effort.requests.holds_back()
            && !self.changes.are_due_by(submitted.next_step)
            && self.conclusion().is_none()
        {
            let mut jobs = self.scheme.jobs(submitted.next_step);
            for job in &mut jobs {
                job.wants_lines |= self.has_mirror();
                job.board = job.board.or(self.board);
                self.openings.iter().for_each(|file| file.open(job));
            }
            let first_game = submitted.games;
            *submitted = submitted.after(jobs.len());
            executor.submit(recheck.open(jobs, first_game, &self.credits, &self.store)?);
        }
        Ok(())
    }

    fn assess(&mut self, step: Step, thread_time: Duration) -> StepRecord {
        let champion = self.champion();
        StepRecord {
            step,
            champion: champion.id,
            summary: champion.summary().into_iter().map(|(_, value)| value).collect(),
            reference_half_points: self.gauge.measure(&champion, self.standing.games),
            finished: Timestamp::now(),
            thread_time,
        }
    }

    /// Commits the store, and then brings the text files into line with it.
    fn commit(&mut self) -> Result<()> {
        let (command, games, champion) = (&self.command, self.games(), self.champion());
        let past = changes::in_effect(self.changes.list())
            .filter(|own| own.step < self.standing.next_step);
        let changes: String = past.map(|change| format!(" --set '{change}'")).collect();
        let text = format!("# Bred by: {command}{changes} --games {games}\n{}", champion.text());
        self.store.set_credits(&self.credits)?;
        let outputs = self.stage_outputs(&text)?;
        self.store.commit(&self.scheme.checkpoint()?, &self.scheme.population(), &text)?;
        outputs.write()?;
        self.mirror.as_mut().map_or(Ok(()), |mirror| mirror.publish())
    }
}
