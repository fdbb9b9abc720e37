//! Quiescence search: only noisy moves and check evasions, until the position is quiet.

use super::DesktopSearch;
use super::move_picker::MovePicker;
use crate::game::{Game, Move};
use crate::primitives::cpu::Cpu;
use crate::search::meter::MOVEGEN_COST;
use crate::search::move_stack::{TYPICAL_NOISY, pick_best};
use crate::search::node::Node;
use crate::search::tt::{Bound, TtEntry};
use crate::search::{Evaluator, Score, Window};

impl<E: Evaluator, C: Cpu> DesktopSearch<'_, '_, E, C> {
    /// The fail-soft score of a node at the horizon.
    #[inline(always)]
    pub(super) fn qsearch(&mut self, node: &Node<E>, window: Window) -> Score {
        if node.position.in_check() {
            return self.search_evasions(node, window);
        }
        match self.lazy_cutoff(node, window, 0) {
            Some(score) => score,
            None => self.search_noisy(node, window),
        }
    }

    fn search_noisy(&mut self, node: &Node<E>, window: Window) -> Score {
        self.cpu.enable(
            #[inline(always)]
            move || self.noisy_node(node, window),
        )
    }

    #[inline(always)]
    fn noisy_node(&mut self, node: &Node<E>, mut window: Window) -> Score {
        // Step 1. Draws, repetitions and the ply limit.
        self.memory.tt.prefetch(self.cpu, node.hash);
        self.memory.eval_cache.prefetch(self.cpu, node.hash);
        if let Some(score) = self.terminal_score(node) {
            return score;
        }

        // Step 2. The evaluation, and then a TT cutoff or a better score to stand pat on.
        let static_eval = self.stand_pat_eval(node, window);
        let (entry, mut best) = (self.memory.tt.probe(node.hash), static_eval);
        if let Some(entry) = entry {
            if !window.is_pv() && entry.causes_cutoff(window, node.ply) {
                return entry.score(node.ply);
            } else if entry.is_better_than(best, node.ply) && !entry.score(node.ply).is_decisive() {
                best = entry.score(node.ply);
            }
        }
        if best >= window.beta {
            return best;
        }

        // Step 3. Futility pruning: far below alpha, only captures that win material are searched.
        let margin = self.desktop.params.qsearch_futility_margin;
        let is_futile = self.selectivity.prunes() && static_eval + margin <= window.alpha;
        window.alpha = window.alpha.max(best);

        // Step 4. Search the noisy moves, with SEE pruning.
        self.meter.charge(MOVEGEN_COST);
        let (mut moves, mut child) = (self.push_noisy(node), Node { ..*node });
        let mut best_move = entry.map_or(Move::NONE, TtEntry::best);
        while best < window.beta
            && let Some(next) = pick_best::<TYPICAL_NOISY>(self.cpu, self.memory.moves, &mut moves)
        {
            if !node.position.see_ge(self.cpu, next.mv(), is_futile.into()) {
                // A futile capture might have gained something, which the bound must allow for.
                best = best.max(if is_futile { static_eval + margin / 2 } else { best });
                continue;
            }
            if !self.make_move(node, next.mv(), moves.end, &mut child) {
                return Score::DRAW;
            }
            self.desktop.stack.push(node.ply, next.mv(), None);
            best = best.max(-self.qsearch(&child, -window));
            if best > window.alpha {
                (window.alpha, best_move) = (best, next.mv());
            }
        }

        // Step 5. Store in the TT.
        if !self.meter.stopped {
            let bound = if best >= window.beta { Bound::Lower } else { Bound::Upper };
            self.store(node, best_move, best, 0, bound, entry.is_some_and(TtEntry::was_pv));
        }
        best
    }

    /// The static evaluation; or, far below alpha, a hopeful lazy one.
    #[inline(always)]
    fn stand_pat_eval(&mut self, node: &Node<E>, window: Window) -> Score {
        let margin = self.desktop.params.lazy_low_margin;
        if self.can_prune(window, 0)
            && let Some(guess) = self.lazy_eval(node)
            && guess + margin <= window.alpha
            && self.recognised_eval(node, guess).is_none()
        {
            self.set_static_eval(node, guess);
            return guess + margin / 4;
        }
        self.static_eval(node).score
    }

    fn search_evasions(&mut self, node: &Node<E>, window: Window) -> Score {
        self.cpu.enable(
            #[inline(always)]
            move || self.evasion_node(node, window),
        )
    }

    /// Once one evasion avoids mate, only captures are searched.
    #[inline(always)]
    fn evasion_node(&mut self, node: &Node<E>, mut window: Window) -> Score {
        if let Some(score) = self.terminal_score(node) {
            return score;
        }
        self.set_no_static_eval(node);
        self.meter.charge(MOVEGEN_COST);
        let mut picker = MovePicker::new(Move::NONE, Move::NONE, node.moves_start);
        let (context, mut child) = (self.quiet_context(node), Node { ..*node });
        let mut best = -Score::win_in(node.ply);
        while let Some(mv) = picker.next(self, node, &context) {
            if !best.is_loss() && !node.position.see_ge(self.cpu, mv, 0) {
                continue;
            }
            if !self.make_move(node, mv, picker.stack_top(), &mut child) {
                return Score::DRAW;
            }
            self.desktop.stack.push(node.ply, mv, None);
            best = best.max(-self.qsearch(&child, -window));
            if best >= window.beta {
                break;
            }
            (window.alpha, picker.skips_quiet) = (window.alpha.max(best), !best.is_loss());
        }
        best
    }
}
