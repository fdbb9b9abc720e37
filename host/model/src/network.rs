//! An NNUE network's weights, as the host owns, stores and sends them.

use std::fmt;
use std::sync::Arc;

use broodmate_base::Digest;
use broodmate_core::game::Game;
use broodmate_core::nnue::{Lanes, Network};
use broodmate_core::search::{Choice, Memory, Monitor, Player, Request, WithNetwork};
use bytemuck::{Pod, Zeroable};

/// The gene's name in a file, and in an explanation.
pub const NETWORK_GENE: &str = "Network Gene";

/// A row of weights, aligned so that it never straddles two cache lines.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct CacheLine(pub Lanes);

/// The validated weights of an NNUE network. Clones share them.
#[derive(Clone)]
pub struct Weights(Arc<WeightsData>);

struct WeightsData {
    lines: Vec<CacheLine>,
    packed: Vec<u8>,
    digest: Digest,
}

impl Weights {
    /// Copies the weights, unless `block` is not a valid network.
    pub fn new(block: &[Lanes]) -> Option<Self> {
        Network::new(block)?;
        let packed = postcard::to_stdvec(block.as_flattened()).ok()?;
        let (lines, digest) =
            (block.iter().copied().map(CacheLine).collect(), Digest::default().with(&packed));
        Some(Self(Arc::new(WeightsData { lines, packed, digest })))
    }

    /// The inverse of [`packed`](Self::packed).
    pub fn unpack(bytes: &[u8]) -> Option<Self> {
        let (numbers, []) = postcard::take_from_bytes::<Vec<i16>>(bytes).ok()? else { return None };
        let (block, []) = numbers.as_chunks() else { return None };
        Self::new(block)
    }

    /// The serialised weights: their count, then each as a zigzag varint.
    pub fn packed(&self) -> &[u8] {
        &self.0.packed
    }

    /// The digest of the [`packed`](Self::packed) weights.
    pub fn digest(&self) -> Digest {
        self.0.digest
    }

    /// The weights in the layout that inference reads.
    pub fn block(&self) -> &[Lanes] {
        bytemuck::cast_slice(&self.0.lines)
    }

    /// The network, for inference.
    pub fn network(&self) -> Network<'_> {
        Network::new(self.block()).expect("the block was checked when it was made")
    }
}

impl fmt::Debug for Weights {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "network {}", self.digest())
    }
}

/// A [`WithNetwork`] player that owns its parts.
pub(crate) struct OwnedWithNetwork<P>(pub P, pub Weights);

impl<G: Game, P: Player<G>> Player<G> for OwnedWithNetwork<P> {
    fn choose(
        &self,
        request: &Request<'_, G>,
        memory: Memory<'_>,
        monitor: &mut dyn Monitor,
    ) -> Choice {
        WithNetwork::new(&self.0, self.1.network()).choose(request, memory, monitor)
    }
}
