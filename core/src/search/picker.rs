//! Move ordering. Moves are generated in stages, as most nodes need only the first few.

use core::ops::Range;

use super::history::History;
use super::memory::Parts;
use crate::cpu::Cpu;
use crate::game::{Game, Move, MoveSink, Selection};

/// A move in the low half and its rank in the high, so that the best move is the largest number.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
#[repr(transparent)]
pub(super) struct Ranked(u32);

impl Ranked {
    #[inline(always)]
    pub fn new(mv: Move, rank: u16) -> Self {
        Self(u32::from(rank) << 16 | u32::from(mv.bits()))
    }

    #[inline(always)]
    pub fn mv(self) -> Move {
        Move::from_bits(self.0 as u16)
    }
}

/// Swaps the best of `range` to its front, and takes it out of the range.
#[inline(always)]
pub(super) fn take_best(stack: &mut [Ranked], range: &mut Range<usize>) -> Option<Move> {
    let moves = &mut stack[range.clone()];
    let (mut best, mut place) = (*moves.first()?, 0);
    for (index, &other) in moves.iter().enumerate().skip(1) {
        (best, place) =
            core::hint::select_unpredictable(other > best, (other, index), (best, place));
    }
    moves.swap(0, place);
    range.start += 1;
    Some(best.mv())
}

/// Generates the noisy moves onto the stack at `start`.
#[inline(always)]
pub(super) fn push_noisy<G: Game>(
    cpu: impl Cpu,
    position: &G,
    stack: &mut [Ranked],
    start: usize,
) -> Range<usize> {
    push(
        cpu,
        position,
        Selection::Noisy,
        stack,
        start,
        #[inline(always)]
        |mv| position.noise(mv).unwrap_or(0).into(),
    )
}

#[inline(always)]
fn push<G: Game>(
    cpu: impl Cpu,
    position: &G,
    selection: Selection,
    stack: &mut [Ranked],
    start: usize,
    rank: impl Fn(Move) -> u16,
) -> Range<usize> {
    let mut pusher = Pusher { stack, end: start, rank };
    position.generate(cpu, selection, &mut pusher);
    start..pusher.end
}

struct Pusher<'a, R> {
    stack: &'a mut [Ranked],
    end: usize,
    rank: R,
}

impl<R: Fn(Move) -> u16> MoveSink for Pusher<'_, R> {
    #[inline(always)]
    fn one(&mut self, mv: Move) {
        self.stack[self.end] = Ranked::new(mv, (self.rank)(mv));
        self.end += 1;
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Stage {
    Remembered,
    GenerateNoisy,
    Winning,
    FirstKiller,
    SecondKiller,
    GenerateQuiet,
    Quiet,
    Losing,
}

/// Hands out each legal move once: the table's, captures that lose nothing, the killers, quiet
/// moves by history, and last the captures that lose material.
pub(super) struct Picker {
    stage: Stage,
    remembered: Move,
    killers: [Move; 2],
    /// The moves of the current stage that are still to come.
    pending: Range<usize>,
    /// Losing captures, set aside over the noisy moves already handed out.
    losing: Range<usize>,
    quiet_start: usize,
}

impl Picker {
    /// A picker that may use the move stack from `start` up.
    #[inline(always)]
    pub fn new(remembered: Move, killers: [Move; 2], start: usize) -> Self {
        let (stage, empty) = (Stage::Remembered, start..start);
        Self {
            stage,
            remembered,
            killers,
            pending: empty.clone(),
            losing: empty,
            quiet_start: start,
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
        if self.stage > Stage::Winning {
            self.stage = Stage::Losing;
        }
    }

    /// Whether the last move is already known to lose no material.
    #[inline(always)]
    pub fn is_winning(&self) -> bool {
        self.stage == Stage::Winning
    }

    /// The place on the stack of the quiet moves handed out before the last.
    #[inline(always)]
    pub fn earlier_quiet(&self) -> Range<usize> {
        if self.stage == Stage::Quiet { self.quiet_start..self.pending.start - 1 } else { 0..0 }
    }

    #[inline(always)]
    pub fn next<G: Game>(
        &mut self,
        cpu: impl Cpu,
        position: &G,
        memory: &mut Parts<'_>,
    ) -> Option<Move> {
        loop {
            match self.stage {
                Stage::Remembered => {
                    self.stage = Stage::GenerateNoisy;
                    if self.remembered != Move::NONE && position.is_legal_on(cpu, self.remembered) {
                        return Some(self.remembered);
                    }
                }
                Stage::GenerateNoisy => {
                    self.pending = push_noisy(cpu, position, memory.moves, self.pending.end);
                    self.stage = Stage::Winning;
                }
                Stage::Winning => match take_best(memory.moves, &mut self.pending) {
                    None => self.stage = Stage::FirstKiller,
                    Some(mv) if mv == self.remembered => {}
                    Some(mv) if position.exchange_reaches(cpu, mv, 0) => return Some(mv),
                    Some(mv) => {
                        memory.moves[self.losing.end] = Ranked::new(mv, 0);
                        self.losing.end += 1;
                    }
                },
                Stage::FirstKiller | Stage::SecondKiller => {
                    let first = self.stage == Stage::FirstKiller;
                    self.stage = if first { Stage::SecondKiller } else { Stage::GenerateQuiet };
                    let killer = self.killers[usize::from(!first)];
                    if killer != self.remembered
                        && killer != Move::NONE
                        && position.noise(killer).is_none()
                        && position.is_legal_on(cpu, killer)
                    {
                        return Some(killer);
                    }
                }
                Stage::GenerateQuiet => {
                    let (side, history) = (position.side_to_move(), &memory.history);
                    self.quiet_start = self.pending.end;
                    self.pending = push(
                        cpu,
                        position,
                        Selection::Quiet,
                        memory.moves,
                        self.quiet_start,
                        #[inline(always)]
                        |mv| (history.merit(side, mv) + History::LIMIT) as u16,
                    );
                    self.stage = Stage::Quiet;
                }
                Stage::Quiet => match take_best(memory.moves, &mut self.pending) {
                    None => self.stage = Stage::Losing,
                    Some(mv) if mv == self.remembered || self.killers.contains(&mv) => {}
                    found => return found,
                },
                Stage::Losing => return self.losing.next().map(|place| memory.moves[place].mv()),
            }
        }
    }
}
