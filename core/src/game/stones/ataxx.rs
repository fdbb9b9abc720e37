//! Ataxx.

use super::{Rules, Stones, View};
use crate::primitives::{Square, SquareSet};

/// A position of Ataxx.
pub type Ataxx = Stones<AtaxxRules>;

/// Virus on 7×7 squares, some of which may be blocked. A jump may pass over anything.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct AtaxxRules;

impl Rules for AtaxxRules {
    const NAME: &'static str = "ataxx";
    const SIZE: usize = 7;
    const START: [SquareSet; 2] = [SquareSet::named("a7 g1"), SquareSet::named("a1 g7")];
    const BLOCKS: bool = true;
    const PLACING: &'static str = "a new stone must be adjacent to one of its own side";
    const JUMPING: Option<&'static str> = Some("a jump is two steps");

    #[inline(always)]
    fn placements(view: View<Self>) -> SquareSet {
        view.ring(1)
    }

    #[inline(always)]
    fn jumps(view: View<Self>, from: Square) -> SquareSet {
        SquareSet::around(from).neighbours() & view.empty
    }

    #[inline(always)]
    fn jumpers(view: View<Self>) -> SquareSet {
        view.own & view.empty.spread().spread()
    }

    #[inline(always)]
    fn targets(view: View<Self>) -> SquareSet {
        view.own.spread().spread() & view.empty
    }

    #[inline(always)]
    fn flips(view: View<Self>, to: Square) -> SquareSet {
        SquareSet::around(to) & view.enemy
    }
}
