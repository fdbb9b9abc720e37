//! Each gene's raw score, generic over the `f64` of `eval` and the `i32` of the search.

use core::ops::{Add, Mul};

use super::genes::Scorer;
use super::move_summary::MoveSummary;
use super::weights::{CASTLED, Weights};
use crate::game::chess::{Chess, Piece, Wing, attacks};
use crate::primitives::cpu::Cpu;
use crate::primitives::{File, Rank, Side, Square, SquareSet, table};

/// `f64` or `i32`.
pub trait Number: Copy + From<i32> + PartialOrd + Add<Output = Self> + Mul<Output = Self> {}

impl Number for f64 {}
impl Number for i32 {}

/// The most squares from which a king can be attacked: a queen's 27 and a knight's 8.
pub const MOST_EXPOSURE: i32 = 35;

/// A raw score before its gene's constant factor. Only two genes have a divisor.
#[derive(Clone, Copy)]
pub struct Ratio<N> {
    pub sum: N,
    pub divisor: Option<N>,
}

/// The squares at each distance from each square.
static RINGS: [[u64; 8]; 64] = table!(64, [0; 8], |centre| {
    let (mut rings, mut square) = ([0; 8], 0);
    while square < 64 {
        rings[Square::from_index(centre).distance(Square::from_index(square))] |= 1 << square;
        square += 1;
    }
    rings
});

/// One side of a position, ready to be scored.
#[derive(Clone, Copy)]
pub struct SideToScore<'a> {
    pub position: &'a Chess,
    pub side: Side,
    pub own: &'a MoveSummary,
    pub enemy: &'a MoveSummary,
}

impl Scorer {
    /// Whether its score looks at the legal moves of both sides.
    pub const fn needs_summaries(self) -> bool {
        use Scorer::{Castling, Confinement, Freedom, Sphere, Targets};
        matches!(self, Freedom | Targets | Sphere | Confinement | Castling)
    }
}

#[inline(always)]
fn count<N: Number>(squares: SquareSet) -> N {
    N::from(squares.len() as i32)
}

