//! The search's working memory, which its caller owns.

use bytemuck::{Pod, Zeroable, cast_slice_mut};

use super::MAX_PLIES;
use super::cache::{Cache, Evaluations};
use super::history::History;
use super::picker::Ranked;
use super::table::Table;
use crate::Board;
use crate::game::{Move, PositionHash};

/// Memory for a search: any slice of words, from 4 KiB to gigabytes.
///
/// Zero it before a new game or another player. Between the moves of one game it keeps what the
/// search has learned. Its size alone decides how it is divided, unless a request names a
/// [`Board`], so equal sizes play equal moves on any machine.
pub struct Memory<'a> {
    words: &'a mut [u64],
    plies: usize,
    evaluation_words: usize,
}

/// The greatest power of two within one `divisor`th of `total`, up to `most`.
fn share(total: usize, divisor: usize, most: usize) -> usize {
    most.min(1 << (total / divisor).ilog2())
}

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
        let plies = (words.len() / 32).clamp(24, MAX_PLIES);
        Self { plies, evaluation_words: share(words.len(), 16, Evaluations::MAX_WORDS), words }
    }

    /// As much of it as the board has, divided as it is there; with no board, all of it.
    pub(crate) fn fitted_to(self, board: Option<&Board>) -> Self {
        let Some(&Board { memory_words, plies, evaluation_words, .. }) = board else { return self };
        let words = self.words.get_mut(..memory_words).expect("a twin has its board's memory");
        Self { words, plies, evaluation_words }
    }

    /// The longest line that it allows, which also bounds the call stack.
    pub(crate) fn plies(&self) -> usize {
        self.plies
    }

    /// Splits off room for `count` values.
    pub(crate) fn take<T: Pod>(&mut self, count: usize) -> &'a mut [T] {
        let bytes = count * size_of::<T>();
        let words = self.words.split_off_mut(..bytes.div_ceil(8));
        let words = words.expect("every division of the least memory fits");
        cast_slice_mut(&mut cast_slice_mut::<_, u8>(words)[..bytes])
    }

    pub(super) fn divide(mut self, game_ply: usize) -> Parts<'a> {
        let (total, plies) = (self.words.len(), self.plies);
        Parts {
            plies: self.take(plies),
            moves: self.take_words((total / 8).clamp(256, 4096)),
            history: History::new(self.take_words(share(total, 8, History::MAX_WORDS))),
            cache: Cache::new(self.take(share(total, 16, Cache::MAX_WORDS))),
            evaluations: Evaluations::new(self.take_words(self.evaluation_words)),
            table: Table::new(self.words, game_ply),
        }
    }

    fn take_words<T: Pod>(&mut self, words: usize) -> &'a mut [T] {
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
#[derive(Clone, Copy, Pod, Zeroable)]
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
