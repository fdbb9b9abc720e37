//! The squares each piece attacks.
//!
//! Sliders have two forms with equal results: PEXT and PDEP, which map any line onto the first rank
//! and back, and elsewhere hyperbola quintessence. Both need only a few KiB of tables. Tables
//! indexed by whole rays are no faster in a search, which keeps pushing them out of the cache.

use super::Piece;
use crate::cpu::Cpu;
use crate::{Side, Square, SquareSet};

/// The four lines through a square, as (file, rank) steps.
const DIRECTIONS: [(i32, i32); 4] = [(1, 0), (0, 1), (1, 1), (1, -1)];
const RANK: usize = 0;
const FILE: usize = 1;
const DIAGONAL: usize = 2;
const ANTIDIAGONAL: usize = 3;

/// Builds an array at compile time, where closures cannot run.
macro_rules! table {
    ($length:expr, $zero:expr, |$index:ident| $entry:expr) => {{
        let mut table = [$zero; $length];
        let mut $index = 0;
        while $index < $length {
            table[$index] = $entry;
            $index += 1;
        }
        table
    }};
}
pub(crate) use table;

/// The squares that repeating a step, and its opposite, reaches from `square`, as far as the first
/// of `blockers`.
const fn slide(square: usize, (files, ranks): (i32, i32), blockers: u64) -> u64 {
    let mut reached = 0;
    let mut sign = -1;
    while sign <= 1 {
        let (mut file, mut rank) = (square as i32 % 8, square as i32 / 8);
        loop {
            (file, rank) = (file + sign * files, rank + sign * ranks);
            if (file | rank) & !7 != 0 {
                break;
            }
            reached |= 1 << (rank * 8 + file);
            if blockers >> (rank * 8 + file) & 1 != 0 {
                break;
            }
        }
        sign += 2;
    }
    reached
}

const fn leaps(square: usize, steps: [(i32, i32); 4]) -> u64 {
    let each = table!(4, 0, |step| slide(square, steps[step], u64::MAX));
    each[0] | each[1] | each[2] | each[3]
}

static KNIGHT: [u64; 64] =
    table!(64, 0, |square| leaps(square, [(1, 2), (2, 1), (1, -2), (2, -1)]));
static PAWN: [[u64; 64]; 2] = table!(2, [0; 64], |side| table!(64, 0, |square| {
    SquareSet::of(Square::from_index(square)).forward(Side::BOTH[side]).beside().bits()
}));
static KING: [u64; 64] = table!(64, 0, |square| leaps(square, DIRECTIONS));

/// The lines through each square, without the square itself.
static LINES: [[u64; 4]; 64] =
    table!(64, [0; 4], |square| table!(4, 0, |line| slide(square, DIRECTIONS[line], 0)));

/// Attacks along the first rank, by file and by which of the six inner squares are occupied.
static FIRST_RANK: [[u8; 64]; 8] = table!(8, [0; 64], |file| table!(64, 0, |inner| {
    slide(file, DIRECTIONS[RANK], (inner as u64) << 1) as u8
}));

/// A square's lines, as PEXT and PDEP need them.
#[derive(Clone, Copy)]
struct Packing {
    /// Each line, the square included.
    whole: [u64; 4],
    /// Each line without its ends, whose occupants block nothing.
    inner: [u64; 4],
    /// The square's place along each line.
    place: [u8; 4],
}

static PACKING: [Packing; 64] =
    table!(64, Packing { whole: [0; 4], inner: [0; 4], place: [0; 4] }, |square| {
        let whole = table!(4, 0, |line| LINES[square][line] | 1 << square);
        let inner =
            table!(4, 0, |line| whole[line] & (whole[line] - 1) & !(1 << whole[line].ilog2()));
        let place = table!(4, 0, |line| (whole[line] & ((1 << square) - 1)).count_ones() as u8);
        Packing { whole, inner, place }
    });

