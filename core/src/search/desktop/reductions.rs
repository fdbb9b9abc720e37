//! Late move reductions (LMR), and the searches that follow when a reduced move beats alpha.

use super::DesktopSearch;
use super::pvs::{NodeInfo, NodeType};
use crate::game::{Game, Move};
use crate::primitives::cpu::Cpu;
use crate::search::node::{LMR_SCALE, Node, lmr_log_product};
use crate::search::{Evaluator, Score, Window};

impl<E: Evaluator, C: Cpu> DesktopSearch<'_, '_, E, C> {
    /// `lmr_base + lmr_factor * ln(depth) * ln(move_count + 1)`, in hundredths of a ply.
    #[inline(always)]
    pub(super) fn base_reduction(&self, depth: i32, move_count: i32) -> i32 {
        let params = &self.desktop.params;
        params.lmr_base + params.lmr_factor * lmr_log_product(depth, move_count + 1) / 256
    }

    /// What is added to that for all of a node's moves.
    #[inline(always)]
    pub(super) fn node_reduction(&self, node: &Node<E>, info: &NodeInfo) -> i32 {
        let params = &self.desktop.params;
        let has_noisy_tt_move =
            info.tt_move != Move::NONE && node.position.capture_order(info.tt_move).is_some();
        // A large correction marks a position that is hard to judge.
        let correction = info.static_eval.map_or(0, |eval| eval.correction.abs());
        params.lmr_cut_node * i32::from(info.node_type == NodeType::Cut)
            + params.lmr_not_improving * i32::from(!info.improving)
            + params.lmr_noisy_tt_move * i32::from(has_noisy_tt_move)
            - params.lmr_pv * i32::from(info.node_type == NodeType::Pv)
            - params.lmr_tt_pv * i32::from(info.tt_pv)
            - 3 * correction / 4
    }

    /// The plies by which the move to `child` is reduced, given the `hundredths` so far.
    #[inline(always)]
    pub(super) fn reduction(
        &self,
        child: &Node<E>,
        is_noisy: bool,
        move_count: i32,
        depth: i32,
        hundredths: i32,
    ) -> i32 {
        let params = &self.desktop.params;
        let hundredths = hundredths
            - params.lmr_noisy * i32::from(is_noisy)
            - params.lmr_check * i32::from(child.position.in_check());
        let is_late = depth >= self.selectivity.min_reduction_depth && move_count >= 2;
        if is_late { hundredths / LMR_SCALE } else { 0 }
    }

    /// PVS: every move but the first gets a reduced null-window search. If that beats alpha, it is
    /// searched again at full depth, and then with the full window. The full depth is a ply more if
    /// it beat the `best` score by far, and a ply less if barely.
    #[inline(always)]
    pub(super) fn search_late_move(
        &mut self,
        child: &Node<E>,
        window: Window,
        mut depth: i32,
        reduction: i32,
        best: Score,
        parent_type: NodeType,
    ) -> Score {
        let (null_window, ply) = (-Window::null_window(window.alpha), child.ply - 1);
        let reduced = depth - reduction.min(depth - 1).max(0);
        self.desktop.stack[ply].reduction = (depth - reduced) as i8;
        let node_type = if reduced < depth { NodeType::Cut } else { parent_type.child() };
        let mut score = -self.search(child, null_window, reduced, node_type);
        self.desktop.stack[ply].reduction = 0;
        if score > window.alpha && reduced < depth {
            let (lead, margin) = (score.above(best), self.desktop.params.deeper_margin);
            depth += i32::from(lead > margin + 4 * depth) - i32::from(lead < margin / 6);
            if depth > reduced {
                score = -self.search(child, null_window, depth, parent_type.child());
            }
        }
        if score > window.alpha && parent_type == NodeType::Pv {
            score = -self.search(child, -window, depth, NodeType::Pv);
        }
        score
    }
}
