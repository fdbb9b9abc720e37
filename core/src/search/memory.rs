//! The search's working memory, which its caller owns.

use super::MAX_PLIES;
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

    pub(super) fn divide(self, game_ply: usize) -> Parts<'a> {
        let (total, mut rest) = (self.0.len(), self.0);
        let mut take = |words: usize| rest.split_off_mut(..words).unwrap_or_default();
        let power_of_two = |words: usize| 1 << words.ilog2();
        let plies = (total / 32).clamp(24, MAX_PLIES);
        Parts {
            plies: cast(take(plies * size_of::<Ply>() / 8)),
            moves: cast(take((total / 8).clamp(256, 4096))),
            history: History::new(cast(take(power_of_two(total / 8).min(History::WORDS)))),
            cache: Cache(take(power_of_two(total / 16).min(Cache::MAX_WORDS))),
            table: Table::new(rest, game_ply),
        }
    }
}

pub(super) struct Parts<'a> {
    pub plies: &'a mut [Ply],
    /// One stack for the moves of every node on the current line.
    pub moves: &'a mut [Ranked],
    pub history: History<'a>,
    pub cache: Cache<'a>,
    pub table: Table<'a>,
}

/// What is remembered of each node on the current line.
#[repr(C)]
pub(super) struct Ply {
    pub hash: PositionHash,
    /// Quiet moves that lately refuted a sibling.
    pub killers: [Move; 2],
    /// The static evaluation; `i32::MAX` in check.
    pub evaluation: i32,
}

/// Room for an evaluator to remember the slow, rarely changing part of its score.
pub struct Cache<'a>(&'a mut [u64]);

impl Cache<'_> {
    const MAX_WORDS: usize = 1 << 14;

    /// The value last stored for the well-mixed `key`, or else `compute`'s.
    #[inline(always)]
    pub fn get_or(&mut self, key: u64, compute: impl FnOnce() -> i32) -> i32 {
        let entry = &mut self.0[(key >> 32) as usize & (self.0.len() - 1)];
        // The set bit keeps a zeroed entry from matching.
        let check = key as u32 | 1;
        if *entry as u32 != check {
            *entry = u64::from(compute().cast_unsigned()) << 32 | u64::from(check);
        }
        (*entry >> 32) as i32
    }
}

/// Types made of integers alone, without padding, and aligned no more strictly than `u64`.
/// Private, so that [`cast`] can rely on the three below.
trait Integers {}
impl Integers for i16 {}
impl Integers for Ranked {}
impl Integers for Ply {}

#[expect(unsafe_code, reason = "views the caller's words as smaller integers")]
fn cast<T: Integers>(words: &mut [u64]) -> &mut [T] {
    let length = size_of_val(words) / size_of::<T>();
    // SAFETY: the new slice lies within the old and inherits its borrow; `Integers` are aligned
    // wherever a `u64` is, accept any bits, and leave no padding uninitialised.
    unsafe { core::slice::from_raw_parts_mut(words.as_mut_ptr().cast(), length) }
}
