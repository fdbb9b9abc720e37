//! Backpropagation through the quantised network, in integers.
//!
//! Integers add up alike in any order, so a batch can be shared among any number of threads. And what
//! is trained is the very network that plays, rounding and all.
//!
//! Loops here take their lanes by value and by index: that is what vectorises in every build profile.

use broodmate_core::cpu::CpuPath;
use broodmate_core::nnue::{Lanes, Network, ONE, Shape};
use bytemuck::{Pod, Zeroable};

use super::examples::Example;
use crate::lamarck::buffer::expectation;

/// An error of a whole point. With it, no sum over a batch outgrows 32 bits.
const WHOLE_ERROR: f32 = 1024.0;
const MAX_LANES: usize = Shape::MAX_WIDTH / 32;

/// The slopes of the weights of one [`Lanes`].
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Slopes(pub [i32; 32]);

impl Slopes {
    #[inline(always)]
    pub fn plus(mut self, other: Self) -> Self {
        for lane in 0..32 {
            self.0[lane] = self.0[lane].wrapping_add(other.0[lane]);
        }
        self
    }
}

#[inline(always)]
fn sum(mut sums: Lanes, row: Lanes) -> Lanes {
    for lane in 0..32 {
        sums[lane] = sums[lane].wrapping_add(row[lane]);
    }
    sums
}

/// Adds the gradient of the cross-entropy on `batch` to `gradient`, which is laid out as `block` is.
pub fn add(block: &[Lanes], batch: &[Example], gradient: &mut [Slopes]) {
    let network = Network::new(block).expect("a pupil's block is a network");

    CpuPath::best().enable(
        #[inline(always)]
        || {
            let mut pass = Pass {
                block,
                network,
                inputs: Vec::new(),
                sums: Zeroable::zeroed(),
                slopes: Zeroable::zeroed(),
            };
            for example in batch {
                let expected = expectation(example.linear + pass.forward(example) as f32);
                let error = expected - example.target;
                pass.backward(example, (WHOLE_ERROR * error).round_ties_even() as i32, gradient);
            }
        },
    );
}

/// One example's way through the network. Each pair is of the mover and the other side.
struct Pass<'a> {
    block: &'a [Lanes],
    network: Network<'a>,
    /// Where the rows of each piece start.
    inputs: Vec<[usize; 2]>,
    sums: [[Lanes; MAX_LANES]; 2],
    slopes: [Slopes; MAX_LANES],
}

impl Pass<'_> {
    #[inline(always)]
    fn forward(&mut self, Example { scene, .. }: &Example) -> i32 {
        let (shape, mover) = (self.network.shape(), scene.mover().index());
        self.inputs.clear();
        self.inputs.push([shape.biases().start; 2]);
        for square in scene.occupied() {
            let inputs = scene.input(square);
            self.inputs.push([shape.row(inputs[mover]).start, shape.row(inputs[1 - mover]).start]);
        }
        for place in 0..shape.lanes() {
            let (mut ours, mut theirs) = ([0; 32], [0; 32]);
            for &[own, other] in &self.inputs {
                (ours, theirs) =
                    (sum(ours, self.block[own + place]), sum(theirs, self.block[other + place]));
            }
            (self.sums[0][place], self.sums[1][place]) = (ours, theirs);
        }
        self.network.output([&self.sums[0], &self.sums[1]], scene.bucket())
    }

    #[inline(always)]
    fn backward(&mut self, Example { scene, .. }: &Example, error: i32, gradient: &mut [Slopes]) {
        let shape = self.network.shape();
        let rounded = |product: i32| (product + i32::from(ONE) / 2) >> ONE.ilog2();
        for half in 0..2 {
            let outputs = shape.outputs(scene.bucket()).start + half * shape.lanes();
            for place in 0..shape.lanes() {
                let (sums, weights) = (self.sums[half][place], self.block[outputs + place]);
                let (mut of_outputs, mut of_sums) = (gradient[outputs + place].0, [0; 32]);
                for lane in 0..32 {
                    let unit = i32::from(sums[lane].clamp(0, ONE));
                    of_outputs[lane] = of_outputs[lane].wrapping_add(rounded(error * unit * unit));
                    let unclipped = if sums[lane] < ONE { unit } else { 0 };
                    of_sums[lane] = rounded(error * unclipped * i32::from(weights[lane]));
                }
                (gradient[outputs + place].0, self.slopes[place].0) = (of_outputs, of_sums);
            }
            for rows in &self.inputs {
                let row = &mut gradient[rows[half]..][..shape.lanes()];
                for place in 0..row.len().min(MAX_LANES) {
                    row[place] = row[place].plus(self.slopes[place]);
                }
            }
        }
    }
}
