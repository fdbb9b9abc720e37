//! The desktop's static evaluation, with correction history and endgame recognisers.

use super::DesktopSearch;
use super::correction::CorrectionIndices;
use crate::game::{Game, MOVE_LIMIT};
use crate::primitives::cpu::Cpu;
use crate::search::node::Node;
use crate::search::{Evaluator, Score};

/// The static evaluation of a node that is not in check.
#[derive(Clone, Copy)]
pub(super) struct StaticEval {
    pub score: Score,
    /// How much of that is correction history's.
    pub correction: i32,
}

impl<E: Evaluator, C: Cpu> DesktopSearch<'_, '_, E, C> {
    /// Also stores the score on the search stack.
    #[inline(always)]
    pub(super) fn static_eval(&mut self, node: &Node<E>) -> StaticEval {
        // Loaded first, so that its cache misses overlap the evaluation.
        let errors = self.desktop.correction.get(self.correction_indices(node));
        let correction = (errors * self.desktop.params.correction_weight) >> 15;
        let raw = self.cached_eval(node).above(Score::DRAW);
        // The score fades to a half as the fifty-move rule nears, which favours progress.
        let plies = node.position.reversible_plies().min(MOVE_LIMIT) as i32;
        let usual = Score::of_position(raw - raw * plies / (2 * MOVE_LIMIT as i32) + correction);
        self.set_static_eval(node, usual);
        let score = self.recognised_eval(node, usual).unwrap_or(usual);
        self.memory.stack[node.ply].static_eval = score.to_bits();
        StaticEval { score, correction }
    }

    /// The static evaluation `back` plies ago, unless that node was in check.
    #[inline(always)]
    pub(super) fn earlier_eval(&self, node: &Node<E>, back: usize) -> Option<Score> {
        let bits = self.memory.stack[node.ply.checked_sub(back)?].static_eval;
        (bits != i16::MAX).then_some(Score::from_bits(bits))
    }

    /// The evaluation of a known ending.
    #[inline(always)]
    pub(super) fn recognised_eval(&self, node: &Node<E>, usual: Score) -> Option<Score> {
        let eval = node.position.recognised_eval(usual.above(Score::DRAW), self.params.pawn);
        eval.map(Score::of_position)
    }

    /// `error` is the score of a search to `depth`, less the corrected static evaluation.
    #[inline(always)]
    pub(super) fn update_correction(&mut self, node: &Node<E>, error: i32, depth: i32) {
        let bonus = 5 * error * depth / 2;
        self.desktop.correction.update(self.correction_indices(node), bonus);
    }

    #[inline(always)]
    fn correction_indices(&self, node: &Node<E>) -> CorrectionIndices {
        CorrectionIndices::of(&node.position, &self.desktop.stack, node.ply)
    }
}
