//! The block of a network gene, as the host owns, stores and sends it.

use std::fmt;
use std::sync::Arc;

use broodmate_base::Digest;
use broodmate_core::game::Game;
use broodmate_core::nnue::{Lanes, Network};
use broodmate_core::search::{Choice, Memory, Monitor, Player, Request, WithNetwork};
use bytemuck::{Pod, Zeroable};

/// The gene's name in a file, and in an explanation.
pub const NETWORK_GENE: &str = "Network Gene";

/// A row that straddled lines of cache would take twice the reads.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct CacheLine(pub Lanes);

/// A sound network. Cloning one shares it.
#[derive(Clone)]
pub struct Weights(Arc<Forms>);

struct Forms {
    lines: Vec<CacheLine>,
    packed: Vec<u8>,
    digest: Digest,
}

impl Weights {
    /// The network in `block`, if there is one.
    pub fn new(block: &[Lanes]) -> Option<Self> {
        Network::new(block)?;
        let packed = postcard::to_stdvec(block.as_flattened()).ok()?;
        let (lines, digest) =
            (block.iter().copied().map(CacheLine).collect(), Digest::default().with(&packed));
        Some(Self(Arc::new(Forms { lines, packed, digest })))
    }

    /// The inverse of [`packed`](Self::packed).
    pub fn unpack(bytes: &[u8]) -> Option<Self> {
        let (numbers, []) = postcard::take_from_bytes::<Vec<i16>>(bytes).ok()? else { return None };
        let (block, []) = numbers.as_chunks() else { return None };
        Self::new(block)
    }

    /// The count of its numbers, and then each in as few bytes as it needs. Most need one.
    pub fn packed(&self) -> &[u8] {
        &self.0.packed
    }

    pub fn digest(&self) -> Digest {
        self.0.digest
    }

    pub fn block(&self) -> &[Lanes] {
        bytemuck::cast_slice(&self.0.lines)
    }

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
pub struct OwnedWithNetwork<P>(pub P, pub Weights);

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
