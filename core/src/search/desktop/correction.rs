//! Correction history: the running error of the static evaluation in similar positions.

use super::stack::Stack;
use crate::game::Game;
use crate::search::Memory;
use crate::search::history::{MAX_HISTORY, apply_bonus};

const ENTRIES: usize = 1 << 13;
/// One for each of a game's [keys](Game::correction_keys), and one for the last two moves.
const TABLES: usize = 4;

/// A node's entry in each table.
#[derive(Clone, Copy)]
pub(super) struct CorrectionIndices([usize; TABLES]);

impl CorrectionIndices {
    #[inline(always)]
    pub fn of(position: &impl Game, stack: &Stack, ply: usize) -> Self {
        let [first, second, third] = position.correction_keys().unwrap_or_default();
        let earlier = |back| u64::from(stack.before(ply, back).mv.bits() >> 6);
        let index = |key: u64| {
            let hash = (key ^ key >> 29).wrapping_mul(0x9E37_79B9_7F4A_7C15);
            (hash >> (64 - ENTRIES.ilog2())) as usize & !1 | position.side_to_move().index()
        };
        let moves = earlier(1) << 10 | earlier(2);
        Self([index(first.bits()), index(second.bits()), index(third.bits()), index(moves)])
    }
}

pub(super) struct CorrectionHistory<'a>(&'a mut [[i16; ENTRIES]; TABLES]);

impl<'a> CorrectionHistory<'a> {
    pub fn new(memory: &mut Memory<'a>) -> Self {
        Self(&mut memory.take(1)[0])
    }

    /// The sum of the entries, in 1/256 of a point.
    #[inline(always)]
    pub fn get(&self, CorrectionIndices(indices): CorrectionIndices) -> i32 {
        let mut sum = 0;
        for (table, index) in self.0.iter().zip(indices) {
            sum += i32::from(table[index]);
        }
        sum
    }

    #[inline(always)]
    pub fn update(&mut self, CorrectionIndices(indices): CorrectionIndices, bonus: i32) {
        let bonus = bonus.clamp(-MAX_HISTORY / 4, MAX_HISTORY / 4);
        for (table, index) in self.0.iter_mut().zip(indices) {
            apply_bonus(&mut table[index], bonus);
        }
    }
}
