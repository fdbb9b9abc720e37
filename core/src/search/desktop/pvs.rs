//! Principal variation search of interior nodes: steps 1 to 8. `move_loop.rs` has the rest.

use core::ops::ControlFlow;

use super::DesktopSearch;
use super::eval::StaticEval;
use crate::game::{Game, Move};
use crate::primitives::cpu::Cpu;
use crate::search::node::Node;
use crate::search::tt::TtEntry;
use crate::search::{Evaluator, Score, Window};

/// Near the fifty-move rule, a stored score may have ignored it.
const MAX_CUTOFF_REVERSIBLE_PLIES: usize = 90;

/// What a node is expected to do.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum NodeType {
    /// Have an exact score.
    Pv,
    /// Fail high.
    Cut,
    /// Fail low.
    All,
}

impl NodeType {
    /// The type of a child that is searched with a null window, and not reduced.
    #[inline(always)]
    pub fn child(self) -> Self {
        if self == Self::Cut { Self::All } else { Self::Cut }
    }

    #[inline(always)]
    pub fn first_child(self) -> Self {
        if self == Self::Pv { self } else { self.child() }
    }
}

/// What is known of a node before its move loop.
#[derive(Clone, Copy)]
pub(super) struct NodeInfo {
    pub node_type: NodeType,
    /// `None` in check.
    pub static_eval: Option<StaticEval>,
    /// Whether the static evaluation is higher than at the side's last turn.
    pub improving: bool,
    pub tt_move: Move,
    /// Whether this is a PV node, or has been one.
    pub tt_pv: bool,
}

impl<E: Evaluator, C: Cpu> DesktopSearch<'_, '_, E, C> {
    /// The fail-soft score of a node, searched to `depth`.
    #[inline(always)]
    pub(super) fn search(
        &mut self,
        node: &Node<E>,
        window: Window,
        depth: i32,
        node_type: NodeType,
    ) -> Score {
        // In check, all evasions are searched, even at the horizon.
        let depth = depth.max(node.position.in_check().into());
        if depth == 0 {
            return self.qsearch(node, window);
        }
        match self.lazy_cutoff(node, window, depth) {
            Some(score) => score,
            None => self.pvs(node, window, depth, node_type),
        }
    }

    fn pvs(&mut self, node: &Node<E>, window: Window, depth: i32, node_type: NodeType) -> Score {
        self.cpu.enable(
            #[inline(always)]
            move || self.pvs_node(node, window, depth, node_type),
        )
    }

    #[inline(always)]
    fn pvs_node(
        &mut self,
        node: &Node<E>,
        window: Window,
        mut depth: i32,
        node_type: NodeType,
    ) -> Score {
        // Step 1. Draws, repetitions, the ply limit and mate distance pruning.
        self.memory.tt.prefetch(self.cpu, node.hash);
        self.memory.eval_cache.prefetch(self.cpu, node.hash);
        if let Some(score) = self.terminal_score(node) {
            return score;
        }
        let (window, is_pv) = (window.within_mate_distance(node.ply), node_type == NodeType::Pv);
        if window.alpha >= window.beta {
            return window.alpha;
        }

        // Step 2. The static evaluation. It comes before the TT probe, to give the prefetch time.
        let static_eval = if node.position.in_check() {
            self.set_no_static_eval(node);
            None
        } else {
            Some(self.static_eval(node))
        };

        // Step 3. TT probe, with a cutoff at non-PV nodes.
        let entry = self.memory.tt.probe(node.hash);
        if let Some(entry) = entry
            && !is_pv
            && entry.depth() >= depth
            && entry.causes_cutoff(window, node.ply)
            && node.position.reversible_plies() < MAX_CUTOFF_REVERSIBLE_PLIES
        {
            if entry.score(node.ply) >= window.beta {
                self.reward_tt_move(node, entry.best(), depth);
            }
            return entry.score(node.ply);
        }
        let earlier_eval = self.earlier_eval(node, 2).or(self.earlier_eval(node, 4));
        let info = NodeInfo {
            node_type,
            static_eval,
            improving: static_eval.is_some_and(|eval| Some(eval.score) > earlier_eval),
            tt_move: entry.map_or(Move::NONE, TtEntry::best),
            tt_pv: is_pv || entry.is_some_and(TtEntry::was_pv),
        };

        if let Some(StaticEval { score: eval, .. }) = static_eval {
            // Step 4. Judge the last move by what it gained in static evaluation.
            let gain = self.earlier_eval(node, 1).map(|before| (-eval).above(before));
            if let Some(gain) = gain {
                self.reward_eval_gain(node, gain);
                depth += self.hindsight(node, gain, depth, is_pv);
            }

            // Step 5. Prune the whole node, if that is likely to be safe.
            if !is_pv && let Some(score) = self.prune_node(node, window, depth, &info, eval, entry)
            {
                return score;
            }
        }

        // Step 6. Internal iterative reduction (IIR): one ply less when a TT move is expected but
        // there is none.
        let lacks_move = info.tt_move == Move::NONE && node_type != NodeType::All;
        depth -= i32::from(lacks_move && depth > self.selectivity.min_reduction_depth);

        // Step 7. Singular extension and multi-cut.
        let mut extension = 0;
        if let Some(entry) = entry.filter(|&entry| self.may_be_singular(node, entry, depth)) {
            match self.singular_extension(node, entry, window, depth, &info) {
                ControlFlow::Break(score) => return score,
                ControlFlow::Continue(amount) => extension = amount,
            }
        }

        // Step 8. The move loop.
        self.search_moves(node, window, depth, &info, Some(extension))
    }

    /// The change of depth in hindsight: up if the last move was much reduced but made a `gain`,
    /// and down if it was reduced and lost much.
    #[inline(always)]
    fn hindsight(&self, node: &Node<E>, gain: i32, depth: i32, is_pv: bool) -> i32 {
        let reduction = self.desktop.stack.before(node.ply, 1).reduction;
        let has_lost = -gain > self.desktop.params.hindsight_margin;
        i32::from(reduction >= 3 && gain > 0)
            - i32::from(reduction >= 1 && has_lost && depth >= 2 && !is_pv)
    }
}
