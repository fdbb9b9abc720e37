//! Attack bitboards.
//!
//! Sliding attacks have three implementations with equal results: PEXT/PDEP into a first-rank
//! table, 32-bit kindergarten multiplication on an MCU, and hyperbola quintessence elsewhere. Each
//! needs only a few KiB. Magic-sized tables are no faster in a search, which keeps evicting them
//! from the cache.

use super::Piece;
use crate::primitives::cpu::{Cpu, ON_MCU};
use crate::primitives::{Side, Square, SquareSet, table};

/// The four lines through a square, as (file, rank) steps.
const DIRECTIONS: [(i32, i32); 4] = [(1, 0), (0, 1), (1, 1), (1, -1)];
const RANK: usize = 0;
const FILE: usize = 1;
const DIAGONAL: usize = 2;
const ANTIDIAGONAL: usize = 3;

/// The reference sliding attacks: walks both ways along a line, up to and including the first
/// blocker.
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

/// Empty-board attacks from one square. One table serves all pieces, because on an MCU loading a
/// table's address costs more than reading it.
#[derive(Clone, Copy)]
struct SquareAttacks {
    /// The lines through it, without the square itself.
    lines: [u64; 4],
    pawn: [u64; 2],
    knight: u64,
    king: u64,
}

static ATTACKS: [SquareAttacks; 64] =
    table!(64, SquareAttacks { lines: [0; 4], pawn: [0; 2], knight: 0, king: 0 }, |square| {
        SquareAttacks {
            lines: table!(4, 0, |line| slide(square, DIRECTIONS[line], 0)),
            pawn: table!(2, 0, |side| {
                SquareSet::from_bits(1 << square).forward(Side::BOTH[side]).beside().bits()
            }),
            knight: leaps(square, [(1, 2), (2, 1), (1, -2), (2, -1)]),
            king: leaps(square, DIRECTIONS),
        }
    });

/// Attacks along the first rank, by file and by which of the six inner squares are occupied.
static FIRST_RANK: [[u8; 64]; 8] = table!(8, [0; 64], |file| table!(64, 0, |inner| {
    slide(file, DIRECTIONS[RANK], (inner as u64) << 1) as u8
}));

/// The PEXT and PDEP masks of one line through a square.
#[derive(Clone, Copy)]
struct PextEntry {
    /// The line, the square included.
    whole: u64,
    /// The line without its ends, whose occupants block nothing.
    inner: u64,
    /// The row of [`FIRST_RANK`] for the square's index along the line.
    attacks: &'static [u8; 64],
}

static PEXT: [[PextEntry; 4]; 64] = {
    const NONE: PextEntry = PextEntry { whole: 0, inner: 0, attacks: &[0; 64] };
    table!(64, [NONE; 4], |square| table!(4, NONE, |line| {
        let whole = ATTACKS[square].lines[line] | 1 << square;
        let inner = whole & (whole - 1) & !(1 << whole.ilog2());
        let place = (whole & ((1 << square) - 1)).count_ones();
        PextEntry { whole, inner, attacks: &FIRST_RANK[place as usize] }
    }))
};

/// Kindergarten bitboards in 32-bit halves: one multiplication gathers the line's occupancy into a
/// byte, and another spreads the attacks back.
#[inline(always)]
fn line_attacks_32(line: usize, square: Square, occupied: u64) -> u64 {
    const EACH_RANK: u32 = 0x0101_0101;
    let halves = |bits: u64| (bits as u32, (bits >> 32) as u32);
    let whole = |low: u32, high: u32| u64::from(high) << 32 | u64::from(low);
    let (file, rank) = (square.file().index(), square.rank().index());
    if line == FILE {
        let (low, high) = halves(occupied);
        let ranks = (low >> file & EACH_RANK) | (high >> file & EACH_RANK) << 4;
        let reached = u32::from(FIRST_RANK[rank][(ranks.wrapping_mul(0x0204_0810) >> 26) as usize]);
        let upright = |four_ranks: u32| ((four_ranks * 0x0020_4081) & EACH_RANK) << file;
        return whole(upright(reached & 0xF), upright(reached >> 4));
    }
    let mask = ATTACKS[square.index()].lines[line];
    let (low, high) = halves(occupied & mask);
    let inner = (low | high).wrapping_mul(EACH_RANK << 1) >> 26;
    let spread = u32::from(FIRST_RANK[file][inner as usize]) * EACH_RANK;
    whole(spread, spread) & mask
}

/// Sliding attacks along one of the four lines through `square`.
#[inline(always)]
fn line_attacks(cpu: impl Cpu, line: usize, square: Square, occupied: SquareSet) -> SquareSet {
    let (index, occupied) = (square.index(), occupied.bits());
    let PextEntry { whole, inner, attacks } = PEXT[index][line];
    SquareSet::from_bits(if let Some(attacks) = cpu.pext_lookup(attacks, occupied, inner, whole) {
        attacks
    } else if ON_MCU {
        line_attacks_32(line, square, occupied)
    } else if line == RANK {
        let shift = index & 56;
        u64::from(FIRST_RANK[index % 8][(occupied >> (shift + 1)) as usize % 64]) << shift
    } else {
        // Hyperbola quintessence: `(o - s) ^ reverse(reverse(o) - reverse(s))`.
        let (mask, slider) = (ATTACKS[index].lines[line], 1u64 << index);
        let upwards = (occupied & mask).wrapping_sub(slider);
        let downwards = (occupied & mask).swap_bytes().wrapping_sub(slider.swap_bytes());
        (upwards ^ downwards.swap_bytes()) & mask
    })
}

