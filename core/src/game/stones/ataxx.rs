//! Ataxx.

use super::{Rules, Stones, View, order};
use crate::game::Pattern;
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
    /// Each square with its neighbours, and the lines across a jump's reach.
    const PATTERNS: &'static [Pattern] = &[
        Pattern::rectangle("a1 b2"),
        Pattern::rectangle("a1 c2").sliding_to("g2"),
        Pattern::rectangle("a1 c3").sliding_to("g7"),
        Pattern::rectangle("a1 e1").sliding_to("g1"),
        Pattern::rectangle("a2 e2").sliding_to("g6"),
    ];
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

    #[inline(always)]
    fn move_order(view: View<Self>, from: Square, to: Square) -> i32 {
        order::by_gain_and_shelter(view, from, to)
    }
}
