//! The factoriser: virtual rows of weights that several real rows share.
//!
//! A piece-square row is the sum of its own weights and those of its piece, its rank, its file and
//! the four 2×2 blocks of squares that it is in. An output row is the sum of its own and those of
//! all buckets. Shared weights learn from many times the examples, so the network generalises from
//! far fewer games. Only the sums are kept: an update to a factor is applied to every row that has
//! it.
//!
//! A threat's row shares with the same piece and state on every square and on its rank, and with
//! the same piece and square in every state. A structure row shares with the same piece and state on
//! every square, and with each half of its state on its rank and on its file.
//!
//! A pattern's row shares the fillings of its [windows](super::PatternTables) instead.

use broodmate_core::game::InputFeatures;
use broodmate_core::nnue::{MAX_OUTPUT, Shape, Structure, Threats};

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
/// The factors of a piece's threats: each state on the whole board and on each rank, and each square.
const THREAT_FACTORS: usize = 9 * Threats::STATES + 64;
/// The inputs of a piece's threats.
const PIECE_THREATS: usize = 64 * Threats::STATES;
/// The factors of a piece's structure inputs: each state, and each value of its halves on 16 lines.
const STRUCTURE_FACTORS: usize = Structure::STATES + 2 * 4 * 16;
const PIECE_STRUCTURES: usize = 64 * Structure::STATES;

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
    let of_structure = shape.structure().len() / PIECE_STRUCTURES * STRUCTURE_FACTORS;
    first_structure_factor(shape, patterns) + of_structure
}

fn first_structure_factor(shape: Shape, patterns: &PatternTables) -> usize {
    wide_factor_lanes(shape, patterns) + shape.threats().len() / PIECE_THREATS * THREAT_FACTORS
}

/// The first factors' lanes, in rows as wide as the network. Those of states have one lane each.
pub(crate) fn wide_factor_lanes(shape: Shape, patterns: &PatternTables) -> usize {
    let of_pieces = 2 * shape.piece_types() * PIECE_FACTORS;
    let of_inputs = if shape.has_patterns() { patterns.factors } else { of_pieces };
    (OUTPUT_FACTORS + of_inputs) * shape.lanes()
}

/// The learning rate of each factor's lane, relative to the trainer's.
pub(crate) fn factor_rates(shape: Shape, patterns: &PatternTables) -> Vec<f32> {
    let first_threat = wide_factor_lanes(shape, patterns);
    let rate = |index: usize| match (index / shape.lanes()).checked_sub(OUTPUT_FACTORS) {
        Some(_) if index >= first_threat => 0.35,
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
    let mut push_state = |first: usize, factors: &[usize]| {
        groups
            .push(Group { factors: factors.iter().map(|own| first + own).collect(), ..alone(0.2) });
    };
    for input in 0..shape.threats().len() {
        push_state(wide_factor_lanes(shape, patterns), &threat_factors(input));
    }
    for input in 0..shape.structure().len() {
        push_state(first_structure_factor(shape, patterns), &structure_factors(input));
    }
    // A motif is rare, and has no factors to learn through.
    groups.extend((0..shape.handcrafted().len()).map(|input| match shape.has_patterns() {
        true => alone(1.2),
        false => alone(if input < Shape::COUNT_INPUTS { 0.5 } else { 2.0 }),
    }));
    groups
}

fn piece_factors(input: usize) -> [usize; 7] {
    let (piece, rank, file) = (input / 64 * PIECE_FACTORS, input / 8 % 8, input % 8);
    let block = piece + LINE_FACTORS + 9 * rank + file;
    [piece, piece + 1 + rank, piece + 9 + file, block, block + 1, block + 9, block + 10]
}

fn threat_factors(input: usize) -> [usize; 3] {
    let (square, state) = (input / Threats::STATES % 64, input % Threats::STATES);
    let piece = input / PIECE_THREATS * THREAT_FACTORS;
    [piece + 9 * state, piece + 9 * state + 1 + square / 8, piece + 9 * Threats::STATES + square]
}

fn structure_factors(input: usize) -> [usize; 5] {
    let (square, state) = (input / Structure::STATES % 64, input % Structure::STATES);
    let piece = input / PIECE_STRUCTURES * STRUCTURE_FACTORS;
    let [low, high] = [state % 4, 4 + state / 4].map(|half| piece + Structure::STATES + 16 * half);
    let (rank, file) = (square / 8, 8 + square % 8);
    [piece + state, low + rank, low + file, high + rank, high + file]
}
