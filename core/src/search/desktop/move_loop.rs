//! The move loop of a node: steps 9 to 17, which follow those of `pvs.rs`.

use super::DesktopSearch;
use super::history::QuietContext;
use super::move_picker::{MovePicker, Stage};
use super::pvs::{NodeInfo, NodeType};
use crate::game::{Game, Move};
use crate::primitives::cpu::Cpu;
use crate::search::meter::MOVEGEN_COST;
use crate::search::node::{LMR_SCALE, Node};
use crate::search::tt::{Bound, TtEntry};
use crate::search::{Evaluator, Score, Window};

/// History pruning: the lowest history of a quiet move that is searched, for each ply of depth.
const MIN_HISTORY_PER_PLY: i32 = -5200;
/// Checks that lose no material are extended at these depths.
const CHECK_EXTENSION_DEPTHS: core::ops::Range<i32> = 2..5;
/// A position's TT entry is not replaced by a bound from more than this many plies shallower.
const TT_DEPTH_SLACK: i32 = 3;

/// The first moves that were searched and did not raise alpha.
type Tried = heapless::Vec<Move, 32>;

impl<E: Evaluator, C: Cpu> DesktopSearch<'_, '_, E, C> {
    /// The fail-soft score of the node's best move. The TT move is extended by `extension` plies;
    /// `None` excludes it, for the singular search.
    pub(super) fn search_moves(
        &mut self,
        node: &Node<E>,
        window: Window,
        depth: i32,
        info: &NodeInfo,
        extension: Option<i8>,
    ) -> Score {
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
        info: &NodeInfo,
        extension: Option<i8>,
    ) -> Score {
        let (position, side) = (&node.position, node.position.side_to_move());
        let killer = self.memory.stack[node.ply].killers[0];
        let mut picker = MovePicker::new(info.tt_move, killer, node.moves_start);
        let (mut best, mut best_move, mut bound) = (-Score::INFINITE, info.tt_move, Bound::Upper);
        let (mut move_count, mut child, mut tried) = (0, Node { ..*node }, Tried::new());
        let (context, node_reduction) = (self.quiet_context(node), self.node_reduction(node, info));
        self.meter.charge(MOVEGEN_COST);

        loop {
            // Step 9. Late move pruning (LMP), and futility pruning that saves generating the quiet
            // moves. Nothing is pruned until one move avoids a loss, so there are no false mates.
            let prunable = !best.is_loss() && self.selectivity.prunes();
            let base_reduction = self.base_reduction(depth, move_count);
            let lmr_depth = (depth - 1 - base_reduction / LMR_SCALE).max(0);
            let futility = self.futility(window.alpha, lmr_depth, info);
            picker.skips_quiet |= prunable
                && (self.is_late(move_count, depth, info)
                    || picker.stage <= Stage::GenerateQuiet
                        && futility >= self.desktop.params.futility_unseen);
            let Some(mv) = picker.next(self, node, &context) else { break };
            let Some(extension) = (if mv == info.tt_move { extension } else { Some(0) }) else {
                continue;
            };
            let (order, params) = (position.capture_order(mv), &self.desktop.params);
            let history = match order {
                Some(order) => self.desktop.histories.capture(side, mv, order),
                None => self.desktop.histories.quiet(&context, mv, params),
            };

            // Step 10. Futility, history and SEE pruning.
            if prunable && picker.stage > Stage::GoodNoisy {
                let allowed_loss = if order.is_some() {
                    params.see_noisy_margin * depth + history / 64
                } else if futility >= history / 64 {
                    picker.skips_quiet = true;
                    continue;
                } else if history < MIN_HISTORY_PER_PLY * depth {
                    continue;
                } else {
                    params.see_quiet_margin * lmr_depth * lmr_depth
                };
                if !position.see_ge(self.cpu, mv, -allowed_loss) {
                    continue;
                }
            }

            // Step 11. Make the move.
            if !self.make_move(node, mv, picker.stack_top(), &mut child) {
                return Score::DRAW;
            }
            self.desktop.stack.push(node.ply, mv, order.is_none().then(|| context.butterfly(mv)));
            self.desktop.stack[node.ply].double_extensions += u8::from(extension > 1);

            // Step 12. Check extension.
            let extends_check = child.position.in_check()
                && extension == 0
                && CHECK_EXTENSION_DEPTHS.contains(&depth)
                && node.ply < self.iteration.into()
                && position.see_ge(self.cpu, mv, 0);
            let child_depth = depth - 1 + i32::from(extension) + i32::from(extends_check);

            // Step 13. Search the child, with late move reductions (LMR).
            let score = if move_count == 0 {
                -self.search(&child, -window, child_depth, info.node_type.first_child())
            } else {
                let by_history = (self.desktop.params.lmr_history * history) >> 14;
                let hundredths = base_reduction + node_reduction - by_history;
                let plies = self.reduction(&child, order.is_some(), move_count, depth, hundredths);
                self.search_late_move(&child, window, child_depth, plies, best, info.node_type)
            };
            if self.meter.stopped {
                return Score::DRAW;
            }

            // Step 14. Update the best move and alpha. A beta cutoff's score is moved towards beta,
            // the more the shallower it is.
            move_count += 1;
            best = best.max(score);
            if score >= window.beta {
                (best_move, bound) = (mv, Bound::Lower);
                if !best.is_decisive() && !window.beta.is_decisive() {
                    best = best - best.above(window.beta) / (depth + 1);
                }
                break;
            } else if score > window.alpha {
                (window.alpha, best_move, bound) = (score, mv, Bound::Exact);
            } else {
                let _ = tried.push(mv);
            }
        }

        // Step 15. If no move was searched, it is mate or stalemate.
        if move_count == 0 {
            return match extension {
                None => window.alpha,
                _ => Score::from_verdict(position.verdict_without_moves(), side, node.ply),
            };
        }

        // Step 16. Update the move histories.
        match bound {
            Bound::Upper => self.reward_last_move(node, depth),
            _ => self.reward_best_move(node, &context, best_move, &tried, depth),
        }

        // Step 17. Update correction history, if the bound shows that the static evaluation was
        // wrong and no capture or mate explains it, and store in the TT. A singular search does
        // neither, as it does not score the whole position.
        if extension.is_some() {
            if let Some(eval) = info.static_eval
                && let error = best.above(eval.score)
                && bound != if error > 0 { Bound::Upper } else { Bound::Lower }
                && (bound == Bound::Upper || position.capture_order(best_move).is_none())
                && !best.is_decisive()
            {
                self.update_correction(node, error, depth);
            }
            self.store(node, best_move, best, depth, bound, info.tt_pv);
        }
        best
    }

