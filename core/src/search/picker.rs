//! Move ordering. Moves are generated in stages, as most nodes need only the first few.

use core::ops::Range;

use bytemuck::{Pod, Zeroable, cast_slice};

use super::Evaluator;
use super::memory::Parts;
use super::node::Node;
use crate::cpu::{Cpu, ON_CHIP};
use crate::game::{Game, Move, MoveSink, Selection};

/// A move in the low half and its rank in the high, so that the best move is the largest number.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Pod, Zeroable)]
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

    /// A quiet move with the sum of its merit and its promise.
    #[inline(always)]
    fn quiet(mv: Move, standing: i32) -> Self {
        Self::new(mv, (standing + (1 << 15)) as u16)
    }
}

/// The lengths that a list of noisy moves, and one of quiet moves, seldom exceed.
pub(super) const FEW: usize = 8;
const MANY: usize = 32;

/// Swaps the best of `range` to its front, and takes it out of the range. Up to `LIKELY` moves are
/// looked at without a branch.
#[inline(always)]
pub(super) fn take_best<const LIKELY: usize>(
    cpu: impl Cpu,
    stack: &mut [Ranked],
    range: &mut Range<usize>,
) -> Option<Ranked> {
    let (count, first) = (range.len(), range.next()?);
    let moves = &mut stack[first..];
    let place = match cpu.place_of_greatest::<LIKELY>(cast_slice(moves), count) {
        Some(place) => place,
        None if ON_CHIP && count < 2 => 0,
        None if ON_CHIP => place_of_best(&moves[..count]),
        // Out of line, or its vector constants are spilled round every call of the search.
        None => cpu.enable(
            #[inline(always)]
            || place_of_best(&moves[..count]),
        ),
    };
    let best = moves[place];
    moves.swap(0, place);
    Some(best)
}

