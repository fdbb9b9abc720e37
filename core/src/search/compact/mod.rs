//! The compact search, for any game and any memory from 4 KiB. Boards and breeding games use it.

mod move_loop;
mod move_picker;
mod pvs;
mod qsearch;

use super::node::{LMR_SCALE, Node, Search};
use super::root::{MIN_ASPIRATION_DEPTH, Tree};
use super::{Choice, Evaluator, Score, Window};
use crate::game::{Game, Move};
use crate::primitives::cpu::Cpu;

impl<E: Evaluator, C: Cpu> Tree<E> for Search<'_, E, C> {
    #[inline(always)]
    fn evaluate_root(&mut self, root: &Node<E>) {
        self.static_eval(root);
    }

    fn aspiration_search(&mut self, root: &Node<E>, rank: usize, choice: &mut Choice) {
        let (mut delta, depth) = (self.params.aspiration_delta, self.iteration);
        let mut window = match choice.score {
            Some(last) if depth >= MIN_ASPIRATION_DEPTH => Window::around(last, delta),
            _ => Window::FULL,
        };
        loop {
            let score = self.search_root_moves(root, rank, window, depth.into(), choice);
            delta *= 2;
            if self.meter.stopped {
                return;
            } else if score <= window.alpha {
                window.alpha = Window::FULL.alpha.max(score - delta);
            } else if score >= window.beta {
                window.beta = Window::FULL.beta.min(score + delta);
            } else {
                return;
            }
        }
    }

    /// Late move reductions are one ply less than in the tree.
    #[inline(always)]
    fn search_root_move(
        &mut self,
        [root, child]: [&Node<E>; 2],
        mv: Move,
        move_count: i32,
        window: Window,
        depth: i32,
    ) -> Score {
        let late = depth >= self.selectivity.min_reduction_depth
            && move_count >= 3
            && root.position.capture_order(mv).is_none();
        let reduction = if late && !child.position.in_check() {
            (self.lmr_base_reduction(depth, move_count) / LMR_SCALE - 1).clamp(0, depth - 2)
        } else {
            0
        };
        self.search_child(child, window, depth - 1, reduction, move_count == 0)
    }

    /// More time if the best move has changed.
    #[inline(always)]
    fn soft_limit_percent(&mut self, previous: &Choice, choice: &Choice) -> i32 {
        if choice.best == previous.best { 100 } else { self.params.instability_percent }
    }
}