impl SideToScore<'_> {
    #[inline(always)]
    pub fn score<N: Number>(self, cpu: impl Cpu, scorer: Scorer, weights: &Weights<N>) -> Ratio<N> {
        let sum = match scorer {
            Scorer::Force => self.worth(self.position.by_side(self.side), weights),
            Scorer::Freedom => N::from(self.own.moves as i32),
            Scorer::Advancement => self.advancement(weights),
            Scorer::PassedPawns => N::from(self.sixths_of_passers()),
            Scorer::Targets => self.worth(self.own.reach, weights),
            Scorer::Sphere => self.sphere(weights),
            Scorer::Confinement => return self.confinement(weights),
            Scorer::Protection => N::from(MOST_EXPOSURE - self.exposure(cpu).len() as i32),
            Scorer::Castling => self.castling(weights),
            Scorer::StackedPawns => {
                N::from(self.pawn_files().len() as i32 - self.pawns().len() as i32)
            }
            Scorer::Islands => {
                let islands = (self.pawn_files() - self.pawn_files().east()).len().max(1);
                return Ratio { sum: count(self.pawns()), divisor: Some(N::from(islands as i32)) };
            }
        };
        Ratio { sum, divisor: None }
    }

    #[inline(always)]
    fn pawns(self) -> SquareSet {
        self.position.pieces(self.side, Piece::Pawn)
    }

    /// The files that hold a pawn, as squares of the first rank.
    #[inline(always)]
    fn pawn_files(self) -> SquareSet {
        self.pawns().front_span(Side::Second) & SquareSet::rank(Rank::from_index(0))
    }

    /// The summed piece values on `squares`.
    #[inline(always)]
    fn worth<N: Number>(self, squares: SquareSet, weights: &Weights<N>) -> N {
        let mut sum = N::from(0);
        for piece in Piece::ALL {
            sum = sum
                + weights.pieces[piece.index()] * count(squares & self.position.by_piece(piece));
        }
        sum
    }

    #[inline(always)]
    fn advancement<N: Number>(self, weights: &Weights<N>) -> N {
        let (pawns, mut sum) = (self.pawns().relative_to(self.side), N::from(0));
        for steps in 0..weights.advancement.len() {
            let rank = SquareSet::rank(Rank::from_index(steps + 1));
            sum = sum + weights.advancement[steps] * count(pawns & rank);
        }
        sum
    }

    /// Passed pawns, in sixths. A pawn loses an equal share for each of its two or three files with
    /// an enemy pawn ahead.
    #[inline(always)]
    fn sixths_of_passers(self) -> i32 {
        let edges = SquareSet::file(File::from_index(0)) | SquareSet::file(File::from_index(7));
        let shadow = self.position.pieces(!self.side, Piece::Pawn).front_span(!self.side);
        let (inner, outer) = (self.pawns() - edges, self.pawns() & edges);
        let thirds =
            (inner & shadow).len() + (inner & shadow.east()).len() + (inner & shadow.west()).len();
        let halves = (outer & shadow).len() + (outer & shadow.beside()).len();
        (6 * self.pawns().len() - 2 * thirds - 3 * halves) as i32
    }

    #[inline(always)]
    fn sphere<N: Number>(self, weights: &Weights<N>) -> N {
        let Self { position, side, .. } = self;
        let queens = position.pieces(side, Piece::Queen);
        let mut range = attacks::pawns(side, self.pawns()) | attacks::king(position.king(side));
        for knight in position.pieces(side, Piece::Knight) {
            range |= attacks::knight(knight);
        }
        for slider in position.pieces(side, Piece::Bishop) | queens {
            range |= attacks::bishop_rays(slider);
        }
        for slider in position.pieces(side, Piece::Rook) | queens {
            range |= attacks::rook_rays(slider);
        }

        let (legal, illegal) = (self.own.reach, range - self.own.reach);
        let (rings, mut sum) = (&RINGS[position.king(!side).index()], N::from(0));
        for (&ring, [if_legal, if_illegal]) in rings.iter().zip(&weights.sphere) {
            let ring = SquareSet::from_bits(ring);
            sum = sum + *if_legal * count(legal & ring) + *if_illegal * count(illegal & ring);
        }
        sum
    }

    /// Flood fill from the king, one distance at a time.
    #[inline(always)]
    fn confinement<N: Number>(self, weights: &Weights<N>) -> Ratio<N> {
        let king = SquareSet::of(self.position.king(self.side));
        let friends = self.position.by_side(self.side) - king;
        let enemies = self.enemy.reach - friends;
        let (mut wave, mut seen) = (king, king);
        let (mut sum, mut room) = (N::from(0), N::from(0));
        let waves = weights.blocks.iter().zip(&weights.room).take(weights.waves as usize);
        for ([by_friend, by_enemy], if_free) in waves {
            let free = wave - friends - enemies;
            sum = sum + *by_friend * count(wave & friends) + *by_enemy * count(wave & enemies);
            room = room + *if_free * count(free);

            let wide = (free | king) | (free | king).beside();
            wave = (wide | wide.forward(Side::First) | wide.forward(Side::Second)) - seen;
            seen |= wave;
            if wave.is_empty() {
                break;
            }
        }
        // The divisor is at least the weight of the king's own square.
        let least = weights.room[0];
        Ratio { sum, divisor: Some(if room < least { least } else { room }) }
    }

    /// The empty squares from which the king could be attacked.
    #[inline(always)]
    fn exposure(self, cpu: impl Cpu) -> SquareSet {
        let (king, occupied) = (self.position.king(self.side), self.position.occupied());
        (attacks::of(cpu, Piece::Queen, king, occupied) | attacks::knight(king)) - occupied
    }

    #[inline(always)]
    fn castling<N: Number>(self, weights: &Weights<N>) -> N {
        if let Some(wing) = self.position.castled(self.side) {
            return weights.castling[wing as usize][CASTLED];
        }
        let (king, mut sum) = (self.position.king(self.side), N::from(0));
        for rook in self.position.castling_rooks(self.side) {
            let gap = attacks::between(king, rook);
            let readiness = match self.own.castling.contains(rook) {
                true => gap.len() + 2,
                false => (gap - self.position.occupied()).len() + 1,
            };
            let weight = weights.castling[Wing::of(king, rook) as usize][gap.len() % 8];
            sum = sum + weight * N::from(readiness as i32);
        }
        sum
    }
}
