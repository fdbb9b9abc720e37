//! Non-deterministic seeds.

use std::hash::{BuildHasher, RandomState};

use broodmate_core::Seed;

/// A seed that differs from call to call.
pub fn fresh_seed() -> Seed {
    Seed(RandomState::new().hash_one(()))
}
