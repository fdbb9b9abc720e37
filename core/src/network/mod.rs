//! The network gene: a small quantised network over pieces and squares, whose score is added to that
//! of the linear genes.
//!
//! Each side has one layer of hidden units, which sum a row of weights for every piece as that side
//! sees it. A unit is clipped and squared, and the score is a weighted sum of the mover's units and
//! the other side's, with one set of weights for each stage of the game. All of it is in integers.
//!
//! ```
//! use broodmate_core::chess::Chess;
//! use broodmate_core::game::Game;
//! use broodmate_core::network::{Network, ONE, Shape};
//!
//! let shape = Shape::new(Chess::KINDS, 32).unwrap();
//! let mut block = vec![[0; 32]; shape.size()];
//! block[0] = shape.header(0);
//! let scene = Chess::start().scene();
//! block[shape.biases()][0][0] = ONE;
//! block[shape.outputs(scene.stage())][0][0] = 10;
//! assert_eq!(Network::new(&block).unwrap().score(&scene), 20);
//! ```

mod accumulator;
mod kernels;
mod scene;
mod shape;

pub(crate) use accumulator::Accumulator;
use kernels::weigh;
pub use scene::Scene;
pub use shape::Shape;

use crate::cpu::ON_CHIP;
use crate::game::Game;
use crate::player::{Choice, Player, Request};
use crate::search::{Memory, Monitor};

/// The weights that are handled together: two vectors of AVX2, and a line of cache.
pub type Lanes = [i16; 32];

/// The sum at which a hidden unit is fully on.
pub const ONE: i16 = 256;

/// The largest weight of an output, which leaves its product with [`ONE`] in 16 bits. A unit that is
/// fully on adds twice its weight to the score.
pub const MAX_OUTPUT: i16 = 127;

/// A chip that is short of flash has no room for a network, and so leaves out the code for one.
pub(crate) const IS_BUILT: bool = !(ON_CHIP && cfg!(feature = "small-code"));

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
    pub fn score(&self, scene: &Scene) -> i32 {
        Accumulator::new(*self).score(scene)
    }

    /// The score, given the sums of the mover's hidden units and of the other side's.
    #[inline(always)]
    pub fn output(&self, sums: [&[Lanes]; 2], stage: usize) -> i32 {
        let (ours, theirs) = self.block[self.shape.outputs(stage)].split_at(self.shape.lanes());
        weigh(sums[0], ours).wrapping_add(weigh(sums[1], theirs)) >> 15
    }
}

/// A player with a network. On a [board](crate::Board::takes) that the network would not repay, it
/// plays by its linear genes alone.
pub struct Wired<'a, G> {
    player: &'a dyn Player<G>,
    network: Network<'a>,
}

impl<'a, G: Game> Wired<'a, G> {
    /// Only the deepening search heeds a network, and only one for its game.
    pub fn new(player: &'a dyn Player<G>, network: Network<'a>) -> Self {
        Self { player, network }
    }
}

impl<G: Game> Player<G> for Wired<'_, G> {
    fn choose(
        &self,
        request: &Request<'_, G>,
        memory: Memory<'_>,
        monitor: &mut dyn Monitor,
    ) -> Choice {
        let suits = |own: &Network<'_>| {
            own.shape.kinds() == G::KINDS && request.board.is_none_or(|board| board.takes(own))
        };
        let network = Some(self.network).filter(suits);
        self.player.choose(&Request { network, ..*request }, memory, monitor)
    }
}
