//! The engine's time, as `level`, `st`, `sd`, `nps` and `time` describe it.

use std::num::NonZeroU32;
use std::time::Duration;

use broodmate_core::search::{Clock, Limits};
use broodmate_core::uci::DEFAULT_OVERHEAD;
use broodmate_model::TimeControl;

/// XBoard's own default, for a GUI that names none.
const DEFAULT_LEVEL: TimeControl = TimeControl {
    time: Duration::from_secs(300),
    increment: Duration::ZERO,
    moves: NonZeroU32::new(40),
};
/// Under `nps`, the most moves that the clock is shared among.
const MOVES_AHEAD: u32 = 30;

pub(crate) struct TimeSettings {
    level: TimeControl,
    /// The ply from which the level's moves are counted.
    level_since: usize,
    /// The time that is added when the level's moves have been made.
    period_time: Duration,
    /// Set by `st`. Overrides the level until the next `level`.
    pub move_time: Option<Duration>,
    pub remaining: Duration,
    pub depth: Option<u8>,
    /// The nodes that count as a second, in place of the real clock.
    pub node_rate: Option<NonZeroU32>,
    pub overhead: Duration,
}

impl TimeSettings {
    pub fn new() -> Self {
        Self {
            level: DEFAULT_LEVEL,
            level_since: 0,
            period_time: DEFAULT_LEVEL.time,
            move_time: None,
            remaining: DEFAULT_LEVEL.time,
            depth: None,
            node_rate: None,
            overhead: DEFAULT_OVERHEAD,
        }
    }

    pub fn new_game(&mut self) {
        (self.level_since, self.remaining) = (0, self.level.time);
        (self.period_time, self.depth, self.node_rate) = (self.level.time, None, None);
    }

    /// In mid-game, the level gives the moves still to make and the time left on the clock, which
    /// may include time saved earlier, and so is not the time of the periods that follow.
    pub fn set_level(&mut self, level: TimeControl, ply: usize) {
        self.period_time = if ply == 0 { level.time } else { self.period_time.min(level.time) };
        (self.level, self.level_since) = (level, ply);
        (self.move_time, self.remaining) = (None, level.time);
    }

    /// Restarts the level's move count at a position that has just been set up.
    pub fn new_position(&mut self) {
        self.level_since = 0;
    }

    /// The limits on a move made after `ply` plies.
    pub fn limits(&self, ply: usize) -> Limits {
        let (mut limits, clock) = (Limits::default(), self.clock(ply));
        limits.depth = self.depth;
        match (self.node_rate, self.move_time) {
            (Some(rate), time) => {
                let ahead = clock.moves_to_go.map_or(u32::MAX, NonZeroU32::get).min(MOVES_AHEAD);
                let share =
                    (clock.remaining / (ahead + 1) + clock.increment).min(clock.remaining / 2);
                let nodes = time.unwrap_or(share).as_secs_f64() * f64::from(rate.get());
                limits.nodes = Some(nodes as u64);
            }
            (None, Some(time)) => limits.move_time = Some(time - self.overhead.min(time / 2)),
            (None, None) => limits.clock = Some(clock.minus_overhead(self.overhead)),
        }
        limits
    }

    /// Takes a move's time off the clock, in case the GUI sends no `time`.
    pub fn charge(&mut self, ply: usize, elapsed: Duration, nodes: u64) {
        let spent = self.node_rate.map_or(elapsed, |rate| Duration::from_secs(nodes) / rate.get());
        let period = TimeControl { time: self.period_time, ..self.level };
        let after = period.after_move(self.clock(ply), spent.min(self.remaining));
        self.remaining = after.map_or(Duration::ZERO, |clock| clock.remaining);
    }

    fn clock(&self, ply: usize) -> Clock {
        let made = (ply.saturating_sub(self.level_since) / 2) as u32;
        let mut clock = Clock::new(self.remaining, self.level.increment);
        clock.moves_to_go =
            self.level.moves.and_then(|moves| NonZeroU32::new(moves.get() - made % moves));
        clock
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SECOND: Duration = Duration::from_secs(1);

    fn exact() -> TimeSettings {
        TimeSettings { overhead: Duration::ZERO, ..TimeSettings::new() }
    }

    #[test]
    fn the_latest_time_control_wins() {
        let mut time = TimeSettings { move_time: Some(10 * SECOND), ..exact() };
        assert_eq!((time.limits(0).move_time, time.limits(0).clock), (Some(10 * SECOND), None));
        time.set_level("161+1.5".parse().unwrap(), 2);
        let clock = Clock::new(161 * SECOND, 3 * SECOND / 2);
        assert_eq!((time.limits(2).move_time, time.limits(2).clock), (None, Some(clock)));
    }

    #[test]
    fn moves_are_counted_from_the_level_and_each_period_adds_its_time() {
        let mut time = exact();
        time.set_level("2/10".parse().unwrap(), 7);
        for (ply, to_go, seconds) in [(7, 2, 10), (9, 1, 7), (11, 2, 14)] {
            let clock = time.limits(ply).clock.unwrap();
            assert_eq!(
                (clock.moves_to_go, clock.remaining),
                (NonZeroU32::new(to_go), seconds * SECOND)
            );
            time.charge(ply, 3 * SECOND, 0);
        }
    }

    #[test]
    fn a_level_in_mid_game_gives_the_time_left_and_not_that_of_later_periods() {
        let mut time = exact();
        time.set_level("40/15".parse().unwrap(), 0);
        time.set_level("1/22".parse().unwrap(), 80);
        assert_eq!(time.limits(81).clock.unwrap().remaining, 22 * SECOND);
        time.charge(81, 2 * SECOND, 0);
        assert_eq!(time.remaining, 35 * SECOND);

        time.set_level("20/22".parse().unwrap(), 82);
        time.new_position();
        assert_eq!(time.limits(4).clock.unwrap().moves_to_go, NonZeroU32::new(18));
    }

    #[test]
    fn a_node_rate_turns_time_into_nodes_until_the_next_game() {
        let mut time = TimeSettings { node_rate: NonZeroU32::new(10_000), ..exact() };
        time.set_level("4/50".parse().unwrap(), 0);
        assert_eq!(time.limits(0), Limits::nodes(100_000));
        time.charge(0, SECOND, 300_000);
        assert_eq!(time.limits(2), Limits::nodes(50_000));
        time.move_time = Some(8 * SECOND);
        assert_eq!(time.limits(2), Limits::nodes(80_000));
        time.new_game();
        assert_eq!(time.limits(0).nodes, None);
    }
}
