//! Move ordering, with staged generation.

use core::ops::Range;

use bytemuck::{Pod, Zeroable, cast_slice};

use super::Evaluator;
use super::memory::Tables;
use super::node::Node;
use crate::game::{Game, Move, MoveSink, Selection};
use crate::primitives::cpu::{Cpu, ON_MCU};

/// A move in the low half and its ordering score in the high, so that the best is the largest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Pod, Zeroable)]
#[repr(transparent)]
pub(super) struct ScoredMove(u32);

impl ScoredMove {
    #[inline(always)]
    pub fn new(mv: Move, score: u16) -> Self {
        Self(u32::from(score) << 16 | u32::from(mv.bits()))
    }

    #[inline(always)]
    pub fn mv(self) -> Move {
        Move::from_bits(self.0 as u16)
    }

    /// `score` is signed: history plus bonus.
    #[inline(always)]
    fn quiet(mv: Move, score: i32) -> Self {
        Self::new(mv, (score + (1 << 15)) as u16)
    }
}

/// Lengths that noisy and quiet move lists seldom exceed.
pub(super) const TYPICAL_NOISY: usize = 8;
const TYPICAL_QUIET: usize = 32;

/// One step of selection sort: swaps the best of `range` to its front, and removes it from the
/// range. Branchless for up to `LIKELY` moves.
#[inline(always)]
pub(super) fn pick_best<const LIKELY: usize>(
    cpu: impl Cpu,
    stack: &mut [ScoredMove],
    range: &mut Range<usize>,
) -> Option<ScoredMove> {
    let (count, first) = (range.len(), range.next()?);
    let moves = &mut stack[first..];
    let place = match cpu.argmax::<LIKELY>(cast_slice(moves), count) {
        Some(place) => place,
        None if ON_MCU && count < 2 => 0,
        None if ON_MCU => best_index(&moves[..count]),
        // Out of line, or its vector constants are spilled around every recursive call.
        None => cpu.enable(
            #[inline(always)]
            || best_index(&moves[..count]),
        ),
    };
    let best = moves[place];
    moves.swap(0, place);
    Some(best)
}

/// The index of the last maximum, ignoring the low bytes.
#[cfg_attr(target_os = "none", inline(never))]
#[cfg_attr(not(target_os = "none"), inline(always))]
fn best_index(moves: &[ScoredMove]) -> usize {
    if !ON_MCU {
        // With the index in the low byte, a vectorised maximum finds it.
        let mut key = 0;
        for (place, entry) in moves.iter().enumerate() {
            key = key.max(entry.0 & !0xFF | place as u32);
        }
        return key as usize & 0xFF;
    }
    let (mut bar, mut best) = (0, 0);
    for (place, entry) in moves.iter().enumerate() {
        if entry.0 >= bar {
            (bar, best) = (entry.0 & !0xFF, place);
        }
    }
    best
}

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
    Node { position, state, ply, .. }: &Node<E>,
    memory: &mut Tables<'_>,
    start: usize,
) -> Range<usize> {
    cpu.enable(
        #[inline(always)]
        move || {
            let (side, large) =
                (position.side_to_move(), memory.large.as_ref().filter(|_| !ON_MCU));
            let rows = large.map(|large| (large, large.rows(*ply, side)));
            if let Some((large, rows)) = rows {
                large.continuation.prefetch(cpu, rows);
            }
            let moves = push(cpu, position, Selection::Quiet, &mut memory.moves[start..]);
            for entry in &mut *moves {
                let mut history_score = memory.history.get(side, entry.mv());
                if let Some((large, rows)) = rows {
                    history_score = large.continuation.combine(
                        rows,
                        entry.mv(),
                        history_score,
                        evaluator.tuning(),
                    );
                }
                let bonus = i32::from(evaluator.promise(position, state, entry.mv()));
                *entry = ScoredMove::quiet(entry.mv(), history_score + bonus);
            }
            start..start + moves.len()
        },
    )
}

/// Returns the part of `free` that the moves were put in.
#[inline(always)]
fn push<'a, G: Game>(
    cpu: impl Cpu,
    position: &G,
    selection: Selection,
    free: &'a mut [ScoredMove],
) -> &'a mut [ScoredMove] {
    let mut sink = StackSink { free, count: 0 };
    position.generate(cpu, selection, &mut sink);
    &mut sink.free[..sink.count]
}

struct StackSink<'a> {
    free: &'a mut [ScoredMove],
    count: usize,
}

impl MoveSink for StackSink<'_> {
    #[inline(always)]
    fn one(&mut self, mv: Move) {
        self.free[self.count] = ScoredMove::new(mv, 0);
        self.count += 1;
    }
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

fn is_legal<G: Game>(cpu: impl Cpu, position: &G, mv: Move) -> bool {
    cpu.enable(
        #[inline(always)]
        move || position.is_legal_on(cpu, mv),
    )
}

#[cfg(test)]
mod tests {
    use std::vec::Vec;

    use super::*;
    use crate::primitives::cpu::{CpuPath, Task};
    use crate::primitives::{Random, Seed};

    /// Picks from the first `.1` moves until none is left.
    struct Drain(Vec<ScoredMove>, usize);

    impl Task for Drain {
        type Output = Vec<u32>;

        fn run<C: Cpu>(mut self, cpu: C) -> Vec<u32> {
            let mut range = 0..self.1;
            core::iter::from_fn(|| {
                Some(pick_best::<TYPICAL_QUIET>(cpu, &mut self.0, &mut range)?.0)
            })
            .collect()
        }
    }

    #[test]
    fn every_path_takes_moves_best_first_and_breaks_ties_alike() {
        let mut random = Random::new(Seed(1));
        for count in 0..2 * TYPICAL_QUIET {
            let mut entry = |_| ScoredMove((random.below(4) << 30 | random.below(512)) as u32);
            let stack: Vec<_> = (0..count + count % 3 * TYPICAL_QUIET).map(&mut entry).collect();
            let order = CpuPath::PORTABLE.run(Drain(stack.clone(), count));
            assert!(order.len() == count && order.is_sorted_by(|one, next| one >> 8 >= next >> 8));
            for path in CpuPath::available() {
                assert_eq!(path.run(Drain(stack.clone(), count)), order, "{path}");
            }
        }
    }
}
