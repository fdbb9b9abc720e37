//! The search's working memory, which its caller owns.

use super::MAX_PLIES;
use super::cache::{Cache, Evaluations};
use super::history::History;
use super::picker::Ranked;
use super::table::Table;
use crate::game::{Move, PositionHash};

/// Memory for a search: any slice of words, from 4 KiB to gigabytes.
///
/// Zero it before a new game or another player. Between the moves of one game it keeps what the
/// search has learned. Its size alone decides how it is divided, so equal sizes play equal moves
/// on any machine.
pub struct Memory<'a>(&'a mut [u64]);

impl<'a> Memory<'a> {
    /// The least that a search needs: 4 KiB.
    pub const MIN_WORDS: usize = 512;

    /// Lends `words` to one search.
    ///
    /// # Panics
    ///
    /// If there are fewer than [`MIN_WORDS`](Self::MIN_WORDS).
    pub fn new(words: &'a mut [u64]) -> Self {
        assert!(words.len() >= Self::MIN_WORDS, "a search needs 4 KiB of memory");
        Self(words)
    }

    /// The longest line that memory of this size allows, which also bounds the call stack.
    pub(crate) fn plies(&self) -> usize {
        (self.0.len() / 32).clamp(24, MAX_PLIES)
    }

    /// Splits off room for `count` values.
    #[expect(unsafe_code, reason = "views the caller's words as other integers")]
    pub(crate) fn take<T: Words>(&mut self, count: usize) -> &'a mut [T] {
        let words = self.0.split_off_mut(..(count * size_of::<T>()).div_ceil(8));
        let words = words.expect("every division of the least memory fits");
        // SAFETY: the new slice lies within the old and inherits its borrow; `Words` does the rest.
        unsafe { core::slice::from_raw_parts_mut(words.as_mut_ptr().cast(), count) }
    }

    pub(super) fn divide(mut self, game_ply: usize) -> Parts<'a> {
        let (total, plies) = (self.0.len(), self.plies());
        let share = |divisor: usize, most: usize| most.min(1 << (total / divisor).ilog2());
        Parts {
            plies: self.take(plies),
            moves: self.take_words((total / 8).clamp(256, 4096)),
            history: History::new(self.take_words(share(8, History::MAX_WORDS))),
            cache: Cache::new(self.take(share(16, Cache::MAX_WORDS))),
            evaluations: Evaluations::new(self.take_words(share(16, Evaluations::MAX_WORDS))),
            table: Table::new(self.0, game_ply),
        }
    }

    fn take_words<T: Words>(&mut self, words: usize) -> &'a mut [T] {
        self.take(words * 8 / size_of::<T>())
    }
}

pub(super) struct Parts<'a> {
    pub plies: &'a mut [Ply],
    /// One stack for the moves of every node on the current line.
    pub moves: &'a mut [Ranked],
    pub history: History<'a>,
    pub cache: Cache<'a>,
    pub evaluations: Evaluations<'a>,
    pub table: Table<'a>,
}

/// What is remembered of each node on the current line.
#[repr(C)]
pub(super) struct Ply {
    pub hash: PositionHash,
    /// Quiet moves that lately refuted a sibling.
    pub killers: [Move; 2],
    /// The static evaluation; `i16::MAX` in check.
    pub evaluation: i16,
    /// How far that lies above the evaluator's estimate.
    pub surplus: i16,
}

/// A type that can live in a search's memory.
///
/// # Safety
///
/// It must be made of integers alone, without padding, and aligned no more strictly than `u64`.
#[expect(unsafe_code, reason = "`Memory::take` relies on it")]
pub(crate) unsafe trait Words {}

macro_rules! words {
    ($($type:ty),+) => {$(
        #[expect(unsafe_code, reason = "declares what a type is made of")]
        // SAFETY: each is an integer, a transparent wrapper of one, or `Ply`, whose fields fill it.
        unsafe impl Words for $type {}
    )+};
}

words!(i16, u32, u64, Move, Ranked, Ply);
