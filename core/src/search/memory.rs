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

    pub(super) fn divide(self, game_ply: usize) -> Parts<'a> {
        let (total, mut rest) = (self.0.len(), self.0);
        let mut take = |words: usize| rest.split_off_mut(..words).unwrap_or_default();
        let share = |divisor: usize, most: usize| most.min(1 << (total / divisor).ilog2());
        let plies = (total / 32).clamp(24, MAX_PLIES);
        Parts {
            plies: cast(take(plies * size_of::<Ply>() / 8)),
            moves: cast(take((total / 8).clamp(256, 4096))),
            history: History::new(cast(take(share(8, History::MAX_WORDS)))),
            cache: Cache::new(take(share(16, Cache::MAX_WORDS))),
            evaluations: Evaluations::new(cast(take(share(16, Evaluations::MAX_WORDS)))),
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

/// Types made of integers alone, without padding, and aligned no more strictly than `u64`.
/// Private, so that [`cast`] can rely on those below.
trait Integers {}
impl Integers for i16 {}
impl Integers for u32 {}
impl Integers for Ranked {}
impl Integers for Ply {}

#[expect(unsafe_code, reason = "views the caller's words as smaller integers")]
fn cast<T: Integers>(words: &mut [u64]) -> &mut [T] {
    let length = size_of_val(words) / size_of::<T>();
    // SAFETY: the new slice lies within the old and inherits its borrow; `Integers` are aligned
    // wherever a `u64` is, accept any bits, and leave no padding uninitialised.
    unsafe { core::slice::from_raw_parts_mut(words.as_mut_ptr().cast(), length) }
}
