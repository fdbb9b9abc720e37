//! The weight tables, and the reference evaluation in floating point.

use core::array::from_fn;

use bytemuck::{Pod, Zeroable};
use libm::{fabs, pow};

use super::genes::{self, Scorer, Values, Version, finite};
use super::move_summary::MoveSummary;
use super::scores::{MOST_EXPOSURE, Ratio, SideToScore};
use crate::game::Game;
use crate::game::chess::{Chess, Piece};
use crate::primitives::Side;
use crate::primitives::cpu::Portable;
use crate::species::Reading;

/// The index in a wing's castling weights for having castled; no gap is that wide.
pub const CASTLED: usize = 7;

/// The largest integer weight of each table, so that a sum over 64 squares cannot overflow.
const QUANTA: f64 = (1 << 24) as f64;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Zeroable)]
#[repr(C)]
pub struct Weights<N> {
    pub pieces: [N; 6],
    /// By the ranks that a pawn has gained.
    pub advancement: [N; 6],
    /// By distance from the enemy king: a legal target, and a square attacked only on an empty
    /// board.
    pub sphere: [[N; 2]; 8],
    /// By steps from the king: a square that a friend blocks, and one that the enemy does.
    pub blocks: [[N; 2]; 64],
    /// By steps from the king: a free square.
    pub room: [N; 64],
    /// How many of those steps are looked at, counting the king's own square.
    pub waves: u32,
    /// By wing, and by the gap between king and rook.
    pub castling: [[N; 8]; 2],
}

#[expect(unsafe_code, reason = "no derive can speak for one `N` alone")]
// SAFETY: with `N` as `i32` every field is made of four-byte integers, so there is no padding.
unsafe impl Pod for Weights<i32> {}

/// A genome's evaluation, before it is rounded to integers.
pub struct RealEval<'a> {
    values: Values<'a>,
    weights: Weights<f64>,
}

/// Each piece's share of a side's starting material.
pub fn piece_values(values: Values<'_>) -> [f64; 6] {
    const IN_AN_ARMY: [f64; 6] = [8.0, 2.0, 2.0, 2.0, 1.0, 1.0];
    let strengths =
        Piece::ALL.map(|piece| values.get(genes::PIECE_STRENGTH, genes::strength_key(piece)));
    let army: f64 = strengths.iter().zip(IN_AN_ARMY).map(|(&each, n)| n * fabs(each)).sum();
    strengths.map(|strength| finite(strength / army))
}

impl Scorer {
    /// The constant factor of its raw score.
    fn factor(self) -> f64 {
        1.0 / match self {
            Self::Force | Self::Targets | Self::Confinement | Self::Castling => 1.0,
            Self::Freedom => 20.0,
            Self::Advancement | Self::Islands => 8.0,
            Self::PassedPawns => 6.0 * 8.0,
            Self::Sphere => 64.0,
            Self::Protection => MOST_EXPOSURE.into(),
            Self::StackedPawns => 6.0,
        }
    }
}

impl<'a> RealEval<'a> {
    pub fn of(values: Values<'a>) -> Self {
        let pair = |gene, keys: [&str; 2]| keys.map(|key| values.get(gene, key));
        let shares =
            |pair: [f64; 2]| pair.map(|each| finite(each / (fabs(pair[0]) + fabs(pair[1]))));
        let nearness = |distance: usize| 1.0 / (1.0 + distance as f64);

        let power = 1.0 + values.get(genes::ADVANCEMENT, "Non-linearity");
        let squares = shares(pair(genes::SPHERE, ["Legal Square Score", "Illegal Square Score"]));
        let king_target = values.get(genes::SPHERE, "King Target Factor");
        let blocks = pair(genes::CONFINEMENT, ["Friendly Block Score", "Enemy Block Score"]);
        let wings = shares(pair(genes::CASTLING, ["Kingside Preference", "Queenside Preference"]));
        let (room, farthest) = match values.version {
            Version::October29 => (from_fn(nearness), u32::MAX),
            Version::October31 => {
                ([1.0; 64], values.get(genes::CONFINEMENT, "Maximum Distance") as u32)
            }
        };
        let weights = Weights {
            pieces: piece_values(values),
            advancement: from_fn(|steps| finite(pow(steps as f64 / 5.0, power))),
            sphere: from_fn(|away| squares.map(|each| each * (1.0 + king_target * nearness(away)))),
            blocks: from_fn(|steps| blocks.map(|each| each * nearness(steps))),
            room,
            // The squares next to the king always count.
            waves: farthest.clamp(1, 63) + 1,
            castling: wings.map(|share| {
                from_fn(|gap| if gap == CASTLED { sign(share) } else { share / (gap + 3) as f64 })
            }),
        };
        Self { values, weights }
    }

