//! Measures for Virus and Ataxx, in which a stone flips its neighbours.

use super::neighbour_counts::NeighbourCounts;
use crate::game::stones::{Rules, View};
use crate::primitives::{Side, SquareSet};

/// The squares that only a jump can take. In Virus, they are the second ring.
#[inline(always)]
fn far<R: Rules>(view: View<R>) -> SquareSet {
    view.targets() - view.ring(1)
}

measure!(
    /// The targets of growing and of jumping: all, and those that capture.
    pub Mobility = "Mobility Gene", |view| {
        "Grows", step 2.0 => view.ring(1).len(),
        "Jumps", step 2.0 => far(view).len(),
        "Capturing Grows", step 2.0 => (view.ring(1) & view.enemy.spread()).len(),
        "Capturing Jumps", step 2.0 => (far(view) & view.enemy.spread()).len(),
    }
);

measure!(
    /// The most stones captured by one grow and by one jump, and the largest material gain of any
    /// move.
    pub Captures = "Capture Gene", |view| {
        let counts = NeighbourCounts::of(view.enemy);
        let (grow, jump) = (counts.most(view.ring(1)), counts.most(far(view)));
        "Largest Grow", step 4.0 => grow,
        "Largest Jump", step 4.0 => jump,
        "Largest Gain", step 3.0 => (2 * grow + usize::from(!view.ring(1).is_empty())).max(2 * jump),
    }
);

measure!(
    /// Enemy stones that a move could capture, and own stones with no empty square next to them.
    pub Vulnerability = "Vulnerability Gene", |view| {
        "Vulnerable Stones", step 2.0 => (view.enemy & view.targets().spread()).len(),
        "Sheltered Stones", step 2.0 => (view.own - view.empty.spread()).len(),
    }
);

/// The empty squares that the enemy cannot reach, even by capturing the wall around them.
#[inline(always)]
fn safe_squares<R: Rules>(view: View<R>) -> SquareSet {
    let open = view.opposite().targets().flood(view.empty);
    let closed = view.empty - open;
    if closed.is_empty() {
        return closed;
    }
    let walled = closed | (closed.spread() & view.own);
    closed - (walled & open.spread()).flood(walled)
}

measure!(
    /// Totally safe squares: empty ones out of the enemy's reach, behind a wall of stones that
    /// touches no other empty square.
    pub SafeSquares = "Safety Gene", |view| {
        "Safe Squares", step 4.0 => safe_squares(view).len(),
    }
);

/// The empty squares that are more than `lead` steps nearer to this side than to the enemy.
#[inline(always)]
fn territory<R: Rules>(view: View<R>, lead: usize) -> SquareSet {
    // Two flood fills race; the enemy's has a head start and wins ties. Neither needs to cross the
    // other's squares, as it would be later to everything behind them.
    let (mut ours, mut theirs) = (view.own, view.enemy.within(lead, view.empty));
    loop {
        theirs = theirs.within(1, view.empty - ours);
        let gained = ours.ring(1, view.empty - theirs);
        if gained.is_empty() {
            return ours - view.own;
        }
        ours |= gained;
    }
}

measure!(
    /// Empty squares that are more than a step nearer to this side than to the enemy.
    pub Territory = "Territory Gene", |view| {
        "Territory", step 1.5 => territory(view, 1).len(),
    }
);

/// The 2×2 blocks with three own stones and an empty square.
#[inline(always)]
fn holed_blocks<R: Rules>(view: View<R>) -> usize {
    let full = view.own & view.own.west();
    let holed = (view.own & view.empty.west()) | (view.empty & view.own.west());
    ((full & holed.forward(Side::First)) | (holed & full.forward(Side::First))).len()
}

measure!(
    /// Holed 2×2 blocks; the boundary, as adjacent pairs of an own stone and an empty square; and
    /// `4 * boundary / stones`.
    pub Shape = "Shape Gene", |view| {
        let boundary = NeighbourCounts::of(view.own).total(view.empty);
        "Holed Blocks", step 2.0 => holed_blocks(view),
        "Boundary", step 1.0 => boundary,
        "Boundary Ratio", step 1.5 => (4 * boundary as u32 / view.own.len().max(1) as u32) as usize,
    }
);
