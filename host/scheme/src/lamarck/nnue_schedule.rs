//! The settings of NNUE training, and what they ask for at each step.

use std::ops::Range;
use std::sync::Arc;

use broodmate_base::{Error, Result};
use broodmate_core::nnue::Shape;
use broodmate_model::{Step, Weights};
use broodmate_trainer::{PatternTables, Rates, TdTarget, batches_for};

use crate::Setup;

const WIDTH: &str = "network width";
const INPUTS: &str = "network inputs";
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
    first_shape: Shape,
    pub patterns: Arc<PatternTables>,
    /// The shape of the network that training goes on from, and the games behind it.
    inherited: Option<(Shape, u64)>,
    games_per_step: u64,
    /// The step after which the first network plays.
    start: u64,
    /// The steps that a round lasts.
    interval: u64,
    /// The most steps in the replay buffer.
    buffer: u64,
    /// The games after which the width first doubles, or 0 if it never does.
    growth: u64,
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
        let Setup { species, board, ref mut settings, .. } = *setup;
        let learning = species.learning();
        let origin_shape = origin.map(|weights| weights.network().shape());
        let (patterns, symmetries, size) = species.patterns();
        // A board takes no patterns, and single stones have shown no gain.
        let may_have_patterns =
            !patterns.is_empty() && board.is_none() && origin_shape.is_none_or(Shape::has_patterns);
        let usual = match origin_shape {
            Some(shape) if learning.network_width == 0 || !patterns.is_empty() => shape.width(),
            _ if patterns.is_empty() || may_have_patterns => learning.network_width,
            _ => 0,
        };
        let default = board.map_or(usual, |board| usual.min(board.network_width));
        let width = settings.number(WIDTH, default, 0..=Shape::MAX_WIDTH)?;
        // A width that the user or a board has chosen stays as it is, and so does that of patterns.
        let grows = width > 0 && width == usual && board.is_none() && patterns.is_empty();
        let growth = if grows { 200_000 } else { 0 };
        let growth = settings.number("network growth", growth, 0..=1 << 40)?;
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
        let choices = [("patterns", true), ("pieces", false)];
        let has_patterns = may_have_patterns
            && settings.in_older_runs(INPUTS, "pieces").choice(INPUTS, &choices)?;
        let Some(shape) = species.network_shape(width) else {
            let error = match species.network_shape(Shape::MAX_WIDTH) {
                _ if width == 0 => return Ok(None),
                Some(_) => {
                    Error::new(format!("`{WIDTH}` cannot be {width}")).help("give a multiple of 32")
                }
                None => Error::new(format!("{species:?} can have no network"))
                    .help("leave this setting out"),
            };
            return Err(settings.locate_error(WIDTH, error));
        };
        // No board takes hand-crafted inputs, so a network that would fit one goes without.
        let is_for_a_board = board.is_some() || width <= 32 && growth == 0;
        let has_handcrafted = if patterns.is_empty() { !is_for_a_board } else { has_patterns };
        let patterns =
            PatternTables::new(if has_patterns { patterns } else { &[] }, symmetries, size)
                .ok_or_else(|| {
                    Error::new(format!("the patterns of {} do not fit a network", species.game()))
                        .help("keep them on the board, and within 96 places and 65,535 fillings")
                })?;
        let first_shape = shape
            .with_handcrafted(learning.handcrafted_inputs && has_handcrafted)
            .with_patterns(patterns.sizes());
        let fits = |weights: &&Weights| {
            let own = weights.network().shape();
            (growth > 0 || own.width() <= width)
                && own.has_handcrafted() <= first_shape.has_handcrafted()
                && own.patterns() == patterns.sizes()
                && weights.block()[own.pattern_tables()] == patterns.lanes()
        };
        let inherited = origin.filter(fits).map(Weights::network);
        Ok(Some(Self {
            first_shape,
            inherited: inherited.map(|network| (network.shape(), network.games().into())),
            patterns: Arc::new(patterns),
            max_error: learning.network_max_error,
            games_per_step,
            start,
            interval,
            buffer,
            growth,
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

    /// The shape of a network of `width`, with the inputs that this run gives it.
    pub fn shape_of(&self, width: usize) -> Option<Shape> {
        let shape = Shape::new(self.first_shape.piece_types(), width)?;
        let shape = shape.with_patterns(self.first_shape.patterns());
        Some(shape.with_handcrafted(self.first_shape.has_handcrafted()))
    }

    /// The shape that the run starts with.
    pub fn first_shape(&self) -> Shape {
        self.first_shape
    }

    /// The width doubles after `growth` games, and again with each eightfold of that.
    pub fn shape(&self, step: Step) -> Shape {
        let multiple = u64::from(self.games(step)).checked_div(self.growth).unwrap_or(0);
        let doublings = multiple.checked_ilog(8).map_or(0, |log| log + 1);
        let width = (self.first_shape.width() << doublings).min(Shape::MAX_WIDTH);
        let width = self.inherited.map_or(width, |(shape, _)| width.max(shape.width()));
        self.shape_of(width).unwrap_or(self.first_shape)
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
