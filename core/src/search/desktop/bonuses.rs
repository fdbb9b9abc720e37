//! When the move histories are updated, and by how much.

use super::DesktopSearch;
use super::history::QuietContext;
use crate::game::{Game, Move};
use crate::primitives::cpu::Cpu;
use crate::search::Evaluator;
use crate::search::node::Node;

const MAX_BONUS: i32 = 2100;

#[inline(always)]
fn bonus(depth: i32) -> i32 {
    (284 * depth - 142).min(MAX_BONUS)
}

#[inline(always)]
fn malus(depth: i32) -> i32 {
    (162 - 325 * depth).max(-1700)
}

impl<E: Evaluator, C: Cpu> DesktopSearch<'_, '_, E, C> {
    /// Gives the best move a bonus, and the moves that were `tried` in vain a malus. A quiet move is
    /// not blamed for being worse than a capture.
    #[inline(always)]
    pub(super) fn reward_best_move(
        &mut self,
        Node { position, ply, .. }: &Node<E>,
        context: &QuietContext,
        best: Move,
        tried: &[Move],
        depth: i32,
    ) {
        let (histories, side) = (&mut self.desktop.histories, position.side_to_move());
        let best_order = position.capture_order(best);
        if best_order.is_none() {
            self.memory.stack[*ply].killers[0] = best;
        }
        // A shallow cutoff by the first move teaches nothing new.
        if depth <= 2 && tried.is_empty() {
            return;
        }
        match best_order {
            Some(order) => histories.update_capture(side, best, order, bonus(depth)),
            None => histories.update_quiet(context, best, bonus(depth)),
        }
        for &mv in tried {
            match position.capture_order(mv) {
                Some(order) => histories.update_capture(side, mv, order, malus(depth)),
                None if best_order.is_none() => histories.update_quiet(context, mv, malus(depth)),
                None => {}
            }
        }
    }

    /// After a TT cutoff by `mv`, if that is quiet.
    #[inline(always)]
    pub(super) fn reward_tt_move(&mut self, node: &Node<E>, mv: Move, depth: i32) {
        if mv != Move::NONE && node.position.capture_order(mv).is_none() {
            let context = self.quiet_context(node);
            self.desktop.histories.update_quiet(&context, mv, bonus(depth) / 2);
        }
    }

    /// After a fail low: for the quiet move that caused it.
    #[inline(always)]
    pub(super) fn reward_last_move(&mut self, Node { position, ply, .. }: &Node<E>, depth: i32) {
        let (stack, histories) = (&self.desktop.stack, &mut self.desktop.histories);
        let (last, bonus) = (stack.before(*ply, 1), (76 * depth).min(MAX_BONUS));
        if let Some(index) = last.butterfly {
            let rows = histories.rows(stack, ply - 1, !position.side_to_move());
            histories.update_butterfly(index, bonus);
            histories.update_continuation(rows, last.mv, bonus);
        }
    }

    /// For a quiet last move, by its `gain` in static evaluation. The constant allows for the tempo.
    #[inline(always)]
    pub(super) fn reward_eval_gain(&mut self, node: &Node<E>, gain: i32) {
        if let Some(index) = self.desktop.stack.before(node.ply, 1).butterfly {
            let bonus = (9 * gain / 2).clamp(-1200, 900) + 350;
            self.desktop.histories.update_butterfly(index, bonus);
        }
    }
}