#[inline(always)]
fn along(cpu: impl Cpu, line: usize, square: Square, occupied: SquareSet) -> SquareSet {
    let (index, occupied) = (square.index(), occupied.bits());
    let Packing { whole, inner, place } = &PACKING[index];
    let first_rank = &FIRST_RANK[usize::from(place[line]) % 8];
    SquareSet::from_bits(
        if let Some(attacks) = cpu.look_up(first_rank, occupied, inner[line], whole[line]) {
            attacks
        } else if line == RANK {
            let shift = index & 56;
            u64::from(FIRST_RANK[index % 8][(occupied >> (shift + 1)) as usize % 64]) << shift
        } else {
            // A subtraction borrows upwards as far as the first blocker; flipped, it goes downwards.
            let (mask, slider) = (LINES[index][line], 1u64 << index);
            let upwards = (occupied & mask).wrapping_sub(slider);
            let downwards = (occupied & mask).swap_bytes().wrapping_sub(slider.swap_bytes());
            (upwards ^ downwards.swap_bytes()) & mask
        },
    )
}

#[inline(always)]
pub fn pawns(side: Side, pawns: SquareSet) -> SquareSet {
    pawns.forward(side).beside()
}

#[inline(always)]
pub fn pawn(side: Side, square: Square) -> SquareSet {
    SquareSet::from_bits(PAWN[side.index()][square.index()])
}

#[inline(always)]
pub fn knight(square: Square) -> SquareSet {
    SquareSet::from_bits(KNIGHT[square.index()])
}

#[inline(always)]
pub fn king(square: Square) -> SquareSet {
    SquareSet::from_bits(KING[square.index()])
}

#[inline(always)]
pub fn bishop(cpu: impl Cpu, square: Square, occupied: SquareSet) -> SquareSet {
    along(cpu, DIAGONAL, square, occupied) | along(cpu, ANTIDIAGONAL, square, occupied)
}

#[inline(always)]
pub fn rook(cpu: impl Cpu, square: Square, occupied: SquareSet) -> SquareSet {
    along(cpu, RANK, square, occupied) | along(cpu, FILE, square, occupied)
}

/// The attacks of any piece but a pawn, which has none here because they depend on its side.
#[inline(always)]
pub fn of(cpu: impl Cpu, piece: Piece, square: Square, occupied: SquareSet) -> SquareSet {
    match piece {
        Piece::Pawn => SquareSet::EMPTY,
        Piece::Knight => knight(square),
        Piece::Bishop => bishop(cpu, square, occupied),
        Piece::Rook => rook(cpu, square, occupied),
        Piece::Queen => bishop(cpu, square, occupied) | rook(cpu, square, occupied),
        Piece::King => king(square),
    }
}

/// A bishop's attacks on an empty board.
#[inline(always)]
pub fn diagonals(square: Square) -> SquareSet {
    let lines = &LINES[square.index()];
    SquareSet::from_bits(lines[DIAGONAL] | lines[ANTIDIAGONAL])
}

/// A rook's attacks on an empty board.
#[inline(always)]
pub fn straights(square: Square) -> SquareSet {
    let lines = &LINES[square.index()];
    SquareSet::from_bits(lines[RANK] | lines[FILE])
}

/// The squares strictly between two that share a line; none for a knight's move.
#[inline(always)]
pub fn between(a: Square, b: Square) -> SquareSet {
    let ([a0, a1, a2, a3], [b0, b1, b2, b3]) = (LINES[a.index()], LINES[b.index()]);
    let shared = a0 & b0 | a1 & b1 | a2 & b2 | a3 & b3;
    SquareSet::from_bits(shared & (u64::MAX << a.index() ^ u64::MAX << b.index()))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cpu::{CpuPath, Task};
    use crate::{Random, Seed};

    struct CompareWithWalking;

    impl Task for CompareWithWalking {
        type Output = ();

        fn run<C: Cpu>(self, cpu: C) {
            let mut random = Random::new(Seed(1));
            for _ in 0..500 {
                let occupied = SquareSet::from_bits(random.seed().0 & random.seed().0);
                for square in SquareSet::ALL {
                    for (line, step) in DIRECTIONS.into_iter().enumerate() {
                        let walked = slide(square.index(), step, occupied.bits());
                        assert_eq!(along(cpu, line, square, occupied).bits(), walked);
                    }
                }
            }
        }
    }

    #[test]
    fn every_path_slides_like_a_walk_across_the_board() {
        CpuPath::available().for_each(|path| path.run(CompareWithWalking));
    }
}
