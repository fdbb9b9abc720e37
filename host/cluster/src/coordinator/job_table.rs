//! The state of each job in the open steps.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use broodmate_model::Outcome;
use broodmate_play::Job;

use super::registry::WorkerIndex;

/// Exponential backoff: a job's timeout doubles each time it is offered again, up to this many
/// times.
const MAX_DOUBLINGS: u32 = 5;

enum State {
    Unoffered,
    /// Sent in a batch of `games` games per thread.
    Offered {
        since: Instant,
        games: u32,
    },
    /// The coordinator is playing it, perhaps to check a worker's claim.
    Replaying(Option<(WorkerIndex, Outcome)>),
    /// It passed the rule check, but was not replayed.
    Unchecked(WorkerIndex, Outcome),
    /// The coordinator played it. It is credited to the worker whose claim matched, if any.
    Checked(Option<WorkerIndex>, Outcome),
}

struct Slot {
    job: Job,
    state: State,
    reoffers: u32,
}

#[derive(Default)]
pub(crate) struct JobTable {
    /// The number of the job in the first slot.
    first_open: u64,
    slots: VecDeque<Slot>,
    /// How many slots each step has.
    steps: VecDeque<usize>,
    /// How many leading slots are known to have their outcomes.
    settled: usize,
    /// Whether any slot may be unoffered.
    has_offers: bool,
}

impl JobTable {
    pub fn open(&mut self, jobs: Vec<Job>) {
        self.steps.push_back(jobs.len());
        let slot = |job| Slot { job, state: State::Unoffered, reoffers: 0 };
        self.slots.extend(jobs.into_iter().map(slot));
        self.has_offers = true;
    }

    pub fn first_open(&self) -> u64 {
        self.first_open
    }

    pub fn next_number(&self) -> u64 {
        self.first_open + self.slots.len() as u64
    }

    pub fn is_empty(&self) -> bool {
        self.slots.is_empty()
    }

    pub fn has_offers(&self) -> bool {
        self.has_offers
    }

    /// Whether any job has been offered twice.
    pub fn has_duplicates(&self) -> bool {
        self.slots.iter().any(|slot| slot.reoffers > 0)
    }

    /// Takes every unoffered job, in batches. Given the number of jobs in all and the number left,
    /// `next_batch` returns the size of a batch and its games per thread.
    pub fn offer(
        &mut self,
        next_batch: impl Fn(usize, usize) -> (usize, u32),
    ) -> Vec<Vec<(u64, &Job)>> {
        let numbered = (self.first_open..).zip(&mut self.slots);
        let due = numbered.filter(|(_, slot)| matches!(slot.state, State::Unoffered));
        let (mut due, since) = (Vec::from_iter(due).into_iter(), Instant::now());
        let (all, mut batches) = (due.len(), Vec::new());
        while due.len() > 0 {
            let (size, games) = next_batch(all, due.len());
            let batch = due.by_ref().take(size).map(|(number, slot)| {
                slot.state = State::Offered { since, games };
                (number, &slot.job)
            });
            batches.push(batch.collect());
        }
        self.has_offers = false;
        batches
    }

    /// Marks as unoffered the jobs whose `timeout` has passed, counting from no earlier than
    /// `taken`. Returns whether there were any.
    pub fn requeue_overdue(&mut self, taken: Instant, timeout: impl Fn(u32) -> Duration) -> bool {
        let (now, mut any) = (Instant::now(), false);
        for slot in &mut self.slots {
            if let State::Offered { since, games } = slot.state
                && now - since.max(taken) > timeout(games) * (1 << slot.reoffers)
            {
                (slot.state, any) = (State::Unoffered, true);
                slot.reoffers = MAX_DOUBLINGS.min(slot.reoffers + 1);
            }
        }
        self.has_offers |= any;
        any
    }

    /// Marks every offered job as unoffered.
    pub fn requeue_all(&mut self) {
        self.reopen(|state| matches!(state, State::Offered { .. }));
    }

    /// Discards a worker's unchecked results, and returns how many there were.
    pub fn discard_unchecked(&mut self, worker_index: WorkerIndex) -> usize {
        self.reopen(
            |state| matches!(state, State::Unchecked(reporter, _) if *reporter == worker_index),
        )
    }

    fn reopen(&mut self, must_reopen: impl Fn(&State) -> bool) -> usize {
        (self.settled, self.has_offers) = (0, true);
        let reopened = self.slots.iter_mut().filter(|slot| must_reopen(&slot.state));
        reopened.map(|slot| slot.state = State::Unoffered).count()
    }

    /// The job with this number, if it has no result yet. So only the first result counts.
    pub fn awaited(&mut self, number: u64) -> Option<&Job> {
        let slot = self.slot(number)?;
        matches!(slot.state, State::Unoffered | State::Offered { .. }).then_some(&slot.job)
    }

    /// Accepts a worker's outcome for an [`awaited`](Self::awaited) job, without a replay.
    pub fn trust(&mut self, number: u64, worker_index: WorkerIndex, outcome: Outcome) {
        if let Some(slot) = self.slot(number) {
            slot.state = State::Unchecked(worker_index, outcome);
        }
    }

    /// Holds an [`awaited`](Self::awaited) job's step back until it has been
    /// [`replayed`](Self::replayed).
    pub fn replay(&mut self, number: u64, claim: Option<(WorkerIndex, Outcome)>) -> Option<Job> {
        let slot = self.slot(number)?;
        slot.state = State::Replaying(claim);
        Some(slot.job.clone())
    }

    /// Records the outcome of a replay, and returns the worker that claimed a different one, if
    /// any.
    pub fn replayed(&mut self, number: u64, truth: Outcome) -> Option<WorkerIndex> {
        let slot = self.slot(number)?;
        let (honest, forger) = match &slot.state {
            State::Replaying(Some((worker_index, claim))) if claim.is_same_game(&truth) => {
                (Some(*worker_index), None)
            }
            State::Replaying(Some((worker_index, _))) => (None, Some(*worker_index)),
            _ => (None, None),
        };
        slot.state = State::Checked(honest, truth);
        forger
    }

    /// Closes the oldest step, if it has all its outcomes. Calls `credit` with the worker of each
    /// game. An unchecked game is returned with its worker.
    pub fn close(
        &mut self,
        mut credit: impl FnMut(WorkerIndex),
    ) -> Option<Vec<(Job, Outcome, Option<WorkerIndex>)>> {
        let is_settled =
            |slot: &&Slot| matches!(slot.state, State::Unchecked(..) | State::Checked(..));
        self.settled += self.slots.range(self.settled..).take_while(is_settled).count();
        let games = self.steps.pop_front_if(|games| *games <= self.settled)?;
        self.settled -= games;
        self.first_open += games as u64;
        let game = |Slot { job, state, .. }| match state {
            State::Unchecked(worker_index, outcome) => {
                credit(worker_index);
                (job, outcome, Some(worker_index))
            }
            State::Checked(worker_index, outcome) => {
                worker_index.into_iter().for_each(&mut credit);
                (job, outcome, None)
            }
            _ => unreachable!("these slots are settled"),
        };
        Some(self.slots.drain(..games).map(game).collect())
    }

    fn slot(&mut self, number: u64) -> Option<&mut Slot> {
        self.slots.get_mut(number.checked_sub(self.first_open)?.try_into().ok()?)
    }
}
