//! The rules of Virus, Ataxx and Othello, in which a move adds or moves a stone and flips others.
//!
//! A game is its [`Rules`]: where a stone may land and what it flips. [`Stones`] turns them into a
//! [`Game`](super::Game), with passes, endings and notation.
//!
//! ```
//! use broodmate_core::game::Game;
//! use broodmate_core::game::stones::Virus;
//!
//! let start = Virus::start();
//! let next = start.play(start.parse_move("b7").unwrap());
//! assert_eq!(next.to_string(), "x6o/1x6/8/8/8/8/8/o6x o 0 1");
//! ```

mod ataxx;
mod fen;
mod notation;
mod order;
mod othello;
mod position;
mod view;
mod virus;

pub use ataxx::{Ataxx, AtaxxRules};
pub use fen::FenError;
pub use othello::{Othello, OthelloRules};
pub use position::Stones;
pub use view::View;
pub use virus::{Virus, VirusRules};

use super::{Pattern, Symmetry};
use crate::primitives::{Square, SquareSet};

/// The rules of one stone game. The methods are hot, and should be `#[inline(always)]`.
///
/// Black, `x`, starts. A side with no move passes. The game ends when neither side can move or one
/// has no stones, and more stones win; 100 plies without a new stone draw. No position may have
/// more than [`MAX_MOVES`](crate::game::MAX_MOVES) moves.
pub trait Rules: Copy + Send + Sync + 'static {
    /// The game's name on the command line.
    const NAME: &'static str;

    /// The board's width and height, up to 8.
    const SIZE: usize = 8;

    /// Black's stones at the start, and White's.
    const START: [SquareSet; 2];

    /// Whether a position may block squares.
    const BLOCKS: bool = false;

    /// Whether the empty squares count towards the winner's margin.
    const WINNER_TAKES_EMPTY: bool = false;

    /// The [patterns](super::Game::PATTERNS) that its network sees. With none, a run trains no
    /// network unless it is asked to.
    const PATTERNS: &'static [Pattern] = &[];

    /// The symmetries of its rules.
    const SYMMETRIES: &'static [Symmetry] = &Symmetry::ALL;

    /// The placement rule in words, for the error on an illegal move.
    const PLACING: &'static str;

    /// The jump rule in words; `None` if the game has no jumps.
    const JUMPING: Option<&'static str> = None;

    /// The empty squares on which the side may put a new stone.
    fn placements(view: View<Self>) -> SquareSet;

    /// The empty squares to which its stone on `from` may jump.
    #[inline(always)]
    fn jumps(_view: View<Self>, _from: Square) -> SquareSet {
        SquareSet::EMPTY
    }

    /// A cheap superset of the stones that can jump.
    #[inline(always)]
    fn jumpers(view: View<Self>) -> SquareSet {
        view.own
    }

    /// The empty squares that it can reach by placing or jumping.
    #[inline(always)]
    fn targets(view: View<Self>) -> SquareSet {
        let jumps = view.own.into_iter().map(|from| Self::jumps(view, from));
        jumps.fold(Self::placements(view), |all, more| all | more)
    }

    /// The enemy stones that it flips by landing on `to`.
    fn flips(view: View<Self>, to: Square) -> SquareSet;

    /// How early to search a move, from 0 to 16,384. A new stone comes `from` where it lands. By
    /// default, moves go by the stones that they gain.
    #[inline(always)]
    fn move_order(view: View<Self>, from: Square, to: Square) -> i32 {
        order::by_gain(view, from, to)
    }
}
