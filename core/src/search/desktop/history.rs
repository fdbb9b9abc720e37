//! Move histories: butterfly, continuation and capture history.

use super::params::Params;
use super::stack::Stack;
use crate::game::Move;
use crate::primitives::cpu::Cpu;
use crate::primitives::{Side, SquareSet};
use crate::search::Memory;
use crate::search::history::apply_bonus;
use crate::search::memory::share;

/// A move's key is its destination and the low three bits of its tag.
const MOVE_KEYS: usize = 512;
/// For each key of an earlier move: both sides, and both distances in plies.
const MAX_ROWS: usize = 4 * MOVE_KEYS;
const BUTTERFLY_ENTRIES: usize = 2 * 4 * 64 * 64;
const CAPTURE_ENTRIES: usize = 2 * 64 * 64;

#[inline(always)]
fn move_key(mv: Move) -> usize {
    usize::from(mv.bits() >> 6) % MOVE_KEYS
}

/// A quiet move's side and squares, and whether each square is attacked.
#[derive(Clone, Copy)]
pub(super) struct ButterflyIndex(u16);

/// What indexes the histories of one node's quiet moves.
#[derive(Clone, Copy)]
pub(super) struct QuietContext {
    side: Side,
    threats: SquareSet,
    pub rows: Rows,
}

impl QuietContext {
    #[inline(always)]
    pub fn butterfly(&self, mv: Move) -> ButterflyIndex {
        let is_attacked = |square| u16::from(self.threats.contains(square));
        let threats = is_attacked(mv.from()) << 12 | is_attacked(mv.to()) << 13;
        ButterflyIndex(mv.bits() & 0xFFF | threats | (self.side as u16) << 14)
    }
}

/// The rows of continuation history for the moves one and two plies ago.
#[derive(Clone, Copy)]
pub(super) struct Rows([u16; 2]);

pub(super) struct Histories<'a> {
    butterfly: &'a mut [i16; BUTTERFLY_ENTRIES],
    /// By side, [MVV-LVA score](crate::game::Game::capture_order) and destination.
    captures: &'a mut [i16; CAPTURE_ENTRIES],
    /// By an earlier move, and then by this one. In a smaller memory, earlier moves share rows.
    continuation: &'a mut [[i16; MOVE_KEYS]],
}

impl<'a> Histories<'a> {
    pub fn new(memory: &mut Memory<'a>) -> Self {
        let rows = share(memory.len() * 4 / MOVE_KEYS, 4, MAX_ROWS);
        Self {
            butterfly: &mut memory.take(1)[0],
            captures: &mut memory.take(1)[0],
            continuation: memory.take(rows),
        }
    }

    #[inline(always)]
    pub fn rows(&self, stack: &Stack, ply: usize, side: Side) -> Rows {
        let row = |back: usize| {
            let row = 4 * move_key(stack.before(ply, back).mv) + 2 * (back % 2) + side.index();
            (row & (self.continuation.len() - 1)) as u16
        };
        Rows([row(1), row(2)])
    }

    #[inline(always)]
    pub fn context(
        &self,
        stack: &Stack,
        ply: usize,
        side: Side,
        threats: SquareSet,
    ) -> QuietContext {
        QuietContext { side, threats, rows: self.rows(stack, ply, side) }
    }

    #[inline(always)]
    pub fn prefetch(&self, cpu: impl Cpu, Rows(rows): Rows) {
        const PER_CACHE_LINE: usize = 32;
        /// The keys of the six chess pieces; the rest belong to rare moves.
        const COMMON: usize = 6 * 64;
        for row in rows {
            let (lines, _) =
                self.continuation[usize::from(row)][..COMMON].as_chunks::<PER_CACHE_LINE>();
            lines.iter().for_each(|line| cpu.prefetch(line));
        }
    }

    /// The weighted sum of a quiet move's histories.
    #[inline(always)]
    pub fn quiet(&self, context: &QuietContext, mv: Move, params: &Params) -> i32 {
        let after = |row: usize| {
            i32::from(self.continuation[usize::from(context.rows.0[row])][move_key(mv)])
        };
        let sum = params.counter_move_weight * after(0) + params.follow_up_weight * after(1);
        i32::from(self.butterfly[usize::from(context.butterfly(mv).0) % BUTTERFLY_ENTRIES])
            + (sum >> 7)
    }

    #[inline(always)]
    pub fn update_quiet(&mut self, context: &QuietContext, mv: Move, bonus: i32) {
        self.update_butterfly(context.butterfly(mv), bonus);
        self.update_continuation(context.rows, mv, bonus);
    }

    #[inline(always)]
    pub fn update_butterfly(&mut self, ButterflyIndex(index): ButterflyIndex, bonus: i32) {
        apply_bonus(&mut self.butterfly[usize::from(index) % BUTTERFLY_ENTRIES], bonus);
    }

    #[inline(always)]
    pub fn update_continuation(&mut self, Rows(rows): Rows, mv: Move, bonus: i32) {
        for row in rows {
            apply_bonus(&mut self.continuation[usize::from(row)][move_key(mv)], bonus);
        }
    }

    #[inline(always)]
    fn capture_index(side: Side, mv: Move, order: u8) -> usize {
        (side.index() * 64 + usize::from(order) % 64) * 64 + mv.to().index()
    }

    #[inline(always)]
    pub fn capture(&self, side: Side, mv: Move, order: u8) -> i32 {
        self.captures[Self::capture_index(side, mv, order)].into()
    }

    #[inline(always)]
    pub fn update_capture(&mut self, side: Side, mv: Move, order: u8, bonus: i32) {
        apply_bonus(&mut self.captures[Self::capture_index(side, mv, order)], bonus);
    }
}
