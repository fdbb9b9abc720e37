//! The search options that a species can set.

/// How an evaluator wants to be searched. Constant options fold away at compile time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SearchOptions {
    /// Captures with a SEE below this are ordered last, and skipped in quiescence search.
    pub capture_threshold: i32,
    /// The depth to complete regardless of the soft time limit, in up to half the time left.
    pub min_depth: u8,
    /// Overrides the soft time limit, in parts per 100,000 of the time left.
    pub clock_share: Option<u32>,
    /// Whether to keep a transposition table.
    pub use_tt: bool,
    /// Whether to try killer moves early.
    pub use_killers: bool,
    /// Whether to use forward pruning and reductions.
    pub use_pruning: bool,
}

impl SearchOptions {
    /// Every technique on, and no override.
    pub const DEFAULT: Self = Self {
        capture_threshold: 0,
        min_depth: 1,
        clock_share: None,
        use_tt: true,
        use_killers: true,
        use_pruning: true,
    };
}
