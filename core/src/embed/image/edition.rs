//! The version check between the writer of a player image and the firmware that reads it.

use bytemuck::{Pod, Zeroable};

use super::FORMAT;
use crate::embed::CRC;
use crate::game::Game;
use crate::species::Species;

/// Raise it with any change to the moves that a phenotype plays in a board's memory, or to their
/// cost in ticks. A test pins node counts as a reminder.
const SEARCH_REVISION: u32 = 3;
/// The same for a game whose moves are all quiet.
const QUIET_SEARCH_REVISION: u32 = 4;
/// That of version 0.1.0. Its phenotypes have the same layout as today's.
const FIRST_SEARCH_REVISION: u32 = 3;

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
        let is_quiet = !S::Game::HAS_NOISY_MOVES;
        Self::at_revision::<S>(if is_quiet { QUIET_SEARCH_REVISION } else { SEARCH_REVISION })
    }

    /// Whether this build can load a player of `S` in this edition.
    pub(super) fn is_loadable_as<S: Species>(&self) -> bool {
        let (own, first) =
            const { (Self::of::<S>(), Self::at_revision::<S>(FIRST_SEARCH_REVISION)) };
        self.species == own.species
            && (self.fingerprint == own.fingerprint || self.fingerprint == first.fingerprint)
    }

    const fn at_revision<S: Species>(search_revision: u32) -> Self {
        let crc = CRC;
        let mut digest = crc.digest();
        // In the machine's own byte order, as a phenotype is.
        digest.update(&FORMAT.to_ne_bytes());
        digest.update(&search_revision.to_ne_bytes());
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
