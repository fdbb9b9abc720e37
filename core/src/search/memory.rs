//! The search's memory, which its caller owns, and its division into tables.

use bytemuck::{Pod, Zeroable, cast_slice_mut};

use super::cache::{Cache, EvalCache};
use super::history::History;
use super::move_stack::ScoredMove;
use super::tt::{TranspositionTable, Word};
use super::{Board, Level, MAX_PLIES};
use crate::game::{Move, PositionHash};
use crate::primitives::cpu::ON_MCU;

/// Memory for a search: any slice of words, from 4 KiB to gigabytes.
///
/// Zero it before a new game or another player. Between the moves of one game it keeps what the
/// search has learned. Its size and its plies alone decide how it is divided, unless a request
/// names a [`Board`], so equal memories play equal moves on any machine.
pub struct Memory<'a> {
    words: &'a mut [u64],
    plies: usize,
    eval_cache_words: usize,
    /// On an MCU, no node is expanded below this address of the call stack.
    stack_floor: usize,
    /// With several threads, the shared transposition table.
    shared: Option<&'a [Word]>,
}

/// `total / divisor`, rounded down to a power of two, up to `most`.
pub(super) fn share(total: usize, divisor: usize, most: usize) -> usize {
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
    /// recursion, and so its stack. An [`Engine`](crate::embed::Engine) takes a limit in bytes.
    ///
    /// # Panics
    ///
    /// If there are fewer than [`MIN_WORDS`](Self::MIN_WORDS) or [`MIN_PLIES`](Self::MIN_PLIES).
    pub fn with_plies(words: &'a mut [u64], plies: usize) -> Self {
        assert!(words.len() >= Self::MIN_WORDS, "a search needs 4 KiB of memory");
        assert!(plies >= Self::MIN_PLIES, "a search needs 8 plies");
        let plies = (words.len() / 32).clamp(24, MAX_PLIES).min(plies);
        let eval_cache_words = share(words.len(), 16, EvalCache::MAX_WORDS);
        Self { words, plies, eval_cache_words, stack_floor: 0, shared: None }
    }

    /// Lends `words` to one search. On an MCU, a line ends once the search has taken `bytes` of the
    /// stack below the caller's frame. Its last nodes take some more.
    #[inline(always)]
    pub(crate) fn with_stack(words: &'a mut [u64], bytes: usize) -> Self {
        let stack_floor = core::ptr::from_ref(&bytes).addr().saturating_sub(bytes);
        Self { stack_floor, ..Self::with_plies(words, MAX_PLIES) }
    }

    /// The private memory of each thread of a [`split`](Self::split): 4 MiB.
    pub const WORDS_PER_THREAD: usize = 1 << 19;

    /// Lazy SMP: memory for up to `threads` searches that share a transposition table. There are
    /// fewer if their [private parts](Self::WORDS_PER_THREAD) do not fit, and only one without
    /// 64-bit pointers.
    pub fn split(self, threads: usize) -> impl Iterator<Item = Self> {
        let threads = if cfg!(target_pointer_width = "64") { threads } else { 1 };
        let threads = threads.min((self.words.len() - Self::MIN_WORDS) / Self::WORDS_PER_THREAD);
        let plies = self.plies;
        let (whole, words) =
            if threads < 2 { (Some(self), &mut [][..]) } else { (None, self.words) };
        let (own, tt) = words.split_at_mut(words.len().min(threads * Self::WORDS_PER_THREAD));
        let shared = Some(super::tt::share(tt));
        let parts = own.chunks_mut(Self::WORDS_PER_THREAD);
        whole
            .into_iter()
            .chain(parts.map(move |words| Self { shared, ..Self::with_plies(words, plies) }))
    }

    /// The board's amount of it, divided as on the board; with no board, all of it.
    /// A board never raises the caller's limit on plies.
    pub(crate) fn for_board(self, board: Option<&Board>) -> Self {
        let Some(&Board { memory_words, plies, eval_cache_words, .. }) = board else { return self };
        let words = self.words.get_mut(..memory_words).expect("a twin has its board's memory");
        Self { words, plies: plies.min(self.plies), eval_cache_words, shared: None, ..self }
    }

    /// Lends it to `search`. Below full strength, that gets only what the smallest board has. This
    /// part is zeroed before and after, as it is then divided in another way.
    #[inline(always)]
    pub(super) fn lend_at<R>(self, level: Level, search: impl FnOnce(Memory<'_>) -> R) -> R {
        const PLIES: usize = 15;
        let mut memory = Memory { words: &mut *self.words, ..self };
        if level.is_limited() {
            let (plies, eval_cache_words) = (PLIES.min(self.plies), Self::MIN_WORDS / 16);
            let words = &mut memory.words[..Self::MIN_WORDS];
            words.fill(0);
            memory = Memory { words, plies, eval_cache_words, shared: None, ..self };
        }
        let result = search(memory);
        if level.is_limited() {
            self.words[..Self::MIN_WORDS].fill(0);
        }
        result
    }

    /// The words that have not been taken.
    pub(super) fn len(&self) -> usize {
        self.words.len()
    }

    /// Whether it has the 1 MiB that the desktop's techniques need. With less, a search is as it is
    /// on a board.
    #[inline(always)]
    pub(super) fn is_ample(&self) -> bool {
        !ON_MCU && self.len() >= 1 << 17
    }

    /// The maximum ply, which also bounds the call stack.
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

    pub(super) fn divide(mut self, game_ply: usize) -> Tables<'a> {
        let (total, plies) = (self.words.len(), self.plies);
        Tables {
            stack_floor: self.stack_floor,
            stack: self.take(plies),
            moves: self.take_words((total / 8).clamp(256, 4096)),
            history: History(self.take_words(share(total, 8, History::MAX_WORDS))),
            cache: Cache(self.take(share(total, 16, Cache::MAX_WORDS))),
            eval_cache: EvalCache(self.take_words(self.eval_cache_words)),
            tt: TranspositionTable::new(
                self.shared.filter(|_| !ON_MCU).unwrap_or(super::tt::share(self.words)),
                game_ply,
            ),
        }
    }

    fn take_words<T: Pod>(&mut self, words: usize) -> &'a mut [T] {
        self.take(words * 8 / size_of::<T>())
    }
}

