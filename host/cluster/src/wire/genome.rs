//! Whole genomes, which a worker asks for by their hash when it lacks them.

use broodmate_model::{AnySpecies, Individual, Weights};
use ring::digest::{Context, SHA256};
use serde::{Deserialize, Serialize};

use super::Id;

/// The SHA-256 of a species' name and a genome's bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Hash([u8; 32]);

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
pub struct Wanted {
    pub worker: Id,
    pub hashes: Vec<Hash>,
}

#[derive(Serialize, Deserialize)]
pub enum Piece {
    /// From `offset` bytes into a genome, which is little-endian reals and then any packed network.
    Part { hash: Hash, offset: usize, bytes: Vec<u8>, is_last: bool },
    /// No open job has this genome.
    Unwanted(Hash),
}

impl Piece {
    /// More than the rest of a message takes.
    const OVERHEAD: usize = 64;

    /// A genome in messages that fit the `room`.
    pub fn all(hash: Hash, member: &Individual, room: usize) -> Vec<Self> {
        let (whole, size) = (bytes(member), room.saturating_sub(Self::OVERHEAD).max(1));
        let part = |(place, bytes): (usize, &[u8])| Self::Part {
            hash,
            offset: place * size,
            bytes: bytes.into(),
            is_last: (place + 1) * size >= whole.len(),
        };
        whole.chunks(size).enumerate().map(part).collect()
    }
}
