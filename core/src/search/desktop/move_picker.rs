//! Move ordering by histories, with staged generation.

use core::ops::Range;

use super::DesktopSearch;
use super::history::QuietContext;
use crate::game::{Game, Move, Selection};
use crate::primitives::cpu::Cpu;
use crate::search::Evaluator;
use crate::search::move_stack::{
    ScoredMove, TYPICAL_NOISY, TYPICAL_QUIET, is_legal, pick_best, push,
};
use crate::search::node::Node;

const CHECK_BONUS: i32 = 7800;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Stage {
    TtMove,
    GenerateNoisy,
    GoodNoisy,
    GenerateQuiet,
    Quiet,
    BadNoisy,
}

/// Yields each legal move once: the TT move, good captures, the killer, quiet moves, bad captures.
pub(super) struct MovePicker {
    pub stage: Stage,
    tt_move: Move,
    killer: Move,
    /// The moves of the current stage that are still to come.
    pending: Range<usize>,
    /// Bad captures, stored over the noisy moves already yielded.
    bad_noisy: Range<usize>,
    pub skips_quiet: bool,
}

impl MovePicker {
    /// A picker that may use the move stack from `start` up.
    #[inline(always)]
    pub fn new(tt_move: Move, killer: Move, start: usize) -> Self {
        let (pending, bad_noisy) = (start..start, start..start);
        Self { stage: Stage::TtMove, tt_move, killer, pending, bad_noisy, skips_quiet: false }
    }

    /// Where the next node's part of the move stack starts.
    #[inline(always)]
    pub fn stack_top(&self) -> usize {
        self.pending.end
    }

    #[inline(always)]
    pub fn next<E: Evaluator, C: Cpu>(
        &mut self,
        search: &mut DesktopSearch<'_, '_, E, C>,
        node: &Node<E>,
        context: &QuietContext,
    ) -> Option<Move> {
        let (cpu, position) = (search.cpu, &node.position);
        // Each stage falls through to the next, which predicts better than a jump table.
        if self.stage == Stage::TtMove {
            self.stage = Stage::GenerateNoisy;
            if self.tt_move != Move::NONE && is_legal(cpu, position, self.tt_move) {
                return Some(self.tt_move);
            }
        }
        if self.stage == Stage::GenerateNoisy {
            (self.stage, self.pending) = (Stage::GoodNoisy, search.push_noisy(node));
        }
        if self.stage == Stage::GoodNoisy {
            while let Some(best) =
                pick_best::<TYPICAL_NOISY>(cpu, search.memory.moves, &mut self.pending)
            {
                // The better a capture's score, the more it may lose and still count as good.
                let threshold = -best.signed_score() / 150;
                if best.mv() == self.tt_move {
                    continue;
                } else if position.see_ge(cpu, best.mv(), threshold) {
                    return Some(best.mv());
                }
                search.memory.moves[self.bad_noisy.end] = best;
                self.bad_noisy.end += 1;
            }
            self.stage = Stage::GenerateQuiet;
            if !self.skips_quiet
                && self.killer != self.tt_move
                && self.killer != Move::NONE
                && position.capture_order(self.killer).is_none()
                && is_legal(cpu, position, self.killer)
            {
                return Some(self.killer);
            }
        }
        if self.stage == Stage::GenerateQuiet && !self.skips_quiet {
            self.pending = search.push_quiet(node, context, self.pending.end);
            self.stage = Stage::Quiet;
        }
        if self.stage == Stage::Quiet && !self.skips_quiet {
            while let Some(best) =
                pick_best::<TYPICAL_QUIET>(cpu, search.memory.moves, &mut self.pending)
            {
                if best.mv() != self.tt_move && best.mv() != self.killer {
                    return Some(best.mv());
                }
            }
        }
        self.stage = Stage::BadNoisy;
        self.bad_noisy.next().map(|place| search.memory.moves[place].mv())
    }
}

impl<E: Evaluator, C: Cpu> DesktopSearch<'_, '_, E, C> {
    /// Generates the noisy moves at the start of the node's part of the move stack, scored by
    /// MVV-LVA and capture history.
    pub(super) fn push_noisy(&mut self, node: &Node<E>) -> Range<usize> {
        let (cpu, position, start) = (self.cpu, &node.position, node.moves_start);
        cpu.enable(
            #[inline(always)]
            move || {
                let moves = push(cpu, position, Selection::Noisy, &mut self.memory.moves[start..]);
                for entry in &mut *moves {
                    let (mv, side) = (entry.mv(), position.side_to_move());
                    let order = position.capture_order(mv).unwrap_or(0);
                    let history = self.desktop.histories.capture(side, mv, order);
                    let score = 256 * i32::from(order) + history / 3;
                    *entry = ScoredMove::signed(mv, score);
                }
                start..start + moves.len()
            },
        )
    }

    /// Generates the quiet moves at `start`, scored by history, with a bonus for direct checks.
    fn push_quiet(&mut self, node: &Node<E>, context: &QuietContext, start: usize) -> Range<usize> {
        let (cpu, position) = (self.cpu, &node.position);
        cpu.enable(
            #[inline(always)]
            move || {
                let (histories, params) = (&self.desktop.histories, &self.desktop.params);
                histories.prefetch(cpu, context.rows);
                let checks = position.check_squares(cpu);
                let moves = push(cpu, position, Selection::Quiet, &mut self.memory.moves[start..]);
                for entry in &mut *moves {
                    let mv = entry.mv();
                    let gives_check = checks[usize::from(mv.tag()) % 8].contains(mv.to());
                    let score =
                        histories.quiet(context, mv, params) + CHECK_BONUS * i32::from(gives_check);
                    *entry = ScoredMove::signed(mv, score.clamp(-0x7FFF, 0x7FFF));
                }
                start..start + moves.len()
            },
        )
    }
}
