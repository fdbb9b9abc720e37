//! The player image in a microcontroller's flash.
//!
//! Firmware reserves a section for its player, so that a new one needs no recompiling. The section
//! holds a 40-byte [`header`], the phenotype and any network, and then any [`Book`] with a
//! [header of its own](book_header). All are read in place.
//!
//! ```
//! use broodmate_core::embed::image::{Edition, Stored, self};
//! use broodmate_core::species::Species;
//! use broodmate_core::species::hybrid::Hybrid;
//!
//! let phenotype = Hybrid::express(&vec![1.0; Hybrid::BLUEPRINT.size()]);
//! let bytes = bytemuck::bytes_of(&phenotype);
//! let section = [&image::header(Edition::of::<Hybrid>(), bytes), bytes].concat();
//! assert_eq!(Stored::read(&section)?.edition().species(), "hybrid");
//! # Ok::<(), image::Fault>(())
//! ```

mod edition;
mod manifest;

use core::fmt;

use bytemuck::{Pod, Zeroable, bytes_of};
pub use edition::Edition;
pub use manifest::Manifest;

use super::{Book, BookEntry, LoadedPlayer, checksum};
use crate::nnue::Network;
use crate::species::Species;

const MAGIC: [u8; 8] = *b"BROODMAT";
const FORMAT: u32 = 1;
const BOOK_MAGIC: [u8; 4] = *b"BOOK";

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

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct BookHeader {
    magic: [u8; 4],
    length: u32,
    checksum: u32,
}

/// The header for `phenotype`, which includes the bytes of any network.
pub fn header(edition: Edition, phenotype: &[u8]) -> [u8; 40] {
    let (length, checksum) = (phenotype.len() as u32, checksum([bytes_of(&edition), phenotype]));
    bytemuck::cast(Header { magic: MAGIC, format: FORMAT, edition, length, checksum })
}

/// The header for a book of these entries.
pub fn book_header(entries: &[BookEntry]) -> [u8; 12] {
    let bytes = bytemuck::cast_slice(entries);
    let (length, checksum) = (bytes.len() as u32, checksum([&BOOK_MAGIC, bytes]));
    bytemuck::cast(BookHeader { magic: BOOK_MAGIC, length, checksum })
}

/// The book that `bytes` start with. It is empty if they are blank.
fn read_book(bytes: &[u8]) -> Option<Book<'_>> {
    if is_blank(&bytes[..bytes.len().min(size_of::<BookHeader>())]) {
        return Some(Book::default());
    }
    let (head, rest) = bytes.split_at_checked(size_of::<BookHeader>())?;
    let header: BookHeader = bytemuck::pod_read_unaligned(head);
    let entries = rest.get(..header.length as usize)?;
    (header.checksum == checksum([&header.magic, entries])).then_some(())?;
    bytemuck::try_cast_slice(entries).ok().map(Book)
}

/// Whether all bytes are alike, as in erased flash.
fn is_blank(bytes: &[u8]) -> bool {
    bytes.iter().all(|&byte| byte == bytes[0])
}

/// A player image whose checksums are correct.
#[derive(Clone, Copy, Debug)]
pub struct Stored<'a> {
    edition: Edition,
    checksum: u32,
    /// With any network.
    phenotype: &'a [u8],
    book: Book<'a>,
}

impl<'a> Stored<'a> {
    /// Checks a section, at any alignment.
    pub fn read(section: &'a [u8]) -> Result<Self, Fault> {
        let (head, rest) = section.split_at_checked(size_of::<Header>()).ok_or(Fault::Empty)?;
        let Header { magic, format, edition, length, checksum: expected } =
            bytemuck::pod_read_unaligned(head);
        if is_blank(head) {
            return Err(Fault::Empty);
        } else if magic == MAGIC && format != FORMAT {
            return Err(Fault::Foreign);
        }
        let (phenotype, rest) = rest.split_at_checked(length as usize).ok_or(Fault::Damaged)?;
        if magic != MAGIC || expected != checksum([bytes_of(&edition), phenotype]) {
            return Err(Fault::Damaged);
        }
        Ok(Self {
            edition,
            checksum: expected,
            phenotype,
            book: read_book(rest).ok_or(Fault::Damaged)?,
        })
    }

    /// Its species and version.
    pub fn edition(&self) -> Edition {
        self.edition
    }

    /// Its CRC-32, which tells it from other players.
    pub fn checksum(&self) -> u32 {
        self.checksum
    }

    /// The player with its network and its book, if it is of `S` and has this build's layout.
    pub fn load<S: Species<Phenotype: Pod>>(&self) -> Result<LoadedPlayer<'a, S::Game>, Fault> {
        self.load_from::<S>(self.phenotype::<S>()?)
    }

    /// The same, from `phenotype`, which may be a copy of the image's own.
    pub(super) fn load_from<S: Species<Phenotype: Pod>>(
        &self,
        phenotype: &'a [u8],
    ) -> Result<LoadedPlayer<'a, S::Game>, Fault> {
        let network = match &self.phenotype[phenotype.len()..] {
            [] => None,
            bytes => Some(Network::from_bytes(bytes).ok_or(Fault::Network)?),
        };
        let linear: &S::Phenotype =
            bytemuck::try_from_bytes(phenotype).or(Err(Fault::Misaligned))?;
        Ok(LoadedPlayer { linear, network, book: self.book })
    }

    /// The bytes of the phenotype alone.
    pub(super) fn phenotype<S: Species>(&self) -> Result<&'a [u8], Fault> {
        if !self.edition.is_loadable_as::<S>() {
            return Err(Fault::Foreign);
        }
        self.phenotype.get(..size_of::<S::Phenotype>()).ok_or(Fault::Damaged)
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
    /// It cannot be read in place, as its address is not a multiple of 8.
    Misaligned,
    /// The features `small-code` or `narrow-network` have left out what its network needs.
    Network,
}

impl fmt::Display for Fault {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Self::Empty => "the player section is empty",
            Self::Damaged => "the player section is damaged",
            Self::Foreign => "the player is of a species or version that this firmware lacks",
            Self::Misaligned => "the player is misaligned",
            Self::Network => "the player's network is too large for this build",
        })
    }
}

impl core::error::Error for Fault {}

#[cfg(test)]
mod tests {
    use std::vec;
    use std::vec::Vec;

    use super::*;
    use crate::game::Game;
    use crate::game::chess::Chess;
    use crate::species::hybrid::Hybrid;

    fn section(edition: Edition) -> Vec<u8> {
        let phenotype = Hybrid::express(&vec![1.0; Hybrid::BLUEPRINT.size()]);
        let bytes = bytemuck::bytes_of(&phenotype);
        let book = [BookEntry::new(Chess::start().hash(), Chess::start().legal_moves()[0], 3)];
        [&header(edition, bytes), bytes, &book_header(&book), bytemuck::cast_slice(&book)].concat()
    }

    fn fault(section: &[u8]) -> Option<Fault> {
        Stored::read(section).and_then(|stored| stored.load::<Hybrid>()).err()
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
        let shifted = [&[0], &section(Edition::of::<Hybrid>())[..]].concat();
        assert_eq!(fault(&shifted[1..]), Some(Fault::Misaligned));
    }
}