#[inline(always)]
pub fn pawns(side: Side, pawns: SquareSet) -> SquareSet {
    pawns.forward(side).beside()
}

#[inline(always)]
pub fn pawn(side: Side, square: Square) -> SquareSet {
    SquareSet::from_bits(ATTACKS[square.index()].pawn[side.index()])
}

#[inline(always)]
pub fn knight(square: Square) -> SquareSet {
    SquareSet::from_bits(ATTACKS[square.index()].knight)
}

/// The union of the attacks of `knights`.
#[inline(always)]
pub fn knights(knights: SquareSet) -> SquareSet {
    let (near, far) =
        (knights.beside().bits(), (knights.east().east() | knights.west().west()).bits());
    SquareSet::from_bits(near << 16 | near >> 16 | far << 8 | far >> 8)
}

#[inline(always)]
pub fn king(square: Square) -> SquareSet {
    SquareSet::from_bits(ATTACKS[square.index()].king)
}

#[cfg_attr(not(feature = "small-code"), inline(always))]
pub fn bishop(cpu: impl Cpu, square: Square, occupied: SquareSet) -> SquareSet {
    line_attacks(cpu, DIAGONAL, square, occupied)
        | line_attacks(cpu, ANTIDIAGONAL, square, occupied)
}

#[cfg_attr(not(feature = "small-code"), inline(always))]
pub fn rook(cpu: impl Cpu, square: Square, occupied: SquareSet) -> SquareSet {
    line_attacks(cpu, RANK, square, occupied) | line_attacks(cpu, FILE, square, occupied)
}

/// The union of rook attacks from `straight` and bishop attacks from `diagonal`.
#[inline(always)]
pub fn sliders(
    cpu: impl Cpu,
    straight: SquareSet,
    diagonal: SquareSet,
    occupied: SquareSet,
) -> SquareSet {
    if let Some(swept) = cpu.kogge_stone(straight.bits(), diagonal.bits(), !occupied.bits()) {
        return SquareSet::from_bits(swept);
    }
    let mut attacked = SquareSet::EMPTY;
    for square in diagonal {
        attacked |= bishop(cpu, square, occupied);
    }
    for square in straight {
        attacked |= rook(cpu, square, occupied);
    }
    attacked
}

/// Those of `targets` that a bishop attacks.
#[inline(always)]
pub fn bishop_hits(
    cpu: impl Cpu,
    square: Square,
    occupied: SquareSet,
    targets: SquareSet,
) -> SquareSet {
    // Usually no target is on a ray. The branch pays only on an MCU.
    if ON_MCU && !bishop_rays(square).intersects(targets) {
        return SquareSet::EMPTY;
    }
    bishop(cpu, square, occupied) & targets
}

/// Those of `targets` that a rook attacks.
#[inline(always)]
pub fn rook_hits(
    cpu: impl Cpu,
    square: Square,
    occupied: SquareSet,
    targets: SquareSet,
) -> SquareSet {
    if ON_MCU && !rook_rays(square).intersects(targets) {
        return SquareSet::EMPTY;
    }
    rook(cpu, square, occupied) & targets
}

/// The attacks of `piece`; empty for a pawn, whose attacks depend on its side.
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
pub fn bishop_rays(square: Square) -> SquareSet {
    let lines = &ATTACKS[square.index()].lines;
    SquareSet::from_bits(lines[DIAGONAL] | lines[ANTIDIAGONAL])
}

/// A rook's attacks on an empty board.
#[inline(always)]
pub fn rook_rays(square: Square) -> SquareSet {
    let lines = &ATTACKS[square.index()].lines;
    SquareSet::from_bits(lines[RANK] | lines[FILE])
}

/// The squares strictly between two on a line; empty for a knight's move.
#[cfg_attr(target_os = "none", inline(never))]
#[cfg_attr(not(target_os = "none"), inline(always))]
pub fn between(a: Square, b: Square) -> SquareSet {
    let ([a0, a1, a2, a3], [b0, b1, b2, b3]) = (ATTACKS[a.index()].lines, ATTACKS[b.index()].lines);
    let shared = a0 & b0 | a1 & b1 | a2 & b2 | a3 & b3;
    SquareSet::from_bits(shared & (u64::MAX << a.index() ^ u64::MAX << b.index()))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::primitives::cpu::{CpuPath, Task};
    use crate::primitives::{Random, Seed};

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
                        assert_eq!(line_attacks(cpu, line, square, occupied).bits(), walked);
                        assert_eq!(line_attacks_32(line, square, occupied.bits()), walked);
                    }
                    let (one, none) = (SquareSet::of(square), SquareSet::EMPTY);
                    assert_eq!(sliders(cpu, one, none, occupied), rook(cpu, square, occupied));
                    assert_eq!(sliders(cpu, none, one, occupied), bishop(cpu, square, occupied));
                }
            }
        }
    }

    #[test]
    fn every_path_slides_like_a_walk_across_the_board() {
        CpuPath::available().for_each(|path| path.run(CompareWithWalking));
    }
}
