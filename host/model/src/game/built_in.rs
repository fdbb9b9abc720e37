//! The players that need no genome.

use std::sync::Arc;

use broodmate_core::game::Game;
use broodmate_core::game::chess::Chess;
use broodmate_core::species::simple::{Baseline, Greedy, MonteCarlo, RandomMover, Turing};

use super::searcher::Searcher;

/// A fixed reference player.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BuiltIn {
    /// Searches, and counts material.
    Greedy,
    /// Plain alpha-beta on material, as a baseline for speed.
    Baseline,
    /// Moves at random.
    Random,
    /// Turing's paper machine, for chess only.
    Turing,
    /// Flat Monte Carlo: random playouts of each move.
    MonteCarlo,
}

impl BuiltIn {
    /// Every built-in player, with its name on the command line.
    pub const ALL: [(&str, Self); 5] = [
        ("greedy", Self::Greedy),
        ("baseline", Self::Baseline),
        ("random", Self::Random),
        ("turing", Self::Turing),
        ("montecarlo", Self::MonteCarlo),
    ];

    /// The player, if it can play `G`.
    pub(super) fn searcher<G: Game>(self) -> Option<Searcher> {
        let searcher = match self {
            Self::Greedy => Searcher::new::<G>(Arc::new(Greedy::default())),
            Self::Baseline => Searcher::new::<G>(Arc::new(Baseline)),
            Self::Random => Searcher::new::<G>(Arc::new(RandomMover)),
            Self::Turing => turing(),
            Self::MonteCarlo => Searcher::new::<G>(Arc::new(MonteCarlo)),
        };
        searcher.downcast::<G>().is_some().then_some(searcher)
    }
}

fn turing() -> Searcher {
    Searcher::new::<Chess>(Arc::new(Turing))
}
