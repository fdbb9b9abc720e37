//! A firmware's ELF file, and the player in it.

use std::fs;
use std::ops::Range;
use std::path::Path;

use broodmate_base::{Error, Result};
use broodmate_core::embed::image::{Edition, Manifest};
use broodmate_model::{BoardTools, PlayerImage, Programmer};
use object::elf::PT_LOAD;
use object::read::elf::{ElfFile32, ProgramHeader};
use object::{Architecture, LittleEndian, Object, ObjectSection};

use crate::stack::Stack;

/// The value of an erased byte of flash.
pub(crate) const ERASED: u8 = 0xFF;
/// No microcontroller's flash is larger.
const MAX_FLASH_BYTES: usize = 16 << 20;

/// A firmware image for one board.
pub struct Firmware {
    pub(crate) tools: BoardTools,
    elf: Vec<u8>,
    manifest: Manifest,
    /// The byte range of the `.player` section in `elf`.
    section: Range<usize>,
    /// Each loadable segment: its offset from `origin` in flash, and its byte range in `elf`.
    segments: Vec<(usize, Range<usize>)>,
    origin: u32,
    static_ram: u64,
    stack: Option<Stack>,
}

impl Firmware {
    /// Reads an ELF file. It must be for this board, and have enough stack for the deepest search.
    pub fn read(path: &Path, tools: BoardTools) -> Result<Self> {
        let elf = fs::read(path).map_err(|error| Error::file(path, error))?;
        let firmware = Self::parse(elf, tools).ok_or_else(|| {
            Error::new("this is not an ELF file of Broodmate's firmware")
                .at(path.display())
                .help("give one that `flash --out FILE.elf` wrote, or leave --firmware out")
        })?;
        let (found, wanted, plies) = (firmware.manifest.board(), tools.label(), tools.board.plies);
        if found != wanted {
            return Err(Error::new(format!("this firmware is for {found}, not {wanted}"))
                .at(path.display())
                .help("give another firmware, or leave --firmware out"));
        }
        if let Some(Stack { needed, size }) =
            firmware.stack.filter(|stack| stack.needed > stack.size)
        {
            return Err(Error::new(format!(
                "a line of {plies} plies can need {needed} bytes of stack, and this firmware has {size}"
            ))
            .at(path.display())
            .help("build it from this version's source; if you changed that, lower the board's `plies` or `memory-kib`"));
        }
        Ok(firmware)
    }

    fn parse(elf: Vec<u8>, tools: BoardTools) -> Option<Self> {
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
        let segments = loaded.scan(0, |total, segment| {
            let Some(range) = within_file(segment.file_range(LittleEndian)) else {
                return Some(None);
            };
            // Espressif's boot loader maps segments that follow one another in flash.
            let offset = match tools.programmer {
                Programmer::EspIdf(_) => *total,
                _ => (segment.p_paddr(LittleEndian) - origin) as usize,
            };
            *total += range.len();
            Some((offset + range.len() <= MAX_FLASH_BYTES).then_some((offset, range)))
        });
        let segments = segments.collect::<Option<_>>()?;
        let statics = [".data", ".bss", ".uninit"].map(|name| file.section_by_name(name));
        let static_ram = statics.iter().flatten().map(ObjectSection::size).sum();
        let is_arm = file.architecture() == Architecture::Arm;
        let stack = is_arm.then(|| Stack::of(&file, tools.board.plies)).flatten();
        Some(Self { tools, elf, manifest, section, segments, origin, static_ram, stack })
    }

    /// The bytes that are reserved for a player.
    pub fn room(&self) -> usize {
        self.section.len()
    }

    /// Replaces the player in the image.
    pub fn install(&mut self, player: &PlayerImage) -> Result<()> {
        let mut bytes = player.bytes();
        let (board, species, capacity) =
            (self.tools.board.name, player.edition.species(), self.section.len());
        let editions = self.manifest.editions();
        let playable = editions.iter().map(Edition::species).collect::<Vec<_>>();
        let help = format!("choose a larger board, or a player of: {}", playable.join(", "));
        if bytes.len() > capacity {
            let needed = bytes.len();
            return Err(Error::new(format!(
                "this {species} player takes {needed} bytes, and {board} has room for {capacity}"
            ))
            .help(help));
        } else if !playable.contains(&species) {
            return Err(
                Error::new(format!("the firmware for {board} does not play {species}")).help(help)
            );
        } else if !editions.contains(&player.edition) {
            return Err(Error::new(format!("the firmware plays another version of {species}"))
                .help("build the firmware and this program from the same source"));
        }
        bytes.resize(capacity, ERASED);
        self.elf[self.section.clone()].copy_from_slice(&bytes);
        Ok(())
    }

    pub(crate) fn elf(&self) -> &[u8] {
        &self.elf
    }

    /// The bytes of RAM taken by statics. The rest is stack.
    pub fn static_ram(&self) -> u64 {
        self.static_ram
    }

    /// The stack bound, if this is Arm code and has its symbols.
    pub fn stack(&self) -> Option<Stack> {
        self.stack
    }

    /// The address of the first byte of [`flash`](Self::flash).
    pub(crate) fn origin(&self) -> u32 {
        self.origin
    }

    /// The contents of the board's flash, with gaps left erased.
    pub fn flash(&self) -> Vec<u8> {
        let end = self.segments.iter().map(|(offset, range)| offset + range.len()).max();
        let mut flash = vec![ERASED; end.unwrap_or(0)];
        for (offset, range) in &self.segments {
            flash[*offset..][..range.len()].copy_from_slice(&self.elf[range.clone()]);
        }
        flash
    }
}
