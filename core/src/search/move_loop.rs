//! The move loop of a node: steps 11 to 20, which follow those of `pvs.rs`.

use super::history::MAX_HISTORY;
use super::meter::MOVEGEN_COST;
use super::move_picker::MovePicker;
use super::node::{Node, Search};
use super::pvs::NodeInfo;
use super::tt::Bound;
use super::{Evaluator, Score, Window};
use crate::game::{Game, Move};
use crate::primitives::cpu::{Cpu, ON_MCU};

/// Reductions are computed in hundredths of a ply.
pub(super) const LMR_SCALE: i32 = 100;

impl<E: Evaluator, C: Cpu> Search<'_, E, C> {
    /// The fail-soft score of the node's best move. The TT move is extended by `extension` plies;
    /// `None` excludes it, for the singular search. On an MCU this shares its caller's stack frame.
    #[inline(always)]
    pub fn search_moves(
        &mut self,
        node: &Node<E>,
        window: Window,
        depth: i32,
        info: NodeInfo,
        extension: Option<i8>,
    ) -> Score {
        if ON_MCU {
            return self.move_loop(node, window, depth, info, extension);
        }
        self.cpu.enable(
            #[inline(always)]
            move || self.move_loop(node, window, depth, info, extension),
        )
    }

    #[inline(always)]
    fn move_loop(
        &mut self,
        node: &Node<E>,
        mut window: Window,
        depth: i32,
        info: NodeInfo,
        extension: Option<i8>,
    ) -> Score {
        let (position, side) = (&node.position, node.position.side_to_move());
        let mut picker =
            MovePicker::new(info.tt_move, self.memory.stack[node.ply].killers, node.moves_start);
        let (mut best, mut best_move, mut bound) = (-Score::INFINITE, info.tt_move, Bound::Upper);
        let (mut move_count, mut child) = (0, Node { ..*node });
        let cut_node = self.cut_node(node);

        self.meter.charge(MOVEGEN_COST);

        loop {
            // Step 11. Late move pruning (LMP) and futility pruning of quiet moves. Nothing is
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
            let Some(extension) = (if mv == info.tt_move { extension } else { Some(0) }) else {
                continue;
            };

            // Step 12. SEE pruning.
            let quiet = picker.is_quiet(position, mv);
            let loss = depth
                * if quiet { self.params.see_quiet_margin } else { self.params.see_noisy_margin };
            if prunable.is_some()
                && !picker.is_good_noisy()
                && !position.see_ge(self.cpu, mv, -loss)
            {
                continue;
            }

            // Step 13. Make the move.
            if !self.make_move(node, mv, picker.stack_top(), &mut child) {
                return Score::DRAW;
            }

            // Step 14. Late move reductions (LMR): more when not improving or at a cut node; less
            // at a PV node, for a good history, or for a check. `lmr_base_reduction` has the formula.
            let reduction =
                if quiet && depth >= self.selectivity.min_reduction_depth && move_count >= 2 {
                    let hundredths = self.lmr_base_reduction(depth, move_count)
                        + LMR_SCALE * (i32::from(!info.improving) - i32::from(window.is_pv()))
                        + self.params.lmr_cut_node * i32::from(cut_node)
                        - self.params.lmr_history * self.history_score(node, mv) / MAX_HISTORY;
                    (hundredths / LMR_SCALE - i32::from(child.position.in_check()))
                        .clamp(0, depth - 2)
                } else {
                    0
                };

            // Step 15. Search the child.
            let extension = i32::from(extension);
            self.set_child_info(
                node,
                mv,
                reduction > 0 || !cut_node && (move_count > 0 || !window.is_pv()),
                extension,
            );
            let score = self.search_child(
                &child,
                window,
                depth - 1 + extension,
                reduction,
                move_count == 0,
            );
            if self.meter.stopped {
                return Score::DRAW;
            }

            // Step 16. Update the best move and alpha.
            move_count += 1;
            best = best.max(score);
            if score > window.alpha {
                (window.alpha, best_move, bound) = (score, mv, Bound::Exact);
            }

            // Step 17. Beta cutoff.
            if score >= window.beta {
                bound = Bound::Lower;
                if quiet {
                    self.update_quiet_histories(node, mv, depth, &picker);
                }
                break;
            }
        }

        // Step 18. If no move was searched, it is mate or stalemate.
        if extension.is_none() {
            // A singular search does not score the whole position, so it stores nothing.
            return if move_count == 0 { window.alpha } else { best };
        } else if move_count == 0 {
            return Score::from_verdict(position.verdict_without_moves(), side, node.ply);
        }

        // Step 19. Update correction history, if the bound shows that the static evaluation was
        // wrong and no capture or mate explains it.
        if let Some((large, static_eval)) = self.memory.large_mut().zip(info.static_eval)
            && let error = best.above(static_eval)
            && bound != if error > 0 { Bound::Upper } else { Bound::Lower }
            && (bound == Bound::Upper || position.capture_order(best_move).is_none())
            && !best.is_decisive()
        {
            large.correction.update(position, error, depth);
        }

        // Step 20. Store in the transposition table.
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

    /// A quiet move's history, with continuation history where there is any.
    #[inline(always)]
    fn history_score(&self, node: &Node<E>, mv: Move) -> i32 {
        let side = node.position.side_to_move();
        let history = self.memory.history.get(side, mv);
        match self.memory.large() {
            Some(large) => {
                large.continuation.combine(large.rows(node.ply, side), mv, history, &self.params)
            }
            None => history,
        }
    }

    /// LMP: `move_count >= lmp_base + depth²`, halved when not improving. Futility: the static
    /// evaluation is `deficit` below alpha, more than a quiet move can gain.
    #[inline(always)]
    fn should_skip_quiets(
        &self,
        deficit: i32,
        depth: i32,
        move_count: i32,
        info: NodeInfo,
    ) -> bool {
        let params = &self.params;
        move_count >= (params.lmp_base + depth * depth) >> u32::from(!info.improving)
            || deficit >= params.futility_margin + params.futility_per_ply * depth
    }

    /// `lmr_base + lmr_factor * ln(depth) * ln(move_count + 1)`, in hundredths of a ply.
    #[inline(always)]
    pub fn lmr_base_reduction(&self, depth: i32, move_count: i32) -> i32 {
        /// 16 ln(n), from n = 0.
        const LOG: &[u8; 32] = &[
            0, 0, 11, 18, 22, 26, 29, 31, 33, 35, 37, 38, 40, 41, 42, 43, 44, 45, 46, 47, 48, 49,
            49, 50, 51, 52, 52, 53, 53, 54, 54, 55,
        ];
        let log = |number: i32| i32::from(LOG[(number as usize).min(31)]);
        self.params.lmr_base + self.params.lmr_factor * log(depth) * log(move_count + 1) / 256
    }

    /// PVS: every move but the first gets a reduced null-window search. If that beats alpha, it is
    /// searched again at full depth, and then with the full window.
    #[inline(always)]
    pub fn search_child(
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
        let failures = &self.memory.moves[picker.failed_quiets()];
        for failed in failures {
            self.memory.history.update(side, failed.mv(), -bonus);
        }
        if let Some(large) = self.memory.large.as_mut().filter(|_| !ON_MCU) {
            let rows = large.rows(node.ply, side);
            large.continuation.update(rows, mv, bonus);
            failures.iter().for_each(|failed| large.continuation.update(rows, failed.mv(), -bonus));
        }
    }
}
