//! Where each game of the open steps stands.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use broodmate_model::Outcome;
use broodmate_play::Job;

use super::roster::Seat;

/// A game waits twice as long after each time that it is offered again, up to this many times.
const MOST_DOUBLINGS: u32 = 5;

enum State {
    Unoffered,
    /// In a batch that takes a thread so many `games` to play.
    Offered {
        since: Instant,
        games: u32,
    },
    /// The coordinator is playing it, perhaps to check a worker's claim.
    Replaying(Option<(Seat, Outcome)>),
    Unchecked(Seat, Outcome),
    /// It is credited to the worker who got it right, if one did.
    Checked(Option<Seat>, Outcome),
}

struct Slot {
    job: Job,
    state: State,
    reoffers: u32,
}

#[derive(Default)]
pub struct Ledger {
    /// The number of the job in the first slot.
    first_open: u64,
    slots: VecDeque<Slot>,
    /// How many slots each step has.
    steps: VecDeque<usize>,
    /// So many of the first slots are known to have their outcomes.
    settled: usize,
    /// Whether any slot may be unoffered.
    has_offers: bool,
}

impl Ledger {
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
    pub fn has_doubles(&self) -> bool {
        self.slots.iter().any(|slot| slot.reoffers > 0)
    }

    /// Takes every job that is yet to be offered, in batches. Given how many jobs are left, `cut`
    /// says how many the next batch has, and how many of those one thread will play.
    pub fn offer(&mut self, cut: impl Fn(usize, usize) -> (usize, u32)) -> Vec<Vec<(u64, &Job)>> {
        let numbered = (self.first_open..).zip(&mut self.slots);
        let due = numbered.filter(|(_, slot)| matches!(slot.state, State::Unoffered));
        let (mut due, since) = (Vec::from_iter(due).into_iter(), Instant::now());
        let (all, mut batches) = (due.len(), Vec::new());
        while due.len() > 0 {
            let (size, games) = cut(all, due.len());
            let batch = due.by_ref().take(size).map(|(number, slot)| {
                slot.state = State::Offered { since, games };
                (number, &slot.job)
            });
            batches.push(batch.collect());
        }
        self.has_offers = false;
        batches
    }

    /// Offers again what has been out for longer than the `patience` for its batch, counted from no
    /// earlier than `taken`. Returns whether anything has.
    pub fn recall_overdue(&mut self, taken: Instant, patience: impl Fn(u32) -> Duration) -> bool {
        let (now, mut any) = (Instant::now(), false);
        for slot in &mut self.slots {
            if let State::Offered { since, games } = slot.state
                && now - since.max(taken) > patience(games) * (1 << slot.reoffers)
            {
                (slot.state, any) = (State::Unoffered, true);
                slot.reoffers = MOST_DOUBLINGS.min(slot.reoffers + 1);
            }
        }
        self.has_offers |= any;
        any
    }

    /// Offers again everything that is out.
    pub fn recall_all(&mut self) {
        self.reopen(|state| matches!(state, State::Offered { .. }));
    }

    /// Forgets a worker's unchecked results, and counts them.
    pub fn distrust(&mut self, seat: Seat) -> usize {
        self.reopen(|state| matches!(state, State::Unchecked(own, _) if *own == seat))
    }

    fn reopen(&mut self, is_void: impl Fn(&State) -> bool) -> usize {
        (self.settled, self.has_offers) = (0, true);
        let void = self.slots.iter_mut().filter(|slot| is_void(&slot.state));
        void.map(|slot| slot.state = State::Unoffered).count()
    }

    /// The job of this number, if it has no result yet. So the first result counts, and no other.
    pub fn awaited(&mut self, number: u64) -> Option<&Job> {
        let slot = self.slot(number)?;
        matches!(slot.state, State::Unoffered | State::Offered { .. }).then_some(&slot.job)
    }

    /// Takes a worker's word for an [`awaited`](Self::awaited) job.
    pub fn trust(&mut self, number: u64, seat: Seat, outcome: Outcome) {
        if let Some(slot) = self.slot(number) {
            slot.state = State::Unchecked(seat, outcome);
        }
    }

    /// Holds an [`awaited`](Self::awaited) job's step back until it has been
    /// [`replayed`](Self::replayed).
    pub fn replay(&mut self, number: u64, claim: Option<(Seat, Outcome)>) -> Option<Job> {
        let slot = self.slot(number)?;
        slot.state = State::Replaying(claim);
        Some(slot.job.clone())
    }

    /// Keeps the `truth`, and returns the worker who claimed otherwise.
    pub fn replayed(&mut self, number: u64, truth: Outcome) -> Option<Seat> {
        let slot = self.slot(number)?;
        let (honest, liar) = match &slot.state {
            State::Replaying(Some((seat, claim))) if *claim == truth => (Some(*seat), None),
            State::Replaying(Some((seat, _))) => (None, Some(*seat)),
            _ => (None, None),
        };
        slot.state = State::Checked(honest, truth);
        liar
    }

    /// Closes the oldest step, if it has all its outcomes. `credit` hears who played each, and an
    /// unchecked one comes with its worker.
    pub fn close(
        &mut self,
        mut credit: impl FnMut(Seat),
    ) -> Option<Vec<(Job, Outcome, Option<Seat>)>> {
        let is_settled =
            |slot: &&Slot| matches!(slot.state, State::Unchecked(..) | State::Checked(..));
        self.settled += self.slots.range(self.settled..).take_while(is_settled).count();
        let games = self.steps.pop_front_if(|games| *games <= self.settled)?;
        self.settled -= games;
        self.first_open += games as u64;
        let game = |Slot { job, state, .. }| match state {
            State::Unchecked(seat, outcome) => {
                credit(seat);
                (job, outcome, Some(seat))
            }
            State::Checked(seat, outcome) => {
                seat.into_iter().for_each(&mut credit);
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
