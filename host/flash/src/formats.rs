//! The firmware file formats that flashing tools and boot loaders accept.

use std::fs;
use std::path::Path;

use broodmate_base::output::FileKind;
use broodmate_base::{Error, Result};
use broodmate_model::{BoardTools, Programmer};
use ihex::Record;
use tempfile::TempPath;

use crate::firmware::{ERASED, Firmware};

/// A firmware file format.
#[derive(Clone, Copy, Debug)]
pub enum Format {
    /// ELF, with symbols.
    Elf,
    /// Intel HEX.
    Hex,
    /// The raw contents of flash.
    Bin,
    /// UF2, for a boot loader that appears as a USB drive.
    Uf2 {
        /// The UF2 family ID of the chip.
        family: u32,
    },
}

impl Format {
    /// The format that the extension of `path` names, if the board takes it.
    pub fn of(path: &Path, tools: BoardTools) -> Result<Self> {
        let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
        let (name, refuse) = (tools.board.name, |cause: &str| Error::new(cause).at(path.display()));
        match (extension.to_str(), tools.programmer) {
            (Some("elf"), _) => Ok(Self::Elf),
            (Some("hex" | "bin" | "uf2"), Programmer::EspIdf(_)) => {
                Err(refuse(&format!("the firmware for {name} needs Espressif's boot loader"))
                    .help("write an .elf file, and give that to espflash or probe-rs"))
            }
            (Some("hex"), _) => Ok(Self::Hex),
            (Some("bin"), _) => Ok(Self::Bin),
            (Some("uf2"), &Programmer::Drive { family, .. }) => Ok(Self::Uf2 { family }),
            (Some("uf2"), _) => {
                Err(refuse(&format!("the firmware for {name} cannot boot from UF2"))
                    .help("write a .hex file, or leave --out off to program it through its probe"))
            }
            _ => Err(refuse("its extension names no format")
                .help("end the name in .elf, .hex, .bin or .uf2")),
        }
    }

    /// Recognises the files that one of this format may overwrite: those that hold a Broodmate
    /// player.
    pub fn file_kind(self) -> FileKind {
        const PLAYER: &[u8] = b"BROODMAT\x01\0\0\0";
        match self {
            Self::Elf => FileKind {
                name: "Broodmate's firmware in ELF",
                matches: |path| contains(path, b"\x7FELF", b".manifest\0"),
            },
            Self::Hex => FileKind {
                name: "Broodmate's firmware in Intel HEX",
                // "BROODMAT", which is aligned so that one record holds it.
                matches: |path| contains(path, b":", b"42524F4F444D4154"),
            },
            Self::Bin => FileKind {
                name: "a raw image of Broodmate's firmware",
                matches: |path| contains(path, b"", PLAYER),
            },
            Self::Uf2 { .. } => FileKind {
                name: "Broodmate's firmware in UF2",
                matches: |path| contains(path, b"UF2\n", &PLAYER[..8]),
            },
        }
    }
}

/// Whether a file begins with `start` and contains `part`.
pub(crate) fn contains(path: &Path, start: &[u8], part: &[u8]) -> bool {
    /// More than any firmware takes, even with its debugging information.
    const MAX_BYTES: u64 = 64 << 20;
    let is_small = fs::metadata(path).is_ok_and(|file| file.len() <= MAX_BYTES);
    is_small
        && fs::read(path).is_ok_and(|bytes| {
            bytes.starts_with(start) && bytes.windows(part.len()).any(|window| window == part)
        })
}

impl Firmware {
    /// The content of a file in `format`.
    pub fn encode(&self, format: Format) -> Result<Vec<u8>> {
        Ok(match format {
            Format::Elf => self.elf().into(),
            Format::Hex => hex(self.origin(), &self.flash())?.into(),
            Format::Bin => self.flash(),
            Format::Uf2 { family } => uf2(self.origin(), &self.flash(), family),
        })
    }

    /// Writes the ELF to a temporary file, which is deleted when the path is dropped.
    pub(crate) fn temporary_file(&self) -> Result<TempPath> {
        let file = tempfile::Builder::new().prefix("broodmate-").suffix(".elf").tempfile();
        let path =
            file.map_err(|error| Error::file(&std::env::temp_dir(), error))?.into_temp_path();
        fs::write(&path, self.elf()).map_err(|error| Error::file(&path, error))?;
        Ok(path)
    }
}

fn hex(origin: u32, flash: &[u8]) -> Result<String> {
    const ROW: usize = 16;
    let (mut records, mut bank) = (Vec::new(), None);
    for (row, address) in flash.chunks(ROW).zip((origin..).step_by(ROW)) {
        let upper = (address >> 16) as u16;
        if bank.replace(upper) != Some(upper) {
            records.push(Record::ExtendedLinearAddress(upper));
        }
        records.push(Record::Data { offset: address as u16, value: row.into() });
    }
    records.push(Record::EndOfFile);
    ihex::create_object_file_representation(&records).map_err(Error::new)
}

/// Microsoft's UF2: 512-byte blocks, each a header, a page, padding and a closing magic number.
fn uf2(origin: u32, flash: &[u8], family: u32) -> Vec<u8> {
    /// The RP2040's boot loader takes whole pages and nothing else.
    const PAGE: u32 = 256;
    const MAGIC: [u32; 3] = [0x0A32_4655, 0x9E5D_5157, 0x0AB1_6F30];
    const HAS_FAMILY: u32 = 0x2000;
    let (pages, mut file) = (flash.chunks(PAGE as usize), Vec::new());
    let count = pages.len() as u32;
    for (number, page) in (0..).zip(pages) {
        let (start, address) = (file.len(), origin + number * PAGE);
        let header = [MAGIC[0], MAGIC[1], HAS_FAMILY, address, PAGE, number, count, family];
        file.extend(header.map(u32::to_le_bytes).as_flattened());
        file.extend(page);
        file.resize(start + size_of_val(&header) + PAGE as usize, ERASED);
        file.resize(start + 508, 0);
        file.extend(MAGIC[2].to_le_bytes());
    }
    file
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_hex_file_changes_bank_where_the_address_does() {
        let expected = [
            ":020000040800F2",
            ":10FFF00001010101010101010101010101010101F1",
            ":020000040801F1",
            ":0100000001FE",
            ":00000001FF",
        ];
        assert_eq!(hex(0x0800_FFF0, &[1; 17]).unwrap().lines().collect::<Vec<_>>(), expected);
    }

    #[test]
    fn a_uf2_file_has_whole_numbered_pages() {
        let file = uf2(0x1000_0000, &[1; 257], 7);
        let (blocks, rest) = file.as_chunks::<512>();
        assert_eq!((blocks.len(), rest.len()), (2, 0));
        let head: [u32; 9] = bytemuck::pod_read_unaligned(&blocks[1][..36]);
        assert_eq!(
            head,
            [0x0A32_4655, 0x9E5D_5157, 0x2000, 0x1000_0100, 256, 1, 2, 7, 0xFFFF_FF01]
        );
        assert_eq!(blocks[1][508..], [0x30, 0x6F, 0xB1, 0x0A]);
    }
}
