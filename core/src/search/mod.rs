//! Iterative deepening principal variation search (PVS), for any game and any [`Evaluator`].
//!
//! There are two searches below one root. The compact search runs anywhere. The desktop search is
//! for an evaluator that [asks for it](Evaluator::HAS_DESKTOP_SEARCH) and has 1 MiB of memory.
//!
//! Read `root.rs`, and then `pvs.rs`, `move_loop.rs` and `qsearch.rs`, in `compact` first.
//!
//! ```
//! use broodmate_core::game::{Game, Record};
//! use broodmate_core::game::chess::Chess;
//! use broodmate_core::search::{Limits, Memory, NoMonitor, Player, Request};
//! use broodmate_core::species::simple::Greedy;
//!
//! let position: Chess = "6k1/5ppp/8/8/8/8/8/R5K1 w - - 0 1".parse().unwrap();
//! let (record, mut words) = (Record::new(position), [0; Memory::MIN_WORDS]);
//! let request = Request::new(&record, Limits::depth(2));
//! let choice = Greedy::default().choose(&request, Memory::new(&mut words), &mut NoMonitor);
//! assert_eq!(choice.best, position.parse_move("Ra8#").ok());
//! ```

mod board;
mod cache;
mod compact;
mod desktop;
mod history;
mod level;
mod limits;
mod memory;
mod meter;
mod move_stack;
mod node;
mod options;
mod player;
mod root;
mod score;
mod solver;
mod time;
mod tt;
mod tuning;

use core::time::Duration;

pub use board::Board;
pub use cache::Cache;
pub use level::{Level, NoSuchLevel};
pub use limits::{Clock, Limits, TickRate, Ticks, Timer};
pub use memory::Memory;
pub(crate) use meter::{Meter, NODE_TICKS};
pub use options::SearchOptions;
pub use player::{Choice, Player, Request, WithNetwork};
pub use score::Score;
pub(crate) use score::Window;
pub(crate) use time::{TimeBudget, moves_left};
pub use tuning::Tuning;

use crate::game::{Game, Move};
use crate::nnue::InputSink;
use crate::primitives::cpu::Cpu;

/// The maximum ply; a small [`Memory`] allows less.
pub(crate) const MAX_PLIES: usize = 128;

/// An evaluation function. Every evaluator is a [`Player`], through this search.
pub trait Evaluator {
    /// The game it scores.
    type Game: Game;

    /// Its incrementally updated state, copied for each ply.
    type State: Copy;

    /// The cost of one [`evaluate`](Self::evaluate) on the work clock.
    const TICKS: Ticks;

    /// Whether [`evaluate_with_inputs`](Self::evaluate_with_inputs) reports any.
    const HAS_HANDCRAFTED_INPUTS: bool = false;

    /// Whether to use the desktop search where it fits. That prunes far more than the compact one,
    /// by margins that suit an accurate chess evaluation, and it ignores [`habits`](Self::habits).
    const HAS_DESKTOP_SEARCH: bool = false;

    /// Whether the compact search uses ProbCut, given 1 MiB of memory.
    const HAS_PROBCUT: bool = false;

    /// The search parameters.
    fn tuning(&self) -> &Tuning;

    /// The state for `position`, from scratch.
    fn state(&self, position: &Self::Game) -> Self::State;

    /// The incremental update: the state for `after`, which `mv` led to from `before`.
    fn advance(
        &self,
        state: &Self::State,
        before: &Self::Game,
        mv: Move,
        after: &Self::Game,
    ) -> Self::State;

    /// The score for the side to move, which is not in check.
    fn evaluate(
        &self,
        cpu: impl Cpu,
        position: &Self::Game,
        state: &Self::State,
        cache: &mut Cache<'_>,
    ) -> Score;

    /// The same score. Also reports the hand-crafted inputs of a network, if the evaluator has any.
    #[inline(always)]
    fn evaluate_with_inputs(
        &self,
        cpu: impl Cpu,
        position: &Self::Game,
        state: &Self::State,
        cache: &mut Cache<'_>,
        _inputs: &mut impl InputSink,
    ) -> Score {
        self.evaluate(cpu, position, state, cache)
    }

    /// Scales a score by the halfmove clock. Evaluations are cached by hash, so
    /// [`evaluate`](Self::evaluate) itself must not read the move counters.
    #[inline(always)]
    fn damp_score(&self, _position: &Self::Game, score: Score) -> Score {
        score
    }

    /// A nearly free part of the score, such as material and piece-square tables, for lazy
    /// evaluation.
    #[inline(always)]
    fn estimate(&self, _position: &Self::Game, _state: &Self::State) -> Option<Score> {
        None
    }

    /// The ordering bonus of a quiet move, added to its history (within ±16,384). By default, the
    /// game's [`quiet_bonus`](Game::quiet_bonus).
    #[inline(always)]
    fn promise(&self, position: &Self::Game, _state: &Self::State, mv: Move) -> i16 {
        position.quiet_bonus(mv)
    }

    /// The search options for `position`.
    #[inline(always)]
    fn habits(&self, _position: &Self::Game) -> SearchOptions {
        SearchOptions::DEFAULT
    }
}

/// The search's link to its caller: the clock, interruption and reports.
pub trait Monitor {
    /// The real time spent on this move. Asked only under [`Timer::Real`].
    fn elapsed(&mut self) -> Duration;

    /// Whether to stop now. Asked every few hundred nodes.
    fn interrupted(&mut self) -> bool {
        false
    }

    /// Whether [`report`](Self::report) is worth calling.
    fn wants_reports(&self) -> bool {
        false
    }

    /// Receives the result of each iteration.
    fn report(&mut self, _iteration: &Iteration<'_>) {}
}

/// A monitor that does nothing, for a search on the work clock.
#[derive(Clone, Copy, Debug)]
pub struct NoMonitor;

impl Monitor for NoMonitor {
    fn elapsed(&mut self) -> Duration {
        Duration::ZERO
    }
}

/// The result of one iteration.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Iteration<'a> {
    /// Its depth, in plies.
    pub depth: u8,
    /// The selective depth, where it is tracked; otherwise the depth.
    pub seldepth: u8,
    /// The thousandths of the transposition table that this search has filled; 0 on an MCU.
    pub hashfull: u16,
    /// The [MultiPV](Request::multi_pv) index, from 0.
    pub rank: u8,
    /// The score for the side to move.
    pub score: Score,
    /// That score in hundredths of a pawn, whatever the evaluator's own scale.
    pub centipawns: i32,
    /// The nodes so far.
    pub nodes: u64,
    /// The principal variation.
    pub pv: &'a [Move],
}
