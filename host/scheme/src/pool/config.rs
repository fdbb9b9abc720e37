//! The settings of `pool`, and the schedule of its game time.

use std::time::Duration;

use broodmate_base::{Error, Result};
use broodmate_model::{Settings, TimeControl};
use serde::{Deserialize, Serialize};

pub(crate) struct Config {
    pub population: usize,
    pub pools: usize,
    pub draw_kill: f32,
    pub swap_interval: u64,
    pub opening_plies: usize,
    pub times: TimeSchedule,
}

/// How the game time moves from round to round.
pub(crate) struct TimeSchedule {
    min: Duration,
    max: Duration,
    step: Duration,
    oscillates: bool,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct GameTime {
    now: Duration,
    rising: bool,
}

impl Config {
    pub fn read(settings: &mut Settings) -> Result<Self> {
        let config = Self {
            population: settings.number("gene pool population", 16, 2..=1000)?,
            pools: settings.number("gene pool count", 3, 1..=100)?,
            draw_kill: settings.number("draw kill probability", 0.05, 0.0..=1.0)?,
            swap_interval: settings.number("pool swap interval", 1000, 1..=1_000_000_000)?,
            opening_plies: settings.number("opening plies", 0, 0..=40)?,
            times: TimeSchedule {
                min: settings.seconds("minimum game time", 0.003, 0.00001)?,
                max: settings.seconds("maximum game time", 0.003, 0.00001)?,
                // The sign is ignored: the time starts at its minimum, so it can only rise.
                step: Duration::from_secs_f64(f64::abs(settings.number(
                    "game time increment",
                    0.0,
                    -86_400.0..=86_400.0,
                )?)),
                oscillates: settings.choice("oscillating time", &[("yes", true), ("no", false)])?,
            },
        };
        if config.population % 2 == 1 {
            let error = Error::new(format!("{} members cannot pair off", config.population));
            Err(settings
                .locate_error("gene pool population", error.help("choose an even population")))
        } else if config.times.min > config.times.max {
            let error = Error::new("the minimum game time is above the maximum");
            Err(settings.locate_error(
                "minimum game time",
                error.help("set `maximum game time` at least as high"),
            ))
        } else {
            Ok(config)
        }
    }

    pub fn games_per_round(&self) -> usize {
        self.population / 2
    }
}

impl GameTime {
    pub fn clock(self) -> TimeControl {
        TimeControl::new(self.now, Duration::ZERO)
    }
}

impl TimeSchedule {
    /// The first round's time, given an earlier run's `last` time and the different one `before`
    /// it.
    pub fn first(&self, [last, before]: [Option<Duration>; 2]) -> GameTime {
        GameTime { now: last.unwrap_or_default().clamp(self.min, self.max), rising: before <= last }
    }

    /// Clamps `time` to the bounds, which may have changed since it was stored.
    pub fn bounded(&self, time: GameTime) -> GameTime {
        GameTime { now: time.now.clamp(self.min, self.max), ..time }
    }

    /// The next round's time. A step that would pass a bound stops at it.
    pub fn after(&self, GameTime { now, rising }: GameTime) -> GameTime {
        let rising = if rising { now < self.max } else { now <= self.min };
        self.bounded(match (rising, self.oscillates) {
            (true, _) => GameTime { now: now + self.step, rising },
            (false, true) => GameTime { now: now.saturating_sub(self.step), rising },
            (false, false) => GameTime { now, rising: true },
        })
    }
}
