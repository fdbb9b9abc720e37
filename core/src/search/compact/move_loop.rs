//! The move loop of a node: steps 10 to 18, which follow those of `pvs.rs`.

use super::move_picker::MovePicker;
use super::pvs::NodeInfo;
use crate::game::{Game, Move};
use crate::primitives::cpu::{Cpu, ON_MCU};
use crate::search::history::MAX_HISTORY;
use crate::search::meter::MOVEGEN_COST;
use crate::search::node::{LMR_SCALE, Node, Search, Selectivity, lmr_log_product};
use crate::search::tt::Bound;
use crate::search::{Evaluator, Score, Window};

impl<E: Evaluator, C: Cpu> Search<'_, E, C> {
    /// The fail-soft score of the node's best move. On an MCU this shares its caller's stack frame.
    #[inline(always)]
    pub(super) fn search_moves(
        &mut self,
        node: &Node<E>,
        window: Window,
        depth: i32,
        info: NodeInfo,
    ) -> Score {
        if ON_MCU {
            return self.move_loop(node, window, depth, info);
        }
        self.cpu.enable(
            #[inline(always)]
            move || self.move_loop(node, window, depth, info),
        )
    }

    #[inline(always)]
    fn move_loop(
        &mut self,
        node: &Node<E>,
        mut window: Window,
        depth: i32,
        info: NodeInfo,
    ) -> Score {
        let (position, side) = (&node.position, node.position.side_to_move());
        let mut picker =
            MovePicker::new(info.tt_move, self.memory.stack[node.ply].killers, node.moves_start);
        let (mut best, mut best_move, mut bound) = (-Score::INFINITE, info.tt_move, Bound::Upper);
        let (mut move_count, mut child) = (0, Node { ..*node });

        self.meter.charge(MOVEGEN_COST);

        loop {
            // Step 10. Late move pruning (LMP) and futility pruning of quiet moves. Nothing is
            // pruned until one move avoids a loss, so that pruning never yields a false mate.
            let prunable = info
                .static_eval
                .filter(|_| !best.is_loss() && depth <= self.selectivity.max_pruning_depth);
            if let Some(static_eval) = prunable
                && self.should_skip_quiets(window.alpha.above(static_eval), depth, move_count, info)
            {
                picker.skip_quiet();
            }
            let Some(mv) = picker.next(self.cpu, self.evaluator, node, &mut self.memory) else {
                break;
            };

            // Step 11. SEE pruning.
            let quiet = picker.is_quiet(position, mv);
            let loss = depth
                * if quiet { self.params.see_quiet_margin } else { self.params.see_noisy_margin };
            if prunable.is_some()
                && !picker.is_good_noisy()
                && !position.see_ge(self.cpu, mv, -loss)
            {
                continue;
            }

            // Step 12. Make the move.
            if !self.make_move(node, mv, picker.stack_top(), &mut child) {
                return Score::DRAW;
            }

            // Step 13. Late move reductions (LMR): more when not improving; less at a PV node, for
            // a good history, or for a check. `lmr_base_reduction` has the formula.
            let reduction =
                if quiet && depth >= self.selectivity.min_reduction_depth && move_count >= 2 {
                    let hundredths = self.lmr_base_reduction(depth, move_count)
                        + LMR_SCALE * (i32::from(!info.improving) - i32::from(window.is_pv()))
                        - self.params.lmr_history * self.memory.history.get(side, mv) / MAX_HISTORY;
                    let most =
                        depth + 1 - const { Selectivity::of::<E::Game>().min_reduction_depth };
                    (hundredths / LMR_SCALE - i32::from(child.position.in_check())).clamp(0, most)
                } else {
                    0
                };

            // Step 14. Search the child.
            let score = self.search_child(&child, window, depth - 1, reduction, move_count == 0);
            if self.meter.stopped {
                return Score::DRAW;
            }

            // Step 15. Update the best move and alpha.
            move_count += 1;
            best = best.max(score);
            if score > window.alpha {
                (window.alpha, best_move, bound) = (score, mv, Bound::Exact);
            }

            // Step 16. Beta cutoff.
            if score >= window.beta {
                bound = Bound::Lower;
                if quiet {
                    self.update_quiet_histories(node, mv, depth, &picker);
                }
                break;
            }
        }

        // Step 17. If no move was searched, it is mate or stalemate.
        if move_count == 0 {
            return Score::from_verdict(position.verdict_without_moves(), side, node.ply);
        }

        // Step 18. Store in the transposition table.
        if self.options(node).use_tt {
            self.memory.tt.store(
                node.hash,
                best_move,
                best.shift_mate_distance(node.ply as i32),
                depth,
                bound,
            );
        }
        best
    }

    /// LMP: `move_count >= lmp_base + depth²`, or twice the square if all moves are quiet, and
    /// halved when not improving. Futility: the static evaluation is `deficit` below alpha, more
    /// than a quiet move can gain.
    #[inline(always)]
    fn should_skip_quiets(
        &self,
        deficit: i32,
        depth: i32,
        move_count: i32,
        info: NodeInfo,
    ) -> bool {
        let (params, factor) = (&self.params, if E::Game::HAS_NOISY_MOVES { 1 } else { 2 });
        move_count >= (params.lmp_base + factor * depth * depth) >> u32::from(!info.improving)
            || deficit >= params.futility_margin + params.futility_per_ply * depth
    }

    /// `lmr_base + lmr_factor * ln(depth) * ln(move_count + 1)`, in hundredths of a ply.
    #[inline(always)]
    pub(super) fn lmr_base_reduction(&self, depth: i32, move_count: i32) -> i32 {
        self.params.lmr_base + self.params.lmr_factor * lmr_log_product(depth, move_count + 1) / 256
    }

    /// PVS: every move but the first gets a reduced null-window search. If that beats alpha, it is
    /// searched again at full depth, and then with the full window.
    #[inline(always)]
    pub(super) fn search_child(
        &mut self,
        child: &Node<E>,
        window: Window,
        depth: i32,
        mut reduction: i32,
        first: bool,
    ) -> Score {
        let mut child_window = if first { window } else { Window::null_window(window.alpha) };
        loop {
            let score = -self.search(child, -child_window, depth - reduction);
            if score <= window.alpha {
                return score;
            } else if reduction > 0 {
                reduction = 0;
            } else if child_window.beta < window.beta {
                child_window = window;
            } else {
                return score;
            }
        }
    }

    /// After a beta cutoff by a quiet move: makes it a killer, gives it a history bonus, and gives
    /// the quiet moves before it a malus.
    #[inline(always)]
    fn update_quiet_histories(
        &mut self,
        node: &Node<E>,
        mv: Move,
        depth: i32,
        picker: &MovePicker,
    ) {
        let use_killers = self.options(node).use_killers;
        let killers = &mut self.memory.stack[node.ply].killers;
        if use_killers && killers[0] != mv {
            *killers = [mv, killers[0]];
        }
        let (side, bonus) = (node.position.side_to_move(), (200 * depth - 100).min(2000));
        self.memory.history.update(side, mv, bonus);
        for failed in &self.memory.moves[picker.failed_quiets()] {
            self.memory.history.update(side, failed.mv(), -bonus);
        }
    }
}
