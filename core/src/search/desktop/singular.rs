//! Singular extensions, with multi-cut and negative extensions.

use core::ops::ControlFlow;

use super::DesktopSearch;
use super::pvs::{NodeInfo, NodeType};
use crate::game::Move;
use crate::primitives::cpu::Cpu;
use crate::search::node::Node;
use crate::search::tt::{Bound, TtEntry};
use crate::search::{Evaluator, Score, Window};

/// The most double extensions on one line, against search explosion.
const MAX_DOUBLE_EXTENSIONS: u8 = 6;

impl<E: Evaluator, C: Cpu> DesktopSearch<'_, '_, E, C> {
    /// Whether the TT has a move with a lower bound from nearly this depth.
    #[inline(always)]
    pub(super) fn may_be_singular(&self, node: &Node<E>, entry: TtEntry, depth: i32) -> bool {
        depth >= self.desktop.params.singular_depth.max(self.selectivity.min_reduction_depth)
            && entry.depth() >= depth - 3
            && entry.has(Bound::Lower)
            && entry.best() != Move::NONE
            && !entry.score(node.ply).is_decisive()
            && node.ply < 2 * usize::from(self.iteration)
    }

    /// Searches all but the TT move to half the depth, against a bound below the TT score.
    /// Continues with the TT move's extension, or breaks with a multi-cut score.
    #[inline(always)]
    pub(super) fn singular_extension(
        &mut self,
        node: &Node<E>,
        entry: TtEntry,
        window: Window,
        depth: i32,
        info: &NodeInfo,
    ) -> ControlFlow<Score, i8> {
        let (tt_score, is_pv) = (entry.score(node.ply), info.node_type == NodeType::Pv);
        let singular_beta = tt_score - self.desktop.params.singular_margin * depth / 8;
        let node_type = if is_pv { NodeType::All } else { info.node_type };
        let score = self.search_moves(
            node,
            Window::null_window(singular_beta - 1),
            (depth - 1) / 2,
            &NodeInfo { node_type, ..*info },
            None,
        );
        let (shortfall, params) = (singular_beta.above(score), &self.desktop.params);
        if shortfall > 0 {
            // Singular: extend by one ply, or by more if the other moves fall far short.
            let doubles = self.desktop.stack.before(node.ply, 1).double_extensions;
            let is_double =
                shortfall > params.double_margin && !is_pv && doubles < MAX_DOUBLE_EXTENSIONS;
            ControlFlow::Continue(1 + i8::from(is_double))
        } else if score >= window.beta && !is_pv && !score.is_decisive() {
            // Multi-cut: another move fails high too.
            ControlFlow::Break(score)
        } else {
            // Negative extension: the TT move is not the only good one.
            ControlFlow::Continue(-i8::from(
                tt_score >= window.beta || info.node_type == NodeType::Cut,
            ))
        }
    }
}
