//! The factoriser: virtual rows of weights that several real rows share.
//!
//! A piece-square row is the sum of its own weights and those of its piece, its rank, its file and
//! the four 2×2 blocks of squares that it is in. An output row is the sum of its own and those of
//! all buckets. Shared weights learn from many times the examples, so the network generalises from
//! far fewer games. Only the sums are kept: an update to a factor is applied to every row that has
//! it.
//!
//! A pattern's row shares the fillings of its [windows](super::PatternTables) instead.

use broodmate_core::game::InputFeatures;
use broodmate_core::nnue::{MAX_OUTPUT, Shape};

use super::PatternTables;

/// Hidden weights are clipped to this, so that an accumulator of 64 pieces fits 16 bits.
const MAX_WEIGHT: f32 = 500.0;
/// The same for 96 places of patterns.
const MAX_PATTERN_WEIGHT: f32 = 330.0;
/// The factors of the output layer: one for each perspective. Those of the inputs follow.
const OUTPUT_FACTORS: usize = 2;
/// A piece's first factors: itself, eight ranks and eight files.
const LINE_FACTORS: usize = 17;
/// After those come its 9×9 blocks, some of which overhang the board.
const PIECE_FACTORS: usize = LINE_FACTORS + 81;

/// How one [`Lanes`](broodmate_core::nnue::Lanes) of a block is trained.
pub(crate) struct Group {
    /// The learning rate of its own weights, relative to the trainer's.
    pub rate: f32,
    /// The largest weight.
    pub limit: f32,
    /// The indices of its factors' lanes.
    pub factors: Vec<usize>,
}

/// The number of lanes in all factors.
pub(crate) fn factor_lanes(shape: Shape, patterns: &PatternTables) -> usize {
    let of_pieces = 2 * shape.piece_types() * PIECE_FACTORS;
    let of_inputs = if shape.has_patterns() { patterns.factors } else { of_pieces };
    (OUTPUT_FACTORS + of_inputs) * shape.lanes()
}

/// The learning rate of each of those, relative to the trainer's.
pub(crate) fn factor_rates(shape: Shape, patterns: &PatternTables) -> Vec<f32> {
    let rate = |index: usize| match (index / shape.lanes()).checked_sub(OUTPUT_FACTORS) {
        Some(_) if shape.has_patterns() => 0.12,
        Some(row) if row % PIECE_FACTORS >= LINE_FACTORS => 0.25,
        _ => 0.5,
    };
    (0..factor_lanes(shape, patterns)).map(rate).collect()
}

/// A group for the header and each place of weights in a block.
pub(crate) fn groups(shape: Shape, patterns: &PatternTables) -> Vec<Group> {
    let alone = |rate| Group { rate, limit: MAX_WEIGHT, factors: Vec::new() };
    let lanes = shape.lanes();
    let mut groups = vec![alone(0.0)];
    groups.extend(shape.biases().map(|_| alone(1.0)));
    for input in 0..shape.inputs() {
        let (rate, limit, rows) = if shape.has_patterns() {
            (0.35, MAX_PATTERN_WEIGHT, &patterns.factors_of_row[input][..])
        } else {
            (0.2, MAX_WEIGHT, &piece_factors(input)[..])
        };
        let factors = |lane| rows.iter().map(move |row| (OUTPUT_FACTORS + row) * lanes + lane);
        groups.extend((0..lanes).map(|lane| Group {
            rate,
            limit,
            factors: factors(lane).collect(),
        }));
    }
    for _ in 0..InputFeatures::BUCKETS {
        let group = |lane| Group { rate: 0.25, limit: MAX_OUTPUT.into(), factors: vec![lane] };
        groups.extend((0..shape.perspectives() * lanes).map(group));
    }
    groups.extend(shape.handcrafted().map(|_| alone(if shape.has_patterns() { 1.2 } else { 0.5 })));
    groups
}

fn piece_factors(input: usize) -> [usize; 7] {
    let (piece, rank, file) = (input / 64 * PIECE_FACTORS, input / 8 % 8, input % 8);
    let block = piece + LINE_FACTORS + 9 * rank + file;
    [piece, piece + 1 + rank, piece + 9 + file, block, block + 1, block + 9, block + 10]
}
