//! The player image in a microcontroller's flash.
//!
//! Firmware reserves a section for its player, so that a new one needs no recompiling. The section
//! holds a 40-byte [`header`], the phenotype and any network, which are read in place.
//!
//! ```
//! use broodmate_core::embed::image::{Edition, Stored, self};
//! use broodmate_core::species::Species;
//! use broodmate_core::species::hybrid::Hybrid;
//!
//! let phenotype = Hybrid::express(&vec![1.0; Hybrid::BLUEPRINT.size()]);
//! let bytes = bytemuck::bytes_of(&phenotype);
//! let section = [&image::header(Edition::of::<Hybrid>(), bytes), bytes].concat();
//! assert_eq!(Stored::read(&section)?.player::<Hybrid>()?, &phenotype);
//! # Ok::<(), image::Fault>(())
//! ```

mod edition;
mod manifest;

use core::fmt;

use bytemuck::{Pod, Zeroable};
use crc::{CRC_32_ISO_HDLC, Crc, NoTable};
pub use edition::Edition;
pub use manifest::Manifest;

use crate::nnue::{self, Network};
use crate::species::Species;

const MAGIC: [u8; 8] = *b"BROODMAT";
const FORMAT: u32 = 1;
/// Table-free: it runs once, at start-up, and a table takes 1 KiB.
const CRC: Crc<u32, NoTable> = Crc::<u32, NoTable>::new(&CRC_32_ISO_HDLC);

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Header {
    magic: [u8; 8],
    format: u32,
    edition: Edition,
    length: u32,
    /// Of the edition and the phenotype.
    checksum: u32,
}

/// The header for `phenotype`, which includes the bytes of any network.
pub fn header(edition: Edition, phenotype: &[u8]) -> [u8; 40] {
    let (length, checksum) = (phenotype.len() as u32, checksum(edition, phenotype));
    bytemuck::cast(Header { magic: MAGIC, format: FORMAT, edition, length, checksum })
}

fn checksum(edition: Edition, phenotype: &[u8]) -> u32 {
    let crc = CRC;
    let mut digest = crc.digest();
    digest.update(bytemuck::bytes_of(&edition));
    digest.update(phenotype);
    digest.finalize()
}

/// A player image whose checksum is correct.
#[derive(Clone, Copy, Debug)]
pub struct Stored<'a> {
    edition: Edition,
    checksum: u32,
    phenotype: &'a [u8],
}

impl<'a> Stored<'a> {
    /// Checks a section, which must be aligned as its phenotype needs.
    pub fn read(section: &'a [u8]) -> Result<Self, Fault> {
        let (head, rest) = section.split_at_checked(size_of::<Header>()).ok_or(Fault::Empty)?;
        let header: Header = bytemuck::pod_read_unaligned(head);
        if head.iter().all(|&byte| byte == head[0]) {
            return Err(Fault::Empty);
        } else if header.magic == MAGIC && header.format != FORMAT {
            return Err(Fault::Foreign);
        }
        let is_intact = |phenotype: &&[u8]| {
            header.magic == MAGIC && header.checksum == checksum(header.edition, phenotype)
        };
        let phenotype = rest.get(..header.length as usize).filter(is_intact);
        let Header { edition, checksum, .. } = header;
        Ok(Self { edition, checksum, phenotype: phenotype.ok_or(Fault::Damaged)? })
    }

    /// Its species and version.
    pub fn edition(&self) -> Edition {
        self.edition
    }

    /// Its CRC-32, which tells it from other players.
    pub fn checksum(&self) -> u32 {
        self.checksum
    }

    /// The player, if it is of this build's edition of `S`.
    pub fn player<S: Species<Phenotype: Pod>>(&self) -> Result<&'a S::Phenotype, Fault> {
        if self.edition != const { Edition::of::<S>() } {
            return Err(Fault::Foreign);
        }
        let bytes = self.phenotype.get(..size_of::<S::Phenotype>()).ok_or(Fault::Damaged)?;
        bytemuck::try_from_bytes(bytes).map_err(|_| Fault::Damaged)
    }

    /// The network that follows a [`player`](Self::player) of `S`, if one does.
    pub fn network<S: Species>(&self) -> Option<Network<'a>> {
        let bytes = self.phenotype.get(size_of::<S::Phenotype>()..).filter(|_| nnue::ENABLED)?;
        Network::new(bytemuck::try_cast_slice(bytes).ok()?)
    }
}

/// Why a section cannot be played from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum Fault {
    /// Nothing was ever written to it.
    Empty,
    /// It is truncated, or its checksum is wrong.
    Damaged,
    /// It is of another species, or was written by another version.
    Foreign,
}

impl fmt::Display for Fault {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Self::Empty => "the player section is empty",
            Self::Damaged => "the player section is damaged",
            Self::Foreign => "the player is of a species or version that this firmware lacks",
        })
    }
}

impl core::error::Error for Fault {}

#[cfg(test)]
mod tests {
    use std::vec;
    use std::vec::Vec;

    use super::*;
    use crate::species::hybrid::Hybrid;

    fn section(edition: Edition) -> Vec<u8> {
        let phenotype = Hybrid::express(&vec![1.0; Hybrid::BLUEPRINT.size()]);
        let bytes = bytemuck::bytes_of(&phenotype);
        [&header(edition, bytes), bytes].concat()
    }

    fn fault(section: &[u8]) -> Option<Fault> {
        Stored::read(section).and_then(|stored| stored.player::<Hybrid>()).err()
    }

    #[test]
    fn damage_to_any_byte_is_noticed() {
        let mut section = section(Edition::of::<Hybrid>());
        assert_eq!(fault(&section), None);
        for place in 0..section.len() {
            section[place] ^= 4;
            let expected = if (8..12).contains(&place) { Fault::Foreign } else { Fault::Damaged };
            assert_eq!(fault(&section), Some(expected), "byte {place}");
            section[place] ^= 4;
        }
        assert_eq!(fault(&section[..100]), Some(Fault::Damaged));
    }

    #[test]
    fn erased_flash_and_other_editions_are_told_from_damage() {
        assert_eq!(fault(&[0xFF; 4096]), Some(Fault::Empty));
        assert_eq!(fault(&section(Edition::zeroed())), Some(Fault::Foreign));
    }
}
