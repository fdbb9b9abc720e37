//! The genomes that a worker has, and those that it is downloading.

use std::collections::HashMap;

use broodmate_base::{Error, Result};
use broodmate_core::genome::GenomeId;
use broodmate_formats::blobs;
use broodmate_model::{AnySpecies, Genome, Individual, Weights};

use crate::messages::Hash;

/// An approximate LRU cache with two generations, within a budget of bytes.
pub(crate) struct GenomeCache {
    /// When this fills half the budget, it replaces `older`.
    newer: HashMap<Hash, Individual>,
    older: HashMap<Hash, Individual>,
    newer_bytes: usize,
    budget: usize,
}

impl GenomeCache {
    pub fn new(budget: usize) -> Self {
        Self { newer: HashMap::new(), older: HashMap::new(), newer_bytes: 0, budget }
    }

    pub fn get(&mut self, hash: Hash) -> Option<Individual> {
        if let Some(member) = self.older.remove(&hash) {
            self.add(hash, member);
        }
        self.newer.get(&hash).cloned()
    }

    pub fn add(&mut self, hash: Hash, member: Individual) {
        let bytes = size_in_bytes(&member);
        if self.newer_bytes + bytes > self.budget / 2 {
            (self.older, self.newer_bytes) = (std::mem::take(&mut self.newer), 0);
        }
        self.newer_bytes += bytes;
        self.newer.insert(hash, member);
    }
}

fn size_in_bytes(member: &Individual) -> usize {
    let network =
        member.weights().map_or(0, |network| size_of_val(network.block()) + network.packed().len());
    size_of_val(member.genome().values()) + network
}

/// A genome that is arriving in pieces.
pub(crate) struct Download {
    species: AnySpecies,
    bytes: Vec<u8>,
}

impl Download {
    pub fn of(species: AnySpecies) -> Self {
        Self { species, bytes: Vec::new() }
    }

    /// Adds a piece, and returns the genome once it is complete and matches its hash. A piece that
    /// is out of order is dropped, and requested again later.
    pub fn add(
        &mut self,
        hash: Hash,
        offset: usize,
        piece: &[u8],
        is_last: bool,
    ) -> Result<Option<Individual>> {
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
        let member = self.read(&bytes).filter(|_| Hash::of_bytes(self.species, &bytes) == hash);
        member.map(Some).ok_or_else(|| Error::new("it does not match its hash"))
    }

    fn read(&self, bytes: &[u8]) -> Option<Individual> {
        let (species, blueprint) = (self.species, self.species.blueprint());
        let (values, packed) = bytes.split_at_checked(blueprint.size() * size_of::<f32>())?;
        let network = match packed {
            [] => None,
            _ => Some(Weights::unpack(packed).filter(|network| species.accepts_network(network))?),
        };
        let genome = Genome::new(blueprint, blobs::to_reals(values))?;
        Some(Individual::new(GenomeId(0), species, genome).with_network(network))
    }
}

#[cfg(test)]
mod tests {
    use broodmate_model::SpeciesCatalogue;
    use broodmate_store::find_genome;

    use super::*;
    use crate::messages::Piece;

    fn champion() -> Individual {
        find_genome("champion", &SpeciesCatalogue::default()).unwrap()
    }

    #[test]
    fn a_genome_arrives_only_whole_and_true_to_its_hash() {
        let champion = champion();
        let (hash, mut download) = (Hash::of(&champion), Download::of(champion.species()));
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
            bytes[7] ^= 1;
        });
        assert_eq!(flipped.unwrap_err().to_string(), "it does not match its hash");
        assert_eq!(send(|_| {}).unwrap().unwrap().digest(), champion.digest());
    }

    #[test]
    fn the_genomes_that_were_used_last_are_kept() {
        let champion = champion();
        let hash = |number: u8| Hash::of_bytes(champion.species(), &[number]);
        let mut cache = GenomeCache::new(4 * size_in_bytes(&champion));
        for number in 0..9 {
            cache.add(hash(number), champion.clone());
            assert!(cache.get(hash(0)).is_some());
            assert!(cache.newer.len() + cache.older.len() <= 4);
        }
        assert!(cache.get(hash(1)).is_none());
    }
}
