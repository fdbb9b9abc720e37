//! Games of black and white stones, in which a move adds or moves one stone and turns others over.
//!
//! A game is its [`Rules`], which say in [square sets](crate::primitives::SquareSet) where a stone may land and
//! what it turns. [`Stones`] makes a whole [`Game`](crate::game::Game) of them, with passes, endings
//! and notation. A species is a list of [`Measure`]s, of which [`StoneSpecies`] makes the rest.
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

use crate::primitives::{Square, SquareSet};

/// What sets one game of stones apart. The methods are hot, and should be `#[inline(always)]`.
///
/// Black, `x`, starts. A side with no move passes. The game ends when neither side can move or one
/// has no stones, and more stones win; a hundred plies that place no stone draw it. No position may
/// have more than [`MAX_MOVES`](crate::game::MAX_MOVES) moves.
pub trait Rules: Copy + Send + Sync + 'static {
    /// The game's name on the command line.
    const NAME: &'static str;

    /// The squares along each edge of the board, up to 8.
    const SIZE: usize = 8;

    /// Black's stones at the start, and White's.
    const START: [SquareSet; 2];

    /// Whether a position may block squares.
    const BLOCKS: bool = false;

    /// Whether the moves that gain most stones are worth searching first.
    const ORDER_BY_GAIN: bool = true;

    /// Where a new stone may go, in words, for a player who puts one elsewhere.
    const PLACING: &'static str;

    /// Likewise how a stone jumps, if it does.
    const JUMPING: Option<&'static str> = None;

    /// The empty squares on which the side may put a new stone.
    fn placements(view: View<Self>) -> SquareSet;

    /// The empty squares to which its stone on `from` may jump.
    #[inline(always)]
    fn jumps(_view: View<Self>, _from: Square) -> SquareSet {
        SquareSet::EMPTY
    }

    /// Its stones, less any that plainly cannot jump.
    #[inline(always)]
    fn jumpers(view: View<Self>) -> SquareSet {
        view.own
    }

    /// The empty squares that it can take in either way.
    #[inline(always)]
    fn targets(view: View<Self>) -> SquareSet {
        let jumps = view.own.into_iter().map(|from| Self::jumps(view, from));
        jumps.fold(Self::placements(view), |all, more| all | more)
    }

    /// The enemy stones that it turns by landing on `to`.
    fn flips(view: View<Self>, to: Square) -> SquareSet;
}
