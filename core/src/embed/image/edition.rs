//! The version check between the writer of a player image and the firmware that reads it.

use bytemuck::{Pod, Zeroable};

use super::FORMAT;
use crate::embed::CRC;
use crate::species::Species;

/// Raise it with any change to the moves that a phenotype plays in a board's memory, or to their
/// cost in ticks. A test pins node counts as a reminder.
const SEARCH_REVISION: u32 = 4;

/// Identifies a species' layout and search in one build. Equal editions play alike.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Edition {
    species: Name,
    fingerprint: u32,
}

impl Edition {
    /// This build's edition of `S`.
    pub const fn of<S: Species>() -> Self {
        let crc = CRC;
        let mut digest = crc.digest();
        // In the machine's own byte order, as a phenotype is.
        digest.update(&FORMAT.to_ne_bytes());
        digest.update(&SEARCH_REVISION.to_ne_bytes());
        digest.update(&(size_of::<S::Phenotype>() as u32).to_ne_bytes());
        let mut genes = S::BLUEPRINT.genes;
        while let [gene, rest @ ..] = genes {
            digest.update(gene.name.as_bytes());
            digest.update(&(gene.size() as u32).to_ne_bytes());
            genes = rest;
        }
        Self { species: Name::new(S::BLUEPRINT.name), fingerprint: digest.finalize() }
    }

    /// A hash of the format, the search revision and the layout.
    pub fn fingerprint(&self) -> u32 {
        self.fingerprint
    }

    /// The name of its species, up to 16 bytes of it.
    pub fn species(&self) -> &str {
        self.species.as_str()
    }
}

/// The start of a text, padded with zeros.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub(super) struct Name([u8; 16]);

impl Name {
    pub const fn new(text: &str) -> Self {
        let (mut bytes, mut index) = ([0; 16], 0);
        while index < text.len() && index < bytes.len() {
            bytes[index] = text.as_bytes()[index];
            index += 1;
        }
        Self(bytes)
    }

    pub fn as_str(&self) -> &str {
        str::from_utf8(&self.0).map_or("?", |text| text.trim_end_matches('\0'))
    }
}
