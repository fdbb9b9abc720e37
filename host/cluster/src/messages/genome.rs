//! Whole genomes, which a worker asks for by their hash when it lacks them.

use broodmate_model::{AnySpecies, Individual, Weights};
use ring::digest::{Context, SHA256};
use serde::{Deserialize, Serialize};

use super::Id;

/// The SHA-256 of a species' name and a genome's bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Hash([u8; 32]);

impl Hash {
    pub fn of(member: &Individual) -> Self {
        Self::of_bytes(member.species(), &bytes(member))
    }

    pub fn of_bytes(species: AnySpecies, values: &[u8]) -> Self {
        let mut context = Context::new(&SHA256);
        context.update(species.blueprint().name.as_bytes());
        context.update(values);
        Self(context.finish().as_ref().try_into().expect("SHA-256 has 32 bytes"))
    }
}

fn bytes(member: &Individual) -> Vec<u8> {
    let values = member.genome().values().iter().map(|value| value.to_le_bytes());
    let network = member.weights().map(Weights::packed).unwrap_or_default();
    [values.collect::<Vec<_>>().as_flattened(), network].concat()
}

/// The genomes that a worker asks for.
#[derive(Serialize, Deserialize)]
pub(crate) struct Wanted {
    pub worker: Id,
    pub hashes: Vec<Hash>,
}

#[derive(Serialize, Deserialize)]
pub(crate) enum Piece {
    /// The bytes from `offset` of a genome: little-endian `f32` values, then any packed network.
    Part { hash: Hash, offset: usize, bytes: Vec<u8>, is_last: bool },
    /// No open job has this genome.
    Unwanted(Hash),
}

impl Piece {
    /// An upper bound on the size of a message without its `bytes`.
    const OVERHEAD: usize = 64;

    /// Splits a genome into messages that fit `max_payload`.
    pub fn all(hash: Hash, member: &Individual, max_payload: usize) -> Vec<Self> {
        let (whole, size) = (bytes(member), max_payload.saturating_sub(Self::OVERHEAD).max(1));
        let part = |(index, bytes): (usize, &[u8])| Self::Part {
            hash,
            offset: index * size,
            bytes: bytes.into(),
            is_last: (index + 1) * size >= whole.len(),
        };
        whole.chunks(size).enumerate().map(part).collect()
    }
}
