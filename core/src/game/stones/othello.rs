//! Othello.

use super::{Rules, Stones, View, order};
use crate::game::Pattern;
use crate::primitives::{Square, SquareSet};

/// A position of Othello.
pub type Othello = Stones<OthelloRules>;

/// A new stone must close a straight line of enemy stones, and flips every line that it closes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct OthelloRules;

/// Files b to g. Only these can be passed over sideways, so shifts never wrap.
const INNER_FILES: u64 = 0x7E7E_7E7E_7E7E_7E7E;
/// The four lines through a square: the shift for one step, and the squares it may pass over.
const LINES: [(u32, u64); 4] = [(1, INNER_FILES), (7, INNER_FILES), (8, !0), (9, INNER_FILES)];

/// The unbroken runs of `over` that start next to `from`, by left shifts and by right shifts.
#[inline(always)]
fn runs(from: u64, over: u64, step: u32) -> [u64; 2] {
    let (mut up, mut down) = (over & from << step, over & from >> step);
    up |= over & up << step;
    down |= over & down >> step;
    // Parallel prefix: a run is at most six long, so two double steps complete it.
    let (pairs_up, pairs_down) = (over & over << step, over & over >> step);
    for _ in 0..2 {
        up |= pairs_up & up << (2 * step);
        down |= pairs_down & down >> (2 * step);
    }
    [up, down]
}

impl Rules for OthelloRules {
    const NAME: &'static str = "othello";
    const START: [SquareSet; 2] = [SquareSet::named("d5 e4"), SquareSet::named("d4 e5")];
    const WINNER_TAKES_EMPTY: bool = true;
    /// Edges, inner lines, diagonals, corners, and blocks by the edge and in the middle.
    const PATTERNS: &'static [Pattern] = &[
        Pattern::rectangle("a1 h1"),
        Pattern::rectangle("a2 h2").sliding_to("h7"),
        Pattern::of("a1 b2 c3 d4 e5 f6 g7 h8"),
        Pattern::of("b1 c2 d3 e4 f5 g6 h7"),
        Pattern::of("c1 d2 e3 f4 g5 h6"),
        Pattern::of("d1 e2 f3 g4 h5"),
        Pattern::of("e1 f2 g3 h4"),
        Pattern::of("a1 b1 c1 a2 b2 c2 a3 b3"),
        Pattern::rectangle("b1 d2"),
        Pattern::rectangle("c1 e2"),
        Pattern::rectangle("b2 d4").sliding_to("g7"),
    ];
    const PLACING: &'static str = "a new stone must close a line of enemy stones";

    #[inline(always)]
    fn placements(view: View<Self>) -> SquareSet {
        let mut ends = 0;
        for (step, passable) in LINES {
            let [up, down] = runs(view.own.bits(), view.enemy.bits() & passable, step);
            ends |= up << step | down >> step;
        }
        SquareSet::from_bits(ends) & view.empty
    }

    #[inline(always)]
    fn targets(view: View<Self>) -> SquareSet {
        Self::placements(view)
    }

    #[inline(always)]
    fn flips(view: View<Self>, to: Square) -> SquareSet {
        let (own, mut flips) = (view.own.bits(), 0);
        for (step, passable) in LINES {
            let [up, down] = runs(SquareSet::of(to).bits(), view.enemy.bits() & passable, step);
            flips |= if up << step & own == 0 { 0 } else { up };
            flips |= if down >> step & own == 0 { 0 } else { down };
        }
        SquareSet::from_bits(flips)
    }

    #[inline(always)]
    fn move_order(view: View<Self>, _: Square, to: Square) -> i32 {
        order::by_replies(view, to)
    }
}
