//! Time management: the time for a move, and its division among the nodes.

use crate::game::Game;
use crate::game::chess::Chess;
use crate::search::{Meter, Monitor, NODE_TICKS, Request, Ticks, TimeBudget, Timer};
use crate::species::classic::Phenotype;
use crate::species::classic::look_ahead::FRACTION_BITS;

/// The cost of counting the replies to a move.
pub(super) const REPLIES: Ticks = Ticks(40);
/// The cost of listing and ordering them.
pub(super) const MOVEGEN_COST: Ticks = Ticks(150);

/// The fractional bits of the time that a tick takes.
const TIME_FRACTION_BITS: u32 = 8;
/// The least and the most ticks between readings of a real clock. The interval doubles.
const SAMPLE_TICKS: [u64; 2] = [2_000, 100_000];

/// A node's deadlines.
#[derive(Clone, Copy)]
pub(super) struct Allowance {
    /// The soft deadline, which speculation may overrun.
    due: u64,
    /// The hard deadline, which leaves every ancestor time to evaluate its remaining moves.
    latest: u64,
}

/// Divides time among nodes, in the ticks of the timer.
///
/// A real clock is too slow to read at every move, so it is sampled, and extrapolated from the work
/// done since.
pub(super) struct TimeSlicer<'a> {
    pub meter: Meter<'a>,
    /// The root's; none if only a depth or an interruption ends the search.
    allowance: Option<Allowance>,
    /// The mean cost of a leaf.
    leaf_ticks: u64,
    /// In fixed point.
    time_per_tick: u64,
    sample: ClockSample,
    next_sample: u64,
}

#[derive(Clone, Copy, Default)]
struct ClockSample {
    ticks: u64,
    /// What the clock said.
    elapsed: u64,
    /// `elapsed`, plus the time spent pondering.
    time: u64,
}

impl<'a> TimeSlicer<'a> {
    pub fn new(
        genes: &Phenotype,
        request: &Request<'_, Chess>,
        monitor: &'a mut dyn Monitor,
    ) -> Self {
        let (limits, timer) = (&request.limits, request.timer);
        let (usual, most) = genes.eval_costs();
        let (usual, most) = (request.eval_cost(usual), request.eval_cost(most));
        let leaf_ticks = NODE_TICKS + REPLIES.0 + usual.0;

        let fixed = limits.move_time.map(|time| timer.ticks(time));
        let (share, hard) = limits.clock.map_or((None, None), |clock| {
            let to_control =
                clock.moves_to_go.map_or(u64::MAX, |moves| u64::from(moves.get()) << FRACTION_BITS);
            let moves =
                genes.look_ahead.moves_left(request.record.position().ply()).min(to_control);
            let remaining = timer.ticks(clock.remaining);
            // The search stops only between moves, so reserve the cost of the most expensive one.
            let last_move = NODE_TICKS + REPLIES.0 + MOVEGEN_COST.0 + most.0;
            (
                Some((remaining << FRACTION_BITS) / moves),
                Some((remaining / 4 * 3).saturating_sub(last_move)),
            )
        });
        let least = |limits: [Option<u64>; 2]| limits.into_iter().flatten().min();
        let hard = least([fixed, hard]);
        let by_nodes = limits.nodes.map(|nodes| nodes.min(1 << 40) * leaf_ticks);
        // Costs are averages, so plan to end 1/32 early.
        let latest = least([hard, by_nodes]).map(|stop| stop - stop / 32);
        let allowance =
            latest.map(|latest| Allowance { due: share.unwrap_or(latest).min(latest), latest });

        let reads_clock = timer == Timer::Real && hard.is_some();
        let budget = TimeBudget { soft: u64::MAX, hard: hard.unwrap_or(u64::MAX) };
        Self {
            meter: Meter::new(budget, request, monitor),
            allowance,
            leaf_ticks,
            time_per_tick: 1 << TIME_FRACTION_BITS,
            sample: ClockSample::default(),
            next_sample: if reads_clock { SAMPLE_TICKS[0] } else { u64::MAX },
        }
    }

    /// Whether there is a limit of time or nodes.
    pub fn is_limited(&self) -> bool {
        self.allowance.is_some()
    }

    /// The root's allowance.
    pub fn allowance(&self) -> Allowance {
        self.allowance.unwrap_or(Allowance { due: u64::MAX, latest: u64::MAX })
    }

    /// The allowance for the next of a node's `left` moves, or `None` to evaluate it statically. It
    /// is searched if `factor` times its equal share covers its `replies`, or if it is `on_pv`.
    #[inline(always)]
    pub fn slice(
        &mut self,
        node: Allowance,
        factor: u64,
        left: usize,
        replies: usize,
        on_pv: bool,
    ) -> Option<Allowance> {
        if !self.is_limited() {
            return Some(node);
        }
        let (now, left) = (self.now(), left as u64);
        let leaf = (self.leaf_ticks * self.time_per_tick) >> TIME_FRACTION_BITS;
        let needed = replies as u64 * leaf;
        // Compared by multiplying, so that only a searched move needs a division.
        let stake = node.due.saturating_sub(now).saturating_mul(factor) >> FRACTION_BITS;
        let latest = node.latest.saturating_sub(left * leaf);
        let worthwhile = (stake > needed * left || on_pv) && latest > now + needed;
        worthwhile.then(|| Allowance { due: (now + stake / left).min(latest), latest })
    }

    #[inline(always)]
    pub fn now(&mut self) -> u64 {
        if self.meter.ticks >= self.next_sample {
            self.read_clock();
        }
        self.estimated_time()
    }

    #[inline(always)]
    fn estimated_time(&self) -> u64 {
        self.sample.time
            + (((self.meter.ticks - self.sample.ticks) * self.time_per_tick) >> TIME_FRACTION_BITS)
    }

    #[cold]
    fn read_clock(&mut self) {
        let (ticks, elapsed) = (self.meter.ticks, self.meter.now());
        let time = match elapsed {
            0 => self.estimated_time(),
            _ => self.sample.time + elapsed.saturating_sub(self.sample.elapsed),
        };
        self.sample = ClockSample { ticks, elapsed, time };
        self.time_per_tick = ((time << TIME_FRACTION_BITS) / ticks).clamp(1, 1 << 24);
        self.next_sample = ticks + ticks.min(SAMPLE_TICKS[1]);
    }
}
