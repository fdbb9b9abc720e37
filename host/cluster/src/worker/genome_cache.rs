//! The genomes that a worker has, and those on their way.

use std::collections::HashMap;

use broodmate_base::{Error, Result};
use broodmate_core::genome::GenomeId;
use broodmate_model::{AnySpecies, Genome, Individual, Weights};
use broodmate_store::blobs;

use crate::wire::Hash;

/// Keeps the genomes that were used last, within a budget.
pub struct GenomeCache {
    /// When these fill half the budget, they become the older ones.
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
        let bytes = weight(&member);
        if self.newer_bytes + bytes > self.budget / 2 {
            (self.older, self.newer_bytes) = (std::mem::take(&mut self.newer), 0);
        }
        self.newer_bytes += bytes;
        self.newer.insert(hash, member);
    }
}

fn weight(member: &Individual) -> usize {
    let network = member.weights().map_or(0, |own| size_of_val(own.block()) + own.packed().len());
    size_of_val(member.genome().values()) + network
}

/// A genome that comes piece by piece.
pub struct Arrival {
    species: AnySpecies,
    bytes: Vec<u8>,
}

impl Arrival {
    pub fn of(species: AnySpecies) -> Self {
        Self { species, bytes: Vec::new() }
    }

    /// Returns the genome once it is whole. A piece out of turn is dropped, to be asked for again.
    pub fn add(
        &mut self,
        hash: Hash,
        offset: usize,
        piece: &[u8],
        is_last: bool,
    ) -> Result<Option<Individual>> {
        /// More than the largest network takes.
        const MOST_BYTES: usize = 8 << 20;
        if offset == 0 {
            self.bytes.clear();
        }
        if offset != self.bytes.len() {
            return Ok(None);
        }
        self.bytes.extend(piece);
        if !is_last && self.bytes.len() < MOST_BYTES {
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
            _ => Some(Weights::unpack(packed).filter(|own| species.accepts_network(own))?),
        };
        let genome = Genome::new(blueprint, blobs::to_reals(values))?;
        Some(Individual::new(GenomeId(0), species, genome).with_network(network))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::wire::Piece;
    use broodmate_model::SpeciesCatalogue;
    use broodmate_store::find_genome;

    fn champion() -> Individual {
        find_genome("champion", &SpeciesCatalogue::default()).unwrap()
    }

    #[test]
    fn a_genome_arrives_only_whole_and_true_to_its_hash() {
        let champion = champion();
        let (hash, mut arrival) = (Hash::of(&champion), Arrival::of(champion.species()));
        let mut send = |spoil: fn(&mut Vec<Piece>)| {
            let (mut pieces, mut last) = (Piece::all(hash, &champion, 1000), Ok(None));
            spoil(&mut pieces);
            for piece in pieces {
                let Piece::Part { offset, bytes, is_last, .. } = piece else { unreachable!() };
                last = arrival.add(hash, offset, &bytes, is_last);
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
        let mut library = GenomeCache::new(4 * weight(&champion));
        for number in 0..9 {
            library.add(hash(number), champion.clone());
            assert!(library.get(hash(0)).is_some());
            assert!(library.newer.len() + library.older.len() <= 4);
        }
        assert!(library.get(hash(1)).is_none());
    }
}
