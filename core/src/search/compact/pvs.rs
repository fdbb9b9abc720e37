//! Principal variation search of interior nodes: steps 1 to 9. `move_loop.rs` has the rest.

use crate::game::{Game, Move};
use crate::primitives::cpu::{Cpu, ON_MCU};
use crate::search::node::{Node, Search};
use crate::search::{Evaluator, Score, Window};

/// From this depth, a null move cutoff is verified, in case of zugzwang.
const NMP_VERIFICATION_DEPTH: i32 = 7;
const MIN_PROBCUT_DEPTH: i32 = 6;
/// ProbCut's margin: a base, and an addition for each ply that the shallow search leaves out.
const PROBCUT_MARGIN: [i32; 2] = [120, 15];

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
    pub(super) fn search(&mut self, node: &Node<E>, window: Window, depth: i32) -> Score {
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
        let window = original.within_mate_distance(node.ply);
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

        // Step 8. ProbCut, or null move pruning (NMP).
        if !ON_MCU
            && E::HAS_PROBCUT
            && depth >= MIN_PROBCUT_DEPTH
            && !original.is_pv()
            && let Some(score) = self.probcut(node, window, depth, &mut info)
        {
            return score;
        }
        let try_null_move = depth >= self.selectivity.min_reduction_depth && !original.is_pv();
        let mut null_cutoff = match eval {
            Some(eval) if try_null_move => self.null_move_pruning(node, eval, window, depth),
            _ => None,
        };
        if let Some(NullCutoff { score, .. }) =
            null_cutoff.filter(|_| depth < NMP_VERIFICATION_DEPTH)
        {
            return score;
        }

        // Step 9. Internal iterative reduction (IIR): one ply less when there is no TT move.
        let iir = depth > self.selectivity.min_reduction_depth && info.tt_move == Move::NONE;
        // The move loop. After a deep null move cutoff it first runs at reduced depth, as the
        // verification search. A loop in place of recursion keeps to one stack frame a ply.
        loop {
            let depth = null_cutoff.map_or(depth - i32::from(iir), |cutoff| cutoff.depth.max(2));
            let score = self.search_moves(node, window, depth, info);
            match null_cutoff.take() {
                None => return score,
                Some(cutoff) if score >= window.beta => return cutoff.score,
                Some(_) => {}
            }
        }
    }

    /// The static evaluation of a node not in check. Also stores it on the search stack.
    #[inline(always)]
    pub(super) fn static_eval(&mut self, node: &Node<E>) -> Score {
        let score = self.cached_eval(node);
        self.set_static_eval(node, score);
        score
    }

    /// The static evaluation and the `improving` flag.
    #[inline(always)]
    fn node_info(&mut self, node: &Node<E>) -> NodeInfo {
        if node.position.in_check() {
            self.set_no_static_eval(node);
            return NodeInfo { static_eval: None, improving: false, tt_move: Move::NONE };
        }
        let static_eval = self.static_eval(node);
        let improving =
            node.ply >= 2 && static_eval.to_bits() > self.memory.stack[node.ply - 2].static_eval;
        NodeInfo { static_eval: Some(static_eval), improving, tt_move: Move::NONE }
    }

    /// Buro's ProbCut: a search of about half the depth, and of the same parity, that misses the
    /// window by a margin foretells the deep one. The static evaluation picks the side to test.
    /// Without a cutoff, the shallow search's best move is tried first.
    #[inline(always)]
    fn probcut(
        &mut self,
        node: &Node<E>,
        window: Window,
        depth: i32,
        info: &mut NodeInfo,
    ) -> Option<Score> {
        let fails_high = info.static_eval? >= window.beta;
        let shallow = depth / 4 * 2 + depth % 2;
        let margin = PROBCUT_MARGIN[0] + PROBCUT_MARGIN[1] * (depth - shallow);
        let bound = window.alpha + if fails_high { margin } else { -margin };
        let is_decisive = window.beta.is_decisive() || bound.is_decisive();
        if !self.has_ample_memory || !self.selectivity.prunes() || is_decisive {
            return None;
        }
        if (self.pvs(node, Window::null_window(bound), shallow) > bound) == fails_high {
            return Some(if fails_high { window.beta } else { window.alpha });
        }
        if info.tt_move == Move::NONE {
            info.tt_move = self.memory.tt.probe(node.hash)?.best();
        }
        None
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
        let mut child = Node { ..*node };
        Self::make_null_move(&mut child)?;
        let reduction =
            (params.nmp_reduction + 4 * depth) / 16 + (lead / params.nmp_lead_per_ply).min(3);
        let score = -self.search(&child, -window, depth - reduction);
        let proven = if score.is_decisive() { window.beta } else { score };
        (score >= window.beta).then_some(NullCutoff { score: proven, depth: depth - reduction })
    }
}
