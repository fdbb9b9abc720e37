//! The large parts of players, which a worker asks for by their hash when it lacks them.

use broodmate_core::genome::GenomeId;
use broodmate_formats::blobs;
use broodmate_model::{AnySpecies, Genome, Individual, Weights};
use bytes::Bytes;
use ring::digest::{Context, SHA256};
use serde::{Deserialize, Serialize};

use super::Id;

/// A genome changes at every step and its network seldom, so they travel apart.
#[derive(Clone, Debug)]
pub(crate) enum Asset {
    /// Any network that it has is ignored.
    Genome(Individual),
    Network(AnySpecies, Weights),
}

impl Asset {
    const GENOME: u8 = 0;
    const NETWORK: u8 = 1;

    /// A byte for its kind, and then little-endian `f32` values or a packed network.
    pub fn to_bytes(&self) -> Vec<u8> {
        match self {
            Self::Genome(member) => {
                [&[Self::GENOME], &blobs::from_reals(member.genome().values())[..]].concat()
            }
            Self::Network(_, weights) => [&[Self::NETWORK], weights.packed()].concat(),
        }
    }

    /// The inverse of [`to_bytes`](Self::to_bytes), if the asset suits `species`.
    pub fn from_bytes(species: AnySpecies, bytes: &[u8]) -> Option<Self> {
        match bytes.split_first()? {
            (&Self::GENOME, values) => {
                let genome = Genome::new(species.blueprint(), blobs::to_reals(values))?;
                Some(Self::Genome(Individual::new(GenomeId(0), species, genome)))
            }
            (&Self::NETWORK, packed) => Weights::unpack(packed)
                .filter(|weights| species.accepts_network(weights))
                .map(|weights| Self::Network(species, weights)),
            _ => None,
        }
    }

    pub fn species(&self) -> AnySpecies {
        match self {
            Self::Genome(member) => member.species(),
            Self::Network(species, _) => *species,
        }
    }

    pub fn hash(&self) -> Hash {
        Hash::of(self.species(), &self.to_bytes())
    }
}

/// The SHA-256 of a species' name and an asset's bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Hash([u8; 32]);

impl Hash {
    pub fn of(species: AnySpecies, bytes: &[u8]) -> Self {
        let mut context = Context::new(&SHA256);
        context.update(species.blueprint().name.as_bytes());
        context.update(bytes);
        Self(context.finish().as_ref().try_into().expect("SHA-256 has 32 bytes"))
    }
}

/// The assets that a worker asks for.
#[derive(Serialize, Deserialize)]
pub(crate) struct Wanted {
    pub worker: Id,
    pub hashes: Vec<Hash>,
}

#[derive(Serialize, Deserialize)]
pub(crate) enum Piece {
    /// The bytes from `offset` of an asset.
    Part { hash: Hash, offset: usize, bytes: Bytes, is_last: bool },
    /// No open job has this asset.
    Unwanted(Hash),
}

impl Piece {
    /// An upper bound on the size of a message without its `bytes`.
    const OVERHEAD: usize = 64;

    /// Splits an asset into messages that fit `max_payload`.
    pub fn all(hash: Hash, asset: &Asset, max_payload: usize) -> Vec<Self> {
        let (whole, size) = (asset.to_bytes(), max_payload.saturating_sub(Self::OVERHEAD).max(1));
        let part = |(index, bytes): (usize, &[u8])| Self::Part {
            hash,
            offset: index * size,
            bytes: Bytes::copy_from_slice(bytes),
            is_last: (index + 1) * size >= whole.len(),
        };
        whole.chunks(size).enumerate().map(part).collect()
    }
}
