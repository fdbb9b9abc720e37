//! How long a search may take, and the two ways of telling the time.

use core::num::NonZeroU32;
use core::time::Duration;

/// A count of work. Each move made and each position scored has a fixed price in ticks, which is
/// roughly the nanoseconds it takes on a desktop.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Ticks(pub u64);

const NANOS_PER_SECOND: u64 = 1_000_000_000;

/// Ticks a second.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TickRate(pub NonZeroU32);

impl TickRate {
    /// One tick a nanosecond: the rate at which seconds in a config become work.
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

/// How a search tells the time.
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
        // Days of thought are as good as forever, and leave room to multiply.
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
    /// The moves until more time is given, if it ever is.
    pub moves_to_go: Option<NonZeroU32>,
}

impl Clock {
    /// A clock for the whole game.
    pub const fn new(remaining: Duration, increment: Duration) -> Self {
        Self { remaining, increment, moves_to_go: None }
    }

    /// The clock to think by, when any move may lose `overhead` outside the search.
    ///
    /// One overhead is never touched. The rest is discounted more the nearer it gets to a few more,
    /// so that a long game still has time left for its moves to travel.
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
    /// Look for a mate in so many moves, pruning nothing on the way.
    pub mate: Option<u8>,
    /// The most moves to make.
    pub nodes: Option<u64>,
    /// The time for this move.
    pub move_time: Option<Duration>,
    /// The clock to take a fair share from.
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

    /// The depth that finds the mate asked for.
    pub(crate) fn mate_plies(&self) -> Option<u8> {
        self.mate.map(|moves| moves.saturating_mul(2).saturating_sub(1))
    }

    /// The depth asked for, in either way.
    pub(crate) fn plies(&self) -> Option<u8> {
        self.depth.into_iter().chain(self.mate_plies()).min()
    }
}
