//! Counting nodes and ticks, and deciding when to stop.

use super::time::TimeBudget;
use super::{Board, Monitor, Request, TickRate, Ticks, Timer};
use crate::primitives::cpu::ON_MCU;

/// The cost of making a move.
pub(crate) const NODE_TICKS: u64 = 100;
/// The cost of generating and ordering a node's moves.
pub(super) const MOVEGEN_COST: Ticks = Ticks(220);
/// The ticks between polls of the monitor: about 0.1 ms on a desktop.
const POLL_TICKS: u64 = 100_000;
/// The same on a board, where it is some milliseconds.
const BOARD_POLL_TICKS: u64 = 20_000;
const AMPLE_NODES: u64 = 100_000;
const AMPLE_TICKS: u64 = 50_000_000;

pub(crate) struct Meter<'a> {
    pub nodes: u64,
    pub ticks: u64,
    /// Once set, the search unwinds, and the scores that it returns are meaningless.
    pub stopped: bool,
    pub monitor: &'a mut dyn Monitor,
    /// No limit can be reached before this tick, so a node needs only one comparison.
    next_check: u64,
    max_nodes: u64,
    budget: TimeBudget,
    timer: Timer,
    board: Option<&'static Board>,
}

impl<'a> Meter<'a> {
    pub fn new<G>(
        budget: TimeBudget,
        request: &Request<'_, G>,
        monitor: &'a mut dyn Monitor,
    ) -> Self {
        let mut meter = Self {
            nodes: 0,
            ticks: 0,
            stopped: false,
            monitor,
            next_check: 0,
            max_nodes: request.limits.nodes.unwrap_or(u64::MAX).min(request.level.max_nodes()),
            budget,
            timer: request.timer,
            board: request.board,
        };
        meter.schedule_check();
        meter
    }

    /// Replaces the budget in the middle of a search.
    pub fn set_budget(&mut self, budget: TimeBudget) {
        self.budget = budget;
        self.schedule_check();
    }

    /// Counts a node and its cost. Returns false if the search must stop instead.
    #[inline(always)]
    pub fn count_node(&mut self) -> bool {
        if self.ticks >= self.next_check && self.must_stop() {
            return false;
        }
        self.nodes += 1;
        self.ticks += NODE_TICKS;
        true
    }

    #[inline(always)]
    pub fn charge(&mut self, price: Ticks) {
        self.ticks += price.0;
    }

    /// Counts nodes that were searched without asking.
    #[inline(always)]
    pub fn count_nodes(&mut self, nodes: u64, price: Ticks) {
        self.nodes += nodes;
        self.charge(price);
    }

    /// Whether `work`, at `node_ticks` a node, fits the limits.
    pub fn can_afford(&self, work: Ticks, node_ticks: u64) -> bool {
        work.0 / node_ticks <= self.max_nodes
            && work.0 <= self.budget.hard.min(self.budget.soft.saturating_mul(3))
    }

    /// Whether `percent` of the soft time limit has passed.
    pub fn has_used(&mut self, percent: i32) -> bool {
        self.is_on_a_clock() && self.now() >= self.budget.soft * percent as u64 / 100
    }

    /// Whether the limits are so generous that a few thousand nodes do not matter.
    pub fn is_ample(&self) -> bool {
        let ample = match (self.timer, self.board) {
            (Timer::Real, Some(board)) => Timer::Real.ticks(board.rate.time(Ticks(AMPLE_TICKS))),
            _ => AMPLE_TICKS,
        };
        self.max_nodes >= AMPLE_NODES && self.budget.soft.min(self.budget.hard) >= ample
    }

    pub fn is_on_a_clock(&self) -> bool {
        self.budget.soft != u64::MAX
    }

    /// The time spent, in the ticks of the timer.
    pub fn now(&mut self) -> u64 {
        match self.timer {
            Timer::Work(_) => self.ticks,
            Timer::Real => TickRate::DESKTOP.ticks(self.monitor.elapsed()).0,
        }
    }

    #[cold]
    fn must_stop(&mut self) -> bool {
        self.stopped = self.stopped
            || self.nodes >= self.max_nodes
            || self.monitor.interrupted()
            || self.now() >= self.budget.hard;
        if !self.stopped {
            self.schedule_check();
        }
        self.stopped
    }

    fn schedule_check(&mut self) {
        let to_node_limit = self.max_nodes.saturating_sub(self.nodes).saturating_mul(NODE_TICKS);
        let poll = if ON_MCU || self.board.is_some() { BOARD_POLL_TICKS } else { POLL_TICKS };
        self.next_check = self.ticks + to_node_limit.min(poll);
        if self.timer != Timer::Real {
            self.next_check = self.next_check.min(self.budget.hard);
        }
    }
}
