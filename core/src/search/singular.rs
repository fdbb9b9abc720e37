//! Singular extension: a move that is far better than all others deserves a deeper look.

use core::ops::ControlFlow;

use super::node::{Node, Search};
use super::score::Window;
use super::table::{Bound, Entry};
use super::tree::Outlook;
use super::{Evaluator, Score};
use crate::cpu::Cpu;
use crate::game::{Game, Move};

/// The most moves of one line that are extended by two plies, lest it never end.
const MAX_DOUBLES: u8 = 5;

impl<E: Evaluator, C: Cpu> Search<'_, E, C> {
    /// Whether the table has a good move from nearly this depth, in a game that has forcing lines.
    #[inline(always)]
    pub fn may_be_singular(&self, node: &Node<E>, entry: Entry, depth: i32) -> bool {
        E::Game::HAS_NOISE
            && self.memory.experience().is_some()
            && depth >= self.tuning.singular_depth.max(self.selectivity.deep)
            && entry.depth() >= depth - 3
            && entry.has(Bound::Lower)
            && entry.best() != Move::NONE
            && !entry.score(node.ply).is_decided()
            && node.ply < 2 * self.iteration
    }

    /// Searches the other moves to half the depth. Goes on with the plies to add for the table's
    /// move, or breaks off with a score if one of them refutes the node too.
    #[inline(always)]
    pub fn test_singularity(
        &mut self,
        node: &Node<E>,
        entry: Entry,
        window: Window,
        depth: i32,
        outlook: Outlook,
    ) -> ControlFlow<Score, i8> {
        let bar = entry.score(node.ply) - self.tuning.singular_margin * depth / 8;
        let score =
            self.try_moves(node, Window::just_above(bar - 1), (depth - 1) / 2, outlook, None);
        let doubles = self.memory.experience().map_or(0, |own| own.double_extensions(node.ply));
        if score < bar {
            let is_far_best = score < bar - self.tuning.double_margin;
            ControlFlow::Continue(
                1 + i8::from(is_far_best && !window.is_open() && doubles < MAX_DOUBLES),
            )
        } else if bar >= window.beta {
            ControlFlow::Break(bar)
        } else {
            ControlFlow::Continue(-i8::from(
                entry.score(node.ply) >= window.beta || self.expects_cut(node),
            ))
        }
    }
}
