//! The ways in which a species may depart from the usual search.

/// How an evaluator wants to be searched. Whatever is constant in it costs the search nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SearchOptions {
    /// Captures whose exchange gains fewer centipawns are tried last, and not at all beyond the
    /// horizon.
    pub capture_threshold: i32,
    /// The depth to finish whatever the move's share of the clock, in up to half the time left.
    pub min_depth: u8,
    /// That share in parts per 100,000 of the time left, in place of the one that is tuned.
    pub clock_share: Option<u32>,
    /// Whether to keep a transposition table.
    pub use_tt: bool,
    /// Whether to try killer moves early.
    pub use_killers: bool,
    /// Whether to take risks: margins, null moves and reductions.
    pub use_pruning: bool,
}

impl SearchOptions {
    /// Every technique, and no departure.
    pub const DEFAULT: Self = Self {
        capture_threshold: 0,
        min_depth: 1,
        clock_share: None,
        use_tt: true,
        use_killers: true,
        use_pruning: true,
    };
}
