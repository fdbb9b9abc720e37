//! The breeding loop.

use std::num::NonZeroUsize;
use std::ops::RangeInclusive;
use std::time::{Duration, Instant};

use broodmate_base::{Error, Result, Timestamp, shell};
use broodmate_cluster::Coordinator;
use broodmate_model::{Individual, Outcome, Step};
use broodmate_play::{Entrant, Executor, Job, LocalExecutor};
use broodmate_store::{Invocation, RUN_FORMAT, RunProgress, StepRecord, run_store_path};
use cpu_time::ProcessTime;

use crate::effort::Effort;
use crate::opponent::{self, AGAINST};
use crate::recheck::Recheck;
use crate::run::Run;

/// The range of the time between commits. A kill loses at most this much, plus the steps in play.
const COMMIT_INTERVAL: RangeInclusive<Duration> =
    Duration::from_millis(500)..=Duration::from_secs(2);
/// Within that range, the interval is this many times the duration of a commit, so that a slow disk
/// takes about 3% of the time.
const INTERVAL_PER_COMMIT_TIME: u32 = 33;

/// Why breeding with one executor has ended.
#[derive(PartialEq)]
enum LoopExit {
    /// A limit was reached, or the run was stopped.
    Done,
    /// A worker was caught, and the run or the steps in play may hold its games.
    Caught,
}

impl Run {
    /// Breeds, calling `on_step` after each step. If a cluster worker is caught forging results,
    /// the run rewinds to check its games, so [`games`](Self::games) may fall.
    ///
    /// An error can leave a step half bred, so it consumes the run. Open the folder again to
    /// continue from the last commit.
    pub fn evolve(mut self, effort: &Effort, mut on_step: impl FnMut(&Self)) -> Result<Self> {
        let path = run_store_path(&self.folder);
        let in_store = |error: Error| error.at(path.display());
        let (mut executor, _heartbeat) =
            (self.executor(effort)?, RUN_FORMAT.heartbeat(&self.folder));
        let (started, mut invocation) =
            (Instant::now(), self.start_invocation(effort).map_err(in_store)?);
        loop {
            let exit = self.breed(&mut *executor, effort, &mut invocation, started, &mut on_step);
            let exit = exit.map_err(in_store)?;
            if effort.cluster.is_some() {
                self.credits = executor.finish();
            }
            self =
                self.commit().and_then(|()| self.rewind_past_caught_workers()).map_err(in_store)?;
            if exit == LoopExit::Done {
                return Ok(self);
            }
            executor = self.executor(effort)?;
        }
    }

    fn executor(&self, effort: &Effort) -> Result<Box<dyn Executor>> {
        let (species, threads, stop) =
            (self.store.species(), self.threads(effort), effort.stop.clone());
        let (game, opponent) = (species.game(), self.opponent.as_ref());
        if let Some(Entrant { name, .. }) = opponent.filter(|own| !own.spec.is_local()) {
            if effort.cluster.is_some() {
                return Err(Error::new("a worker runs no commands")
                    .at(name)
                    .help("leave out --nats"));
            } else if self.given_settings.peek(AGAINST).is_none() {
                // The folder may be someone else's.
                let error =
                    Error::new("this run plays a program, which is started only if you name it");
                let stored = shell::quote(&self.store.opponent_name()?);
                return Err(error.help(format!("add --against {stored}")));
            }
        }
        Ok(match &effort.cluster {
            Some(cluster) => {
                let other = opponent.and_then(|own| own.spec.genome()).map(Individual::species);
                let species = [species].into_iter().chain(other).collect();
                Box::new(Coordinator::start(cluster, species, threads, &self.credits, stop)?)
            }
            None => {
                let engine =
                    opponent.map_or(Ok(None), |own| opponent::start_engine(game, own, &stop))?;
                Box::new(LocalExecutor::with_outside(game, threads, stop, engine)?)
            }
        })
    }

