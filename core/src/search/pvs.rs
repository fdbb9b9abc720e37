//! Principal variation search of interior nodes: steps 1 to 10. `move_loop.rs` has the rest.

use core::ops::ControlFlow;

use super::node::{Node, Search};
use super::{Evaluator, Score, Window};
use crate::game::{Game, Move, MoveCount, Selection};
use crate::primitives::cpu::Cpu;

/// From this depth, a null move cutoff is verified, in case of zugzwang.
const NMP_VERIFICATION_DEPTH: i32 = 7;
/// With fewer legal moves than this, zugzwang is too likely for a null move. Desktop only.
const NMP_MIN_MOVES: usize = 9;

/// What is known of a node before its move loop.
#[derive(Clone, Copy)]
pub(super) struct NodeInfo {
    /// `None` in check.
    pub static_eval: Option<Score>,
    /// Whether the static evaluation is higher than two plies ago.
    pub improving: bool,
    pub tt_move: Move,
}

/// A null move search that failed high.
#[derive(Clone, Copy)]
struct NullCutoff {
    score: Score,
    /// The depth that it was searched to.
    depth: i32,
}

impl<E: Evaluator, C: Cpu> Search<'_, E, C> {
    /// The fail-soft score of a node, searched to `depth`.
    #[inline(always)]
    pub fn search(&mut self, node: &Node<E>, window: Window, depth: i32) -> Score {
        // Step 1. In check, search all evasions, even beyond the horizon.
        if node.position.in_check() {
            return self.pvs(node, window, depth.max(1));
        }

        // Step 2. Lazy evaluation: reverse futility pruning on a cheap estimate.
        if self.can_prune(window, depth)
            && let Some(lazy_eval) = self.lazy_eval(node)
            && let margin = self.params.lazy_margin + self.params.rfp_margin * depth.max(0)
            && lazy_eval - margin >= window.beta
        {
            return self
                .terminal_score(node)
                .unwrap_or(window.beta + (lazy_eval - margin).above(window.beta) / 2);
        }

        // Step 3. At the horizon, drop into quiescence search.
        if depth <= 0 { self.qsearch(node, window) } else { self.pvs(node, window, depth) }
    }

    /// Whether a margin may prune here: a shallow non-PV node, with no mate score as beta.
    #[inline(always)]
    fn can_prune(&self, window: Window, depth: i32) -> bool {
        depth <= self.selectivity.max_pruning_depth && !window.is_pv() && !window.beta.is_decisive()
    }

    fn pvs(&mut self, node: &Node<E>, window: Window, depth: i32) -> Score {
        self.cpu.enable(
            #[inline(always)]
            move || self.pvs_node(node, window, depth),
        )
    }

    #[inline(always)]
    fn pvs_node(&mut self, node: &Node<E>, original: Window, depth: i32) -> Score {
        // Step 4. Draws, repetitions and the ply limit.
        self.memory.tt.prefetch(self.cpu, node.hash);
        if let Some(score) = self.terminal_score(node) {
            return score;
        }

        // Step 5. Mate distance pruning.
        let window = Window {
            alpha: original.alpha.max(-Score::win_in(node.ply)),
            beta: original.beta.min(Score::win_in(node.ply + 1)),
        };
        if window.alpha >= window.beta {
            return window.alpha;
        }

        // Step 6. Static evaluation and reverse futility pruning (RFP). This comes before the TT
        // probe, to give the prefetch time.
        let mut info = self.node_info(node);
        if self.can_prune(original, depth)
            && let Some(static_eval) = info.static_eval
            && let lead = static_eval.above(window.beta)
            && lead >= self.params.rfp_margin * (depth - i32::from(info.improving))
        {
            return window.beta + lead / 2;
        }

        // Step 7. TT probe: a cutoff at non-PV nodes, or else a move and a better evaluation.
        let mut eval = info.static_eval;
        let entry = self.memory.tt.probe(node.hash);
        if let Some(entry) = entry {
            if !original.is_pv() && entry.depth() >= depth && entry.causes_cutoff(window, node.ply)
            {
                return entry.score(node.ply);
            }
            info.tt_move = entry.best();
            if eval.is_some_and(|static_eval| entry.is_better_than(static_eval, node.ply)) {
                eval = Some(entry.score(node.ply));
            }
        }

        // Step 8. Null move pruning (NMP), but not in the first plies of a verification search,
        // which would miss a zugzwang in the same way.
        let try_null_move = depth >= self.selectivity.min_reduction_depth
            && !original.is_pv()
            && (!self.guards_against_zugzwang() || node.ply >= self.min_null_move_ply);
        let mut null_cutoff = match eval {
            Some(eval) if try_null_move => self.null_move_pruning(node, eval, window, depth),
            _ => None,
        };
        if let Some(NullCutoff { score, .. }) =
            null_cutoff.filter(|_| depth < NMP_VERIFICATION_DEPTH)
        {
            return score;
        }

        // Step 9. Singular extension and multi-cut.
        let mut extension = 0;
        if let Some(entry) =
            entry.filter(|&entry| null_cutoff.is_none() && self.may_be_singular(node, entry, depth))
        {
            match self.singular_extension(node, entry, window, depth, info) {
                ControlFlow::Break(score) => return score,
                ControlFlow::Continue(amount) => extension = amount,
            }
        }

        // Step 10. Internal iterative reduction (IIR): one ply less when there is no TT move.
        let iir = depth > self.selectivity.min_reduction_depth && info.tt_move == Move::NONE;
        // The move loop. After a deep null move cutoff it first runs at reduced depth, as the
        // verification search. A loop in place of recursion keeps to one stack frame a ply.
        loop {
            let depth = null_cutoff.map_or(depth - i32::from(iir), |cutoff| cutoff.depth.max(2));
            let usual_ply = self.min_null_move_ply;
            if null_cutoff.is_some() && self.guards_against_zugzwang() {
                self.min_null_move_ply = node.ply + 3 * depth as usize / 4;
            }
            let score = self.search_moves(node, window, depth, info, Some(extension));
            if self.guards_against_zugzwang() {
                self.min_null_move_ply = usual_ply;
            }
            match null_cutoff.take() {
                None => return score,
                Some(cutoff) if score >= window.beta => return cutoff.score,
                Some(_) => {}
            }
        }
    }

    /// The static evaluation and the `improving` flag.
    #[inline(always)]
    fn node_info(&mut self, node: &Node<E>) -> NodeInfo {
        if node.position.in_check() {
            let stack = &mut *self.memory.stack;
            stack[node.ply].static_eval = i16::MAX;
            stack[node.ply].eval_offset = stack[node.ply - 1].eval_offset.wrapping_neg();
            return NodeInfo { static_eval: None, improving: false, tt_move: Move::NONE };
        }
        let static_eval = self.static_eval(node);
        let improving =
            node.ply >= 2 && static_eval.to_bits() > self.memory.stack[node.ply - 2].static_eval;
        NodeInfo { static_eval: Some(static_eval), improving, tt_move: Move::NONE }
    }

    /// Out of line on a chip, so that its temporary position is not in every ply's stack frame.
    #[cfg_attr(target_os = "none", inline(never))]
    #[cfg_attr(not(target_os = "none"), inline(always))]
    fn make_null_move(node: &mut Node<E>) -> Option<()> {
        node.position = node.position.null_move()?;
        (node.hash, node.ply) = (node.position.hash(), node.ply + 1);
        Some(())
    }

    #[inline(always)]
    fn guards_against_zugzwang(&self) -> bool {
        E::Game::HAS_NOISY_MOVES && self.memory.large().is_some()
    }

    fn count_moves(&self, Node { position, .. }: &Node<E>) -> usize {
        let (cpu, mut count) = (self.cpu, MoveCount::default());
        cpu.enable(
            #[inline(always)]
            || position.generate(cpu, Selection::All, &mut count),
        );
        count.0
    }

    /// Passes, and searches to a reduced depth. If that still fails high, a real move should too.
    #[inline(always)]
    fn null_move_pruning(
        &mut self,
        node: &Node<E>,
        eval: Score,
        window: Window,
        depth: i32,
    ) -> Option<NullCutoff> {
        let (lead, params) = (eval.above(window.beta), &self.params);
        if lead < 0 || eval.is_decisive() || window.beta.is_decisive() {
            return None;
        }
        if self.guards_against_zugzwang() && self.count_moves(node) < NMP_MIN_MOVES {
            return None;
        }
        let mut child = Node { ..*node };
        Self::make_null_move(&mut child)?;
        let reduction =
            (params.nmp_reduction + 4 * depth) / 16 + (lead / params.nmp_lead_per_ply).min(3);
        self.set_child_info(node, Move::NONE, !self.cut_node(node), 0);
        let score = -self.search(&child, -window, depth - reduction);
        let proven = if score.is_decisive() { window.beta } else { score };
        (score >= window.beta).then_some(NullCutoff { score: proven, depth: depth - reduction })
    }
}
