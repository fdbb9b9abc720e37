//! NNUE inference: a small quantised network whose output is added to the linear evaluation.
//!
//! The architecture is `(piece-square inputs → width) × 2 perspectives → 1`, with SCReLU (squared
//! clipped ReLU) activation and output buckets, all in integers. The side to move's perspective
//! comes first. It may also take [hand-crafted inputs](HandcraftedInputs), which include [`PieceStates`].
//! A network of [patterns](crate::game::Pattern) has only the perspective of the side to move.
//!
//! ```
//! use broodmate_core::game::Game;
//! use broodmate_core::game::chess::Chess;
//! use broodmate_core::nnue::{Network, ONE, Shape};
//!
//! let shape = Shape::new(Chess::PIECE_TYPES, 32).unwrap();
//! let mut block = vec![[0; 32]; shape.size()];
//! block[0] = shape.header(0);
//! let features = Chess::start().input_features();
//! block[shape.biases()][0][0] = ONE;
//! block[shape.outputs(features.bucket())][0][0] = 10;
//! assert_eq!(Network::new(&block).unwrap().score(&features), 20);
//! ```

mod accumulator;
mod handcrafted;
mod input_sums;
mod kernels;
mod patterns;
mod shape;
mod states;

pub use accumulator::Accumulator;
pub use handcrafted::{HANDCRAFTED_UNITS, HandcraftedInputs, InputSink};
use kernels::screlu_dot;
pub use patterns::PatternSizes;
pub use shape::Shape;
pub use states::{PieceStates, Structure, Threats};

use bytemuck::{Pod, Zeroable};

use crate::game::InputFeatures;
use crate::primitives::cpu::{Cpu, ON_MCU, Portable};

/// 32 weights: two AVX2 vectors, or one cache line.
pub type Lanes = [i16; 32];

/// [`Lanes`] at any address, as `include_bytes!` may leave them.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, packed)]
struct UnalignedLanes(Lanes);

/// The hidden layer's quantisation scale (QA), at which SCReLU clips.
pub const ONE: i16 = 256;

/// The largest output weight, so that its product with [`ONE`] fits 16 bits. A saturated unit adds
/// twice its weight to the score, or four times in a network of patterns.
pub const MAX_OUTPUT: i16 = 127;

/// Whether this build has NNUE. An MCU with `small-code` has no flash for a network.
pub(crate) const ENABLED: bool = !(ON_MCU && cfg!(feature = "small-code"));

/// Whether this build has only a board's networks: of width 32, with piece-square inputs alone.
const IS_NARROW: bool = ON_MCU && cfg!(feature = "narrow-network");

/// Whether this build has [hand-crafted inputs](HandcraftedInputs).
pub(crate) const HANDCRAFTED_ENABLED: bool = ENABLED && !IS_NARROW;

/// Whether this build has pattern inputs. On an MCU they would cost every search a KiB of stack.
const PATTERNS_ENABLED: bool = !ON_MCU;

/// A network, read in place from the caller's block. Any weights are valid.
#[derive(Clone, Copy)]
pub struct Network<'a> {
    block: &'a [UnalignedLanes],
    shape: Shape,
}

impl<'a> Network<'a> {
    /// The network in `block`, if that starts with a [header](Shape::header) and has its size.
    pub fn new(block: &'a [Lanes]) -> Option<Self> {
        Self::from_bytes(bytemuck::cast_slice(block))
    }

    /// The same, from the block's bytes at any alignment. `None` too if this build cannot run it.
    pub fn from_bytes(bytes: &'a [u8]) -> Option<Self> {
        let block: &[UnalignedLanes] = bytemuck::try_cast_slice(bytes).ok()?;
        let shape = Shape::read(&{ block.first()?.0 })?;
        let runs = ENABLED && (HANDCRAFTED_ENABLED || !shape.has_handcrafted());
        (runs && block.len() == shape.size()).then_some(Self { block, shape })
    }

    /// Its sizes.
    pub fn shape(&self) -> Shape {
        self.shape
    }

    /// The games that its run had played when it was saved.
    pub fn games(&self) -> u32 {
        shape::games(&{ self.block[0].0 })
    }

    /// The output for the side to move, computed from scratch and without hand-crafted inputs.
    pub fn score(&self, features: &InputFeatures) -> i32 {
        Accumulator::new(*self).score(features)
    }

    /// The same, with them.
    pub fn score_with(&self, features: &InputFeatures, handcrafted: &HandcraftedInputs) -> i32 {
        let mut accumulator = Accumulator::new(*self);
        accumulator.update(features);
        accumulator.with_handcrafted(handcrafted, |accumulator| accumulator.output(Portable))
    }

    /// The output layer, given the accumulators of the side to move and of the other side.
    #[inline(always)]
    fn output(&self, cpu: impl Cpu, sums: [&[Lanes]; 2], bucket: usize) -> i32 {
        let (ours, theirs) = self.block[self.shape.outputs(bucket)].split_at(self.shape.lanes());
        screlu_dot(cpu, sums[0], ours).wrapping_add(screlu_dot(cpu, sums[1], theirs))
            >> self.shape.output_shift()
    }

    #[inline(always)]
    fn pattern_tables(&self) -> patterns::Tables<'a> {
        patterns::Tables::new(&self.block[self.shape.pattern_tables()], self.shape.patterns())
    }
}
