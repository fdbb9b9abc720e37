//! The settings of NNUE training, and what they ask for at each step.

use std::ops::Range;

use broodmate_base::Result;
use broodmate_core::nnue::Shape;
use broodmate_model::{Step, Weights};
use broodmate_trainer::{Rates, TdTarget, batches_for};

use super::nnue_shape::Architecture;
use crate::Setup;

/// The first `1 / STALE_DIVISOR` of a run's games are left out, as their players were weakest.
const STALE_DIVISOR: u64 = 4;
/// Nor does the buffer hold more than these games plus `1 / STALE_DIVISOR` of the run.
const BASE_BUFFER_GAMES: u64 = 75_000;
/// A network plays for at least `1 / LIFETIME_DIVISOR` of the run so far. So the networks that a
/// run stores grow with the logarithm of its games.
const LIFETIME_DIVISOR: u64 = 32;
/// Learning-rate decay: `rate / sqrt(1 + games / DECAY_GAMES)`.
const DECAY_GAMES: f32 = 50_000.0;
const WEIGHT_DECAY: f32 = 0.003;
/// After these games, weight decay falls as the learning rate does. The time in which it forgets,
/// `1 / (rate * weight_decay)` batches, then stays a constant share of the run.
const WEIGHT_DECAY_GAMES: f32 = 100_000.0;

pub(super) struct Schedule {
    pub architecture: Architecture,
    /// The shape of the network that training goes on from, and the games behind it.
    inherited: Option<(Shape, u64)>,
    games_per_step: u64,
    /// The step after which the first network plays.
    start: u64,
    /// The steps that a round lasts.
    interval: u64,
    /// The most steps in the replay buffer.
    buffer: u64,
    pub td_target: TdTarget,
    /// The number of examples drawn for each new one.
    reuse: u64,
    rate: f32,
    max_error: f32,
}

impl Schedule {
    /// Reads the settings. Returns `None` if the network's width is 0.
    pub fn read(
        setup: &mut Setup<'_>,
        origin: Option<&Weights>,
        games_per_step: u64,
    ) -> Result<Option<Self>> {
        let origin_shape = origin.map(|weights| weights.network().shape());
        let architecture = Architecture::read(setup, origin_shape)?;
        let (learning, settings) = (setup.species.learning(), &mut setup.settings);
        let mut steps = |name, default: u64, max: u64| {
            settings.number(name, default, 1..=max).map(|games| games.div_ceil(games_per_step))
        };
        let start = steps("network start", 4096, 1 << 40)?;
        let interval = steps("network interval", 2048, 100_000)?;
        let buffer = steps("network buffer", 1_000_000, 2_000_000)?;
        let lambda = settings.number("network lambda", learning.lambda, 0.0..=1.0)?;
        let result_share = settings.number("network result share", 0.0, 0.0..=1.0)?;
        let reuse = settings.number("network reuse", 4, 1..=1000)?;
        let rate = settings.number("network rate", 0.6, 0.0..=10.0)?;
        let Some(architecture) = architecture else { return Ok(None) };
        let inherited = origin.filter(|weights| architecture.fits(weights)).map(Weights::network);
        Ok(Some(Self {
            architecture,
            inherited: inherited.map(|network| (network.shape(), network.games().into())),
            max_error: learning.network_max_error,
            games_per_step,
            start,
            interval,
            buffer,
            td_target: TdTarget { lambda, result_share },
            reuse,
            rate,
        }))
    }

    /// Whether training goes on from the origin's network.
    pub fn inherits(&self) -> bool {
        self.inherited.is_some()
    }

    fn earlier_games(&self) -> u64 {
        self.inherited.map_or(0, |(_, games)| games)
    }

    /// Whether training has begun by `step`: at once with an inherited network, and otherwise
    /// halfway to the first.
    pub fn has_begun(&self, step: Step) -> bool {
        self.inherits() || step.0 >= self.start / 2
    }

    /// No round that is open at `step` began before this.
    pub fn earliest_round_start(&self, step: Step) -> Step {
        Step(step.0.saturating_sub(self.interval))
    }

    /// Whether a round ends with `step`.
    pub fn ends_round(&self, step: Step) -> bool {
        step.0.abs_diff(self.start).is_multiple_of(self.interval)
    }

    /// Whether the round that ends with `step` gives the players a new network, if their last one
    /// was made after `last_games` games.
    pub fn replaces_network(&self, step: Step, last_games: u32) -> bool {
        let last = u64::from(last_games);
        step.0 >= self.start && u64::from(self.games(step)) >= last + last / LIFETIME_DIVISOR
    }

    /// The games before `step`, as a network's header counts them.
    pub fn games(&self, step: Step) -> u32 {
        u32::try_from(self.earlier_games() + step.0 * self.games_per_step).unwrap_or(u32::MAX)
    }

    /// The shape that is trained at `step`.
    pub fn shape(&self, step: Step) -> Shape {
        let width = self.architecture.width(self.games(step).into());
        let width = self.inherited.map_or(width, |(shape, _)| width.max(shape.width()));
        self.architecture.shape_of(width).unwrap_or(self.architecture.first_shape)
    }

    /// The steps in the replay buffer once it has the games of `step`.
    pub fn buffered(&self, step: Step) -> Range<u64> {
        let (end, stale) = (step.0 + 1, step.0 / STALE_DIVISOR);
        let most = (BASE_BUFFER_GAMES / self.games_per_step + stale).min(self.buffer);
        stale.max(end.saturating_sub(most))..end
    }

    /// The number of batches to train on at `step`.
    pub fn batches(&self, step: Step) -> u64 {
        let before = |step: u64| batches_for(step * self.games_per_step * self.reuse);
        before(step.0 + 1) - before(step.0)
    }

    pub fn rates(&self, step: Step) -> Rates {
        let games = self.games(step) as f32;
        Rates {
            learning: self.rate / (1.0 + games / DECAY_GAMES).sqrt(),
            weight_decay: WEIGHT_DECAY / (games / WEIGHT_DECAY_GAMES).max(1.0).sqrt(),
            max_error: self.max_error,
            earlier_batches: batches_for(self.earlier_games() * self.reuse),
        }
    }
}
