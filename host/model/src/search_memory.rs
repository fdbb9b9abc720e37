//! Memory for the transposition table and the other search tables.

use broodmate_base::{Error, Result};
use memmap2::MmapMut;

/// Zeroed memory for a search, on huge pages where the system has them. A transposition table is
/// read at random, so on small pages nearly every probe is a TLB miss.
pub struct SearchMemory(MmapMut);

impl SearchMemory {
    /// The most that may be asked for, in MiB.
    pub const MAX_MEBIBYTES: u32 = 16_384;

    /// Allocates this many MiB.
    pub fn new(mebibytes: u32) -> Result<Self> {
        let map =
            MmapMut::map_anon((mebibytes as usize).saturating_mul(1 << 20)).map_err(|_| {
                Error::new(format!("there is no room for {mebibytes} MiB"))
                    .help("choose a smaller hash")
            })?;
        // Only a hint, which affects speed alone.
        #[cfg(target_os = "linux")]
        let _ = map.advise(memmap2::Advice::HugePage);
        let mut memory = Self(map);
        // Touching the pages now avoids page faults during a timed search.
        memory.clear();
        Ok(memory)
    }

    /// The memory, as the search takes it.
    pub fn words(&mut self) -> &mut [u64] {
        bytemuck::cast_slice_mut(&mut self.0)
    }

    /// Zeroes the memory, as for a new game.
    pub fn clear(&mut self) {
        self.0.fill(0);
    }
}
