//! The clock and the openings of a scheme's games.

use broodmate_base::Result;
use broodmate_core::Seed;
use broodmate_core::search::Timer;
use broodmate_model::{Control, Individual, Settings, TimeControl};
use broodmate_play::{Job, OPENINGS};

#[derive(Clone, Copy)]
pub(crate) struct Conditions {
    control: Control,
    opening_plies: usize,
}

/// Whether the run has a file of openings.
pub(crate) fn has_openings(settings: &Settings) -> bool {
    settings.peek(OPENINGS).or(settings.stored(OPENINGS)).is_some()
}

impl Conditions {
    /// The default clock is worth about 200 nodes a move.
    pub fn read(settings: &mut Settings, timer: Timer, opening_plies: usize) -> Result<Self> {
        Self::read_with_clock(settings, timer, opening_plies, 1.0)
    }

    /// The same, with a default clock that is `factor` times that.
    pub fn read_with_clock(
        settings: &mut Settings,
        timer: Timer,
        opening_plies: usize,
        factor: f64,
    ) -> Result<Self> {
        let time = settings.seconds("game time", 0.001 * factor, 0.00001)?;
        let increment = settings.seconds("time per move", 0.000_05 * factor, 0.0)?;
        // An openings file replaces random openings, unless both are asked for.
        let opening_plies = if has_openings(settings) { 0 } else { opening_plies };
        Ok(Self {
            control: Control::clocked(TimeControl::new(time, increment), timer),
            opening_plies: settings.number("opening plies", opening_plies, 0..=40)?,
        })
    }

    /// Multiplies the time and the increment by `factor`.
    pub fn scale_clock(mut self, factor: f64) -> Self {
        if let Some(clock) = &mut self.control.clock {
            (clock.time, clock.increment) =
                (clock.time.mul_f64(factor), clock.increment.mul_f64(factor));
        }
        self
    }

    pub fn job(self, players: [Individual; 2], seed: Seed) -> Job {
        Job { opening_plies: self.opening_plies, ..Job::new(players, self.control, seed) }
    }
}
