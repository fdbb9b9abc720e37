//! What a search with memory to spare learns as it goes: which moves answer which, and where its
//! evaluation errs. A board has no room for it, and a chip's build leaves its code out.

use bytemuck::{Pod, Zeroable};

use super::history::{History, nudge};
use super::{MAX_PLIES, Memory, Tuning};
use crate::cpu::Cpu;
use crate::game::{Game, Move};
use crate::{Side, SquareSet};

/// A quiet move's tag and destination, less the tag's top bit.
const MOVE_KEYS: usize = 512;
/// The corrections that each kind of landmark has for each side.
const CORRECTIONS: usize = 1 << 13;
/// Corrections are held in these fractions of a point.
const GRAIN: i32 = 64;

/// A node on the current line, as its parent left it.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Arrival {
    by: Move,
    /// Whether a cut is expected, as 0 or 1.
    expects_cut: u8,
    /// The moves on the way that were extended by two plies.
    doubles: u8,
}

pub(super) struct Experience<'a> {
    /// For an earlier move, the merit of each quiet move. In a smaller memory, moves share rows.
    continuations: &'a mut [[i16; MOVE_KEYS]],
    corrections: &'a mut [[[i16; CORRECTIONS]; 3]],
    line: &'a mut [Arrival],
}

/// The rows of continuations for the last move of the other side, and of the side to move.
#[derive(Clone, Copy)]
pub(super) struct Context([usize; 2]);

#[inline(always)]
fn key(mv: Move) -> usize {
    usize::from(mv.bits() >> 6) % MOVE_KEYS
}

#[inline(always)]
fn place(landmark: SquareSet) -> usize {
    let bits = landmark.bits();
    ((bits ^ bits >> 29).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> (64 - CORRECTIONS.ilog2())) as usize
}

impl<'a> Experience<'a> {
    /// The least memory that has room for it: 1 MiB.
    pub const LEAST_MEMORY: usize = 1 << 17;
    /// The words in which no two moves share a row.
    pub const MAX_WORDS: usize = 4 * MOVE_KEYS * MOVE_KEYS / 4;

    /// With `words`, a power of two, for the continuations.
    pub fn new(memory: &mut Memory<'a>, words: usize) -> Self {
        let continuations = memory.take(words * 4 / MOVE_KEYS);
        Self { continuations, corrections: memory.take(2), line: memory.take(MAX_PLIES + 1) }
    }

    /// Notes how the child of the node at `ply` is reached, and by how many plies it is extended.
    #[inline(always)]
    pub fn descend(&mut self, ply: usize, by: Move, expects_cut: bool, extension: i32) {
        let doubles = self.line[ply].doubles + u8::from(extension > 1);
        self.line[ply + 1] = Arrival { by, expects_cut: expects_cut.into(), doubles };
    }

    #[inline(always)]
    pub fn expects_cut(&self, ply: usize) -> bool {
        self.line[ply].expects_cut != 0
    }

    #[inline(always)]
    pub fn double_extensions(&self, ply: usize) -> u8 {
        self.line[ply].doubles
    }

    #[inline(always)]
    pub fn context(&self, ply: usize, side: Side) -> Context {
        let row = |back: usize| {
            let earlier = key(self.line[ply.saturating_sub(back)].by);
            (4 * earlier + 2 * back + side.index()) & (self.continuations.len() - 1)
        };
        Context([row(0), row(1)])
    }

    /// Hints that the merits of many moves will be asked for soon.
    #[inline(always)]
    pub fn prefetch(&self, cpu: impl Cpu, Context(rows): Context) {
        const IN_A_CACHE_LINE: usize = 32;
        /// The keys of chess's six pieces. The rest are of rare moves.
        const COMMON: usize = 6 * 64;
        for row in rows {
            let (lines, _) = self.continuations[row][..COMMON].as_chunks::<IN_A_CACHE_LINE>();
            lines.iter().for_each(|line| cpu.prefetch(line));
        }
    }

    /// The merit of a quiet move whose `history` alone is known.
    #[inline(always)]
    pub fn merit(&self, Context(rows): Context, mv: Move, history: i32, tuning: &Tuning) -> i32 {
        let after = |back: usize| i32::from(self.continuations[rows[back]][key(mv)]);
        let sum =
            128 * history + tuning.reply_percent * after(0) + tuning.follow_up_percent * after(1);
        (sum >> 8).clamp(-History::LIMIT, History::LIMIT - 1)
    }

    #[inline(always)]
    pub fn reward(&mut self, Context(rows): Context, mv: Move, bonus: i32) {
        for row in rows {
            nudge(&mut self.continuations[row][key(mv)], bonus);
        }
    }

    /// How far searches have lately come out above the evaluation, in positions like this one.
    #[inline(always)]
    pub fn correction(&self, side: Side, landmarks: [SquareSet; 3], tuning: &Tuning) -> i32 {
        let tables = &self.corrections[side.index()];
        let error = |kind: usize| i32::from(tables[kind][place(landmarks[kind])]);
        (error(0) + error(1) + error(2)) * tuning.correction_percent / (4 * 100 * GRAIN)
    }

    /// Learns that a search of `depth` came out `error` above the corrected evaluation.
    #[inline(always)]
    pub fn correct(&mut self, position: &impl Game, error: i32, depth: i32) {
        let Some(landmarks) = position.landmarks() else { return };
        let bonus = (2 * error * depth).clamp(-History::LIMIT / 4, History::LIMIT / 4);
        let tables = &mut self.corrections[position.side_to_move().index()];
        for (table, landmark) in tables.iter_mut().zip(landmarks) {
            nudge(&mut table[place(landmark)], bonus);
        }
    }
}
