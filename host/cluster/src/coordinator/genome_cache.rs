//! The genomes that workers may ask for.

use std::collections::HashMap;

use broodmate_model::Individual;

use crate::messages::Hash;

#[derive(Default)]
pub(crate) struct GenomeCache {
    /// Each genome, with the number of the last job that needs it.
    genomes: HashMap<Hash, (Individual, u64)>,
    /// Hashes by the address of the genome, so that a genome with many games is hashed once. Open
    /// jobs keep the genomes alive, so no address is reused.
    hashes: HashMap<usize, Hash>,
}

impl GenomeCache {
    /// Keeps `member` until the job numbered `last` is closed.
    pub fn insert(&mut self, member: &Individual, last: u64) -> Hash {
        let address = std::ptr::from_ref(member.genome()).addr();
        let hash = *self.hashes.entry(address).or_insert_with(|| Hash::of(member));
        let (_, until) = self.genomes.entry(hash).or_insert_with(|| (member.clone(), last));
        *until = last.max(*until);
        hash
    }

    pub fn get(&self, hash: Hash) -> Option<&Individual> {
        self.genomes.get(&hash).map(|(member, _)| member)
    }

    /// Drops the genomes that only closed jobs need. Call it whenever jobs are closed.
    pub fn clear_before(&mut self, first_open: u64) {
        self.hashes.clear();
        self.genomes.retain(|_, (_, last)| *last >= first_open);
    }
}
