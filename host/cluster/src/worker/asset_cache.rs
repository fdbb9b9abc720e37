//! The assets that a worker has, and those that it is downloading.

use std::collections::HashMap;

use broodmate_base::{Error, Result};
use broodmate_model::AnySpecies;

use crate::messages::{Asset, Hash};

/// An approximate LRU cache with two generations, within a budget of bytes.
pub(crate) struct AssetCache {
    /// When this fills half the budget, it replaces `older`.
    newer: HashMap<Hash, Asset>,
    older: HashMap<Hash, Asset>,
    newer_bytes: usize,
    budget: usize,
}

impl AssetCache {
    pub fn new(budget: usize) -> Self {
        Self { newer: HashMap::new(), older: HashMap::new(), newer_bytes: 0, budget }
    }

    pub fn get(&mut self, hash: Hash) -> Option<Asset> {
        if let Some(asset) = self.older.remove(&hash) {
            self.add(hash, asset);
        }
        self.newer.get(&hash).cloned()
    }

    pub fn add(&mut self, hash: Hash, asset: Asset) {
        let bytes = size_in_bytes(&asset);
        if self.newer_bytes + bytes > self.budget / 2 {
            (self.older, self.newer_bytes) = (std::mem::take(&mut self.newer), 0);
        }
        self.newer_bytes += bytes;
        self.newer.insert(hash, asset);
    }
}

fn size_in_bytes(asset: &Asset) -> usize {
    match asset {
        Asset::Genome(own) => size_of_val(own.genome().values()),
        Asset::Network(_, weights) => size_of_val(weights.block()) + weights.packed().len(),
    }
}

/// An asset that is arriving in pieces.
pub(crate) struct Download {
    species: AnySpecies,
    bytes: Vec<u8>,
}

impl Download {
    pub fn of(species: AnySpecies) -> Self {
        Self { species, bytes: Vec::new() }
    }

    /// Adds a piece, and returns the asset once it is complete and matches its hash. A piece that
    /// is out of order is dropped, and requested again later.
    pub fn add(
        &mut self,
        hash: Hash,
        offset: usize,
        piece: &[u8],
        is_last: bool,
    ) -> Result<Option<Asset>> {
        /// More than the largest network takes.
        const MAX_BYTES: usize = 8 << 20;
        if offset == 0 {
            self.bytes.clear();
        }
        if offset != self.bytes.len() {
            return Ok(None);
        }
        self.bytes.extend(piece);
        if !is_last && self.bytes.len() < MAX_BYTES {
            return Ok(None);
        }
        let bytes = std::mem::take(&mut self.bytes);
        let asset = Asset::from_bytes(self.species, &bytes)
            .filter(|_| Hash::of(self.species, &bytes) == hash);
        asset.map(Some).ok_or_else(|| Error::new("it does not match its hash"))
    }
}

#[cfg(test)]
mod tests {
    use broodmate_model::SpeciesCatalogue;
    use broodmate_store::find_genome;

    use super::*;
    use crate::messages::Piece;

    fn champion() -> Asset {
        Asset::Genome(find_genome("champion", &SpeciesCatalogue::default()).unwrap())
    }

    #[test]
    fn an_asset_arrives_only_whole_and_true_to_its_hash() {
        let champion = champion();
        let (hash, mut download) = (champion.hash(), Download::of(champion.species()));
        let mut send = |corrupt: fn(&mut Vec<Piece>)| {
            let (mut pieces, mut last) = (Piece::all(hash, &champion, 1000), Ok(None));
            corrupt(&mut pieces);
            for piece in pieces {
                let Piece::Part { offset, bytes, is_last, .. } = piece else { unreachable!() };
                last = download.add(hash, offset, &bytes, is_last);
            }
            last
        };
        assert!(send(|pieces| drop(pieces.remove(1))).unwrap().is_none());
        let flipped = send(|pieces| {
            let Piece::Part { bytes, .. } = &mut pieces[2] else { unreachable!() };
            *bytes = bytes.iter().map(|byte| byte ^ 1).collect();
        });
        assert_eq!(flipped.unwrap_err().to_string(), "it does not match its hash");
        assert_eq!(send(|_| {}).unwrap().unwrap().to_bytes(), champion.to_bytes());
    }

    #[test]
    fn the_assets_that_were_used_last_are_kept() {
        let champion = champion();
        let hash = |number: u8| Hash::of(champion.species(), &[number]);
        let mut cache = AssetCache::new(4 * size_in_bytes(&champion));
        for number in 0..9 {
            cache.add(hash(number), champion.clone());
            assert!(cache.get(hash(0)).is_some());
            assert!(cache.newer.len() + cache.older.len() <= 4);
        }
        assert!(cache.get(hash(1)).is_none());
    }
}
