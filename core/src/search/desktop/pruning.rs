//! Forward pruning of whole non-PV nodes.

use super::DesktopSearch;
use super::pvs::NodeInfo;
use crate::game::{Game, Move, MoveCount, Selection};
use crate::primitives::cpu::Cpu;
use crate::search::move_stack::{TYPICAL_NOISY, pick_best};
use crate::search::node::Node;
use crate::search::tt::{Bound, TtEntry};
use crate::search::{Evaluator, Score, Window};

/// From this depth, a null move cutoff is verified, in case of zugzwang.
const NMP_VERIFICATION_DEPTH: i32 = 10;
/// With fewer legal moves than this, zugzwang is too likely for a null move.
const NMP_MIN_MOVES: usize = 9;
const PROBCUT_REDUCTION: i32 = 4;
const MAX_RAZORING_DEPTH: i32 = 3;

impl<E: Evaluator, C: Cpu> DesktopSearch<'_, '_, E, C> {
    /// Lazy evaluation: reverse futility pruning on a cheap estimate.
    #[inline(always)]
    pub(super) fn lazy_cutoff(
        &mut self,
        node: &Node<E>,
        window: Window,
        depth: i32,
    ) -> Option<Score> {
        if node.position.in_check() || !self.can_prune(window, depth) {
            return None;
        }
        let (guess, params) = (self.lazy_eval(node)?, &self.desktop.params);
        let margin = params.lazy_margin + params.lazy_per_ply * depth;
        let lead = (guess - margin).above(window.beta);
        if lead < 0 || self.recognised_eval(node, guess).is_some() {
            return None;
        }
        Some(self.terminal_score(node).unwrap_or(window.beta + lead / 2))
    }

    /// The node's score, if it need not be searched.
    #[inline(always)]
    pub(super) fn prune_node(
        &mut self,
        node: &Node<E>,
        window: Window,
        depth: i32,
        info: &NodeInfo,
        static_eval: Score,
        entry: Option<TtEntry>,
    ) -> Option<Score> {
        let better = entry.filter(|entry| entry.is_better_than(static_eval, node.ply));
        let eval = better.map_or(static_eval, |entry| entry.score(node.ply));
        if eval.is_decisive() || window.beta.is_decisive() || !self.selectivity.prunes() {
            return None;
        }
        let (lead, params) = (eval.above(window.beta), &self.desktop.params);

        // Reverse futility pruning (RFP): far above beta.
        let follows_mistake =
            self.earlier_eval(node, 1).is_some_and(|before| static_eval > -before);
        let margin = params.rfp_margin + params.rfp_per_ply * depth
            - params.rfp_improving * i32::from(info.improving)
            - params.rfp_after_mistake * i32::from(follows_mistake);
        if depth <= self.selectivity.max_pruning_depth && lead >= margin.max(0) {
            return Some(window.beta + lead / 2);
        }

        // Razoring: far below alpha, only a capture can help.
        if depth <= MAX_RAZORING_DEPTH && -lead > params.razor_per_ply * depth {
            let score = self.qsearch(node, window);
            if score <= window.alpha {
                return Some(score);
            }
        }

        // Null move pruning (NMP), but not in the first plies of a verification search, which
        // would miss a zugzwang in the same way.
        let params = &self.desktop.params;
        if depth >= 2
            && lead >= 0
            && static_eval.above(window.beta)
                >= params.nmp_margin - params.nmp_margin_per_ply * depth
            && node.ply >= self.desktop.min_null_move_ply
            && self.desktop.stack.before(node.ply, 1).mv != Move::NONE
            && let Some(score) = self.null_move_pruning(node, window, depth, lead, info)
        {
            return Some(score);
        }

        // ProbCut, unless the TT suggests that it would fail.
        let margin = self.desktop.params.probcut_margin;
        let raised = window.beta + (margin - margin / 4 * i32::from(info.improving));
        if depth > PROBCUT_REDUCTION
            && !raised.is_decisive()
            && entry.is_none_or(|entry| entry.score(node.ply) >= raised)
        {
            return self.cpu.enable(
                #[inline(always)]
                || self.probcut(node, raised, static_eval, depth, info),
            );
        }
        None
    }

    /// Passes, and searches to a reduced depth. If that still fails high, a real move should too.
    #[inline(always)]
    fn null_move_pruning(
        &mut self,
        node: &Node<E>,
        window: Window,
        depth: i32,
        lead: i32,
        info: &NodeInfo,
    ) -> Option<Score> {
        let mut child = Node { ..*node };
        Self::make_null_move(&mut child)?;
        let params = &self.desktop.params;
        let reduction =
            (4 * params.nmp_reduction + 19 * depth) / 64 + (lead / params.nmp_lead_per_ply).min(3);
        self.desktop.stack.push(node.ply, Move::NONE, None);
        let score = -self.search(&child, -window, depth - reduction, info.node_type.child());
        if score < window.beta || self.count_moves(node) < NMP_MIN_MOVES {
            return None;
        }
        if depth >= NMP_VERIFICATION_DEPTH {
            let (depth, usual_ply) = ((depth - reduction).max(2), self.desktop.min_null_move_ply);
            self.desktop.min_null_move_ply = node.ply + 3 * depth as usize / 4;
            let verified = self.search_moves(node, window, depth, info, Some(0));
            self.desktop.min_null_move_ply = usual_ply;
            if verified < window.beta {
                return None;
            }
        }
        Some(if score.is_decisive() { window.beta } else { score })
    }

    fn count_moves(&self, Node { position, .. }: &Node<E>) -> usize {
        let (cpu, mut count) = (self.cpu, MoveCount::default());
        cpu.enable(
            #[inline(always)]
            || position.generate(cpu, Selection::All, &mut count),
        );
        count.0
    }

    /// ProbCut: a good capture that beats a `raised` beta at a reduced depth should beat beta.
    #[inline(always)]
    fn probcut(
        &mut self,
        node: &Node<E>,
        raised: Score,
        static_eval: Score,
        depth: i32,
        info: &NodeInfo,
    ) -> Option<Score> {
        let (window, mut moves) = (-Window::null_window(raised - 1), self.push_noisy(node));
        let needed = 100 * raised.above(static_eval) / self.params.pawn;
        let mut child = Node { ..*node };
        while let Some(next) = pick_best::<TYPICAL_NOISY>(self.cpu, self.memory.moves, &mut moves) {
            let mv = next.mv();
            if !node.position.see_ge(self.cpu, mv, needed) {
                continue;
            }
            self.make_move(node, mv, moves.end, &mut child).then_some(())?;
            self.desktop.stack.push(node.ply, mv, None);
            if -self.qsearch(&child, window) < raised {
                continue;
            }
            let score =
                -self.search(&child, window, depth - PROBCUT_REDUCTION, info.node_type.child());
            if score >= raised && !self.meter.stopped {
                self.store(
                    node,
                    mv,
                    score,
                    depth - PROBCUT_REDUCTION + 1,
                    Bound::Lower,
                    info.tt_pv,
                );
                return Some(score);
            }
        }
        None
    }
}
