//! The evaluation tables: `factor * peak * curve(linear / peak)`.

use core::array::from_fn;

use bytemuck::{Pod, Zeroable};

use super::genes::value;
use crate::primitives::Square;

/// By ring, from the centre out. The paper gives 29 for e6 and 9 for a5.
const CENTER: [f32; 4] = [39.0, 29.0, 19.0, 9.0];
/// By rank, from the owner's end. The paper gives 24 for e6.
const OUTPOST: [f32; 8] = [0.0, 0.0, 6.0, 12.0, 18.0, 24.0, 30.0, 36.0];
/// By distance from the nearer long diagonal.
const PRINCIPALS: [f32; 4] = [30.0, 20.0, 10.0, 0.0];
/// An isolated pawn, two connected files and a doubled pawn, for each choice of pawn growth.
const PAWNS: [[f32; 3]; 3] = [[-2.0, 5.0, -10.0], [-2.0, 5.0, -20.0], [-2.0, 10.0, -10.0]];

const PAWN_VALUE: i32 = 1000;

/// In millipawns.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Weights {
    /// From pawn to queen.
    pub pieces: [i32; 5],
    pub knight_center: [i32; 4],
    pub king_center: [i32; 4],
    pub knight_outpost: [i32; 8],
    pub rook_outpost: [i32; 8],
    pub principals: [i32; 4],
    pub pawns: [i32; 3],
    pub has_castled: i32,
    pub castle_penalty: i32,
    pub open_file: i32,
    pub exchanges: i32,
    pub closed_knight: i32,
    pub open_bishop: i32,
}

impl Weights {
    pub fn express(values: &[f32]) -> Self {
        let real = |key| value(values, key);
        let whole = |key| rounded(real(key));
        let pawns = PAWNS[real("Pawn Growth") as usize];
        Self {
            pieces: [
                PAWN_VALUE,
                whole("Knight Value"),
                whole("Bishop Value"),
                whole("Rook Value"),
                whole("Queen Value"),
            ],
            knight_center: table(CENTER, real("Knight Center"), real("Knight Growth")),
            king_center: table(CENTER, real("King Center"), real("King Growth")),
            knight_outpost: table(OUTPOST, real("Knight Outpost"), real("Outpost Growth")),
            rook_outpost: table(OUTPOST, real("Rook Outpost"), real("Outpost Growth")),
            principals: table(PRINCIPALS, real("Bishop Principals"), real("Bishop Growth")),
            pawns: pawns.map(|score| rounded(score * real("Pawn Structure"))),
            has_castled: whole("Has Castled"),
            castle_penalty: whole("Castle Penalty"),
            open_file: whole("Rook Open File"),
            exchanges: whole("Exchanges"),
            closed_knight: whole("Closed Knight"),
            open_bishop: whole("Open Bishop"),
        }
    }
}

pub fn rounded(real: f32) -> i32 {
    libm::roundf(real) as i32
}

fn table<const N: usize>(linear: [f32; N], factor: f32, growth: f32) -> [i32; N] {
    let peak = linear.into_iter().fold(0.0, f32::max);
    from_fn(|step| rounded(factor * peak * grown(growth as usize, linear[step] / peak)))
}

/// The growth curves, in the order of the gene's choices. Each maps 0 to 0 and 1 to 1.
fn grown(growth: usize, share: f32) -> f32 {
    match growth {
        0 => share,
        1 => share * share,
        2 => share * share * share,
        3 => libm::sqrtf(share),
        4 => share * share * (3.0 - 2.0 * share),
        _ => 0.5 - libm::sinf(libm::asinf(1.0 - 2.0 * share) / 3.0),
    }
}

/// 0 for the four centre squares, and 3 for the edge.
#[inline(always)]
pub fn ring(square: Square) -> usize {
    let outwards = |line: usize| if line < 4 { 3 - line } else { line - 4 };
    outwards(square.file().index()).max(outwards(square.rank().index()))
}

/// The distance to the nearer long diagonal, which is at most 3.
#[inline(always)]
pub fn off_diagonal(square: Square) -> usize {
    let (file, rank) = (square.file().index(), square.rank().index());
    file.abs_diff(rank).min((file + rank).abs_diff(7)) % 4
}

#[cfg(test)]
mod tests {
    use super::grown;

    #[test]
    fn each_growth_has_its_own_shape_between_the_same_ends() {
        for (growth, quarter) in
            [0.25, 0.0625, 0.015625, 0.5, 0.15625, 0.32635].into_iter().enumerate()
        {
            for (share, expected) in [(0.0, 0.0), (0.25, quarter), (1.0, 1.0)] {
                assert!((grown(growth, share) - expected).abs() < 1e-4, "{growth} at {share}");
            }
        }
    }
}
