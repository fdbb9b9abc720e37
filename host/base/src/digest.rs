//! A stable hash, to detect changed content.

use std::fmt;

use broodmate_core::Seed;

/// A 64-bit hash that is the same on every machine and in every version. It guards against
/// accidents, not against forgery.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Digest(Seed);

impl Digest {
    /// Adds `bytes` to the hash.
    #[must_use]
    pub fn with(self, bytes: impl AsRef<[u8]>) -> Self {
        self.with_bytes(bytes.as_ref())
    }

    /// Not generic, so that it is optimised whoever calls it.
    fn with_bytes(self, bytes: &[u8]) -> Self {
        let word = |chunk: &[u8]| chunk.iter().fold(0, |word, &byte| word << 8 | u64::from(byte));
        Self(bytes.chunks(8).map(word).fold(self.0.branch(bytes.len() as u64), Seed::branch))
    }

    /// The hash as a number.
    pub fn bits(self) -> u64 {
        self.0.0
    }
}

impl fmt::Display for Digest {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{:016x}", self.0.0)
    }
}