    /// LMP, at non-PV nodes: `16 * move_count >= lmp_base + 14 * depth²`, halved when not improving.
    #[inline(always)]
    fn is_late(&self, move_count: i32, depth: i32, info: &NodeInfo) -> bool {
        let sixteenths = self.desktop.params.lmp_base + 14 * depth * depth;
        info.node_type != NodeType::Pv
            && 16 * move_count >= sixteenths >> u32::from(!info.improving)
    }

    /// How much further the static evaluation is below alpha than a quiet move can gain.
    #[inline(always)]
    fn futility(&self, alpha: Score, lmr_depth: i32, info: &NodeInfo) -> i32 {
        let params = &self.desktop.params;
        let eval = info.static_eval.filter(|_| lmr_depth < self.selectivity.max_pruning_depth);
        eval.map_or(i32::MIN, |eval| {
            alpha.above(eval.score) - params.futility_margin - params.futility_per_ply * lmr_depth
        })
    }

    #[inline(always)]
    pub(super) fn quiet_context(&self, Node { position, ply, .. }: &Node<E>) -> QuietContext {
        let (side, threats) = (position.side_to_move(), position.threats(self.cpu));
        self.desktop.histories.context(&self.desktop.stack, *ply, side, threats)
    }

    #[inline(always)]
    pub(super) fn store(
        &mut self,
        node: &Node<E>,
        best: Move,
        score: Score,
        depth: i32,
        bound: Bound,
        tt_pv: bool,
    ) {
        let score = score.shift_mate_distance(node.ply as i32);
        let entry = TtEntry::new(node.hash, best, score, depth, bound).with_pv(tt_pv);
        let slack = if bound == Bound::Exact { TtEntry::MAX_DEPTH } else { TT_DEPTH_SLACK };
        self.memory.tt.store_by_depth(node.hash, entry, slack);
    }
}
