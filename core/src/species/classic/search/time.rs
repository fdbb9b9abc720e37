//! The time for a move, and its division among the nodes.

use crate::game::Game;
use crate::game::chess::Chess;
use crate::search::{Meter, Monitor, NODE_TICKS, Request, Ticks, TimeBudget, Timer};
use crate::species::classic::Phenotype;
use crate::species::classic::look_ahead::FRACTION_BITS;

/// The price of counting the replies to a move.
pub(super) const REPLIES: Ticks = Ticks(40);
/// The price of listing and ordering them.
pub(super) const MOVEGEN_COST: Ticks = Ticks(150);

/// The fractional bits of the time that a tick takes.
const TIME_FRACTION_BITS: u32 = 8;
/// A real clock is first read after this much work, and then ever less often, up to the second.
const SAMPLE_TICKS: [u64; 2] = [2_000, 100_000];

/// The time that a node has, as two moments.
#[derive(Clone, Copy)]
pub(super) struct Allowance {
    /// The end of its budget. Speculation overspends this freely.
    due: u64,
    /// The latest that leaves every node above it time to score the rest of its moves.
    latest: u64,
}

/// The search's sense of time, in the ticks of its timer.
///
/// Every move asks the time, which is too often for a real clock. So that is read now and then,
/// and between readings the time is reckoned from the work done.
pub(super) struct TimeSlicer<'a> {
    pub meter: Meter<'a>,
    /// The root's; none if only a depth or an interruption ends the search.
    allowance: Option<Allowance>,
    /// The usual price of a move that is scored.
    leaf_ticks: u64,
    /// The time that a tick takes.
    time_per_tick: u64,
    sample: ClockSample,
    next_sample: u64,
}

#[derive(Clone, Copy, Default)]
struct ClockSample {
    ticks: u64,
    /// What the clock said.
    elapsed: u64,
    /// That, and the time spent pondering before the clock began to run.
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
            // The stop comes between moves, so it must leave room for the dearest.
            let last_move = NODE_TICKS + REPLIES.0 + MOVEGEN_COST.0 + most.0;
            (
                Some((remaining << FRACTION_BITS) / moves),
                Some((remaining / 4 * 3).saturating_sub(last_move)),
            )
        });
        let least = |limits: [Option<u64>; 2]| limits.into_iter().flatten().min();
        let hard = least([fixed, hard]);
        let by_nodes = limits.nodes.map(|nodes| nodes.min(1 << 40) * leaf_ticks);
        // Prices are averages, so the plan ends a little before the stop.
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

    /// The allowance for the next of a node's `left` moves, if it is worth searching: if `factor`
    /// times its even share would pay for scoring its `replies`, or the move is `pv_move`.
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
        // Multiplied out, so that only a move that descends pays for a division.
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
