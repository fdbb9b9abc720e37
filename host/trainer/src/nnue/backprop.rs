//! Backpropagation through the quantised network, in integers.
//!
//! This is quantisation-aware training with a straight-through estimator: the forward pass runs the
//! rounded network that plays, and its gradient is applied to the float weights. Integer addition
//! is associative, so a batch gives the same gradient on any number of threads.
//!
//! Loops here take lanes by value and by index, because that vectorises in every build profile.

use broodmate_core::cpu::CpuPath;
use broodmate_core::nnue::{Lanes, Network, ONE, Shape};
use bytemuck::{Pod, Zeroable};

use super::examples::Example;
use crate::td_target::expected_score;

/// The fixed-point value of an error of 1. At this scale, sums over a batch fit 32 bits.
const ERROR_SCALE: f32 = 1024.0;
const MAX_LANES: usize = Shape::MAX_WIDTH / 32;

/// The gradient of the weights in one [`Lanes`].
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub(crate) struct Gradient(pub [i32; 32]);

impl Gradient {
    #[inline(always)]
    pub fn plus(mut self, other: Self) -> Self {
        for lane in 0..32 {
            self.0[lane] = self.0[lane].wrapping_add(other.0[lane]);
        }
        self
    }
}

#[inline(always)]
fn add_lanes(mut sums: Lanes, row: Lanes) -> Lanes {
    for lane in 0..32 {
        sums[lane] = sums[lane].wrapping_add(row[lane]);
    }
    sums
}

/// Adds the gradient of the cross-entropy on `batch` to `gradient`, which has the layout of
/// `block`.
pub(crate) fn add_gradient(block: &[Lanes], batch: &[Example], gradient: &mut [Gradient]) {
    let network = Network::new(block).expect("the trainer builds a valid network");

    CpuPath::best().enable(
        #[inline(always)]
        || {
            let mut pass = Pass {
                block,
                network,
                rows: Vec::new(),
                accumulators: Zeroable::zeroed(),
                accumulator_gradient: Zeroable::zeroed(),
            };
            for example in batch {
                let expected = expected_score(example.linear + pass.forward(example) as f32);
                let error = expected - example.target;
                pass.backward(example, (ERROR_SCALE * error).round_ties_even() as i32, gradient);
            }
        },
    );
}

/// The forward and backward pass of one example. Pairs hold the side to move, then the other side.
struct Pass<'a> {
    block: &'a [Lanes],
    network: Network<'a>,
    /// Where the weight rows of the biases and of each active input start.
    rows: Vec<[usize; 2]>,
    accumulators: [[Lanes; MAX_LANES]; 2],
    accumulator_gradient: [Gradient; MAX_LANES],
}

impl Pass<'_> {
    #[inline(always)]
    fn forward(&mut self, Example { inputs, .. }: &Example) -> i32 {
        let (shape, mover) = (self.network.shape(), inputs.mover().index());
        self.rows.clear();
        self.rows.push([shape.biases().start; 2]);
        for square in inputs.occupied() {
            let input = inputs.input(square);
            self.rows.push([shape.row(input[mover]).start, shape.row(input[1 - mover]).start]);
        }
        for index in 0..shape.lanes() {
            let (mut ours, mut theirs) = ([0; 32], [0; 32]);
            for &[our_row, their_row] in &self.rows {
                (ours, theirs) = (
                    add_lanes(ours, self.block[our_row + index]),
                    add_lanes(theirs, self.block[their_row + index]),
                );
            }
            (self.accumulators[0][index], self.accumulators[1][index]) = (ours, theirs);
        }
        self.network.output([&self.accumulators[0], &self.accumulators[1]], inputs.bucket())
    }

    /// The activation is a squared clipped ReLU (SCReLU), `a²` with `a = clamp(sum, 0, ONE)`. Up to
    /// constant factors, the gradient is `error * a²` for an output weight, and
    /// `error * a * weight` for an unclipped sum.
    #[inline(always)]
    fn backward(
        &mut self,
        Example { inputs, .. }: &Example,
        error: i32,
        gradient: &mut [Gradient],
    ) {
        let shape = self.network.shape();
        let rounded = |product: i32| (product + i32::from(ONE) / 2) >> ONE.ilog2();
        for perspective in 0..2 {
            let outputs = shape.outputs(inputs.bucket()).start + perspective * shape.lanes();
            for index in 0..shape.lanes() {
                let (sums, weights) =
                    (self.accumulators[perspective][index], self.block[outputs + index]);
                let (mut output_gradient, mut sum_gradient) =
                    (gradient[outputs + index].0, [0; 32]);
                for lane in 0..32 {
                    let activation = i32::from(sums[lane].clamp(0, ONE));
                    output_gradient[lane] = output_gradient[lane]
                        .wrapping_add(rounded(error * activation * activation));
                    let unclipped = if sums[lane] < ONE { activation } else { 0 };
                    sum_gradient[lane] = rounded(error * unclipped * i32::from(weights[lane]));
                }
                (gradient[outputs + index].0, self.accumulator_gradient[index].0) =
                    (output_gradient, sum_gradient);
            }
            for starts in &self.rows {
                let row = &mut gradient[starts[perspective]..][..shape.lanes()];
                for index in 0..row.len().min(MAX_LANES) {
                    row[index] = row[index].plus(self.accumulator_gradient[index]);
                }
            }
        }
    }
}