    /// Each side's raw score under each gene, and what the gene adds to White's total.
    pub fn readings(&self, position: &Chess) -> [([f64; 2], f64); Scorer::COUNT] {
        let mut summaries =
            [MoveSummary::of_mover(Portable, position), MoveSummary::of_waiter(Portable, position)];
        summaries.rotate_left(position.side_to_move().index());
        Scorer::ALL.map(|scorer| {
            let raw = Side::BOTH.map(|side| {
                let (own, enemy) = (&summaries[side.index()], &summaries[(!side).index()]);
                let subject = SideToScore { position, side, own, enemy };
                let Ratio { sum, divisor } = subject.score(Portable, scorer, &self.weights);
                finite(scorer.factor() * sum / divisor.unwrap_or(1.0))
            });
            let [priority, exponent] =
                ["Priority", "Exponent"].map(|key| self.values.get(scorer.gene(), key));
            let [white, black] = raw.map(|raw| finite(sign(raw) * pow(fabs(raw), exponent)));
            (raw, finite(priority * (white - black)))
        })
    }

    /// White's total, with no threshold.
    pub fn total(&self, position: &Chess) -> f64 {
        self.readings(position).iter().map(|(_, contribution)| contribution).sum()
    }

    pub fn explain(&self, position: &Chess, report: &mut dyn FnMut(Reading)) {
        // Far enough below the largest `f32` that the sum of all genes is finite too.
        let narrow = |number: f64| number.clamp(-1e36, 1e36) as f32;
        for (scorer, (raw, contribution)) in Scorer::ALL.into_iter().zip(self.readings(position)) {
            report(Reading::new(scorer.gene().name, raw.map(narrow), narrow(contribution)));
        }
    }

    /// The quantised tables, and for each gene the raw score that one integer unit stands for.
    pub fn rounded(&self) -> (Weights<i32>, [f64; Scorer::COUNT]) {
        let Weights { pieces, advancement, sphere, blocks, room, waves, castling } = &self.weights;
        let [per_piece, per_rank, per_square, per_block, per_room, per_wing] = [
            pieces,
            advancement,
            sphere.as_flattened(),
            blocks.as_flattened(),
            room,
            castling.as_flattened(),
        ]
        .map(|table: &[f64]| {
            table.iter().fold(f64::MIN_POSITIVE, |most, &each| most.max(fabs(each))) / QUANTA
        });
        let weights = Weights {
            pieces: in_units(*pieces, per_piece),
            advancement: in_units(*advancement, per_rank),
            sphere: sphere.map(|pair| in_units(pair, per_square)),
            blocks: blocks.map(|pair| in_units(pair, per_block)),
            room: in_units(*room, per_room),
            waves: *waves,
            castling: castling.map(|wing| in_units(wing, per_wing)),
        };
        let unit = |scorer: Scorer| match scorer {
            Scorer::Force | Scorer::Targets => per_piece,
            Scorer::Advancement => per_rank,
            Scorer::Sphere => per_square,
            Scorer::Confinement => per_block / per_room,
            Scorer::Castling => per_wing,
            _ => 1.0,
        };
        (weights, Scorer::ALL.map(|scorer| scorer.factor() * unit(scorer)))
    }
}

fn in_units<const N: usize>(reals: [f64; N], unit: f64) -> [i32; N] {
    reals.map(|real| libm::round(real / unit) as i32)
}

fn sign(number: f64) -> f64 {
    if number == 0.0 { 0.0 } else { number.signum() }
}
