//! The settings that choose a run's network: its inputs, its width and its growth.

use std::sync::Arc;

use broodmate_base::{Error, Result};
use broodmate_core::nnue::Shape;
use broodmate_model::Weights;
use broodmate_trainer::PatternTables;

use crate::Setup;

const INPUTS: &str = "network inputs";
const WIDTH: &str = "network width";
const GROWTH: &str = "network growth";
/// The width that the boards with room for a network take.
const BOARD_WIDTH: usize = 32;

pub(super) struct Architecture {
    /// The shape that the run starts with.
    pub first_shape: Shape,
    pub patterns: Arc<PatternTables>,
    /// The games after which the width first doubles, or 0 if it never does.
    growth: u64,
}

impl Architecture {
    pub const SETTINGS: [&str; 3] = [INPUTS, WIDTH, GROWTH];

    /// Reads the settings. The defaults suit the network of any `origin`. Returns `None` if the
    /// width is 0.
    pub fn read(setup: &mut Setup<'_>, origin: Option<Shape>) -> Result<Option<Self>> {
        let Setup { species, board, ref mut settings, .. } = *setup;
        let (learning, (patterns, symmetries, size)) = (species.learning(), species.patterns());
        let (may_have_patterns, mut choices) =
            (!patterns.is_empty(), [("patterns", true), ("pieces", false)]);
        if board.is_some() || origin.is_some_and(|shape| !shape.has_patterns()) {
            choices.reverse();
        }
        let has_patterns = may_have_patterns
            && settings.in_older_runs(INPUTS, "pieces").choice(INPUTS, &choices)?;

        let usual = match origin {
            Some(shape) if learning.network_width == 0 || may_have_patterns => shape.width(),
            // A board takes no patterns, and single stones have shown no gain.
            _ if may_have_patterns && board.is_some() => 0,
            _ => learning.network_width,
        };
        let default = board.map_or(usual, |board| usual.min(board.network_width));
        let width = settings.number(WIDTH, default, 0..=Shape::MAX_WIDTH)?;
        // A width that the user or a board has chosen stays as it is, and so does that of patterns.
        let grows = width > 0 && width == usual && board.is_none() && !may_have_patterns;
        let growth = settings.number(GROWTH, if grows { 200_000 } else { 0 }, 0..=1 << 40)?;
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

        let patterns = if has_patterns { patterns } else { &[] };
        let patterns = PatternTables::new(patterns, symmetries, size).ok_or_else(|| {
            Error::new(format!("the patterns of {} do not fit a network", species.game()))
                .help("keep them on the board, and within 96 places and 65,535 fillings")
        })?;
        // No board takes hand-crafted inputs, so a network that would fit one goes without.
        let is_for_a_board = board.is_some() || width <= BOARD_WIDTH && growth == 0;
        let has_handcrafted = if may_have_patterns { has_patterns } else { !is_for_a_board };
        let first_shape = shape
            .with_handcrafted(learning.handcrafted_inputs && has_handcrafted)
            .with_patterns(patterns.sizes());
        Ok(Some(Self { first_shape, patterns: Arc::new(patterns), growth }))
    }

    /// Whether training can go on from these weights.
    pub fn fits(&self, weights: &Weights) -> bool {
        let (own, first) = (weights.network().shape(), self.first_shape);
        (self.growth > 0 || own.width() <= first.width())
            && own.has_handcrafted() <= first.has_handcrafted()
            && own.patterns() == first.patterns()
            && weights.block()[own.pattern_tables()] == self.patterns.lanes()
    }

    /// The shape of a network of `width`, with the inputs that this run gives it.
    pub fn shape_of(&self, width: usize) -> Option<Shape> {
        let first = self.first_shape;
        let shape = Shape::new(first.piece_types(), width)?;
        Some(shape.with_patterns(first.patterns()).with_handcrafted(first.has_handcrafted()))
    }

    /// The width after `games`. It doubles after `growth` games, and again with each eightfold.
    pub fn width(&self, games: u64) -> usize {
        let multiple = games.checked_div(self.growth).unwrap_or(0);
        let doublings = multiple.checked_ilog(8).map_or(0, |log| log + 1);
        (self.first_shape.width() << doublings).min(Shape::MAX_WIDTH)
    }
}
