//! History heuristics: quiet-move history, continuation history and correction history.

use bytemuck::{Pod, Zeroable};

use super::{MAX_PLIES, Memory, Tuning};
use crate::game::{Game, Move};
use crate::primitives::cpu::Cpu;
use crate::primitives::{Side, SquareSet};

/// Every history entry stays within ± this.
pub(super) const MAX_HISTORY: i32 = 1 << 14;
/// Continuation history indexes a move by its destination and the low three bits of its tag.
const MOVE_KEYS: usize = 512;
/// The entries of one table of correction history.
const CORRECTION_ENTRIES: usize = 1 << 13;
/// Corrections are stored in 1/64 of a point.
const CORRECTION_SCALE: i32 = 64;

/// History gravity: `entry += bonus - entry * |bonus| / MAX_HISTORY`.
#[inline(always)]
fn apply_bonus(entry: &mut i16, bonus: i32) {
    *entry += (bonus - i32::from(*entry) * bonus.abs() / MAX_HISTORY) as i16;
}

/// Quiet-move history by side, tag (the piece, in chess) and destination. Its length is a power of
/// two; in a small memory, tags share entries.
pub(super) struct History<'a>(pub &'a mut [i16]);

impl History<'_> {
    /// The size at which no two moves share an entry.
    pub const MAX_WORDS: usize = 2 * 16 * 64 / 4;

    #[inline(always)]
    fn index(&self, side: Side, mv: Move) -> usize {
        (usize::from(mv.bits() >> 6) * 2 + side.index()) & (self.0.len() - 1)
    }

    #[inline(always)]
    pub fn get(&self, side: Side, mv: Move) -> i32 {
        self.0[self.index(side, mv)].into()
    }

    #[inline(always)]
    pub fn update(&mut self, side: Side, mv: Move, bonus: i32) {
        apply_bonus(&mut self.0[self.index(side, mv)], bonus);
    }
}

/// The tables that only a desktop has room for. An MCU build leaves out their code.
pub(super) struct LargeTables<'a> {
    pub continuation: ContinuationHistory<'a>,
    pub correction: CorrectionHistory<'a>,
    pub stack: &'a mut [LargeStackEntry],
}

/// The part of a search stack entry that only a search with [`LargeTables`] keeps.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct LargeStackEntry {
    /// The move that led to this node.
    pub mv: Move,
    /// 1 at an expected cut node, else 0.
    pub cut_node: u8,
    /// The double extensions between the root and this node.
    pub double_extensions: u8,
}

impl<'a> LargeTables<'a> {
    /// The least search memory that has them: 1 MiB.
    pub const MIN_MEMORY_WORDS: usize = 1 << 17;

    /// `continuation_words` must be a power of two.
    pub fn new(memory: &mut Memory<'a>, continuation_words: usize) -> Self {
        Self {
            continuation: ContinuationHistory(memory.take(continuation_words * 4 / MOVE_KEYS)),
            correction: CorrectionHistory(memory.take(2)),
            stack: memory.take(MAX_PLIES + 1),
        }
    }

    /// The rows of continuation history for the node at `ply`.
    #[inline(always)]
    pub fn rows(&self, ply: usize, side: Side) -> Rows {
        let row = |back: usize| {
            let earlier = move_key(self.stack[ply.saturating_sub(back)].mv);
            (4 * earlier + 2 * back + side.index()) & (self.continuation.0.len() - 1)
        };
        Rows([row(0), row(1)])
    }
}

/// Quiet-move history by an earlier move. In a smaller memory, earlier moves share rows.
pub(super) struct ContinuationHistory<'a>(&'a mut [[i16; MOVE_KEYS]]);

/// The rows for the moves one ply ago (counter-move history) and two (follow-up history).
#[derive(Clone, Copy)]
pub(super) struct Rows([usize; 2]);

#[inline(always)]
fn move_key(mv: Move) -> usize {
    usize::from(mv.bits() >> 6) % MOVE_KEYS
}

impl ContinuationHistory<'_> {
    /// The size at which no two moves share a row.
    pub const MAX_WORDS: usize = 4 * MOVE_KEYS * MOVE_KEYS / 4;

    #[inline(always)]
    pub fn prefetch(&self, cpu: impl Cpu, Rows(rows): Rows) {
        const PER_CACHE_LINE: usize = 32;
        /// The keys of the six chess pieces; the rest belong to rare moves.
        const COMMON: usize = 6 * 64;
        for row in rows {
            let (lines, _) = self.0[row][..COMMON].as_chunks::<PER_CACHE_LINE>();
            lines.iter().for_each(|line| cpu.prefetch(line));
        }
    }

    /// The weighted sum of a move's plain `history` and its two continuation histories.
    #[inline(always)]
    pub fn combine(&self, Rows(rows): Rows, mv: Move, history: i32, params: &Tuning) -> i32 {
        let after = |back: usize| i32::from(self.0[rows[back]][move_key(mv)]);
        let sum = 128 * history
            + params.counter_move_percent * after(0)
            + params.follow_up_percent * after(1);
        (sum >> 8).clamp(-MAX_HISTORY, MAX_HISTORY - 1)
    }

    #[inline(always)]
    pub fn update(&mut self, Rows(rows): Rows, mv: Move, bonus: i32) {
        for row in rows {
            apply_bonus(&mut self.0[row][move_key(mv)], bonus);
        }
    }
}

/// The running error of the static evaluation, by side and by [`Game::correction_keys`].
pub(super) struct CorrectionHistory<'a>(&'a mut [[[i16; CORRECTION_ENTRIES]; 3]]);

impl CorrectionHistory<'_> {
    #[inline(always)]
    fn index(key: SquareSet) -> usize {
        let hash = (key.bits() ^ key.bits() >> 29).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        (hash >> (64 - CORRECTION_ENTRIES.ilog2())) as usize
    }

    /// What to add to the static evaluation.
    #[inline(always)]
    pub fn get(&self, side: Side, keys: [SquareSet; 3], params: &Tuning) -> i32 {
        let tables = &self.0[side.index()];
        let error = |kind: usize| i32::from(tables[kind][Self::index(keys[kind])]);
        (error(0) + error(1) + error(2)) * params.correction_percent / (4 * 100 * CORRECTION_SCALE)
    }

    /// `error` is the score of a search to `depth`, less the corrected static evaluation.
    #[inline(always)]
    pub fn update(&mut self, position: &impl Game, error: i32, depth: i32) {
        let Some(keys) = position.correction_keys() else { return };
        let bonus = (2 * error * depth).clamp(-MAX_HISTORY / 4, MAX_HISTORY / 4);
        for (tt, key) in self.0[position.side_to_move().index()].iter_mut().zip(keys) {
            apply_bonus(&mut tt[Self::index(key)], bonus);
        }
    }
}
