//! The desktop's root: aspiration windows and time management.

use super::DesktopSearch;
use super::pvs::NodeType;
use crate::game::{Game, MAX_MOVES, Move};
use crate::primitives::cpu::Cpu;
use crate::search::node::Node;
use crate::search::root::{MIN_ASPIRATION_DEPTH, Tree};
use crate::search::{Choice, Evaluator, Score, Window};

/// What the iterations so far have shown.
#[derive(Default)]
pub(super) struct RootStats {
    /// The nodes spent on each root move.
    efforts: heapless::LinearMap<Move, u64, MAX_MOVES>,
    /// The iterations since the best move changed.
    stability: i32,
    /// A moving average of the score.
    average: i32,
}

impl RootStats {
    fn effort(&self, mv: Move) -> u64 {
        self.efforts.get(&mv).copied().unwrap_or(0)
    }
}

impl<E: Evaluator, C: Cpu> Tree<E> for DesktopSearch<'_, '_, E, C> {
    fn evaluate_root(&mut self, root: &Node<E>) {
        self.static_eval(root);
    }

    /// Each fail high is searched again one ply shallower, up to three.
    fn aspiration_search(&mut self, root: &Node<E>, rank: usize, choice: &mut Choice) {
        let (mut delta, mut reduction) = (self.desktop.params.aspiration_delta, 0);
        let mut window = match choice.score {
            Some(last) if self.iteration >= MIN_ASPIRATION_DEPTH => Window::around(last, delta),
            _ => Window::FULL,
        };
        loop {
            let depth = i32::from(self.iteration) - reduction;
            let score = self.search_root_moves(root, rank, window, depth, choice);
            delta += delta / 2 + 1;
            if self.meter.stopped {
                return;
            } else if score <= window.alpha {
                window.beta = window.alpha + (window.beta.above(window.alpha) + 1) / 2;
                (window.alpha, reduction) = (Window::around(score, delta).alpha, 0);
            } else if score >= window.beta {
                window.beta = Window::around(score, delta).beta;
                let may_reduce = !score.is_decisive() && self.selectivity.prunes();
                reduction = if may_reduce { (reduction + 1).min(3) } else { 0 };
            } else {
                return;
            }
        }
    }

    #[inline(always)]
    fn search_root_move(
        &mut self,
        [root, child]: [&Node<E>; 2],
        mv: Move,
        move_count: i32,
        window: Window,
        depth: i32,
    ) -> Score {
        let nodes = self.meter.nodes;
        self.desktop.stack.push(0, mv, None);
        let score = if move_count == 0 {
            -self.search(child, -window, depth - 1, NodeType::Pv)
        } else {
            let hundredths = self.base_reduction(depth, move_count) - self.desktop.params.lmr_root;
            let is_noisy = root.position.capture_order(mv).is_some();
            let plies = self.reduction(child, is_noisy, move_count, depth, hundredths);
            // A root move that beats alpha is never searched shallower than usual.
            let best = window.alpha - self.desktop.params.deeper_margin / 4;
            self.search_late_move(child, window, depth - 1, plies, best, NodeType::Pv)
        };
        let stats = &mut self.desktop.root;
        let _ = stats.efforts.insert(mv, stats.effort(mv) + self.meter.nodes - nodes);
        score
    }

    /// Less time the more of the nodes the best move took and the longer it has been best; more if
    /// the score is falling.
    fn soft_limit_percent(&mut self, previous: &Choice, choice: &Choice) -> i32 {
        const TYPICAL_EFFORT: i32 = 62;
        let (stats, params) = (&mut self.desktop.root, &self.desktop.params);
        let (Some(best), Some(score)) = (choice.best, choice.score) else { return 100 };
        let score = score.above(Score::DRAW);
        stats.stability = if choice.best == previous.best { stats.stability + 1 } else { 0 };
        let drop = (stats.average - score) * 100 / self.params.pawn;
        stats.average = if choice.depth <= 1 { score } else { (2 * stats.average + score) / 3 };
        if choice.depth < MIN_ASPIRATION_DEPTH {
            return 100;
        }
        let effort = (100 * stats.effort(best) / self.meter.nodes.max(1)) as i32;
        let by_effort = (100 + params.effort_percent * (TYPICAL_EFFORT - effort) / 100).max(20);
        let by_stability = 100 + 11 * (4 - stats.stability.min(6));
        let by_score = 100 + 9 * drop.clamp(-10, 30) / 4;
        by_effort * by_stability * by_score / 10_000
    }
}
