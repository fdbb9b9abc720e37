//! Move ordering, with staged generation.

use core::ops::Range;

use crate::game::{Game, Move, Selection};
use crate::primitives::cpu::Cpu;
use crate::search::Evaluator;
use crate::search::memory::Tables;
use crate::search::move_stack::{
    ScoredMove, TYPICAL_NOISY, TYPICAL_QUIET, is_legal, pick_best, push,
};
use crate::search::node::Node;

/// Generates the noisy moves onto the stack at `start`, scored by [`Game::capture_order`].
pub(super) fn push_noisy<G: Game>(
    cpu: impl Cpu,
    position: &G,
    stack: &mut [ScoredMove],
    start: usize,
) -> Range<usize> {
    cpu.enable(
        #[inline(always)]
        move || {
            let moves = push(cpu, position, Selection::Noisy, &mut stack[start..]);
            for entry in &mut *moves {
                *entry = ScoredMove::new(
                    entry.mv(),
                    position.capture_order(entry.mv()).unwrap_or(0).into(),
                );
            }
            start..start + moves.len()
        },
    )
}

/// Generates the quiet moves onto the stack at `start`, scored by history and static bonus.
fn push_quiet<E: Evaluator>(
    cpu: impl Cpu,
    evaluator: &E,
    Node { position, state, .. }: &Node<E>,
    memory: &mut Tables<'_>,
    start: usize,
) -> Range<usize> {
    cpu.enable(
        #[inline(always)]
        move || {
            let side = position.side_to_move();
            let moves = push(cpu, position, Selection::Quiet, &mut memory.moves[start..]);
            for entry in &mut *moves {
                let divisor = if E::Game::HAS_NOISY_MOVES { 1 } else { 4 };
                let history_score = memory.history.get(side, entry.mv()) / divisor;
                let bonus = i32::from(evaluator.promise(position, state, entry.mv()));
                *entry = ScoredMove::signed(entry.mv(), history_score + bonus);
            }
            start..start + moves.len()
        },
    )
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Stage {
    TtMove,
    GenerateNoisy,
    GoodNoisy,
    FirstKiller,
    SecondKiller,
    GenerateQuiet,
    Quiet,
    BadNoisy,
}

/// Yields each legal move once: the TT move, good captures (by SEE), killers, quiet moves by
/// history, then bad captures.
pub(super) struct MovePicker {
    stage: Stage,
    tt_move: Move,
    killers: [Move; 2],
    /// The moves of the current stage that are still to come.
    pending: Range<usize>,
    /// Bad captures, stored over the noisy moves already yielded.
    bad_noisy: Range<usize>,
    quiet_start: usize,
    skips_quiet: bool,
}

impl MovePicker {
    /// A picker that may use the move stack from `start` up.
    #[inline(always)]
    pub fn new(tt_move: Move, killers: [Move; 2], start: usize) -> Self {
        let (stage, empty) = (Stage::TtMove, start..start);
        Self {
            stage,
            tt_move,
            killers,
            pending: empty.clone(),
            bad_noisy: empty,
            quiet_start: start,
            skips_quiet: false,
        }
    }

    /// Where the next node's part of the move stack starts.
    #[inline(always)]
    pub fn stack_top(&self) -> usize {
        self.pending.end
    }

    /// Drops the quiet moves that are still to come.
    #[inline(always)]
    pub fn skip_quiet(&mut self) {
        self.skips_quiet = true;
    }

    /// Whether the last move has already passed SEE.
    #[inline(always)]
    pub fn is_good_noisy(&self) -> bool {
        self.stage == Stage::GoodNoisy
    }

    /// Whether the last move, `mv`, is quiet. The stage tells, except for the TT move.
    #[inline(always)]
    pub fn is_quiet(&self, position: &impl Game, mv: Move) -> bool {
        match self.stage {
            Stage::GenerateNoisy => position.capture_order(mv).is_none(),
            stage => stage != Stage::GoodNoisy && stage != Stage::BadNoisy,
        }
    }

    /// The stack range of the quiet moves yielded before the last.
    #[inline(always)]
    pub fn failed_quiets(&self) -> Range<usize> {
        if self.stage == Stage::Quiet { self.quiet_start..self.pending.start - 1 } else { 0..0 }
    }

    #[inline(always)]
    pub fn next<E: Evaluator>(
        &mut self,
        cpu: impl Cpu,
        evaluator: &E,
        node: &Node<E>,
        memory: &mut Tables<'_>,
    ) -> Option<Move> {
        let position = &node.position;
        // Each stage falls through to the next, which predicts better than a jump table.
        if self.stage == Stage::TtMove {
            self.stage = Stage::GenerateNoisy;
            if self.tt_move != Move::NONE && is_legal(cpu, position, self.tt_move) {
                return Some(self.tt_move);
            }
        }
        if self.stage == Stage::GenerateNoisy {
            if E::Game::HAS_NOISY_MOVES {
                self.pending = push_noisy(cpu, position, memory.moves, self.pending.end);
            }
            self.stage = Stage::GoodNoisy;
        }
        if self.stage == Stage::GoodNoisy {
            while let Some(best) = pick_best::<TYPICAL_NOISY>(cpu, memory.moves, &mut self.pending)
            {
                let mv = best.mv();
                if mv == self.tt_move {
                    continue;
                } else if position.see_ge(cpu, mv, evaluator.habits(position).capture_threshold) {
                    return Some(mv);
                }
                memory.moves[self.bad_noisy.end] = ScoredMove::new(mv, 0);
                self.bad_noisy.end += 1;
            }
            self.stage = Stage::FirstKiller;
        }
        if self.skips_quiet {
            self.stage = Stage::BadNoisy;
        }
        while self.stage <= Stage::SecondKiller {
            let first = self.stage == Stage::FirstKiller;
            self.stage = if first { Stage::SecondKiller } else { Stage::GenerateQuiet };
            let killer = self.killers[usize::from(!first)];
            if killer != self.tt_move
                && killer != Move::NONE
                && position.capture_order(killer).is_none()
                && is_legal(cpu, position, killer)
            {
                return Some(killer);
            }
        }
        if self.stage == Stage::GenerateQuiet {
            self.quiet_start = self.pending.end;
            self.pending = push_quiet(cpu, evaluator, node, memory, self.quiet_start);
            self.stage = Stage::Quiet;
        }
        if self.stage == Stage::Quiet {
            while let Some(best) = pick_best::<TYPICAL_QUIET>(cpu, memory.moves, &mut self.pending)
            {
                let mv = best.mv();
                if mv != self.tt_move && mv != self.killers[0] && mv != self.killers[1] {
                    return Some(mv);
                }
            }
            self.stage = Stage::BadNoisy;
        }
        self.bad_noisy.next().map(|place| memory.moves[place].mv())
    }
}
