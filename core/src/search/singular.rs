//! Singular extension: a move that is far better than all others deserves a deeper look.

use core::ops::ControlFlow;

use super::node::{Node, Search};
use super::pvs::NodeInfo;
use super::tt::{Bound, TtEntry};
use super::{Evaluator, Score, Window};
use crate::game::{Game, Move};
use crate::primitives::cpu::Cpu;

/// The most moves of one line that are extended by two plies, lest it never end.
const MAX_DOUBLE_EXTENSIONS: u8 = 5;

impl<E: Evaluator, C: Cpu> Search<'_, E, C> {
    /// Whether the table has a good move from nearly this depth, in a game that has forcing lines.
    #[inline(always)]
    pub fn may_be_singular(&self, node: &Node<E>, entry: TtEntry, depth: i32) -> bool {
        E::Game::HAS_NOISY_MOVES
            && self.memory.large().is_some()
            && depth >= self.params.singular_depth.max(self.selectivity.min_reduction_depth)
            && entry.depth() >= depth - 3
            && entry.has(Bound::Lower)
            && entry.best() != Move::NONE
            && !entry.score(node.ply).is_decisive()
            && node.ply < 2 * self.iteration
    }

    /// Searches the other moves to half the depth. Goes on with the plies to add for the table's
    /// move, or breaks off with a score if one of them refutes the node too.
    #[inline(always)]
    pub fn singular_extension(
        &mut self,
        node: &Node<E>,
        entry: TtEntry,
        window: Window,
        depth: i32,
        info: NodeInfo,
    ) -> ControlFlow<Score, i8> {
        let singular_beta = entry.score(node.ply) - self.params.singular_margin * depth / 8;
        let score = self.search_moves(
            node,
            Window::null_window(singular_beta - 1),
            (depth - 1) / 2,
            info,
            None,
        );
        let doubles =
            self.memory.large().map_or(0, |large| large.stack[node.ply].double_extensions);
        if score < singular_beta {
            let is_double = score < singular_beta - self.params.double_margin;
            ControlFlow::Continue(
                1 + i8::from(is_double && !window.is_pv() && doubles < MAX_DOUBLE_EXTENSIONS),
            )
        } else if singular_beta >= window.beta {
            ControlFlow::Break(singular_beta)
        } else {
            ControlFlow::Continue(-i8::from(
                entry.score(node.ply) >= window.beta || self.cut_node(node),
            ))
        }
    }
}