    /// The breeding loop: collect a step, breed from it, submit the next, record it, commit if due.
    fn breed(
        &mut self,
        executor: &mut dyn Executor,
        effort: &Effort,
        invocation: &mut Invocation,
        started: Instant,
        mut on_step: impl FnMut(&Self),
    ) -> Result<LoopExit> {
        let (mut last_step, mut submitted) = (Instant::now(), self.progress);
        let (mut next_commit, mut recheck) =
            (last_step + *COMMIT_INTERVAL.start(), Recheck::default());
        self.submit(executor, &mut recheck, &mut submitted, effort)?;
        let has_time =
            || effort.time.is_none_or(|time| started.elapsed() < time) && !effort.stop.is_raised();
        let mut last_cpu_time = ProcessTime::try_now()?;
        while has_time() && effort.cpu_time.is_none_or(|most| self.cpu_time < most) {
            if executor.has_caught_worker() {
                self.credits = executor.credits().into();
                self.commit()?;
                if self.store.first_suspect_step()?.is_some() || self.store.has_rewound_games()? {
                    return Ok(LoopExit::Caught);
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
                self.pause_and_apply_changes(*invocation, effort, has_time)?;
                self.submit(executor, &mut recheck, &mut submitted, effort)?;
                last_step = Instant::now();
                continue;
            };
            let workers = executor.unchecked().iter().cloned().chain(std::iter::repeat(None));
            let games = games.into_iter().zip(workers).map(|((job, game), by)| (job, game, by));
            let games = recheck.close(games.collect(), &self.store);
            self.record_unchecked(&games)?;
            let (jobs, outcomes): (Vec<Job>, Vec<Outcome>) =
                games.into_iter().map(|(job, outcome, _)| (job, outcome)).unzip();
            let before = self.progress;
            self.scheme.use_threads(self.training_threads(effort));
            self.scheme.breed(before.next_step, &outcomes, self.store.archive())?;
            self.progress = before.after(jobs.len());
            self.apply_commands(submitted.next_step, effort)?;
            // Submit first, so that games are played while this thread writes the store.
            self.submit(executor, &mut recheck, &mut submitted, effort)?;

            let elapsed = std::mem::replace(&mut last_step, Instant::now()).elapsed();
            let used =
                std::mem::replace(&mut last_cpu_time, ProcessTime::try_now()?).try_elapsed()?;
            if effort.cluster.is_some() {
                self.credits = executor.credits().into();
                invocation.threads =
                    self.credits.iter().map(|credit| credit.threads).sum::<usize>().max(1);
                self.store.set_invocation(invocation)?;
            }
            // Other threads of this process may be doing other work.
            let available = elapsed.mul_f64(invocation.threads as f64);
            let cpu_time = if effort.cluster.is_some() { available } else { used.min(available) };
            self.cpu_time += cpu_time;
            let record = self.step_record(before.next_step, cpu_time);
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
        Ok(LoopExit::Done)
    }

    /// Training overlaps play, so it takes only half the threads, unless workers play the games.
    fn training_threads(&self, effort: &Effort) -> NonZeroUsize {
        const HALF: NonZeroUsize = NonZeroUsize::new(2).unwrap();
        let threads = self.threads(effort);
        if effort.cluster.is_some() { threads } else { threads.div_ceil(HALF) }
    }

    /// Submits every step that the scheme's lag and the effort's limits allow.
    fn submit(
        &self,
        executor: &mut dyn Executor,
        recheck: &mut Recheck,
        submitted: &mut RunProgress,
        effort: &Effort,
    ) -> Result<()> {
        while submitted.next_step.0 <= self.progress.next_step.0 + self.scheme.lag()
            && effort.games.is_none_or(|games| submitted.games < games)
            && !effort.requests.blocks_new_steps()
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

    fn step_record(&mut self, step: Step, thread_time: Duration) -> StepRecord {
        let champion = self.champion();
        StepRecord {
            step,
            champion: champion.id,
            summary: champion.summary().into_iter().map(|(_, value)| value).collect(),
            reference: self.reference_match.measure(&champion, self.progress.games),
            finished: Timestamp::now(),
            thread_time,
        }
    }
}
