//! Quiescence search: only noisy moves, until the position is quiet.

use super::move_picker::push_noisy;
use crate::game::Game;
use crate::primitives::cpu::Cpu;
use crate::search::meter::MOVEGEN_COST;
use crate::search::move_stack::{TYPICAL_NOISY, pick_best};
use crate::search::node::{Node, Search};
use crate::search::{Evaluator, Score, SearchOptions, Window};

impl<E: Evaluator, C: Cpu> Search<'_, E, C> {
    /// The fail-soft score of a node that is not in check.
    pub(super) fn qsearch(&mut self, node: &Node<E>, window: Window) -> Score {
        self.cpu.enable(
            #[inline(always)]
            move || self.qsearch_node(node, window),
        )
    }

    #[inline(always)]
    fn qsearch_node(&mut self, node: &Node<E>, mut window: Window) -> Score {
        // Step 1. Draws, repetitions and the ply limit.
        if let Some(score) = self.terminal_score(node) {
            return score;
        }

        // Step 2. Stand pat.
        let mut best = self.static_eval(node);
        if best >= window.beta || !E::Game::HAS_NOISY_MOVES {
            return best;
        }

        // Step 3. Futility pruning: far below alpha, only captures that win material are searched.
        let SearchOptions { capture_threshold, use_pruning, .. } = self.options(node);
        let far_behind = use_pruning && best + self.params.qsearch_futility_margin <= window.alpha;
        let needed = if far_behind { capture_threshold.max(1) } else { capture_threshold };
        window.alpha = window.alpha.max(best);

        // Step 4. Search the noisy moves in MVV-LVA order, with SEE pruning.
        self.meter.charge(MOVEGEN_COST);
        let mut moves = push_noisy(self.cpu, &node.position, self.memory.moves, node.moves_start);
        while let Some(next) = pick_best::<TYPICAL_NOISY>(self.cpu, self.memory.moves, &mut moves) {
            let mv = next.mv();
            if !node.position.see_ge(self.cpu, mv, needed) {
                continue;
            }
            let mut child = Node { ..*node };
            if !self.make_move(node, mv, moves.end, &mut child) {
                break;
            }
            best = best.max(-self.search(&child, -window, 0));
            if best >= window.beta {
                break;
            }
            window.alpha = window.alpha.max(best);
        }
        best
    }
}