pub(super) struct Tables<'a> {
    /// On an MCU, no node is expanded below this address of the call stack.
    pub stack_floor: usize,
    pub stack: &'a mut [StackEntry],
    /// One stack for the move lists of all plies.
    pub moves: &'a mut [ScoredMove],
    pub history: History<'a>,
    pub cache: Cache<'a>,
    pub eval_cache: EvalCache<'a>,
    pub tt: TranspositionTable<'a>,
}

/// The search stack's entry for one ply.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct StackEntry {
    pub hash: PositionHash,
    /// Killer moves: the last two quiet moves to cause a beta cutoff at this ply.
    pub killers: [Move; 2],
    /// The static evaluation; `i16::MAX` in check.
    pub static_eval: i16,
    /// `static_eval` less the evaluator's estimate, for lazy evaluation of the children.
    pub eval_offset: i16,
}

#[cfg(test)]
mod tests {
    use std::vec;

    use super::*;
    use crate::search::TickRate;

    #[test]
    fn the_callers_plies_hold_for_boards_and_threads() {
        let words = &mut vec![0; 3 * Memory::WORDS_PER_THREAD];
        let board = Board::new("large", 1 << 14, 56, TickRate::DESKTOP);
        assert_eq!(Memory::with_plies(words, 10).for_board(Some(&board)).plies(), 10);
        assert!(Memory::with_plies(words, 10).split(2).all(|part| part.plies() == 10));
    }
}
