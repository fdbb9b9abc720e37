//! The limits that a game is played under.

use std::fmt;
use std::num::NonZeroU32;
use std::str::FromStr;
use std::time::Duration;

use broodmate_base::{Error, Result};
use broodmate_core::search::{Clock, Limits, Timer};

/// A game clock, written `[moves/]seconds[+increment]` as in PGN.
///
/// ```
/// let clock: broodmate_model::TimeControl = "40/90+0.5".parse()?;
/// assert_eq!(clock.increment.as_millis(), 500);
/// assert_eq!(clock.to_string(), "40/90+0.5");
/// # Ok::<(), broodmate_base::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TimeControl {
    /// Each side's time at the start.
    pub time: Duration,
    /// What each move adds.
    pub increment: Duration,
    /// The number of moves after which `time` is added again.
    pub moves: Option<NonZeroU32>,
}

impl TimeControl {
    /// The longest time that a clock may be given.
    pub const MAX_SECONDS: f64 = 1e6;

    /// A time control with one period for the whole game.
    pub const fn new(time: Duration, increment: Duration) -> Self {
        Self { time, increment, moves: None }
    }

    /// The clock at the start of a game.
    pub fn start(self) -> Clock {
        let mut clock = Clock::new(self.time, self.increment);
        clock.moves_to_go = self.moves;
        clock
    }

    /// The clock after a move that took `spent`, unless the flag fell.
    pub fn after_move(self, mut clock: Clock, spent: Duration) -> Option<Clock> {
        clock.remaining = clock.remaining.checked_sub(spent)? + self.increment;
        if let Some(to_go) = clock.moves_to_go {
            clock.moves_to_go = NonZeroU32::new(to_go.get() - 1).or_else(|| {
                clock.remaining += self.time;
                self.moves
            });
        }
        Some(clock)
    }
}

impl FromStr for TimeControl {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let seconds = |text: &str| {
            let seconds =
                text.parse().ok().filter(|seconds| (0.0..=Self::MAX_SECONDS).contains(seconds));
            seconds.map(Duration::from_secs_f64)
        };
        let read = || {
            let (moves, rest) = match text.split_once('/') {
                Some((moves, rest)) => (Some(moves.parse().ok()?), rest),
                None => (None, text),
            };
            let (time, increment) = rest.split_once('+').unwrap_or((rest, "0"));
            let time = seconds(time).filter(|time| !time.is_zero())?;
            Some(Self { time, increment: seconds(increment)?, moves })
        };
        read()
            .ok_or_else(|| Error::new("write [moves/]seconds[+increment], like 3, 10+0.1 or 40/60"))
    }
}

impl fmt::Display for TimeControl {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        // Dividing once gives the nearest `f64` to the decimal, which then prints as typed.
        let seconds = |time: Duration| time.as_nanos() as f64 / 1e9;
        if let Some(moves) = self.moves {
            write!(out, "{moves}/")?;
        }
        write!(out, "{}", seconds(self.time))?;
        if self.increment.is_zero() { Ok(()) } else { write!(out, "+{}", seconds(self.increment)) }
    }
}

/// Everything that limits the players of one game.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Control {
    /// The game clock, if there is one.
    pub clock: Option<TimeControl>,
    /// The limits on each move, apart from the clock.
    pub each_move: Limits,
    /// How time is measured.
    pub timer: Timer,
    /// Whether the game ends once both players' scores agree on its result.
    pub adjudicates: bool,
}

impl Control {
    /// A game clock, with no other limit.
    pub fn clocked(clock: TimeControl, timer: Timer) -> Self {
        Self { clock: Some(clock), timer, ..Self::default() }
    }

    /// Fixed limits for each move, on the work clock.
    pub fn each_move(limits: Limits) -> Self {
        Self { each_move: limits, ..Self::default() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_new_period_adds_the_starting_time_and_overstepping_loses_on_time() {
        let control: TimeControl = "2/10+1".parse().unwrap();
        let seconds = Duration::from_secs;
        let clock = control.after_move(control.start(), seconds(4)).unwrap();
        assert_eq!((clock.remaining, clock.moves_to_go), (seconds(7), NonZeroU32::new(1)));
        assert_eq!(control.after_move(clock, seconds(8)), None);
        let clock = control.after_move(clock, seconds(7)).unwrap();
        assert_eq!((clock.remaining, clock.moves_to_go), (seconds(11), NonZeroU32::new(2)));
    }

    #[test]
    fn senseless_clocks_are_refused() {
        for text in ["", "0", "-1", "nan", "inf", "1e300", "0/5", "5+", "1+2+3"] {
            assert!(text.parse::<TimeControl>().is_err(), "{text}");
        }
    }
}
