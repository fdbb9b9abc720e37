//! The time for a move, and its division among the nodes.

use crate::chess::Chess;
use crate::classic::Phenotype;
use crate::classic::look_ahead::POINT;
use crate::game::Game;
use crate::player::Request;
use crate::search::{Budget, Meter, Monitor, NODE_TICKS, Ticks, Timer};

/// The price of counting the replies to a move.
pub(super) const REPLIES: Ticks = Ticks(40);
/// The price of listing and ordering them.
pub(super) const EXPANSION: Ticks = Ticks(150);

/// The fractional bits of the time that a tick takes.
const TEMPO_POINT: u32 = 8;
/// A real clock is first read after this much work, and then ever less often, up to the second.
const READING_TICKS: [u64; 2] = [2_000, 100_000];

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
pub(super) struct Pace<'a> {
    pub meter: Meter<'a>,
    /// The root's; none if only a depth or an interruption ends the search.
    allowance: Option<Allowance>,
    /// The usual price of a move that is scored.
    leaf_ticks: u64,
    /// The time that a tick takes.
    tempo: u64,
    reading: Reading,
    next_reading: u64,
}

#[derive(Clone, Copy, Default)]
struct Reading {
    ticks: u64,
    /// What the clock said.
    elapsed: u64,
    /// That, and the time spent pondering before the clock began to run.
    time: u64,
}

impl<'a> Pace<'a> {
    pub fn new(
        genes: &Phenotype,
        request: &Request<'_, Chess>,
        monitor: &'a mut dyn Monitor,
    ) -> Self {
        let (limits, timer) = (&request.limits, request.timer);
        let (usual, most) = genes.prices();
        let (usual, most) = (request.evaluation_price(usual), request.evaluation_price(most));
        let leaf_ticks = NODE_TICKS + REPLIES.0 + usual.0;

        let fixed = limits.move_time.map(|time| timer.ticks(time));
        let (share, hard) = limits.clock.map_or((None, None), |clock| {
            let to_control =
                clock.moves_to_go.map_or(u64::MAX, |moves| u64::from(moves.get()) << POINT);
            let moves =
                genes.look_ahead.moves_left(request.record.position().ply()).min(to_control);
            let remaining = timer.ticks(clock.remaining);
            // The stop comes between moves, so it must leave room for the dearest.
            let last_move = NODE_TICKS + REPLIES.0 + EXPANSION.0 + most.0;
            (
                Some((remaining << POINT) / moves),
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
        let budget = Budget { soft: u64::MAX, hard: hard.unwrap_or(u64::MAX) };
        Self {
            meter: Meter::new(budget, request, monitor),
            allowance,
            leaf_ticks,
            tempo: 1 << TEMPO_POINT,
            reading: Reading::default(),
            next_reading: if reads_clock { READING_TICKS[0] } else { u64::MAX },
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
    /// times its even share would pay for scoring its `replies`, or the move is `recalled`.
    #[inline(always)]
    pub fn slice(
        &mut self,
        node: Allowance,
        factor: u64,
        left: usize,
        replies: usize,
        recalled: bool,
    ) -> Option<Allowance> {
        if !self.is_limited() {
            return Some(node);
        }
        let (now, left) = (self.now(), left as u64);
        let leaf = (self.leaf_ticks * self.tempo) >> TEMPO_POINT;
        let needed = replies as u64 * leaf;
        // Multiplied out, so that only a move that descends pays for a division.
        let stake = node.due.saturating_sub(now).saturating_mul(factor) >> POINT;
        let latest = node.latest.saturating_sub(left * leaf);
        let worthwhile = (stake > needed * left || recalled) && latest > now + needed;
        worthwhile.then(|| Allowance { due: (now + stake / left).min(latest), latest })
    }

    #[inline(always)]
    pub fn now(&mut self) -> u64 {
        if self.meter.ticks >= self.next_reading {
            self.read_clock();
        }
        self.reckoned()
    }

    #[inline(always)]
    fn reckoned(&self) -> u64 {
        self.reading.time + (((self.meter.ticks - self.reading.ticks) * self.tempo) >> TEMPO_POINT)
    }

    #[cold]
    fn read_clock(&mut self) {
        let (ticks, elapsed) = (self.meter.ticks, self.meter.now());
        let time = match elapsed {
            0 => self.reckoned(),
            _ => self.reading.time + elapsed.saturating_sub(self.reading.elapsed),
        };
        self.reading = Reading { ticks, elapsed, time };
        self.tempo = ((time << TEMPO_POINT) / ticks).clamp(1, 1 << 24);
        self.next_reading = ticks + ticks.min(READING_TICKS[1]);
    }
}
