//! Singular extensions, with multi-cut and negative extensions.

use core::ops::ControlFlow;

use super::node::{Node, Search};
use super::pvs::NodeInfo;
use super::tt::{Bound, TtEntry};
use super::{Evaluator, Score, Window};
use crate::game::{Game, Move};
use crate::primitives::cpu::Cpu;

/// The most double extensions on one line, against search explosion.
const MAX_DOUBLE_EXTENSIONS: u8 = 5;

impl<E: Evaluator, C: Cpu> Search<'_, E, C> {
    /// Whether the TT has a move with a lower bound from nearly this depth.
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

    /// Searches all but the TT move to half the depth, against a bound below the TT score.
    /// Continues with the TT move's extension, or breaks with a multi-cut score.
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
            // Singular: extend by one ply, or by two if the other moves fall far short.
            let is_double = score < singular_beta - self.params.double_margin;
            ControlFlow::Continue(
                1 + i8::from(is_double && !window.is_pv() && doubles < MAX_DOUBLE_EXTENSIONS),
            )
        } else if singular_beta >= window.beta {
            // Multi-cut: another move fails high too.
            ControlFlow::Break(singular_beta)
        } else {
            // Negative extension: the TT move is not the only good one.
            ControlFlow::Continue(-i8::from(
                entry.score(node.ply) >= window.beta || self.cut_node(node),
            ))
        }
    }
}
