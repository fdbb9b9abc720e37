//! The deepening search: alpha-beta, one ply deeper each time, for any game and any evaluator.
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
mod history;
mod limits;
mod memory;
mod meter;
mod move_loop;
mod move_picker;
mod node;
mod options;
mod params;
mod player;
mod pvs;
mod qsearch;
mod root;
mod score;
mod singular;
mod time;
mod tt;

use core::time::Duration;

pub use board::Board;
pub use cache::Cache;
pub use limits::{Clock, Limits, TickRate, Ticks, Timer};
pub use memory::Memory;
pub(crate) use meter::{Meter, NODE_TICKS};
pub use options::SearchOptions;
pub use params::SearchParams;
pub use player::{Choice, Player, Request, WithNetwork};
pub use score::Score;
pub(crate) use score::Window;
pub(crate) use time::{TimeBudget, moves_left};

use crate::game::{Game, Move};
use crate::primitives::cpu::Cpu;

/// The longest line that is searched; a small [`Memory`] allows less.
pub(crate) const MAX_PLIES: usize = 128;

/// Scores positions. Every evaluator is a [`Player`](crate::search::Player), through this search.
pub trait Evaluator {
    /// The game it scores.
    type Game: Game;

    /// What it keeps beside the board, and updates move by move.
    type State: Copy;

    /// The price of one [`evaluate`](Self::evaluate) on the work clock.
    const TICKS: Ticks;

    /// The constants to search with.
    fn params(&self) -> &SearchParams;

    /// The state for `position`, from nothing.
    fn state(&self, position: &Self::Game) -> Self::State;

    /// The state for `after`, which `mv` led to from `before`.
    fn update_state(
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

    /// What a score is worth once the move counters are allowed for. Scores are remembered by hash,
    /// so [`evaluate`](Self::evaluate) itself must not look at those.
    #[inline(always)]
    fn damp_score(&self, _position: &Self::Game, score: Score) -> Score {
        score
    }

    /// The part of that score which the state gives for next to nothing, if there is such a part.
    #[inline(always)]
    fn estimate(&self, _position: &Self::Game, _state: &Self::State) -> Option<Score> {
        None
    }

    /// What to add to the history of a quiet move, which is within ±16,384, when ordering it.
    #[inline(always)]
    fn promise(&self, position: &Self::Game, _state: &Self::State, mv: Move) -> i16 {
        position.quiet_bonus(mv)
    }

    /// How to search `position`.
    #[inline(always)]
    fn habits(&self, _position: &Self::Game) -> SearchOptions {
        SearchOptions::DEFAULT
    }
}

/// The search's only window on the outside world.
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

    /// Hears of each iteration.
    fn report(&mut self, _iteration: &Iteration<'_>) {}
}

/// The monitor of a search on the work clock that nobody watches.
#[derive(Clone, Copy, Debug)]
pub struct NoMonitor;

impl Monitor for NoMonitor {
    fn elapsed(&mut self) -> Duration {
        Duration::ZERO
    }
}

/// What the search believes after an iteration.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Iteration<'a> {
    /// Its depth, in plies.
    pub depth: u8,
    /// The most plies that any line was searched to, where that is known; otherwise the depth.
    pub seldepth: u8,
    /// How many moves are better than this one, when several [lines](crate::search::Request::multi_pv)
    /// are asked for.
    pub rank: u8,
    /// The score for the side to move.
    pub score: Score,
    /// That score in hundredths of a pawn, whatever the evaluator's own scale.
    pub centipawns: i32,
    /// The moves made so far.
    pub nodes: u64,
    /// The line it expects.
    pub pv: &'a [Move],
}
