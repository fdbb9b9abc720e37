//! The genomes that a worker has, and those on their way.

use std::collections::HashMap;

use broodmate_core::genome::GenomeId;

use crate::cluster::wire::Hash;
use crate::{AnySpecies, Error, Genome, Individual, Result};

/// Keeps the genomes that were used last, within a budget.
pub struct Library {
    /// When these fill half the budget, they become the older ones.
    newer: HashMap<Hash, Individual>,
    older: HashMap<Hash, Individual>,
    newer_bytes: usize,
    budget: usize,
}

impl Library {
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
        let bytes = size_of_val(member.genome().values());
        if self.newer_bytes + bytes > self.budget / 2 {
            (self.older, self.newer_bytes) = (std::mem::take(&mut self.newer), 0);
        }
        self.newer_bytes += bytes;
        self.newer.insert(hash, member);
    }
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
    pub fn add(&mut self, hash: Hash, offset: usize, piece: &[u8]) -> Result<Option<Individual>> {
        let blueprint = self.species.blueprint();
        if offset == self.bytes.len() {
            self.bytes.extend(piece);
        } else if offset == 0 {
            self.bytes = piece.into();
        }
        if self.bytes.len() < blueprint.size() * size_of::<f32>() {
            return Ok(None);
        }
        let bytes = std::mem::take(&mut self.bytes);
        let values = bytes.as_chunks().0.iter().copied().map(f32::from_le_bytes).collect();
        let genome = Genome::new(blueprint, values)
            .filter(|_| Hash::of_bytes(self.species, &bytes) == hash)
            .ok_or_else(|| Error::new("it does not match its hash"))?;
        Ok(Some(Individual::new(GenomeId(0), self.species, genome)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Catalogue;
    use crate::cluster::wire::Piece;

    fn champion() -> Individual {
        Individual::load("champion", &Catalogue::default()).unwrap()
    }

    #[test]
    fn a_genome_arrives_only_whole_and_true_to_its_hash() {
        let champion = champion();
        let (hash, mut arrival) = (Hash::of(&champion), Arrival::of(champion.species()));
        let mut send = |spoil: fn(&mut Vec<Piece>)| {
            let (mut pieces, mut last) = (Piece::all(hash, &champion, 1000), Ok(None));
            spoil(&mut pieces);
            for piece in pieces {
                let Piece::Part { offset, bytes, .. } = piece else { unreachable!() };
                last = arrival.add(hash, offset, &bytes);
            }
            last
        };
        assert!(send(|pieces| drop(pieces.remove(1))).unwrap().is_none());
        let flipped = send(|pieces| {
            let Piece::Part { bytes, .. } = &mut pieces[2] else { unreachable!() };
            bytes[7] ^= 1;
        });
        assert_eq!(flipped.unwrap_err().to_string(), "it does not match its hash");
        assert_eq!(send(|_| {}).unwrap().unwrap().genome().values(), champion.genome().values());
    }

    #[test]
    fn the_genomes_that_were_used_last_are_kept() {
        let champion = champion();
        let hash = |number: u8| Hash::of_bytes(champion.species(), &[number]);
        let mut library = Library::new(4 * size_of_val(champion.genome().values()));
        for number in 0..9 {
            library.add(hash(number), champion.clone());
            assert!(library.get(hash(0)).is_some());
            assert!(library.newer.len() + library.older.len() <= 4);
        }
        assert!(library.get(hash(1)).is_none());
    }
}
