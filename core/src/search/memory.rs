//! The search's working memory, which its caller owns.

use bytemuck::{Pod, Zeroable, cast_slice_mut};

use super::MAX_PLIES;
use super::cache::{Cache, Evaluations};
use super::experience::Experience;
use super::history::History;
use super::picker::Ranked;
use super::table::{Table, Word};
use crate::Board;
use crate::cpu::ON_CHIP;
use crate::game::{Move, PositionHash};

/// Memory for a search: any slice of words, from 4 KiB to gigabytes.
///
/// Zero it before a new game or another player. Between the moves of one game it keeps what the
/// search has learned. Its size and its plies alone decide how it is divided, unless a request names
/// a [`Board`], so equal memories play equal moves on any machine.
pub struct Memory<'a> {
    words: &'a mut [u64],
    plies: usize,
    evaluation_words: usize,
    /// Whether there is room for [`Experience`].
    is_roomy: bool,
    /// A table that is shared with other threads, in place of what the rest leaves over.
    shared: Option<&'a [Word]>,
}

/// The greatest power of two within one `divisor`th of `total`, up to `most`.
fn share(total: usize, divisor: usize, most: usize) -> usize {
    most.min(1 << (total / divisor).ilog2())
}

impl<'a> Memory<'a> {
    /// The least that a search needs: 4 KiB.
    pub const MIN_WORDS: usize = 512;

    /// The lowest limit on the length of a line that a search accepts.
    pub const MIN_PLIES: usize = 8;

    /// Lends `words` to one search, whose lines may be 128 plies long. The search recurses once a
    /// ply, so this needs a desktop's stack. It does not exist on bare metal, where the caller
    /// states its limit [in plies](Self::with_plies).
    ///
    /// # Panics
    ///
    /// If there are fewer than [`MIN_WORDS`](Self::MIN_WORDS).
    #[cfg(not(target_os = "none"))]
    pub fn new(words: &'a mut [u64]) -> Self {
        Self::with_plies(words, MAX_PLIES)
    }

    /// Lends `words` to one search, whose lines have at most `plies` positions. That bounds its
    /// recursion, and so its stack: [`Board::plies`] gives the limits that fit three chips.
    ///
    /// # Panics
    ///
    /// If there are fewer than [`MIN_WORDS`](Self::MIN_WORDS) or [`MIN_PLIES`](Self::MIN_PLIES).
    pub fn with_plies(words: &'a mut [u64], plies: usize) -> Self {
        assert!(words.len() >= Self::MIN_WORDS, "a search needs 4 KiB of memory");
        assert!(plies >= Self::MIN_PLIES, "a search needs 8 plies");
        let plies = (words.len() / 32).clamp(24, MAX_PLIES).min(plies);
        let evaluation_words = share(words.len(), 16, Evaluations::MAX_WORDS);
        let is_roomy = !ON_CHIP && words.len() >= Experience::LEAST_MEMORY;
        Self { words, plies, evaluation_words, is_roomy, shared: None }
    }

    /// What each thread of a [`split`](Self::split) keeps to itself: 4 MiB.
    pub const WORDS_A_THREAD: usize = 1 << 19;

    /// Memory for up to so many `threads` that search one position, and share one table. There are
    /// fewer if [their own parts](Self::WORDS_A_THREAD) would leave that table too little.
    /// Only a 64-bit processor can share a table.
    pub fn split(self, threads: usize) -> impl Iterator<Item = Self> {
        let threads = if cfg!(target_pointer_width = "64") { threads } else { 1 };
        let threads = threads.min((self.words.len() - Self::MIN_WORDS) / Self::WORDS_A_THREAD);
        let plies = self.plies;
        let (whole, words) =
            if threads < 2 { (Some(self), &mut [][..]) } else { (None, self.words) };
        let (own, table) = words.split_at_mut(words.len().min(threads * Self::WORDS_A_THREAD));
        let shared = Some(super::table::share(table));
        let parts = own.chunks_mut(Self::WORDS_A_THREAD);
        whole
            .into_iter()
            .chain(parts.map(move |words| Self { shared, ..Self::with_plies(words, plies) }))
    }

    /// As much of it as the board has, divided as it is there; with no board, all of it.
    /// A board never raises the caller's limit on plies.
    pub(crate) fn fitted_to(self, board: Option<&Board>) -> Self {
        let Some(&Board { memory_words, plies, evaluation_words, .. }) = board else { return self };
        let words = self.words.get_mut(..memory_words).expect("a twin has its board's memory");
        Self {
            words,
            plies: plies.min(self.plies),
            evaluation_words,
            is_roomy: false,
            shared: None,
        }
    }

    pub(super) fn is_roomy(&self) -> bool {
        !ON_CHIP && self.is_roomy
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
            experience: self
                .is_roomy()
                .then(|| Experience::new(&mut self, share(total, 4, Experience::MAX_WORDS))),
            table: Table::new(
                self.shared.filter(|_| !ON_CHIP).unwrap_or(super::table::share(self.words)),
                game_ply,
            ),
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
    pub experience: Option<Experience<'a>>,
    pub table: Table<'a>,
}

impl<'a> Parts<'a> {
    #[inline(always)]
    pub fn experience(&self) -> Option<&Experience<'a>> {
        self.experience.as_ref().filter(|_| !ON_CHIP)
    }

    #[inline(always)]
    pub fn experience_mut(&mut self) -> Option<&mut Experience<'a>> {
        self.experience.as_mut().filter(|_| !ON_CHIP)
    }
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

#[cfg(test)]
mod tests {
    use std::vec;

    use super::*;

    #[test]
    fn the_callers_plies_hold_for_boards_and_threads() {
        let words = &mut vec![0; 3 * Memory::WORDS_A_THREAD];
        assert_eq!(Memory::with_plies(words, 10).fitted_to(Some(&Board::PICO)).plies(), 10);
        assert!(Memory::with_plies(words, 10).split(2).all(|part| part.plies() == 10));
    }

    #[test]
    fn a_twin_in_its_boards_memory_has_its_boards_plies() {
        for board in [Board::STM32F405, Board::MICROBIT, Board::PICO] {
            let words = &mut vec![0; board.memory_words];
            assert_eq!(Memory::new(words).fitted_to(Some(&board)).plies(), board.plies);
        }
    }
}
