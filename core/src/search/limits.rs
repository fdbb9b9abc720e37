//! Search limits, and the work and real clocks.

use core::num::NonZeroU32;
use core::time::Duration;

/// A deterministic measure of work. Each node and each evaluation has a fixed cost in ticks,
/// roughly its nanoseconds on a desktop.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Ticks(pub u64);

const NANOS_PER_SECOND: u64 = 1_000_000_000;

/// Ticks a second.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TickRate(pub NonZeroU32);

impl TickRate {
    /// One tick a nanosecond, which converts the seconds in a run's settings to work.
    pub const DESKTOP: Self = Self(NonZeroU32::new(NANOS_PER_SECOND as u32).unwrap());

    /// The work done in `time`.
    pub fn ticks(self, time: Duration) -> Ticks {
        let rate = u64::from(self.0.get());
        let fraction = u64::from(time.subsec_nanos()) * rate / NANOS_PER_SECOND;
        Ticks(time.as_secs().saturating_mul(rate).saturating_add(fraction))
    }

    /// The time that `ticks` take.
    pub fn time(self, ticks: Ticks) -> Duration {
        let rate = u64::from(self.0.get());
        Duration::new(ticks.0 / rate, (ticks.0 % rate * NANOS_PER_SECOND / rate) as u32)
    }
}

/// How a search measures time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Timer {
    /// By the work it has done, which is the same on any machine under any load.
    Work(TickRate),
    /// By asking its [`Monitor`](super::Monitor).
    Real,
}

impl Timer {
    /// A time in this timer's ticks; a real clock ticks in nanoseconds.
    pub(crate) fn ticks(self, time: Duration) -> u64 {
        let rate = match self {
            Self::Work(rate) => rate,
            Self::Real => TickRate::DESKTOP,
        };
        // Capped at 13 days, so that products cannot overflow.
        rate.ticks(time).0.min(1 << 50)
    }
}

impl Default for Timer {
    fn default() -> Self {
        Self::Work(TickRate::DESKTOP)
    }
}

/// One side's game clock.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Clock {
    /// The time left.
    pub remaining: Duration,
    /// What each move adds.
    pub increment: Duration,
    /// The moves to the next time control, if there is one.
    pub moves_to_go: Option<NonZeroU32>,
}

impl Clock {
    /// A clock for the whole game.
    pub const fn new(remaining: Duration, increment: Duration) -> Self {
        Self { remaining, increment, moves_to_go: None }
    }

    /// The usable time, when each move may lose `overhead` outside the search.
    ///
    /// With `left = remaining - overhead`, it is `left² / (left + 10 * overhead)`, which keeps a
    /// reserve for the overhead of later moves.
    ///
    /// ```
    /// use broodmate_core::search::Clock;
    /// use core::time::Duration;
    ///
    /// let usable = |millis| {
    ///     let clock = Clock::new(Duration::from_millis(millis), Duration::ZERO);
    ///     clock.minus_overhead(Duration::from_millis(30)).remaining.as_millis()
    /// };
    /// assert_eq!([60_000, 330, 20].map(usable), [59_671, 150, 0]);
    /// ```
    #[must_use]
    pub fn minus_overhead(self, overhead: Duration) -> Self {
        const HALVED_AT_OVERHEADS: u64 = 10;
        let micros = |time: Duration| time.as_micros().min(1 << 40) as u64;
        let left = micros(self.remaining.saturating_sub(overhead));
        let cushion = HALVED_AT_OVERHEADS * micros(overhead);
        let held_back = left.saturating_mul(cushion) / (left + cushion).max(1);
        Self { remaining: Duration::from_micros(left - held_back), ..self }
    }
}

/// When a search ends: at the first limit it reaches, or with none, when it is interrupted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Limits {
    /// The last iteration.
    pub depth: Option<u8>,
    /// Search for a mate in this many moves, with no pruning.
    pub mate: Option<u8>,
    /// The most nodes.
    pub nodes: Option<u64>,
    /// The time for this move.
    pub move_time: Option<Duration>,
    /// The game clock, for time management.
    pub clock: Option<Clock>,
}

impl Limits {
    /// A limit of depth alone.
    pub fn depth(depth: u8) -> Self {
        Self { depth: Some(depth), ..Self::default() }
    }

    /// A limit of nodes alone.
    pub fn nodes(nodes: u64) -> Self {
        Self { nodes: Some(nodes), ..Self::default() }
    }

    /// A limit of time alone.
    pub fn move_time(time: Duration) -> Self {
        Self { move_time: Some(time), ..Self::default() }
    }

    /// The depth that `mate` needs.
    pub(crate) fn mate_plies(&self) -> Option<u8> {
        self.mate.map(|moves| moves.saturating_mul(2).saturating_sub(1))
    }

    /// The lesser of the depths that `depth` and `mate` ask for.
    pub(crate) fn plies(&self) -> Option<u8> {
        self.depth.into_iter().chain(self.mate_plies()).min()
    }
}
