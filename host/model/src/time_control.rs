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

    /// The clock at the start of a game. With no time, that has one increment.
    pub fn start(self) -> Clock {
        let time = if self.time.is_zero() { self.increment } else { self.time };
        let mut clock = Clock::new(time, self.increment);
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

    /// Also takes minutes, like `1:30`, and a time of 0 beside an increment.
    fn from_str(text: &str) -> Result<Self> {
        let seconds = |text: &str| {
            let mut parts = text.trim().trim_end_matches('s').split(':').map(str::parse::<f64>);
            let seconds = parts.try_fold(0.0, |sum, part| {
                part.ok().filter(|part| *part >= 0.0).map(|part| 60.0 * sum + part)
            });
            seconds.filter(|&seconds| seconds <= Self::MAX_SECONDS).map(Duration::from_secs_f64)
        };
        let read = || {
            let (moves, rest) = match text.split_once('/') {
                Some((moves, rest)) => (Some(moves.trim().parse().ok()?), rest),
                None => (None, text),
            };
            let (time, increment) = rest.split_once('+').unwrap_or((rest, "0"));
            Some(Self { time: seconds(time)?, increment: seconds(increment)?, moves })
        };
        read().filter(|clock| !clock.start().remaining.is_zero()).ok_or_else(|| {
            Error::new("write [moves/][minutes:]seconds[+increment], like 3, 10+0.1 or 40/1:30")
        })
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
}

impl Control {
    /// A game clock, with no other limit.
    pub fn clocked(clock: TimeControl, timer: Timer) -> Self {
        Self { clock: Some(clock), timer, ..Self::default() }
    }

    /// Whether anything ends a search.
    pub fn is_limited(&self) -> bool {
        self.clock.is_some() || self.each_move != Limits::default()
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
    fn clocks_are_read_as_tournament_managers_write_them() {
        for (text, plain) in [
            ("40/1:30+1", "40/90+1"),
            ("1:00", "60"),
            ("1:00:00.5", "3600.5"),
            ("8s+0.1s", "8+0.1"),
        ] {
            assert_eq!(text.parse::<TimeControl>().unwrap().to_string(), plain);
        }
        assert_eq!("0+1".parse::<TimeControl>().unwrap().start().remaining.as_secs(), 1);
    }

    #[test]
    fn senseless_clocks_are_refused() {
        for text in ["", "0", "-1", "nan", "inf", "1e300", "0/5", "5+", "1+2+3", "0+0", "1:-5", ":"]
        {
            assert!(text.parse::<TimeControl>().is_err(), "{text}");
        }
    }
}
