//! Memory for long searches.

use broodmate_base::{Error, Result};
use memmap2::MmapMut;

/// Zeroed words for a search. Where the system has huge pages they are asked for: a transposition
/// table is read at random, and on small pages nearly every read also misses the address cache.
pub struct SearchMemory(MmapMut);

impl SearchMemory {
    /// The most that may be asked for, in MiB.
    pub const MAX_MEBIBYTES: u32 = 16_384;

    pub fn new(mebibytes: u32) -> Result<Self> {
        let map =
            MmapMut::map_anon((mebibytes as usize).saturating_mul(1 << 20)).map_err(|_| {
                Error::new(format!("there is no room for {mebibytes} MiB"))
                    .help("choose a smaller hash")
            })?;
        // Only a hint: without it the search is slower, and no different.
        #[cfg(target_os = "linux")]
        let _ = map.advise(memmap2::Advice::HugePage);
        let mut arena = Self(map);
        // Touching the pages now keeps their faults off the clock.
        arena.clear();
        Ok(arena)
    }

    pub fn words(&mut self) -> &mut [u64] {
        bytemuck::cast_slice_mut(&mut self.0)
    }

    pub fn clear(&mut self) {
        self.0.fill(0);
    }
}
