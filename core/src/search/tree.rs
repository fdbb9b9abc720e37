//! Principal variation search of the nodes between the root and the horizon.

use core::ops::ControlFlow;

use super::node::{Node, Search};
use super::score::Window;
use super::{Evaluator, Score};
use crate::cpu::Cpu;
use crate::game::{Game, Move};

/// From this depth, a null move's verdict is checked with real moves, in case of zugzwang.
const VERIFIED_DEPTH: i32 = 7;

/// What is known of a node before any of its moves is tried.
#[derive(Clone, Copy)]
pub(super) struct Outlook {
    /// The static evaluation; none in check.
    pub evaluation: Option<Score>,
    /// Whether that is better than a move ago.
    pub improving: bool,
    /// The best move of an earlier visit.
    pub remembered: Move,
}

/// A null move's claim that a node reaches beta.
#[derive(Clone, Copy)]
struct Cut {
    score: Score,
    /// The depth that it was searched to.
    depth: i32,
}

impl<E: Evaluator, C: Cpu> Search<'_, E, C> {
    /// The fail-soft score of a node, with `depth` plies to the horizon.
    #[inline(always)]
    pub fn search(&mut self, node: &Node<E>, window: Window, depth: i32) -> Score {
        // A check is always answered, even beyond the horizon.
        if node.position.in_check() {
            return self.search_full_width(node, window, depth.max(1));
        }

        // Lazy cut: so far ahead that the evaluation is not worth its price.
        if self.may_cut(window, depth)
            && let Some(guess) = self.guess(node)
            && let margin = self.tuning.lazy + self.tuning.reverse_futility * depth.max(0)
            && guess - margin >= window.beta
        {
            return self
                .dead_end(node)
                .unwrap_or(window.beta + (guess - margin).above(window.beta) / 2);
        }

        if depth <= 0 {
            self.quiesce(node, window)
        } else {
            self.search_full_width(node, window, depth)
        }
    }

    /// Whether a margin alone may show that a node reaches beta.
    #[inline(always)]
    fn may_cut(&self, window: Window, depth: i32) -> bool {
        depth <= self.selectivity.shallow && !window.is_open() && !window.beta.is_decided()
    }

    fn search_full_width(&mut self, node: &Node<E>, window: Window, depth: i32) -> Score {
        self.cpu.enable(
            #[inline(always)]
            move || self.visit(node, window, depth),
        )
    }

    #[inline(always)]
    fn visit(&mut self, node: &Node<E>, asked: Window, depth: i32) -> Score {
        self.memory.table.prefetch(self.cpu, node.hash);
        if let Some(score) = self.dead_end(node) {
            return score;
        }

        // Mate distance: nothing here can beat a quicker mate found elsewhere.
        let window = Window {
            alpha: asked.alpha.max(-Score::win_at(node.ply)),
            beta: asked.beta.min(Score::win_at(node.ply + 1)),
        };
        if window.alpha >= window.beta {
            return window.alpha;
        }

        // Reverse futility: too far ahead to be caught in the plies that remain. It comes before
        // the table, to give the prefetch time to arrive.
        let mut outlook = self.survey(node);
        if self.may_cut(asked, depth)
            && let Some(evaluation) = outlook.evaluation
            && let lead = evaluation.above(window.beta)
            && lead >= self.tuning.reverse_futility * (depth - i32::from(outlook.improving))
        {
            return window.beta + lead / 2;
        }

        // Transposition: the answer may be known, and if not, the move to try first.
        let mut expected = outlook.evaluation;
        let entry = self.memory.table.probe(node.hash);
        if let Some(entry) = entry {
            if !asked.is_open() && entry.depth() >= depth && entry.settles(window, node.ply) {
                return entry.score(node.ply);
            }
            outlook.remembered = entry.best();
            if expected.is_some_and(|evaluation| entry.improves_on(evaluation, node.ply)) {
                expected = Some(entry.score(node.ply));
            }
        }

        let may_pass = depth >= self.selectivity.deep && !asked.is_open();
        let mut cut = match expected {
            Some(expected) if may_pass => self.cut_by_passing(node, expected, window, depth),
            _ => None,
        };
        if let Some(Cut { score, .. }) = cut.filter(|_| depth < VERIFIED_DEPTH) {
            return score;
        }

        let mut extension = 0;
        if let Some(entry) =
            entry.filter(|&entry| cut.is_none() && self.may_be_singular(node, entry, depth))
        {
            match self.test_singularity(node, entry, window, depth, outlook) {
                ControlFlow::Break(score) => return score,
                ControlFlow::Continue(plies) => extension = plies,
            }
        }

        // Internal reduction: a deep node that the table does not know is rarely important.
        let unknown = depth > self.selectivity.deep && outlook.remembered == Move::NONE;
        // A deep cut is first checked with real moves. Looping keeps to one frame for each ply.
        loop {
            let depth = cut.map_or(depth - i32::from(unknown), |cut| cut.depth.max(2));
            let score = self.try_moves(node, window, depth, outlook, Some(extension));
            match cut.take() {
                None => return score,
                Some(cut) if score >= window.beta => return cut.score,
                Some(_) => {}
            }
        }
    }

    #[inline(always)]
    fn survey(&mut self, node: &Node<E>) -> Outlook {
        if node.position.in_check() {
            let plies = &mut *self.memory.plies;
            plies[node.ply].evaluation = i16::MAX;
            plies[node.ply].surplus = plies[node.ply - 1].surplus.wrapping_neg();
            return Outlook { evaluation: None, improving: false, remembered: Move::NONE };
        }
        let evaluation = self.evaluate(node);
        let improving =
            node.ply >= 2 && evaluation.to_bits() > self.memory.plies[node.ply - 2].evaluation;
        Outlook { evaluation: Some(evaluation), improving, remembered: Move::NONE }
    }

    /// Out of line on a chip, so that its temporary position is not in every ply's stack frame.
    #[cfg_attr(target_os = "none", inline(never))]
    #[cfg_attr(not(target_os = "none"), inline(always))]
    fn make_null_move(node: &mut Node<E>) -> Option<()> {
        node.position = node.position.null_move()?;
        (node.hash, node.ply) = (node.position.hash(), node.ply + 1);
        Some(())
    }

    /// Null move: a side that still reaches beta after passing surely does after a real move.
    #[inline(always)]
    fn cut_by_passing(
        &mut self,
        node: &Node<E>,
        expected: Score,
        window: Window,
        depth: i32,
    ) -> Option<Cut> {
        let (lead, tuning) = (expected.above(window.beta), &self.tuning);
        if lead < 0 || expected.is_decided() || window.beta.is_decided() {
            return None;
        }
        let mut passed = Node { ..*node };
        Self::make_null_move(&mut passed)?;
        let reduction = (tuning.null_reduction + 4 * depth) / 16 + (lead / tuning.null_lead).min(3);
        self.descend(node, Move::NONE, !self.expects_cut(node), 0);
        let score = -self.search(&passed, -window, depth - reduction);
        let proven = if score.is_decided() { window.beta } else { score };
        (score >= window.beta).then_some(Cut { score: proven, depth: depth - reduction })
    }
}
