//! Measures for Othello, in which stones flip along lines on the full board.

use crate::primitives::{Side, SquareSet};

const CORNERS: SquareSet = SquareSet::named("a1 h1 a8 h8");
const EDGE_FILES: SquareSet = SquareSet::from_bits(0x8181_8181_8181_8181);
const EDGE_RANKS: SquareSet = SquareSet::from_bits(0xFF00_0000_0000_00FF);
const EDGES: SquareSet = SquareSet::from_bits(EDGE_FILES.bits() | EDGE_RANKS.bits());

measure!(
    /// Corners that a side could take, and its stones next to an empty corner.
    pub Corners = "Corner Gene", |view| {
        let exposed = view.own & (view.empty & CORNERS).spread();
        "Corner Moves", step 15.0 => (view.targets() & CORNERS).len(),
        "Beside Empty Corner", step 10.0 => (exposed & EDGES).len(),
        "Diagonal To Empty Corner", step 15.0 => (exposed - EDGES).len(),
    }
);

/// Stable stones: on each of the four lines, they touch the edge or another stable stone.
#[inline(always)]
fn anchored(stones: SquareSet) -> SquareSet {
    let mut fixed = stones & CORNERS;
    loop {
        let (above, below) = (fixed.forward(Side::First), fixed.forward(Side::Second));
        let straight = (fixed.beside() | EDGE_FILES) & (above | below | EDGE_RANKS);
        let diagonal = (above.east() | below.west()) & (above.west() | below.east());
        let more = stones & straight & (diagonal | EDGES);
        if more == fixed {
            return fixed;
        }
        fixed = more;
    }
}

measure!(
    /// Stable stones, anchored to a corner, which can never flip.
    pub Stability = "Stability Gene", |view| {
        "Anchored Stones", step 5.0 => anchored(view.own).len(),
    }
);

measure!(
    /// Whether the empty squares are odd in number, and the side's moves onto a lone empty square.
    pub Parity = "Parity Gene", |view| {
        let (empty, beside) = (view.empty, view.empty.beside());
        let company = beside | (empty | beside).forward(Side::First) | (empty | beside).forward(Side::Second);
        "Odd", step 8.0 => empty.len() % 2,
        "Last Words", step 8.0 => (view.targets() - company).len(),
    }
);
