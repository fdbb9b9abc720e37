//! The stored state of NNUE training.

use std::ops::Range;

use broodmate_base::Result;
use broodmate_model::Step;
use broodmate_store::damaged;
use broodmate_trainer::FloatNetwork;
use serde::{Deserialize, Serialize};

use super::nnue_shape::Architecture;
use crate::{decode, encode};

/// The first byte of a state. In version 0.1.0 that was the length of a list, and never zero.
const MARK: u8 = 0;

/// Follows the mark. After it come the network's three vectors, as little-endian `f32`s.
#[derive(Serialize, Deserialize)]
struct Header {
    /// The first step that the network has not been trained at.
    next: u64,
    width: usize,
    has_handcrafted: bool,
    batches: u64,
}

/// The state as version 0.1.0 stored it.
#[derive(Deserialize)]
struct Released {
    /// The steps of each part of the replay buffer, and the ID of a champion.
    shards: Vec<(Range<u64>, u64)>,
    network: Option<([Vec<[f32; 32]>; 3], u64)>,
}

/// The stored form of `network`, which has been trained at every step before `next`.
pub(super) fn write(network: &FloatNetwork, next: Step) -> Result<Vec<u8>> {
    let (shape, batches) = (network.shape(), network.batches());
    let header = Header {
        next: next.0,
        width: shape.width(),
        has_handcrafted: shape.has_handcrafted(),
        batches,
    };
    let mut bytes = encode(&(MARK, header))?;
    network.write_vectors(&mut bytes);
    Ok(bytes)
}

/// The inverse of [`write()`].
pub(super) fn read(bytes: &[u8], architecture: &Architecture) -> Result<(FloatNetwork, Step)> {
    let state = match bytes.strip_prefix(&[MARK]) {
        Some(rest) => read_current(rest, architecture),
        None => migrate(decode(bytes)?, architecture),
    };
    state.ok_or_else(|| damaged("its network's training state"))
}

fn read_current(bytes: &[u8], architecture: &Architecture) -> Option<(FloatNetwork, Step)> {
    let (header, vectors) = postcard::take_from_bytes::<Header>(bytes).ok()?;
    let shape = architecture.shape_of(header.width)?.with_handcrafted(header.has_handcrafted);
    Some((
        FloatNetwork::read_vectors(shape, &architecture.patterns, vectors, header.batches)?,
        Step(header.next),
    ))
}

fn migrate(
    Released { shards, network }: Released,
    architecture: &Architecture,
) -> Option<(FloatNetwork, Step)> {
    let ((steps, _), (vectors, batches)) = (shards.last()?, network?);
    let shape = architecture.first_shape.with_handcrafted(false);
    // That version trained once `steps.end` was bred.
    Some((
        FloatNetwork::from_vectors(shape, &architecture.patterns, vectors, batches)?,
        Step(steps.end.checked_add(1)?),
    ))
}
