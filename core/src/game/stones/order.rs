//! Static move ordering. The weights were tuned by SPSA.

use super::{Rules, View};
use crate::primitives::{Square, SquareSet};

const CORNERS: SquareSet = SquareSet::named("a1 h1 a8 h8");

#[inline(always)]
fn count(squares: SquareSet) -> i32 {
    squares.len() as i32
}

/// By the stones gained.
#[inline(always)]
pub(super) fn by_gain<R: Rules>(view: View<R>, from: Square, to: Square) -> i32 {
    1920 * count(R::flips(view, to)) + 960 * i32::from(from == to)
}

/// By the stones gained, the shelter that the stone finds, and the hole that a jump leaves.
#[inline(always)]
pub(super) fn by_gain_and_shelter<R: Rules>(view: View<R>, from: Square, to: Square) -> i32 {
    let (around, left) = (SquareSet::around(to), SquareSet::around(from));
    let origin = if from == to { 550 } else { -375 * count(left & view.own) };
    5000 + origin + 960 * count(R::flips(view, to)) + 90 * count(around & view.own)
        - 250 * count(around & view.empty)
}

/// By the fewest replies, corners above all, and the fewest flips next to an empty square.
#[inline(always)]
pub(super) fn by_replies<R: Rules>(view: View<R>, to: Square) -> i32 {
    let flips = R::flips(view, to);
    let empty = view.empty - SquareSet::of(to);
    let replies = View::<R>::new(view.enemy ^ flips, view.own | flips | to, empty).targets();
    let corners = i32::from(CORNERS.contains(to)) - count(replies & CORNERS);
    12_000 + 1650 * corners - 500 * count(replies) - 110 * count(flips & empty.spread())
}
