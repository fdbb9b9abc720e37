//! The assets that workers may ask for.

use std::collections::HashMap;

use crate::messages::{Asset, Hash};

#[derive(Default)]
pub(crate) struct AssetCache {
    /// Each asset, with the number of the last job that needs it.
    assets: HashMap<Hash, (Asset, u64)>,
    /// Hashes by address, so that an asset with many games is hashed once. This cache or an open
    /// job keeps each alive, so no address is reused.
    hashes: HashMap<usize, Hash>,
}

fn address(asset: &Asset) -> usize {
    match asset {
        Asset::Genome(member) => std::ptr::from_ref(member.genome()).addr(),
        Asset::Network(_, weights) => weights.block().as_ptr().addr(),
    }
}

impl AssetCache {
    /// Keeps `asset` until the job numbered `last` is closed.
    pub fn insert(&mut self, asset: Asset, last: u64) -> Hash {
        let hash = *self.hashes.entry(address(&asset)).or_insert_with(|| asset.hash());
        let (_, until) = self.assets.entry(hash).or_insert((asset, last));
        *until = last.max(*until);
        hash
    }

    pub fn get(&self, hash: Hash) -> Option<&Asset> {
        self.assets.get(&hash).map(|(asset, _)| asset)
    }

    /// Drops the assets that only closed jobs need. Call it whenever jobs are closed.
    pub fn clear_before(&mut self, first_open: u64) {
        self.assets.retain(|_, (_, last)| *last >= first_open);
        self.hashes =
            self.assets.iter().map(|(&hash, (asset, _))| (address(asset), hash)).collect();
    }
}
