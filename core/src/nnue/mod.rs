//! The network gene: a small quantised network over pieces and squares, whose score is added to that
//! of the linear genes.
//!
//! Each side has one layer of hidden units, which sum a row of weights for every piece as that side
//! sees it. A unit is clipped and squared, and the score is a weighted sum of the mover's units and
//! the other side's, with one set of weights for each stage of the game. All of it is in integers.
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
mod kernels;
mod shape;

pub(crate) use accumulator::Accumulator;
use kernels::screlu_dot;
pub use shape::Shape;

use crate::game::InputFeatures;
use crate::primitives::cpu::ON_MCU;

/// The weights that are handled together: two vectors of AVX2, and a line of cache.
pub type Lanes = [i16; 32];

/// The sum at which a hidden unit is fully on.
pub const ONE: i16 = 256;

/// The largest weight of an output, which leaves its product with [`ONE`] in 16 bits. A unit that is
/// fully on adds twice its weight to the score.
pub const MAX_OUTPUT: i16 = 127;

/// A chip that is short of flash has no room for a network, and so leaves out the code for one.
pub(crate) const ENABLED: bool = !(ON_MCU && cfg!(feature = "small-code"));

/// A network, read in place from a block that its caller owns. Any weights at all give a score.
#[derive(Clone, Copy)]
pub struct Network<'a> {
    block: &'a [Lanes],
    shape: Shape,
}

impl<'a> Network<'a> {
    /// The network in `block`, if that starts with a [header](Shape::header) and has its size.
    pub fn new(block: &'a [Lanes]) -> Option<Self> {
        let shape = Shape::read(block.first()?)?;
        (block.len() == shape.size()).then_some(Self { block, shape })
    }

    /// Its sizes.
    pub fn shape(&self) -> Shape {
        self.shape
    }

    /// The games that its run had played when it was made.
    pub fn games(&self) -> u32 {
        shape::games(&self.block[0])
    }

    /// What it adds to the score of the side to move. A search updates its sums instead.
    pub fn score(&self, features: &InputFeatures) -> i32 {
        Accumulator::new(*self).score(features)
    }

    /// The score, given the sums of the mover's hidden units and of the other side's.
    #[inline(always)]
    pub fn output(&self, sums: [&[Lanes]; 2], bucket: usize) -> i32 {
        let (ours, theirs) = self.block[self.shape.outputs(bucket)].split_at(self.shape.lanes());
        screlu_dot(sums[0], ours).wrapping_add(screlu_dot(sums[1], theirs)) >> 15
    }
}
