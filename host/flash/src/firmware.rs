//! A firmware's ELF file, and the player in it.

use std::fs;
use std::ops::Range;
use std::path::Path;

use broodmate_base::{Error, Result};
use broodmate_core::embed::image::{self, Edition, Manifest};
use broodmate_core::search::Board;
use broodmate_model::{BoardTools, PlayerImage};
use object::elf::PT_LOAD;
use object::read::elf::{ElfFile32, ProgramHeader};
use object::{LittleEndian, Object, ObjectSection};

use crate::stack::Stack;

/// What flash holds where nothing is written.
pub const ERASED: u8 = 0xFF;
/// No microcontroller's flash is larger.
const MAX_FLASH_BYTES: usize = 16 << 20;

/// A firmware for one board.
pub struct Firmware {
    pub kit: BoardTools,
    elf: Vec<u8>,
    manifest: Manifest,
    /// The place of the player's section in `elf`.
    section: Range<usize>,
    /// Each part of `elf` that goes into flash, with its distance from `origin`.
    segments: Vec<(usize, Range<usize>)>,
    origin: u32,
    static_ram: u64,
    stack: Option<Stack>,
}

impl Firmware {
    /// Reads an ELF file, which must be for this board and have stack for its longest line.
    pub fn read(path: &Path, kit: BoardTools) -> Result<Self> {
        let elf = fs::read(path).map_err(|error| Error::file(path, error))?;
        let firmware = Self::parse(elf, kit).ok_or_else(|| {
            Error::new("this is not an ELF file of Broodmate's firmware")
                .at(path.display())
                .help("give one that `flash --out FILE.elf` wrote, or leave --firmware out")
        })?;
        let (board, Board { name, plies, .. }) = (firmware.manifest.board(), kit.board);
        if board != *name {
            return Err(Error::new(format!("this firmware is for {board}, not {name}"))
                .at(path.display())
                .help(format!("give --board {board}, or another firmware")));
        }
        if let Some(Stack { needed, size }) = firmware.stack.filter(|own| own.needed > own.size) {
            return Err(Error::new(format!(
                "a line of {plies} plies can need {needed} bytes of stack, and this firmware has {size}"
            ))
            .at(path.display())
            .help("build it from this version's source; if you changed that, lower the board's `plies` or `memory_words`"));
        }
        Ok(firmware)
    }

    fn parse(elf: Vec<u8>, kit: BoardTools) -> Option<Self> {
        let file = ElfFile32::<LittleEndian>::parse(&*elf).ok()?;
        let within_file = |(start, length): (u64, u64)| {
            (start + length <= elf.len() as u64).then(|| start as usize..(start + length) as usize)
        };
        let manifest = file.section_by_name(".manifest")?.data().ok()?;
        let manifest = bytemuck::try_pod_read_unaligned(manifest).ok()?;
        let section = within_file(file.section_by_name(".player")?.file_range()?)?;

        let loaded = file.elf_program_headers().iter().filter(|segment| {
            segment.p_type(LittleEndian) == PT_LOAD && segment.p_filesz(LittleEndian) > 0
        });
        let origin = loaded.clone().map(|segment| segment.p_paddr(LittleEndian)).min()?;
        origin.checked_add(MAX_FLASH_BYTES as u32)?;
        let segments = loaded.map(|segment| {
            let offset = (segment.p_paddr(LittleEndian) - origin) as usize;
            let place = within_file(segment.file_range(LittleEndian))?;
            (offset + place.len() <= MAX_FLASH_BYTES).then_some((offset, place))
        });
        let segments = segments.collect::<Option<_>>()?;
        let statics = [".data", ".bss", ".uninit"].map(|name| file.section_by_name(name));
        let static_ram = statics.iter().flatten().map(ObjectSection::size).sum();
        let stack = Stack::of(&file, kit.board.plies);
        Some(Self { kit, elf, manifest, section, segments, origin, static_ram, stack })
    }

    /// Writes `player` over the one it has.
    pub fn install(&mut self, player: &PlayerImage) -> Result<()> {
        let header = image::header(player.edition, &player.phenotype);
        let mut bytes = [&header[..], &player.phenotype].concat();
        let (board, species, room) =
            (self.kit.board.name, player.edition.species(), self.section.len());
        let editions = self.manifest.editions();
        let playable = editions.iter().map(Edition::species).collect::<Vec<_>>();
        let elsewhere = format!("choose a larger board, or a player of: {}", playable.join(", "));
        if bytes.len() > room {
            let needed = bytes.len();
            return Err(Error::new(format!(
                "this {species} player takes {needed} bytes, and {board} has room for {room}"
            ))
            .help(elsewhere));
        } else if !playable.contains(&species) {
            return Err(Error::new(format!("the firmware for {board} does not play {species}"))
                .help(elsewhere));
        } else if !editions.contains(&player.edition) {
            return Err(Error::new(format!("the firmware plays another version of {species}"))
                .help("build the firmware and this program from the same source"));
        }
        bytes.resize(room, ERASED);
        self.elf[self.section.clone()].copy_from_slice(&bytes);
        Ok(())
    }

    pub fn elf(&self) -> &[u8] {
        &self.elf
    }

    /// The bytes of RAM that are not left for the stack.
    pub fn static_ram(&self) -> u64 {
        self.static_ram
    }

    /// Its stack, unless its symbols were stripped.
    pub fn stack(&self) -> Option<Stack> {
        self.stack
    }

    /// The address of the first byte of [`flash`](Self::flash).
    pub fn origin(&self) -> u32 {
        self.origin
    }

    /// What the board's flash is to hold.
    pub fn flash(&self) -> Vec<u8> {
        let end = self.segments.iter().map(|(offset, place)| offset + place.len()).max();
        let mut flash = vec![ERASED; end.unwrap_or(0)];
        for (offset, place) in &self.segments {
            flash[*offset..][..place.len()].copy_from_slice(&self.elf[place.clone()]);
        }
        flash
    }
}
