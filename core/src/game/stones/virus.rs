//! Virus, after Peter Cowling's "Board Evaluation For The Virus Game".

use super::{Rules, Stones, View, order};
use crate::game::Pattern;
use crate::primitives::{Square, SquareSet};

/// A position of Virus.
pub type Virus = Stones<VirusRules>;

/// A stone grows onto an adjacent square, or jumps two steps by way of an empty square, and flips
/// the enemy stones adjacent to where it lands.
// The most moves over all boards, maximised rank by rank, is at most 240; 203 in Ataxx.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct VirusRules;

impl Rules for VirusRules {
    const NAME: &'static str = "virus";
    const START: [SquareSet; 2] = [SquareSet::named("a8 h1"), SquareSet::named("a1 h8")];
    /// Each square with its neighbours.
    const PATTERNS: &'static [Pattern] = &[
        Pattern::rectangle("a1 b2"),
        Pattern::rectangle("a1 c2").sliding_to("h2"),
        Pattern::rectangle("a1 c3").sliding_to("h8"),
    ];
    const PLACING: &'static str = "a new stone must be adjacent to one of its own side";
    const JUMPING: Option<&'static str> = Some("a jump is two steps, by way of an empty square");

    #[inline(always)]
    fn placements(view: View<Self>) -> SquareSet {
        view.ring(1)
    }

    #[inline(always)]
    fn jumps(view: View<Self>, from: Square) -> SquareSet {
        let near = SquareSet::around(from);
        (near & view.empty).spread() & (view.empty - near)
    }

    #[inline(always)]
    fn jumpers(view: View<Self>) -> SquareSet {
        view.own & view.empty.spread()
    }

    #[inline(always)]
    fn targets(view: View<Self>) -> SquareSet {
        view.ring(1).spread() & view.empty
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