/// The last of the greatest, their low bytes apart.
#[cfg_attr(target_os = "none", inline(never))]
#[cfg_attr(not(target_os = "none"), inline(always))]
fn place_of_best(moves: &[Ranked]) -> usize {
    if !ON_CHIP {
        // With its place in the low byte of each, one maximum, which vectorises, finds the best.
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

/// Generates the noisy moves onto the stack at `start`, ranked by the game.
pub(super) fn push_noisy<G: Game>(
    cpu: impl Cpu,
    position: &G,
    stack: &mut [Ranked],
    start: usize,
) -> Range<usize> {
    cpu.enable(
        #[inline(always)]
        move || {
            let moves = push(cpu, position, Selection::Noisy, &mut stack[start..]);
            for entry in &mut *moves {
                *entry = Ranked::new(entry.mv(), position.noise(entry.mv()).unwrap_or(0).into());
            }
            start..start + moves.len()
        },
    )
}

/// Generates the quiet moves onto the stack at `start`, ranked by history and promise.
fn push_quiet<E: Evaluator>(
    cpu: impl Cpu,
    evaluator: &E,
    Node { position, state, ply, .. }: &Node<E>,
    memory: &mut Parts<'_>,
    start: usize,
) -> Range<usize> {
    cpu.enable(
        #[inline(always)]
        move || {
            let (side, experience) =
                (position.side_to_move(), memory.experience.as_ref().filter(|_| !ON_CHIP));
            let context = experience.map(|experience| (experience, experience.context(*ply, side)));
            if let Some((experience, context)) = context {
                experience.prefetch(cpu, context);
            }
            let moves = push(cpu, position, Selection::Quiet, &mut memory.moves[start..]);
            for entry in &mut *moves {
                let mut merit = memory.history.merit(side, entry.mv());
                if let Some((experience, context)) = context {
                    merit = experience.merit(context, entry.mv(), merit, evaluator.tuning());
                }
                let promise = i32::from(evaluator.promise(position, state, entry.mv()));
                *entry = Ranked::quiet(entry.mv(), merit + promise);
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
    free: &'a mut [Ranked],
) -> &'a mut [Ranked] {
    let mut pusher = Pusher { free, count: 0 };
    position.generate(cpu, selection, &mut pusher);
    &mut pusher.free[..pusher.count]
}

struct Pusher<'a> {
    free: &'a mut [Ranked],
    count: usize,
}

impl MoveSink for Pusher<'_> {
    #[inline(always)]
    fn one(&mut self, mv: Move) {
        self.free[self.count] = Ranked::new(mv, 0);
        self.count += 1;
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
    skips_quiet: bool,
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

    /// Whether the last move is already known to lose no material.
    #[inline(always)]
    pub fn is_winning(&self) -> bool {
        self.stage == Stage::Winning
    }

    /// Whether the last move, `mv`, is quiet. Its stage tells, unless it came from the table.
    #[inline(always)]
    pub fn is_quiet(&self, position: &impl Game, mv: Move) -> bool {
        match self.stage {
            Stage::GenerateNoisy => position.noise(mv).is_none(),
            stage => stage != Stage::Winning && stage != Stage::Losing,
        }
    }

    /// The place on the stack of the quiet moves handed out before the last.
    #[inline(always)]
    pub fn earlier_quiet(&self) -> Range<usize> {
        if self.stage == Stage::Quiet { self.quiet_start..self.pending.start - 1 } else { 0..0 }
    }

    #[inline(always)]
    pub fn next<E: Evaluator>(
        &mut self,
        cpu: impl Cpu,
        evaluator: &E,
        node: &Node<E>,
        memory: &mut Parts<'_>,
    ) -> Option<Move> {
        let position = &node.position;
        // Each stage falls through to the next, which predicts better than a jump table.
        if self.stage == Stage::Remembered {
            self.stage = Stage::GenerateNoisy;
            if self.remembered != Move::NONE && is_legal(cpu, position, self.remembered) {
                return Some(self.remembered);
            }
        }
        if self.stage == Stage::GenerateNoisy {
            if E::Game::HAS_NOISE {
                self.pending = push_noisy(cpu, position, memory.moves, self.pending.end);
            }
            self.stage = Stage::Winning;
        }
        if self.stage == Stage::Winning {
            while let Some(best) = take_best::<FEW>(cpu, memory.moves, &mut self.pending) {
                let mv = best.mv();
                if mv == self.remembered {
                    continue;
                } else if position.exchange_reaches(
                    cpu,
                    mv,
                    evaluator.habits(position).capture_threshold,
                ) {
                    return Some(mv);
                }
                memory.moves[self.losing.end] = Ranked::new(mv, 0);
                self.losing.end += 1;
            }
            self.stage = Stage::FirstKiller;
        }
        if self.skips_quiet {
            self.stage = Stage::Losing;
        }
        while self.stage <= Stage::SecondKiller {
            let first = self.stage == Stage::FirstKiller;
            self.stage = if first { Stage::SecondKiller } else { Stage::GenerateQuiet };
            let killer = self.killers[usize::from(!first)];
            if killer != self.remembered
                && killer != Move::NONE
                && position.noise(killer).is_none()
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
            while let Some(best) = take_best::<MANY>(cpu, memory.moves, &mut self.pending) {
                let mv = best.mv();
                if mv != self.remembered && mv != self.killers[0] && mv != self.killers[1] {
                    return Some(mv);
                }
            }
            self.stage = Stage::Losing;
        }
        self.losing.next().map(|place| memory.moves[place].mv())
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
    use crate::cpu::{CpuPath, Task};
    use crate::{Random, Seed};

    /// Takes the best of the first so many of a stack, until none is left.
    struct Drain(Vec<Ranked>, usize);

    impl Task for Drain {
        type Output = Vec<u32>;

        fn run<C: Cpu>(mut self, cpu: C) -> Vec<u32> {
            let mut range = 0..self.1;
            core::iter::from_fn(|| Some(take_best::<MANY>(cpu, &mut self.0, &mut range)?.0))
                .collect()
        }
    }

    #[test]
    fn every_path_takes_moves_best_first_and_breaks_ties_alike() {
        let mut random = Random::new(Seed(1));
        for count in 0..2 * MANY {
            let mut entry = |_| Ranked((random.below(4) << 30 | random.below(512)) as u32);
            let stack: Vec<_> = (0..count + count % 3 * MANY).map(&mut entry).collect();
            let order = CpuPath::PORTABLE.run(Drain(stack.clone(), count));
            assert!(order.len() == count && order.is_sorted_by(|one, next| one >> 8 >= next >> 8));
            for path in CpuPath::available() {
                assert_eq!(path.run(Drain(stack.clone(), count)), order, "{path}");
            }
        }
    }
}
